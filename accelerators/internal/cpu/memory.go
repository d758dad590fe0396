package cpu

import (
	"math"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// The entries of a core's two translation buffers.
const (
	nearPages = 64
	farPages  = 2048
)

// levels is the number of capacities at which traffic is measured: L1, L2, and
// three parts of L3, since a program seldom has all of that to itself.
const levels = 5

func (c *model) memory(i int, l *cost.Loop, t team) {
	capacities := [levels]float64{c.L1, c.L2 * 0.8, c.L2 + c.L3/8, c.L2 + c.L3/2, c.L2 + c.L3*1.5}
	// perByte is what a level adds to the cost of a byte, for one core.
	perByte := [levels]float64{
		1 / (cost.L2BytesPerCycle * c.Clock),
		1 / (cost.L3BytesPerCycle * c.Clock),
		0.25 / c.CoreBandwidth,
		0.25 / c.CoreBandwidth,
		0.25 / c.CoreBandwidth,
	}
	active := min(t.threads, max(t.speedup, 1)/max(1-c.bill.Lines[i].Idle, 0.5))
	for j := range l.Reuse {
		r := &l.Reuse[j]
		if r.Cold {
			c.coldMisses(i, l, r, t)
		}
		outside := t.sharing != nil && r.Depth < t.sharing.Depth
		for level, capacity := range capacities {
			private := level < 2
			missed := r.Missed(capacity, 1)
			switch {
			case t.sharing == nil:
			case outside && private:
				missed = r.Missed(capacity, active)
			case outside:
				missed = r.Missed(capacity+c.L2*(active-1), 1)
			case !private:
				missed = r.Missed(capacity+c.L2*(active-1), 1/active)
			}
			if missed < 1e-4 {
				continue
			}
			share := missed / t.speedup
			if outside && r.Replicated && private {
				share = missed
			}
			latencyBound := 1.0
			if r.Pattern != cost.Unit && !private {
				latencyBound = c.Latency * c.CoreBandwidth / cost.LineBytes / 8
			}
			c.bill.Add(c.Machine, i, trafficItems[level][patternIndex(r.Pattern)], r.Bytes*share*perByte[level]*latencyBound)
			c.bill.Add(c.Machine, i, writebackItems[level], r.Written*share*perByte[level]/2)
			if !private {
				c.bill.Add(c.Machine, i, socketItems[level-2], (r.Bytes+r.Written)*missed/c.Bandwidth/3)
			}
		}
		pages := r.PageDistance
		if outside {
			pages /= active
		}
		if r.Pattern != cost.Unit {
			c.bill.Add(c.Machine, i, nearTranslation, r.Pages*cost.Miss(pages, nearPages)*2/c.Clock/t.speedup)
			c.bill.Add(c.Machine, i, farTranslation, r.Pages*cost.Miss(pages, farPages)*15/c.Clock/t.speedup)
		}
		if outside && active > 1 {
			c.moved(i, r, t, active)
		}
	}
	for j := range l.Streams {
		if s := &l.Streams[j]; s.Chased {
			latency := 12/c.Clock*cost.Miss(s.Range, c.L1) + 40/c.Clock*cost.Miss(s.Range, c.L2) + c.Latency*cost.Miss(s.Range, c.L3/2)
			c.bill.Add(c.Machine, i, chase, l.Iterations*s.Loads*latency/t.speedup)
		}
	}
}

func patternIndex(p cost.Pattern) int {
	return max(int(p)-int(cost.Near), 0)
}

// moved charges for data that sits in another core's cache when a thread needs it.
func (c *model) moved(i int, r *cost.Reuse, t team, active float64) {
	perLine := c.Latency / 8 / cost.LineBytes
	cached := 1 - r.Missed(c.L2+c.L3/active/4, active)
	if r.Exchanged {
		c.bill.Add(c.Machine, i, exchanged, r.Bytes*cached*perLine*(1-1/active))
	} else if t.sharing.Schedule != cost.Static && !r.Replicated {
		c.bill.Add(c.Machine, i, migrated, (r.Bytes/4+r.Written)*cached*perLine/t.speedup)
	}
}

// contention charges for atomics, and for lines that several threads write.
func (c *model) contention(i int, l *cost.Loop, t team) {
	for j := range l.Streams {
		s := &l.Streams[j]
		item := atomicInteger
		if s.Real {
			item = atomicReal
		}
		c.bill.Add(c.Machine, i, item, l.Iterations*s.Atomics*15/c.Clock/t.speedup)
		if s.ThreadStride > 0 {
			c.neighbours(i, l, s, t)
			continue
		}
		if t.sharing == nil || t.speedup <= 1 || s.Stores == 0 || c.work.Arrays[s.Array].Local {
			continue
		}
		shared, lines := min(t.sharing.Depth, l.Depth), max(s.Range/cost.LineBytes, 1)
		bounce := l.Iterations * c.Latency * (1 - 1/t.threads)
		if s.Scattered != 0 || s.Strides[shared] == 0 {
			// Any thread may want any line: each access moves one, and few lines make the threads queue.
			c.bill.Add(c.Machine, i, atomicMoved, bounce*s.Atomics/t.speedup*(1-cost.Miss(s.Range, c.L2*t.threads*4))/2)
			c.bill.Add(c.Machine, i, atomicQueued, bounce*s.Atomics/math.Sqrt(lines)/2)
			c.bill.Add(c.Machine, i, scatterShared, bounce*(s.Stores-s.Atomics)/t.speedup*(1-cost.Miss(s.Range, c.L2*t.threads*4))/16)
			continue
		}
		piece := s.Strides[shared] * t.chunk
		if t.sharing.Collapse > 1 {
			piece = s.Strides[min(t.sharing.Last(), l.Depth)] * t.chunk
		}
		// Only stores that go to new lines fetch them, and of those, only the ones at a piece's edge are shared.
		fetches := s.Stores / s.Offsets
		if inner := s.Along(l.Depth); inner <= cost.Near {
			fetches *= max(s.Strides[l.Depth]/cost.LineBytes, min(1/max(l.Trips(), 1), 1), min(s.Bytes/piece, 1))
		}
		c.bill.Add(c.Machine, i, falseSharing, bounce*fetches*min(cost.LineBytes/piece, 1)/t.speedup/8)
		c.bill.Add(c.Machine, i, prefetchSharing, bounce*fetches*min(16*cost.LineBytes/piece, 1)/t.speedup/32)
	}
}

// cachedLatency is that of the last cache, as a share of the memory's.
const cachedLatency = 0.15

// coldMisses charges a wait for each piece that a call is the first to touch. Only those within the window overlap.
func (c *model) coldMisses(i int, l *cost.Loop, r *cost.Reuse, t team) {
	loads, stores := l.Accesses()
	inFlight := 1 + window/(2*(l.Mix.Between(0, cost.Call)+loads+stores)+window/8)
	wait := c.Latency * (cachedLatency*r.Missed(c.L2, 1) + r.Missed(c.L3/2, 1) + cost.Miss(r.PageDistance, farPages)/2)
	c.bill.Add(c.Machine, i, coldMiss, r.Pages*wait/inFlight/t.speedup)
}
