package deps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Data is the memory that offloaded loops need.
type Data struct {
	Sections []Section
	// Incomplete is set if some memory has no section.
	Incomplete bool
	// WhenRunning lists tests that pass when every loop runs. Otherwise a length may be negative, and the loops must stay on the host.
	WhenRunning []*ast.Node
	// MayTrap is set if the sections cannot even be evaluated unless those tests pass.
	MayTrap    bool
	Conditions Conditions
}

// Section is one array, or part of one.
type Section struct {
	Root *flow.Value
	Item *ast.Node
	// Read is set if the device needs the host's values, and Written if the host needs the device's.
	Read, Written bool
	// Implicit is set if a kernel inside a data region finds the item without naming it again.
	Implicit bool

	covers *reach
}

// DeviceRoot is memory that kernels use.
type DeviceRoot struct {
	Root    *flow.Value
	Written bool
}

// DeviceRoots lists the memory that kernels within the program's loops use. The conditions say what keeps a device from it.
func (a *Analysis) DeviceRoots(kernels []*flow.Loop) (roots []DeviceRoot, blockers Conditions) {
	uses, blockers := a.deviceUses(kernels)
	for _, u := range uses {
		roots = append(roots, DeviceRoot{u.root, u.written()})
	}
	return roots, blockers
}

func blocker(format string, args ...any) Condition {
	return Condition{Kind: Unchecked, Text: fmt.Sprintf(format, args...)}
}

func (a *Analysis) deviceUses(kernels []*flow.Loop) (uses []*use, blockers Conditions) {
	top := a.Tops()[0]
	known := map[*flow.Value]*use{}
	for _, kernel := range kernels {
		v := a.Verdict(kernel)
		for _, access := range kernel.Accesses {
			root := access.Address.Root()
			private := root.Op == flow.Object && slices.Contains(slices.Concat(v.Private, v.FirstPrivate), root.Var)
			// A container's pointer and size are read on the host.
			onHost := !access.Store && access.Via == nil && access.Node.ReadsContainer()
			if fresh(root, kernel) || access.Guard.Is(0) || private || onHost {
				continue
			}
			origins := []*flow.Value{root}
			if isChoice(root) {
				origins = root.Origins()
			}
			moves := func(origin *flow.Value) bool { return origin.VariesIn(top) || fresh(origin, top) }
			if slices.ContainsFunc(origins, moves) || root.VariesIn(kernel) || !startsAtOrigins(root, map[*flow.Value]bool{}) {
				blockers = blockers.With(blocker("%s is one block at a fixed address, since map cannot follow it from pointer to pointer", root.Label()))
				continue
			}
			for _, origin := range origins {
				if known[origin] == nil {
					known[origin] = &use{root: origin}
					uses = append(uses, known[origin])
				}
				u := known[origin]
				u.accesses, u.swapped = append(u.accesses, access), u.swapped || origin != root
			}
		}
	}
	for _, u := range uses {
		if t := pointeeOf(u.root); isObjectItself(u.root) && t.Layout.Inexact ||
			isVariable(u.root) && u.root.Var.Type.Kind == ast.Record && u.root.Var.Type.Layout.Constructed {
			blockers = blockers.With(
				blocker("what the loop uses of %s is copied to plain variables, since not every compiler can map such an object", u.root.Label()),
			)
		}
	}
	var first *use
	for _, u := range uses {
		if u.root.Op != flow.Load || isElements(u.root) && !slices.ContainsFunc(u.accesses, func(access *flow.Access) bool { return access.Via != nil }) {
			continue
		}
		record := recordOf(u.root.Args[0])
		holder := known[record]
		// Given members of two records, Clang 19 attaches some to the wrong one.
		first = cmp.Or(first, holder)
		// GCC 12 takes no member that is a reference, and follows none of an object that is.
		if record == u.root.Args[0] || u.root.Args[0].Field.Type.Reference || isObjectItself(record) || holder == nil || holder != first || record.Op == flow.Load ||
			holder.written() {
			blockers = blockers.With(blocker("%s is copied to a plain pointer before the loop, since map cannot follow it", u.root.Label()))
		}
	}
	return uses, blockers
}

// isObjectItself reports whether a root is this, or a reference to a record.
func isObjectItself(root *flow.Value) bool {
	return root.Op == flow.Input && root.Var != nil && (root.Var.Type.Reference || root.Var.Name == "this") && pointeeOf(root).Kind == ast.Record
}

