package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The rules' ids, which never change.
const (
	Race        = "race"
	WrongMap    = "wrong-map"
	WrongClause = "wrong-clause"
	Slowdown    = "slowdown"
	Advised     = "advice"
)

type rule struct {
	id, title, help string
	// kind is what --fail-on calls it, and level its SARIF level.
	kind, level string
}

// rules is in order of weight.
var rules = []rule{
	{
		Race,
		"Data race",
		"A directive lets two iterations use one location while one of them writes it. Add the missing clause or atomic, or remove the directive.",
		"race",
		"error",
	},
	{WrongMap, "Wrong map clause", "A map clause misses data that the loop uses, or copies it the wrong way. Correct its section or direction.", "race", "error"},
	{
		WrongClause,
		"Wrong sharing clause",
		"A clause leaves each thread's copy of a variable unset, and the code reads it. Use firstprivate or reduction.",
		"race",
		"error",
	},
	{
		Slowdown,
		"Predicted slowdown",
		"The change is predicted to make this loop nest slower. The message gives the cause and the sizes that were assumed.",
		"slowdown",
		"warning",
	},
	{
		Advised,
		"Faster variant",
		"A safe change to this loop nest is predicted to make it faster. Check the assumptions, then apply the suggestion.",
		"advice",
		"note",
	},
}

// FaultRule is the rule for a kind of fault.
func FaultRule(kind string) string {
	return map[string]string{"race": Race, "map": WrongMap, "clause": WrongClause}[kind]
}

// FaultTitle names a kind of fault.
func FaultTitle(kind string) string {
	return map[string]string{"race": "Data race", "map": "Wrong map", "clause": "Wrong clause"}[kind]
}

func ruleIndex(id string) int {
	return slices.IndexFunc(rules, func(r rule) bool { return r.id == id })
}

// page is the rule's page in loopcast's own repository.
func (r rule) page() string { return "docs/rules/" + r.id + ".md" }

// Review is what a change does to the loops that it touches. Paths are relative to the repository.
type Review struct {
	Findings []Finding `json:"findings"`
	// Loops has a row for each hot loop that the change touches.
	Loops   []Loop    `json:"loops"`
	Unsized []Unsized `json:"unsized"`
	// Regions counts the loop nests that the change touches.
	Regions int `json:"regions"`
	// Problems lists the files that could not be reviewed, and Warnings the parts of others that could not be read.
	Problems []string `json:"problems"`
	Warnings []string `json:"warnings"`
	// Unread lists the changed lines that were not read, and Ignores the "loopcast: ignore" comments that the change adds.
	Unread  []Lines `json:"unread,omitempty"`
	Ignores []Lines `json:"ignores,omitempty"`

	// patches applies every suggestion, by file.
	patches map[string]string
}

// Lines is a range of a file. It is all of it if Line is 0.
type Lines struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Reason  string `json:"reason,omitempty"`
}

func (l Lines) String() string {
	switch {
	case l.Line == 0:
		return l.File
	case l.EndLine > l.Line:
		return fmt.Sprintf("%s:%d-%d", l.File, l.Line, l.EndLine)
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// AddPatch keeps the first patch that is given for a file.
func (r *Review) AddPatch(file, patch string) {
	if r.patches == nil {
		r.patches = map[string]string{}
	}
	r.patches[file] = cmp.Or(r.patches[file], patch)
}

// Patch applies every suggestion.
func (r *Review) Patch() (patch []byte) {
	for _, file := range slices.Sorted(maps.Keys(r.patches)) {
		patch = append(patch, r.patches[file]...)
	}
	return patch
}

// Add takes in what other reviews of the same change have found, less what it has already.
func (r *Review) Add(others ...*Review) {
	for _, other := range others {
		r.Findings = append(r.Findings, other.Findings...)
		r.Loops = append(r.Loops, other.Loops...)
		r.Unsized = append(r.Unsized, other.Unsized...)
		r.Problems = append(r.Problems, other.Problems...)
		r.Warnings = append(r.Warnings, other.Warnings...)
		r.Unread = append(r.Unread, other.Unread...)
		r.Ignores = append(r.Ignores, other.Ignores...)
		r.Regions = max(r.Regions, other.Regions)
		for file, patch := range other.patches {
			r.AddPatch(file, patch)
		}
	}
	r.Findings = distinct(r.Findings, Finding.identity)
	r.Loops = distinct(r.Loops, func(l Loop) string { return fmt.Sprint(l.File, ":", l.Line) })
	r.Unsized = distinct(r.Unsized, func(u Unsized) string { return fmt.Sprint(u.File, ":", u.Line) })
	r.Problems, r.Warnings = distinct(r.Problems, strings.Clone), distinct(r.Warnings, strings.Clone)
	r.Unread, r.Ignores = distinct(r.Unread, Lines.String), distinct(r.Ignores, Lines.String)
}

// identity leaves out the figures, which differ from build to build.
func (f Finding) identity() string {
	detail := f.Device
	if f.rule().kind == "race" {
		detail = f.Message
	} else if len(f.Suggestions) > 0 {
		detail = f.Suggestions[0].Text
	}
	return fmt.Sprintf("%s %q %d %q", f.Rule, f.File, f.Line, detail)
}

func distinct[T any](items []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[key(item)]
		seen[key(item)] = true
		return repeated
	})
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
	// Seconds is the time gained or lost, in the whole run if there is one. Share is the loop's part of that run.
	Seconds float64 `json:"seconds,omitempty"`
	Share   float64 `json:"share,omitempty"`
	Guessed bool    `json:"guessed,omitempty"`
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

// Sort puts the weightiest findings first, since hosts show only a few, and numbers those with one fingerprint.
func (r *Review) Sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	issued := map[string]int{}
	for i, f := range r.Findings {
		key, _, _ := strings.Cut(f.Fingerprint, ":")
		issued[key]++
		r.Findings[i].Fingerprint = fmt.Sprintf("%s:%d", key, issued[key])
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(ruleIndex(a.Rule)-ruleIndex(b.Rule), cmp.Compare(b.Seconds, a.Seconds))
	})
	sortLoops(r.Loops)
	r.Findings, r.Loops, r.Unsized = append([]Finding{}, r.Findings...), append([]Loop{}, r.Loops...), append([]Unsized{}, r.Unsized...)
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
	for _, l := range r.Loops {
		t.line(normal, 0, "%s:%d: %s: %s%s%s", l.File, l.Line, l.Function, l.effect(), prefixed(", ", l.times()), prefixed(": ", l.Cause))
	}
	for _, u := range r.Unsized {
		t.line(faint, 0, "%s:%d: no advice without sizes%s. Add %q", u.File, u.Line, prefixed(": ", strings.Join(u.BreakEven, ", ")), u.howToSet())
	}
	for _, l := range r.Unread {
		t.line(normal, 0, "%s: not read: %s", l, l.Reason)
	}
	for _, l := range r.Ignores {
		t.line(normal, 0, "%s: the change adds an ignore comment", l)
	}
	t.line(normal, 0, "%s", r.headline())
}
