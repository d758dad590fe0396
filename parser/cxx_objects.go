package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// convert gives the value with which an operand initialises something of a type. For a reference that is an address.
func (x *lowering) convert(o operand, to *ast.Type) *ast.Node {
	switch {
	case to.Reference:
		return x.bind(o, to.Elem)
	case o.braced:
		return x.fromList(unqualified(to), o)
	case to.Kind == ast.Record || isUnknownClass(to):
		return x.fromValue(unqualified(to), o)
	case to.Kind == ast.Pointer && o.Type.Kind == ast.Pointer && x.classes[to.Elem.Layout] != nil && !x.alike(o.Type.Elem, to.Elem):
		if _, inherits := x.relatedTypes(o.Type.Elem, to.Elem); inherits {
			return address(x.asBase(named(deref(o.Node)), x.classes[to.Elem.Layout]).Node)
		}
	}
	return x.scalar(o, to)
}

func (x *lowering) bind(o operand, to *ast.Type) *ast.Node {
	if _, related := x.related(o, to); related || !o.braced && o.category == lvalue && (to.Kind == ast.Unknown || o.Type.Kind == ast.Unknown) && !to.Const {
		return address(x.asBase(stored(o), x.classes[to.Layout]).Node)
	}
	if f, certain := x.conversionOperator(o, to, false); f != nil && certain && f.result.Reference {
		return x.bind(x.invoke(call{object: &o, span: o.Span}, choice{function: f}), to)
	}
	value := x.convert(o, to)
	if !to.Aggregate() {
		return address(made(ast.Cast, value.Span, unqualified(to), value))
	}
	return address(stored(operand{Node: value}).Node)
}

func (x *lowering) fromValue(t *ast.Type, o operand) *ast.Node {
	c := x.classOf(t)
	_, related := x.related(o, t)
	switch {
	case o.category == prvalue && x.alike(o.Type, t):
		return o.Node
	case isOpaque(o.Node) && c == nil:
		return retyped(o.Node, t)
	case c == nil:
		return x.unknownConstruction(t, call{span: o.Span, args: []operand{o}}, "")
	}
	if f, certain := x.conversionOperator(o, t, false); f != nil && certain && !related {
		return x.convert(x.invoke(call{object: &o, span: o.Span}, choice{function: f}), t)
	}
	request := x.constructorCall(c, []operand{o}, true, !related)
	request.span = o.Span
	if o.Type.Kind == ast.Unknown {
		return x.unknownConstruction(t, request, "its argument's type is not known")
	}
	return x.construct(c, request, x.choose(request))
}

// initial is the value that "T x = value" gives, or if direct is set, "T x{values}". It is of the type.
func (x *lowering) initial(t *ast.Type, o operand, direct bool) *ast.Node {
	n := x.convert(o, t)
	if direct && !t.Aggregate() && !t.Reference && t.Kind != ast.Unknown {
		return made(ast.Cast, o.Span, unqualified(t), n)
	}
	return n
}

// direct is the value that "T x(args)" gives.
func (x *lowering) direct(t *ast.Type, args []operand, span ast.Span) *ast.Node {
	c := x.classOf(t)
	switch {
	case len(args) == 0:
		return x.zero(t, span)
	case len(args) == 1 && args[0].category == prvalue && !args[0].braced && x.alike(args[0].Type, t) && t.Kind != ast.Unknown:
		return args[0].Node
	case c != nil:
		request := x.constructorCall(c, args, false, false)
		request.span = span
		return x.construct(c, request, x.choose(request))
	case t.Kind == ast.Unknown && (len(args) > 1 || isUnknownClass(t)):
		return x.unknownConstruction(t, call{span: span, args: args}, "")
	case len(args) > 1:
		x.failure = cmp.Or(x.failure, ast.Errorf(span, "a scalar cannot be made of several values"))
	case args[0].Type.Kind == ast.Record && !t.Reference:
		return x.cast(t, args[0]).Node
	}
	return x.convert(args[0], t)
}

