package parser

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

type scopeKind uint8

const (
	blockScope scopeKind = iota
	namespaceScope
	classScope
	// A templateScope binds a template's parameters. What is declared under it belongs to the scope around.
	templateScope
)

type scope struct {
	kind   scopeKind
	parent *scope
	// prefix qualifies the names that it declares, as in "Mesh::".
	prefix string
	names  map[string][]*symbol
	class  *class
	usings []*symbol
	// unread holds the names in declarations that could not be read, any of which it may declare.
	unread map[string]bool
	// internal marks a namespace that has no name, or is in one.
	internal bool
}

// symbol is what a name stands for. Of variable, field, constant, function, template and namespace at most one is set; with none it is a type.
type symbol struct {
	// at is the token from which it is declared.
	at        int
	typ       *ast.Type
	variable  *ast.Var
	field     *field
	constant  *ast.Node
	function  *function
	template  *template
	namespace *scope
}

func (s *symbol) isType() bool { return s.typ != nil && s.variable == nil }

// found is the result of looking a name up.
type found struct {
	symbols []*symbol
	// in is the scope that declares them.
	in *scope
	// uncertain is set if text that was not read, or a base that is not known, may declare the name too.
	uncertain bool
}

// first prefers a variable or function to the class whose name it hides.
func (f found) first() *symbol {
	if len(f.symbols) == 0 {
		return nil
	}
	return f.symbols[max(slices.IndexFunc(f.symbols, func(s *symbol) bool { return !s.isType() }), 0)]
}

func (f found) functions() (list []*function) {
	for _, s := range f.symbols {
		if s.function != nil && !slices.Contains(list, s.function) {
			list = append(list, s.function)
		}
	}
	return list
}

// home is the scope that a declaration here belongs to.
func (s *scope) home() *scope {
	for s.kind == templateScope {
		s = s.parent
	}
	return s
}

func (s *scope) enclosing(kind scopeKind) *scope {
	for s != nil && s.kind != kind {
		s = s.parent
	}
	return s
}

func (x *lowering) declare(in *scope, name string, s *symbol) {
	if in.names == nil {
		in.names = map[string][]*symbol{}
	}
	s.at = min(s.at, x.position)
	in.names[name] = append(in.names[name], s)
	x.inner[name] = x.inner[name] || in != x.global && !x.inLibrary(x.position)
}

// namespace finds or makes one in the current scope.
func (x *lowering) namespace(name string) *scope {
	for _, s := range x.scope.names[name] {
		if s.namespace != nil {
			return s.namespace
		}
	}
	inner := &scope{kind: namespaceScope, parent: x.scope, prefix: x.scope.prefix, internal: x.scope.internal || name == ""}
	if name != "" {
		inner.prefix += name + "::"
	}
	x.declare(x.scope, name, &symbol{at: x.position, namespace: inner})
	return inner
}

// own looks only at what a scope declares itself.
func (x *lowering) own(in *scope, name string) found {
	f := found{in: in, uncertain: in.unread[name]}
	for _, s := range in.names[name] {
		if in.kind != namespaceScope || s.at <= x.position {
			f.symbols = append(f.symbols, s)
		}
	}
	return f
}

func (f *found) add(more found) {
	if len(f.symbols) == 0 {
		f.in = more.in
	}
	f.uncertain = f.uncertain || more.uncertain
	for _, s := range more.symbols {
		if !slices.Contains(f.symbols, s) {
			f.symbols = append(f.symbols, s)
		}
	}
}

// nominated adds to a list the namespaces that a scope's using directives name, and those that theirs do.
func (x *lowering) nominated(list []*scope, by *scope) []*scope {
	for _, using := range by.usings {
		if (using.at <= x.position || by.kind != namespaceScope) && !slices.Contains(list, using.namespace) {
			list = x.nominated(append(list, using.namespace), using.namespace)
		}
	}
	return list
}

func (s *scope) encloses(inner *scope) bool {
	for inner != nil && inner != s {
		inner = inner.parent
	}
	return inner == s
}

// lookUp finds a name that has no qualifier.
func (x *lowering) lookUp(name string) (f found) {
	var used []*scope
	for in := x.scope; in != nil && len(f.symbols) == 0; in = in.parent {
		if in.kind == classScope {
			f.add(x.member(in.class, name, false))
			continue
		}
		f.add(x.own(in, name))
		used = x.nominated(used, in)
		for _, namespace := range used {
			// Its names appear in the nearest namespace that holds both it and the directive.
			if in.kind == namespaceScope && in.encloses(namespace) {
				f.add(x.own(namespace, name))
			}
		}
	}
	return f
}

// seesStandard reports whether names without a qualifier may be the standard library's.
func (x *lowering) seesStandard() bool {
	for in := x.scope; in != nil; in = in.parent {
		if in == x.std || slices.Contains(x.nominated(nil, in), x.std) {
			return true
		}
	}
	return false
}

// lookIn looks up a name after a qualifier.
func (x *lowering) lookIn(in *scope, name string) found {
	if in.kind == classScope {
		return x.member(in.class, name, true)
	}
	f := x.own(in, name)
	if len(f.symbols) == 0 {
		for _, namespace := range x.nominated(nil, in) {
			f.add(x.own(namespace, name))
		}
	}
	return f
}

