package parser

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
	"github.com/loopcast/loopcast/parser/internal/omp"
)

// marks are the pragmas and loopcast comments that precede a statement.
type marks struct {
	directives []*ast.Directive
	pinned     string
	notes      []cpp.Note
}

// takeMarks takes all that stands before a token. Clauses are read in the current scope.
func (c *converter) takeMarks(token int32) marks {
	var m marks
	for pragmas := c.source.Pragmas; c.nextPragma < len(pragmas) && pragmas[c.nextPragma].Before <= int(token); c.nextPragma++ {
		pragma := pragmas[c.nextPragma]
		if pragma.Tokens[0].Text != "omp" || pragma.Skipped {
			if bindsToLoop(pragma) {
				m.pinned = "#pragma " + cpp.Join(pragma.Tokens)
			}
			continue
		}
		d, err := omp.Parse(withoutClauseMacros(pragma.Tokens[1:]), c.fragment)
		if err != nil {
			c.warn(pragma.Span, "%v", err)
			m.pinned = "#pragma " + cpp.Join(pragma.Tokens)
		}
		if d != nil {
			d.Span, d.FromMacro = pragma.Span, pragma.FromMacro
			if c.cxx != nil {
				c.cxx.settleClauses(d)
			}
			c.declarative(d)
			m.directives = append(m.directives, d)
		}
	}
	for notes := c.source.Notes; c.nextNote < len(notes) && notes[c.nextNote].Before <= int(token); c.nextNote++ {
		m.notes = append(m.notes, notes[c.nextNote])
	}
	return m
}

func bindsToLoop(pragma cpp.Pragma) bool {
	first, second := pragma.Tokens[0].Text, at(pragma.Tokens, 1).Text
	return slices.Contains(strings.Fields("omp acc unroll nounroll ivdep simd vector novector loop_count unroll_and_jam"), first) ||
		(first == "GCC" || first == "clang") && slices.Contains(strings.Fields("ivdep unroll novector loop"), second)
}

// declarative applies the directives that describe variables and functions.
func (c *converter) declarative(d *ast.Directive) {
	switch {
	case d.Has("threadprivate"):
		for _, clause := range d.Clauses {
			for _, arg := range clause.Args {
				if v := arg.Base(); v != nil {
					v.ThreadPrivate = true
				}
			}
		}
	case d.Has("declare") && d.Has("target") && len(d.Clauses) == 0:
		c.declaringTarget = !d.Has("end")
	case d.Has("declare") && d.Has("target"):
		for _, clause := range d.Clauses {
			for name := range strings.SplitSeq(clause.Modifier, ",") {
				name = strings.TrimSpace(name)
				if v := c.lookup(name).variable; v != nil {
					v.DeclareTarget = true
				} else {
					c.functionNamed(name).DeclareTarget = true
				}
			}
		}
	}
}

func (c *converter) topLevelMarks(token int32) {
	c.fileNotes = append(c.fileNotes, c.takeMarks(token).notes...)
}

// dropMarks passes over what stood inside an item and was not taken, and returns the comments.
func (c *converter) dropMarks(last int32) []cpp.Note {
	for c.nextPragma < len(c.source.Pragmas) && c.source.Pragmas[c.nextPragma].Before <= int(last) {
		c.nextPragma++
	}
	first := c.nextNote
	for c.nextNote < len(c.source.Notes) && c.source.Notes[c.nextNote].Before <= int(last) {
		c.nextNote++
	}
	return c.source.Notes[first:c.nextNote]
}

// govern puts the first of statements under the directives that precede it.
func (c *converter) govern(m marks, statements []*ast.Node) []*ast.Node {
	for _, d := range slices.Backward(m.directives) {
		n := &ast.Node{Kind: ast.Omp, Directive: d, Type: ast.VoidType, Span: d.Span, Buried: d.FromMacro, Kids: []*ast.Node{ast.Nothing}}
		if !d.Standalone() {
			if len(statements) == 0 {
				c.warn(d.Span, "no statement follows this directive")
				continue
			}
			body := statements[0]
			n.Kids[0], statements = body, statements[1:]
			n.Buried = n.Buried || body.Buried || body.Span.Source != d.Span.Source
			if body.Span.Source == d.Span.Source {
				n.Span.End = max(n.Span.End, body.Span.End)
			}
			if d.BindsLoop() && !body.IsLoop() && body.Kind != ast.Omp && body.Kind != ast.Unread {
				c.warn(d.Span, "no loop follows this directive")
			}
		}
		statements = append([]*ast.Node{n}, statements...)
	}
	return statements
}

// withoutClauseMacros forgets the macros that expand to whole clauses, so that none is taken for the name of an argument's constant.
func withoutClauseMacros(tokens []cpp.Token) []cpp.Token {
	clauses, depth := map[*cpp.Expansion]bool{}, 0
	for _, t := range tokens {
		for use := t.Origin; use != nil && depth == 0; use = use.Parent {
			clauses[use] = true
		}
		depth += int(ast.Truth(t.Text == "(") - ast.Truth(t.Text == ")"))
	}
	tokens = slices.Clone(tokens)
	for i, t := range tokens {
		for use := t.Origin; use != nil; use = use.Parent {
			if clauses[use] {
				tokens[i].Origin = nil
			}
		}
	}
	return tokens
}
