package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/predict"
)

func percentages(p predict.Prediction) string {
	var parts []string
	for _, term := range p.Terms() {
		if share := term.Seconds / p.Seconds; share >= 0.05 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", term.Name, 100*share))
		}
	}
	return strings.Join(parts, ", ")
}

// Scores writes one function's time on some devices.
func (t *Terminal) Scores(file string, scores []*predict.Score) {
	t.line(bold, 0, "%s  %s  one call, as written%s", file, scores[0].Function, guessMark(scores[0].Guessed()))
	var rows []row
	bases := map[string]bool{}
	for _, s := range scores {
		rows = append(
			rows,
			row{
				cells: []string{
					s.Device,
					Seconds(s.Seconds),
					Range(s.Prediction),
					joules(s.Joules),
					limit(s.Prediction),
					basisWords(s.Basis),
					percentages(s.Prediction),
				},
			},
		)
		bases[s.Basis] = true
	}
	t.table(2, []column{{title: "device"}, {title: "time", right: true}, {title: "90% range", right: true, spare: 1}, {title: "energy", right: true},
		{title: "limit"}, {title: "basis", spare: 2}, {title: "where the time goes", spare: 3}}, rows)
	t.list("Assumes: ", scores[0].Assumptions())
	for _, s := range scores {
		if s.Host != "" {
			t.line(normal, 2, "%s: the code has no target directive, so this is its time on the host, %s", s.Device, s.Host)
		}
		if s.CompileSeconds > 0 {
			t.line(normal, 2, "%s: as a port in FP32 or less, with its data resident, after a compile of about %s", s.Device, Seconds(s.CompileSeconds))
		}
	}
	t.basisNote(bases)
	t.Note("Energy comes from power figures, and has not been checked against a meter.")
}

// Loops writes the faults that are in no loop, and a tree of loops with their counts and verdicts.
func (t *Terminal) Loops(loops []inspect.Loop, strays []inspect.Fault) {
	for _, f := range strays {
		t.line(red, 0, "%s:%d: %s: %s%s", f.File, f.Line, f.Kind, f.Message, fixWords(f.Fix))
	}
	for i, l := range loops {
		if i == 0 || l.Function != loops[i-1].Function || l.File != loops[i-1].File {
			t.line(bold, 0, "%s  %s", l.File, l.Function)
		}
		t.loop(l, 2)
	}
	if len(loops) == 0 {
		t.line(normal, 0, "No loops.")
	}
}

func verdict(l inspect.Loop) string {
	if !l.Parallel {
		return "not parallel"
	}
	text := "parallel" + prefixed(" with ", l.Clauses)
	for _, line := range l.Atomics {
		text += ", atomic on line " + strconv.Itoa(line)
	}
	return text
}

func counts(l inspect.Loop) string {
	text := Count(l.Trips) + " trips, " + Count(l.Iterations) + " iterations"
	if !l.Exact {
		text += " (estimated)"
	}
	return text
}

func (t *Terminal) loop(l inspect.Loop, indent int) {
	t.line(map[bool]style{true: green}[l.Parallel], indent, "line %d: %s; %s", l.Line, counts(l), verdict(l))
	for _, directive := range l.Directives {
		t.line(faint, indent+4, "has: omp %s", directive)
	}
	for _, f := range l.Faults {
		t.line(red, indent+4, "%s: %s%s", f.Kind, f.Message, fixWords(f.Fix))
	}
	for _, reason := range l.Reasons {
		t.line(normal, indent+4, "because %s", reason)
	}
	if l.Vectorised {
		t.line(normal, indent+4, "vectorised%s", prefixed(", but ", l.VectorReason))
	} else if len(l.Loops) == 0 && !slices.Contains(l.Reasons, l.VectorReason) {
		t.line(normal, indent+4, "not vectorised, since %s", l.VectorReason)
	}
	if len(l.Assumptions) > 0 {
		t.line(faint, indent+4, "assumes %s", strings.Join(l.Assumptions, "; "))
	}
	if len(l.Needs) > 0 {
		t.line(normal, indent+4, "not patched until %s", strings.Join(l.Needs, "; and "))
	}
	for _, inner := range l.Loops {
		t.loop(inner, indent+2)
	}
}

// Placement writes the best plan beside the best on one device.
func (t *Terminal) Placement(file string, p *predict.Placement) {
	t.line(bold, 0, "%s  %s", file, p.Function)
	bases := map[string]bool{}
	for i, plan := range []predict.Plan{p.Plan, p.Single} {
		t.line(bold, 2, "%s: %s, %s", [...]string{"Best plan", "Best on one device"}[i], Seconds(plan.Seconds), joules(plan.Joules))
		var rows []row
		moves := func(before int) {
			for _, m := range plan.Transfers {
				if m.Before == before {
					route := m.From + " > " + m.To + prefixed(" via ", strings.TrimPrefix(m.Via, "direct"))
					rows = append(rows, row{faint, []string{"copy " + m.Array, route, byteCount(m.Bytes), Seconds(m.Seconds)}})
				}
			}
		}
		for k, kernel := range plan.Kernels {
			if k == 0 || kernel.Line != plan.Kernels[k-1].Line {
				moves(kernel.Line)
			}
			step := "line " + strconv.Itoa(kernel.Line)
			if kernel.Function != p.Function {
				step += ", in " + kernel.Function
			}
			rows = append(
				rows,
				row{cells: []string{step, kernel.Device, kernel.Variant, Seconds(kernel.Seconds), limit(kernel.Prediction), basisWords(kernel.Basis)}},
			)
			bases[kernel.Basis] = true
		}
		moves(0)
		t.table(
			4,
			[]column{{title: "step"}, {title: "device"}, {title: "change"}, {title: "time", right: true}, {title: "limit", spare: 1}, {title: "basis", spare: 2}},
			rows,
		)
	}
	t.list("Assumes: ", p.Assumptions)
	if !p.Exact {
		t.line(normal, 2, "There were too many plans to try them all, so a better one may exist.")
	}
	t.basisNote(bases)
}

// Devices lists devices with their main figures.
func (t *Terminal) Devices(devices []*accelerators.Device) {
	var rows []row
	for _, d := range devices {
		figures := map[string]string{}
		for _, f := range d.Figures() {
			figures[f.Key] = f.Text
			if f.Unverified {
				figures[f.Key] += "?"
			}
		}
		rows = append(rows, row{cells: []string{d.Name(), d.Class(), figures["fp64"], figures["fp32"], figures["memory"], figures["bandwidth"], d.Description()}})
	}
	t.table(
		0,
		[]column{{title: "device"}, {title: "class"}, {title: "FP64", right: true, spare: 1}, {title: "FP32", right: true}, {title: "memory", right: true, spare: 2},
			{title: "bandwidth", right: true}, {title: "description", spare: 3}},
		rows,
	)
	t.Note("A question mark follows a figure that no source confirms.")
}

// Findings writes what is wrong with some datasets.
func (t *Terminal) Findings(found dataset.Findings) {
	for _, p := range found.Errors {
		t.line(red, 0, "%s:%d: error: %s", p.File, p.Line, p.Message)
	}
	for _, p := range found.Warnings {
		t.line(normal, 0, "%s:%d: warning: %s", p.File, p.Line, p.Message)
	}
	t.line(
		bold,
		0,
		"%s in %s: %s, %s.",
		plural(found.Rows, "row"),
		plural(found.Files, "file"),
		plural(len(found.Errors), "error"),
		plural(len(found.Warnings), "warning"),
	)
}
