package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// heldData is data that is on the device while the whole region runs.
type heldData struct {
	// Data is nil if something else has put it there.
	*nest.Data
	conditions []nest.Condition
	// pointers is set if the data is that of containers.
	pointers *restructure.Pointers
}

// mapData copies the kernels' data to the device and back: once if it can stay there, or else for each launch.
func mapData(s Schedule) (Schedule, error) {
	if err := s.region.checkDataOnHost(); err != nil {
		return s, err
	}
	repeated := len(s.kernels) > 1 || len(s.code.Loops) > 1 || s.kernels[0].loop != s.code.Loops[0]
	if s.recipe.Remap && !repeated {
		return s, errors.New("the data is mapped only once anyway")
	}
	var hoisted Schedule
	err := errors.ErrUnsupported
	if repeated && !s.recipe.Remap {
		hoisted, err = s.holdThroughout()
		if len(s.code.Loops) > 1 || err == nil && !hoisted.held.Incomplete {
			return hoisted, err
		}
	}
	s.kernels = slices.Clone(s.kernels)
	for i, k := range s.kernels {
		data, failure := k.permit.Nest.Map(k.permit)
		if err == nil && (failure != nil || data.Incomplete) {
			return hoisted, nil // neither can be written, so this is the one to price
		} else if failure != nil {
			return s, failure
		}
		s.kernels[i].data = data
	}
	return s, nil
}

// throughPointers has each kernel reach its containers' elements directly, since the containers themselves stay on the host.
func throughPointers(s Schedule) (Schedule, error) {
	var loops []*ast.Node
	for _, k := range s.kernels {
		if !k.loop.Node.Any((*ast.Node).ReadsContainer) {
			continue
		}
		if s.isReplaced(k.loop) || s.rewriting != nil || len(s.replacements) > 0 {
			return s, fmt.Errorf("the loop on line %d cannot be both restructured and given pointers to its containers", k.loop.Line())
		}
		loops = append(loops, k.loop.Node)
	}
	var err error
	if len(loops) > 0 && s.held != nil && s.held.Data != nil {
		held := *s.held
		held.pointers, err = restructure.ThroughPointers(s.region.Function, s.code.Statements, loops)
		s.held = &held
		return s, err
	}
	s.kernels = slices.Clone(s.kernels)
	for i, k := range s.kernels {
		if own := []*ast.Node{k.loop.Node}; err == nil && slices.Contains(loops, k.loop.Node) {
			s.kernels[i].pointers, err = restructure.ThroughPointers(s.region.Function, own, own)
		}
	}
	return s, err
}

// underRegion asks for the kernels' permits anew, with conditions that are tested once, before the whole region.
func (s Schedule) underRegion() (Schedule, []*nest.Permit, error) {
	var permits []*nest.Permit
	s.kernels = slices.Clone(s.kernels)
	for i, k := range s.kernels {
		permit, err := s.code.Parallel(k.loop, k.collapse, s.code.Loops...)
		if err == nil {
			err = s.cannotShare(k.loop, permit)
		}
		if err != nil {
			return s, nil, err
		}
		s.kernels[i].permit, permits = permit, append(permits, permit)
	}
	return s, permits, nil
}

func (s Schedule) holdThroughout() (Schedule, error) {
	for _, l := range s.code.Loops {
		if err := s.untouchable(l); err != nil {
			return s, err
		}
	}
	s, permits, err := s.underRegion()
	if err != nil {
		return s, err
	}
	data, err := permits[0].Nest.Map(permits...)
	if err != nil {
		return s, err
	}
	if len(data.Sections) == 0 && !data.Incomplete {
		return s, errors.New("there is nothing for a data region to hold")
	}
	s.held = &heldData{Data: data, conditions: data.Conditions}
	return s, nil
}

// findData makes sure that kernels without map clauses find their data, and that the host does not miss it.
func findData(s Schedule) (Schedule, error) {
	s, permits, err := s.underRegion()
	if err != nil {
		return s, err
	}
	conditions, err := permits[0].Nest.Resident(permits...)
	if err != nil {
		return s, err
	}
	s.held = &heldData{conditions: conditions}
	if s.region.Resident {
		s.notes = append(slices.Clip(s.notes), "the arrays are on the device already, and stay there (--resident)")
		return s, nil
	}
	var onHost bool
	err = s.region.outsideRoots(func(access *flow.Access, root *flow.Value) error {
		if !slices.ContainsFunc(s.kernels, func(k kernel) bool { return s.code.Estimated(k.loop).Node.Span.Overlaps(textOf(access)) }) {
			return nil
		}
		onHost = onHost || !openmp.OnDevice(access.Point)
		return s.region.checkPresent(access, root)
	})
	if onHost {
		moved := nest.Condition{Kind: deps.Unchecked, Text: "the device's copies of the arrays are the ones that count", Remedy: "pass --resident"}
		s.held.conditions = append(slices.Clip(conditions), moved)
	}
	return s, err
}

