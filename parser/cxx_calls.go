package parser

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func (x *lowering) operands(list *syntax) (args []operand) {
	for _, kid := range list.kids {
		args = append(args, x.operand(kid))
	}
	return args
}

func (x *lowering) call(s *syntax) operand {
	callee := s.child("function")
	for callee.kind == "parenthesized_expression" && len(callee.pieces) == 3 {
		callee = callee.kids[0]
	}
	c := call{text: x.join(stretchOf(s))}
	c.span, _ = x.span(s.first(), s.last())
	first := int(callee.first())
	switch {
	case callee.kind == "field_expression":
		object := x.object(callee)
		c.object, c.args = &object, x.operands(s.child("arguments"))
		return x.callMember(callee, c)
	case len(callee.pieces) > 1 || x.text(first) == "this":
		object := x.operand(callee)
		c.args = x.operands(s.child("arguments"))
		return x.callValue(object, c)
	}
	c.args = x.operands(s.child("arguments"))
	if !x.startsName(first) || x.isTypeIn(stretchOf(callee)) {
		return x.functionalCast(x.typeIn(stretchOf(callee)), c)
	}
	return x.callName(callee, c)
}

func (x *lowering) functionalCast(t *ast.Type, c call) operand {
	if len(c.args) == 1 {
		return x.cast(t, c.args[0])
	}
	return operand{Node: x.direct(unqualified(t), c.args, c.span)}
}

func (x *lowering) callName(callee *syntax, c call) operand {
	name := x.nameAt(int(callee.first()))
	c.part, c.word, c.direct = name.last(), name.last().word, !name.isPlain()
	if result, special := x.callKeyword(c); special {
		return result
	}
	f, qualifier, known := x.resolve(name)
	if s := f.first(); s != nil && s.function == nil {
		return x.callValue(x.operand(callee), c)
	} else if !known {
		return x.unknownCall(c, x.join(name.stretch), "")
	}
	if len(f.symbols) > 0 && f.in.kind == classScope {
		if this := x.this(c.span); this.Node != nil {
			c.object = &this
		}
	} else if name.isPlain() {
		f.add(x.byArguments(c.word, c.args))
	}
	c.candidates, c.uncertain = f.functions(), f.uncertain
	standard := qualifier == x.std || qualifier == nil && (x.seesStandard() || x.usedStandard[c.word])
	chosen := x.choose(c)
	switch {
	case chosen.function != nil:
		if why := x.rivalInLibrary(c, chosen, standard, f.in); why != "" {
			return x.unknownCall(c, c.word, why)
		}
		return x.doubted(c, chosen)
	case chosen.why != "":
		return x.unknownCall(c, c.word, chosen.why)
	case qualifier == nil || qualifier == x.global || qualifier == x.std:
		return x.callLibrary(callee, c, standard)
	}
	return x.unknownCall(c, x.join(name.stretch), "")
}

func (x *lowering) callKeyword(c call) (result operand, special bool) {
	switch {
	case c.word == "__is_plain":
		return operand{Node: madeInt(ast.Truth(!x.constructs(x.typeIn(c.part.args))), c.span)}, true
	case c.word == "alignof" || c.word == "typeid" || c.word == "dynamic_cast":
		return x.unknownCall(c, c.word, ""), true
	case len(c.args) != 1 || !c.part.listed:
	case c.word == "__as" && x.typeIn(c.part.args).Kind == ast.Void:
		return c.args[0], true
	case c.word == "static_cast" || c.word == "const_cast" || c.word == "__as":
		return x.cast(x.typeIn(c.part.args), c.args[0]), true
	case c.word == "reinterpret_cast":
		to := x.typeIn(c.part.args)
		if !to.Reference {
			return operand{Node: made(ast.Cast, c.span, to, x.scalar(c.args[0], nil))}, true
		}
		return resultOf(made(ast.Cast, c.span, ast.PointerTo(to.Elem), address(stored(c.args[0]).Node)), to), true
	}
	return operand{}, false
}

// byArguments looks for functions in the namespaces of the arguments' classes.
func (x *lowering) byArguments(word string, args []operand) (f found) {
	var seen []*class
	var visit func(t *ast.Type)
	visit = func(t *ast.Type) {
		if t.Name == ast.Iterator {
			f.add(x.own(x.std, word))
		}
		for t.Elem != nil {
			t = t.Elem
		}
		if t.Enum && x.enumerators[t.Name] != nil {
			f.add(x.own(x.enumerators[t.Name].enclosing(namespaceScope), word))
		}
		c := x.classes[t.Layout]
		if c == nil || slices.Contains(seen, c) {
			return
		}
		seen = append(seen, c)
		x.complete(c)
		f.add(x.own(c.scope.enclosing(namespaceScope), word))
		f.add(found{symbols: c.friends[word]})
		for _, b := range c.bases {
			visit(b.typ)
		}
		for _, a := range c.args {
			visit(cmp.Or(a.typ, ast.IntType))
		}
	}
	// An instance sees what is declared after its template.
	if position := x.position; x.inTemplate(x.scope) {
		x.position = len(x.source.Tokens)
		defer func() { x.position = position }()
	}
	for _, arg := range args {
		visit(arg.Type)
	}
	f.symbols = slices.DeleteFunc(f.symbols, func(s *symbol) bool { return s.function == nil })
	return f
}

