package flow

import (
	"maps"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// junction is where jumps land: a function's end, a label, or the end of a loop or iteration.
type junction struct{ arrivals []arrival }

type arrival struct {
	state
	result *Value
	node   *ast.Node
	// from is the loop within which the guard holds.
	from *Loop
}

func (b *builder) label(name string) *junction {
	if b.frame.labels == nil {
		b.frame.labels = map[string]*junction{}
	}
	if b.frame.labels[name] == nil {
		b.frame.labels[name] = &junction{}
	}
	return b.frame.labels[name]
}

func (b *builder) jump(to *junction, n *ast.Node, result *Value) {
	if to != nil && !b.guard.Is(0) {
		to.arrivals = append(to.arrivals, arrival{b.clone(), result, n, b.loop})
	}
	b.guard = b.no
}

// merge joins two paths, of which the first is taken when test holds.
func (b *builder) merge(test *Value, first, second state) state {
	if first.guard.Is(0) {
		return second
	}
	merged := second.clone()
	merged.guard = b.or(first.guard, second.guard)
	b.guard = merged.guard
	for i := range min(len(first.held), len(second.held)) {
		if second.guard.Is(0) {
			merged.held[i] = first.held[i]
		} else if first.held[i] != second.held[i] {
			merged.held[i] = b.choose(test, first.held[i], second.held[i])
		}
	}
	return merged
}

// join merges the jumps to a junction into the current path, and their results into result.
func (b *builder) join(j *junction, result *Value) (state, *Value) {
	joined := b.state
	for _, a := range slices.Backward(j.arrivals) {
		if a.result != nil && (result == nil || joined.guard.Is(0)) {
			result = a.result
		} else if a.result != nil {
			result = b.choose(a.guard, a.result, result)
		}
		joined = b.merge(a.guard, a.state, joined)
	}
	j.arrivals = nil
	return joined, result
}

// outward lists the junctions that a jump from inside a loop may be waiting for, in a fixed order.
func (b *builder) outward() []*junction {
	list := []*junction{b.frame.returns}
	for _, name := range slices.Sorted(maps.Keys(b.frame.labels)) {
		list = append(list, b.frame.labels[name])
	}
	return list
}
