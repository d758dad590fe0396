package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

// sharedSizes gives both states one value for each size that a comment states or that either would have to guess, so that
// only the code differs. It reports false if one state alone has a guess, since the guess would then decide the comparison.
func sharedSizes(before, after *region) (shared map[string]unit.Size, fair bool) {
	shared, given := map[string]unit.Size{}, map[string]unit.Size{}
	for _, size := range slices.Concat(before.sized().Sizes(), after.sized().Sizes()) {
		if !size.Guessed() && size.Settable() {
			given[size.Name] = size
		}
	}
	var guesses [2]int
	for i, n := range []*region{before, after} {
		for _, size := range n.sized().Sizes() {
			if known, found := given[size.Name]; found && stated(size) {
				shared[size.Name] = known
			} else if size.Guessed() {
				guesses[i]++
				if size.Settable() {
					if size.Source == unit.FromDefault {
						size.Value = after.sized().Binding.Default
					}
					shared[size.Name] = size
				}
			}
		}
	}
	return shared, guesses[0] == guesses[1]
}

// slowdown compares a region with its earlier self, each on the device that it is written for.
func (r *reviewer) slowdown(ctx context.Context, f *finder, in *reading, after *region) error {
	before := after.partner
	// Code that was wrong has no time worth keeping.
	if before == nil || len(before.faults()) > len(after.faults()) {
		return nil
	}
	shared, fair := sharedSizes(before, after)
	if !fair {
		return nil
	}
	set := map[string]float64{}
	for name, size := range shared {
		set[name] = size.Value
	}
	maps.Copy(set, r.Advise.Set)
	score := func(p *predict.Predictor, n *region) (*predict.Score, error) {
		device := r.cpu
		if n.Offloaded() {
			device = r.gpu
		}
		return p.Score(ctx, predict.Request{Source: n.source, Function: n.fn.Name, Line: n.Line(), Set: set, Device: device, Threads: r.Advise.Threads})
	}
	was, oldErr := score(r.earlier, before)
	now, err := score(r.current, after)
	err = cmp.Or(err, oldErr)
	if err != nil {
		return err
	}
	// The function's loops that are gone may have been fused into this one.
	for _, gone := range in.before {
		if gone.fn == before.fn && gone.partner == nil {
			fused, err := score(r.earlier, gone)
			if err != nil {
				return err
			}
			was.Seconds += fused.Seconds
		}
	}
	policy := r.Policy
	policy.MinSeconds /= after.starts
	if !policy.Worth(now.Prediction, was.Prediction) {
		return nil
	}
	finding := f.finding(
		report.Slowdown,
		after,
		f.anchor(after),
		fmt.Sprintf("This change is predicted to make the loop %s slower on %s, from %s to %s (90%% range %s): %s.",
			report.Factor(now.Seconds/was.Seconds), now.Device, report.Seconds(was.Seconds), report.Seconds(now.Seconds), report.Range(now.Prediction),
			cause(before, after, was.Prediction, now.Prediction)),
	)
	finding.Seconds = after.starts * (now.Seconds - was.Seconds)
	for _, text := range now.Assumptions() {
		if name, _, _ := strings.Cut(text, " = "); shared[name].Name != "" {
			text = shared[name].String() // the score takes it for one given by --set
		}
		finding.Assumptions = append(finding.Assumptions, text)
	}
	f.add(in, finding)
	return nil
}
