package deps

import (
	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// prover states what is known at the points of a loop. It speaks of two
// iterations at once: whatever varies in the loop has one atom in each.
type prover struct {
	*Analysis
	scope   *flow.Loop
	algebra flow.Algebra
	// extra numbers the atoms that stand for no value, such as the quotient behind a remainder.
	extra       map[extraKey]poly.Atom
	extraVaries []bool
	definitions map[poly.Atom]poly.Formula
	insides     map[sidedLoop]poly.Formula
	effort      poly.Effort
	// knowsRanges is set if the prover is told the range of each integer's type.
	knowsRanges bool
}

type extraKey struct {
	role       byte
	a, b, side int32
}

type sidedLoop struct {
	loop *flow.Loop
	side int
}

// A function's loops share about half a second of proving, and no question gets more than a fraction of that.
const functionEffort, questionEffort = 90_000_000, 20_000_000

func (a *Analysis) newProver(scope *flow.Loop, algebra flow.Algebra) *prover {
	return &prover{
		Analysis: a, scope: scope, algebra: algebra,
		effort: poly.Effort(min(functionEffort/len(a.Loops), questionEffort)),
		extra:  map[extraKey]poly.Atom{}, definitions: map[poly.Atom]poly.Formula{}, insides: map[sidedLoop]poly.Formula{},
	}
}

func (p *prover) atom(v *flow.Value, side int) poly.Atom {
	if !v.VariesIn(p.scope) {
		side = 0
	}
	return poly.Atom(2*int(v.ID) + side)
}

// valueOf is the value behind an atom; nil for an extra one.
func (p *prover) valueOf(atom poly.Atom) *flow.Value {
	if int(atom) >= 2*p.Size() {
		return nil
	}
	return p.Value(int32(atom / 2))
}

func (p *prover) varies(atom poly.Atom) bool {
	if v := p.valueOf(atom); v != nil {
		return v.VariesIn(p.scope)
	}
	return p.extraVaries[int(atom)-2*p.Size()]
}

func (p *prover) extraAtom(key extraKey, varies bool) poly.Atom {
	if !varies {
		key.side = 0
	}
	if p.extra[key] == 0 {
		p.extra[key], p.extraVaries = poly.Atom(2*p.Size()+len(p.extraVaries)), append(p.extraVaries, varies)
	}
	return p.extra[key]
}

// of is a value on one side: 0 or 1.
func (p *prover) of(v *flow.Value, side int) poly.Poly {
	return p.algebra.Of(v).Renumber(func(a poly.Atom) poly.Atom { return p.atom(p.Value(int32(a)), side) })
}

// offset is an address less its root.
func (p *prover) offset(address *flow.Value, side int) poly.Poly {
	return p.of(address, side).Minus(p.of(address.Root(), side))
}

// holds states that a condition is true, or false. What it cannot express, it leaves out.
func (p *prover) holds(test *flow.Value, want bool, side int) poly.Formula {
	return p.holdsWithin(test, want, side, 12)
}

func (p *prover) holdsWithin(test *flow.Value, want bool, side, depth int) poly.Formula {
	switch {
	case depth == 0:
	case test.Op == flow.Const && test.Is(0) == want:
		return poly.False
	case test.Op == flow.Not:
		return p.holdsWithin(test.Args[0], !want, side, depth)
	case test.Op == flow.And || test.Op == flow.Or:
		left, right := p.holdsWithin(test.Args[0], want, side, depth-1), p.holdsWithin(test.Args[1], want, side, depth-1)
		if test.Op == flow.And == want {
			return poly.And(left, right)
		}
		return poly.Or(left, right)
	case isComparison(test) && test.Args[0].Type.Class != flow.Real && test.Args[0].Type.Class != flow.Truth:
		return p.compare(test, want, side)
	}
	return poly.Formula{}
}

func isComparison(v *flow.Value) bool {
	return v.Op == flow.Less || v.Op == flow.LessEq || v.Op == flow.Equal
}

func (p *prover) compare(test *flow.Value, want bool, side int) poly.Formula {
	x, y := p.of(test.Args[0], side), p.of(test.Args[1], side)
	var plain poly.Formula
	switch {
	case test.Op == flow.Equal && want:
		plain = poly.Same(x, y)
	case test.Op == flow.Equal:
		plain = poly.Or(poly.Above(x, y), poly.Above(y, x))
	case test.Op == flow.Less && want:
		plain = poly.Above(y, x)
	case test.Op == flow.Less:
		plain = poly.AtLeast(x, y)
	case want:
		plain = poly.AtLeast(y, x)
	default:
		plain = poly.Above(x, y)
	}
	if !test.Args[0].Type.Unsigned || p.Exact() {
		return plain
	}
	// An unsigned operand that went below zero has wrapped round to a large value.
	switch {
	case test.Op == flow.Equal && want:
		return poly.Or(plain, poly.Above(nil, x), poly.Above(nil, y))
	case test.Op == flow.Equal:
		return plain
	case want:
		return poly.Or(poly.And(plain, poly.AtLeast(x, nil)), poly.Above(nil, y))
	}
	return poly.Or(plain, poly.Above(nil, x))
}

// at states that a point is reached.
func (p *prover) at(point flow.Point, side int) poly.Formula {
	l, guard := point.Loop, poly.Formula{}
	// Another build may lack the test that keeps this one from a point.
	outlined := p.Precision == flow.Outlined || p.Precision == flow.Detailed && l.Depth <= p.Loops[0].Depth
	if !outlined || len(p.Function.Hidden) == 0 {
		guard = p.holds(point.Guard, true, side)
	}
	if point.InTest {
		return poly.And(guard, p.at(l.Point, side))
	}
	return poly.And(guard, p.inside(l, side))
}

// inside states that the body of a loop is reached.
func (p *prover) inside(l *flow.Loop, side int) poly.Formula {
	if l.Depth < p.scope.Depth {
		side = 0
	}
	f, found := p.insides[sidedLoop{l, side}]
	if !found && l.Depth > 0 {
		// What guards the scope itself is left out: a loop in dead code still gets a real verdict.
		around := p.inside(l.Parent(), side)
		if l.Depth > p.scope.Depth || !l.Guard.Is(0) {
			around = p.at(l.Point, side)
		}
		f = poly.And(p.running(l, side), around)
		p.insides[sidedLoop{l, side}] = f
	}
	return f
}

// running states that a loop's condition has held so far.
func (p *prover) running(l *flow.Loop, side int) poly.Formula {
	k := p.of(l.Counter, side)
	facts := []poly.Formula{poly.AtLeast(k, nil)}
	for _, limit := range l.Limits {
		gap, step := p.of(limit.Gap, side), p.of(limit.Step, side)
		moved := step.Times(k)
		if l.TestsLast() {
			facts = append(facts, poly.Or(poly.Same(k, nil), poly.Above(gap.Plus(step), moved)))
		} else {
			facts = append(facts, poly.Above(gap, moved), poly.Above(step, nil), poly.AtLeast(moved, k))
		}
	}
	if l.Open && !l.TestsLast() {
		facts = append(facts, p.holds(l.Cond, true, side))
	}
	return poly.And(facts...)
}

// inBounds states C's rule that a subscript stays within its dimension, except where the code plainly breaks it.
func (p *prover) inBounds(access *flow.Access, side int) poly.Formula {
	var facts []poly.Formula
	for v := access.Address; v.Op == flow.Offset || v.Op == flow.Member; v = v.Args[0] {
		if p.Exact() && !selectsPart(v) {
			break
		}
		if v.Op == flow.Offset && v.Dim != nil && (v.Args[0].Op != flow.Member || !v.Dim.Is(1) && !v.Dim.Is(0)) {
			index, length := p.of(v.Args[1], side), p.of(v.Dim, side)
			if !p.plainlyOutside(v.Args[1], v.Dim, access.Loop) {
				facts = append(facts, poly.Between(index, nil, length.Shift(-1)))
			}
			facts = append(facts, poly.Above(length, nil))
		}
	}
	return poly.And(facts...)
}

// plainlyOutside reports whether a subscript leaves its dimension, whatever the sizes, at a corner of its loops.
func (p *prover) plainlyOutside(index, dim *flow.Value, l *flow.Loop) bool {
	for _, upper := range [...]bool{false, true} {
		corner := p.algebra.Of(index)
		for inner := l; inner.Depth > 0; inner = inner.Parent() {
			slope, rest, _ := corner.Linear(inner.Counter.Atom())
			if c, constant := slope.Constant(); constant && c != 0 {
				corner = rest
				if c > 0 == upper && inner.Trips != nil {
					last := p.algebra.Of(inner.Trips)
					if len(inner.Limits) == 1 && inner.Limits[0].Step.Is(1) {
						last = p.algebra.Of(inner.Limits[0].Gap)
					}
					corner = rest.Plus(last.Shift(-1).Scale(c))
				}
			}
		}
		excess := corner.Scale(-1).Shift(-1)
		if upper {
			excess = corner.Minus(p.algebra.Of(dim))
		}
		// Sizes are not negative, so a sum of them is outside too.
		outside := true
		for _, term := range excess {
			outside = outside && term.Coef > 0
		}
		if outside {
			return true
		}
	}
	return false
}

// defined adds what is known of each atom in f, and of the atoms in that, for which include holds.
func (p *prover) defined(f poly.Formula, include func(poly.Atom) bool) poly.Formula {
	parts, seen := []poly.Formula{f}, map[poly.Atom]bool{}
	for i := 0; i < len(parts) && len(parts) < 64; i++ {
		parts[i].Atoms(func(atom poly.Atom) {
			if v := p.valueOf(atom); !seen[atom] && (include == nil || include(atom)) {
				seen[atom] = true
				definition, found := p.definitions[atom]
				if !found && v != nil {
					definition = p.define(v, int(atom%2))
					p.definitions[atom] = definition
				}
				if !definition.Empty() {
					parts = append(parts, definition)
				}
			}
		})
	}
	return poly.And(parts...)
}

func (p *prover) impossible(parts ...poly.Formula) bool {
	return !p.effort.Spent() && p.defined(poly.And(parts...), nil).Impossible(&p.effort)
}
