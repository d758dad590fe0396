package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// outcome is a comparison, with the place where it is told.
type outcome struct {
	*comparison
	in *reading
	// region is nil if a whole function is compared.
	region *region
	fn     *unit.Function
	file   string
	line   int
	starts float64
	// callees names the changed functions, if the code's own text is as it was.
	callees []string
	// excused is set if a longer time is the price of something else. note is added to a finding.
	excused bool
	note    string
}

// compareRegion compares a region with its earlier self. It returns nil for a new one.
func (r *reviewer) compareRegion(in *reading, after *region) (*outcome, error) {
	before := after.partner
	if before == nil {
		return nil, nil
	}
	// The function's loops that are gone may have been fused into this one.
	var gone []code
	for _, other := range in.before {
		if other.fn == before.fn && other.partner == nil {
			gone = append(gone, other.code())
		}
	}
	was, now := before.code(), after.code()
	// A call that has moved into the loop was made before too.
	if slices.ContainsFunc(loopedCallees(after.fn, after.Statements...), func(name string) bool {
		return slices.Contains(loopedCallees(before.fn, before.fn.Def), name) && !slices.Contains(loopedCallees(before.fn, before.Statements...), name)
	}) {
		was, now, gone = wholeOf(before.fn), wholeOf(after.fn), nil
	}
	c, err := r.compare(was, now, gone...)
	o := &outcome{comparison: c, in: in, region: after, fn: after.fn, file: after.file, line: after.Line(), starts: after.starts}
	if len(before.faults()) > len(after.faults()) {
		// Code that was wrong has no time worth keeping, unless it only lacked copies of its temporaries.
		lacksCopy := func(f faults.Fault) bool { return f.Fix != nil && f.Temporary }
		if o.excused = slices.ContainsFunc(before.faults(), func(f faults.Fault) bool { return !lacksCopy(f) }); !o.excused {
			o.note = " The old directive had a race, which this would have mended: `" + before.faults()[0].Fix.Text + "`."
		}
	}
	return o, err
}

// compareFunction compares one call of a function whose loops do not pair off. It returns nil if it has been given more to do.
func (r *reviewer) compareFunction(in *reading, t twins) (*outcome, error) {
	regions := func(list []*region, fn *unit.Function, paired bool) (found []*region) {
		return slices.DeleteFunc(slices.Clone(list), func(n *region) bool { return n.fn != fn || (n.partner != nil) != paired })
	}
	added, gone := regions(in.after, t.after, false), regions(in.before, t.before, false)
	optional := func(n *region) bool { return !n.Loops[0].Guard.Is(1) }
	isFeature := len(gone) == 0 && slices.ContainsFunc(added, optional) || len(t.after.Params) > len(t.before.Params)
	oldCallees, newCallees := loopedCallees(t.before, t.before.Def), loopedCallees(t.after, t.after.Def)
	if len(added)+len(gone) == 0 && slices.Equal(oldCallees, newCallees) || isFeature || t.after.Name == "main" ||
		slices.ContainsFunc(added, (*region).isIgnored) {
		return nil, nil
	}
	c, err := r.compare(wholeOf(t.before), wholeOf(t.after))
	if err != nil {
		return nil, err
	}
	o := &outcome{comparison: c, in: in, fn: t.after, file: t.file, line: t.after.NameSpan.Line(), starts: 1}
	if len(added) > 0 {
		o.line = added[0].Line()
	}
	if run := t.after.InRun(unit.Given{Set: r.Advise.Set, Config: r.Predict.Sizes}).Run.Of(t.after.Function); run != nil {
		o.starts = max(run.Calls, 1)
	}
	// A further result is worth its time, and so is a pass that is no longer than the rest.
	results := resultsOf(c.was)
	replaces := len(gone) > 0 || slices.ContainsFunc(oldCallees, func(name string) bool { return !slices.Contains(newCallees, name) })
	o.excused = slices.ContainsFunc(resultsOf(c.now), func(name string) bool { return !slices.Contains(results, name) }) ||
		!replaces && c.ratio() < overwhelming
	return o, nil
}

func (n *region) isIgnored() bool { return n.Ignored() }

// loopedCallees names the functions with loops that some of a function's code leads to.
func loopedCallees(fn *unit.Function, code ...*ast.Node) (names []string) {
	for _, callee := range fn.Unit.Code().Callees(code...) {
		if callee.Def.Any((*ast.Node).IsLoop) {
			names = append(names, callee.Name)
		}
	}
	slices.Sort(names)
	return names
}

// resultsOf names the arrays of its caller's that some code writes.
func resultsOf(t timing) (names []string) {
	for _, access := range t.sized.Program().Accesses {
		if root := access.Address.Root(); access.Store && (root.Op != flow.Object || root.Var != nil && root.Var.Lasting()) && root.Op != flow.Load {
			names = append(names, root.Label())
		}
	}
	return names
}

// row is an outcome as the summary has it.
func (o *outcome) row() report.Loop {
	row := report.Loop{File: o.file, Line: o.line, Function: o.fn.Name, Verdict: o.verdict, Cause: o.cause.text, Guessed: o.guessed, Whole: o.region == nil}
	if o.verdict != report.Unpriced {
		row.Before, row.After = o.was.Seconds, o.now.Seconds
	}
	return row
}

// lasts reports whether the slower state takes long enough to be spoken of.
func (r *reviewer) lasts(o *outcome) bool {
	return o.starts*max(o.was.Seconds, o.now.Seconds) >= r.Policy.MinSeconds
}

