package faults

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// team is the threads or lanes among which a directive divides a loop.
type team struct {
	*deps.Analysis
	sharing *flow.Construct
	// fork starts the threads; it is nil for a simd loop.
	fork *flow.Construct
	band []*flow.Loop
}

func races(a *deps.Analysis, l *flow.Loop, c *flow.Construct) []string {
	d := c.Directive
	t := team{Analysis: a, sharing: c, band: []*flow.Loop{l}}
	if d.Shares() {
		t.fork = c.Within((*ast.Directive).Forks)
	}
	oneThread := d.Shares() && (t.fork == nil || openmp.Alone(t.fork))
	ordered := d.Clause("safelen") != nil || d.Arg("ordered") != nil
	if d.Partial || !d.BindsLoop() || oneThread || ordered || slices.ContainsFunc(l.Calls, maySynchronise) {
		return nil
	}
	for last := l; len(t.band) < d.Collapse() && len(last.Children) == 1; {
		last = last.Children[0]
		t.band = append(t.band, last)
	}
	return slices.Concat(t.scalarRaces(), t.memoryRaces())
}

func maySynchronise(call *flow.Call) bool {
	if call.Library == nil {
		return call.Hazard != ""
	}
	return call.Library.Name == "omp_set_lock"
}

func (t *team) shared(v *ast.Var, at flow.Point) bool {
	if t.fork != nil {
		return openmp.Shared(v, at, t.fork)
	}
	return openmp.Shared(v, at, t.sharing)
}

// unordered reports whether the indices alone decide that a point is reached, with no directive to order it.
func (t *team) unordered(point flow.Point) bool {
	if openmp.Protected(point, t.sharing) {
		return false
	}
	for scope := t.band[0]; scope.Encloses(point.Loop); point = point.Loop.Point {
		if !deps.Decidable(point.Guard, scope) || len(point.Loop.Exits) > 0 {
			return false
		}
	}
	return true
}

func (t *team) scalarRaces() (messages []string) {
	l := t.band[0]
	for _, phi := range l.Phis {
		// The lanes of a simd loop keep their own temporaries; only a value carried between them goes wrong.
		if t.fork == nil && (!t.Carried(phi) || phi.Step != nil || t.IsTotal(phi)) {
			continue
		}
		for _, w := range t.WritesIn(l) {
			if w.Var == phi.Var && t.shared(w.Var, w.Point) && t.unordered(w.Point) && t.Repeats(t.band, w.Point) {
				messages = append(messages, fmt.Sprintf("every thread writes the shared variable %s on line %d", w.Var.Name, w.Line()))
				break
			}
		}
	}
	return messages
}

func (t *team) memoryRaces() []string {
	l := t.band[0]
	accesses := slices.DeleteFunc(slices.Clone(l.Accesses), func(access *flow.Access) bool {
		return t.private(access) || !l.Encloses(access.Loop) || !t.unordered(access.Point) || !t.plainAddress(access.Address)
	})
	return t.Races(t.band, accesses, func(c deps.Conflict) bool {
		// Lanes read before they write, so only a value that must flow forward is sure to go wrong.
		return t.fork != nil || !c.Other.Store && c.OtherLater && c.Store.Order >= c.Other.Order
	})
}

// private reports whether each thread has its own of what an access reaches.
func (t *team) private(access *flow.Access) bool {
	root := access.Address.Root()
	if root.Var == nil {
		return root.Op == flow.Object && t.fork != nil && t.madeInside(root)
	}
	copied := access.Construct.Within(func(d *ast.Directive) bool { return d.Lists(root.Var, "reduction", "private") }) != nil
	return copied || root.Op == flow.Object && !t.shared(root.Var, flow.Point{Construct: access.Construct})
}

func (t *team) madeInside(allocation *flow.Value) bool {
	return slices.ContainsFunc(t.Calls, func(call *flow.Call) bool {
		return call.Library != nil && t.Aliases.Site(call.Node).Overlaps(allocation.Targets) &&
			call.Construct.Within(func(d *ast.Directive) bool { return d == t.fork.Directive }) != nil
	})
}

// plainAddress reports whether every thread computes an address from the same root and from indices alone.
func (t *team) plainAddress(address *flow.Value) bool {
	scope, root := t.band[0], address.Root()
	for v := address; v != root; v = v.Args[0] {
		if v.Op != flow.Offset && v.Op != flow.Member || v.Op == flow.Offset && !deps.Decidable(v.Args[1], scope) {
			return false
		}
	}
	if root.Op == flow.Load {
		return t.plainAddress(root.Args[0])
	}
	// A pointer that was set inside the parallel region may differ between threads.
	setInside := root.Op == flow.Input && (root.Var == nil || root.Var.Storage == ast.Local) && t.fork != t.sharing
	return !root.VariesIn(scope) && !setInside
}
