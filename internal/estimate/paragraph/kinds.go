package paragraph

import (
	"maps"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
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

// Vocabulary lists the kinds, types and strides that a network has vectors for. Any other counts as none.
func Vocabulary() []string {
	var words []string
	add := func(prefix, list, suffix string) {
		for word := range strings.SplitSeq(list, ",") {
			words = append(words, prefix+word+suffix)
		}
	}
	words = slices.Compact(slices.Sorted(maps.Values(kindNames)))
	add("unary:", "-,+,!,~", "")
	add("binary:", "+,-,*,/,%,<<,>>,&,|,^,&&,||,<,<=,>,>=,==,!=", "")
	add("assign:", ",+,-,*,/,%,<<,>>,&,|,^", "=")
	add("step:", "+,-", "")
	words = append(words, "call")
	add(
		"call:",
		"fabs,fmin,fmax,floor,ceil,round,fma,sqrt,cbrt,hypot,exp,exp2,expm1,log,log2,log10,log1p,pow,sin,cos,tan,acos,atan,atan2,tanh,erf,erfc,fmod,abs",
		"",
	)
	add("omp:", "parallel,for,simd,target,teams,distribute,data,atomic", "")
	add("clause:", "map:to,map:from,map:tofrom,map:alloc,schedule:static,schedule:dynamic,schedule:guided,reduction,collapse,num_teams", "")
	const types = "char,unsigned char,short,unsigned short,int,unsigned int,long,unsigned long,float,double,struct"
	add("", types, "")
	add("", types, "[]")
	for stride := flow.FixedStride; stride <= flow.IndirectStride; stride++ {
		words = append(words, stride.String())
	}
	return words
}
