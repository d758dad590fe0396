// Package gpu models a GPU running OpenMP target regions, with its host.
package gpu

import (
	"math"

	"github.com/loopcast/loopcast/accelerators/internal/cpu"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// Model bills the offloaded loops, launches and transfers to the GPU, and the rest to its host.
func Model(m *cost.Machine, w *cost.Work, run cost.Run, bill *cost.Bill) {
	cpu.Host(m.Host, w, run, bill, false)
	g := model{Machine: m, work: w, bill: bill, warp: m.VectorBytes / 4}
	offloads := false
	for i := range w.Loops {
		if l := &w.Loops[i]; l.Offloaded && l.Iterations > 0 {
			offloads = true
			g.loop(i, l)
		}
	}
	for _, f := range w.Forks {
		if f.Offload {
			g.launch(f)
		}
	}
	single, double := w.Flops(func(l *cost.Loop) bool { return l.Offloaded })
	if run.Precision > 0 {
		single *= run.Precision / 4
	}
	least := single/m.FP32 + double/m.FP64
	if offloads {
		least = max(least, g.offloadedBytes()/m.L3Bandwidth, (g.offloadedBytes()-m.L3)/m.Bandwidth)
		g.overflow()
	}
	bill.Floor += least + g.transfers()
}

type model struct {
	*cost.Machine
	work *cost.Work
	bill *cost.Bill
	warp float64
}

// offloadedBytes is a lower bound on the memory that the kernels touch.
func (g *model) offloadedBytes() float64 {
	touched, total := make([]float64, len(g.work.Arrays)), 0.0
	for i := range g.work.Loops {
		for _, s := range g.work.Loops[i].Streams {
			if g.work.Loops[i].Offloaded && !g.work.Arrays[s.Array].Local {
				touched[s.Array] = max(touched[s.Array], s.Range)
			}
		}
	}
	for _, bytes := range touched {
		total += bytes
	}
	return total
}

// overflow streams from the host, at every launch, what the GPU's memory cannot hold.
func (g *model) overflow() {
	excess := g.offloadedBytes() - g.Memory
	if excess <= 0 {
		return
	}
	g.bill.Fit = cost.Streamed
	launches := 1.0
	for _, f := range g.work.Forks {
		if f.Offload {
			launches = max(launches, f.Count)
		}
	}
	g.bill.Add(g.Machine, 0, streamed, launches*excess/g.Link)
}

// grid is how a kernel's iterations are laid over the GPU.
type grid struct {
	teams, teamSize float64
	// width is the number of iterations that could run at once, and resident the number that do.
	width, resident float64
	// cores is the number of multiprocessors with work; lanes, the share of each warp that has any.
	cores, lanes float64
	// rounds is the number of iterations that the busiest thread slot makes.
	rounds float64
	// across is the depth of the loop along which neighbouring threads lie; 0 if there is one thread.
	across int
}

// The OpenMP runtime's default launch: teams shrink to one warp until there are enough of them.
const (
	defaultTeamSize = 128
	teamsPerCore    = 24
	teamSlots       = 32
)

func (g *model) gridOf(s *cost.Sharing) grid {
	if s == nil {
		return grid{teams: 1, teamSize: 1, width: 1, resident: 1, cores: 1, lanes: 1 / g.warp, rounds: 1}
	}
	out := grid{teams: s.Teams, teamSize: s.TeamSize, width: s.Width, across: s.Last()}
	teamWidth, threadWidth := 1.0, 1.0
	for level := s; level != nil; level = level.Outer {
		if level != s {
			out.width *= level.Width
		}
		if level.AcrossTeams {
			teamWidth = level.Width
		}
		if level.AcrossThreads && threadWidth == 1 {
			threadWidth = level.Width
		}
	}
	combined := s.AcrossTeams && s.AcrossThreads
	if out.teamSize == 0 {
		if out.teamSize = defaultTeamSize; combined && out.teams == 0 {
			out.teamSize = min(max(math.Exp2(math.Ceil(math.Log2(s.Width/(g.Cores*teamsPerCore)))), g.warp), max(defaultTeamSize, g.warp))
		}
	}
	out.teamSize = min(out.teamSize, 1024)
	used := min(out.teamSize, threadWidth)
	if combined {
		teamWidth = math.Ceil(s.Width / out.teamSize)
	}
	if out.teams == 0 {
		out.teams = min(teamWidth, g.Cores*teamsPerCore)
	}
	working := min(out.teams, teamWidth)
	out.cores = working / math.Ceil(working/g.Cores)
	out.lanes = used / (math.Ceil(used/g.warp) * g.warp)
	out.resident = min(working, g.Cores*max(math.Floor(min(teamSlots, g.ThreadsPerCore/out.teamSize)), 1)) * used
	out.rounds = math.Ceil(out.width/(working*used)) * max(working*used/out.resident, 1)
	if threadWidth == 1 {
		out.across = 0
	}
	return out
}

func (g *model) launch(f cost.Fork) {
	add := func(item cost.Item, seconds float64) { g.bill.Add(g.Machine, f.Loop, item, seconds) }
	layout := g.gridOf(f.Sharing)
	add(launch, f.Count*g.Launch)
	add(argument, f.Count*f.Arguments*g.Launch/100)
	add(teamStart, f.Count*layout.teams/g.Cores*200/g.Clock)
	add(threadStart, f.Count*layout.teams*layout.teamSize/g.Cores/g.Clock)
	if f.Reductions > 0 {
		add(reduction, f.Count*g.Reduction)
		add(reducedVariable, f.Count*f.Reductions*g.Reduction/4)
		add(reducedTeam, f.Count*layout.teams*g.Reduction/1e4*(1+f.Reductions/4))
	}
}

// Small blocks come from the runtime's pool; larger ones from the driver, whose cost grows with the pages.
const (
	pooledBytes = 8 << 10
	pageBytes   = 2 << 20
)

// transfers bills the map clauses, and returns the least time that the link allows for them.
func (g *model) transfers() (least float64) {
	for _, t := range g.work.Transfers {
		add := func(item cost.Item, seconds float64) { g.bill.Add(g.Machine, t.Loop, item, t.Count*seconds) }
		rate := g.Pageable
		if g.Unified {
			// The GPU reads the host's memory in place.
			rate = g.Link
		} else if t.Allocates {
			add(allocation, g.LinkLatency/4)
			add(driverAllocation, g.LinkLatency*cost.Miss(t.Bytes, pooledBytes))
			add(largeAllocation, 10*g.LinkLatency*cost.Miss(t.Bytes, pageBytes/2))
			add(allocatedPage, t.Bytes/pageBytes*g.LinkLatency/2)
		}
		cached := 1 - cost.Miss(t.Bytes, 4*g.Host.L2)
		if t.To {
			add(copyTo, g.LinkLatency)
			add(smallBytesTo, t.Bytes/rate*cached)
			add(bytesTo, t.Bytes/rate*(1-cached))
			least += t.Count * t.Bytes / g.Link
		}
		if t.From {
			add(copyFrom, g.LinkLatency)
			add(smallBytesFrom, t.Bytes/rate*cached)
			add(bytesFrom, t.Bytes/rate*(1-cached))
			least += t.Count * t.Bytes / g.Link
		}
	}
	return least
}
