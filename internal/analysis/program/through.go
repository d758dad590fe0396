package program

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// route leads from one of a function's parameters to some memory. What a method stores through this, or
// through a reference, is kept so: each call then changes its own object, and not every one of the class.
type route struct {
	param *ast.Var
	// steps holds the members that are taken. A nil follows the pointer that is there.
	steps []*ast.Field
}

// maxRouteSteps keeps recursion from making routes without end.
const maxRouteSteps = 8

func (r route) then(steps ...*ast.Field) route {
	r.steps = slices.Concat(r.steps, steps)
	return r
}

func (r route) equals(other route) bool {
	return r.param == other.param && slices.Equal(r.steps, other.steps)
}

// from is where the route leads if its parameter points to some places.
func (r route) from(places alias.Set, aliases *alias.Analysis) alias.Set {
	for _, step := range r.steps {
		if step == nil {
			places = aliases.Contents(places)
		} else {
			places = places.Member(step)
		}
	}
	return places
}

// routeTo finds that to an lvalue of a function's. It has no parameter if there is none.
func routeTo(fn *ast.Function, n *ast.Node) route {
	switch {
	case n.Kind == ast.Member && n.Op == ".":
		return routeTo(fn, n.Kids[0]).then(n.Field)
	case n.Kind == ast.Member:
		return routeAlong(fn, n.Kids[0]).then(n.Field)
	case n.Kind == ast.Index || n.Kind == ast.Deref:
		return routeAlong(fn, n.Kids[0])
	}
	return route{}
}

// routeAlong finds the route to where a pointer points.
func routeAlong(fn *ast.Function, n *ast.Node) route {
	switch v := n.Var; {
	case fn == nil || !fn.File.CPlusPlus || !n.Type.Indexable():
	case n.Kind == ast.AddrOf:
		return routeTo(fn, n.Kids[0])
	case n.Type.Kind == ast.Array:
		return routeTo(fn, n)
	case n.Kind == ast.Cast || n.Kind == ast.Binary:
		return routeAlong(fn, n.Kids[0])
	case n.Kind != ast.Name:
		return routeTo(fn, n).then(nil)
	case v.InMemory() || v.Suspect || v.Lasting() || fn.File.HiddenNames[v.Name] && !v.Type.Reference && v.Name != "this" && !fn.Library:
	case v.Storage == ast.Param && (v.Writes == 0 || fn.Library && !fn.Def.Any(func(m *ast.Node) bool { return m.Kind == ast.Assign && m.Kids[0].Is(v) })):
		return route{param: v}
	case v.Storage == ast.Local && v.Writes == 0 && v.Init != nil && !v.Init.Mentions(v):
		return routeAlong(fn, v.Init)
	}
	return route{}
}

// storeAlong notes a store by its route, if it has one that is not too long.
func (e *Effects) storeAlong(r route) bool {
	if r.param == nil || len(r.steps) > maxRouteSteps {
		return false
	}
	if !slices.ContainsFunc(e.routes, r.equals) {
		e.routes = append(e.routes, r)
	}
	return true
}

// storeThroughArguments applies a callee's routes to what a call in a function, which may be nil, passes.
func (p *Program) storeThroughArguments(call *ast.Node, in *ast.Function, routes []route, e *Effects) {
	for _, r := range routes {
		at := slices.Index(call.Func.Params, r.param)
		if at < 0 || at >= len(call.Kids) {
			e.store(r.from(p.Aliases.Contents(p.Aliases.Variable(r.param)), p.Aliases))
		} else if !e.storeAlong(routeAlong(in, call.Kids[at]).then(r.steps...)) {
			e.store(r.from(p.Aliases.Targets(call.Kids[at]), p.Aliases))
		}
	}
}
