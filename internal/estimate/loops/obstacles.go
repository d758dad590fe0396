package loops

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// findObstacles notes what would keep a compiler from running a loop on vectors.
func (p *profiler) findObstacles(l *flow.Loop) {
	out, traces := &p.Work.Loops[l.Index], p.traced[l.Index]
	if l.Depth == 0 {
		return
	}
	if !l.Counted() {
		out.Obstacles |= cost.EarlyExit
	}
	if p.reloads(l) {
		out.Obstacles |= cost.Reloads
	}
	if isNarrow(out) {
		out.Obstacles |= cost.NarrowArithmetic
	}
	if l.Counted() {
		if trips, constant := l.Trips.Constant(); constant && trips%4 == 0 {
			out.Obstacles |= cost.WholeVectors
		}
	}
	tested := map[[2]int]bool{}
	for i, t := range traces {
		stream := &out.Streams[t.stream]
		if !stepsEvenly(t.Address, l, maxAddressDepth) {
			out.Obstacles |= cost.Irregular
		}
		masked := t.Guard.VariesIn(l)
		switch {
		case stream.Atomics > 0:
			out.Obstacles |= cost.Atomics
		case masked && stream.Bytes < 4:
			out.Obstacles |= cost.MaskedNarrow
		case masked && t.Store:
			out.Obstacles |= cost.MaskedStore
		case masked:
			out.Obstacles |= cost.MaskedLoad
		}
		// Every iteration uses the same stack slots for its own array.
		if root := t.Address.Root(); t.Store && root.Op == flow.Object && root.Loop == l {
			out.Obstacles |= cost.MemoryDependence
		}
		if !t.Store || p.Arrays[stream.Array].Local {
			continue
		}
		if t.Value.Type.Class != flow.Real && (t.Value.Type.Bytes == 1 || t.Value.Type.Bytes == 4) {
			out.Obstacles |= cost.ClobbersBounds
			// A region that Clang outlines keeps its bounds and pointers in memory, where such a store may reach them.
			if !p.Toolchain.GCC && (t.Construct != nil && t.Value.Type.Bytes == 1 || len(l.Directives()) > 0) {
				out.Obstacles |= cost.Uncheckable
			}
		}
		for _, other := range near(traces, i) {
			if out.Streams[other.stream].Array != stream.Array && compilerMayAlias(t.Access, other.Access) ||
				other.stream != t.stream && out.Streams[other.stream].Array == stream.Array {
				out.Obstacles |= cost.MayAlias
				tested[[2]int{min(t.stream, other.stream), max(t.stream, other.stream)}] = true
				if (stream.Wobbly|out.Streams[other.stream].Wobbly)&l.Bit() != 0 {
					out.Obstacles |= cost.Uncheckable
				}
			}
		}
	}
	if p.Toolchain.GCC && len(tested) > mostAliasTests {
		out.Obstacles |= cost.Uncheckable
	}
	if p.onlyMoves(l) {
		out.Obstacles |= cost.OnlyMoves
	}
	p.findProduct(l)
}

const maxAddressDepth = 12

// stepsEvenly reports whether a compiler can see that a value grows by the same amount in each iteration.
func stepsEvenly(v *flow.Value, l *flow.Loop, depth int) bool {
	if !v.VariesIn(l) || v.Op == flow.Counter || v.Op == flow.Phi && v.Step != nil {
		return true
	}
	linear := slices.Contains([]flow.Op{flow.Add, flow.Sub, flow.Offset, flow.Member, flow.Convert, flow.Named}, v.Op) ||
		v.Op == flow.Mul && !(v.Args[0].VariesIn(l) && v.Args[1].VariesIn(l))
	return linear && depth > 0 && !slices.ContainsFunc(v.Args, func(arg *flow.Value) bool { return !stepsEvenly(arg, l, depth-1) })
}

// mostAliasTests is how many pairs of accesses GCC will test for overlap before a loop.
const mostAliasTests = 10

// onlyMoves reports whether a loop just clears or copies runs of memory, as memset and memcpy do.
func (p *profiler) onlyMoves(l *flow.Loop) bool {
	out, traces := &p.Work.Loops[l.Index], p.traced[l.Index]
	for _, t := range traces {
		clears := t.Value.Op == flow.Const && t.Value.Bits == 0
		copies := t.Value.Op == flow.Load && t.Value.VariesIn(l) && (out.Obstacles&cost.MayAlias == 0 || !t.Store)
		if out.Streams[t.stream].Along(l.Depth) != cost.Unit || t.Guard.VariesIn(l) || !clears && !copies {
			return false
		}
	}
	carried := cost.Recurrence | cost.RealReduction | cost.IntReduction
	return out.Obstacles&carried == 0 && slices.ContainsFunc(traces, func(t trace) bool { return t.Store })
}

// compilerMayAlias applies the rules that a compiler has: types, restrict, and distinct objects.
func compilerMayAlias(a, b *flow.Access) bool {
	x, y := a.Value.Type, b.Value.Type
	if (x.Class != y.Class || x.Bytes != y.Bytes) && x.Bytes != 1 && y.Bytes != 1 {
		return false
	}
	first, second := a.Address.Root(), b.Address.Root()
	apart := func(root *flow.Value) bool {
		// Outlining a parallel region loses its parameters' restrict.
		return root.Var != nil && (root.Op == flow.Object && (!root.Var.Lasting() || root.Var.Fixed()) || root.Var.Type.Restrict && a.Construct == nil)
	}
	return !apart(first) && !apart(second) && (first.Op != flow.Object || second.Op != flow.Object)
}

// reloads reports whether a loop's stores may, as far as a compiler knows, change a pointer or bound that it reads from memory.
func (p *profiler) reloads(l *flow.Loop) bool {
	traces := p.traced[l.Index]
	for i, load := range traces {
		if load.Store || load.Address.VariesIn(l) || load.Value.Type.Class != flow.Address && !dependsOn(l.Cond, load.Value) {
			continue
		}
		if slices.ContainsFunc(near(traces, i), func(store trace) bool { return store.Store && compilerMayAlias(store.Access, load.Access) }) {
			return true
		}
	}
	return false
}

// isNarrow reports whether a loop does no more than its elements' own width can hold, so that a compiler need not widen them.
func isNarrow(l *cost.Loop) bool {
	wide := func(s cost.Stream) bool { return s.Bytes > 2 && s.Along(l.Depth) != cost.Fixed }
	return l.Mix.Of(cost.Integer) == l.Mix.Between(cost.Add, cost.ConstDivide) && l.Mix.Of(cost.Integer) <= float64(2+len(l.Streams)) &&
		!slices.ContainsFunc(l.Streams, wide) &&
		l.Obstacles&cost.IntReduction == 0
}
