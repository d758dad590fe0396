package review

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// finder makes the findings that lie in one file.
type finder struct {
	name string
	text *ast.Source
	// added holds the lines that a diff of the file shows as new.
	added map[int]bool
	out   *report.Review
	patch *patch
	// quotable reports whether some text may be suggested for the file without showing a private one's.
	quotable func(text string) bool
}

// patch is the suggestions for one file.
type patch struct {
	text  []byte
	edits []emit.Edit
}

func (r *reviewer) newFinder(s *subject, file string, text *ast.Source) (*finder, error) {
	changed, err := r.changesIn(file)
	if s.edits[file] == nil {
		s.edits[file] = &patch{text: text.Text}
	}
	quotable := func(text string) bool { return !r.isPrivate(file, r.censor.unignores) && r.censor.hide(text) == text }
	return &finder{quotable: quotable, name: file, text: text, added: changed.added, out: &s.out, patch: s.edits[file]}, err
}

// isEdited reports whether a suggestion has been made within a choice's region.
func (f *finder) isEdited(c predict.Choice) bool {
	return slices.ContainsFunc(f.patch.edits, func(e emit.Edit) bool {
		touches := func(other predict.Edit) bool {
			return other.Start <= e.End && e.Start <= other.End && other.Text != e.Text
		}
		line := f.text.LineOf(e.End)
		return line >= c.Region.Line-1 && line <= c.Region.EndLine || slices.ContainsFunc(c.Option.Edits, touches)
	})
}

func (f *finder) add(in *reading, findings ...report.Finding) {
	for _, finding := range findings {
		if len(in.enabling) > 0 {
			finding.Assumptions = append(finding.Assumptions, "a build with "+strings.Join(in.enabling, " "))
		}
		f.out.Findings = append(f.out.Findings, finding)
	}
}

// anchor is the line to comment on: one that the change adds if it can be, since hosts show no others.
func (f *finder) anchor(n *region) int {
	span := n.Span()
	if span.Source != f.text {
		span = n.Loops[0].Node.Span
	}
	for line := span.Line(); line <= span.EndLine() && !f.added[n.Line()]; line++ {
		if f.added[line] {
			return line
		}
	}
	return n.Line()
}

// finding has a fingerprint that holds no line number or figure, so that it survives edits elsewhere and new models.
func (f *finder) finding(rule, function string, shape ast.Shape, line int, message string) report.Finding {
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %x", rule, f.name, function, shape)))[:16]
	return report.Finding{Rule: rule, File: f.name, Line: line, Function: function, Message: message, Fingerprint: key}
}

var lineNumbers = regexp.MustCompile(`lines? \d+( and \d+)?`)

// newFaults lists those that a region did not have before. Its own text need not have changed: a declaration may have moved.
func (n *region) newFaults() []faults.Fault {
	found := slices.Clone(n.faults())
	if n.partner == nil || len(found) == 0 {
		return found
	}
	known := n.partner.faults()
	if n.partner.shape == n.shape && len(known) == len(found) {
		return nil
	}
	return without(found, known)
}

func without(found, known []faults.Fault) []faults.Fault {
	key := func(fault faults.Fault) string {
		return fault.Directive.String() + lineNumbers.ReplaceAllString(fault.Message, "")
	}
	return slices.DeleteFunc(found, func(fault faults.Fault) bool {
		return slices.ContainsFunc(known, func(old faults.Fault) bool { return key(old) == key(fault) })
	})
}

func (f *finder) faults(n *region) (findings []report.Finding) {
	for _, fault := range n.newFaults() {
		line := fault.Line
		if fault.Directive.Span.Source != f.text || !f.added[line] && f.added[f.anchor(n)] {
			line = f.anchor(n)
		}
		findings = append(findings, f.fault(n.fn.Name, n.shape, line, fault))
	}
	return findings
}

