// Package unit holds the analyses of one file, each made when it is first needed.
package unit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Unit is a parsed file with its analyses. It is safe for concurrent use.
type Unit struct {
	*ast.File
	Whole *Program
	Code  func() *program.Program
	// included marks a header, whose functions are other units'.
	included  bool
	settings  nest.Settings
	estimates func() *deps.Estimates
	functions map[*ast.Function]*Function
	byName    map[string][]*Function
}

// Function is one function's analyses.
type Function struct {
	*ast.Function
	Unit *Unit
	// Program is the function as written, with nothing overridden.
	Program func() *flow.Program
	// Deps estimates that program's dependences.
	Deps   func() *deps.Analysis
	safety func() *nest.Function
	faults func() []faults.Fault
	// constants holds the names of the constants that --set could override.
	constants func() map[string]bool
	// inputs holds the type of every name that can be set.
	inputs     func() map[string]flow.Type
	fromMemory func() []*flow.Value
	programs   sync.Map // of a Key to *overriddenProgram
	derivedAt  [maxCallerDepth + 1]atomic.Pointer[derivation]
}

// New prepares to analyse a file that is a program by itself.
func New(file *ast.File, settings nest.Settings) *Unit {
	return newProgram([]*ast.File{file}, settings).Units[0]
}

func newUnit(file *ast.File, whole *Program, settings nest.Settings) *Unit {
	u := &Unit{File: file, Whole: whole, settings: settings, functions: map[*ast.Function]*Function{}, byName: map[string][]*Function{}}
	u.Code = sync.OnceValue(func() *program.Program { return program.New(file, whole.Calls()) })
	u.estimates = sync.OnceValue(func() *deps.Estimates { return deps.NewEstimates(u.Code()) })
	for _, fn := range file.Functions {
		u.functions[fn] = u.Adopt(fn)
		u.byName[fn.Name] = append(u.byName[fn.Name], u.functions[fn])
	}
	return u
}

// Adopt prepares to analyse a function of the file, or an edited copy of one.
func (u *Unit) Adopt(fn *ast.Function) *Function {
	f := &Function{Function: fn, Unit: u}
	f.safety = sync.OnceValue(func() *nest.Function { return nest.NewFunction(u.estimates(), fn, u.settings) })
	f.Deps = func() *deps.Analysis { return f.safety().Estimate() }
	f.Program = func() *flow.Program { return f.Deps().Program }
	f.faults = sync.OnceValue(f.findFaults)
	f.fromMemory = sync.OnceValue(f.findFromMemory)
	f.inputs = sync.OnceValue(f.findInputs)
	f.constants = sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, v := range f.Program().Values() {
			if v.Op == flow.Named {
				names[v.Name] = true
			}
		}
		return names
	})
	return f
}

// WithLoops lists the functions of the file's own text that have loops.
func (u *Unit) WithLoops() []*Function {
	return slices.DeleteFunc(u.Own(""), func(fn *Function) bool { return !fn.Def.Any((*ast.Node).IsLoop) })
}

// ErrNoFunction is the cause when a file lacks a named function.
var ErrNoFunction = errors.New("no function")

// Of gives the analyses of one of the file's functions.
func (u *Unit) Of(fn *ast.Function) *Function { return u.functions[fn] }

// Called lists the functions that a user may mean by a name. Of several, those with loops of the file's own come first, and alone.
func (u *Unit) Called(name string) (list []*Function) {
	if own := u.byName[name]; len(own) == 1 {
		return own
	}
	for _, fn := range u.Functions {
		if fn.IsCalled(name) && !fn.Library {
			list = append(list, u.functions[fn])
		}
	}
	if len(list) < 2 {
		return list
	}
	if looping := slices.DeleteFunc(u.WithLoops(), func(f *Function) bool { return !f.IsCalled(name) }); len(looping) > 0 {
		return looping
	}
	return list
}

// Twin finds a function of another version of the file in this one, even if its parameters have changed. It returns nil if there is none.
func (u *Unit) Twin(fn *ast.Function) *Function {
	namesakes := u.byName[fn.Name]
	if at := slices.IndexFunc(namesakes, func(f *Function) bool { return f.Signature == fn.Signature }); at >= 0 {
		return namesakes[at]
	}
	for _, f := range namesakes {
		if !slices.ContainsFunc(fn.File.Functions, func(other *ast.Function) bool { return other.Name == f.Name && other.Signature == f.Signature }) {
			return f
		}
	}
	return nil
}

