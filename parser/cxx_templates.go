package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// template is one of classes, of types or of functions. To deduce its arguments, its
// declaration is read with a placeholder for each parameter, and matched with real types.
type template struct {
	*entry
	word   string
	scope  *scope
	params []templateParameter
	// unsupported marks one with a pack or a template among its parameters.
	unsupported bool

	tag     tag
	classes map[string]*class
	// specialisations lists a class template's, and outside the members that are defined outside it.
	specialisations []*template
	outside         []*template
	// pattern holds the arguments that a specialisation is for.
	pattern []argument

	functions map[string]*function
}

type templateParameter struct {
	name string
	// typ is empty for a type.
	typ, initial stretch
}

// argument has a type or a value.
type argument struct {
	typ   *ast.Type
	value *ast.Node
}

func (a argument) given() bool { return a.typ != nil || a.value != nil }

// alike reports whether two templates, or nils, have parameters of the same kinds.
func (t *template) alike(other *template) bool {
	return t == nil || slices.EqualFunc(t.params, other.params, func(a, b templateParameter) bool { return a.typ.empty() == b.typ.empty() })
}

func (x *lowering) newTemplate(e *entry, header stretch) *template {
	t := &template{entry: e, scope: x.scope, classes: map[string]*class{}, functions: map[string]*function{}}
	for _, text := range x.split(header) {
		var p templateParameter
		if equals := x.find(text, "="); equals < text.end {
			p.initial, text.end = stretch{equals + 1, text.end}, equals
		}
		if text.end-text.first > 1 && x.isName(text.end-1) && x.text(text.end-2) != "::" {
			p.name, text.end = x.text(text.end-1), text.end-1
		}
		if text.end-text.first > 1 || !x.isOneOf(text.first, "class", "typename") {
			p.typ = text
		}
		t.unsupported = t.unsupported || x.has(text, "...", "template", "enable_if", "enable_if_t") || x.has(p.initial, "enable_if", "enable_if_t")
		t.params = append(t.params, p)
	}
	return t
}

func (t *template) placeholders() []argument {
	args := make([]argument, len(t.params))
	for i, p := range t.params {
		if name := fmt.Sprint("$", i); p.typ.empty() {
			args[i].typ = unknownType(name)
		} else {
			args[i].value = ast.NewName(&ast.Var{Name: name, Type: ast.LongType})
		}
	}
	return args
}

// bound gives the scope in which some parameters stand for arguments.
func (x *lowering) bound(parent *scope, params []templateParameter, args []argument) *scope {
	in := &scope{kind: templateScope, parent: parent}
	for i, p := range params[:min(len(params), len(args))] {
		in.names = withSymbol(in.names, p.name, &symbol{typ: args[i].typ, constant: args[i].value})
		x.inner[p.name] = x.inner[p.name] || !x.inLibrary(p.typ.first) && !p.typ.empty()
	}
	return in
}

func (x *lowering) inTemplateScope(t *template, args []argument, read func()) {
	x.within(place{scope: x.bound(t.scope, t.params, args), position: t.head.end, outOfTurn: true}, read)
}

func (x *lowering) argumentsKey(args []argument) string {
	if len(args) == 0 {
		return ""
	}
	var keys []string
	for _, a := range args {
		if a.typ != nil {
			keys = append(keys, x.key(a.typ))
		} else {
			keys = append(keys, valueKey(a.value))
		}
	}
	return "<" + strings.Join(keys, ", ") + ">"
}

// variesKey keeps apart the instances whose arguments another build may change.
func variesKey(args []argument) (key string) {
	for i, a := range args {
		if a.value != nil && a.value.Varying != nil {
			key += fmt.Sprint(i, a.value.Varying.Macro)
		}
		for t := a.typ; t != nil; t = t.Elem {
			if t.Variance != ast.Invariant || t.Doubt != nil {
				key += fmt.Sprint(i, t.Variance)
			} else if t.Layout != nil {
				key += fmt.Sprintf("%p", t.Layout)
			}
		}
	}
	return key
}

