package loops

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
)

// A simulation follows a loop for a few iterations and extrapolates.
const (
	searchSteps  = 200 // when its end is being looked for
	warmUpSteps  = 5   // when only its variables' typical values are wanted
	nestedSteps  = 8
	effortBudget = 20_000
)

// run is a simulation of a loop from its start, in every lane.
type run struct {
	phis []*flow.Value
	// history[k][p] is phis[p] at the start of iteration k.
	history [][]*lanes
	// ended is the iteration in which each lane stopped, or -1.
	ended [width]int
	left  lanes
	trips weights
	// silent is set if no lane was seen to stop before the loop's bound.
	silent bool
	// gaps holds, for each comparison in the condition, how far it was from failing at first and at last.
	gaps [][2]weights
	// closing is set if some comparison is on its way to failing.
	closing bool
}

// simulated gives a Phi, an ExitValue, an ExitCount or an Escaped from a run of its loop.
func (f *frame) simulated(v *flow.Value) *lanes {
	r, out := f.run(v.Loop), f.newLanes()
	switch index := slices.IndexFunc(r.phis, func(phi *flow.Value) bool { return phi.Var == v.Var }); {
	case v.Op == flow.Escaped:
		return &r.left
	case v.Op == flow.ExitCount:
		for i, trips := range r.trips {
			out[i] = int64(trips) - r.left[i]
		}
	case index < 0:
		for i := range out {
			out[i] = sampleDatum(v.Type, scramble(int64(i)), 100)
		}
	case v.Op == flow.Phi:
		for i, k := range f.evaluate(v.Loop.Counter) {
			out[i] = r.valueAt(index, i, float64(k))
		}
	default:
		for i, trips := range r.trips {
			out[i] = r.valueAt(index, i, trips)
		}
	}
	return out
}

// valueAt is a variable's value after k iterations. Past the simulation, a sum grows on and anything else repeats.
func (r *run) valueAt(index, lane int, k float64) int64 {
	last := len(r.history) - 1
	if k <= float64(last) || last == 0 {
		return r.history[int(min(max(k, 0), float64(last)))][index][lane]
	}
	phi, first, final := r.phis[index], r.history[0][index], r.history[last][index]
	if !accumulates(phi.Args[1], phi, 8) {
		return r.history[last-int(math.Mod(k-float64(last), float64(min(last, 2))))][index][lane]
	}
	number := func(x int64) float64 {
		if phi.Type.Class == flow.Real {
			return real(x)
		}
		return float64(x)
	}
	growth := 0.0
	for i := range first {
		growth += number(final[i]) - number(first[i])
	}
	return numberBits(phi.Type, number(final[lane])+growth/width/float64(last)*(k-float64(last)))
}

// accumulates reports whether next is phi plus something.
func accumulates(next, phi *flow.Value, depth int) bool {
	switch {
	case next == phi || depth == 0:
		return next == phi
	case next.Op == flow.Add:
		return accumulates(next.Args[0], phi, depth-1) != accumulates(next.Args[1], phi, depth-1)
	case next.Op == flow.Select:
		return accumulates(next.Args[1], phi, depth-1) && accumulates(next.Args[2], phi, depth-1)
	case next.Op == flow.Sub || next.Op == flow.Convert || next.Op == flow.ExitValue || next.Op == flow.Offset:
		return accumulates(next.Args[0], phi, depth-1)
	case next.Op == flow.Phi && next.Loop.Depth > phi.Loop.Depth:
		return accumulates(next.Args[0], phi, depth-1) && accumulates(next.Args[1], next, depth-1)
	}
	return false
}

func (f *frame) run(l *flow.Loop) *run {
	if r := f.runs[l]; r != nil {
		return r
	}
	r := &run{}
	var start []*lanes
	for _, phi := range l.Phis {
		if phi.Step == nil && f.steering[phi.ID] {
			r.phis, start = append(r.phis, phi), append(start, f.evaluate(phi.Args[0]))
		}
	}
	r.history = [][]*lanes{start}
	bound := f.bound(l)
	searching := (l.Open || len(l.Exits) > 0) && l.Stated == nil
	steps := warmUpSteps
	switch {
	case f.nesting > 0 && f.natures[l.Cond.ID]&fromData != 0, f.nesting > 1:
		steps = nestedSteps
	case searching, !slices.ContainsFunc(r.phis, func(phi *flow.Value) bool { return f.natures[phi.ID]&(fromData|hashed) != 0 }):
		steps = searchSteps
	}
	for i := range r.ended {
		r.ended[i] = -1
	}
	step := f.child(l)
	step.nesting++
	for k := 0; k < steps && (k < 2 || f.effort < effortBudget) && (searching || len(r.phis) > 0); k++ {
		if !step.iterate(r, k, bound, searching) {
			break
		}
	}
	r.extrapolate(bound, searching)
	if f.runs == nil {
		f.runs = map[*flow.Loop]*run{}
	}
	f.runs[l] = r
	return r
}