// built is an object that some statements make in its place.
func (x *lowering) built(t *ast.Type, span ast.Span, build func(target *ast.Node) []*ast.Node) *ast.Node {
	v := temporary(unqualified(t), span)
	statements := append([]*ast.Node{declaration(v, ast.Nothing)}, build(madeName(v, span))...)
	n := after(statements, madeName(v, span))
	x.constructed[n] = true
	return n
}

func (x *lowering) unknownConstruction(t *ast.Type, c call, why string) *ast.Node {
	return x.built(t, c.span, func(target *ast.Node) []*ast.Node {
		n := x.opaque(c.span, "the constructor of "+x.describe(t.Innermost()), why)
		args := flattened(c.args)
		if !strings.HasPrefix(x.describe(t.Innermost()), "std::") {
			args = x.exposed(c.args, c.span)
		}
		n.Kids = append([]*ast.Node{address(target)}, args...)
		return []*ast.Node{n}
	})
}

func (x *lowering) construct(c *class, request call, chosen choice) *ast.Node {
	span := request.span
	x.constructing++
	defer func() { x.constructing-- }()
	switch {
	case chosen.function == nil:
		return x.unknownConstruction(c.typ, request, chosen.why)
	case x.constructing > maxInstanceDepth || !x.spend(1):
		return x.unknownConstruction(c.typ, request, "its arguments' conversions do not end")
	case !chosen.defaulted:
		return x.built(c.typ, span, func(target *ast.Node) []*ast.Node {
			n := x.callOf(chosen.function, append([]*ast.Node{address(target)}, x.passed(chosen, span)...), span)
			return []*ast.Node{n}
		})
	case len(chosen.params) == 0:
		return x.built(c.typ, span, func(target *ast.Node) []*ast.Node { return x.initialiseMembers(c, named(target), stretch{}) })
	}
	source := resultOf(x.convert(chosen.args[0], chosen.params[0].typ), chosen.params[0].typ)
	if !x.copiesByCode(c.typ) {
		return source.Node
	}
	return x.built(c.typ, span, func(target *ast.Node) []*ast.Node {
		return x.eachPart(c, named(target), source, func(to, from operand) []*ast.Node {
			return x.initialiseAt(to.Node, x.direct(unqualified(to.Type), []operand{from}, span))
		})
	})
}

// assignMembers is the assignment that a class has without saying so.
func (x *lowering) assignMembers(target operand, chosen choice) operand {
	c := chosen.class
	target = x.asBase(stored(target), c)
	if len(chosen.args) != 1 || chosen.word != "operator=" {
		return x.unknownCall(call{object: &target, args: chosen.args, span: target.Span}, c.name+"::"+chosen.word, "")
	}
	if value := chosen.args[0]; !x.copiesByCode(c.typ) {
		return operand{Node: assigned("", target.Node, x.convert(value, c.typ)), category: lvalue}
	}
	source := resultOf(x.convert(chosen.args[0], chosen.params[0].typ), chosen.params[0].typ)
	target, statements := pinned(target)
	statements = append(statements, x.eachPart(c, target, source, func(to, from operand) []*ast.Node {
		return []*ast.Node{discarded(x.assignment("=", to, from).Node)}
	})...)
	return operand{Node: after(statements, clone(target.Node)), category: lvalue}
}

// eachPart copies each base and member of one object to another.
func (x *lowering) eachPart(c *class, target, source operand, copyOne func(to, from operand) []*ast.Node) []*ast.Node {
	source, statements := pinned(source)
	if c.opaque || c.oddlyBuilt || !x.spend(len(c.layout.Fields)*nodesIn(target.Node)) {
		return append(statements, x.unknownCall(call{object: &target, args: []operand{source}, span: target.Span}, "the copy of "+c.name, "").Node)
	}
	for _, part := range c.layout.Fields {
		to := operand{Node: memberOf(clone(target.Node), part, unqualified(part.Type)), category: lvalue}
		from := operand{Node: memberOf(clone(source.Node), part, withConst(part.Type, source.Type.Const)), category: source.category}
		switch {
		case part.Type.Kind == ast.Array && x.copiesByCode(part.Type), part.Type.Kind == ast.Unknown:
			statements = append(statements, x.unknownCall(call{args: []operand{to, from}, span: to.Span}, "the copy of "+c.name+"::"+part.Name, "").Node)
		case part.Type.Kind == ast.Array:
			statements = append(statements, libraryCall("memcpy", to.Span, to.Node, from.Node, sizeOfType(part.Type, to.Span)))
		case part.Type.Kind == ast.Record:
			statements = append(statements, copyOne(to, from)...)
		default:
			statements = append(statements, assigned("", to.Node, from.Node))
		}
	}
	return statements
}

