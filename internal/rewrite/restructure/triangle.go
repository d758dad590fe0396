package restructure

import (
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// triangle is a loop that holds only another, one of whose ends follows the first's index.
type triangle struct {
	inner        *ast.Node
	rows, across ast.Header
	// lower is set if it is the inner loop's bound that follows. diagonal is set if the two indices can be equal.
	lower, diagonal bool
}

// IsTriangle reports whether a loop and the one that is its body run over a triangle whose loops Transposed can swap.
func IsTriangle(outer *ast.Node) bool { return triangleOf(outer) != nil }

func triangleOf(outer *ast.Node) *triangle {
	t := &triangle{inner: outer.Body().Sole()}
	if !countsInts(outer) || !countsInts(t.inner) {
		return nil
	}
	t.rows, _ = ast.Canonical(outer)
	t.across, _ = ast.Canonical(t.inner)
	index, start, bound := t.rows.Index, t.across.Start, t.across.Bound
	switch exclusive := t.across.Op == "<"; {
	case !start.Mentions(index) && bound.Is(index) && bound.Varying == nil:
		t.lower, t.diagonal = true, !exclusive
	case !start.Mentions(index) && isSuccessor(bound, index) && exclusive:
		t.lower, t.diagonal = true, true
	case bound.Mentions(index) || !t.square() && (!exclusive || t.rows.Op != "<"):
		return nil
	case start.Is(index) && start.Varying == nil:
		t.diagonal = true
	case !isSuccessor(start, index) || !isNumber(t.rows.Start):
		return nil
	}
	return t
}

func countsInts(loop *ast.Node) bool {
	h, why := ast.Canonical(loop)
	isInt := func(t *ast.Type) bool {
		return t.Kind == ast.Int && t.Bytes == 4 && !t.Unsigned && t.Variance == ast.Invariant
	}
	return why == "" && Blockable(loop) == "" && isInt(h.Index.Type) && isInt(h.Start.Type) && isInt(h.Bound.Type)
}

func isSuccessor(n *ast.Node, index *ast.Var) bool {
	return n.Kind == ast.Binary && n.Op == "+" && n.Varying == nil && n.Kids[0].Is(index) && isNumber(n.Kids[1]) && n.Kids[1].Int == 1
}

// square reports whether both loops end at the same place.
func (t *triangle) square() bool {
	return t.rows.Op == t.across.Op && sameText(t.rows.Bound, t.across.Bound)
}

func sameText(a, b *ast.Node) bool { return !a.Buried && !b.Buried && a.Span.Text() == b.Span.Text() }

// Transposed swaps the loops of a triangle, and so gives the moving end to the other index.
func Transposed(fn *ast.Function, outer *ast.Node) (*Code, error) {
	w, t := newWriter(fn, []*ast.Node{outer}), triangleOf(outer)
	var body []*ast.Node
	for _, p := range w.parts(t.inner) {
		body = append(body, w.kept(p, asWritten))
	}
	rows, across := w.headerOf(outer), w.headerOf(t.inner)
	if t.lower {
		rows.init = w.indexFrom(outer, w.firstRow(t))
		across.cond = binary(name(t.across.Index), t.rows.Op, w.operand(t.rows.Bound))
	} else {
		rows.cond = w.lastRow(t)
		first := w.operand(t.rows.Start)
		if !t.diagonal {
			first = number(t.rows.Start.Int + 1)
		}
		across.init = w.indexFrom(t.inner, first)
	}
	inner := w.newLoop(t.inner, rows.init, rows.cond, rows.step, body)
	for _, p := range w.parts(outer) {
		w.Comments[inner] = p.comments
	}
	w.Main = w.newLoop(outer, across.init, across.cond, across.step, []*ast.Node{inner})
	w.Main.Loop, inner.Loop, w.Statements = t.inner.Loop, outer.Loop, []*ast.Node{w.Main}
	return w.Code, w.err
}

type header struct{ init, cond, step phrase }

func (w *writer) headerOf(loop *ast.Node) header {
	h, _ := ast.Canonical(loop)
	return header{w.indexFrom(loop, w.operand(h.Start)), w.copied(loop.Cond(), asWritten), w.copied(loop.Step(), asWritten)}
}

// firstRow is the first of a lower triangle that reaches a column.
func (w *writer) firstRow(t *triangle) phrase {
	row, top, left := name(t.across.Index), t.rows.Start, t.across.Start
	if !t.diagonal {
		row = binary(row, "+", number(1))
	}
	if sameText(top, left) || isNumber(top) && isNumber(left) && top.Int <= left.Int+ast.Truth(!t.diagonal) {
		return row
	}
	return choice(binary(row, ">", w.operand(top)), row, w.operand(top))
}

// lastRow is the test that a row of an upper triangle reaches a column.
func (w *writer) lastRow(t *triangle) phrase {
	row, end := name(t.rows.Index), name(t.across.Index)
	switch {
	case t.square() && t.diagonal:
		return binary(row, "<=", end)
	case t.square():
		return binary(row, "<", end)
	case t.diagonal:
		end = binary(end, "+", number(1))
	}
	bottom := w.operand(t.rows.Bound)
	return binary(row, "<", bracketed(choice(binary(end, "<", bottom), end, bottom)))
}
