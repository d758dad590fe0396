package deps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Conflict is a store and another access that different iterations may make to the same byte.
type Conflict struct {
	Store, Other *flow.Access
	// OtherLater is set if Other's iteration is the later one.
	OtherLater bool
	// tangle says why the two could not be compared at all.
	tangle string
}

func (c Conflict) String() string {
	store, other := c.Store, c.Other
	when := "a later"
	if c.OtherLater {
		when = "an earlier"
	}
	switch {
	case c.tangle != "":
		return fmt.Sprintf("%s (lines %d and %d)", c.tangle, store.Line(), other.Line())
	case store == other:
		return fmt.Sprintf("different iterations may write the same element as %s on line %d", Describe(store), store.Line())
	case other.Store:
		return fmt.Sprintf("%s on line %d and %s on line %d may write the same element in different iterations",
			Describe(store), store.Line(), Describe(other), other.Line())
	}
	return fmt.Sprintf("%s, read on line %d, may be written by %s iteration as %s on line %d",
		Describe(other), other.Line(), when, Describe(store), store.Line())
}

// order states that side first comes before side second in the way that a change would upset.
type order func(p *prover, first, second int) poly.Formula

func carriedBy(l *flow.Loop) order {
	return func(p *prover, first, second int) poly.Formula {
		return poly.Above(p.of(l.Counter, second), p.of(l.Counter, first))
	}
}

// search looks for conflicts within one loop.
type search struct {
	*prover
	// orderOf gives the order that matters for two accesses, or nil if every one does.
	orderOf func(earlier, later *flow.Access) order
	// constants is a second prover that knows the callers' constants, made when first needed.
	constants  *prover
	conditions Conditions
	queries    int
	// large is the size at which a conflict is shown to happen.
	large int64
}

// maxQueries bounds the pairs that are tested in one loop, and maxPairs the pairs of arrays that it may have to keep apart.
const (
	maxQueries = 20_000
	maxPairs   = 256
	// maxArrays bounds those that one loop may use, since each is compared with every other.
	maxArrays = 400
)

