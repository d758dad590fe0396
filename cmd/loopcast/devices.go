package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/lab/measure"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/train"
)

type describedDevice struct {
	Name        string                `json:"name"`
	Class       string                `json:"class"`
	Description string                `json:"description"`
	Host        string                `json:"host,omitempty"`
	Source      string                `json:"source"`
	Figures     []accelerators.Figure `json:"figures"`
}

func devicesCommand() *cobra.Command {
	out := &output{}
	cmd := &cobra.Command{
		Use:   "devices [NAME|FILE]...",
		Short: "List the built-in devices, or show and check a device file",
		Example: `  loopcast devices
  loopcast devices a100 > my-gpu.yaml
  loopcast devices my-gpu.yaml`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: cobra.FixedCompletions(accelerators.Names(), cobra.ShellCompDirectiveDefault),
		RunE: action(func(_ context.Context, args []string) error { return showDevices(out, args) }),
	}
	out.register(cmd, "table", "json", "yaml")
	cmd.AddCommand(detectCommand())
	return cmd
}

func showDevices(out *output, specs []string) error {
	named := len(specs) > 0
	if !named {
		specs = accelerators.Names()
	}
	var devices []*accelerators.Device
	var described []describedDevice
	var texts []string
	for _, spec := range specs {
		d, err := accelerators.Load(spec)
		if err != nil {
			return err
		}
		about := describedDevice{Name: d.Name(), Class: d.Class(), Description: d.Description(), Source: d.Source(), Figures: d.Figures()}
		if d.Host() != nil {
			about.Host = d.Host().Name()
		}
		devices, described, texts = append(devices, d), append(described, about), append(texts, string(d.YAML()))
	}
	if out.format == "yaml" || named && out.format == "table" {
		return out.write([]byte(strings.Join(texts, "---\n")))
	}
	return out.show(map[string][]describedDevice{"devices": described}, func(t *report.Terminal) { t.Devices(devices) })
}

func detectCommand() *cobra.Command {
	out, flags, name, quick := &output{}, &compilerFlags{}, "", false
	cmd := &cobra.Command{
		Use:     "detect",
		Short:   "Write a device file for this machine's CPU",
		Long:    "Write a device file for this machine's CPU, from what the system reports and from timings of twenty small kernels.\nIt needs a C compiler with OpenMP, and a quiet machine.",
		Example: "  loopcast devices detect -o my-cpu.yaml",
		Args:    cobra.NoArgs,
		RunE: action(func(ctx context.Context, _ []string) (err error) {
			if !out.toStdout() {
				name = cmp.Or(name, strings.Join(strings.Fields(strings.TrimSuffix(filepath.Base(out.path), filepath.Ext(out.path))), "-"))
			}
			d, err := flags.detect(ctx, cmp.Or(name, detectedName), quick)
			if err != nil {
				return err
			}
			return out.write(d.YAML())
		}),
	}
	out.register(cmd)
	flags.register(cmd)
	cmd.Flags().StringVar(&name, "name", "", "the device's `name` (default: the output file's, or this-machine)")
	cmd.Flags().BoolVar(&quick, "quick", false, "time only the rates and delays, and leave the tuning at its default")
	return cmd
}

func (f *compilerFlags) detect(ctx context.Context, name string, quick bool) (d *accelerators.Device, err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	bench, err := (&benchFlags{allowLoad: true}).open(ctx, *f)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, bench.Close()) }()
	if d, err = bench.Detect(ctx, name); err != nil || quick {
		return d, err
	}
	return calibrateOnProbes(ctx, bench, d)
}

func calibrateOnProbes(ctx context.Context, bench *measure.Bench, d *accelerators.Device) (*accelerators.Device, error) {
	bar, dir := newProgress(), bench.Path("probes")
	defer bar.close()
	options := measure.Options{CPU: d, Brief: true}
	options.Progress, options.Skipped = bar.counter("kernels"), bar.warn
	if _, err := bench.Dataset(ctx, dir, measure.Probes(), options); err != nil {
		return nil, err
	}
	timings, err := dataset.Read(dir)
	if err != nil {
		return nil, errors.New("no kernel could be timed: --quick does without them")
	}
	done, problems, err := train.Calibrate(ctx, []*dataset.Dataset{timings}, train.CalibrateOptions{Devices: []*accelerators.Device{d}})
	if err = cmp.Or(err, reportProblems(problems)); err != nil {
		return nil, err
	}
	return done[0].Device, nil
}
