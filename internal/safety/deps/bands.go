package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Band returns the first count loops of a nest, if each is the whole body of the last and they form a box. Otherwise it says why not.
func (a *Analysis) Band(l *flow.Loop, count int) ([]*flow.Loop, string) {
	return a.perfectNest(l, count, boundsChange)
}

func (a *Analysis) perfectNest(l *flow.Loop, count int, depends func(inner, outer *flow.Loop) bool) ([]*flow.Loop, string) {
	band := []*flow.Loop{l}
	for last := l; len(band) < count; last = band[len(band)-1] {
		body, _ := ast.Governed(last.Node.Body().Sole())
		if len(last.Children) == 0 {
			return nil, fmt.Sprintf("the loop on line %d has no loop inside it", last.Line())
		} else if len(last.Children) > 1 || last.Children[0].Node != body {
			return nil, fmt.Sprintf("the body of the loop on line %d is not just one loop", last.Line())
		}
		band = append(band, last.Children[0])
	}
	for i, inner := range band {
		if problem := a.headerProblem(inner); problem != "" {
			return nil, fmt.Sprintf("%s (line %d)", problem, inner.Line())
		}
		for _, outer := range band[:i] {
			if depends(inner, outer) {
				return nil, fmt.Sprintf("the bounds of the loop on line %d depend on the loop on line %d", inner.Line(), outer.Line())
			}
		}
	}
	return band, ""
}

// boundsChange reports whether a loop's header depends on a loop around it.
func boundsChange(inner, outer *flow.Loop) bool {
	h, _ := ast.Canonical(inner.Node)
	return inner.Trips.VariesIn(outer) || inner.PhiOf(h.Index).Args[0].VariesIn(outer) || headerUses(inner, outer, nil)
}

// headerUses reports whether a loop's header names a variable, but one, that a loop around it changes, or would hide one from that loop's header.
func headerUses(inner, outer *flow.Loop, but *ast.Var) bool {
	h, _ := ast.Canonical(inner.Node)
	for _, phi := range outer.Phis {
		if phi.Var != but && (h.Start.Mentions(phi.Var) || h.Bound.Mentions(phi.Var) || h.Amount.Mentions(phi.Var)) {
			return true
		}
	}
	for n := range ast.Within(outer.Node.Kids[:3]...) {
		if n.Var != nil && n.Var.Name == h.Index.Name {
			return true
		}
	}
	return false
}

// checkEarly makes sure that the inner headers of a band can be evaluated before it is known that the outer loops run.
func (a *Analysis) checkEarly(band []*flow.Loop, v *Verdict) {
	for i, inner := range band {
		// Counting the trips divides by the step.
		h, _ := ast.Canonical(inner.Node)
		if h.Amount != nil && !isFixedDivisor(h.Amount) || slices.ContainsFunc(inner.Node.Kids[:3], func(n *ast.Node) bool { return n.Any(mayTrap) }) {
			for _, outer := range band[:i] {
				for _, c := range a.Runs(outer, fmt.Sprintf("the bounds on line %d can be evaluated", inner.Line())) {
					c.First = true
					v.Conditions = v.Conditions.With(c)
				}
			}
		}
	}
}

// checkIdle keeps a loop that moves outwards from running for ever, where the original never entered it.
func (a *Analysis) checkIdle(band, order []*flow.Loop, v *Verdict) {
	for i, inner := range band {
		if plainlyEnds(inner) {
			continue
		}
		for _, outer := range band[:i] {
			if slices.Index(order, inner) < slices.Index(order, outer) {
				v.Conditions = v.Conditions.With(a.Runs(outer, fmt.Sprintf("the loop on line %d is not idle", inner.Line()))...)
			}
		}
	}
}

// plainlyEnds reports whether a canonical loop ends whatever its bound, and no bound of it can have wrapped round.
func plainlyEnds(l *flow.Loop) bool {
	h, _ := ast.Canonical(l.Node)
	_, fixedStep := ast.Constant(h.Amount)
	index, bound := h.Index.Type, h.Bound.Type
	signed := !index.Unsigned && !bound.Unsigned && index.Bytes >= max(bound.Bytes, 4)
	return fixedStep && h.Op != "!=" && (signed || index.Kind == ast.Pointer)
}

