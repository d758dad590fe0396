package review

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// code is a region or a whole function, in one state.
type code struct {
	fn        *unit.Function
	subject   func(overridden map[string]bool) *kernel.Subject
	offloaded bool
}

func wholeOf(fn *unit.Function) code {
	return code{fn, func(overridden map[string]bool) *kernel.Subject { return kernel.Whole(fn, overridden) }, fn.Def.Any(offloads)}
}

// timing is code at some sizes, on the device that it is written for.
type timing struct {
	predict.Prediction
	code
	sized  *kernel.Sized
	priced *kernel.Case
	// iterations counts those of the busiest loop.
	iterations float64
	// rescaled is set if the time has been scaled far, to other trips than it was priced at.
	rescaled bool
}

func (t timing) term(name string) (seconds float64) {
	for _, term := range t.Terms() {
		if term.Name == name {
			seconds = term.Seconds
		}
	}
	return seconds
}

// comparison is what a change does to the time of some code.
type comparison struct {
	// was and now are at the sizes that are shown.
	was, now timing
	verdict  string
	// guessed is set if those are the middle of a sweep. sure is set if the verdict is past the thresholds at all of its sizes.
	guessed, sure bool
	cause         cause
	// onlyIO is set if all that cannot be priced is the C library's.
	onlyIO bool
}

func (c *comparison) ratio() float64 { return c.now.Seconds / c.was.Seconds }

// leastNoted is the ratio of times from which the summary calls a loop faster or slower.
const leastNoted = 1.2

func (r *reviewer) time(c code, sized *kernel.Sized, threads int) (timing, error) {
	device := r.cpu
	if c.offloaded {
		device = r.gpu
	}
	prediction, priced, err := opaque.Open(r.current)(sized, device, threads)
	return timing{Prediction: prediction, code: c, sized: sized, priced: priced, iterations: iterations(sized)}, err
}

func (r *reviewer) bind(c code, set map[string]float64, inRun bool) *kernel.Sized {
	given := c.fn.Fitting(unit.Given{Set: set, Config: r.Predict.Sizes})
	if inRun {
		given = c.fn.InRun(unit.Given{Set: r.Advise.Set, Config: r.Predict.Sizes})
		given.Set = c.fn.Fitting(unit.Given{Set: set}).Set
	}
	return c.subject(c.fn.Overridden(c.fn.Merge(given))).At(given, r.threads)
}

// sizesOf gives both states the program's own sizes, if it has them. A size that a comment states holds for both, so that only the code differs.
func (r *reviewer) sizesOf(before, after code) (was, now *kernel.Sized, set map[string]float64) {
	inRun := r.now != nil && r.then != nil
	was, now = r.bind(before, r.Advise.Set, inRun), r.bind(after, r.Advise.Set, inRun)
	all := slices.Concat(was.Sizes(), now.Sizes())
	set = map[string]float64{}
	for _, size := range all {
		if size.Settable() && !size.Guessed() && slices.ContainsFunc(all, func(other unit.Size) bool { return other.Name == size.Name && stated(other) }) {
			set[size.Name] = size.Value
		}
	}
	// If callers now pass other sizes to code that has changed too, only the code is compared.
	moved := false
	for _, size := range now.Sizes() {
		differs := func(old unit.Size) bool { return old.Name == size.Name && old.Value != size.Value && !old.Guessed() }
		if size.Source == unit.FromCaller && slices.ContainsFunc(was.Sizes(), differs) && ast.ShapeOf(before.fn.Def) != ast.ShapeOf(after.fn.Def) {
			set[size.Name], moved = size.Value, true
		}
	}
	maps.Copy(set, r.Advise.Set)
	// Two runs' guesses may differ for reasons that have nothing to do with the change.
	unsure := inRun && (moved || was.Guessed() || now.Guessed() || !runsAlike(was.Binding.Run, now.Binding.Run))
	if unsure || len(set) > len(r.Advise.Set) {
		was, now = r.bind(before, set, inRun && !unsure), r.bind(after, set, inRun && !unsure)
	}
	return was, now, set
}

// runsAlike reports whether two runs rest on no guess, and go through the same program, give or take a tenth of its functions.
func runsAlike(a, b *counts.Run) bool {
	if a == nil || b == nil {
		return a == b
	} else if a.Partial || b.Partial || len(a.Unknowns)+len(b.Unknowns) > 0 {
		return false
	}
	reached := func(run *counts.Run) map[string]bool {
		names := map[string]bool{}
		for _, fn := range run.Functions {
			names[fn.Name] = true
		}
		return names
	}
	x, y := reached(a), reached(b)
	return overlap(x, y) >= min(0.9, 1-2/float64(max(len(x), len(y))))
}

