package parser

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// function is one overload of a name, a template of functions, or an instance of one.
type function struct {
	word string
	// owner declares it. Its declaration's names are looked up in scope, as they were at position.
	owner, scope *scope
	position     int
	// class is nil unless it takes this.
	class  *class
	result *ast.Type
	params []parameter

	variadic, constant, virtual, final, explicit, deleted, defaulted bool
	internal, inline, cLinkage                                       bool
	// uncertain marks one of which it cannot be told whether a call may choose it.
	uncertain bool
	doubt     *ast.Doubt

	template *template
	// primary is the template that it is an instance of, with args.
	primary *function
	args    []argument

	// specialised marks an instance that has a text of its own, here or in another file.
	specialised bool
	definition  *definition
	closure     *closure
	tree        *ast.Function
	// started is set once its body is being lowered, and called if a call of it is left in some tree.
	started, wanted, called bool
}

type parameter struct {
	name string
	span ast.Span
	// typ is a pointer if the parameter is written as an array, whose length is then bound.
	typ     *ast.Type
	bound   *ast.Node
	initial *syntax
	doubt   *ast.Doubt
	// pattern is the type as it is written, if that has auto in it.
	pattern *ast.Type
}

// definition is a function's text, and the scope that it is read in.
type definition struct {
	*entry
	scope *scope
	// declarator has the parameters, under the names that the body knows them by.
	declarator *syntax
	nameSpan   ast.Span
	// header holds the names of a template's parameters.
	header []templateParameter
	// block is a lambda's body, which is parsed already.
	block *syntax
}

// body is the function that is being lowered.
type body struct {
	*function
	this *ast.Var
	// ending lists the classes of the live objects whose destructors run code.
	ending []string
	// loops counts those that are open, and outsideLoop the objects that were live before the innermost.
	loops, outsideLoop int
}

func (f *function) takes(count int) bool {
	if count > len(f.params) {
		return f.variadic
	}
	return !slices.ContainsFunc(f.params[count:], func(p parameter) bool { return p.initial == nil })
}

func (f *function) isLibrary() bool { return f.tree != nil && f.tree.Library }

func (x *lowering) signature(f *function) string {
	var types []string
	for _, p := range f.params {
		types = append(types, x.key(unqualified(p.typ)))
	}
	text := "(" + strings.Join(types, ", ") + ")"
	if f.constant {
		text += " const"
	}
	if f.word == conversionWord || f.template != nil {
		text += " " + x.key(f.result)
	}
	return text
}

// functionOf reads a declarator's parameters and qualifiers, in the current scope.
func (x *lowering) functionOf(d declarator, w words, owner *scope) *function {
	f := &function{word: d.word(), owner: owner, scope: x.scope, position: x.position, result: d.typ.Elem, cLinkage: x.cLinkage && owner.class == nil}
	switch {
	case f.word == conversionWord:
		f.result = x.typeIn(d.name.last().args)
	case owner.class != nil && f.word == owner.class.word:
		f.word = constructorWord
	case f.word == "main" && f.result.Kind == ast.Void:
		f.result = ast.IntType
	}
	if f.word == destructorWord && owner.class == nil {
		x.failAt(d.name.first, "this destructor is of no class")
		f.word = "a destructor"
	}
	if !w.has("static") {
		f.class = owner.class
	}
	f.internal = w.has("static") && owner.class == nil || owner.internal
	f.virtual, f.explicit = w.has("virtual"), w.has("explicit")
	f.inline = w.has("inline", "__inline", "__inline__", "__forceinline", "constexpr", "friend") || x.scope.home().kind == classScope && len(d.name.parts) == 1
	x.readParameters(f, d.function)
	if f.word == conversionWord && len(f.params) > 0 {
		x.failAt(d.name.first, "a conversion takes no parameter")
		f.params = nil
	}
	return f
}

