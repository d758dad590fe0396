package parser

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// fromList is the value that a list in braces gives a type.
func (x *lowering) fromList(t *ast.Type, list operand) *ast.Node {
	c, elements := x.classOf(t), list.elements
	_, copies := x.related(first(elements), t)
	switch {
	case x.listElement(t) != nil:
		return x.initializerList(t, list)
	case t.Kind == ast.Unknown:
		return x.unknownConstruction(t, call{span: list.Span, args: elements}, "")
	case !t.Aggregate() || c != nil && !x.isAggregate(c) && len(elements) == 0, c != nil && x.isAggregate(c) && len(elements) == 1 && copies:
		return x.direct(t, elements, list.Span)
	case c != nil && !x.isAggregate(c):
		chosen, request := x.chooseForList(c, list)
		request.span = list.Span
		return x.construct(c, request, chosen)
	}
	n := x.aggregate(t, &elements, list.Span)
	if len(elements) > 0 {
		x.failure = cmp.Or(x.failure, ast.Errorf(elements[0].Span, "this value has no member to go to"))
	}
	return n
}

// first stands for no value with an empty list.
func first(elements []operand) operand {
	if len(elements) == 0 {
		return operand{braced: true}
	}
	return elements[0]
}

func (x *lowering) initializerList(t *ast.Type, list operand) *ast.Node {
	x.classOf(t)
	count := madeInt(int64(len(list.elements)), list.Span)
	array := stored(operand{Node: x.fromList(&ast.Type{Kind: ast.Array, Elem: x.listElement(t), Len: count}, list)})
	return x.assembled(t, []*ast.Node{array.Node, clone(count)}, list.Span)
}

// aggregate takes as many values from the front of a list as an array or a plain class has parts.
func (x *lowering) aggregate(t *ast.Type, rest *[]operand, span ast.Span) *ast.Node {
	var values []*ast.Node
	if t.Kind == ast.Array {
		length, fixed := ast.Constant(t.Len)
		for len(*rest) > 0 && (!fixed || int64(len(values)) < length) && x.spend(1) {
			values = append(values, x.element(t.Elem, rest, span))
		}
		if fixed && int64(len(values)) < length && x.constructs(t.Elem) {
			return x.built(t, span, func(target *ast.Node) []*ast.Node {
				others := x.each("__zero_each", madeBinary("+", clone(target), madeInt(int64(len(values)), span)), madeInt(length-int64(len(values)), span))
				return append(x.initialiseParts(target, values), others...)
			})
		}
		return x.assembled(t, values, span)
	}
	c := x.classOf(t)
	for i, part := range t.Layout.Fields {
		if part.Overlaid && i > 0 && part.Offset < t.Layout.Fields[i-1].Offset+1 && c != nil && c.placer.union {
			break
		}
		if next := first(*rest); len(*rest) > 0 && (next.designator == "" || next.designator == part.Name) {
			(*rest)[0].designator = ""
			values = append(values, x.element(part.Type, rest, span))
		} else {
			values = append(values, x.omitted(c, part, span))
		}
	}
	return x.assembled(t, values, span)
}

func (x *lowering) omitted(c *class, part *ast.Field, span ast.Span) *ast.Node {
	if c != nil {
		if at := slices.IndexFunc(c.fields, func(f *field) bool { return f.Field == part && f.initial != nil }); at >= 0 {
			_, value := x.declaredValue(c.fields[at], operand{})
			return moved(value, span)
		}
	}
	return x.zero(part.Type, span)
}

// element takes one value, or several if the braces round a part are left out.
func (x *lowering) element(t *ast.Type, rest *[]operand, span ast.Span) *ast.Node {
	next, c := (*rest)[0], x.classOf(t)
	isText := t.Kind == ast.Array && next.Kind == ast.StringLit && t.Elem.Integer()
	opens := t.Kind == ast.Array && !isText || c != nil && x.isAggregate(c) && len(c.layout.Fields) > 0 && x.convertible(next, t, true).rank == impossible
	if opens && !next.braced {
		before := len(*rest)
		if n := x.aggregate(t, rest, span); len(*rest) < before {
			return n
		}
	}
	*rest = (*rest)[1:]
	return x.convert(next, t)
}

// assembled is a compound literal, unless some part must be made in its place.
func (x *lowering) assembled(t *ast.Type, values []*ast.Node, span ast.Span) *ast.Node {
	if slices.ContainsFunc(values, func(n *ast.Node) bool { return x.constructed[n] }) {
		return x.built(t, span, func(target *ast.Node) []*ast.Node {
			if t.Kind == ast.Array && t.Len == nil {
				target.Var.Type = &ast.Type{Kind: ast.Array, Elem: t.Elem, Len: ast.NewInt(int64(len(values)))}
				target.Type = target.Var.Type
			}
			return x.initialiseParts(target, values)
		})
	}
	list := made(ast.InitList, span, ast.VoidType)
	for _, value := range values {
		list.Kids = append(list.Kids, listed(value))
	}
	list.Int = int64(len(values))
	if t.Kind == ast.Array && t.Len == nil {
		t = &ast.Type{Kind: ast.Array, Elem: t.Elem, Const: t.Const, Len: ast.NewInt(list.Int)}
	}
	return made(ast.Cast, span, t, list)
}
