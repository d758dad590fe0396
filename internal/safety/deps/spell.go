package deps

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// speller writes values as C expressions that mean the same just before some loops. Its methods return nil where they cannot.
type speller struct {
	*ranger
	loops   []*flow.Loop
	scope   flow.Scope
	reaches map[*flow.Value]*reach
	// prerequisites lists the tests that must pass before what has been written is safe to evaluate.
	prerequisites []*ast.Node
	// depth counts the polynomials written, to stop expressions that grow without need.
	depth int
	// mixed is set while an expression has both signed and unsigned terms, or subtracts the latter.
	mixed bool
	// narrow is set if products are known not to overflow the types of their factors.
	narrow bool
}

func (a *Analysis) newSpeller(loops []*flow.Loop) *speller {
	return &speller{ranger: a.newRanger(loops[0]), loops: loops, scope: loops[0].Before, reaches: map[*flow.Value]*reach{}}
}

// begin forgets the prerequisites of what was written before.
func (s *speller) begin() { s.prerequisites, s.depth = nil, 0 }

// first adds a prerequisite.
func (s *speller) first(test *ast.Node) { s.prerequisites = append(s.prerequisites, test) }

// maxSpelled keeps a clause short enough to read.
const maxSpelled = 48

func (s *speller) writable(terms ...poly.Poly) bool {
	prerequisites, depth := s.prerequisites, s.depth
	defer func() { s.prerequisites, s.depth = prerequisites, depth }()
	s.begin()
	return !slices.ContainsFunc(terms, func(p poly.Poly) bool { return s.expression(p) == nil }) && !slices.Contains(s.prerequisites, nil)
}

// describe spells a term for a message.
func (s *speller) describe(p poly.Poly) string {
	prerequisites, depth, narrow := s.prerequisites, s.depth, s.narrow
	defer func() { s.prerequisites, s.depth, s.narrow = prerequisites, depth, narrow }()
	s.depth, s.narrow = 0, true
	if n := s.expression(p); n != nil {
		return ast.Format(n)
	}
	for _, atom := range p.Atoms() {
		if v := s.valueOf(atom); v != nil && v.Label() != "memory" {
			return v.Label()
		}
	}
	return "a size"
}

// expression writes a polynomial so that C computes its value as a whole number.
func (s *speller) expression(p poly.Poly) *ast.Node {
	outer := s.mixed
	defer func() { s.mixed = outer }()
	s.mixed = s.mixesSigns(p) || slices.ContainsFunc(p, func(t poly.Term) bool { return t.Coef < 0 }) && !p.Has(s.isLongSize)
	return s.polynomial(p)
}

func (s *speller) mixesSigns(p poly.Poly) bool {
	signed := func(atom poly.Atom) bool {
		v := s.valueOf(atom)
		if v == nil {
			return true
		}
		_, constant := v.Constant()
		return !constant && !v.Type.Unsigned
	}
	return p.Has(signed) && len(p.Atoms()) > 1
}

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
		product := s.term(term, i > 0, len(terms) > 1)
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

func asLong(n *ast.Node) *ast.Node {
	return &ast.Node{Kind: ast.Cast, Type: ast.LongType, Kids: []*ast.Node{n}}
}

func (s *speller) term(t poly.Term, signless, inSum bool) *ast.Node {
	var factors []*ast.Node
	for _, atom := range slices.Backward(t.Mono[:t.Mono.Degree()]) {
		factor := s.atom(atom)
		if factor == nil {
			return nil
		}
		wraps := factor.Type.Unsigned && factor.Type.Bytes == 4 && inSum && !s.narrow
		if wraps || s.mixed && (factor.Type.Unsigned && factor.Type.Bytes >= 4 || factor.Type.Enum) {
			factor = asLong(factor)
		}
		factors = append(factors, factor)
	}
	size := max(t.Coef, -t.Coef)
	wide := func(n *ast.Node) bool { return n.Type.Bytes == 8 }
	if len(factors)+int(ast.Truth(size > 1)) > 1 && !s.narrow && !slices.ContainsFunc(factors[:min(len(factors), 2-int(ast.Truth(size > 1)))], wide) {
		factors[0] = asLong(factors[0])
	}
	if size != 1 || len(factors) == 0 {
		factors = slices.Insert(factors, 0, ast.NewInt(size))
	}
	if t.Coef < 0 && !signless {
		factors[0] = &ast.Node{Kind: ast.Unary, Op: "-", Type: factors[0].Type, Kids: []*ast.Node{factors[0]}}
	}
	product := factors[0]
	for _, factor := range factors[1:] {
		product = ast.NewBinary("*", product, factor)
	}
	return product
}

