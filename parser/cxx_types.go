package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// The Names of the types that only the lowering knows. A placeholder for a template's parameter is named "$" and its number.
const (
	rvalueName = "&&"
	autoName   = "$auto"
	// A dependent type is made from a template's parameter in a way that says nothing of it.
	dependentName = "$dependent"
	nullName      = "nullptr_t"
	indexName     = "__index"
)

var (
	autoType      = &ast.Type{Bytes: 8, Name: autoName}
	dependentType = &ast.Type{Bytes: 8, Name: dependentName}
	nullType      = &ast.Type{Kind: ast.Pointer, Bytes: 8, Elem: ast.VoidType, Name: nullName}
	indexType     = &ast.Type{Kind: ast.Int, Bytes: 8, Name: indexName}
)

// unknownType is one that is not modelled. It has no name if it may be no more than a number from a missing header.
func unknownType(name string) *ast.Type { return &ast.Type{Bytes: 8, Name: name} }

func isUnknownClass(t *ast.Type) bool { return t.Kind == ast.Unknown && t.Name != "" }

func isArithmetic(t *ast.Type) bool {
	return t.Integer() || t.Kind == ast.Float || t.Kind == ast.Complex
}

func isPlaceholder(t *ast.Type) bool { return t.Kind == ast.Unknown && strings.HasPrefix(t.Name, "$") }

func referenceTo(t *ast.Type, rvalue bool) *ast.Type {
	if t.Reference {
		t, rvalue = t.Elem, rvalue && t.Name == rvalueName
	}
	reference := ast.PointerTo(t)
	reference.Reference = true
	if rvalue {
		reference.Name = rvalueName
	}
	return reference
}

func referred(t *ast.Type) *ast.Type {
	if t.Reference {
		return t.Elem
	}
	return t
}

func withConst(t *ast.Type, constant bool) *ast.Type {
	if !constant || t.Const || t.Reference {
		return t
	}
	return qualified(t, "const")
}

func unqualified(t *ast.Type) *ast.Type {
	if !t.Const && !t.Volatile && !t.Restrict {
		return t
	}
	copied := *t
	copied.Const, copied.Volatile, copied.Restrict = false, false, false
	if t.Kind == ast.Array {
		copied.Elem = unqualified(t.Elem)
	}
	return &copied
}

// decayed is the type that a value has once it is passed.
func decayed(t *ast.Type) *ast.Type {
	switch t.Kind {
	case ast.Array:
		return ast.PointerTo(t.Elem)
	case ast.Func:
		return ast.PointerTo(t)
	}
	return unqualified(t)
}

// key spells a type, so that two are the same exactly if their keys are.
func (x *lowering) key(t *ast.Type) string {
	var text string
	switch {
	case t.Reference:
		return x.key(t.Elem) + cmp.Or(t.Name, "&")
	case t.Name == ast.Iterator:
		text = "iterator<" + x.key(t.Elem) + ">"
	case t.Name != "":
		text = t.Name
	case t.Kind == ast.Pointer:
		text = x.key(t.Elem) + "*"
	case t.Kind == ast.Array:
		return x.key(t.Elem) + "[" + valueKey(t.Len) + "]"
	case t.Kind == ast.Record && x.classes[t.Layout] != nil:
		text = x.classes[t.Layout].key
	case t.Kind == ast.Bool:
		text = "bool"
	default:
		text = strings.TrimPrefix(t.String(), "const ")
	}
	if t.Const {
		text += " const"
	}
	if t.Volatile {
		text += " volatile"
	}
	return text
}

func valueKey(n *ast.Node) string {
	if value, constant := ast.Constant(n); constant {
		return fmt.Sprint(value)
	} else if n == nil {
		return ""
	}
	return ast.Format(n)
}

// alike reports whether two types differ at most in their outermost qualifiers.
func (x *lowering) alike(a, b *ast.Type) bool {
	return a == b || a.Kind == b.Kind && x.key(unqualified(a)) == x.key(unqualified(b))
}

// isDependent reports whether a type is made from a placeholder.
func (x *lowering) isDependent(t *ast.Type) bool {
	for ; t.Elem != nil; t = t.Elem {
		if t.Len != nil && isDependentValue(t.Len) {
			return true
		}
	}
	return isPlaceholder(t) || t.Kind == ast.Record && x.classes[t.Layout] != nil && x.classes[t.Layout].dependent
}

