package deps

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Maps is the data that offloaded loops need.
type Maps struct {
	Items []Map
	// Guard holds when every loop runs. The sections are exact then; otherwise
	// they may be negative, and the loops must stay on the host. It is nil if it always holds.
	Guard *ast.Node
}

// Map is one array, or part of one.
type Map struct {
	Root      *flow.Value
	Item      *ast.Node
	Direction string
	// Implicit is set if a kernel inside a data region finds the item without naming it again.
	Implicit bool
}

// DeviceRoot is memory that kernels use.
type DeviceRoot struct {
	Root    *flow.Value
	Written bool
}

// Roots lists the memory that the items cover.
func (m *Maps) Roots() (roots []DeviceRoot) {
	for _, item := range m.Items {
		roots = append(roots, DeviceRoot{item.Root, item.Direction != "to"})
	}
	return roots
}

// DeviceRoots lists the memory that kernels within some loops use, or says why a device could not reach it.
func (a *Analysis) DeviceRoots(around, kernels []*flow.Loop) (roots []DeviceRoot, err error) {
	uses, err := a.uses(around, kernels)
	for _, u := range uses {
		roots = append(roots, DeviceRoot{u.root, u.written()})
	}
	return roots, err
}

func (u *use) written() bool {
	return slices.ContainsFunc(u.accesses, func(access *flow.Access) bool { return access.Store })
}

// use is the accesses that reach one root.
type use struct {
	root     *flow.Value
	accesses []*flow.Access
	// swapped is set if some of them go through a pointer that is exchanged with another.
	swapped bool
}

// Maps works out the data for kernels that lie within some neighbouring loops, to be mapped just before those.
func (a *Analysis) Maps(around, kernels []*flow.Loop) (*Maps, error) {
	s := &speller{ranger: a.newRanger(around), loops: around, scope: around[0].Before}
	uses, err := a.uses(around, kernels)
	if err != nil {
		return nil, err
	}
	maps := &Maps{}
	for _, u := range uses {
		item, err := s.mapOf(u)
		if err != nil {
			return nil, err
		} else if item.Item != nil {
			maps.Items = append(maps.Items, item)
		}
	}
	if s.impossible(s.context()) {
		return nil, errors.New("some loop never runs, so its sections cannot be worked out")
	}
	for _, condition := range s.conditions {
		s.depth = 0
		switch test := s.condition(condition); {
		case test == nil:
			return nil, fmt.Errorf("the bounds of the loops under line %d cannot be written before it", around[0].Line())
		case maps.Guard == nil:
			maps.Guard = test
		default:
			maps.Guard = ast.NewBinary("&&", maps.Guard, test)
		}
	}
	return maps, nil
}

func (a *Analysis) uses(around, kernels []*flow.Loop) ([]*use, error) {
	var uses []*use
	for _, kernel := range kernels {
		v := a.Verdict(kernel)
		copied := slices.Concat(v.Private, v.FirstPrivate)
		for _, access := range kernel.Accesses {
			root := access.Address.Root()
			if fresh(root, kernel) || access.Guard.Is(0) || root.Op == flow.Object && slices.Contains(copied, root.Var) {
				continue
			}
			roots := []*flow.Value{root}
			if root.VariesIn(around[0]) {
				roots = root.Origins()
				if !isChoice(root) || root.VariesIn(kernel) || slices.ContainsFunc(roots, func(r *flow.Value) bool { return r.VariesIn(around[0]) }) {
					return nil, fmt.Errorf("%s is reached through pointers stored in memory, which map cannot follow (line %d)", access.Address.Label(), access.Line())
				} else if !startsAtOrigins(root, map[*flow.Value]bool{}) {
					return nil, fmt.Errorf("%s moves between launches (line %d)", access.Address.Label(), access.Line())
				}
			}
			for _, origin := range roots {
				i := slices.IndexFunc(uses, func(u *use) bool { return u.root == origin })
				if i < 0 {
					i, uses = len(uses), append(uses, &use{root: origin})
				}
				uses[i].accesses, uses[i].swapped = append(uses[i].accesses, access), uses[i].swapped || origin != root
			}
		}
	}
	for i, u := range uses {
		for _, other := range uses[:i] {
			if r := a.relate(u.root, other.root, nil); r.kind != apart {
				return nil, fmt.Errorf("%s and %s may overlap, so they cannot be mapped apart", other.root.Label(), u.root.Label())
			}
		}
		if u.root.Op == flow.Load && !slices.ContainsFunc(uses, func(holder *use) bool { return holder.root == u.root.Args[0].Root() }) {
			continue
		}
		if u.root.Op == flow.Load && (u.root.Args[0].Op != flow.Member || u.root.Args[0].Root().Op == flow.Load) {
			return nil, fmt.Errorf("%s is reached through pointers stored in memory, which map cannot follow", u.root.Label())
		}
	}
	return uses, nil
}