// readParameters reads all that follows a function's name. Each parameter is in scope for what comes after it.
func (x *lowering) readParameters(f *function, s *syntax) {
	outer, list := x.scope, s.child("parameters")
	x.scope = &scope{parent: outer}
	defer func() { x.scope = outer }()
	f.params, f.variadic = x.parameters(list), x.has(stretchOf(list), "...")
	for _, kid := range s.kids {
		switch kid.kind {
		case "type_qualifier":
			f.constant = f.constant || kid.pieces[0].word == "const"
		case "trailing_return_type":
			if x.attempt(func() { f.result = x.typeOf(kid.kids[0]) }) != nil || x.isDependent(f.result) {
				f.result, f.uncertain = autoType, true
			}
			f.uncertain = f.uncertain || x.has(stretchOf(kid), "enable_if", "enable_if_t")
		case "ref_qualifier", "requires_clause":
			f.uncertain = true
		}
	}
}

// parameters declares each in the current scope.
func (x *lowering) parameters(list *syntax) (params []parameter) {
	for _, s := range list.kids {
		if s.kind == "variadic_parameter_declaration" {
			x.fail(s, "a pack of parameters is not supported")
		}
		d := x.declarator(s.child("declarator"), x.wordsOf(s).typ)
		if d.typ.Kind == ast.Void {
			continue
		}
		p := parameter{name: d.word(), span: d.span, typ: d.typ, initial: s.child("default_value")}
		if d.typ.Kind == ast.Array || d.typ.Kind == ast.Func {
			p.typ, p.bound = decayed(d.typ), d.typ.Len
		}
		p.doubt = x.doubtInText(p.name, s.first(), s.last()+1)
		x.declareParameter(p)
		params = append(params, p)
	}
	return params
}

func (x *lowering) declareParameter(p parameter) {
	v := &ast.Var{Name: p.name, Type: p.typ, Storage: ast.Param, Span: p.span, Bound: p.bound, Doubt: p.doubt}
	v.Unnamed = p.name == "" || p.typ.Name == ast.Iterator
	x.scope.names = withSymbol(x.scope.names, "", &symbol{variable: v, typ: p.typ})
	if p.name != "" {
		x.declare(x.scope, p.name, &symbol{variable: v, typ: p.typ})
	}
}

// declareFunction declares one that is no template, or defines one that is declared.
func (x *lowering) declareFunction(e *entry, d declarator, w words, owner *scope) {
	if w.has("friend") && e.body.empty() {
		return
	} else if w.has("friend") {
		owner = owner.enclosing(namespaceScope)
	}
	outer := x.scope
	if len(d.name.parts) > 1 {
		x.scope = x.scope.movedTo(owner)
	}
	defer func() { x.scope = outer }()
	f := x.functionOf(d, w, owner)
	if slices.ContainsFunc(f.params, func(p parameter) bool { return x.isDependent(p.typ) }) {
		x.failAt(d.name.first, "a parameter of type auto is not supported outside a lambda")
	}
	if x.failure != nil {
		return
	}
	f = x.redeclare(f, e, d)
	if f != nil && !e.body.empty() {
		x.attach(f, e, d, nil)
		if !x.inTemplate(x.scope) && !x.inLibrary(e.first) {
			x.want(f)
		}
	}
}

// redeclare gives the function that an earlier declaration made, or else declares this one.
func (x *lowering) redeclare(f *function, e *entry, d declarator) *function {
	doubt := x.doubtAbout(d.word(), int32(e.head.first), int32(min(e.head.end, len(x.tokens)-1)))
	signature := x.signature(f)
	known := found{symbols: f.owner.names[f.word]}.functions()
	at := slices.IndexFunc(known, func(other *function) bool {
		return other.owner == f.owner && (other.template == nil) == (f.template == nil) &&
			(x.signature(other) == signature && other.template.alike(f.template) || other.cLinkage && len(other.params) == len(f.params))
	})
	switch {
	case at >= 0:
		for i := range min(len(f.params), len(known[at].params)) {
			known[at].params[i].initial = cmp.Or(known[at].params[i].initial, f.params[i].initial)
		}
		known[at].inline = known[at].inline || f.inline
		f = known[at]
	case len(d.name.parts) > 1 && f.owner.kind == classScope:
		x.failAt(d.name.first, "%s matches no declaration in its class", x.join(d.name.stretch))
		f.owner.markUnread(f.word)
		return nil
	default:
		x.declare(f.owner, f.word, &symbol{at: e.first, function: f})
		x.declared = append(x.declared, f)
		if c := f.scope.enclosing(classScope); c != nil && f.owner.kind == namespaceScope {
			c.class.friends = withSymbol(c.class.friends, f.word, &symbol{function: f})
		}
		x.inherit(f, e)
	}
	f.doubt = cmp.Or(f.doubt, doubt)
	f.deleted, f.defaulted = f.deleted || e.ending == "delete", f.defaulted || e.ending == "default"
	return f
}

