package restructure

import (
	"maps"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// group is a loop that the iterations of a block go through together, or else a run of statements that each runs by itself.
type group struct {
	parts  []part
	shared *ast.Node
}

func (g group) mentions(v *ast.Var) bool {
	return slices.ContainsFunc(g.parts, func(p part) bool { return p.Any(func(n *ast.Node) bool { return n.Var == v }) })
}

// inside writes the body of one block of a loop.
func (b *blocker) inside(l lane, outer scope) []*ast.Node {
	s := outer
	s.lanes = append(slices.Clip(outer.lanes), l)
	return b.sink(l.loop, s, b.Blocks[l.loop].Private)
}

// Shareable reports whether every iteration of a loop runs the one inside it alike.
func Shareable(inner, outer *ast.Node) bool {
	own, _ := ast.Canonical(outer)
	return runsAlike(inner, func(v *ast.Var) bool { return v == own.Index || setBetween(outer, v) })
}

// runsAlike reports whether a statement is a loop that only its header steers, and that with no variable that differs.
func runsAlike(n *ast.Node, differs func(*ast.Var) bool) bool {
	h, why := ast.Canonical(n)
	if why != "" || n.Body().Any(func(m *ast.Node) bool { return m.Target().Is(h.Index) }) || jumps(n.Body(), ast.Break) {
		return false
	}
	unsure := func(m *ast.Node) bool { return m.Kind == ast.Name && differs(m.Var) }
	return !h.Start.Any(unsure) && !h.Bound.Any(unsure) && !h.Amount.Any(unsure)
}

// jumps reports whether a loop's body has a break or continue of the loop's own.
func jumps(body *ast.Node, kind ast.Kind) (found bool) {
	body.Walk(func(n *ast.Node) bool {
		found = found || n.Kind == kind
		return !n.IsLoop() && (n.Kind != ast.Switch || kind == ast.Continue)
	})
	return found
}

// shares reports whether the iterations of the blocks can go through a statement together.
func (b *blocker) shares(n *ast.Node, s scope) bool {
	return runsAlike(n, func(v *ast.Var) bool { return s.differs(v) || setBetween(s.lanes[0].loop, v) })
}

// setBetween reports whether a nest gives a variable a value other than as a loop's index.
func setBetween(nest *ast.Node, v *ast.Var) bool {
	return nest.Sets(v) && !indicesIn(nest)[v]
}

func (b *blocker) groups(loop *ast.Node, s scope) (groups []group) {
	for _, p := range b.parts(loop) {
		switch last := len(groups) - 1; {
		case b.shares(p.Node, s):
			groups = append(groups, group{[]part{p}, p.Node})
		case last >= 0 && groups[last].shared == nil:
			groups[last].parts = append(groups[last].parts, p)
		default:
			groups = append(groups, group{parts: []part{p}})
		}
	}
	if len(groups) > 1 && jumps(loop.Body(), ast.Continue) {
		b.refuse(loop, "has a continue that skips a loop")
	}
	for _, g := range groups {
		for _, p := range g.parts {
			if g.shared == nil && p.Any(b.isBlocked) {
				b.refuse(p.Node, "runs differently in each iteration of the loop around it")
			}
		}
	}
	return groups
}

func (b *blocker) isBlocked(n *ast.Node) bool {
	_, blocked := b.Blocks[n]
	return blocked
}

// sink writes a loop's body so that each group of its statements runs for all the iterations of the blocks before the next does.
func (b *blocker) sink(loop *ast.Node, s scope, private []*ast.Var) (out []*ast.Node) {
	groups := b.groups(loop, s)
	s.rows = maps.Clone(s.rows)
	if s.rows == nil {
		s.rows = map[*ast.Var]phrase{}
	}
	indices := indicesIn(s.lanes[0].loop)
	for _, v := range private {
		if indices[v] {
			continue
		} else if _, outer := s.rows[v]; outer || b.outlives(v, groups) {
			out = append(out, b.newRow(s, v, b.spelling(v, nil), loop))
		}
	}
	// pending holds statements that wait for their lanes.
	var pending []*ast.Node
	flush := func() {
		if len(pending) > 0 {
			out = append(out, b.inLanes(s, pending...))
		}
		pending = nil
	}
	for _, g := range groups {
		if g.shared == nil {
			for _, p := range g.parts {
				rows, statements := b.own(p, groups, &s)
				out, pending = append(out, rows...), append(pending, statements...)
			}
			continue
		}
		within := s
		within.totals = map[string]phrase{}
		var stores []*ast.Node
		for _, total := range b.Totals[g.shared] {
			place := b.copied(total, s.substitute)
			row, element := b.row(s, total.Base().Name, total.Type, b.spellingOf(total.Base(), total.Type, firstElement(total)), total)
			within.totals[ast.Format(total)] = element
			out, pending = append(out, row), append(pending, b.statement(b.assignment(element, place)))
			stores = append(stores, b.statement(b.assignment(place, element)))
		}
		flush()
		comments := slices.Concat(b.waiting, g.parts[0].comments)
		b.waiting = nil
		together := b.together(g.shared, within)
		b.comment(together[0], comments)
		out, pending = append(out, together...), stores
	}
	flush()
	return out
}

func (b *blocker) together(loop *ast.Node, s scope) []*ast.Node {
	if b.isBlocked(loop) {
		return b.block(loop, s)
	}
	return []*ast.Node{b.sameLoop(loop, b.sink(loop, s, nil))}
}

// firstElement names an element's type without its subscripts, which are not in scope outside the lanes.
func firstElement(element *ast.Node) string {
	if element.Kind == ast.Name {
		return element.Var.Name
	}
	return firstElement(element.Kids[0]) + "[0]"
}

// outlives reports whether a variable's value must last from one turn of an iteration to its next.
func (b *blocker) outlives(v *ast.Var, groups []group) bool {
	users := slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return !g.mentions(v) })
	return len(users) > 1 || len(users) == 1 && users[0].shared != nil && !slices.Contains(b.Blocks[users[0].shared].Private, v)
}