// doubted makes a call, and notes what another build could make it call instead.
func (x *lowering) doubted(c call, chosen choice) operand {
	if x.function == nil || x.body == nil || x.inLibrary(chosen.position) || chosen.defaulted {
		return x.invoke(c, chosen)
	}
	for _, group := range x.rivalOverloads[chosen.word] {
		if !group.Span.Contains(x.source.Tokens[min(chosen.position, len(x.source.Tokens)-1)].Span) && !group.Span.Overlaps(c.span) {
			x.function.Doubts = append(x.function.Doubts, ast.Doubtf(c.span, "no build takes another %s from the #if on line %d", c.word, group.Span.Line()))
		}
	}
	varies := func(arg operand) bool {
		return arg.Type.Variance != ast.Invariant || arg.Type.Target().Variance != ast.Invariant
	}
	if (len(c.candidates) > 1 || chosen.primary != nil && len(chosen.primary.template.functions) > 1) && slices.ContainsFunc(chosen.args, varies) {
		x.function.Doubts = append(x.function.Doubts, ast.Doubtf(c.span, "every build chooses the same %s on line %d", c.word, c.span.Line()))
	}
	if x.source.Incomplete && chosen.class == nil && !chosen.cLinkage && !chosen.isExact() {
		x.function.Doubts = append(x.function.Doubts, ast.Doubtf(c.span, "no missing header has a better %s: add its folder with -I", c.word))
	}
	return x.invoke(c, chosen)
}

func (x *lowering) callMember(callee *syntax, c call) operand {
	f, name := x.memberNamed(*c.object, callee)
	if s := f.first(); s != nil && s.function == nil {
		return x.callValue(x.selected(callee, *c.object, f, name), c)
	}
	c.part, c.word, c.direct = name.last(), name.last().word, !name.isPlain()
	c.candidates, c.uncertain = f.functions(), f.uncertain
	chosen := x.choose(c)
	if chosen.function == nil {
		return x.unknownCall(c, x.describe(c.object.Type)+"::"+c.word, chosen.why)
	}
	return x.doubted(c, chosen)
}

func (x *lowering) callValue(callee operand, c call) operand {
	if callee.Type.Kind == ast.Record || isUnknownClass(callee.Type) {
		c.object = &callee
		if result, overloaded := x.operator("()", c); overloaded {
			return result
		}
		return x.unknownCall(c, x.describe(callee.Type)+"::operator()", "")
	}
	c.object = nil
	n := x.unknownCall(c, ast.Format(callee.Node), "").Node
	n.Func, n.Type = nil, ast.UnknownType
	if t := decayed(callee.Type).Target(); t.Kind == ast.Func && !t.Elem.Reference {
		n.Type = t.Elem
	}
	return operand{Node: made(ast.Comma, c.span, n.Type, callee.Node, n)}
}

// overloaded makes the call that an operator stands for, if it stands for one.
func (x *lowering) overloaded(op string, args ...operand) (operand, bool) {
	if !slices.ContainsFunc(args, func(o operand) bool { return o.Type.Kind == ast.Record || o.Type.Enum || isUnknownClass(o.Type) }) {
		return operand{}, false
	}
	span := args[0].Span
	if last := args[len(args)-1].Span; last.Source == span.Source {
		span.End = max(span.End, last.End)
	}
	c := call{object: &args[0], args: args[1:], span: span}
	if op == "[]" && args[0].Span.Source != nil && !args[0].Buried && !args[1].Buried {
		c.text = args[0].Span.Text() + "[" + args[1].Span.Text() + "]"
	}
	return x.operator(op, c)
}

