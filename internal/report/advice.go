package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

// Advice is what advise found in some files.
type Advice struct {
	Files  []*predict.Advice
	Policy predict.Policy
	// Top is the number of options to show for each region; 0 for all.
	Top    int
	Energy bool
	// Verified holds the options that were timed on this machine.
	Verified []Verified
	// Brief asks for only the first screen, if there is a run. Partial says that only some of the functions were looked at.
	Brief, Partial bool

	rehearsed bool
	choices   func() []predict.Choice
	run       func() *predict.Run
}

// Program is the files together.
func (a *Advice) Program() predict.Program { return a.Files }

// Choices is what the policy picks, once all the files are there.
func (a *Advice) Choices() []predict.Choice {
	if a.choices == nil {
		a.choices = sync.OnceValue(func() []predict.Choice { return a.Program().Choose(a.Policy) })
	}
	return a.choices()
}

// Keep puts some of the choices in place of them all.
func (a *Advice) Keep(choices []predict.Choice) {
	a.choices, a.rehearsed = func() []predict.Choice { return choices }, true
}

// Run is the program's whole run, or nil.
func (a *Advice) Run() *predict.Run {
	if a.run == nil {
		a.run = sync.OnceValue(func() *predict.Run { return a.Program().Run(a.Policy) })
	}
	return a.run()
}

// Verified is an option's time on this machine, or why there is none.
type Verified struct {
	File      string  `json:"file"`
	Line      int     `json:"line"`
	EndLine   int     `json:"end_line"`
	Device    string  `json:"device"`
	Variant   string  `json:"variant"`
	Predicted float64 `json:"predicted_seconds"`
	Measured  float64 `json:"measured_seconds,omitempty"`
	Problem   string  `json:"problem,omitempty"`
}

// regions lists those of all files, with the most to gain first.
func (a *Advice) regions() []predict.Region {
	regions := []predict.Region{}
	for _, file := range a.Files {
		regions = append(regions, file.Regions...)
	}
	predict.SortRegions(regions)
	return regions
}

// Shown keeps a region's best options, its best ports, and the code as written.
func Shown(r predict.Region, top int) (options []predict.Option) {
	ranks := map[bool]int{}
	for _, o := range r.Options {
		ranks[o.Port]++
		if top == 0 || ranks[o.Port] <= top || isBaseline(r, o) {
			options = append(options, o)
		}
	}
	return options
}

func isBaseline(r predict.Region, o predict.Option) bool {
	return o.Device == r.Baseline.Device && o.Variant == schedule.AsWritten
}

// Document is the advice as JSON has it.
func (a *Advice) Document() any {
	regions, warnings, unread := a.regions(), []parser.Warning{}, []parser.Warning{}
	for i, r := range regions {
		regions[i].Options = Shown(r, a.Top)
	}
	for _, file := range a.Files {
		warnings, unread = append(warnings, file.Warnings...), append(unread, file.UnreadLoops...)
	}
	return struct {
		Program *predict.Run `json:"program,omitempty"`
		*predict.Advice
		Verified []Verified `json:"verified,omitempty"`
	}{a.Run(), &predict.Advice{Regions: regions, Faults: a.Strays(), Warnings: warnings, UnreadLoops: unread}, a.Verified}
}

func (a *Advice) verified(r predict.Region, o predict.Option) Verified {
	for _, v := range a.Verified {
		if v.File == r.File && v.Line == r.Line && v.EndLine == r.EndLine && v.Device == o.Device && v.Variant == o.Variant {
			return v
		}
	}
	return Verified{}
}

