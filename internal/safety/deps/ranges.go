package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// ranger finds the least and greatest values that subscripts take in some
// loops, in terms of what is fixed while they run.
type ranger struct {
	*prover
	// conditions holds, as polynomials that are >= 0, what the answers rest on and a guard must test.
	conditions []poly.Poly
	// given holds what they rest on too, but which is so whenever they matter.
	given       []poly.Poly
	whenRunning map[*flow.Loop][]poly.Poly
	// present says that an optional pointer is not null, while its own range is found.
	present poly.Formula
	// derived holds the atoms that stand for a quotient, minimum or maximum of fixed terms.
	derived map[poly.Atom]derivation
}

type derivation struct {
	op   flow.Op
	x, y poly.Poly
}

func (a *Analysis) newRanger(top *flow.Loop) *ranger {
	r := &ranger{prover: a.newProver(top, flow.Algebra{ExpandFrom: top.Depth})}
	r.effort = min(r.effort, rangingEffort)
	r.derived, r.whenRunning = map[poly.Atom]derivation{}, map[*flow.Loop][]poly.Poly{}
	return r
}

// runs lists fixed terms that are not negative if a loop's body is ever reached.
func (r *ranger) runs(l *flow.Loop) []poly.Poly {
	terms, found := r.whenRunning[l]
	if !found {
		var running []poly.Formula
		for outer := l; outer.Depth >= r.scope.Depth; outer = outer.Parent() {
			running = append(running, r.running(outer, 0))
		}
		terms = r.defined(poly.And(running...), r.varies).Certain().Project(r.fixed)
		r.whenRunning[l] = terms
	}
	return terms
}

// requireAllRun makes it a condition that each loop of some nests runs.
func (r *ranger) requireAllRun(tops []*flow.Loop) {
	for _, top := range tops {
		for l := range top.All() {
			for _, term := range r.runs(l) {
				r.require(term)
			}
		}
	}
}

// assumeRuns takes it as given that some loops run, in place of whatever was.
func (r *ranger) assumeRuns(loops ...*flow.Loop) {
	r.given = nil
	for _, l := range loops {
		r.given = append(r.given, r.runs(l)...)
	}
}

func (r *ranger) assumeReaches(point flow.Point) {
	if point.InTest {
		r.assumeRuns(point.Loop.Parent())
	} else {
		r.assumeRuns(point.Loop)
	}
}

// extremes gives the least value of one term, and the greatest of another, wherever a point is reached.
func (r *ranger) extremes(point flow.Point, lower, upper poly.Poly) (least, greatest poly.Poly, found bool) {
	r.assumeReaches(point)
	facts := r.reaching(point)
	least, greatest, reached, found := r.bounds(lower, facts)
	if gap, constant := upper.Minus(lower).Constant(); constant {
		return least, greatest.Shift(gap), found && reached
	} else if found && reached {
		_, greatest, reached, found = r.bounds(upper, facts)
	}
	return least, greatest, found && reached
}

func (r *ranger) fixed(m poly.Monomial) bool { return !m.Has(r.varies) }

// require adds a condition, unless it is implied, and drops those that it implies.
func (r *ranger) require(condition poly.Poly) {
	if r.proves(condition, nil) {
		return
	}
	r.conditions = append(slices.DeleteFunc(slices.Clone(r.conditions), func(old poly.Poly) bool {
		return poly.AtLeast(condition, nil).Proves(&r.effort, old, nil)
	}), condition)
}

func (r *ranger) known() []poly.Poly { return slices.Concat(r.conditions, r.given) }

func (r *ranger) facts() poly.Formula {
	facts := []poly.Formula{r.present}
	for _, term := range r.known() {
		facts = append(facts, poly.AtLeast(term, nil))
	}
	return poly.And(facts...)
}

// proves reports whether the conditions imply x >= y.
func (r *ranger) proves(x, y poly.Poly) bool {
	gap := r.resolved(x.Minus(y))
	if c, constant := gap.Constant(); constant || !gap.Valid() {
		return constant && c >= 0
	}
	if slices.ContainsFunc(r.known(), func(term poly.Poly) bool {
		excess, constant := gap.Minus(term).Constant()
		return constant && excess >= 0
	}) {
		return true
	}
	facts := []poly.Formula{poly.Above(nil, gap), r.facts()}
	if gap[0].Mono.Degree() > 1 || slices.ContainsFunc(gap, func(t poly.Term) bool { return t.Mono.Degree() > 1 }) {
		// Products of what is not negative are not negative.
		relevant := slices.DeleteFunc(r.known(), func(c poly.Poly) bool { return !c.Has(gap.Mentions) })
		relevant = relevant[:min(len(relevant), 5)]
		for i, a := range relevant {
			for j, b := range relevant[i:] {
				facts = append(facts, poly.AtLeast(a.Times(b), nil))
				for _, c := range relevant[i+j+1:] {
					facts = append(facts, poly.AtLeast(a.Times(b).Times(c), nil))
				}
			}
		}
	}
	allowed := min(r.effort, comparisonEffort)
	left := allowed
	proved := r.defined(poly.And(facts...), nil).Map(r.resolved).Impossible(&left)
	r.effort -= allowed - left
	return proved
}

