package restructure

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// DeclaresBetween reports whether declarations alone keep some loop of a nest from being the whole body of the last.
func DeclaresBetween(loop *ast.Node) bool {
	declarations, inner := leading(loop)
	return inner != nil && (len(declarations) > 0 || DeclaresBetween(inner))
}

// leading splits a loop's body into declarations and one last loop. That is nil if the body is anything else.
func leading(loop *ast.Node) (declarations []*ast.Node, inner *ast.Node) {
	statements := []*ast.Node{loop.Body()}
	if loop.Body().Kind == ast.Block {
		statements = loop.Body().Kids
	}
	last := len(statements) - 1
	if last < 0 || statements[last].Kind != ast.For || slices.ContainsFunc(statements[:last], func(n *ast.Node) bool { return n.Kind != ast.DeclList }) {
		return nil, nil
	}
	return statements[:last], statements[last]
}

// Perfected moves the declarations that stand between a nest's loops into the last of those, so that the loops can be collapsed.
func Perfected(fn *ast.Function, nest *ast.Node) (*Code, error) {
	b := &blocker{writer: newWriter(fn, []*ast.Node{nest})}
	b.checkIndices(nest)
	if b.err == nil {
		b.Main = b.perfect(nest, scope{lanes: []lane{{loop: nest}}})
		b.Statements = []*ast.Node{b.Main}
	}
	return b.Code, b.err
}

func (b *blocker) perfect(loop *ast.Node, s scope, moved ...part) *ast.Node {
	parts := b.parts(loop)
	declarations, inner := leading(loop)
	if inner == nil || len(parts) != len(declarations)+1 || !b.canEnter(declarations, inner, &s) {
		if len(moved) == 0 {
			b.refuse(loop, "has no declarations that can move into the next loop")
		}
		var body []*ast.Node
		for _, p := range slices.Concat(moved, parts) {
			body = append(body, b.kept(p, asWritten))
		}
		return b.sameLoop(loop, body)
	}
	moved = slices.Concat(moved, parts[:len(declarations)])
	comments := parts[len(declarations)].comments
	n := b.perfect(inner, s, moved...)
	b.Comments[n] = comments
	return b.sameLoop(loop, []*ast.Node{n})
}

// canEnter reports whether declarations, and those that s has moved already, give the same in each iteration of a loop that does not need them.
func (b *blocker) canEnter(declarations []*ast.Node, loop *ast.Node, s *scope) bool {
	for _, list := range declarations {
		if !b.repeatable(list, *s) {
			return false
		}
		s.repeated = append(slices.Clip(s.repeated), list)
	}
	h, why := ast.Canonical(loop)
	moves := func(n *ast.Node) bool { return n.Kind == ast.Name && s.differs(n.Var) }
	usesIndex := func(list *ast.Node) bool { return list.Mentions(h.Index) }
	return why == "" && !slices.ContainsFunc(loop.Kids[:3], func(n *ast.Node) bool { return n.Any(moves) }) && !slices.ContainsFunc(s.repeated, usesIndex)
}
