package review

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// examine finds the faults in each reading of a file, and compares the code whose own text or sizes have changed.
func (r *reviewer) examine(s *subject) error {
	for _, in := range s.readings {
		s.touched = append(s.touched, in.plain...)
		for _, stray := range in.strays {
			f, err := r.newFinder(s, stray.file, stray.fn.Def.Span.Source)
			if err != nil {
				return err
			}
			f.add(in, f.fault(stray.fn.Name, ast.ShapeOf(stray.fn.Def), stray.Line, stray.Fault))
		}
		for _, n := range in.after {
			if n.Ignored() || !n.touched() && len(n.newFaults()) == 0 {
				continue
			}
			s.touched = append(s.touched, n.place())
			f, err := r.newFinder(s, n.file, n.Loops[0].Node.Span.Source)
			if err != nil {
				return err
			}
			f.add(in, f.faults(n)...)
			if n.Irregular != "" && n.HasDirectives() {
				reason := "its directives are not checked, since " + n.Irregular
				s.out.Unread = append(s.out.Unread, report.Lines{File: n.file, Line: n.Line(), EndLine: n.Line(), Reason: reason})
			}
			if n.edited() {
				s.keep(r.compareRegion(in, n))
			}
		}
		for _, t := range in.twins {
			s.keep(r.compareFunction(in, t))
		}
	}
	return nil
}

// keep notes an outcome, unless it is nil.
func (s *subject) keep(o *outcome, err error) {
	if s.problem(err); o != nil && err == nil {
		s.outcomes = append(s.outcomes, o)
	}
}

// examineCallers compares the regions that have changed only through their callees.
func (r *reviewer) examineCallers(subjects []*subject) func(*subject) error {
	// A function that is slower, but too short to be spoken of, is left to its callers.
	told := map[string]bool{}
	r.slowed = map[string]bool{}
	for _, s := range subjects {
		for _, o := range s.outcomes {
			done, compared := told[o.fn.Name]
			told[o.fn.Name] = (done || !compared) && (r.lasts(o) || !o.sure)
			r.slowed[o.fn.Name] = r.slowed[o.fn.Name] || r.isSlowdown(o)
		}
	}
	return func(s *subject) error {
		for _, in := range s.readings {
			for _, n := range in.after {
				if !n.Ignored() && n.touched() && !n.edited() {
					s.keep(r.compareCaller(in, n, told))
				}
			}
		}
		return nil
	}
}

// conclude turns a file's outcomes into findings and rows, and adds the advice.
func (r *reviewer) conclude(ctx context.Context, s *subject) error {
	var wanted []*region
	for _, in := range s.readings[:min(len(s.readings), 1)] {
		for _, n := range in.after {
			compared := slices.ContainsFunc(s.outcomes, func(o *outcome) bool { return o.region == n })
			if !n.Ignored() && (n.edited() || compared) && n.Loops[0].Node.Span.Source == n.fn.Unit.Source && n.fn.Def.Span.Source == n.fn.Unit.Source {
				wanted = append(wanted, n)
			}
		}
	}
	for _, o := range s.outcomes {
		if !r.isWorthARow(o, s.outcomes) {
			continue
		}
		s.out.Loops = append(s.out.Loops, o.row())
		source := o.fn.Def.Span.Source
		if o.region != nil {
			source = o.region.Loops[0].Node.Span.Source
		}
		if f, err := r.newFinder(s, o.file, source); err != nil {
			return err
		} else if r.isSlowdown(o) {
			f.add(o.in, f.slowdown(o))
		}
	}
	var err error
	if len(wanted) > 0 {
		err = r.advise(ctx, s, wanted)
	}
	for _, name := range slices.Sorted(maps.Keys(s.edits)) {
		if p := s.edits[name]; len(p.edits) > 0 {
			s.out.AddPatch(name, report.Diff(name, p.text, emit.ApplyEdits(p.text, p.edits)))
		}
	}
	return err
}

