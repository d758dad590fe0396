package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/predict"
)

// The first screen lists this many regions, and this many of each other kind of thing.
const topRegions, topOthers = 5, 3

// Percent writes a share.
func Percent(share float64) string {
	if share > 0 && share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func guessMark(guessed bool) string {
	if guessed {
		return " (guessed)"
	}
	return ""
}

func at(l predict.Location) string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

func runTitle(run *predict.Run) string {
	if run.Rough {
		return fmt.Sprintf("The run from %s cannot be counted from the source alone, so these figures are only a hint: pass --profile.", run.Entry)
	}
	basis := "counted from the source"
	if run.Profiled {
		basis = "counted from the profile"
	} else if run.Guessed {
		basis = "from guessed sizes or counts"
	}
	return fmt.Sprintf("The run from %s takes about %s on %s (%s).", run.Entry, Seconds(run.Seconds), run.Device, basis)
}

// hotRegions is the first few regions of a run that matter.
func (a *Advice) hotRegions() []predict.Region {
	regions := slices.DeleteFunc(a.regions(), func(r predict.Region) bool {
		_, gain := a.bestChange(r)
		return r.Share < 0.01 || r.SelfShare < 0.01 && gain == ""
	})
	return regions[:min(len(regions), topRegions)]
}

// bestChange words the most that can be done for a region: what the patch does, or else what stands in the way.
func (a *Advice) bestChange(r predict.Region) (change, gain string) {
	here := func(c predict.Choice) bool { return c.Region.File == r.File && c.Region.Line == r.Line }
	if i := slices.IndexFunc(a.Choices(), here); i >= 0 {
		return Change(a.Choices()[i].Option), Factor(a.Choices()[i].Option.Speedup)
	}
	if best := r.Best(); best.Speedup >= noticeable {
		return Change(best) + " (not patched)", Factor(best.Speedup)
	}
	if slices.ContainsFunc(r.Options, func(o predict.Option) bool { return o.Variant == "serial" }) {
		return "keep its directives", ""
	}
	return "none found", ""
}

// noticeable is the least gain that is called one.
const noticeable = 1.05

// firstScreen answers the question: where the time goes, what can be gained, and what to do next.
func (t *Terminal) firstScreen(a *Advice, run *predict.Run) {
	t.line(bold, 0, "%s", runTitle(run))
	var rows []row
	for _, r := range a.hotRegions() {
		change, gain := a.bestChange(r)
		rows = append(rows, row{cells: []string{Percent(r.Share), Seconds(r.Share * run.Seconds), fmt.Sprintf("%s:%d", r.File, r.Line),
			r.Function + guessMark(r.Guessed), change, gain}})
	}
	if len(rows) > 0 {
		t.table(2, []column{{title: "share", right: true}, {title: "time", right: true, spare: 1}, {title: "loop"}, {title: "function"},
			{title: "best change"}, {title: "gain", right: true}}, rows)
	}
	if hot := a.hotRegions(); len(hot) > 0 && len(hot[0].Diagnoses) > 0 {
		t.line(normal, 2, "%s:%d: %s", hot[0].File, hot[0].Diagnoses[0].Line, diagnosed(hot[0].Diagnoses[0]))
	}
	t.WriteString("\n")
	for _, line := range a.gains(run) {
		t.line(green, 0, "%s", line)
	}
	for _, port := range run.Ports {
		t.port(run, port, port.Device == bestPort(run))
	}
	for _, caveat := range a.caveats(run) {
		t.line(normal, 0, "%s", caveat)
	}
	steps := a.nextSteps(run)
	if len(steps) > 0 {
		t.WriteString("\n")
		t.line(bold, 0, "Next:")
	}
	for _, step := range steps {
		t.line(normal, 2, "%s", step)
	}
}

func bestPort(run *predict.Run) string {
	return slices.MinFunc(run.Ports, func(a, b predict.Port) int { return cmp.Compare(a.Seconds, b.Seconds) }).Device
}

func (a *Advice) gains(run *predict.Run) []string {
	lines := []string{"No safe change makes the run faster."}
	if a.rehearsed {
		return []string{fmt.Sprintf("The patch has %s, which paid in runs of a copy of the project.", plural(len(a.Choices()), "change"))}
	} else if len(a.Choices()) > 0 && run.AdvisedSeconds == run.Seconds {
		lines[0] = fmt.Sprintf("The patch has %s, in loops whose share of the run is not known.", plural(len(a.Choices()), "change"))
	} else if len(a.Choices()) > 0 {
		lines[0] = fmt.Sprintf("With the patch (%s): %s, %s faster.", plural(len(a.Choices()), "change"), Seconds(run.AdvisedSeconds), smallFactor(run.Seconds/run.AdvisedSeconds))
	}
	if run.BestCPUSeconds*noticeable < run.AdvisedSeconds {
		lines = append(
			lines,
			fmt.Sprintf("With every option on %s, patched or not: %s, %s faster.", run.Device, Seconds(run.BestCPUSeconds), Factor(run.Seconds/run.BestCPUSeconds)),
		)
	}
	return lines
}

// smallFactor writes a gain that would round to 1.0 as a percentage.
func smallFactor(gain float64) string {
	if gain < 1.1 {
		return Percent(gain - 1)
	}
	return Factor(gain)
}

func portTitle(run *predict.Run, p predict.Port) string {
	if len(p.Moves) == 0 {
		return fmt.Sprintf("Ported to %s: no loop would gain.", p.Device)
	}
	paid := "copies"
	if p.CompileSeconds > 0 {
		paid = "copies and compile time"
	}
	return fmt.Sprintf("Ported to %s: %s with %s, %s; %s, with %s of the time.",
		p.Device, Seconds(p.Seconds), paid, againstCPU(p.OverCPU), moveCount(len(p.Moves)), Percent(p.Covered))
}

func moveCount(n int) string {
	if n == 1 {
		return "1 loop moves"
	}
	return fmt.Sprintf("%d loops move", n)
}

func portData(p predict.Port) string {
	bytes, seconds := 0.0, 0.0
	for _, c := range p.Copies {
		bytes, seconds = bytes+c.Bytes*c.Times, seconds+c.Seconds
	}
	copied := fmt.Sprintf("%s is copied in %s", byteCount(bytes), Seconds(seconds))
	if p.Data == nil {
		return "Each loop copies its own data: " + copied + "."
	}
	return fmt.Sprintf("The data stays on the device round the loop at %s: %s.", at(*p.Data), copied)
}

func blockerText(run *predict.Run, b predict.Blocker) string {
	verb := "stays on the host:"
	if b.Moves {
		verb = "is not patched until"
	}
	if reason, found := strings.CutPrefix(b.Reasons[0], predict.NoDataRegion); found {
		return fmt.Sprintf("%s at %s gets no data region: %s", b.Function, at(b.Location), reason)
	}
	reasons, more := strings.Split(strings.Join(b.Reasons, "; "), "; "), ""
	if len(reasons) > 1 {
		more = fmt.Sprintf(" (and %d more)", len(reasons)-1)
	}
	return fmt.Sprintf("%s at %s (%s of the time) %s %s%s", b.Function, at(b.Location), Percent(b.Seconds/run.Seconds), verb, reasons[0], more)
}

func (t *Terminal) port(run *predict.Run, p predict.Port, detailed bool) {
	t.line(normal, 0, "%s", portTitle(run, p))
	if !detailed {
		return
	}
	if len(p.Moves) > 0 {
		t.line(faint, 2, "%s", portData(p))
	}
	for _, b := range p.Blockers[:min(len(p.Blockers), topOthers)] {
		t.line(faint, 2, "%s", blockerText(run, b))
	}
}

func (a *Advice) caveats(run *predict.Run) (lines []string) {
	if unreached := slices.DeleteFunc(a.regions(), func(r predict.Region) bool { return !r.Unreached }); len(unreached) > 0 {
		lines = append(lines, fmt.Sprintf("Never reached in this run, and so not patched: %s, such as %s:%d.",
			plural(len(unreached), "loop"), unreached[0].File, unreached[0].Line))
	}
	if n := len(run.Uncounted); n > 0 {
		names := strings.Join(run.Uncounted[:min(n, 2*topOthers)], ", ")
		if n > 2*topOthers {
			names += fmt.Sprintf(" and %d more", n-2*topOthers)
		}
		lines = append(lines, "Not counted, since their code was not found: "+names+".")
	}
	for _, note := range run.Notes {
		lines = append(lines, "Note: "+note+".")
	}
	return lines
}

// maxFlags is as many unknown sizes as are worth asking for at once.
const maxFlags = 8

// setFlags lists the unknown sizes that matter most, as flags with the guess in them.
func setFlags(run *predict.Run) string {
	var flags []string
	for _, u := range run.Unknowns {
		if u.Name != "" && len(flags) < maxFlags {
			flags = append(flags, "--set "+u.Name+"="+sizes.Number(u.Guess))
		}
	}
	return strings.Join(flags, " ")
}

func (a *Advice) nextSteps(run *predict.Run) (steps []string) {
	if flags := setFlags(run); flags != "" {
		steps = append(steps, "Replace the guesses with the real sizes: "+flags)
	}
	if run.Guessed && !run.Profiled {
		steps = append(steps, "For real counts, run the program once under gcov and pass --profile.")
	}
	if len(a.Choices()) > 0 {
		steps = append(steps, "See the changes with --format patch, or make them with --write.")
	}
	passed := a.Program().PassedOver(a.Policy)
	slices.SortStableFunc(passed, func(a, b predict.Choice) int { return cmp.Compare(b.Region.Share, a.Region.Share) })
	for _, c := range passed[:min(len(passed), 2)] {
		steps = append(steps, fmt.Sprintf("%s:%d would be %s faster once %s", c.Region.File, c.Region.Line, Factor(c.Option.Speedup), c.Option.Needs[0]))
	}
	if hot := a.hotRegions(); len(hot) > 0 {
		steps = append(steps, fmt.Sprintf("For every option and reason: --function %s, or --top %d for all loops.", hot[0].Function, topOthers))
	}
	return steps
}
