package parser

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

type category uint8

const (
	prvalue category = iota
	lvalue
	xvalue
)

// operand is an expression as C++ sees it. Its type is never a reference.
type operand struct {
	*ast.Node
	category category
	// braced marks a list in braces, which has no type until it initialises something.
	braced   bool
	elements []operand
	// designator is the member that an element of such a list names.
	designator string
	// overloads holds the functions that a name stands for, and closure the lambda that the expression is.
	overloads []*function
	closure   *closure
}

func categoryOf(t *ast.Type) category {
	switch {
	case !t.Reference:
		return prvalue
	case t.Name == rvalueName:
		return xvalue
	}
	return lvalue
}

// made is a node that has no text of its own.
func made(kind ast.Kind, span ast.Span, t *ast.Type, kids ...*ast.Node) *ast.Node {
	return &ast.Node{Kind: kind, Span: span, Type: t, Kids: kids, Buried: true}
}

func madeName(v *ast.Var, span ast.Span) *ast.Node {
	n := made(ast.Name, span, v.Type)
	n.Var = v
	return n
}

func madeInt(value int64, span ast.Span) *ast.Node {
	n := made(ast.IntLit, span, ast.IntType)
	n.Int = value
	return n
}

func madeBinary(op string, left, right *ast.Node) *ast.Node {
	n := ast.NewBinary(op, left, right)
	n.Span, n.Buried = left.Span, true
	return n
}

func madeDecl(v *ast.Var, value *ast.Node) *ast.Node {
	n := made(ast.Decl, v.Span, v.Type, value)
	n.Var = v
	if value.Kind != ast.Empty {
		v.Init = value
	}
	return n
}

func retyped(n *ast.Node, t *ast.Type) *ast.Node {
	copied := *n
	copied.Type = t
	return &copied
}

// temporaryName is that of every variable which the source does not have.
const temporaryName = "a temporary"

func temporary(t *ast.Type, span ast.Span) *ast.Var {
	return &ast.Var{Name: temporaryName, Type: t, Span: span, Unnamed: true}
}

func declaration(v *ast.Var, value *ast.Node) *ast.Node {
	return made(ast.DeclList, v.Span, ast.VoidType, madeDecl(v, value))
}

// after is an expression that runs some statements first.
func after(statements []*ast.Node, value *ast.Node) *ast.Node {
	if len(statements) == 0 {
		return value
	}
	return made(ast.StmtExpr, value.Span, value.Type, made(ast.Block, value.Span, ast.VoidType, append(slices.Clip(statements), value)...))
}

// throughResult applies a change to whatever gives a choice or a sequence its value. It returns nil for any other node.
func throughResult(n *ast.Node, change func(*ast.Node) *ast.Node) *ast.Node {
	var out *ast.Node
	switch n.Kind {
	case ast.Ternary:
		out = n.WithKids(n.Kids[0], change(n.Kids[1]), change(n.Kids[2]))
		out.Type = out.Kids[2].Type
	case ast.Comma:
		out = n.WithKids(n.Kids[0], change(n.Kids[1]))
		out.Type = out.Kids[1].Type
	case ast.StmtExpr:
		block := n.Kids[0]
		out = after(block.Kids[:len(block.Kids)-1], change(block.Body()))
	}
	return out
}

// address is where a node is. That of a scalar which is only a value stays as it is until the tree is tidied.
func address(n *ast.Node) *ast.Node {
	switch {
	case n.Kind == ast.Deref:
		return n.Kids[0]
	case n.Kind == ast.Assign && isPure(n.Kids[0]):
		return after([]*ast.Node{n}, address(clone(n.Kids[0])))
	}
	if pushed := throughResult(n, address); pushed != nil {
		return pushed
	}
	return made(ast.AddrOf, n.Span, ast.PointerTo(n.Type), n)
}

func isAddress(n *ast.Node) bool {
	switch n.Kind {
	case ast.Ternary:
		return isAddress(n.Kids[1]) || isAddress(n.Kids[2])
	case ast.StmtExpr:
		return isAddress(n.Kids[0].Body())
	}
	return n.Kind == ast.AddrOf
}

func deref(pointer *ast.Node) *ast.Node {
	switch {
	case pointer.Kind == ast.AddrOf:
		return pointer.Kids[0]
	case isAddress(pointer):
		return throughResult(pointer, deref)
	}
	return made(ast.Deref, pointer.Span, pointer.Type.Target(), pointer)
}