// fault makes a finding, with the fix as a suggestion unless another has it.
func (f *finder) fault(function string, shape ast.Shape, line int, fault faults.Fault) report.Finding {
	finding := f.finding(report.FaultRule(fault.Kind), function, shape, line, report.FaultTitle(fault.Kind)+": "+fault.Message+".")
	if fault.Fix == nil || fault.Fix.Span.Source != f.text || !utf8.ValidString(fault.Fix.Text) || !f.quotable(fault.Fix.Text) {
		return finding
	}
	edit := emit.Edit{Start: int(fault.Fix.Span.Start), End: int(fault.Fix.Span.End), Text: fault.Fix.Text}
	if !slices.ContainsFunc(f.patch.edits, func(other emit.Edit) bool { return other.Start == edit.Start }) {
		f.patch.edits = append(f.patch.edits, edit)
		finding.Suggestions = []report.Suggestion{f.replacement([]emit.Edit{edit})}
		finding.Diff = report.DiffOf(f.name, f.text, []predict.Edit{{Start: edit.Start, End: edit.End, Text: edit.Text}})
	}
	return finding
}

func (f *finder) advice(n *region, c predict.Choice) report.Finding {
	gain := report.Gain(c)
	finding := f.finding(report.Advised, n.fn.Name, n.shape, f.anchor(n), strings.ToUpper(gain[:1])+gain[1:]+".")
	if c.Option.Flags != "" {
		finding.Message += " Build with `" + report.Build(c.Option) + "`."
	}
	finding.Device, finding.Variant, finding.Assumptions, finding.Seconds = c.Option.Device, c.Option.Variant, report.Assumptions(
		c,
	), n.starts*(c.From.Seconds-c.Option.Seconds)
	return finding
}

// change is advice with its suggestions.
func (f *finder) change(n *region, c predict.Choice) report.Finding {
	finding := f.advice(n, c)
	finding.Suggestions = f.suggestions(n, c)
	finding.Diff = report.DiffOf(f.name, f.text, c.Option.Edits)
	// JSON cannot carry other encodings, and a suggestion that garbled a comment would not be the patch.
	if slices.ContainsFunc(finding.Suggestions, func(s report.Suggestion) bool { return !utf8.ValidString(s.Text) }) {
		finding.Suggestions, finding.Message = nil, finding.Message+" The lines are not UTF-8, so get the change with `--format patch`."
	}
	return finding
}

// port is advice to move a region to a device that runs no OpenMP. It ranks by what it adds to the best patch.
func (f *finder) port(n *region, advised *predict.Region, port predict.Option) report.Finding {
	finding, best := f.advice(n, predict.Choice{Region: advised, Option: port, From: advised.Baseline.Prediction}), advised.Best()
	finding.Seconds = best.Seconds - port.Seconds
	if len(best.Edits) > 0 {
		finding.Message += fmt.Sprintf(" Without a port, the best is %s.", report.Seconds(best.Seconds))
	}
	finding.Message += fmt.Sprintf(" The port needs %s. The figure comes from formulas that have not met hardware.", strings.Join(port.Needs, "; "))
	return finding
}

// suggestions turns edits into replacements of whole lines: one for the region, then any for its callees.
func (f *finder) suggestions(n *region, c predict.Choice) (list []report.Suggestion) {
	inRegion := func(e emit.Edit) bool {
		return e.End >= f.text.LineStart(min(n.Span().Line(), c.Region.Line)) && f.text.LineOf(e.Start) <= c.Region.EndLine
	}
	var groups [][]emit.Edit
	var last emit.Edit
	for _, e := range c.Option.Edits {
		edit := emit.Edit{Start: e.Start, End: e.End, Text: e.Text}
		f.patch.edits = append(f.patch.edits, edit)
		if groups == nil || !(inRegion(last) && inRegion(edit)) && f.text.LineOf(last.End) < f.text.LineOf(edit.Start) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1], last = append(groups[len(groups)-1], edit), edit
	}
	for _, group := range groups {
		if slices.ContainsFunc(group, inRegion) {
			list = slices.Insert(list, 0, f.replacement(group))
		} else {
			list = append(list, f.replacement(group))
		}
	}
	return list
}

// replacement covers the lines of some edits, which are in order.
func (f *finder) replacement(edits []emit.Edit) report.Suggestion {
	first, last := f.text.LineOf(edits[0].Start), f.text.LineOf(edits[len(edits)-1].End)
	start, lastStart := f.text.LineStart(first), f.text.LineStart(last)
	end := lastStart + len(bytes.TrimRight(f.text.Text[lastStart:f.text.LineStart(last+1)], "\r\n"))
	for i := range edits {
		edits[i].Start, edits[i].End = edits[i].Start-start, edits[i].End-start
	}
	return report.Suggestion{Line: first, EndLine: last, EndColumn: end - lastStart + 1, Text: string(emit.ApplyEdits(f.text.Text[start:end], edits))}
}