func (x *lowering) declareTemplate(e *entry) {
	if e.instantiates {
		x.readInstantiation(e)
		return
	}
	t := x.newTemplate(e, e.headers[0])
	switch first := e.head.first; {
	case x.text(first) == "using":
		t.word = x.text(first + 1)
		x.declare(x.scope, t.word, &symbol{at: e.first, template: t})
	case x.classAt(first) == tagKeyword && e.declaresOnlyType():
		x.declareClassTemplate(t, x.tagAt(first))
	case x.text(first) == "friend" && e.body.empty():
	case t.unsupported:
		x.failAt(e.first, "a template with a pack, a constraint or a template among its parameters is not supported")
	default:
		x.declareFunctionTemplate(t)
	}
	if !x.inLibrary(e.first) && t.word != "" {
		x.ownTemplates = append(x.ownTemplates, t.word)
	}
}

func (x *lowering) declareClassTemplate(t *template, text tag) {
	if len(text.name.parts) == 0 {
		x.failAt(text.first, "this template has no name")
		return
	}
	t.tag, t.word = text, text.word()
	if x.body == nil && !x.outOfTurn {
		x.takeClassComments(t.entry)
	}
	f, _, _ := x.resolve(text.name)
	if !text.name.last().listed && text.name.isPlain() {
		f = x.own(x.scope, t.word)
	}
	var primary *template
	if s := f.first(); s != nil {
		primary = s.template
	}
	switch {
	case primary == nil && (text.name.last().listed || !text.name.isPlain()):
		x.failAt(text.first, "the template %s is not known", t.word)
	case primary == nil:
		x.declare(x.scope, t.word, &symbol{at: t.first, template: t})
		x.templates = append(x.templates, t)
	case text.name.last().listed:
		failure := x.attempt(func() {
			x.inTemplateScope(t, t.placeholders(), func() { t.pattern = x.templateArguments(primary, text.name.last().args) })
		})
		primary.unsupported = primary.unsupported || t.unsupported || failure != nil || t.pattern == nil
		primary.specialisations = append(primary.specialisations, t)
	case !text.body.empty():
		for i := range min(len(t.params), len(primary.params)) {
			t.params[i].initial = cmp.Or(t.params[i].initial, primary.params[i].initial)
		}
		primary.entry, primary.params, primary.tag = t.entry, t.params, text
	}
}

// takeClassComments passes over the marks in a template, which each instance reads for itself.
func (x *lowering) takeClassComments(e *entry) {
	for _, note := range x.fileNotes {
		if word, rest := verb(note); word == "set" {
			x.fileSizes = x.withSizes(x.fileSizes, note, rest)
		}
	}
	x.dropMarks(int32(e.end - 1))
}

// explicitArguments reads those that are written, and leaves the others out. It returns nil if they do not fit.
func (x *lowering) explicitArguments(t *template, list stretch) []argument {
	args, written := make([]argument, len(t.params)), x.split(list)
	if len(written) > len(args) {
		return nil
	}
	for i, text := range written {
		args[i] = x.argumentIn(t.params[i], text)
		if !args[i].given() {
			return nil
		}
	}
	return args
}

func (x *lowering) argumentIn(p templateParameter, text stretch) (a argument) {
	if p.typ.empty() {
		if x.attempt(func() { a.typ = x.typeIn(text) }) != nil {
			return argument{}
		}
		return a
	}
	if !x.isTypeIn(text) {
		x.attempt(func() { a.value = x.constantIn(text) })
	}
	return a
}

