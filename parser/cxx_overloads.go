package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// rank is how far a value is from a parameter's type, as the standard orders that.
type rank uint8

const (
	impossible rank = iota
	exact
	promoted
	converted
	byUser
	byEllipsis
)

type conversion struct {
	rank rank
	// uncertain is set if a type that is not known decides.
	uncertain bool
	// requalifies is set if a pointer becomes one to const.
	requalifies bool
	// binds says that the parameter is a reference. Two such are ordered by what follows.
	binds, addsConst, keepsCopy bool
	// distance counts the steps to a base, and is greater still for void * or bool.
	distance int
	via      *function
}

const (
	toVoidDistance = 1000
	toBoolDistance = 2000
)

// compare is negative if a is the better.
func (a conversion) compare(b conversion) int {
	order := func(x, y bool) int { return int(ast.Truth(x) - ast.Truth(y)) }
	switch {
	case a.rank != b.rank:
		return cmp.Compare(a.rank, b.rank)
	case a.rank == byUser && a.via != b.via:
		return 0
	case a.distance != b.distance && a.distance > 0 && b.distance > 0:
		return cmp.Compare(a.distance, b.distance)
	case a.requalifies != b.requalifies && a.distance == b.distance:
		return order(a.requalifies, b.requalifies)
	case a.binds && b.binds:
		return cmp.Or(order(a.keepsCopy, b.keepsCopy), order(a.addsConst, b.addsConst))
	}
	return 0
}

// convertible ranks passing a value for a parameter. Unless userAllowed is set, no constructor or conversion operator may help.
func (x *lowering) convertible(arg operand, to *ast.Type, userAllowed bool) conversion {
	if !x.spend(1) {
		return conversion{}
	}
	if !to.Reference {
		return x.convertibleValue(arg, to, userAllowed)
	}
	rvalue, target := to.Name == rvalueName, to.Elem
	c, related := x.related(arg, target)
	switch {
	case !related:
		c = x.convertibleValue(arg, target, userAllowed)
		if !rvalue && !target.Const && !c.uncertain && (c.via == nil || !c.via.result.Reference) {
			return conversion{}
		}
		c.keepsCopy = !rvalue
	case arg.Type.Const && !target.Const, rvalue && arg.category == lvalue, !rvalue && arg.category != lvalue && !target.Const:
		return conversion{}
	default:
		c.addsConst, c.keepsCopy = target.Const, !rvalue && arg.category != lvalue
	}
	c.binds = true
	return c
}

// related reports whether a value is of a type, or of a class that inherits it.
func (x *lowering) related(arg operand, to *ast.Type) (conversion, bool) {
	if arg.braced || arg.Type.Kind == ast.Unknown && arg.Type.Name == "" {
		return conversion{}, false
	}
	return x.relatedTypes(arg.Type, to)
}

func (x *lowering) relatedTypes(from, to *ast.Type) (conversion, bool) {
	if x.alike(from, to) {
		return conversion{rank: exact}, true
	}
	if c, wanted := x.classOf(from), x.classes[to.Layout]; c != nil && wanted != nil {
		path, inherits := c.pathTo(wanted)
		return conversion{rank: converted, distance: len(path)}, inherits
	}
	return conversion{}, false
}

