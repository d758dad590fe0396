package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// value lowers an expression for the converter, as its place in a statement asks.
func (x *lowering) value(s *syntax) *ast.Node {
	switch {
	case s.kind == "condition_clause" && len(s.kids) == 1 && s.kids[0].kind != "declaration":
		return x.test(s.kids[0])
	case s.field == "condition":
		return x.test(s)
	case s.field == "initializer" || s.field == "update":
		return discarded(x.operand(s).Node)
	}
	return x.scalar(x.operand(s), nil)
}

func (x *lowering) test(s *syntax) *ast.Node { return x.scalar(x.operand(s), ast.BoolType) }

// discarded leaves out reading what a call refers to.
func discarded(n *ast.Node) *ast.Node {
	if n.Kind == ast.Deref && (n.Kids[0].Kind == ast.Call || n.Kids[0].Kind == ast.StmtExpr) {
		return n.Kids[0]
	}
	if block := n.Kids; n.Kind == ast.StmtExpr && len(block[0].Kids) > 1 && isPure(block[0].Body()) {
		return after(block[0].Kids[:len(block[0].Kids)-1], madeInt(0, n.Span))
	}
	return n
}

func (x *lowering) clauseItem() *ast.Node {
	if s := x.parse(stretch{0, len(x.tokens)}, asExpression); s != nil {
		if o := x.operand(s); x.failure == nil && !o.braced {
			return o.Node
		}
	}
	return nil
}

func (x *lowering) operand(s *syntax) operand {
	o := x.plainOperand(s)
	switch {
	case s.kind == "parenthesized_expression":
		o.Parenthesised = true
	case s.first() == s.last():
		o.Span, o.Buried = x.tokens[s.first()].Span, false
	default:
		o.Span, o.Buried = x.span(s.first(), s.last())
	}
	x.marked(s, o.Node)
	return o
}

func (x *lowering) failed(s *syntax, format string, args ...any) operand {
	return operand{Node: x.fail(s, format, args...)}
}

func (x *lowering) plainOperand(s *syntax) operand {
	if !x.spend(1) {
		return x.failed(s, "this is too intricate")
	}
	switch s.kind {
	case "identifier", "number_literal", "primitive_type":
		return x.leaf(s)
	case "string_literal":
		n := x.node(ast.StringLit, s, withConst(ast.PointerTo(withConst(ast.CharType, true)), true))
		n.Text = cpp.StringValue(x.tokens[s.first():])
		return operand{Node: n, category: lvalue}
	case "parenthesized_expression":
		return x.operand(s.kids[0])
	case "binary_expression":
		return x.binary(s.after(s.kids[0]).word, x.operand(s.kids[0]), x.operand(s.kids[1]))
	case "comma_expression":
		left, right := x.operand(s.kids[0]), x.operand(s.kids[1])
		if result, overloaded := x.overloaded(",", left, right); overloaded {
			return result
		}
		return operand{Node: made(ast.Comma, left.Span, right.Type, discarded(left.Node), right.Node), category: right.category}
	case "assignment_expression":
		return x.assignment(s.after(s.kids[0]).word, x.operand(s.kids[0]), x.operand(s.kids[1]))
	case "update_expression":
		if cap(s.pieces) != cap(s.kids[0].pieces) {
			return x.step(ast.PreInc, s.pieces[0].word, x.operand(s.kids[0]))
		}
		return x.step(ast.PostInc, s.after(s.kids[0]).word, x.operand(s.kids[0]))
	case "unary_expression", "pointer_expression":
		return x.unary(s.pieces[0].word, x.operand(s.kids[0]))
	case "subscript_expression":
		return x.subscript(s)
	case "field_expression":
		return x.selection(s)
	case "call_expression":
		return x.call(s)
	case "conditional_expression":
		return x.ternary(s)
	case "cast_expression":
		return x.cast(x.typeOf(s.child("type")), x.operand(s.child("value")))
	case "compound_literal_expression":
		return x.literal(s)
	case "initializer_list":
		return x.list(s)
	case "sizeof_expression":
		return x.sizeOf(s)
	case "new_expression":
		return x.allocation(s)
	case "delete_expression":
		return x.release(x.operand(s.kids[0]))
	case "lambda_expression":
		return x.lambda(s)
	}
	return x.failed(s, "%s is not supported", strings.ReplaceAll(s.kind, "_", " "))
}

