package faults

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// checkTotals looks for a total that a target region works out, and that never reaches the host code which uses it.
func (k *checker) checkTotals(target *flow.Construct) {
	for _, l := range target.Loop.Children {
		for i, phi := range l.Phis {
			v := phi.Var
			if !under(l.Point, target) || target.Node.Span.Contains(v.Span) || !openmp.StaysOnDevice(target, v) || k.TotalOf(phi) == "" {
				continue
			}
			usedThere := slices.ContainsFunc(k.usesOf(v, target), func(u use) bool { return u.Order > l.Order && !l.Encloses(u.Loop) })
			mayBeHeld := target.Directive.Lists(v, "map") && (k.around.DataOnDevice || target.Construct.Within((*ast.Directive).MovesData) != nil)
			if usedThere || mayBeHeld || !k.observed()[l.ExitValues[i]] && !(v.Lasting() && len(k.Function.Params) > 0) {
				continue
			}
			k.report(Map, target, flow.Point{Loop: l}, moving(ast.NewName(v), "map", "tofrom", nil),
				"%s is accumulated on the device, but nothing copies it back", v.Name)
		}
	}
}

// checkPointers looks for a pointer that is copied to the device without the data that it points to.
func (k *checker) checkPointers(target *flow.Construct) {
	if k.around.DataOnDevice || k.around.SharesAddresses {
		return
	}
	for _, access := range k.Accesses {
		root := access.Address.Root()
		if !under(access.Point, target) || access.Guard.Is(0) || root.Op == flow.Object && root.Var != nil || k.mapsAnywhere(root) {
			continue
		}
		if c, item := bareItem(target, root); c != nil && !slices.ContainsFunc(k.found, func(f Fault) bool { return f.item == item }) {
			k.report(Map, c, access.Point, nil, "map(%s) copies only the pointer, and not the data that %s uses on line %d: give a section, such as %[1]s[0:n]",
				ast.Format(item), deps.Describe(access), access.Line())
			k.found[len(k.found)-1].item = item
		}
		if root.Op != flow.Load || root.Args[0].Root().Op == flow.Object && root.Args[0].Root().Loop != target.Loop && root.Args[0].Root().Loop.Depth > 0 {
			continue
		}
		table := openmp.PresenceOf(root.Args[0].Root(), target)
		if table.Owner != nil && table.CopiedIn && !k.mapsAnyRow(root) && !slices.ContainsFunc(k.found, func(f Fault) bool { return f.item == table.Mapping.Node }) {
			k.report(Map, table.Owner, access.Point, nil, "%s holds the host's pointers, and nothing maps the data that %s uses on line %d",
				ast.Format(table.Mapping.Node), deps.Describe(access), access.Line())
			k.found[len(k.found)-1].item = table.Mapping.Node
		}
	}
}

// bareItem finds a map clause, on a target region or round it, that names the pointer from which a root comes.
func bareItem(c *flow.Construct, root *flow.Value) (*flow.Construct, *ast.Node) {
	for ; c != nil; c = c.Construct {
		for _, m := range c.Maps {
			if n := m.Node; n.Kind == ast.Name && n.Type.Kind == ast.Pointer && m.Pointee != nil && m.Pointee.Root() == root {
				return c, n
			}
		}
	}
	return nil, nil
}

func (k *checker) mapsAnywhere(root *flow.Value) bool {
	return slices.ContainsFunc(k.Constructs, func(c *flow.Construct) bool {
		return slices.ContainsFunc(c.Maps, func(m flow.Mapping) bool { return m.Start != nil && k.MayOverlap(m.Start, root) })
	})
}

// mapsAnyRow reports whether a clause may map what a loaded pointer reaches, in a way that does not show.
func (k *checker) mapsAnyRow(row *flow.Value) bool {
	return slices.ContainsFunc(k.Constructs, func(c *flow.Construct) bool {
		return slices.ContainsFunc(c.Maps, func(m flow.Mapping) bool {
			return m.Start != nil && m.Start.Label() == row.Label() || m.Node.Kind == ast.Section && m.Node.Kids[0].Kind == ast.Section
		})
	})
}
