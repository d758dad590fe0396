package kernel

import (
	"math"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// nominal is what the graph predictor scales: each kind of node's execution
// count, over the device's headline rate for it. It has no fitted constant, and
// knows nothing of vectorisation, coalescing or occupancy.
func (c *Case) nominal() []cost.Line {
	lines := make([]cost.Line, len(c.Work.Loops))
	lines[0].Terms[cost.Overhead] = 50e-9
	if c.Machine.Class.Ported() {
		lines[0].Terms[cost.Overhead] = c.Machine.Launch
	}
	for i := range c.Work.Loops {
		if c.Work.Loops[i].Iterations > 0 {
			c.nominalLoop(i, &lines[i].Terms)
		}
	}
	for _, f := range c.Work.Forks {
		l, terms := &c.Work.Loops[f.Loop], &lines[f.Loop].Terms
		m := c.runner(l)
		if m.Class.Ported() {
			continue
		}
		terms[cost.Overhead] += f.Count * m.Launch
		terms[cost.ReductionTerm] += f.Count * min(f.Reductions, 1) * max(m.Reduction, m.Launch/8)
		if s := f.Sharing; s != nil && s.Schedule != cost.Static {
			terms[cost.Scheduling] += f.Count * math.Ceil(s.Width/max(s.Chunk, 1)) * (40 + 1000/c.threads(l)) / m.Clock
		} else if s != nil {
			terms[cost.Scheduling] += f.Count * s.Teams * (200 + s.TeamSize) / m.Cores / m.Clock
		}
	}
	for _, t := range c.Work.Transfers {
		if m, terms := c.Machine, &lines[t.Loop].Terms; m.Class == cost.GPU {
			for _, copied := range [...]bool{t.To, t.From} {
				if copied {
					terms[cost.Copying] += t.Count * (m.LinkLatency + t.Bytes/m.Pageable)
				}
			}
			terms[cost.Allocation] += t.Count * m.LinkLatency
		}
	}
	return lines
}

func (c *Case) nominalLoop(i int, terms *[cost.Terms]float64) {
	l := &c.Work.Loops[i]
	m := c.runner(l)
	// lanes is how many iterations the device can work on at once, and width how many the code offers.
	lanes, width := m.FP32/m.Clock/2, 1.0
	switch {
	case m.Class.Ported():
		_, width = c.Work.Freedom(i)
	case l.Sharing != nil && m.Class == cost.CPU:
		chunk := max(l.Sharing.Chunk, 1)
		lanes, width = c.threads(l), l.Sharing.Width/min(math.Ceil(math.Ceil(l.Sharing.Width/chunk)/c.threads(l))*chunk, l.Sharing.Width)
	case l.Sharing != nil:
		width = l.Sharing.Width
		if l.Sharing.Teams > 0 {
			width = min(width, l.Sharing.Teams*max(l.Sharing.TeamSize, 32))
		}
	}
	loads, stores := l.Accesses()
	cycle := l.Iterations / min(lanes, width) / m.Clock
	reals, divisions, calls := l.Mix.Between(cost.Add, cost.Convert), l.Mix.Between(cost.Divide, cost.IntDivide), l.Mix.Between(cost.Exp, cost.Call)
	others := 1 + l.Mix.Between(cost.Select, cost.ConstDivide) + loads + stores
	terms[cost.Arithmetic], terms[cost.Issue], terms[cost.Division] = cycle*reals/2, cycle*others/2, cycle*divisions*5
	terms[cost.Library], terms[cost.Branching] = cycle*calls*30, cycle*l.Surprises*10
	terms[cost.ChainTerm], terms[cost.MemoryTerm] = cycle*l.Chain.Total(), l.Beyond(m.L3/2)/max(m.Bandwidth, m.L3Bandwidth/1e4)
	switch m.Class {
	case cost.CPU:
		terms[cost.Cache] = l.Beyond(m.L2) / min(lanes, width) / m.CoreBandwidth / 4
	case cost.GPU:
		terms[cost.Arithmetic] += l.Iterations * l.Mix.Flops(1) / m.FP64
		terms[cost.ChainTerm] = l.Iterations / min(width, m.Cores*m.ThreadsPerCore) * (4*(reals+others) + 60*(divisions+calls) + 40*loads) / m.Clock
	default:
		c.nominalPort(i, width, terms)
	}
	for j := range l.Streams {
		s := &l.Streams[j]
		if m.Class == cost.GPU && l.Sharing != nil {
			terms[cost.Cache] += l.Iterations * (s.Loads + s.Stores) * min(max(s.Strides[min(l.Sharing.Last(), l.Depth)], 1), 32) / m.L3Bandwidth
		}
		terms[cost.Contention] += cycle * s.Atomics * 30
		if width > 1 && m.Class == cost.CPU {
			terms[cost.Contention] += cycle * s.Stores / 20
		}
	}
}

func (c *Case) nominalPort(i int, width float64, terms *[cost.Terms]float64) {
	l, m := &c.Work.Loops[i], c.Machine
	terms[cost.ChainTerm] = l.Iterations / width * (20 + l.Chain.Total()) / m.Clock
	terms[cost.MemoryTerm] = 0
	if m.Bandwidth > 0 {
		terms[cost.MemoryTerm] = c.Work.Staged(i, m.L3, m.Class == cost.TPU) / m.Bandwidth
	}
	for j := range l.Streams {
		s := &l.Streams[j]
		terms[cost.Cache] += l.Iterations * (s.Loads + s.Stores) * s.Bytes / m.L3Bandwidth
		if s.Scattered != 0 {
			terms[cost.Cache] += l.Iterations * (s.Loads + s.Stores) / math.Sqrt(m.Cores) / m.Clock
		}
	}
}