func (x *lowering) leaf(s *syntax) operand {
	t := x.tokens[s.first()]
	switch {
	case t.Kind == cpp.Char:
		return operand{Node: retyped(x.converter.leaf(s), ast.CharType)}
	case t.Kind == cpp.Number:
		return operand{Node: x.numeral(s)}
	case t.Text == "true" || t.Text == "false":
		return operand{Node: retyped(madeInt(ast.Truth(t.Text == "true"), t.Span), ast.BoolType)}
	case t.Text == "nullptr":
		return operand{Node: made(ast.Cast, t.Span, nullType, madeInt(0, t.Span))}
	case t.Text == "this" && x.this(t.Span).Node != nil:
		return operand{Node: address(x.this(t.Span).Node)}
	case !x.startsName(int(s.first())):
		return x.failed(s, "%s cannot stand here", t.Text)
	}
	name := x.nameAt(int(s.first()))
	f, qualifier, _ := x.resolve(name)
	return x.named(s, name, f, qualifier)
}

func (x *lowering) numeral(s *syntax) *ast.Node {
	n, text := x.converter.leaf(s), strings.ToLower(x.text(int(s.first())))
	switch {
	case n.Kind == ast.FloatLit && strings.HasSuffix(text, "i"):
		return x.fail(s, "an imaginary number is not supported")
	case n.Kind == ast.FloatLit && strings.HasSuffix(text, "l"):
		n.Type = &ast.Type{Kind: ast.Float, Bytes: 16}
	case strings.Contains(text, "ll"):
		n.Type.Name = n.Type.String() + " long"
	}
	return n
}

func (x *lowering) named(s *syntax, name qualifiedName, f found, qualifier *scope) operand {
	span := x.tokens[s.first()].Span
	switch found := f.first(); {
	case found == nil:
		return x.undeclaredName(name, qualifier, span)
	case f.uncertain && found.function == nil:
		return x.failed(s, "%s may be declared by text that could not be read, or by a base that is not known", x.join(name.stretch))
	case found.constant != nil:
		return operand{Node: clone(found.constant)}
	case found.variable != nil:
		return named(retyped(madeName(found.variable, span), cmp.Or(completed(found), found.typ)))
	case found.field != nil && x.this(span).Node != nil:
		o := x.fieldOf(x.this(span), found.field)
		o.Private = o.Private || qualifier != nil
		return o
	case found.function != nil:
		return x.functionAddress(f.functions(), span)
	}
	return x.failed(s, "%s is not a value", x.join(name.stretch))
}

// completed is the type of an array whose length a later declaration or its initialiser gave, or nil.
func completed(s *symbol) *ast.Type {
	if s.typ.Kind == ast.Array && s.typ.Len == nil {
		return withConst(s.variable.Type, s.typ.Const)
	}
	return nil
}

func (x *lowering) undeclaredName(name qualifiedName, qualifier *scope, span ast.Span) operand {
	word := name.last().word
	v := x.variableNamed(cpp.Token{Text: x.join(name.stretch), Span: span})
	if standardObjects[word] && (qualifier == x.std || x.seesStandard() || x.usedStandard[word]) {
		v.Type = unknownType("std::" + word)
	}
	return named(madeName(v, span))
}

func (x *lowering) functionAddress(overloads []*function, span ast.Span) operand {
	n := made(ast.StringLit, span, ast.PointerTo(&ast.Type{Kind: ast.Func, Bytes: 1, Elem: overloads[0].result}))
	for _, f := range overloads {
		if f.template == nil && !f.defaulted {
			n.Func = x.calledTree(f)
			n.Func.AddressTaken = true
		} else {
			f.owner.markUnread(f.word) // it has an instance that is not read
			x.file.HiddenNames[f.owner.prefix+f.word] = true
		}
	}
	return operand{Node: n, overloads: overloads}
}

