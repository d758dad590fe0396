package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// reach is the elements of a root that the loops may touch, from first up to but not including end.
type reach struct {
	base       *ast.Node
	first, end poly.Poly
	// scalar is set if base is itself the one element.
	scalar bool
	// given holds the terms that must not be negative for that to be so.
	given []poly.Poly
}

// disjointness writes a test that the loops' ranges of two roots do not meet, or returns nil.
func (s *speller) disjointness(c Condition) *ast.Node {
	if test := s.distinctObjects(c.Roots); test != nil {
		return test
	}
	var reaches [2]*reach
	for i, root := range c.Roots {
		if root.VariesIn(s.ranger.scope) {
			return nil
		}
		reaches[i] = s.reachOf(root)
		if reaches[i] != nil && slices.ContainsFunc(c.reduced, func(u Update) bool { return u.Root == root && u.spansArray() }) {
			base := reaches[i].base
			reaches[i] = s.wholeReach(root, base, s.sizeOf(base.Type.Elem))
		}
		if reaches[i] == nil {
			return nil
		}
	}
	return s.unlessNull(s.apart(reaches[0], reaches[1]), c.Roots)
}

func (s *speller) apart(x, y *reach) *ast.Node {
	for _, term := range slices.Concat(x.given, y.given) {
		s.first(s.condition(term))
	}
	sameType := !x.scalar && !y.scalar && comparablePointers(x.base.Type, y.base.Type)
	var ways []*ast.Node
	for _, pair := range [][2]*reach{{x, y}, {y, x}} {
		end, start := s.address(pair[0], pair[0].end, sameType), s.address(pair[1], pair[1].first, sameType)
		if end == nil || start == nil {
			return nil
		}
		ways = append(ways, ast.NewBinary("<=", end, start))
	}
	return ast.NewBinary("||", ways[0], ways[1])
}

// comparablePointers reports whether pointers into two arrays can be compared without a cast, in any build.
func comparablePointers(x, y *ast.Type) bool {
	a, b := x.Elem, y.Elem
	settled := a.Variance == ast.Invariant && b.Variance == ast.Invariant && !a.Enum && !b.Enum
	// Types of one size may still differ, as long and long long do.
	unique := a.Kind == ast.Float && a.Bytes <= 8 || a.Kind == ast.Int && (a.Bytes == 4 || a.Bytes == 2 || a.Unsigned && a.Bytes == 1)
	return settled && unique && a.Kind == b.Kind && a.Bytes == b.Bytes && a.Unsigned == b.Unsigned
}

// address writes the address of an element of an array, or that of a variable or of its end.
func (s *speller) address(r *reach, index poly.Poly, bare bool) *ast.Node {
	addressOf := func(n *ast.Node) *ast.Node {
		return &ast.Node{Kind: ast.AddrOf, Type: ast.PointerTo(n.Type), Kids: []*ast.Node{n}}
	}
	base := r.base
	subscript, pointer := s.expression(index), base
	switch {
	case subscript == nil:
		return nil
	case r.scalar:
		pointer = addressOf(base)
		if len(index) > 0 {
			pointer = ast.NewBinary("+", pointer, subscript)
		}
	case len(index) > 0:
		pointer = addressOf(&ast.Node{Kind: ast.Index, Type: base.Type.Elem, Kids: []*ast.Node{base, subscript}})
	}
	if bare {
		return pointer
	}
	untyped := *ast.VoidType
	untyped.Const = pointer.Type.Elem.Innermost().Const
	return &ast.Node{Kind: ast.Cast, Type: ast.PointerTo(&untyped), Kids: []*ast.Node{pointer}}
}

// reachOf bounds the elements of a root that the loops may touch, whichever of them run. It returns nil if it cannot.
func (s *speller) reachOf(root *flow.Value) *reach {
	base := s.pointer(root)
	if root.ID == 0 && s.scope.Sees(root.Var) && !root.Var.Register {
		base = ast.NewName(root.Var) // a scalar that the program does not keep in memory
		return &reach{base: base, end: poly.Int(1), scalar: true}
	}
	switch {
	case base == nil || !knownElements(base.Type):
		return nil
	case isVariable(root):
		return &reach{base: base, end: poly.Int(1), scalar: true}
	}
	known, found := s.reaches[root]
	if !found {
		known = s.findReach(root, base)
		s.reaches[root] = known
	}
	return known
}

// isVariable reports whether a root is the address of a variable that is no array.
func isVariable(root *flow.Value) bool {
	return root.Op == flow.Object && root.Var != nil && root.Var.Type.Kind != ast.Array
}

func knownElements(t *ast.Type) bool {
	return t.Kind != ast.Unknown && (!t.Indexable() || t.Elem.Innermost().Kind != ast.Unknown)
}

