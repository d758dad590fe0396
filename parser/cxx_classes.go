package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// constructorWord is the name under which a class declares its constructors.
const constructorWord = "the constructor"

type class struct {
	typ    *ast.Type
	layout *ast.Layout
	// word is its own name, name that with its scopes, and key that with its template's arguments.
	word, name, key string
	scope           *scope
	tag             tag
	bases           []base
	fields          []*field
	placer          *placer
	// friends holds the functions that it defines as such.
	friends map[string][]*symbol

	template *template
	args     []argument
	// defined lists the members outside the template that have been read for it.
	defined []*template
	// dependent marks a pattern, such as vector<T>, which is never completed.
	dependent bool
	// opaque is set if it has a base that is not known, and oddlyBuilt if it may have a constructor or destructor that was not read.
	opaque, oddlyBuilt   bool
	isLambda             bool
	started, polymorphic bool
	// byCode, destroys and constructs remember the answers of the functions of like names.
	byCode, destroys, constructs *bool
}

type base struct {
	*class
	part *ast.Field
	// dependent is set if its name has a parameter of the template.
	dependent bool
}

type field struct {
	*ast.Field
	owner   *class
	mutable bool
	// initial is the value with which it is declared, or nil.
	initial *syntax
}

// tag is a class or an enumeration, as it is written.
type tag struct {
	stretch
	name        qualifiedName
	bases, body stretch
	scoped      bool
	final       bool
	// declares is set if it stands alone, and so is of the current scope.
	declares bool
}

func (x *lowering) tagAt(first int) tag {
	t, i := tag{stretch: stretch{first, first + 1}}, first+1
	if x.text(first) == "enum" && x.isOneOf(i, "class", "struct") {
		t.scoped, i = true, i+1
	}
	for x.attributeEnd(i) > i {
		i = x.attributeEnd(i)
	}
	if x.startsName(i) {
		t.name = x.nameAt(i)
		i = t.name.end
	}
	t.end = i
	if t.final = x.text(i) == "final" && x.isOneOf(i+1, "{", ":"); t.final {
		i++
	}
	if x.text(i) == ":" {
		t.bases = stretch{i + 1, x.find(stretch{i, len(x.tokens)}, "{", ";", ")")}
		i = t.bases.end
	}
	if x.text(i) == "{" {
		t.body = x.bracketed(i)
		t.end = t.body.end
	}
	return t
}

func (t tag) word() string {
	if len(t.name.parts) == 0 {
		return ""
	}
	return t.name.last().word
}

// tagged gives the type that "struct", "class", "union" or "enum" starts.
func (x *lowering) tagged(t tag) *ast.Type {
	owner, known := x.scope.home(), x.knownTag(t)
	if len(t.name.parts) > 1 {
		_, qualifier, _ := x.resolve(t.name)
		owner = cmp.Or(qualifier, owner)
	}
	switch {
	case known != nil && t.body.empty():
		return known
	case x.text(t.first) == "enum":
		return x.enumeration(t, owner)
	case t.body.empty() && !t.declares:
		owner = owner.enclosing(namespaceScope)
	}
	c := x.classes[cmp.Or(known, ast.UnknownType).Layout]
	if c == nil || c.started {
		c = x.newClass(owner, t.word())
		x.declare(owner, t.word(), &symbol{at: t.first, typ: c.typ})
	}
	if t.word() == "option" && t.body.empty() && x.usesLongOptions() {
		*c.layout = longOption
	}
	if !t.body.empty() {
		c.tag = t
		x.complete(c)
	}
	return c.typ
}

func (x *lowering) knownTag(t tag) *ast.Type {
	if len(t.name.parts) == 0 {
		return nil
	}
	f, _, _ := x.resolve(t.name)
	if t.name.isPlain() && (t.declares || !t.body.empty()) {
		f = x.own(x.scope.home(), t.word())
	}
	f.symbols = slices.DeleteFunc(slices.Clone(f.symbols), func(s *symbol) bool { return !s.isType() && s.template == nil })
	return x.typeFound(f, t.name.last())
}