// scalar makes a number or a pointer of an object that has a conversion, to a wanted type if that is not nil.
func (x *lowering) scalar(o operand, wanted *ast.Type) *ast.Node {
	switch {
	case o.braced:
		x.failure = cmp.Or(x.failure, ast.Errorf(o.Span, "a list cannot stand here"))
	case isUnknownClass(o.Type):
		return x.unknownValue(o, cmp.Or(wanted, ast.UnknownType))
	case o.Type.Kind == ast.Record:
		f, certain := x.conversionOperator(o, wanted, wanted == ast.BoolType)
		if f == nil || !certain {
			return x.unknownValue(o, cmp.Or(wanted, ast.UnknownType))
		}
		return x.invoke(call{object: &o, span: o.Span}, choice{function: f}).Node
	}
	return o.Node
}

func (x *lowering) binary(op string, left, right operand) operand {
	if result, overloaded := x.overloaded(op, left, right); overloaded {
		return result
	}
	var wanted *ast.Type
	if op == "&&" || op == "||" {
		wanted = ast.BoolType
	}
	a, b := x.scalar(left, wanted), x.scalar(right, wanted)
	n := madeBinary(op, a, b)
	switch {
	case ast.Precedence(op) == 0:
		x.failure = cmp.Or(x.failure, ast.Errorf(left.Span, "the operator %s is not supported", op))
	case ast.IsComparison(op) || wanted != nil:
		n.Type = ast.BoolType
	case n.Type.Kind == ast.Pointer && (a.Type.Name == ast.Iterator || b.Type.Name == ast.Iterator):
		n.Type.Name = ast.Iterator
	case n.Type.Kind == ast.Int && op != "<<" && op != ">>":
		n.Type = commonInteger(promotedType(a.Type), promotedType(b.Type), n.Type)
	default:
		n.Type = promotedType(n.Type)
	}
	return operand{Node: n}
}

// commonInteger adds to C's common type that long long outranks long.
func commonInteger(a, b, common *ast.Type) *ast.Type {
	if common.Bytes == 8 && (strings.HasSuffix(a.Name, "long long") || strings.HasSuffix(b.Name, "long long")) {
		long := *unqualified(common)
		long.Name = long.String() + " long"
		return &long
	}
	return promotedType(common)
}

func (x *lowering) assignment(op string, target, value operand) operand {
	if result, overloaded := x.overloaded(op, target, value); overloaded {
		return result
	}
	var source *ast.Node
	if op == "=" {
		source = x.convert(value, unqualified(target.Type))
	} else {
		source = x.scalar(value, nil)
	}
	if target.category == prvalue || target.Type.Kind == ast.Array || op != "=" && target.Type.Kind == ast.Record {
		x.failure = cmp.Or(x.failure, ast.Errorf(target.Span, "this cannot be assigned to"))
	}
	return operand{Node: assigned(strings.TrimSuffix(op, "="), target.Node, source), category: lvalue}
}

func assigned(op string, target, value *ast.Node) *ast.Node {
	n := made(ast.Assign, target.Span, target.Type, assignable(target), value)
	n.Op = op
	return n
}

func (x *lowering) step(kind ast.Kind, op string, target operand) operand {
	args := []operand{target}
	if kind == ast.PostInc {
		args = append(args, operand{Node: madeInt(0, target.Span)})
	}
	if result, overloaded := x.overloaded(op, args...); overloaded {
		return result
	}
	if target.category == prvalue || target.Type.Aggregate() {
		x.failure = cmp.Or(x.failure, ast.Errorf(target.Span, "this cannot be stepped"))
	}
	n := made(kind, target.Span, unqualified(target.Type), assignable(target.Node))
	n.Op = op[:1]
	return operand{Node: n}
}

