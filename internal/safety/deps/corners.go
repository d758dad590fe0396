package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// touch is an access, with the first and last elements that it covers.
type touch struct {
	access      *flow.Access
	first, last poly.Poly
}

// corner picks one iteration of a loop.
type corner uint8

const (
	lastIteration corner = iota
	firstIteration
	lastButOne
	secondIteration
	cornerCount
)

// maxCorners bounds the choices of iterations that are tried for one access.
const maxCorners = 16

// attained reports whether some access is certain to touch an element at or beyond a bound, when the ranger's conditions hold.
func (r *ranger) attained(touches []touch, bound poly.Poly, upper bool) bool {
	for _, t := range touches {
		shortfall := bound.Minus(t.last)
		if !upper {
			shortfall = t.first.Minus(bound)
		}
		loops := t.access.Loop.Path()[min(r.scope.Depth-1, t.access.Loop.Depth):]
		if t.access.InTest {
			loops = loops[:len(loops)-1]
		}
		if slices.ContainsFunc(loops, func(l *flow.Loop) bool { return !countsPlainly(l) || len(l.Limits) != 1 }) {
			continue
		}
		for _, corners := range r.likelyCorners(loops, shortfall) {
			if r.reachedAt(t.access.Point, loops, corners, shortfall) {
				return true
			}
		}
	}
	return false
}

// likelyCorners lists the corner towards which a term falls, then those that differ from it in one loop.
func (r *ranger) likelyCorners(loops []*flow.Loop, falling poly.Poly) [][]corner {
	best := make([]corner, len(loops))
	for i, l := range loops {
		if slope, _, _ := falling.Linear(r.atom(l.Counter, 0)); len(slope) > 0 && slope[0].Coef > 0 {
			best[i] = firstIteration
		}
	}
	choices := [][]corner{best}
	for i := range loops {
		for c := range cornerCount {
			if c != best[i] && len(choices) < maxCorners {
				other := slices.Clone(best)
				other[i] = c
				choices = append(choices, other)
			}
		}
	}
	return choices
}

// reachedAt proves that given iterations of some loops run and reach a point, and that a term is not positive there.
func (r *ranger) reachedAt(point flow.Point, loops []*flow.Loop, corners []corner, shortfall poly.Poly) bool {
	facts, failures := []poly.Formula{r.facts()}, []poly.Formula{poly.Above(shortfall, nil)}
	for i, l := range loops {
		k, gap, step := r.of(l.Counter, 0), r.of(l.Limits[0].Gap, 0), r.of(l.Limits[0].Step, 0)
		var chosen poly.Poly
		switch corners[i] {
		case secondIteration:
			chosen = poly.Int(1)
		case lastIteration, lastButOne:
			if !l.Limits[0].Step.Is(1) && (gap.Has(r.varies) || step.Has(r.varies)) {
				return false
			}
			chosen = r.derive(flow.Div, gap.Shift(-1), step).Shift(-int64(corners[i]) / 2)
		}
		// A counter is defined not to be negative, so the choice must be shown not to be before it is assumed.
		runs := poly.Or(poly.Above(nil, chosen), poly.AtLeast(step.Times(chosen), gap), poly.AtLeast(nil, step))
		if !r.refutes(runs, poly.And(facts...)) {
			return false
		}
		facts = append(facts, poly.Same(k, chosen))
	}
	for ; point.Loop.Depth >= r.scope.Depth; point = point.Loop.Point {
		failures = append(failures, r.holds(point.Guard, false, 0))
	}
	return point.Guard == r.scope.Guard && r.refutes(poly.Or(failures...), poly.And(facts...))
}

func (r *ranger) refutes(claim, given poly.Formula) bool {
	return r.defined(poly.And(given, claim), nil).Map(r.resolved).Impossible(&r.effort)
}
