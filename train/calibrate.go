package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
)

// CalibrateOptions says what to calibrate.
type CalibrateOptions struct {
	// Devices names the devices; empty for all that have timings. A device loaded from a file stands in for the one of its name.
	Devices []*accelerators.Device
	// Fresh starts from the class's default factors, and not from the device file's.
	Fresh bool
	// Only names the factors to fit, unless it is empty. The rest stay as they are.
	Only []string
}

// Calibration is a device fitted to timings.
type Calibration struct {
	Device *accelerators.Device
	Rows   int
	// Before and After are the error factors on the rows that were fitted, which flatter.
	Before, After float64
}

// Calibrate fits the tuning factors of device files to the measured rows of datasets. Hosts come before their accelerators.
func Calibrate(ctx context.Context, datasets []*dataset.Dataset, options CalibrateOptions) ([]Calibration, []dataset.Problem, error) {
	devices := slices.Clone(options.Devices)
	var problems []dataset.Problem
	for _, d := range datasets {
		loaded := devicesOf(d)
		problems = append(problems, d.Problems...)
		for _, name := range slices.Sorted(maps.Keys(loaded)) {
			first := slices.IndexFunc(d.Rows, func(r dataset.Row) bool { return r.Device == name && !r.Analytic })
			if first < 0 || len(options.Devices) > 0 {
				continue
			} else if err := loaded[name].err; err != nil {
				problems = append(problems, dataset.Problem{File: d.Table, Line: d.Rows[first].Line, Message: err.Error()})
			} else if device := loaded[name].device; opaque.Open(device).Chips() == 1 && !slices.ContainsFunc(devices, func(other *accelerators.Device) bool { return other.Name() == device.Name() }) {
				devices = append(devices, device)
			}
		}
	}
	if len(devices) == 0 {
		return nil, problems, errors.New("the datasets have no measured rows")
	}
	for _, name := range options.Only {
		has := func(d *accelerators.Device) bool {
			return slices.ContainsFunc(cost.Items(cost.Class(d.Class())), func(item cost.Item) bool { return item.Name() == name })
		}
		if !slices.ContainsFunc(devices, has) {
			return nil, problems, fmt.Errorf("no device to calibrate has a factor named %q", name)
		}
	}
	slices.SortStableFunc(devices, func(a, b *accelerators.Device) int { return cmp.Compare(a.Class(), b.Class()) })
	var steady []*dataset.Dataset
	for _, d := range datasets {
		steady = append(steady, steadied(d))
	}
	var done []Calibration
	for _, device := range devices {
		f := newFitting(device, done, options)
		for _, d := range steady {
			more, err := f.load(ctx, d)
			if problems = append(problems, more...); err != nil {
				return nil, problems, err
			}
		}
		if len(f.rows) == 0 {
			return nil, problems, fmt.Errorf("the datasets have no usable measured row for %s", device.Name())
		}
		calibration, err := f.solve(ctx)
		if err != nil {
			return nil, problems, err
		}
		done = append(done, calibration)
	}
	return done, problems, nil
}

// fitting finds one device's factors. Each term is linear in them, so the rows are analysed only once.
type fitting struct {
	device  *accelerators.Device
	machine *cost.Machine
	items   []cost.Item
	// column gives an item's place among items, or -1 if it is the host's.
	column   []int
	start    []float64
	free     []bool
	rows     []fittedRow
	sittings []sitting
}

type fittedRow struct {
	bill       *cost.Bill
	logSeconds float64
	run        int
}

func newFitting(device *accelerators.Device, done []Calibration, options CalibrateOptions) *fitting {
	m := *opaque.Open(device)
	for _, c := range done {
		if m.Host != nil && m.Host.Name == c.Device.Name() {
			m.Host = opaque.Open(c.Device)
		}
	}
	if options.Fresh {
		m.Tuning = cost.DefaultTuning()
	}
	f := &fitting{device: device, machine: &m, items: cost.Items(m.Class), column: slices.Repeat([]int{-1}, len(m.Tuning))}
	for i, item := range f.items {
		f.column[item], f.start = i, append(f.start, math.Log(m.Tuning[item]))
		f.free = append(f.free, len(options.Only) == 0 || slices.Contains(options.Only, item.Name()))
	}
	return f
}

func (f *fitting) load(ctx context.Context, whole *dataset.Dataset) ([]dataset.Problem, error) {
	d := &dataset.Dataset{Dir: whole.Dir, Table: whole.Table}
	devices := devicesOf(whole)
	for _, row := range whole.Rows {
		if named := devices[row.Device]; !row.Analytic && (row.Device == f.machine.Name || named.err == nil && named.device.Name() == f.machine.Name) {
			d.Rows, devices[row.Device] = append(d.Rows, row), loadedDevice{device: f.device}
		}
	}
	bills := make([]*cost.Bill, len(d.Rows))
	problems, err := eachCase(ctx, d, devices, func(i int, c *kernel.Case) error {
		bills[i] = f.machine.ItemisedBill(c.Work, c.Run)
		return nil
	})
	for i, bill := range bills {
		s := sitting{f.machine.Name, d.Rows[i].Run}
		if !slices.Contains(f.sittings, s) {
			f.sittings = append(f.sittings, s)
		}
		if bill != nil {
			f.rows = append(f.rows, fittedRow{bill, math.Log(d.Rows[i].Seconds), slices.Index(f.sittings, s)})
		}
	}
	return problems, err
}

