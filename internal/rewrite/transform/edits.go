package transform

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Edit replaces a range of the original file's bytes.
type Edit struct {
	Start, End int
	Text       string
}

// ApplyEdits returns text with edits made. Repeats of one edit count once; the rest must not overlap.
func ApplyEdits(text []byte, edits []Edit) []byte {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, byPosition)
	var out []byte
	done := 0
	for _, e := range slices.Compact(edits) {
		out, done = append(append(out, text[done:e.Start]...), e.Text...), e.End
	}
	return append(out, text[done:]...)
}

func byPosition(a, b Edit) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

// editor writes whole lines into a file, in its own indentation and line ends.
type editor struct {
	source *ast.Source
	edits  []Edit
}

func (p *plan) edits() []Edit {
	e := &editor{source: p.Span().Source}
	if p.recipe.Base != Keep {
		for _, n := range p.existing() {
			e.removeLines(n.Directive.Span)
		}
	}
	first, _ := ast.Governed(p.Statements[0])
	for n := range (&ast.Node{Kids: p.Statements}).All() {
		var lines []string
		if n == first && p.around != nil {
			lines = append(lines, pragma(p.around))
			if len(p.Statements) > 1 {
				lines = append(lines, "{")
			}
		}
		if p.presets[n] {
			lines = append(lines, n.Init().Span.Text()+";")
		}
		for _, d := range p.before[n] {
			lines = append(lines, pragma(d))
		}
		e.insertBefore(int(n.Span.Start), lines)
	}
	if p.around != nil && len(p.Statements) > 1 {
		e.insertAfter(int(p.Span().End), e.indent(int(first.Span.Start))+"}")
	}
	for l := range p.swapped {
		outer, inner := l.Node.Loop.Header, l.Children[0].Node.Loop.Header
		e.edits = append(e.edits, Edit{int(outer.Start), int(outer.End), inner.Text()}, Edit{int(inner.Start), int(inner.End), outer.Text()})
	}
	for _, fn := range p.declared {
		e.insertAfter(int(fn.Def.Span.End), "#pragma omp declare target("+fn.Name+")")
	}
	slices.SortStableFunc(e.edits, byPosition)
	return e.edits
}

func pragma(d *ast.Directive) string { return "#pragma omp " + d.String() }

// line returns the offsets at which the line that holds offset starts and ends, and its line end.
func (e *editor) line(offset int) (start, end int, newline string) {
	text, number := e.source.Text, e.source.LineOf(offset)
	start, next := e.source.LineStart(number), e.source.LineStart(number+1)
	end = start + len(bytes.TrimRight(text[start:next], "\r\n"))
	newline = string(text[end:next])
	if newline == "" && start > 0 {
		_, _, newline = e.line(start - 1)
	}
	return start, end, cmp.Or(newline, "\n")
}

func (e *editor) indent(offset int) string {
	start, end, _ := e.line(offset)
	line := e.source.Text[start:end]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (e *editor) insertBefore(offset int, lines []string) {
	if len(lines) == 0 {
		return
	}
	start, _, newline := e.line(offset)
	indent, text := e.indent(offset), ""
	for _, line := range lines {
		text += indent + line + newline
	}
	// A pragma needs a line of its own, which a backslash before it would take away.
	if start+len(indent) == offset && !bytes.HasSuffix(bytes.TrimRight(e.source.Text[:start], " \t\r\n"), []byte(`\`)) {
		e.edits = append(e.edits, Edit{start, start, text})
		return
	}
	before := max(len(bytes.TrimRight(e.source.Text[:offset], " \t")), start)
	e.edits = append(e.edits, Edit{before, offset, newline + text + indent})
}

func (e *editor) insertAfter(offset int, line string) {
	_, end, newline := e.line(offset - 1)
	rest := bytes.TrimSpace(e.source.Text[offset:end])
	if len(rest) == 0 || bytes.HasPrefix(rest, []byte("//")) && !bytes.HasSuffix(rest, []byte(`\`)) {
		e.edits = append(e.edits, Edit{end, end, newline + line})
	} else {
		e.edits = append(e.edits, Edit{offset, offset, newline + line + newline})
	}
}

// removeLines deletes a pragma, and its lines too unless a comment shares them.
func (e *editor) removeLines(span ast.Span) {
	from, to := int(span.Start), int(span.End)
	start, _, _ := e.line(from)
	_, end, newline := e.line(to - 1)
	if len(bytes.TrimSpace(e.source.Text[start:from]))+len(bytes.TrimSpace(e.source.Text[to:end])) == 0 {
		from, to = start, min(end+len(newline), len(e.source.Text))
	}
	e.edits = append(e.edits, Edit{from, to, ""})
}
