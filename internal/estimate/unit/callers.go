package unit

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// callGraph says, by function name, who calls whom and from within what.
type callGraph struct {
	callers                  map[string][]*Function
	inParallel, inDataRegion map[string]bool
	entersData               bool
}

func (u *Unit) findCalls() *callGraph {
	g := &callGraph{callers: map[string][]*Function{}, inParallel: map[string]bool{}, inDataRegion: map[string]bool{}}
	for _, fn := range u.Functions {
		for n := range fn.Def.All() {
			if n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil && n.Func != fn {
				if known := g.callers[n.Text]; len(known) == 0 || known[len(known)-1] != u.functions[fn] {
					g.callers[n.Text] = append(known, u.functions[fn])
				}
			}
			if n.Kind != ast.Omp {
				continue
			}
			g.entersData = g.entersData || n.Directive.Has("enter")
			for _, callee := range ast.Callees(n) {
				if n.Directive.MovesData() {
					g.inDataRegion[callee.Name] = true
				} else {
					g.inParallel[callee.Name] = true
				}
			}
		}
	}
	return g
}

// callSite is one call of a function in a caller's program.
type callSite struct {
	caller *Function
	call   *flow.Call
}

func (f *Function) callsIn(program *flow.Program) (calls []*flow.Call) {
	for _, call := range program.Calls {
		if call.Via == nil && call.Node.Kind == ast.Call && call.Node.Text == f.Name && len(call.Args) == len(f.Params) {
			calls = append(calls, call)
		}
	}
	return calls
}

func (f *Function) callSites() (sites []callSite) {
	for _, caller := range f.Unit.calls().callers[f.Name] {
		for _, call := range f.callsIn(caller.Program()) {
			sites = append(sites, callSite{caller, call})
		}
	}
	return sites
}

// callers answers the dependence tests' questions about a function's call sites.
type callers struct{ *Function }

// maxCallerDepth bounds how far up the callers a question is followed.
const maxCallerDepth = 6

func (c callers) Constants() map[*ast.Var]int64 {
	sites := c.callSites()
	// A call that cannot be seen may pass anything.
	if !c.Static || c.AddressTaken || len(sites) == 0 || c.Unit.HasUnreadText ||
		c.Def.Any(func(n *ast.Node) bool { return n.Kind == ast.Call && n.Text == c.Name }) ||
		slices.ContainsFunc(sites, func(s callSite) bool { return s.caller.Program().Irregular != "" }) {
		return nil
	}
	constants := map[*ast.Var]int64{}
	for i, param := range c.Params {
		var values []int64
		for _, site := range sites {
			if x, constant := (&flow.Algebra{Resolve: true}).Of(site.call.Args[i]).Constant(); constant && param.Type.Kind == ast.Int {
				values = append(values, ast.Wrap(x, param.Type.Bytes, param.Type.Unsigned))
			}
		}
		if len(values) == len(sites) && slices.Min(values) == slices.Max(values) {
			constants[param] = values[0]
		}
	}
	return constants
}

func (c callers) Overlap(a, b *ast.Var) string {
	first, second := slices.Index(c.Params, a), slices.Index(c.Params, b)
	callees := ast.Callees(c.Def)
	if slices.ContainsFunc(callees, func(fn *ast.Function) bool { return fn.Name == c.Name }) {
		return c.Name + " is recursive"
	}
	for _, site := range c.callSites() {
		if site.caller.Deps().MayOverlap(site.call.Args[first], site.call.Args[second]) {
			return fmt.Sprintf("the call on line %d may pass the same array for both", site.call.Line())
		}
	}
	return ""
}