func isFixedDivisor(n *ast.Node) bool {
	divisor, constant := ast.Constant(n)
	return constant && divisor > 0 && !n.Any(func(m *ast.Node) bool { return m.Varying != nil })
}

func mayTrap(n *ast.Node) bool {
	switch n.Kind {
	case ast.Binary:
		return (n.Op == "/" || n.Op == "%") && !isFixedDivisor(n.Kids[1])
	case ast.Member:
		return n.Op == "->"
	}
	return n.Kind == ast.Index || n.Kind == ast.Deref || n.Kind == ast.Call
}

// Collapse tests sharing out the first count loops of a nest as one.
func (a *Analysis) Collapse(l *flow.Loop, count int) *Verdict {
	combined := *a.Verdict(l)
	if !combined.Parallel || count == 1 {
		return &combined
	}
	band, why := a.Band(l, count)
	if why != "" {
		return refusal("%s", why)
	}
	for _, inner := range band[1:] {
		v := a.Verdict(inner)
		switch {
		case !v.Parallel:
			return v
		case len(combined.Linear)+len(v.Linear)+len(combined.LastPrivate) > 0:
			return refusal("a variable of the loop on line %d is linear or used after it", l.Line())
		case !sameUpdates(v, &combined):
			return refusal("iterations of the loop on line %d update the same element", inner.Line())
		case !sameSharing(v, &combined):
			return refusal("the loops on lines %d and %d share their variables differently", l.Line(), inner.Line())
		}
		h, _ := ast.Canonical(inner.Node)
		combined.Private = slices.DeleteFunc(slices.Clone(combined.Private), func(variable *ast.Var) bool { return variable == h.Index })
		combined.Conditions = combined.Conditions.With(v.Conditions...)
	}
	a.checkEarly(band, &combined)
	a.checkCount(band, &combined)
	return &combined
}

// checkCount makes sure that the widest index of a collapsed band can count all of its iterations, as GCC has it do.
func (a *Analysis) checkCount(band []*flow.Loop, v *Verdict) {
	if !a.Exact() {
		return
	}
	s := a.guards()
	widest, count := uint8(0), poly.Int(1)
	for _, l := range band {
		h, _ := ast.Canonical(l.Node)
		widest = max(widest, l.PhiOf(h.Index).Type.Bytes)
		count = count.Times(s.of(l.Limits[0].Gap, 0))
	}
	if widest == 8 || widest == 4 && numbersIterations(band[len(band)-1], v) {
		return
	}
	_, most := rangeOf(flow.Type{Bytes: widest, Unsigned: true})
	if room := poly.Int(most).Minus(count); !s.proves(room, nil) {
		text := fmt.Sprintf("the collapsed loops have fewer than 2^%d iterations", 8*widest)
		v.Conditions = v.Conditions.With(Condition{Kind: Numeric, Text: text, NeedsOriginal: true, atLeastZero: []poly.Poly{room}})
	}
}

// numbersIterations reports whether each iteration of an independent band stores to an element of its own, which an int picks.
func numbersIterations(innermost *flow.Loop, v *Verdict) bool {
	return len(v.Updates) == 0 && slices.ContainsFunc(innermost.Accesses, func(store *flow.Access) bool {
		element, root := store.Address, store.Address.Root()
		always := store.Store && store.Loop == innermost && store.Guard.Is(1)
		if !always || element.Op != flow.Offset || element.Args[0] != root || root.Varies != 0 || root.Loop.Depth > 0 || v.Copies(root) {
			return false
		}
		subscript := element.Args[1]
		return subscript.Op == flow.Convert && subscript.Args[0].Type == flow.Type{Class: flow.Integer, Bytes: 4}
	})
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}

func sameUpdates(inner, outer *Verdict) bool {
	return subset(inner.Atomics(false), outer.Atomics(false)) && len(inner.Updates) <= len(outer.Updates)
}

func sameSharing(inner, outer *Verdict) bool {
	return slices.Equal(inner.Reductions, outer.Reductions) && len(inner.LastPrivate) == 0 &&
		subset(inner.Private, outer.Private) && subset(inner.FirstPrivate, outer.FirstPrivate)
}

