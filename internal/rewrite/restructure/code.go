// Package restructure writes loops anew, as a tree to price and as text to print. The author's statements keep their own text.
// It knows nothing of dependences: the caller must hold permits for what it asks.
package restructure

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Code is the statements that stand in place of some loops.
type Code struct {
	Statements []*ast.Node
	// Main is the one among them that a directive for the first loop goes before.
	// Rest, unless it is nil, runs the iterations that Main leaves over.
	Main, Rest *ast.Node
	// Text holds the source of each statement, and of each new loop's header. Lines after the first are indented from it.
	Text map[*ast.Node]string
	// Headers holds the loops and ifs whose Text is only the header.
	Headers map[*ast.Node]bool
	// Comments holds the lines that go above a node, and Constants the definitions that go above all.
	Comments  map[*ast.Node][]string
	Constants []string
	// Words lists the keywords that the text adds.
	Words []string
}

// writer makes one Code. After an error, what it makes is not used.
type writer struct {
	*Code
	fn    *ast.Function
	loops []*ast.Node
	span  ast.Span
	// names holds the new ones.
	names map[string]bool
	err   error
}

func newWriter(fn *ast.Function, loops []*ast.Node) *writer {
	code := &Code{Text: map[*ast.Node]string{}, Headers: map[*ast.Node]bool{}, Comments: map[*ast.Node][]string{}}
	w := &writer{Code: code, fn: fn, loops: loops, span: ast.SpanOf(loops), names: map[string]bool{}}
	for _, loop := range loops {
		if unmovable.MatchString(loop.Span.Text()) || loop.Buried {
			w.refuse(loop, "has a directive, a continued line or a loopcast comment in it, or ends in a macro")
		}
	}
	return w
}

var unmovable = regexp.MustCompile(`(?m)^[ \t]*(#|%:)|\\[ \t]*[\r\n]|loopcast:|_Pragma|\?\?/|R"|__LINE__|__COUNTER__`)

var declaresType = regexp.MustCompile(`\b(typedef|enum)\b|\b(struct|union)\b[^;(){}]*\{`)

// checkNoTypes makes sure that a loop's statements can leave it, or each other, and still mean the same.
func (w *writer) checkNoTypes(loop *ast.Node) {
	if declaresType.MatchString(comment.ReplaceAllString(loop.Span.Text(), "")) {
		w.refuse(loop, "may declare a type")
	}
}

func (w *writer) refuse(at *ast.Node, format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf("the code on line %d %s", at.Line(), fmt.Sprintf(format, args...))
	}
}

// fresh gives a name that neither the file, its headers nor any of its builds has.
func (w *writer) fresh(wanted string) string {
	file := w.fn.File
	for name, n := wanted, 2; ; name, n = wanted+strconv.Itoa(n), n+1 {
		_, isMacro := file.Macros[name]
		mentions := func(s *ast.Source) bool { return bytes.Contains(s.Text, []byte(name)) }
		if !w.names[name] && !isMacro && !mentions(file.Source) && !slices.ContainsFunc(file.Headers, mentions) {
			w.names[name] = true
			return name
		}
	}
}

// phrase is an expression or statement, as a tree and as text.
type phrase struct {
	*ast.Node
	text string
}

func name(v *ast.Var) phrase { return phrase{ast.NewName(v), v.Name} }

func number(value int64) phrase { return phrase{ast.NewInt(value), strconv.FormatInt(value, 10)} }

// isNumber reports whether an expression is written as digits, and so is the same in every build.
func isNumber(n *ast.Node) bool {
	return n.Kind == ast.IntLit && !n.Buried && n.Int < 1<<30 && plainWord.MatchString(n.Span.Text()) && n.Span.Text()[0] <= '9'
}

func binary(x phrase, op string, y phrase) phrase {
	return phrase{ast.NewBinary(op, x.Node, y.Node), x.text + " " + op + " " + y.text}
}

