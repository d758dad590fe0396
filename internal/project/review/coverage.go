package review

import (
	"bytes"
	"maps"
	"regexp"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// pass is what one parse left out of a file.
type pass struct {
	file string
	// included is set unless it is the file that was parsed.
	included bool
	skipped  []branch
	unparsed []ast.Span
}

// passesOf joins the inclusions of each file: a branch is skipped only if all of them skip it.
func passesOf(t *text) (passes []pass) {
	if t == nil {
		return nil
	}
	bySource := map[*ast.Source][]*ast.Inclusion{}
	for _, in := range t.Inclusions {
		bySource[in.Source] = append(bySource[in.Source], in)
	}
	for _, first := range t.Inclusions {
		all := bySource[first.Source]
		if all[0] != first {
			continue
		}
		p := pass{file: t.names[first.Source], included: first.Source != t.Source}
		for _, skipped := range skippedByAll(all) {
			p.skipped = append(p.skipped, branch{skipped, p.file})
		}
		for _, span := range t.UnreadText {
			if span.Source == first.Source {
				p.unparsed = append(p.unparsed, span)
			}
		}
		passes = append(passes, p)
	}
	return passes
}

// skippedByAll relies on two branches of one file being either apart or one inside the other.
func skippedByAll(inclusions []*ast.Inclusion) []ast.Skipped {
	common := inclusions[0].Skipped
	for _, in := range inclusions[1:] {
		var kept []ast.Skipped
		for _, a := range common {
			for _, b := range in.Skipped {
				if b.Span.Contains(a.Span) {
					kept = append(kept, a)
				} else if a.Span.Contains(b.Span) {
					kept = append(kept, b)
				}
			}
		}
		common = kept
	}
	return common
}

// lines leaves out the directives that open and close the branch.
func (b branch) lines(reason string) report.Lines {
	return report.Lines{File: b.file, Line: b.Span.Line() + 1, EndLine: b.Span.Source.LineOf(int(b.Span.End)) - 1, Reason: reason}
}

// changed counts a deletion at the branch's end, which is before its closing directive.
func (b branch) changed(c changedLines) []int {
	lines := b.lines("")
	return c.within(lines.Line, lines.EndLine+int(ast.Truth(!c.added[lines.EndLine+1])))
}

// missed gives the reason for each changed line that the pass did not read.
func (p pass) missed(c changedLines) map[int]string {
	reasons := map[int]string{}
	for _, b := range p.skipped {
		for _, line := range b.changed(c) {
			reasons[line] = "no build that was tried takes this branch"
		}
	}
	for _, span := range p.unparsed {
		for _, line := range c.within(span.Line(), span.EndLine()) {
			reasons[line] = "this could not be parsed"
		}
	}
	return reasons
}

// coverage is how much of the change was read.
type coverage struct {
	*reviewer
	passes   map[string][]pass
	included map[string]bool
}

func (r *reviewer) newCoverage(subjects []*subject) *coverage {
	c := &coverage{reviewer: r, passes: map[string][]pass{}, included: map[string]bool{}}
	for _, s := range subjects {
		for _, in := range s.readings {
			for _, p := range in.passes {
				c.passes[p.file] = append(c.passes[p.file], p)
				c.included[p.file] = c.included[p.file] || p.included
			}
		}
	}
	return c
}

var ignoreComment = regexp.MustCompile(`(?i)loopcast:\s*ignore`)

// list adds the changed lines that no reading reached, and the ignore comments that are new.
func (c *coverage) list(found *report.Review) {
	for _, name := range slices.Sorted(maps.Keys(c.before)) {
		if !c.reportable(name) {
			continue
		}
		text, _ := c.ReadSource(c.path(name))
		whole := slices.ContainsFunc(c.passes[name], func(p pass) bool { return len(p.skipped)+len(p.unparsed) == 0 })
		if whole && !ignoreComment.Match(text) {
			continue
		}
		changed, err := c.changesIn(name)
		if err != nil {
			found.Problems = append(found.Problems, err.Error())
		}
		found.Unread = append(found.Unread, c.unreadIn(name, changed)...)
		for i, line := range bytes.Split(text, []byte("\n")) {
			if changed.added[i+1] && ignoreComment.Match(line) {
				found.Ignores = append(found.Ignores, report.Lines{File: name, Line: i + 1, EndLine: i + 1})
			}
		}
	}
}

func (c *coverage) unreadIn(name string, changed changedLines) (unread []report.Lines) {
	reasons := map[int]string{}
	for _, line := range changed.all {
		reasons[line] = "the file could not be read"
		if !files.IsSource(name) {
			reasons[line] = "it could be read neither alone nor through a file that includes it"
		}
	}
	for _, p := range c.passes[name] {
		missed := p.missed(changed)
		maps.DeleteFunc(missed, func(line int, _ string) bool { return reasons[line] == "" })
		reasons = missed
	}
	for i, line := range changed.all {
		switch {
		case reasons[line] == "":
		case i > 0 && reasons[changed.all[i-1]] == reasons[line] && line <= changed.all[i-1]+2:
			unread[len(unread)-1].EndLine = line
		default:
			unread = append(unread, report.Lines{File: name, Line: line, EndLine: line, Reason: reasons[line]})
		}
	}
	return unread
}
