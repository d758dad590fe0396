package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/base/system"
	"github.com/loopcast/loopcast/internal/lab/measure"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/predict"
)

// verifiedOptions is how many of a region's options are timed for each kind of device, unless --top says otherwise.
const verifiedOptions = 5

// verifyAll times the top options of each region that is long enough to matter.
func (f *adviseFlags) verifyAll(ctx context.Context, results []advised, policy predict.Policy) (verified []report.Verified, err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	bench, err := f.open(ctx, f.typed)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, bench.Close()) }()
	threads, checkGPU := cmp.Or(f.threads, system.CPUs()), sync.OnceValue(func() error { return bench.CheckGPU(ctx) })
	say("Timing on this machine (%s) with %d threads and %s. The predictions are for the devices named beside them.", system.Machine(), threads, bench.Compiler)
	for _, file := range results {
		for regions := slices.Clone(file.Regions); len(regions) > 0; regions = append(regions[1:], regions[0].Parts...) {
			r := regions[0]
			if r.Ignored || r.Baseline.Seconds < policy.MinSeconds && len(file.Regions) > 1 {
				continue
			}
			trial := measure.Trial{Source: measure.Source{Path: file.source.Path, Text: file.source.Text, Flags: file.source.Flags},
				Function: r.Function, Line: r.Line, EndLine: r.EndLine, Given: f.given(), Threads: threads}
			found := verifyRegion(ctx, bench, trial, f.toVerify(r), checkGPU)
			for _, v := range found {
				at := slices.IndexFunc(r.Options, func(o predict.Option) bool { return o.Device == v.Device && o.Variant == v.Variant })
				r.Options[at].Measured = v.Measured
			}
			verified = append(verified, found...)
		}
	}
	return verified, ctx.Err()
}

// toVerify picks the code as written, and the best options on the baseline CPU and on the best GPU.
func (f *adviseFlags) toVerify(r predict.Region) (options []predict.Option) {
	gpu, picked := "", map[string]int{}
	for _, o := range r.Options {
		if gpu == "" && o.Class == "gpu" {
			gpu = o.Device
		}
		if len(o.Needs) > 0 {
			continue
		}
		wanted := f.top == 0 || picked[o.Device] < max(f.top, 0) || f.top < 0 && picked[o.Device] < verifiedOptions
		if o.Device == r.Baseline.Device && (wanted || o.Variant == schedule.AsWritten) || o.Device == gpu && wanted {
			options, picked[o.Device] = append(options, o), picked[o.Device]+1
		}
	}
	return options
}

func verifyRegion(ctx context.Context, bench *measure.Bench, trial measure.Trial, options []predict.Option, checkGPU func() error) (verified []report.Verified) {
	var tried []int
	for i, o := range options {
		verified = append(
			verified,
			report.Verified{File: trial.Path, Line: trial.Line, EndLine: trial.EndLine, Device: o.Device, Variant: o.Variant, Predicted: o.Seconds},
		)
		if o.Class == "gpu" && checkGPU() != nil {
			verified[i].Problem = fmt.Sprint("no GPU: ", checkGPU())
			continue
		}
		change := measure.Change{Variant: o.Variant}
		for _, e := range o.Edits {
			change.Edits = append(change.Edits, emit.Edit{Start: e.Start, End: e.End, Text: e.Text})
		}
		tried, trial.Changes = append(tried, i), append(trial.Changes, change)
	}
	timings, err := bench.Verify(ctx, trial)
	if errors.Is(err, context.Canceled) {
		return nil
	} else if err != nil {
		timings = slices.Repeat([]measure.Timing{{Err: err}}, len(tried))
	}
	for k, i := range tried {
		if verified[i].Measured = timings[k].Seconds; timings[k].Err != nil {
			verified[i].Problem = timings[k].Err.Error()
		}
	}
	return verified
}