func sizeOfType(t *ast.Type, span ast.Span) *ast.Node {
	n := made(ast.SizeOf, span, ast.SizeType)
	n.Of = t
	return n
}

// unset is the value of an object that is given none, or nil if that runs no code.
func (x *lowering) unset(t *ast.Type, span ast.Span) *ast.Node {
	c := x.classOf(t)
	switch {
	case t.Reference || !x.constructs(t):
		return nil
	case t.Innermost().Kind == ast.Unknown:
		return x.unknownConstruction(t, call{span: span}, "")
	case c == nil:
		return x.built(t, span, func(target *ast.Node) []*ast.Node { return x.each("__default_each", target, t.Len) })
	}
	request := x.constructorCall(c, nil, false, false)
	request.span = span
	return x.construct(c, request, x.choose(request))
}

// each calls one of the library's loops over some elements.
func (x *lowering) each(word string, first, count *ast.Node) []*ast.Node {
	if count == nil {
		count = madeInt(0, first.Span)
	}
	c := call{word: word, span: first.Span, candidates: found{symbols: x.std.names[word]}.functions(), args: []operand{{Node: first}, {Node: clone(count)}}}
	if chosen := x.choose(c); chosen.function != nil {
		return []*ast.Node{x.invoke(c, chosen).Node}
	}
	return []*ast.Node{x.unknownCall(c, "the constructor of "+x.describe(first.Type.Target()), "").Node}
}

// zero is the value of T().
func (x *lowering) zero(t *ast.Type, span ast.Span) *ast.Node {
	c := x.classOf(t)
	switch {
	case t.Kind == ast.Unknown, c != nil && slices.ContainsFunc(c.functions(constructorWord), func(f *function) bool { return isWritten(f) && f.takes(0) }):
		return x.unset(t, span)
	case !t.Aggregate():
		return made(ast.Cast, span, unqualified(t), madeInt(0, span))
	case c != nil && x.isAggregate(c) && !c.placer.union:
		return x.fromList(t, operand{Node: made(ast.InitList, span, ast.VoidType), braced: true})
	case !x.constructs(t):
		return made(ast.Cast, span, t, made(ast.InitList, span, ast.VoidType))
	case c == nil:
		return x.built(t, span, func(target *ast.Node) []*ast.Node { return x.each("__zero_each", target, t.Len) })
	}
	return x.built(t, span, func(target *ast.Node) []*ast.Node {
		return append([]*ast.Node{cleared(target)}, x.initialiseAt(clone(target), x.unset(t, span))...)
	})
}

func cleared(target *ast.Node) *ast.Node {
	first := clone(target)
	if first.Type.Kind != ast.Array {
		first = address(first)
	}
	return libraryCall("memset", target.Span, first, madeInt(0, target.Span), sizeOfType(target.Type, target.Span))
}

// initialiseAt gives the statements that make an object, which is safe to name many times, in its place. The value may be nil.
func (x *lowering) initialiseAt(target, value *ast.Node) []*ast.Node {
	switch {
	case value == nil:
		return nil
	case x.constructed[value]:
		statements := value.Kids[0].Kids
		return replaced(statements[1:len(statements)-1], statements[0].Kids[0].Var, target)
	case listed(value).Kind == ast.InitList:
		return x.initialiseParts(target, listed(value).Kids)
	case target.Type.Kind == ast.Array:
		return []*ast.Node{cleared(target), libraryCall("strcpy", target.Span, clone(target), value)}
	}
	return []*ast.Node{assigned("", clone(target), value)}
}

