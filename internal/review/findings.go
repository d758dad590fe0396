package review

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/loopcast/loopcast/internal/ast"
	"github.com/loopcast/loopcast/internal/deps"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/transform"
	"github.com/loopcast/loopcast/predict"
)

// finder makes one file's findings.
type finder struct {
	*state
	text *ast.Source
	// added holds the lines that a diff of the file shows as new.
	added map[int]bool
	// issued counts the findings with each fingerprint.
	issued map[string]int
}

func newFinder(s *state) *finder {
	f := &finder{state: s, text: ast.NewSource(s.name, s.source.Text), added: map[int]bool{}, issued: map[string]int{}}
	withLF := func(text []byte) string { return strings.ReplaceAll(string(text), "\r\n", "\n") }
	before := withLF(s.earlierText)
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, withLF(s.source.Text)), 0) // the edits are its own
	for _, hunk := range diff.Hunks {
		line := hunk.ToLine
		for _, l := range hunk.Lines {
			if f.added[line] = f.added[line] || l.Kind == udiff.Insert; l.Kind != udiff.Delete {
				line++
			}
		}
	}
	return f
}

// anchor is the line to comment on: one that the change adds if it can be, since hosts show no others.
func (f *finder) anchor(n *nest) int {
	for line := n.Span().Line(); line <= n.Span().EndLine() && !f.added[n.Line()]; line++ {
		if f.added[line] {
			return line
		}
	}
	return n.Line()
}

// finding has a fingerprint that holds no line number or figure, so that it survives edits elsewhere and new models.
func (f *finder) finding(rule string, n *nest, line int, message string) report.Finding {
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %x", rule, f.name, n.fn.Name, n.shape)))[:16]
	f.issued[key]++
	return report.Finding{Rule: rule, File: f.name, Line: line, Function: n.fn.Name, Message: message, Fingerprint: fmt.Sprintf("%s:%d", key, f.issued[key])}
}

var lineNumbers = regexp.MustCompile(`lines? \d+( and \d+)?`)

// faults lists those of a region that it did not have before.
func (f *finder) faults(n *nest) (findings []report.Finding) {
	key := func(fault deps.Fault) string { return fault.Directive.String() + lineNumbers.ReplaceAllString(fault.Message, "") }
	var known []deps.Fault
	if n.partner != nil {
		if known = n.partner.Faults(); n.partner.shape == n.shape && len(known) == len(n.Faults()) {
			return nil
		}
	}
	for _, fault := range n.Faults() {
		if slices.ContainsFunc(known, func(old deps.Fault) bool { return key(old) == key(fault) }) {
			continue
		}
		line, rule, title := fault.Directive.Span.Line(), report.Race, "Data race"
		if fault.Kind() != "race" {
			rule, title = report.WrongMap, "Wrong map"
		}
		if fault.Directive.Span.Source != n.Span().Source || !f.added[line] && f.added[f.anchor(n)] {
			line = f.anchor(n)
		}
		findings = append(findings, f.finding(rule, n, line, title+": "+fault.Message+"."))
	}
	return findings
}

func (f *finder) advice(n *nest, c predict.Choice) report.Finding {
	gain := report.Gain(c)
	finding := f.finding(report.Advised, n, f.anchor(n), strings.ToUpper(gain[:1])+gain[1:]+".")
	if c.Option.Flags != "" {
		finding.Message += " Build with `" + c.Option.Flags + "`."
	}
	finding.Device, finding.Variant, finding.Assumptions, finding.Seconds = c.Option.Device, c.Option.Variant, report.Assumptions(c), c.From.Seconds-c.Option.Seconds
	finding.Suggestions = f.suggestions(c)
	// JSON cannot carry other encodings, and a suggestion that garbled a comment would not be the patch.
	if slices.ContainsFunc(finding.Suggestions, func(s report.Suggestion) bool { return !utf8.ValidString(s.Text) }) {
		finding.Suggestions, finding.Message = nil, finding.Message+" The lines are not UTF-8, so get the change with `--format patch`."
	}
	return finding
}

// suggestions turns edits into replacements of whole lines: one for the region, then any for its callees.
func (f *finder) suggestions(c predict.Choice) (list []report.Suggestion) {
	var inside []transform.Edit
	span := f.after[slices.IndexFunc(f.after, func(n *nest) bool { return n.fn.Name == c.Region.Function })].fn.Def.Span
	for _, e := range c.Option.Edits {
		if edit := (transform.Edit{Start: e.Start, End: e.End, Text: e.Text}); e.Start >= int(span.Start) && e.End < int(span.End) {
			inside = append(inside, edit)
		} else {
			list = append(list, f.replacement([]transform.Edit{edit}))
		}
	}
	if len(inside) > 0 {
		list = slices.Insert(list, 0, f.replacement(inside))
	}
	return list
}

// replacement covers the lines of some edits, which are in order.
func (f *finder) replacement(edits []transform.Edit) report.Suggestion {
	first, last := f.text.LineOf(edits[0].Start), f.text.LineOf(edits[len(edits)-1].End)
	start, lastStart := f.text.LineStart(first), f.text.LineStart(last)
	end := lastStart + len(bytes.TrimRight(f.text.Text[lastStart:f.text.LineStart(last+1)], "\r\n"))
	for i := range edits {
		edits[i].Start, edits[i].End = edits[i].Start-start, edits[i].End-start
	}
	return report.Suggestion{Line: first, EndLine: last, EndColumn: end - lastStart + 1, Old: string(f.text.Text[start:end]),
		Text: string(transform.ApplyEdits(f.text.Text[start:end], edits))}
}
