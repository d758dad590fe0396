package parser

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// entry is one declaration of a namespace or a class. Each is parsed alone, so that an error in one cannot spread to the next.
type entry struct {
	stretch
	// headers holds the parameters of each "template <...>" before it.
	headers []stretch
	// instantiates is set after "template" alone.
	instantiates bool
	// head is what declares, pieces what is shown of it, and members a constructor's list of initialisers.
	head, members, body stretch
	pieces              []piece
	// ending is what follows "=" after a function: 0, default or delete.
	ending string
	// comments are those that a function's body is read under, and globals counts the variables before it.
	comments []cpp.Note
	sizes    map[string]float64
	globals  int
	taken    bool
}

// readItems reads the declarations of a namespace.
func (x *lowering) readItems(text stretch) {
	for i := text.first; i < text.end && x.fatal == nil; {
		x.position = i
		x.topLevelMarks(int32(i))
		switch {
		case x.isOneOf(i, ";", "}"):
			i++
		case x.text(i) == "namespace" || x.text(i) == "inline" && x.text(i+1) == "namespace":
			i = x.readNamespace(i)
		case x.text(i) == "extern" && at(x.tokens, i+1).Kind == cpp.String:
			i = x.readLinkage(i, text.end)
		default:
			i = x.readEntry(i, text.end)
		}
	}
}

func (x *lowering) readNamespace(i int) (end int) {
	inline := x.text(i) == "inline"
	open := x.find(stretch{i, len(x.tokens)}, "{", "=", ";")
	if x.text(open) != "{" {
		x.aliasNamespace(i)
		return x.find(stretch{open, len(x.tokens)}, ";") + 1
	}
	outer := x.scope
	for ; i < open; i++ {
		if x.isName(i) {
			x.scope = x.namespace(x.text(i))
		}
	}
	if x.scope == outer {
		x.scope, inline = x.namespace(""), true
	}
	if inline {
		outer.usings = append(outer.usings, &symbol{at: open, namespace: x.scope})
	}
	body := x.bracketed(open)
	x.readItems(stretch{open + 1, body.end})
	x.scope = outer
	return body.end
}

func (x *lowering) aliasNamespace(i int) {
	if namespace := x.namespaceNamed(i + 3); namespace != nil {
		x.declare(x.scope, x.text(i+1), &symbol{at: i, namespace: namespace})
	}
}

func (x *lowering) readLinkage(i, limit int) (end int) {
	outer := x.cLinkage
	defer func() { x.cLinkage = outer }()
	x.cLinkage = x.text(i+1) == `"C"`
	if x.text(i+2) != "{" {
		return x.readEntry(i+2, limit)
	}
	body := x.bracketed(i + 2)
	x.readItems(stretch{body.first + 1, body.end})
	return body.end
}

// readEntry declares what starts at a token in the current scope, and returns its end.
func (x *lowering) readEntry(first, limit int) (end int) {
	if first >= limit {
		return limit
	}
	e := x.entryAt(first, limit)
	x.position = max(x.position, e.head.end)
	failure := x.attempt(func() { x.declareEntry(e) })
	if failure != nil {
		x.abandon(e, failure)
	}
	return e.end
}

// abandon notes that an entry may declare any of its names.
func (x *lowering) abandon(e *entry, failure *ast.Diagnostic) {
	x.scope.home().markUnread(namesIn(x.tokens[e.first:max(e.head.end, e.first)])...)
	if c := x.scope.home().class; c != nil {
		c.layout.Inexact = true
		c.doubtConstruction(x, e.head)
	}
	x.report(e.stretch, failure)
	x.fileNotes = slices.DeleteFunc(x.fileNotes, isAboutLoops)
}

// report records some text as unread, whatever statement is being read.
func (x *lowering) report(text stretch, failure *ast.Diagnostic) {
	outer := x.failure
	x.failure = failure
	x.giveUp(int32(text.first), int32(text.end-1))
	x.failure = outer
}

