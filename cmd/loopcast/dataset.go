package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/report"
)

func datasetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "dataset", Short: "Generate, measure or check a dataset directory",
		Example: "  loopcast dataset generate -o generated",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("dataset needs generate, measure or check") },
	}
	cmd.AddCommand(generateCommand(), measureCommand(), checkCommand())
	return cmd
}

func loadDevices(specs []string) (devices []*accelerators.Device, err error) {
	for _, spec := range splitLists(specs) {
		d, err := accelerators.Load(spec)
		if err != nil {
			return nil, err
		}
		devices = append(devices, d)
	}
	return devices, nil
}

type generateFlags struct {
	dataset.GenerateOptions
	dir   string
	specs []string
}

func generateCommand() *cobra.Command {
	f := &generateFlags{}
	cmd := &cobra.Command{
		Use:   "generate -o DIR",
		Short: "Write random kernels in all their variants, labelled by the analytic models",
		Example: `  loopcast dataset generate -o generated --kernels 200
  loopcast dataset generate -o generated --device my-cpu.yaml --device a100 --seed 7`,
		Args: cobra.MaximumNArgs(1), RunE: action(f.run),
	}
	cmd.Flags().StringVarP(&f.dir, "output", "o", "", "the dataset's `folder`")
	countFlag(cmd, &f.Kernels, "kernels", 1, "how many kernels (default 200)")
	countFlag(cmd, &f.Sizes, "sizes", 1, "how many sizes of each (default 4)")
	countFlag(cmd, &f.DevicesPerRow, "devices-per-variant", 1, "label each variant on only this many devices, drawn at random (default: on all)")
	cmd.Flags().Uint64Var(&f.Seed, "seed", 0, "the same seed gives the same dataset")
	cmd.Flags().StringArrayVar(&f.specs, "device", nil, "a device's `name` or YAML file (repeatable; default: every built-in one)")
	return cmd
}

func (f *generateFlags) run(ctx context.Context, args []string) (err error) {
	if len(args) == 1 && f.dir == "" {
		f.dir = args[0]
	} else if len(args) == 1 || f.dir == "" {
		return usagef("name the dataset's folder once, with -o")
	}
	if !slices.Contains(f.specs, "all") {
		if f.Devices, err = loadDevices(f.specs); err != nil {
			return err
		}
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	bar := newProgress()
	f.Progress = bar.counter("kernels")
	d, err := dataset.Generate(ctx, f.dir, f.GenerateOptions)
	if bar.close(); err == nil {
		say("Wrote %d rows to %s. Their times are analytic labels, not measurements.", len(d.Rows), d.Table)
	}
	return err
}

type checkFlags struct {
	output
	together, strict bool
}

func checkCommand() *cobra.Command {
	f := &checkFlags{}
	cmd := &cobra.Command{
		Use:   "check DIR...",
		Short: "Report bad rows, missing files, duplicates, noisy timings and leaks across a split",
		Long:  "Check some datasets. Each is taken to be one side of a split, so no kernel may be in two, under any name.",
		Example: `  loopcast dataset check timings
  loopcast dataset check data/train data/validation`,
		Args: cobra.MinimumNArgs(1), RunE: action(f.run),
	}
	f.register(cmd, "table", "json")
	cmd.Flags().BoolVar(&f.together, "together", false, "the folders are parts of one dataset, not sides of a split")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "end with status 1 on warnings too")
	return cmd
}

func (f *checkFlags) run(ctx context.Context, args []string) error {
	datasets, err := readDatasets(args)
	if err != nil {
		return err
	}
	sides := slices.Collect(slices.Chunk(datasets, 1))
	if f.together {
		sides = [][]*dataset.Dataset{datasets}
	}
	found, err := dataset.Check(ctx, sides...)
	if err != nil {
		return err
	}
	if err = f.show(found, func(t *report.Terminal) { t.Findings(found) }); err == nil && (len(found.Errors) > 0 || f.strict && len(found.Warnings) > 0) {
		return badInput
	}
	return err
}

func readDatasets(dirs []string) (datasets []*dataset.Dataset, err error) {
	for _, dir := range dirs {
		d, err := dataset.Read(dir)
		if err != nil {
			return nil, err
		}
		datasets = append(datasets, d)
	}
	return datasets, nil
}

const problemsShown = 20

// reportProblems names the rows that were left out. It returns badInput if there are any.
func reportProblems(problems []dataset.Problem) error {
	for _, problem := range problems[:min(len(problems), problemsShown)] {
		say("loopcast: %v", problem)
	}
	if len(problems) == 0 {
		return nil
	}
	say("loopcast: rows left out: %d; \"loopcast dataset check\" lists them", len(problems))
	return badInput
}