// isWorthARow leaves out what is short, what others of a file's outcomes say already, and what would tell a reader nothing.
func (r *reviewer) isWorthARow(o *outcome, all []*outcome) bool {
	differs := o.verdict == report.Slower || o.verdict == report.Faster
	saysTheSame := func(other *outcome) bool {
		return other.fn.Name == o.fn.Name && other.region != nil && other.verdict == o.verdict && (r.isSlowdown(other) || !r.isSlowdown(o))
	}
	switch {
	case !r.lasts(o) || o.onlyIO:
		return false
	case o.region == nil:
		return o.verdict != report.Same && !slices.ContainsFunc(all, saysTheSame)
	case o.callees != nil:
		return differs
	case o.region.partner.shape == o.region.shape:
		// Only its sizes have changed, which without a run may be any one caller's.
		hasMain := slices.ContainsFunc(o.fn.Unit.Whole.Units, func(u *unit.Unit) bool { return u.Function("main") != nil })
		return differs && !o.guessed && (o.now.sized.Binding.Run != nil || !hasMain)
	}
	// A single loop of unknown length is seldom hot.
	return o.verdict != report.Same || !o.guessed || len(o.region.Loops[0].Children) > 0 || o.region.HasDirectives()
}

// leastUnexplained is the ratio from which more work in each iteration is a slowdown, where nothing shows that the loop is long.
const leastUnexplained = 3

func (r *reviewer) isSlowdown(o *outcome) bool {
	return o.verdict == report.Slower && o.sure && !o.excused && r.lasts(o) && (!o.guessed || o.cause.structural || o.ratio() >= leastUnexplained)
}

func (f *finder) slowdown(o *outcome) report.Finding {
	what, line := "the loop", o.line
	if o.region == nil {
		what = "a call of `" + o.fn.Name + "`"
	} else {
		line = f.anchor(o.region)
	}
	message := fmt.Sprintf("This change is predicted to make %s %s slower on %s, from %s to %s (90%% range %s): %s.", what, report.Factor(o.ratio()),
		o.now.priced.Machine.Name, report.Seconds(o.was.Seconds), report.Seconds(o.now.Seconds), report.Range(o.now.Prediction), o.cause.text)
	if o.guessed {
		message += " Nothing gives its sizes, but it is slower at each that was tried."
	}
	shape := ast.ShapeOf(o.fn.Def)
	if o.region != nil {
		shape = o.region.shape
	}
	finding := f.finding(report.Slowdown, o.fn.Name, shape, line, message+o.note)
	finding.Seconds, finding.Assumptions = o.starts*(o.now.Seconds-o.was.Seconds), o.assumptions()
	return finding
}

// assumptions gives a size that both states were set to the source that it really has.
func (o *outcome) assumptions() (texts []string) {
	for _, size := range o.now.sized.Sizes() {
		_, commented := o.fn.Sizes[size.Name]
		if _, wasCommented := o.was.fn.Sizes[size.Name]; size.Source == unit.FromSet && (commented || wasCommented) {
			size.Source = unit.FromComment
		}
		texts = append(texts, size.String())
	}
	return slices.Concat(texts, o.now.sized.Work().Assumptions, o.now.sized.Caveats())
}

// changedCallees names the functions that a region leads to, and whose own text differs. It reports whether any of them has no loop.
func changedCallees(after *region) (names []string, plain bool) {
	earlier := map[string]ast.Shape{}
	for _, fn := range after.partner.Code.Callees(after.partner.Statements...) {
		earlier[fn.Name+fn.Signature] = ast.OwnShapeOf(fn.Def)
	}
	for _, fn := range after.Code.Callees(after.Statements...) {
		if shape, known := earlier[fn.Name+fn.Signature]; known && shape != ast.OwnShapeOf(fn.Def) {
			names, plain = append(names, fn.Name), plain || !fn.Def.Any((*ast.Node).IsLoop) && len(after.Code.Callees(fn.Def)) == 0
		}
	}
	return names, plain
}

// compareCaller compares a region whose own text is as it was, unless the functions that have changed are told of by themselves.
func (r *reviewer) compareCaller(in *reading, after *region, told map[string]bool) (*outcome, error) {
	names, plain := changedCallees(after)
	untold := func(name string) bool {
		done, compared := told[name]
		return !done && (compared || plain)
	}
	if !slices.ContainsFunc(names, untold) || slices.ContainsFunc(names, func(name string) bool { return r.slowed[name] }) {
		return nil, nil
	}
	o, err := r.compareRegion(in, after)
	if err == nil {
		o.callees = names
	}
	return o, err
}

// keepHeaviest leaves, of the callers of the same changed functions, the one that loses or gains most.
func keepHeaviest(subjects []*subject) {
	heaviest := map[string]*outcome{}
	weight := func(o *outcome) float64 {
		return float64(ast.Truth(!o.guessed))*1e9 + float64(ast.Truth(o.sure))*1e6 + min(o.starts*max(o.now.Seconds, o.was.Seconds), 1e5)
	}
	for _, s := range subjects {
		for _, o := range s.outcomes {
			if key := strings.Join(o.callees, " "); key != "" && (heaviest[key] == nil || cmp.Less(weight(heaviest[key]), weight(o))) {
				heaviest[key] = o
			}
		}
	}
	for _, s := range subjects {
		s.outcomes = slices.DeleteFunc(s.outcomes, func(o *outcome) bool { return o.callees != nil && heaviest[strings.Join(o.callees, " ")] != o })
	}
}