// isElements reports whether a root is what a container's data() gives.
func isElements(root *flow.Value) bool {
	return root.Op == flow.Load && root.Args[0].Op == flow.Member && root.Args[0].Field.Getter == "data()"
}

// Data works out the sections for kernels within the program's loops, to be mapped just before those.
func (a *Analysis) Data(kernels []*flow.Loop) *Data {
	uses, blockers := a.deviceUses(kernels)
	data := &Data{Conditions: blockers, Incomplete: len(blockers) > 0}
	s := a.newSpeller(a.Tops())
	s.requireAllRun(s.loops)
	inDataRegion := len(s.loops) > 1 || kernels[0] != s.loops[0]
	// A record must be on the device before the pointers in it can be set there.
	slices.SortStableFunc(uses, func(x, y *use) int { return int(ast.Truth(x.root.Op == flow.Load) - ast.Truth(y.root.Op == flow.Load)) })
	for _, u := range uses {
		section, conditions := s.sectionOf(u)
		data.Conditions = data.Conditions.With(conditions...)
		if section.Item != nil {
			data.Sections = append(data.Sections, section)
		} else if len(conditions) > 0 {
			data.Incomplete = true
		} else if s.nullTest(u.root) != nil {
			const text = "%s is used, and not only compared with null, since a pointer without a section is null on the device"
			data.Conditions, data.Incomplete = data.Conditions.With(blocker(text, u.root.Label())), true
		}
		if inDataRegion && section.Item != nil && followsRecordPointer(section.Item) && !isElements(u.root) {
			const text = "%s is copied to a plain pointer before the loop, since GCC 12 cannot keep it in a data region"
			data.Conditions, data.Incomplete = data.Conditions.With(blocker(text, u.root.Label())), true
		}
	}
	if store := a.containerChange(); inDataRegion && store != nil {
		data.Conditions, data.Incomplete = data.Conditions.With(blocker("line %d leaves each container its size and its elements' place", store.Line())), true
	}
	s.writeGuard(data)
	data.Conditions = data.Conditions.With(s.separation(data.Sections)...)
	return data
}

// containerChange finds an access which shows that a container's pointer or size may not stay as it is before the loops.
func (a *Analysis) containerChange() *flow.Access {
	for _, access := range a.Accesses {
		isGetter := access.Address.Op == flow.Member && access.Address.Field.Getter != ""
		if isGetter && (access.Store || slices.ContainsFunc(a.Tops(), access.Value.VariesIn)) {
			return access
		}
	}
	return nil
}

// separation asks that no two sections meet, even in elements that the loops leave alone.
func (s *speller) separation(sections []Section) (conditions Conditions) {
	if len(sections)*(len(sections)-1)/2 > maxPairs {
		return Conditions{{Kind: Separate, Text: fmt.Sprintf("none of the %d arrays overlap", len(sections))}}
	}
	s.narrow = false
	for i, section := range sections {
		for _, other := range sections[:i] {
			owned := section.Root.Owner() != nil || other.Root.Owner() != nil
			if r := s.relate(other.Root, section.Root, nil); owned && r.kind == apart && len(r.conditions) == 0 {
				continue
			} else if section.Root.Op == flow.Object && other.Root.Op == flow.Object {
				continue
			}
			c := disjoint(other.Root, section.Root)
			first, second := other.covers, section.covers
			if c.Roots[0] != other.Root {
				first, second = second, first
			}
			s.begin()
			c.Kind, c.NeedsOriginal, c.written = Separate, true, s.unlessNull(s.apart(first, second), c.Roots)
			conditions = append(conditions, c)
		}
	}
	return conditions
}

func followsRecordPointer(item *ast.Node) bool {
	return item.Kind == ast.Section && item.Kids[0].Any(func(n *ast.Node) bool {
		return n.Kind == ast.Member && (n.Op == "->" || n.Kids[0].Type.Const) || n.Kind == ast.Deref || n.Kind == ast.Index
	})
}

func (s *speller) writeGuard(data *Data) {
	line := s.loops[0].Line()
	if s.impossible(s.facts()) {
		data.Conditions = data.Conditions.With(blocker("every loop under line %d runs, so that its sections can be worked out", line))
		return
	}
	tests, mayTrap := s.prerequisites, len(s.prerequisites) > 0
	for _, condition := range s.conditions {
		s.begin()
		s.narrow = false
		test := s.condition(condition)
		tests = append(append(tests, s.prerequisites...), test)
	}
	if slices.Contains(tests, nil) {
		data.Conditions = data.Conditions.With(blocker("the bounds of the loops under line %d can be written before it", line))
		return
	}
	data.WhenRunning, data.MayTrap = tests, mayTrap
}

