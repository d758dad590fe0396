package loops

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

const (
	pageBytes = 4096
	// anywhere is the stride of an access that may land in any line.
	anywhere = 1e30
)

// sweep is a stream, or those of its offsets that lie close together.
type sweep struct {
	*cost.Stream
	loop   *flow.Loop
	path   []*flow.Loop
	offset int64   // of its first sample
	width  float64 // the bytes that one iteration covers
	share  float64
	extent float64
	stored bool
	// lines[d] and pages[d] are what one run of the loop at depth d covers; the last is for one iteration.
	lines, pages []float64
	// follows is the depth at which an earlier sweep has already brought in the same data, or -1.
	follows int
}

// findReuse sorts each loop's traffic by the distance at which it is used again.
func (p *profiler) findReuse() {
	var sweeps []*sweep
	for _, l := range p.Program.Loops {
		for i := range p.Work.Loops[l.Index].Streams {
			sweeps = p.addSweeps(sweeps, l, i)
		}
	}
	spans := p.measureSpans(sweeps)
	for _, s := range sweeps {
		s.Range = max(s.Range, s.lines[0])
		if !p.Arrays[s.Array].Local || s.lines[0] > 16<<10 {
			p.addReuse(s, spans)
		}
	}
}

func (p *profiler) addSweeps(sweeps []*sweep, l *flow.Loop, index int) []*sweep {
	var members []trace
	for _, t := range p.traced[l.Index] {
		if t.stream == index {
			members = append(members, t)
		}
	}
	slices.SortStableFunc(members, func(a, b trace) int { return cmp.Compare(a.at[0], b.at[0]) })
	first, path := len(sweeps), l.Path()
	for _, t := range members {
		if len(sweeps) == first || float64(t.at[0]-sweeps[len(sweeps)-1].offset) > sweeps[len(sweeps)-1].width+cost.LineBytes {
			sweeps = append(sweeps, &sweep{Stream: &p.Work.Loops[l.Index].Streams[index], loop: l, path: path, offset: t.at[0], extent: p.extentOf(t), follows: -1})
		}
		s := sweeps[len(sweeps)-1]
		s.width = max(s.width, float64(t.at[0]-s.offset)+p.number(t.Bytes))
		s.share, s.stored = max(s.share, t.share), s.stored || t.Store
	}
	for i := first; i < len(sweeps); i++ {
		s := sweeps[i]
		for depth := 0; depth <= l.Depth+1; depth++ {
			s.lines, s.pages = append(s.lines, p.covered(s, depth, cost.LineBytes)), append(s.pages, p.covered(s, depth, pageBytes)/pageBytes)
		}
		for _, earlier := range sweeps[max(i-64, 0):i] {
			s.follows = max(s.follows, p.followsAt(s, earlier))
		}
	}
	return sweeps
}

// covered is the size of the units that a sweep touches while the loop at a depth runs once.
func (p *profiler) covered(s *sweep, depth int, unit float64) float64 {
	type dimension struct{ stride, trips float64 }
	dimensions := make([]dimension, 0, 8)
	for _, l := range s.path[max(depth-1, 0):] {
		stride := s.Strides[l.Depth]
		if s.Scattered&l.Bit() != 0 {
			stride = anywhere
		}
		dimensions = append(dimensions, dimension{stride, max(p.Work.Loops[l.Index].Trips(), 1)})
	}
	slices.SortFunc(dimensions, func(a, b dimension) int { return cmp.Compare(a.stride, b.stride) })
	run, pieces, reach := s.width, 1.0, s.width
	for _, d := range dimensions {
		switch {
		case pieces == 1 && d.stride <= max(run, unit):
			run += d.stride * (d.trips - 1)
		case d.stride <= reach*0.75 && d.stride < anywhere:
			// The steps overlap what a shorter stride has covered, as a window's do.
			pieces *= 1 + d.stride*(d.trips-1)/reach
		default:
			pieces *= d.trips
		}
		if d.trips > 1 {
			reach += d.stride * (d.trips - 1)
		}
	}
	total := pieces * (run + unit - min(s.Bytes, unit))
	if s.Scattered|s.Wobbly != 0 {
		total = min(total, max(s.extent, run)+unit)
	}
	return total
}

// followsAt is the depth of the loop in one iteration of which an earlier sweep touches s's data; -1 if none does.
func (p *profiler) followsAt(s, earlier *sweep) int {
	if s.Array != earlier.Array {
		return -1
	}
	gap := math.Abs(float64(s.offset - earlier.offset))
	if s.Stream == earlier.Stream {
		// A stencil's rows: some loop brings one offset to where the other was.
		for _, l := range slices.Backward(s.path) {
			if stride := s.Strides[l.Depth]; stride > 0 && stride <= gap+s.width && gap < stride*p.Work.Loops[l.Index].Trips()/2 {
				return l.Depth
			}
		}
		return -1
	}
	depth := 0
	for depth < min(len(s.path), len(earlier.path)) && s.path[depth] == earlier.path[depth] &&
		s.Strides[depth+1] == earlier.Strides[depth+1] && (s.Scattered^earlier.Scattered)>>(depth+1)&1 == 0 {
		depth++
	}
	if s.lines[depth+1] > 1.5*earlier.lines[depth+1] || s.loop == earlier.loop && depth == len(s.path) && gap > 4*cost.LineBytes {
		return -1
	}
	return depth
}