// A comparison of two bounds that takes more effort than this is between ones too long to write. So is a nest's whole effort bounded.
const comparisonEffort, rangingEffort = 100_000, 4_000_000

// derive makes an atom for op(x, y). Nothing is known of a quotient whose dividend is negative.
func (r *ranger) derive(op flow.Op, x, y poly.Poly) poly.Poly {
	if op == flow.Div {
		if quotient, rest := x.Divide(y); len(rest) == 0 {
			return quotient
		}
		cx, xConstant := x.Constant()
		if cy, yConstant := y.Constant(); xConstant && yConstant && cy > 0 {
			return poly.Int(poly.FloorDiv(cx, cy))
		}
	}
	for atom, d := range r.derived {
		if d.op == op && d.x.Equal(x) && d.y.Equal(y) {
			return poly.Of(atom)
		}
	}
	atom := r.extraAtom(extraKey{role: 'd', a: int32(len(r.derived))}, false)
	self := poly.Of(atom)
	r.derived[atom] = derivation{op, x, y}
	switch either := poly.Or(poly.Same(self, x), poly.Same(self, y)); op {
	case flow.Div:
		natural := poly.And(poly.Between(x.Minus(self.Times(y)), nil, y.Shift(-1)), poly.AtLeast(self, nil))
		r.definitions[atom] = poly.Or(natural, poly.Above(nil, x), poly.AtLeast(nil, y))
	case flow.Min:
		r.definitions[atom] = poly.And(poly.AtLeast(x, self), poly.AtLeast(y, self), either)
	default:
		r.definitions[atom] = poly.And(poly.AtLeast(self, x), poly.AtLeast(self, y), either)
	}
	return self
}

// chooses reports whether some terms hold a minimum or maximum, which is long to write.
func (r *ranger) chooses(terms ...poly.Poly) bool {
	return slices.ContainsFunc(terms, func(term poly.Poly) bool {
		return term.Has(func(atom poly.Atom) bool { return r.derived[atom].op == flow.Min || r.derived[atom].op == flow.Max })
	})
}

// contenders leaves out the terms that provably are not the minimum, or the maximum.
func (r *ranger) contenders(op flow.Op, terms []poly.Poly) []poly.Poly {
	beats := func(x, y poly.Poly) bool {
		if op == flow.Min {
			x, y = y, x
		}
		return r.proves(x, y)
	}
	var kept []poly.Poly
	for _, term := range terms {
		if !slices.ContainsFunc(kept, func(other poly.Poly) bool { return beats(other, term) }) {
			kept = append(slices.DeleteFunc(kept, func(other poly.Poly) bool { return beats(term, other) }), term)
		}
	}
	return kept
}

// extreme is the minimum or maximum of some terms.
func (r *ranger) extreme(op flow.Op, terms []poly.Poly) poly.Poly {
	kept := r.contenders(op, terms)
	result := kept[0]
	for _, term := range kept[1:] {
		lead := term.Minus(result).Scale(1 - 2*ast.Truth(op == flow.Min))
		switch {
		case growsWithSizes(lead):
			r.require(lead)
			result = term
		case growsWithSizes(lead.Scale(-1)):
			r.require(lead.Scale(-1))
		default:
			result = r.derive(op, result, term)
		}
	}
	return result
}

// growsWithSizes reports whether a polynomial is a product of sizes, less only smaller terms that are made of
// the same ones. It is negative only for tiny sizes, so a test of it is shorter than a choice, and loses nothing.
func growsWithSizes(p poly.Poly) bool {
	products := slices.DeleteFunc(slices.Clone(p), func(t poly.Term) bool { return t.Mono.Degree() < 2 || t.Coef < 0 })
	return len(products) > 0 && !slices.ContainsFunc(p, func(t poly.Term) bool {
		return t.Coef < 0 && !slices.ContainsFunc(products, func(product poly.Term) bool {
			_, rest := poly.Poly{{Coef: 1, Mono: product.Mono}}.Divide(poly.Poly{{Coef: 1, Mono: t.Mono}})
			return len(rest) == 0
		})
	})
}