func isDependentValue(n *ast.Node) bool {
	return n.Any(func(m *ast.Node) bool { return m.Kind == ast.Name && strings.HasPrefix(m.Var.Name, "$") })
}

// words is the part of a declaration that its declarators share.
type words struct {
	typ  *ast.Type
	said []string
	// first is the token from which the text is about the declared names, and not about a class's members.
	first int32
}

func (w words) has(word ...string) bool {
	return slices.ContainsFunc(w.said, func(said string) bool { return slices.Contains(word, said) })
}

// wordsOf reads the pieces of a declaration that come before its first declarator.
func (x *lowering) wordsOf(s *syntax) words {
	pieces := s.pieces
	if d := s.child("declarator"); d != nil {
		pieces = pieces[:cap(s.pieces)-cap(d.pieces)]
	}
	return x.readWords(pieces)
}

func (x *lowering) readWords(pieces []piece) words {
	w := words{}
	if len(pieces) > 0 {
		w.first = pieces[0].token
	}
	for _, p := range pieces {
		text := stretch{int(p.token), int(p.token+p.more) + 1}
		switch {
		case p.shown == "const":
			w.said = append(w.said, p.word)
		case p.word == "" || p.shown == "=" || p.shown == ";":
			return x.withQualifiers(w)
		case p.shown == "for" || p.shown == "(":
		case w.typ != nil:
			x.failAt(text.first, "this declaration has two types")
		default:
			w.typ = x.specifier(text)
			if x.text(text.end-1) == "}" {
				w.first = int32(text.end - 1)
			}
		}
	}
	return x.withQualifiers(w)
}

func (x *lowering) withQualifiers(w words) words {
	w.typ = cmp.Or(w.typ, ast.VoidType)
	for _, word := range w.said {
		if !w.typ.Reference {
			w.typ = qualified(w.typ, strings.Replace(word, "__thread", "", 1))
		}
	}
	return w
}

// specifier reads the type that one piece stands for.
func (x *lowering) specifier(text stretch) *ast.Type {
	switch i := text.first; {
	case x.classAt(i) == tagKeyword:
		return x.tagged(x.tagAt(i))
	case x.classAt(i) == basicType:
		return x.basic(text)
	case x.text(i) == "typename":
		text.first++
	}
	name := x.nameAt(text.first)
	t := x.typeNamed(name)
	if t == nil {
		x.failAt(text.first, "%s is not a type", x.join(text))
		return ast.IntType
	}
	return x.throughMacros(t, int32(text.first))
}

var characterTypes = map[string]*ast.Type{
	"wchar_t":  {Kind: ast.Int, Bytes: 4, Name: "wchar_t"},
	"char8_t":  {Kind: ast.Int, Bytes: 1, Unsigned: true, Name: "char8_t"},
	"char16_t": {Kind: ast.Int, Bytes: 2, Unsigned: true, Name: "char16_t"},
	"char32_t": {Kind: ast.Int, Bytes: 4, Unsigned: true, Name: "char32_t"},
}

func (x *lowering) basic(text stretch) *ast.Type {
	var said []string
	for _, t := range x.tokens[text.first:text.end] {
		said = append(said, strings.Replace(t.Text, "bool", "_Bool", 1))
	}
	t := basicTypeOf(said)
	switch spelt := strings.Join(said, " "); {
	case said[0] == "auto":
		t = autoType
	case characterTypes[said[0]] != nil:
		t = characterTypes[said[0]]
	case t.Kind == ast.Int && strings.Count(spelt, "long") == 2:
		t.Name = t.String() + " long"
	case t.Bytes == 1 && slices.Contains(said, "signed"):
		t.Name = "signed char"
	}
	for i, word := range said {
		t = qualified(x.throughMacros(t, int32(text.first+i)), word)
	}
	return t
}