func bracketed(p phrase) phrase { return phrase{p.Node, "(" + p.text + ")"} }

func choice(test, yes, no phrase) phrase {
	n := &ast.Node{Kind: ast.Ternary, Type: ast.Common(yes.Type, no.Type), Kids: []*ast.Node{test.Node, yes.Node, no.Node}}
	return phrase{n, test.text + " ? " + yes.text + " : " + no.text}
}

func (w *writer) node(kind ast.Kind, t *ast.Type, kids ...*ast.Node) *ast.Node {
	return &ast.Node{Kind: kind, Type: t, Span: w.span, Kids: kids}
}

func (w *writer) assignment(target, value phrase) phrase {
	return phrase{w.node(ast.Assign, target.Type, target.Node, value.Node), target.text + " = " + value.text}
}

func (w *writer) subscripted(array, place phrase) phrase {
	return phrase{w.node(ast.Index, array.Type.Elem, array.Node, place.Node), array.text + "[" + place.text + "]"}
}

func (w *writer) when(test phrase, statements []*ast.Node) *ast.Node {
	n := w.node(ast.If, ast.VoidType, test.Node, w.node(ast.Block, ast.VoidType, statements...), ast.Nothing)
	w.Text[n], w.Headers[n] = "if ("+test.text+")", true
	return n
}

func (w *writer) variable(wanted string, t *ast.Type) *ast.Var {
	return &ast.Var{Name: w.fresh(wanted), Type: t, Span: w.span}
}

// declaration takes the spelling of the type, and the declarator's text. value has no Node if there is none.
func (w *writer) declaration(spelling string, v *ast.Var, declarator string, value phrase) phrase {
	decl := w.node(ast.Decl, v.Type, cmp.Or(value.Node, ast.Nothing))
	decl.Var = v
	if value.Node != nil {
		declarator += " = " + value.text
	}
	w.Words = append(w.Words, keywords.FindAllString(spelling, -1)...)
	return phrase{w.node(ast.DeclList, ast.VoidType, decl), spelling + " " + declarator}
}

var keywords = regexp.MustCompile(`\b(const|int|long|unsigned|short|float|double|__typeof__)\b`)

// statement gives a phrase its semicolon, and a node of its own for its text.
func (w *writer) statement(p phrase) *ast.Node {
	n := p.WithKids(p.Kids...)
	w.Text[n] = p.text
	if (p.Kind >= ast.IntLit || p.Kind == ast.DeclList) && !strings.HasSuffix(p.text, ";") {
		w.Text[n] += ";"
	}
	return n
}

// body is the statements as a loop governs them.
func (w *writer) body(statements []*ast.Node) *ast.Node {
	if len(statements) == 1 && statements[0].Kind != ast.DeclList && len(w.Comments[statements[0]]) == 0 {
		return statements[0]
	}
	return w.node(ast.Block, ast.VoidType, statements...)
}

func (w *writer) newLoop(like *ast.Node, init, cond, step phrase, body []*ast.Node) *ast.Node {
	n := w.node(ast.For, ast.VoidType, init.Node, cond.Node, step.Node, w.body(body))
	n.Span, n.Loop = like.Span, &ast.LoopInfo{Header: like.Loop.Header}
	w.Text[n], w.Headers[n] = fmt.Sprintf("for (%s; %s; %s)", init.text, cond.text, step.text), true
	return n
}

// sameLoop is one of the author's, with another body.
func (w *writer) sameLoop(loop *ast.Node, body []*ast.Node) *ast.Node {
	if loop.Loop.HeaderBuried || loop.Loop.Header.Source != w.span.Source {
		w.refuse(loop, "is inside a macro expansion")
		return loop
	}
	n := loop.WithKids(loop.Init(), loop.Cond(), loop.Step(), w.body(body))
	w.Text[n], w.Headers[n] = unindented(loop.Loop.Header, loop.Loop.Header.Text()), true
	return n
}

