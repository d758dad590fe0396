package transform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// offload gives a GPU variant its data: mapped, or taken to be there already.
func (p *plan) offload() error {
	if p.recipe.Base != GPU {
		return nil
	}
	var kernels []*flow.Loop
	for _, k := range p.kernels {
		kernels = append(kernels, k.loop)
		for _, callee := range ast.Callees(k.loop.Node) {
			// A callee in a header is left to OpenMP 5's implicit declare target.
			if !callee.DeclareTarget && !callee.Def.Buried && callee.Def.Span.Source == p.Span().Source && !slices.Contains(p.declared, callee) {
				p.declared = append(p.declared, callee)
			}
		}
		// A target region copies scalars in, but back only if they are mapped.
		var results []*ast.Node
		for _, clause := range k.directive.Clauses {
			if clause.Name == "lastprivate" {
				results = append(results, clause.Args...)
			}
		}
		if len(results) > 0 {
			k.directive.Clauses = append(k.directive.Clauses, ast.Clause{Name: "map", Modifier: "tofrom", Args: results})
		}
	}
	if !p.recipe.Mapped {
		return p.checkDataOnDevice(kernels)
	}
	if err := p.checkDataOnHost(); err != nil {
		return err
	}
	repeated := len(kernels) > 1 || kernels[0] != p.Loops[0]
	if p.recipe.Remap && !repeated {
		return errors.New("the data is mapped only once anyway")
	}
	if repeated && !p.recipe.Remap {
		err := p.hoist(kernels)
		if err == nil || len(p.Loops) > 1 {
			return err
		}
	}
	for _, k := range p.kernels {
		maps, err := p.mapsFor([]*flow.Loop{k.loop}, []*flow.Loop{k.loop})
		if err != nil {
			return err
		}
		k.directive.Clauses = append(k.directive.Clauses, mapClauses(maps, "target", true)...)
	}
	return nil
}

func (s *Site) mapsFor(around, kernels []*flow.Loop) (*deps.Maps, error) {
	key := fmt.Sprint(around[0].Index)
	for _, l := range kernels {
		key += fmt.Sprint(" ", l.Index)
	}
	result, found := s.maps[key]
	if !found {
		result.maps, result.err = s.Maps(around, kernels)
		if s.maps == nil {
			s.maps = map[string]mapsResult{}
		}
		s.maps[key] = result
	}
	return result.maps, result.err
}

// hoist maps the data once, around the whole region.
func (p *plan) hoist(kernels []*flow.Loop) error {
	for _, l := range p.Loops {
		if why := p.untouchable(l); why != "" {
			return errors.New(why)
		}
	}
	maps, err := p.mapsFor(p.Loops, kernels)
	if err != nil {
		return err
	}
	if why := p.HostUses(p.Loops, kernels, maps.Roots()); why != "" {
		return errors.New("the data cannot stay on the device: " + why)
	}
	if len(maps.Items) == 0 || p.presets[p.Loops[0].Node] {
		return errors.New("there is nothing for a data region to hold")
	}
	for _, k := range p.kernels {
		// Inside the region a name must still mean what it meant before it.
		for _, clause := range mapClauses(maps, "target", false) {
			for n := range (&ast.Node{Kids: clause.Args}).All() {
				if n.Kind == ast.Name && (!k.loop.Before.Sees(n.Var) || k.loop.Before.ValueOf(n.Var) != p.Loops[0].Before.ValueOf(n.Var)) {
					return fmt.Errorf("%s changes its meaning before line %d", n.Var.Name, k.loop.Line())
				}
			}
		}
	}
	p.around = &ast.Directive{Words: []string{"target", "data"}, Clauses: mapClauses(maps, "", true)}
	for _, k := range p.kernels {
		k.directive.Clauses = append(k.directive.Clauses, mapClauses(maps, "target", false)...)
	}
	return nil
}

// mapClauses lists the items by direction, then the guard. Unless all is set, it leaves out what a kernel finds by itself.
func mapClauses(maps *deps.Maps, construct string, all bool) []ast.Clause {
	var clauses []ast.Clause
	for _, direction := range []string{"to", "from", "tofrom"} {
		clause := ast.Clause{Name: "map", Modifier: direction}
		for _, m := range maps.Items {
			if m.Direction == direction && (all || !m.Implicit) {
				clause.Args = append(clause.Args, m.Item)
			}
		}
		if len(clause.Args) > 0 {
			clauses = append(clauses, clause)
		}
	}
	if maps.Guard != nil {
		clauses = append(clauses, ast.Clause{Name: "if", Modifier: construct, Args: []*ast.Node{maps.Guard}})
	}
	return clauses
}

