package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/model"
	"github.com/loopcast/loopcast/internal/lab/measure"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
	"github.com/loopcast/loopcast/train"
)

type learnFlags struct {
	project
	benchFlags
	budget  time.Duration
	timings string
}

func learnCommand() *cobra.Command {
	f := &learnFlags{}
	cmd := &cobra.Command{
		Use:   "learn [PATH...] -o MODEL",
		Short: "Fit a model to this machine and its compiler",
		Long: `Describe this machine's CPU, time the built-in suite and any kernels that are named, calibrate,
fine-tune the shipped model, and print cross-validated figures before and after. The model
carries its device and toolchain, so --model alone is enough to use it.

It needs a quiet machine, and runs the kernels: give it only code that you trust.`,
		Example: `  loopcast learn -o mine.model
  loopcast advise kernel.c --model mine.model`,
		RunE: action(f.run),
	}
	f.project.register(cmd)
	f.benchFlags.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("output").Usage = "the model `file` to write"
	flags.Lookup("device").Usage = "this machine's CPU, by `name` or YAML file (default: it is detected)"
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	for _, unused := range []string{"model", "predictor", "strict-alias", "strict-fp", "assume-distinct"} {
		cobra.CheckErr(flags.MarkHidden(unused))
	}
	flags.DurationVar(&f.budget, "budget", 5*time.Minute, "about how long to take")
	flags.StringVar(&f.timings, "timings", "", "keep the timings in this `folder`, and reuse those that it has")
	return cmd
}

const (
	// timingShare is the part of the budget that goes on timing.
	timingShare = 0.8
	// leastShare is into how many shares the suite is cut, of which one is always timed.
	leastShare    = 12
	learningFolds = 3
	learnedEpochs = 6
)

func (f *learnFlags) run(ctx context.Context, args []string) (err error) {
	specs, threads := f.devices, f.threads
	if f.budget <= 0 || len(specs) > 1 || f.toStdout() {
		return usagef("--budget must be positive, --device may name one CPU, and -o must name a file")
	} else if isDir(f.path) || !isDir(filepath.Dir(f.path)) {
		return fmt.Errorf("%s: is a folder, or is in one that does not exist", f.path)
	} else if err := f.load(args); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "loopcast")
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(scratch)) }()
	ctx, stop := interruptible(ctx)
	defer stop()
	l := &learner{scratch: scratch}
	if err := f.measure(ctx, l, args, specs, threads); err != nil {
		return err
	}
	figures, err := l.crossValidate(ctx)
	if err != nil {
		return err
	}
	learned, err := l.fit(ctx, l.timings)
	if err == nil {
		err = f.write(learned)
	}
	if err != nil {
		return err
	}
	say("Wrote %s, for %s under %s. On files that each of %d fits left out; the shipped model has seen the suite on other machines:",
		f.path, l.device.Description(), toolchain.Parse(l.flags).Stated, learningFolds)
	return f.finish((&output{}).show(nil, func(t *report.Terminal) { t.Grades("", figures) }))
}

func (f *learnFlags) measure(ctx context.Context, l *learner, args, specs []string, threads int) (err error) {
	deadline, dir := time.Now().Add(time.Duration(timingShare*float64(f.budget))), cmp.Or(f.timings, filepath.Join(l.scratch, "timings"))
	own, err := f.kernels(args)
	if err != nil {
		return err
	}
	bench, err := f.open(ctx, f.typed)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, bench.Close()) }()
	if l.flags = append(bench.Optimisations(), toolchain.CompilerFlag+bench.Family); len(specs) > 0 {
		l.device, err = accelerators.Load(specs[0])
	} else {
		l.device, err = bench.KnownOrDetect(ctx, dir, detectedName)
	}
	if err != nil {
		return err
	} else if l.device.Class() != "cpu" {
		return usagef("%s is not a CPU", l.device.Name())
	}
	bar := newProgress()
	defer bar.close()
	o := measure.Options{CPU: l.device, Threads: threads, Function: f.function, Set: f.set, Run: time.Now().UTC().Format(runLayout)}
	o.Progress, o.Skipped = bar.counter("files"), bar.warn
	shared := o
	shared.Function, shared.Set = "", nil
	few, brief := shared, shared
	few.Brief, few.Shards, brief.Brief = true, leastShare, true
	// Whatever the budget, the user's own kernels and a few of the suite's are timed. Short calls of the rest come before long ones.
	for pass, options := range []measure.Options{o, few, brief, shared} {
		sources := measure.Suite()
		if pass == 0 {
			sources = own
		} else if pass > 1 {
			options.Budget = max(time.Until(deadline), time.Nanosecond)
		}
		if _, err := bench.Dataset(ctx, dir, sources, options); err != nil {
			return err
		}
	}
	if l.timings, err = dataset.Read(dir); err != nil {
		return errors.New("nothing could be timed: try --allow-load")
	}
	l.timings.Rows = slices.DeleteFunc(l.timings.Rows, func(row dataset.Row) bool { return row.Device != l.device.Name() || row.Analytic })
	return nil
}

