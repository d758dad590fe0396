package diagnosis

import (
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// leastSide is the length from which a loop counts as a side of a matrix.
const leastSide = 8

// routine names the BLAS routine that an innermost loop and those around it amount to, if they do.
func routine(c *kernel.Case, loop int) []Finding {
	l := &c.Work.Loops[loop]
	name := shape(c.Work, loop)
	if name == "" {
		return nil
	}
	double := l.Streams[l.Product[0]].Bytes == 8
	bytes := 0.0
	for i := range l.Streams {
		bytes += l.Streams[i].Range
	}
	work := libc.Work{Flops: 2 * l.Iterations, Double: double, Bytes: bytes}
	if name == "gemv" || name == "dot" {
		work.Bytes = max(bytes, l.Iterations*l.Streams[l.Product[0]].Bytes)
	}
	return []Finding{{
		Kind: BLAS, Line: l.Line, Message: "the products amount to the BLAS routine " + map[bool]string{false: "s", true: "d"}[double] + name,
		Seconds: c.Machine.RoutineSeconds(c.Work, cost.Routine{Calls: 1, Work: work}, c.Run),
	}}
}

// shape tells the routines apart by which of the loops move which factor.
func shape(w *cost.Work, loop int) string {
	l := &w.Loops[loop]
	if l.Product == nil || l.Branches > 0 || l.Mix.Between(cost.Compare, cost.Select)+l.Mix.Between(cost.Divide, cost.Call) > 0 ||
		l.Mix.Flops(0)+l.Mix.Flops(1) > 3 {
		return ""
	}
	left, right := &l.Streams[l.Product[0]], &l.Streams[l.Product[1]]
	if !isMatrix(w, loop, left) || !isMatrix(w, loop, right) {
		return ""
	}
	var rows, columns, summed, triangular bool
	for _, i := range w.Path(loop) {
		around := &w.Loops[i]
		movesLeft, movesRight := left.Strides[around.Depth] != 0, right.Strides[around.Depth] != 0
		movesResult := slices.ContainsFunc(l.Streams, func(s cost.Stream) bool { return s.Stores > 0 && s.Strides[around.Depth] != 0 })
		if around.Trips() >= leastSide {
			rows, columns = rows || movesLeft && !movesRight, columns || movesRight && !movesLeft
			summed, triangular = summed || movesLeft && movesRight && !movesResult, triangular || around.Uneven
		}
	}
	switch {
	case !summed:
	case triangular && rows && columns && left.Array == right.Array:
		return "syrk"
	case triangular:
	case rows && columns:
		return "gemm"
	case rows || columns:
		return "gemv"
	default:
		return "dot"
	}
	return ""
}

// isMatrix reports whether a factor is reals that nothing writes, in rows that do not overlap as a convolution's do.
func isMatrix(w *cost.Work, loop int, s *cost.Stream) bool {
	if !s.Real || s.Bytes > 8 || s.Scattered != 0 || s.Indirect || s.Offsets > 1 || s.Stores > 0 {
		return false
	}
	for _, i := range w.Path(loop) {
		for _, j := range w.Path(loop) {
			near, far := s.Strides[w.Loops[i].Depth], s.Strides[w.Loops[j].Depth]
			if i != j && near > 0 && near <= far && far < near*(w.Loops[i].Trips()-1) && !w.Loops[i].Uneven {
				return false
			}
		}
	}
	return !slices.ContainsFunc(w.Loops[loop].Streams, func(other cost.Stream) bool { return other.Array == s.Array && other.Stores > 0 })
}