func textOf(access *flow.Access) ast.Span {
	if access.Via != nil {
		return access.Via.Span
	}
	return access.Node.Span
}

// outsideRoots calls visit for each access of the region, once for each block of memory from outside that it may reach.
func (r *Region) outsideRoots(visit func(*flow.Access, *flow.Value) error) error {
	for _, l := range r.Loops {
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
func (r *Region) checkDataOnHost() error {
	if r.DataOnDevice {
		return errors.New("this file keeps data on a device across calls, so the host's copy may be stale")
	}
	if c := r.around().Within((*ast.Directive).MovesData); c != nil && len(c.Maps) > 0 {
		// Under another name, any array may be one that it maps.
		return fmt.Errorf("data is already mapped on line %d", c.Node.Line())
	}
	return r.outsideRoots(func(access *flow.Access, root *flow.Value) error {
		switch presence := openmp.PresenceOf(root, access.Construct); {
		case !openmp.OnDevice(access.Point):
			if presence.Owner != nil && (access.Store || presence.CopiedOut) {
				return fmt.Errorf("the host uses its own copy of %s inside the data region on line %d", root.Label(), presence.Owner.Node.Line())
			}
		case root.Var != nil && root.Var.DeclareTarget:
			return fmt.Errorf("the device has its own copy of %s", root.Label())
		case presence.Owner == nil && root.Op != flow.Object:
			return fmt.Errorf("%s has no map clause, so it is taken to be on the device already", root.Label())
		case presence.Owner != nil && access.Store && !presence.CopiedOut:
			return fmt.Errorf("%s is written on the device and not copied back (line %d)", root.Label(), presence.Owner.Node.Line())
		case presence.Owner != nil && presence.Mapping.Direction == "alloc":
			return fmt.Errorf("%s is not copied to the device, so it is taken to be there already", root.Label())
		}
		return nil
	})
}

// checkPresent makes sure that a directive round the region has put a root on the device, and copies it as an access needs.
func (r *Region) checkPresent(access *flow.Access, root *flow.Value) error {
	outer, inner := openmp.PresenceOf(root, r.around()), openmp.PresenceOf(root, access.Construct)
	switch {
	case inner.CopiedIn != outer.CopiedIn && outer.Owner != nil, inner.CopiedOut != outer.CopiedOut && outer.Owner != nil:
		return fmt.Errorf("the directives under line %d copy %s themselves", r.Line(), root.Label())
	case openmp.OnDevice(access.Point) && inner.Owner == outer.Owner:
		return nil
	case outer.Owner == nil:
		return fmt.Errorf("%s is not on the device: use --resident if it is, or a _mem variant", root.Label())
	case access.Store && !outer.CopiedOut, !access.Store && !outer.CopiedIn:
		return fmt.Errorf("map(%s: %s) on line %d does not suit this loop", outer.Mapping.Direction, root.Label(), outer.Owner.Node.Line())
	}
	return r.checkOnlyUser(outer.Owner, root)
}

// checkOnlyUser makes sure that no other host code in a data region relies on the host's copy of a root.
func (r *Region) checkOnlyUser(data *flow.Construct, root *flow.Value) error {
	elsewhere := func(at flow.Point) bool {
		inData := at.Construct.Within(func(d *ast.Directive) bool { return d == data.Directive }) != nil
		return inData && !openmp.OnDevice(at) && !slices.ContainsFunc(r.Loops, func(l *flow.Loop) bool { return l.Encloses(at.Loop) })
	}
	for _, access := range r.Accesses {
		if elsewhere(access.Point) && r.MayOverlap(access.Address, root) {
			return fmt.Errorf("the host also uses %s inside the data region, on line %d", root.Label(), access.Line())
		}
	}
	for _, call := range r.Calls {
		if elsewhere(call.Point) && call.Hazard != "" && call.Library == nil {
			return fmt.Errorf("%s (line %d)", call.Hazard, call.Line())
		}
	}
	for _, c := range r.Constructs {
		if elsewhere(c.Point) && c.Directive.Has("update") {
			return fmt.Errorf("line %d copies data between the host and the device", c.Line())
		}
	}
	return nil
}

// Hold puts a data region round the loop, for the kernels of its callees. edited holds those as they then are.
func (r *Region) Hold(edited map[ast.Symbol]*ast.Function) (Schedule, error) {
	s := Schedule{region: r, recipe: Recipe{Base: GPU, Mapped: true}, code: r.code()}
	switch {
	case r.Span().Source != r.Code.Source || r.Function.Template:
		return s, errors.New("the loop is in another file, or in a template")
	case r.HasDirectives() || r.isThreaded():
		return s, fmt.Errorf("the loop on line %d has directives of its own, or runs on threads", r.Line())
	}
	if err := cmp.Or(r.checkDataOnHost(), s.untouchable(s.code.Loops[0])); err != nil {
		return s, err
	}
	data, err := s.code.Hold(edited)
	if err != nil {
		return s, err
	}
	s.held = &heldData{Data: data, conditions: data.Conditions}
	return s, nil
}
