package parser

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// readFunction reads the declaration of an entry that declares one function. The scope is left as its body would have it.
func (x *lowering) readFunction(e *entry) (*function, declarator) {
	s := x.headOf(e)
	if s == nil {
		return nil, declarator{}
	}
	w := x.wordsOf(s)
	d, owner := x.qualifiedDeclarator(s.child("declarator"), w)
	if owner == nil || d.function == nil {
		x.failAt(e.head.first, "this template is not of a function in a known scope")
		return nil, d
	}
	if w.has("friend") {
		owner = owner.enclosing(namespaceScope)
	} else if len(d.name.parts) > 1 {
		x.scope = x.scope.movedTo(owner)
	}
	f := x.functionOf(d, w, owner)
	f.uncertain = f.uncertain || x.has(e.head, "enable_if", "enable_if_t", "requires")
	if x.failure != nil {
		return nil, d
	}
	return f, d
}

func (x *lowering) declareFunctionTemplate(t *template) {
	s := x.headOf(t.entry)
	if s == nil {
		return
	}
	name := x.declaredName(s.child("declarator"))
	if len(name.parts) == 0 {
		x.failAt(t.first, "this template has no name")
		return
	}
	if owner := x.templateQualifier(name); owner != nil && len(t.params) > 0 {
		if !t.body.empty() {
			x.takeComments(t.entry)
		}
		t.word, owner.outside = name.last().word, append(owner.outside, t)
		return
	}
	if len(t.params) == 0 && len(t.headers) == 1 {
		x.specialise(t.entry)
		return
	}
	t.word = name.last().word
	x.declareInScope(x.newTemplate(t.entry, t.headers[len(t.headers)-1]))
}

// templateQualifier finds the class template that qualifies a name, as V does in V<T>::f, or returns nil.
func (x *lowering) templateQualifier(name qualifiedName) *template {
	at := slices.IndexFunc(name.parts, func(part namePart) bool { return part.listed })
	if at < 0 || at == len(name.parts)-1 {
		return nil
	}
	name.parts = name.parts[:at+1]
	if f, _, _ := x.resolve(name); f.first() != nil {
		return f.first().template
	}
	return nil
}

// declareInScope declares or defines a template of functions.
func (x *lowering) declareInScope(t *template) {
	outer := x.scope
	defer func() { x.scope = outer }()
	x.scope = x.bound(outer, t.params, t.placeholders())
	f, d := x.readFunction(t.entry)
	if f == nil {
		return
	}
	f.template, t.word = t, f.word
	f = x.redeclare(f, t.entry, d)
	if f != nil && !t.body.empty() {
		x.scope = x.scope.parent
		x.attach(f, t.entry, d, t.params)
	}
}

// specialise gives one instance a text of its own.
func (x *lowering) specialise(e *entry) {
	outer := x.scope
	defer func() { x.scope = outer }()
	f, d := x.namedInstance(e)
	if f == nil {
		return
	}
	// Without a body, it is defined in another file.
	f.definition, f.specialised, f.deleted = nil, true, e.ending == "delete"
	f.doubt = cmp.Or(f.doubt, x.doubtAbout(f.word, int32(e.first), int32(e.head.end-1)))
	if !e.body.empty() {
		x.attach(f, e, d, nil)
		x.want(f)
	}
}

// namedInstance finds the instance, or the member of one, that an entry declares.
func (x *lowering) namedInstance(e *entry) (*function, declarator) {
	wanted, d := x.readFunction(e)
	if wanted == nil {
		return nil, d
	}
	var matches []*function
	for _, f := range x.lookIn(wanted.owner, wanted.word).functions() {
		if f.template != nil {
			f = x.instanceLike(f, wanted, d.name.last())
		}
		if f != nil && x.signature(f) == x.signature(wanted) && (f.primary != nil || x.inTemplate(f.scope)) {
			matches = append(matches, f)
		}
	}
	if len(matches) != 1 {
		wanted.owner.markUnread(wanted.word)
		x.failAt(d.name.first, "it cannot be told which template %s is an instance of", x.join(d.name.stretch))
		return nil, d
	}
	return matches[0], d
}