// span is what one iteration of a loop touches.
type span struct{ bytes, common, pages float64 }

func (p *profiler) measureSpans(sweeps []*sweep) []span {
	spans := make([]span, len(p.Work.Loops))
	for _, s := range sweeps {
		for depth := range len(s.path) + 1 {
			if s.follows > depth || s.follows == depth && s.Offsets <= 1 {
				continue
			}
			index := 0
			if depth > 0 {
				index = s.path[depth-1].Index
			}
			bytes := s.lines[depth+1] * conflictFactor(s, depth)
			spans[index].bytes += bytes
			spans[index].pages += s.pages[depth+1]
			if p.replicated(s) {
				spans[index].common += bytes
			}
			if depth == 0 {
				p.Arrays[s.Array].Bytes += s.lines[0]
			}
		}
	}
	for i, s := range spans {
		p.Work.Loops[i].Span = s.bytes
	}
	return spans
}

// conflictFactor is how much of a cache a column takes up when its stride maps it to few sets.
func conflictFactor(s *sweep, depth int) float64 {
	if inner := s.Strides[len(s.Strides)-1]; depth > 0 && depth == len(s.path)-1 && inner >= 2*cost.LineBytes && s.Scattered == 0 {
		whole := int64(inner)
		return max(float64(min(whole&-whole, pageBytes))/cost.LineBytes, 1)
	}
	return 1
}

// replicated reports whether every thread reads all of a sweep's data.
func (p *profiler) replicated(s *sweep) bool {
	sharing := p.Work.Loops[s.loop.Index].Sharing
	return sharing != nil && (s.Strides[sharing.Depth] == 0 || s.Scattered != 0 && s.lines[sharing.Depth] >= s.extent/2)
}

func (p *profiler) addReuse(s *sweep, spans []span) {
	out := &p.Work.Loops[s.loop.Index]
	pattern, moving := cost.Unit, len(s.path)
	for moving > 0 && s.Along(moving) == cost.Fixed {
		moving--
	}
	if along := s.Along(moving); along >= cost.Far && s.width < 4*cost.LineBytes {
		pattern = along
	}
	// moved is the traffic if everything within one run of the loop at a depth is reused.
	moved := func(units []float64, depth int) float64 {
		runs := 1.0
		if depth > len(s.path) {
			runs = out.Iterations
		} else if depth > 0 {
			runs = p.Work.Loops[s.path[depth-1].Index].Entries
		}
		return runs * units[depth] * min(1, s.share*max(2, cost.LineBytes/max(s.Strides[moving], s.Bytes)/2))
	}
	counted, countedPages := 0.0, 0.0
	for depth := max(s.follows, 0); depth <= min(len(s.path), max(moving, s.follows, 0)); depth++ {
		if depth == len(s.path) && pattern == cost.Unit && depth > max(s.follows, 0) {
			break // consecutive iterations share a line in any cache
		}
		total, totalPages := max(moved(s.lines, depth+1), counted), max(moved(s.pages, depth+1), countedPages)
		if depth == len(s.path) && pattern == cost.Unit {
			total, totalPages = max(moved(s.lines, depth), counted), max(moved(s.pages, depth), countedPages)
		}
		r := cost.Reuse{Depth: depth, Pattern: pattern, Bytes: total - counted, Pages: totalPages - countedPages, Replicated: p.replicated(s)}
		counted, countedPages = total, totalPages
		at := spans[0]
		if depth > 0 {
			at = spans[s.path[depth-1].Index]
		}
		r.Distance, r.Common, r.PageDistance = at.bytes, at.common, at.pages
		if s.Scattered>>depth&1 != 0 {
			// A random access finds its line again only if much of the table is cached.
			r.Pattern, r.Distance, r.Common = cost.Random, max(r.Distance, s.lines[0]), max(r.Distance, s.lines[0])
			r.PageDistance = max(r.PageDistance, s.pages[0])
		}
		if cold := p.coldBytes(s.Array); depth == 0 && cold > r.Distance {
			r.Distance, r.PageDistance = cold, max(r.PageDistance, cold/pageBytes)
			// These are too short for a prefetcher to catch up.
			r.Cold = s.lines[0] < pageBytes*s.pages[0]/4 && cold > 16*s.lines[0]
		}
		r.Exchanged = r.Replicated && p.Arrays[s.Array].Written
		if s.stored {
			r.Written = r.Bytes
		}
		if r.Bytes > 0 || r.Pages > 0 {
			out.Reuse = mergeReuse(out.Reuse, r)
		}
	}
}

func mergeReuse(list []cost.Reuse, r cost.Reuse) []cost.Reuse {
	for i := range list {
		if other := &list[i]; other.Depth == r.Depth && other.Pattern == r.Pattern && other.Distance == r.Distance &&
			other.Cold == r.Cold && other.Replicated == r.Replicated && other.Exchanged == r.Exchanged {
			other.Bytes, other.Written, other.Pages = other.Bytes+r.Bytes, other.Written+r.Written, other.Pages+r.Pages
			return list
		}
	}
	return append(list, r)
}