// startsAtOrigins reports whether a swapped pointer is only ever exchanged, never advanced.
func startsAtOrigins(v *flow.Value, seen map[*flow.Value]bool) bool {
	if seen[v] || !isChoice(v) {
		return v.Root() == v
	}
	seen[v] = true
	args := v.Args
	if v.Op == flow.Select {
		args = args[1:]
	}
	return v.Root() == v && !slices.ContainsFunc(args, func(arg *flow.Value) bool { return !startsAtOrigins(arg, seen) })
}

func (s *speller) mapOf(u *use) (Map, error) {
	s.depth, s.wide = 0, slices.ContainsFunc(u.accesses, func(access *flow.Access) bool { return multipliesWide(access.Address) })
	name, m := u.root.Label(), Map{Root: u.root, Direction: "to"}
	base := s.pointer(u.root)
	if base == nil || !s.onlyThrough(u, base) {
		return m, fmt.Errorf("%s is reached through a pointer into its middle, or under several names", name)
	}
	if u.written() {
		m.Direction = "tofrom"
	}
	if base.Type.Kind == ast.Unknown || base.Type.Indexable() && base.Type.Elem.Innermost().Kind == ast.Unknown {
		return m, fmt.Errorf("the type of %s is in a header that was not found", name)
	}
	if !base.Type.Indexable() {

		m.Item = base
		return m, nil
	}
	if u.root.Op != flow.Object && !slices.ContainsFunc(u.accesses, s.unconditional) {
		return m, fmt.Errorf("%s is used only under a condition on line %d, so it may not exist", name, u.accesses[0].Line())
	}
	element := s.sizeOf(u.root, base.Type.Elem)
	low, length, found := s.section(u, element)
	if !found {
		return m, fmt.Errorf("the extent of %s cannot be derived (line %d): give it with \"// loopcast: array %s[LENGTH]\"", name, u.accesses[0].Line(), name)
	} else if length == nil {
		return m, nil
	}
	if u.swapped || len(low) > 0 && base.Kind != ast.Name {
		// A pointer is found on the device by its own address, so the section must start there.
		if !s.proves(low, nil) {
			return m, fmt.Errorf("%s is read before its start", name)
		}
		low, length = nil, length.Plus(low)
	}
	s.depth = 0
	lowText, lengthText := s.polynomial(low), s.polynomial(length)
	if lowText == nil || lengthText == nil {
		return m, fmt.Errorf("the extent of %s cannot be written before line %d", name, s.loops[0].Line())
	}
	m.Item = &ast.Node{Kind: ast.Section, Type: base.Type.Elem, Kids: []*ast.Node{base, lowText, lengthText}}

	m.Implicit = len(low) == 0 && base.Kind == ast.Name && base.Type.Kind == ast.Pointer
	if m.Direction == "tofrom" && !u.swapped && s.overwrites(u, low.Times(element), length.Times(element)) {
		m.Direction = "from"
	}
	return m, nil
}

