package kernel

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// FeatureVersion changes whenever a feature's formula does. A feature is never
// removed, since a stored model names the ones that it needs.
const FeatureVersion = 2

// sheet collects one loop's features, and their names when asked.
type sheet struct {
	values []float64
	names  []string
	naming bool
}

func (s *sheet) put(value float64, name ...string) {
	s.values = append(s.values, value)
	if s.naming {
		s.names = append(s.names, strings.Join(name, "_"))
	}
}

func (s *sheet) flag(set bool, name ...string) {
	if set {
		s.put(1, name...)
	} else {
		s.put(0, name...)
	}
}

// count puts a number of things in one iteration.
func (s *sheet) count(x float64, name ...string) {
	if x != 0 {
		x = math.Log1p(x)
	}
	s.put(x, name...)
}

// scale puts a number that may span many orders of magnitude.
func (s *sheet) scale(x float64, name ...string) {
	if x != 0 {
		x = math.Log1p(x) / 4
	}
	s.put(x, name...)
}

// step puts a soft test of whether x exceeds a threshold.
func (s *sheet) step(x, threshold float64, name ...string) {
	x, threshold = x*x, threshold*threshold
	s.put((x-threshold)/(x+threshold+1e-30), name...)
}

var stepNames = map[float64]string{1: "1", 2: "2", 4: "4", 8: "8", 16: "16", 32: "32", 64: "64", 256: "256", 1024: "1k", 4096: "4k", 32768: "32k", 262144: "256k"}

func (s *sheet) steps(x float64, name string, thresholds ...float64) {
	s.scale(x, name)
	for _, threshold := range thresholds {
		label := ""
		if s.naming {
			label = stepNames[threshold]
		}
		s.step(x, threshold, name, "over", label)
	}
}

// Catalogue lists the features that this release can compute.
type Catalogue struct {
	Features []string
	// The first Counts describe a loop's body. The last Hints come from the analytic model.
	Counts, Hints int
	Context       []string
}

// Features returns the catalogue.
var Features = sync.OnceValue(func() Catalogue {
	m := &cost.Machine{Class: cost.CPU}
	c := &Case{Machine: m, Work: &cost.Work{Loops: make([]cost.Loop, 1)}, Bill: &cost.Bill{Lines: make([]cost.Line, 1)}}
	d, s := newDescription(c, nil), &sheet{naming: true}
	var catalogue Catalogue
	d.body(s, 0)
	catalogue.Counts = len(s.names)
	d.shape(s, 0)
	catalogue.Hints = -len(s.names)
	d.hints(s, 0)
	catalogue.Features, catalogue.Hints = s.names, catalogue.Hints+len(s.names)
	s = &sheet{naming: true}
	context(s, m)
	catalogue.Context = s.names
	return catalogue
})

// description is a case with the totals that several features share.
type description struct {
	*Case
	nominal               []cost.Line
	nominalTotal, seconds float64
	forks, mapped         float64
}

func newDescription(c *Case, nominal []cost.Line) *description {
	d := &description{Case: c, nominal: nominal, seconds: c.Bill.Seconds()}
	for i := range nominal {
		d.nominalTotal += nominal[i].Seconds()
	}
	for _, f := range c.Work.Forks {
		d.forks += f.Count
	}
	for _, t := range c.Work.Transfers {
		d.mapped += t.Count * t.Bytes
	}
	return d
}

