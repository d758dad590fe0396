package cpu

import (
	"math"

	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// vectors is how a loop runs on vectors.
type vectors struct {
	lanes float64
	// share is the fraction of the iterations that run as vectors.
	share float64
	cost.Vectors
}

// vectorBytes is the width that the toolchain uses. Processors with narrow vectors have no older set to fall back on.
func (c *model) vectorBytes() float64 {
	if c.work.Toolchain.Instructions >= toolchain.SSE4 {
		return min(c.VectorBytes, 16)
	}
	return c.VectorBytes
}

func (c *model) vectorise(l *cost.Loop, t team) vectors {
	v := vectors{lanes: 1, Vectors: c.work.Vectorise(l)}
	if v.Hindrance != cost.Unhindered {
		return v
	}
	v.lanes = c.vectorBytes() / v.Widest
	trips := l.Trips()
	if t.sharing != nil && l.Depth == t.sharing.Last() {
		trips = min(trips, t.chunk)
	}
	// Clang unrolls a small body four vectors at a time, and GCC follows up with half a vector. The rest runs one iteration at a time.
	block := v.lanes
	switch {
	case c.work.Toolchain.GCC:
		block = max(block/2, 2)
	case v.Size < 12:
		block *= 4
	case v.Size < 24:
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

// pipes gives how many operations on reals a core starts in a cycle. One that splits its widest vectors still has two for narrower work.
func (c *model) pipes() (scalar, vector float64) {
	widest := min(c.FP64/(c.Cores*c.Clock*c.VectorBytes/4), 4)
	scalar = max(widest, min(2*widest, 2))
	return scalar, min(widest*c.VectorBytes/c.vectorBytes(), scalar)
}

const smallCallCycles = 6

// window is the number of instructions over which a core overlaps independent work.
const window = 120

func (c *model) compute(i int, l *cost.Loop, t team, v vectors) {
	perCycle := l.Iterations / c.Clock / t.cores
	scalar := 1 - v.share
	// add charges work that vectors speed up, and the part of it that other threads slow down.
	add := func(item, vectorItem cost.Item, amount, vectorAmount float64) {
		if v.Awkward {
			c.bill.Add(c.Machine, i, awkwardItems[item.Term()], perCycle*amount*v.share)
		}
		c.bill.Add(c.Machine, i, item, perCycle*amount*scalar)
		c.bill.Add(c.Machine, i, vectorItem, perCycle*vectorAmount*v.share/v.lanes)
		c.bill.Add(c.Machine, i, crowdedItems[item.Term()], perCycle*(amount*scalar+vectorAmount*v.share/v.lanes)*t.crowding)
	}
	scalarPipes, vectorPipes := c.pipes()
	instructions := 1.0
	for op := range cost.Ops {
		for width, count := range l.Mix[op] {
			if count == 0 {
				continue
			}
			if instructions += count; cost.IsCall(op, c.work.Toolchain) {
				add(smallCall, smallCall, count*smallCallCycles, 0)
				continue
			}
			amount := count * cycles[op][width]
			if op <= cost.Convert {
				add(scalarItems[op][width], vectorItems[op], amount*2/scalarPipes, amount*2/vectorPipes)
			} else {
				add(scalarItems[op][width], vectorItems[op], amount, amount*max(2/vectorPipes, 1))
			}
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
	if l.Unrolled > 0 {
		c.bill.Add(c.Machine, i, unrolledScalar, perCycle*v.share*instructions/20)
	}
	if v.InOrder {
		c.bill.Add(c.Machine, i, inOrderLane, perCycle*v.share)
	}
	if c.work.Toolchain.Level == toolchain.O0 {
		c.bill.Add(c.Machine, i, unoptimised, perCycle*l.Nodes*0.3)
		c.bill.Add(c.Machine, i, spilled, perCycle*(2+min(l.Chain.Total(), 5)))
	}
	c.loopOverheads(i, l, t, v)
	c.chains(i, l, t, v, instructions)
}

// movesInBulk reports whether a compiler replaces a loop by a call of memset or memcpy.
func (c *model) movesInBulk(l *cost.Loop, t team) bool {
	divided := t.sharing != nil && l.Depth == t.sharing.Last() && (t.sharing.Collapse > 1 || t.sharing.Chunk > 0 || t.sharing.Schedule != cost.Static)
	return l.Obstacles&cost.OnlyMoves != 0 && l.Innermost && c.work.Toolchain.Level <= toolchain.O2 && !divided
}

func (c *model) bulk(i int, l *cost.Loop, t team) {
	const bytesPerCycle, callCycles = 24, 12
	for j := range l.Streams {
		s := &l.Streams[j]
		c.bill.Add(c.Machine, i, bulkMove, l.Iterations*s.Stores*s.Bytes/bytesPerCycle/c.Clock/t.cores)
		c.bill.Add(c.Machine, i, bulkCall, l.Entries*s.Stores*callCycles/c.Clock/t.cores)
	}
}

// learntSurprises is about how many unlikely outcomes a branch predictor can remember.
const learntSurprises = 3000

// unlearnt is the share of a call's unlikely outcomes that stay surprises. A predictor learns a short sequence that every call repeats.
func unlearnt(outcomes float64, t team) float64 {
	load := math.Pow(outcomes/t.speedup/learntSurprises, 2)
	return load / (load + 1)
}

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
	if l.Obstacles&cost.ClobbersBounds != 0 && t.sharing != nil && !c.work.Toolchain.GCC {
		c.bill.Add(c.Machine, i, reload, perIteration*0.5*float64(len(l.Streams)))
	}
	c.bill.Add(c.Machine, i, surprise, perIteration*(1-v.share)*l.Surprises*18*unlearnt(l.DistinctSurprises, t))
	c.bill.Add(c.Machine, i, learntSurprise, perIteration*(1-v.share)*l.Surprises*2)
	missed := unlearnt(l.DistinctChoices, t)
	for kind, choices := range l.Choices {
		c.bill.Add(c.Machine, i, choiceItems[kind], perIteration*(1-v.share)*choices*6*missed)
	}
}

func (c *model) chains(i int, l *cost.Loop, t team, v vectors, instructions float64) {
	perCycle := l.Iterations / c.Clock / t.speedup
	// The chains of short loops overlap from one entry to the next, unless they are one chain.
	exposed := 1.0
	if !l.ChainContinues && l.Depth > 1 {
		length := l.Trips() * instructions
		exposed = length / (length + window)
	}
	// Clang keeps several vectors of partial totals, and GCC one.
	if partials := map[bool]float64{false: 2, true: 1}[c.work.Toolchain.GCC]; !v.InOrder {
		exposed *= 1 - v.share + v.share/v.lanes/partials
	}
	for k, latency := range [...]float64{l.Chain.Add, l.Chain.Multiply, l.Chain.Slow, l.Chain.Integer, l.Chain.Memory} {
		c.bill.Add(c.Machine, i, chainItems[k], perCycle*exposed*latency)
	}
	// A long path through one iteration overlaps only with the few others that the window holds.
	inFlight := 1 + window/(instructions+25*l.Mix.Between(cost.Exp, cost.Call))
	c.bill.Add(c.Machine, i, path, perCycle*l.Path.Total()/inFlight*(1-v.share+v.share/v.lanes))
}
