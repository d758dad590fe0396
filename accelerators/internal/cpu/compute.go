package cpu

import (
	"math"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// vectors is how a loop runs on vectors.
type vectors struct {
	lanes float64
	// share is the fraction of the iterations that run as vectors.
	share float64
	// awkward is the fraction of those for which a compiler may well decide against it.
	awkward bool
}

// vectorise follows the rules of a compiler without fast-math.
func (c *model) vectorise(l *cost.Loop, t team) vectors {
	v := vectors{lanes: 1}
	blocked := cost.EarlyExit | cost.Recurrence | cost.MemoryDependence | cost.Switch | cost.Atomics | cost.RealReduction | cost.Uncheckable | cost.MaskedNarrow
	if l.Simd {
		blocked &^= cost.RealReduction | cost.Uncheckable
	}
	innermostShared := t.sharing != nil && l.Depth == t.sharing.Last()
	// sqrt must be able to set errno; a collapsed index is recovered by division.
	if l.Depth == 0 || !l.Innermost || l.Obstacles&blocked != 0 || l.Mix.Between(cost.Sqrt, cost.Call) > 0 || innermostShared && t.sharing.Collapse > 1 {
		return v
	}
	widest, straight, scattered := 1.0, 0.0, 0.0
	if l.Mix.Between(cost.Add, cost.ConstDivide) > 0 {
		widest = 4
	}
	for op := range cost.Convert {
		if l.Mix[op][1] > 0 {
			widest = 8
		}
	}
	for i := range l.Streams {
		s := &l.Streams[i]
		switch pattern := s.Along(l.Depth); {
		case pattern == cost.Fixed:
			continue
		case pattern == cost.Unit:
			straight += s.Loads + s.Stores
		case pattern == cost.Near && s.Wobbly>>l.Depth&1 == 0 && s.Strides[l.Depth] <= 8*s.Bytes:
			v.awkward = true
		default:
			scattered += s.Loads + 2*s.Stores
		}
		widest = max(widest, min(s.Bytes, 8))
	}
	// Gathering element by element pays only where there is much arithmetic to share.
	if scattered > 0 && !l.Simd && 3*scattered > l.Mix.Between(cost.Add, cost.ConstDivide)+4*l.Mix.Of(cost.Divide)+straight/2 {
		return v
	}
	v.awkward = v.awkward || scattered > 0 || l.Obstacles&(cost.MaskedStore|cost.MaskedLoad) != 0
	v.lanes = c.VectorBytes / widest
	trips := l.Trips()
	if innermostShared {
		trips = min(trips, t.chunk)
	}
	// A small body is unrolled four vectors at a time, and what is left over runs one iteration at a time.
	block := v.lanes
	if size := l.Mix.Between(cost.Add, cost.Divide) + straight; size < 12 {
		block *= 4
	} else if size < 24 {
		block *= 2
	}
	if v.share = math.Floor(trips/block) * block / max(trips, 1); l.Uneven {
		v.share = max(trips-block/2, trips*trips/(4*block)*math.Min(1, block/trips)) / max(trips, 1)
		v.share = min(v.share, 1)
	}
	return v
}

// cycles is each operation's cost on a core with two vector pipes, for a scalar of 32 or 64 bits.
var cycles = cost.Mix{
	cost.Add: {0.5, 0.5}, cost.Multiply: {0.5, 0.5}, cost.MultiplyAdd: {0.5, 0.5}, cost.Compare: {0.5, 0.5}, cost.Extreme: {1.2, 1.2},
	cost.Round: {1, 1}, cost.Convert: {1, 1}, cost.Select: {0.6, 0.6}, cost.Integer: {0.3, 0.3}, cost.IntMultiply: {1, 1},
	cost.ConstDivide: {1.8, 2}, cost.Index: {0.08, 0.08}, cost.Divide: {3.5, 4.5}, cost.Sqrt: {4.5, 8}, cost.IntDivide: {6, 8},
	cost.Exp: {14, 20}, cost.Log: {16, 22}, cost.Trig: {20, 45}, cost.Pow: {30, 60}, cost.Hyperbolic: {60, 60}, cost.InverseTrig: {60, 70},
	cost.Root: {50, 60}, cost.Erf: {50, 50}, cost.Remainder: {40, 60}, cost.RoundCall: {12, 12}, cost.Call: {100, 100},
}

// window is the number of instructions over which a core overlaps independent work.
const window = 120

func (c *model) compute(i int, l *cost.Loop, t team, v vectors) {
	perCycle := l.Iterations / c.Clock / t.cores
	scalar := 1 - v.share
	// add charges work that vectors speed up, and the part of it that other threads slow down.
	add := func(item, vectorItem cost.Item, amount, vectorAmount float64) {
		if v.awkward {
			c.bill.Add(c.Machine, i, awkwardItems[item.Term()], perCycle*amount*v.share)
		}
		c.bill.Add(c.Machine, i, item, perCycle*amount*scalar)
		c.bill.Add(c.Machine, i, vectorItem, perCycle*vectorAmount*v.share/v.lanes)
		c.bill.Add(c.Machine, i, crowdedItems[item.Term()], perCycle*(amount*scalar+vectorAmount*v.share/v.lanes)*t.crowding)
	}
	pipes := c.FP64 / (c.Cores * c.Clock * c.VectorBytes / 4)
	instructions := 1.0
	for op := range cost.Ops {
		for width, count := range l.Mix[op] {
			if count == 0 {
				continue
			}
			amount := count * cycles[op][width]
			if op <= cost.Convert {
				amount *= 2 / min(pipes, 4)
			}
			add(scalarItems[op][width], vectorItems[op], amount, amount)
			instructions += count
		}
	}
	reals := l.Mix.Between(cost.Add, cost.Convert)
	add(realIssue, vectorIssue, reals/4, reals/4)
	for j := range l.Streams {
		s := &l.Streams[j]
		pattern := s.Along(l.Depth)
		if c.work.Arrays[s.Array].Local && pattern > cost.Unit {
			pattern = cost.Near
		}
		spread := 1.0
		if pattern > cost.Unit {
			spread = v.lanes // each element is moved on its own
		}
		add(loadItems[pattern], vectorLoadItems[pattern], s.Loads*0.4, s.Loads*0.4*spread)
		add(storeItems[pattern], vectorStoreItems[pattern], s.Stores*0.7, s.Stores*0.7*spread)
		instructions += s.Loads + s.Stores
	}
	add(iteration, vectorIssue, 0.4, 0.2)
	add(branch, vectorIssue, l.Branches*0.6, l.Branches)
	c.loopOverheads(i, l, t, v)
	c.chains(i, l, t, v, instructions)
}

// learntSurprises is about how many unlikely outcomes a branch predictor can remember.
const learntSurprises = 3000

func (c *model) loopOverheads(i int, l *cost.Loop, t team, v vectors) {
	if l.Depth == 0 {
		return
	}
	perEntry, perIteration := l.Entries/c.Clock/t.cores, l.Iterations/c.Clock/t.cores
	if t.sharing == nil || l.Depth > t.sharing.Last() {
		c.bill.Add(c.Machine, i, entry, perEntry*3)
		if v.lanes > 1 {
			c.bill.Add(c.Machine, i, vectorEntry, perEntry*(2+float64(len(l.Streams))))
		}
		if l.Trips() > 24 || l.Uneven {
			c.bill.Add(c.Machine, i, exitSurprise, perEntry*10)
		}
	} else if l.Depth == t.sharing.Last() {
		c.bill.Add(c.Machine, i, uncollapse, perIteration*6*float64(t.sharing.Collapse-1))
	}
	if l.Obstacles&cost.ClobbersBounds != 0 && t.sharing != nil {
		c.bill.Add(c.Machine, i, reload, perIteration*0.5*float64(len(l.Streams)))
	}
	// A predictor learns a short sequence of outcomes that every call repeats.
	load := math.Pow(l.DistinctSurprises/t.speedup/learntSurprises, 2)
	c.bill.Add(c.Machine, i, surprise, perIteration*(1-v.share)*l.Surprises*18*load/(load+1))
	c.bill.Add(c.Machine, i, learntSurprise, perIteration*(1-v.share)*l.Surprises*2)
}

func (c *model) chains(i int, l *cost.Loop, t team, v vectors, instructions float64) {
	perCycle := l.Iterations / c.Clock / t.speedup
	// The chains of short loops overlap from one entry to the next, unless they are one chain.
	exposed := 1.0
	if !l.ChainContinues && l.Depth > 1 {
		length := l.Trips() * instructions
		exposed = length / (length + window)
	}
	exposed *= 1 - v.share + v.share/v.lanes/2
	for k, latency := range [...]float64{l.Chain.Add, l.Chain.Multiply, l.Chain.Slow, l.Chain.Integer, l.Chain.Memory} {
		c.bill.Add(c.Machine, i, chainItems[k], perCycle*exposed*latency)
	}
	// A long path through one iteration overlaps only with the few others that the window holds.
	inFlight := 1 + window/(instructions+25*l.Mix.Between(cost.Exp, cost.Call))
	c.bill.Add(c.Machine, i, path, perCycle*l.Path.Total()/inFlight*(1-v.share+v.share/v.lanes))
}
