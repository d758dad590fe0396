package nest

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Interleave permits letting some iterations of a loop take turns, in their order, although they depend on each other.
func (c *Code) Interleave(l, around *flow.Loop) (*Permit, error) {
	permit, err := c.permitted(l, around, interleave, (*deps.Analysis).Interleave)
	if err != nil {
		return nil, err
	}
	permit.Ordered = true
	return permit, permit.Interleavable()
}

// Interleavable says why the iterations of a permit's loop cannot take turns on one thread, statement by statement, or returns nil.
func (p *Permit) Interleavable() error {
	v := p.Verdict
	inMemory := slices.ContainsFunc(v.Private, (*ast.Var).InMemory)
	if inMemory || len(v.Reductions)+len(v.Updates)+len(v.Linear)+len(v.FirstPrivate)+len(v.LastPrivate) > 0 {
		return fmt.Errorf("the iterations of the loop on line %d share a total or a scratch array, or leave a value behind", p.Loop.Line())
	}
	if at := slices.IndexFunc(p.Loop.Calls, func(call *flow.Call) bool { return call.Library != nil }); at >= 0 {
		return fmt.Errorf("the loop on line %d calls %s", p.Loop.Line(), p.Loop.Calls[at].Library.Name)
	}
	return nil
}

// Totals lists the elements that every iteration of an innermost loop, within the permit's, updates and reaches in no other way.
// They can be kept in variables while it runs, provided that it runs or that they are written anyway.
func (p *Permit) Totals(inner *flow.Loop) (elements []*ast.Node) {
	l := p.Nest.Detailed(inner)
	for _, store := range l.Accesses {
		target := store.Node.Target()
		if !store.Store || store.Via != nil || store.Loop != l || !store.Guard.Is(1) || store.Address.VariesIn(l) || target == nil || !isElement(target) {
			continue
		}
		text := ast.Format(target)
		other := func(access *flow.Access) bool {
			if access.Address == store.Address {
				return access.Via != nil || ast.Format(placeOf(access)) != text
			}
			return !p.Nest.analysis.Apart(access.Address, store.Address) || ast.Format(placeOf(access)) == text
		}
		listed := slices.ContainsFunc(elements, func(n *ast.Node) bool { return ast.Format(n) == text })
		if p.Ordered && !p.Nest.analysis.Confined(p.Loop, store) {
			continue
		}
		if !listed && !slices.ContainsFunc(l.Accesses, other) && !target.Any(func(n *ast.Node) bool { return n.Kind == ast.Name && inner.Node.Sets(n.Var) }) {
			elements = append(elements, target)
		}
	}
	return elements
}

// Reread lists the elements that every iteration of an innermost loop reads, and the same in each iteration of the permit's loop around it.
// Since those are independent, and there are several, nothing in that loop writes them.
func (p *Permit) Reread(inner *flow.Loop) (elements []*ast.Node) {
	l := p.Nest.Detailed(inner)
	for _, load := range l.Accesses {
		always := !load.Store && load.Via == nil && load.Loop == l && !load.InTest && load.Guard.Is(1) && l.Guard.Is(1)
		number := load.Node.Type.Kind == ast.Float || load.Node.Type.Kind == ast.Int && load.Node.Type.Bytes >= 4
		setIn := func(loop *flow.Loop, but *flow.Loop) bool {
			return load.Node.Any(func(n *ast.Node) bool {
				return n.Kind == ast.Name && loop.Node.Sets(n.Var) && (but == nil || !but.Node.Sets(n.Var))
			})
		}
		repeated := setIn(l, nil) && !setIn(p.Loop, l) && setIn(p.Loop.Parent(), p.Loop)
		if always && number && repeated && isElement(load.Node) {
			elements = append(elements, load.Node)
		}
	}
	return elements
}

func placeOf(access *flow.Access) *ast.Node {
	if target := access.Node.Target(); target != nil {
		return target
	}
	return access.Node
}

// isElement reports whether an lvalue is a named array with subscripts that only do arithmetic.
func isElement(n *ast.Node) bool {
	impure := func(m *ast.Node) bool {
		return m.Kind != ast.Name && m.Kind != ast.IntLit && m.Kind != ast.Binary && m.Kind != ast.Unary && m.Kind != ast.Cast
	}
	return n.Kind == ast.Index && !n.Kids[1].Any(impure) && (n.Kids[0].Kind == ast.Name || isElement(n.Kids[0]))
}

// Runs is what it takes for an inner loop to make a trip whenever it is reached.
func (p *Permit) Runs(inner *flow.Loop) []Condition {
	return p.Nest.resolve(p.Nest.analysis.Runs(p.Nest.Detailed(inner), "its totals can be kept in variables"))
}