// onlyThrough reports whether base is the only way in which the loops name a root from outside.
func (s *speller) onlyThrough(u *use, base *ast.Node) bool {
	for variable, held := range s.scope.All() {
		if held.Type.Class != flow.Address || base.Is(variable) || !s.mentioned(variable) || !slices.Contains(held.Origins(), u.root) {
			continue
		}
		if phi := s.loops[0].PhiOf(variable); phi == nil || s.exposed(phi) {
			return false
		}
	}
	return true
}

// unconditional reports whether no condition that is fixed during the loops guards an access.
func (s *speller) unconditional(access *flow.Access) bool {
	for point := access.Point; point.Loop.Depth >= s.ranger.scope.Depth; point = point.Loop.Point {
		if slices.ContainsFunc(flow.Conjuncts(point.Guard), func(test *flow.Value) bool { return !test.VariesIn(s.ranger.scope) }) {
			return false
		}
	}
	return true
}

// sizeOf is the size of one element of a root, with array lengths as they were at its declaration.
func (s *speller) sizeOf(root *flow.Value, element *ast.Type) poly.Poly {
	if element.Kind != ast.Array {
		size, known := element.Size()
		return poly.Int(size * ast.Truth(known && element.Kind != ast.Void))
	}
	if length := s.Length(element.Len); length != nil {
		return s.of(length, 0).Times(s.sizeOf(root, element.Elem))
	}
	return nil
}

// section finds the elements that a use touches. length is nil if it touches none.
func (s *speller) section(u *use, element poly.Poly) (low, length poly.Poly, found bool) {
	if len(element) == 0 {
		return nil, nil, false
	}
	var declared poly.Poly
	extent, hasExtent := s.Extent(u.root)
	if hasExtent {
		var rest poly.Poly
		declared, rest = s.of(extent.Bytes, 0).Divide(element)
		count, constant := s.resolved(declared).Constant()
		hasExtent = len(rest) == 0 && (!constant || count > 1 || extent.Stated)
	}
	whole := func() (poly.Poly, poly.Poly, bool) {
		if hasExtent && !declared.Has(s.varies) {
			s.require(declared.Shift(-1))
			return nil, declared, true
		}
		return nil, nil, false
	}
	var lows, highs []poly.Poly
	for _, access := range u.accesses {
		if !s.ranger.scope.Encloses(access.Loop) && !slices.ContainsFunc(s.loops, func(l *flow.Loop) bool { return l.Encloses(access.Loop) }) && access.Address.VariesIn(s.ranger.scope) {
			return whole()
		}
		index, exact := s.elementIndex(access, element)
		onData := dependsOnData(access.Address, s.ranger.scope)
		if !exact || onData && hasExtent {
			return whole()
		}
		least, greatest, reached, bounded := s.bounds(index, s.reaching(access))
		// Data may be what keeps such an access in bounds.
		doubtful := onData || s.guardedByData(access)
		if !bounded || reached && doubtful && (!s.proves(least, nil) || hasExtent && s.proves(greatest, declared)) {
			return whole()
		} else if reached {
			lows, highs = append(lows, least), append(highs, greatest)
		}
	}
	if len(lows) == 0 {
		return nil, nil, true
	}
	low = s.extreme(flow.Min, lows)
	length = s.extreme(flow.Max, highs).Minus(low).Shift(1)
	if s.polynomial(low) == nil || s.polynomial(length) == nil {
		return whole()
	}
	s.require(length.Shift(-1))
	return low, length, true
}

