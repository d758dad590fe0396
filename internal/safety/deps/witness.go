package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// A change needs a proof that nothing goes wrong. What follows finds the opposite, which a warning needs: that something does.

// Decidable reports whether a value is made of sizes and indices by operations that the prover models exactly.
func Decidable(v *flow.Value, scope *flow.Loop) bool {
	seen := map[*flow.Value]bool{}
	var opaque func(v *flow.Value) bool
	opaque = func(v *flow.Value) bool {
		if v == nil || seen[v] {
			return v == nil
		}
		seen[v] = true
		varies := v.VariesIn(scope)
		switch v.Op {
		case flow.Const, flow.Counter, flow.Object:
			return false
		case flow.Input, flow.Load, flow.Named, flow.Unsure:
			return varies || v.Type.Class == flow.Real || v.Name == flow.ThreadNumber
		case flow.Phi:
			return varies && (opaque(v.Step) || opaque(v.Args[0]))
		case flow.Convert:
			return !v.AssumedLossless() || opaque(v.Args[0])
		case flow.Div, flow.Rem, flow.Shr, flow.Shl, flow.BitAnd:
			if c, constant := v.Args[1].Constant(); varies && (!constant || v.Op == flow.BitAnd && c&(c+1) != 0) {
				return true
			}
		case flow.ExitValue, flow.ExitCount, flow.Escaped, flow.Math, flow.BitOr, flow.BitXor:
			return varies
		}
		return slices.ContainsFunc(v.Args, opaque)
	}
	return !opaque(v)
}

// differIn states that two iterations of some shared loops differ.
func differIn(band []*flow.Loop) order {
	return func(p *prover, first, second int) poly.Formula {
		var ways []poly.Formula
		for _, l := range band {
			ways = append(ways, carriedBy(l)(p, first, second))
		}
		return poly.Or(ways...)
	}
}

// Repeats reports whether two different iterations of a band do reach a point.
func (a *Analysis) Repeats(band []*flow.Loop, point flow.Point) bool {
	s := a.newSearch(band[0], differIn(band))
	return s.happens(func(p *prover) poly.Formula { return poly.And(differIn(band)(p, 0, 1), p.at(point, 0), p.at(point, 1)) }, nil)
}

// Division says which iterations of a band may run at once.
type Division struct {
	Band []*flow.Loop
	// Unless they are 0, iterations in one Chunk share a thread, and those at least Reach apart never meet.
	Chunk, Reach int64
}

func (d Division) apart(p *prover, first, second int) poly.Formula {
	ways := []poly.Formula{differIn(d.Band)(p, first, second)}
	earlier, later := p.of(d.Band[0].Counter, first), p.of(d.Band[0].Counter, second)
	if d.Chunk > 1 {
		edge := poly.Of(p.extraAtom(extraKey{role: 'c'}, true)).Scale(d.Chunk)
		ways = append(ways, poly.Above(edge, earlier), poly.AtLeast(later, edge))
	}
	if d.Reach > 0 {
		ways = append(ways, poly.Above(earlier.Shift(d.Reach), later))
	}
	return poly.And(ways...)
}

// Races lists, for a few arrays, a conflict that does happen between an earlier and a later iteration's accesses that are concurrent.
func (a *Analysis) Races(d Division, accesses []*flow.Access, concurrent func(earlier, later *flow.Access) bool) (races []Conflict) {
	l := d.Band[0]
	s := a.newSearch(l, nil)
	s.large = max(s.large, 4*d.Chunk)
	s.orderOf = func(earlier, later *flow.Access) order {
		if concurrent(earlier, later) {
			return d.apart
		}
		return never
	}
	seen := map[string]bool{}
	accesses = slices.DeleteFunc(slices.Clone(accesses), func(access *flow.Access) bool { return fresh(access.Address.Root(), l) })
	s.conflicts(accesses, func(c Conflict) bool {
		if name := c.Store.Address.Label(); c.tangle == "" && !seen[name] && s.collisionHappens(c, poly.Formula{}) {
			seen[name], races = true, append(races, c)
		}
		return len(races) < maxReasons
	})
	return races
}

