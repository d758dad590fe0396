// Package inspect describes a file's loops: their counts, their dependences, and what both rest on.
package inspect

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/diagnosis"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

// Loop is one loop of a function's own text.
type Loop struct {
	File     string `json:"file"`
	Function string `json:"function"`
	Line     int    `json:"line"`
	EndLine  int    `json:"end_line"`
	// Trips is the mean for each entry, and Iterations the total in one call. Both take every branch of unknown odds.
	Trips      float64 `json:"trips"`
	Iterations float64 `json:"iterations"`
	Exact      bool    `json:"exact"`
	// Guessed is set, on an outermost loop, if nothing gave one of its nest's sizes.
	Guessed bool `json:"guessed,omitempty"`
	// Parallel is set if a directive with Clauses, and an atomic on each line of Atomics, makes the loop safe.
	Parallel    bool     `json:"parallel"`
	Clauses     string   `json:"clauses"`
	Atomics     []int    `json:"atomics,omitempty"`
	Reasons     []string `json:"reasons"`
	Assumptions []string `json:"assumptions"`
	// Needs lists the assumptions that nothing proves, states or can test, and what to do about them.
	Needs []string `json:"needs,omitempty"`
	// Vectorised is what the file's toolchain is expected to do, and VectorReason why not, or with what limit.
	Vectorised   bool   `json:"vectorised"`
	VectorReason string `json:"vector_reason,omitempty"`
	// Directives lists those that the loop already has, and Faults what is provably wrong with them.
	Directives []string `json:"directives,omitempty"`
	Faults     []Fault  `json:"faults,omitempty"`
	Loops      []Loop   `json:"loops"`
}

