package parser

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// An accessor is a method, a lambda or a function of the library that only returns something. It is inlined
// here, as every compiler does, so that v[i] and m(i, j) are the subscripts that they stand for.

const (
	maxAccessorNodes = 150
	// A larger argument that is used twice gets a variable.
	maxRepeatedNodes = 60
)

// mayBeAccessor goes by the text alone.
func (x *lowering) mayBeAccessor(f *function) bool {
	if f.word == constructorWord || !f.inline && !x.inTemplate(f.scope) || f.owner.class == nil && !x.inLibrary(f.position) {
		return false
	}
	x.findDefinition(f)
	return f.definition != nil && x.returnsAtOnce(f)
}

func (x *lowering) returnsAtOnce(f *function) bool {
	return x.source.Tokens[min(f.definition.body.first+1, len(x.source.Tokens)-1)].Text == "return"
}

// returned is the expression that is all of a lowered function, or nil.
func returned(f *function) *ast.Node {
	if f.tree == nil || f.tree.Def == nil || len(f.tree.Def.Body().Kids) != 1 || f.tree.Def.Body().Kids[0].Kind != ast.Return {
		return nil
	}
	return f.tree.Def.Body().Kids[0].Kids[0]
}

func (x *lowering) isAccessor(f *function) bool {
	value := returned(f)
	if value == nil || value.Kind == ast.Empty || !x.mayBeAccessor(f) || f.variadic {
		return false
	}
	tree := f.tree
	byValue := func(v *ast.Var) bool { return v.Type.Aggregate() || v.Type.Kind == ast.Unknown || v.Doubt != nil }
	if tree.Doubt != nil || len(tree.Doubts)+len(tree.Hidden) > 0 || slices.ContainsFunc(tree.Params, byValue) || nodesIn(value) > maxAccessorNodes {
		return false
	}
	return !value.Any(func(n *ast.Node) bool {
		ownAddress := n.Kind == ast.AddrOf && n.Kids[0].Kind == ast.Name && !n.Kids[0].Var.Lasting()
		return hasEffect(n) || ownAddress || n.Varying != nil && len(n.Varying.Names) > 0
	})
}

// inlined is an accessor's value for some arguments.
func (x *lowering) inlined(f *function, args []*ast.Node, span ast.Span) *ast.Node {
	value := returned(f)
	x.spend(nodesIn(value))
	branches := value.Any(func(n *ast.Node) bool { return n.Kind == ast.Ternary || n.Op == "&&" || n.Op == "||" })
	impure := len(slices.DeleteFunc(slices.Clone(args), isPure))
	var before []*ast.Node
	values := map[*ast.Var]*ast.Node{}
	for i, param := range f.tree.Params {
		arg, uses := passedAs(args[i], param.Type), 0
		for n := range value.All() {
			uses += int(ast.Truth(n.Is(param)))
		}
		if !isPure(arg) && (uses != 1 || branches || impure > 1) || uses > 1 && nodesIn(arg) > maxRepeatedNodes {
			var first *ast.Node
			first, arg = held(arg)
			before = append(before, first)
		}
		values[param] = arg
	}
	n := rebuilt(value, func(n *ast.Node) *ast.Node {
		if n.Kind == ast.Name && values[n.Var] != nil {
			return clone(values[n.Var])
		}
		return nil
	}, func(n *ast.Node) { x.disown(n, f, span) })
	return after(before, passedAs(n, f.result))
}

// held gives an argument a variable. For the address of a mere value, it is the value that gets one.
func held(arg *ast.Node) (first, value *ast.Node) {
	if arg.Kind == ast.AddrOf && arg.Kids[0].Kind == ast.Cast && !arg.Kids[0].Type.Aggregate() {
		first, value = held(arg.Kids[0])
		return first, address(value)
	}
	v := temporary(decayed(arg.Type), arg.Span)
	return declaration(v, arg), madeName(v, arg.Span)
}

