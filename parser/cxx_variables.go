package parser

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// localDeclaration declares names in a block, and returns the variables' Decl nodes, if there are any.
func (x *lowering) localDeclaration(s *syntax) *ast.Node {
	if s.kind == "primitive_type" && x.classAt(int(s.first())) == tagKeyword {
		text := x.tagAt(int(s.first()))
		text.declares = true
		x.tagged(text)
		x.dropMarks(s.last())
		return nil
	} else if s.kind != "declaration" {
		x.fail(s, "this is not a C++ statement")
		return nil
	}
	w, list := x.wordsOf(s), x.node(ast.DeclList, s, ast.VoidType)
	for _, kid := range s.kids {
		if kid.field != "declarator" {
			continue
		}
		switch d := x.declarator(kid, w.typ); {
		case x.failure != nil:
		case w.has("typedef"):
			x.declareTypedef(d, w, s)
		case d.function != nil:
			x.declareLocalFunction(s, d, w)
		case w.has("extern"):
			x.declareGlobal(kid, d, w, x.scope.enclosing(namespaceScope), s)
			x.declare(x.scope, d.word(), x.own(x.scope.enclosing(namespaceScope), d.word()).first())
		default:
			list.Kids = append(list.Kids, x.declareLocal(kid, d, w, s)...)
		}
	}
	if len(list.Kids) == 0 {
		return nil
	}
	return list
}

func (x *lowering) declareLocalFunction(s *syntax, d declarator, w words) {
	f := x.functionOf(d, w, x.scope.enclosing(namespaceScope))
	if f = x.redeclare(f, &entry{stretch: stretchOf(s), head: stretchOf(s)}, d); f != nil {
		x.declare(x.scope, f.word, &symbol{function: f})
	}
}

// variable makes the one that a declarator declares, and gives its value. That is nil if it has none.
func (x *lowering) variable(d declarator, w words, declare func(*symbol)) (*symbol, *ast.Node) {
	t := withConst(d.typ, w.has("constexpr"))
	s := &symbol{at: d.name.first, typ: t, variable: &ast.Var{Name: d.word(), Type: t, Span: d.span}}
	s.variable.Register, s.variable.ThreadPrivate = w.has("register"), w.has("thread_local", "__thread", "_Thread_local")
	if x.isDependent(t) && d.init != nil {
		o := x.deducedFrom(d.init)
		s.typ = x.deduced(t, o)
		s.variable.Type = s.typ
		value := x.convert(o, s.typ)
		declare(s)
		if o.closure != nil && !s.typ.Reference {
			x.closures[s.variable] = o.closure
		}
		return s, value
	}
	declare(s)
	x.classOf(t.Innermost())
	switch {
	case d.init == nil && (w.has("extern") || x.scope.kind == classScope && !w.has("inline")):
		return s, nil
	case d.init == nil:
		return s, x.unset(t, d.span)
	case d.direct:
		return s, x.writtenValue(t, d.init)
	}
	return s, x.convert(x.operand(d.init), t)
}

func (x *lowering) deducedFrom(init *syntax) operand {
	if (init.kind == "argument_list" || init.kind == "initializer_list") && len(init.kids) == 1 {
		return x.operand(init.kids[0])
	} else if init.kind == "argument_list" || init.kind == "initializer_list" {
		return x.failed(init, "auto cannot be deduced from these values")
	}
	return x.operand(init)
}

// settle gives a variable the length, and the constant, that its value implies.
func (x *lowering) settle(v *ast.Var, value *ast.Node) *ast.Node {
	v.Unnamed = v.Unnamed || v.Type.Name == ast.Iterator
	if value == nil {
		return ast.Nothing
	}
	if v.Type.Kind == ast.Array && v.Type.Len == nil && value.Type.Kind == ast.Array {
		v.Type = withConst(value.Type, v.Type.Const)
	}
	if v.Type.Const && value.Any(func(n *ast.Node) bool { return n.Kind == ast.Call }) {
		value = cmp.Or(x.folded(value), value)
	}
	return listed(value)
}

func (x *lowering) declareLocal(s *syntax, d declarator, w words, whole *syntax) []*ast.Node {
	named, value := x.variable(d, w, func(named *symbol) { x.declare(x.scope, cmp.Or(d.word(), "[]"), named) })
	v := named.variable
	value = x.settle(v, value)
	last := s.last() + 1
	if w.has("static", "thread_local") {
		v.Storage, v.Internal, v.Defined = ast.Global, true, true
	} else if d.init != nil {
		last = d.init.first() - 1
	}
	x.doubtVariable(v, specifiers{first: w.first}, s, last, whole.child("declarator").first())
	decls := x.declarations(v, value)
	decls[0].Span, decls[0].Buried = x.span(s.first(), s.last())
	return append(decls, x.bindParts(d, v)...)
}