func (x *lowering) instanceLike(f, wanted *function, part namePart) *function {
	args := x.explicitArguments(f.template, part.args)
	if args == nil || len(f.params) != len(wanted.params) {
		return nil
	}
	for i, p := range f.params {
		x.match(unqualified(p.typ), unqualified(wanted.params[i].typ), args, true)
	}
	x.match(f.result, wanted.result, args, true)
	return x.instantiate(f, args)
}

// readInstantiation reads "template class V<int>" or "template void f(int)".
func (x *lowering) readInstantiation(e *entry) {
	switch {
	case x.text(e.first) == "extern":
	case e.declaresOnlyType():
		if c := x.classOf(x.tagged(x.tagAt(e.head.first))); c != nil {
			x.wantMethods(c, func(*function) bool { return true })
		}
	default:
		outer := x.scope
		if f, _ := x.namedInstance(e); f != nil {
			x.want(f)
		}
		x.scope = outer
	}
}

func (x *lowering) wantMethods(c *class, which func(*function) bool) {
	for _, f := range x.declared {
		if f.owner == c.scope && f.template == nil && which(f) {
			x.want(f)
		}
	}
}

// instantiate declares the instance of a template of functions for some arguments. It returns nil if they make no sense of it.
func (x *lowering) instantiate(primary *function, args []argument) (f *function) {
	t := primary.template
	args = x.withDefaults(t, args)
	key := x.argumentsKey(args) + variesKey(args)
	if args == nil || len(key) > maxKey {
		return nil
	}
	if known, seen := t.functions[key]; seen {
		return known
	}
	t.functions[key] = nil
	if primary.closure != nil {
		f = x.instantiateLambda(primary, args)
	} else {
		x.attempt(func() { x.inTemplateScope(t, args, func() { f, _ = x.readFunction(t.entry) }) })
	}
	if f != nil {
		f.primary, f.args, f.doubt, f.deleted, f.inline = primary, args, primary.doubt, primary.deleted, true
		// A type that is not known may be one that the arguments lack, which would rule the instance out.
		lacks := func(pattern, t *ast.Type) bool {
			return referred(pattern).Name == dependentName && referred(t).Kind == ast.Unknown
		}
		f.uncertain = f.uncertain || primary.uncertain && f.result.Kind == ast.Unknown || lacks(primary.result, f.result) ||
			slices.ContainsFunc(args, func(a argument) bool { return a.typ != nil && a.typ.Kind == ast.Unknown })
		f.owner, f.class = primary.owner, primary.class
		for i := range min(len(f.params), len(primary.params)) {
			f.params[i].initial = primary.params[i].initial
		}
	}
	t.functions[key] = f
	return f
}

// findDefinition gives an instance, or a member of one, the text that its template has by now.
func (x *lowering) findDefinition(f *function) {
	if f.specialised || f.definition != nil {
		return
	}
	x.defineOutside(f.owner, f.word)
	if f.primary != nil && f.primary.definition != nil {
		def := *f.primary.definition
		def.scope = x.bound(def.scope, def.header, f.args)
		f.definition = &def
	}
}

// defineOutside reads the members of a name that are defined outside a class's template.
func (x *lowering) defineOutside(owner *scope, word string) {
	var c *class
	for in := owner; in != nil && c == nil; in = in.parent {
		if in.class != nil && in.class.template != nil {
			c = in.class
		}
	}
	if c == nil {
		return
	}
	for _, t := range c.template.outside {
		named := t.word == word || word == constructorWord && t.word == owner.class.word
		if !named || t.body.empty() || slices.Contains(c.defined, t) {
			continue
		}
		c.defined = append(c.defined, t)
		// A failure leaves the member without a text, as if it were in another file.
		x.attempt(func() { x.defineMember(c, t) })
	}
}

