package deps

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// block is a run of bytes that is certainly written, provided that each of counts is positive.
type block struct {
	start, length poly.Poly
	counts        []poly.Poly
	// at is the last of the stores.
	at flow.Point
}

// anyTime is later than every point.
const anyTime = math.MaxInt

// definiteStores lists the stores to a root as blocks, joining those that lie
// side by side and those in the two arms of an if.
func (p *prover) definiteStores(root *flow.Value, accesses []*flow.Access, before int) []block {
	var blocks []block
	for _, access := range accesses {
		if !access.Store || access.Address.Root() != root || access.Order >= before {
			continue
		}
		b := block{start: p.offset(access.Address, 0), length: p.of(access.Bytes, 0), at: access.Point}
		for joined := true; joined; {
			joined = false
			for _, other := range blocks {
				if merged, ok := join(other, b); ok {
					blocks, b, joined = append(blocks, b), merged, true
					break
				}
			}
		}
		blocks = append(blocks, b)
		if len(blocks) > 200 {
			blocks = blocks[100:]
		}
	}
	return blocks
}

func join(a, b block) (block, bool) {
	switch x, y := a.at.Guard, b.at.Guard; {
	case a.at.Loop != b.at.Loop:
	case x == y && a.start.Plus(a.length).Equal(b.start):
		b.start, b.length = a.start, a.length.Plus(b.length)
		return b, true
	case x == y && b.start.Plus(b.length).Equal(a.start):
		b.length = a.length.Plus(b.length)
		return b, true
	case a.start.Equal(b.start) && a.length.Equal(b.length):
		b.at.Guard = flow.Covering(x, y, b.at.Loop)
		if b.at.Guard != nil {
			return b, true
		}
	}
	return b, false
}

// widen extends a block over whole runs of its loops, out to those directly in outer. It fails if gaps remain.
func (p *prover) widen(b block, outer *flow.Loop) (block, bool) {
	var pending []*flow.Loop
	for ; b.at.Loop != outer; b.at.Loop, b.at.Guard = b.at.Loop.Parent(), b.at.Loop.Guard {
		l := b.at.Loop
		if !b.at.Guard.Is(1) || !l.Counted() || l.TestsLast() || len(l.Limits) != 1 || b.at.InTest {
			return b, false
		}
		pending = append(pending, l)
	}
	inner := func(atom poly.Atom) bool { v := p.valueOf(atom); return v != nil && v.Level() > outer.Depth }
	for len(pending) > 0 {
		next := slices.IndexFunc(pending, func(l *flow.Loop) bool {
			slope, _, linear := b.start.Linear(p.atom(l.Counter, 0))
			return linear && (len(slope) == 0 || p.equal(slope, b.length) || p.equal(slope.Scale(-1), b.length))
		})
		if next < 0 {
			return b, false
		}
		l := pending[next]
		pending = slices.Delete(pending, next, next+1)
		count := p.of(l.Trips, 0)
		if l.Limits[0].Step.Is(1) && l.Trips.Op != flow.Select {
			count = p.of(l.Limits[0].Gap, 0)
		}
		slope, rest, _ := b.start.Linear(p.atom(l.Counter, 0))
		b.counts = append(slices.Clip(b.counts), count)
		if count.Has(inner) {
			return b, false
		} else if len(slope) == 0 {
			continue
		}
		b.start = rest
		if !p.equal(slope, b.length) {
			b.start = rest.Plus(slope.Times(count.Shift(-1)))
		}
		b.length = b.length.Times(count)
	}
	return b, !b.start.Has(inner)
}

// equal compares polynomials, with named constants at their values.
func (p *prover) equal(x, y poly.Poly) bool { return len(p.resolved(x.Minus(y))) == 0 }

// resolved replaces named constants by their values.
func (p *prover) resolved(x poly.Poly) poly.Poly {
	for _, term := range x {
		for _, atom := range term.Mono[:term.Mono.Degree()] {
			if v := p.valueOf(atom); v != nil {
				if c, constant := v.Constant(); constant {
					x = x.Substitute(atom, poly.Int(c))
				}
			}
		}
	}
	return x
}

// covered reports whether a load reads only what stores among accesses have written since an iteration of within began.
func (p *prover) covered(load *flow.Access, accesses []*flow.Access, within *flow.Loop, given poly.Formula) bool {
	start := p.offset(load.Address, 0)
	end := start.Plus(p.of(load.Bytes, 0))
	missed := []poly.Formula{given, p.inBounds(load, 0), p.at(load.Point, 0)}
	miss := func(b block) {
		ways := []poly.Formula{poly.Above(b.start, start), poly.Above(end, b.start.Plus(b.length))}
		for _, count := range b.counts {
			ways = append(ways, poly.AtLeast(nil, count))
		}
		missed = append(missed, poly.Or(ways...))
	}
	// guardIn is the condition under which an iteration of l, a loop around the load, reaches it.
	guardIn := func(l *flow.Loop) *flow.Value {
		point := load.Point
		for point.Loop != l {
			point = point.Loop.Point
		}
		return point.Guard
	}
	root := load.Address.Root()
	for _, b := range p.definiteStores(root, accesses, load.Order) {
		shared := b.at.Loop
		for !shared.Encloses(load.Loop) {
			shared = shared.Parent()
		}
		if b, dense := p.widen(b, shared); dense && within.Encloses(shared) && flow.Implies(guardIn(shared), b.at.Guard) {
			miss(b)
		}
	}
	// Earlier iterations of an inner loop around the load count too, as in pw[k] = pw[k-1] * x.
	for _, b := range p.definiteStores(root, accesses, anyTime) {
		l := b.at.Loop
		slope, rest, _ := b.start.Linear(p.atom(l.Counter, 0))
		if l != within && within.Encloses(l) && l.Encloses(load.Loop) && b.at.Guard.Is(1) && p.equal(slope, b.length) &&
			!rest.Has(func(atom poly.Atom) bool { v := p.valueOf(atom); return v == nil || v.VariesIn(l) }) {
			miss(block{start: rest, length: b.length.Times(p.of(l.Counter, 0))})
		}
	}
	return p.defined(poly.And(missed...), nil).Map(p.resolved).Impossible(&p.effort)
}