func (x *lowering) unary(op string, o operand) operand {
	if result, overloaded := x.overloaded(op, o); overloaded {
		return result
	}
	switch {
	case op == "&" && o.overloads != nil:
		return o
	case op == "&":
		return operand{Node: retyped(address(stored(o).Node), ast.PointerTo(o.Type))}
	case op == "*":
		pointer := x.scalar(o, nil)
		return operand{Node: retyped(deref(pointer), pointer.Type.Target()), category: lvalue}
	case op == "!":
		o.Node = x.scalar(o, ast.BoolType)
	default:
		o.Node = x.scalar(o, nil)
	}
	n := made(ast.Unary, o.Span, promotedType(o.Type), o.Node)
	if n.Op = op; op == "!" {
		n.Type = ast.BoolType
	}
	return operand{Node: n}
}

func (x *lowering) subscript(s *syntax) operand {
	indices := s.child("indices")
	if indices == nil || len(indices.kids) != 1 {
		return x.failed(s, "a subscript must be one expression")
	}
	array, index := x.operand(s.kids[0]), x.operand(indices.kids[0])
	if array.Type.Kind == ast.Record || isUnknownClass(array.Type) {
		if result, overloaded := x.overloaded("[]", array, index); overloaded {
			return result
		}
	}
	a, i := x.scalar(array, nil), x.scalar(index, nil)
	if i.Type.Indexable() {
		a, i = i, a
	}
	return operand{Node: made(ast.Index, a.Span, a.Type.Target(), a, i), category: lvalue}
}

// object is what the left of . or -> gives.
func (x *lowering) object(s *syntax) operand {
	o := x.operand(s.kids[0])
	if s.after(s.kids[0]).word == "." {
		return o
	}
	for range maxInstanceDepth {
		if o.Type.Kind != ast.Record && !isUnknownClass(o.Type) {
			break
		}
		next, overloaded := x.overloaded("->", o)
		if !overloaded || isUnknownClass(next.Type) {
			return x.unknownOperation("->", o)
		}
		o = next
	}
	return operand{Node: deref(o.Node), category: lvalue}
}

// memberNamed looks up the right of . or ->. It finds nothing in a type that is not known.
func (x *lowering) memberNamed(object operand, s *syntax) (found, qualifiedName) {
	name, c := x.nameAt(int(s.kids[1].first())), x.classOf(object.Type)
	switch {
	case c == nil:
		return found{}, name
	case name.isPlain():
		return x.member(c, name.last().word, true), name
	}
	outer := x.scope
	defer func() { x.scope = outer }()
	if len(x.member(c, name.parts[0].word, true).symbols) > 0 && !name.parts[0].listed {
		x.scope = c.scope
	}
	f, _, _ := x.resolve(name)
	return f, name
}

func (x *lowering) selection(s *syntax) operand {
	object := x.object(s)
	f, name := x.memberNamed(object, s)
	return x.selected(s, object, f, name)
}

func (x *lowering) selected(s *syntax, object operand, f found, name qualifiedName) operand {
	switch found := f.first(); {
	case found == nil && isUnknownClass(object.Type):
		return x.unknownOperation("."+name.last().word, object)
	case found == nil:
		// The member of a type that no header defines is made up, as in C.
		field := x.field(object.Type, name.last().word)
		return operand{Node: memberOf(stored(object).Node, field, field.Type), category: lvalue}
	case found.field != nil && !f.uncertain:
		o := x.fieldOf(object, found.field)
		o.Private = o.Private || !name.isPlain()
		return o
	case found.function == nil && isPure(object.Node):
		return x.named(s, name, f, nil)
	}
	return x.failed(s, "the member %s cannot be read here", name.last().word)
}

func (x *lowering) ternary(s *syntax) operand {
	if s.child("consequence") == nil {
		return x.failed(s, "?: without a middle operand is not supported")
	}
	test, yes, no := x.test(s.kids[0]), x.operand(s.kids[1]), x.operand(s.kids[2])
	n := made(ast.Ternary, test.Span, withConst(yes.Type, no.Type.Const), test, yes.Node, no.Node)
	switch same := x.alike(yes.Type, no.Type); {
	case same && yes.category == no.category && yes.category != prvalue && yes.Type.Kind != ast.Array:
		return operand{Node: n, category: yes.category}
	case same && yes.Type.Kind == ast.Record:
		n.Type = unqualified(n.Type)
		n.Kids[1], n.Kids[2] = x.convert(yes, n.Type), x.convert(no, n.Type)
	case yes.Type.Kind == ast.Record || no.Type.Kind == ast.Record:
		return x.failed(s, "?: between an object and a value of another type is not supported")
	case yes.Type.Indexable() && yes.Type.Name != nullName:
		n.Type = decayed(yes.Type)
		n.Kids[2] = x.convert(no, n.Type)
	case no.Type.Indexable():
		n.Type = decayed(no.Type)
	case !same && yes.Type.Kind != ast.Void:
		n.Type = promotedType(ast.Common(yes.Type, no.Type))
	}
	return operand{Node: n}
}