func (x *lowering) newClass(parent *scope, word string) *class {
	c := &class{layout: &ast.Layout{}}
	c.typ, c.scope = &ast.Type{Kind: ast.Record, Layout: c.layout}, &scope{kind: classScope, parent: parent, class: c, internal: parent.home().internal}
	c.rename(x.prefixOf(parent), word)
	if owner := parent.home(); word == "" || owner.kind == blockScope {
		c.key += fmt.Sprint("#", len(x.allClasses))
	} else if owner.class != nil {
		c.key = owner.class.key + "::" + word
	}
	x.classes[c.layout], x.allClasses = c, append(x.allClasses, c)
	return c
}

// prefixOf qualifies what a scope declares. In a function, that is by the function's name.
func (x *lowering) prefixOf(in *scope) string {
	if in.home().kind == blockScope && x.body != nil {
		return x.body.tree.Name + "::"
	}
	return in.home().prefix
}

func (c *class) rename(prefix, word string) {
	c.word, c.name, c.key, c.scope.prefix = word, prefix+word, prefix+word, prefix+word+"::"
}

// classOf returns nil for any other type. The class is complete, unless it is being read or is only declared.
func (x *lowering) classOf(t *ast.Type) *class {
	c := x.classes[t.Layout]
	if c != nil {
		x.complete(c)
	}
	return c
}

func (x *lowering) complete(c *class) {
	if c.started || c.dependent {
		return
	}
	if c.template != nil {
		x.chooseDefinition(c)
	}
	if c.tag.body.empty() {
		return
	}
	c.started = true
	if x.inTemplate(c.scope) {
		x.spend(stepsOfInstance)
	}
	here := place{scope: c.scope, position: c.tag.first, cLinkage: x.cLinkage, outOfTurn: x.outOfTurn || x.body != nil || c.template != nil}
	if c.template == nil {
		here.position = max(here.position, x.position)
	}
	if failure := x.attempt(func() { x.within(here, func() { x.readClass(c) }) }); failure != nil || c.placer == nil {
		c.opaque = true
		return
	}
	inexact := c.layout.Inexact
	*c.layout = c.placer.finish()
	c.layout.Size = max(c.layout.Size, 1)
	c.layout.Inexact = c.layout.Inexact || inexact || len(c.bases) > 0 || c.polymorphic || c.opaque
	c.layout.Container = slices.ContainsFunc(c.fields, func(f *field) bool { return f.Owns })
	c.layout.Memberwise = !c.layout.Container && isSmall(c.layout)
	x.addImplicitMembers(c)
}

// maxMemberwiseBytes is about as much as a compiler keeps in registers.
const maxMemberwiseBytes = 72

func isSmall(l *ast.Layout) bool {
	return l.Size <= maxMemberwiseBytes && !slices.ContainsFunc(l.Fields, func(f *ast.Field) bool {
		return f.Overlaid || f.Type.Kind == ast.Array || f.Type.Kind == ast.Unknown ||
			f.Type.Kind == ast.Record && !f.Type.Layout.Memberwise && !f.Type.Layout.Container
	})
}

func (x *lowering) readClass(c *class) {
	text := c.tag
	c.placer = newPlacer(x.text(text.first) == "union")
	x.declare(c.scope, c.word, &symbol{typ: c.typ, template: c.template})
	for _, one := range x.split(text.bases) {
		x.addBase(c, one)
	}
	first, last := int32(text.body.first), int32(text.body.end-1)
	c.layout.Inexact = x.mayBePacked(int32(text.first), last) || x.builds.varies(first, last)
	x.doubtSkippedMembers(c, first, last)
	public := x.text(text.first) != "class"
	for i := text.body.first + 1; i < text.body.end-1 && x.fatal == nil; {
		switch {
		case x.text(i) == ";":
			i++
		case x.isOneOf(i, "public", "private", "protected"):
			public, i = x.text(i) == "public", i+2
		default:
			fields, globals := len(c.fields), len(x.file.Globals)
			i = x.readEntry(i, text.body.end-1)
			for _, f := range c.fields[fields:] {
				x.public[f.Field] = public && (!x.inLibrary(i) || !strings.HasPrefix(f.Name, "_"))
			}
			for _, decl := range x.file.Globals[globals:] {
				c.layout.Inexact = true // so that it is never mapped, which GCC 12 refuses
				decl.Var.Unnamed = decl.Var.Unnamed || !public || c.key != c.name
			}
		}
	}
}