func (x *lowering) entryAt(first, limit int) *entry {
	e, i := &entry{stretch: stretch{first, limit}}, first
	for x.text(i) == "template" || x.text(i) == "extern" && x.text(i+1) == "template" {
		closing := x.closingAngle(i + 1)
		if closing == 0 {
			e.instantiates, i = true, i+1
			continue
		}
		e.headers, i = append(e.headers, stretch{i + 2, closing}), closing+1
	}
	e.head = stretch{min(i, limit), limit}
	if x.isOneOf(i, "using", "static_assert") {
		e.head.end = x.find(e.head, ";")
		e.end = min(e.head.end+1, limit)
		return e
	}
	x.showHead(e)
	return e
}

// showHead finds where an entry's declarators end, and what follows them.
func (x *lowering) showHead(e *entry) {
	limit, hasParameters, hasValue := e.end, false, false
	for i := e.head.first; i < limit; {
		switch text := x.text(i); {
		case text == ";" || text == "}":
			e.head.end, e.end = i, i+1
			return
		case hasParameters && !hasValue && (text == "{" || text == ":" || text == "try"):
			e.head.end = i
			x.findBody(e, i)
			return
		case hasParameters && !hasValue && text == "=" && x.isOneOf(i+1, "0", "default", "delete") && x.text(i+2) == ";" && x.endsParameters(e.pieces):
			e.ending, e.head.end, e.end = x.text(i+1), i, min(i+3, limit)
			return
		case text == ":" && !hasValue:
			i = x.find(stretch{i, limit}, ",", ";", "=") // the width of a bit-field
		case cpp.Nesting(x.tokens[i]) > 0 && x.attributeEnd(i) == i:
			hasParameters = hasParameters || text == "("
			inside := x.bracketed(i)
			e.pieces, i = x.show(e.pieces, inside), inside.end
		case x.lacksType(e.pieces, i):
			name := x.nameAt(i)
			e.pieces = append(e.pieces, piece{shown: "void", token: int32(i)}, piece{"x", text, int32(i), int32(name.end - i - 1)})
			i = name.end
		default:
			hasValue = hasValue || text == "="
			e.pieces, i = x.showNext(e.pieces, i)
		}
	}
}

// endsParameters tells "f() = 0" from "(*f)() = 0".
func (x *lowering) endsParameters(pieces []piece) bool {
	open := slices.IndexFunc(pieces, func(p piece) bool { return p.shown == "(" })
	return open > 0 && pieces[open-1].shown == "x" && !x.isOneOf(int(pieces[open].token)+1, "*", "&")
}

// lacksType recognises the name of a constructor, a destructor or a conversion.
func (x *lowering) lacksType(before []piece, i int) bool {
	if slices.ContainsFunc(before, func(p piece) bool { return p.shown != "const" }) || !x.startsName(i) && x.text(i) != "~" {
		return false
	}
	name := x.nameAt(i)
	word, owner := name.last().word, ""
	if len(name.parts) > 1 {
		owner = name.parts[len(name.parts)-2].word
	} else if c := x.scope.home().class; c != nil {
		owner = c.word
	}
	return x.text(name.end) == "(" && x.text(name.end+1) != "*" && (word == owner || word == destructorWord || word == conversionWord || word == "main")
}

func (x *lowering) findBody(e *entry, i int) {
	if x.text(i) == ":" {
		e.members.first = i + 1
		for i++; i < e.end && x.text(i) != ";" && (x.text(i) != "{" || !x.isOneOf(i-1, ")", "}", "...")); {
			i = x.next(i)
		}
		e.members.end = min(i, e.end)
	}
	if x.text(i) != "{" {
		e.end = min(x.bracketed(x.find(stretch{i, e.end}, "{", ";")).end, e.end)
		e.pieces = nil
		return
	}
	e.body = x.bracketed(i)
	e.end = min(e.body.end, e.end)
}

