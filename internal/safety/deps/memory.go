package deps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// conflict is a store and another access that different iterations may make to the same byte.
type conflict struct {
	store, other *flow.Access
	// otherLater is set if other's iteration is the later one.
	otherLater bool
	// tangle says why the two could not be compared at all.
	tangle string
}

func (c conflict) String() string {
	store, other := c.store, c.other
	if c.tangle != "" {
		return fmt.Sprintf("%s (lines %d and %d)", c.tangle, store.Line(), other.Line())
	}
	when := "a later"
	if c.otherLater {
		when = "an earlier"
	}
	switch {
	case store == other:
		return fmt.Sprintf("different iterations may write the same element as %s on line %d", describe(store), store.Line())
	case other.Store:
		return fmt.Sprintf("%s on line %d and %s on line %d may write the same element in different iterations", describe(store), store.Line(), describe(other), other.Line())
	}
	return fmt.Sprintf("%s, read on line %d, may be written by %s iteration as %s on line %d", describe(other), other.Line(), when, describe(store), store.Line())
}

// order states that side 0 comes before side 1 in the way that a transformation would upset.
type order func(p *prover, first, second int) poly.Formula

func carriedBy(l *flow.Loop) order {
	return func(p *prover, first, second int) poly.Formula {
		return poly.Above(p.of(l.Counter, second), p.of(l.Counter, first))
	}
}

// search looks for conflicts within one loop.
type search struct {
	*prover
	order order
	// constants is a second prover that knows the callers' constants, made when first needed.
	constants   *prover
	assumptions []string
	queries     int
}

// maxQueries bounds the pairs that are tested in one loop.
const maxQueries = 20_000

func (a *Analysis) newSearch(scope *flow.Loop, o order) *search {
	return &search{prover: a.newProver(scope, flow.Algebra{ExpandFrom: 1, Resolve: true}), order: o}
}