// advise takes regions of a file's own text, in order.
func (r *reviewer) advise(ctx context.Context, s *subject, touched []*region) error {
	options := r.Advise
	for _, n := range touched {
		options.Lines = append(options.Lines, n.Line())
	}
	source, _ := r.advised.find(touched[0].source)
	advice, err := r.current.Advise(ctx, source, options)
	if err != nil {
		return err
	}
	f, err := r.newFinder(s, touched[0].file, touched[0].fn.Unit.Source)
	if err != nil {
		return err
	}
	// A suggestion is applied alone, so it cannot be one that needs others.
	choices := slices.DeleteFunc(advice.Choose(r.Policy), func(c predict.Choice) bool { return c.Joint })
	if err := advice.Check(choices); err != nil {
		s.problem(err)
		choices = nil
	}
	for _, c := range choices {
		// A fault's own fix comes first, and would clash with the advice.
		n := covering(touched, c.Region.Line, c.Region.EndLine)
		reveals := slices.ContainsFunc(c.Option.Edits, func(e predict.Edit) bool { return !f.quotable(e.Text) })
		if len(c.Region.DefaultSizes) == 0 && n != nil && n.edited() && !reveals && !f.isEdited(c) {
			s.out.Findings = append(s.out.Findings, f.change(n, c))
		}
	}
	for _, region := range advice.Regions {
		n := covering(touched, region.Line, region.EndLine)
		port := slices.IndexFunc(region.Options, func(o predict.Option) bool { return o.Port && slices.Contains(r.ports, o.Device) })
		switch {
		case n == nil || !n.edited() || n.Offloaded() && !r.Policy.Offload:
		case len(region.DefaultSizes) > 0:
			f.unsized(region)
		case port >= 0 && r.Policy.Worth(region.Best().Prediction, region.Options[port].Prediction):
			s.out.Findings = append(s.out.Findings, f.port(n, &region, region.Options[port]))
		}
		if n != nil && n.partner == nil && max(region.Runs, 1)*region.Baseline.Seconds >= r.Policy.MinSeconds && len(region.DefaultSizes) == 0 {
			s.out.Loops = append(s.out.Loops, report.Loop{File: f.name, Line: n.Line(), Function: n.fn.Name, Verdict: report.New, After: region.Baseline.Seconds})
		}
		if region.Runs > 0 && region.Share < leastHot {
			f.dropCold(region, s.outcomes)
		}
		f.weigh(region)
	}
	return nil
}

const leastHot = 0.01

// dropCold takes back what was said of a region with little of the run, unless its structure has changed.
func (f *finder) dropCold(region predict.Region, outcomes []*outcome) {
	if slices.ContainsFunc(outcomes, func(o *outcome) bool { return o.file == f.name && o.line == region.Line && o.cause.structural }) {
		return
	}
	f.out.Loops = slices.DeleteFunc(f.out.Loops, func(l report.Loop) bool { return l.File == f.name && l.Line == region.Line })
	f.out.Findings = slices.DeleteFunc(f.out.Findings, func(finding report.Finding) bool {
		return finding.Rule == report.Slowdown && finding.File == f.name && finding.Line >= region.Line && finding.Line <= region.EndLine
	})
}

// weigh gives the findings in a region its share of the program's run.
func (f *finder) weigh(region predict.Region) {
	for i, l := range f.out.Loops {
		if l.File == f.name && l.Line == region.Line && !l.Guessed {
			f.out.Loops[i].Share = region.Share
		}
	}
	for i := range f.out.Findings {
		finding := &f.out.Findings[i]
		if finding.File != f.name || finding.Line < region.Line || finding.Line > region.EndLine {
			continue
		}
		finding.Share, finding.Guessed = region.Share, region.Guessed
		if finding.Rule == report.Slowdown && region.Runs > 0 {
			finding.Message += fmt.Sprintf(
				" It now takes %s of the program's run%s.",
				report.Percent(region.Share),
				map[bool]string{true: ", at a guess"}[region.Guessed],
			)
		}
	}
}

// unsized lists a region whose sizes are unknown, if it has anything to gain.
func (f *finder) unsized(region predict.Region) {
	if len(report.Patchable(region).Edits) == 0 && len(region.BreakEven) == 0 {
		return
	}
	entry := report.Unsized{File: f.name, Line: region.Line, Function: region.Function, Sizes: region.DefaultSizes, BreakEven: []string{}}
	for _, b := range region.BreakEven {
		entry.BreakEven = append(entry.BreakEven, report.BreakEven(b))
	}
	f.out.Unsized = append(f.out.Unsized, entry)
}
