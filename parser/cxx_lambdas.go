package parser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// closure is a lambda's object. Its function is given each capture as a reference, and not the object,
// so that a call in the function that made it can pass the variables themselves.
type closure struct {
	*class
	captures []capture
	mutable  bool
	// inLoop is set if the lambda's text is, and inConstant if that is in a function that a compiler may run.
	inLoop, inConstant bool
}

type capture struct {
	name  string
	field *ast.Field
	// value is what the closure holds: a copy, or an address.
	value *ast.Node
}

func (c capture) isCopy() bool { return !c.field.Type.Reference && c.name != "this" }

func (x *lowering) lambda(s *syntax) operand {
	if x.inFragment || s.child("template_parameters") != nil {
		return x.failed(s, "this lambda is not supported")
	}
	span, _ := x.span(s.first(), s.last())
	declarator, block := s.child("declarator"), s.child("body")
	c := x.newClass(x.visible(), "")
	c.rename(x.prefixOf(x.scope), "lambda")
	c.key, c.scope.prefix = fmt.Sprint(c.key, "#", len(x.allClasses)), x.prefixOf(x.scope)
	c.placer, c.started, c.isLambda = newPlacer(false), true, true
	object := &closure{class: c, mutable: declarator != nil && x.has(stretchOf(declarator), "mutable")}
	object.inLoop, object.inConstant = x.body != nil && x.body.loops > 0, x.mayRunInCompiler()
	x.capture(object, stretchOf(s.child("captures")).inside(), stretchOf(block))
	*c.layout = c.placer.finish()
	c.layout.Size, c.layout.Memberwise = max(c.layout.Size, 1), isSmall(c.layout)
	x.addImplicitMembers(c)

	f := &function{word: "operator()", owner: c.scope, scope: c.scope.parent, position: x.position, class: c, closure: object}
	f.result, f.constant, f.inline, f.internal = autoType, true, true, true
	text := &entry{stretch: stretchOf(s), body: stretchOf(block), sizes: x.fileSizes}
	if x.body != nil && x.body.definition != nil {
		text.globals = x.body.definition.globals
	}
	f.definition = &definition{entry: text, scope: f.scope, declarator: declarator, nameSpan: x.tokens[s.first()].Span, block: block}
	if declarator != nil {
		x.readParameters(f, declarator)
		f.constant = true
		x.makeGeneric(f)
	}
	x.declare(c.scope, f.word, &symbol{function: f})
	x.dropMarks(block.last())
	if f.template == nil {
		x.want(f)
	}
	var values []*ast.Node
	for _, one := range object.captures {
		values = append(values, one.value)
	}
	return operand{Node: x.assembled(c.typ, values, span), closure: object}
}

// visible is a scope with what the blocks around have declared so far, since a lambda's body is read later.
func (x *lowering) visible() *scope {
	snapshot := &scope{names: map[string][]*symbol{}}
	in := x.scope
	for ; in.kind == blockScope; in = in.parent {
		names := maps.Clone(in.names)
		x.spend(len(names))
		maps.DeleteFunc(names, func(name string, _ []*symbol) bool { return name == "" || snapshot.names[name] != nil })
		maps.Copy(snapshot.names, names)
		snapshot.usings = append(snapshot.usings, in.usings...)
		snapshot.markUnread(slices.Collect(maps.Keys(in.unread))...)
	}
	snapshot.parent = in
	return snapshot
}

// capture reads the list, and under a default takes each local variable whose name the body has.
func (x *lowering) capture(c *closure, list, body stretch) {
	mode := ""
	for _, text := range x.split(list) {
		byReference := x.text(text.first) == "&"
		switch name := text.first + int(ast.Truth(byReference)); {
		case text.end-text.first == 1 && x.isOneOf(text.first, "&", "="):
			mode = x.text(text.first)
		case x.text(name) == "this":
			x.captureThis(c)
		case name+1 == text.end:
			x.captureVariable(c, name, byReference)
		case x.text(name+1) == "=":
			if s := x.parse(stretch{name + 2, text.end}, asExpression); s != nil {
				x.addCapture(c, x.text(name), x.operand(s), byReference)
			}
		default:
			x.failAt(text.first, "this capture is not supported")
		}
	}
	for i := body.first; i < body.end && mode != ""; i++ {
		if x.text(i) == "this" {
			x.captureThis(c)
		} else if x.isName(i) && !x.isOneOf(i-1, ".", "->", "::") {
			x.captureVariable(c, i, mode == "&")
		}
	}
}

