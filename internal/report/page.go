package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

//go:embed page.html
var pageTemplate string

// PageFacts is what the page shows besides the advice.
type PageFacts struct {
	// Loops holds each file's loops, in the order of the advice's files.
	Loops [][]inspect.Loop
	Roofs map[string]Roof
}

// Roof is a device's peak rates, in operations a second.
type Roof struct{ FP32, FP64 float64 }

type pageFile struct {
	Name    string
	Source  []passage
	Regions []pageRegion
	Patch   []patchLine
	Notes   []string
}

// passage is a run of lines. One that is far from every loop is folded away.
type passage struct {
	Lines  []sourceLine
	Folded bool
}

type sourceLine struct {
	Number int
	Text   string
	// Heat is from 0, outside every region, to 4; Link is set on a region's first line.
	Heat        int
	Link, Label string
}

type patchLine struct{ Class, Text string }

type pageRegion struct {
	predict.Region
	ID string
	// Leader is the best option that can be written.
	Leader predict.Option
	// Needed and Checked list what the options shown need, and what the leader's edits test at run time.
	Needed, Checked             []string
	Rows, Ports                 []pageOption
	Bars                        []pageBar
	Roofline, Scaling           template.HTML
	Patch                       []patchLine
	Refusals, Crossing, Assumed []string
	Loops                       []inspect.Loop
	// Unpatched says why the whole patch does not have the leader.
	Unpatched string
}

type pageOption struct {
	predict.Option
	Measured float64
	// From, Width and At place the range and the time along a bar, in percent.
	From, Width, At float64
}

type pageBar struct {
	Title, Time string
	Parts       []pagePart
}

type pagePart struct {
	Name    string
	Percent float64
	Colour  int
}

// Page writes the advice as one self-contained HTML page.
func (a *Advice) Page(facts PageFacts) ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{"seconds": Seconds, "factor": Factor, "range90": Range, "joules": joules, "limit": limit,
		"change": Change, "build": Build, "basisMeanings": func() any { return basisMeanings }, "counts": counts, "verdict": verdict, "plain": Plain, "join": strings.Join,
		"diagnosed": diagnosed, "againstCPU": againstCPU, "basis": basisWords, "action": Action, "standing": standing, "percent": Percent, "rows": func(depth int) int { return 22 * depth }}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var list []pageFile
	var overview []pageRegion
	for i, file := range a.Files {
		if len(file.Regions)+len(file.UnreadLoops) > 0 {
			list = append(list, a.pageFile(fmt.Sprintf("f%d", i), file, facts.Loops[i], facts.Roofs))
			overview = append(overview, list[len(list)-1].Regions...)
		}
	}
	rank := map[predict.Location]int{}
	for i, r := range a.regions() {
		rank[predict.Location{File: r.File, Line: r.Line}] = i
	}
	place := func(r pageRegion) int { return rank[predict.Location{File: r.File, Line: r.Line}] }
	slices.SortStableFunc(overview, func(a, b pageRegion) int { return place(a) - place(b) })
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{"Files": list, "Overview": overview, "Run": a.pageRun()})
	return out.Bytes(), err
}

func (a *Advice) pageFile(id string, file *predict.Advice, loops []inspect.Loop, roofs map[string]Roof) pageFile {
	source, total := ast.NewSource(file.Path(), file.Text()), 0.0
	out := pageFile{Name: source.Name, Patch: patchLines(file, file.Own(a.Choices()))}
	var lines []sourceLine
	for line := 1; source.LineStart(line) < len(source.Text); line++ {
		lines = append(lines, sourceLine{Number: line, Text: visible(string(source.Text[source.LineStart(line):source.LineStart(line+1)]))})
	}
	for _, w := range slices.Concat(file.Warnings, file.UnreadLoops) {
		out.Notes = append(out.Notes, w.String())
	}
	for _, f := range file.Faults {
		out.Notes = append(out.Notes, fmt.Sprintf("Line %d: %s", f.Line, faultWords(f)))
	}
	for _, r := range file.Regions {
		total += r.Baseline.Seconds
	}
	for i, r := range file.Regions {
		region := a.pageRegion(file, r, roofs)
		region.ID = fmt.Sprintf("%sr%d", id, i)
		heat, label := r.Baseline.Seconds/total, Seconds(r.Baseline.Seconds)
		if r.Runs > 0 || r.Unreached {
			heat, label = r.Share, Percent(r.Share)+" of the run"
		}
		for _, l := range loops {
			if l.Line >= r.Line && l.Line <= r.EndLine {
				region.Loops = append(region.Loops, l)
			}
		}
		for line := r.Line; line <= min(r.EndLine, len(lines)); line++ {
			lines[line-1].Heat = 1 + int(min(math.Sqrt(heat)*4, 3))
		}
		if r.Line <= len(lines) {
			lines[r.Line-1].Link, lines[r.Line-1].Label = region.ID, label+guessMark(r.Guessed)
		}
		out.Regions = append(out.Regions, region)
	}
	out.Source = passages(lines)
	return out
}

// A loop is shown with this many lines around it, and a run of other lines is folded if it has this many.
const contextLines, leastFolded = 5, 8