func (x *lowering) initialiseParts(target *ast.Node, values []*ast.Node) (statements []*ast.Node) {
	t := target.Type
	if length, _ := ast.Constant(t.Len); t.Kind == ast.Array && int64(len(values)) != length || t.Kind == ast.Record && len(values) < len(t.Layout.Fields) {
		statements = append(statements, cleared(target))
	}
	for i, value := range values {
		part := made(ast.Index, target.Span, t.Elem, clone(target), madeInt(int64(i), target.Span))
		if t.Kind == ast.Record {
			part = memberOf(clone(target), t.Layout.Fields[i], t.Layout.Fields[i].Type)
		}
		statements = append(statements, x.initialiseAt(part, value)...)
	}
	return statements
}

// initialiseMembers gives what a constructor does before its body.
func (x *lowering) initialiseMembers(c *class, object operand, list stretch) (statements []*ast.Node) {
	span := object.Span
	given, delegated := x.readInitialisers(c, list)
	if delegated != nil {
		return x.initialiseAt(object.Node, x.writtenValue(c.typ, delegated))
	}
	if c.opaque || c.oddlyBuilt {
		statements = append(statements, x.unknownCall(call{object: &object, span: span}, "a part of "+c.name, "").Node)
	}
	for _, part := range c.layout.Fields {
		var value *ast.Node
		at := slices.IndexFunc(c.fields, func(f *field) bool { return f.Field == part })
		switch {
		case given[part] != nil:
			value = x.writtenValue(part.Type, given[part])
		case at >= 0 && c.fields[at].initial != nil:
			var first []*ast.Node
			first, value = x.declaredValue(c.fields[at], object)
			statements = append(statements, first...)
		case !part.Overlaid:
			value = x.unset(part.Type, span)
		}
		statements = append(statements, x.initialiseAt(memberOf(clone(object.Node), part, unqualified(part.Type)), value)...)
	}
	return statements
}

// readInitialisers finds the arguments for each part, or those for another constructor.
func (x *lowering) readInitialisers(c *class, list stretch) (given map[*ast.Field]*syntax, delegated *syntax) {
	given = map[*ast.Field]*syntax{}
	for _, one := range x.split(list) {
		name := x.nameAt(one.first)
		form := map[bool]form{false: asExpression, true: asArguments}[x.text(name.end) == "("]
		values := x.parse(stretch{name.end, one.end}, form)
		if s := x.own(c.scope, name.last().word).first(); s != nil && s.field != nil && name.isPlain() {
			given[s.field.Field] = values
			continue
		}
		t := cmp.Or(x.typeNamed(name), ast.UnknownType)
		if at := slices.IndexFunc(c.bases, func(b base) bool { return x.alike(b.typ, t) }); at >= 0 {
			given[c.bases[at].part] = values
		} else if x.alike(t, c.typ) {
			delegated = values
		} else if !c.opaque && !c.oddlyBuilt {
			x.failAt(one.first, "%s is no member or base of %s", x.join(name.stretch), c.name)
		}
	}
	return given, delegated
}

// writtenValue reads "(values)" or "{values}".
func (x *lowering) writtenValue(t *ast.Type, s *syntax) *ast.Node {
	if s.kind != "argument_list" {
		return x.convert(x.operand(s), t)
	}
	span, _ := x.span(s.first(), s.last())
	return x.direct(unqualified(t), x.operands(s), span)
}

// declaredValue is the one with which a member is declared, for an object. Without an object, it must not use one.
func (x *lowering) declaredValue(f *field, object operand) (first []*ast.Node, value *ast.Node) {
	inside := x.outsider()
	if inside == nil {
		inside = &body{function: &function{tree: &ast.Function{}}}
	}
	span := x.source.Tokens[f.initial.first()].Span
	if object.Node != nil {
		span, inside.this = object.Span, temporary(ast.PointerTo(f.owner.typ), object.Span)
	}
	value = madeInt(0, span)
	x.within(place{scope: f.owner.scope, position: int(f.initial.last()), body: inside}, func() { value = x.convert(x.operand(f.initial), f.Type) })
	if inside.this != nil && value.Mentions(inside.this) {
		first = append(first, declaration(inside.this, address(clone(object.Node))))
	}
	return first, moved(value, span)
}