// sweptWork lists the amounts of work at which unknown sizes are tried, over that of the default size, which comes first.
var sweptWork = []float64{1, 1.0 / 30, 8}

// sweep lists the values that the unknown sizes take together.
func sweep(was, now *kernel.Sized) (values []float64) {
	heavier := now
	if len(now.DefaultSizes()) == 0 || len(was.DefaultSizes()) > 0 && was.Binding.Default < now.Binding.Default {
		heavier = was
	}
	size := heavier.Binding.Default
	power := max(math.Log2(iterations(heavier)/iterations(heavier.WithDefault(size/2))), 1)
	for _, work := range sweptWork {
		values = append(values, max(math.Round(size*math.Pow(work, 1/power)), 2))
	}
	return values
}

// compare times two states. others is further code of the earlier one, whose work the later may have taken over.
func (r *reviewer) compare(before, after code, others ...code) (*comparison, error) {
	was, now, set := r.sizesOf(before, after)
	c := &comparison{guessed: len(was.DefaultSizes())+len(now.DefaultSizes()) > 0}
	values := []float64{0}
	if c.guessed {
		values = sweep(was, now)
	}
	var verdicts []string
	c.sure = true
	for i, value := range values {
		at := func(sized *kernel.Sized) *kernel.Sized {
			if value == 0 {
				return sized
			}
			return sized.WithDefault(value)
		}
		old, oldErr := r.time(before, at(was), r.Advise.Threads)
		current, err := r.time(after, at(now), r.Advise.Threads)
		taken := 0.0
		for _, other := range others {
			part, partErr := r.time(other, at(r.bind(other, set, was.Binding.Run != nil)), r.Advise.Threads)
			taken, err = taken+part.Seconds, cmp.Or(err, partErr)
		}
		if err = cmp.Or(err, oldErr); err != nil {
			return nil, err
		}
		old = withTripsOf(old, current)
		// Their work may have gone anywhere, so it can excuse a longer time but not show a gain.
		old.Seconds = min(old.Seconds+taken, max(old.Seconds, current.Seconds))
		if i == 0 {
			c.was, c.now = old, current
		}
		verdicts = append(verdicts, verdictOf(old, current))
		c.sure = c.sure && predict.Policy{MinSpeedup: r.Policy.MinSpeedup, Sure: true}.Worth(current.Prediction, old.Prediction)
	}
	c.verdict = verdicts[0]
	if len(slices.Compact(verdicts)) > 1 {
		c.verdict, c.sure = report.Varies, false
	}
	return c, r.explain(c, set)
}

func verdictOf(was, now timing) string {
	switch {
	case now.Seconds >= leastNoted*was.Seconds:
		return report.Slower
	case was.Seconds >= leastNoted*now.Seconds:
		return report.Faster
	}
	return report.Same
}

// explain finds a comparison's cause, or takes back its verdict if the times cannot be trusted.
func (r *reviewer) explain(c *comparison, set map[string]float64) (err error) {
	slow, fast := c.now, c.was
	if c.ratio() < 1 {
		slow, fast = fast, slow
	}
	if c.verdict == report.Slower || c.verdict == report.Faster {
		if c.cause, err = r.causeOf(slow, fast, c.verdict == report.Slower); err != nil {
			return err
		}
	}
	doubt := ""
	if names := unseenWork(slow, fast, c.cause.threads); len(names) > 0 {
		both := slow.sized.Work().Unseen.With(fast.sized.Work().Unseen)
		own := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return both[name].Library })
		if c.onlyIO = len(own) == 0; !c.onlyIO {
			names = own
		}
		doubt = "its time may be in `" + strings.Join(names[:min(len(names), 3)], "` or `") + "`, which loopcast cannot price"
	}
	if doubt == "" && c.verdict != report.Same {
		doubt, err = r.guessDecides(slow, fast, c.cause.threads, set)
	}
	if doubt != "" {
		c.verdict, c.sure, c.cause = report.Unpriced, false, cause{text: doubt}
	}
	return err
}

const (
	// leastUnseen is how many calls of unknown cost, for each iteration of the busiest loop, may decide a time.
	leastUnseen = 0.01
	// overwhelming is a ratio of times that such calls, if both states make them, are unlikely to hide.
	overwhelming = 10
)

