package emit

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// anew builds restructured code, as a block. g guards all of it, and any directive of g's goes before its main loop.
func (b *builder) anew(code *restructure.Code, span ast.Span, g *guard) *ast.Node {
	own := *code
	own.Text, own.Headers, own.Comments = maps.Clone(code.Text), maps.Clone(code.Headers), maps.Clone(code.Comments)
	statements := ast.Rewrite(code.Statements, func(old, n *ast.Node) *ast.Node {
		if text, spelt := code.Text[old]; spelt {
			own.Text[n], own.Headers[n], own.Comments[n] = text, code.Headers[old], code.Comments[old]
		}
		switch inner := b.At[old]; {
		case g.change.Directive != nil && (old == code.Main || old == code.Rest && g.change.AlsoRest):
			return b.directed(g, n)
		case inner == nil || inner.Directive == nil:
			return n
		case b.guards[old] != nil:
			return b.directed(b.guards[old], n)
		default:
			return b.directive(inner.Directive, n)
		}
	})
	n := b.make(ast.Block, span, statements...)
	b.restructured[n] = &own
	return n
}

// fused builds the one loop that stands for all of the region's.
func (b *builder) fused() *ast.Node {
	loop, span := b.Statements[0], b.Region.Span()
	g := b.guards[loop]
	out := b.anew(g.change.Code, span, g)
	if g.keepsOriginal && !b.priced {
		return b.version(g, span, []*ast.Node{out}, b.Region.Statements, true)
	}
	return out
}

// checkAnew makes sure that no test or directive was meant for a loop that restructured code has taken apart, and that no macro captures its words.
func checkAnew(changes *schedule.Changes, guards map[*ast.Node]*guard) error {
	for root, change := range changes.At {
		if change.Code == nil {
			continue
		}
		for n := range ast.Within(root.Kids...) {
			inner := changes.At[n]
			_, spelt := change.Code.Text[n]
			if inner != nil && (inner.Directive != nil && !spelt || guards[n] != nil && slices.ContainsFunc(guards[n].conditions, isGuarded)) {
				return fmt.Errorf("what the loop on line %d needs cannot be put before the loop on line %d", n.Line(), root.Line())
			}
		}
		for _, word := range change.Code.Words {
			if changes.Region.Code.Macros[word] {
				return fmt.Errorf("the macro %s would change the meaning of the new loops on line %d", word, root.Line())
			}
		}
	}
	return nil
}

// anew prints restructured code. Unless it is bare, it has braces of its own, which keep its names to itself.
func (p *printer) anew(block *ast.Node, indent string, bare bool) {
	code := p.restructured[block]
	bare = bare || len(block.Kids) == 1 && len(code.Constants) == 0
	inner, closing := indent, ""
	if header := loopHeader.FindSubmatchIndex(p.out[p.before:]); header != nil && !bare {
		closing = string(p.out[p.before:][header[2]:header[3]])
		p.out = append(bytes.TrimRight(p.out, " \t\r\n"), " {"...)
	} else if !bare {
		inner, closing = indent+p.unit, p.deeper(indent)
		p.startLine(indent)
		p.write("{")
	}
	if len(code.Constants) > 0 {
		p.startLine(inner)
		p.write("enum { " + strings.Join(code.Constants, ", ") + " };")
	}
	for _, n := range block.Kids {
		p.written(code, n, inner)
	}
	if !bare {
		p.write(p.newline + closing + "}")
	}
}

// loopHeader matches a last line that is only a loop's header, and its indentation.
var loopHeader = regexp.MustCompile(`(?:^|\n)([ \t]*)for\b[^/\r\n]*\)\s*$`)

// written prints one statement of restructured code, on lines of its own.
func (p *printer) written(code *restructure.Code, n *ast.Node, indent string) {
	for _, comment := range code.Comments[n] {
		p.startLine(indent)
		p.write(comment)
	}
	p.startLine(indent)
	text, spelt := code.Text[n]
	switch {
	case n.Kind == ast.Omp && !spelt:
		p.pragma(n.Directive, indent)
		p.written(code, n.Body(), indent)
	case !spelt:
		p.write("{")
		p.statementsOf(code, n, indent)
	default:
		p.write(strings.ReplaceAll(text, "\n", p.newline+p.deeper(indent)))
		if code.Headers[n] && n.Kind == ast.If {
			p.governed(code, n.Kids[1], indent)
		} else if code.Headers[n] {
			p.governed(code, n.Body(), indent)
		}
	}
}

func (p *printer) governed(code *restructure.Code, body *ast.Node, indent string) {
	if _, spelt := code.Text[body]; spelt || body.Kind == ast.Omp {
		p.written(code, body, indent+p.unit)
		return
	}
	p.write(" {")
	p.statementsOf(code, body, indent)
}

func (p *printer) statementsOf(code *restructure.Code, block *ast.Node, indent string) {
	for _, n := range block.Kids {
		p.written(code, n, indent+p.unit)
	}
	p.startLine(indent)
	p.write("}")
}
