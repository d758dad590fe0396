package cost

import (
	"math"
	"slices"
)

// Miss is the share of reuse at a distance that a cache of some capacity loses.
// It rises smoothly, since caches are neither fully associative nor used by one array alone.
func Miss(distance, capacity float64) float64 {
	ratio := min(distance/max(capacity, 1), 1e6)
	ratio *= ratio
	ratio *= ratio
	return ratio / (1 + ratio)
}

// Missed is the share of r that a cache loses, if threads divide the distance among as many caches.
func (r *Reuse) Missed(capacity, caches float64) float64 {
	distance := r.Common + (r.Distance-r.Common)/caches
	if r.Pattern == Random {
		return max(1-capacity/max(distance, 1), 0)*0.8 + 0.2*Miss(distance, capacity)
	}
	return Miss(distance, capacity)
}

// Beyond is the traffic of a loop that one cache of some capacity does not save.
func (l *Loop) Beyond(capacity float64) (bytes float64) {
	for i := range l.Reuse {
		r := &l.Reuse[i]
		bytes += (r.Bytes + r.Written) * r.Missed(capacity, 1)
	}
	return bytes
}

// Accesses counts a loop's loads and stores in one iteration.
func (l *Loop) Accesses() (loads, stores float64) {
	for i := range l.Streams {
		loads, stores = loads+l.Streams[i].Loads, stores+l.Streams[i].Stores
	}
	return loads, stores
}

// Flops counts the additions and multiplications of reals in the loops that test picks, at each width.
func (w *Work) Flops(test func(*Loop) bool) (single, double float64) {
	for i := range w.Loops {
		if l := &w.Loops[i]; test(l) {
			single, double = single+l.Iterations*l.Mix.Flops(0), double+l.Iterations*l.Mix.Flops(1)
		}
	}
	return single, double
}

// Clone copies the work deeply enough for its counts to be changed.
func (w *Work) Clone() *Work {
	copied := &Work{Loops: slices.Clone(w.Loops), Arrays: slices.Clone(w.Arrays), Forks: slices.Clone(w.Forks), Transfers: slices.Clone(w.Transfers)}
	copied.Routines, copied.Toolchain = w.Routines, w.Toolchain
	sharings := map[*Sharing]*Sharing{nil: nil}
	own := func(s *Sharing) *Sharing {
		if _, found := sharings[s]; !found {
			clone := *s
			sharings[s], clone.Outer = &clone, sharings[s.Outer]
		}
		return sharings[s]
	}
	for i := range copied.Loops {
		l := &copied.Loops[i]
		l.Streams, l.Reuse, l.Sharing = slices.Clone(l.Streams), slices.Clone(l.Reuse), own(l.Sharing)
	}
	for i := range copied.Forks {
		copied.Forks[i].Sharing = own(copied.Forks[i].Sharing)
	}
	return copied
}

// Narrowed is the work with no real wider than some bytes, in arithmetic or in memory.
func (w *Work) Narrowed(bytes float64) *Work {
	before, after := 0.0, 0.0
	for i := range w.Loops {
		for _, s := range w.Loops[i].Streams {
			before += s.Range
			after += s.Range
			if s.Real && s.Bytes > bytes {
				after -= s.Range * (1 - bytes/s.Bytes)
			}
		}
	}
	out, scale := w.Clone(), 1.0
	if before > 0 {
		scale = after / before
	}
	for i := range out.Loops {
		l := &out.Loops[i]
		l.Span *= scale
		for op := range Ops {
			if op.Floating() {
				l.Mix[op] = [2]float64{l.Mix.Of(op), 0}
			}
		}
		for j := range l.Streams {
			if s := &l.Streams[j]; s.Real && s.Bytes > bytes {
				s.Strides = slices.Clone(s.Strides)
				for d := range s.Strides {
					s.Strides[d] *= bytes / s.Bytes
				}
				s.Range, s.Bytes = s.Range*bytes/s.Bytes, bytes
			}
		}
		for j := range l.Reuse {
			r := &l.Reuse[j]
			r.Distance, r.Common = r.Distance*scale, r.Common*scale
			if r.Pattern == Unit {
				r.Bytes, r.Written = r.Bytes*scale, r.Written*scale
			}
		}
	}
	for i := range out.Arrays {
		out.Arrays[i].Bytes *= scale
	}
	for i := range out.Transfers {
		out.Transfers[i].Bytes *= scale
	}
	return out
}

