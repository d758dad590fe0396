package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/loopcast/loopcast/predict"
)

// pageRun is the whole run, as the page shows it.
type pageRun struct {
	Title string
	// Lines holds the gains and the caveats, and Steps what to do next.
	Lines, Steps []string
	Ports        []pagePort
	Flames       []flame
	Depth        int
}

type pagePort struct {
	Title string
	Lines []string
}

// flame is one box of the flame graph. From and Width are in percent.
type flame struct {
	Name, Title string
	Depth       int
	From, Width float64
	Guessed     bool
}

// A box narrower than this share of the run, or deeper than this, is left out.
const leastFlame, deepestFlame = 0.004, 14

func (a *Advice) pageRun() *pageRun {
	run := a.Run()
	if run == nil {
		return nil
	}
	out := &pageRun{Title: runTitle(run), Lines: slices.Concat(a.gains(run), a.caveats(run)), Steps: a.nextSteps(run)}
	for _, p := range run.Ports {
		port := pagePort{Title: portTitle(run, p)}
		for _, m := range p.Moves {
			port.Lines = append(
				port.Lines,
				fmt.Sprintf("%s at %s moves: %s of the time becomes %s", m.Function, at(m.Location), Percent(m.Share), Seconds(m.Seconds)),
			)
		}
		if len(p.Moves) > 0 {
			port.Lines = append(port.Lines, portData(p))
		}
		for _, b := range p.Blockers {
			port.Lines = append(port.Lines, blockerText(run, b))
		}
		out.Ports = append(out.Ports, port)
	}
	if entry := slices.IndexFunc(run.Functions, func(f predict.Function) bool { return f.Function == run.Entry }); entry >= 0 {
		out.addFlames(run, entry, 0, 0, run.Functions[entry].Seconds)
	}
	return out
}

// addFlames draws some of a function's time, and below it its callees' shares of that.
func (p *pageRun) addFlames(run *predict.Run, function, depth int, from, seconds float64) {
	if seconds < leastFlame*run.Seconds || depth == deepestFlame {
		return
	}
	f := run.Functions[function]
	percent := func(x float64) float64 { return math.Round(10000*x/run.Seconds) / 100 }
	title := fmt.Sprintf("%s: %s, %s of the run%s", f.Function, Seconds(seconds), Percent(seconds/run.Seconds), guessMark(f.Guessed))
	p.Flames, p.Depth = append(p.Flames, flame{f.Function, title, depth, percent(from), percent(seconds), f.Guessed}), max(p.Depth, depth+1)
	byTime := func(a, b int) int { return cmp.Or(cmp.Compare(f.Callees[b], f.Callees[a]), a-b) }
	for _, callee := range slices.SortedFunc(maps.Keys(f.Callees), byTime) {
		part := f.Callees[callee] * seconds / f.Seconds
		p.addFlames(run, callee, depth+1, from, part)
		from += part
	}
}