// Fault is a provable error in a directive.
type Fault struct {
	Kind    string `json:"kind"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Fix is the directive as it should be, where that is certain.
	Fix string `json:"fix,omitempty"`
}

func describeFault(fn *unit.Function, f faults.Fault) Fault {
	fault := Fault{Kind: f.Kind, File: fn.Def.Span.File(), Line: f.Line, Message: f.Message}
	if f.Fix != nil {
		fault.Fix = f.Fix.Text
	}
	return fault
}

// Strays lists the faults that are in no loop, of one function, or of all if name is empty.
func Strays(u *unit.Unit, name string) (list []Fault, err error) {
	defer guard.File(u.Source.Name, &err)
	for _, fn := range u.Own(name) {
		for _, fault := range fn.FaultsIn() {
			list = append(list, describeFault(fn, fault))
		}
	}
	return list, nil
}

// File describes the loops of one function, or of all if name is empty. It warns of given sizes that none uses.
func File(u *unit.Unit, name string, given unit.Given, threads int) (list []Loop, unused []parser.Warning, err error) {
	defer guard.File(u.Source.Name, &err)
	functions, err := u.Selected(name)
	if err != nil {
		return nil, nil, err
	}
	if err := unit.CheckGiven(functions, given.Set); err != nil {
		return nil, nil, err
	}
	list = []Loop{}
	for _, fn := range functions {
		list = append(list, function(fn, fn.InRun(given), threads)...)
	}
	assumptions := func() (all []string) {
		for _, l := range All(list) {
			all = append(all, l.Assumptions...)
		}
		return all
	}
	return list, unit.Unused(functions, given.Set, assumptions), nil
}

type describer struct {
	fn      *unit.Function
	region  *schedule.Region
	counter *loops.Counter
	run     *counts.Run
	// compiled is the region as a compiler would shape it.
	compiled *kernel.Sized
}

func function(fn *unit.Function, given unit.Given, threads int) (list []Loop) {
	overridden := fn.Overridden(fn.Merge(given))
	whole := fn.Counted(overridden)
	for _, site := range fn.Regions(false) {
		// Each region has its own default size, as it does in advice.
		top := whole.Loops[site.Loops[0].Index]
		part := loops.Analyse(whole.Part(top, site.Statements, flow.Options{Overridden: overridden}))
		binding := fn.Bind(part, given)
		binding.Threads = threads
		compiled := kernel.Region(fn, site, site.Statements, overridden).At(given, threads)
		loop := describer{fn, site, whole.NewCounter(binding), binding.Run, compiled}.describe(top)
		var sizes []string
		for _, size := range fn.Describe(part, binding, given) {
			sizes, loop.Guessed = append(sizes, size.String()), loop.Guessed || size.Guessed()
		}
		if fn.Template {
			sizes = append(sizes, "read as "+fn.Reading())
		}
		loop.Assumptions = append(append([]string{}, sizes...), append(loop.Assumptions, fn.Unit.Toolchain.Assumptions()...)...)
		list = append(list, loop)
	}
	return list
}

func (d describer) describe(l *flow.Loop) Loop {
	original := d.fn.Deps().Loops[l.Index]
	count := d.counter.Iterations(l)
	out := Loop{
		File: l.Node.Span.File(), Function: d.fn.Name, Line: l.Line(), EndLine: l.Node.Span.EndLine(),
		Trips: d.counter.Trips(l), Iterations: count.Most, Exact: count.Exact,
		Reasons: []string{}, Assumptions: []string{}, Loops: []Loop{},
	}
	if d.run != nil && d.run.Profiled && d.run.Loops[l.Node.Loop] != nil {
		seen := d.run.Loops[l.Node.Loop]
		out.Trips, out.Iterations, out.Exact = seen.Trips(), seen.Iterations/d.run.Of(d.fn.Function).Calls, seen.Guesses == 0
		out.Assumptions = append(out.Assumptions, "the profile's mean counts")
	} else if note := d.counter.Notes[l]; note != "" {
		out.Assumptions = append(out.Assumptions, note)
	}
	if permit, err := d.region.Parallel(original); err != nil {
		out.Reasons = nest.Reasons(err)
	} else if why := d.refusalInOthers(l); why != "" {
		out.Reasons = []string{why}
	} else {
		out.permit(permit)
		if unseen := d.fn.Unseen(); unseen != "" {
			out.Assumptions, out.Needs = append(out.Assumptions, unseen), append(out.Needs, unseen)
		}
	}
	out.Vectorised, out.VectorReason = d.vectors(original)
	for _, c := range l.Directives() {
		out.Directives = append(out.Directives, c.Directive.String())
	}
	for _, fault := range d.fn.FaultsIn(original) {
		if fault.Loop == original {
			out.Faults = append(out.Faults, describeFault(d.fn, fault))
		}
	}
	for _, child := range l.Children {
		if child.Via == nil {
			out.Loops = append(out.Loops, d.describe(child))
		}
	}
	return out
}

// refusalInOthers says why another reading of a loop's text is not parallel, or returns "".
func (d describer) refusalInOthers(l *flow.Loop) string {
	for _, other := range d.fn.Others() {
		site := other.Counterpart(d.region)
		if site == nil {
			continue
		}
		for own := range site.Loops[0].All() {
			if own.Via != nil || own.Node.Span.Start != l.Node.Span.Start {
				continue
			}
			if _, err := site.Parallel(own); err != nil {
				return "in " + other.Reading() + ", " + err.Error()
			}
		}
	}
	return ""
}

func (d describer) vectors(l *flow.Loop) (vectorised bool, reason string) {
	at := slices.IndexFunc(d.compiled.Program().Loops, func(other *flow.Loop) bool { return other.Depth > 0 && other.Node == l.Node })
	if at < 0 {
		return false, "it is unrolled whole"
	}
	work := d.compiled.Work().Work
	v, reason := work.Vectorise(&work.Loops[at]), diagnosis.WhyScalar(d.region, l, work, &work.Loops[at])
	switch {
	case v.InOrder:
		return true, "its total is still added up in order, so it gains little"
	case work.Loops[at].Obstacles&cost.OnlyMoves != 0 && v.Hindrance == cost.Unhindered:
		return false, "it becomes a call of memset or memcpy"
	}
	return v.Hindrance == cost.Unhindered || v.Hindrance == cost.Strided, reason
}

func (l *Loop) permit(permit *nest.Permit) {
	conditions := slices.Concat(permit.Conditions, permit.OnOtherThreads())
	l.Parallel, l.Clauses = true, ast.FormatClauses(permit.Verdict.Clauses(true))
	l.Assumptions = append(l.Assumptions, nest.Describe(conditions, false)...)
	l.Needs = nest.Describe(slices.DeleteFunc(conditions, func(c nest.Condition) bool { return c.State != nest.Open }), true)
	for _, statement := range permit.Verdict.Atomics(true) {
		l.Atomics = append(l.Atomics, statement.Line())
	}
	slices.Sort(l.Atomics)
}

// All lists loops and those in them, parents first.
func All(list []Loop) (all []Loop) {
	for _, l := range list {
		all = append(append(all, l), All(l.Loops)...)
	}
	return all
}