func (x *lowering) convertibleValue(arg operand, to *ast.Type, userAllowed bool) conversion {
	if arg.braced {
		return x.convertibleList(arg, to, userAllowed)
	}
	from := decayed(arg.Type)
	if c, related := x.related(arg, to); related && to.Kind != ast.Array && from.Kind != ast.Pointer {
		return c
	}
	source, target := x.classOf(from), x.classOf(to)
	switch {
	case from.Kind == ast.Unknown || to.Kind == ast.Unknown || source != nil && source.opaque || len(arg.overloads) > 1:
		return conversion{rank: converted, uncertain: true}
	case source == nil && target == nil:
		return x.standardConversion(arg, from, to)
	case !userAllowed:
		return conversion{}
	}
	var ways []conversion
	if target != nil {
		if choice := x.choose(x.constructorCall(target, []operand{arg}, true, true)); choice.function != nil || choice.why != "" {
			ways = append(ways, conversion{rank: byUser, via: choice.function, uncertain: choice.function == nil})
		}
	}
	if f, certain := x.conversionOperator(arg, to, false); f != nil || !certain {
		ways = append(ways, conversion{rank: byUser, via: f, uncertain: !certain})
	}
	if len(ways) == 0 {
		return conversion{}
	}
	ways[0].uncertain = ways[0].uncertain || len(ways) > 1
	return ways[0]
}

func isScoped(t *ast.Type) bool { return strings.HasPrefix(t.Name, scopedMark) }

func (x *lowering) standardConversion(arg operand, from, to *ast.Type) conversion {
	switch {
	case to.Kind == ast.Pointer:
		return x.pointerConversion(arg, from, to)
	case from.Kind == ast.Pointer && to.Kind == ast.Bool && from.Name == "":
		return conversion{rank: converted, distance: toBoolDistance}
	case !isArithmetic(from) || !isArithmetic(to) || to.Enum || isScoped(from):
		return conversion{}
	case from.Kind == ast.Float && from.Bytes == 4 && x.alike(to, ast.DoubleType), from.Integer() && x.alike(to, promotedType(from)):
		return conversion{rank: promoted}
	}
	return conversion{rank: converted}
}

func promotedType(t *ast.Type) *ast.Type {
	switch {
	case !t.Integer():
		return unqualified(t)
	case t.Bytes < 4 || t.Bytes == 4 && !t.Unsigned && t.Name != "":
		return ast.IntType
	case t.Enum || t.Bytes == 4 && t.Name != "":
		return &ast.Type{Kind: ast.Int, Bytes: t.Bytes, Unsigned: t.Unsigned}
	}
	return unqualified(t)
}

func (x *lowering) pointerConversion(arg operand, from, to *ast.Type) conversion {
	isZero := arg.Kind == ast.IntLit && arg.Int == 0 && arg.category == prvalue && !from.Enum
	switch {
	case from.Name == nullName && to.Name == nullName:
		return conversion{rank: exact}
	case isZero || from.Name == nullName:
		return conversion{rank: converted}
	case from.Kind != ast.Pointer || from.Name != to.Name:
		return conversion{}
	case from.Elem.Const && !to.Elem.Const && (arg.Kind != ast.StringLit || to.Elem.Kind == ast.Void):
		return conversion{}
	}
	c, related := x.relatedTypes(from.Elem, to.Elem)
	switch {
	case arg.Kind == ast.StringLit && !to.Elem.Const && related:
		c = conversion{rank: converted, distance: toBoolDistance + 1}
	case related:
	case to.Elem.Kind == ast.Void:
		c = conversion{rank: converted, distance: toVoidDistance}
	case from.Elem.Kind == ast.Pointer && to.Elem.Kind == ast.Pointer && x.alike(from.Elem.Elem, to.Elem.Elem):
		return conversion{rank: exact, requalifies: true}
	case from.Elem.Kind == ast.Unknown || to.Elem.Kind == ast.Unknown || from.Elem.Kind == ast.Record && !from.Elem.Layout.Complete:
		return conversion{rank: converted, uncertain: true}
	default:
		return conversion{}
	}
	c.requalifies = to.Elem.Const && !from.Elem.Const
	return c
}

// listElement is T for std::initializer_list<T>, and nil for any other type.
func (x *lowering) listElement(t *ast.Type) *ast.Type {
	if c := x.classes[t.Layout]; c != nil && c.name == "std::initializer_list" {
		return c.args[0].typ
	}
	return nil
}

