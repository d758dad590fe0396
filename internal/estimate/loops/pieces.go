package loops

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// piece is what a value is wherever some constraints on the counters hold: a
// number, a linear form in the counters, or unknown.
type piece struct {
	when   []poly.Poly // each is >= 0
	known  bool
	isReal bool
	bits   int64
	linear poly.Poly
	// chance is the probability of an unknown truth, less one half.
	chance float64
}

func (p piece) unknown() bool { return !p.known && p.linear == nil }

func (p piece) number() float64 {
	if p.isReal {
		return real(p.bits)
	}
	return float64(p.bits)
}

func (p piece) odds() float64 {
	if p.known {
		return float64(p.bits)
	}
	return 0.5 + p.chance
}

func (p piece) form() poly.Poly {
	if p.known {
		return poly.Int(p.bits)
	}
	return p.linear
}

func linearPiece(p poly.Poly, when ...poly.Poly) piece {
	if c, constant := p.Constant(); constant {
		return piece{when: when, known: true, bits: c}
	} else if !p.Valid() {
		return piece{when: when}
	}
	return piece{when: when, linear: p}
}

func truthPiece(odds float64) piece {
	if odds == 0 || odds == 1 {
		return piece{known: true, bits: int64(odds)}
	}
	return piece{chance: odds - 0.5}
}

var unknownPieces = []piece{{}}

// fixedValue is a value that no loop changes, worked out once for all counts.
type fixedValue struct {
	pieces  []piece
	inexact bool
}

func (t *tally) newUnknown() poly.Poly {
	t.unknown++
	return poly.Of(t.unknown)
}

func (t *tally) concrete(v *flow.Value) (int64, bool) {
	pieces := t.evaluate(v)
	if len(pieces) != 1 {
		return 0, false
	}
	return pieces[0].bits, pieces[0].known
}

func (t *tally) evaluate(v *flow.Value) []piece {
	if v.Varies == 0 {
		f, found := t.fixed[v]
		if !found {
			inner := t.newTally()
			f = fixedValue{inner.compute(v), inner.inexact}
			t.fixed[v] = f
		}
		t.inexact = t.inexact || f.inexact
		return f.pieces
	}
	pieces, found := t.memo[v]
	if !found {
		pieces = t.compute(v)
		t.memo[v] = pieces
	}
	return pieces
}

const maxPieces = 48

func (t *tally) compute(v *flow.Value) []piece {
	number := func(bits int64) []piece { return []piece{{known: true, bits: bits, isReal: v.Type.Class == flow.Real}} }
	if x, given := t.binding.given(v); given && v.Varies == 0 {
		return number(x)
	}
	switch {
	case v.Op == flow.Const:
		return number(v.Bits)
	case IsLeaf(v):
		x, stated := t.binding.leaf(v)
		if !stated && (v.Type.Class != flow.Integer || !slices.Contains(t.Sizes, v)) {
			return unknownPieces
		}
		t.inexact, t.NeedsDefault = t.inexact || !stated, t.NeedsDefault || !stated
		return number(x)
	case v.Type.Class == flow.Address && v.Varies == 0 && (v.Op == flow.Input || v.Op == flow.Object || v.Op == flow.Load):
		return number(rootAddress(v))
	case v.Op == flow.Phi && v.Step != nil:
		return t.combine(&flow.Value{Op: flow.Offset}, t.evaluate(v.Args[0]), t.evaluate(v.Loop.Counter), t.evaluate(v.Step))
	case v.Op == flow.Phi || v.Op == flow.Counter:
		if t.bound[v] != nil {
			return t.bound[v]
		}
		t.nonlinear = t.nonlinear || t.natures[v.ID]&fromData == 0
		return unknownPieces
	case v.Op == flow.ExitValue && v.Closed != nil:
		return t.evaluate(v.Closed)
	case v.Op == flow.ExitValue || v.Op == flow.ExitCount:
		return t.outcome(v)
	case v.Op == flow.Input || v.Op == flow.Load || v.Op == flow.Escaped || v.Op == flow.Object || len(v.Args) > 3:
		return unknownPieces
	}
	args := make([][]piece, len(v.Args))
	for i, arg := range v.Args {
		args[i] = t.evaluate(arg)
	}
	return t.combine(v, args...)
}

// outcome runs a short loop that depends on no data, for what it leaves behind.
func (t *tally) outcome(v *flow.Value) []piece {
	l := v.Loop
	if t.natures[v.ID]&fromData != 0 || len(l.Exits) > 0 || l.Cond.Is(1) || l.TestsLast() || len(v.Args) > 1 {
		return unknownPieces
	}
	inner := t.newTally()
	for bound, value := range t.bound {
		inner.bound[bound] = value
	}
	inner.steps, inner.effort = t.steps, t.effort
	result, ran := t.evaluateFirst(v), int64(0)
	decided := inner.step(l, region{}, func(r region) {
		ran++
		if len(r.constraints) > 0 {
			inner.failed, inner.nonlinear = true, true
		} else if v.Op == flow.ExitValue {
			result = inner.evaluate(l.PhiOf(v.Var).Args[1])
		}
	})
	t.steps, t.inexact, t.nonlinear = inner.steps, t.inexact || inner.inexact, t.nonlinear || inner.nonlinear
	switch {
	case !decided || inner.failed || result == nil && v.Op == flow.ExitValue:
		return unknownPieces
	case v.Op == flow.ExitCount:
		return []piece{{known: true, bits: ran}}
	}
	return result
}