// multipliesWide reports whether a subscript may hold a 64-bit product. It looks only so deep.
func multipliesWide(v *flow.Value, depth int) bool {
	inside := func(i int) bool { return multipliesWide(v.Args[i], depth-1) }
	switch {
	case depth == 0:
		return true
	case v.Op == flow.Offset:
		return inside(0) || inside(1)
	case v.Op == flow.Convert || v.Op == flow.Wrap:
		return v.Args[0].Type.Bytes == 8 && inside(0)
	case v.Op == flow.Add || v.Op == flow.Sub || v.Op == flow.Mul:
		return v.Type.Bytes == 8 && (v.Op == flow.Mul || inside(0) || inside(1))
	}
	return v.Op == flow.Phi && v.Type.Bytes == 8 && v.Step != nil
}

// sectionOf writes a use as an item of a map clause. It has no Item if it cannot be written, or is never reached.
func (s *speller) sectionOf(u *use) (Section, []Condition) {
	name, section := u.root.Label(), Section{Root: u.root, Read: true, Written: u.written()}
	base := s.pointer(u.root)
	switch {
	case base == nil || !s.onlyThrough(u, base):
		return section, []Condition{blocker("%s is reached by one name only, and from its start", name)}
	case !knownElements(base.Type):
		return section, []Condition{blocker("the header that gives the type of %s is found", name)}
	case isVariable(u.root):
		section.Item, section.covers = base, &reach{base: base, end: poly.Int(1), scalar: true}
		return section, nil
	}
	element := s.sizeOf(base.Type.Elem)
	absent := s.nullTest(u.root)
	if absent != nil {
		s.present = s.holds(absent, false, 0)
	}
	low, length, conditions := s.bestRange(u, element)
	s.present = poly.Formula{}
	if length == nil {
		return section, conditions
	}
	if u.swapped || absent != nil || len(low) > 0 && base.Kind != ast.Name {
		// A pointer is found on the device by its own address, so the section must start there.
		if !s.proves(low, nil) {
			return section, []Condition{blocker("%s is not used before its start", name)}
		}
		low, length = nil, length.Plus(low)
	}
	if base.Var != nil && base.Var.Bound != nil && s.isConstantInEachBuild(low) && !s.neverNegative(low) {
		// Clang rejects such a section of a parameter that is declared as an array.
		return section, []Condition{blocker("%s is not used before its start", name)}
	}
	// The loops themselves compute the last subscript, so its products fit their types.
	s.depth = 0
	s.narrow = !slices.ContainsFunc(u.accesses, func(access *flow.Access) bool {
		return multipliesWide(access.Address, 12) || dependsOnData(access.Address, s.ranger.scope)
	})
	lowText, lengthText := s.expression(low), s.expression(length)
	if lowText == nil || lengthText == nil {
		return section, []Condition{blocker("the extent of %s can be written before line %d", name, s.loops[0].Line())}
	}
	if absent != nil {
		lengthText = ast.NewBinary("*", ast.NewBinary("!=", base, ast.NewInt(0)), lengthText)
	}
	section.Item = &ast.Node{Kind: ast.Section, Type: base.Type.Elem, Kids: []*ast.Node{base, lowText, lengthText}}
	section.covers = &reach{base: base, first: low, end: low.Plus(length)}
	section.Implicit = len(low) == 0 && base.Kind == ast.Name && base.Type.Kind == ast.Pointer
	section.Read = !section.Written || u.swapped || !s.overwrites(u, low.Times(element), length.Times(element))
	return section, conditions
}

// onlyThrough reports whether base is the only way in which the loops name a root from outside.
func (s *speller) onlyThrough(u *use, base *ast.Node) bool {
	for variable, held := range s.scope.All() {
		if held.Type.Class != flow.Address || base.Is(variable) || !slices.Contains(held.Origins(), u.root) || !s.mentioned(variable) {
			continue
		}
		if phi := s.loops[0].PhiOf(variable); phi == nil || s.Carried(phi) {
			return false
		}
	}
	return true
}

