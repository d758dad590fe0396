package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// speller writes values as C expressions that mean the same just before some loops. Its methods return nil where they cannot.
type speller struct {
	*ranger
	loops []*flow.Loop
	scope flow.Scope
	// depth counts the polynomials written, to stop expressions that grow without need.
	depth int
	// wide is set if the code computes its subscripts in 64 bits, so that a product of ints might overflow.
	wide bool
}

// multipliesWide reports whether a subscript holds a 64-bit product.
func multipliesWide(v *flow.Value) bool {
	switch v.Op {
	case flow.Offset:
		return multipliesWide(v.Args[0]) || multipliesWide(v.Args[1])
	case flow.Add, flow.Sub, flow.Mul:
		return v.Type.Bytes == 8 && (v.Op == flow.Mul || multipliesWide(v.Args[0]) || multipliesWide(v.Args[1]))
	}
	return false
}

// maxSpelled keeps a clause short enough to read.
const maxSpelled = 48

func (s *speller) polynomial(p poly.Poly) *ast.Node {
	s.depth++
	if !p.Valid() || s.depth > maxSpelled {
		return nil
	}
	// Positive terms go first, and larger products before smaller.
	terms := slices.Clone(p)
	slices.Reverse(terms)
	slices.SortStableFunc(terms, func(a, b poly.Term) int {
		if a.Coef > 0 != (b.Coef > 0) {
			return int(ast.Truth(b.Coef > 0) - ast.Truth(a.Coef > 0))
		}
		return b.Mono.Degree() - a.Mono.Degree()
	})
	sum := ast.NewInt(0)
	for i, term := range terms {
		product := s.term(term, i > 0)
		switch {
		case product == nil:
			return nil
		case i == 0:
			sum = product
		case term.Coef < 0:
			sum = ast.NewBinary("-", sum, product)
		default:
			sum = ast.NewBinary("+", sum, product)
		}
	}
	return sum
}

func (s *speller) term(t poly.Term, unsigned bool) *ast.Node {
	coef := t.Coef
	if unsigned {
		coef = max(coef, -coef)
	}
	var product *ast.Node
	if coef != 1 || t.Mono.Degree() == 0 {
		product = ast.NewInt(max(coef, -coef))
		if coef < 0 {
			product = &ast.Node{Kind: ast.Unary, Op: "-", Type: ast.IntType, Kids: []*ast.Node{product}}
		}
	}
	for _, atom := range slices.Backward(t.Mono[:t.Mono.Degree()]) {
		factor := s.atom(atom)
		if factor == nil {
			return nil
		} else if product == nil {
			product = factor
		} else {
			if s.wide && product.Type.Bytes < 8 && factor.Type.Bytes < 8 {
				product = &ast.Node{Kind: ast.Cast, Type: ast.LongType, Kids: []*ast.Node{product}}
			}
			product = ast.NewBinary("*", product, factor)
		}
	}
	return product
}

var operatorSymbols = map[flow.Op]string{flow.Div: "/", flow.Rem: "%", flow.Shl: "<<", flow.Shr: ">>", flow.BitAnd: "&", flow.BitOr: "|", flow.BitXor: "^"}

func (s *speller) operation(op flow.Op, x, y poly.Poly) *ast.Node {
	left, right := s.polynomial(x), s.polynomial(y)
	switch {
	case left == nil || right == nil:
		return nil
	case op == flow.Min || op == flow.Max:
		test := s.condition(y.Minus(x).Scale(1 - 2*ast.Truth(op == flow.Max)))
		if test == nil {
			return nil
		}
		return &ast.Node{Kind: ast.Ternary, Type: ast.Common(left.Type, right.Type), Kids: []*ast.Node{test, left, right}}
	}
	return ast.NewBinary(operatorSymbols[op], left, right)
}