// inherit makes a method virtual if it may override one that is.
func (x *lowering) inherit(f *function, e *entry) {
	c := f.class
	if c == nil || f.word == constructorWord {
		return
	}
	f.final = x.has(e.head, "final")
	f.virtual = f.virtual || c.opaque || x.has(e.head, "override") || slices.ContainsFunc(c.bases, func(b base) bool { return b.hasVirtual(f.word) })
	if f.virtual && !c.polymorphic && c.placer != nil {
		c.polymorphic = true
		c.placer.Size += ast.PointerTo(ast.VoidType).Bytes
		c.placer.Align = max(c.placer.Align, ast.PointerTo(ast.VoidType).Bytes)
	}
}

func (c *class) hasVirtual(word string) bool {
	return c.opaque || c.scope.unread[word] || slices.ContainsFunc(c.functions(word), func(f *function) bool { return f.virtual }) ||
		slices.ContainsFunc(c.bases, func(b base) bool { return b.hasVirtual(word) })
}

// attach gives a function its text.
func (x *lowering) attach(f *function, e *entry, d declarator, header []templateParameter) {
	if f.definition != nil && !x.inTemplate(f.definition.scope) {
		x.failAt(d.name.first, "function %s is defined twice", d.word())
		return
	}
	x.takeComments(e)
	if x.declaringTarget && f.template == nil {
		x.treeOf(f).DeclareTarget = true
	}
	f.definition = &definition{entry: e, scope: x.scope, declarator: d.function, nameSpan: d.span, header: header}
}

// takeComments keeps for an entry the comments before its body, and passes over those within.
func (x *lowering) takeComments(e *entry) {
	notes := x.source.Notes
	if e.taken {
		return
	}
	e.taken, e.globals, e.sizes = true, len(x.file.Globals), x.fileSizes
	if x.outOfTurn || x.body != nil {
		first := sort.Search(len(notes), func(i int) bool { return notes[i].Before >= e.first })
		end := sort.Search(len(notes), func(i int) bool { return notes[i].Before > e.body.first })
		e.comments = notes[first:end]
		return
	}
	x.topLevelMarks(int32(e.body.first))
	e.comments, x.fileNotes = x.fileNotes, nil
	for _, note := range e.comments {
		if word, rest := verb(note); word == "set" {
			x.fileSizes = x.withSizes(x.fileSizes, note, rest)
		}
	}
	x.dropMarks(int32(e.body.end - 1))
}

func (x *lowering) inTemplate(in *scope) bool { return in.enclosing(templateScope) != nil }

func (x *lowering) want(f *function) {
	if !f.wanted {
		f.wanted, x.wanted = true, append(x.wanted, f)
	}
}

// treeOf is the function as the analyses know it.
func (x *lowering) treeOf(f *function) *ast.Function {
	if f.tree != nil {
		return f.tree
	}
	word := f.word
	switch word {
	case "operator()":
		if f.closure != nil {
			word = "lambda"
		}
	case constructorWord:
		word = f.owner.class.word
	case destructorWord:
		word += f.owner.class.word
	case conversionWord:
		word = "operator " + x.key(f.result)
	}
	if f.cLinkage || word == "main" && f.owner == x.global {
		f.tree = x.functionNamed(word)
	} else {
		f.tree = &ast.Function{Name: f.owner.prefix + word, Signature: x.argumentsKey(f.args) + x.signature(f)}
		if c := f.owner.class; c != nil && c.key != c.name {
			f.tree.Signature += " in " + c.key
		}
	}
	tree := f.tree
	x.byTree[tree] = f
	tree.Result, tree.Static, tree.Doubt = f.result, f.internal, f.doubt
	tree.Template, tree.Library = f.primary != nil || x.inTemplate(f.scope), x.inLibrary(f.position)
	tree.DeclareTarget = tree.DeclareTarget || x.functions[word] != nil && x.functions[word].DeclareTarget
	return tree
}

