package parser

import (
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// piece is one token as tree-sitter is shown it. The grammar knows no typedefs,
// so it misreads "(n) && j" as a cast and "(T)(x)" as a call, and it rejects
// several GNU forms. Showing every type as "int", and as "0" a name that could
// pass for a type, leaves it nothing to get wrong.
type piece struct {
	shown string
	word  string // the real text; empty for a piece that was added
	token int32
	// more counts the tokens after that one for which the piece stands too.
	more int32
}

type disguiser struct {
	tokens    []cpp.Token
	typeNames map[string]bool

	pieces []piece
	// shadowed holds type names that the current declaration uses for a variable.
	shadowed map[string]bool
	braces   int
	// typed is set once the current run of specifiers has named a type.
	typed bool
	skip  map[int]bool
	// pending holds what has been dropped since the last piece.
	dropped, pending []dropped
}

func disguise(tokens []cpp.Token, typeNames map[string]bool) ([]piece, []dropped) {
	d := disguiser{tokens: tokens, typeNames: typeNames, pieces: make([]piece, 0, len(tokens))}
	pieces := d.run()
	return pieces, d.dropped
}

// disguiseExpression appends an expression's pieces to others.
func disguiseExpression(before []piece, tokens []cpp.Token, typeNames map[string]bool) []piece {
	d := disguiser{tokens: tokens, typeNames: typeNames, pieces: before, braces: 1}
	return d.run()
}

func (d *disguiser) run() []piece {
	d.shadowed, d.skip = map[string]bool{}, map[int]bool{}
	for i := 0; i < len(d.tokens); i++ {
		if !d.skip[i] {
			i = d.token(i)
		}
	}
	return d.pieces
}

func (d *disguiser) show(shown string, i int) {
	for _, word := range d.pending {
		word.before = int32(i)
		d.dropped = append(d.dropped, word)
	}
	d.pending = nil
	d.pieces = append(d.pieces, piece{shown: shown, word: d.tokens[i].Text, token: int32(i)})
}

func (d *disguiser) add(shown string, i int) {
	d.pieces = append(d.pieces, piece{shown: shown, token: int32(i)})
}

// last is what was shown n pieces ago.
func (d *disguiser) last(n int) string {
	if len(d.pieces) < n {
		return ";"
	}
	return d.pieces[len(d.pieces)-n].shown
}

func (d *disguiser) text(i int) string { return at(d.tokens, i).Text }

// token disguises tokens[i], and returns the index of the last token that it used.
func (d *disguiser) token(i int) int {
	switch t := d.tokens[i]; t.Kind {
	case cpp.Ident:
		return d.word(i)
	case cpp.Number, cpp.Char:
		d.show("0", i)
	case cpp.String:
		if d.last(1) != `""` {
			d.show(`""`, i)
		}
	default:
		return d.punctuation(i)
	}
	d.typed = false
	return i
}

func (d *disguiser) punctuation(i int) int {
	text := d.text(i)
	switch {
	case text == "[" && d.text(i+1) == "[":
		return d.dropAttributes(i, cpp.Closing(d.tokens, i))
	case text == "(" && d.text(i+1) == "{":
		// The grammar takes a block as a call's argument, but not in parentheses alone.
		d.add("x", i)
	case text == "{":
		d.braces++
	case text == "}":
		d.braces = max(d.braces-1, 0)
	case text == "#" || text == "##" || text == `"` || text == "'" || text == `\`:
		text = "@"
	}
	if d.braces == 0 && (text == "}" || text == ";") {
		clear(d.shadowed)
	}
	d.typed = d.typed && text == "*"
	d.show(text, i)
	return i
}

func (d *disguiser) word(i int) int {
	text, call := d.text(i), d.text(i+1) == "("
	switch class := wordClasses[text]; {
	case class == ignoredWord:
	case class == ignoredCall && call, (text == "asm" || text == "__asm" || text == "__asm__") && call && d.braces == 0:
		return d.dropAttributes(i, cpp.Closing(d.tokens, i+1))
	case class == basicType:
		d.showType(i)
		if call && (text == "typeof" || text == "__typeof" || text == "__typeof__") {
			return cpp.Closing(d.tokens, i+1)
		}
	case class == qualifier:
		if text == "_Atomic" && call {
			d.skip[i+1], d.skip[cpp.Closing(d.tokens, i+1)] = true, true
		}
		d.show("const", i)
	case class == plainWord:
		d.name(i)
	default:
		d.show(text, i)
		d.typed = d.typed && class == storageClass
	}
	return i
}

// showType shows the later words of "long unsigned int" as qualifiers, which may stand in any order.
func (d *disguiser) showType(i int) {
	if d.typed && d.last(1) != "*" {
		d.show("const", i)
	} else {
		d.show("int", i)
	}
	d.typed = true
}

func (d *disguiser) name(i int) {
	text, before, after := d.text(i), d.last(1), at(d.tokens, i+1)
	typeName := (d.typeNames[text] || standardTypes[text] != nil) && !d.shadowed[text]
	member := before == "." || before == "->"
	switch {
	case wordClasses[before] == tagKeyword:
		d.show("x", i)
		d.typed = true
		return
	case member || before == "goto":
	case !typeName && (wordClasses[after.Text] == basicType || wordClasses[after.Text] == storageClass || isName(after)) && d.declaring(),
		d.typed && isName(after):
		// An attribute macro from a missing header, as in "EXPORT void f" or "double *RESTRICT a".
		d.pending = append(d.pending, dropped{word: text})
		return
	case typeName && !d.typed && canFollowType(after):
		d.showType(i)
		return
	case typeName:
		d.shadowed[text] = true
	case !d.typed && d.lacksType(after):
		d.add("int", i)
	case before == "(" && d.last(2) != "x" && d.last(2) != "int" && d.last(2) != "for" &&
		(after.Text == ")" && !startsOperand(at(d.tokens, i+2), d.last(2)) || after.Text == "[" || after.Text == "(" || after.Text == "*"):
		d.show("0", i)
		d.typed = false
		return
	}
	d.show("x", i)
	d.typed = false
}

// declaring reports whether a declaration's specifiers could come next.
func (d *disguiser) declaring() bool {
	before := d.last(1)
	return d.braces == 0 || d.typed || before == "const" || wordClasses[before] == storageClass
}

func canFollowType(t cpp.Token) bool {
	return t.Kind == cpp.Ident || t.Kind == cpp.End || t.Text == "*" || t.Text == "(" || t.Text == ")" || t.Text == "," ||
		t.Text == "[" || t.Text == "&" || t.Text == ":"
}

// startsOperand reports whether "(name)" followed by t can only be a cast.
func startsOperand(t cpp.Token, beforeParenthesis string) bool {
	return wordClasses[beforeParenthesis] != otherKeyword && (isName(t) || t.Kind == cpp.Number || t.Kind == cpp.Char)
}

// lacksType recognises C89's implicit int, as in "main() {" and "register i;".
func (d *disguiser) lacksType(after cpp.Token) bool {
	before := d.last(1)
	if wordClasses[before] == storageClass {
		return after.Text == ";" || after.Text == "," || after.Text == "=" || after.Text == "(" || after.Text == "["
	}
	if d.braces > 0 || after.Text != "(" || len(d.pieces) > 0 && before != ";" && before != "}" {
		return false
	}
	return d.last(2) != "x" || before == ";"
}