// Advice writes what a program's run comes to, and a ranked table for each region that takes long enough to matter.
func (t *Terminal) Advice(a *Advice) {
	var minor []predict.Region
	regions, bases, starred := a.regions(), map[string]bool{}, false
	t.faults(a.Strays())
	switch run := a.Run(); {
	case run != nil && a.Partial:
		t.line(bold, 0, "%s", runTitle(run))
		t.WriteString("\n")
	case run != nil && len(regions) > 0:
		t.firstScreen(a, run)
		t.WriteString("\n")
		if a.Brief {
			for _, r := range slices.DeleteFunc(regions, func(r predict.Region) bool { return r.Ignored }) {
				t.faults(r.Faults)
			}
			t.Note("All times are predictions.")
			return
		}
	case slices.ContainsFunc(regions, func(r predict.Region) bool { return r.Runs > 0 || r.Unreached }):
		t.line(normal, 0, "These files are several programs, and each share is of its own program's run. Name one's files for its summary.")
		t.WriteString("\n")
	case len(regions) > 1:
		t.line(normal, 0, "There is no main, so the loops have no shares of a run: each is priced for one call. --entry names a function to start from.")
		t.WriteString("\n")
	}
	for _, r := range regions {
		if len(r.Faults) == 0 && len(regions) > 1 && (r.Unreached || max(r.Runs, 1)*r.Baseline.Seconds < a.Policy.MinSeconds) || r.Ignored {
			minor = append(minor, r)
			continue
		}
		t.region(a, r)
		for _, o := range Shown(r, a.Top) {
			bases[o.Basis] = true
			starred = starred || len(o.Needs) > 0 && !o.Port
		}
	}
	for _, r := range minor {
		why := "under --min-time"
		if r.Ignored {
			why = "ignored by a comment"
		} else if r.Unreached {
			why = "never reached in this run"
		}
		t.line(normal, 0, "%s:%d  %s  %s, %s", r.File, r.Line, r.Function, Seconds(r.Baseline.Seconds), why)
	}
	if len(regions) == 0 {
		t.line(normal, 0, "No loops.")
	} else {
		t.basisNote(bases)
	}
	if starred {
		t.Note("A star marks an option that is priced but not patched, since it needs something that loopcast cannot show.")
	}
}

// fixWords puts a mended directive on one line.
func fixWords(directive string) string {
	return prefixed("; the fix is ", strings.Join(strings.Fields(strings.ReplaceAll(directive, "\\", "")), " "))
}

func faultWords(f predict.Fault) string {
	if f.Fix == nil {
		return f.Message
	}
	return f.Message + fixWords(f.Fix.Text)
}

// Strays lists the faults that are in no region.
func (a *Advice) Strays() (faults []predict.Fault) {
	for _, file := range a.Files {
		faults = append(faults, file.Faults...)
	}
	return faults
}

func (t *Terminal) faults(faults []predict.Fault) {
	for _, f := range faults {
		t.line(red, 0, "%s at %s:%d: %s", FaultTitle(f.Kind), f.File, f.Line, faultWords(f))
	}
}

// basisWords keeps a table's "measured" from reading as if that row had been timed.
func basisWords(basis string) string {
	if basis == "measured" {
		return "trained"
	}
	return basis
}

var basisMeanings = [][2]string{
	{"measured", "the model learnt from timings of other code on this device"},
	{"transferred", "it learnt on another device of the class"},
	{"analytic", "formulas only, which no timings have corrected"},
}

func (t *Terminal) basisNote(bases map[string]bool) {
	note := "All times are predictions."
	for _, basis := range basisMeanings {
		if bases[basis[0]] {
			note += fmt.Sprintf(" Basis %q: %s.", basisWords(basis[0]), basis[1])
		}
	}
	t.Note("%s", note)
}