// distinctAccesses drops repeats, and what belongs to one iteration alone.
func distinctAccesses(l *flow.Loop) []*flow.Access {
	type key struct {
		address, guard, bytes *flow.Value
		loop                  *flow.Loop
		store, inTest         bool
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(slices.Clone(l.Accesses), func(access *flow.Access) bool {
		k := key{access.Address, access.Guard, access.Bytes, access.Loop, access.Store, access.InTest}
		repeat := seen[k]
		seen[k] = true
		return repeat || access.Guard.Is(0) || fresh(access.Address.Root(), l)
	})
}

// conflicts calls found for each conflict until it returns false.
func (s *search) conflicts(accesses []*flow.Access, found func(conflict) bool) {
	relations := map[[2]*flow.Value]relation{}
	for i, store := range accesses {
		for j, other := range accesses {
			if !store.Store || other.Store && j < i {
				continue
			}
			pair := [2]*flow.Value{store.Address.Root(), other.Address.Root()}
			r, known := relations[pair]
			if !known {
				r = s.relate(pair[0], pair[1], s.scope)
				relations[pair] = r
			}
			if c, exists := s.test(store, other, r); exists && !found(c) {
				return
			}
		}
	}
}

func (s *search) test(store, other *flow.Access, r relation) (conflict, bool) {
	c := conflict{store: store, other: other}
	if r.kind == tangled {
		c.tangle = r.why
		return c, true
	}
	if r.why != "" {
		s.assumptions = appendNew(s.assumptions, r.why)
	}
	if r.kind == apart {
		return c, false
	}
	s.queries++
	if s.queries > maxQueries {
		c.tangle = "the loop has too many accesses to " + store.Address.Label() + " to test"
		return c, true
	}
	for _, c.otherLater = range [...]bool{true, false} {
		if (c.otherLater || store != other) && !s.ruledOut(c) {
			if s.effort.Spent() {
				c.tangle = "the accesses to " + store.Address.Label() + " are too intricate to test"
			}
			return c, true
		}
	}
	return c, false
}

// collide states that a conflict really happens.
func (s *search) collide(p *prover, c conflict) poly.Formula {
	parts := []poly.Formula{p.overlap(p.offset(c.store.Address, 0).Minus(p.offset(c.other.Address, 1)), p.of(c.store.Bytes, 0), p.of(c.other.Bytes, 1))}
	for x, y := loadOf(c.store.Address.Root()), loadOf(c.other.Address.Root()); x != nil && y != nil; {
		parts = append(parts, p.vanishes(p.offset(x.Args[0], 0).Minus(p.offset(y.Args[0], 1)), 0))
		x, y = loadOf(x.Args[0].Root()), loadOf(y.Args[0].Root())
	}
	// Every thread evaluates a loop's first clause, at any time.
	if s.order != nil && s.scope.Encloses(c.store.Loop) && s.scope.Encloses(c.other.Loop) {
		first := int(ast.Truth(!c.otherLater))
		parts = append(parts, s.order(p, first, 1-first))
	}
	return poly.And(append(parts, p.inBounds(c.store, 0), p.inBounds(c.other, 1), p.at(c.store.Point, 0), p.at(c.other.Point, 1))...)
}

// ruledOut tries for a proof that holds for all sizes, then for one that rests on something it can name.
func (s *search) ruledOut(c conflict) bool {
	collision := s.collide(s.prover, c)
	if s.impossible(collision) {
		return true
	}
	known := s.callersConstants()
	if len(known) > 0 {
		if s.constants == nil {
			s.constants = s.newProver(s.scope, flow.Algebra{ExpandFrom: 1, Resolve: true, Known: known})
		}
		if s.constants.impossible(s.collide(s.constants, c)) {
			values := map[string]float64{}
			for v, x := range known {
				values[v.Name] = float64(x)
			}
			s.assumptions = appendNew(s.assumptions, fmt.Sprintf("every call of %s passes %s, as now", s.Function.Name, sizes.Format(values)))
			return true
		}
	}
	long, stride := s.longRows(c.store, c.other)
	for v := range known {
		if v.Name == stride {
			return false
		}
	}
	if stride == "" || s.options.StrictAlias || !s.impossible(collision, long) {
		return false
	}
	s.assumptions = appendNew(s.assumptions, fmt.Sprintf("%s is at least the length of a row of %s", stride, c.store.Address.Label()))
	return true
}

func (a *Analysis) findCallersConstants() map[*flow.Value]int64 {
	if a.options.Callers == nil || !a.Function.Static {
		return nil
	}
	constants, known := a.options.Callers.Constants(), map[*flow.Value]int64{}
	for _, v := range a.Parameters {
		if x, found := constants[v.Var]; found && v.Op == flow.Input {
			known[v] = x
		}
	}
	return known
}

// checkMemory tests the accesses within scope for dependences between iterations of shared.
func (a *Analysis) checkMemory(scope, shared *flow.Loop, v *Verdict) {
	s := a.newSearch(scope, carriedBy(shared))
	// settled holds the roots that a clause has dealt with; updated, the accesses that atomics must cover.
	settled, scratchTried := map[*flow.Value]bool{}, map[*flow.Value]bool{}
	var updated []*flow.Access
	s.conflicts(distinctAccesses(scope), func(c conflict) bool {
		root := c.store.Address.Root()
		if c.tangle == "" && !scratchTried[root] && scope == shared {
			scratchTried[root], settled[root] = true, s.privatise(root, v)
		}
		switch {
		case c.tangle == "" && settled[root]:
		case c.tangle == "" && a.allUpdates(scope, c.store) && a.allUpdates(scope, c.other):
			updated = appendNew(updated, c.store, c.other)
		default:
			v.refuse("%s", c)
		}
		return len(v.Reasons) < maxReasons-1
	})
	if len(v.Reasons) == 0 {
		s.planUpdates(updated, v)
	}
	v.Assumptions = summarise(s.assumptions)
}

// summarise joins the many "a and b do not overlap" of one loop into one sentence.
func summarise(assumptions []string) []string {
	var arrays, others []string
	for _, assumption := range assumptions {
		if pair, found := strings.CutSuffix(assumption, " do not overlap"); found {
			arrays = appendNew(arrays, strings.Split(pair, " and ")...)
		} else {
			others = append(others, assumption)
		}
	}
	if last := len(arrays) - 1; last > 0 {
		slices.Sort(arrays)
		others = append([]string{strings.Join(arrays[:last], ", ") + " and " + arrays[last] + " do not overlap"}, others...)
	}
	return others
}
