package poly

import "slices"

// Formula is a statement about integers. The zero value is true.
type Formula struct {
	kind  formulaKind
	poly  Poly
	parts []Formula
}

type formulaKind uint8

const (
	all formulaKind = iota
	anyOf
	nonNegative
	zero
)

// False never holds.
var False = Formula{kind: anyOf}

// AtLeast states p >= q. If either overflowed, it states nothing.
func AtLeast(p, q Poly) Formula { return relation(nonNegative, p.Minus(q)) }

// Above states p > q.
func Above(p, q Poly) Formula { return relation(nonNegative, p.Minus(q).Shift(-1)) }

// Same states p == q.
func Same(p, q Poly) Formula { return relation(zero, p.Minus(q)) }

// Between states low <= p <= high.
func Between(p, low, high Poly) Formula { return And(AtLeast(p, low), AtLeast(high, p)) }

func relation(kind formulaKind, p Poly) Formula {
	switch c, constant := p.Constant(); {
	case !p.Valid(), constant && (c == 0 || c > 0 && kind == nonNegative):
		return Formula{}
	case constant:
		return False
	}
	return Formula{kind: kind, poly: p}
}

// And states that every part holds.
func And(parts ...Formula) Formula { return Formula{kind: all, parts: parts} }

// Or states that some part holds.
func Or(parts ...Formula) Formula {
	var possible []Formula
	for _, part := range parts {
		if part.Empty() {
			return part
		}
		if part.kind != anyOf || len(part.parts) > 0 {
			possible = append(possible, part)
		}
	}
	if len(possible) == 1 {
		return possible[0]
	}
	return Formula{kind: anyOf, parts: possible}
}

// Empty reports whether f states nothing.
func (f Formula) Empty() bool {
	return f.kind == all && !slices.ContainsFunc(f.parts, func(part Formula) bool { return !part.Empty() })
}

// Map replaces each polynomial of f.
func (f Formula) Map(replace func(Poly) Poly) Formula {
	if f.kind == nonNegative || f.kind == zero {
		return relation(f.kind, replace(f.poly))
	}
	parts := make([]Formula, len(f.parts))
	for i, part := range f.parts {
		parts[i] = part.Map(replace)
	}
	return Formula{kind: f.kind, parts: parts}
}

// Atoms calls visit for every atom of f, some more than once.
func (f Formula) Atoms(visit func(Atom)) {
	for _, t := range f.poly {
		for _, a := range t.Mono[:t.Mono.Degree()] {
			visit(a)
		}
	}
	for _, part := range f.parts {
		part.Atoms(visit)
	}
}

// Conjunction is a formula without choices.
type Conjunction struct {
	NonNegative, Zero []Poly
}

// branch is a conjunction with the choices that are still to be made.
type branch struct {
	Conjunction
	choices []Formula
}

func (b branch) with(f Formula) branch {
	// The search is depth first, so a branch may write over what its finished siblings added.
	later := b.choices
	b.choices = nil
	b.add(f)
	b.choices = append(b.choices, later...)
	return b
}

func (b *branch) add(f Formula) {
	switch {
	case f.kind == nonNegative:
		b.NonNegative = append(b.NonNegative, f.poly)
	case f.kind == zero:
		b.Zero = append(b.Zero, f.poly)
	case f.kind == anyOf && len(f.parts) == 0:
		b.NonNegative = append(b.NonNegative, Int(-1))
	case f.kind == anyOf:
		b.choices = append(b.choices, f)
	default:
		for _, part := range f.parts {
			b.add(part)
		}
	}
}

// Certain is what f states whichever way its choices go.
func (f Formula) Certain() Conjunction { return branch{}.with(f).Conjunction }

// searchBudget bounds the systems that one question may test.
const searchBudget = 600

// Cases calls visit for each way of making f's choices that cannot be ruled
// out, and visit must not keep it. It reports whether it got through them all: visit may stop it, and so may its budget.
func (f Formula) Cases(effort *Effort, visit func(Conjunction) bool) bool {
	budget := searchBudget
	var search func(b branch) bool
	search = func(b branch) bool {
		budget--
		if budget < 0 || effort.Spent() {
			return false
		}
		if b.ImpossibleWithin(effort) {
			return true
		}
		if len(b.choices) == 0 {
			return visit(b.Conjunction)
		}
		choice := b.choices[0]
		b.choices = b.choices[1:]
		for _, part := range choice.parts {
			if !search(b.with(part)) {
				return false
			}
		}
		return true
	}
	return search(branch{Conjunction: Conjunction{NonNegative: make([]Poly, 0, 24)}}.with(f))
}

// Impossible reports whether f is proven to have no integer solution. Earlier choices are tried first.
func (f Formula) Impossible(effort *Effort) bool {
	return f.Cases(effort, func(Conjunction) bool { return false })
}

// Proves reports whether f implies p >= q.
func (f Formula) Proves(effort *Effort, p, q Poly) bool {
	return And(Above(q, p), f).Impossible(effort)
}

// Solvable reports whether an integer solution of f was found.
func (f Formula) Solvable(effort *Effort) bool {
	found := false
	f.Cases(effort, func(c Conjunction) bool {
		found = c.solve(effort)
		return !found
	})
	return found
}

// solve fixes one atom at a time, near the least magnitude that its bounds allow.
func (c Conjunction) solve(effort *Effort) bool {
	if effort.Spent() || c.ImpossibleWithin(effort) {
		return false
	}
	var atom Atom
	for _, p := range slices.Concat(c.Zero, c.NonNegative) {
		if !p.Valid() {
			return false
		}
		if atom == 0 && len(p) > 0 {
			atom = p[0].Mono[0]
		}
	}
	if atom == 0 {
		return true
	}
	start, step := int64(0), int64(1)
	for _, bound := range c.Project(func(m Monomial) bool { return m == Monomial{atom} }) {
		if rest, constant := bound.Split(); constant < 0 && len(rest) == 1 && -constant > start*step {
			start, step = -constant*rest[0].Coef, rest[0].Coef
		}
	}
	for try := range int64(4) {
		if c.clone().substitute(atom, Int(start+try*step)).solve(effort) {
			return true
		}
	}
	return false
}

func (c Conjunction) clone() Conjunction {
	return Conjunction{slices.Clone(c.NonNegative), slices.Clone(c.Zero)}
}

// substitute changes c in place.
func (c Conjunction) substitute(a Atom, value Poly) Conjunction {
	for _, list := range [][]Poly{c.NonNegative, c.Zero} {
		for i := range list {
			list[i] = list[i].Substitute(a, value)
		}
	}
	return c
}
