package restructure

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// SameRange reports whether two loops have one header, but for which variable of its name is the index.
func SameRange(first, second *ast.Node) bool {
	a, whyA := ast.Canonical(first)
	b, whyB := ast.Canonical(second)
	if whyA != "" || whyB != "" || first.Loop.HeaderBuried || second.Loop.HeaderBuried {
		return false
	}
	return first.Loop.Header.Text() == second.Loop.Header.Text() && (a.Declares || a.Index == b.Index)
}

// Fused writes loops that follow one another, and have the SameRange, as one.
func Fused(fn *ast.Function, loops []*ast.Node) (*Code, error) {
	w := newWriter(fn, loops)
	first, _ := ast.Canonical(loops[0])
	var body []*ast.Node
	for i, loop := range loops {
		h, _ := ast.Canonical(loop)
		w.checkApart(loop, h.Index, loops)
		var between []string
		if i > 0 {
			between = w.commentsIn(loop, loops[i-1].Span.End, loop.Span.Start)
		}
		var own []*ast.Node
		for _, p := range w.parts(loop) {
			text := w.copied(p.Node, asWritten).text
			n := w.statement(phrase{renamed(p.Node, h.Index, first.Index), text})
			if comments := slices.Concat(between, p.comments); len(comments) > 0 {
				w.Comments[n], between = comments, nil
			}
			own = append(own, n)
		}
		if slices.ContainsFunc(own, func(n *ast.Node) bool { return n.Kind == ast.DeclList }) {
			own = []*ast.Node{w.node(ast.Block, ast.VoidType, own...)}
		}
		body = append(body, own...)
	}
	w.Main = w.sameLoop(loops[0], body)
	w.Main.Span, w.Statements = w.span, []*ast.Node{w.Main}
	return w.Code, w.err
}

// checkApart makes sure that a loop leaves nothing in a variable for the others, and always reaches its end.
func (w *writer) checkApart(loop *ast.Node, index *ast.Var, all []*ast.Node) {
	if jumps(loop.Body(), ast.Continue) || jumps(loop.Body(), ast.Break) {
		w.refuse(loop, "has a jump that would skip the other loops' statements")
	}
	indices := indicesIn(loop)
	for n := range loop.All() {
		target := n.Target()
		if target == nil || target.Kind != ast.Name || target.Var == index {
			continue
		}
		for _, other := range all {
			if other != loop && other.Mentions(target.Var) && !(indices[target.Var] && other.OnlyAsIndex(target.Var)) {
				w.refuse(n, "sets %s, which the loop on line %d uses", target.Var.Name, other.Line())
			}
		}
	}
}

func renamed(n *ast.Node, from, to *ast.Var) *ast.Node {
	return ast.Rewrite([]*ast.Node{n}, func(_, m *ast.Node) *ast.Node {
		if m.Is(from) && from != to {
			other := *m
			other.Var = to
			return &other
		}
		return m
	})[0]
}
