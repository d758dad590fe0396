package train

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/predict"
)

// Evaluation is how a predictor did on a dataset. Nothing in it varies from run to run.
type Evaluation struct {
	Predictor string
	Figures   Figures
	// Devices, Classes and Families give the figures for parts of the rows.
	Devices, Classes, Families map[string]Figures
	// Worst lists the files with the largest errors.
	Worst []Miss
	// Points holds each answered row.
	Points []Point
	// AnalyticRows counts those among them that are labels, not timings.
	AnalyticRows int
	// Problems lists the rows that could not be read or answered.
	Problems []dataset.Problem
}

// Miss is how far off the predictions for one file are.
type Miss struct {
	File        string  `json:"file"`
	ErrorFactor float64 `json:"error_factor"`
	// Bias is the median of predicted over measured.
	Bias float64 `json:"bias"`
}

// Point is one row's measured and predicted seconds.
type Point struct {
	Device              string
	Measured, Predicted float64
}

const worstListed = 10

// EvaluateOptions says what to judge. The zero value is the embedded model on every row.
type EvaluateOptions struct {
	predict.Options
	// Devices, unless it is empty, keeps only the rows of these devices. A file stands in for the device of its name.
	Devices []string
}

// only keeps the rows of some devices, and makes them name each as it was given.
func only(whole *dataset.Dataset, specs []string) (*dataset.Dataset, error) {
	if len(specs) == 0 {
		return whole, nil
	}
	d, given := &dataset.Dataset{Dir: whole.Dir, Table: whole.Table, Problems: whole.Problems, IgnoredColumns: whole.IgnoredColumns}, map[string]string{}
	for _, spec := range specs {
		device, err := whole.Devices().Load(spec)
		if err != nil {
			return nil, err
		}
		given[device.Name()] = spec
	}
	for _, row := range whole.Rows {
		if row.Device = given[row.Device]; row.Device != "" {
			d.Rows = append(d.Rows, row)
		}
	}
	return d, nil
}

// Evaluate scores every row of a dataset, as a caller of predict would, and grades the answers.
func Evaluate(ctx context.Context, d *dataset.Dataset, options EvaluateOptions) (*Evaluation, error) {
	options.DeviceDirs = append([]string{filepath.Join(d.Dir, "devices")}, options.DeviceDirs...)
	p, err := predict.Load(options.Options)
	if err != nil {
		return nil, err
	}
	if d, err = only(d, options.Devices); err != nil {
		return nil, err
	}
	predictions := make([]predict.Prediction, len(d.Rows))
	e := &Evaluation{Predictor: p.Name()}
	e.Problems, err = eachFile(ctx, d, func(rows []int, fail func(int, error)) {
		for _, i := range rows {
			row := d.Rows[i]
			score, err := p.Score(ctx, predict.Request{Source: predict.Source{Path: d.Path(row), Flags: d.Flags(row)},
				Function: row.Function, Set: row.Set, Device: row.Device, Threads: row.Threads})
			if err == nil {
				err = unit.CheckTimed(score.DefaultSizes(), row.Set, d.IgnoredColumns)
			}
			if err != nil {
				fail(i, err)
			} else {
				predictions[i] = score.Prediction
			}
		}
	})
	if err != nil {
		return nil, err
	}
	e.grade(d, predictions)
	return e, nil
}

func (e *Evaluation) grade(d *dataset.Dataset, predictions []predict.Prediction) {
	devices, groups := devicesOf(d), map[string]int{"": 0}
	var all []answer
	byDevice, byClass, byFamily, byFile := map[string][]answer{}, map[string][]answer{}, map[string][]answer{}, map[string][]answer{}
	for i, row := range d.Rows {
		if predictions[i].Seconds == 0 {
			continue
		}
		if _, found := groups[row.Group]; !found {
			groups[row.Group] = len(groups)
		}
		class := devices[row.Device].device.Class()
		if row.Device = devices[row.Device].device.Name(); row.Analytic {
			e.AnalyticRows++
		}
		a := answer{
			row.Seconds,
			predictions[i].Seconds,
			predictions[i].Low,
			predictions[i].High,
			row.Device,
			groups[row.Group],
			class != "cpu",
			row.Resident,
			row.Variant == "serial",
			&predictions[i],
		}
		all, e.Points = append(all, a), append(e.Points, Point{row.Device, a.measured, a.predicted})
		byDevice[row.Device], byClass[class], byFile[row.File] = append(byDevice[row.Device], a), append(byClass[class], a), append(byFile[row.File], a)
		if row.Family != "" {
			byFamily[row.Family] = append(byFamily[row.Family], a)
		}
	}
	e.Figures = grade(all, len(d.Rows)+len(d.Problems))
	e.Devices, e.Classes, e.Families = gradeParts(byDevice), gradeParts(byClass), gradeParts(byFamily)
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var ratios []float64
		for _, a := range byFile[file] {
			ratios = append(ratios, a.predicted/a.measured)
		}
		e.Worst = append(e.Worst, Miss{filepath.ToSlash(file), math.Round(errorFactor(byFile[file], 0.5)*1e4) / 1e4, math.Round(quantile(ratios, 0.5)*1e4) / 1e4})
	}
	slices.SortStableFunc(e.Worst, func(a, b Miss) int { return cmp.Compare(b.ErrorFactor, a.ErrorFactor) })
	e.Worst = e.Worst[:min(len(e.Worst), worstListed)]
}

func gradeParts(parts map[string][]answer) map[string]Figures {
	graded := map[string]Figures{}
	for name, answers := range parts {
		all := grade(answers, len(answers))
		graded[name] = Figures{"rows": float64(len(answers))}
		for _, key := range []string{"error_factor", "error_factor_p90", "kendall_tau", "slowdown", "range_coverage"} {
			if x, found := all[key]; found {
				graded[name][key] = x
			}
		}
	}
	return graded
}
