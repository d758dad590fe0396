package loops

import (
	"math/big"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/poly"
)

const (
	maxUnknowns = 12
	maxCases    = 6000
)

// rational is a polynomial with exact fractions as coefficients, keyed by each unknown's exponent.
type rational map[[maxUnknowns]uint8]*big.Rat

func (r rational) add(key [maxUnknowns]uint8, c *big.Rat) {
	if r[key] == nil {
		r[key] = new(big.Rat)
	}
	r[key].Add(r[key], c)
}

func (r rational) times(other rational) rational {
	out := rational{}
	for left, a := range r {
		for right, b := range other {
			for i := range right {
				right[i] += left[i]
			}
			out.add(right, new(big.Rat).Mul(a, b))
		}
	}
	return out
}

// substitute replaces an unknown by a linear form.
func (r rational) substitute(unknown poly.Atom, value poly.Poly) rational {
	linear := rational{}
	for _, term := range value {
		var key [maxUnknowns]uint8
		if atom := term.Mono[0]; atom != 0 {
			key[atom-1] = 1
		}
		linear.add(key, big.NewRat(term.Coef, 1))
	}
	out, powers := rational{}, []rational{{{}: big.NewRat(1, 1)}}
	for key, c := range r {
		exponent := int(key[unknown-1])
		for len(powers) <= exponent {
			powers = append(powers, powers[len(powers)-1].times(linear))
		}
		key[unknown-1] = 0
		for term, product := range powers[exponent].times(rational{key: c}) {
			out.add(term, product)
		}
	}
	return out
}

// powerSums[d][j] is the coefficient of n^j in the sum of k^d for k from 0 to n-1.
var powerSums = sync.OnceValue(func() [][]*big.Rat {
	sums := make([][]*big.Rat, maxUnknowns+1)
	for d := range sums {
		// n^(d+1) is the sum over e <= d of C(d+1, e) times the sum of k^e.
		sums[d] = make([]*big.Rat, d+2)
		for j := range sums[d] {
			c := new(big.Rat)
			if j == d+1 {
				c.SetInt64(1)
			}
			for e := max(j-1, 0); e < d; e++ {
				binomial := new(big.Rat).SetInt(new(big.Int).Binomial(int64(d+1), int64(e)))
				c.Sub(c, binomial.Mul(binomial, sums[e][j]))
			}
			sums[d][j] = c.Quo(c, big.NewRat(int64(d+1), 1))
		}
	}
	return sums
})

// sum adds r up for an unknown from low to high.
func (r rational) sum(unknown poly.Atom, low, high poly.Poly) rational {
	running := rational{}
	for key, c := range r {
		for j, coefficient := range powerSums()[key[unknown-1]] {
			key[unknown-1] = uint8(j)
			running.add(key, new(big.Rat).Mul(c, coefficient))
		}
	}
	out := running.substitute(unknown, high.Shift(1))
	for key, c := range running.substitute(unknown, low) {
		out.add(key, c.Neg(c))
	}
	return out
}

// countPoints counts the integer points at which linear forms are all >= 0, in
// closed form. It fails if the set is unbounded or splits into too many cases.
func countPoints(constraints []poly.Poly, effort *poly.Effort) (float64, bool) {
	if len(constraints) == 0 {
		return 1, true
	}
	var atoms []poly.Atom
	renumbered := make([]poly.Poly, len(constraints))
	for i, p := range constraints {
		renumbered[i] = p.Map(func(a poly.Atom) poly.Poly {
			if !slices.Contains(atoms, a) {
				atoms = append(atoms, a)
			}
			return poly.Of(poly.Atom(slices.Index(atoms, a) + 1))
		})
	}
	if len(atoms) > maxUnknowns {
		return 0, false
	}
	s := summation{total: new(big.Rat), effort: effort}
	for i := range atoms {
		atoms[i] = poly.Atom(i + 1)
	}
	s.over(rational{{}: big.NewRat(1, 1)}, renumbered, atoms)
	total, _ := s.total.Float64()
	return total, s.cases <= maxCases
}

type summation struct {
	total  *big.Rat
	cases  int
	effort *poly.Effort
}

func coefficient(p poly.Poly, a poly.Atom) int64 {
	for _, term := range p {
		if term.Mono[0] == a {
			return term.Coef
		}
	}
	return 0
}

