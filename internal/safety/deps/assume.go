package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// What follows rules out a conflict on a condition: that rows are long enough, or that a size or macro has one value.

// unlikely reports whether an optimistic program avoids a conflict as its callers use it, or with sensible strides.
func (s *search) unlikely(c Conflict, collision poly.Formula) bool {
	known := s.callersConstants()
	if len(known) > 0 {
		if s.constants == nil {
			s.constants = s.newProver(s.scope, flow.Algebra{ExpandFrom: 1, Resolve: true, Known: known})
		}
		if s.constants.impossible(s.collide(s.constants, c)) {
			return true
		}
	}
	long, stride := s.freeStrideIsLong(c.Store, c.Other)
	_, constant := known[stride]
	return stride != nil && !constant && s.impossible(collision, long)
}

// freeStrideIsLong states that a stride such as lda, which no bound mentions, exceeds every column. It returns the stride, or nil.
func (p *prover) freeStrideIsLong(a, b *flow.Access) (poly.Formula, *flow.Value) {
	first, second := p.offset(a.Address, 0), p.offset(b.Address, 1)
	for _, stride := range p.strides(first.Minus(second)) {
		free := p.valueOf(stride[0].Mono[0])
		if len(stride) != 1 || stride[0].Mono.Degree() != 1 || free == nil || free.Name == "" || free.Op == flow.Named ||
			p.boundsMention(a, free) || p.boundsMention(b, free) {
			continue
		}
		_, firstColumn := first.Divide(stride)
		_, secondColumn := second.Divide(stride)
		return poly.And(poly.Above(stride, nil), poly.AtLeast(stride, firstColumn.Plus(p.of(a.Bytes, 0))),
			poly.AtLeast(stride, secondColumn.Plus(p.of(b.Bytes, 1)))), free
	}
	return poly.Formula{}, nil
}

func (p *prover) boundsMention(access *flow.Access, v *flow.Value) bool {
	mentioned := false
	for l := access.Loop; l.Depth > 0; l = l.Parent() {
		p.defined(p.running(l, 0), nil).Atoms(func(atom poly.Atom) { mentioned = mentioned || p.valueOf(atom) == v })
	}
	return mentioned
}

// expected reports whether a conflict is one that happens at the sizes' present values too, so that no guard would pass.
func (s *search) expected(c Conflict) bool {
	p := s.newProver(s.scope, flow.Algebra{ExpandFrom: 1, Resolve: true, Pin: true})
	collision := s.collide(p, c)
	long, _ := p.freeStrideIsLong(c.Store, c.Other)
	return !p.impossible(collision, long)
}

// ruledOutByLongRows tries each stride in turn, on condition that it is wider than the columns that the accesses span.
func (s *search) ruledOutByLongRows(c Conflict) bool {
	guards := s.guards()
	p := s.newProver(s.scope, flow.Algebra{ExpandFrom: guards.algebra.ExpandFrom})
	first, second := p.offset(c.Store.Address, 0), p.offset(c.Other.Address, 1)
	firstBytes, secondBytes := p.of(c.Store.Bytes, 0), p.of(c.Other.Bytes, 1)
	for _, stride := range p.strides(first.Minus(second)) {
		_, firstColumn := first.Divide(stride)
		_, secondColumn := second.Divide(stride)
		gap := firstColumn.Minus(secondColumn)
		long := poly.And(poly.Above(stride, nil), poly.Between(gap, secondBytes.Minus(stride), stride.Minus(firstBytes)))
		if !p.impossible(s.collide(p, c), long) {
			continue
		}
		// What the columns share, in one iteration of the loops around the scope, cancels.
		var shared poly.Poly
		for _, term := range firstColumn {
			if !term.Mono.Has(p.varies) && slices.Contains(secondColumn, term) {
				shared = append(shared, term)
			}
		}
		_, otherColumn := guards.offset(c.Other.Address, 0).Divide(stride)
		terms, possible := guards.widerThan(stride, [2]*flow.Access{c.Store, c.Other}, [2]poly.Poly{firstColumn.Minus(shared), otherColumn.Minus(shared)})
		if !possible {
			continue
		}
		name, _ := stride.Divide(poly.Int(stride.Content()))
		text := fmt.Sprintf("%s is at least the length of a row of %s", guards.describe(name), c.Store.Address.Label())
		s.conditions = s.conditions.With(Condition{Kind: LongRows, Text: text, atLeastZero: terms})
		return true
	}
	return false
}

// widerThan gives terms that are not negative if a stride is at least the distance between any two columns of two accesses.
func (s *speller) widerThan(stride poly.Poly, accesses [2]*flow.Access, columns [2]poly.Poly) (terms []poly.Poly, possible bool) {
	s.conditions = nil
	var starts, ends [2]poly.Poly
	for i, access := range accesses {
		var found bool
		starts[i], ends[i], found = s.extremes(access.Point, columns[i], columns[i].Plus(s.of(access.Bytes, 0)))
		if !found {
			return nil, false
		}
	}
	wanted := []poly.Poly{stride.Minus(ends[0]).Plus(starts[1]), stride.Minus(ends[1]).Plus(starts[0]), stride.Shift(-1)}
	s.assumeRuns(accesses[0].Loop, accesses[1].Loop)
	for _, term := range wanted {
		if s.proves(nil, term.Shift(1)) {
			return nil, false
		}
		s.require(term.Reduced())
	}
	return s.conditions, true
}

// maxPinned bounds the macros and sizes that one guard may compare with their present values.
const maxPinned = 4

// ruledOutByValues tries for a proof with as few macros and sizes as possible held at the values that they have here.
func (s *search) ruledOutByValues(collision poly.Formula) bool {
	likely := s.context.Likely()
	var pinned []*flow.Value
	s.defined(collision, nil).Atoms(func(atom poly.Atom) {
		v := s.valueOf(atom)
		if _, known := likely[v]; known || v != nil && v.IsMacro() {
			pinned = appendNew(pinned, v)
		}
	})
	excess := func(p *prover, v *flow.Value) poly.Poly {
		if x, known := likely[v]; known {
			return p.of(v, 0).Shift(-x)
		}
		return p.of(v, 0).Minus(p.pinned(v.Args[0]))
	}
	suffice := func(values []*flow.Value) bool {
		var facts []poly.Formula
		for _, v := range values {
			facts = append(facts, poly.Same(excess(s.prover, v), nil))
		}
		return s.impossible(poly.And(facts...), collision)
	}
	if len(pinned) == 0 || len(pinned) > 3*maxPinned || !suffice(pinned) {
		return false
	}
	for _, v := range slices.Backward(slices.Clone(pinned)) {
		if fewer := slices.DeleteFunc(slices.Clone(pinned), func(other *flow.Value) bool { return other == v }); suffice(fewer) {
			pinned = fewer
		}
	}
	if len(pinned) > maxPinned {
		return false
	}
	guards := s.guards()
	for _, v := range pinned {
		term := excess(guards.prover, v)
		text := fmt.Sprintf("%s is %s", v.Name, guards.describe(guards.of(v, 0).Minus(term)))
		s.conditions = s.conditions.With(Condition{Kind: Numeric, Text: text, zero: []poly.Poly{term}})
	}
	return true
}

// pinned is a macro's value in this build.
func (p *prover) pinned(v *flow.Value) poly.Poly {
	if c, constant := (&flow.Algebra{Resolve: true, Pin: true}).Of(v).Constant(); constant {
		return poly.Int(c)
	}
	return p.of(v, 0)
}
