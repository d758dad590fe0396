package review

import (
	"context"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

// examine finds what there is to say of the touched regions of each reading of a file.
func (r *reviewer) examine(ctx context.Context, s *subject) error {
	var advisable []*region
	timed := map[place]bool{}
	for _, in := range s.readings {
		s.touched = append(s.touched, in.plain...)
		for _, n := range in.after {
			if n.Ignored() || !n.touched() && len(n.newFaults()) == 0 {
				continue
			}
			s.touched = append(s.touched, n.place())
			f, err := r.newFinder(s, n)
			if err != nil {
				return err
			}
			f.add(in, f.faults(n)...)
			if n.Irregular != "" && n.HasDirectives() {
				reason := "its directives are not checked, since " + n.Irregular
				s.out.Unread = append(s.out.Unread, report.Lines{File: n.file, Line: n.Line(), EndLine: n.Line(), Reason: reason})
			}
			if count := len(s.out.Findings); !timed[n.place()] {
				s.problem(r.slowdown(ctx, f, in, n))
				timed[n.place()] = len(s.out.Findings) > count
			}
			if len(in.enabling) == 0 && f.text == n.fn.Unit.Source && n.fn.Def.Span.Source == f.text {
				advisable = append(advisable, n)
			}
		}
	}
	if len(advisable) == 0 {
		return nil
	}
	return r.advise(ctx, s, advisable)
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
	f, err := r.newFinder(s, touched[0])
	if err != nil {
		return err
	}
	var taken []predict.Choice
	// A suggestion is applied alone, so it cannot be one that needs others.
	choices := slices.DeleteFunc(advice.Choose(r.Policy), func(c predict.Choice) bool { return c.Joint })
	if err := advice.Check(choices); err != nil {
		s.problem(err)
		choices = nil
	}
	for _, c := range choices {
		if n := covering(touched, c.Region.Line, c.Region.EndLine); len(c.Region.DefaultSizes) == 0 && n != nil && !r.revealing(c) {
			taken = append(taken, c)
			s.out.Findings = append(s.out.Findings, f.change(n, c))
		}
	}
	s.out.AddPatch(f.name, report.Diff(f.name, advice.Text(), advice.Apply(taken)))
	for _, region := range advice.Regions {
		n := covering(touched, region.Line, region.EndLine)
		port := slices.IndexFunc(region.Options, func(o predict.Option) bool { return o.Port && slices.Contains(r.ports, o.Device) })
		switch {
		case n == nil || n.Offloaded() && !r.Policy.Offload:
		case len(region.DefaultSizes) > 0:
			f.unsized(region)
		case port >= 0 && r.Policy.Worth(region.Best().Prediction, region.Options[port].Prediction):
			s.out.Findings = append(s.out.Findings, f.port(n, &region, region.Options[port]))
		}
		f.weigh(region)
	}
	return nil
}

// weigh gives the findings in a region its share of the program's run.
func (f *finder) weigh(region predict.Region) {
	for i := range f.out.Findings {
		finding := &f.out.Findings[i]
		if finding.File != f.name || finding.Line < region.Line || finding.Line > region.EndLine {
			continue
		}
		finding.Share, finding.Guessed = region.Share, region.Guessed
		if finding.Rule == report.Slowdown && region.Runs > 0 {
			finding.Message += fmt.Sprintf(" It now takes %s of the program's run.", report.Percent(region.Share))
		}
	}
}

// revealing reports whether a patch would show text of a private file, in its own lines or as their context.
func (r *reviewer) revealing(c predict.Choice) bool {
	return r.isPrivate(r.nameOf(c.Region.File), r.censor.unignores) ||
		slices.ContainsFunc(c.Option.Edits, func(e predict.Edit) bool { return r.censor.hide(e.Text) != e.Text })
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