// Freedom splits a loop's iterations into steps that must follow one another, and the width of each.
// It is for devices that ignore directives.
func (w *Work) Freedom(loop int) (steps, width float64) {
	steps = 1
	for i := loop; i > 0; i = w.Loops[i].Parent {
		if w.Loops[i].Independence == Ordered {
			steps *= max(w.Loops[i].Trips(), 1)
		}
	}
	iterations := w.Loops[loop].Iterations
	steps = min(steps, math.Max(iterations, 0))
	return steps, max(iterations/max(steps, 1e-9), 1)
}

// Contraction gives the sizes of the matrix product that a loop computes, if it is one.
func (w *Work) Contraction(loop int) (m, n, k float64, found bool) {
	l := &w.Loops[loop]
	if l.Product == nil {
		return 0, 0, 0, false
	}
	left, right := &l.Streams[l.Product[0]], &l.Streams[l.Product[1]]
	m, n, k = 1, 1, 1
	for _, i := range w.Path(loop) {
		outer := &w.Loops[i]
		movesLeft, movesRight, trips := left.Strides[outer.Depth] != 0, right.Strides[outer.Depth] != 0, max(outer.Trips(), 1)
		switch {
		case movesLeft && movesRight && outer.Independence == Reducing:
			k *= trips
		case outer.Independence != Independent:
		case movesLeft && !movesRight:
			m *= trips
		case movesRight && !movesLeft:
			n *= trips
		}
	}
	return m, n, k, k > 1 && min(m, n) >= 4 && left.Scattered|right.Scattered == 0
}

// Beyond is the traffic of all loops that one cache of some capacity does not save.
func (w *Work) Beyond(capacity float64) (bytes float64) {
	for i := range w.Loops {
		bytes += w.Loops[i].Beyond(capacity)
	}
	return bytes
}

// Staged is a loop's traffic past an on-chip memory that a compiler manages, and
// so fills with elements, not lines. If cold is set, every call starts with it empty.
func (w *Work) Staged(loop int, capacity float64, cold bool) (bytes float64) {
	for _, r := range w.Loops[loop].Reuse {
		missed := Miss(r.Distance, capacity)
		if r.Depth == 0 && cold {
			missed = 1
		} else if r.Depth > 0 && w.Loops[w.Path(loop)[r.Depth-1]].Independence != Ordered {
			missed /= tilingGain // a loop that may be reordered is tiled
		}
		bytes += r.Bytes * missed
	}
	return bytes
}

const tilingGain = 32

// Padding is how much more a loop costs when every entry must be as long as the longest.
func (w *Work) Padding(loop int) float64 {
	padding := 1.0
	for ; loop > 0; loop = w.Loops[loop].Parent {
		if l := &w.Loops[loop]; l.Estimated {
			padding *= max(l.Spread, 2)
		} else if l.Uneven {
			padding *= l.Spread
		}
	}
	return padding
}

// WithoutDirectives is the work as a build without OpenMP runs it.
func (w *Work) WithoutDirectives() *Work {
	out := w.Clone()
	out.Forks, out.Transfers = nil, nil
	for i := range out.Loops {
		l := &out.Loops[i]
		l.Sharing, l.Turns, l.Offloaded, l.Simd, l.Replicated, l.Serial = nil, nil, false, false, false, 0
		l.Obstacles &^= Atomics
		for j := range l.Streams {
			l.Streams[j].Atomics, l.Streams[j].ThreadStride = 0, 0
		}
	}
	return out
}

// WithThreadsUpTo is the work with no clause asking for more than some threads.
func (w *Work) WithThreadsUpTo(limit float64) *Work {
	out := w.Clone()
	for i, f := range out.Forks {
		out.Forks[i].Threads = min(f.Threads, limit)
	}
	for _, l := range out.Loops {
		if l.Sharing != nil {
			l.Sharing.Threads = min(l.Sharing.Threads, limit)
		}
	}
	return out
}