var operatorSymbols = map[flow.Op]string{
	flow.Div: "/", flow.Rem: "%", flow.Shl: "<<", flow.Shr: ">>", flow.BitAnd: "&", flow.BitOr: "|", flow.BitXor: "^",
}

func (s *speller) operation(op flow.Op, x, y poly.Poly) *ast.Node {
	outer := s.mixed
	defer func() { s.mixed = outer }()
	subtracts := func(t poly.Term) bool { return t.Coef < 0 }
	s.mixed = s.mixesSigns(x.Plus(y)) || s.mixesSigns(x.Minus(y)) || slices.ContainsFunc(slices.Concat(x, y), subtracts)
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
	case op == flow.Div || op == flow.Rem:
		if divisor, constant := s.resolved(y).Constant(); !constant || divisor <= 0 {
			s.first(s.condition(y.Shift(-1)))
		}
	}
	return ast.NewBinary(operatorSymbols[op], left, right)
}

// condition writes p >= 0 with no subtraction, so that it holds for unsigned sizes too.
func (s *speller) condition(p poly.Poly) *ast.Node {
	if _, constant := p.Split(); constant < 0 {
		return s.comparison(">", p.Shift(1))
	}
	return s.comparison(">=", p)
}

// equation writes p == 0.
func (s *speller) equation(p poly.Poly) *ast.Node { return s.comparison("==", p) }

func (s *speller) comparison(op string, p poly.Poly) *ast.Node {
	var larger, smaller poly.Poly
	for _, term := range p {
		if term.Coef > 0 {
			larger = append(larger, term)
		} else {
			smaller = append(smaller, poly.Term{Coef: -term.Coef, Mono: term.Mono})
		}
	}
	if _, constant := larger.Constant(); constant {
		larger, smaller = smaller, larger
		op = map[string]string{">": "<", ">=": "<=", "==": "=="}[op]
	}
	outer := s.mixed
	defer func() { s.mixed = outer }()
	s.mixed = s.mixesSigns(p)
	left, right := s.polynomial(larger), s.polynomial(smaller)
	if left == nil || right == nil || !p.Valid() || !s.keepWithinLong(p) {
		return nil
	}
	return ast.NewBinary(op, left, right)
}

// keepWithinLong asks first that no product of 32-bit unsigned sizes passes 2^63. It fails if a constant factor is as large.
func (s *speller) keepWithinLong(p poly.Poly) bool {
	for _, term := range p {
		if term.Mono.Degree() > 0 && max(term.Coef, -term.Coef) > math.MaxInt32 {
			return false
		}
		var unsigned []poly.Atom
		for _, atom := range term.Mono[:term.Mono.Degree()] {
			if v := s.valueOf(atom); v != nil && v.Type.Unsigned && v.Type.Bytes == 4 {
				unsigned = append(unsigned, atom)
			}
		}
		if len(unsigned) > 1 {
			s.first(s.condition(poly.Int(math.MaxInt32).Minus(poly.Of(unsigned[0]))))
		}
	}
	return true
}

// belowSignBit writes that a 64-bit unsigned size would not be negative as a signed one.
func (s *speller) belowSignBit(size poly.Poly) *ast.Node {
	if n := s.expression(size); n != nil {
		return ast.NewBinary(">=", asLong(n), ast.NewInt(0))
	}
	return nil
}