// substitution gives the nodes that are written otherwise.
type substitution func(n *ast.Node) (phrase, bool)

func asWritten(*ast.Node) (phrase, bool) { return phrase{}, false }

// copied is some of the author's code, with some of its expressions replaced.
func (w *writer) copied(n *ast.Node, with substitution) phrase {
	if n.Buried || n.Span.Source != w.span.Source {
		w.refuse(n, "is inside a macro expansion")
		return phrase{n, ""}
	}
	var text strings.Builder
	done := n.Span.Start
	var rebuild func(m *ast.Node) *ast.Node
	rebuild = func(m *ast.Node) *ast.Node {
		if other, replaced := with(m); replaced {
			spelt := m.Span.Source == n.Span.Source && !m.Buried && m.Span.Start >= done && n.Span.Contains(m.Span)
			if !spelt || !isSpeltOut(m) {
				w.refuse(n, "uses a variable through a macro")
				return m
			}
			text.Write(n.Span.Source.Text[done:m.Span.Start])
			text.WriteString(other.text)
			done = m.Span.End
			return other.Node
		}
		if isSwapped(m) {
			w.refuse(m, "has been swapped with another loop, and cannot be copied")
		}
		kids := slices.Clone(m.Kids)
		for i, kid := range kids {
			kids[i] = rebuild(kid)
		}
		if slices.Equal(kids, m.Kids) {
			return m
		}
		return m.WithKids(kids...)
	}
	tree := rebuild(n)
	text.Write(n.Span.Source.Text[done:n.Span.End])
	return phrase{tree, unindented(n.Span, text.String())}
}

// isSpeltOut reports whether a variable, element or call is written as such, and not as a macro.
func isSpeltOut(n *ast.Node) bool {
	switch text := n.Span.Text(); {
	case n.Kind == ast.Call:
		rest, named := strings.CutPrefix(text, n.Text)
		return named && strings.HasPrefix(strings.TrimSpace(rest), "(")
	case n.Kind == ast.Name:
		return text == n.Var.Name
	default:
		return n.Base() != nil && (strings.HasPrefix(text, n.Base().Name) || n.Base().Name == "this" && n.Any((*ast.Node).ReadsContainer))
	}
}

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

// unindented takes the indentation of a span's first line off the others.
func unindented(span ast.Span, text string) string {
	first := span.Source.Text[span.Source.LineStart(span.Line()):span.Start]
	indent := string(first[:len(first)-len(bytes.TrimLeft(first, " \t"))])
	lines := lineEnd.Split(text, -1)
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimPrefix(lines[i], indent)
	}
	return strings.Join(lines, "\n")
}

var plainWord = regexp.MustCompile(`^\w+$`)

// operand is an expression of a header, safe beside any operator. A macro's body may lack its brackets.
func (w *writer) operand(n *ast.Node) phrase {
	p := w.copied(n, asWritten)
	isName := n.Kind == ast.Name && p.text == n.Var.Name
	if isName || isNumber(n) {
		return p
	}
	return bracketed(p)
}

var (
	comment    = regexp.MustCompile(`(?s)//[^\r\n]*|/\*.*?\*/`)
	onlyBraces = regexp.MustCompile(`^[\s{};]*$`)
)