// tightened rounds each constraint to integers, and keeps the strongest of those that are parallel.
func tightened(constraints []poly.Poly) []poly.Poly {
	var kept []poly.Poly
	for _, p := range constraints {
		rest, constant := p.Split()
		if len(rest) == 0 {
			continue
		}
		g := rest.Content()
		rest, _ = rest.Divide(poly.Int(g))
		constant = poly.FloorDiv(constant, g)
		twin := slices.IndexFunc(kept, func(q poly.Poly) bool { other, _ := q.Split(); return other.Equal(rest) })
		if twin < 0 {
			kept = append(kept, rest.Shift(constant))
		} else if _, other := kept[twin].Split(); constant < other {
			kept[twin] = rest.Shift(constant)
		}
	}
	return kept
}

func (s *summation) over(weight rational, constraints []poly.Poly, unknowns []poly.Atom) {
	*s.effort -= poly.Effort(1000 * len(weight))
	s.cases++
	if s.effort.Spent() || slices.ContainsFunc(constraints, func(p poly.Poly) bool { return !p.Valid() }) {
		s.cases = maxCases + 1
	}
	if s.cases > maxCases || (poly.Conjunction{NonNegative: constraints}).ImpossibleWithin(s.effort) {
		return
	}
	if len(unknowns) == 0 {
		for _, c := range weight {
			s.total.Add(s.total, c)
		}
		return
	}
	constraints = tightened(constraints)
	for i, unknown := range slices.Backward(unknowns) {
		if !slices.ContainsFunc(constraints, func(p poly.Poly) bool { c := coefficient(p, unknown); return c > 1 || c < -1 }) {
			s.eliminate(weight, constraints, unknown, slices.Delete(slices.Clone(unknowns), i, i+1))
			return
		}
	}
	s.splitByResidue(weight, constraints, unknowns)
}

// eliminate sums over one unknown, once for each pair of bounds that can be the tightest.
func (s *summation) eliminate(weight rational, constraints []poly.Poly, unknown poly.Atom, others []poly.Atom) {
	var lows, highs, rest []poly.Poly
	for _, p := range constraints {
		switch coefficient(p, unknown) {
		case 1:
			lows = append(lows, poly.Of(unknown).Minus(p))
		case -1:
			highs = append(highs, p.Plus(poly.Of(unknown)))
		default:
			rest = append(rest, p)
		}
	}
	if len(lows) == 0 || len(highs) == 0 {
		s.cases = maxCases + 1
	}
	tightest := func(bounds []poly.Poly, chosen int, sign int64) (conditions []poly.Poly) {
		for i, other := range bounds {
			// A tie goes to the first.
			if lead := bounds[chosen].Minus(other).Scale(sign); i < chosen {
				conditions = append(conditions, lead.Shift(-1))
			} else if i > chosen {
				conditions = append(conditions, lead)
			}
		}
		return conditions
	}
	for i, low := range lows {
		for j, high := range highs {
			conditions := slices.Concat(rest, tightest(lows, i, 1), tightest(highs, j, -1), []poly.Poly{high.Minus(low)})
			if s.cases <= maxCases && !(poly.Conjunction{NonNegative: conditions}).ImpossibleWithin(s.effort) {
				s.over(weight.sum(unknown, low, high), conditions, others)
			}
		}
	}
}

// splitByResidue makes the last unknown's bounds whole, by treating each residue of another unknown apart.
func (s *summation) splitByResidue(weight rational, constraints []poly.Poly, unknowns []poly.Atom) {
	last := unknowns[len(unknowns)-1]
	for _, p := range constraints {
		divisor := max(coefficient(p, last), -coefficient(p, last))
		for _, other := range unknowns {
			if divisor <= 1 || coefficient(p, other)%divisor == 0 {
				continue
			}
			period := divisor / poly.GCD(divisor, coefficient(p, other))
			for residue := int64(0); residue < period && s.cases <= maxCases; residue++ {
				value := poly.Of(other).Scale(period).Shift(residue)
				replaced := make([]poly.Poly, len(constraints))
				for i, q := range constraints {
					replaced[i] = q.Substitute(other, value)
				}
				s.over(weight.substitute(other, value), replaced, unknowns)
			}
			return
		}
	}
}
