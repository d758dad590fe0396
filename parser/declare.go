package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// specifiers is the part of a declaration that its declarators share.
type specifiers struct {
	typ                                  *ast.Type
	static, extern, typedef, threadLocal bool
	register                             bool
	// first is the token from which the text is about the declared names, and not about a record's members.
	first int32
}

// declared is what one declarator declares.
type declared struct {
	name   string
	span   ast.Span
	typ    *ast.Type
	init   *syntax
	params []*ast.Var
}

func (c *converter) specifiers(s *syntax) specifiers {
	var spec specifiers
	var words []string
	var pieces []piece
	if len(s.pieces) > 0 {
		spec.first = s.first()
	}
	for _, kid := range s.kids {
		if strings.HasSuffix(kid.kind, "_specifier") && kid.child("body") != nil {
			spec.first = kid.last()
		}
		switch kid.kind {
		case "struct_specifier", "union_specifier":
			spec.typ = c.record(kid)
		case "enum_specifier":
			spec.typ = c.enumeration(kid)
		case "primitive_type", "type_identifier", "type_qualifier", "storage_class_specifier":
			if kid.field == "declarator" {
				continue
			}
			word := kid.pieces[0].word
			if strings.Contains(word, "typeof") && wordClasses[word] == basicType {
				spec.typ = c.typeOf(kid)
			} else if word != "" && wordClasses[word] == plainWord {
				spec.typ = c.namedType(word)
			}
			words, pieces = append(words, word), append(pieces, kid.pieces[0])
		case "macro_type_specifier":
			c.fail(kid, "%s is not a known type or macro", kid.pieces[0].word)
		}
	}
	if spec.typ == nil {
		spec.typ = basicTypeOf(words)
	}
	for _, word := range pieces {
		spec.typ = c.throughMacros(spec.typ, word.token)
	}
	for _, word := range words {
		spec.register = spec.register || word == "register"
		spec.typ = qualified(spec.typ, word)
		spec.static = spec.static || word == "static"
		spec.extern = spec.extern || word == "extern"
		spec.threadLocal = spec.threadLocal || word == "_Thread_local" || word == "__thread"
	}
	spec.typedef = s.kind == "type_definition"
	return spec
}

func (c *converter) namedType(name string) *ast.Type {
	if t := c.lookup(name).typ; t != nil {
		return t
	}
	if t := standardTypes[name]; t != nil {
		return t
	}
	return ast.UnknownType
}

func (c *converter) typeOf(s *syntax) *ast.Type {
	open := int(s.first()) + 1
	if at(c.tokens, open).Text == "(" {
		// sizeof takes the same operands: a type or an expression.
		operand := c.tokens[open:min(cpp.Closing(c.tokens, open)+1, len(c.tokens))]
		keyword := cpp.Token{Kind: cpp.Ident, Text: "sizeof", Span: c.tokens[open].Span}
		if n := c.fragment(append([]cpp.Token{keyword}, operand...)); n != nil && n.Kind == ast.SizeOf {
			return n.Of
		}
	}
	return ast.UnknownType
}

var basicTypes = map[string]ast.Type{
	"void": *ast.VoidType, "_Bool": *ast.BoolType, "char": *ast.CharType, "short": {Kind: ast.Int, Bytes: 2},
	"__int128": {Kind: ast.Int, Bytes: 16}, "float": *ast.FloatType, "double": *ast.DoubleType,
	"_Float16": {Kind: ast.Float, Bytes: 2}, "__fp16": {Kind: ast.Float, Bytes: 2}, "__bf16": {Kind: ast.Float, Bytes: 2},
	"__float128": {Kind: ast.Float, Bytes: 16},
}

func basicTypeOf(words []string) *ast.Type {
	t := *ast.IntType
	for _, word := range words {
		if basic, found := basicTypes[word]; found {
			t = basic
		}
	}
	for _, word := range words {
		switch {
		case word == "long" && t.Kind == ast.Int:
			t.Bytes = 8
		case word == "long":
			t.Bytes *= 2
		case word == "unsigned":
			t.Unsigned = true
		case word == "_Complex" || word == "__complex__":
			t.Kind, t.Bytes = ast.Complex, 2*t.Bytes
		}
	}
	return &t
}

func qualified(t *ast.Type, word string) *ast.Type {
	if wordClasses[word] != qualifier {
		return t
	}
	copied := *t
	if t.Kind == ast.Array && !strings.Contains(word, "restrict") {
		copied.Elem = qualified(t.Elem, word)
	}
	copied.Const = t.Const || strings.Contains(word, "const")
	copied.Volatile = t.Volatile || strings.Contains(word, "volatile") || word == "_Atomic"
	copied.Restrict = t.Restrict || strings.Contains(word, "restrict")
	return &copied
}

func qualifiedBy(t *ast.Type, s *syntax) *ast.Type {
	for _, kid := range s.kids {
		if kid.kind == "type_qualifier" {
			t = qualified(t, kid.pieces[0].word)
		}
	}
	return t
}

// declarator applies a declarator, outermost part first, to a base type. If
// defining is set, a function's parameters stay in the current scope.
func (c *converter) declarator(s *syntax, t *ast.Type, defining bool) declared {
	d := declared{typ: t}
	for s != nil {
		inner := s.child("declarator")
		switch strings.TrimPrefix(s.kind, "abstract_") {
		case "init_declarator":
			d.init = s.child("value")
		case "pointer_declarator":
			d.typ = qualifiedBy(ast.PointerTo(d.typ), s)
		case "array_declarator":
			d.typ = qualifiedBy(&ast.Type{Kind: ast.Array, Elem: d.typ}, s)
			if size := s.child("size"); size != nil {
				d.typ.Len = c.expression(size)
				if d.typ.Len.Any(func(n *ast.Node) bool { return n.Target() != nil }) {
					c.fail(size, "an array length that changes a variable is not supported")
				}
			}
		case "function_declarator":
			d.typ = &ast.Type{Kind: ast.Func, Bytes: 1, Elem: d.typ}
			if defining && inner != nil && inner.kind == "identifier" {
				d.params = c.parameters(s.child("parameters"))
			}
		case "parenthesized_declarator":
			inner = s.kids[0]
		case "identifier", "field_identifier", "type_identifier", "primitive_type":
			d.name, d.span = s.pieces[0].word, c.tokens[s.first()].Span
		default:
			c.fail(s, "this declarator is not supported")
		}
		s = inner
	}
	return d
}