func (x *lowering) convertibleList(list operand, to *ast.Type, userAllowed bool) conversion {
	c := x.classOf(to)
	switch element := x.listElement(to); {
	case element != nil:
		worst := conversion{rank: exact}
		for _, arg := range list.elements {
			one := x.convertible(arg, element, true)
			if one.rank == impossible {
				return one
			}
			worst = conversion{rank: max(worst.rank, one.rank), uncertain: worst.uncertain || one.uncertain}
		}
		return worst
	case to.Kind == ast.Unknown || to.Kind == ast.Array:
		return conversion{rank: byUser, uncertain: true}
	case c == nil && len(list.elements) == 0:
		return conversion{rank: exact}
	case c == nil && len(list.elements) == 1 && !list.elements[0].braced:
		return x.convertibleValue(list.elements[0], to, userAllowed)
	case c == nil || !userAllowed:
		return conversion{}
	case x.isAggregate(c):
		return x.convertibleParts(list, c)
	}
	if choice, _ := x.chooseForList(c, list); choice.function != nil || choice.why != "" {
		return conversion{rank: byUser, via: choice.function, uncertain: choice.function == nil}
	}
	return conversion{}
}

// convertibleParts ranks a list for a plain class. Where braces may be left out, it takes the rest to fit.
func (x *lowering) convertibleParts(list operand, c *class) conversion {
	if same, related := x.related(first(list.elements), c.typ); related && len(list.elements) == 1 {
		return same
	}
	for i, element := range list.elements {
		if i == len(c.layout.Fields) {
			return conversion{}
		} else if part := c.layout.Fields[i].Type; part.Aggregate() || element.designator != "" {
			break
		} else if one := x.convertible(element, part, true); one.rank == impossible {
			return one
		}
	}
	return conversion{rank: byUser}
}

// conversionOperator finds the one that makes an object a type, or any scalar if that is nil. It returns nil if there is none.
func (x *lowering) conversionOperator(object operand, to *ast.Type, explicitly bool) (chosen *function, certain bool) {
	c := x.classOf(object.Type)
	if c == nil {
		return nil, true
	}
	f := x.member(c, conversionWord, true)
	var best [2]conversion
	certain = !f.uncertain
	for _, operator := range f.functions() {
		if operator.template != nil || x.isDependent(operator.result) {
			return nil, false
		}
		fit := [2]conversion{x.objectConversion(object, operator), {rank: exact}}
		if result := (operand{Node: &ast.Node{Type: referred(operator.result)}, category: categoryOf(operator.result)}); to != nil {
			fit[1] = x.convertibleValue(result, to, false)
		} else if result.Type.Kind == ast.Record {
			continue
		}
		if fit[0].rank == impossible || fit[1].rank == impossible || operator.explicit && !explicitly {
			continue
		}
		switch order := cmp.Or(fit[0].compare(best[0]), fit[1].compare(best[1])); {
		case chosen == nil || order < 0:
			chosen, best = operator, fit
		case order == 0:
			certain = false
		}
	}
	return chosen, certain && !best[1].uncertain
}

func (x *lowering) objectConversion(object operand, f *function) conversion {
	c, related := x.relatedTypes(object.Type, f.class.typ)
	if !related || object.Type.Const && !f.constant {
		return conversion{}
	}
	c.binds, c.addsConst = true, f.constant
	return c
}

// call is a choice among overloads.
type call struct {
	word       string
	span       ast.Span
	candidates []*function
	// uncertain is set if there may be more.
	uncertain bool
	// part has the template's arguments that are written.
	part namePart
	// object is nil if there is none. For an operator, it is also the first argument of a function that is no method.
	object     *operand
	isOperator bool
	args       []operand
	// converting is set if this is itself a conversion, and so takes no other and no explicit constructor.
	converting, implicit bool
	// direct is set if a qualified name rules out a virtual call.
	direct bool
	// text spells the call, if it is written as one.
	text string
}