func (x *lowering) defineMember(c *class, t *template) {
	args := make([]argument, len(t.params))
	fits := false
	x.inTemplateScope(t, t.placeholders(), func() {
		name := x.declaredName(x.headOf(t.entry).child("declarator"))
		part := name.parts[slices.IndexFunc(name.parts, func(part namePart) bool { return part.listed })]
		pattern := x.templateArguments(c.template, part.args)
		own := x.argumentsKey(pattern) == x.argumentsKey(c.template.placeholders())
		fits = own == (c.tag.first == c.template.tag.first) && x.matchAll(pattern, c.args, args)
	})
	if !fits {
		return
	}
	x.inTemplateScope(t, args, func() {
		if len(t.headers) > 1 {
			x.declareInScope(x.newTemplate(t.entry, t.headers[1]))
		} else if f, d := x.readFunction(t.entry); f != nil {
			if f = x.redeclare(f, t.entry, d); f != nil && !f.specialised {
				x.attach(f, t.entry, d, nil)
			}
		}
	})
}

// lowerUnused reads the templates with loops that the file itself has and does not use, or that a call which is not resolved may, for estimates alone.
func (x *lowering) lowerUnused() {
	matters := func(f *function) bool {
		text := f.definition.body
		return x.has(text, "for", "while") && (x.tokens[text.first].Span.Source == x.file.Source || x.file.HiddenNames[f.word] && !x.inLibrary(text.first))
	}
	read := len(x.lowered)
	for _, t := range x.templates {
		used := false
		for _, c := range t.classes {
			used = used || !c.dependent
		}
		if args := x.supposed(t); !used && x.tokens[t.first].Span.Source == x.file.Source && args != nil {
			x.classOf(x.instanceType(t, args))
		}
	}
	for i := 0; i < len(x.declared); i++ {
		f := x.declared[i]
		x.findDefinition(f)
		if f.definition == nil || !matters(f) || x.isRead(f.definition) {
			continue
		}
		if f.template != nil {
			f = x.instantiate(f, x.supposed(f.template))
		}
		if f != nil {
			x.want(f)
			x.lowerWanted()
		}
	}
	for _, f := range x.lowered[read:] {
		if !f.isLibrary() {
			f.tree.Supposed = true
			f.tree.Doubts = append(f.tree.Doubts, ast.Doubtf(f.tree.Def.Span, "something instantiates %s, which is read here with supposed arguments", f.tree.Name))
		}
	}
	x.listUnusedLoops()
}

func (x *lowering) isRead(def *definition) bool {
	return slices.ContainsFunc(x.lowered, func(f *function) bool { return f.definition.body == def.body })
}

// supposedSize stands for a template's number when nothing gives one.
const supposedSize = 64

// supposed gives a template's types as double. It returns nil if the template is not supported.
func (x *lowering) supposed(t *template) []argument {
	if t.unsupported {
		return nil
	}
	args := make([]argument, len(t.params))
	for i, p := range t.params {
		switch {
		case !p.initial.empty():
		case p.typ.empty():
			args[i].typ = ast.DoubleType
		default:
			args[i].value = ast.NewInt(supposedSize)
		}
	}
	return x.withDefaults(t, args)
}

// listUnusedLoops reports the loops of the file's templates and generic lambdas that no instance has.
func (x *lowering) listUnusedLoops() {
	read := make([]bool, len(x.tokens))
	for _, text := range x.unread {
		for i := text.first; i <= text.last; i++ {
			read[i] = true
		}
	}
	for _, text := range x.discarded {
		for i := text.first; i < text.end; i++ {
			read[i] = true
		}
	}
	for _, keywords := range x.loopKeywords {
		for _, i := range keywords {
			read[i] = true
		}
	}
	for i, t := range x.tokens {
		if !read[i] && t.Span.Source == x.file.Source && startsLoop(x.tokens, i) {
			x.file.UnreadLoops = append(x.file.UnreadLoops, ast.Errorf(t.Span, "it is in a template that nothing here instantiates"))
		}
	}
}