func (c *converter) parameters(list *syntax) []*ast.Var {
	var params []*ast.Var
	for _, s := range list.kids {
		if s.kind != "parameter_declaration" {
			continue
		}
		if d := c.declarator(s.child("declarator"), c.specifiers(s).typ, false); d.typ.Kind != ast.Void {
			param := c.parameter(d)
			param.Doubt = c.doubtInText(d.name, s.first(), s.last()+1)
			param.Register = slices.ContainsFunc(s.pieces, func(p piece) bool { return p.word == "register" })
			params = append(params, param)
		}
	}
	return params
}

func (c *converter) parameter(d declared) *ast.Var {
	v := &ast.Var{Name: d.name, Type: d.typ, Storage: ast.Param, Span: d.span}
	switch d.typ.Kind {
	case ast.Array:
		v.Type, v.Bound = ast.PointerTo(d.typ.Elem), d.typ.Len
		v.Type.Restrict = d.typ.Restrict
	case ast.Func:
		v.Type = ast.PointerTo(d.typ)
	}
	c.bind(d.name, entity{variable: v})
	return v
}

// declaration declares names, and returns the variables' Decl nodes, if there are any.
func (c *converter) declaration(s *syntax) *ast.Node {
	if c.cxx != nil {
		return c.cxx.localDeclaration(s)
	}
	switch s.kind {
	case "struct_specifier", "union_specifier", "enum_specifier":
		c.specifiers(&syntax{kids: []*syntax{s}})
		return nil
	case "declaration", "type_definition":
	default:
		c.fail(s, "this is not a C declaration")
		return nil
	}
	spec := c.specifiers(s)
	list := c.node(ast.DeclList, s, ast.VoidType)
	for _, kid := range s.kids {
		if kid.field != "declarator" {
			continue
		}
		switch d := c.declarator(kid, spec.typ, false); {
		case spec.typedef:
			c.bind(d.name, entity{typ: c.typedef(d, spec.first, s.last())})
		case d.typ.Kind == ast.Func:
			c.declareFunction(d, spec, spec.first, s.last())
		default:
			list.Kids = append(list.Kids, c.variable(kid, d, spec))
			// A local's first value is code like any other, but a global's is taken for a fact.
			last := kid.last() + 1
			if d.init != nil && !list.Body().Var.Lasting() {
				last = d.init.first() - 1
			}
			c.doubtVariable(list.Body().Var, spec, kid, last, s.child("declarator").first())
		}
	}
	if len(list.Kids) == 0 {
		return nil
	}
	return list
}

// doubtVariable checks a variable's own declarator, up to last, and the specifiers before the first declarator.
func (c *converter) doubtVariable(v *ast.Var, spec specifiers, declarator *syntax, last, firstDeclarator int32) {
	v.Doubt = cmp.Or(v.Doubt, c.doubtInText(v.Name, spec.first, firstDeclarator), c.doubtAbout(v.Name, declarator.first(), last))
}

func (c *converter) variable(s *syntax, d declared, spec specifiers) *ast.Node {
	v := &ast.Var{Name: d.name, Type: d.typ, Span: d.span, Internal: spec.static, ThreadPrivate: spec.threadLocal}
	v.FileScope = len(c.scopes) == 1
	if v.FileScope || spec.static || spec.extern {
		v.Storage = ast.Global
	}
	if earlier := c.scopes[0][d.name].variable; earlier != nil && (v.FileScope || spec.extern) {
		v = earlier
		if v.Type.Kind == ast.Array && v.Type.Len == nil {
			v.Type = d.typ
		}
	}
	v.Register, v.Defined = spec.register, v.Defined || !spec.extern || d.init != nil
	v.DeclareTarget = v.DeclareTarget || c.declaringTarget && v.Lasting()
	v.ThreadPrivate = v.ThreadPrivate || spec.threadLocal
	c.bind(d.name, entity{variable: v})
	init := ast.Nothing
	if d.init != nil {
		init = c.expression(d.init)
		v.Init = init
		if v.Type.Kind == ast.Array && v.Type.Len == nil && init.Kind == ast.InitList && init.Int > 0 {
			v.Type = &ast.Type{Kind: ast.Array, Elem: v.Type.Elem, Len: ast.NewInt(init.Int)}
		}
	}
	n := c.node(ast.Decl, s, v.Type, init)
	n.Var = v
	return n
}

func (c *converter) declareFunction(d declared, spec specifiers, first, last int32) *ast.Function {
	fn := c.functionNamed(d.name)
	fn.Result, fn.Static = d.typ.Elem, fn.Static || spec.static
	fn.Doubt = cmp.Or(fn.Doubt, c.doubtAbout(d.name, first, last))
	c.scopes[0][d.name] = entity{function: fn}
	return fn
}

// functionNamed makes every mention of a name, declared or not, the same function.
func (c *converter) functionNamed(name string) *ast.Function {
	if c.functions[name] == nil {
		c.functions[name] = &ast.Function{Name: name}
	}
	return c.functions[name]
}