// choice is how a call fits one function. If that is nil, why says what is in doubt, and is "" if none fits.
type choice struct {
	*function
	why         string
	args        []operand
	conversions []conversion
}

func (c choice) isExact() bool {
	return !slices.ContainsFunc(c.conversions, func(one conversion) bool { return one.rank != exact || one.uncertain })
}

func (c choice) isUncertain() bool {
	return c.uncertain || slices.ContainsFunc(c.conversions, func(one conversion) bool { return one.uncertain })
}

func (x *lowering) constructorCall(c *class, args []operand, implicit, converting bool) call {
	return call{
		word: c.word, candidates: c.functions(constructorWord), args: args, implicit: implicit, converting: converting,
		uncertain: c.oddlyBuilt || c.scope.unread[constructorWord] || c.scope.unread[c.word] || !c.layout.Complete,
	}
}

// chooseForList prefers the constructors that take the whole list.
func (x *lowering) chooseForList(c *class, list operand) (choice, call) {
	whole := x.constructorCall(c, []operand{list}, false, false)
	whole.candidates = slices.DeleteFunc(whole.candidates, func(f *function) bool {
		return len(f.params) == 0 || x.listElement(referred(f.params[0].typ)) == nil
	})
	if chosen := x.choose(whole); len(list.elements) > 0 && (chosen.function != nil || chosen.why != "") {
		return chosen, whole
	}
	each := x.constructorCall(c, list.elements, false, false)
	return x.choose(each), each
}

func (x *lowering) choose(c call) choice {
	var viable []choice
	for _, f := range c.candidates {
		if fit, fits := x.fit(c, f); fits {
			viable = append(viable, fit)
		}
	}
	// Where a type is not known, the library's model is taken to be given a number.
	if slices.ContainsFunc(viable, x.takesNumbers) {
		viable = slices.DeleteFunc(viable, func(fit choice) bool { return !x.takesNumbers(fit) })
	} else if len(viable) > 1 && !x.agreeWhereUncertain(viable) || len(viable) == 1 && viable[0].isUncertain() && x.inLibrary(viable[0].position) {
		return choice{why: "it cannot be told which " + c.word + " is called"}
	}
	if c.uncertain {
		return choice{why: c.word + " may have an overload that could not be read"}
	}
	for i, fit := range viable {
		beatsAll := true
		for j, other := range viable {
			beatsAll = beatsAll && (i == j || x.better(fit, other))
		}
		if beatsAll && !fit.deleted && (!fit.uncertain || len(c.candidates) == 1) {
			return fit
		}
	}
	if len(viable) > 0 {
		return choice{why: "it cannot be told which " + c.word + " is called"}
	}
	return choice{}
}

// agreeWhereUncertain reports whether each conversion that cannot be ranked is the same for all the functions, and so decides nothing.
func (x *lowering) agreeWhereUncertain(viable []choice) bool {
	for _, fit := range viable {
		offset := len(fit.conversions) - len(fit.args)
		for i, one := range fit.conversions[max(offset, 0):] {
			differs := func(other choice) bool {
				return len(other.args) != len(fit.args) || i >= len(other.params) || x.key(other.params[i].typ) != x.key(fit.params[i].typ)
			}
			if one.uncertain && (x.inLibrary(fit.position) || !isUnknownClass(referred(fit.params[i].typ)) || slices.ContainsFunc(viable, differs)) {
				return false
			}
		}
		if fit.uncertain {
			return false
		}
	}
	return true
}

// takesNumbers reports whether a function of the library fits if each value of a plain unknown type is a number.
func (x *lowering) takesNumbers(fit choice) bool {
	if !fit.isUncertain() || fit.uncertain || !x.inLibrary(fit.position) || fit.defaulted {
		return false
	}
	offset := len(fit.conversions) - len(fit.args)
	for i, arg := range fit.args {
		if fit.conversions[offset+i].uncertain &&
			(arg.braced || isUnknownClass(arg.Type) || referred(fit.params[i].typ).Aggregate() || fit.params[i].typ.Kind == ast.Pointer && !fit.params[i].typ.Reference) {
			return false
		}
	}
	return true
}