func (s *search) collisionHappens(c Conflict, given poly.Formula) bool {
	distance := s.offset(c.Store.Address, 0).Minus(s.offset(c.Other.Address, 1))
	return s.happens(func(p *prover) poly.Formula {
		return poly.And(given, s.collide(p, c), p.atStartOfRows(c.Store.Loop, s.scope, 0), p.atStartOfRows(c.Other.Loop, s.scope, 1))
	}, distance.Atoms())
}

// Meet reports whether two accesses to one array, in the same iteration of the loops that they share, do reach one element.
// If first and second are loops round each, it must be in different iterations of those.
func (a *Analysis) Meet(x, y *flow.Access, first, second *flow.Loop) bool {
	var scope *flow.Loop
	for _, l := range slices.Concat(x.Loop.Path(), y.Loop.Path()) {
		if scope == nil && !(l.Encloses(x.Loop) && l.Encloses(y.Loop)) {
			scope = l
		}
	}
	if scope == nil {
		return x.Address == y.Address
	}
	for _, access := range []*flow.Access{x, y} {
		for v := access.Address; v != v.Root(); v = v.Args[0] {
			if v.Op != flow.Member && (v.Op != flow.Offset || !Decidable(v.Args[1], scope)) {
				return false
			}
		}
	}
	s := a.newSearch(scope, nil)
	var differ poly.Formula
	if first != nil {
		one, other := s.of(first.Counter, 0), s.of(second.Counter, 1)
		differ = poly.Or(poly.Above(one, other), poly.Above(other, one))
	}
	return s.collisionHappens(Conflict{Store: x, Other: y}, differ)
}

// atStartOfRows keeps to the first iteration of each loop whose length is data, since the author may know it to be short.
func (p *prover) atStartOfRows(l, scope *flow.Loop, side int) poly.Formula {
	var firsts []poly.Formula
	for ; l != scope && scope.Encloses(l); l = l.Parent() {
		if l.Trips != nil && !Decidable(l.Trips, scope) {
			firsts = append(firsts, poly.Same(p.of(l.Counter, side), nil))
		}
	}
	return poly.And(firsts...)
}

// Certainly words a conflict that does happen.
func (c Conflict) Certainly() string {
	store, other := c.Store, c.Other
	if store == other {
		return fmt.Sprintf("different iterations write the same element as %s on line %d", Describe(store), store.Line())
	}
	if store.Address == other.Address && store.Line() == other.Line() {
		return fmt.Sprintf("different iterations update the same element as %s on line %d", Describe(store), store.Line())
	}
	verb := "read"
	if other.Store {
		verb = "written"
	}
	return fmt.Sprintf("%s, %s on line %d, is written by another iteration as %s on line %d",
		Describe(other), verb, other.Line(), Describe(store), store.Line())
}

// happens reports whether a statement has a solution at each of several choices of the sizes. It must
// not hinge on a free offset or stride, or on a row being long, which the author may know not to be so.
func (s *search) happens(statement func(*prover) poly.Formula, subscripts []poly.Atom) bool {
	p := s.prover
	if known := s.callersConstants(); len(known) > 0 {
		p = s.newProver(s.scope, flow.Algebra{ExpandFrom: 1, Resolve: true, Known: known})
	}
	formula := p.defined(statement(p), nil)
	var free []poly.Atom
	formula.Atoms(func(atom poly.Atom) {
		v := p.valueOf(atom)
		if v != nil && v.Varies == 0 && (v.Op == flow.Input || v.Op == flow.Load || v.Op == flow.Unsure || v.Op == flow.Named) {
			free = appendNew(free, atom)
		}
	})
	for _, atom := range subscripts {
		if slices.Contains(free, atom) && !slices.ContainsFunc(s.scope.Accesses, func(access *flow.Access) bool {
			return s.boundsMention(access, s.valueOf(atom)) || isDimension(access.Address, s.valueOf(atom), &s.algebra)
		}) {
			return false
		}
	}
	slices.Sort(free)
	const short = 6
	large := s.large
	choices := []func(rank int64, atom poly.Atom) int64{
		func(int64, poly.Atom) int64 { return large },
		func(rank int64, _ poly.Atom) int64 { return large + 7*rank },
		func(rank int64, _ poly.Atom) int64 { return large - 7*rank },
		func(_ int64, atom poly.Atom) int64 {
			if s.boundsInnerLoop(atom) {
				return short
			}
			return large
		},
	}
	for _, choose := range choices {
		fix := func(atom poly.Atom) poly.Poly {
			if rank := slices.Index(free, atom); rank >= 0 {
				return poly.Int(choose(int64(rank%16), atom))
			}
			return poly.Of(atom)
		}
		if !formula.Map(func(x poly.Poly) poly.Poly { return x.Map(fix) }).Solvable(&p.effort) {
			return false
		}
	}
	return true
}

