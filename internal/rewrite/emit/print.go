package emit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// printer writes a tree in the file's own indentation and line ends. What has not changed prints as its source bytes.
type printer struct {
	source       *ast.Source
	made         map[*ast.Node]bool
	restructured map[*ast.Node]*restructure.Code
	// declarations holds the text of those that go before a data region.
	declarations map[*ast.Node]string
	out          []byte
	// before is how much of out only shows where the region stands.
	before int
	// newline ends a line, and unit is one level of indentation.
	newline, unit string
	// builds, unless it is empty, is an #if expression for the builds that get the new directives.
	builds string
	// extra is added to the indentation of each line that is copied.
	extra string
	// copied is the end of a comment that has been written ahead of its turn.
	copied int32
}

// widestLine is the length past which a guard's tests each get a line.
const widestLine = 100

const fallbackComment = " // loopcast: ignore (the original, for when the test fails)"

func lineAround(source *ast.Source, offset int32) (start, end int32, newline string) {
	text, number := source.Text, source.LineOf(int(offset))
	first, next := source.LineStart(number), source.LineStart(number+1)
	last := first + len(bytes.TrimRight(text[first:next], "\r\n"))
	newline = string(text[last:next])
	if newline == "" && first > 0 {
		_, _, newline = lineAround(source, int32(first-1))
	}
	return int32(first), int32(last), cmp.Or(newline, "\n")
}

