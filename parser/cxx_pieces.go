package parser

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// The grammar does not know what names mean, so it takes "a < b && c > d" for a template. It is shown a whole
// name, with its scopes and arguments, as one piece, and so is a whole type. Their tokens are read when they are resolved.

// show appends the pieces of some text.
func (x *lowering) show(pieces []piece, text stretch) []piece {
	for i := text.first; i < text.end; {
		pieces, i = x.showNext(pieces, i)
	}
	return pieces
}

// showNext appends the piece that starts at a token, if there is one, and returns the token after it.
func (x *lowering) showNext(pieces []piece, i int) ([]piece, int) {
	shown, end := x.nextPiece(pieces, i)
	end = max(min(end, len(x.tokens)), i+1)
	if shown == "" {
		return pieces, end
	}
	// The grammar takes "int (*p)[3] = q" for an assignment, and the parameter "int (&a)[3]" for a value, unless it has a qualifier.
	if before := shownBefore(pieces, 1); shown == "int" && x.text(end) == "(" && x.isOneOf(end+1, "*", "&") {
		if strings.Contains(";{}", before) || strings.Contains("(,", before) && x.text(x.bracketed(end).end) == "[" {
			pieces = append(pieces, piece{shown: "const", token: int32(i)})
		}
	}
	word := x.text(i)
	if shown == ">>" {
		word = shown
	}
	return append(pieces, piece{shown: shown, word: word, token: int32(i), more: int32(end - i - 1)}), end
}

func shownBefore(pieces []piece, n int) string {
	if len(pieces) < n {
		return ";"
	}
	return pieces[len(pieces)-n].shown
}

