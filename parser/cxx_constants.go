package parser

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// constantIn reads an integer constant, or a pattern for one. It returns nil if the text is neither.
func (x *lowering) constantIn(text stretch) *ast.Node {
	if text.end-text.first > 1 && x.mentionsPlaceholder(text) {
		return ast.NewName(&ast.Var{Name: dependentName, Type: ast.LongType})
	}
	s := x.parse(text, asExpression)
	if s == nil {
		return nil
	}
	n := x.value(s)
	if isDependentValue(n) {
		return n
	}
	return x.folded(n)
}

// folded is the literal for an integer constant that may use constant variables and functions of one return. It is nil for anything else.
func (x *lowering) folded(n *ast.Node) *ast.Node {
	f := folder{lowering: x}
	value, constant := f.fold(n, nil, 0)
	if !constant || !n.Type.Integer() {
		return nil
	}
	literal := made(ast.IntLit, n.Span, unqualified(n.Type))
	literal.Int, literal.Varying = value, f.varying
	return literal
}

type folder struct {
	*lowering
	// varying is set if another build may give another value.
	varying *ast.Varying
}

func varyingIn(n *ast.Node) (varying *ast.Varying) {
	for m := range n.All() {
		unsure := m.Kind == ast.SizeOf && (m.Of.Innermost().Variance != ast.Invariant || m.Of.Innermost().Layout != nil && m.Of.Innermost().Layout.Inexact)
		if m.Varying != nil {
			return &ast.Varying{Macro: m.Varying.Macro}
		} else if unsure || m.Unsettled || m.Kind == ast.Name && m.Var.Doubt != nil {
			return &ast.Varying{Macro: ast.Format(m)}
		}
	}
	return nil
}

func (f *folder) fold(n *ast.Node, params map[*ast.Var]int64, depth int) (int64, bool) {
	if depth > maxTreeDepth || !f.spend(1) {
		return 0, false
	}
	if f.varying == nil {
		f.varying = varyingIn(n.WithKids())
	}
	switch n.Kind {
	case ast.Name:
		if value, given := params[n.Var]; given || !n.Var.Type.Const || n.Var.Init == nil || !n.Type.Integer() {
			return value, given
		}
		value, constant := f.fold(n.Var.Init, nil, depth+1)
		return inRange(value, n.Type), constant
	case ast.Call:
		return f.foldCall(n, params, depth)
	case ast.Ternary:
		test, constant := f.fold(n.Kids[0], params, depth+1)
		if !constant {
			return 0, false
		}
		return f.fold(n.Kids[2-ast.Truth(test != 0)], params, depth+1)
	case ast.IntLit, ast.SizeOf, ast.Cast, ast.Unary, ast.Binary:
	default:
		return 0, false
	}
	kids := slices.Clone(n.Kids)
	for i, kid := range kids {
		value, constant := f.fold(kid, params, depth+1)
		// Negative numbers would be compared and divided as signed.
		if !constant || n.Kind == ast.Binary && value < 0 && ast.Common(n.Kids[0].Type, n.Kids[1].Type).Unsigned {
			return 0, false
		}
		kids[i] = ast.NewInt(value)
	}
	if n.Kind == ast.Cast {
		return inRange(kids[0].Int, n.Type), n.Type.Integer()
	}
	value, constant := ast.Constant(n.WithKids(kids...))
	return inRange(value, n.Type), constant
}

func inRange(value int64, t *ast.Type) int64 {
	if t.Kind == ast.Bool {
		return ast.Truth(value != 0)
	}
	return ast.Wrap(value, t.Bytes, t.Unsigned)
}

func (f *folder) foldCall(n *ast.Node, params map[*ast.Var]int64, depth int) (int64, bool) {
	callee := f.byTree[n.Func]
	if callee == nil || !callee.inline {
		return 0, false
	}
	f.lower(callee)
	value := returned(callee)
	if value == nil || len(n.Kids) != len(n.Func.Params) || n.Func.Doubt != nil || len(n.Func.Doubts) > 0 {
		return 0, false
	}
	args := map[*ast.Var]int64{}
	for i, param := range n.Func.Params {
		arg, constant := f.fold(n.Kids[i], params, depth+1)
		if !constant || !param.Type.Integer() {
			return 0, false
		}
		args[param] = inRange(arg, param.Type)
	}
	result, constant := f.fold(value, args, depth+1)
	return inRange(result, n.Type), constant && n.Type.Integer()
}
