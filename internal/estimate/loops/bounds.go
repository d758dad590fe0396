package loops

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
)

// InnermostIterations estimates how many iterations the innermost loops make in all.
func (a *Analysis) InnermostIterations(b *Binding) float64 {
	s, total := a.newSampler(b), 0.0
	defer s.release()
	for _, l := range a.Loops[1:] {
		if len(l.Children) == 0 {
			total += s.sampled(l).iterations * float64(max(l.Unrolled, 1))
		}
	}
	return total
}

// RestsOnInput reports whether a named value is one that the program reads from outside.
func RestsOnInput(v *flow.Value) bool {
	for v.Op == flow.Named || v.Op == flow.Convert {
		v = v.Args[0]
	}
	return v.Op == flow.Input && v.Name == ""
}

// BoundedSizes finds, for each size that ends a loop over an array of known length, the largest value that stays inside it.
func (a *Analysis) BoundedSizes(b *Binding) map[string]float64 {
	found := map[string]float64{}
	counter, algebra := a.NewCounter(b), flow.Algebra{Resolve: true}
	consider := func(index *flow.Value, length float64) {
		moving, shift := algebra.Of(index).Split()
		if len(moving) != 1 || moving[0].Coef != 1 || moving[0].Mono.Degree() != 1 {
			return
		}
		phi := a.Value(int32(moving[0].Mono[0]))
		if phi.Op != flow.Phi || phi.Step == nil || !phi.Step.Is(1) || len(phi.Loop.Limits) != 1 {
			return
		}
		size, margin := algebra.Of(phi.Loop.Limits[0].Gap).Plus(algebra.Of(phi.Args[0])).Split()
		if len(size) != 1 || size[0].Coef != 1 || size[0].Mono.Degree() != 1 {
			return
		}
		leaf, largest := a.Value(int32(size[0].Mono[0])), length-float64(margin+shift)
		if old, seen := found[leaf.Name]; IsLeaf(leaf) && leaf.Name != "" && largest > 1 && (!seen || largest < old) {
			found[leaf.Name] = largest
		}
	}
	for _, access := range a.Accesses {
		for v := access.Address; slices.Contains([]flow.Op{flow.Offset, flow.Member}, v.Op); v = v.Args[0] {
			extent, declared := a.Extent(v.Args[0])
			if v.Op == flow.Member || v.Dim == nil && !declared {
				continue
			}
			if v.Dim != nil {
				if length, known := counter.Number(v.Dim); known {
					consider(v.Args[1], length)
				}
			} else if bytes, known := counter.Number(extent.Bytes); known {
				stride, _ := counter.Number(v.Args[2])
				consider(v.Args[1], bytes/max(stride, 1))
			}
		}
	}
	return found
}