// reaching states that a point is reached, within the ranger's loops.
func (r *ranger) reaching(point flow.Point) poly.Formula {
	var facts []poly.Formula
	for ; point.Loop.Depth >= r.scope.Depth; point = point.Loop.Point {
		l := point.Loop
		facts = append(facts, r.holds(point.Guard, true, 0))
		if point.InTest {
			// The test runs once more than the body, so only what does not move with the loop is bounded.
			continue
		}
		facts = append(facts, r.running(l, 0))
		for _, limit := range l.Limits {
			if gap, step := r.of(limit.Gap, 0), r.of(limit.Step, 0); !limit.Step.Is(1) && !gap.Has(r.varies) && !step.Has(r.varies) && !l.TestsLast() {
				facts = append(facts, poly.AtLeast(r.derive(flow.Div, gap.Shift(-1), step), r.of(l.Counter, 0)))
			}
		}
	}
	return poly.And(facts...)
}

// maxCandidateBounds is more than any test or section that is short enough to write could choose between.
const maxCandidateBounds = 5

func appendNewTerm(terms []poly.Poly, term poly.Poly) []poly.Poly {
	if slices.ContainsFunc(terms, term.Equal) {
		return terms
	}
	return append(terms, term)
}

// bounds finds the least and greatest values of x where facts hold. reached is false if they never do.
func (r *ranger) bounds(x poly.Poly, facts poly.Formula) (low, high poly.Poly, reached, found bool) {
	target := r.extraAtom(extraKey{role: 't'}, true)
	var lows, highs []poly.Poly
	// Mentioning x brings in what is known of its atoms.
	all := r.defined(poly.And(poly.Same(poly.Of(target), x), facts), r.varies)
	found = all.Cases(&r.effort, func(c poly.Conjunction) bool {
		c.Zero = slices.DeleteFunc(slices.Clone(c.Zero), func(p poly.Poly) bool { return p.Mentions(target) })
		if (poly.Conjunction{NonNegative: slices.Concat(c.NonNegative, r.known()), Zero: c.Zero}).Impossible() {
			return true
		}
		greatest, hasGreatest := r.greatest(x, c, 0)
		least, hasLeast := r.greatest(x.Scale(-1), c, 0)
		lows, highs = appendNewTerm(lows, least.Scale(-1)), appendNewTerm(highs, greatest)
		return hasGreatest && hasLeast && max(len(lows), len(highs)) <= maxCandidateBounds
	})
	if !found || len(lows) == 0 {
		return nil, nil, false, found
	}
	return r.extreme(flow.Min, lows), r.extreme(flow.Max, highs), true, true
}

// greatest bounds x from above, by elimination and, where sizes multiply indices, row by row.
func (r *ranger) greatest(x poly.Poly, c poly.Conjunction, depth int) (poly.Poly, bool) {
	if !x.Has(r.varies) || depth > 4 {
		return x, !x.Has(r.varies)
	}
	var moving, fixed poly.Poly
	for _, term := range x {
		if r.fixed(term.Mono) {
			fixed = append(fixed, term)
		} else {
			moving = append(moving, term)
		}
	}
	unit := moving.Content()
	moving, _ = moving.Divide(poly.Int(unit))
	target := r.extraAtom(extraKey{role: 't'}, true)
	with := poly.Conjunction{NonNegative: append(slices.Clip(c.NonNegative), moving.Minus(poly.Of(target))), Zero: c.Zero}
	var candidates []poly.Poly
	for _, bound := range with.Project(func(m poly.Monomial) bool { return m == poly.Monomial{target} || r.fixed(m) }) {
		slope, limit, _ := bound.Linear(target)
		if divisor, _ := slope.Constant(); divisor == -1 || divisor < 0 && r.proves(limit, nil) {
			candidates = append(candidates, r.derive(flow.Div, limit, poly.Int(-divisor)))
		}
	}
	if strides := r.strides(moving); len(strides) > 0 {
		rows, rest := moving.Divide(strides[0])
		lastRow, hasRow := r.greatest(rows, c, depth+1)
		lastColumn, hasColumn := r.greatest(rest, c, depth+1)
		if hasRow && hasColumn {
			r.require(strides[0])
			candidates = append(candidates, lastRow.Times(strides[0]).Plus(lastColumn))
		}
	}
	if len(candidates) == 0 {
		return nil, false
	}
	return r.extreme(flow.Min, candidates).Scale(unit).Plus(fixed), true
}
