package cpp

import (
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// test replaces "defined NAME" or "__has_include(FILE)" by its value.
func (e *expander) test(keyword Token) Token {
	operand := []Token{e.raw()}
	if operand[0].Text == "(" {
		operand = nil
		for t := e.raw(); t.Kind != End && t.Text != ")"; t = e.raw() {
			operand = append(operand, t)
		}
	}
	holds := len(operand) > 0 && e.p.isDefined(operand[0].Text)
	if len(operand) > 0 {
		e.p.noteTest(operand[0].Text)
	}
	if keyword.Text == "__has_include" {
		name, quoted := headerName(operand)
		found, _ := e.p.findHeader(e.p.options.Search, request{name: name, quoted: quoted})
		holds = name != "" && found != nil
	}
	return Token{Kind: Number, Text: strconv.FormatInt(ast.Truth(holds), 10), Span: keyword.Span}
}

func (p *preprocessor) evaluate(tokens []Token, span ast.Span) bool {
	p.testing++
	c := condition{tokens: (&expander{p: p, inCondition: true}).drain(tokens)}
	p.testing--
	result := c.ternary()
	if c.tooDeep {
		p.fail(span, "the condition nests more than %d deep", MaxNesting)
		return false
	} else if c.bad || len(c.tokens) > 0 {
		p.warn(span, "this condition is not an integer expression, and is taken as false")
		return false
	}
	return result.value != 0
}

// condition evaluates the expression of an #if.
type condition struct {
	tokens       []Token
	depth        int
	bad, tooDeep bool
}

type integer struct {
	value    int64
	unsigned bool
}

func (c *condition) take(text string) bool {
	if len(c.tokens) == 0 || c.tokens[0].Text != text {
		return false
	}
	c.tokens = c.tokens[1:]
	return true
}

func (c *condition) ternary() integer {
	test := c.binary(1)
	if c.bad || !c.take("?") {
		return test
	}
	c.depth++
	yes := c.ternary()
	c.bad = c.bad || !c.take(":")
	no := c.ternary()
	c.depth--
	if test.value != 0 {
		return yes
	}
	return no
}

func (c *condition) binary(level int) integer {
	left := c.operand()
	for !c.bad && len(c.tokens) > 0 && ast.Precedence(c.tokens[0].Text) >= level {
		op := c.tokens[0].Text
		c.tokens = c.tokens[1:]
		left = apply(op, left, c.binary(ast.Precedence(op)+1))
	}
	return left
}

func apply(op string, a, b integer) integer {
	unsigned := a.unsigned || b.unsigned && op != "<<" && op != ">>"
	x, y := uint64(a.value), uint64(b.value)
	switch {
	case unsigned && ast.IsComparison(op):
		// Flipping the sign bit turns unsigned order into signed order.
		a.value, b.value = int64(x^1<<63), int64(y^1<<63)
	case unsigned && op == ">>":
		return integer{int64(x >> (y & 63)), true}
	case unsigned && op == "/" && y != 0:
		return integer{int64(x / y), true}
	}
	value, _ := ast.Fold(op, a.value, b.value)
	return integer{value, unsigned && !ast.IsComparison(op) && op != "&&" && op != "||"}
}

func (c *condition) operand() integer {
	c.depth++
	defer func() { c.depth-- }()
	c.tooDeep = c.tooDeep || c.depth > MaxNesting
	if len(c.tokens) == 0 || c.tooDeep {
		c.bad = true
		return integer{}
	}
	t := c.tokens[0]
	c.tokens = c.tokens[1:]
	switch {
	case t.Text == "(":
		inner := c.ternary()
		c.bad = c.bad || !c.take(")")
		return inner
	case t.Text == "-" || t.Text == "+" || t.Text == "~" || t.Text == "!":
		inner := c.operand()
		return integer{ast.FoldUnary(t.Text, inner.value), inner.unsigned && t.Text != "!"}
	case t.Text == "true":
		return integer{value: 1}
	case t.Kind == Ident:
		// An undefined name is 0, and so is a call of one, such as __has_feature(x).
		if len(c.tokens) > 0 && c.tokens[0].Text == "(" {
			c.tokens = c.tokens[min(Closing(c.tokens, 0)+1, len(c.tokens)):]
		}
		return integer{}
	case t.Kind == Char:
		return integer{value: CharValue(t.Text)}
	}
	value, suffix, ok := ParseInt(t.Text)
	c.bad = c.bad || !ok
	return integer{value, strings.Contains(suffix, "u") || value < 0}
}

// ParseInt reads an integer literal, and returns its suffix in lower case.
func ParseInt(text string) (value int64, suffix string, ok bool) {
	digits := strings.TrimRight(text, "uUlL")
	parsed, err := strconv.ParseUint(digits, 0, 64)
	return int64(parsed), strings.ToLower(text[len(digits):]), err == nil
}

// CharValue is the value of a character constant.
func CharValue(text string) int64 {
	body := strings.TrimSuffix(text[strings.IndexByte(text, '\'')+1:], "'")
	if octal, escaped := strings.CutPrefix(body, `\`); escaped {
		if value, err := strconv.ParseInt(octal, 8, 64); err == nil {
			return value
		}
	}
	value, _, _, _ := strconv.UnquoteChar(body, '\'')
	return int64(value)
}

// StringValue joins the string literals with which some tokens start. An escape that Go lacks is left as it is written.
func StringValue(tokens []Token) string {
	var joined strings.Builder
	for _, t := range tokens {
		if t.Kind != String {
			break
		}
		quoted := t.Text[strings.IndexByte(t.Text, '"'):]
		text, err := strconv.Unquote(quoted)
		if err != nil {
			text = strings.Trim(quoted, `"`)
		}
		joined.WriteString(text)
	}
	return joined.String()
}
