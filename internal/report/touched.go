package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// What a change does to a loop. Varies means that it depends on sizes that nothing gives.
const (
	Slower   = "slower"
	Faster   = "faster"
	Same     = "same"
	Varies   = "varies"
	New      = "new"
	Unpriced = "unpriced"
)

var verdictOrder = []string{Slower, Faster, Varies, Unpriced, New, Same}

// Loop is what a change does to one hot loop that it touches.
type Loop struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	// Whole is set if one call of the function is compared, since its loops do not pair off.
	Whole   bool   `json:"whole,omitempty"`
	Verdict string `json:"verdict"`
	// Before and After are seconds. If Guessed is set, they are at a default size, and only their ratio says anything.
	Before  float64 `json:"before,omitempty"`
	After   float64 `json:"after,omitempty"`
	Guessed bool    `json:"guessed,omitempty"`
	Share   float64 `json:"share,omitempty"`
	Cause   string  `json:"cause,omitempty"`
}

func sortLoops(loops []Loop) {
	slices.SortStableFunc(loops, func(a, b Loop) int {
		return cmp.Or(
			slices.Index(verdictOrder, a.Verdict)-slices.Index(verdictOrder, b.Verdict),
			cmp.Compare(b.Share, a.Share),
			cmp.Compare(a.File, b.File),
			a.Line-b.Line,
		)
	})
}

func (l Loop) effect() string {
	switch l.Verdict {
	case Slower:
		return Factor(l.After/l.Before) + " slower"
	case Faster:
		return Factor(l.Before/l.After) + " faster"
	}
	return map[string]string{Same: "about the same", Varies: "depends on its sizes", New: "new", Unpriced: "not priced"}[l.Verdict]
}

func (l Loop) times() string {
	text := Seconds(l.Before) + " to " + Seconds(l.After)
	switch {
	case l.Verdict == Unpriced:
		text = ""
	case l.Guessed:
		text = "sizes unknown"
	case l.Verdict == New:
		text = Seconds(l.After)
	}
	if l.Share > 0 {
		text = strings.TrimPrefix(text+", "+Percent(l.Share)+" of the run", ", ")
	}
	return text
}

const maxLoopRows = 15

func (r *Review) loopTable() (blocks []string) {
	if len(r.Loops) == 0 {
		return nil
	}
	table := "\n| Loop | Predicted effect | Time | Cause |\n|---|---|---|---|\n"
	for _, l := range r.Loops[:min(len(r.Loops), maxLoopRows)] {
		cells := []string{markdownCode(fmt.Sprintf("%s:%d", l.File, l.Line)) + " in " + markdownCode(l.Function), l.effect(), l.times(), markdownMessage(l.Cause)}
		for i, cell := range cells {
			// A bar ends a cell even within code.
			cells[i] = strings.ReplaceAll(strings.ReplaceAll(cell, `\|`, "|"), "|", "¦")
		}
		table += "| " + strings.Join(cells, " | ") + " |\n"
	}
	if more := len(r.Loops) - maxLoopRows; more > 0 {
		table += fmt.Sprintf("\n`--format json` has %d more.\n", more)
	}
	return []string{table}
}

// Some joins the first few of a list.
func Some(items []string, most int) string {
	if more := len(items) - most; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), more)
	} else if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
