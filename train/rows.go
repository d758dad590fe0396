// Package train fits the network to datasets, judges a predictor against them,
// and calibrates device files.
package train

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/parser"
)

// eachFile runs a job on every core for each file's rows, and gathers the rows' problems in order.
func eachFile(ctx context.Context, d *dataset.Dataset, job func(rows []int, fail func(row int, err error))) ([]dataset.Problem, error) {
	var mutex sync.Mutex
	var problems []dataset.Problem
	fail := func(row int, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		problems = append(problems, dataset.Problem{File: d.Table, Line: d.Rows[row].Line, Message: err.Error()})
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, rows := range d.ByFile() {
		group.Go(func() error {
			if ctx.Err() == nil {
				job(rows, fail)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	problems = append(problems, d.Problems...)
	slices.SortStableFunc(problems, func(a, b dataset.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems, err
}

type loadedDevice struct {
	device *accelerators.Device
	err    error
}

// devicesOf loads each device that a dataset names.
func devicesOf(d *dataset.Dataset) map[string]loadedDevice {
	devices := map[string]loadedDevice{}
	for _, row := range d.Rows {
		if _, found := devices[row.Device]; !found {
			device, err := d.Devices().Load(row.Device)
			devices[row.Device] = loadedDevice{device, err}
		}
	}
	return devices
}

// eachCase analyses every row, and calls visit from several goroutines.
func eachCase(ctx context.Context, d *dataset.Dataset, devices map[string]loadedDevice, visit func(row int, c *kernel.Case) error) ([]dataset.Problem, error) {
	return eachFile(ctx, d, func(rows []int, fail func(int, error)) {
		first := d.Rows[rows[0]]
		file, parseErr := parser.ParseFile(d.Path(first), parser.Options{Flags: d.Flags(first)})
		var reader *caseReader
		if parseErr == nil {
			reader = &caseReader{unit.New(opaque.Open(file), nest.Settings{}), map[string]*kernel.Subject{}, map[string]*kernel.Sized{}, d.IgnoredColumns}
		}
		for _, i := range rows {
			err := cmp.Or(parseErr, devices[d.Rows[i].Device].err)
			if err == nil {
				err = reader.read(d.Rows[i], opaque.Open(devices[d.Rows[i].Device].device), func(c *kernel.Case) error { return visit(i, c) })
			}
			if err != nil {
				fail(i, err)
			}
		}
	})
}

// caseReader shares the analysis between the rows of one file.
type caseReader struct {
	unit           *unit.Unit
	subjects       map[string]*kernel.Subject
	sized          map[string]*kernel.Sized
	ignoredColumns []string
}

// maxSized bounds the memory that a file with very many sizes takes.
const maxSized = 256

func (r *caseReader) read(row dataset.Row, m *cost.Machine, visit func(*kernel.Case) error) (err error) {
	defer guard.File(row.File, &err)
	fn, err := r.unit.Choose(row.Function)
	if err != nil {
		return err
	}
	given := unit.Given{Set: row.Set}
	overridden := fn.Overridden(fn.Merge(given))
	key := fn.Name + " " + unit.Key(overridden)
	if r.subjects[key] == nil {
		r.subjects[key] = kernel.Whole(fn, overridden)
	}
	subject, threads := r.subjects[key], cmp.Or(row.Threads, m.Threads())
	if key += " " + sizes.Format(row.Set); len(r.sized) > maxSized {
		clear(r.sized)
	}
	if r.sized[key] == nil || subject.CountsThreads() {
		sized := subject.At(given, threads)
		if err := cmp.Or(unit.CheckGiven([]*unit.Function{fn}, row.Set), unit.CheckTimed(sized.DefaultSizes(), row.Set, r.ignoredColumns)); err != nil {
			return err
		}
		r.sized[key] = sized
	}
	return visit(r.sized[key].On(m, cost.Run{Threads: row.Threads}))
}
