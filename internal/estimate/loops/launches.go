package loops

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// findLaunches reads the directives: which loops are shared or offloaded, and what is forked and copied.
func (p *profiler) findLaunches() {
	sharings := map[*flow.Construct]*cost.Sharing{}
	for _, l := range p.Program.Loops[1:] {
		out := &p.Work.Loops[l.Index]
		out.Sharing = p.Work.Loops[out.Parent].Sharing
		target := l.Construct.Within((*ast.Directive).Offloads)
		out.Offloaded = target != nil && p.enabled(target)
		for _, c := range l.Directives() {
			if c.Directive.Shares() && p.hasTeam(c) {
				out.Sharing = p.newSharing(l, c, out.Sharing)
				sharings[c] = out.Sharing
			}
		}
		out.Replicated = out.Sharing == nil && p.isReplicated(l)
		out.Redundant = out.Replicated && !p.numbersThreads() && len(l.Calls) == 0
		if simd := l.Construct.Within(func(d *ast.Directive) bool { return d.BindsLoop() }); simd != nil {
			out.Simd = simd.Directive.Has("simd") && l.Depth == simd.Loop.Depth+simd.Directive.Collapse()
		}
	}
	present := map[*flow.Value]bool{}
	for _, c := range p.Constructs {
		if count := p.runs(c.Loop, c.Guard); p.enabled(c) && count > 0 {
			p.addFork(c, count, sharings[c])
			p.addTransfers(c, count, present)
		} else if count > 0 && c.Directive.Has("parallel") && !c.Directive.Offloads() {
			p.Forks = append(p.Forks, cost.Fork{Loop: p.billedLoop(c), Count: count, Declined: true})
		}
	}
}

// hasTeam reports whether a directive has threads to divide its loop among. One with none round it is taken to have a caller's.
func (p *profiler) hasTeam(c *flow.Construct) bool {
	start := c.Within(func(d *ast.Directive) bool { return d.Forks() || d.Offloads() })
	return start == nil || start.Directive.Offloads() && (start.Directive.Forks() || c.Directive.Has("loop")) || start.Directive.Forks() && p.enabled(start)
}

// enabled reports whether a directive's if clause, if it has one, holds.
func (p *profiler) enabled(c *flow.Construct) bool {
	test := c.Clauses["if"]
	return test == nil || p.number(test) != 0
}

func (p *profiler) clause(c *flow.Construct, name string) float64 {
	c = c.Within(func(d *ast.Directive) bool { return d.Arg(name) != nil })
	if c != nil {
		return max(p.number(c.Clauses[name]), 0)
	}
	return 0
}

func (p *profiler) newSharing(l *flow.Loop, c *flow.Construct, outer *cost.Sharing) *cost.Sharing {
	d, last := c.Directive, l
	for last.Depth-l.Depth+1 < d.Collapse() && len(last.Children) > 0 {
		last = last.Children[0]
	}
	entries := p.sampled(l).entries
	s := &cost.Sharing{
		Depth: l.Depth, Collapse: last.Depth - l.Depth + 1, Entries: entries, Width: max(p.sampled(last).iterations/max(entries, 1e-9), 1), Outer: outer,
		Threads: p.clause(c, "num_threads"), Teams: p.clause(c, "num_teams"), TeamSize: p.clause(c, "thread_limit"),
		AcrossTeams:   d.Has("distribute") || d.Has("loop") && c.Within(func(d *ast.Directive) bool { return d.Has("teams") }) != nil && outer == nil,
		AcrossThreads: d.Has("for") || d.Has("loop") || d.Has("taskloop"),
		Load:          p.loadAlong(l),
	}
	if schedule := d.Clause("schedule"); schedule != nil {
		s.Schedule = map[string]cost.Schedule{"dynamic": cost.Dynamic, "guided": cost.Guided}[schedule.Modifier]
		if chunk := c.Clauses["schedule"]; chunk != nil {
			s.Chunk = max(p.number(chunk), 1)
		}
	}
	return s
}

// loadAlong is how a loop's work is spread over its iterations, leaving out what depends on data.
func (p *profiler) loadAlong(l *flow.Loop) (load [8]float64) {
	total := 0.0
	for inner := range l.All() {
		loop, s := &p.Work.Loops[inner.Index], p.sampled(inner)
		size := 2 + loop.Mix.Between(0, cost.Index) + 10*loop.Mix.Between(cost.Divide, cost.Call)
		systematic := !slices.ContainsFunc(inner.Path()[l.Depth:], func(m *flow.Loop) bool {
			return p.Work.Loops[m.Index].Estimated || p.natures[m.Guard.ID]&(fromData|hashed) != 0
		})
		for i, w := range s.weight {
			if !systematic || inner == l {
				w = s.iterations
			}
			load[int(position(l.Depth, i)*8)] += w * size
			total += w * size
		}
	}
	for i := range load {
		load[i] *= 8 / total
		if !(total > 0) {
			load[i] = 1
		}
	}
	return load
}

// billedLoop is the loop that a directive governs, or else the one in which it stands.
func (p *profiler) billedLoop(c *flow.Construct) int {
	children := c.Loop.Children
	next, _ := slices.BinarySearchFunc(children, c.Order, func(l *flow.Loop, order int) int { return l.Order - order })
	if next < len(children) && slices.Contains(children[next].Directives(), c) {
		return children[next].Index
	}
	return c.Loop.Index
}