// passedAs makes the conversion that passing or returning a value implies.
func passedAs(n *ast.Node, t *ast.Type) *ast.Node {
	from := n.Type
	switch {
	case t.Reference || t.Aggregate() || t.Name == indexName && from.Kind != ast.Float:
		return n
	case t.Kind == ast.Pointer && from.Kind == ast.Pointer && n.IsReference():
		return n
	case from.Kind == t.Kind && from.Bytes == t.Bytes && from.Unsigned == t.Unsigned && (t.Kind != ast.Pointer || t.Elem.Kind == from.Elem.Kind):
		return retyped(n, unqualified(t))
	}
	return made(ast.Cast, n.Span, unqualified(t), n)
}

// disown makes a node of an accessor's one that stands at a call, and that a patch cannot write unless the caller could.
func (x *lowering) disown(n *ast.Node, f *function, span ast.Span) {
	noteWritten(n)
	n.Span, n.Buried, n.Spelt, n.Parenthesised = span, true, "", false
	if n.Varying != nil {
		n.Varying = &ast.Varying{Macro: n.Varying.Macro}
	}
	if n.Kind == ast.Member && n.Field.Getter == "" {
		inherited := n.Kids[0].Kind == ast.Member && n.Kids[0].Field.Base
		n.Private = n.Private || !f.isLibrary() && (inherited || n.Field.Base) || !n.Field.Base && !x.public[n.Field]
	}
}

// rebuilt copies a tree. replace gives the nodes that become others, and adopt is shown the copies of the rest.
func rebuilt(n *ast.Node, replace func(*ast.Node) *ast.Node, adopt func(*ast.Node)) *ast.Node {
	if n.Kind == ast.Empty {
		return n
	}
	if other := replace(n); other != nil {
		return other
	}
	copied := *n
	copied.Kids = slices.Clone(n.Kids)
	for i, kid := range n.Kids {
		copied.Kids[i] = rebuilt(kid, replace, adopt)
	}
	out := simplified(&copied)
	if out == &copied {
		adopt(out)
	} else if out.Kind == ast.Member && n.Kind == ast.Member {
		out.Private = n.Private
		adopt(out)
	}
	if n.Kind == ast.Decl && n.Var.Init != nil {
		n.Var.Init = out.Kids[0]
	}
	return out
}

// simplified takes out an address that is only followed again.
func simplified(n *ast.Node) *ast.Node {
	switch {
	case n.Kind == ast.Deref && isAddress(n.Kids[0]):
		return retyped(deref(n.Kids[0]), n.Type)
	case n.Kind == ast.AddrOf && n.Kids[0].Kind == ast.Deref:
		return n.Kids[0].Kids[0]
	case n.Kind == ast.Member && n.Op == "->" && n.Kids[0].Kind == ast.AddrOf:
		return memberOf(n.Kids[0].Kids[0], n.Field, n.Type)
	case n.Kind == ast.Member && n.Op == "." && n.Kids[0].Kind == ast.Deref:
		return memberOf(n.Kids[0], n.Field, n.Type)
	}
	return n
}

// replaced copies statements with another object in place of a variable.
func replaced(statements []*ast.Node, v *ast.Var, object *ast.Node) (out []*ast.Node) {
	for _, statement := range statements {
		out = append(out, rebuilt(statement, func(n *ast.Node) *ast.Node {
			if n.Is(v) {
				return clone(object)
			}
			return nil
		}, func(*ast.Node) {}))
	}
	return out
}

func noteWritten(n *ast.Node) {
	if n.Kind == ast.Name && n.Written == nil {
		n.Written = new(n.Span)
	}
}

// moved puts an expression, whose text is elsewhere, at the place where it runs.
func moved(n *ast.Node, span ast.Span) *ast.Node {
	for m := range n.All() {
		if m.Kind != ast.Empty {
			noteWritten(m)
			m.Span, m.Buried, m.Spelt, m.Private = span, true, "", m.Kind == ast.Member
		}
		if m.Varying != nil {
			m.Varying = &ast.Varying{Macro: m.Varying.Macro, Names: m.Varying.Names}
		}
	}
	return n
}
