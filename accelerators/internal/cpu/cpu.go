// Package cpu models a multicore CPU running what an optimising compiler makes of OpenMP loops.
package cpu

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// Model bills all of the work to a CPU. Target regions run as host parallel loops.
func Model(m *cost.Machine, w *cost.Work, run cost.Run, bill *cost.Bill) {
	Host(m, w, run, bill, true)
}

// Host bills the loops that run on a CPU: all of them, or only those that are not offloaded.
func Host(m *cost.Machine, w *cost.Work, run cost.Run, bill *cost.Bill, all bool) {
	c := model{Machine: m, work: w, bill: bill, threads: float64(run.Threads)}
	if c.threads <= 0 {
		c.threads = m.Cores
	}
	bill.Scale = scaleOf(w.Toolchain)
	bill.Add(m, 0, call, 100/m.Clock)
	onHost := func(l *cost.Loop) bool { return all || !l.Offloaded }
	for i := range w.Loops {
		if l := &w.Loops[i]; onHost(l) && l.Iterations > 0 {
			c.loop(i, l)
		}
	}
	for _, fork := range w.Forks {
		if all || !w.Loops[fork.Loop].Offloaded && !fork.Offload {
			c.fork(fork)
		}
	}
	single, double := w.Flops(onHost)
	// Narrower reals fit more to a vector.
	if run.Precision > 0 {
		single *= run.Precision / 4
	}
	bill.Floor += single/m.FP32 + double/m.FP64
	if all {
		bill.Floor = max(bill.Floor, c.leastMemoryTime())
		if w.Footprint() > m.Memory {
			bill.Fit = cost.Streamed
			bill.Add(m, 0, swapping, (w.Footprint()-m.Memory)/diskBandwidth)
		}
	}
}

// diskBandwidth is assumed for data that is larger than the memory.
const diskBandwidth = 2e9

type model struct {
	*cost.Machine
	work    *cost.Work
	bill    *cost.Bill
	threads float64
}

func (c *model) leastMemoryTime() float64 {
	footprint := c.work.Footprint()
	if beyond := footprint - c.L3 - c.L2*c.Cores; beyond > 0 {
		return beyond / c.Bandwidth
	}
	return footprint / (c.Cores * c.Clock * 2 * cost.LineBytes)
}

// team is how the threads divide one loop.
type team struct {
	sharing *cost.Sharing
	threads float64
	// speedup is the loop's work over that of its busiest thread.
	speedup float64
	// busy is how many threads have work.
	busy float64
	// cores is speedup, less what threads lose by sharing a core.
	cores float64
	// crowding is how much of the machine the other threads take up, from 0 to 1.
	crowding float64
	// chunk is the number of iterations that a thread takes at a time.
	chunk float64
}

func (c *model) teamOf(s *cost.Sharing) team {
	if s == nil {
		return team{threads: 1, speedup: 1, busy: 1, cores: 1}
	}
	for s.Outer != nil {
		s = s.Outer // nested parallel regions get one thread
	}
	t := team{sharing: s, threads: c.threads}
	if s.Threads > 0 {
		t.threads = s.Threads
	}
	share := math.Ceil(s.Width / t.threads)
	t.chunk = share
	skew := staticSkew(s.Load, t.threads)
	if s.Chunk > 0 || s.Schedule != cost.Static {
		if t.chunk = max(s.Chunk, 1); s.Schedule == cost.Guided {
			t.chunk = max(t.chunk, share/4)
		}
		chunks := math.Ceil(s.Width / t.chunk)
		share = min(math.Ceil(chunks/t.threads)*t.chunk, s.Width)
		// Small chunks even the load out.
		skew = 1 + (skew-1)*min(t.threads/chunks, 1)
	}
	t.speedup = max(s.Width/share/skew, 1)
	hardware := c.Cores * c.ThreadsPerCore
	t.speedup *= min(hardware/t.threads, 1)
	running := min(t.threads, hardware)
	t.busy = min(running, math.Ceil(s.Width/t.chunk))
	t.cores = t.speedup * min(1, c.Cores*(1+siblingGain*(running/c.Cores-1)/max(c.ThreadsPerCore-1, 1))/running)
	t.cores = max(min(t.cores, t.speedup), min(t.speedup, 1))
	t.crowding = min((min(t.threads, math.Ceil(s.Width/t.chunk))-1)/max(c.Cores-1, 1), 1)
	return t
}