func (s *speller) findReach(root *flow.Value, base *ast.Node) *reach {
	element := s.sizeOf(base.Type.Elem)
	if len(element) == 0 {
		return nil
	}
	s.conditions = nil
	var firsts, ends []poly.Poly
	var common *flow.Loop
	for _, access := range s.accessesThrough(root) {
		s.assumeReaches(access.Point)
		first, last, exact := s.elementsOf(access, element)
		var found bool
		if exact {
			first, last, found = s.extremes(access.Point, first, last)
		}
		if !found {
			return s.wholeReach(root, base, element)
		}
		firsts, ends = append(firsts, first), append(ends, last.Shift(1))
		if common == nil {
			common = access.Loop
		}
		if access.InTest && common == access.Loop {
			common = common.Parent()
		}
		for !common.Encloses(access.Loop) {
			common = common.Parent()
		}
	}
	if common == nil {
		return nil
	}
	// If the loop round all the accesses does not run, any range will do.
	s.assumeRuns(common)
	r := &reach{base: base, first: s.extreme(flow.Min, firsts), end: s.extreme(flow.Max, ends), given: s.conditions}
	writable := s.writable(r.first, r.end)
	if whole := s.wholeReach(root, base, element); !writable || whole != nil && s.chooses(r.first, r.end) {
		return whole
	}
	return r
}

// accessesThrough lists the accesses that may reach a root, if only after pointers have been exchanged.
func (s *speller) accessesThrough(root *flow.Value) []*flow.Access {
	return slices.DeleteFunc(slices.Clone(s.Accesses), func(access *flow.Access) bool {
		own := access.Address.Root()
		return access.Guard.Is(0) || own != root && !(isChoice(own) && slices.Contains(own.Origins(), root))
	})
}

func (s *speller) wholeReach(root *flow.Value, base *ast.Node, element poly.Poly) *reach {
	length, extent := s.declaredLength(root, element)
	if length == nil || extent.Hint || !s.writable(length) {
		return nil
	}
	return &reach{base: base, end: length}
}

// declaredLength is the number of elements that a declaration, an allocation or a comment gives a root, or nil.
func (s *speller) declaredLength(root *flow.Value, element poly.Poly) (poly.Poly, flow.Extent) {
	extent, known := s.Extent(root)
	if !known {
		return nil, extent
	}
	length, rest := s.of(extent.Bytes, 0).Divide(element)
	count, constant := s.resolved(length).Constant()
	if len(rest) > 0 || length.Has(s.varies) || constant && count <= 1 && extent.Hint {
		return nil, extent
	}
	return length, extent
}

// sizeOf is the size of an array's element, with lengths as they were at its declaration. It is nil if that is not known.
func (s *speller) sizeOf(element *ast.Type) poly.Poly {
	if element.Kind != ast.Array {
		size, known := element.Size()
		return poly.Int(size * ast.Truth(known && element.Kind != ast.Void))
	}
	if length := s.Length(element.Len); length != nil {
		return s.of(length, 0).Times(s.sizeOf(element.Elem))
	}
	return nil
}

// elementsOf gives the first and last elements of its root in which an access falls.
func (s *speller) elementsOf(access *flow.Access, element poly.Poly) (first, last poly.Poly, exact bool) {
	address := access.Address
	if root := address.Root(); isChoice(root) && !startsAtOrigins(root, map[*flow.Value]bool{}) {
		return nil, nil, false
	}
	for v := address; selectsPart(v); v = v.Args[0] {
		switch {
		case v.Op == flow.Member && mayRunOn(v.Field.Type):
			return nil, nil, false
		case v.Op == flow.Member || !s.plainlyOutside(v.Args[1], v.Dim, access.Loop):
			address = v.Args[0]
		default:
			return nil, nil, false
		}
	}
	index, rest := s.offset(address, 0).Divide(element)
	bytes := s.of(access.Bytes, 0)
	count, spare := bytes.Divide(element)
	_, fixedBytes := bytes.Constant()
	switch {
	case address != access.Address && fixedBytes, len(rest) == 0 && s.proves(element, bytes):
		return index, index, len(rest) == 0
	case len(rest) == 0 && len(spare) == 0 && address == access.Address:
		return index, index.Plus(count).Shift(-1), true
	}
	within := s.offset(access.Address, 0).Minus(index.Times(element))
	outside := poly.Or(poly.Above(nil, within), poly.Above(within.Plus(bytes), element))
	return index, index, s.impossible(outside, s.reaching(access.Point), s.facts())
}

// selectsPart reports whether an address is a member, or an element of a row. A pointer that is moved may leave both.
func selectsPart(address *flow.Value) bool {
	return address.Op == flow.Member || address.Op == flow.Offset && address.Dim != nil
}

// mayRunOn reports whether a member is an array that may stand for a longer one past its record's end.
func mayRunOn(member *ast.Type) bool {
	length, constant := ast.Constant(member.Len)
	return member.Kind == ast.Array && (!constant || length <= 1)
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
