package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// What follows is about single values that a pointer may or may not reach: a member
// such as m->n, a variable whose address is taken, and a global that another file can name.

// mayReadAs reports whether C lets what is stored as one type be read as another.
func (a *Analysis) mayReadAs(stored, read *ast.Type) bool {
	plain := func(t *ast.Type) bool {
		scalar := t.Kind == ast.Int && t.Bytes > 1 || t.Kind == ast.Float || t.Kind == ast.Pointer
		return scalar && t.Variance == ast.Invariant
	}
	return a.Code.Dialect.PunsTypes || !plain(stored) || !plain(read) || stored.Kind == read.Kind && stored.Bytes == read.Bytes
}

// typeOfAccess is the type as which an access treats its memory. It is char for bytes that a library function moves.
func typeOfAccess(access *flow.Access) *ast.Type {
	n := access.Node
	if n.Target() != nil {
		n = n.Target()
	}
	if access.Value.Type.Class == flow.Bulk || n.Kind == ast.Call || n.Kind == ast.Member && n.Field.Overlaid {
		return ast.CharType
	}
	return n.Type
}

// differInType reports whether one of two uses cannot be changed by the other, whatever their addresses.
func (s *search) differInType(x, y *use) bool {
	return s.Exact() && (s.unaffected(x, y) || s.unaffected(y, x) || s.isSingle(x.root) && s.walks(y, s.scope) || s.isSingle(y.root) && s.walks(x, s.scope))
}

// unaffected reports whether a use only reads fixed places, again and again, as types that another's stores do not have.
func (s *search) unaffected(reader, writer *use) bool {
	for _, load := range reader.accesses {
		if load.Store || load.Address.VariesIn(s.scope) {
			return false
		}
		if slices.ContainsFunc(writer.accesses, func(store *flow.Access) bool {
			return store.Store && s.mayReadAs(typeOfAccess(store), typeOfAccess(load))
		}) {
			return false
		}
	}
	return true
}

func (a *Analysis) isSingle(root *flow.Value) bool {
	return isVariable(root) && !root.Var.Type.Aggregate()
}

// walks reports whether every iteration of a loop uses another element of an array, so that it is no single variable.
func (a *Analysis) walks(u *use, l *flow.Loop) bool {
	algebra := &flow.Algebra{ExpandFrom: 1, Resolve: true}
	return slices.ContainsFunc(u.accesses, func(access *flow.Access) bool {
		if u.root.VariesIn(l) || typeOfAccess(access).Bytes == 1 {
			return false
		}
		moves := false
		for point := access.Point; l.Encloses(point.Loop); point = point.Loop.Point {
			if !point.Guard.Is(1) || len(point.Loop.Exits) > 0 || point.Loop.Trips == nil || point.Loop != l && point.Loop.Trips.VariesIn(l) {
				return false
			}
			stride, _ := a.StrideAlong(access, point.Loop, algebra)
			moves = moves || stride == flow.UnitStride || stride == flow.ConstantStride
		}
		return moves
	})
}

// checkExposed finds the pointers that may reach a scalar which the program follows as if none could.
func (a *Analysis) checkExposed(l *flow.Loop, v *Verdict) {
	if !a.Exact() {
		return
	}
	code := []*ast.Node{l.Node}
	for _, callee := range a.Code.Callees(l.Node) {
		code = append(code, callee.Def)
	}
	var exposed []*ast.Var
	for n := range ast.Within(code...) {
		if n.Kind == ast.Name && a.Exposed(n.Var) {
			exposed = appendNew(exposed, n.Var)
		}
	}
	if len(exposed) == 0 {
		return
	}
	for _, u := range byRoot(distinctAccesses(l)) {
		if u.root.Op == flow.Object || a.walks(u, l) {
			continue
		}
		for _, variable := range exposed {
			if slices.ContainsFunc(u.accesses, func(access *flow.Access) bool {
				changes := access.Store || l.PhiOf(variable) != nil
				inRecord := access.Address.Op == flow.Member || access.Address.Op == flow.Offset && access.Address.Dim != nil
				return changes && !inRecord && a.mayReadAs(typeOfAccess(access), variable.Type)
			}) {
				object := &flow.Value{Op: flow.Object, Var: variable}
				text := fmt.Sprintf("%s does not point to %s", u.root.Label(), variable.Name)
				v.Conditions = v.Conditions.With(Condition{Kind: Disjoint, Text: text, Roots: []*flow.Value{u.root, object}, NeedsOriginal: true})
			}
		}
	}
}

// Steady gives what keeps a detailed program's stores from the sizes and pointers that it takes to stay as they are.
// The verdict on its outermost loop includes that, but one on a loop further in does not.
func (a *Analysis) Steady() Conditions {
	s := a.newSearch(a.Loops[1], nil)
	uses := byRoot(a.Accesses)
	for _, reader := range uses {
		steers := slices.ContainsFunc(reader.accesses, func(load *flow.Access) bool {
			class := load.Value.Type.Class
			return !load.Store && (class == flow.Integer || class == flow.Address) && !load.Value.VariesIn(load.Loop)
		})
		for _, writer := range uses {
			if steers && writer.written() && !fresh(writer.root, s.scope) && !fresh(reader.root, s.scope) && !s.differInType(reader, writer) {
				s.rely(a.relate(reader.root, writer.root, nil).conditions, uses)
			}
		}
	}
	return s.conditions
}