// withDefaults fills in the arguments that are left out, and gives each value its parameter's type. It returns nil if it cannot.
func (x *lowering) withDefaults(t *template, args []argument) []argument {
	args = slices.Clone(args)
	for i, p := range t.params[:len(args)] {
		if !args[i].given() && !p.initial.empty() {
			x.inTemplateScope(t, args[:i], func() { args[i] = x.argumentIn(p, p.initial) })
		}
		if !args[i].given() {
			return nil
		}
		if value := args[i].value; value != nil && value.Kind == ast.IntLit {
			typed := *value
			typed.Symbol = ""
			x.inTemplateScope(t, args[:i], func() { typed.Type = unqualified(x.typeIn(p.typ)) })
			if !typed.Type.Integer() {
				typed.Type = value.Type
			}
			args[i].value = &typed
		}
	}
	return args
}

func (x *lowering) templateArguments(t *template, list stretch) []argument {
	return x.withDefaults(t, x.explicitArguments(t, list))
}

// maxKey bounds a type's name, which nested templates can double at each level.
const maxKey = 1000

// templateType is the class or type that a template gives for some arguments.
func (x *lowering) templateType(t *template, list stretch) *ast.Type {
	var args []argument
	if !t.unsupported {
		args = x.templateArguments(t, list)
	}
	switch {
	case args != nil && len(x.argumentsKey(args)) < maxKey:
		return x.instanceType(t, args)
	case x.mentionsPlaceholder(list):
		return dependentType
	}
	return unknownType(t.scope.home().prefix + t.word + "<" + x.join(list) + ">")
}

func (x *lowering) instanceType(t *template, args []argument) *ast.Type {
	if t.tag.empty() {
		aliased := ast.UnknownType
		x.inTemplateScope(t, args, func() { aliased = x.typeIn(stretch{t.head.first + 3, t.head.end}) })
		return aliased
	}
	key := x.argumentsKey(args)
	c := t.classes[key+variesKey(args)]
	if c == nil {
		c = x.newClass(t.scope, t.word)
		c.template, c.args, c.key = t, args, c.key+key
		c.dependent = slices.ContainsFunc(args, func(a argument) bool {
			return a.typ != nil && x.isDependent(a.typ) || a.value != nil && isDependentValue(a.value)
		})
		t.classes[key+variesKey(args)] = c
	}
	return c.typ
}

// chooseDefinition finds the text of an instance: the specialisation that fits it best, or else the template's own.
func (x *lowering) chooseDefinition(c *class) {
	chosen, args := c.template, c.args
	for _, s := range c.template.specialisations {
		deduced := make([]argument, len(s.params))
		if slices.ContainsFunc(s.pattern, func(a argument) bool { return a.typ == dependentType }) {
			c.opaque, c.started = true, true
			return
		}
		if !x.matchAll(s.pattern, c.args, deduced) || chosen != c.template && x.matchAll(s.pattern, chosen.pattern, make([]argument, len(s.params))) {
			continue
		}
		if chosen != c.template && !x.matchAll(chosen.pattern, s.pattern, make([]argument, len(chosen.params))) {
			c.opaque, c.started = true, true
			return
		}
		chosen, args = s, deduced
	}
	c.tag, c.scope.parent = chosen.tag, x.bound(chosen.scope, chosen.params, args)
}

func (x *lowering) matchAll(patterns, args, deduced []argument) bool {
	if len(patterns) != len(args) {
		return false
	}
	for i, p := range patterns {
		if p.typ != nil && (args[i].typ == nil || !x.match(p.typ, args[i].typ, deduced, true)) || p.value != nil && !matchValue(p.value, args[i].value, deduced) {
			return false
		}
	}
	return true
}

// placeholderNumber is -1 for any other name.
func placeholderNumber(name string, count int) int {
	number := -1
	if _, err := fmt.Sscanf(name, "$%d", &number); name == autoName {
		return 0
	} else if err != nil || number >= count {
		return -1
	}
	return number
}