// doubtSkippedMembers notes a branch of an #if that may give a class another constructor, destructor, operator or overrider.
func (x *lowering) doubtSkippedMembers(c *class, first, last int32) {
	for _, group := range x.builds.groupsWithin(first, last) {
		for _, branch := range group.Branches {
			names := namesIn(branch.Skipped)
			if branch.Includes || slices.ContainsFunc(names, func(name string) bool { return name == c.word || name == "operator" || name == "virtual" }) {
				c.typ.Doubt = ast.Doubtf(group.Span, "every build takes the same branch of the #if on line %d, in %s", group.Span.Line(), c.name)
			}
		}
	}
}

func (x *lowering) addBase(c *class, text stretch) {
	for ; x.isOneOf(text.first, "public", "private", "protected", "virtual"); text.first++ {
		c.opaque = c.opaque || x.text(text.first) == "virtual"
	}
	inherited := x.classOf(x.typeIn(text))
	if inherited == nil || !inherited.layout.Complete {
		c.opaque = true
		return
	}
	c.placer.place(inherited.word+"::", inherited.typ, false)
	part := c.placer.Fields[len(c.placer.Fields)-1]
	part.Base = true
	if len(inherited.layout.Fields) == 0 {
		c.placer.Size = part.Offset
	}
	b := base{class: inherited, part: part}
	for in := c.scope.parent; in != nil; in = in.parent {
		for name := range in.names {
			b.dependent = b.dependent || in.kind == templateScope && x.has(text, name)
		}
	}
	c.bases, c.polymorphic = append(c.bases, b), c.polymorphic || inherited.polymorphic
}

func (x *lowering) addField(c *class, d declarator, w words, s *syntax) {
	x.classOf(d.typ.Innermost())
	word, t := d.word(), doubted(d.typ, x.doubtAbout(d.word(), w.first, s.last()))
	name, getter, owns := word, "", false
	if x.inLibrary(d.name.first) {
		owns, t = t.Restrict, unqualified(t)
		if strings.HasPrefix(word, "_") && !strings.HasPrefix(word, "__") {
			name, getter = word[1:], word[1:]+"()"
		}
	}
	c.placer.place(name, t, x.text(d.name.end) == ":")
	f := &field{Field: c.placer.Fields[len(c.placer.Fields)-1], owner: c, mutable: w.has("mutable"), initial: d.init}
	f.Owns, f.Getter = owns, getter
	c.fields = append(c.fields, f)
	x.declare(c.scope, word, &symbol{field: f})
}

// addAnonymous gives a class the members of a union or struct that has no name.
func (x *lowering) addAnonymous(c *class, t *ast.Type) {
	before := len(c.placer.Fields)
	c.placer.place("", t, false)
	for _, member := range c.placer.Fields[before:] {
		f := &field{Field: member, owner: c}
		c.fields = append(c.fields, f)
		x.declare(c.scope, member.Name, &symbol{field: f})
	}
}

// doubtConstruction notes a declaration that was not read.
func (c *class) doubtConstruction(x *lowering, head stretch) {
	// Any but a method may be a member with a constructor of its own.
	c.oddlyBuilt = c.oddlyBuilt || x.has(head, c.word) || !x.has(head, "(")
}

