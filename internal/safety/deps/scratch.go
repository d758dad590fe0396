package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// privatise gives each thread its own copy of a local array or struct, if iterations pass nothing through it.
func (s *search) privatise(root *flow.Value, v *Verdict) bool {
	variable := root.Var
	if root.Op != flow.Object || variable == nil || variable.Lasting() || !s.scope.Before.Sees(variable) || s.readLater(root) || s.addressOutlives(root) {
		return false
	}
	if t := variable.Type.Innermost(); t.Kind == ast.Record && t.Layout.Constructed || s.calleeUsing(s.scope.Node, variable) != "" {
		return false
	}
	if size, known := variable.Type.Size(); known && size > maxScratchBytes {
		return false
	}
	// A pointer made before the loop would still reach the original.
	for other, value := range s.scope.Before.All() {
		if other != variable && s.scope.Node.Mentions(other) && (other.InMemory() && s.Aliases.Contents(value.Targets).Overlaps(root.Targets) ||
			!other.InMemory() && value.Type.Class == flow.Address && slices.Contains(value.Origins(), root)) {
			return false
		}
	}
	keepsFirst := false
	unordered := s.newSearch(s.scope, nil)
	for _, load := range s.scope.Accesses {
		if load.Store || load.Address.Root() != root || s.scope.Encloses(load.Loop) && s.covered(load, s.scope.Accesses, s.scope, poly.Formula{}) {
			continue
		}
		// An element that the loop never writes is the same in every copy.
		keepsFirst = true
		if slices.ContainsFunc(s.scope.Accesses, func(store *flow.Access) bool {
			return store.Store && store.Address.Root() == root && !unordered.impossible(unordered.collide(unordered.prover, Conflict{Store: store, Other: load}))
		}) {
			return false
		}
	}
	if keepsFirst {
		v.FirstPrivate = append(v.FirstPrivate, variable)
	} else {
		v.Private = append(v.Private, variable)
	}
	return true
}

// readLater reports whether what the scope leaves in an object may be read outside it.
func (s *search) readLater(root *flow.Value) bool {
	if s.Exact() && s.context.ReadLater(root.Var) {
		return true
	}
	top := s.scope.Path()[s.Loops[0].Depth]
	later := func(p flow.Point) bool { return !s.scope.Encloses(p.Loop) && p.Order > top.Order }
	mayBe := func(pointer *flow.Value) bool {
		return pointer.Type.Class == flow.Address && (pointer.Root() == root || s.Places(pointer).Overlaps(root.Targets))
	}
	for _, call := range s.Calls {
		if call.Hazard != "" && (call.Args == nil && later(call.Point) || slices.ContainsFunc(call.Args, mayBe)) {
			return true
		}
	}
	for _, load := range s.Accesses {
		if load.Store || !later(load.Point) || !mayBe(load.Address) {
			continue
		}
		// Another loop may use the same scratch space, refilling it first.
		user := load.Loop
		for user.Depth > s.Loops[0].Depth && !user.Parent().Encloses(s.scope) {
			user = user.Parent()
		}
		if user.Encloses(s.scope) || load.Address.Root() != root ||
			!s.newProver(user, flow.Algebra{ExpandFrom: 1, Resolve: true}).covered(load, user.Accesses, user, poly.Formula{}) {
			return true
		}
	}
	return slices.ContainsFunc(s.Results, mayBe) || root.Var.Storage == ast.Param && root.Var.Type.Kind == ast.Unknown
}

// addressOutlives reports whether an iteration may leave a pointer to its own copy of an object where later code finds it.
func (s *search) addressOutlives(root *flow.Value) bool {
	points := func(v *flow.Value) bool { return v.Type.Class == flow.Address && slices.Contains(v.Origins(), root) }
	stored := slices.ContainsFunc(s.scope.Accesses, func(access *flow.Access) bool {
		return access.Store && !fresh(access.Address.Root(), s.scope) && points(access.Value)
	})
	return stored || slices.ContainsFunc(s.scope.Phis, func(phi *flow.Value) bool {
		return points(phi.Args[1]) && s.UsedAfter(s.scope, phi.Var)
	})
}

// Refills reports whether each iteration of a loop writes whatever it reads of a local array or record first.
func (a *Analysis) Refills(l *flow.Loop, v *ast.Var) bool {
	p := a.newProver(l, flow.Algebra{ExpandFrom: 1, Resolve: true})
	for _, call := range l.Calls {
		if call.Hazard != "" && slices.ContainsFunc(call.Args, isDataPointer) {
			return false
		}
	}
	return !slices.ContainsFunc(l.Accesses, func(load *flow.Access) bool {
		reaches := slices.ContainsFunc(load.Address.Origins(), func(root *flow.Value) bool { return root.Op == flow.Object && root.Var == v })
		covered := func() bool {
			return load.Address.Root().Var == v && l.Encloses(load.Loop) && p.covered(load, l.Accesses, l, poly.Formula{})
		}
		return !load.Store && reaches && !covered()
	})
}
