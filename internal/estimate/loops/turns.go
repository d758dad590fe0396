package loops

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// findTurns notes where the threads of a team must take turns.
func (p *profiler) findTurns() {
	add := func(at flow.Point, kind cost.TurnKind, name string) {
		turn := cost.Turn{Kind: kind, Count: p.share(at.Loop, at.Guard), Name: name, Line: at.Line()}
		out := &p.Work.Loops[at.Loop.Index]
		out.Turns = append(out.Turns, turn)
		out.Obstacles |= cost.Atomics
	}
	for _, c := range p.Constructs {
		switch d, target := c.Directive, c.Node.Body().Target(); {
		case d.Has("critical"):
			add(c.Point, cost.Critical, "")
			p.serialise(c)
		case d.Name() == "ordered" && !d.Standalone():
			add(c.Point, cost.InOrder, "")
			p.serialise(c)
		case d.Has("atomic") && target != nil && target.Kind == ast.Name && !target.Var.InMemory():
			add(c.Point, scalarTurn(c, target.Var), target.Var.Name)
		}
	}
	for _, call := range p.Calls {
		if f := call.Library; f != nil && f.Locks() && call.Construct != nil {
			add(call.Point, cost.LibraryLock, f.Name)
		} else if f != nil && f.SharesState() && call.Construct != nil {
			add(call.Point, cost.LibraryState, f.Name)
		}
	}
}

func scalarTurn(c *flow.Construct, v *ast.Var) cost.TurnKind {
	switch fork := c.Within((*ast.Directive).Forks); {
	case fork != nil && !openmp.Shared(v, c.Point, fork):
		return cost.OwnAtomic
	case v.Type.Kind == ast.Float:
		return cost.RealAtomic
	}
	return cost.IntegerAtomic
}

// serialise notes the work that one thread at a time does under a directive. Outside loops, it goes by the amount of text.
func (p *profiler) serialise(c *flow.Construct) {
	weight := func(root *ast.Node) (total float64) {
		root.Walk(func(n *ast.Node) bool {
			total += 1 + 20*float64(ast.Truth(n.Kind == ast.Call))
			return !n.IsLoop()
		})
		return total
	}
	if out := &p.Work.Loops[c.Loop.Index]; c.Loop.Depth > 0 && c.Via == c.Loop.Via {
		out.Serial = min(out.Serial+p.share(c.Loop, c.Guard)*weight(c.Node)/weight(c.Loop.Node.Body()), 1)
	}
	for l := range c.Loop.All() {
		if l.Construct.Within(func(d *ast.Directive) bool { return d == c.Directive }) != nil {
			p.Work.Loops[l.Index].Serial = 1
		}
	}
}

// isReplicated reports whether every thread of a team runs a loop, with no directive to divide it.
func (p *profiler) isReplicated(l *flow.Loop) bool {
	c := l.Construct.Within(func(d *ast.Directive) bool { return d.Name() != "simd" })
	return c != nil && c.Directive.Name() == "parallel" && p.enabled(c)
}

func (p *profiler) numbersThreads() bool {
	_, steers := p.Used[flow.ThreadNumber]
	return steers
}

// threadStride is the distance between the places that neighbouring threads reach by their numbers, or 0.
func (p *profiler) threadStride(access *flow.Access) float64 {
	if access.Construct == nil || !p.numbersThreads() {
		return 0
	}
	for _, term := range (&flow.Algebra{Resolve: true}).Of(access.Address) {
		factors, stride := term.Mono[:term.Mono.Degree()], float64(term.Coef)
		at := slices.IndexFunc(factors, func(atom poly.Atom) bool { return p.Value(int32(atom)).Name == flow.ThreadNumber })
		if at < 0 {
			continue
		}
		for i, atom := range factors {
			if i != at {
				stride *= p.number(p.Value(int32(atom)))
			}
		}
		return max(stride, -stride)
	}
	return 0
}