// commentsIn lists the comments between two offsets, where there may be nothing else but braces.
func (w *writer) commentsIn(at *ast.Node, from, to int32) (lines []string) {
	if from > to {
		w.refuse(at, "is inside a macro expansion")
		return nil
	}
	gap := string(w.span.Source.Text[from:to])
	if !onlyBraces.MatchString(comment.ReplaceAllString(gap, "")) {
		w.refuse(at, "has text beside it that is no statement")
	}
	for _, text := range comment.FindAllString(gap, -1) {
		for _, line := range lineEnd.Split(text, -1) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// part is a statement of a loop's body, with the comments that belong to it.
type part struct {
	*ast.Node
	comments []string
}

// parts lists a loop's statements. A comment goes with the statement on its line, or else with the next.
func (w *writer) parts(loop *ast.Node) (parts []part) {
	statements := []*ast.Node{loop.Body()}
	if body := loop.Body(); body.Kind == ast.Block && !body.Buried {
		statements = body.Kids
	}
	// Swapped loops keep their places, but not their headers.
	done, source := headerEnd(loop), w.span.Source
	for _, n := range statements {
		if n.Kind == ast.Empty {
			continue
		}
		if n.Span.Source != source {
			w.refuse(loop, "has code from another file")
			return nil
		}
		if len(parts) > 0 {
			trailing := min(int32(source.LineStart(source.LineOf(int(done-1))+1)), n.Span.Start)
			if line := string(source.Text[done:max(trailing, done)]); strings.HasPrefix(strings.TrimSpace(line), "//") {
				parts[len(parts)-1].comments = append(parts[len(parts)-1].comments, w.commentsIn(n, done, trailing)...)
				done = trailing
			}
		}
		parts, done = append(parts, part{n, w.commentsIn(n, done, n.Span.Start)}), n.Span.End
	}
	if len(parts) == 0 {
		w.refuse(loop, "is an empty loop")
		return nil
	}
	parts[len(parts)-1].comments = append(parts[len(parts)-1].comments, w.commentsIn(loop, done, loop.Span.End)...)
	return parts
}

// kept is one of the author's statements, with its comments.
func (w *writer) kept(p part, with substitution) *ast.Node {
	n := w.statement(w.copied(p.Node, with))
	w.Comments[n] = p.comments
	return n
}

// indexFrom is a loop's first clause, with another start.
func (w *writer) indexFrom(loop *ast.Node, start phrase) phrase {
	h, _ := ast.Canonical(loop)
	if h.Declares {
		return w.declaration(w.spelling(h.Index, loop.Init()), h.Index, h.Index.Name, start)
	}
	return w.assignment(name(h.Index), start)
}

// headerEnd is where the header that the source has at a loop's place ends.
func headerEnd(loop *ast.Node) int32 {
	if loop.Span.Start == loop.Loop.Header.Start {
		return loop.Loop.Header.End
	}
	return loop.Body().Span.Start
}

var qualifier = regexp.MustCompile(`\b(const|register|auto)\b\s*`)

// spelling is how to declare another variable of a scalar's type.
func (w *writer) spelling(v *ast.Var, list *ast.Node) string {
	if list == nil {
		return w.spellingOf(v, v.Type, v.Name)
	}
	first := list.Kids[0].Span
	if list.Buried || first.Source != list.Span.Source || first.Start <= list.Span.Start {
		w.refuse(list, "declares %s inside a macro expansion", v.Name)
		return ""
	}
	written := string(list.Span.Source.Text[list.Span.Start:first.Start])
	text := strings.TrimSpace(qualifier.ReplaceAllString(written, ""))
	if v.Type.Const && !strings.Contains(written, "const") || text == "" || strings.ContainsAny(text, "/{(\r\n") {
		w.refuse(list, "declares %s with a type that cannot be written again", v.Name)
	}
	return text
}

// spellingOf is the type of an expression of one variable, in every build.
func (w *writer) spellingOf(v *ast.Var, t *ast.Type, expression string) string {
	if t.Variance == ast.Invariant && !t.Enum && (t.Kind == ast.Float && t.Bytes >= 4 && t.Bytes <= 8 || t.Kind == ast.Int && t.Bytes == 4) {
		return t.String()
	}
	// The nest's own variables are not in scope where the new ones are declared.
	for n := range ast.Within(w.loops...) {
		if n.Kind == ast.Decl && n.Var.Name == v.Name {
			w.refuse(n, "declares %s with a type that cannot be written again", v.Name)
		}
	}
	return "__typeof__(" + expression + ")"
}
