package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// atom finds the name, macro or expression with which the code itself could give a value before the loops.
func (s *speller) atom(atom poly.Atom) *ast.Node {
	if d, found := s.derived[atom]; found {
		return s.operation(d.op, d.x, d.y)
	}
	v := s.valueOf(atom)
	if v == nil || v.VariesIn(s.ranger.scope) {
		return nil
	}
	if macro := s.macro(v); macro != nil {
		return macro
	}
	if name := s.holder(v); name != nil {
		return name
	}
	if c, constant := v.Constant(); constant {
		return s.polynomial(poly.Int(c))
	}
	switch {
	case v.Op == flow.Load:
		return s.loaded(v)
	case v.Op == flow.Named:
		return s.expression(s.of(v.Args[0], 0))
	case v.Op == flow.Shl && v.Type.Bytes == 8:
		if shift := s.operation(v.Op, s.of(v.Args[0], 0), s.of(v.Args[1], 0)); shift != nil {
			return ast.NewBinary("<<", asLong(shift.Kids[0]), shift.Kids[1])
		}
	case v.Op == flow.Shl && v.Type.Unsigned:
	case v.Op == flow.Min || v.Op == flow.Max || operatorSymbols[v.Op] != "":
		return s.operation(v.Op, s.of(v.Args[0], 0), s.of(v.Args[1], 0))
	}
	return nil
}

// macro gives the text of a value that is a macro or an enumerator, if that means the same before the loops.
func (s *speller) macro(v *flow.Value) *ast.Node {
	if text := s.Spelling(v); text != nil && s.inLoops(text) && s.meansTheSame(text) {
		return text
	}
	if v.Op != flow.Named && !v.IsMacro() || v.Node == nil || !s.Function.Sees(v.Name) || !s.Code.Holds(v.Node.Span) {
		return nil
	}
	for variable := range s.scope.All() {
		if variable.Name == v.Name {
			return nil
		}
	}
	if _, constant := ast.Constant(v.Node); !constant {
		return nil
	}
	return v.Node
}

func (s *speller) inLoops(n *ast.Node) bool {
	declaredInside := n.Symbol != "" && !s.Function.Sees(n.Symbol) && !s.Code.Macros[n.Symbol]
	return !declaredInside && slices.ContainsFunc(s.loops, func(l *flow.Loop) bool { return l.Node.Span.Contains(n.Span) })
}

// holder finds a variable that holds a value, or that differs from it by a constant.
func (s *speller) holder(v *flow.Value) (nearest *ast.Node) {
	own := poly.Of(s.prover.atom(v, 0))
	for variable, held := range s.scope.All() {
		if held.Type.Class != flow.Integer || variable.InMemory() || variable.Type.Volatile {
			continue
		}
		gap, constant := own.Minus(s.of(held, 0)).Constant()
		sameConstant := v.Op == flow.Named && held.Op == flow.Named && held.Var == variable && v.Var == variable
		if !constant && !sameConstant || !s.scope.Sees(variable) || s.assigned(variable) {
			continue
		}
		name := ast.NewName(variable)
		switch {
		case gap == 0 || sameConstant:
			return name
		case nearest != nil || held.Type.Unsigned:
		case gap > 0:
			nearest = ast.NewBinary("+", name, ast.NewInt(gap))
		default:
			nearest = ast.NewBinary("-", name, ast.NewInt(-gap))
		}
	}
	return nearest
}

// assigned reports whether the loops change a variable, so that its name would not keep its meaning inside them.
func (s *speller) assigned(v *ast.Var) bool {
	return slices.ContainsFunc(s.loops, func(l *flow.Loop) bool {
		return l.PhiOf(v) != nil || l.Node.Init().Any(func(n *ast.Node) bool { return n.Target().Is(v) })
	})
}