// unseenWork names the calls of unknown cost that keep two times from being compared. Threads divide such calls like any other work.
func unseenWork(slow, fast timing, byThreads bool) (names []string) {
	slowCalls, fastCalls := slow.sized.Work().Unseen, fast.sized.Work().Unseen
	for _, name := range slices.Sorted(maps.Keys(slowCalls.With(fastCalls))) {
		x, y := slowCalls[name], fastCalls[name]
		often := x.Count >= leastUnseen*slow.iterations || y.Count >= leastUnseen*fast.iterations
		alike := x.Count <= 2*y.Count && y.Count <= 2*x.Count
		// The work may have moved into a function that only the faster state calls.
		if x.Count == 0 && !y.Library || often && !(alike && (byThreads || slow.Seconds >= overwhelming*fast.Seconds)) {
			names = append(names, name)
		}
	}
	return names
}

// shortSize is what a size that only the slower state lacks may well be.
const shortSize = 4

// guessDecides says how a guess that only one state rests on may make all the difference, or returns "".
func (r *reviewer) guessDecides(slow, fast timing, byThreads bool, set map[string]float64) (string, error) {
	slowLoops, fastLoops := dataLoops(slow), dataLoops(fast)
	isGuessed := func(l cost.Loop) bool { return l.Guessed }
	if at := slices.IndexFunc(slowLoops, isGuessed); at >= 0 && len(fastLoops) == 0 {
		return fmt.Sprintf("the trips of the loop on line %d depend on data", slowLoops[at].Line), nil
	}
	// A search that ends by itself, as a bisection does, is taken to be far shorter than a pass over everything.
	if len(fastLoops) > len(slowLoops) && !(slices.ContainsFunc(fastLoops, isGuessed) && slow.iterations > 100*fast.iterations) {
		return fmt.Sprintf("the trips of the loop on line %d depend on data", fastLoops[0].Line), nil
	}
	if (slow.rescaled || fast.rescaled) && !byThreads {
		return fmt.Sprintf("the trips of the loop on line %d depend on data", slowLoops[0].Line), nil
	}
	if slow.term("branches")-fast.term("branches") > (slow.Seconds-fast.Seconds)/3 && !byThreads {
		return "it depends on how the data steers its branches", nil
	}
	own := slices.DeleteFunc(slow.sized.DefaultSizes(), func(name string) bool { return slices.Contains(fast.sized.DefaultSizes(), name) })
	if len(own) == 0 || len(slow.sized.DefaultSizes()) <= len(fast.sized.DefaultSizes()) {
		return "", nil
	}
	set = maps.Clone(set)
	for _, name := range own {
		set[name] = shortSize
	}
	short, err := r.time(slow.code, r.bind(slow.code, set, false).WithDefault(slow.sized.Binding.Default), r.Advise.Threads)
	if err != nil || short.Seconds >= r.Policy.MinSpeedup*fast.Seconds && len(short.sized.DefaultSizes()) <= len(fast.sized.DefaultSizes()) {
		return "", err
	}
	return "it depends on `" + strings.Join(own, "` and `") + "`, which nothing gives", nil
}

// dataLoops lists the busiest loop and those round it, as far as their trips depend on data.
func dataLoops(t timing) (loops []cost.Loop) {
	work, busiest := t.priced.Work, 0
	for i := range work.Loops {
		if work.Loops[i].Iterations > work.Loops[busiest].Iterations {
			busiest = i
		}
	}
	for _, i := range work.Path(busiest) {
		if work.Loops[i].Estimated {
			loops = append(loops, work.Loops[i])
		}
	}
	return loops
}

// withTripsOf gives the earlier state the later one's trips, where both are made up for the same loops.
func withTripsOf(was, now timing) timing {
	old, current := dataLoops(was), dataLoops(now)
	if !slices.EqualFunc(old, current, func(a, b cost.Loop) bool { return a.Depth == b.Depth }) {
		return was
	}
	for i := range old {
		factor := max(current[i].Trips(), 1) / max(old[i].Trips(), 1)
		was.Seconds, was.iterations = was.Seconds*factor, was.iterations*factor
		was.rescaled = was.rescaled || max(factor, 1/factor) > 2
	}
	return was
}

// stated reports whether a size is a guess or a comment's, which the two states share whatever their own values.
func stated(size unit.Size) bool { return size.Guessed() || size.Source == unit.FromComment }

// iterations counts those of the busiest loop.
func iterations(sized *kernel.Sized) (most float64) {
	for _, l := range sized.Work().Loops {
		most = max(most, l.Iterations*max(l.Unrolled, 1))
	}
	return most
}
