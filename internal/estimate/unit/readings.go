package unit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// One text may be read many times: a template's for each instance, and a header's for each file that includes it.
// The reading that runs most is reported, and a change must suit them all.

// text is where a function is written.
type text struct {
	path  string
	start int32
}

// readings lists the functions that each text gives, for those that have loops.
type readings struct {
	paths map[*ast.Source]string
	of    map[text][]*ast.Function
	order []text
}

func (p *Program) findReadings() *readings {
	r := &readings{paths: map[*ast.Source]string{}, of: map[text][]*ast.Function{}}
	for _, u := range p.Units {
		for _, fn := range u.Functions {
			if fn.Library || !fn.Template && fn.Def.Span.Source == u.Source || !fn.Def.Any((*ast.Node).IsLoop) {
				continue
			}
			if source := fn.Def.Span.Source; r.paths[source] == "" {
				r.paths[source] = files.Real(source.Name)
			}
			at := r.textOf(fn)
			if r.of[at] == nil {
				r.order = append(r.order, at)
			}
			r.of[at] = append(r.of[at], fn)
		}
	}
	return r
}

func (r *readings) textOf(fn *ast.Function) text {
	start := fn.Def.Span.Start
	if fn.Def.Buried {
		start = -int32(slices.Index(fn.File.Functions, fn)) - 1 // one macro may make many functions
	}
	return text{r.paths[fn.Def.Span.Source], start}
}

// Others lists the other readings of the function's text.
func (f *Function) Others() (others []*Function) {
	r := f.Unit.Whole.readings()
	for _, fn := range r.of[r.textOf(f.Function)] {
		if fn.Symbol() != f.Symbol() && !fn.Supposed {
			others = append(others, f.Unit.Whole.Of(fn))
		}
	}
	return others
}

// reported picks the one among some readings that the program calls most.
func (p *Program) reported(all []*ast.Function) *ast.Function {
	if len(all) == 1 {
		return all[0]
	}
	calls := func(fn *ast.Function) float64 {
		if run := p.Runs(Given{}).Of(fn); run != nil {
			return 1 + run.Of(fn).Calls
		}
		return float64(ast.Truth(!fn.Supposed))
	}
	return slices.MaxFunc(all, func(a, b *ast.Function) int { return cmp.Compare(calls(a), calls(b)) })
}

// isReported reports whether a function of the file's own text is the reading that stands for the others.
func (p *Program) isReported(fn *ast.Function) bool {
	if !fn.Template {
		return true
	}
	r := p.readings()
	own := slices.DeleteFunc(slices.Clone(r.of[r.textOf(fn)]), func(other *ast.Function) bool { return other.File != fn.File })
	return len(own) == 0 || p.reported(own) == fn
}

// Headers gives a unit for each header with loops that one of some C++ files includes. It has the header's text, and functions of those files.
func (p *Program) Headers(includers []*Unit) (headers []*Unit) {
	r, byPath := p.readings(), map[string]*Unit{}
	for _, at := range r.order {
		included := slices.DeleteFunc(slices.Clone(r.of[at]), func(fn *ast.Function) bool {
			return !fn.File.CPlusPlus || fn.Def.Span.Source == fn.File.Source || !slices.Contains(includers, p.byFile[fn.File])
		})
		if len(included) == 0 {
			continue
		}
		fn := p.reported(included)
		if byPath[at.path] == nil {
			view := &ast.File{Source: fn.Def.Span.Source, CPlusPlus: true, Toolchain: fn.File.Toolchain}
			byPath[at.path] = &Unit{
				File:      view,
				Whole:     p,
				Code:      p.byFile[fn.File].Code,
				included:  true,
				functions: map[*ast.Function]*Function{},
				byName:    map[string][]*Function{},
			}
			headers = append(headers, byPath[at.path])
		}
		u := byPath[at.path]
		u.Functions, u.functions[fn], u.byName[fn.Name] = append(u.Functions, fn), p.Of(fn), append(u.byName[fn.Name], p.Of(fn))
	}
	return headers
}

// Unseen says why the function's text may have a reading that none of the files has, or returns "".
func (f *Function) Unseen() string {
	if !f.Template {
		return ""
	}
	p := f.Unit.Whole
	for _, u := range p.Units {
		if u.HiddenTemplate != "" && (u == f.Unit || f.Def.Span.Source != f.Unit.Source) {
			return fmt.Sprintf("every instance of %s is known: %s names the template %s in text that was not read", f.Name, u.Source.Name, u.HiddenTemplate)
		}
	}
	if files.IsHeader(f.Def.Span.File()) || f.Def.Span.Source != f.Unit.Source {
		if !slices.ContainsFunc(p.Units, func(u *Unit) bool { return u.Function("main") != nil }) || p.lacksFile() {
			return fmt.Sprintf("the files hold every instance of %s: name all of the program's", f.Name)
		}
	}
	return ""
}

// findLack reports whether the code calls a C++ function of its own that none of the files defines.
func (p *Program) findLack() bool {
	for _, fn := range p.Calls().All {
		if fn.Def.Any(func(n *ast.Node) bool {
			return n.Kind == ast.Call && n.Func != nil && n.Func.Definition() == nil && n.Func.Result != nil && n.Func.Signature != "" && !n.Func.Library
		}) {
			return true
		}
	}
	return false
}

// maxReadings bounds those that a change is checked against.
const maxReadings = 200

// ForAll is a variant of one of the function's regions, with a need for each reading of the text that it may not suit.
func (f *Function) ForAll(site *schedule.Region, v *emit.Variant) *emit.Variant {
	others, edits := f.Others(), v.Edits(true)
	switch {
	case len(edits) == 0:
		return v
	case f.Unseen() != "":
		return v.Needing(f.Unseen())
	case len(others) > maxReadings:
		return v.Needing(fmt.Sprintf("the change suits all %d readings of %s, which are too many to check", len(others)+1, f.Name))
	}
	for _, other := range others {
		if why := other.misfits(site, v, edits); why != "" {
			return v.Needing(fmt.Sprintf("the change suits %s too, %s", other.Reading(), why))
		}
	}
	return v
}

// Reading names one among the others.
func (f *Function) Reading() string {
	if f.Template {
		return f.Name + f.Signature
	}
	return f.Name + " as " + f.Unit.Source.Name + " reads it"
}

// Counterpart finds the region that has the same text as one of another reading, or returns nil.
func (f *Function) Counterpart(site *schedule.Region) *schedule.Region {
	sites := f.Regions(site.Resident)
	for _, other := range slices.Concat(sites, schedule.Neighbours(sites), schedule.Fusable(sites)) {
		if other.Span().Start == site.Span().Start && other.Span().End == site.Span().End {
			return other
		}
	}
	return nil
}

func (f *Function) misfits(site *schedule.Region, v *emit.Variant, edits []emit.Edit) string {
	own := f.Counterpart(site)
	if own == nil || v.Recipe == (schedule.Recipe{}) {
		return "where the loop is not the same"
	}
	other, err := emit.Apply(own, v.Recipe)
	switch {
	case err != nil:
		return "where " + err.Error()
	case len(other.OtherNeeds) > 0:
		return "which needs that " + other.OtherNeeds[0]
	case other.Reorders && !v.Reorders:
		return "where it would change the rounding of a total"
	case !slices.Equal(other.Edits(true), edits):
		return "which needs other clauses or tests"
	}
	return ""
}
