package cpu

import (
	"math"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// turnCost is the cycles that a turn takes with no rival, and the share of the memory's latency that it takes when two threads want it.
type turnCost struct {
	item            cost.Item
	cycles, handing float64
}

// turnCosts comes from scripts/time-constructs.py, with GCC's runtime on two cores.
var turnCosts = [...]turnCost{
	cost.OwnAtomic:     {item("own_atomic", cost.Contention), 6, 0},
	cost.IntegerAtomic: {item("shared_integer", cost.Contention), 6, 0.035},
	cost.RealAtomic:    {item("shared_real", cost.Contention), 12, 0.1},
	cost.Critical:      {item("critical", cost.Contention), 25, 0.25},
	cost.InOrder:       {item("ordered", cost.Contention), 50, 0.6},
	cost.LibraryLock:   {item("library_lock", cost.Contention), 0, 0.6},
	cost.LibraryState:  {item("library_state", cost.Contention), 0, 0.08},
}

var neighbourLine = item("neighbour_line", cost.Contention)

// neighbourHanding is the share of the latency for each store to a line that other threads write too. Stores in a row hide most of it.
const neighbourHanding = 0.024

// rivals gives how many threads are in a loop at once, and how many iterations they make in all.
func (c *model) rivals(l *cost.Loop, t team) (threads, iterations float64) {
	if l.Replicated {
		return min(c.threads, c.Cores*c.ThreadsPerCore), l.Iterations * c.threads
	}
	return t.busy, l.Iterations
}

// rivalry scales what two threads pay for a line that both want. Its growth with more of them is a guess.
func rivalry(threads float64) float64 { return 2 * (1 - 1/threads) * math.Sqrt(threads/2) }

// turns charges for locks and atomics on shared variables, which no number of threads speeds up.
func (c *model) turns(i int, l *cost.Loop, t team) {
	threads, iterations := c.rivals(l, t)
	for _, turn := range l.Turns {
		price, count := turnCosts[turn.Kind], iterations*turn.Count
		handings := count
		if turn.Kind == cost.InOrder {
			handings /= max(t.chunk, 1)
		}
		c.bill.Add(c.Machine, i, price.item, count*price.cycles/c.Clock/threads+handings*price.handing*c.Latency*rivalry(threads))
	}
}

// neighbours charges for a place that each thread picks by its number, if those of several lie in one line.
func (c *model) neighbours(i int, l *cost.Loop, s *cost.Stream, t team) {
	threads, iterations := c.rivals(l, t)
	sharers := min(cost.LineBytes/s.ThreadStride, threads)
	if sharers > 1 && !c.keptInRegister(l, s) {
		c.bill.Add(c.Machine, i, neighbourLine, iterations*s.Stores*neighbourHanding*c.Latency*rivalry(sharers)*sharers/threads)
	}
}

// keptInRegister reports whether a compiler stores a fixed element only once, after the loop.
func (c *model) keptInRegister(l *cost.Loop, s *cost.Stream) bool {
	return s.Along(l.Depth) == cost.Fixed && s.Atomics == 0 && l.Obstacles&cost.MayAlias == 0 && l.Mix.Between(cost.Sqrt, cost.Call) == l.Mix.Of(cost.IntDivide)
}