// bestRange finds elements that cover a use and certainly exist: those that it touches, or else the whole array.
// Failing that, it gives the likeliest on a condition. The length is nil if there are none.
func (s *speller) bestRange(u *use, element poly.Poly) (low, length poly.Poly, conditions []Condition) {
	name, line := u.root.Label(), u.accesses[0].Line()
	unknown := blocker("the extent of %s, used on line %d, is known", name, line)
	unknown.Remedy = fmt.Sprintf(`give it with "// loopcast: array %s[LENGTH]"`, name)
	if len(element) == 0 {
		return nil, nil, []Condition{unknown}
	}
	low, length, bounded, certain := s.touchedRange(u, element)
	declared, extent := s.declaredLength(u.root, element)
	whole := declared != nil && s.writable(declared)
	switch {
	case bounded && length == nil:
		return nil, nil, nil
	case bounded && whole && !extent.Hint && (s.chooses(low, length) || s.plainlyBeyond(low, length, declared)):
		low, length = nil, declared
	case bounded && (certain || whole && !extent.Hint && s.proves(low, nil) && s.proves(declared, low.Plus(length))):
	case whole && !extent.Hint:
		low, length = nil, declared
	case whole:
		low, length, conditions = nil, declared, []Condition{unknown}
		conditions[0].Text = fmt.Sprintf("%s is as long as its declaration says, which binds no caller", name)
		conditions[0].Remedy = fmt.Sprintf(`say "// loopcast: array %s[%s]"`, name, s.describe(declared))
	case bounded:
		conditions = []Condition{unknown}
		conditions[0].Text = fmt.Sprintf("%s has every element that line %d may use, even where a test keeps it from them", name, line)
	default:
		return nil, nil, []Condition{unknown}
	}
	s.require(length.Shift(-1))
	if s.isConstantInEachBuild(length) && !s.neverNegative(length) {
		length = s.derive(flow.Max, length, nil) // compilers reject a negative length even where it is never reached
	}
	return low, length, conditions
}

// plainlyBeyond reports whether a compiler could see, in some build, that a section is not within its array.
func (s *speller) plainlyBeyond(low, length, declared poly.Poly) bool {
	outside := func(room poly.Poly) bool { return s.isConstantInEachBuild(room) && !s.neverNegative(room) }
	return slices.ContainsFunc([]poly.Poly{low, declared.Minus(low), declared.Minus(length), declared.Minus(low).Minus(length)}, outside)
}

func (s *speller) isConstantInEachBuild(p poly.Poly) bool {
	return !s.resolved(p).Has(func(atom poly.Atom) bool {
		if d, found := s.derived[atom]; found {
			return !s.isConstantInEachBuild(d.x) || !s.isConstantInEachBuild(d.y)
		}
		v := s.valueOf(atom)
		if v == nil {
			return true
		}
		_, constant := (&flow.Algebra{Resolve: true, Pin: true}).Of(v).Constant()
		return !constant
	})
}

// neverNegative takes a macro that gives a size not to be negative itself.
func (s *speller) neverNegative(p poly.Poly) bool {
	return !slices.ContainsFunc(s.resolved(p), func(t poly.Term) bool { return t.Coef < 0 })
}

// touchedRange bounds the elements that a use may touch, and says whether it is certain to touch both ends.
func (s *speller) touchedRange(u *use, element poly.Poly) (low, length poly.Poly, bounded, certain bool) {
	var lows, highs []poly.Poly
	var touches []touch
	for _, access := range u.accesses {
		first, last, exact := s.elementsOf(access, element)
		if !exact {
			return nil, nil, false, false
		}
		facts := s.reaching(access.Point)
		least, greatest, reached, found := s.bounds(first, facts)
		if found && reached && !first.Equal(last) {
			_, greatest, reached, found = s.bounds(last, facts)
		}
		if !found {
			return nil, nil, false, false
		} else if reached {
			lows, highs, touches = append(lows, least), append(highs, greatest), append(touches, touch{access, first, last})
		}
	}
	if len(lows) == 0 {
		return nil, nil, true, true
	}
	lows, highs = s.contenders(flow.Min, lows), s.contenders(flow.Max, highs)
	low = s.extreme(flow.Min, lows)
	length = s.extreme(flow.Max, highs).Minus(low).Shift(1)
	if !s.writable(low, length) {
		return nil, nil, false, false
	}
	// A pointer's own element, and all between it and one that is touched, belong to one array.
	unsureLow := func(x poly.Poly) bool { return !s.proves(x, nil) && !s.attained(touches, x, false) }
	unsureHigh := func(x poly.Poly) bool { return !s.attained(touches, x, true) }
	certain = !slices.ContainsFunc(lows, unsureLow) && !slices.ContainsFunc(highs, unsureHigh)
	return low, length, true, certain && (!u.swapped || s.touchedBeforeSwaps(u, touches, highs))
}

