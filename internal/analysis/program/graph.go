package program

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Graph says who calls whom by name. It is safe for concurrent use.
type Graph struct {
	// All lists the functions.
	All    []*ast.Function
	target func(call *ast.Node) *ast.Function
	// callees lists the defined functions that each one calls itself, in the order of its text.
	callees map[ast.Symbol][]*ast.Function
	calls   map[ast.Symbol][]Call
	// sizes holds the nodes of each function once its calls are expanded.
	sizes map[ast.Symbol]int
}

// Call is a call of a defined function by its name.
type Call struct {
	Caller *ast.Function
	Node   *ast.Node
	// Around lists the directives that govern the call in its caller, outermost first.
	Around []*ast.Directive
}

func callsDefined(n *ast.Node) bool { return boundCallee(n) != nil }

// boundCallee is the function whose body an analysis may take for a call, or nil.
func boundCallee(n *ast.Node) *ast.Function {
	if n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil {
		return n.Func
	}
	return nil
}

// Callee is the function that a node calls by name, in whichever linked file that is, or nil.
func Callee(n *ast.Node) *ast.Function {
	if n.Kind == ast.Call {
		return n.Func.Definition()
	}
	return nil
}

func newGraph(functions []*ast.Function, target func(*ast.Node) *ast.Function) *Graph {
	g := &Graph{All: functions, target: target, callees: map[ast.Symbol][]*ast.Function{}, calls: map[ast.Symbol][]Call{}}
	g.sizes = map[ast.Symbol]int{}
	for _, fn := range functions {
		g.findCalls(fn, fn.Def, nil)
		g.measure(fn)
	}
	return g
}

func (g *Graph) findCalls(caller *ast.Function, n *ast.Node, around []*ast.Directive) {
	if n.Kind == ast.Omp {
		around = append(slices.Clip(around), n.Directive)
	}
	if callee := g.target(n); callee != nil {
		earlier := g.calls[callee.Symbol()]
		if len(earlier) == 0 || earlier[len(earlier)-1].Caller != caller {
			g.callees[caller.Symbol()] = append(g.callees[caller.Symbol()], callee)
		}
		g.calls[callee.Symbol()] = append(earlier, Call{caller, n, around})
	}
	for _, kid := range n.Kids {
		g.findCalls(caller, kid, around)
	}
}

// largestExpanded bounds the nodes of a function, with those of its callees, that is analysed anew at each call.
const largestExpanded = 4000

func (g *Graph) measure(fn *ast.Function) int {
	size, known := g.sizes[fn.Symbol()]
	if known {
		return size
	}
	g.sizes[fn.Symbol()] = 0 // a recursive call is not expanded
	for n := range fn.Def.All() {
		size++
		if callee := g.target(n); callee != nil {
			size += g.measure(callee)
		}
	}
	g.sizes[fn.Symbol()] = min(size, largestExpanded+1)
	return g.sizes[fn.Symbol()]
}

// Small reports whether a function and its callees are few enough nodes to analyse at each call.
func (g *Graph) Small(fn *ast.Function) bool { return g.sizes[fn.Symbol()] <= largestExpanded }

// Callees lists the defined functions that some code calls, directly or not.
func (g *Graph) Callees(code ...*ast.Node) []*ast.Function {
	return g.calleesThrough(func(*ast.Function) bool { return true }, code)
}

// NearCallees is Callees, less those that only a function which is not Small calls.
func (g *Graph) NearCallees(code ...*ast.Node) []*ast.Function {
	return g.calleesThrough(g.Small, code)
}

func (g *Graph) calleesThrough(through func(*ast.Function) bool, code []*ast.Node) (found []*ast.Function) {
	seen := map[ast.Symbol]bool{}
	var visit func(*ast.Function)
	visit = func(fn *ast.Function) {
		if seen[fn.Symbol()] {
			return
		}
		seen[fn.Symbol()] = true
		found = append(found, fn)
		if !through(fn) {
			return
		}
		for _, callee := range g.callees[fn.Symbol()] {
			visit(callee)
		}
	}
	for n := range ast.Within(code...) {
		if callee := g.target(n); callee != nil {
			visit(callee)
		}
	}
	return found
}

// CallsOf lists the calls of a function that name it.
func (g *Graph) CallsOf(fn *ast.Function) []Call { return g.calls[fn.Symbol()] }

// Callers lists the other functions that call one by its name.
func (g *Graph) Callers(fn *ast.Function) (callers []*ast.Function) {
	for _, call := range g.CallsOf(fn) {
		if call.Caller.Symbol() != fn.Symbol() {
			callers = append(callers, call.Caller)
		}
	}
	return slices.Compact(callers)
}

// CallsLeadingTo lists the calls through which a function may be reached, however far up.
func (g *Graph) CallsLeadingTo(fn *ast.Function) []Call {
	seen := map[ast.Symbol]bool{fn.Symbol(): true}
	calls := slices.Clone(g.CallsOf(fn))
	for i := 0; i < len(calls); i++ {
		if caller := calls[i].Caller; !seen[caller.Symbol()] {
			seen[caller.Symbol()] = true
			calls = append(calls, g.CallsOf(caller)...)
		}
	}
	return calls
}

// Recursive reports whether a function may call itself by name.
func (g *Graph) Recursive(fn *ast.Function) bool {
	return slices.ContainsFunc(g.Callees(fn.Def), func(callee *ast.Function) bool { return callee.Symbol() == fn.Symbol() })
}