// bindParts declares the names in "auto [a, b]" as references into the variable that has none.
func (x *lowering) bindParts(d declarator, v *ast.Var) (decls []*ast.Node) {
	for i, name := range d.bindings {
		whole, span := named(madeName(v, d.span)), x.tokens[name.first()].Span
		v.Name, v.Unnamed = "the bound object", true
		var part operand
		switch c := x.classOf(whole.Type); {
		case whole.Type.Kind == ast.Unknown:
			part = x.unknownOperation(".get", whole)
		case c != nil && c.name == "std::array":
			whole = x.fieldOf(whole, c.fields[0])
			fallthrough
		case whole.Type.Kind == ast.Array:
			part = named(made(ast.Index, span, whole.Type.Elem, whole.Node, madeInt(int64(i), span)))
		case c != nil && len(c.fields) == len(d.bindings) && (c.name == "std::pair" || x.isAggregate(c) && len(c.functions("get")) == 0):
			part = x.fieldOf(whole, c.fields[i])
		default:
			x.fail(name, "these names cannot be bound")
			return nil
		}
		bound := &ast.Var{Name: x.text(int(name.first())), Type: part.Type, Span: span, Unnamed: true}
		if part.category != prvalue {
			bound.Type, part.Node = referenceTo(part.Type, false), address(part.Node)
		}
		x.bindings[bound] = true
		x.declare(x.scope, bound.Name, &symbol{variable: bound, typ: bound.Type})
		decls = append(decls, madeDecl(bound, part.Node))
	}
	return decls
}

// declarations gives a variable's Decl, and one more for whatever must run to make it.
func (x *lowering) declarations(v *ast.Var, value *ast.Node) []*ast.Node {
	var effects []*ast.Node
	switch {
	case v.Lasting():
		if x.setsUp(v, value) {
			effects = append(effects, x.opaque(v.Span, v.Name, v.Name+" is set up by whichever iteration gets there first"))
		}
	case x.constructed[value]:
		effects, value = x.initialiseAt(retyped(madeName(v, v.Span), unqualified(v.Type)), value), ast.Nothing
	}
	if class := x.destroyed(v.Type); class != "" && !v.Lasting() && x.body != nil {
		x.body.ending = append(x.body.ending, class)
		effects = append(effects, x.destruction(class, v.Span))
	}
	decls := []*ast.Node{madeDecl(v, value)}
	if len(effects) > 0 {
		decls = append(decls, madeDecl(temporary(ast.IntType, v.Span), after(effects, madeInt(0, v.Span))))
	}
	return decls
}

// setsUp reports whether a lasting variable gets its value by running code. It is then no constant, whatever its type.
func (x *lowering) setsUp(v *ast.Var, value *ast.Node) bool {
	dynamic := false
	value.Walk(func(n *ast.Node) bool {
		dynamic = dynamic || hasEffect(n) || n.Kind == ast.Name && n.Type.Kind != ast.Array && !(n.Var.Type.Const && n.Var.Init != nil && n.Var.Lasting())
		return n.Kind != ast.AddrOf || n.Kids[0].Kind != ast.Name || !n.Kids[0].Var.Lasting()
	})
	if dynamic && x.folded(value) == nil {
		v.Type = unqualified(v.Type)
		v.Writes++
		return true
	}
	return false
}

// declareGlobal declares a variable of a namespace, or a static member, or defines one that is declared.
func (x *lowering) declareGlobal(s *syntax, d declarator, w words, owner *scope, whole *syntax) {
	outer := x.scope
	if len(d.name.parts) > 1 {
		x.scope = x.scope.movedTo(owner)
	}
	defer func() { x.scope = outer }()
	named, value := x.variable(d, w, func(named *symbol) {
		earlier := owner.names[d.word()]
		if at := slices.IndexFunc(earlier, func(s *symbol) bool { return s.variable != nil }); at >= 0 {
			if v := earlier[at].variable; v.Type.Kind == ast.Array && v.Type.Len == nil {
				v.Type = named.typ
			}
			named.variable = earlier[at].variable
			return
		}
		x.nameGlobal(named.variable, w, owner)
		x.declare(owner, d.word(), named)
	})
	v := named.variable
	value = x.settle(v, value)
	x.setsUp(v, value)
	v.Defined = v.Defined || d.init != nil || !w.has("extern") && outer.kind != classScope
	v.DeclareTarget = v.DeclareTarget || x.declaringTarget
	x.doubtVariable(v, specifiers{first: w.first}, s, min(s.last()+1, int32(len(x.tokens)-1)), whole.child("declarator").first())
	x.file.Globals = append(x.file.Globals, madeDecl(v, value))
}

func (x *lowering) nameGlobal(v *ast.Var, w words, owner *scope) {
	v.Storage, v.FileScope = ast.Global, true
	v.Internal = owner.internal || owner.class == nil && (w.has("static") || v.Type.Const && !w.has("extern"))
	switch {
	case owner.class != nil:
		v.Name = owner.class.key + "::" + v.Name
	case !x.cLinkage:
		v.Name = owner.prefix + v.Name
	case owner != x.global:
		v.Unnamed = true
	}
}