func (c *closure) has(name string) bool {
	return slices.ContainsFunc(c.captures, func(one capture) bool { return one.name == name })
}

func (x *lowering) captureThis(c *closure) {
	if this := x.this(x.tokens[x.position].Span); this.Node != nil && !c.has("this") {
		x.addCapture(c, "this", operand{Node: address(this.Node)}, false)
	}
}

func (x *lowering) captureVariable(c *closure, token int, byReference bool) {
	f := x.lookUp(x.text(token))
	switch s := f.first(); {
	case s == nil || c.has(x.text(token)):
	case f.in.kind == classScope && (s.field != nil || s.function != nil):
		x.captureThis(c)
	case s.variable != nil && !s.variable.Lasting() && (!s.typ.Const || x.folded(madeName(s.variable, s.variable.Span)) == nil):
		x.addCapture(c, x.text(token), named(retyped(madeName(s.variable, x.tokens[token].Span), cmp.Or(completed(s), s.typ))), byReference)
	}
}

func (x *lowering) addCapture(c *closure, name string, o operand, byReference bool) {
	t := unqualified(o.Type)
	switch {
	case byReference:
		t = referenceTo(o.Type, false)
	case t.Kind == ast.Array:
		x.failAt(x.position, "a copy of the array %s in a lambda is not supported", name)
	}
	x.classOf(t)
	c.placer.place(name, t, false)
	part := c.placer.Fields[len(c.placer.Fields)-1]
	c.fields = append(c.fields, &field{Field: part, owner: c.class})
	c.captures = append(c.captures, capture{name: name, field: part, value: x.convert(o, t)})
}

func (x *lowering) declareCaptures(c *closure) (params []*ast.Var) {
	span := x.body.definition.nameSpan
	for _, one := range c.captures {
		v := &ast.Var{Name: one.name, Type: one.field.Type, Storage: ast.Param, Span: span}
		if one.isCopy() {
			v.Type = referenceTo(withConst(v.Type, !c.mutable), false)
		}
		if one.name == "this" {
			x.body.this = v
		} else {
			x.declare(x.scope, one.name, &symbol{variable: v, typ: v.Type})
		}
		params = append(params, v)
	}
	x.scope = &scope{parent: x.scope}
	return params
}

// captures gives the first arguments of a call of a lambda, and the statements that go before it.
func (x *lowering) captures(object operand, c *closure) (before, args []*ast.Node) {
	if len(c.captures) > 0 || !isPure(object.Node) {
		object, before = pinned(object)
	}
	for _, one := range c.captures {
		n := memberOf(clone(object.Node), one.field, one.field.Type)
		n.Private = true
		if one.isCopy() {
			n = address(n)
		}
		args = append(args, n)
	}
	return before, args
}

// makeGeneric makes a template of a lambda that has auto among its parameters.
func (x *lowering) makeGeneric(f *function) {
	t := &template{entry: f.definition.entry, scope: f.scope, functions: map[string]*function{}}
	for i, p := range f.params {
		if x.isDependent(p.typ) {
			f.params[i].typ = substituted(p.typ, unknownType(fmt.Sprint("$", len(t.params))))
			f.params[i].pattern, t.params = p.typ, append(t.params, templateParameter{})
		}
	}
	if len(t.params) > 0 {
		f.template = t
	}
}

func (x *lowering) instantiateLambda(primary *function, args []argument) *function {
	f := *primary
	f.template, f.params = nil, slices.Clone(primary.params)
	for i, p := range f.params {
		if p.pattern != nil {
			f.params[i].typ, args = substituted(p.pattern, args[0].typ), args[1:]
		}
	}
	return &f
}