// pathTo lists the parts through which a class inherits another. It fails if there is no such path.
func (c *class) pathTo(ancestor *class) ([]*ast.Field, bool) {
	if c.key == ancestor.key {
		return nil, true
	}
	for _, b := range c.bases {
		if path, inherits := b.pathTo(ancestor); inherits {
			return append([]*ast.Field{b.part}, path...), true
		}
	}
	return nil, false
}

func (c *class) functions(word string) []*function {
	return found{symbols: c.scope.names[word]}.functions()
}

// parts lists the types of a class's bases and members, without their array dimensions.
func (c *class) parts() (types []*ast.Type) {
	for _, f := range c.layout.Fields {
		types = append(types, f.Type.Innermost())
	}
	return types
}

// remembered takes the answer for false while it is being found, since a class may hold a container of itself.
func remembered(answer **bool, find func() bool) bool {
	if *answer == nil {
		*answer = new(bool)
		**answer = find()
	}
	return **answer
}

func isWritten(f *function) bool { return !f.defaulted && !f.deleted }

// constructs reports whether declaring an object without a value runs any code.
func (x *lowering) constructs(t *ast.Type) bool {
	c := x.classOf(t.Innermost())
	if c == nil {
		return t.Innermost().Kind == ast.Unknown
	}
	return remembered(&c.constructs, func() bool {
		return c.opaque || c.oddlyBuilt || slices.ContainsFunc(c.functions(constructorWord), func(f *function) bool { return isWritten(f) && f.takes(0) }) ||
			slices.ContainsFunc(c.fields, func(f *field) bool { return f.initial != nil }) || slices.ContainsFunc(c.parts(), x.constructs)
	})
}

// copiesByCode reports whether copying or assigning an object does more than copy its bytes.
func (x *lowering) copiesByCode(t *ast.Type) bool {
	c := x.classOf(t.Innermost())
	if c == nil {
		return t.Innermost().Kind == ast.Unknown
	}
	return remembered(&c.byCode, func() bool {
		copies := func(f *function) bool { return isWritten(f) && x.copies(f, c) }
		return c.opaque || c.oddlyBuilt || slices.ContainsFunc(slices.Concat(c.functions(constructorWord), c.functions("operator=")), copies) ||
			slices.ContainsFunc(c.parts(), x.copiesByCode)
	})
}

// copies reports whether a constructor or assignment takes an object of its own class.
func (x *lowering) copies(f *function, c *class) bool {
	return f.template == nil && len(f.params) > 0 && f.takes(1) && x.alike(referred(f.params[0].typ), c.typ)
}

// destroyed names a class whose destructor runs code of the program's when an object ends, or returns "".
func (x *lowering) destroyed(t *ast.Type) string {
	t = t.Innermost()
	c := x.classOf(t)
	if c == nil {
		if strings.HasPrefix(t.Name, "std::") || t.Kind != ast.Unknown {
			return ""
		}
		return t.Name
	}
	destroys := remembered(&c.destroys, func() bool {
		parts := c.parts()
		for _, f := range c.fields {
			if f.Owns {
				parts = append(parts, f.Type.Elem)
			}
		}
		runs := func(f *function) bool {
			return isWritten(f) && (f.definition == nil || !f.definition.body.inside().empty())
		}
		return c.opaque || c.oddlyBuilt || slices.ContainsFunc(c.functions(destructorWord), runs) ||
			slices.ContainsFunc(parts, func(part *ast.Type) bool { return x.destroyed(part) != "" })
	})
	if !destroys {
		return ""
	}
	return c.name
}

func (x *lowering) isAggregate(c *class) bool {
	return !c.polymorphic && !c.opaque && !c.oddlyBuilt && !slices.ContainsFunc(c.functions(constructorWord), isWritten) &&
		!slices.ContainsFunc(c.fields, func(f *field) bool { return !x.public[f.Field] && !x.inLibrary(c.tag.first) })
}