// predict gives a row's log time under some factors and, if slopes is not nil, its derivative by each one's logarithm.
func (f *fitting) predict(row fittedRow, factors, slopes []float64) float64 {
	scaled := func(c cost.Charge) float64 {
		if column := f.column[c.Item]; column >= 0 {
			return c.Seconds * factors[column]
		}
		return c.Seconds * f.machine.Host.Tuning[c.Item]
	}
	lines := row.bill.Lines
	for i := range lines {
		clear(lines[i].Terms[:])
	}
	for _, c := range row.bill.Charges {
		lines[c.Loop].Terms[c.Item.Term()] += scaled(c)
	}
	total := row.bill.Seconds()
	if slopes != nil {
		clear(slopes)
		norms := make([]float64, len(lines))
		for i := range lines {
			norms[i] = lines[i].Overlapped()
		}
		for _, c := range row.bill.Charges {
			slope, term := scaled(c)/total, c.Item.Term()
			if term < cost.Overlapping {
				share := lines[c.Loop].Terms[term] / norms[c.Loop]
				slope *= share * share
			}
			if column := f.column[c.Item]; column >= 0 {
				slopes[column] += slope
			}
		}
	}
	return math.Log(total)
}

// The prior on the factors' logarithms: each may stray alone, with its term, or with all the rest.
const (
	itemSpread   = 0.7
	termSpread   = 0.5
	commonSpread = 1.0
	// heldSpread is for a factor that must not move.
	heldSpread = 1e-5
	// rowsPerKernel discounts the rows, since those of one kernel repeat the same evidence.
	rowsPerKernel = 12
	// softness is the error, in logarithms, past which a row's pull stops growing.
	softness   = 0.15
	iterations = 30
)

func (f *fitting) priorPrecision() (*mat.SymDense, error) {
	n := len(f.items)
	covariance := mat.NewSymDense(n, nil)
	for i, a := range f.items {
		for j, b := range f.items[:i+1] {
			x := commonSpread * commonSpread
			if a.Term() == b.Term() {
				x += termSpread * termSpread
			}
			if i == j {
				x += itemSpread * itemSpread
			}
			if f.free[i] && f.free[j] {
				covariance.SetSym(i, j, x)
			}
		}
		if !f.free[i] {
			covariance.SetSym(i, i, heldSpread*heldSpread)
		}
	}
	var factored mat.Cholesky
	factored.Factorize(covariance)
	precision := mat.NewSymDense(n, nil)
	if err := factored.InverseTo(precision); err != nil {
		return nil, err
	}
	precision.ScaleSym(rowsPerKernel*0.25, precision)
	return precision, nil
}

// solve minimises a robust error in the logarithm by reweighted Gauss-Newton steps.
func (f *fitting) solve(ctx context.Context) (Calibration, error) {
	precision, err := f.priorPrecision()
	if err != nil {
		return Calibration{}, err
	}
	logs, offsets := slices.Clone(f.start), make([]float64, len(f.sittings))
	result := Calibration{Rows: len(f.rows), Before: f.errorFactor(logs)}
	for iteration := range iterations {
		if err := ctx.Err(); err != nil {
			return result, err
		}
		step, err := f.step(logs, offsets, precision)
		if err != nil {
			return result, err
		}
		for i := range logs {
			// The reach shrinks, so that the steps cannot swing to and fro for ever.
			reach := 0.6 * (1 - float64(iteration)/iterations)
			logs[i] = min(max(logs[i]+reach*math.Tanh(step[i]/reach), -9), 9)
		}
	}
	tuning := map[string]float64{}
	for i, item := range f.items {
		tuning[item.Name()], _ = strconv.ParseFloat(strconv.FormatFloat(math.Exp(logs[i]), 'g', 3, 64), 64)
	}
	result.After = f.errorFactor(logs)
	result.Device, err = f.device.Tuned(tuning, fmt.Sprintf("loopcast calibrate, on %d timings of %s", len(f.rows), f.machine.Name))
	return result, err
}

func exponentials(logs []float64) []float64 {
	factors := make([]float64, len(logs))
	for i, x := range logs {
		factors[i] = math.Exp(x)
	}
	return factors
}

func (f *fitting) step(logs, offsets []float64, precision *mat.SymDense) ([]float64, error) {
	n, factors := len(logs), exponentials(logs)
	normal, right := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	normal.CopySym(precision)
	right.SubVec(mat.NewVecDense(n, f.start), mat.NewVecDense(n, logs))
	right.MulVec(precision, mat.VecDenseCopyOf(right))
	cells, sums := normal.RawSymmetric().Data, right.RawVector().Data
	slopes, residuals := make([]float64, n), newRunResiduals(f.sittings)
	var used []int
	for _, row := range f.rows {
		residual := row.logSeconds - offsets[row.run] - f.predict(row, factors, slopes)
		residuals.add(row.run, residual)
		weight := 1 / math.Hypot(residual, softness)
		used = used[:0]
		for i, slope := range slopes {
			if slope > 1e-5 {
				used = append(used, i)
			}
		}
		for k, i := range used {
			sums[i] += weight * residual * slopes[i]
			for _, j := range used[k:] {
				cells[i*n+j] += weight * slopes[i] * slopes[j]
			}
		}
	}
	residuals.apply(offsets)
	var factored mat.Cholesky
	step := mat.NewVecDense(n, nil)
	if !factored.Factorize(normal) {
		return nil, errors.New("the fit has no solution")
	}
	return step.RawVector().Data, factored.SolveVecTo(step, right)
}

func (f *fitting) errorFactor(logs []float64) float64 {
	factors, misses := exponentials(logs), make([]float64, len(f.rows))
	for i, row := range f.rows {
		misses[i] = math.Abs(row.logSeconds - f.predict(row, factors, nil))
	}
	return math.Exp(quantile(misses, 0.5))
}
