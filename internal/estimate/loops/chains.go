package loops

import (
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// nominalLatency is each operation's latency in cycles, on a typical server core.
var nominalLatency = [cost.Ops]float64{
	cost.Add: 3, cost.Multiply: 4, cost.MultiplyAdd: 4, cost.Compare: 2, cost.Extreme: 5, cost.Round: 5, cost.Convert: 5,
	cost.Select: 1.5, cost.Integer: 1, cost.IntMultiply: 3, cost.ConstDivide: 7, cost.Index: 0.5, cost.Divide: 12, cost.Sqrt: 17,
	cost.IntDivide: 13, cost.Exp: 40, cost.Log: 45, cost.Trig: 55, cost.Pow: 80, cost.Hyperbolic: 80, cost.InverseTrig: 80,
	cost.Root: 80, cost.Erf: 80, cost.Remainder: 50, cost.RoundCall: 15, cost.Call: 40,
}

const (
	loadLatency    = 5
	forwardLatency = 7 // from a store to a load of the same address
	// headStart keeps paths that come from an earlier iteration ahead of any that start afresh.
	headStart = 1e6
)

// blend is a weighted sum of two latencies, with no part below zero.
func blend(a, b cost.Latency, x, y float64) cost.Latency {
	mix := func(a, b float64) float64 { return max(a*x+b*y, 0) }
	return cost.Latency{Add: mix(a.Add, b.Add), Multiply: mix(a.Multiply, b.Multiply), Slow: mix(a.Slow, b.Slow),
		Integer: mix(a.Integer, b.Integer), Memory: mix(a.Memory, b.Memory)}
}

// carrier is something that one iteration hands to the next: a variable, or an element in memory.
type carrier struct {
	from, to *flow.Value
	delay    float64
	// promoted marks an element in memory that a compiler treats as a variable until the loop ends.
	inMemory, promoted bool
	// odds is how often an iteration really takes it from the one before.
	odds float64
}

// findChains measures how much latency each iteration adds to the next, by timing three iterations.
func (p *profiler) findChains(l *flow.Loop) {
	if l.Depth == 0 {
		return
	}
	out, carriers := &p.Work.Loops[l.Index], p.carriers(l)
	arrival := arrivals.Get().(map[*flow.Value]cost.Latency)
	defer arrivals.Put(arrival)
	clear(arrival)
	for _, t := range p.traced[l.Index] {
		if path := p.timeOf(t.Value, l, arrival); t.Store && path.Total() > out.Path.Total() {
			out.Path = path
		}
	}
	if len(carriers) == 0 {
		return
	}

	ready := make([]cost.Latency, len(carriers))
	var first []cost.Latency
	for round := range 3 {
		clear(arrival)
		for i, c := range carriers {
			if round == 0 {
				ready[i].Memory = headStart
			}
			arrival[c.from] = ready[i]
		}
		for i, c := range carriers {
			ready[i] = p.timeOf(c.to, l, arrival)
			ready[i].Memory += c.delay
		}
		if round == 0 {
			first = slices.Clone(ready)
		}
	}
	for i, c := range carriers {
		a, b := ready[i], first[i]
		if a.Total() < headStart {
			continue
		}
		growth := blend(a, b, c.odds/2, -c.odds/2)
		out.Obstacles |= p.obstacleOf(c, carriers)
		if growth.Total() > out.Chain.Total() {
			out.Chain = growth
			out.ChainContinues = c.from.Op == flow.Phi && c.from.Args[0].Op == flow.Phi && c.from.Args[0].Step == nil
		}
	}
}

func (p *profiler) carriers(l *flow.Loop) []carrier {
	var list []carrier
	for _, phi := range l.Phis {
		if phi.Step == nil && p.census.uses[phi.ID] > 0 {
			list = append(list, carrier{from: phi, to: phi.Args[1], odds: 1})
		}
	}
	for i, load := range p.census.registers {
		if load.Store || load.Loop != l || l.Encloses(load.Address.Root().Loop) {
			continue
		}
		for _, store := range slices.Backward(p.census.registers[i:]) {
			if store.Store && store.Loop == l && store.Address == load.Address {
				list = append(list, carrier{from: load.Value, to: store.Value, odds: 1})
				break
			}
		}
	}
	traces, streams := p.traced[l.Index], p.Work.Loops[l.Index].Streams
	for at, load := range traces {
		for _, store := range near(traces, at) {
			if load.Store || !store.Store || streams[load.stream].Array != streams[store.stream].Array {
				continue
			}
			same, both := 0, 0.0
			for i, address := range p.shifted(l).evaluate(load.Address) {
				if address == store.at[i] {
					same++
					both += p.oddsOf(store.Guard)[i] * float64(p.shifted(l).evaluate(load.Guard)[i]) / width
				}
			}
			if root := load.Address.Root(); same < width/2 || root.Op == flow.Object && l.Encloses(root.Loop) {
				continue
			}
			// A compiler keeps the element in a register unless another store may reach it.
			c := carrier{from: load.Value, to: store.Value, inMemory: true, odds: both}
			if slices.ContainsFunc(near(traces, at), func(other trace) bool {
				return other.Store && streams[other.stream].Array != streams[store.stream].Array && compilerMayAlias(store.Access, other.Access)
			}) || streams[store.stream].Wobbly&l.Bit() != 0 || !store.Guard.Is(1) {
				c.delay = forwardLatency
			}
			c.promoted = c.delay == 0 && !store.Address.VariesIn(l) && !slices.ContainsFunc(near(traces, at), func(other trace) bool {
				return other.Address != store.Address && compilerMayAlias(store.Access, other.Access)
			})
			list = append(list, c)
		}
	}
	return list
}

var arrivals = sync.Pool{New: func() any { return map[*flow.Value]cost.Latency{} }}

// timeOf is when a value is ready within an iteration of l.
func (p *profiler) timeOf(v *flow.Value, l *flow.Loop, arrival map[*flow.Value]cost.Latency) cost.Latency {
	if known, found := arrival[v]; found || !v.VariesIn(l) || v.Op == flow.Phi && v.Loop == l {
		return known
	}
	args := v.Args
	if v.Op == flow.Phi {
		args = args[:1] // an inner loop's own chain is billed to that loop
	}
	if v.Op == flow.Select && p.census.jumps[v.Args[0].ID] {
		// The branch is predicted, and only the arm that is taken counts.
		yes, no, odds := p.timeOf(args[1], l, arrival), p.timeOf(args[2], l, arrival), p.share(v.Loop, args[0])
		if yes.Total() >= headStart == (no.Total() >= headStart) {
			arrival[v] = blend(yes, no, odds, 1-odds)
			return arrival[v]
		}
		args = args[1:]
	}
	var latest cost.Latency
	for _, arg := range args {
		if at := p.timeOf(arg, l, arrival); at.Total() > latest.Total() {
			latest = at
		}
	}
	op, counted := p.classify(v, p.census)
	switch cycles := nominalLatency[op]; {
	case v.Op == flow.Load:
		latest.Integer += loadLatency
	case !counted || p.census.fused[v.ID] || len(args) < len(v.Args):
	case op == cost.Add || op == cost.Compare:
		latest.Add += cycles
	case op >= cost.Divide:
		latest.Slow += cycles
	case op.Floating():
		latest.Multiply += cycles
	default:
		latest.Integer += cycles
	}
	arrival[v] = latest
	return latest
}

func (p *profiler) obstacleOf(c carrier, all []carrier) cost.Obstacles {
	// A product that is then added to is a recurrence, so only the last step may multiply.
	reduces := p.newReduction(c.from).reaches(c.to) || c.to.Op == flow.Mul && slices.Contains(c.to.Args, c.from) && p.census.uses[c.to.ID] <= 2
	switch {
	case c.inMemory && !(c.promoted && reduces):
		return cost.MemoryDependence
	case !reduces, p.steering[c.from.ID] && p.locates(c.from), p.isStored(c.from), p.feedsAnother(c, all):
		return cost.Recurrence
	case c.from.Type.Class == flow.Real:
		return cost.RealReduction | kindOfTotal(c)
	}
	return cost.IntReduction
}

// kindOfTotal tells apart the real totals that compilers treat differently from a plain sum.
func kindOfTotal(c carrier) cost.Obstacles {
	switch next := c.to; {
	case next.Op == flow.Min || next.Op == flow.Max || next.Op == flow.Math:
		return cost.NotASum | cost.RealExtreme
	case (next.Op == flow.Add || next.Op == flow.Sub) && slices.Contains(next.Args, c.from):
		return 0
	}
	return cost.NotASum
}

// locates reports whether a carried variable picks an address within its loop, as the count does in a compaction.
func (p *profiler) locates(phi *flow.Value) bool {
	return phi.Op == flow.Phi && slices.ContainsFunc(p.traced[phi.Loop.Index], func(t trace) bool { return dependsOn(t.Address, phi) })
}

// feedsAnother reports whether another carried value is worked out from a variable as it runs.
func (p *profiler) feedsAnother(c carrier, all []carrier) bool {
	if len(all) < 2 {
		return false
	}
	search := p.newReduction(c.from)
	return slices.ContainsFunc(all, func(other carrier) bool { return other.from != c.from && search.depends(other.to) })
}

// isStored reports whether a loop writes out a total as it runs, which makes it a scan.
func (p *profiler) isStored(phi *flow.Value) bool {
	search := p.newReduction(phi)
	return phi.Op == flow.Phi && slices.ContainsFunc(p.traced[phi.Loop.Index], func(t trace) bool { return t.Store && search.depends(t.Value) })
}

// reduction follows a loop's variable through associative operations whose results nothing else uses.
type reduction struct {
	phi   *flow.Value
	uses  []int32
	known map[*flow.Value]bool
	// needs is shared by the searches for values that depend on phi.
	needs map[*flow.Value]bool
}

func (p *profiler) newReduction(phi *flow.Value) reduction {
	return reduction{phi, p.census.uses, map[*flow.Value]bool{phi: true}, map[*flow.Value]bool{phi: true}}
}

func (r reduction) reaches(next *flow.Value) bool {
	answer, found := r.known[next]
	if !found {
		answer = r.follow(next)
		r.known[next] = answer
	}
	return answer
}

func (r reduction) follow(next *flow.Value) bool {
	switch {
	case next.Level() < r.phi.Level() || r.uses[next.ID] > 2:
		return false
	case next.Op == flow.Select:
		return r.reaches(next.Args[1]) && r.reaches(next.Args[2]) && !r.depends(next.Args[0])
	case next.Op == flow.Sub || next.Op == flow.Convert && next.Args[0].Type.Class == next.Type.Class:
		return r.reaches(next.Args[0])
	case next.Op == flow.Math && (next.Library.Stem == "fmin" || next.Library.Stem == "fmax"),
		slices.Contains([]flow.Op{flow.Add, flow.BitAnd, flow.BitOr, flow.BitXor, flow.Min, flow.Max}, next.Op):
		return len(next.Args) == 2 && (r.reaches(next.Args[0]) && !r.depends(next.Args[1]) || r.reaches(next.Args[1]) && !r.depends(next.Args[0]))
	}
	return false
}

func (r reduction) depends(v *flow.Value) bool {
	if _, found := r.needs[v]; !found {
		r.needs[v] = false
		r.needs[v] = slices.ContainsFunc(sources(v), r.depends)
	}
	return r.needs[v]
}
