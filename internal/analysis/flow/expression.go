package flow

import (
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func (b *builder) expression(n *ast.Node) *Value {
	outer := b.node
	b.node = n
	v := b.plainExpression(n)
	b.node = outer
	switch {
	case b.Exact() && n.Unsettled:
		return b.fresh(Unsure, v.Type, v)
	case b.Exact() && n.Varying != nil:
		return b.varying(n, v)
	case n.Symbol == "" || v.Type.Class != Integer:
		return v
	}
	folded := b.folded(v)
	if b.Exact() && folded.Op != Const {
		return v
	}
	v = b.named(n.Symbol, folded)
	v.Node = n
	return v
}

// folded gives the number for a constant that is written with other named constants.
func (b *builder) folded(v *Value) *Value {
	if c, constant := (&Algebra{Resolve: true}).Of(v).Constant(); constant {
		return b.constant(v.Type, c)
	}
	return v
}

func (b *builder) plainExpression(n *ast.Node) *Value {
	switch n.Kind {
	case ast.IntLit:
		if b.Exact() {
			return b.wrap(b.constant(b.typeOf(n.Type), n.Int))
		}
		return b.constant(b.typeOf(n.Type), n.Int)
	case ast.FloatLit:
		return b.constant(b.typeOf(n.Type), RealBits(n.Float))
	case ast.StringLit:
		text, _ := b.intern(valueKey{op: Object, typ: addressType, bits: int64(n.Span.Start)})
		return text
	case ast.Name:
		if !n.Var.InMemory() {
			return b.variable(n)
		}
		return b.load(n, b.address(n))
	case ast.Index, ast.Member, ast.Deref:
		return b.load(n, b.address(n))
	case ast.AddrOf:
		return b.address(n.Kids[0])
	case ast.Unary:
		return b.unary(n.Op, b.expression(n.Kids[0]))
	case ast.Binary:
		if n.Op == "&&" || n.Op == "||" {
			return b.shortCircuit(n)
		}
		return b.arithmetic(n.Op, n.Kids[0].Type, n.Kids[1].Type, b.expression(n.Kids[0]), b.expression(n.Kids[1]))
	case ast.Assign, ast.PreInc, ast.PostInc:
		return b.assignment(n)
	case ast.Ternary:
		return b.ternary(n)
	case ast.Call:
		return b.call(n)
	case ast.Cast:
		return b.cast(n)
	case ast.SizeOf:
		if _, known := n.Of.Innermost().Size(); !known || b.Exact() && !b.sizeIsSettled(n.Of) {
			return b.fresh(Unsure, longType, b.sizeOf(n.Of))
		}
		if b.Exact() {
			return b.convert(b.sizeOf(n.Of), b.typeOf(ast.SizeType))
		}
		return b.sizeOf(n.Of)
	case ast.StmtExpr:
		return b.statementExpression(n.Kids[0])
	}
	last := b.long(0)
	for _, kid := range n.Kids {
		last = b.expression(kid)
	}
	return last
}

func (b *builder) variable(n *ast.Node) *Value {
	b.checkName(n)
	if b.construct != nil && !b.Exact() && !b.options.Unroll && !n.Var.InMemory() {
		b.Reads = append(b.Reads, Use{b.point(n), n.Var})
	}
	if slot := b.slot(n.Var); slot >= 0 {
		return b.markRead(b.held[slot])
	}
	return b.input(n.Var)
}

// checkName notes a use of a variable that no test of values can vouch for.
func (b *builder) checkName(n *ast.Node) {
	v, hazard := n.Var, ""
	switch {
	case b.frame == nil:
	case v.Suspect:
		hazard = "appears in code that could not be parsed"
	case v.ThreadPrivate:
		hazard = "has a separate copy in each thread"
	case v.Type.Volatile:
		hazard = "is volatile or atomic"
	case b.Code.CPlusPlus && v.Type.Kind == ast.Unknown:
		hazard = "has a C++ type whose operators may do anything"
	}
	if hazard != "" {
		b.Calls = append(b.Calls, &Call{Point: b.point(n), Hazard: v.Name + " " + hazard})
	}
}

func promoted(t Type) Type {
	if t.Class == Truth || t.Class == Integer && t.Bytes < 4 {
		return intType
	}
	return t
}

func common(x, y Type) Type {
	x, y = promoted(x), promoted(y)
	switch {
	case x.Class == Address || y.Class == Address:
		return addressType
	case x.Class != y.Class && x.Class == Real:
		return x
	case x.Class != y.Class || y.Bytes > x.Bytes || y.Bytes == x.Bytes && y.Unsigned:
		return y
	}
	return x
}

func (b *builder) unary(op string, v *Value) *Value {
	if op == "!" {
		return b.not(b.truth(v))
	}
	v = b.convert(v, promoted(v.Type))
	switch {
	case op == "+":
		return v
	case op == "~":
		return b.arithmetic("^", ast.IntType, ast.IntType, v, b.constant(intType, -1))
	case b.modular(v.Type):
		return b.arithmetic("-", ast.IntType, ast.IntType, b.constant(v.Type, 0), v)
	case v.Op == Const && v.Type.Class == Real && b.Exact():
		return b.constant(v.Type, RealBits(-v.Float()))
	case v.Op == Const:
		return b.binary(Sub, b.constant(v.Type, 0), v)
	}
	return b.pure(Neg, v.Type, v)
}

var binaryOps = map[string]Op{
	"+": Add, "-": Sub, "*": Mul, "/": Div, "%": Rem, "<<": Shl, ">>": Shr, "&": BitAnd, "|": BitOr, "^": BitXor,
	"<": Less, ">": Less, "<=": LessEq, ">=": LessEq, "==": Equal, "!=": Equal,
}

func (b *builder) arithmetic(symbol string, leftType, rightType *ast.Type, x, y *Value) *Value {
	op := binaryOps[symbol]
	if op == Add && y.Type.Class == Address {
		x, y, leftType = y, x, rightType
	}
	if x.Type.Class == Address && (op == Add || op == Sub) {
		element := b.sizeOf(leftType.Target())
		if y.Type.Class == Address {
			return b.binary(Div, b.pure(Sub, longType, x, y), element)
		}
		y = b.subscript(y)
		if op == Sub {
			y = b.unary("-", y)
		}
		return b.offset(x, y, element, nil)
	}
	t := common(x.Type, y.Type)
	if op == Shl || op == Shr {
		t = promoted(x.Type)
	}
	if t.Class != Integer && op >= Rem && op <= BitXor || t.Class == Bulk {
		t = longType // only an operand of unknown type gets here
	}
	x, y = b.convert(x, t), b.convert(y, t)
	switch symbol {
	case ">", ">=":
		x, y = y, x
	case "!=":
		return b.not(b.binary(Equal, x, y))
	}
	if b.modular(t) && (op == Add || op == Sub || op == Mul || op == Shl) {
		return b.modularArithmetic(op, x, y)
	}
	return b.binary(op, x, y)
}

func (b *builder) shortCircuit(n *ast.Node) *Value {
	if !b.Exact() && n.TestsDisjointness() {
		return b.yes // an estimate takes different arrays for distinct
	}
	left, right := b.truth(b.expression(n.Kids[0])), b.no
	rest := func() { right = b.truth(b.expression(n.Kids[1])) }
	if n.Op == "&&" {
		b.branch(n, left, rest, func() {})
		return b.and(left, right)
	}
	b.branch(n, left, func() {}, rest)
	return b.or(left, right)
}

func (b *builder) ternary(n *ast.Node) *Value {
	test := b.truth(b.expression(n.Kids[0]))
	var arms [2]*Value
	arm := func(i int) func() {
		return func() {
			b.visit(n.Kids[i+1])
			arms[i] = b.expression(n.Kids[i+1])
		}
	}
	b.branch(n, test, arm(0), arm(1))
	t := common(arms[0].Type, arms[1].Type)
	return b.choose(test, b.convert(arms[0], t), b.convert(arms[1], t))
}

// convertTo converts as an assignment does. A type that no header defines leaves an address as it is.
func (b *builder) convertTo(v *Value, t *ast.Type) *Value {
	if t.Kind == ast.Void || t.Kind == ast.Unknown && v.Type.Class == Address {
		return v
	}
	if t.Kind == ast.Pointer {
		return b.asPointer(v)
	}
	return b.convert(v, b.typeOf(t))
}

func (b *builder) cast(n *ast.Node) *Value {
	b.fixLengths(n.Type)
	if operand := n.Kids[0]; operand.Kind == ast.InitList && n.Type.Aggregate() {
		address := b.fresh(Object, addressType)
		address.Targets = b.Aliases.Site(n)
		b.initialise(n, address, n.Type, operand)
		return b.load(n, address)
	}
	return b.convertTo(b.expression(n.Kids[0]), n.Type)
}

func (b *builder) statementExpression(block *ast.Node) *Value {
	height, result := len(b.vars), b.long(0)
	for i, kid := range block.Kids {
		if i == len(block.Kids)-1 && kid.Kind >= ast.IntLit {
			result = b.expression(kid)
		} else {
			b.statement(kid)
		}
	}
	b.release(height)
	return result
}

func (b *builder) assignment(n *ast.Node) *Value {
	target := n.Kids[0]
	inRegister := target.Kind == ast.Name && !target.Var.InMemory()
	var address, old, value *Value
	if !inRegister {
		address = b.address(target)
	}
	operandType := ast.IntType
	value = b.constant(intType, 1)
	if n.Kind == ast.Assign {
		value, operandType = b.expression(n.Kids[1]), n.Kids[1].Type
	}
	if n.Op != "" {
		if inRegister {
			old = b.variable(target)
		} else {
			old = b.load(target, address)
		}
		value = b.arithmetic(n.Op, target.Type, operandType, old, value)
	}
	if inRegister {
		b.checkName(target)
		b.Writes = append(b.Writes, Use{b.point(n), target.Var})
		value = b.assignVariable(target.Var, value)
	} else {
		value = b.convertTo(value, target.Type)
		b.store(n, address, b.sizeOf(target.Type), value).Volatile = target.Type.Volatile
	}
	if n.Kind == ast.PostInc {
		return old
	}
	return value
}

func (b *builder) assignVariable(v *ast.Var, value *Value) *Value {
	slot := b.slot(v)
	if slot < 0 {
		return value
	}
	if v.Type.Kind == ast.Pointer {
		value = b.asPointer(value)
	} else if v.Type.Kind != ast.Unknown || value.Type.Class != Address {
		value = b.convert(value, b.variableType(v))
	}
	// A size that the function sets once, or reads from outside, can be named by --set.
	source := value
	for source.Op == Convert {
		source = source.Args[0]
	}
	_, constant := (&Algebra{Resolve: true}).Of(value).Constant()
	readFromOutside := source.Op == Input && source.Name == "" && !b.Exact()
	once := v.Writes == 0 || v.Writes == 1 && v.Init == nil
	if b.loop.Depth == 0 && b.frame.caller == nil && value.Type.Class == Integer && (constant && once || readFromOutside) && !v.Unnamed {
		value = b.named(v.Name, b.folded(value))
		value.Var = v
	}
	if value.Op == Object && value.Var == nil && value.Name == "" && value.ID >= b.firstID && !v.Unnamed && !b.frame.function.Library {
		value.Name = v.Name
	}
	b.held[slot] = value
	return value
}