func (x *lowering) fit(c call, f *function) (choice, bool) {
	fit := choice{function: f, args: c.args}
	switch {
	case c.implicit && f.explicit, c.part.listed && f.template == nil && f.word != conversionWord:
		return fit, false
	case c.isOperator && f.class == nil:
		fit.args = append([]operand{*c.object}, c.args...)
	case f.class != nil && f.word != constructorWord && c.object != nil:
		fit.conversions = append(fit.conversions, x.objectConversion(*c.object, f))
	case f.class != nil && f.word != constructorWord:
		return fit, false
	case c.object != nil:
		fit.conversions = append(fit.conversions, conversion{rank: exact})
	}
	if !f.takes(len(fit.args)) {
		return fit, false
	}
	if f.template != nil {
		instance, certain := x.instanceFor(f, c.part, fit.args)
		if instance == nil {
			fit.function = &function{uncertain: true, deleted: true, position: f.position}
			return fit, !certain && !x.inLibrary(f.position)
		}
		fit.function = instance
	}
	for i, arg := range fit.args {
		one := conversion{rank: byEllipsis}
		if i < len(fit.params) {
			one = x.convertible(arg, fit.params[i].typ, !c.converting)
		}
		fit.conversions = append(fit.conversions, one)
	}
	return fit, !slices.ContainsFunc(fit.conversions, func(one conversion) bool { return one.rank == impossible })
}

// instanceFor deduces a template's arguments. If it gives no instance, certain says whether a compiler would give none.
func (x *lowering) instanceFor(f *function, part namePart, passed []operand) (instance *function, certain bool) {
	written := x.explicitArguments(f.template, part.args)
	if written == nil {
		return nil, len(x.split(part.args)) > len(f.template.params)
	}
	certain = !slices.ContainsFunc(passed, func(arg operand) bool { return !arg.braced && arg.Type.Kind == ast.Unknown || arg.overloads != nil })
	args := make([]argument, len(written))
	for i, arg := range passed[:min(len(passed), len(f.params))] {
		// A parameter whose placeholders are all written takes conversions, as any other does.
		deduced := slices.Clone(args)
		if x.deduceFrom(f.params[i].typ, arg, deduced) {
			args = deduced
		} else if !slices.ContainsFunc(written, argument.given) {
			return nil, certain
		}
	}
	for i, a := range written {
		if a.given() {
			args[i] = a
		}
	}
	for i, p := range f.template.params {
		if !args[i].given() && p.initial.empty() {
			return nil, certain
		}
	}
	return x.instantiate(f, args), false
}

func (x *lowering) better(a, b choice) bool {
	if len(a.conversions) != len(b.conversions) {
		return false
	}
	better := false
	for i, one := range a.conversions {
		order := one.compare(b.conversions[i])
		if order > 0 {
			return false
		}
		better = better || order < 0
	}
	switch {
	case better || a.primary == nil && b.primary != nil:
		return true
	case a.primary == nil || b.primary == nil:
		return false
	}
	return x.covers(b.primary, a.primary) && !x.covers(a.primary, b.primary)
}

// covers reports whether a template takes whatever another does.
func (x *lowering) covers(general, special *function) bool {
	deduced := make([]argument, len(general.template.params))
	return slices.EqualFunc(general.params, special.params, func(a, b parameter) bool {
		bothBind := a.typ.Reference && b.typ.Reference && x.alike(a.typ.Elem, b.typ.Elem)
		if bothBind && (a.typ.Elem.Const && !b.typ.Elem.Const || a.typ.Name != rvalueName && b.typ.Name == rvalueName) {
			return false
		}
		return x.match(unqualified(referred(a.typ)), unqualified(referred(b.typ)), deduced, true)
	})
}
