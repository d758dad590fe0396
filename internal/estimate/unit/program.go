package unit

import (
	"fmt"
	"slices"
	"sync"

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
	Calls   func() *program.Graph
	byFile  map[*ast.File]*Unit
	setting func() *openmp.Setting

	mutex sync.Mutex
	// recent holds the runs at the sizes that were last asked for.
	recent    func() Runs
	recentKey string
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
		return nil, fmt.Errorf("no file has a main to take the arguments")
	case start.Profile != nil:
		return p, start.Profile.Check(files)
	}
	return p, nil
}

func newProgram(files []*ast.File, settings nest.Settings) *Program {
	p := &Program{byFile: map[*ast.File]*Unit{}}
	p.Calls = sync.OnceValue(func() *program.Graph { return program.Link(files) })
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
	name := p.Entry
	if name == "" {
		name = "main"
	}
	for _, u := range p.Units {
		if f := u.byName[name]; f != nil && f.Def.Span.Source == u.Source {
			entries = append(entries, f.Function)
		}
	}
	return entries
}

// Runs holds a run for each entry: files that are named together may be several programs.
type Runs []*counts.Run

// Of is the run that calls a function most often, or nil.
func (runs Runs) Of(fn *ast.Function) (most *counts.Run) {
	for _, run := range runs {
		if f := run.Of(fn); f != nil && (most == nil || f.Calls > most.Of(fn).Calls) {
			most = run
		}
	}
	return most
}

// Runs counts the program's runs at some sizes.
func (p *Program) Runs(given Given) Runs {
	key := sizes.Format(given.Set) + "|" + sizes.Format(given.Config)
	p.mutex.Lock()
	if p.recent == nil || p.recentKey != key {
		p.recent, p.recentKey = sync.OnceValue(func() Runs { return p.count(given) }), key
	}
	runs := p.recent
	p.mutex.Unlock()
	return runs()
}

func (p *Program) count(given Given) (runs Runs) {
	options := execution.Options{Args: p.Args, Set: given.Set, Config: given.Config, Inputs: p.inputsOf}
	options.Addressed = slices.DeleteFunc(slices.Clone(p.Calls().All), func(fn *ast.Function) bool { return !fn.AddressTaken })
	for _, options.Entry = range p.entries() {
		runs = append(runs, execution.Run(options))
	}
	if p.Profile == nil {
		return runs
	}
	// A profile is of one program, which may have its main in a file that was not named.
	for _, run := range runs {
		if p.Profile.Ran(run.Entry) {
			return Runs{p.Profile.Count(p.Calls().All, run)}
		}
	}
	return Runs{p.Profile.Count(p.Calls().All, counts.New(nil))}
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

// Complete reports whether there are runs, and they miss no call for being too long to follow.
func (runs Runs) Complete() bool {
	return len(runs) > 0 && !slices.ContainsFunc(runs, func(run *counts.Run) bool { return run.Partial })
}

// InRun adds to the user's sizes the run that calls the function, and leaves out those that it cannot hold.
func (f *Function) InRun(given Given) Given {
	given.Run = f.Unit.Whole.Runs(given).Of(f.Function)
	return f.Fitting(given)
}

// took reports whether a run that has been counted made use of a given size.
func (p *Program) took(name string) bool {
	p.mutex.Lock()
	runs := p.recent
	p.mutex.Unlock()
	return runs != nil && slices.ContainsFunc(runs(), func(run *counts.Run) bool { return run.Taken[name] })
}