// lower reads a function's body, if it has one and that has not begun.
func (x *lowering) lower(f *function) {
	if f.started {
		return
	}
	x.findDefinition(f)
	def := f.definition
	if def == nil {
		return
	}
	f.started = true
	if x.inTemplate(def.scope) {
		x.spend(stepsOfInstance)
	}
	saved := x.suspend(def)
	failure := x.attempt(func() {
		x.within(place{scope: &scope{parent: def.scope}, position: def.body.first, body: &body{function: f}}, func() { x.readBody(f) })
	})
	x.resume(saved)
	if failure != nil {
		x.treeOf(f).Def = nil
		x.report(def.stretch, failure)
	} else if x.fatal == nil {
		x.lowered = append(x.lowered, f)
	}
}

// progress is how far the converter has got with the text and the function that it was reading.
type progress struct {
	function                 *ast.Function
	nextPragma, nextNote     int
	fileNotes, functionNotes []cpp.Note
	fileSizes                map[string]float64
	ignoring                 bool
}

func (x *lowering) suspend(def *definition) progress {
	saved := progress{x.function, x.nextPragma, x.nextNote, x.fileNotes, x.functionNotes, x.fileSizes, x.ignoring}
	pragmas, notes := x.source.Pragmas, x.source.Notes
	x.nextPragma = sort.Search(len(pragmas), func(i int) bool { return pragmas[i].Before > def.body.first })
	x.nextNote = sort.Search(len(notes), func(i int) bool { return notes[i].Before > def.body.first })
	x.fileNotes, x.fileSizes = slices.Clone(def.comments), def.sizes
	return saved
}

func (x *lowering) resume(p progress) {
	x.function, x.nextPragma, x.nextNote = p.function, p.nextPragma, p.nextNote
	x.fileNotes, x.functionNotes, x.fileSizes, x.ignoring = p.fileNotes, p.functionNotes, p.fileSizes, p.ignoring
}

func (x *lowering) readBody(f *function) {
	def, tree := f.definition, x.treeOf(f)
	block := def.block
	if block == nil {
		block = x.parse(def.body, asBody)
	}
	if block == nil || !x.spend(def.body.end-def.body.first) {
		x.failAt(def.first, "this function cannot be read")
		return
	}
	tree.Params = x.declareParameters(f)
	if x.failure != nil {
		return
	}
	tree.NameSpan, tree.GlobalsBefore, tree.Hides, tree.Doubt = def.nameSpan, def.globals, x.hides(def.scope), cmp.Or(tree.Doubt, f.doubt)
	x.define(tree, int32(def.first), block, func() *ast.Node {
		var before []*ast.Node
		if f.word == constructorWord {
			before = x.initialiseMembers(f.class, x.this(def.nameSpan), def.members)
		}
		n := x.block(block, block.kids)
		n.Kids = append(before, n.Kids...)
		if x.isDependent(f.result) {
			f.result, tree.Result = ast.VoidType, ast.VoidType
		}
		return n
	})
}

// declareParameters puts in scope what a function is given: this, a lambda's captures, then those that it lists.
func (x *lowering) declareParameters(f *function) (params []*ast.Var) {
	if f.closure != nil {
		params = x.declareCaptures(f.closure)
	} else if f.class != nil {
		x.body.this = &ast.Var{Name: "this", Type: ast.PointerTo(withConst(f.class.typ, f.constant)), Storage: ast.Param, Span: f.definition.nameSpan}
		params = append(params, x.body.this)
	}
	if f.definition.declarator != nil {
		x.parameters(f.definition.declarator.child("parameters"))
	}
	for i, s := range x.scope.names[""] {
		if f.closure != nil && i < len(f.params) {
			s.variable.Type, s.typ = f.params[i].typ, f.params[i].typ
			for _, named := range x.scope.names[s.variable.Name] {
				if named.variable == s.variable {
					named.typ = s.typ
				}
			}
		}
		params = append(params, s.variable)
	}
	return params
}