// body describes what one iteration does.
func (d *description) body(s *sheet, i int) {
	l := &d.Work.Loops[i]
	loads, stores := l.Accesses()
	size := l.Mix.Between(0, cost.Call) + loads + stores + 1
	wideReals, wideIntegers := 0.0, 0.0
	for op := range cost.Ops {
		s.count(l.Mix.Of(op), cost.OpNames[op])
		if op.Floating() {
			wideReals += l.Mix[op][1]
		} else if op != cost.Index {
			wideIntegers += l.Mix[op][1]
		}
	}
	s.count(wideReals, "wide_reals")
	s.count(wideIntegers, "wide_integers")
	s.count(size, "size")
	s.put(wideReals/size, "share_wide_reals")
	s.put(l.Mix.Between(cost.Add, cost.Convert)/size, "share_reals")
	s.put(l.Mix.Between(cost.Select, cost.ConstDivide)/size, "share_integers")
	s.put(l.Mix.Of(cost.Select, cost.Compare, cost.Extreme)/size, "share_choices")
	s.put(l.Mix.Between(cost.Divide, cost.Call)/size, "share_slow")
	s.put(loads/size, "share_loads")
	s.put(stores/size, "share_stores")
	d.accesses(s, l)
	s.count(l.Branches, "branches")
	s.count(4*l.Surprises, "surprises")
	for kind, choices := range l.Choices {
		s.count(4*choices, [...]string{"integer", "real", "compound"}[kind], "choices")
	}
	s.count(l.Divergence, "divergence")
	for k, latency := range [...]float64{l.Chain.Add, l.Chain.Multiply, l.Chain.Slow, l.Chain.Integer, l.Chain.Memory} {
		s.count(latency/4, "chain", [...]string{"add", "multiply", "slow", "integer", "memory"}[k])
	}
	s.count(l.Chain.Total()/size, "chain_per_operation")
	s.count(l.Path.Total()/8, "path")
	s.flag(l.ChainContinues, "chain_continues")
	for bit, name := range cost.ObstacleNames {
		s.flag(l.Obstacles>>bit&1 != 0, name)
	}
	s.count(l.Unrolled/2, "unrolled")
	s.flag(l.Product != nil, "product")
}

func (d *description) accesses(s *sheet, l *cost.Loop) {
	var loads, stores, across [cost.Patterns]float64
	var atomics, local, indirect, chased, wobbly, offsets, widest, stride, updated float64
	narrowest := 8.0
	for j := range l.Streams {
		stream := &l.Streams[j]
		count := stream.Loads + stream.Stores
		if d.Work.Arrays[stream.Array].Local {
			local += count
			continue
		}
		pattern := stream.Along(l.Depth)
		loads[pattern], stores[pattern] = loads[pattern]+stream.Loads, stores[pattern]+stream.Stores
		if l.Sharing != nil {
			across[stream.Along(min(l.Sharing.Last(), l.Depth))] += count
		}
		atomics, offsets, stride = atomics+stream.Atomics, max(offsets, stream.Offsets), max(stride, stream.Strides[l.Depth])
		widest, narrowest, updated = max(widest, stream.Bytes), min(narrowest, stream.Bytes), updated+min(stream.Loads, stream.Stores)
		if stream.Indirect {
			indirect += count
		}
		if stream.Chased {
			chased += count
		}
		if stream.Wobbly>>l.Depth&1 != 0 {
			wobbly += count
		}
	}
	for p, name := range cost.PatternNames {
		s.count(loads[p], "loads", name)
		s.count(stores[p], "stores", name)
		s.count(across[p], "across_threads", name)
	}
	s.count(atomics, "atomic_updates")
	s.count(local, "local_accesses")
	s.count(indirect, "indirect_accesses")
	s.count(chased, "chased_loads")
	s.count(wobbly, "wobbly_accesses")
	s.count(updated, "updates")
	s.count(offsets, "stencil_points")
	s.count(float64(len(l.Streams)), "streams")
	s.count(widest, "widest_element")
	s.count(narrowest, "narrowest_element")
	s.scale(stride, "longest_stride")
}

// runner is the machine on which a loop runs.
func (c *Case) runner(l *cost.Loop) *cost.Machine {
	if c.Machine.Class == cost.GPU && !l.Offloaded {
		return c.Machine.Host
	}
	return c.Machine
}

// threads is the number that share a loop on a CPU.
func (c *Case) threads(l *cost.Loop) float64 {
	switch {
	case l.Sharing == nil || c.runner(l).Class != cost.CPU:
		return 1
	case l.Sharing.Threads > 0:
		return l.Sharing.Threads
	case c.Run.Threads > 0:
		return float64(c.Run.Threads)
	}
	return c.runner(l).Cores
}

// shape describes a loop's counts, its launch and its memory, relative to the device.
func (d *description) shape(s *sheet, i int) {
	l := &d.Work.Loops[i]
	s.steps(l.Trips(), "trips", 2, 4, 8, 16, 32, 64, 256, 4096)
	s.scale(l.Entries, "entries")
	s.scale(l.Iterations, "iterations")
	s.count(float64(l.Depth), "depth")
	s.flag(l.Depth == 0, "outside_loops")
	s.flag(l.Innermost, "innermost")
	s.flag(l.Estimated, "estimated")
	s.flag(l.Guessed, "guessed")
	s.flag(l.Uneven, "uneven")
	s.count(max(l.Spread-1, 0), "spread")
	s.flag(l.Offloaded, "offloaded")
	s.flag(l.Simd, "simd")
	s.flag(l.Jammed, "jammed")
	d.toolchain(s)
	d.sharing(s, i)
	d.launches(s, i)
	d.memory(s, i)
	d.port(s, i)
	share := 0.0
	if d.nominalTotal > 0 {
		share = d.nominal[i].Seconds() / d.nominalTotal
	}
	s.put(math.Sqrt(share), "nominal_share")
}