// iterate simulates iteration k of the frame's loop, and reports whether any lane goes on.
func (f *frame) iterate(r *run, k int, bound *weights, searching bool) bool {
	l := f.loop
	clear(f.memo)
	clear(f.runs)
	f.set(l.Counter, f.uniform(int64(k)))
	for p, phi := range r.phis {
		f.set(phi, r.history[k][p])
	}
	end := func(lane, trips int) {
		if r.ended[lane] < 0 {
			r.ended[lane], r.trips[lane] = k, float64(trips)
		}
	}
	for i := range r.ended {
		if float64(k) >= bound[i] {
			end(i, k)
		}
	}
	if searching && l.Open {
		f.trackGaps(r, k)
		for i, holds := range f.evaluate(l.Cond) {
			if holds == 0 && l.TestsLast() {
				end(i, k+1)
			} else if holds == 0 {
				end(i, k)
			}
		}
	}
	for _, exit := range l.Exits {
		for i, taken := range f.evaluate(exit.Guard) {
			if taken != 0 && r.ended[i] < 0 && searching {
				r.left[i] = 1
				end(i, k+1)
			}
		}
	}
	next := make([]*lanes, len(r.phis))
	for p, phi := range r.phis {
		next[p] = f.evaluate(phi.Args[1])
	}
	r.history = append(r.history, next)
	return slices.Contains(r.ended[:], -1)
}

func (f *frame) trackGaps(r *run, k int) {
	tests := slices.DeleteFunc(flow.Conjuncts(f.loop.Cond), func(test *flow.Value) bool { return test.Op != flow.Less && test.Op != flow.LessEq })
	if k == 0 {
		r.gaps = make([][2]weights, len(tests))
	}
	for t, test := range tests {
		low, high := f.evaluate(test.Args[0]), f.evaluate(test.Args[1])
		for i := range width {
			gap := float64(high[i] - low[i])
			if test.Args[0].Type.Class == flow.Real {
				gap = real(high[i]) - real(low[i])
			}
			r.gaps[t][min(k, 1)][i] = gap
		}
	}
}

// untilClosed is the number of iterations until a comparison fails in a lane, at the rate seen so far.
func (r *run) untilClosed(lane, steps int) float64 {
	least := math.Inf(1)
	for _, gaps := range r.gaps {
		if first, last := gaps[0][lane], gaps[1][lane]; last < first && last > 0 && steps > 1 {
			least, r.closing = min(least, last/(first-last)*float64(steps-1)), true
		}
	}
	return least
}

// extrapolate lets the lanes that are still running stop at the rate seen in the later iterations.
func (r *run) extrapolate(bound *weights, searching bool) {
	steps := len(r.history) - 1
	stops, exposure := 0.0, 0.0
	r.silent = true
	for i, k := range r.ended {
		early := k >= 0 && float64(k) < bound[i]
		r.silent = r.silent && !early
		if k < 0 {
			k = steps
		}
		exposure += float64(max(k-steps/2, 0))
		if early && k >= steps/2 {
			stops++
		}
	}
	for i, k := range r.ended {
		if k >= 0 {
			continue
		}
		remaining := min(max(bound[i]-float64(steps), 0), r.untilClosed(i, steps), maxTrips)
		if searching && stops > 0 {
			mean := max(exposure, 1) / stops
			remaining = mean * (1 - math.Exp(-remaining/mean))
		} else if remaining == maxTrips {
			remaining = float64(max(DefaultTrips-steps, 0))
		}
		r.trips[i] = float64(steps) + remaining
	}
}

// bound is the most trips that a loop can make in each lane; infinite if nothing limits them.
func (f *frame) bound(l *flow.Loop) *weights {
	var out weights
	offsets, blind := f.blind[l]
	var guessed guess
	if blind && l.Stated == nil {
		guessed = f.guessFor(l, offsets)
	}
	for i := range out {
		out[i] = math.Inf(1)
	}
	switch {
	case l.Stated != nil:
		for i, x := range f.evaluate(l.Stated) {
			out[i] = max(real(x), 0)
		}
	case blind && offsets == nil:
		for i := range out {
			out[i] = guessed.trips
		}
		for _, limit := range l.Limits {
			if f.natures[limit.Gap.ID]&fromData == 0 {
				for i, gap := range f.evaluate(limit.Gap) {
					out[i] = min(out[i], max(float64(gap)/max(f.number(limit.Step), 1), 0))
				}
			}
		}
	case l.Trips != nil:
		for i, trips := range f.evaluate(l.Trips) {
			out[i] = min(max(float64(trips), 0), maxTrips)
		}
	}
	return &out
}

// maxTrips keeps products of absurd counts finite.
const maxTrips = 1 << 53

// guessFor estimates a blind loop's trips, and makes its array of offsets, if it has one, agree.
func (s *sampler) guessFor(l *flow.Loop, offsets *flow.Value) guess {
	key := l.Cond
	if offsets != nil {
		key = offsets.Args[0].Root()
	}
	if _, found := s.rowLengths[key]; !found {
		rows := s.rowsOf(l, func(outer *flow.Loop) float64 { return s.sampled(outer).trips.mean() })
		s.rowLengths[key] = s.guessTrips(l, s.binding, rows, s.number)
	}
	return s.rowLengths[key]
}
