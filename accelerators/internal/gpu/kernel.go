package gpu

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// instructions is the number that each operation takes, at 32 and 64 bits.
var instructions = cost.Mix{
	cost.Add: {1, 1}, cost.Multiply: {1, 1}, cost.MultiplyAdd: {1, 1}, cost.Compare: {1, 1.5}, cost.Extreme: {1, 3}, cost.Round: {2, 3},
	cost.Convert: {2, 3}, cost.Select: {1, 2}, cost.Integer: {1, 2}, cost.IntMultiply: {1, 3}, cost.ConstDivide: {4, 10}, cost.Index: {0.5, 0.5},
	cost.Divide: {10, 18}, cost.Sqrt: {9, 16}, cost.IntDivide: {24, 50}, cost.Exp: {10, 28}, cost.Log: {22, 50}, cost.Trig: {28, 45},
	cost.Pow: {70, 130}, cost.Hyperbolic: {22, 50}, cost.InverseTrig: {35, 70}, cost.Root: {22, 40}, cost.Erf: {28, 70},
	cost.Remainder: {40, 70}, cost.RoundCall: {5, 8}, cost.Call: {100, 100},
}

const (
	sectorBytes = 32
	// A multiprocessor issues an instruction to each of this many lanes in a cycle.
	issueLanes = 128
	// dependentCycles is the wait between two instructions of one thread.
	dependentCycles = 4
	// realShare is the part of a library function's instructions that is arithmetic on reals.
	realShare = 0.6
)

// kernel is one offloaded loop on its grid.
type kernel struct {
	*model
	grid
	index int
	loop  *cost.Loop
	// slots is the number of iterations that the lanes are held for, idle ones included.
	slots float64
	// serial is the number of iterations that the busiest thread makes, one after another.
	serial float64
}

func (k *kernel) add(item cost.Item, seconds float64) { k.bill.Add(k.Machine, k.index, item, seconds) }

func (g *model) loop(i int, l *cost.Loop) {
	k := &kernel{model: g, grid: g.gridOf(l.Sharing), index: i, loop: l}
	// A warp waits for its longest lane, and the grid for its heaviest warp.
	waiting, skew := l.Divergence, 1.0
	if s := l.Sharing; s != nil {
		for _, outer := range g.work.Path(i)[min(s.Last(), l.Depth):] {
			if g.work.Loops[outer].Estimated {
				waiting *= math.Sqrt(g.work.Loops[outer].Spread)
			}
		}
		if l.Depth > s.Last() {
			skew = 1 + (slices.Max(s.Load[:])-1)/math.Sqrt(k.rounds)
		}
	}
	k.slots = l.Iterations * waiting / k.lanes
	k.serial = l.Iterations / k.width * k.rounds * waiting * skew
	line := &g.bill.Lines[i]
	line.Active, line.Lanes, line.Idle = k.resident, k.lanes*g.warp, 1-1/skew
	if s := l.Sharing; s != nil && l.Depth < s.Last() {
		return // folded into the innermost collapsed loop
	}
	k.compute()
	k.memory()
}

func (k *kernel) compute() {
	l, perCycle := k.loop, 1/k.Clock/k.Efficiency
	issue := func(throughput, latency cost.Item, count float64) {
		k.add(throughput, k.slots*count/(k.cores*issueLanes)*perCycle)
		k.add(latency, k.serial*count*dependentCycles*perCycle)
	}
	doubles := 0.0
	for op := range cost.Ops {
		for width, count := range l.Mix[op] {
			issue(issueItems[op][width], waitItems[op][width], count*instructions[op][width])
		}
		if op <= cost.Convert {
			doubles += l.Mix[op][1] * instructions[op][1]
		} else if op.Floating() {
			doubles += l.Mix[op][1] * instructions[op][1] * realShare
		}
	}
	k.add(doubleArithmetic, k.slots*doubles*2/(k.FP64*k.cores/k.Cores)/k.Efficiency)
	k.add(singleArithmetic, k.slots*l.Mix.Flops(0)/(k.FP32*k.cores/k.Cores)/k.Efficiency)
	loads, stores := l.Accesses()
	issue(accessIssue, accessWait, 2*(loads+stores))
	issue(branchIssue, branchWait, 2*l.Branches+8*l.Surprises)
	if s := l.Sharing; s != nil && l.Depth == s.Last() {
		issue(sharedIssue, sharedWait, 20)
		issue(uncollapseIssue, uncollapseWait, 40*float64(s.Collapse-1))
	} else {
		issue(iterationIssue, iterationWait, 2+10/max(l.Trips(), 1))
	}
	k.add(chain, k.serial*l.Chain.Total()*2*perCycle)
}

