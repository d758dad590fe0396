package deps

import (
	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// A container's block is its own, so two blocks are one only if their containers are.

// ownerOf is the address of the member that owns a root's block, or nil. A proof needs that nothing has changed the member.
func (a *Analysis) ownerOf(root *flow.Value) *flow.Value {
	if a.Exact() && root.Version > 0 {
		return nil
	}
	return root.Owner()
}

func (a *Analysis) relateBlocks(x, y *flow.Value, scope *flow.Loop) relation {
	from, other := x.Owner(), y.Owner()
	if differentContainers(from, other) {
		return relation{kind: apart}
	}
	owners, algebra := a.relate(from, other, scope), flow.Algebra{Resolve: true}
	distance, constant := algebra.Of(from).Minus(algebra.Of(other)).Constant()
	steady := scope == nil || !from.VariesIn(scope)
	switch {
	case owners.kind == apart:
		return owners
	case owners.kind == same && constant && distance != 0 && steady:
		return relation{kind: apart}
	case owners.kind == tangled || x.Version != y.Version && a.Places(from).Overlaps(a.Places(other)):
		return mayOverlap(x, y, "")
	}
	return relation{kind: rows, conditions: owners.conditions}
}

// differentContainers reports whether two owners differ in their elements, or are different members of the records around them.
func differentContainers(x, y *flow.Value) bool {
	if a, b := x.Field.Type.Elem, y.Field.Type.Elem; a.Variance == ast.Invariant && b.Variance == ast.Invariant && (a.Kind != b.Kind || a.Bytes != b.Bytes) {
		return true
	}
	x, y = containerOf(x), containerOf(y)
	return x.Op == flow.Member && y.Op == flow.Member && !x.Field.Overlaid && !y.Field.Overlaid && x.Field.Name != y.Field.Name
}

func containerOf(owner *flow.Value) *flow.Value {
	container := owner.Args[0]
	for container.Op == flow.Member && container.Field.Base {
		container = container.Args[0]
	}
	return container
}

// liesOutside reports whether a root cannot be in a container's block: it is a variable, or holds the container, or is a record with pointers where the block has numbers.
func (a *Analysis) liesOutside(block, root *flow.Value) bool {
	owner := a.ownerOf(block)
	if owner == nil {
		return false
	}
	element, pointee := owner.Field.Type.Elem, pointeeOf(root)
	numbers := element.Kind == ast.Float || element.Kind == ast.Int && element.Bytes > 1
	if numbers && pointee.Kind == ast.Record && pointee.Layout.Complete && pointee.HoldsPointer() && !a.Code.Dialect.PunsTypes {
		return true
	}
	return root.Op == flow.Object && root.Var != nil || holds(root, block)
}

// holds reports whether a root owns a block, however many containers lie between.
func holds(root, block *flow.Value) bool {
	owner := block.Owner()
	return owner != nil && (owner.Root() == root || holds(root, owner.Root()))
}

// pointeeOf is the type that a root is declared to point to.
func pointeeOf(root *flow.Value) *ast.Type {
	switch {
	case root.Op == flow.Input && root.Var != nil:
		return root.Var.Type.Target()
	case root.Op == flow.Load && root.Args[0].Op == flow.Member:
		return root.Args[0].Field.Type.Target()
	}
	return ast.UnknownType
}

// distinctObjects writes a test that two references are to different objects of one class, or returns nil.
func (s *speller) distinctObjects(roots []*flow.Value) *ast.Node {
	var addresses [2]*ast.Node
	for i, root := range roots {
		name := s.pointer(root)
		if root.Op != flow.Input || name == nil || !name.IsReference() && name.Var.Name != "this" || name.Type.Elem.Kind != ast.Record {
			return nil
		}
		// Pointer arithmetic could reach its neighbours.
		for _, access := range s.accessesThrough(root) {
			if address := access.Address; address.Root() != root || !withinRecord(address) {
				return nil
			}
		}
		addresses[i] = name
	}
	if addresses[0].Type.Elem.Layout != addresses[1].Type.Elem.Layout {
		return nil
	}
	return ast.NewBinary("!=", addresses[0], addresses[1])
}

func withinRecord(address *flow.Value) bool {
	for selectsPart(address) {
		address = address.Args[0]
	}
	return address.Root() == address
}