func (d *description) toolchain(s *sheet) {
	t := d.Work.Toolchain
	s.flag(t.GCC, "gcc")
	s.flag(t.Level > toolchain.O3, "below_o3")
	s.flag(t.Level > toolchain.O2, "below_o2")
	s.flag(t.Level == toolchain.O0, "unoptimised")
	s.flag(t.Instructions >= toolchain.SSE4, "narrow_vectors")
	s.flag(t.Reassociates, "reassociates")
	s.flag(t.VectorMaths, "vector_maths")
}

func (d *description) sharing(s *sheet, i int) {
	l := &d.Work.Loops[i]
	sharing, threads := l.Sharing, d.threads(l)
	s.flag(sharing != nil, "shared")
	if sharing == nil {
		sharing = &cost.Sharing{Width: 1, Load: [8]float64{1}}
	}
	s.flag(l.Depth == sharing.Last(), "last_shared")
	s.count(float64(max(l.Depth-sharing.Last(), 0)), "below_shared")
	s.count(float64(max(sharing.Collapse-1, 0)), "collapse")
	s.steps(sharing.Width, "width", 8, 64, 1024, 4096, 32768, 262144)
	s.count(threads-1, "threads")
	s.put(threads/max(d.runner(l).Cores, threads), "threads_of_cores")
	s.steps(sharing.Width/threads, "width_per_thread", 1, 8, 64)
	s.flag(sharing.Schedule != cost.Static, "dynamic")
	s.scale(sharing.Chunk, "chunk")
	s.steps(sharing.Width/threads/max(sharing.Chunk, 1), "chunks_per_thread", 1, 16)
	s.put(min(slices.Max(sharing.Load[:])-1, 3), "skew")
	s.scale(sharing.Teams, "teams")
	s.scale(sharing.TeamSize, "team_size")
	s.step(sharing.Teams*sharing.TeamSize, sharing.Width, "grid_over_width")
	s.scale(l.Iterations/max(sharing.Entries*sharing.Width, 1), "iterations_per_item")
	// piece is the memory that a thread writes at a time, which decides false sharing.
	piece := 0.0
	for j := range l.Streams {
		if stream := &l.Streams[j]; stream.Stores > 0 && l.Sharing != nil {
			share := sharing.Chunk
			if share == 0 {
				share = sharing.Width / threads
			}
			piece = max(piece, 1/max(stream.Strides[min(sharing.Last(), l.Depth)]*share, 1))
		}
	}
	s.step(piece*64, 1, "writes_share_lines")
	s.step(piece*4096, 1, "writes_share_pages")
}

func (d *description) launches(s *sheet, i int) {
	var forks, reductions, maps, to, from float64
	for _, f := range d.Work.Forks {
		if f.Loop == i {
			forks, reductions = forks+f.Count, reductions+f.Reductions
		}
	}
	for _, t := range d.Work.Transfers {
		if t.Loop == i {
			maps++
			if t.To {
				to += t.Bytes
			}
			if t.From {
				from += t.Bytes
			}
		}
	}
	s.scale(forks, "forks")
	s.count(reductions, "reductions")
	s.count(maps, "maps")
	s.steps(to/1024, "kibibytes_to", 8, 1024, 32768)
	s.steps(from/1024, "kibibytes_from", 8, 1024, 32768)
	s.scale(d.forks, "call_forks")
	s.scale(d.mapped, "call_mapped")
	s.count(float64(len(d.Work.Arrays)), "call_arrays")
}

