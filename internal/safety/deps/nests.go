package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Inner returns the loop that is the whole body of l, if the two form a rectangle, or else the reason why not.
func (a *Analysis) Inner(l *flow.Loop) (*flow.Loop, string) {
	body, _ := ast.Governed(l.Node.Body().Sole())
	if len(l.Children) == 0 {
		return nil, fmt.Sprintf("the loop on line %d has no loop inside it", l.Line())
	} else if len(l.Children) > 1 || l.Children[0].Node != body {
		return nil, fmt.Sprintf("the body of the loop on line %d is not just one loop", l.Line())
	}
	inner := l.Children[0]
	for _, loop := range []*flow.Loop{l, inner} {
		if problem := a.headerProblem(loop); problem != "" {
			return nil, fmt.Sprintf("%s (line %d)", problem, loop.Line())
		}
	}
	if why := a.boundsChange(inner, l); why != "" {
		return nil, why
	}
	return inner, ""
}

// boundsChange says how a loop's header depends on a loop around it, or returns "".
func (a *Analysis) boundsChange(inner, outer *flow.Loop) string {
	h, _ := ast.Canonical(inner.Node)
	changes := inner.Trips.VariesIn(outer) || inner.PhiOf(h.Index).Args[0].VariesIn(outer)
	for _, phi := range outer.Phis {
		changes = changes || h.Start.Mentions(phi.Var) || h.Bound.Mentions(phi.Var) || h.Amount.Mentions(phi.Var)
	}
	// Swapping the headers must not change what a name means.
	own, _ := ast.Canonical(outer.Node)
	for n := range (&ast.Node{Kids: outer.Node.Kids[:3]}).All() {
		changes = changes || n.Var != nil && n.Var.Name == h.Index.Name || own.Index == h.Index
	}
	if changes {
		return fmt.Sprintf("the bounds of the loop on line %d depend on the loop on line %d", inner.Line(), outer.Line())
	}
	return ""
}

// Collapse tests sharing out the first count loops of a nest as one. On refusal, the verdict has the reason.
func (a *Analysis) Collapse(l *flow.Loop, count int) *Verdict {
	combined := *a.Verdict(l)
	band := []*flow.Loop{l}
	for len(band) < count && combined.Parallel {
		inner, why := a.Inner(band[len(band)-1])
		for _, outer := range band {
			if why == "" {
				why = a.boundsChange(inner, outer)
			}
		}
		if why != "" {
			return &Verdict{Reasons: []string{why}}
		}
		v := a.Verdict(inner)
		h, _ := ast.Canonical(inner.Node)
		switch {
		case !v.Parallel:
			return v
		case len(combined.Linear)+len(v.Linear)+len(combined.LastPrivate) > 0:
			return &Verdict{Reasons: []string{fmt.Sprintf("a variable of the loop on line %d is linear or used after it", l.Line())}}
		case !sameUpdates(v, &combined):
			return &Verdict{Reasons: []string{fmt.Sprintf("iterations of the loop on line %d update the same element", inner.Line())}}
		case !slices.Equal(v.Reductions, combined.Reductions) || !subset(v.Private, combined.Private) || !subset(v.FirstPrivate, combined.FirstPrivate) ||
			len(v.LastPrivate) > 0:
			return &Verdict{Reasons: []string{fmt.Sprintf("the loops on lines %d and %d share their variables differently", l.Line(), inner.Line())}}
		}
		combined.Private = slices.DeleteFunc(slices.Clone(combined.Private), func(variable *ast.Var) bool { return variable == h.Index })
		combined.Assumptions = appendNew(slices.Clip(combined.Assumptions), v.Assumptions...)
		band = append(band, inner)
	}
	return &combined
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}

func sameUpdates(inner, outer *Verdict) bool {
	return subset(inner.Atomics(false), outer.Atomics(false)) && len(inner.Updates) <= len(outer.Updates)
}

// Interchange tests swapping a loop with the one that is its body. Parallel says whether that is safe.
func (a *Analysis) Interchange(l *flow.Loop) *Verdict {
	return a.remember(question{'i', l}, func() *Verdict { return a.interchange(l) })
}

func (a *Analysis) interchange(l *flow.Loop) *Verdict {
	inner, why := a.Inner(l)
	if why != "" {
		return &Verdict{Reasons: []string{why}}
	}
	v := &Verdict{}
	a.checkControl(l, v)
	a.checkControl(inner, v)
	a.checkScalars(l, inner, v)
	for _, variable := range v.LastPrivate {
		v.refuse("%s is used after the loop on line %d", variable.Name, l.Line())
	}
	if len(v.Reorders) > 0 && a.options.StrictFP {
		v.refuse("swapping would reorder the floating-point arithmetic on %s, which --strict-fp forbids", v.Reorders[0])
	}
	s := a.newSearch(l, func(p *prover, first, second int) poly.Formula {
		return poly.And(carriedBy(l)(p, first, second), carriedBy(inner)(p, second, first))
	})
	if len(v.Reasons) == 0 {
		s.conflicts(distinctAccesses(l), func(c conflict) bool {
			if root := c.store.Address.Root(); c.tangle == "" && root.Var != nil && slices.Contains(a.Verdict(inner).Private, root.Var) {
				return true
			}
			v.refuse("%s", c)
			return false
		})
	}
	return &Verdict{Parallel: len(v.Reasons) == 0, Reasons: v.Reasons, Reorders: v.Reorders, Assumptions: summarise(s.assumptions)}
}

// Swapped tests sharing out the loop that is l's body, once an interchange has made it the outer one.
func (a *Analysis) Swapped(l *flow.Loop) *Verdict {
	return a.remember(question{'s', l}, func() *Verdict { return a.judge(l.Children[0], l) })
}

// SwappedInner tests l once an interchange has made it the inner loop.
func (a *Analysis) SwappedInner(l *flow.Loop) *Verdict {
	v := *a.Verdict(l)
	h, _ := ast.Canonical(l.Children[0].Node)
	v.Private = slices.DeleteFunc(slices.Clone(v.Private), func(variable *ast.Var) bool { return variable == h.Index })
	return &v
}

// Strided counts the accesses within a loop that would skip through memory if it were the innermost.
func (a *Analysis) Strided(l *flow.Loop) int {
	algebra, count := &flow.Algebra{ExpandFrom: 1, Resolve: true}, 0
	for _, access := range distinctAccesses(l) {
		if stride, _ := a.StrideAlong(access, l, algebra); stride > flow.UnitStride {
			count++
		}
	}
	return count
}
