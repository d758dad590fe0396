package faults

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// checkCopies looks for a private copy that is read before anything sets it.
func (k *checker) checkCopies(c *flow.Construct) {
	d := c.Directive
	for _, clause := range d.Clauses {
		for _, item := range clause.Args {
			unset := clause.Name == "private" || clause.Name == "lastprivate" && !d.Lists(item.Var, "firstprivate")
			if !unset || item.Kind != ast.Name {
				continue
			}
			if read := k.unsetRead(c, item.Var); read != nil {
				k.report(Clause, c, read.Point, k.cureUnset(c, clause.Name, item, read), "%s is read on line %d, but %s(%[1]s) leaves each thread's copy unset",
					item.Var.Name, read.Line(), clause.Name)
			}
		}
	}
}

// usesOf lists those of a variable under a directive, in order. In memory, they are its loads and stores.
func (k *checker) usesOf(v *ast.Var, c *flow.Construct) (uses []use) {
	for store, list := range [][]flow.Use{k.Reads, k.Writes} {
		for _, u := range list {
			if u.Var == v && under(u.Point, c) {
				uses = append(uses, use{Point: u.Point, variable: v, store: store == 1})
			}
		}
	}
	for _, access := range k.Accesses {
		if root := access.Address.Root(); root.Op == flow.Object && root.Var == v && under(access.Point, c) {
			uses = append(uses, use{Point: access.Point, access: access, store: access.Store})
		}
	}
	slices.SortFunc(uses, func(a, b use) int { return a.Order - b.Order })
	return uses
}

func (k *checker) unsetRead(c *flow.Construct, v *ast.Var) *use {
	uses := k.usesOf(v, c)
	if len(uses) == 0 || uses[0].store || uses[0].Via != nil && v.Lasting() || v.InMemory() && k.mayFill(c, v) {
		return nil
	}
	first := &uses[0]
	if first.Construct.Within(func(d *ast.Directive) bool { return d.Lists(v, "private", "reduction", "lastprivate", "copyprivate") }) != c {
		return nil
	}
	if !slices.ContainsFunc(uses, func(u use) bool { return u.store }) {
		return first
	}
	// A later write may serve a read that the first iteration skips. Outside loops, a copy that is only stepped is never used.
	mayBeSkipped := slices.ContainsFunc(guardsWithin(first.Point, c), func(test *flow.Value) bool { return test.Varies != 0 })
	if mayBeSkipped && (v.InMemory() || !isUpdated(uses)) || first.Loop == c.Loop && len(uses) == 2 {
		return nil
	}
	return first
}

// isUpdated reports whether every write of a variable takes its old value, so that none can be the first to set it.
func isUpdated(uses []use) bool {
	return !slices.ContainsFunc(uses, func(u use) bool {
		return u.store && u.Node.Kind == ast.Assign && u.Node.Op == "" && !u.Node.Kids[1].Mentions(u.variable)
	})
}

// mayFill reports whether some memory may be set under a directive in a way that its own accesses do not show.
func (k *checker) mayFill(c *flow.Construct, v *ast.Var) bool {
	return slices.ContainsFunc(k.Calls, func(call *flow.Call) bool { return call.Hazard != "" && under(call.Point, c) }) ||
		slices.ContainsFunc(k.Accesses, func(access *flow.Access) bool {
			root := access.Address.Root()
			return access.Store && under(access.Point, c) && root.Op != flow.Object && root.Targets.Overlaps(k.Aliases.Variable(v))
		})
}

// guardsWithin lists the tests that a point is under, and that a directive over it is not.
func guardsWithin(at flow.Point, c *flow.Construct) (tests []*flow.Value) {
	for ; at.Loop != c.Loop; at = at.Loop.Point {
		tests = append(tests, flow.Conjuncts(at.Guard)...)
	}
	return append(tests, slices.DeleteFunc(flow.Conjuncts(at.Guard), func(test *flow.Value) bool { return slices.Contains(flow.Conjuncts(c.Guard), test) })...)
}

// cureUnset is certain for a variable that the region only reads, or that its loop only adds to and later code uses.
func (k *checker) cureUnset(c *flow.Construct, clause string, item *ast.Node, read *use) mend {
	if clause != "private" || c.Directive.Name() == "simd" {
		return nil
	}
	if !slices.ContainsFunc(k.usesOf(item.Var, c), func(u use) bool { return u.store }) {
		return moving(item, "firstprivate", "", nil)
	}
	for _, l := range read.Loop.Path() {
		if phi := l.PhiOf(item.Var); phi != nil && slices.Contains(l.Directives(), c) && c.Directive.Shares() && k.TotalOf(phi) != "" && k.UsedAfter(l, item.Var) {
			return moving(item, "reduction", k.TotalOf(phi), nil)
		}
	}
	return nil
}