// learner fits models to one device's timings.
type learner struct {
	scratch string
	device  *accelerators.Device
	flags   []string
	timings *dataset.Dataset
}

// on gives a dataset's rows to the device that a file describes.
func on(path string, d *dataset.Dataset) *dataset.Dataset {
	moved := *d
	moved.Rows = slices.Clone(d.Rows)
	for i := range moved.Rows {
		moved.Rows[i].Device = path
	}
	return &moved
}

func (l *learner) devicePath() string { return filepath.Join(l.scratch, "calibrated.yaml") }

// fit leaves the calibrated device at devicePath.
func (l *learner) fit(ctx context.Context, d *dataset.Dataset) ([]byte, error) {
	done, problems, err := train.Calibrate(ctx, []*dataset.Dataset{d}, train.CalibrateOptions{Devices: []*accelerators.Device{l.device}})
	if err != nil {
		return nil, errors.Join(err, reportProblems(problems))
	}
	calibrated := done[0].Device.YAML()
	if err := files.Write(l.devicePath(), calibrated); err != nil {
		return nil, err
	}
	result, err := train.Fit(ctx, []*dataset.Dataset{on(l.devicePath(), d)}, train.Options{From: predict.ShippedModel(), Epochs: learnedEpochs})
	if err != nil {
		return nil, err
	}
	m, err := model.Parse(result.Model)
	if err != nil {
		return nil, err
	}
	// The shipped model has seen the suite, so errors on it may widen a range but not narrow one.
	for i := range m.Measured {
		m.Measured[i].Widening = max(m.Measured[i].Widening, 1)
	}
	m.Home = &model.Home{Device: string(calibrated), Flags: l.flags}
	return m.Marshal()
}

// crossValidate gives the mean figures of the folds, for the shipped model and for the fitted ones.
func (l *learner) crossValidate(ctx context.Context) (report.Parts, error) {
	parts, path := report.Parts{"before": {}, "learned": {}}, filepath.Join(l.scratch, "fold.model")
	for fold := range learningFolds {
		held, rest := l.timings.Split(fold, learningFolds)
		if len(held.Rows) == 0 || len(rest.Rows) == 0 {
			return nil, errors.New("too few kernels were timed to learn from: give a longer --budget")
		}
		learned, err := l.fit(ctx, rest)
		if err = cmp.Or(err, files.Write(path, learned)); err != nil {
			return nil, err
		}
		before, beforeErr := train.Evaluate(ctx, held, train.EvaluateOptions{})
		after, err := train.Evaluate(ctx, on(l.devicePath(), held), train.EvaluateOptions{Options: predict.Options{Model: path}})
		if err = cmp.Or(beforeErr, err); err != nil {
			return nil, err
		}
		for name, e := range map[string]*train.Evaluation{"before": before, "learned": after} {
			for key, x := range e.Figures {
				if key != "rows" {
					x *= float64(len(held.Rows)) / float64(len(l.timings.Rows))
				}
				parts[name][key] += x
			}
		}
	}
	return parts, nil
}