// mapping finds the outermost clause, from c outwards, that maps a root.
func mapping(c *flow.Construct, root *flow.Value) (owner *flow.Construct, direction string) {
	for ; c != nil; c = c.Construct {
		for _, m := range c.Maps {
			if m.Start != nil && (m.Start.Root() == root || root.Op == flow.Load && m.Start.Label() == root.Label()) {
				owner, direction = c, m.Direction
			}
		}
	}
	return owner, direction
}

// outsideRoots calls visit for each access of the region, once for each block of memory from outside that it may reach.
func (s *Site) outsideRoots(visit func(*flow.Access, *flow.Value) error) error {
	for _, l := range s.Loops {
		for _, access := range l.Accesses {
			for _, root := range access.Address.Origins() {
				if root.Op == flow.Object && (root.Loop.Depth > 0 || len(root.Targets) == 0) {
					continue
				}
				if err := visit(access, root); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// checkDataOnHost makes sure that the region's data starts and ends on the host, and nowhere else.
func (s *Site) checkDataOnHost() error {
	if s.InDataRegion {
		return errors.New("this file keeps data on a device across calls, so the host's copy may be stale")
	}
	return s.outsideRoots(func(access *flow.Access, root *flow.Value) error {
		owner, direction := mapping(access.Construct, root)
		switch outer, _ := mapping(s.surroundings(), root); {
		case outer != nil:
			return fmt.Errorf("%s is already mapped on line %d", root.Label(), outer.Node.Line())
		case access.Construct.Within((*ast.Directive).Offloads) == nil:
		case owner == nil && root.Op != flow.Object:
			return fmt.Errorf("%s has no map clause, so it is taken to be on the device already", root.Label())
		case access.Store && (direction == "to" || direction == "alloc"):
			return fmt.Errorf("%s is written on the device and not copied back (line %d)", root.Label(), owner.Node.Line())
		}
		return nil
	})
}

// checkDataOnDevice makes sure that kernels without map clauses find their data, and that the host does not miss it.
func (p *plan) checkDataOnDevice(kernels []*flow.Loop) error {
	roots, err := p.DeviceRoots(p.Loops, kernels)
	if err != nil {
		return err
	}
	if why := p.HostUses(p.Loops, kernels, roots); why != "" {
		return errors.New("the data cannot stay on the device: " + why)
	}
	if p.Resident {
		p.assumptions = append(p.assumptions, "the arrays are on the device already, and stay there (--resident)")
	}
	return p.outsideRoots(func(access *flow.Access, root *flow.Value) error {
		owner, direction := mapping(p.surroundings(), root)
		inner, _ := mapping(access.Construct, root)
		onDevice := access.Construct.Within((*ast.Directive).Offloads) != nil
		switch {
		case p.Resident || onDevice && inner == owner || !slices.ContainsFunc(roots, func(r deps.DeviceRoot) bool { return r.Root == root }):
			return nil
		case owner == nil:
			return fmt.Errorf("%s is not on the device: use --resident if it is, or a _mem variant", root.Label())
		case direction != "tofrom" && (access.Store || direction != "to") && (!access.Store || direction != "from"):
			return fmt.Errorf("map(%s: %s) on line %d does not suit this loop", direction, root.Label(), owner.Node.Line())
		}
		return p.checkOnlyUser(owner, root)
	})
}

// checkOnlyUser makes sure that no other host code in a data region relies on the host's copy of a root.
func (p *plan) checkOnlyUser(region *flow.Construct, root *flow.Value) error {
	inRegion := func(c *flow.Construct) bool {
		return c.Within(func(d *ast.Directive) bool { return d == region.Directive }) != nil && c.Within((*ast.Directive).Offloads) == nil
	}
	elsewhere := func(at flow.Point) bool {
		return inRegion(at.Construct) && !slices.ContainsFunc(p.Loops, func(l *flow.Loop) bool { return l.Encloses(at.Loop) })
	}
	for _, access := range p.Accesses {
		if elsewhere(access.Point) && p.MayOverlap(access.Address, root) {
			return fmt.Errorf("the host also uses %s inside the data region, on line %d", root.Label(), access.Line())
		}
	}
	for _, call := range p.Calls {
		if elsewhere(call.Point) && call.Hazard != "" && call.Library == nil {
			return fmt.Errorf("%s (line %d)", call.Hazard, call.Line())
		}
	}
	for _, c := range p.Constructs {
		if elsewhere(c.Point) && c.Directive.Has("update") {
			return fmt.Errorf("line %d copies data between the host and the device", c.Line())
		}
	}
	return nil
}