func (a *Analysis) newSearch(scope *flow.Loop, o order) *search {
	p := a.newProver(scope, flow.Algebra{ExpandFrom: 1, Resolve: true})
	return &search{prover: p, large: 200, orderOf: func(_, _ *flow.Access) order { return o }}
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

// use is the accesses that reach one root.
type use struct {
	root     *flow.Value
	accesses []*flow.Access
	// swapped is set if some of them go through a pointer that is exchanged with another.
	swapped bool
}

func (u *use) written() bool {
	return slices.ContainsFunc(u.accesses, func(access *flow.Access) bool { return access.Store })
}

func byRoot(accesses []*flow.Access) (uses []*use) {
	known := map[*flow.Value]*use{}
	for _, access := range accesses {
		root := access.Address.Root()
		if known[root] == nil {
			known[root] = &use{root: root}
			uses = append(uses, known[root])
		}
		known[root].accesses = append(known[root].accesses, access)
	}
	return uses
}

// conflicts calls found for each conflict until it returns false.
func (s *search) conflicts(accesses []*flow.Access, found func(Conflict) bool) {
	uses := byRoot(accesses)
	written := make([]bool, len(uses))
	for i, u := range uses {
		written[i] = u.written()
	}
	for i, first := range uses {
		for j, second := range uses[:i+1] {
			if !written[i] && !written[j] {
				continue
			}
			r := s.relate(second.root, first.root, s.scope)
			if r.kind != apart || !s.differInType(first, second) {
				s.rely(r.conditions, uses)
			}
			if r.kind != apart && !s.conflictsBetween(second, first, r, found) {
				return
			}
		}
		s.requireSmallStrides(first)
	}
}

// rely adds conditions. Past a number of them, one stands for the rest.
func (s *search) rely(conditions []Condition, uses []*use) {
	switch {
	case !s.Exact() || len(conditions) == 0:
	case len(s.conditions) < maxPairs:
		s.conditions = s.conditions.With(conditions...)
	case s.conditions[len(s.conditions)-1].Roots != nil || s.conditions[len(s.conditions)-1].Kind != Disjoint:
		text := fmt.Sprintf("none of the %d arrays of the loop on line %d overlap", len(uses), s.scope.Line())
		s.conditions = s.conditions.With(Condition{Kind: Disjoint, Text: text})
	}
}

func (s *search) conflictsBetween(first, second *use, r relation, found func(Conflict) bool) bool {
	accesses := first.accesses
	if first != second {
		accesses = slices.Concat(first.accesses, second.accesses)
	}
	for i, store := range accesses {
		for j, other := range accesses {
			sameSide := i < len(first.accesses) == (j < len(first.accesses))
			if !store.Store || other.Store && j < i || first != second && sameSide {
				continue
			}
			if c, exists := s.test(store, other, r); exists && !found(c) {
				return false
			}
		}
	}
	return true
}

func (s *search) test(store, other *flow.Access, r relation) (Conflict, bool) {
	c := Conflict{Store: store, Other: other}
	if r.kind == tangled {
		c.tangle = r.why
		return c, true
	}
	s.queries++
	if s.queries > maxQueries {
		c.tangle = "the loop has too many accesses to " + store.Address.Label() + " to test"
		return c, true
	}
	for _, c.OtherLater = range [...]bool{true, false} {
		if (c.OtherLater || store != other) && !s.ruledOut(c) {
			if s.effort.Spent() {
				c.tangle = "the accesses to " + store.Address.Label() + " are too intricate to test"
			}
			return c, true
		}
	}
	return c, false
}

// collide states that a conflict really happens.
func (s *search) collide(p *prover, c Conflict) poly.Formula {
	distance := p.offset(c.Store.Address, 0).Minus(p.offset(c.Other.Address, 1))
	parts := []poly.Formula{p.overlap(distance, p.of(c.Store.Bytes, 0), p.of(c.Other.Bytes, 1))}
	for x, y := loadOf(c.Store.Address.Root()), loadOf(c.Other.Address.Root()); x != nil && y != nil; {
		parts = append(parts, p.vanishes(p.offset(x.Args[0], 0).Minus(p.offset(y.Args[0], 1)), 0))
		x, y = loadOf(x.Args[0].Root()), loadOf(y.Args[0].Root())
	}
	earlier, later, first := c.Store, c.Other, 0
	if !c.OtherLater {
		earlier, later, first = later, earlier, 1
	}
	// Every thread evaluates a loop's first clause, at any time.
	if upset := s.orderOf(earlier, later); upset != nil && s.scope.Encloses(c.Store.Loop) && s.scope.Encloses(c.Other.Loop) {
		parts = append(parts, upset(p, first, 1-first))
	}
	parts = append(parts, p.inBounds(c.Store, 0), p.inBounds(c.Other, 1), p.at(c.Store.Point, 0), p.at(c.Other.Point, 1))
	return poly.And(parts...)
}

// ruledOut tries for a proof that holds for all sizes, then for one that rests on a condition.
func (s *search) ruledOut(c Conflict) bool {
	collision := s.collide(s.prover, c)
	switch {
	case s.impossible(collision):
		return true
	case !s.Exact():
		return s.unlikely(c, collision)
	case s.IsUpdate(s.scope, c.Store) && s.IsUpdate(s.scope, c.Other) && s.expected(c):
		return false
	}
	return s.ruledOutByLongRows(c) || s.ruledOutByValues(collision)
}

// checkMemory tests the accesses within a loop for dependences between its iterations.
func (a *Analysis) checkMemory(l *flow.Loop, v *Verdict) {
	accesses := distinctAccesses(l)
	if len(byRoot(accesses)) > maxArrays {
		v.refuse("the loop on line %d uses more than %d arrays", l.Line(), maxArrays)
		return
	}
	s := a.newSearch(l, carriedBy(l))
	// private holds the roots that a clause has dealt with; updated, the accesses that atomics must cover.
	private, scratchTried := map[*flow.Value]bool{}, map[*flow.Value]bool{}
	var updated []*flow.Access
	s.conflicts(accesses, func(c Conflict) bool {
		root := c.Store.Address.Root()
		if c.tangle == "" && !scratchTried[root] {
			scratchTried[root] = true
			private[root] = s.privatise(root, v)
		}
		switch {
		case c.tangle == "" && private[root]:
		case c.tangle == "" && a.IsUpdate(l, c.Store) && a.IsUpdate(l, c.Other):
			updated = appendNew(updated, c.Store, c.Other)
		default:
			v.refuse("%s", c)
		}
		return len(v.Reasons) < maxReasons-1
	})
	if len(v.Reasons) > 0 {
		return
	}
	s.planUpdates(updated, v)
	v.Conditions = v.Conditions.With(s.conditions...)
	a.checkExposed(l, v)
	inHeaders := rootsInHeaders(l)
	for i, c := range v.Conditions {
		// A private copy, or a bound that is read only once, differs from the original on one thread too.
		if slices.ContainsFunc(c.Roots, func(root *flow.Value) bool { return v.Copies(root) || inHeaders[root] }) {
			v.Conditions[i].NeedsOriginal = true
		}
		for _, u := range v.Updates {
			if u.Section != nil && slices.Contains(c.Roots, u.Root) {
				v.Conditions[i].reduced = append(slices.Clip(v.Conditions[i].reduced), u)
			}
		}
	}
}

// rootsInHeaders finds those through which some loops' headers read, or those of loops that could be collapsed with them.
func rootsInHeaders(loops ...*flow.Loop) map[*flow.Value]bool {
	roots := map[*flow.Value]bool{}
	for _, l := range loops {
		inHeader := map[*ast.Node]bool{}
		for loop := l.Node; loop.IsLoop(); loop = loop.Body().Sole() {
			for n := range ast.Within(loop.Kids[:3]...) {
				inHeader[n] = true
			}
		}
		for _, access := range l.Accesses {
			if inHeader[cmp.Or(access.Via, access.Node)] {
				roots[access.Address.Root()] = true
			}
		}
	}
	return roots
}
