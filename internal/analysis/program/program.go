// Package program holds what is known of the code as a whole: who calls whom,
// what each function may change, and where each pointer certainly comes from.
//
// Functions are keyed by symbol, so an edited copy of one stands for its original.
package program

import (
	"maps"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Program is a file, with the small functions of linked files that it calls. It is safe for concurrent use.
type Program struct {
	*ast.File
	// Graph holds the calls among those, and Whole those of all the linked files.
	*Graph
	Whole *Graph
	// Functions and HiddenNames are the file's, with those of the functions that it takes from others.
	Functions   []*ast.Function
	HiddenNames map[string]bool
	Aliases     *alias.Analysis

	effects map[ast.Symbol]*Effects
	// declared gives the place of each variable's first declaration among the file's Globals.
	declared map[*ast.Var]int

	pointers    func() *pointerFlow
	errnoReader func() map[ast.Symbol]*ast.Node
}

// New studies a file. whole is what Link gave for it and the other files of its program.
func New(file *ast.File, whole *Graph) *Program {
	p := &Program{File: file, Whole: whole, HiddenNames: file.HiddenNames, declared: map[*ast.Var]int{}}
	p.Functions = slices.Clone(file.Functions)
	p.takeCallees()
	for i, decl := range slices.Backward(file.Globals) {
		p.declared[decl.Var] = i
	}
	p.Graph, p.Aliases = newGraph(p.Functions, boundCallee), alias.Analyse(file.Globals, p.Functions)
	p.summarise()
	p.pointers = sync.OnceValue(p.followPointers)
	p.errnoReader = sync.OnceValue(p.findErrnoReaders)
	return p
}

func (p *Program) takeCallees() {
	own, taken := len(p.Functions), map[*ast.Function]bool{}
	for i := 0; i < len(p.Functions); i++ {
		for n := range p.Functions[i].Def.All() {
			if callee := boundCallee(n); callee != nil && callee.File != p.File && !taken[callee] {
				taken[callee], p.Functions = true, append(p.Functions, callee)
			}
		}
	}
	if len(taken) > 0 {
		p.HiddenNames = maps.Clone(p.HiddenNames)
	}
	for _, fn := range p.Functions[own:] {
		for n := range fn.Def.All() {
			if n.Var != nil && fn.File.HiddenNames[n.Var.Name] {
				p.HiddenNames[n.Var.Name] = true
			}
		}
	}
}

// CanName reports whether a lasting variable is declared by the time that one of the file's functions is.
func (p *Program) CanName(fn *ast.Function, v *ast.Var) bool {
	at, declared := p.declared[v]
	if fn.Hides != nil && v.FileScope && fn.Hides(v) {
		return false
	}
	return v.Storage == ast.Undeclared || declared && at < fn.GlobalsBefore || fn.Def.Span.Contains(v.Span)
}

// AllCallsKnown reports whether CallsOf lists every call that any build can make.
func (p *Program) AllCallsKnown(fn *ast.Function) bool {
	return fn.Static && !fn.AddressTaken && fn.Doubt == nil && !p.HiddenNames[fn.Name] && fn.Def.Span.Source == p.Source
}
