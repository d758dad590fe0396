package deps

import (
	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// define states what is known of a value that is not a sum or product.
func (p *prover) define(v *flow.Value, side int) poly.Formula {
	self := poly.Of(p.atom(v, side))
	if !p.knowsRanges || v.Type.Class != flow.Integer {
		return p.defineOperation(v, self, side)
	}
	typeRange := poly.Formula{}
	if least, most := rangeOf(v.Type); v.Type.Bytes < 8 {
		typeRange = poly.Between(self, poly.Int(least), poly.Int(most+128*ast.Truth(most == 127)))
	} else if v.Type.Unsigned {
		typeRange = poly.AtLeast(self, nil)
	}
	return poly.And(typeRange, p.defineOperation(v, self, side))
}

// defineWrap states that a Wrap changes nothing that is within its type's range.
func (p *prover) defineWrap(v *flow.Value, self poly.Poly, side int) poly.Formula {
	x := p.of(v.Unwrapped(), side)
	if raw := v.Args[0]; raw.Op == flow.Const {
		return poly.AtLeast(self, poly.Int(largestSize))
	}
	ways := []poly.Formula{poly.Same(self, x), poly.Above(poly.Int(leastSafe(v.Type)), x)}
	least, most := rangeOf(v.Type)
	from, onlyConverts := converted(v)
	switch {
	case v.Type.Bytes == 1 && !v.Type.Unsigned:
		return poly.Between(self, poly.Int(least), poly.Int(255))
	case v.Type.Bytes < 8:
		return poly.And(poly.Between(self, poly.Int(least), poly.Int(most)), poly.Or(append(ways, poly.Above(x, poly.Int(most)))...))
	case !v.Type.Unsigned:
		return poly.Formula{}
	case onlyConverts && !from.Unsigned, v.Args[0].Op == flow.Sub && isPlain(v.Args[0].Args[0]) && isPlain(v.Args[0].Args[1]):
		return poly.And(poly.AtLeast(self, nil), poly.Or(ways...))
	}
	return poly.AtLeast(self, nil)
}

// isPlain reports whether an operand of modular arithmetic is within its type's range.
func isPlain(v *flow.Value) bool {
	return v.Op == flow.Input || v.Op == flow.Load || v.Op == flow.Phi || v.Op == flow.Const && v.Bits >= 0
}

func (p *prover) defineOperation(v *flow.Value, self poly.Poly, side int) poly.Formula {
	if v.Type.Class == flow.Truth {
		return poly.Or(poly.And(poly.Same(self, poly.Int(1)), p.holds(v, true, side)), poly.And(poly.Same(self, nil), p.holds(v, false, side)))
	} else if v.Type.Class != flow.Integer {
		return poly.Formula{}
	}
	var x, y poly.Poly
	if v.Op >= flow.Add && v.Op <= flow.Max && len(v.Args) == 2 {
		x, y = p.of(v.Args[0], side), p.of(v.Args[1], side)
	}
	switch v.Op {
	case flow.Named:
		if c, constant := v.Constant(); constant {
			return poly.Same(self, poly.Int(c))
		} else if p.Exact() {
			return poly.Same(self, p.of(v.Args[0], side))
		}
	case flow.Wrap:
		return p.defineWrap(v, self, side)
	case flow.Counter:
		return poly.AtLeast(self, nil)
	case flow.ExitCount:
		if v.Loop.Trips != nil {
			return poly.Between(self, nil, p.of(v.Loop.Trips, side))
		}
		return poly.AtLeast(self, nil)
	case flow.Min:
		return poly.And(poly.AtLeast(x, self), poly.AtLeast(y, self), poly.Or(poly.Same(self, x), poly.Same(self, y)))
	case flow.Max:
		return poly.And(poly.AtLeast(self, x), poly.AtLeast(self, y), poly.Or(poly.Same(self, x), poly.Same(self, y)))
	case flow.Select:
		return poly.Or(poly.And(poly.Same(self, p.of(v.Args[1], side)), p.holds(v.Args[0], true, side)),
			poly.And(poly.Same(self, p.of(v.Args[2], side)), p.holds(v.Args[0], false, side)))
	case flow.Div, flow.Rem:
		return p.defineDivision(v, self, x, y, side)
	case flow.Shr, flow.BitAnd, flow.Shl:
		return p.defineBits(v, self, x, y, side)
	case flow.Phi:
		return p.defineCarried(v, self, p.of(v.Loop.Counter, side), side)
	case flow.ExitValue:
		if phi := v.Loop.PhiOf(v.Var); phi != nil && len(v.Args) == 1 && v.Args[0] == phi && v.Loop.Counted() {
			return p.defineCarried(phi, self, p.of(v.Loop.Trips, side), side)
		}
	case flow.Math:
		if v.Library.Stem == "abs" || v.Library.Stem == "labs" {
			x = p.of(v.Args[0], side)
			return poly.And(poly.AtLeast(self, nil), poly.Or(poly.Same(self, x), poly.Same(self, x.Scale(-1))))
		}
	}
	if v.Type.Unsigned && v.Type.Bytes < 4 && (p.algebra.Resolve || p.Exact()) {
		return poly.Between(self, nil, poly.Int(1<<(8*v.Type.Bytes)-1))
	} else if v.Type.Unsigned {
		return poly.AtLeast(self, nil)
	}
	return poly.Formula{}
}

func (p *prover) quotientAndRemainder(v *flow.Value, divisor int32, side int) (q, r poly.Poly) {
	key := extraKey{'q', v.Args[0].ID, divisor, int32(side)}
	q = poly.Of(p.extraAtom(key, v.VariesIn(p.scope)))
	key.role = 'r'
	return q, poly.Of(p.extraAtom(key, v.VariesIn(p.scope)))
}

func (p *prover) defineDivision(v *flow.Value, self, x, y poly.Poly, side int) poly.Formula {
	q, r := p.quotientAndRemainder(v, v.Args[1].ID, side)
	result := poly.Same(self, q)
	if v.Op == flow.Rem {
		result = poly.Same(self, r)
	}
	natural := []poly.Formula{poly.AtLeast(x, nil), poly.Same(x, q.Times(y).Plus(r)), poly.Between(r, nil, y.Shift(-1))}
	negative := poly.And(poly.Above(nil, x), poly.Same(x, q.Times(y).Plus(r)), poly.Between(r, poly.Int(1).Minus(y), nil))
	if v.Type.Unsigned {
		negative = poly.And(poly.Above(nil, x), poly.Between(r, nil, y.Shift(-1)), poly.AtLeast(q, nil))
	}
	if _, constant := y.Constant(); !constant {
		natural = append(natural, poly.Between(q, nil, x), poly.Or(poly.Same(q, nil), poly.And(poly.Above(q, nil), poly.AtLeast(q.Times(y), y))))
		// An index below rows*y has a quotient below rows.
		for l := v.Loop; l.Depth > 0; l = l.Parent() {
			for _, limit := range l.Limits {
				left := p.of(limit.Gap, side).Minus(p.of(limit.Step, side).Times(p.of(l.Counter, side)))
				if rows, rest := left.Plus(x).Divide(y); len(rest) == 0 && !rows.Has(p.varies) {
					natural = append(natural, poly.Or(poly.Above(rows, q), poly.AtLeast(nil, left)))
				}
			}
		}
	}
	// Division by zero is undefined; of a negative divisor, nothing is claimed.
	return poly.And(result, poly.Or(poly.And(natural...), poly.And(poly.Above(y, nil), negative), poly.Above(nil, y)))
}

func (p *prover) defineBits(v *flow.Value, self, x, y poly.Poly, side int) poly.Formula {
	if _, constant := x.Constant(); constant && v.Op == flow.BitAnd {
		x, y = y, x
	}
	c, constant := y.Constant()
	split := func(power int64) (q, r poly.Poly, f poly.Formula) {
		q, r = p.quotientAndRemainder(v, -int32(power), side)
		return q, r, poly.And(poly.Same(x, q.Scale(power).Plus(r)), poly.Between(r, nil, poly.Int(power-1)))
	}
	switch {
	case v.Op == flow.Shl:
		if base, known := x.Constant(); known && (base == 1 || base > 0 && !v.Type.Unsigned) && !p.Code.Dialect.WrapsSigned {
			return poly.AtLeast(self, x)
		}
	case v.Op == flow.Shr && constant && c >= 0 && c < 30:
		q, _, f := split(1 << c)
		if v.Type.Unsigned {
			return poly.And(poly.AtLeast(self, nil), poly.Or(poly.And(f, poly.Same(self, q)), poly.Above(nil, x)))
		}
		return poly.And(f, poly.Same(self, q))
	case v.Op == flow.Shr:
		return poly.Or(poly.Between(self, nil, x), poly.Above(nil, x))
	case constant && c >= 0 && c < 1<<30 && c&(c+1) == 0 && !v.Args[0].Is(c):
		_, r, f := split(c + 1)
		return poly.And(f, poly.Same(self, r))
	default:
		return poly.Or(poly.Between(self, nil, y), poly.Above(nil, y))
	}
	return poly.Formula{}
}

// defineCarried bounds a variable that only rises or only falls, after a number of iterations.
func (p *prover) defineCarried(phi *flow.Value, self, iterations poly.Poly, side int) poly.Formula {
	first, next := p.of(phi.Args[0], side), phi.Args[1]
	if phi.Step != nil {
		return poly.Same(self, first.Plus(p.of(phi.Step, side).Times(iterations)))
	}
	if low, high, bounded := p.growth(next, phi, 6); bounded {
		return poly.Between(self, first.Plus(iterations.Scale(low)), first.Plus(iterations.Scale(high)))
	}
	negative := poly.Above(nil, first)
	slope, rest, _ := p.algebra.Of(next).Linear(phi.Atom())
	if factor, constant := slope.Constant(); constant && factor > 1 && len(rest) == 0 && !phi.Type.Unsigned {
		return poly.Or(poly.AtLeast(self, first), negative)
	}
	if (next.Op == flow.Shr || next.Op == flow.Div) && next.Args[0] == phi && next.Args[1].Op == flow.Const && next.Args[1].Bits > 0 {
		return poly.Or(poly.Between(self, nil, first), negative)
	}
	return poly.Formula{}
}

// growth bounds next - phi over the paths through an iteration.
func (p *prover) growth(next, phi *flow.Value, depth int) (low, high int64, bounded bool) {
	rest, constant := p.algebra.Of(next).Split()
	if len(rest) != 1 || rest[0].Coef != 1 || rest[0].Mono.Degree() != 1 || depth == 0 {
		return 0, 0, false
	}
	switch base := p.Value(int32(rest[0].Mono[0])); {
	case base == phi:
		return constant, constant, true
	case base.Op == flow.Select:
		lowYes, highYes, yes := p.growth(base.Args[1], phi, depth-1)
		lowNo, highNo, no := p.growth(base.Args[2], phi, depth-1)
		return min(lowYes, lowNo) + constant, max(highYes, highNo) + constant, yes && no
	}
	return 0, 0, false
}
