package loops

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// trace is an access with its sampled addresses.
type trace struct {
	*flow.Access
	at     *lanes
	stream int
	share  float64
}

// near lists the accesses with which one is compared, so that a huge loop body costs linear time.
func near(traces []trace, at int) []trace {
	const reach = 128
	return traces[max(at-reach, 0):min(at+reach, len(traces))]
}

// copyChunk is the width of the moves that a bulk copy is costed as.
const copyChunk = 32

func (p *profiler) findStreams() {
	for _, root := range p.census.roots {
		local := root.Op == flow.Object && root.Var != nil && !root.Var.Lasting() && (root.Loop.Depth > 0 || p.smallObject(root))
		p.Arrays = append(p.Arrays, cost.Array{Name: root.Label(), Local: local})
	}
	p.traced = make([][]trace, len(p.Work.Loops))
	for _, access := range p.census.accesses {
		t := trace{Access: access, at: p.root.evaluate(access.Address), share: p.share(access.Loop, access.Guard)}
		loop, traces := &p.Work.Loops[access.Loop.Index], p.traced[access.Loop.Index]
		recent := near(traces, len(traces))
		array := p.census.arrayOf(access.Address.Root())
		// An access that keeps a fixed distance from an earlier one joins its stream.
		peer := slices.IndexFunc(recent, func(other trace) bool {
			return loop.Streams[other.stream].Array == array && parallel(other.at, t.at)
		})
		t.stream = len(loop.Streams)
		if peer >= 0 {
			t.stream = recent[peer].stream
		} else {
			loop.Streams = append(loop.Streams, p.newStream(t, array))
		}
		stream := &loop.Streams[t.stream]
		if !slices.ContainsFunc(recent, func(other trace) bool { return other.stream == t.stream && other.at[0] == t.at[0] }) {
			stream.Offsets++
		}
		count := t.share * max(p.number(access.Bytes)/max(stream.Bytes, copyChunk), 1)
		if access.Store {
			stream.Stores += count
			if access.Construct.Within(func(d *ast.Directive) bool { return d.Has("atomic") || d.Has("critical") }) != nil {
				stream.Atomics += count
			}
		} else {
			stream.Loads += count
		}
		p.Arrays[array].Written, p.Arrays[array].Read = p.Arrays[array].Written || access.Store, p.Arrays[array].Read || !access.Store
		p.traced[access.Loop.Index] = append(traces, t)
	}
}

func (p *profiler) smallObject(root *flow.Value) bool {
	extent, known := p.Extent(root)
	return known && p.number(extent.Bytes) <= 1024
}

func parallel(a, b *lanes) bool {
	for i := range a {
		if a[i]-b[i] != a[0]-b[0] {
			return false
		}
	}
	return true
}

func (p *profiler) newStream(t trace, array int) cost.Stream {
	origin := p.natures[t.Address.ID]
	s := cost.Stream{
		Array: array, Bytes: min(max(p.number(t.Bytes), 1), copyChunk), Strides: make([]float64, t.Loop.Depth+1),
		Real: t.Value.Type.Class == flow.Real, ThreadStride: p.threadStride(t.Access),
	}
	if t.Via == nil && t.Node.Span.Source != nil {
		s.Line = t.Line()
	}
	for _, l := range t.Loop.Path() {
		if t.Address.Varies&l.Bit() == 0 {
			continue
		}
		var steps [width]float64
		for i, address := range p.shifted(l).evaluate(t.Address) {
			steps[i] = math.Abs(float64(address - t.at[i]))
		}
		slices.Sort(steps[:])
		low, middle, high := steps[width/8], steps[width/2], steps[width-1-width/8]
		s.Strides[l.Depth] = middle
		if low == high {
			continue
		}
		s.Wobbly |= l.Bit()
		if high <= cost.LineBytes {
			s.Strides[l.Depth] = min((*weights)(&steps).mean(), high)
		}
		if origin&(fromData|hashed) != 0 && high > 2*s.Bytes && !p.followsRows(t.Address, low, high) {
			s.Scattered |= l.Bit()
			s.Strides[l.Depth] = max(middle, s.Bytes)
		}
	}
	s.Indirect = s.Scattered != 0 && origin&fromSubscripts != 0
	s.Chased = s.Along(t.Loop.Depth) == cost.Random && !t.Store && slices.ContainsFunc(t.Loop.Phis, func(phi *flow.Value) bool {
		return phi.Step == nil && dependsOn(t.Address, phi) && dependsOn(phi.Args[1], t.Value)
	})
	return s
}

// followsRows reports whether an address moves by whole rows of a sparse matrix, whose made-up lengths differ by one.
func (p *profiler) followsRows(address *flow.Value, low, high float64) bool {
	return len(p.rowLengths) > 0 && p.natures[address.ID]&fromSubscripts != 0 && high <= 1.6*low
}

// extentOf is the size of the memory that a stream's sampled addresses lie in.
func (p *profiler) extentOf(t trace) float64 {
	root := t.Address.Root()
	if root.Varies != 0 && root.Op == flow.Load {
		return math.Inf(1)
	}
	base, low, high := p.root.evaluate(root), int64(math.MaxInt64), int64(math.MinInt64)
	for i, address := range t.at {
		low, high = min(low, address-base[i]), max(high, address-base[i])
	}
	return 1.1*(float64(high)-float64(low)) + p.number(t.Bytes)
}

// findProduct recognises a loop that adds up products of two arrays' elements.
func (p *profiler) findProduct(l *flow.Loop) {
	var factors func(v *flow.Value, found []int) []int
	left := 1000 // repeated squaring has far more factors than values
	factors = func(v *flow.Value, found []int) []int {
		left--
		if left < 0 {
			return nil
		} else if v.Op == flow.Mul || v.Op == flow.Convert {
			for _, arg := range v.Args {
				found = factors(arg, found)
			}
		} else if i := slices.IndexFunc(p.traced[l.Index], func(t trace) bool { return t.Value == v && !t.Store }); i >= 0 && v.Varies != 0 {
			found = append(found, p.traced[l.Index][i].stream)
		}
		return found
	}
	consider := func(sum *flow.Value, isTotal func(*flow.Value) bool) {
		if sum.Op == flow.Add || sum.Op == flow.Sub {
			for i, term := range sum.Args {
				if found := factors(term, nil); isTotal(sum.Args[1-i]) && len(found) == 2 {
					p.Work.Loops[l.Index].Product = found
				}
			}
		}
	}
	for _, phi := range l.Phis {
		consider(phi.Args[1], func(v *flow.Value) bool { return v == phi })
	}
	for _, t := range p.traced[l.Index] {
		if t.Store {
			consider(t.Value, func(v *flow.Value) bool { return v.Op == flow.Load && v.Args[0] == t.Address })
		}
	}
}
