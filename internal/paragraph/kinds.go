package paragraph

import (
	"github.com/loopcast/loopcast/internal/ast"
	"github.com/loopcast/loopcast/internal/libc"
)

var kindNames = map[ast.Kind]string{
	ast.FuncDef: "function", ast.Block: "block", ast.DeclList: "declarations", ast.Decl: "declaration", ast.If: "if", ast.For: "for",
	ast.While: "while", ast.DoWhile: "do", ast.Switch: "switch", ast.Case: "case", ast.Break: "break", ast.Continue: "continue",
	ast.Return: "return", ast.Goto: "goto", ast.Label: "label", ast.Omp: "directive", ast.Unread: "unread", ast.IntLit: "integer",
	ast.FloatLit: "real", ast.StringLit: "string", ast.Name: "name", ast.Ternary: "ternary", ast.Index: "index", ast.Member: "member",
	ast.Deref: "dereference", ast.AddrOf: "address", ast.Cast: "cast", ast.SizeOf: "sizeof", ast.Comma: "comma",
	ast.InitList: "initialisers", ast.Designated: "designator", ast.StmtExpr: "block", ast.Section: "section",
}

func kindOf(n *ast.Node) string {
	switch n.Kind {
	case ast.Unary:
		return "unary:" + n.Op
	case ast.Binary:
		return "binary:" + n.Op
	case ast.Assign:
		return "assign:" + n.Op + "="
	case ast.PreInc, ast.PostInc:
		return "step:" + n.Op
	case ast.Call:
		if library := libc.Callee(n); library != nil && library.Effect == libc.Pure {
			return "call:" + library.Stem
		}
		return "call"
	}
	return kindNames[n.Kind]
}

// typeOf names a scalar's type, or an array's elements'.
func typeOf(t *ast.Type) string {
	suffix := ""
	for ; t.Indexable(); t = t.Elem {
		suffix = "[]"
	}
	if t.Kind == ast.Void || t.Kind == ast.Unknown {
		return ""
	}
	return t.String() + suffix
}