// Named finds a function by name.
func (u *Unit) Named(name string) (*Function, error) {
	if called := u.Called(name); len(called) == 1 {
		return called[0], nil
	} else if len(called) > 1 {
		return nil, fmt.Errorf("%s: name the function in full: there %s", u.Source.Name, listNames(called))
	}
	return nil, u.lacks(name)
}

// Selected lists the functions that a report is about: those with loops, or those of a name. A C++ header's are left to its own unit.
func (u *Unit) Selected(name string) ([]*Function, error) {
	if name == "" {
		return u.WithLoops(), nil
	}
	called := u.Called(name)
	if len(called) == 0 {
		return nil, u.lacks(name)
	}
	return slices.DeleteFunc(slices.Clone(called), func(f *Function) bool { return u.CPlusPlus && !u.included && f.Def.Span.Source != u.Source }), nil
}

func (u *Unit) lacks(name string) error {
	return fmt.Errorf("%s: %w %q could be read; there %s", u.Source.Name, ErrNoFunction, name, listNames(u.WithLoops()))
}

// Choose finds the named function or, without a name, the only candidate: a
// function with loops, or one that calls such, which nothing else in the file calls.
func (u *Unit) Choose(name string) (*Function, error) {
	if name != "" {
		return u.Named(name)
	}
	candidates := u.WithLoops()
	if len(candidates) > 1 {
		outermost := slices.DeleteFunc(slices.Clone(candidates), func(f *Function) bool { return len(u.Code().Callers(f.Function)) > 0 })
		if len(outermost) == 1 && outermost[0].Name != "main" {
			candidates = outermost
		}
	}
	if len(candidates) == 0 && len(u.Functions) == 1 {
		return u.functions[u.Functions[0]], nil
	} else if len(candidates) != 1 {
		return nil, fmt.Errorf("%s: name the function: there %s", u.Source.Name, listNames(candidates))
	}
	return candidates[0], nil
}

func listNames(functions []*Function) string {
	var names []string
	for _, f := range functions[:min(len(functions), 12)] {
		if len(f.Unit.byName[f.Name]) > 1 {
			names = append(names, f.Name+f.Signature)
		} else {
			names = append(names, f.Name)
		}
	}
	switch {
	case len(names) == 0:
		return "is none with a loop"
	case len(names) == 1:
		return "is " + names[0]
	case len(functions) > len(names):
		names = append(names, "...")
	}
	return "are " + strings.Join(names, ", ")
}

// Overridden picks out the given names that the function, or a callee, has as constants.
func (f *Function) Overridden(given map[string]float64) map[string]bool {
	var names map[string]bool
	for name := range given {
		if !slices.ContainsFunc(f.Params, func(p *ast.Var) bool { return p.Name == name }) && f.constants()[name] {
			if names == nil {
				names = map[string]bool{}
			}
			names[name] = true
		}
	}
	return names
}

// Key identifies a set of overridden names.
func Key(overridden map[string]bool) string {
	return strings.Join(slices.Sorted(maps.Keys(overridden)), " ")
}

type overriddenProgram struct {
	program func() *flow.Program
	counted func() *loops.Analysis
}

func (f *Function) with(overridden map[string]bool) *overriddenProgram {
	key := Key(overridden)
	known, found := f.programs.Load(key)
	if !found {
		p := &overriddenProgram{program: f.Program}
		if key != "" {
			p.program = sync.OnceValue(func() *flow.Program { return f.Build(flow.Options{Overridden: overridden}) })
		}
		p.counted = sync.OnceValue(func() *loops.Analysis { return loops.Analyse(p.program()) })
		known, _ = f.programs.LoadOrStore(key, p)
	}
	return known.(*overriddenProgram)
}

// ProgramWith is the function with some constants overridden. Its loops have the same indices as Program's.
func (f *Function) ProgramWith(overridden map[string]bool) *flow.Program {
	return f.with(overridden).program()
}

// Counted is ProgramWith, prepared for counting.
func (f *Function) Counted(overridden map[string]bool) *loops.Analysis {
	return f.with(overridden).counted()
}

// Build makes a program of the function with other options than Program's.
func (f *Function) Build(options flow.Options) *flow.Program {
	return flow.Build(f.Function, f.Unit.Code(), options)
}

// Regions lists the function's. resident is the user's word that its arrays are on the device.
func (f *Function) Regions(resident bool) []*schedule.Region {
	return schedule.Regions(f.safety(), f.Unit.Whole.setting().Of(f.Function), resident)
}