func (x *lowering) allocation(s *syntax) operand {
	span, _ := x.span(s.first(), s.last())
	t, count := x.allocatedType(s)
	if c := x.classOf(t.Innermost()); len(x.global.names["operatornew"]) > 0 || c != nil && len(x.member(c, "operatornew", true).symbols) > 0 {
		return operand{Node: retyped(x.opaque(span, "operator new", ""), ast.PointerTo(t))}
	}
	values := s.child("arguments")
	if count != nil {
		return operand{Node: x.allocateArray(t, count, values, span)}
	}
	block := libraryCall("malloc", span, sizeOfType(t, span))
	if keyword := s.pieces[0]; keyword.more > 0 && !x.has(stretchOf(s), "nothrow") {
		list := x.parse(stretch{int(keyword.token) + 1, int(keyword.token+keyword.more) + 1}, asArguments)
		if list == nil || len(list.kids) != 1 {
			return x.failed(s, "this form of new is not supported")
		}
		block = x.value(list.kids[0])
	}
	if !x.alike(block.Type, ast.PointerTo(t)) {
		block = made(ast.Cast, span, ast.PointerTo(t), block)
	}
	value := x.unset(t, span)
	if values != nil {
		value = x.writtenValue(t, values)
	}
	if value == nil {
		return operand{Node: block}
	}
	pointer := temporary(block.Type, span)
	statements := append([]*ast.Node{declaration(pointer, block)}, x.initialiseAt(deref(madeName(pointer, span)), value)...)
	return operand{Node: after(statements, madeName(pointer, span))}
}

// allocatedType gives that of the elements, and their number unless there is just one.
func (x *lowering) allocatedType(s *syntax) (t *ast.Type, count *ast.Node) {
	t = x.typeIn(stretchOf(s.child("type")))
	var lengths []*syntax
	for d := s.child("declarator"); d != nil && d.kind == "new_declarator"; d = d.kids[len(d.kids)-1] {
		lengths = append(lengths, d.kids[0])
	}
	for i := len(lengths) - 1; i > 0; i-- {
		t = &ast.Type{Kind: ast.Array, Elem: t, Len: x.length(lengths[i])}
	}
	if len(lengths) > 0 {
		count = x.value(lengths[0])
	} else if t.Kind == ast.Array {
		t, count = t.Elem, clone(cmp.Or(t.Len, ast.NewInt(0)))
	}
	return t, count
}

func (x *lowering) allocateArray(t *ast.Type, count *ast.Node, values *syntax, span ast.Span) *ast.Node {
	var statements []*ast.Node
	if !isPure(count) && x.constructs(t) {
		v := temporary(count.Type, span)
		statements, count = append(statements, declaration(v, count)), madeName(v, span)
	}
	block, loop := libraryCall("malloc", span, madeBinary("*", count, sizeOfType(t, span))), "__default_each"
	if values != nil {
		block, loop = libraryCall("calloc", span, count, sizeOfType(t, span)), "__zero_each"
	}
	block = made(ast.Cast, span, ast.PointerTo(t), block)
	if !x.constructs(t) && (values == nil || len(values.kids) == 0) {
		return block
	}
	pointer := temporary(block.Type, span)
	statements = append(statements, declaration(pointer, block))
	if x.constructs(t) {
		statements = append(statements, x.each(loop, madeName(pointer, span), count)...)
	}
	for i := 0; values != nil && i < len(values.kids); i++ {
		element := made(ast.Index, span, t, madeName(pointer, span), madeInt(int64(i), span))
		statements = append(statements, x.initialiseAt(element, x.convert(x.operand(values.kids[i]), t))...)
	}
	return after(statements, madeName(pointer, span))
}

func (x *lowering) release(o operand) operand {
	pointer := x.scalar(o, nil)
	n := libraryCall("free", o.Span, pointer)
	if c := x.classOf(pointer.Type.Target()); c != nil && c.polymorphic || x.destroyed(pointer.Type.Target()) != "" {
		n = x.destruction(x.describe(pointer.Type.Target()), o.Span)
		n.Kids = []*ast.Node{pointer}
	}
	return operand{Node: n}
}

func (x *lowering) destruction(class string, span ast.Span) *ast.Node {
	return retyped(x.opaque(span, "the destructor of "+class, "the destructor of "+class+" is not followed, so it may do anything"), ast.VoidType)
}