// assignable gives a node that can be assigned to.
func assignable(n *ast.Node) *ast.Node {
	if n.Kind == ast.Name || n.Kind == ast.Index || n.Kind == ast.Member || n.Kind == ast.Deref {
		return n
	}
	return made(ast.Deref, n.Span, n.Type, address(n))
}

func memberOf(record *ast.Node, field *ast.Field, t *ast.Type) *ast.Node {
	n := made(ast.Member, record.Span, t, record)
	n.Op, n.Field = ".", field
	if record.Kind != ast.Name && record.Kind != ast.Index && record.Kind != ast.Member && record.Type.Kind != ast.Unknown || record.Kind == ast.Deref {
		n.Op, n.Kids[0] = "->", address(record)
	}
	return n
}

// stored gives a value a place, if it has none.
func stored(o operand) operand {
	switch {
	case o.category != prvalue:
		return o
	case !o.Type.Aggregate():
		o.Node = made(ast.Cast, o.Span, o.Type, o.Node)
	case o.Kind != ast.StmtExpr || o.Kids[0].Body().Kind != ast.Name || o.Kids[0].Body().Var.Name != temporaryName:
		v := temporary(unqualified(o.Type), o.Span)
		o.Node = after([]*ast.Node{declaration(v, listed(o.Node))}, madeName(v, o.Span))
	}
	o.category = xvalue
	return o
}

// listed takes the cast off a compound literal, for where a list can stand.
func listed(n *ast.Node) *ast.Node {
	if n.Kind == ast.Cast && n.Kids[0].Kind == ast.InitList {
		return n.Kids[0]
	}
	return n
}

// named is what a variable or member stands for: for a reference, what it refers to.
func named(n *ast.Node) operand {
	if n.Type.Reference {
		return operand{Node: deref(n), category: lvalue}
	}
	return operand{Node: n, category: lvalue}
}

// resultOf is what a call, or the code that stands for one, gives.
func resultOf(n *ast.Node, t *ast.Type) operand {
	if t.Reference {
		return operand{Node: retyped(deref(n), t.Elem), category: categoryOf(t)}
	}
	return operand{Node: n}
}

func hasEffect(n *ast.Node) bool {
	if n.Kind == ast.Call {
		library := libc.Callee(n)
		return library == nil || library.Effect != libc.Pure
	}
	return n.Target() != nil || n.Kind == ast.StmtExpr || n.Type.Volatile
}

// isPure reports whether an expression can as well be evaluated twice, or not at all.
func isPure(n *ast.Node) bool { return !n.Any(hasEffect) }

func clone(n *ast.Node) *ast.Node {
	if n.Kind == ast.Empty {
		return n
	}
	copied := *n
	copied.Kids = slices.Clone(n.Kids)
	for i, kid := range n.Kids {
		copied.Kids[i] = clone(kid)
	}
	return &copied
}

func nodesIn(n *ast.Node) (count int) {
	for range n.All() {
		count++
	}
	return count
}

// pinned makes an object's place safe to use many times, after the statements that it returns.
func pinned(o operand) (operand, []*ast.Node) {
	o = stored(o)
	if isPure(o.Node) && o.Kind != ast.Cast {
		return o, nil
	}
	v := temporary(ast.PointerTo(o.Type), o.Span)
	first := declaration(v, address(o.Node))
	o.Node = deref(madeName(v, o.Span))
	return o, []*ast.Node{first}
}

func (o operand) again() operand {
	o.Node = clone(o.Node)
	return o
}

// asBase is the part of an object that is of one of its class's bases.
func (x *lowering) asBase(o operand, ancestor *class) operand {
	c := x.classOf(o.Type)
	if c == nil || ancestor == nil {
		return o
	}
	path, _ := c.pathTo(ancestor)
	for _, part := range path {
		o = stored(o)
		o.Node = memberOf(o.Node, part, withConst(part.Type, o.Type.Const))
	}
	return o
}

func (x *lowering) fieldOf(object operand, f *field) operand {
	object = x.asBase(stored(object), f.owner)
	n := memberOf(object.Node, f.Field, withConst(f.Type, object.Type.Const && !f.mutable))
	n.Private = f.Type.Name == ast.Iterator
	o := named(n)
	if !f.Type.Reference {
		o.category = object.category
	}
	return o
}

// this is the object of the method being lowered. It has no node if there is none.
func (x *lowering) this(span ast.Span) operand {
	if x.body == nil || x.body.this == nil {
		return operand{}
	}
	return operand{Node: deref(madeName(x.body.this, span)), category: lvalue}
}
