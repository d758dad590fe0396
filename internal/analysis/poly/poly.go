// Package poly does arithmetic on integer polynomials, and decides whether
// constraints on them can hold together.
package poly

import (
	"math"
	"slices"
)

// Atom is an unknown integer. Callers number them from 1.
type Atom int32

// Monomial is a product of atoms, in falling order and padded with zeros.
type Monomial [6]Atom

// Term is a multiple of a monomial.
type Term struct {
	Coef int64
	Mono Monomial
}

// Poly is a sum of terms in falling order of monomial, so the constant comes last.
// The zero value is 0. A Poly is never changed in place.
type Poly []Term

// maxCoef leaves room to add two coefficients without overflow.
const maxCoef = 1 << 60

// invalid is the result of any overflow, of coefficient or of degree.
var invalid = Poly{{Coef: 1, Mono: Monomial{math.MaxInt32}}}

// Valid reports whether p came about without overflow.
func (p Poly) Valid() bool { return len(p) == 0 || p[0].Mono[0] != math.MaxInt32 }

// Int is a constant.
func Int(value int64) Poly {
	switch {
	case value == 0:
		return nil
	case value > maxCoef || value < -maxCoef:
		return invalid
	}
	return Poly{{Coef: value}}
}

// Of is a single atom.
func Of(a Atom) Poly { return Poly{{Coef: 1, Mono: Monomial{a}}} }

// Degree is the number of atoms in m.
func (m Monomial) Degree() int {
	if i := slices.Index(m[:], 0); i >= 0 {
		return i
	}
	return len(m)
}

// Has reports whether some atom of m satisfies test.
func (m Monomial) Has(test func(Atom) bool) bool { return slices.ContainsFunc(m[:m.Degree()], test) }

func compare(a, b *Monomial) int { return slices.Compare(b[:], a[:]) }

func (m Monomial) times(other Monomial) (Monomial, bool) {
	degree := m.Degree()
	if degree+other.Degree() > len(m) {
		return m, false
	}
	copy(m[degree:], other[:])
	slices.SortFunc(m[:], func(a, b Atom) int { return int(b - a) })
	return m, true
}

func (m Monomial) over(divisor Monomial) (Monomial, bool) {
	for _, a := range divisor[:divisor.Degree()] {
		i := slices.Index(m[:], a)
		if i < 0 {
			return m, false
		}
		copy(m[i:], m[i+1:])
		m[len(m)-1] = 0
	}
	return m, true
}

func product(a, b int64) (int64, bool) {
	return a * b, math.Abs(float64(a)*float64(b)) <= maxCoef
}

// Plus is p + q.
func (p Poly) Plus(q Poly) Poly { return p.plusScaled(q, 1) }

// Minus is p - q.
func (p Poly) Minus(q Poly) Poly { return p.plusScaled(q, -1) }

// Shift is p + c.
func (p Poly) Shift(c int64) Poly { return p.Plus(Int(c)) }

// Scale is p * c.
func (p Poly) Scale(c int64) Poly { return Poly(nil).plusScaled(p, c) }

func (p Poly) plusScaled(q Poly, c int64) Poly {
	if !p.Valid() || !q.Valid() {
		return invalid
	}
	if len(q) == 0 || c == 0 {
		return p
	}
	sum := make(Poly, 0, len(p)+len(q))
	for _, t := range q {
		for len(p) > 0 && compare(&p[0].Mono, &t.Mono) < 0 {
			sum, p = append(sum, p[0]), p[1:]
		}
		var fits bool
		t.Coef, fits = product(t.Coef, c)
		if len(p) > 0 && p[0].Mono == t.Mono {
			t.Coef, p = t.Coef+p[0].Coef, p[1:]
		}
		if !fits || t.Coef > maxCoef || t.Coef < -maxCoef {
			return invalid
		}
		if t.Coef != 0 {
			sum = append(sum, t)
		}
	}
	return append(sum, p...)
}

const maxTerms = 256

// Times is p * q.
func (p Poly) Times(q Poly) Poly {
	if !p.Valid() || !q.Valid() || len(p)*len(q) > maxTerms {
		return invalid
	}
	var sum Poly
	for _, t := range q {
		// Multiplying by one monomial keeps the terms' order.
		shifted := slices.Clone(p)
		for i := range shifted {
			var fits bool
			shifted[i].Mono, fits = shifted[i].Mono.times(t.Mono)
			if !fits {
				return invalid
			}
		}
		sum = sum.plusScaled(shifted, t.Coef)
	}
	return sum
}

