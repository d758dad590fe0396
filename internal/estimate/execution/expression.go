package execution

import (
	"math"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func (m *machine) evaluate(n *ast.Node) value {
	m.steps++
	switch n.Kind {
	case ast.IntLit:
		if x, given := m.given(n.Symbol); given {
			return integer(int64(x))
		}
		return integer(n.Int)
	case ast.FloatLit:
		return real(n.Float)
	case ast.StringLit:
		return m.literal(n)
	case ast.Name, ast.Index, ast.Member, ast.Deref:
		p := m.locate(n)
		if n.Type.Aggregate() || n.Type.Kind == ast.Func {
			return p.value
		}
		return m.load(p)
	case ast.AddrOf:
		return m.locate(n.Kids[0]).value
	case ast.Unary:
		return m.unary(n)
	case ast.Binary:
		if x, given := m.given(n.Symbol); given {
			return integer(int64(x))
		}
		return m.binary(n)
	case ast.Assign, ast.PreInc, ast.PostInc:
		return m.assign(n)
	case ast.Ternary:
		return m.ternary(n)
	case ast.Call:
		return m.call(n, nothingKnown)
	case ast.Cast:
		if n.Kids[0].Kind == ast.InitList {
			at := value{object: m.newObject(m.sizeOf(n.Type).bits, zeros)}
			m.initialise(place{at, n.Type, n}, n.Kids[0])
			return at
		}
		return convert(m.evaluate(n.Kids[0]), n.Type)
	case ast.SizeOf:
		return m.sizeOf(n.Of)
	case ast.Comma:
		left := m.evaluate(n.Kids[0])
		if call := n.Kids[1]; call.Kind == ast.Call && call.Func == nil {
			return m.call(call, left)
		}
		return m.evaluate(n.Kids[1])
	case ast.StmtExpr:
		m.execute(n.Kids[0])
		return m.last
	}
	return nothingKnown
}

func (m *machine) literal(n *ast.Node) value {
	known, found := m.literals[n]
	if !found {
		known = m.newText(n.Text)
		known.object.function = n.Func
		m.literals[n] = known
	}
	return known
}

// locate finds the address of an lvalue, or of a struct that an expression gives.
func (m *machine) locate(n *ast.Node) place {
	p := place{typ: n.Type, node: n}
	switch n.Kind {
	case ast.Name:
		p.object = m.variable(n.Var)
	case ast.Index:
		p.value = m.step(m.evaluate(n.Kids[0]), m.evaluate(n.Kids[1]), n.Type, 1)
	case ast.Member:
		p.value = m.evaluate(n.Kids[0]).plus(n.Field.Offset)
	case ast.Deref:
		p.value = m.evaluate(n.Kids[0])
	default:
		p.value = m.evaluate(n)
	}
	return p
}

// step moves a pointer by some elements.
func (m *machine) step(pointer, elements value, of *ast.Type, sign int64) value {
	size := m.sizeOf(of)
	return pointer.plus(sign * elements.bits * size.bits).restingOn(elements).restingOn(size)
}

func (m *machine) unary(n *ast.Node) value {
	v := m.evaluate(n.Kids[0])
	switch {
	case n.Op == "!":
		return negation(asTest(v))
	case n.Op == "-" && v.real:
		return v.withNumber(-v.number())
	}
	v.bits = ast.FoldUnary(n.Op, v.bits)
	return convert(v, n.Type)
}

// asTest is 0 or 1. That a pointer leads somewhere is sure even if its offset is not.
func asTest(v value) value {
	if v.object != nil {
		return integer(1)
	}
	if v.guesses != 0 && v.bits&^1 != 0 {
		v.trust = max(v.trust, typical) // a flag, and not a size after all
	}
	test := integer(ast.Truth(v.truth())).restingOn(v)
	if v.odds > 0 {
		test.odds, test.trust = v.odds, max(v.trust, typical)
	}
	return test
}

func negation(test value) value {
	test.bits = 1 - test.bits
	if test.odds > 0 {
		test.odds = 1 - test.odds
	}
	return test
}

func (m *machine) binary(n *ast.Node) value {
	left := m.evaluate(n.Kids[0])
	if n.Op == "&&" || n.Op == "||" {
		return m.logical(n, asTest(left))
	}
	right := m.evaluate(n.Kids[1])
	if ast.IsComparison(n.Op) {
		return m.compare(n, left, right)
	}
	result := m.combine(n.Op, left, right, n.Kids[0].Type, n.Kids[1].Type)
	// One sample says nothing of how often a remainder is 0.
	if n.Op == "%" && left.trust == sampled && right.bits > 1 {
		result.odds = 1 - 1/float32(right.bits)
	}
	return result
}

func (m *machine) logical(n *ast.Node, left value) value {
	decisive := ast.Truth(n.Op == "||")
	if left.trust < typical && left.bits == decisive {
		return left
	}
	right := asTest(m.evaluate(n.Kids[1]))
	if right.trust < typical && right.bits == decisive {
		return right
	}
	if left.trust < typical {
		return right.restingOn(left)
	} else if right.trust < typical {
		return left.restingOn(right)
	}
	right.odds = 0
	if left.bits == decisive {
		right.bits = decisive
	}
	return right.restingOn(left)
}

func (m *machine) combine(op string, x, y value, xType, yType *ast.Type) value {
	switch {
	case xType.Indexable() && yType.Indexable():
		if x.object != y.object {
			return nothingKnown
		}
		return integer((x.bits - y.bits) / max(m.sizeOf(xType.Elem).bits, 1)).restingOn(x).restingOn(y)
	case yType.Indexable():
		return m.step(y, x, yType.Elem, 1)
	case x.object != nil && op != "+" && op != "-":
		return x // rounded to an alignment
	case (xType.Indexable() || x.object != nil) && op == "-":
		return m.step(x, y, targetOf(xType), -1)
	case xType.Indexable() || x.object != nil:
		return m.step(x, y, targetOf(xType), 1)
	case op == "<<" || op == ">>":
		yType = ast.IntType
	}
	common := ast.Common(xType, yType)
	return convert(arithmetic(op, x, y, common), common)
}

// targetOf takes an address that is held in an integer to count bytes.
func targetOf(t *ast.Type) *ast.Type {
	if t.Integer() {
		return ast.CharType
	}
	return t.Target()
}

// compare also notes how far the comparison is from changing, by which loops foresee their ends.
func (m *machine) compare(n *ast.Node, x, y value) value {
	equality := n.Op == "==" || n.Op == "!="
	if x.object != y.object {
		if !equality || x.object == nil && x.trust == unknown || y.object == nil && y.trust == unknown {
			return nothingKnown
		}
		return integer(ast.Truth(n.Op == "!="))
	}
	common := ast.Common(n.Kids[0].Type, n.Kids[1].Type)
	result := arithmetic(n.Op, convert(x, common), convert(y, common), common)
	if result.trust == typical && (x.real || y.real) {
		return nothingKnown
	}
	if m.gaps != nil && result.trust < unknown {
		gap := math.Abs(x.number() - y.number())
		if holds := result.bits != 0; !x.real && !y.real && !equality && holds == (n.Op == "<=" || n.Op == ">=") {
			gap++
		}
		*m.gaps = append(*m.gaps, real(gap).restingOn(result))
	}
	if equality && x.odds > 0 {
		result.odds = 1 - x.odds
		if n.Op == "!=" {
			result.odds = x.odds
		}
	}
	if equality && (result.guesses != 0 || x.odds > 0) {
		return result.atMost(typical)
	}
	return result
}

func (m *machine) ternary(n *ast.Node) value {
	var results [2]value
	arm := func(i int) func() outcome {
		return func() outcome {
			results[i] = convert(m.evaluate(n.Kids[1+i]), n.Type)
			return next
		}
	}
	_, taken, forked := m.choose(n, m.evaluate(n.Kids[0]), arm(0), arm(1))
	if forked {
		return merged(results[taken], results[1-taken])
	}
	return results[taken]
}

func (m *machine) assign(n *ast.Node) value {
	target := n.Kids[0]
	if n.Kind == ast.Assign && n.Op == "" {
		v := m.evaluate(n.Kids[1])
		return m.put(m.locate(target), v, n.Kids[1], n)
	}
	amount, amountType := integer(1), ast.IntType
	if n.Kind == ast.Assign {
		amount, amountType = m.evaluate(n.Kids[1]), n.Kids[1].Type
	}
	p := m.locate(target)
	before := m.load(p)
	after := convert(m.combine(n.Op, before, amount, target.Type, amountType), target.Type)
	m.store(p, after, n)
	if n.Kind == ast.PostInc {
		return before
	}
	return after
}

// put gives a place the value of an expression.
func (m *machine) put(p place, v value, source, by *ast.Node) value {
	if p.typ.Aggregate() {
		m.copyValue(p, place{v, p.typ, source}, by)
		return p.value
	}
	v = m.named(p, convert(v, p.typ), source)
	m.store(p, v, by)
	return v
}

// initialise fills a place, which holds zeros, from an initialiser.
func (m *machine) initialise(p place, init *ast.Node) {
	switch {
	case init.Kind == ast.Designated:
		m.initialise(p, init.Kids[0])
	case init.Kind == ast.StringLit && p.typ.Kind == ast.Array:
		m.putText(p.value, init.Text)
	case init.Kind != ast.InitList:
		m.put(p, m.evaluate(init), init, nil)
	case p.typ.Kind == ast.Record:
		for i, field := range p.typ.Layout.Initialised(init) {
			if field != nil {
				m.initialise(m.memberOf(p.value, field), init.Kids[i])
			}
		}
	case p.typ.Kind == ast.Array:
		m.initialiseArray(p, init)
	case len(init.Kids) > 0:
		m.initialise(p, init.Kids[0])
	}
}

// A longer table is data.
const maxInitialised = 1024

func (m *machine) initialiseArray(p place, list *ast.Node) {
	if int(list.Int) != len(list.Kids) || list.Int > maxInitialised {
		m.fill(p.value, m.sizeOf(p.typ), data)
		return
	}
	element := p.typ.Elem
	if len(list.Kids) > 0 && list.Kids[0].Kind != ast.InitList && list.Kids[0].Kind != ast.StringLit {
		element = element.Innermost() // the inner braces are left out
	}
	size := m.sizeOf(element).bits
	for i, kid := range list.Kids {
		if element.Kind != ast.Record || kid.Kind == ast.InitList || kid.Type.Kind == ast.Record {
			m.initialise(place{p.plus(int64(i) * size), element, ast.Nothing}, kid)
		}
	}
}
