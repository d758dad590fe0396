package loops

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/base/sizes"
)

// Count is how often something runs in one call.
type Count struct {
	// Most takes every branch of unknown odds; Expected takes half of each.
	Most, Expected float64
	Exact          bool
}

// Counter counts a program's loops at given sizes. It is not safe for concurrent use.
type Counter struct {
	*Analysis
	binding *Binding
	counts  map[place]Count
	// Notes says, for each loop whose count is an estimate, what was assumed.
	Notes map[*flow.Loop]string
	// NeedsDefault is set once a count has used the default size.
	NeedsDefault bool

	fixed   map[*flow.Value]fixedValue
	sampler *sampler
	// allowance bounds the work on one count.
	allowance poly.Effort
}

type place struct {
	loop  *flow.Loop
	guard *flow.Value
}

// Counting all of a function's loops takes at most a second or two; past that, counts come from samples.
const functionEffort, countEffort = 200_000_000, 40_000_000

// NewCounter prepares to count.
func (a *Analysis) NewCounter(b *Binding) *Counter {
	return &Counter{Analysis: a, binding: b, counts: map[place]Count{}, Notes: map[*flow.Loop]string{}, fixed: map[*flow.Value]fixedValue{},
		allowance: poly.Effort(min(functionEffort/len(a.Loops), countEffort))}
}

// Iterations counts the runs of a loop's body.
func (c *Counter) Iterations(l *flow.Loop) Count { return c.Runs(l, nil) }

// Entries counts the times that a loop is started.
func (c *Counter) Entries(l *flow.Loop) Count { return c.Runs(l.Parent(), l.Guard) }

// Trips is the mean number of iterations for each entry, or for one entry if there are none.
func (c *Counter) Trips(l *flow.Loop) float64 {
	if entries := c.Entries(l).Most; entries > 0 {
		return c.Iterations(l).Most / entries
	}
	if l.Trips != nil {
		trips, _ := c.Number(l.Trips)
		return trips
	}
	return 0
}

// Number evaluates a value that no loop changes, and reports whether the sizes settle it without a default.
func (c *Counter) Number(v *flow.Value) (float64, bool) {
	t := c.newTally()
	x, known := t.concrete(v)
	if v.Type.Class == flow.Real {
		return real(x), known && !t.inexact
	}
	return float64(x), known && !t.inexact
}

// Runs counts the iterations of a loop in which a guard holds. A nil guard always does.
func (c *Counter) Runs(l *flow.Loop, guard *flow.Value) Count {
	if guard != nil && guard.Is(1) {
		guard = nil
	}
	count, found := c.counts[place{l, guard}]
	if !found {
		count = c.count(l, guard)
		c.counts[place{l, guard}] = count
	}
	return count
}

// maxSteps bounds the iterations that are stepped through where no closed form exists.
const maxSteps = 1 << 13

func (c *Counter) count(l *flow.Loop, guard *flow.Value) Count {
	path, effort := l.Path(), c.allowance
	// Stepping through outer loops makes products of indices, and the like, linear.
	for stepped := 0; stepped <= len(path); stepped++ {
		t := c.newTally()
		t.path, t.guard, t.stepped, t.effort = path, guard, stepped, &effort
		t.descend(0, region{odds: 1})
		if !t.failed {
			return Count{t.most, t.expected, !t.inexact && c.Irregular == ""}
		} else if t.steps > maxSteps || effort.Spent() {
			break
		}
	}
	if c.sampler == nil {
		c.sampler = c.newSampler(c.binding)
	}
	c.note(l, "counted from a sample of iterations, since no closed form was found")
	estimate := c.sampler.runs(l, guard)
	return Count{estimate, estimate, false}
}

func (c *Counter) note(l *flow.Loop, format string, args ...any) {
	if c.Notes[l] == "" && l.Depth > 0 {
		c.Notes[l] = fmt.Sprintf(format, args...)
	}
}

// tally is one attempt at a count.
type tally struct {
	*Counter
	path    []*flow.Loop
	guard   *flow.Value
	stepped int // how many outer loops are stepped through

	// bound holds the counters and carried variables of the open loops.
	bound   map[*flow.Value][]piece
	memo    map[*flow.Value][]piece
	unknown poly.Atom // the last one made
	steps   int
	effort  *poly.Effort

	most, expected  float64
	inexact, failed bool
	// nonlinear is set when a value was unknown only because the open counters are symbolic.
	nonlinear bool
}

func (c *Counter) newTally() *tally {
	effort := c.allowance
	return &tally{Counter: c, effort: &effort, bound: map[*flow.Value][]piece{}, memo: map[*flow.Value][]piece{}}
}