// addImplicitMembers declares the constructors and assignments that a class has without saying so.
func (x *lowering) addImplicitMembers(c *class) {
	add := func(word string, result *ast.Type, params ...parameter) {
		f := &function{word: word, class: c, result: result, params: params, defaulted: true, scope: c.scope}
		x.declare(c.scope, word, &symbol{function: f})
	}
	taking := func(word string, rvalue bool) bool {
		return slices.ContainsFunc(c.functions(word), func(f *function) bool { return x.copies(f, c) && (f.params[0].typ.Name == rvalueName) == rvalue })
	}
	hasMove := taking(constructorWord, true) || taking("operator=", true)
	hasAny := hasMove || taking(constructorWord, false) || taking("operator=", false) || len(c.functions(destructorWord)) > 0
	if len(c.functions(constructorWord)) == 0 {
		add(constructorWord, ast.VoidType)
	}
	for _, word := range [...]string{constructorWord, "operator="} {
		if !taking(word, false) && !hasMove {
			add(word, referenceTo(c.typ, false), parameter{typ: referenceTo(withConst(c.typ, true), false)})
		}
		if !hasAny {
			add(word, referenceTo(c.typ, false), parameter{typ: referenceTo(c.typ, true)})
		}
	}
}

// scopedMark starts the name of an enumeration that converts to nothing.
const scopedMark = "scoped "

func (x *lowering) enumeration(text tag, owner *scope) *ast.Type {
	t := &ast.Type{Kind: ast.Int, Bytes: 4}
	if !text.bases.empty() {
		*t = *x.typeIn(text.bases)
	}
	t.Enum, t.Negative = true, text.scoped || !text.bases.empty() && !t.Unsigned
	t.Name = fmt.Sprint("enum ", owner.prefix, text.word())
	if text.word() == "" || owner.kind == blockScope || x.inTemplate(owner) {
		t.Name += fmt.Sprint("#", len(x.enumerators))
	}
	if text.scoped {
		t.Name = scopedMark + t.Name
	}
	own := &scope{kind: blockScope, parent: x.scope}
	x.enumerators[t.Name] = own
	x.declare(owner, text.word(), &symbol{at: text.first, typ: t})
	x.scope = own
	defer func() { x.scope = own.parent }()
	next := &ast.Node{Kind: ast.IntLit}
	varies := !text.body.empty() && x.builds.varies(int32(text.body.first), int32(text.body.end-1))
	for _, one := range x.split(text.body.inside()) {
		if equals := x.find(one, "="); equals < one.end {
			next = x.constantIn(stretch{equals + 1, one.end})
		}
		if next == nil {
			x.failAt(one.first, "the value of %s is not a known constant", x.text(one.first))
			break
		}
		name, constant := x.text(one.first), &ast.Node{Kind: ast.IntLit, Type: t, Int: next.Int}
		if rival, _ := x.builds.rivalOf(name, int32(one.first)); varies || rival != nil || next.Varying != nil {
			constant.Varying, varies = &ast.Varying{Macro: name}, true
		}
		constant.Unsettled = next.Int != ast.Wrap(next.Int, t.Bytes, t.Unsigned)
		t.Negative = t.Negative || next.Int < 0
		own.names = withSymbol(own.names, name, &symbol{constant: constant})
		if !text.scoped {
			x.nameEnumerator(owner, name, constant, text.end)
		}
		next = &ast.Node{Kind: ast.IntLit, Int: next.Int + 1}
	}
	return t
}

func withSymbol(names map[string][]*symbol, name string, s *symbol) map[string][]*symbol {
	if names == nil {
		names = map[string][]*symbol{}
	}
	names[name] = append(names[name], s)
	return names
}

// nameEnumerator declares one beside its enumeration. A patch can name only those of the global scope.
func (x *lowering) nameEnumerator(owner *scope, name string, constant *ast.Node, end int) {
	x.declare(owner, name, &symbol{at: x.position, constant: constant})
	if owner != x.global {
		return
	}
	constant.Symbol, x.source.DefinedAt[name] = name, end
	if constant.Varying != nil {
		constant.Varying.Text = name
	}
}