func (s *search) boundsInnerLoop(atom poly.Atom) bool {
	for l := range s.scope.All() {
		if l != s.scope && slices.ContainsFunc(l.Limits, func(limit flow.Limit) bool { return s.of(limit.Gap, 0).Mentions(atom) }) {
			return true
		}
	}
	return false
}

func isDimension(address, size *flow.Value, algebra *flow.Algebra) bool {
	for v := address; v.Op == flow.Offset || v.Op == flow.Member; v = v.Args[0] {
		if v.Dim != nil && algebra.Of(v.Dim).Mentions(size.Atom()) {
			return true
		}
	}
	return false
}

// Footprint compares the bytes that one loop touches with given ranges.
type Footprint struct{ r *ranger }

// Footprint prepares to do so for the sizes at which all of a loop's loops run.
func (a *Analysis) Footprint(l *flow.Loop) Footprint {
	r := a.newRanger(l)
	r.requireAllRun([]*flow.Loop{l})
	return Footprint{r}
}

// Certain reports whether the indices alone decide that an access is made.
func (f Footprint) Certain(access *flow.Access) bool {
	scope := f.r.scope
	for point := access.Point; point.Loop.Depth >= scope.Depth; point = point.Loop.Point {
		fixedTest := slices.ContainsFunc(flow.Conjuncts(point.Guard), func(test *flow.Value) bool { return !test.VariesIn(scope) })
		if fixedTest || dependsOnData(point.Guard, scope) || dependsOnData(point.Loop.Cond, scope) || len(point.Loop.Exits) > 0 {
			return false
		}
	}
	return true
}

func (f Footprint) ends(m flow.Mapping) (start, end poly.Poly) {
	start = f.r.offset(m.Start, 0)
	return start, start.Plus(f.r.of(m.Bytes, 0))
}

// Leaves reports whether an access certainly goes outside a mapped range.
func (f Footprint) Leaves(access *flow.Access, m flow.Mapping) bool {
	r := f.r
	if !Decidable(access.Address, r.scope) || !Decidable(access.Guard, r.scope) {
		return false
	}
	start, end := f.ends(m)
	offset := r.offset(access.Address, 0)
	low, high, reached, _ := r.bounds(offset, r.reaching(access.Point))
	touches := []touch{{access, offset, offset}}
	return reached && (r.proves(start, low.Shift(1)) && r.attained(touches, start.Shift(-1), false) ||
		r.proves(high, end) && r.attained(touches, end, true))
}

// Overruns reports whether a mapped range certainly goes past the end of its array.
func (f Footprint) Overruns(m flow.Mapping) bool {
	_, end := f.ends(m)
	root := m.Start.Root()
	extent, known := f.r.Extent(root)
	return known && (root.Op == flow.Object || extent.Stated) && f.r.proves(end, f.r.of(extent.Bytes, 0).Shift(1))
}

// LeavesUnwritten reports whether the loop certainly never writes one end of a mapped range.
func (f Footprint) LeavesUnwritten(m flow.Mapping) bool {
	r := f.r
	var lows, highs []poly.Poly
	for _, access := range r.scope.Accesses {
		if !access.Store || access.Address.Root() != m.Start.Root() {
			continue
		}
		low, high, reached, _ := r.bounds(r.offset(access.Address, 0), r.reaching(access.Point))
		if !reached {
			return false
		}
		lows, highs = append(lows, low), append(highs, high.Plus(r.of(access.Bytes, 0)))
	}
	start, end := f.ends(m)
	return len(lows) > 0 && (r.proves(r.extreme(flow.Min, lows), start.Shift(1)) || r.proves(end, r.extreme(flow.Max, highs).Shift(1)))
}