// memory follows each stream through coalescing, the multiprocessor's cache, the shared cache and memory.
func (k *kernel) memory() {
	l := k.loop
	warps := k.slots / k.warp
	inMemory := cost.Miss(k.work.Footprint(), k.L3*0.7)
	// Each thread that walks a row of its own keeps a line of every such stream in the cache.
	walkers := 0.0
	for j := range l.Streams {
		if s := &l.Streams[j]; k.across > 0 && k.across <= l.Depth && s.Along(k.across) >= cost.Far {
			walkers += k.resident / k.cores * 4 * sectorBytes
		}
	}
	thrashing := cost.Miss(walkers, k.L1)
	// stray is the share of the misses that are not those of whole warps streaming through memory.
	missing, stray := 0.0, 0.0
	// Unlike a CPU, a GPU does not read the sectors that it overwrites whole.
	moved, unread := 0.0, 0.0
	for j := range l.Streams {
		s := &l.Streams[j]
		if k.work.Arrays[s.Array].Local {
			k.add(localIssue, warps*(s.Loads+s.Stores)/k.cores/k.Clock*k.warp/32)
			k.add(localWait, k.serial*s.Loads*30/k.Clock)
			continue
		}
		sectors, lines := k.coalescing(s)
		loads := s.Loads
		if s.Along(l.Depth) == cost.Fixed && l.Depth > k.across && s.Stores == 0 && l.Obstacles&cost.MayAlias == 0 {
			loads /= max(l.Trips(), 1)
		}
		// fresh is the share of a thread's accesses that go to a sector which it has not just used.
		fresh := 1.0
		if l.Depth > k.across && s.Along(l.Depth) <= cost.Near {
			fresh = max(s.Strides[l.Depth]/sectorBytes, 1/max(l.Trips(), 1))
			if fresh = min(fresh, 1); lines > 4 {
				fresh += (1 - fresh) * thrashing
			}
		}
		fresh *= 0.05 + 0.95*cost.Miss(s.Range, k.L1/2)
		distinct := min(loads, 1+(s.Offsets-1)*0.4)
		k.add(requests, warps*(loads+s.Stores)*lines/k.cores/k.Clock)
		k.add(sectorLoads, warps*distinct*fresh*sectors*sectorBytes/k.L3Bandwidth)
		stores := sectorStores
		moved += s.Range * (1 + math.Ceil(min(s.Stores, 1)))
		if k.across > 0 && k.across < len(s.Strides) && s.Along(k.across) == cost.Unit {
			if stores = wholeSectorStores; s.Loads == 0 {
				unread += s.Range
			}
		} else {
			stray += distinct * fresh
		}
		k.add(stores, warps*s.Stores*sectors*sectorBytes/k.L3Bandwidth)
		k.add(corePort, warps*(distinct*fresh+s.Stores)*sectors*sectorBytes/(64*k.Clock*k.cores))
		k.add(hitWait, k.serial*loads*10/k.Clock)
		k.add(replayWait, k.serial*(loads+s.Stores)*lines/k.Clock)
		k.add(storeWait, k.serial*s.Stores*20/k.Clock)
		if s.Indirect {
			k.add(indirectWait, k.serial*loads*k.Latency/2)
		}
		missing += distinct * fresh
		k.atomics(s)
	}
	k.turns()
	// A thread has several loads in flight, unless a store that may alias stands between them.
	first, rest := min(missing, 1), max(missing-1, 0)
	stray /= max(missing, 1e-9)
	if _, stores := l.Accesses(); stores == 0 && l.Innermost && l.Obstacles&cost.EarlyExit == 0 && l.Depth > k.across {
		first, rest = 0, missing
	}
	k.add(missWait, k.serial*first*k.Latency/2)
	k.add(overlappedMissWait, k.serial*rest*k.Latency/8)
	k.add(memoryWait, k.serial*(first+rest/4)*inMemory*k.Latency/2*stray)
	k.add(streamingWait, k.serial*(first+rest/4)*inMemory*k.Latency/2*(1-stray))
	traffic := l.Beyond(k.L3*0.7) * (1 - unread/max(moved, 1)) / k.Bandwidth / k.Efficiency
	k.add(memoryTraffic, traffic*stray)
	k.add(streamingTraffic, traffic*(1-stray))
}

// coalescing is the number of sectors and of lines that one request of a warp touches.
func (k *kernel) coalescing(s *cost.Stream) (sectors, lines float64) {
	if k.across == 0 || k.across >= len(s.Strides) {
		return 1, 1
	}
	threads := k.warp * k.lanes
	stride := s.Strides[k.across]
	if s.Scattered>>k.across&1 != 0 {
		stride = s.Range
	}
	sectors = min(max(threads*min(stride/sectorBytes, 1), 1), max(s.Range/sectorBytes, 1))
	return sectors, min(max(threads*min(stride/(4*sectorBytes), 1), 1), max(s.Range/(4*sectorBytes), 1))
}

// turns bills each as an atomic update of one address.
func (k *kernel) turns() {
	for _, turn := range k.loop.Turns {
		if turn.Kind != cost.OwnAtomic {
			k.atomics(&cost.Stream{Atomics: turn.Count, Bytes: 1})
		}
	}
}

func (k *kernel) atomics(s *cost.Stream) {
	if s.Atomics == 0 {
		return
	}
	count := k.loop.Iterations * s.Atomics
	k.add(atomicRate, count/(k.Cores*k.Clock/4))
	k.add(atomicWait, k.serial*s.Atomics*k.Latency/2)
	// Updates of one address are served one at a time.
	k.add(atomicQueue, count/math.Sqrt(max(s.Range/s.Bytes, 1))*4/k.Clock)
}