// Swap tests exchanging a loop with the one that is its body.
func (a *Analysis) Swap(l *flow.Loop) *Verdict {
	return a.remember(question{l, swapping}, func() *Verdict {
		band, why := a.Band(l, 2)
		if why != "" {
			return refusal("%s", why)
		}
		return a.Reorder(band, []*flow.Loop{band[1], band[0]})
	})
}

// Transpose tests running a loop and the one that is its body in the order of the inner index, whose ends may follow the outer one.
// Both must count upwards.
func (a *Analysis) Transpose(l *flow.Loop) *Verdict {
	return a.remember(question{l, transposing}, func() *Verdict {
		own, _ := ast.Canonical(l.Node)
		band, why := a.perfectNest(l, 2, func(inner, outer *flow.Loop) bool {
			return headerUses(inner, outer, own.Index) || slices.ContainsFunc(slices.Concat(inner.Node.Kids[:3], outer.Node.Kids[:3]), readsMemory)
		})
		if why != "" {
			return refusal("%s", why)
		}
		return a.Reorder(band, []*flow.Loop{band[1], band[0]})
	})
}

// Reorder tests running a band's loops in another order, outermost first. Parallel says whether that is safe.
func (a *Analysis) Reorder(band, order []*flow.Loop) *Verdict {
	v := &Verdict{}
	for _, l := range band {
		a.checkControl(l, v)
	}
	outer, innermost := band[0], band[len(band)-1]
	a.checkScalars(band, v)
	for _, variable := range v.LastPrivate {
		v.refuse("%s is used after the loop on line %d", variable.Name, outer.Line())
	}
	if len(v.Reasons) > 0 {
		return &Verdict{Reasons: v.Reasons}
	}
	s := a.newSearch(outer, func(p *prover, first, second int) poly.Formula {
		return poly.And(earlierIn(band)(p, first, second), earlierIn(order)(p, second, first))
	})
	s.conflicts(distinctAccesses(outer), func(c Conflict) bool {
		root := c.Store.Address.Root()
		scratch := c.tangle == "" && root.Op == flow.Object && slices.Contains(a.Verdict(innermost).Private, root.Var)
		if scratch {
			v.Conditions = v.Conditions.With(a.Verdict(innermost).Conditions...)
		} else {
			v.refuse("%s", c)
		}
		return scratch
	})
	v.Conditions = v.Conditions.With(s.conditions...)
	a.checkExposed(outer, v)
	a.checkEarly(band, v)
	a.checkIdle(band, order, v)
	return &Verdict{Parallel: len(v.Reasons) == 0, Reasons: v.Reasons, Conditions: v.Conditions}
}

// earlierIn states that one iteration of some nested loops comes before another.
func earlierIn(loops []*flow.Loop) order {
	return func(p *prover, first, second int) poly.Formula {
		var ways, tied []poly.Formula
		for _, l := range loops {
			x, y := p.of(position(l, loops), first), p.of(position(l, loops), second)
			ways = append(ways, poly.And(append(slices.Clip(tied), poly.Above(y, x))...))
			tied = append(tied, poly.Same(x, y))
		}
		return poly.Or(ways...)
	}
}

// position orders a loop's iterations. Where it has moved outside a loop that its start follows, only its index does.
func position(l *flow.Loop, order []*flow.Loop) *flow.Value {
	h, why := ast.Canonical(l.Node)
	if parent := l.Parent(); why == "" && slices.Index(order, parent) > slices.Index(order, l) && l.PhiOf(h.Index).Args[0].VariesIn(parent) {
		return l.PhiOf(h.Index)
	}
	return l.Counter
}

// Strided counts the accesses within a loop that would skip through memory if it were the innermost.
func (a *Analysis) Strided(l *flow.Loop) int { return a.StridedAlong(l, l) }

// StridedAlong counts the accesses within one loop that skip through memory as another moves.
func (a *Analysis) StridedAlong(within, l *flow.Loop) int {
	algebra, count := &flow.Algebra{ExpandFrom: 1, Resolve: true}, 0
	for _, access := range distinctAccesses(within) {
		if stride, _ := a.StrideAlong(access, l, algebra); stride > flow.UnitStride {
			count++
		}
	}
	return count
}