func (x *lowering) headOf(e *entry) *syntax {
	if len(e.pieces) == 0 {
		x.failAt(e.first, "this declaration is not supported")
		return nil
	}
	s := x.parsePieces(e.head, asDeclaration, func([]piece) []piece { return slices.Clone(e.pieces) })
	if s != nil && s.kind != "declaration" {
		x.failAt(e.first, "this is not a C++ declaration")
		return nil
	}
	return s
}

// declaresOnlyType reports whether an entry has no declarator.
func (e *entry) declaresOnlyType() bool {
	return len(e.pieces) > 0 && !slices.ContainsFunc(e.pieces[:len(e.pieces)-1], func(p piece) bool { return p.shown != "const" })
}

func (x *lowering) declareEntry(e *entry) {
	switch first := x.text(e.head.first); {
	case first == "static_assert", first == "friend" && e.declaresOnlyType():
	case len(e.headers) > 0 || e.instantiates:
		x.declareTemplate(e)
	case first == "using":
		x.using(e.head)
	case e.declaresOnlyType():
		x.declareOnlyType(e)
	default:
		x.declareNames(e)
	}
}

func (x *lowering) declareOnlyType(e *entry) {
	keyword := int(e.pieces[len(e.pieces)-1].token)
	if x.classAt(keyword) != tagKeyword {
		x.failAt(keyword, "%s is not a known type or macro", x.text(keyword))
		return
	}
	tag := x.tagAt(keyword)
	tag.declares = true
	t := x.tagged(tag)
	if c := x.scope.class; c != nil && len(tag.name.parts) == 0 && t.Kind == ast.Record {
		x.addAnonymous(c, t)
	}
}

func (x *lowering) declareNames(e *entry) {
	s := x.headOf(e)
	if s == nil {
		return
	}
	w := x.wordsOf(s)
	for _, kid := range s.kids {
		if kid.field != "declarator" || x.failure != nil {
			continue
		}
		switch d, owner := x.qualifiedDeclarator(kid, w); {
		case owner == nil:
			x.failAt(d.name.first, "the class or namespace of %s is not known", x.join(d.name.stretch))
		case w.has("typedef"):
			x.declareTypedef(d, w, s)
		case d.function != nil:
			x.declareFunction(e, d, w, owner)
		case x.scope.kind == classScope && !w.has("static"):
			x.addField(x.scope.class, d, w, kid)
		default:
			if !x.outOfTurn {
				x.keepOnlyLastingNotes()
			}
			x.declareGlobal(kid, d, w, owner, s)
		}
	}
}

// qualifiedDeclarator reads a declarator in the scope that its name is qualified with. That is nil if it is not known.
func (x *lowering) qualifiedDeclarator(s *syntax, w words) (d declarator, owner *scope) {
	owner = x.scope.home()
	name := x.declaredName(s)
	if len(name.parts) <= 1 {
		return x.declarator(s, w.typ), owner
	}
	_, owner, _ = x.resolve(name)
	if owner == nil {
		return declarator{name: name}, nil
	}
	outer := x.scope
	x.scope = x.scope.movedTo(owner)
	defer func() { x.scope = outer }()
	return x.declarator(s, w.typ), owner
}

// movedTo gives a scope in which the template parameters of s stand within another.
func (s *scope) movedTo(owner *scope) *scope {
	if s.kind != templateScope {
		return owner
	}
	moved := *s
	moved.parent = s.parent.movedTo(owner)
	return &moved
}

// declaredName finds a declarator's name without reading its types.
func (x *lowering) declaredName(s *syntax) qualifiedName {
	at := slices.IndexFunc(s.pieces, func(p piece) bool { return p.shown == "x" || p.shown == "0" })
	if at < 0 {
		return qualifiedName{}
	}
	return x.nameAt(int(s.pieces[at].token))
}

func (x *lowering) declareTypedef(d declarator, w words, s *syntax) {
	if c := x.classes[d.typ.Layout]; c != nil && c.word == "" {
		c.rename(x.scope.prefix, d.word())
	}
	t := x.typedef(declared{name: d.word(), typ: d.typ}, w.first, s.last())
	x.declare(x.scope, d.word(), &symbol{at: d.name.first, typ: t})
}