func (x *lowering) nextPiece(pieces []piece, i int) (shown string, end int) {
	t, before := x.tokens[i], shownBefore(pieces, 1)
	switch {
	case x.attributeEnd(i) > i:
		return "", x.attributeEnd(i)
	case before == "new":
		return "int", x.newTypeEnd(i)
	case t.Kind == cpp.Number, t.Kind == cpp.Char, x.isOneOf(i, "this", "true", "false", "nullptr"):
		return "0", i + 1
	case t.Kind == cpp.String:
		for at(x.tokens, i).Kind == cpp.String {
			i++
		}
		return `""`, i
	case (before == "." || before == "->") && x.isOneOf(i, "template", "~"):
		return "x", x.nameAt(i).end
	case x.isOneOf(i, "override", "final") && (before == ")" || before == "const"):
		return "", i + 1
	case x.startsName(i):
		return x.namePiece(pieces, i)
	case t.Kind == cpp.Ident:
		return x.keywordPiece(before, i)
	case t.Text == ">" && x.text(i+1) == ">":
		return ">>", i + 2
	case t.Text == "<":
		return "<=", i + 1
	case t.Text == "::" && x.isOneOf(i+1, "new", "delete"):
		return "", i + 1
	case x.isOneOf(i, "#", "##", `"`, "'", `\`):
		return "@", i + 1
	}
	return t.Text, i + 1
}

func (x *lowering) keywordPiece(before string, i int) (shown string, end int) {
	afterParameters := before == ")" || before == "const"
	switch word, class := x.text(i), x.classAt(i); {
	case class == ignoredWord, word == "constexpr" && before == "if", class == qualifier && (before == "&" || before == "&&"):
		return "", i + 1
	case word == "noexcept" && afterParameters && x.text(i+1) != "(":
		return "", i + 1
	case (word == "noexcept" || word == "throw" && x.text(i+2) == ")") && afterParameters:
		return "", x.bracketed(i + 1).end
	case class == qualifier, class == storageClass:
		return "const", i + 1
	case class == basicType, class == tagKeyword, word == "typename":
		return "int", x.specifierEnd(i)
	case word == "using" || word == "namespace" || word == "static_assert":
		return ";", x.find(stretch{i, len(x.tokens)}, ";", "}") + 1
	case word == "new" && x.text(i+1) == "(":
		return word, x.bracketed(i + 1).end
	default:
		return word, i + 1
	}
}

// specifierEnd is the token after the type that starts at i, with its body if it has one.
func (x *lowering) specifierEnd(i int) int {
	switch {
	case x.classAt(i) == tagKeyword:
		return x.tagAt(i).end
	case x.text(i) == "typename":
		return x.nameAt(i + 1).end
	case x.classAt(i) != basicType:
		return x.next(i)
	}
	for x.classAt(i) == basicType || x.classAt(i) == qualifier {
		i++
	}
	return i
}

func (x *lowering) newTypeEnd(i int) int {
	for x.classAt(i) == qualifier {
		i++
	}
	for i = x.specifierEnd(i); x.text(i) == "*" || x.classAt(i) == qualifier; {
		i++
	}
	return i
}

// namePiece shows as "int" a name that could be misread as a value, and as "0" one that could be as a type.
func (x *lowering) namePiece(pieces []piece, i int) (shown string, end int) {
	name, before, earlier := x.nameAt(i), shownBefore(pieces, 1), shownBefore(pieces, 2)
	end = name.end
	isType := x.typeNames[name.last().word] || name.last().word == decltypeWord
	starts := before == ";" || before == "{" || before == "}"
	groups := before == "(" && !slices.Contains([]string{"x", "0", "int", "for", "catch", "]", "if", "while", "switch"}, earlier)
	endsDeclarator := x.isOneOf(end, "*", "&") && (x.isOneOf(end+1, ")", "const", "__restrict", "__restrict__") || x.text(end+1) == "*" && x.text(end+2) == ")")
	startsOperand := x.isName(end+1) || at(x.tokens, end+1).Kind == cpp.Number
	switch {
	case before == "." || before == "->":
	case x.text(end) == "::" && x.text(end+1) == "*":
		return "*", end + 2 // a pointer to a member, which can be declared but not used
	case name.isPlain() && !isType && (x.classAt(end) == basicType || x.classAt(end) == storageClass || before == "*" && x.isName(end)):
		x.dropWord(i)
		return "", end
	case isType && x.text(end) == "(" && x.isOneOf(end+1, "*", "&") && before != "x" && before != "int",
		isType && starts && x.isOneOf(end, "*", "&"),
		groups && (endsDeclarator || x.text(end) == ")" && (isType || startsOperand)):
		return "int", end
	case !isType && x.text(end) == "(" && !slices.Contains([]string{"x", "int", "const", "*", "&", "&&", ","}, before):
		return "0", end
	case groups && x.isOneOf(end, ")", "[", "(", "*", "&") && !(isType && x.text(end) == "["):
		return "0", end
	}
	return "x", end
}

// dropWord passes over a macro from a missing header, as in "EXPORT void f".
func (x *lowering) dropWord(i int) {
	word := dropped{word: x.text(i), before: int32(i + 1)}
	at, found := slices.BinarySearchFunc(x.dropped, word, func(a, b dropped) int { return int(a.before - b.before) })
	if !found && !x.inFragment {
		x.dropped = slices.Insert(x.dropped, at, word)
	}
}

// form is what some text is to be parsed as.
type form uint8

const (
	asExpression form = iota
	asArguments
	asType
	asBody
	asDeclaration
)

type parseKey struct {
	stretch
	form
}

// wrappers holds what is shown before and after each form to make a declaration of it, and the fields that lead back to it.
var wrappers = [...]struct{ before, after, fields []string }{
	asExpression:  {[]string{"int", "x", "="}, []string{";"}, []string{"declarator", "value"}},
	asArguments:   {[]string{"int", "x", "=", "0"}, []string{";"}, []string{"declarator", "value", "arguments"}},
	asType:        {[]string{"void", "x", "("}, []string{")", ";"}, []string{"declarator", "parameters"}},
	asBody:        {[]string{"void", "x", "(", ")"}, nil, []string{"body"}},
	asDeclaration: {nil, []string{";"}, nil},
}

// parse returns nil, and fails, if the text is not of the form. A body may have errors in some statements.
func (x *lowering) parse(text stretch, as form) *syntax {
	return x.parsePieces(text, as, func(pieces []piece) []piece { return x.show(pieces, text) })
}

func (x *lowering) parsePieces(text stretch, as form, show func([]piece) []piece) *syntax {
	if known := x.parsed[parseKey{text, as}]; known != nil && !x.inFragment {
		return known
	}
	if text.empty() || !x.spend(text.end-text.first) {
		x.failAt(text.first, "something is missing here")
		return nil
	}
	var pieces []piece
	for _, shown := range wrappers[as].before {
		pieces = append(pieces, piece{shown: shown, token: int32(text.first)})
	}
	pieces = show(pieces)
	for _, shown := range wrappers[as].after {
		pieces = append(pieces, piece{shown: shown, token: int32(text.end - 1)})
	}
	root, err := x.grammar.parse(pieces)
	if err != nil {
		x.fatal = ast.Errorf(x.tokens[text.first].Span, "%v", err)
		x.failAt(text.first, "%v", err)
		return nil
	}
	s := unwrapped(root, as)
	switch {
	case root.damaged && (s == nil || as != asBody || root.flawed || s.missing == "}"):
		x.syntaxError(root)
		return nil
	case s == nil:
		x.failAt(text.first, "syntax error near %.40q", x.text(text.first))
	case !x.inFragment:
		x.parsed[parseKey{text, as}] = s
	}
	return s
}

func unwrapped(root *syntax, as form) *syntax {
	if len(root.kids) != 1 || as != asDeclaration && len(root.kids[0].kids) > 3 || as == asExpression && len(root.kids[0].kids) != 2 {
		return nil
	}
	s := root.kids[0]
	for _, field := range wrappers[as].fields {
		if s != nil {
			s = s.child(field)
		}
	}
	if s == nil || as == asType && len(s.kids) != 1 {
		return nil
	}
	return s
}
