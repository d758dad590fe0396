package predict

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// adviser is one call of Advise or Place.
type adviser struct {
	*Predictor
	AdviseOptions
	machines []*cost.Machine
	baseline *cost.Machine
	run      cost.Run
	source   *parsed
}

func (p *Predictor) newAdviser(source Source, options AdviseOptions) (*adviser, error) {
	a := &adviser{Predictor: p, AdviseOptions: options}
	if !slices.Contains([]string{"", "time", "energy"}, options.Objective) {
		return nil, fmt.Errorf("unknown objective %q: it must be time or energy", options.Objective)
	}
	var runErr, deviceErr, sourceErr error
	a.run, runErr = newRun(options.Threads, options.Precision)
	var loading sync.WaitGroup
	loading.Go(func() { a.machines, a.baseline, deviceErr = p.lineup(options.Devices) })
	a.source, sourceErr = p.sources.get(source)
	loading.Wait()
	return a, cmp.Or(runErr, deviceErr, sizes.Check(options.Set), sourceErr)
}

// Advise ranks the safe changes and the devices for each loop nest of a file.
func (p *Predictor) Advise(ctx context.Context, source Source, options AdviseOptions) (advice *Advice, err error) {
	defer guard.File(source.Path, &err)
	a, err := p.newAdviser(source, options)
	if err != nil {
		return nil, err
	}
	functions, err := a.source.unit.Selected(options.Function)
	if err != nil {
		return nil, err
	}
	if a.Lines != nil {
		functions = slices.DeleteFunc(functions, func(fn *unit.Function) bool { return !a.wants(fn.Def.Span) })
	}
	if err := unit.CheckGiven(functions, options.Set); err != nil {
		return nil, err
	}
	regions := make([][]Region, len(functions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, fn := range functions {
		group.Go(func() (err error) {
			defer guard.File(source.Path, &err)
			regions[i], err = a.function(ctx, fn)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	advice = &Advice{Regions: append([]Region{}, slices.Concat(regions...)...), Warnings: a.source.file.Warnings(), UnreadLoops: a.source.file.UnreadLoops(),
		source: a.source, machines: a.machines, baseline: a.baseline}
	if advice.timeline, err = a.timeline(a.source.unit.Whole.Runs(a.given()).Only()); err != nil {
		return nil, err
	}
	for _, fn := range a.source.unit.Own(options.Function) {
		if a.wants(fn.Def.Span) {
			advice.Faults = append(advice.Faults, faultsOf(fn, fn.FaultsIn())...)
		}
	}
	advice.Warnings = append(advice.Warnings, unit.Unused(functions, options.Set, advice.assumptions)...)
	SortRegions(advice.Regions)
	return advice, nil
}

func (a *adviser) wants(span ast.Span) bool {
	return a.Lines == nil || slices.ContainsFunc(a.Lines, func(line int) bool { return covers(span, line) })
}

func (a *Advice) assumptions() (all []string) {
	for _, r := range a.Regions {
		all = append(all, r.Assumptions...)
	}
	return all
}

func (a *adviser) function(ctx context.Context, fn *unit.Function) ([]Region, error) {
	sites := slices.DeleteFunc(fn.Regions(a.Resident), func(s *schedule.Region) bool { return !a.wants(s.Span()) })
	regions := make([]Region, len(sites))
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, site := range sites {
		group.Go(func() (err error) {
			defer guard.File(fn.Unit.Source.Name, &err)
			regions[i], err = a.newSearch(inner, fn, site).region()
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return a.mergeAll(ctx, fn, sites, regions)
}

// mergeAll joins the neighbours that gain by one data region, and then those that gain by being one loop.
func (a *adviser) mergeAll(ctx context.Context, fn *unit.Function, sites []*schedule.Region, regions []Region) (_ []Region, err error) {
	var runs []*schedule.Region
	if slices.ContainsFunc(a.machines, isGPU) {
		runs = schedule.Neighbours(sites)
	}
	for _, run := range slices.Concat(runs, schedule.Fusable(sites)) {
		if regions, err = a.mergeIn(ctx, fn, run, regions); err != nil {
			return nil, err
		}
	}
	return regions, nil
}

// mergeIn finds a run's regions among some, or among the parts of one.
func (a *adviser) mergeIn(ctx context.Context, fn *unit.Function, run *schedule.Region, regions []Region) (_ []Region, err error) {
	first := slices.IndexFunc(regions, func(r Region) bool { return slices.Contains(r.site.Loops, run.Loops[0]) })
	switch around := &regions[first]; {
	case len(around.site.Loops) == len(run.Loops):
		return regions, nil
	case len(around.Parts) > 0:
		around.Parts, err = a.mergeIn(ctx, fn, run, around.Parts)
		return regions, err
	}
	parts := regions[first : first+len(run.Loops)]
	merged, err := a.merge(a.newSearch(ctx, fn, run), parts)
	if merged != nil {
		regions = slices.Replace(regions, first, first+len(parts), *merged)
	}
	return regions, err
}

// merge returns neighbouring regions as one, if sharing a data region beats the best of each alone, or one loop their best on the CPU.
func (a *adviser) merge(s *search, parts []Region) (*Region, error) {
	// Parts whose sizes are defaults each have their own, so their times cannot be compared with the whole's.
	apart := 0.0
	for _, part := range parts {
		apart += part.score(part.Best().Prediction)
		if part.Ignored || part.Runs != parts[0].Runs {
			return nil, nil
		}
	}
	if len(s.asWritten.DefaultSizes()) > 0 {
		var err error
		apart, err = s.partsAtOwnSizes(parts)
		if err != nil {
			return nil, err
		}
	}
	fused := s.price(recipe{Fuse: true}, s.baseline)
	if fused == nil && !s.worthMerging(apart) {
		return nil, nil
	}
	merged, err := s.region()
	best := merged.Best()
	sharesData := best.offloads && merged.score(best.Prediction)*leastGain <= apart
	if err != nil || !sharesData && !slices.ContainsFunc(merged.Options, func(o Option) bool { return o.fuses }) {
		return nil, err
	}
	merged.Parts = slices.Clone(parts)
	return &merged, nil
}
