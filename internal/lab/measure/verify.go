package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Trial is a region of a function, with some changes to time it under.
type Trial struct {
	Source
	Function      string
	Line, EndLine int
	Given         unit.Given
	Threads       int
	Changes       []Change
}

// Change is a variant's edits to the source.
type Change struct {
	Variant string
	Edits   []emit.Edit
}

// Verify checks each change against the code as written, and times the region alone under it.
func (b *Bench) Verify(ctx context.Context, t Trial) (timings []Timing, err error) {
	defer guard.File(t.Path, &err)
	u, err := t.parse()
	if err != nil {
		return nil, err
	}
	fn, err := u.Named(t.Function)
	if err != nil {
		return nil, err
	}
	sites := fn.Regions(true)
	sites = slices.Concat(sites, schedule.Neighbours(sites), schedule.Fusable(sites))
	at := slices.IndexFunc(sites, func(s *schedule.Region) bool { return s.Line() == t.Line && s.Span().EndLine() == t.EndLine })
	if at < 0 {
		return nil, fmt.Errorf("%s:%d: no loop is there", t.Path, t.Line)
	}
	site := sites[at]
	sized := kernel.Region(fn, site, site.Statements, fn.Overridden(fn.Merge(t.Given))).At(t.Given, t.Threads)
	h, err := newHarness(fn)
	if err == nil && fn.Result.Kind == ast.Record {
		err = errors.New("it returns an object, which a driver cannot compare")
	} else if err == nil {
		err = h.checkSettable(sized.Sizes())
	}
	if err != nil {
		return nil, err
	}
	copier, variants, wanted := kernel.NewCopier(fn), []variant{{function: fn.Name}}, []int{}
	for i, change := range t.Changes {
		r, err := schedule.ParseRecipe(change.Variant)
		if err != nil {
			return nil, err
		}
		kept := r.Base == schedule.Keep
		v := variant{
			fmt.Sprint(fn.Name, "_loopcast", i),
			r.Base >= schedule.CPU || kept && site.HasDirectives(),
			r.Base == schedule.GPU,
			r.Base == schedule.GPU && !r.Mapped,
		}
		copier.Add(v.function, timed(site, fn, change.Edits))
		variants, wanted = append(variants, v), append(wanted, i+1)
	}
	if err := b.link(ctx, "kernel", h.program(t.Path, copier.Text(), variants), t.Source); err != nil {
		return nil, err
	}
	values, _ := h.values(sized.Binding)
	found, err := b.run(ctx, "kernel", values, t.Threads, variants, wanted)
	for _, i := range wanted {
		timings = append(timings, found[i])
	}
	return timings, err
}

// timed adds to a region's edits those that start and stop the clock around it.
func timed(site *schedule.Region, fn *unit.Function, edits []emit.Edit) []emit.Edit {
	start, end := int(site.Span().Start), int(site.Span().End)
	for _, e := range edits {
		if e.Start > int(fn.Def.Span.Start) && e.End < int(fn.Def.Span.End) {
			start, end = min(start, e.Start), max(end, e.End)
		}
	}
	return slices.Concat(
		[]emit.Edit{{Start: start, End: start, Text: "{ loopcast_start();\n"}},
		edits,
		[]emit.Edit{{Start: end, End: end, Text: "\nloopcast_stop(); }\n"}},
	)
}
