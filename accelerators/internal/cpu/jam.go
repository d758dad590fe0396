package cpu

import (
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

const (
	// spareRegisters is how many vector registers can hold totals.
	spareRegisters = 12
	// totalLatency is that of the addition, or fused multiply-add, that each total waits for.
	totalLatency = 4
	// A loop of up to unrolledEarly trips is unrolled before it is vectorised. If its totals then do not fit, it takes spillCost times as long.
	unrolledEarly, spillCost = 16, 5
	// unfetchedCycles is the wait for a line of the shared cache that no prefetcher brings, besides its transfer.
	unfetchedCycles = 11
)

// jammed bills the innermost of some short loops that a compiler unrolls whole, and so turns into a block of registers.
func (c *model) jammed(i int, l *cost.Loop, t team) {
	block := []*cost.Loop{l}
	around := &c.work.Loops[l.Parent]
	for ; around.Jammed; around = &c.work.Loops[around.Parent] {
		block = append(block, around)
	}
	size := 1.0
	for _, jammed := range block {
		size *= jammed.Trips()
	}
	// A block that only updates one element is unrolled, and the loop around it then runs on vectors.
	along, lanes := l, c.jammedLanes(l, l)
	switch {
	case len(block) > 1:
	case lanes == 1:
		along, lanes = around, c.jammedLanes(l, around)
	case l.Trips() <= unrolledEarly:
		lanes = 1 // its totals become so many scalars, each a reduction of the loop around
	}
	inRegisters := size/lanes <= spareRegisters
	arithmetic, moves, waits := 0.0, 0.0, 0.0
	for op := range cost.Ops {
		for width, count := range l.Mix[op] {
			if op != cost.Index {
				arithmetic += count * cycles[op][width] / lanes
			}
		}
	}
	for j := range l.Streams {
		s := &l.Streams[j]
		if c.work.Arrays[s.Array].Local && s.Stores > 0 && inRegisters {
			continue
		}
		each := 0.5*s.Loads + s.Stores
		if s.Along(along.Depth) == cost.Unit || along != l {
			each /= lanes
		}
		for _, jammed := range block {
			if s.Along(jammed.Depth) == cost.Fixed && (s.Stores == 0 || lanes > 1) {
				each /= jammed.Trips() // one load serves them all
			}
		}
		moves += each
		waits += c.unfetched(s, block, around) / size
	}
	if !inRegisters && l.Trips() <= unrolledEarly {
		arithmetic *= spillCost
	}
	perCycle := l.Iterations / c.Clock / t.cores
	c.bill.Add(c.Machine, i, jamArithmetic, perCycle*arithmetic)
	c.bill.Add(c.Machine, i, jamIssue, perCycle*(moves+1/size))
	c.bill.Add(c.Machine, i, jamChain, perCycle*totalLatency/size)
	c.bill.Add(c.Machine, i, jamWait, perCycle*waits)
	c.bill.Lines[i].Lanes = lanes
}

// unfetched is the cycles that one pass through a block waits for a stream which the loop around it moves from row to row.
func (c *model) unfetched(s *cost.Stream, block []*cost.Loop, around *cost.Loop) float64 {
	if s.Along(around.Depth) < cost.Far {
		return 0
	}
	lines := s.Bytes / cost.LineBytes
	for _, jammed := range block {
		if s.Along(jammed.Depth) != cost.Fixed {
			lines *= jammed.Trips()
		}
	}
	return lines * unfetchedCycles * (cost.Miss(s.Range, c.L2) + 3*cost.Miss(s.Range, c.L3))
}

// jammedLanes is how many iterations of a block's loop, or of the one around it, run as one vector.
// Within a block, only totals in a row of their own are known not to alias.
func (c *model) jammedLanes(l, along *cost.Loop) float64 {
	widest := 4.0
	for j := range l.Streams {
		s := &l.Streams[j]
		pattern := s.Along(along.Depth)
		fits := c.work.Arrays[s.Array].Local
		if along != l {
			fits = pattern == cost.Unit && s.Along(l.Depth) == cost.Fixed && s.Offsets <= 1
		}
		if pattern > cost.Unit || s.Stores > 0 && !fits {
			return 1
		}
		widest = max(widest, min(s.Bytes, 8))
	}
	if l.Branches > 0 || l.ScalarCalls(c.work.Toolchain) > 0 {
		return 1
	}
	lanes := min(c.vectorBytes()/widest, along.Trips())
	if l.Mix.Between(cost.Compare, cost.Extreme)+l.Mix.Between(cost.Select, cost.Select) > 0 {
		return max(lanes/2, 1) // a block of minima is vectorised in some shapes only
	}
	return lanes
}