func (p *profiler) addFork(c *flow.Construct, count float64, sharing *cost.Sharing) {
	d := c.Directive
	if !d.Forks() && !d.Offloads() && !d.Shares() && !d.Has("barrier") && !d.Has("single") {
		return
	}
	fork := cost.Fork{Loop: p.billedLoop(c), Count: count, Offload: d.Offloads(), Threads: p.clause(c, "num_threads"), Sharing: sharing}
	fork.Starts = d.Offloads() || d.Forks() && c.Construct.Within(func(d *ast.Directive) bool { return d.Forks() || d.Offloads() }) == nil
	fork.NoWait = d.Clause("nowait") != nil && !fork.Starts
	if fork.Sharing == nil && d.Offloads() {
		fork.Sharing = p.Work.Loops[fork.Loop].Sharing
	}
	for _, clause := range d.Clauses {
		for _, item := range clause.Args {
			if clause.Name != "reduction" {
				continue
			}
			fork.Reductions++
			if item.Kind == ast.Section {
				length, _ := ast.Constant(item.Kids[2])
				fork.ReducedBytes += float64(length * item.Type.Bytes)
			}
		}
	}
	fork.Arguments = float64(len(p.rootsWithin(c)))
	p.Forks = append(p.Forks, fork)
}

// rootsWithin lists the memory from outside that a directive's statement uses.
func (p *profiler) rootsWithin(c *flow.Construct) []*flow.Value {
	if p.roots != nil {
		return p.roots[c]
	}
	type use struct {
		within *flow.Construct
		root   *flow.Value
	}
	seen := map[use]bool{}
	p.roots = map[*flow.Construct][]*flow.Value{}
	for _, access := range p.census.accesses {
		root := access.Address.Root()
		for around := access.Construct; around != nil; around = around.Construct {
			own := root.Op == flow.Object && root.Var != nil && !root.Var.Lasting() && around.Node.Span.Contains(root.Var.Span)
			if !own && !seen[use{around, root}] {
				seen[use{around, root}] = true
				p.roots[around] = append(p.roots[around], root)
			}
		}
	}
	return p.roots[c]
}

// addTransfers follows OpenMP's rule that data already on the device is not copied again.
// present holds what "target enter data" has put there.
func (p *profiler) addTransfers(c *flow.Construct, count float64, present map[*flow.Value]bool) {
	d := c.Directive
	mapped := func(in *flow.Construct, root *flow.Value) bool {
		return slices.ContainsFunc(in.Maps, func(m flow.Mapping) bool { return m.Start != nil && sameMemory(m.Start.Root(), root) })
	}
	onDevice := func(root *flow.Value) bool {
		for outer := c.Construct; outer != nil; outer = outer.Construct {
			if mapped(outer, root) {
				return true
			}
		}
		return present[root]
	}
	for _, m := range c.Maps {
		if m.Start == nil {
			continue
		}
		root := m.Start.Root()
		if d.Has("exit") {
			delete(present, root)
		}
		t := cost.Transfer{Array: root.Label(), Loop: p.billedLoop(c), Count: count, Allocates: !onDevice(root) && !d.Has("update") && !d.Has("exit")}
		if m.Always || !onDevice(root) {
			t.To, t.From = m.Direction == "to" || m.Direction == "tofrom", m.Direction == "from" || m.Direction == "tofrom"
		}
		present[root] = present[root] || d.Has("enter")
		if m.Bytes != nil {
			t.Bytes = p.number(m.Bytes)
		}
		if t.Bytes > 0 && (t.To || t.From || t.Allocates) {
			p.Transfers = append(p.Transfers, t)
		}
	}
	if !d.Offloads() {
		return
	}
	// An array, unlike a pointer, is copied both ways if no clause names it.
	for _, root := range p.rootsWithin(c) {
		if extent, known := p.Extent(root); known && root.Op == flow.Object && root.Var != nil && !root.Var.Fixed() && !mapped(c, root) && !onDevice(root) &&
			!d.Lists(root.Var, "private", "firstprivate") {
			p.Transfers = append(
				p.Transfers,
				cost.Transfer{Loop: p.billedLoop(c), Count: count, Bytes: p.number(extent.Bytes), To: true, From: true, Allocates: true},
			)
		}
	}
}

func sameMemory(a, b *flow.Value) bool {
	if a == b || a.Op == flow.Load && b.Op == flow.Load && a.Label() == b.Label() {
		return true
	}
	return slices.ContainsFunc(a.Origins(), func(origin *flow.Value) bool { return slices.Contains(b.Origins(), origin) })
}

// addUnwrittenMaps prices the copies for which no map clause could be written, by the bytes that the loops touch.
func (p *profiler) addUnwrittenMaps() {
	for _, c := range p.Constructs {
		if !c.Directive.CopiesRest || !p.enabled(c) {
			continue
		}
		for _, root := range p.rootsWithin(c) {
			at := slices.Index(p.census.roots, root)
			if at < 0 {
				continue // only a pointer or a scalar is read there
			}
			array := p.Arrays[at]
			mapped := slices.ContainsFunc(c.Maps, func(m flow.Mapping) bool { return m.Start != nil && sameMemory(m.Start.Root(), root) })
			if !mapped && !array.Local {
				copies := cost.Transfer{Loop: p.billedLoop(c), Count: p.runs(c.Loop, c.Guard), Bytes: array.Bytes}
				copies.To, copies.From, copies.Allocates = true, array.Written, true
				p.Transfers = append(p.Transfers, copies)
			}
		}
	}
}
