package unit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/coverage"
	"github.com/loopcast/loopcast/internal/estimate/execution"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Program is linked files, and how they are run. It is safe for concurrent use.
type Program struct {
	Units []*Unit
	Start
	Calls     func() *program.Graph
	byFile    map[*ast.File]*Unit
	setting   func() *openmp.Setting
	addressed func() []*ast.Function
	readings  func() *readings
	lacksFile func() bool

	mutex sync.Mutex
	// runs goes by the sizes that they are at.
	runs map[string]Runs
}

// Start says how a program is run. The zero value starts it at main, with no arguments.
type Start struct {
	Entry   string
	Args    []string
	Profile *coverage.Profile
}

// Link makes one program of files that have just been parsed.
func Link(files []*ast.File, settings nest.Settings, start Start) (*Program, error) {
	p := newProgram(files, settings)
	p.Start = start
	p.Calls()
	switch entries := p.entries(); {
	case len(entries) == 0 && start.Entry != "":
		return nil, fmt.Errorf("no file has a function %q to start from", start.Entry)
	case len(entries) == 0 && len(start.Args) > 0:
		return nil, errors.New("no file has a main to take the arguments")
	case start.Profile != nil:
		return p, start.Profile.Check(files)
	}
	return p, nil
}

func newProgram(files []*ast.File, settings nest.Settings) *Program {
	p := &Program{byFile: map[*ast.File]*Unit{}, runs: map[string]Runs{}}
	p.addressed = sync.OnceValue(func() []*ast.Function {
		return slices.DeleteFunc(slices.Clone(p.Calls().All), func(fn *ast.Function) bool { return !fn.AddressTaken })
	})
	p.Calls = sync.OnceValue(func() *program.Graph { return program.Link(files) })
	p.readings, p.lacksFile = sync.OnceValue(p.findReadings), sync.OnceValue(p.findLack)
	p.setting = sync.OnceValue(func() *openmp.Setting { return openmp.NewSetting(p.Calls()) })
	for _, file := range files {
		p.byFile[file] = newUnit(file, p, settings)
		p.Units = append(p.Units, p.byFile[file])
	}
	return p
}

// Of gives the analyses of a function of any of the files.
func (p *Program) Of(fn *ast.Function) *Function { return p.byFile[fn.File].functions[fn] }

func (p *Program) entries() (entries []*ast.Function) {
	name := cmp.Or(p.Entry, "main")
	for _, u := range p.Units {
		if called := u.Called(name); len(called) == 1 && called[0].Def.Span.Source == u.Source && (name != "main" || called[0].Name == name) {
			entries = append(entries, called[0].Function)
		}
	}
	return entries
}

// Runs holds a run for each entry, counted when it is first needed: files that are named together may be several programs.
type Runs []*lazyRun

type lazyRun struct {
	entry *ast.Function
	count func() *counts.Run
	// counted is set once that has returned.
	counted atomic.Pointer[counts.Run]
}

// Only is the run of a program with one entry, or nil.
func (runs Runs) Only() *counts.Run {
	if len(runs) != 1 {
		return nil
	}
	return runs[0].count()
}

// maxRunsAsked bounds the programs that are counted for a file which they all share.
const maxRunsAsked = 8

// mayCall lists the runs that a function can be part of: that of its own file's entry, if there is one.
func (runs Runs) mayCall(fn *ast.Function) Runs {
	if own := slices.IndexFunc(runs, func(run *lazyRun) bool { return run.entry != nil && run.entry.File == fn.File }); own >= 0 {
		return runs[own : own+1]
	}
	return runs
}

// Of is the run that calls a function most often, or nil.
func (runs Runs) Of(fn *ast.Function) (most *counts.Run) {
	runs = runs.mayCall(fn)
	for _, lazy := range runs[:min(len(runs), maxRunsAsked)] {
		if run := lazy.count(); run.Of(fn) != nil && (most == nil || run.Of(fn).Calls > most.Of(fn).Calls) {
			most = run
		}
	}
	return most
}

// Cover reports whether a function is part of some program, all of whose calls could be counted.
func (runs Runs) Cover(fn *ast.Function) bool {
	runs = runs.mayCall(fn)
	return len(runs) > 0 && len(runs) <= maxRunsAsked && !slices.ContainsFunc(runs, func(run *lazyRun) bool { return run.count().Partial })
}

// Runs gives the program's runs at some sizes.
func (p *Program) Runs(given Given) Runs {
	key := sizes.Format(given.Set) + "|" + sizes.Format(given.Config)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	runs, found := p.runs[key]
	if !found {
		if len(p.runs) == maxCachedRuns {
			clear(p.runs)
		}
		runs = p.newRuns(given)
		p.runs[key] = runs
	}
	return runs
}

const maxCachedRuns = 8

func (p *Program) newRuns(given Given) (runs Runs) {
	entries := p.entries()
	if p.Profile != nil {
		// A profile is of one program, which may have its main in a file that was not named.
		entries = append(slices.DeleteFunc(entries, func(fn *ast.Function) bool { return !p.Profile.Ran(fn) }), nil)[:1]
	}
	options := execution.Options{Args: p.Args, Set: maps.Clone(given.Set), Config: given.Config, Inputs: p.inputsOf}
	for _, entry := range entries {
		lazy := &lazyRun{entry: entry}
		lazy.count = sync.OnceValue(func() *counts.Run {
			lazy.counted.Store(p.count(entry, options))
			return lazy.counted.Load()
		})
		runs = append(runs, lazy)
	}
	return runs
}

func (p *Program) count(entry *ast.Function, options execution.Options) *counts.Run {
	run := counts.New(nil)
	if entry != nil {
		options.Entry, options.Addressed = entry, p.addressed()
		run = execution.Run(options)
	}
	if p.Profile != nil {
		return p.Profile.Count(p.Calls().All, run)
	}
	return run
}

func (p *Program) inputsOf(fn *ast.Function) []*flow.Value { return p.Of(fn).fromMemory() }

// findFromMemory lists the function's named inputs that are not its own variables.
func (f *Function) findFromMemory() (inputs []*flow.Value) {
	if !f.Def.Any((*ast.Node).IsLoop) {
		return nil
	}
	for _, v := range f.Program().Values() {
		global := v.Var != nil && v.Var.Lasting() && (v.Op == flow.Input || v.Op == flow.Object)
		if v.Varies == 0 && (global || v.Op == flow.Load && v.Name != "") {
			inputs = append(inputs, v)
		}
	}
	return inputs
}

// InRun adds to the user's sizes the run that calls the function, and leaves out those that it cannot hold.
func (f *Function) InRun(given Given) Given {
	given.Run = f.Unit.Whole.Runs(given).Of(f.Function)
	return f.Fitting(given)
}

// took reports whether a run that has been counted made use of a given size.
func (p *Program) took(name string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, runs := range p.runs {
		if slices.ContainsFunc(runs, func(run *lazyRun) bool { return run.counted.Load() != nil && run.counted.Load().Taken[name] }) {
			return true
		}
	}
	return false
}
