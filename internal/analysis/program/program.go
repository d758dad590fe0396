// Package program holds what is known of the code as a whole: who calls whom,
// what each function may change, and where each pointer certainly comes from.
//
// Functions are keyed by symbol, so an edited copy of one stands for its original.
package program

import (
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Program is a file with its call graph. It is safe for concurrent use.
type Program struct {
	*ast.File
	Aliases *alias.Analysis

	// callees lists the defined functions that each one calls itself, in the order of its text.
	callees map[string][]*ast.Function
	calls   map[string][]Call
	effects map[string]*Effects
	// sizes holds the nodes of each function once its calls are expanded.
	sizes map[string]int

	pointers    func() *pointerFlow
	errnoReader func() map[string]*ast.Node
}

// Call is a call of a defined function by its name.
type Call struct {
	Caller *ast.Function
	Node   *ast.Node
	// Around lists the directives that govern the call in its caller, outermost first.
	Around []*ast.Directive
}

// New studies a file.
func New(file *ast.File) *Program {
	p := &Program{File: file, Aliases: alias.Analyse(file), callees: map[string][]*ast.Function{}, calls: map[string][]Call{}}
	for _, fn := range file.Functions {
		p.findCalls(fn, fn.Def, nil)
	}
	p.sizes = map[string]int{}
	for _, fn := range file.Functions {
		p.measure(fn)
	}
	p.summarise()
	p.pointers = sync.OnceValue(p.followPointers)
	p.errnoReader = sync.OnceValue(p.findErrnoReaders)
	return p
}

func callsDefined(n *ast.Node) bool { return n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil }

func (p *Program) findCalls(caller *ast.Function, n *ast.Node, around []*ast.Directive) {
	if n.Kind == ast.Omp {
		around = append(slices.Clip(around), n.Directive)
	}
	if callsDefined(n) {
		earlier := p.calls[n.Func.Name]
		if len(earlier) == 0 || earlier[len(earlier)-1].Caller != caller {
			p.callees[caller.Name] = append(p.callees[caller.Name], n.Func)
		}
		p.calls[n.Func.Name] = append(earlier, Call{caller, n, around})
	}
	for _, kid := range n.Kids {
		p.findCalls(caller, kid, around)
	}
}

// largestExpanded bounds the nodes of a function, with those of its callees, that is analysed anew at each call.
const largestExpanded = 4000

func (p *Program) measure(fn *ast.Function) int {
	size, known := p.sizes[fn.Name]
	if known {
		return size
	}
	p.sizes[fn.Name] = 0 // a recursive call is not expanded
	for n := range fn.Def.All() {
		size++
		if callsDefined(n) {
			size += p.measure(n.Func)
		}
	}
	p.sizes[fn.Name] = min(size, largestExpanded+1)
	return p.sizes[fn.Name]
}

// Small reports whether a function and its callees are few enough nodes to analyse at each call.
func (p *Program) Small(fn *ast.Function) bool { return p.sizes[fn.Name] <= largestExpanded }

// Callees lists the defined functions that some code calls, directly or not.
func (p *Program) Callees(code ...*ast.Node) []*ast.Function {
	return p.calleesThrough(func(*ast.Function) bool { return true }, code)
}

// NearCallees is Callees, less those that only a function which is not Small calls.
func (p *Program) NearCallees(code ...*ast.Node) []*ast.Function {
	return p.calleesThrough(p.Small, code)
}

func (p *Program) calleesThrough(through func(*ast.Function) bool, code []*ast.Node) (found []*ast.Function) {
	seen := map[string]bool{}
	var visit func(*ast.Function)
	visit = func(fn *ast.Function) {
		if seen[fn.Name] {
			return
		}
		seen[fn.Name] = true
		found = append(found, fn)
		if !through(fn) {
			return
		}
		for _, callee := range p.callees[fn.Name] {
			visit(callee)
		}
	}
	for n := range ast.Within(code...) {
		if callsDefined(n) {
			visit(n.Func)
		}
	}
	return found
}

// CallsOf lists the calls of a function that name it.
func (p *Program) CallsOf(fn *ast.Function) []Call { return p.calls[fn.Name] }

// Callers lists the other functions that call one by its name.
func (p *Program) Callers(fn *ast.Function) (callers []*ast.Function) {
	for _, call := range p.CallsOf(fn) {
		if call.Caller.Name != fn.Name {
			callers = append(callers, call.Caller)
		}
	}
	return slices.Compact(callers)
}

// CallsLeadingTo lists the calls through which a function may be reached, however far up.
func (p *Program) CallsLeadingTo(fn *ast.Function) []Call {
	seen := map[string]bool{fn.Name: true}
	calls := slices.Clone(p.CallsOf(fn))
	for i := 0; i < len(calls); i++ {
		if caller := calls[i].Caller; !seen[caller.Name] {
			seen[caller.Name] = true
			calls = append(calls, p.CallsOf(caller)...)
		}
	}
	return calls
}

// Recursive reports whether a function may call itself by name.
func (p *Program) Recursive(fn *ast.Function) bool {
	return slices.ContainsFunc(p.Callees(fn.Def), func(callee *ast.Function) bool { return callee.Name == fn.Name })
}

// AllCallsKnown reports whether CallsOf lists every call that any build can make.
func (p *Program) AllCallsKnown(fn *ast.Function) bool {
	return fn.Static && !fn.AddressTaken && fn.Doubt == nil && !p.HiddenNames[fn.Name] && fn.Def.Span.Source == p.Source
}