// evaluateFirst is what an exit value is if its loop never runs; nil if the condition itself changes the variable.
func (t *tally) evaluateFirst(v *flow.Value) []piece {
	if v.Op != flow.ExitValue || v.Args[0].Op != flow.Phi {
		return nil
	}
	return t.evaluate(v.Args[0].Args[0])
}

// combine applies v's operation to every compatible choice of its arguments' pieces.
func (t *tally) combine(v *flow.Value, args ...[]piece) []piece {
	var out []piece
	var chosen [3]piece
	var choose func(i int, when []poly.Poly)
	choose = func(i int, when []poly.Poly) {
		if len(out) > maxPieces || t.effort.Spent() {
			return
		} else if i < len(args) {
			for _, p := range args[i] {
				chosen[i] = p
				choose(i+1, slices.Concat(when, p.when))
			}
			return
		}
		for _, p := range t.operate(v, chosen, len(args)) {
			p.when = slices.Concat(when, p.when)
			if len(out) <= maxPieces && (len(p.when) == 0 || t.possible(p.when)) {
				out = append(out, p)
			}
		}
	}
	choose(0, nil)
	if len(out) > maxPieces || t.effort.Spent() {
		t.nonlinear = true
		return unknownPieces
	}
	return out
}

func (t *tally) operate(v *flow.Value, args [3]piece, count int) []piece {
	x, y, z := args[0], args[1], args[2]
	switch {
	case v.Op == flow.Select && x.known:
		chosen := args[2-x.bits]
		chosen.when = nil
		return []piece{chosen}
	case v.Op == flow.Not:
		return []piece{truthPiece(1 - x.odds())}
	case v.Op == flow.And:
		return []piece{truthPiece(x.odds() * y.odds())}
	case v.Op == flow.Or:
		return []piece{truthPiece(1 - (1-x.odds())*(1-y.odds()))}
	case slices.ContainsFunc(args[:count], piece.unknown):
		return unknownPieces
	case !slices.ContainsFunc(args[:count], func(p piece) bool { return !p.known }):
		return []piece{{known: true, bits: apply(v, x.bits, y.bits, z.bits), isReal: v.Type.Class == flow.Real}}
	}
	a, b := x.form(), y.form()
	one, zero := poly.Int(1), poly.Poly(nil)
	switch constant := y.known && y.bits > 0; {
	case v.Op == flow.Named, v.Op == flow.Unsure, v.AssumedLossless():
		return []piece{linearPiece(a)}
	case v.Op == flow.Add:
		return []piece{linearPiece(a.Plus(b))}
	case v.Op == flow.Sub:
		return []piece{linearPiece(a.Minus(b))}
	case v.Op == flow.Neg:
		return []piece{linearPiece(a.Scale(-1))}
	case v.Op == flow.Mul && (x.known || y.known) && t.natures[v.ID]&hashed == 0:
		return []piece{linearPiece(a.Times(b))}
	case v.Op == flow.Offset && (y.known || z.known):
		return []piece{linearPiece(a.Plus(b.Times(z.form())))}
	case v.Op == flow.Shl && constant && y.bits < 31:
		return []piece{linearPiece(a.Scale(1 << y.bits))}
	case v.Op == flow.Shr && constant && y.bits < 31:
		return t.divide(a, 1<<y.bits, false, true)
	case v.Op == flow.BitAnd && constant && y.bits&(y.bits+1) == 0:
		return t.divide(a, y.bits+1, true, true)
	case (v.Op == flow.Div || v.Op == flow.Rem) && constant:
		return t.divide(a, y.bits, v.Op == flow.Rem, false)
	case v.Op == flow.Min:
		return []piece{linearPiece(a, b.Minus(a)), linearPiece(b, a.Minus(b).Shift(-1))}
	case v.Op == flow.Max:
		return []piece{linearPiece(b, b.Minus(a)), linearPiece(a, a.Minus(b).Shift(-1))}
	case v.Op == flow.Less:
		return []piece{linearPiece(one, b.Minus(a).Shift(-1)), linearPiece(zero, a.Minus(b))}
	case v.Op == flow.LessEq:
		return []piece{linearPiece(one, b.Minus(a)), linearPiece(zero, a.Minus(b).Shift(-1))}
	case v.Op == flow.Equal:
		return []piece{linearPiece(one, a.Minus(b), b.Minus(a)), linearPiece(zero, a.Minus(b).Shift(-1)), linearPiece(zero, b.Minus(a).Shift(-1))}
	}
	t.nonlinear = true
	return unknownPieces
}

// divide gives a's quotient or remainder by a positive constant, through a new unknown that its constraints fix.
func (t *tally) divide(a poly.Poly, by int64, remainder, floor bool) []piece {
	whole, rest := a.Divide(poly.Int(by))
	if len(rest) == 0 && remainder {
		return []piece{{known: true}}
	} else if len(rest) == 0 {
		return []piece{linearPiece(whole)}
	}
	quotient := t.newUnknown()
	left := a.Minus(quotient.Scale(by))
	result := quotient
	if remainder {
		result = left
	}
	down := linearPiece(result, left, poly.Int(by-1).Minus(left))
	if floor {
		return []piece{down}
	}
	down.when = append(down.when, a)
	return []piece{down, linearPiece(result, left.Scale(-1), left.Shift(by-1), a.Scale(-1).Shift(-1))}
}