// typeNamed returns nil if the name is of something else. One that nothing declares is of an unknown type.
func (x *lowering) typeNamed(name qualifiedName) *ast.Type {
	f, qualifier, known := x.resolve(name)
	part := name.last()
	if t := x.typeFound(f, part); t != nil || len(f.symbols) > 0 {
		return t
	}
	spelt := x.join(name.stretch)
	switch {
	case !known && x.mentionsPlaceholder(name.stretch):
		return dependentType
	case known && standardTypes[part.word] != nil && (qualifier == nil || qualifier == x.std || qualifier == x.global):
		return standardTypes[part.word]
	case part.listed && x.mentionsPlaceholder(name.stretch):
		return dependentType
	case name.isPlain() && (x.seesStandard() || x.usedStandard[part.word]) && (standardClasses[part.word] || standardTemplates[part.word]):
		return unknownType("std::" + spelt)
	case name.isPlain() && !part.listed:
		return ast.UnknownType
	}
	return unknownType(spelt)
}

// typeFound gives the type that a part of a name stands for, or nil.
func (x *lowering) typeFound(f found, part namePart) *ast.Type {
	switch {
	case part.word == decltypeWord:
		return x.declaredType(part.args)
	case part.word == indexName:
		return indexType
	case part.word == "__iterator":
		iterator := ast.PointerTo(x.typeIn(part.args))
		iterator.Name = ast.Iterator
		return iterator
	}
	switch s := f.first(); {
	case s == nil:
		return nil
	case s.template != nil && part.listed:
		return x.templateType(s.template, part.args)
	case s.isType():
		return s.typ
	case s.template != nil:
		return unknownType(part.word) // its arguments would be deduced
	}
	return nil
}

func (x *lowering) mentionsPlaceholder(text stretch) bool {
	for i := text.first; i < text.end; i++ {
		if !x.isName(i) {
			continue
		}
		if s := x.lookUp(x.text(i)).first(); s != nil && (s.typ != nil && x.isDependent(s.typ) || s.constant != nil && isDependentValue(s.constant)) {
			return true
		}
	}
	return false
}

// declaredType is what decltype gives.
func (x *lowering) declaredType(text stretch) *ast.Type {
	if x.mentionsPlaceholder(text) {
		return dependentType
	}
	if x.startsName(text.first) && x.nameAt(text.first).end == text.end {
		if f, _, _ := x.resolve(x.nameAt(text.first)); f.first() != nil && f.first().typ != nil {
			return f.first().typ
		} else if f.first() != nil && f.first().field != nil {
			return f.first().field.Type
		}
	}
	s := x.parse(text, asExpression)
	if s == nil {
		return ast.UnknownType
	}
	o := x.operand(s)
	if s.kind == "field_expression" && o.Kind == ast.Member {
		return o.Field.Type
	} else if o.category == prvalue || x.text(text.first-2) != decltypeWord {
		return o.Type
	}
	return referenceTo(o.Type, o.category == xvalue)
}

// typeIn reads a type that declares no name.
func (x *lowering) typeIn(text stretch) *ast.Type {
	pieces := x.show(nil, text)
	if len(pieces) == 1 && x.startsName(text.first) {
		// What follows the text may make the name look like a function's.
		pieces[0].shown = "x"
	}
	simple := func(p piece) bool { return p.shown == "const" || p.shown == "int" || p.shown == "x" }
	if len(pieces) > 0 && !slices.ContainsFunc(pieces, func(p piece) bool { return !simple(p) }) {
		return x.readWords(pieces).typ
	}
	list := x.parse(text, asType)
	if list == nil {
		return ast.UnknownType
	}
	return x.typeOf(list.kids[0])
}

func (x *lowering) typeOf(s *syntax) *ast.Type {
	return x.declarator(s.child("declarator"), x.wordsOf(s).typ).typ
}

// isTypeIn reports whether some text starts as a type does, and is no cast or call.
func (x *lowering) isTypeIn(text stretch) bool {
	i := text.first
	for x.classAt(i) == qualifier {
		i++
	}
	if x.startsName(i) {
		name := x.nameAt(i)
		if f, _, known := x.resolve(name); len(f.symbols) == 0 && name.last().word != decltypeWord {
			word := name.last().word
			return known && (standardTypes[word] != nil || standardClasses[word]) || name.end < text.end && x.isName(name.end)
		} else if s := f.first(); s != nil && !s.isType() && s.template == nil {
			return false
		}
	} else if x.classAt(i) != basicType && x.classAt(i) != tagKeyword && x.text(i) != "typename" {
		return false
	}
	end := x.specifierEnd(i)
	return end >= text.end || x.text(end) != "{" && (x.text(end) != "(" || x.isOneOf(end+1, "*", "&") && x.isOneOf(x.bracketed(end).end, "(", "["))
}