func (t *Terminal) region(a *Advice, r predict.Region) {
	t.line(bold, 0, "%s:%d  %s  %s as written on %s%s", r.File, r.Line, r.Function, Seconds(r.Baseline.Seconds), r.Baseline.Device, standing(r))
	for _, f := range r.Faults {
		t.line(red, 2, "%s on line %d: %s", FaultTitle(f.Kind), f.Line, faultWords(f))
	}
	for _, d := range r.Diagnoses {
		t.line(normal, 2, "Line %d: %s", d.Line, diagnosed(d))
	}
	shown := Shown(r, a.Top)
	t.options(a, r, slices.DeleteFunc(slices.Clone(shown), func(o predict.Option) bool { return o.Port }))
	best := r.Best()
	if len(best.Needs) > 0 && best.Speedup >= noticeable {
		t.line(normal, 2, "Fastest: %s (%s), which is not patched until:", Change(best), best.Variant)
		for _, need := range best.Needs {
			t.line(normal, 4, "%s", need)
		}
	}
	best = Patchable(r)
	if len(best.Edits) > 0 && (best.Speedup >= noticeable || a.Energy) {
		t.line(normal, 2, "Best: %s%s", Change(best), prefixed("; build with ", Build(best)))
		for _, directive := range Directives(best) {
			t.line(green, 4, "%s", directive)
		}
		t.list("Checked at run time: ", best.Guards)
	}
	for _, part := range r.Parts {
		o := part.Best()
		t.line(normal, 2, "Line %d alone: %s on %s, %s", part.Line, o.Variant, o.Device, Factor(o.Speedup))
	}
	var sizes []string
	for _, b := range r.BreakEven {
		sizes = append(sizes, BreakEven(b))
	}
	t.list("Break-even: ", sizes)
	assumed := Assumptions(predict.Choice{Region: &r, Option: best})
	t.list("Assumes: ", assumed)
	for _, o := range shown {
		more := slices.DeleteFunc(slices.Clone(o.Assumptions), func(text string) bool { return slices.Contains(assumed, text) })
		t.list(o.Variant+" also assumes: ", more)
		assumed = append(assumed, more...)
	}
	needed := r.Best().Needs
	for _, o := range shown {
		if more := slices.DeleteFunc(slices.Clone(o.Needs), func(text string) bool { return slices.Contains(needed, text) }); !o.Port {
			t.list(o.Variant+" needs: ", more)
			needed = slices.Concat(needed, more)
		}
	}
	for _, refusal := range refusals(r) {
		for i, reason := range strings.Split(refusal, "; ") {
			if i == 0 {
				t.line(normal, 2, "Not offered: %s", reason)
			} else {
				t.line(normal, 4, "and %s", reason)
			}
		}
	}
	if ports := slices.DeleteFunc(shown, func(o predict.Option) bool { return !o.Port }); len(ports) > 0 {
		t.ports(a, ports)
	}
	t.WriteString("\n")
}

// standing words a region's place in the run, and whether that is a guess.
func standing(r predict.Region) string {
	if r.Runs == 0 {
		return guessMark(r.Guessed)
	}
	starts := ""
	if r.Runs >= 1.5 {
		starts = ", " + Count(math.Round(r.Runs)) + " times"
	}
	return fmt.Sprintf("%s, %s of the run%s", starts, Percent(r.Share), guessMark(r.Guessed))
}

// Patchable is a region's best option that needs nothing more, by the clock if it was timed. It may be the code as written.
func Patchable(r predict.Region) predict.Option {
	best := r.Options[slices.IndexFunc(r.Options, func(o predict.Option) bool { return len(o.Needs) == 0 })]
	for _, o := range r.Options {
		if o.Device == best.Device && o.Measured > 0 && (best.Measured == 0 || o.Measured < best.Measured) {
			best = o
		}
	}
	return best
}

func diagnosed(d predict.Diagnosis) string {
	if d.Seconds > 0 {
		return fmt.Sprintf("%s, which would take about %s, going by peak rates, and round otherwise", d.Message, Seconds(d.Seconds))
	}
	return d.Message + prefixed("; the cure is ", d.Cure)
}

