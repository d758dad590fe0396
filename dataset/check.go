package dataset

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

// Findings is what Check found. Errors are rows that cannot be used, or that would make a split leak; warnings are doubts.
type Findings struct {
	Rows     int       `json:"rows"`
	Files    int       `json:"files"`
	Errors   []Problem `json:"errors"`
	Warnings []Problem `json:"warnings"`
}

// A timing is noisy if its median is this far above its fastest repeat, or its slowest this far above its median.
const (
	noisyMedian  = 1.5
	noisySlowest = 100
)

// checker is one call of Check.
type checker struct {
	Findings
	// firstRow gives where each row was first seen, and firstKernel each function's code.
	firstRow    map[string]Problem
	firstKernel map[ast.Shape]sighting
}

type sighting struct {
	dataset *Dataset
	file    string
}

// Check looks for bad rows, missing files, duplicates and noisy timings. Each
// group of datasets is one side of a split: no kernel may be on two sides, under any name.
func Check(ctx context.Context, sides ...[]*Dataset) (Findings, error) {
	c := &checker{Findings: Findings{Errors: []Problem{}, Warnings: []Problem{}}, firstRow: map[string]Problem{}, firstKernel: map[ast.Shape]sighting{}}
	for _, side := range sides {
		for _, d := range side {
			from := len(c.Errors)
			c.Errors, c.Rows = append(c.Errors, d.Problems...), c.Rows+len(d.Rows)
			c.rows(d)
			if err := c.files(ctx, d, side); err != nil {
				return c.Findings, err
			}
			slices.SortStableFunc(c.Errors[from:], func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
		}
	}
	return c.Findings, nil
}

func problemAt(d *Dataset, row Row, format string, args ...any) Problem {
	return Problem{d.Table, row.Line, fmt.Sprintf(format, args...)}
}

func (c *checker) rows(d *Dataset) {
	devices := map[string]error{}
	for _, row := range d.Rows {
		if _, tried := devices[row.Device]; !tried {
			_, devices[row.Device] = d.Devices().Load(row.Device)
		}
		if err := devices[row.Device]; err != nil {
			c.Errors = append(c.Errors, problemAt(d, row, "%v", err))
		}
		if first, seen := c.firstRow[row.Key()+row.Run]; seen {
			c.Warnings = append(c.Warnings, problemAt(d, row, "duplicate: %s:%d times the same thing in the same run", first.File, first.Line))
		} else {
			c.firstRow[row.Key()+row.Run] = Problem{File: d.Table, Line: row.Line}
		}
		if row.Fastest > 0 && row.Seconds > noisyMedian*row.Fastest || row.Slowest > noisySlowest*row.Seconds {
			c.Warnings = append(
				c.Warnings,
				problemAt(d, row, "noisy: the time is %.3g s, but its repeats took from %.3g to %.3g s", row.Seconds, row.Fastest, row.Slowest),
			)
		} else if row.Seconds < row.Fastest || row.Slowest > 0 && row.Seconds > row.Slowest {
			c.Warnings = append(c.Warnings, problemAt(d, row, "seconds is not between min_seconds and max_seconds"))
		}
	}
}

// ByFile groups the indices of the rows by file and flags, in order of first appearance.
func (d *Dataset) ByFile() (groups [][]int) {
	place := map[string]int{}
	for i, row := range d.Rows {
		key := row.File + "\x00" + row.CC + "\x00" + strings.Join(row.Flags, "\x00")
		if _, found := place[key]; !found {
			place[key], groups = len(groups), append(groups, nil)
		}
		groups[place[key]] = append(groups[place[key]], i)
	}
	return groups
}

func (c *checker) files(ctx context.Context, d *Dataset, side []*Dataset) error {
	for _, indices := range d.ByFile() {
		if err := ctx.Err(); err != nil {
			return err
		}
		first := d.Rows[indices[0]]
		file, err := parser.ParseFile(d.Path(first), parser.Options{Flags: d.Flags(first)})
		if c.Files++; err != nil {
			c.Errors = append(c.Errors, problemAt(d, first, "%v (%d rows name it)", err, len(indices)))
			continue
		}
		u, checked, copied := unit.New(opaque.Open(file), nest.Settings{}), map[string]bool{}, false
		sized := map[string]bool{}
		for _, i := range indices {
			row := d.Rows[i]
			fn, err := u.Choose(row.Function)
			if err == nil {
				err = checkSizes(d, fn, row, sized)
			}
			if err != nil {
				c.Errors = append(c.Errors, problemAt(d, row, "%v", err))
			} else if !checked[fn.Name] && !row.Analytic {
				checked[fn.Name] = true
				copied = c.kernel(d, side, row, ast.ShapeOf(fn.Def), copied)
			}
		}
	}
	return nil
}

// checkSizes notes in enough each function and list of names that leaves no size to be invented.
func checkSizes(d *Dataset, fn *unit.Function, row Row, enough map[string]bool) (err error) {
	defer guard.File(row.File, &err)
	if err := unit.CheckGiven([]*unit.Function{fn}, row.Set); err != nil {
		return err
	}
	key := fn.Name + " " + strings.Join(slices.Sorted(maps.Keys(row.Set)), " ")
	if enough[key] {
		return nil
	}
	given := unit.Given{Set: row.Set}
	sized := kernel.Whole(fn, fn.Overridden(fn.Merge(given))).At(given, 1)
	err = unit.CheckTimed(sized.DefaultSizes(), row.Set, d.IgnoredColumns)
	enough[key] = err == nil
	return err
}

// kernel notes a function's code, and reports whether its file has been found to copy another. Each is reported once.
func (c *checker) kernel(d *Dataset, side []*Dataset, row Row, shape ast.Shape, reported bool) bool {
	first, seen := c.firstKernel[shape]
	switch {
	case !seen:
		c.firstKernel[shape] = sighting{d, row.File}
	case reported:
	case !slices.Contains(side, first.dataset):
		c.Errors = append(c.Errors, problemAt(d, row, "both sides of the split: %s is the same kernel as %s", row.File, first.dataset.Path(Row{File: first.file})))
		return true
	case first.file != row.File:
		c.Warnings = append(c.Warnings, problemAt(d, row, "%s is the same kernel as %s, so a split by file may put it on both sides", row.File, first.file))
		return true
	}
	return reported
}
