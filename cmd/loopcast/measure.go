package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/lab/measure"
	"github.com/loopcast/loopcast/predict"
)

// benchFlags says how to build and run code.
type benchFlags struct {
	timeout   time.Duration
	allowLoad bool
}

func (f *benchFlags) register(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&f.timeout, "timeout", 20*time.Second, "the longest that one variant may take to check and time")
	cmd.Flags().BoolVar(&f.allowLoad, "allow-load", false, "keep timings taken while other programs were running")
}

func (f *benchFlags) open(ctx context.Context, c compilerFlags) (*measure.Bench, error) {
	if f.timeout < 0 {
		return nil, usagef("--timeout must be positive")
	}
	bench, err := measure.NewBench(ctx, cmp.Or(c.cc, os.Getenv("CC")), c.cflagsOr(measure.DefaultCFlags))
	if err == nil {
		bench.Timeout, bench.AllowLoad = cmp.Or(f.timeout, bench.Timeout), f.allowLoad
	}
	return bench, err
}

type measureFlags struct {
	project
	benchFlags
	options   measure.Options
	shard     part
	suite     bool
	generated int
}

func measureCommand() *cobra.Command {
	f := &measureFlags{}
	cmd := &cobra.Command{
		Use:   "measure [PATH...] -o DIR",
		Short: "Build, check and time kernels on this machine",
		Long: `Make the legal variants of some C kernels, check each against the serial result, time
it, and add the rows to a dataset. With no PATH it times the built-in suite.

--device names this machine's CPU, and its GPU if it has one. Without it, the CPU is
detected and called this-machine. Rows that the dataset has are not timed again, so an
interrupted run resumes. This command runs the kernels: give it only code that you trust.`,
		Example: `  loopcast dataset measure -o timings --device my-cpu.yaml --budget 10m
  loopcast dataset measure kernels/ -o timings --device my-cpu.yaml --device a100 --cc clang --cflags "-O3 --offload-arch=sm_80"
  loopcast dataset measure --generated 2000 --shard 3/8 -o shard-3 --device my-cpu.yaml`,
		RunE: action(f.run),
	}
	f.project.register(cmd)
	f.benchFlags.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("output").Usage = "the dataset's `folder`"
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	for _, unused := range []string{"model", "predictor", "strict-alias", "strict-fp"} {
		cobra.CheckErr(flags.MarkHidden(unused))
	}
	flags.Lookup("strict").Usage = "end with status 1 if anything is skipped"
	flags.BoolVar(&f.suite, "suite", false, "time the built-in suite as well as the paths")
	countFlag(cmd, &f.generated, "generated", 1, "time this many of the kernels that \"dataset generate\" makes")
	countFlag(cmd, &f.options.Sizes, "sizes", 1, "sizes for each kernel (default: those that it lists, or 3)")
	flags.BoolVar(&f.options.Brief, "brief", false, "time short calls of two drawn variants, to get through many kernels")
	flags.BoolVar(&f.options.Reports, "reports", false, "also record what the compiler makes of each loop, for training")
	flags.Uint64Var(&f.options.Seed, "seed", 0, "the same seed gives the same sizes and variants")
	flags.DurationVar(&f.options.Budget, "budget", 0, "start nothing more after this long, such as 10m")
	partFlag(cmd, &f.shard, "shard", "time only the Ith of N shares of the kernels")
	flags.StringVar(&f.options.Run, "run", "", "a `name` for this sitting (default: its time)")
	return cmd
}

func (f *measureFlags) run(ctx context.Context, args []string) (err error) {
	// A project's devices and threads are those that it targets, which need not be this machine's.
	specs, threads := f.devices, f.threads
	if err := f.load(args); err != nil {
		return err
	}
	sources, err := f.sources(args)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	bench, err := f.open(ctx, f.typed)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, bench.Close()) }()
	if err := f.chooseDevices(ctx, bench, specs); err != nil {
		return err
	}
	bar, skipped, o := newProgress(), 0, f.options
	o.Threads, o.Function, o.Set, o.Shard, o.Shards = threads, f.function, f.set, f.shard.index, f.shard.count
	if o.Run == "" {
		o.Run = time.Now().UTC().Format(runLayout)
		if o.Shards > 1 {
			o.Run += fmt.Sprintf("-%d", o.Shard)
		}
	}
	o.Progress = bar.counter("files")
	o.Skipped = func(err error) {
		skipped++
		bar.warn(err)
	}
	summary, err := bench.Dataset(ctx, f.path, sources, o)
	bar.close()
	say("Rows added to %s: %d; there already: %d; skipped with a warning: %d.", f.path, summary.Added, summary.Known, skipped)
	if summary.Unreached > 0 || errors.Is(err, context.Canceled) {
		say("Run the same command again to time the rest.")
	}
	f.failed = f.failed || skipped > 0 && (f.strict || summary.Added+summary.Known == 0)
	return f.finish(err)
}

func (p *project) kernels(args []string) ([]measure.Source, error) {
	if len(args) == 0 {
		return nil, nil
	}
	return eachSource(p, p.sources(args), func(s predict.Source) (measure.Source, error) {
		// The name becomes that of a file in the dataset.
		if s.Path == files.StdinName {
			s.Path = "stdin.c"
		}
		return measure.Source{Path: s.Path, Text: s.Text, Flags: s.Flags}, nil
	})
}

func (f *measureFlags) sources(args []string) (sources []measure.Source, err error) {
	sources, err = f.kernels(args)
	if f.suite || len(args)+f.generated == 0 {
		sources = append(sources, measure.Suite()...)
	}
	return append(sources, measure.Generated(f.options.Seed, f.generated)...), err
}

const (
	detectedName = "this-machine"
	// runLayout names a sitting by its time.
	runLayout = "2006-01-02T15.04.05Z"
)

func (f *measureFlags) chooseDevices(ctx context.Context, bench *measure.Bench, specs []string) error {
	devices, err := loadDevices(specs)
	o := &f.options
	for _, d := range devices {
		if d.Class() == "cpu" && o.CPU == nil {
			o.CPU = d
		} else if d.Class() == "gpu" && o.GPU == nil {
			o.GPU = d
		} else {
			return usagef("--device may name one CPU and one GPU, not also %s", d.Name())
		}
	}
	if err != nil {
		return err
	}
	if o.GPU != nil {
		if err := bench.CheckGPU(ctx); err != nil {
			say("warning: nothing is timed on %s: %v", o.GPU.Name(), err)
			o.GPU, f.failed = nil, f.failed || f.strict
		}
	}
	if o.CPU == nil {
		o.CPU, err = bench.KnownOrDetect(ctx, f.path, detectedName)
	}
	return err
}