func passages(lines []sourceLine) (list []passage) {
	for i, line := range lines {
		far := !slices.ContainsFunc(lines[max(i-contextLines, 0):min(i+contextLines+1, len(lines))], func(l sourceLine) bool { return l.Heat > 0 })
		if i == 0 || list[len(list)-1].Folded != far {
			list = append(list, passage{Folded: far})
		}
		list[len(list)-1].Lines = append(list[len(list)-1].Lines, line)
	}
	for i := range list {
		list[i].Folded = list[i].Folded && len(list[i].Lines) >= leastFolded
	}
	return list
}

// visible is a line of source as the page shows it.
func visible(line string) string {
	parts := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
	for i, part := range parts {
		parts[i] = Plain(part)
	}
	return strings.Join(parts, "\t")
}

func patchLines(file *predict.Advice, choices []predict.Choice) (lines []patchLine) {
	for line := range strings.Lines(Diff(filepath.ToSlash(strings.TrimPrefix(file.Path(), "/")), file.Text(), file.Apply(choices))) {
		lines = append(lines, patchLine{map[byte]string{'+': "added", '-': "removed", '@': "hunk"}[line[0]], visible(line)})
	}
	for i := range lines[:min(len(lines), 2)] {
		lines[i].Class = "hunk"
	}
	return lines
}

func (a *Advice) pageRegion(file *predict.Advice, r predict.Region, roofs map[string]Roof) pageRegion {
	out, shown := pageRegion{Region: r, Leader: Patchable(r), Refusals: refusals(r)}, Shown(r, a.Top)
	low, high := math.Inf(1), 0.0
	for _, o := range shown {
		low, high = min(low, o.Low), max(high, o.High)
	}
	along := func(x float64) float64 { return math.Round(1000*math.Log(x/low)/max(math.Log(high/low), 1e-9)) / 10 }
	// leaders holds the best option on each device, and the code as written.
	var leaders []predict.Option
	for _, o := range shown {
		row := pageOption{o, a.verified(r, o).Measured, along(o.Low), along(o.High) - along(o.Low), along(o.Seconds)}
		if o.Port {
			out.Ports = append(out.Ports, row)
			continue
		}
		out.Rows = append(out.Rows, row)
		if isBaseline(r, o) || !slices.ContainsFunc(leaders, func(l predict.Option) bool { return l.Device == o.Device }) {
			leaders, out.Bars = append(leaders, o), append(out.Bars, timeBar(o))
		}
	}
	out.Assumed = Assumptions(predict.Choice{Region: &r, Option: out.Leader})
	for _, o := range shown {
		for _, text := range o.Assumptions {
			if !slices.ContainsFunc(out.Assumed, func(known string) bool { return strings.HasSuffix(known, text) }) {
				out.Assumed = append(out.Assumed, "for "+o.Variant+": "+text)
			}
		}
	}
	out.Needed, out.Checked = needsOf(out.Rows), out.Leader.Guards
	for _, b := range r.BreakEven {
		out.Crossing = append(out.Crossing, BreakEven(b))
	}
	// The charts escape every name that they draw.
	var colours palette
	out.Roofline, out.Scaling = template.HTML(roofline(leaders, roofs, &colours)), template.HTML(scalingChart(r, &colours))
	if !r.Ignored && (out.Leader.Speedup >= noticeable || a.Energy) {
		out.Patch = patchLines(file, []predict.Choice{{Region: &r, Option: out.Leader}})
		out.Unpatched = a.whyUnpatched(r, out.Leader)
	}
	return out
}

func (a *Advice) whyUnpatched(r predict.Region, o predict.Option) string {
	takes := func(c predict.Choice) bool {
		return c.Region.File == r.File && c.Region.Line == r.Line && c.Option.Device == o.Device && c.Option.Variant == o.Variant
	}
	switch {
	case slices.ContainsFunc(a.Choices(), takes):
		return ""
	case r.Unreached:
		return "the run never gets here"
	case o.Class == "gpu" && !a.Policy.Offload:
		return "it offloads only to a GPU that --device names"
	case o.Class != "gpu" && o.Device != r.Baseline.Device:
		return "it is made for " + r.Baseline.Device
	case !a.isHot(r):
		return "the loop takes too little time"
	case o.Speedup < a.Policy.MinSpeedup:
		return "it gains less than --min-speedup"
	}
	return "another change, which does not go with it, gains more"
}

// needsOf lists each need once, with the first option that has it.
func needsOf(rows []pageOption) (lines []string) {
	seen := map[string]bool{}
	for _, row := range rows {
		for _, need := range row.Needs {
			if !seen[need] {
				seen[need] = true
				lines = append(lines, row.Variant+": "+need)
			}
		}
	}
	return lines
}

var termColours = map[string]int{"arithmetic": 0, "issue": 0, "division": 0, "library": 0, "cache": 1, "memory": 1, "latency": 2, "branches": 2,
	"transfer": 3, "allocation": 3, "network": 3, "launch": 4, "scheduling": 4, "reduction": 4, "contention": 5, "imbalance": 5}

func timeBar(o predict.Option) pageBar {
	bar := pageBar{Title: o.Variant + " on " + o.Device, Time: Seconds(o.Seconds)}
	for _, term := range o.Terms() {
		bar.Parts = append(bar.Parts, pagePart{term.Name, math.Round(1000*term.Seconds/o.Seconds) / 10, termColours[term.Name]})
	}
	return bar
}
