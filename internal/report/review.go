package report

import (
	"cmp"
	"slices"
	"strings"
)

// The rules' ids, which never change.
const (
	Race     = "race"
	WrongMap = "wrong-map"
	Slowdown = "slowdown"
	Advised  = "advice"
)

type rule struct {
	id, title, help string
	// kind is what --fail-on calls it, and level its SARIF level.
	kind, level string
}

// rules is in order of weight.
var rules = []rule{
	{Race, "Data race", "A directive lets two iterations use one location while one of them writes it. Add the missing clause or atomic, or remove the directive.", "race", "error"},
	{WrongMap, "Wrong map clause", "A map clause misses data that the loop uses, or copies it the wrong way. Correct its section or direction.", "race", "error"},
	{Slowdown, "Predicted slowdown", "The change is predicted to make this loop nest slower. The message gives the cause and the sizes that were assumed.", "slowdown", "warning"},
	{Advised, "Faster variant", "A safe change to this loop nest is predicted to make it faster. Check the assumptions, then apply the suggestion.", "advice", "note"},
}

func ruleIndex(id string) int {
	return slices.IndexFunc(rules, func(r rule) bool { return r.id == id })
}

// page is the rule's page in loopcast's own repository.
func (r rule) page() string { return "docs/rules/" + r.id + ".md" }

// Review is what a change does to the loops that it touches. Paths are relative to the repository.
type Review struct {
	Findings []Finding `json:"findings"`
	Unsized  []Unsized `json:"unsized"`
	// Regions counts the loop nests that the change touches.
	Regions int `json:"regions"`
	// Problems lists the files that could not be reviewed, and Warnings the parts of others that could not be read.
	Problems []string `json:"problems"`
	Warnings []string `json:"warnings"`
	// Patch applies every suggestion.
	Patch string `json:"-"`
}

// Finding is one remark on one line. Code in its message stands between backticks.
type Finding struct {
	Rule        string       `json:"rule"`
	File        string       `json:"file"`
	Line        int          `json:"line"`
	Function    string       `json:"function"`
	Message     string       `json:"message"`
	Assumptions []string     `json:"assumptions,omitempty"`
	Device      string       `json:"device,omitempty"`
	Variant     string       `json:"variant,omitempty"`
	Suggestions []Suggestion `json:"suggestions,omitempty"`
	// Diff is the suggestions as a patch.
	Diff        string `json:"-"`
	Fingerprint string `json:"fingerprint"`
	// Seconds is the time gained or lost.
	Seconds float64 `json:"seconds,omitempty"`
}

// Suggestion replaces whole lines, all but the last one's line end. EndColumn is one past that line's last byte.
type Suggestion struct {
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Text      string `json:"text"`
}

// Unsized is a region that gets no advice, because nothing gives its sizes.
type Unsized struct {
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Function  string   `json:"function"`
	Sizes     []string `json:"sizes"`
	BreakEven []string `json:"break_even"`
}

// Sort puts the weightiest findings first, since hosts show only a few. It leaves no list nil.
func (r *Review) Sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(ruleIndex(a.Rule)-ruleIndex(b.Rule), cmp.Compare(b.Seconds, a.Seconds))
	})
	r.Findings, r.Unsized = append([]Finding{}, r.Findings...), append([]Unsized{}, r.Unsized...)
	r.Problems, r.Warnings = append([]string{}, r.Problems...), append([]string{}, r.Warnings...)
}

// Has reports whether there is a finding of one of some kinds.
func (r *Review) Has(kinds []string) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return slices.Contains(kinds, f.rule().kind) })
}

func (f Finding) rule() rule { return rules[ruleIndex(f.Rule)] }

// text is the message with its assumptions.
func (f Finding) text() string {
	if len(f.Assumptions) == 0 {
		return Plain(f.Message)
	}
	return Plain(f.Message + " Assumes: " + strings.Join(f.Assumptions, "; ") + ".")
}

// howToSet says how to give a region its sizes.
func (u Unsized) howToSet() string {
	var pairs []string
	for _, name := range u.Sizes {
		if !strings.Contains(name, " ") {
			pairs = append(pairs, name+"=...")
		}
	}
	if len(pairs) == 0 {
		return "// loopcast: trips ..."
	}
	return "// loopcast: set " + strings.Join(pairs, " ")
}

// Review writes the findings for a terminal.
func (t *Terminal) Review(r *Review) {
	for _, f := range r.Findings {
		t.line(map[string]style{"error": red}[f.rule().level], 0, "%s:%d: %s: %s [%s]", f.File, f.Line, f.rule().level, f.text(), f.Rule)
	}
	for _, u := range r.Unsized {
		t.line(faint, 0, "%s:%d: no advice without sizes%s. Add %q", u.File, u.Line, prefixed(": ", strings.Join(u.BreakEven, ", ")), u.howToSet())
	}
	t.line(normal, 0, "%s", r.headline())
}