// own writes a statement that each iteration runs by itself. A declaration may give rows, which go outside the lanes.
func (b *blocker) own(p part, groups []group, s *scope) (rows, statements []*ast.Node) {
	lasts := func(decl *ast.Node) bool { return b.outlives(decl.Var, groups) }
	switch {
	case p.Kind != ast.DeclList || !slices.ContainsFunc(p.Kids, lasts):
		statements = append(statements, b.statement(b.copied(p.Node, s.substitute)))
	case b.repeatable(p.Node, *s):
		s.repeated = append(slices.Clip(s.repeated), p.Node)
	default:
		for _, decl := range p.Kids {
			rows = append(rows, b.newRow(*s, decl.Var, b.spelling(decl.Var, p.Node), p.Node))
			if init := decl.Kids[0]; init.Kind == ast.InitList {
				b.refuse(p.Node, "has braces round a scalar's first value")
			} else if init.Kind != ast.Empty {
				statements = append(statements, b.statement(b.assignment(s.rows[decl.Var], b.value(init, *s))))
			}
		}
	}
	if all := slices.Concat(statements, rows); len(all) > 0 {
		b.comment(all[0], p.comments)
	} else {
		b.waiting = append(b.waiting, p.comments...)
	}
	return rows, statements
}

// comment puts some comments above a statement, after any whose own statement has no one place.
func (b *blocker) comment(n *ast.Node, lines []string) {
	b.Comments[n], b.waiting = slices.Concat(b.waiting, lines), nil
}

func (b *blocker) value(init *ast.Node, s scope) phrase {
	p := b.copied(init, s.substitute)
	if init.Kind == ast.Comma {
		return bracketed(p)
	}
	return p
}

// repeatable reports whether a declaration only works out addresses, from what does not change, and so gives the same anywhere.
func (b *blocker) repeatable(list *ast.Node, s scope) bool {
	nest := s.lanes[0].loop
	rivals := func(v *ast.Var) bool {
		return nest.Any(func(n *ast.Node) bool { return n.Kind == ast.Decl && n.Var != v && n.Var.Name == v.Name })
	}
	unfit := func(n *ast.Node) bool {
		switch n.Kind {
		case ast.Decl:
			return n.Kids[0].Kind == ast.Empty || n.Var.Writes > 0 || n.Var.InMemory() || n.Type.Kind == ast.Float || rivals(n.Var)
		case ast.Name:
			_, inRow := s.rows[n.Var]
			changes := setBetween(nest, n.Var) && !s.differs(n.Var) && !declares(list, n.Var)
			return inRow || changes || n.Var.InMemory() && n.Type.Kind != ast.Array || n.Var.Lasting() && n.Var.Writes > 0 || rivals(n.Var)
		case ast.Index:
			return n.Type.Kind != ast.Array
		}
		return n.Kind != ast.DeclList && n.Kind != ast.Binary && n.Kind != ast.Unary && n.Kind != ast.Cast && n.Kind != ast.IntLit
	}
	return !list.Any(unfit)
}

// maxRows keeps the rows well within a thread's stack.
const maxRows = 12

func (b *blocker) newRow(s scope, v *ast.Var, spelling string, at *ast.Node) *ast.Node {
	if v.InMemory() || v.Type.Volatile {
		b.refuse(at, "keeps %s in memory, which the iterations of a block cannot share", v.Name)
	}
	declaration, element := b.row(s, v.Name, v.Type, spelling, at)
	s.rows[v] = element
	return declaration
}

// row declares an array with an element for each iteration of the blocks, and gives the one for the current iteration.
func (b *blocker) row(s scope, base string, t *ast.Type, spelling string, at *ast.Node) (*ast.Node, phrase) {
	b.rows++
	if t.Kind != ast.Int && t.Kind != ast.Float || b.rows > maxRows {
		b.refuse(at, "keeps %s, which is no number or one too many, across a loop", base)
	}
	plain := *t
	plain.Const = false
	array, declarator := &plain, ""
	for _, l := range slices.Backward(s.order()) {
		array, declarator = &ast.Type{Kind: ast.Array, Elem: array, Len: l.size.Node}, "["+l.size.text+"]"+declarator
	}
	v := b.variable(base+"_row", array)
	element := name(v)
	for _, l := range s.order() {
		element = b.subscripted(element, binary(name(l.Index), "-", l.first))
	}
	return b.statement(b.declaration(spelling, v, v.Name+declarator, phrase{})), element
}