// region is a set of iterations.
type region struct {
	constraints []poly.Poly
	odds        float64
	// repeats multiplies the count, for loops on whose counters nothing depends.
	repeats float64
}

func (t *tally) within(r region, constraints ...poly.Poly) (region, bool) {
	if len(constraints) == 0 {
		return r, true
	}
	r.constraints = slices.Concat(r.constraints, constraints)
	return r, t.possible(r.constraints)
}

// possible reports whether some constraints may hold. Once the effort is spent, the count fails.
func (t *tally) possible(constraints []poly.Poly) bool {
	t.failed = t.failed || t.effort.Spent()
	return !t.effort.Spent() && !poly.Conjunction{NonNegative: constraints}.ImpossibleWithin(t.effort)
}

// where calls visit for each part of r in which a guard may hold.
func (t *tally) where(guard *flow.Value, r region, visit func(region)) {
	if guard == nil {
		visit(r)
		return
	}
	for _, p := range t.evaluate(guard) {
		if part, possible := t.within(r, p.when...); possible && p.odds() > 0 && !t.failed {
			part.odds *= p.odds()
			t.inexact = t.inexact || p.odds() < 1
			visit(part)
		}
	}
}

func (t *tally) descend(depth int, r region) {
	if depth == 0 {
		r.repeats = 1
	}
	if depth == len(t.path) {
		t.where(t.guard, r, t.add)
		return
	}
	t.where(t.path[depth].Guard, r, func(r region) { t.enter(depth, r) })
}

func (t *tally) add(r region) {
	points, counted := countPoints(r.constraints, t.effort)
	t.failed = t.failed || !counted
	t.most += points * r.repeats
	t.expected += points * r.repeats * r.odds
}

func (t *tally) bind(v *flow.Value, value []piece) {
	t.bound[v] = value
	clear(t.memo)
}

func (t *tally) enter(depth int, r region) {
	l := t.path[depth]
	if l.Stated == nil && (t.selfContained(l) || depth < t.stepped && t.natures[l.Cond.ID]&fromData == 0) {
		if t.step(l, r, func(r region) { t.descend(depth+1, r) }) {
			return
		}
	}
	for _, p := range t.tripsOf(l) {
		part, possible := t.within(r, p.when...)
		if !possible || t.failed {
			continue
		}
		if p.known && !t.needsCounter(depth) {
			part.repeats *= max(p.number(), 0)
			t.descend(depth+1, part)
			continue
		}
		trips := p.linear
		if p.known {
			// A fractional estimate is a whole count, scaled.
			whole := math.Ceil(p.number())
			trips, part.repeats = poly.Int(int64(whole)), part.repeats*p.number()/max(whole, 1)
		}
		counter := t.newUnknown()
		part, possible = t.within(part, counter, trips.Minus(counter).Shift(-1))
		if possible {
			t.bind(l.Counter, []piece{{linear: counter}})
			t.descend(depth+1, part)
		}
	}
}

// needsCounter reports whether anything further in depends on the loop at a depth.
func (t *tally) needsCounter(depth int) bool {
	bit := t.path[depth].Bit()
	return t.guard != nil && t.guard.Varies&bit != 0 || slices.ContainsFunc(t.path[depth+1:], func(l *flow.Loop) bool {
		return l.Guard.Varies&bit != 0 || l.Trips == nil || l.Open || l.Trips.Varies&bit != 0
	})
}

// selfContained reports whether a loop must be stepped through, and can be: it
// doubles or halves an index, or carries a variable on which inner bounds depend.
func (t *tally) selfContained(l *flow.Loop) bool {
	if t.natures[l.Cond.ID]&fromData != 0 || l.Cond.Is(1) {
		return false
	}
	return l.Open && t.natures[l.Cond.ID]&carried != 0 || slices.ContainsFunc(t.path[l.Depth:], func(inner *flow.Loop) bool {
		return inner.Trips != nil && t.natures[inner.Trips.ID]&(carried|fromData) == carried && slices.ContainsFunc(l.Phis, func(phi *flow.Value) bool {
			return phi.Step == nil && dependsOn(inner.Trips, phi)
		})
	})
}

func dependsOn(v, on *flow.Value) bool {
	return v.Search(sources, func(source *flow.Value) bool { return source == on })
}