// marked is an option's name, with a star if it has needs.
func marked(o predict.Option) string {
	if len(o.Needs) > 0 {
		return o.Variant + " *"
	}
	return o.Variant
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func (t *Terminal) list(title string, items []string) {
	// Items that have clauses of their own would run together on one line.
	if joined := strings.Join(items, "; "); len(items) == 1 || len(items) > 1 && len(joined) <= longestList && !strings.ContainsAny(joined, ":,") {
		t.line(normal, 2, "%s%s", title, joined)
		return
	}
	for i, item := range items {
		if i == 0 {
			t.line(normal, 2, "%s", strings.TrimSpace(title))
		}
		t.line(normal, 4, "%s", item)
	}
}

const longestList = 100

// refusals gathers the rejected variants by reason, leaving out those that only lack --resident.
func refusals(r predict.Region) (lines []string) {
	var reasons []string
	variants := map[string][]string{}
	for _, rejection := range r.Rejected {
		if variants[rejection.Reason] == nil && !strings.Contains(rejection.Reason, "--resident") {
			reasons = append(reasons, rejection.Reason)
		}
		variants[rejection.Reason] = append(variants[rejection.Reason], rejection.Variant)
	}
	for _, reason := range reasons {
		lines = append(lines, strings.Join(variants[reason], ", ")+": "+reason)
	}
	return lines
}

func limit(p predict.Prediction) string { return p.Limit + prefixed(", data ", p.Fit) }

func (t *Terminal) options(a *Advice, r predict.Region, options []predict.Option) {
	columns := []column{{title: "device"}, {title: "change"}, {title: "time", right: true}, {title: "90% range", right: true, spare: 2},
		{title: "speed-up", right: true}, {title: "limit", spare: 1}, {title: "basis", spare: 4}, {title: "what it does", spare: 3}}
	if a.Energy {
		columns = append(columns, column{title: "energy", right: true})
	}
	if len(a.Verified) > 0 {
		columns = append(columns, column{title: "timed here", right: true})
	}
	var rows []row
	var problems []string
	for i, o := range options {
		cells := []string{o.Device, marked(o), Seconds(o.Seconds), Range(o.Prediction), Factor(o.Speedup), limit(o.Prediction), basisWords(o.Basis), Action(o)}
		if a.Energy {
			cells = append(cells, joules(o.Joules))
		}
		if v := a.verified(r, o); v.Measured > 0 {
			cells = append(cells, Seconds(v.Measured))
		} else if v.Problem != "" && !slices.Contains(problems, v.Problem) {
			problems = append(problems, v.Problem)
		}
		rows = append(rows, row{cells: cells})
		if i == 0 {
			rows[0].style = green
		}
	}
	t.table(2, columns, rows)
	t.list("Not timed: ", problems)
}

func (t *Terminal) ports(a *Advice, ports []predict.Option) {
	t.line(normal, 2, "As a port, not a patch (basis %s):", cmp.Or(ports[0].Basis, "analytic"))
	for _, o := range ports {
		energy := ""
		if a.Energy {
			energy = ", " + joules(o.Joules)
		}
		t.line(faint, 4, "%s: %s (%s)%s, limit %s; with copies and compile time, %s", o.Device, Seconds(o.Seconds), Range(o.Prediction), energy,
			limit(o.Prediction), againstCPU(o.OverCPU))
		if o.OverCPU >= 1 || a.Partial {
			t.line(faint, 6, "Needs %s", strings.Join(o.Needs, "; "))
		}
	}
}

// GCC writes the advice as a compiler's diagnostics, in the order of the files.
func (a *Advice) GCC() []byte {
	var out []byte
	say := func(r *predict.Region, line, column int, kind, message string) {
		out = append(out, Plain(fmt.Sprintf("%s:%d:%d: %s: %s", r.File, line, column, kind, message))+"\n"...)
	}
	// A note changes nothing, so it may name a GPU that a patch would not.
	policy := a.Policy
	policy.Offload = true
	all := slices.Concat(a.Program().Choose(policy), a.Program().PassedOver(policy))
	for _, file := range a.Files {
		for _, f := range file.Faults {
			say(&predict.Region{File: f.File}, f.Line, 1, "warning", faultWords(f)+" ["+FaultRule(f.Kind)+"]")
		}
		choices := file.Own(all)
		slices.SortStableFunc(choices, func(a, b predict.Choice) int { return a.Region.Line - b.Region.Line })
		for _, r := range slices.SortedFunc(slices.Values(file.Regions), func(a, b predict.Region) int { return a.Line - b.Line }) {
			for _, f := range r.Faults {
				if !r.Ignored {
					say(&r, f.Line, 1, "warning", faultWords(f)+" ["+FaultRule(f.Kind)+"]")
				}
			}
			for _, d := range r.Diagnoses {
				if a.isHot(r) {
					say(&r, d.Line, 1, "note", diagnosed(d)+" ["+d.Kind+"]")
				}
			}
			for ; len(choices) > 0 && choices[0].Region.Line <= r.EndLine; choices = choices[1:] {
				c := choices[0]
				say(c.Region, c.Region.Line, c.Region.Column, "note", Gain(c)+Terms(c)+" ["+c.Option.Variant+"]")
			}
		}
	}
	return out
}

// isHot reports whether a region takes enough time, and enough of any run, to be spoken of unasked.
func (a *Advice) isHot(r predict.Region) bool {
	return !r.Unreached && max(r.Runs, 1)*r.Baseline.Seconds >= a.Policy.MinSeconds && (r.Runs == 0 || r.Share >= 0.01)
}

// Build words the flags that an option needs, with their compiler where only one takes them.
func Build(o predict.Option) string { return strings.TrimSpace(o.Compiler + " " + o.Flags) }

// Gain words what a choice is predicted to gain.
func Gain(c predict.Choice) string {
	if at := slices.IndexFunc(c.Region.Options, func(o predict.Option) bool { return isBaseline(*c.Region, o) }); at >= 0 && c.Option.Measured > 0 {
		if before := c.Region.Options[at].Measured; before > 0 {
			return fmt.Sprintf("%s (%s) made this loop %s faster when timed here: from %s to %s%s",
				Change(c.Option), c.Option.Variant, Factor(before/c.Option.Measured), Seconds(before), Seconds(c.Option.Measured), standing(*c.Region))
		}
	}
	speedup, _ := c.Option.SpeedupOver(c.From)
	return fmt.Sprintf("%s is predicted to make this loop %s faster: from %s to %s (90%% range %s)%s",
		Change(c.Option), Factor(speedup), Seconds(c.From.Seconds), Seconds(c.Option.Seconds), Range(c.Option.Prediction), standing(*c.Region))
}

// Terms words what a choice needs, checks and assumes, each after a semicolon.
func Terms(c predict.Choice) string {
	if len(c.Option.Needs) > 0 {
		return "; it is not patched until " + strings.Join(c.Option.Needs, "; and ")
	}
	checks := prefixed("; checks at run time that ", strings.Join(c.Option.Guards, "; that "))
	assumed := Assumptions(c)
	// The region's own sizes come first. What the option alone assumes is never cut.
	if own := len(assumed) - len(c.Option.Assumptions); own > maxAssumed {
		assumed = slices.Concat(assumed[:maxAssumed], c.Option.Assumptions, []string{fmt.Sprintf("and %d more counts, which --function lists", own-maxAssumed)})
	}
	return checks + prefixed("; assumes ", strings.Join(assumed, "; "))
}

const maxAssumed = 6

// Assumptions lists what a choice rests on: the region's, less those that only other options need.
func Assumptions(c predict.Choice) []string {
	return slices.DeleteFunc(slices.Clone(c.Region.Assumptions), func(text string) bool {
		needs := func(o predict.Option) bool { return slices.Contains(o.Assumptions, text) }
		return !needs(c.Option) && slices.ContainsFunc(c.Region.Options, needs)
	})
}