// siblingGain is what a core gains from running all of its hardware threads.
const siblingGain = 0.3

// staticSkew is the heaviest thread's load over the mean, when each takes a contiguous share.
func staticSkew(load [8]float64, threads float64) float64 {
	span, heaviest := max(int(math.Round(8/threads)), 1), 1.0
	for start := 0; start+span <= 8; start++ {
		sum := 0.0
		for _, x := range load[start : start+span] {
			sum += x
		}
		heaviest = max(heaviest, sum/float64(span))
	}
	if threads > 8 {
		heaviest += max(load[0]-load[1], load[7]-load[6], 0) / 2 * (1 - 8/threads)
	}
	return heaviest
}

func (c *model) loop(i int, l *cost.Loop) {
	t := c.teamOf(l.Sharing)
	if slices.ContainsFunc(l.Turns, func(turn cost.Turn) bool { return turn.Kind == cost.InOrder }) && t.chunk > 1 {
		// A thread gets no further than its first ordered block until the chunks before its own are done.
		t.speedup, t.cores = 1, 1
	} else if l.Serial > 0 {
		t.speedup, t.cores = min(t.speedup, 1/l.Serial), min(t.cores, 1/l.Serial)
	}
	line := &c.bill.Lines[i]
	line.Active, line.Idle = t.speedup, max(1-t.speedup/min(t.threads, c.Cores*c.ThreadsPerCore), 0)
	// Below these levels, a block's loops stay loops.
	chain := c.work.Toolchain
	switch {
	case l.Jammed && (chain.Level == toolchain.O3 || chain.Level == toolchain.O2 && !chain.GCC):
		if l.Innermost {
			c.jammed(i, l, t)
		}
	case c.movesInBulk(l, t):
		line.Lanes = c.vectorBytes() / 4
		c.bulk(i, l, t)
	default:
		v := c.vectorise(l, t)
		line.Lanes = 1 + (v.lanes-1)*v.share
		c.compute(i, l, t, v)
	}
	c.memory(i, l, t)
	c.contention(i, l, t)
	c.turns(i, l, t)
}

// declinedCycles is what a runtime takes to set up a team of one.
const declinedCycles = 2500

// overEmptyRegion is what Clang's shared loop costs over the empty region that "devices detect" times, as seen on zen3-2.
const overEmptyRegion = 1.45

func (c *model) fork(f cost.Fork) {
	if f.Declined {
		c.bill.Add(c.Machine, f.Loop, declined, f.Count*declinedCycles/c.Clock)
		return
	}
	threads := c.threads
	if f.Threads > 0 {
		threads = f.Threads
	}
	// Launch is the cost of a region on every core; a tree of threads makes it grow with the logarithm.
	launch := c.Launch
	if c.Timed {
		launch *= overEmptyRegion
	}
	scale := launch * f.Count * math.Log2(1+threads) / math.Log2(1+c.Cores)
	if threads == 1 {
		scale /= 4
	}
	if f.Starts {
		c.bill.Add(c.Machine, f.Loop, fork, scale/2)
		c.bill.Add(c.Machine, f.Loop, forkEach, launch*f.Count*threads/c.Cores/2)
	} else if !f.NoWait {
		c.bill.Add(c.Machine, f.Loop, barrier, scale/2)
	}
	c.bill.Add(c.Machine, f.Loop, reduce, scale/8*min(f.Reductions, 1+f.Reductions/4)+f.Count*threads*f.ReducedBytes/8/c.Clock)
	if s := f.Sharing; s != nil && s.Schedule != cost.Static && s.Outer == nil {
		chunks := math.Ceil(s.Width / max(s.Chunk, 1))
		if s.Schedule == cost.Guided {
			chunks = min(chunks, threads*math.Log2(2+chunks/threads))
		}
		c.bill.Add(c.Machine, f.Loop, dynamicStart, scale/2)
		c.bill.Add(c.Machine, f.Loop, chunk, f.Count*chunks/threads*1000/c.Clock)
		c.bill.Add(c.Machine, f.Loop, chunkContended, f.Count*chunks*(1-1/threads)*40/c.Clock)
	}
}