// meansTheSame reports whether an expression of the loops' text can be printed, and evaluated before them to the same value.
func (s *speller) meansTheSame(text *ast.Node) bool {
	same := true
	text.Walk(func(n *ast.Node) bool {
		switch {
		case n.Spelt != "":
			// The call is printed as it is written, whatever it reads.
			same = same && !n.Any(func(m *ast.Node) bool {
				return m.Kind == ast.Name && (!s.scope.Sees(m.Var) || s.assigned(m.Var)) || m.Varying != nil || m.Unsettled || m.Kind == ast.Binary && mayTrap(m)
			})
			return false
		case n.Private:
			same = false
		case n.Kind == ast.Name:
			same = same && s.scope.Sees(n.Var) && !s.assigned(n.Var)
		case n.Varying != nil && n.Varying.Text != "":
			// The macro is printed by name, whatever is in it.
			same = same && !n.Any(func(m *ast.Node) bool {
				return m.Kind == ast.Name && !s.meansTheSame(m) || m != n && mayTrap(m) && m.Kind != ast.Binary
			})
			return false
		case n.Varying != nil || n.Unsettled:
			same = false
		case n.Kind == ast.IntLit:
			same = same && (n.Symbol == "" || s.Function.Sees(n.Symbol)) && n.Type.Bytes == 4 && !n.Type.Unsigned
		case n.Kind == ast.Binary:
			same = same && !mayTrap(n)
		default:
			same = same && slices.Contains([]ast.Kind{ast.Index, ast.Member, ast.Deref, ast.Unary, ast.AddrOf}, n.Kind)
		}
		return same
	})
	return same
}

// loaded finds the text with which the loops themselves read a fixed value, such as m->nx,
// and notes the tests under which they certainly do read it.
func (s *speller) loaded(v *flow.Value) *ast.Node {
	var text *ast.Node
	var best []poly.Poly
	for _, access := range s.Accesses {
		if access.Value != v || access.Store || access.Via != nil || v.Version > 0 || !s.meansTheSame(access.Node) {
			continue
		}
		if s.isValid(access.Address) {
			return access.Node
		}
		if tests, certain := s.certainWhen(access.Point); certain && (text == nil || len(tests) < len(best)) {
			text, best = access.Node, tests
		}
	}
	for _, term := range best {
		s.first(s.condition(term))
	}
	return text
}

// isValid reports whether an address is that of a variable, or of a member of a record that the first header reads anyway.
func (s *speller) isValid(address *flow.Value) bool {
	record := recordOf(address)
	return record.Op == flow.Object || slices.ContainsFunc(s.Accesses, func(access *flow.Access) bool {
		tests, certain := s.certainWhen(access.Point)
		return recordOf(access.Address) == record && certain && len(tests) == 0
	})
}

func recordOf(address *flow.Value) *flow.Value {
	for address.Op == flow.Member {
		address = address.Args[0]
	}
	return address
}

// certainWhen gives terms that, if none is negative, mean that the first iterations of its loops reach a point.
func (s *speller) certainWhen(point flow.Point) (terms []poly.Poly, certain bool) {
	top := s.ranger.scope
	for ; point.Loop.Depth >= top.Depth; point = point.Loop.Point {
		l := point.Loop
		if !point.Guard.Is(1) || len(l.Exits) > 0 || l.Via != nil {
			return nil, false
		}
		if point.InTest {
			continue
		}
		if !countsPlainly(l) {
			return nil, false
		}
		var own []poly.Poly
		for _, limit := range l.Limits {
			own = append(own, s.of(limit.Gap, 0).Shift(-1))
		}
		for i := range terms {
			terms[i] = terms[i].Substitute(s.prover.atom(l.Counter, 0), nil)
		}
		terms = append(own, terms...)
	}
	terms = slices.DeleteFunc(terms, func(term poly.Poly) bool {
		c, constant := s.resolved(term).Constant()
		return constant && c >= 0
	})
	never := func(term poly.Poly) bool {
		_, constant := s.resolved(term).Constant()
		return constant || term.Has(s.varies)
	}
	return terms, point.Guard == top.Guard && !slices.ContainsFunc(terms, never)
}

// countsPlainly reports whether a loop's limits are the whole of its test.
func countsPlainly(l *flow.Loop) bool {
	return l.Counted() && !l.TestsLast() && len(l.Limits) == len(flow.Conjuncts(l.Cond))
}

// pointer names a root as the loops do: by a variable that points to its start, or by a member.
func (s *speller) pointer(root *flow.Value) *ast.Node {
	var best *ast.Node
	for variable, held := range s.scope.All() {
		if held == root && s.scope.Sees(variable) && (best == nil || variable == root.Var) {
			best = ast.NewName(variable)
		}
	}
	if root.Op == flow.Load {
		return s.loaded(root)
	}
	return best
}

func (s *speller) mentioned(v *ast.Var) bool {
	return slices.ContainsFunc(s.loops, func(l *flow.Loop) bool { return l.Node.Mentions(v) })
}