func (d *description) memory(s *sheet, i int) {
	l := &d.Work.Loops[i]
	m, threads := d.runner(l), d.threads(l)
	footprint, run, tables := d.Work.Footprint(), d.Work.Loops[l.Parent].Span, 0.0
	for j := range l.Streams {
		if l.Streams[j].Scattered != 0 {
			tables = max(tables, l.Streams[j].Range)
		}
	}
	s.scale(footprint, "footprint")
	s.scale(run, "run_span")
	s.scale(tables, "table")
	for level, capacity := range [...]float64{m.L1, m.L2, m.L3 / 8, m.L3} {
		name, caches := [...]string{"l1", "l2", "l3_eighth", "l3"}[level], 1.0
		if level < 2 {
			caches = threads
		}
		s.step(footprint/caches, capacity, "footprint_over", name)
		s.step(run, capacity, "run_span_over", name)
		var streamed, jumped, written float64
		for j := range l.Reuse {
			r := &l.Reuse[j]
			missed := r.Missed(capacity, 1)
			if l.Sharing != nil && r.Depth < l.Sharing.Depth {
				missed = r.Missed(capacity, caches)
			}
			missed /= max(l.Iterations, 1) * 4
			written += r.Written * missed
			if r.Pattern == cost.Unit {
				streamed += r.Bytes * missed
			} else {
				jumped += r.Bytes * missed
			}
		}
		s.count(streamed, "streamed_past", name)
		s.count(jumped, "jumped_past", name)
		s.count(written, "written_past", name)
	}
	s.step(footprint, m.Memory+m.L3, "footprint_over_memory")
}

func (d *description) port(s *sheet, i int) {
	l := &d.Work.Loops[i]
	var steps, width, padding, rows, columns, depth float64
	systolic := false
	if d.Machine.Class.Ported() {
		steps, width = d.Work.Freedom(i)
		padding = d.Work.Padding(i) - 1
		rows, columns, depth, systolic = d.Work.Contraction(i)
	}
	s.flag(l.Independence == cost.Reducing, "port_reducing")
	s.flag(l.Independence == cost.Independent, "port_independent")
	s.scale(steps, "port_steps")
	s.steps(width, "port_width", 1024, 32768)
	s.count(padding, "port_padding")
	s.flag(systolic, "port_contraction")
	s.scale(min(rows, columns), "port_side")
	s.scale(depth, "port_depth")
}

// hints describe what the analytic model made of a loop.
func (d *description) hints(s *sheet, i int) {
	l, line := &d.Work.Loops[i], &d.Bill.Lines[i]
	seconds := max(line.Seconds(), 1e-12)
	for t, name := range cost.TermNames {
		s.put(math.Sqrt(line.Terms[t]/seconds), "term", name)
	}
	s.put(math.Sqrt(seconds/max(d.seconds, seconds)), "analytic_share")
	s.scale(seconds*1e7, "analytic_time")
	s.steps(d.seconds*1e6, "analytic_call_microseconds", 16, 256, 4096)
	s.scale(d.seconds*1e7/max(d.forks, 1), "analytic_time_per_fork")
	s.scale(4*seconds*line.Active*d.runner(l).Clock/max(l.Iterations, 1), "analytic_cycles")
	s.count(line.Lanes, "analytic_lanes")
	s.scale(line.Active, "analytic_active")
	s.put(line.Idle, "analytic_idle")
}

// context describes a device by its figures, so that a new device needs a file and not a new model.
func context(s *sheet, m *cost.Machine) {
	for _, class := range cost.Classes {
		s.flag(m.Class == class, "is", string(class))
	}
	s.flag(m.Unified, "unified")
	s.put(m.Efficiency, "efficiency")
	for _, figure := range [...]struct {
		name  string
		value float64
	}{
		{"cores", m.Cores}, {"threads_per_core", m.ThreadsPerCore}, {"clock", m.Clock / 1e8}, {"vector", m.VectorBytes},
		{"fp64", m.FP64 / 1e11}, {"fp32", m.FP32 / 1e11}, {"matrix", m.Matrix / 1e13}, {"matrix_tile", m.MatrixTile / 32},
		{"l1", m.L1 / 1e4}, {"l2", m.L2 / 1e5}, {"shared_cache", m.L3 / 1e6}, {"shared_cache_bandwidth", m.L3Bandwidth / 1e11},
		{"bandwidth", m.Bandwidth / 1e10}, {"core_bandwidth", m.CoreBandwidth / 1e9}, {"latency", m.Latency * 1e8},
		{"link_pageable", m.Pageable / 1e9}, {"link_latency", m.LinkLatency * 1e6}, {"launch", m.Launch * 1e6}, {"reduction", m.Reduction * 1e5},
	} {
		s.scale(figure.value, figure.name)
	}
}