// condition writes p >= 0 with no subtraction, so that it holds for unsigned sizes too.
func (s *speller) condition(p poly.Poly) *ast.Node {
	op := ">="
	if _, constant := p.Split(); constant < 0 {
		op, p = ">", p.Shift(1)
	}
	var larger, smaller poly.Poly
	for _, term := range p {
		if term.Coef > 0 {
			larger = append(larger, term)
		} else {
			smaller = append(smaller, poly.Term{Coef: -term.Coef, Mono: term.Mono})
		}
	}
	left, right := s.polynomial(larger), s.polynomial(smaller)
	if left == nil || right == nil {
		return nil
	}
	return ast.NewBinary(op, left, right)
}

func (s *speller) atom(atom poly.Atom) *ast.Node {
	if d, found := s.derived[atom]; found {
		return s.operation(d.op, d.x, d.y)
	}
	v := s.valueOf(atom)
	if v == nil || v.VariesIn(s.ranger.scope) {
		return nil
	}
	if v.Op == flow.Named && v.Node != nil && s.Function.Sees(v.Name) {
		return v.Node
	}
	// A variable may hold the value, or differ from it by a constant.
	var nearest *ast.Node
	for variable, held := range s.scope.All() {
		if held.Type.Class != flow.Integer || variable.InMemory() || !s.scope.Sees(variable) || s.assigned(variable) {
			continue
		}
		gap, constant := poly.Of(atom).Minus(s.of(held, 0)).Constant()
		if constant && gap == 0 || v.Op == flow.Named && held.Op == flow.Named && held.Var == variable && v.Var == variable {
			return ast.NewName(variable)
		} else if constant && nearest == nil && !held.Type.Unsigned {
			nearest = ast.NewBinary(map[bool]string{true: "+", false: "-"}[gap > 0], ast.NewName(variable), ast.NewInt(max(gap, -gap)))
		}
	}
	if c, constant := v.Constant(); nearest != nil {
		return nearest
	} else if constant {
		return s.polynomial(poly.Int(c))
	}
	switch {
	case v.Op == flow.Load:
		return s.loaded(v)
	case v.Op == flow.Min || v.Op == flow.Max || operatorSymbols[v.Op] != "":
		return s.operation(v.Op, s.of(v.Args[0], 0), s.of(v.Args[1], 0))
	}
	return nil
}

// assigned reports whether the loops change a variable, so that its name would not keep its meaning inside them.
func (s *speller) assigned(v *ast.Var) bool {
	return slices.ContainsFunc(s.loops, func(l *flow.Loop) bool {
		return l.PhiOf(v) != nil || l.Node.Init().Any(func(n *ast.Node) bool { return n.Target().Is(v) })
	})
}

// loaded finds the text with which the loops themselves read a fixed value, such as m->nx.
func (s *speller) loaded(v *flow.Value) *ast.Node {
	for _, access := range s.loops[0].Accesses {
		if access.Value == v && !access.Store && access.Via == nil && !access.Node.Any(func(n *ast.Node) bool {
			return n.Kind == ast.Call || n.Target() != nil || n.Kind == ast.Name && (!s.scope.Sees(n.Var) || s.assigned(n.Var))
		}) {
			return access.Node
		}
	}
	return nil
}

// pointer names a root as the loops do: by a variable that points to its start, or by a member.
func (s *speller) pointer(root *flow.Value) *ast.Node {
	var best *ast.Node
	for variable, held := range s.scope.All() {
		if held == root && s.scope.Sees(variable) && (best == nil || s.mentioned(variable) && !s.mentioned(best.Var)) {
			best = ast.NewName(variable)
		}
	}
	if root.Op == flow.Load && (best == nil || !s.mentioned(best.Var)) {
		return s.loaded(root)
	}
	return best
}

func (s *speller) mentioned(v *ast.Var) bool {
	return slices.ContainsFunc(s.loops, func(l *flow.Loop) bool { return l.Node.Mentions(v) })
}