func matchValue(pattern, value *ast.Node, deduced []argument) bool {
	switch {
	case pattern == nil || value == nil:
		return pattern == value
	case pattern.Kind != ast.Name || placeholderNumber(pattern.Var.Name, len(deduced)) < 0:
		return isDependentValue(pattern) || valueKey(pattern) == valueKey(value)
	}
	known := &deduced[placeholderNumber(pattern.Var.Name, len(deduced))]
	if number, constant := ast.Constant(value); known.value == nil && constant {
		known.value = &ast.Node{Kind: ast.IntLit, Type: value.Type, Int: number, Varying: varyingIn(value)}
	}
	known.value = cmp.Or(known.value, value)
	return valueKey(known.value) == valueKey(value)
}

// match deduces the placeholders in a pattern from a type. Unless it is strict, the pattern may have more qualifiers, or be of a base.
func (x *lowering) match(pattern, t *ast.Type, deduced []argument, strict bool) bool {
	if strict && pattern.Const && !t.Const {
		return false
	}
	if isPlaceholder(pattern) {
		return x.deduce(pattern, t, deduced)
	}
	if !x.isDependent(pattern) {
		return x.alike(pattern, t) && (!strict || pattern.Const == t.Const)
	}
	if pattern.Kind != t.Kind || pattern.Reference != t.Reference || pattern.Name != t.Name || strict && t.Const && !pattern.Const {
		return false
	}
	if pattern.Kind != ast.Record {
		return matchValue(pattern.Len, t.Len, deduced) && x.match(pattern.Elem, t.Elem, deduced, strict)
	}
	wanted, c := x.classes[pattern.Layout], x.classes[t.Layout]
	if c != nil && c.template == wanted.template {
		return x.matchAll(wanted.args, c.args, deduced)
	}
	return !strict && c != nil && slices.ContainsFunc(x.classOf(t).bases, func(b base) bool { return x.match(pattern, b.typ, deduced, false) })
}

func (x *lowering) deduce(placeholder, t *ast.Type, deduced []argument) bool {
	number := placeholderNumber(placeholder.Name, len(deduced))
	if number < 0 {
		return true
	}
	if placeholder.Const {
		t = unqualified(t)
	}
	deduced[number].typ = cmp.Or(deduced[number].typ, t)
	return x.key(deduced[number].typ) == x.key(t)
}

// deduceFrom matches a parameter with what is passed for it.
func (x *lowering) deduceFrom(param *ast.Type, arg operand, deduced []argument) bool {
	switch {
	case !x.isDependent(param):
		return true
	case arg.braced:
		return x.deduceFromList(referred(param), arg, deduced)
	case param.Name == rvalueName && isPlaceholder(param.Elem) && !param.Elem.Const && arg.category == lvalue:
		return x.deduce(param.Elem, referenceTo(arg.Type, false), deduced)
	case param.Reference:
		return x.match(param.Elem, arg.Type, deduced, false)
	}
	return x.match(unqualified(param), decayed(arg.Type), deduced, false)
}

func (x *lowering) deduceFromList(param *ast.Type, list operand, deduced []argument) bool {
	element := x.listElement(param)
	return element == nil || !slices.ContainsFunc(list.elements, func(arg operand) bool { return !x.deduceFrom(element, arg, deduced) })
}

// substituted puts what auto stands for into a type.
func substituted(pattern, t *ast.Type) *ast.Type {
	switch {
	case pattern.Name == autoName:
		return withConst(t, pattern.Const)
	case pattern.Reference:
		return referenceTo(substituted(pattern.Elem, t), pattern.Name == rvalueName)
	case pattern.Elem == nil:
		return pattern
	}
	copied := *pattern
	copied.Elem = substituted(pattern.Elem, t)
	return &copied
}

// deduced is the type that one with auto in it takes from a value.
func (x *lowering) deduced(pattern *ast.Type, value operand) *ast.Type {
	args := make([]argument, 1)
	if !x.deduceFrom(pattern, value, args) || args[0].typ == nil {
		return ast.UnknownType
	}
	return substituted(pattern, args[0].typ)
}