// declarator is what one declares.
type declarator struct {
	name qualifiedName
	span ast.Span
	typ  *ast.Type
	// init is "= value", "{values}" or "(values)", without the sign. direct is set if there is none.
	init   *syntax
	direct bool
	// function is the part with the parameters, if the name is that of a function.
	function *syntax
	// bindings holds the names in "auto [a, b]".
	bindings []*syntax
}

func (d declarator) word() string {
	if len(d.name.parts) == 0 {
		return ""
	}
	return d.name.last().word
}

func (x *lowering) declarator(s *syntax, t *ast.Type) declarator {
	d := declarator{typ: t}
	for s != nil {
		inner := s.child("declarator")
		switch strings.TrimPrefix(s.kind, "abstract_") {
		case "init_declarator":
			d.init, d.direct = s.child("value"), s.after(inner).shown != "="
		case "pointer_declarator":
			d.typ, d.function = qualifiedBy(ast.PointerTo(referred(d.typ)), s), nil
		case "reference_declarator":
			d.typ, d.function = referenceTo(d.typ, s.pieces[0].shown == "&&"), nil
			if len(s.kids) > 0 {
				inner = s.kids[0]
			}
		case "array_declarator":
			d.typ = &ast.Type{Kind: ast.Array, Elem: d.typ, Const: d.typ.Const, Len: x.length(s.child("size"))}
		case "function_declarator":
			if list := s.child("parameters"); inner != nil && inner.kind == "identifier" && x.areArguments(list) {
				d.init, d.direct = x.parse(stretchOf(list), asArguments), true
			} else {
				d.typ, d.function = &ast.Type{Kind: ast.Func, Bytes: 1, Elem: d.typ}, s
			}
		case "parenthesized_declarator":
			inner = s.kids[0]
		case "structured_binding_declarator":
			d.bindings, d.span = s.kids, x.tokens[s.first()].Span
		case "identifier", "field_identifier", "type_identifier", "primitive_type":
			d.name = x.nameAt(x.nameStart(s.pieces[0]))
			d.span, _ = x.span(s.first(), s.last())
		default:
			x.fail(s, "this declarator is not supported")
		}
		s = inner
	}
	return d
}

// nameStart passes over the keyword with which a piece may start.
func (x *lowering) nameStart(p piece) int {
	if p.word == "typename" {
		return int(p.token) + 1
	}
	return int(p.token)
}

// areArguments tells "T x(a)" from the declaration of a function.
func (x *lowering) areArguments(list *syntax) bool {
	return x.scope.home().kind != classScope && slices.ContainsFunc(list.kids, func(parameter *syntax) bool {
		text := stretchOf(parameter)
		if !x.startsName(text.first) || x.isTypeIn(text) {
			return false
		}
		f, _, _ := x.resolve(x.nameAt(text.first))
		return len(f.symbols) > 0 || x.body != nil
	})
}

// length reads an array's, which may be nil. It is a number if it can be one.
func (x *lowering) length(size *syntax) *ast.Node {
	if size == nil {
		return nil
	}
	n := x.value(size)
	if n.Any(func(m *ast.Node) bool { return m.Target() != nil }) {
		x.fail(size, "an array length that changes a variable is not supported")
	}
	if _, constant := ast.Constant(n); constant {
		return n
	}
	return cmp.Or(x.folded(n), n)
}

var (
	// standardClasses are those of the standard library that are not modelled and take no arguments.
	standardClasses = setOf(`string wstring string_view ostream istream iostream ifstream ofstream fstream stringstream istringstream ostringstream
		mt19937 mt19937_64 default_random_engine random_device minstd_rand mutex thread exception runtime_error logic_error invalid_argument
		out_of_range bad_alloc regex`)
	standardTemplates = setOf(`map multimap unordered_map set multiset unordered_set list deque queue stack priority_queue tuple function valarray bitset optional
		shared_ptr atomic enable_if enable_if_t conditional conditional_t is_integral is_floating_point is_arithmetic`)
	standardObjects = setOf("cout cerr clog cin endl flush")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