// member looks in a class and its bases. A base that depends on a template's parameter is searched only for a qualified name.
func (x *lowering) member(c *class, name string, qualified bool) found {
	x.complete(c)
	f := x.own(c.scope, name)
	if len(f.symbols) > 0 || !x.spend(1) {
		return f
	}
	f.uncertain = f.uncertain || c.opaque || strings.HasPrefix(name, "operator") && c.scope.unread["operator"]
	for _, b := range c.bases {
		if qualified || !b.dependent {
			inherited := x.member(b.class, name, true)
			inherited.uncertain = inherited.uncertain || len(f.symbols) > 0 && len(inherited.symbols) > 0
			f.add(inherited)
		}
	}
	return f
}

// resolve looks up a whole name. Its qualifier is nil if it has none, and known is false if that could not be found.
func (x *lowering) resolve(name qualifiedName) (f found, qualifier *scope, known bool) {
	if name.global {
		qualifier = x.global
	}
	for _, part := range name.parts[:len(name.parts)-1] {
		qualifier = x.scopeNamed(qualifier, part)
		if qualifier == nil {
			return found{}, nil, false
		}
	}
	return x.lookUpPart(qualifier, name.last().word), qualifier, true
}

func (x *lowering) lookUpPart(qualifier *scope, word string) found {
	if qualifier == nil {
		return x.lookUp(word)
	}
	return x.lookIn(qualifier, word)
}

// scopeNamed finds the namespace, class or enumeration that a part of a name stands for, or returns nil.
func (x *lowering) scopeNamed(qualifier *scope, part namePart) *scope {
	f := x.lookUpPart(qualifier, part.word)
	if s := f.first(); s != nil && s.namespace != nil {
		return s.namespace
	}
	t := x.typeFound(f, part)
	switch {
	case t == nil:
		return nil
	case t.Enum:
		return x.enumerators[t.Name]
	}
	if c := x.classOf(t); c != nil && !c.dependent {
		return c.scope
	}
	return nil
}

// entity answers the converter, which asks only after variables.
func (x *lowering) entity(name string) entity {
	switch s := x.lookUp(name).first(); {
	case s == nil:
		return entity{}
	case s.variable != nil:
		return entity{variable: s.variable}
	}
	return entity{typ: ast.UnknownType}
}

// hides makes a function's test of whether a lasting variable's name would mean something else in its body.
func (x *lowering) hides(from *scope) func(*ast.Var) bool {
	var around []*scope
	var gather func(in *scope)
	gather = func(in *scope) {
		if !slices.Contains(around, in) {
			around = append(around, in)
			for i := 0; in.class != nil && i < len(in.class.bases); i++ {
				gather(in.class.bases[i].class.scope)
			}
		}
	}
	for in := from; in != x.global; in = in.parent {
		gather(in)
	}
	return func(v *ast.Var) bool {
		word, _, _ := strings.Cut(v.Name, "::")
		return slices.ContainsFunc(around, func(in *scope) bool {
			rival := func(s *symbol) bool { return s.variable != v }
			return in.unread[word] || in.class != nil && in.class.opaque || slices.ContainsFunc(in.names[word], rival)
		})
	}
}

// using reads "using namespace N", "using N::name" and "using Name = type".
func (x *lowering) using(text stretch) {
	first := text.first + 1
	switch {
	case x.text(first) == "namespace":
		if namespace := x.namespaceNamed(first + 1); namespace != nil {
			x.scope.usings = append(x.scope.usings, &symbol{at: x.position, namespace: namespace})
		}
	case x.text(first+1) == "=":
		alias := declared{name: x.text(first), typ: x.typeIn(stretch{first + 2, text.end})}
		x.declare(x.scope, alias.name, &symbol{at: first, typ: x.typedef(alias, int32(text.first), int32(text.end-1))})
	default:
		for _, one := range x.split(stretch{first, text.end}) {
			x.usingName(one)
		}
	}
}

func (x *lowering) usingName(text stretch) {
	if x.text(text.first) == "typename" {
		text.first++
	}
	name := x.nameAt(text.first)
	word := name.last().word
	f, qualifier, _ := x.resolve(name)
	if c := x.scope.class; c != nil && len(name.parts) > 1 && word == name.parts[len(name.parts)-2].word {
		c.scope.markUnread(constructorWord) // inherited constructors are not modelled
		return
	}
	for _, s := range f.symbols {
		copied := *s
		copied.at = text.first
		x.declare(x.scope, word, &copied)
	}
	if qualifier == x.std {
		x.usedStandard[word] = true
	} else if f.uncertain || len(f.symbols) == 0 {
		x.scope.markUnread(word)
	}
}

func (x *lowering) namespaceNamed(i int) *scope {
	f, _, _ := x.resolve(x.nameAt(i))
	if s := f.first(); s != nil {
		return s.namespace
	}
	return nil
}

func (s *scope) markUnread(names ...string) {
	if s.unread == nil {
		s.unread = map[string]bool{}
	}
	for _, name := range names {
		s.unread[name] = true
	}
}
