package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Parts gives figures by name for each part of a dataset, such as a device.
type Parts map[string]map[string]float64

// Evaluation is how a predictor did on a dataset.
type Evaluation struct {
	Predictor                  string
	Figures                    map[string]float64
	Devices, Classes, Families Parts
	Worst                      []Miss
	Points                     []Point
}

// Miss is how far off the predictions for one file are. Bias is the median of predicted over measured.
type Miss struct {
	File              string
	ErrorFactor, Bias float64
}

// Point is one row's measured and predicted seconds.
type Point struct {
	Device              string
	Measured, Predicted float64
}

var gradeColumns = []string{"error_factor", "error_factor_p90", "kendall_tau", "slowdown", "range_coverage"}

// Grades writes a table of figures for some parts of a dataset.
func (t *Terminal) Grades(title string, parts Parts) {
	if len(parts) == 0 {
		return
	}
	var rows []row
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		cells := []string{name}
		for _, key := range gradeColumns {
			cells = append(cells, "")
			if parts[name][key] != 0 {
				cells[len(cells)-1] = fmt.Sprintf("%.2f", parts[name][key])
			}
		}
		if n := parts[name]["rows"]; n > 0 {
			cells = append(cells, Count(n))
		}
		rows = append(rows, row{cells: cells})
	}
	columns := []column{
		{title: title},
		{"error factor", true, 0},
		{"p90", true, 0},
		{"tau", true, 1},
		{"slowdown", true, 0},
		{"in range", true, 2},
		{"rows", true, 3},
	}
	t.table(0, columns[:len(rows[0].cells)], rows)
	t.WriteString("\n")
}

// Evaluation writes how a predictor did.
func (t *Terminal) Evaluation(e *Evaluation) {
	t.line(bold, 0, "Predictor %s, on %s rows", e.Predictor, Count(float64(len(e.Points))))
	var rows []row
	for _, key := range slices.Sorted(maps.Keys(e.Figures)) {
		if !strings.Contains(key, ":") {
			rows = append(rows, row{cells: []string{key, fmt.Sprintf("%.4f", e.Figures[key])}})
		}
	}
	t.table(0, []column{{title: "figure"}, {title: "value", right: true}}, rows)
	t.WriteString("\n")
	t.Grades("class", e.Classes)
	t.Grades("device", e.Devices)
	t.Grades("family", e.Families)
	rows = nil
	for _, m := range e.Worst {
		rows = append(rows, row{cells: []string{m.File, fmt.Sprintf("%.2f", m.ErrorFactor), cmp.Or(map[bool]string{true: "too slow"}[m.Bias > 1], "too fast")}})
	}
	t.table(0, []column{{title: "worst kernels"}, {title: "error factor", right: true}, {title: "predicted"}}, rows)
}
