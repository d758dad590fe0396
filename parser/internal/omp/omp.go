// Package omp parses OpenMP directives from preprocessed tokens.
package omp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// Expressions parses a C expression in the directive's scope; nil means that it is not one.
type Expressions func(tokens []cpp.Token) *ast.Node

// followers lists the words that may continue a directive's name.
var followers = map[string]string{
	"":             "parallel for simd target teams distribute loop atomic critical single master masked sections section task taskloop taskgroup taskwait taskyield barrier flush ordered threadprivate declare begin end cancel cancellation requires scan depobj scope nothing error allocate",
	"parallel":     "for loop sections master masked",
	"for":          "simd",
	"target":       "teams parallel simd loop data enter exit update",
	"enter":        "data",
	"exit":         "data",
	"teams":        "distribute loop",
	"distribute":   "parallel simd",
	"master":       "taskloop",
	"masked":       "taskloop",
	"taskloop":     "simd",
	"declare":      "target simd reduction mapper variant",
	"begin":        "declare",
	"end":          "declare",
	"cancel":       "parallel for sections taskgroup",
	"cancellation": "point",
	"point":        "parallel for sections taskgroup",
}

// keywordClauses take words, not expressions.
var keywordClauses = strings.Fields(`default proc_bind defaultmap order bind device_type depend doacross hint
	dist_schedule aligned allocate affinity uniform atomic_default_mem_order`)

// Parse reads the tokens after "omp". On error it still returns what it understood, if anything.
func Parse(tokens []cpp.Token, expression Expressions) (*ast.Directive, error) {
	d := &ast.Directive{}
	for last := ""; len(tokens) > 0 && slices.Contains(strings.Fields(followers[last]), tokens[0].Text); tokens = tokens[1:] {
		last = tokens[0].Text
		d.Words = append(d.Words, last)
	}
	if len(d.Words) == 0 {
		return nil, fmt.Errorf("unknown OpenMP directive %q", cpp.Join(tokens[:min(len(tokens), 1)]))
	}
	if d.Has("declare") && !d.Has("target") {
		return d, nil
	}
	var problems []error
	for len(tokens) > 0 {
		if tokens[0].Text == "," {
			tokens = tokens[1:]
			continue
		}
		// The list of threadprivate(x), critical(name) or declare target(f) is a clause without a name.
		name := ""
		if tokens[0].Kind == cpp.Ident {
			name, tokens = tokens[0].Text, tokens[1:]
		} else if tokens[0].Text != "(" {
			problems = append(problems, fmt.Errorf("unexpected %q", tokens[0].Text))
			break
		}
		clause := ast.Clause{Name: name}
		if len(tokens) > 0 && tokens[0].Text == "(" {
			end := cpp.Closing(tokens, 0)
			if end == len(tokens) {
				problems = append(problems, fmt.Errorf("the %s clause is never closed", name))
				break
			}
			if d.Has("critical") || d.Has("declare") || slices.Contains(keywordClauses, name) {
				clause.Modifier = cpp.Join(tokens[1:end])
			} else if !parseArguments(&clause, tokens[1:end], expression) {
				problems = append(problems, fmt.Errorf("cannot read %s(%s)", name, cpp.Join(tokens[1:end])))
			}
			tokens = tokens[end+1:]
		}
		d.Clauses = append(d.Clauses, clause)
	}
	d.Partial = len(problems) > 0
	return d, errors.Join(problems[:min(len(problems), 1)]...)
}

func parseArguments(c *ast.Clause, tokens []cpp.Token, expression Expressions) bool {
	switch parts := cpp.Split(tokens, ":"); {
	case len(parts) > 2:
		return false
	case len(parts) == 2 && c.Name == "linear":
		tokens, c.Step = parts[0], expression(parts[1])
		if c.Step == nil {
			return false
		}
	case len(parts) == 2:
		modifiers := cpp.Split(parts[0], ",")
		tokens, c.Modifier = parts[1], cpp.Join(modifiers[len(modifiers)-1])
		c.Monotonic = c.Modifier == "monotonic"
		c.Always = slices.ContainsFunc(parts[0], func(t cpp.Token) bool { return t.Text == "always" })
	case c.Name == "map":
		c.Modifier = "tofrom"
	}
	items := cpp.Split(tokens, ",")
	if c.Name == "schedule" {
		c.Modifier, items = cpp.Join(items[0]), items[1:]
	}
	for _, item := range items {
		arg := parseItem(item, expression)
		if arg == nil {
			return false
		}
		c.Args = append(c.Args, arg)
	}
	return true
}

// parseItem reads an expression that may end in array sections.
func parseItem(tokens []cpp.Token, expression Expressions) *ast.Node {
	first := len(tokens)
	for i := 0; i < len(tokens); i++ {
		if cpp.Nesting(tokens[i]) > 0 {
			end := cpp.Closing(tokens, i)
			if tokens[i].Text == "[" && len(cpp.Split(tokens[i+1:end], ":")) == 2 {
				first = i
				break
			}
			i = end
		}
	}
	item := expression(tokens[:first])
	for i := first; i < len(tokens) && item != nil; i++ {
		end := cpp.Closing(tokens, i)
		if tokens[i].Text != "[" || end == len(tokens) {
			return nil
		}
		item, i = section(item, cpp.Split(tokens[i+1:end], ":"), expression), end
	}
	return item
}

func section(array *ast.Node, parts [][]cpp.Token, expression Expressions) *ast.Node {
	if len(parts) > 2 {
		return nil
	}
	n := &ast.Node{Kind: ast.Section, Span: array.Span, Type: array.Type.Target(), Kids: []*ast.Node{array, ast.Nothing, ast.NewInt(1)}}
	for i, part := range parts {
		if len(part) == 0 {
			n.Kids[i+1] = ast.Nothing
			continue
		}
		n.Kids[i+1] = expression(part)
		if n.Kids[i+1] == nil {
			return nil
		}
	}
	return n
}