func (x *lowering) operator(op string, c call) (operand, bool) {
	c.word, c.isOperator = "operator"+op, true
	all := append([]operand{*c.object}, c.args...)
	var f found
	if class := x.classOf(c.object.Type); class != nil {
		f = x.member(class, c.word, true)
	}
	if op != "=" && op != "()" && op != "[]" && op != "->" {
		outer := x.scope
		x.scope = x.scope.enclosing(namespaceScope)
		f.add(x.lookUp(c.word))
		f.uncertain = f.uncertain || x.lookUp("operator").uncertain
		x.scope = outer
		f.add(x.byArguments(c.word, all))
	}
	c.candidates, c.uncertain = f.functions(), f.uncertain
	hasClass := slices.ContainsFunc(all, func(o operand) bool { return o.Type.Kind == ast.Record })
	if slices.ContainsFunc(all, func(o operand) bool { return isUnknownClass(o.Type) }) {
		return x.unknownOperator(op, c)
	}
	if !hasClass {
		c.candidates = slices.DeleteFunc(c.candidates, func(f *function) bool {
			return !slices.ContainsFunc(f.params, func(p parameter) bool { return referred(p.typ).Enum || isPlaceholder(referred(p.typ)) })
		})
	}
	chosen := x.choose(c)
	converts := func(o operand) bool { f, certain := x.conversionOperator(o, nil, false); return f != nil || !certain }
	byUser := slices.ContainsFunc(chosen.conversions, func(one conversion) bool { return one.rank >= converted && one.distance == 0 })
	switch {
	case chosen.function != nil && byUser && !x.inLibrary(chosen.position) && (!hasClass || slices.ContainsFunc(all, converts) && chosen.conversions[0].rank != exact):
		return x.unknownCall(c, c.word, "it cannot be told which "+c.word+" is called"), true
	case chosen.function != nil:
		return x.doubted(c, chosen), true
	case chosen.why != "" && (hasClass || len(c.candidates) > 0):
		return x.unknownCall(c, c.word, chosen.why), true
	}
	return operand{}, false
}

func (x *lowering) calledTree(f *function) *ast.Function {
	f.called = true
	x.want(f)
	return x.treeOf(f)
}

// invoke calls the function that was chosen.
func (x *lowering) invoke(c call, chosen choice) operand {
	f := chosen.function
	if f.defaulted {
		return x.assignMembers(*c.object, chosen)
	}
	if x.isDependent(f.result) || x.mayBeAccessor(f) {
		x.lower(f)
	}
	if x.isDependent(f.result) {
		return x.unknownCall(c, c.word, "the type that "+f.word+" returns is not known")
	}
	var before, args []*ast.Node
	switch {
	case f.closure != nil:
		before, args = x.captures(*c.object, f.closure)
	case f.class != nil:
		args = []*ast.Node{address(x.asBase(stored(*c.object), f.class).Node)}
	case c.object != nil && !c.isOperator && !isPure(c.object.Node):
		before = []*ast.Node{c.object.Node}
	}
	args = append(args, x.passed(chosen, c.span)...)
	var n *ast.Node
	switch {
	case f.virtual && !c.direct && !x.hasExactType(*c.object, f):
		n = x.dispatch(f, args, c.span)
	case x.isAccessor(f):
		o := resultOf(after(before, x.inlined(f, args, c.span)), f.result)
		if !f.isLibrary() && f.closure == nil && isPure(o.Node) {
			o.Spelt = c.text
		}
		return o
	default:
		n = x.callOf(f, args, c.span)
	}
	return resultOf(after(before, n), f.result)
}

func (x *lowering) callOf(f *function, args []*ast.Node, span ast.Span) *ast.Node {
	x.classOf(f.result)
	n := made(ast.Call, span, f.result, args...)
	n.Func = x.calledTree(f)
	n.Text = n.Func.Name
	return n
}

// passed converts the arguments, and adds those that are left out.
func (x *lowering) passed(chosen choice, span ast.Span) (args []*ast.Node) {
	for i, arg := range chosen.args {
		if i < len(chosen.params) {
			args = append(args, x.convert(arg, chosen.params[i].typ))
		} else {
			args = append(args, arg.Node)
		}
	}
	for _, p := range chosen.params[min(len(args), len(chosen.params)):] {
		value := madeInt(0, span)
		x.within(place{scope: chosen.scope, position: chosen.position, body: x.outsider()}, func() { value = x.convert(x.operand(p.initial), p.typ) })
		args = append(args, moved(value, span))
	}
	return args
}

// outsider is the function being lowered, for text that runs in it but cannot name its object.
func (x *lowering) outsider() *body {
	if x.body == nil {
		return nil
	}
	return &body{function: x.body.function}
}

// hasExactType reports whether nothing can override a method for an object.
func (x *lowering) hasExactType(object operand, f *function) bool {
	whole := object.category == prvalue || object.Kind == ast.Name || object.Kind == ast.Member && !object.Field.Base
	return whole || f.final || x.classOf(object.Type).tag.final
}

// dispatch is a virtual call: one through a pointer, which a run takes to lead to one of the overriders that are seen.
func (x *lowering) dispatch(f *function, args []*ast.Node, span ast.Span) *ast.Node {
	n := made(ast.Call, span, f.result, args...)
	n.Text = "the virtual " + x.treeOf(f).Name
	pointer := made(ast.StringLit, span, ast.PointerTo(ast.VoidType))
	for _, other := range x.declared {
		if other.word != f.word || other.class == nil || other.template != nil || x.signature(other) != x.signature(f) {
			continue
		}
		if _, inherits := other.class.pathTo(f.class); inherits {
			x.calledTree(other).AddressTaken = true
			if other.definition != nil {
				pointer.Func = other.tree
			}
		}
	}
	return made(ast.Comma, span, f.result, pointer, n)
}
