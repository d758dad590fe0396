package flow

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func (b *builder) varyingIn(l *Loop) func(poly.Atom) bool {
	return func(a poly.Atom) bool { return b.Value(int32(a)).VariesIn(l) }
}

// findInductions gives a Step to each variable that grows by the same amount in every iteration.
func (b *builder) findInductions(l *Loop) {
	header, _ := ast.Canonical(l.Node)
	for _, phi := range l.Phis {
		if phi.Type.Class != Integer && phi.Type.Class != Address {
			continue
		}
		next := phi.Args[1]
		if next.Op == Convert && phi.Var == header.Index && next.Args[0].Type.Class == Integer {
			next = next.Args[0] // a char or short index that ends its loop has not wrapped
		}
		step := b.algebra.Of(next).Minus(b.algebra.Of(phi))
		if step.Valid() && !step.Has(b.varyingIn(l)) && !step.Has(b.isAddress) {
			phi.Step = b.valueOf(step)
		}
	}
}

func (b *builder) isAddress(a poly.Atom) bool { return b.Value(int32(a)).Type.Class == Address }

// Conjuncts lists the conditions that must all hold for v to.
func Conjuncts(v *Value) []*Value {
	switch {
	case v.Op == And:
		return append(Conjuncts(v.Args[0]), Conjuncts(v.Args[1])...)
	case v.Is(1):
		return nil
	}
	return []*Value{v}
}

// findLimits derives a loop's trips from the parts of its condition that compare induction variables.
func (b *builder) findLimits(l *Loop) {
	zero, entered := b.long(0), b.yes
	limit := func(trips *Value) {
		if l.Trips != nil {
			trips = b.binary(Min, l.Trips, trips)
		}
		l.Trips = trips
	}
	for _, test := range Conjuncts(l.Cond) {
		gap, step, linear := b.gapOf(l, test)
		linear = linear && !(b.Exact() && (mayEndOtherwise(l, test, step) || b.mayGoRound(l, test, gap, step)))
		switch slope, constant := (&Algebra{Resolve: true}).Of(step).Constant(); {
		case !test.VariesIn(l) && test.Op != Const && linear, linear && constant && slope <= 0:
			// The test cannot start to fail later.
			entered = b.and(entered, b.binary(Less, zero, gap))
		case linear:
			l.Limits = append(l.Limits, Limit{gap, step})
			trips := b.stepsToClose(gap, step)
			if b.Exact() && !constant {
				// A loop that does not start may have any step.
				trips = b.choose(b.binary(Less, zero, gap), trips, zero)
			}
			limit(trips)
		case test.Is(0):
			limit(zero)
		default:
			if trips := b.realSteps(l, test); trips != nil && !b.Exact() {
				l.Rough = true
				limit(trips)
			} else {
				l.Open = true
			}
		}
	}
	if l.Trips == nil && len(l.Exits) > 0 && !b.Exact() {
		// A loop such as "for (;;) { if (i >= n) break; ... }" is bounded by its break.
		if gap, step, linear := b.gapOf(l, b.not(l.Exits[0].Guard)); linear && step.Bits > 0 && step.Op == Const {
			l.Trips, l.Rough = b.binary(Add, b.stepsToClose(gap, step), b.long(1)), true
			return
		}
	}
	if l.Trips == nil {
		return
	}
	l.Trips = b.choose(entered, l.Trips, zero)
	if l.TestsLast() {
		l.Trips = b.binary(Add, l.Trips, b.long(1))
	}
}

// mayEndOtherwise reports whether a test would count a loop only if nothing else could end it.
// Then its index may well move away from the bound, or step over it.
func mayEndOtherwise(l *Loop, test, step *Value) bool {
	_, fixedStep := (&Algebra{Resolve: true}).Of(step).Constant()
	unequal := test.Op == Not && test.Args[0].Op == Equal
	return (len(l.Exits) > 0 || l.Cond.Op == And) && (unequal || !fixedStep)
}