// touchedBeforeSwaps reports whether a root that is exchanged with others is used to its end in the first round, under its own name.
func (s *speller) touchedBeforeSwaps(u *use, touches []touch, highs []poly.Poly) bool {
	own := slices.DeleteFunc(slices.Clone(touches), func(t touch) bool {
		root := t.access.Address.Root()
		return root != u.root && (root.Op != flow.Phi || root.Args[0] != u.root || t.last.Mentions(s.prover.atom(root.Loop.Counter, 0)))
	})
	if !slices.ContainsFunc(highs, func(x poly.Poly) bool { return !s.attained(own, x, true) }) {
		return true
	}
	// In a second round it takes its partner's place.
	for _, t := range touches {
		root := t.access.Address.Root()
		if root.Op != flow.Phi || len(root.Loop.Limits) != 1 || !root.Loop.Limits[0].Step.Is(1) || t.last.Mentions(s.prover.atom(root.Loop.Counter, 0)) {
			return false
		}
		next := root.Args[1]
		if root.Args[0] != u.root && (next.Op != flow.Phi || next.Loop != root.Loop || next.Args[0] != u.root) {
			return false
		}
		s.require(s.of(root.Loop.Limits[0].Gap, 0).Shift(-2))
	}
	return true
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

// overwrites reports whether the loops write every byte of a section before they read any.
func (s *speller) overwrites(u *use, start, bytes poly.Poly) bool {
	outer := s.loops[0].Parent()
	complete := slices.ContainsFunc(s.definiteStores(u.root, u.accesses, anyTime), func(b block) bool {
		b, dense := s.widen(b, outer)
		return dense && b.at.Guard == s.loops[0].Guard && b.start.Equal(start) && b.length.Equal(bytes) &&
			!slices.ContainsFunc(b.counts, func(count poly.Poly) bool { return !s.proves(count, poly.Int(1)) })
	})
	return complete && !slices.ContainsFunc(u.accesses, func(load *flow.Access) bool {
		return !load.Store && !s.covered(load, u.accesses, outer, s.facts())
	})
}

// HostUses names something that the program's code outside the kernels needs of their
// data, so that the data cannot stay on the device. It returns "" if nothing does.
// The conditions keep the host's other memory apart from that data.
func (a *Analysis) HostUses(kernels []*flow.Loop, roots []DeviceRoot) (why string, conditions Conditions) {
	onDevice := map[*flow.Point]bool{}
	for _, k := range kernels {
		for _, access := range k.Accesses {
			onDevice[&access.Point] = true
		}
		for _, call := range k.Calls {
			onDevice[&call.Point] = true
		}
	}
	for _, l := range a.Tops() {
		if slices.ContainsFunc(l.Exits, func(e flow.Exit) bool { return e.Node.Kind != ast.Break }) {
			return fmt.Sprintf("a jump leaves the loop on line %d", l.Line()), nil
		}
	}
	for _, call := range a.Calls {
		if call.Hazard != "" && !onDevice[&call.Point] && (call.Library == nil || slices.ContainsFunc(call.Args, isDataPointer)) {
			return fmt.Sprintf("%s (line %d)", call.Hazard, call.Line()), nil
		}
	}
	// The host may evaluate a kernel's header too.
	inHeaders := rootsInHeaders(kernels...)
	for _, access := range a.Accesses {
		onHost := !onDevice[&access.Point]
		if !onHost && !inHeaders[access.Address.Root()] {
			continue
		}
		for _, m := range roots {
			if !m.Written && !(onHost && access.Store) {
				continue
			}
			r := a.relate(access.Address, m.Root, nil)
			if r.kind != apart {
				return fmt.Sprintf("the host uses %s on line %d", Describe(access), access.Line()), nil
			}
			conditions = conditions.With(r.conditions...)
		}
	}
	return "", conditions
}

func isDataPointer(v *flow.Value) bool {
	return v.Type.Class == flow.Address && (v.Root().Op != flow.Object || len(v.Root().Targets) > 0)
}