// elementIndex is the element of its root in which an access falls.
func (s *speller) elementIndex(access *flow.Access, element poly.Poly) (poly.Poly, bool) {
	address := access.Address
	for v := address; v.Op == flow.Member || v.Op == flow.Offset; v = v.Args[0] {
		if v.Op == flow.Member || v.Dim != nil && !s.plainlyOutside(v.Args[1], v.Dim, access.Loop) {
			address = v.Args[0]
		} else if v.Dim != nil {
			return nil, false
		}
	}
	index, rest := s.offset(address, 0).Divide(element)
	bytes := s.of(access.Bytes, 0)
	if address != access.Address || len(rest) == 0 && s.proves(element, bytes) {
		return index, len(rest) == 0
	}
	return index, s.impossible(poly.Or(poly.Above(nil, rest), poly.Above(rest.Plus(bytes), element)), s.reaching(access), s.context())
}

// dependsOnData reports whether a value uses memory that is read as l runs.
func dependsOnData(v *flow.Value, l *flow.Loop) bool {
	seen := map[*flow.Value]bool{}
	var search func(v *flow.Value) bool
	search = func(v *flow.Value) bool {
		if seen[v] || !v.VariesIn(l) || v.Op == flow.Phi && v.Type.Class == flow.Address && v.Step == nil {
			return false
		}
		seen[v] = true
		return v.Op == flow.Load || v.Op == flow.Input || v.Op == flow.ExitCount || slices.ContainsFunc(v.Args, search)
	}
	return search(v)
}

func (s *speller) guardedByData(access *flow.Access) bool {
	scope := s.ranger.scope
	for point := access.Point; point.Loop.Depth >= scope.Depth; point = point.Loop.Point {
		if dependsOnData(point.Guard, scope) || dependsOnData(point.Loop.Cond, scope) || len(point.Loop.Exits) > 0 {
			return true
		}
	}
	return false
}

// overwrites reports whether the loops write every byte of a section before they read any.
func (s *speller) overwrites(u *use, start, bytes poly.Poly) bool {
	outer := s.loops[0].Parent()
	complete := slices.ContainsFunc(s.definiteStores(u.root, u.accesses, int(^uint(0)>>1)), func(b block) bool {
		b, dense := s.widen(b, outer)
		return dense && b.at.Guard == s.loops[0].Guard && b.start.Equal(start) && b.length.Equal(bytes) &&
			!slices.ContainsFunc(b.counts, func(count poly.Poly) bool { return !s.proves(count, poly.Int(1)) })
	})
	return complete && !slices.ContainsFunc(u.accesses, func(load *flow.Access) bool {
		return !load.Store && !s.covered(load, u.accesses, outer, s.context())
	})
}

// HostUses names something that code within the loops, but outside the kernels,
// needs of the kernels' data, so that the data cannot stay on the device. It returns "" if nothing does.
func (a *Analysis) HostUses(around, kernels []*flow.Loop, roots []DeviceRoot) string {
	onHost := func(p flow.Point) bool {
		return !slices.ContainsFunc(kernels, func(k *flow.Loop) bool { return k.Encloses(p.Loop) || k.Node.Span.Contains(p.Node.Span) })
	}
	for _, l := range around {
		if len(l.Exits) > 0 && slices.ContainsFunc(l.Exits, func(e flow.Exit) bool { return e.Node.Kind != ast.Break }) {
			return fmt.Sprintf("a jump leaves the loop on line %d", l.Line())
		}
		for _, call := range l.Calls {
			if call.Hazard != "" && onHost(call.Point) && (call.Library == nil || slices.ContainsFunc(call.Args, isDataPointer)) {
				return fmt.Sprintf("%s (line %d)", call.Hazard, call.Line())
			}
		}
		for _, access := range l.Accesses {
			for _, m := range roots {
				if onHost(access.Point) && (access.Store || m.Written) && a.relate(access.Address, m.Root, nil).kind != apart {
					return fmt.Sprintf("the host uses %s on line %d", describe(access), access.Line())
				}
			}
		}
	}
	return ""
}

func isDataPointer(v *flow.Value) bool {
	return v.Type.Class == flow.Address && len(v.Root().Targets) > 0
}
