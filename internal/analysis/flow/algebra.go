package flow

import (
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// Algebra writes integers and addresses as polynomials, whose atoms are the IDs
// of the values that are not sums or products. It is not safe for concurrent use.
type Algebra struct {
	// ExpandFrom, unless it is 0, is the depth from which loops' induction variables are written with counters.
	ExpandFrom int
	// Resolve replaces named constants by their values.
	Resolve bool
	// Known gives the values of some inputs.
	Known map[*Value]int64
	// Pin gives the macros that vary between builds the values that they have in this one.
	Pin  bool
	memo map[*Value]poly.Poly
}

// Atom is the atom that stands for v.
func (v *Value) Atom() poly.Atom { return poly.Atom(v.ID) }

func (v *Value) asPoly() poly.Poly { return v.term[:] }

// Of returns v as a polynomial.
func (a *Algebra) Of(v *Value) poly.Poly {
	if v.Op == Const && v.Type.Class != Real && poly.Int(v.Bits).Valid() {
		return poly.Int(v.Bits)
	}
	if (v.Op == Input || v.Op == Object || v.Op == Counter || v.Op == Load) && a.Known == nil {
		return v.asPoly()
	}
	p, found := a.memo[v]
	if !found {
		p, found = a.compute(v)
		if !found || !p.Valid() {
			p = v.asPoly()
		}
		if a.memo == nil {
			a.memo = map[*Value]poly.Poly{}
		}
		a.memo[v] = p
	}
	return p
}

// Unsigned arithmetic may wrap on purpose, as hashes do, and index arithmetic has small constants. For an
// estimate that settles it. In an exact program it only says which results are worth a proof: see Wrap.
const (
	largestUnsignedFactor = 1 << 12
	largestUnsignedAddend = 1 << 24
)

func (a *Algebra) compute(v *Value) (poly.Poly, bool) {
	if c, known := a.Known[v]; known {
		return poly.Int(c), true
	}
	if v.Type.Class != Integer && v.Type.Class != Address {
		return nil, false
	}
	switch v.Op {
	case Named:
		if _, constant := v.Constant(); constant && a.Resolve {
			return a.Of(v.Args[0]), true
		}
	case Convert:
		if v.AssumedLossless() {
			return a.Of(v.Args[0]), true
		}
	case Wrap:
		if v.Ideal {
			return a.Of(v.Unwrapped()), true
		}
	case Unsure:
		if a.Pin && v.IsMacro() {
			return a.Of(v.Args[0]), true
		}
	case Phi:
		if a.ExpandFrom > 0 && v.Loop.Depth >= a.ExpandFrom && v.Step != nil {
			return a.Of(v.Args[0]).Plus(a.Of(v.Step).Times(poly.Of(v.Loop.Counter.Atom()))), true
		}
	case ExitValue:
		if v.Closed != nil {
			return a.Of(v.Closed), true
		}
	case Offset:
		return a.Of(v.Args[0]).Plus(a.Of(v.Args[1]).Times(a.Of(v.Args[2]))), true
	case Member:
		return a.Of(v.Args[0]).Shift(v.Field.Offset), true
	case Neg:
		return a.Of(v.Args[0]).Scale(-1), !v.Type.Unsigned
	case Add, Sub, Mul, Shl, Div, Rem, Shr, BitAnd, BitOr, BitXor, Min, Max:
		return a.arithmetic(v, a.Of(v.Args[0]), a.Of(v.Args[1]))
	case Select:
		if c, constant := v.Args[0].Constant(); constant {
			return a.Of(v.Args[2-c]), true
		}
	}
	return nil, false
}

func (a *Algebra) arithmetic(v *Value, x, y poly.Poly) (poly.Poly, bool) {
	cx, xConstant := x.Constant()
	cy, yConstant := y.Constant()
	if xConstant && yConstant {
		folded, ok := FoldInt(v.Op, v.Type, cx, cy)
		return poly.Int(folded), ok
	}
	small := func(limit int64) bool {
		if v.Type.Bytes == 8 {
			limit <<= 16
		}
		return !v.Type.Unsigned || (!xConstant || cx < limit && cx >= 0) && (!yConstant || cy < limit && cy >= 0)
	}
	switch v.Op {
	case Add:
		return x.Plus(y), small(largestUnsignedAddend)
	case Sub:
		return x.Minus(y), small(largestUnsignedAddend)
	case Mul:
		return x.Times(y), small(largestUnsignedFactor)
	case Shl:
		if yConstant && cy >= 0 && cy < 31 {
			cy = 1 << cy
			return x.Scale(cy), small(largestUnsignedFactor)
		}
	case Div:
		quotient, remainder := x.Divide(y)
		return quotient, yConstant && cy > 0 && len(remainder) == 0
	case Min, Max:
		if gap, constant := x.Minus(y).Constant(); constant && gap > 0 == (v.Op == Max) {
			return x, true
		} else if constant {
			return y, true
		}
	}
	return nil, false
}