func indentAt(source *ast.Source, offset int32) string {
	start, end, _ := lineAround(source, offset)
	line := source.Text[start:end]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// nodesForIndent bounds the search in code that is not indented at all.
const nodesForIndent = 200

// indentUnit finds how far the file indents a loop's body, or else its function's.
func indentUnit(loop *ast.Node, fn *ast.Function) string {
	for _, outer := range []*ast.Node{loop, fn.Def} {
		own := indentAt(outer.Span.Source, outer.Span.Start)
		looked := 0
		for n := range outer.Body().All() {
			looked++
			if looked > nodesForIndent {
				break
			}
			if n.Span.Source != outer.Span.Source || n.Kind == ast.Omp {
				continue
			}
			if unit, deeper := strings.CutPrefix(indentAt(n.Span.Source, n.Span.Start), own); deeper && unit != "" {
				return unit
			}
		}
	}
	return "  "
}

func (p *printer) write(text string) { p.out = append(p.out, text...) }

func (p *printer) currentLine() []byte { return p.out[bytes.LastIndexAny(p.out, "\r\n")+1:] }

func continued(text []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(text, " \t\r\n"), []byte(`\`))
}

// deeper adds the extra indentation to a line's own, and puts no space before a tab.
func (p *printer) deeper(indent string) string {
	spaces := strings.TrimLeft(indent, "\t")
	return indent[:len(indent)-len(spaces)] + p.extra + spaces
}

// startLine moves to the start of a line of its own, and indents it.
func (p *printer) startLine(indent string) {
	p.out = bytes.TrimRight(p.out, " \t")
	if len(p.currentLine()) > 0 || continued(p.out) {
		p.write(p.newline)
	}
	p.write(p.deeper(indent))
}

// copy writes source text, with the extra indentation after each line end that no backslash undoes.
func (p *printer) copy(start, end int32) {
	text := p.source.Text
	for i := max(start, p.copied); i < end; i++ {
		p.out = append(p.out, text[i])
		endsLine := text[i] == '\n' || text[i] == '\r' && (int(i)+1 == len(text) || text[i+1] != '\n')
		if !endsLine || p.extra == "" || continued(p.out) {
			continue
		}
		if next := text[i+1]; next != '\n' && next != '\r' {
			for ; i+1 < end && text[i+1] == '\t'; i++ {
				p.write("\t")
			}
			p.write(p.extra)
		}
	}
}

// statements writes nodes that stand for others, one for one, with the text between those.
func (p *printer) statements(old, nodes []*ast.Node) {
	for i, n := range nodes {
		if i > 0 {
			p.copy(old[i-1].Span.End, old[i].Span.Start)
		}
		p.node(old[i], n)
	}
}

// region writes nodes that stand for some statements, one for one or all together.
func (p *printer) region(old, nodes []*ast.Node) {
	if len(old) == len(nodes) {
		p.statements(old, nodes)
	} else {
		p.wrapper(old, nodes[0])
	}
}

func (p *printer) node(old, n *ast.Node) {
	switch {
	case old == n:
		p.copy(n.Span.Start, n.Span.End)
	case old.Kind == ast.Omp && old.Directive != n.Directive && !(p.made[n] && n.Span == old.Span):
		p.dropDirective(old)
		p.node(old.Body(), n)
	case p.made[n]:
		p.wrapper([]*ast.Node{old}, n)
	default:
		p.splice(old, n)
	}
}

// dropDirective passes over a pragma and its line, and keeps any comment after it.
func (p *printer) dropDirective(old *ast.Node) {
	from, body := old.Directive.Span.End, old.Body().Span.Start
	_, end, newline := lineAround(p.source, from-1)
	if len(bytes.TrimSpace(p.source.Text[from:end])) == 0 {
		p.out = append(bytes.TrimRight(p.out, " \t"), p.extra...)
		from = end + int32(len(newline))
	} else {
		from = end - int32(len(bytes.TrimLeft(p.source.Text[from:end], " \t")))
	}
	p.copy(from, body)
}

// splice writes a node's own text around its changed children.
func (p *printer) splice(old, n *ast.Node) {
	done := old.Span.Start
	if n.Loop != old.Loop {
		p.copy(done, old.Loop.Header.Start)
		ahead := p.copied
		p.copied = 0
		p.copy(n.Loop.Header.Start, n.Loop.Header.End)
		done, p.copied = old.Loop.Header.End, ahead
	}
	for i, kid := range n.Kids {
		if was := old.Kids[i]; kid != was && (!n.IsLoop() || i == len(n.Kids)-1) {
			p.copy(done, was.Span.Start)
			p.node(was, kid)
			done = was.Span.End
		}
	}
	p.copy(done, old.Span.End)
}

// wrapper writes a new statement, and the old ones within it.
func (p *printer) wrapper(old []*ast.Node, n *ast.Node) {
	governed, _ := ast.Governed(old[0])
	indent := indentAt(p.source, governed.Span.Start)
	switch {
	case p.restructured[n] != nil:
		p.anew(n, indent, false)
	case n.Kind == ast.Omp:
		p.startLine(indent)
		lineEnd := p.newline + p.deeper(indent)
		if p.builds != "" {
			p.write("#if " + p.builds + lineEnd)
		}
		p.pragma(n.Directive, indent)
		if p.builds != "" {
			p.write(lineEnd + "#endif")
		}
		p.write(lineEnd)
		p.region(old, n.Kids)
	case n.Kind == ast.If:
		p.version(old, n, indent)
	default:
		p.startLine(indent)
		p.braced(old, n, indent, "")
	}
}

func (p *printer) version(old []*ast.Node, n *ast.Node, indent string) {
	p.startLine(indent)
	p.write("if (" + p.joined(n.Kids[0], len("if ("), " &&"+p.newline+p.deeper(indent)+"    ") + ") ")
	ahead := p.copied
	p.braced(old, n.Kids[1], indent, "")
	p.write(" else ")
	p.copied = ahead
	p.braced(old, n.Kids[2], indent, fallbackComment)
}

// braced writes a new block. A comment that ends the last line of the old statements stays on that line.
func (p *printer) braced(old []*ast.Node, block *ast.Node, indent, comment string) {
	outer := p.extra
	p.extra += p.unit
	p.write("{" + comment + p.newline + p.deeper(indent))
	kids := block.Kids
	for ; p.declarations[kids[0]] != ""; kids = kids[1:] {
		p.write(p.declarations[kids[0]] + p.newline + p.deeper(indent))
	}
	if p.restructured[kids[0]] != nil && len(kids) == 1 {
		p.anew(kids[0], indent, true)
	} else {
		p.region(old, kids)
	}
	end := old[len(old)-1].Span.End
	if tail := commentEnd(p.source, end); tail > max(end, p.copied) {
		p.copy(end, tail)
		p.copied = tail
	}
	p.extra = outer
	p.write(p.newline + p.deeper(indent) + "}")
}

// commentEnd is the end of the line at an offset, if only a line comment follows there. Otherwise it is the offset.
func commentEnd(source *ast.Source, offset int32) int32 {
	_, end, _ := lineAround(source, offset-1)
	rest := bytes.TrimSpace(source.Text[offset:end])
	if bytes.HasPrefix(rest, []byte("//")) && !continued(rest) {
		return end
	}
	return offset
}

func (p *printer) pragma(d *ast.Directive, indent string) {
	test := d.Clause("if")
	if test == nil || test.Modifier != "" {
		p.write("#pragma omp " + d.String())
		return
	}
	rest := *d
	rest.Clauses = slices.DeleteFunc(slices.Clone(d.Clauses), func(c ast.Clause) bool { return c.Name == "if" })
	p.write("#pragma omp " + rest.String() + " if(")
	p.write(p.joined(test.Args[0], 0, ` && \`+p.newline+p.deeper(indent)+p.unit+p.unit) + ")")
}

// joined writes a conjunction on the current line, or if that would be too long, with a separator after each test.
func (p *printer) joined(all *ast.Node, before int, separator string) string {
	whole := ast.Format(all)
	if len(p.currentLine())+before+len(whole) <= widestLine {
		return whole
	}
	var tests []string
	for n := all; n != nil; {
		test := n
		if n.Kind == ast.Binary && n.Op == "&&" {
			n, test = n.Kids[0], n.Kids[1]
		} else {
			n = nil
		}
		text := ast.Format(test)
		if test != all && test.Kind == ast.Binary && test.Op == "||" {
			text = "(" + text + ")"
		}
		tests = append(tests, text)
	}
	slices.Reverse(tests)
	return strings.Join(tests, separator)
}