// Equal reports whether p and q are the same valid polynomial.
func (p Poly) Equal(q Poly) bool { return p.Valid() && slices.Equal(p, q) }

// Constant is p's value, if it has no atoms.
func (p Poly) Constant() (int64, bool) {
	rest, c := p.Split()
	return c, len(rest) == 0
}

// Split separates p's constant term from the rest.
func (p Poly) Split() (rest Poly, constant int64) {
	if last := len(p) - 1; last >= 0 && p[last].Mono[0] == 0 {
		return p[:last:last], p[last].Coef
	}
	return p, 0
}

// Has reports whether some atom of p satisfies test.
func (p Poly) Has(test func(Atom) bool) bool {
	return slices.ContainsFunc(p, func(t Term) bool { return t.Mono.Has(test) })
}

// Mentions reports whether a occurs in p.
func (p Poly) Mentions(a Atom) bool { return p.Has(func(b Atom) bool { return a == b }) }

// Atoms lists the distinct atoms of a valid p.
func (p Poly) Atoms() []Atom {
	var atoms []Atom
	for _, t := range p {
		for _, a := range t.Mono[:t.Mono.Degree()] {
			if a != math.MaxInt32 && !slices.Contains(atoms, a) {
				atoms = append(atoms, a)
			}
		}
	}
	return atoms
}

// Linear writes p as slope*a + rest. It fails if a occurs squared.
func (p Poly) Linear(a Atom) (slope, rest Poly, ok bool) {
	for _, t := range p {
		if lower, divides := t.Mono.over(Monomial{a}); divides {
			slope = append(slope, Term{t.Coef, lower})
		} else {
			rest = append(rest, t)
		}
	}
	return slope, rest, p.Valid() && !slope.Mentions(a)
}

// Map replaces every atom.
func (p Poly) Map(replace func(Atom) Poly) Poly {
	if !p.Valid() {
		return p
	}
	var sum Poly
	for _, t := range p {
		term := Int(1)
		for i, a := range t.Mono[:t.Mono.Degree()] {
			if i == 0 {
				term = replace(a)
			} else {
				term = term.Times(replace(a))
			}
		}
		sum = sum.plusScaled(term, t.Coef)
	}
	return sum
}

// Substitute replaces a by value.
func (p Poly) Substitute(a Atom, value Poly) Poly {
	if !p.Mentions(a) || !p.Valid() {
		return p
	}
	slope, rest, _ := p.Linear(a)
	return rest.Plus(slope.Substitute(a, value).Times(value))
}

// Renumber replaces every atom by another, and must keep their order.
func (p Poly) Renumber(replace func(Atom) Atom) Poly {
	if !p.Valid() {
		return p
	}
	p = slices.Clone(p)
	for i := range p {
		mono := &p[i].Mono
		for j, a := range mono[:mono.Degree()] {
			mono[j] = replace(a)
		}
	}
	return p
}

// Divide writes p as quotient*divisor + remainder, taking out all that it can.
func (p Poly) Divide(divisor Poly) (quotient, remainder Poly) {
	if len(divisor) == 0 || !divisor.Valid() {
		return nil, p
	}
	for len(p) > 0 && p.Valid() {
		mono, divides := p[0].Mono.over(divisor[0].Mono)
		if !divides || p[0].Coef%divisor[0].Coef != 0 {
			remainder, p = append(remainder, p[0]), p[1:]
			continue
		}
		factor := Poly{{p[0].Coef / divisor[0].Coef, mono}}
		quotient, p = quotient.Plus(factor), p.Minus(divisor.Times(factor))
	}
	return quotient, remainder.Plus(p)
}

// Content is the greatest common divisor of p's coefficients; 0 for 0.
func (p Poly) Content() int64 {
	var g int64
	for _, t := range p {
		g = GCD(g, t.Coef)
	}
	return g
}

// GCD is the greatest common divisor, which is never negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// FloorDiv rounds a/b down, for positive b.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// Reduced is the simplest polynomial that is negative for the same integers as p.
func (p Poly) Reduced() Poly {
	rest, constant := p.Split()
	unit := rest.Content()
	if unit <= 1 || !p.Valid() {
		return p
	}
	rest, _ = rest.Divide(Int(unit))
	return rest.Shift(FloorDiv(constant, unit))
}