// mayGoRound reports whether an index may end its loop by wrapping: to reach a bound that is
// compared with !=, or by a step that leads away from it.
func (b *builder) mayGoRound(l *Loop, test, gap, step *Value) bool {
	wraps := slices.ContainsFunc(l.Phis, func(phi *Value) bool {
		return phi.Step != nil && phi.Type.Class == Integer && (b.modular(phi.Type) || phi.Type.Bytes < 4)
	})
	_, fixedStep := (&Algebra{Resolve: true}).Of(step).Constant()
	switch {
	case !wraps:
		return false
	case test.Op == Not && test.Args[0].Op == Equal:
		return !step.Is(1) || !b.takeForNatural(l, gap)
	}
	return !fixedStep && !b.takeForNatural(l, step)
}

// takeForNatural notes that a number must be shown not to be negative before a loop, unless that has failed before.
func (b *builder) takeForNatural(l *Loop, number *Value) bool {
	if b.options.MayWrap == nil || b.options.MayWrap[l.Node] {
		return false
	}
	natural := Type{Class: Integer, Bytes: 8, Unsigned: true}
	v := b.fresh(Wrap, natural, b.pure(Convert, natural, number))
	v.Ideal = true
	b.Wrappings = append(b.Wrappings, Wrapping{Point: l.Point, Value: v, Nodes: []*ast.Node{l.Node}, Counts: true})
	return true
}

func (b *builder) stepsToClose(gap, step *Value) *Value {
	roundedUp := b.binary(Add, gap, b.binary(Sub, step, b.long(1)))
	return b.binary(Max, b.long(0), b.binary(Div, roundedUp, step))
}

// gapOf rewrites a test as gap - step*counter > 0.
func (b *builder) gapOf(l *Loop, test *Value) (gap, step *Value, linear bool) {
	negated := test.Op == Not
	if negated {
		test = test.Args[0]
	}
	if test.Op != Less && test.Op != LessEq && (test.Op != Equal || !negated) || test.Args[0].Type.Class == Real {
		return b.no, b.no, false
	}
	p := b.algebra.Of(test.Args[1]).Minus(b.algebra.Of(test.Args[0]))
	if test.Op == LessEq {
		p = p.Shift(1)
	}
	if negated && test.Op != Equal {
		p = poly.Int(1).Minus(p)
	}
	for _, phi := range l.Phis {
		if phi.Step != nil {
			p = p.Substitute(phi.Atom(), b.algebra.Of(phi.Args[0]).Plus(b.algebra.Of(phi.Step).Times(poly.Of(l.Counter.Atom()))))
		}
	}
	slope, start, ok := p.Linear(l.Counter.Atom())
	if !ok || slope.Has(b.varyingIn(l)) || start.Has(b.varyingIn(l)) || test.Op == Equal && len(slope) == 0 {
		return b.no, b.no, false
	}
	if test.Op == Equal && slope[0].Coef > 0 {
		slope, start = slope.Scale(-1), start.Scale(-1)
	}
	slope = slope.Scale(-1)
	// Counting pointers in elements, not bytes, keeps the trips free of divisions.
	if factor := poly.GCD(slope.Content(), start.Content()); factor > 1 {
		slope, _ = slope.Divide(poly.Int(factor))
		start, _ = start.Divide(poly.Int(factor))
	}
	return b.valueOf(start), b.valueOf(slope), true
}

// realSteps counts a loop such as "for (x = 0; x < end; x += dx)", to within rounding.
func (b *builder) realSteps(l *Loop, test *Value) *Value {
	if test.Op != Less && test.Op != LessEq {
		return nil
	}
	phi, end := test.Args[0], test.Args[1]
	if phi.Op == Convert {
		phi = phi.Args[0]
	}
	if phi.Op != Phi || phi.Loop != l || end.VariesIn(l) || end.Type.Class != Real {
		return nil
	}
	var step *Value
	if next := phi.Args[1]; phi.Step != nil {
		step = phi.Step
	} else if next.Op == Add && next.Args[0] == phi && !next.Args[1].VariesIn(l) {
		step = next.Args[1]
	} else {
		return nil
	}
	distance := b.binary(Sub, b.convert(end, doubleType), b.convert(phi.Args[0], doubleType))
	rounding := 1 - 1e-9
	if test.Op == LessEq {
		rounding = 1
	}
	steps := b.binary(Add, b.binary(Div, distance, b.convert(step, doubleType)), b.constant(doubleType, RealBits(rounding)))
	return b.binary(Max, b.long(0), b.convert(steps, longType))
}