// step runs through a loop's iterations one by one. It returns false, having
// done nothing, if the first test of its condition cannot be decided.
func (t *tally) step(l *flow.Loop, r region, visit func(region)) bool {
	var phis []*flow.Value
	for _, phi := range l.Phis {
		if phi.Step == nil && t.natures[phi.ID]&fromData == 0 && t.steering[phi.ID] {
			phis = append(phis, phi)
			t.bind(phi, t.evaluate(phi.Args[0]))
		}
	}
	defer func() {
		for _, phi := range phis {
			t.bind(phi, nil)
		}
	}()
	if len(l.Exits) > 0 {
		t.inexact = true
		t.note(l, "an upper bound: the loop can end early")
	}
	for k := int64(0); !t.failed; k++ {
		t.steps++
		if t.steps > maxSteps {
			t.failed = true
			break
		}
		t.bind(l.Counter, []piece{{known: true, bits: k}})
		if l.TestsLast() {
			visit(r)
		}
		var running []piece
		t.nonlinear = false
		for _, p := range t.evaluate(l.Cond) {
			if _, possible := t.within(r, p.when...); possible && p.odds() > 0 {
				running = append(running, p)
			}
		}
		if len(running) == 0 {
			break
		} else if len(running) > 1 || running[0].odds() < 1 {
			t.failed = k > 0 || l.TestsLast() || t.nonlinear || len(running) > 1
			return t.failed
		}
		r, _ = t.within(r, running[0].when...)
		next := make([][]piece, len(phis))
		for i, phi := range phis {
			next[i] = t.evaluate(phi.Args[1])
		}
		if !l.TestsLast() {
			visit(r)
		}
		for i, phi := range phis {
			t.bind(phi, next[i])
		}
	}
	return true
}

// tripsOf gives a loop's trips as numbers or linear forms, estimating them where it must.
func (t *tally) tripsOf(l *flow.Loop) []piece {
	estimate := func(g guess) []piece {
		t.inexact = true
		t.note(l, "about %s trips (%s): set them with \"// loopcast: trips N\"", sizes.Number(math.Round(g.trips*10)/10), g.basis)
		return []piece{{known: true, isReal: true, bits: flow.RealBits(g.trips)}}
	}
	if l.Stated != nil {
		stated, _ := t.Number(l.Stated)
		t.note(l, "%s trips (comment)", sizes.Number(stated))
		return estimate(guess{trips: max(stated, 0)})
	}
	if l.Open && t.natures[l.Cond.ID]&(fromData|carried) == 0 && !l.Cond.Is(1) {
		if trips, found := t.search(l); found {
			t.inexact = t.inexact || len(l.Exits) > 0
			return []piece{{known: true, bits: trips}}
		}
	}
	t.nonlinear = false
	seen := t.binding.observedLoop(l, 0, false)
	if l.Trips != nil && (l.Counted() || seen == nil) {
		if pieces := t.evaluate(l.Trips); !slices.ContainsFunc(pieces, piece.unknown) {
			if !l.Counted() {
				t.inexact = true
				t.note(l, "an upper bound: the loop can end early")
			}
			return pieces
		}
	}
	if t.nonlinear && t.natures[l.Cond.ID]&fromData == 0 {
		t.failed = true
		return nil
	}
	_, blind := t.blind[l]
	if seen != nil && (!blind || seen.Guesses == 0) {
		return estimate(guess{trips: seen.Trips(), basis: t.binding.basisOf(seen)})
	} else if !blind {
		return estimate(uninformed)
	}
	return estimate(t.guessTrips(l, t.binding, t.rowsOf(l, t.Trips), func(v *flow.Value) float64 {
		if x, known := t.Number(v); known {
			return x
		}
		return 0
	}))
}

// search finds where a test such as p*p < n first fails, by bisection.
func (t *tally) search(l *flow.Loop) (int64, bool) {
	decided := true
	holds := func(k int64) bool {
		t.bind(l.Counter, []piece{{known: true, bits: k}})
		x, known := t.concrete(l.Cond)
		decided = decided && known
		return known && x != 0
	}
	monotonic := !slices.ContainsFunc(flow.Conjuncts(l.Cond), func(test *flow.Value) bool {
		return test.Op != flow.Less && test.Op != flow.LessEq || (t.natures[test.Args[0].ID]|t.natures[test.Args[1].ID]) != 0
	})
	low, high := int64(-1), int64(0)
	for holds(high) {
		low, high = high, high+1
		if monotonic && low < math.MaxInt64/4 {
			high = 2*low + 1
			continue
		}
		t.steps++
		if t.steps > maxSteps {
			return 0, false
		}
		if high > 1<<31 {
			return 0, false
		}
	}
	for high-low > 1 {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	t.failed = t.failed || !decided && t.nonlinear
	if l.TestsLast() {
		high++
	}
	return high, decided
}
