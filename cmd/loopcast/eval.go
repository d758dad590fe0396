package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/estimate/model"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
	"github.com/loopcast/loopcast/train"
)

type evalFlags struct {
	output
	options train.EvaluateOptions
	specs   []string
	plot    output
	holdOut part
}

const deviceRowsUsage = "only this device's rows; a YAML file stands in for the device of its `name` (repeatable)"

func evalCommand() *cobra.Command {
	f := &evalFlags{}
	cmd := &cobra.Command{
		Use:   "eval DIR",
		Short: "Judge a predictor on a dataset",
		Long:  "Score every row of a dataset, and grade the answers. The figures mean something only for files that training never saw.",
		Example: `  loopcast eval data/validation --plot accuracy.svg
  loopcast eval timings --hold-out 1/5 --model mine.model --format json`,
		Args: cobra.ExactArgs(1), RunE: action(f.run),
	}
	f.register(cmd, "table", "json", "svg")
	cmd.Flags().StringVar(&f.options.Model, "model", "", "a model `file` (default: the embedded one)")
	choiceFlag(cmd, &f.options.Predictor, "predictor", "what answers", model.Predictors...)
	cmd.Flags().StringArrayVar(&f.specs, "device", nil, deviceRowsUsage)
	cmd.Flags().Var(value{"string", "", f.plot.choose}, "plot", "also draw predicted against measured time in this SVG `file`")
	partFlag(cmd, &f.holdOut, "hold-out", "judge only the Ith of N shares of the files")
	return cmd
}

func (f *evalFlags) run(ctx context.Context, args []string) error {
	datasets, err := readSplit(args, f.holdOut, true)
	if err != nil {
		return err
	}
	f.options.Devices = splitLists(f.specs)
	if predictor, err := predict.Load(f.options.Options); err == nil && predictor.Warning() != "" {
		say("warning: %s", predictor.Warning())
	}
	e, err := train.Evaluate(ctx, datasets[0], f.options)
	if err != nil {
		return err
	}
	leftOut := reportProblems(e.Problems)
	if len(datasets[0].Rows) == 0 && f.holdOut.count > 0 {
		return fmt.Errorf("%s: none of its files falls in the share that --hold-out names: measure more of them", datasets[0].Table)
	} else if len(e.Points) == 0 {
		return fmt.Errorf("%s: has no row to judge by", datasets[0].Table)
	} else if e.AnalyticRows > 0 {
		say("%d of the rows are analytic labels. Agreeing with them says nothing of real hardware.", e.AnalyticRows)
	}
	if f.plot.path != "" {
		if err := f.plot.write(report.Scatter(evaluationOf(e))); err != nil {
			return err
		}
	}
	if f.format == "svg" {
		return cmp.Or(f.write(report.Scatter(evaluationOf(e))), leftOut)
	}
	document := map[string]any{"predictor": e.Predictor, "devices": e.Devices, "classes": e.Classes, "families": e.Families, "worst": e.Worst}
	for _, key := range train.FigureNames() {
		document[key] = nil
	}
	for key, x := range e.Figures {
		document[key] = x
	}
	return cmp.Or(f.show(document, func(t *report.Terminal) { t.Evaluation(evaluationOf(e)) }), leftOut)
}

type calibrateFlags struct {
	output
	specs   []string
	fresh   bool
	only    []string
	holdOut part
}

func calibrateCommand() *cobra.Command {
	f := &calibrateFlags{}
	cmd := &cobra.Command{
		Use:   "calibrate DIR...",
		Short: "Fit a device file's constants to a dataset's timings",
		Long: `Fit the tuning factors of each measured device, and write its whole file. With several devices,
-o names a folder. A file in the dataset's own devices folder is what train and eval then use.`,
		Example: `  loopcast calibrate timings -o timings/devices
  loopcast calibrate timings --device my-cpu.yaml -o my-cpu.yaml`,
		Args: cobra.MinimumNArgs(1), RunE: action(f.run),
	}
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to this YAML `file` or folder, not to standard output")
	cmd.Flags().StringArrayVar(&f.specs, "device", nil, deviceRowsUsage)
	cmd.Flags().BoolVar(&f.fresh, "fresh", false, "start from the class's default factors, not the file's")
	cmd.Flags().StringSliceVar(&f.only, "only", nil, "fit only the factors of these `names`")
	partFlag(cmd, &f.holdOut, "hold-out", "leave out the Ith of N shares of the files, for eval")
	return cmd
}

func (f *calibrateFlags) run(ctx context.Context, args []string) error {
	datasets, err := readSplit(args, f.holdOut, false)
	if err != nil {
		return err
	}
	var devices []*accelerators.Device
	for _, spec := range splitLists(f.specs) {
		d, err := datasets[0].Devices().Load(spec)
		if devices = append(devices, d); err != nil {
			return err
		}
	}
	done, problems, err := train.Calibrate(ctx, datasets, train.CalibrateOptions{Devices: devices, Fresh: f.fresh, Only: f.only})
	leftOut := reportProblems(problems)
	if err != nil {
		return err
	}
	var texts [][]byte
	for _, c := range done {
		say("%s: error factor %.3f before and %.3f after, on the %d rows that were fitted", c.Device.Name(), c.Before, c.After, c.Rows)
		texts = append(texts, c.Device.YAML())
	}
	isFile := strings.HasSuffix(f.path, ".yaml") || strings.HasSuffix(f.path, ".yml")
	switch {
	case isFile && len(done) > 1:
		return usagef("%s can hold one device, but there are %d: name a folder, or one --device", f.path, len(done))
	case f.toStdout():
		return cmp.Or(f.write(bytes.Join(texts, []byte("---\n"))), leftOut)
	}
	for _, c := range done {
		path := f.path
		if !isFile {
			path = filepath.Join(f.path, c.Device.Name()+".yaml")
		}
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), writeCalibrated(path, c.Device)); err != nil {
			return err
		}
	}
	return leftOut
}

// writeCalibrated replaces only the same device's file, which is what calibrating is for.
func writeCalibrated(path string, d *accelerators.Device) error {
	if old, err := accelerators.Load(path); !errors.Is(err, fs.ErrNotExist) && (err != nil || old.Name() != d.Name()) {
		return fmt.Errorf("%s: is not the file of %s, so it is left alone", path, d.Name())
	}
	return files.Write(path, d.YAML())
}