func (x *lowering) list(s *syntax) operand {
	o := operand{Node: x.node(ast.InitList, s, ast.VoidType), braced: true}
	for _, kid := range s.kids {
		if kid.kind != "initializer_pair" {
			o.elements = append(o.elements, x.operand(kid))
			continue
		}
		if len(kid.kids) != 2 || kid.kids[0].kind != "field_designator" {
			return x.failed(kid, "this designator is not supported")
		}
		element := x.operand(kid.child("value"))
		element.designator, o.elements = kid.pieces[1].word, append(o.elements, element)
	}
	return o
}

// literal reads T{...} and (T){...}.
func (x *lowering) literal(s *syntax) operand {
	written := s.child("type")
	t := x.typeIn(stretchOf(written))
	return operand{Node: x.initial(t, x.list(s.child("value")), true)}
}

func (x *lowering) sizeOf(s *syntax) operand {
	n := x.node(ast.SizeOf, s, ast.SizeType)
	text := stretch{int(s.first()) + 1, int(s.last()) + 1}
	if x.text(text.first) == "(" && x.bracketed(text.first).end == text.end && x.isTypeIn(text.inside()) {
		n.Of = referred(x.typeIn(text.inside()))
	} else if value := x.parse(text, asExpression); value != nil {
		o := x.operand(value)
		n.Of, n.Unsettled = o.Type, o.Kind == ast.StringLit || o.Any(func(m *ast.Node) bool { return m.Varying != nil })
	}
	n.Of = cmp.Or(n.Of, ast.UnknownType)
	x.classOf(n.Of.Innermost())
	return operand{Node: n}
}

// cast does what static_cast does if it can, and otherwise takes the bits or the place as they are.
func (x *lowering) cast(to *ast.Type, o operand) operand {
	switch {
	case to.Reference:
		return x.castReference(to, o)
	case to.Kind == ast.Void:
		return operand{Node: made(ast.Cast, o.Span, to, discarded(o.Node))}
	case to.Kind == ast.Record || isUnknownClass(to) || o.braced:
		return operand{Node: x.direct(unqualified(to), []operand{o}, o.Span)}
	case o.Type.Kind == ast.Record:
		f, certain := x.conversionOperator(o, to, true)
		if f == nil || !certain {
			return operand{Node: x.unknownValue(o, to)}
		}
		o = x.invoke(call{object: &o, span: o.Span}, choice{function: f})
	}
	n := x.convert(o, to)
	if to.Kind == ast.Pointer && n.Type.Kind == ast.Pointer && x.isOffsetBase(n.Type.Elem, to.Elem) {
		return operand{Node: x.unknownValue(operand{Node: n}, to)}
	}
	return operand{Node: made(ast.Cast, o.Span, unqualified(to), n)}
}

// isOffsetBase reports whether a class is inherited by another, and does not start where that does.
func (x *lowering) isOffsetBase(inherited, heir *ast.Type) bool {
	if x.classOf(inherited) == nil || x.classOf(heir) == nil {
		return false
	}
	path, _ := x.classOf(heir).pathTo(x.classOf(inherited))
	return slices.ContainsFunc(path, func(part *ast.Field) bool { return part.Offset != 0 })
}

func (x *lowering) castReference(to *ast.Type, o operand) operand {
	if _, related := x.related(o, to.Elem); related || o.category == prvalue || o.braced {
		return resultOf(x.convert(o, to), to)
	}
	pointer := x.cast(ast.PointerTo(to.Elem), operand{Node: address(o.Node)})
	return resultOf(pointer.Node, to)
}
