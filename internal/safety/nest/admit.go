package nest

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// reader goes through a nest and its callees. Every kind of node, type and variable has a case, and the default refuses.
type reader struct {
	code *program.Program
	span ast.Span
	// changed holds the names that the nest assigns or declares.
	changed map[string]bool
	// inCallee is set outside the nest's own text, and steering within a subscript or a loop's header.
	inCallee, steering bool

	seen    map[*ast.Type]bool
	doubts  []*ast.Doubt
	refusal error
}

// readAll lists what some statements leave unsettled, or says why they cannot be admitted at all.
func readAll(code *program.Program, fn *ast.Function, statements []*ast.Node) ([]*ast.Doubt, error) {
	r := &reader{code: code, span: ast.SpanOf(statements), changed: map[string]bool{}, seen: map[*ast.Type]bool{}}
	callees := code.Callees(statements...)
	for n := range ast.Within(statements...) {
		if n.Kind == ast.Decl {
			r.changed[n.Var.Name] = true
		} else if target := n.Target(); target != nil && target.Base() != nil {
			r.changed[target.Base().Name] = true
		}
	}
	r.preprocessorLines()
	for _, doubt := range fn.Doubts {
		if doubt.Span.Overlaps(r.span) {
			r.doubt(doubt)
		}
	}
	for _, statement := range statements {
		r.node(statement)
	}
	r.inCallee = true
	for _, callee := range callees {
		r.callee(callee)
	}
	return r.doubts, r.refusal
}

func (r *reader) refuse(at *ast.Node, format string, args ...any) {
	if r.refusal == nil {
		r.refusal = fmt.Errorf("%s (line %d)", fmt.Sprintf(format, args...), at.Line())
	}
}

func (r *reader) doubt(d *ast.Doubt) {
	switch {
	case d == nil || d.Within.Source != nil && d.Within.Contains(r.span):
	case d.Refuses:
		r.refuse(&ast.Node{Span: d.Span}, "%s", d.Text)
	case !slices.ContainsFunc(r.doubts, func(known *ast.Doubt) bool { return known.Text == d.Text }):
		r.doubts = append(r.doubts, d)
	}
}

// PreprocessorLines lists the directives, other than pragmas, within a span of a file.
func PreprocessorLines(file *ast.File, span ast.Span) []ast.Span {
	lines := file.PreprocessorLines[span.Source]
	first := sort.Search(len(lines), func(i int) bool { return lines[i].Start >= span.Start })
	end := sort.Search(len(lines), func(i int) bool { return lines[i].Start >= span.End })
	return lines[first:end]
}

func (r *reader) preprocessorLines() {
	for _, line := range PreprocessorLines(r.code.File, r.span) {
		directive := strings.TrimLeft(line.Text(), "#%: \t")
		if !strings.HasPrefix(directive, "if") && !strings.HasPrefix(directive, "e") {
			r.refuse(&ast.Node{Span: line}, "a preprocessor line inside the loop may change what its names mean")
		}
	}
}

func (r *reader) callee(fn *ast.Function) {
	r.doubt(fn.Doubt)
	for _, doubt := range fn.Doubts {
		r.doubt(&ast.Doubt{Text: doubt.Text})
	}
	r.typ(fn.Def, fn.Result, fn.Name)
	for _, kid := range fn.Def.Kids {
		r.node(kid)
	}
}

func (r *reader) node(n *ast.Node) {
	if n.Varying != nil {
		r.varying(n)
	}
	switch n.Kind {
	case ast.Empty, ast.Block, ast.DeclList, ast.If, ast.Switch, ast.Case, ast.Break, ast.Continue, ast.Return, ast.Goto, ast.Label,
		ast.IntLit, ast.FloatLit, ast.StringLit, ast.Ternary, ast.Comma, ast.InitList, ast.Designated, ast.StmtExpr, ast.SizeOf:
	case ast.For, ast.While, ast.DoWhile:
		r.steer(n.Kids[:3]...)
		r.node(n.Body())
		return
	case ast.Omp:
		if n.Directive.Partial {
			r.refuse(n, "a part of the directive is not understood")
		}
	case ast.Decl:
		r.declaration(n)
	case ast.Name:
		r.variable(n)
	case ast.Unary, ast.Binary, ast.Assign, ast.PreInc, ast.PostInc, ast.AddrOf:
		r.operator(n)
	case ast.Index:
		r.element(n)
		r.node(n.Kids[0])
		r.steer(n.Kids[1])
		return
	case ast.Deref:
		r.element(n)
	case ast.Member:
		r.typ(n, n.Type, ast.Format(n))
	case ast.Cast:
		r.cast(n)
	case ast.Call:
		if !r.call(n) {
			return
		}
	case ast.Unread:
		r.refuse(n, "a statement could not be parsed: %s", n.Text)
	default:
		r.refuse(n, "this kind of code is not modelled")
	}
	if r.steering && n.Type.Kind == ast.Int && n.Type.Variance == ast.VariesInKind {
		r.doubt(ast.Doubtf(n.Span, "%s has the same type in every build", ast.Format(n)))
	}
	for _, kid := range n.Kids {
		r.node(kid)
	}
}

func (r *reader) steer(nodes ...*ast.Node) {
	outer := r.steering
	r.steering = true
	for _, n := range nodes {
		r.node(n)
	}
	r.steering = outer
}

func definedAlike(macro *ast.Node) *ast.Doubt {
	return ast.Doubtf(macro.Span, "every build defines %s, used on line %d, as this one does", macro.Varying.Macro, macro.Line())
}

// varying admits a macro whose value may differ between builds, but not its effects.
func (r *reader) varying(n *ast.Node) {
	isNumber := n.Type.Integer() || n.Type.Kind == ast.Float || n.Type.Kind == ast.Unknown
	// In a callee the names are the callee's own, of which any may change.
	readsChanged := slices.ContainsFunc(n.Varying.Names, func(name string) bool { return r.changed[name] || r.inCallee })
	if !isNumber || readsChanged {
		r.doubt(definedAlike(n))
	}
}

func (r *reader) declaration(n *ast.Node) {
	if v := n.Var; v.Lasting() && !r.inCallee && !v.Type.Innermost().Const {
		r.refuse(n, "%s is declared inside the loop, but outlives it", v.Name)
	}
	r.variable(n)
	for t := n.Var.Type; t.Indexable(); t = t.Elem {
		if t.Len != nil {
			r.steer(t.Len)
		}
	}
}

func (r *reader) variable(n *ast.Node) {
	switch v := n.Var; {
	case v.Suspect:
		r.refuse(n, "%s appears in code that could not be parsed", v.Name)
	case v.ThreadPrivate || v.Name == "errno":
		r.refuse(n, "%s has a separate copy in each thread", v.Name)
	case v.Storage == ast.Undeclared && (v.Writes > 0 || r.code.CPlusPlus):
		r.refuse(n, "%s is not declared in any header that was found", v.Name)
	case v.Storage == ast.Undeclared:
		r.doubt(ast.Doubtf(n.Span, "the header that declares %s is found: add its folder with -I", v.Name))
	case v.Storage == ast.Local || v.Storage == ast.Param || v.Storage == ast.Global:
		r.doubt(v.Doubt)
		r.typ(n, v.Type, v.Name)
	default:
		r.refuse(n, "the storage class of %s is not modelled", v.Name)
	}
}

func (r *reader) typ(at *ast.Node, t *ast.Type, name string) {
	if r.seen[t] && t.Kind != ast.Unknown {
		return
	}
	r.seen[t] = true
	r.doubt(t.Doubt)
	if t.Volatile {
		r.refuse(at, "%s is volatile or atomic", name)
	}
	switch t.Kind {
	case ast.Void, ast.Bool, ast.Int, ast.Float, ast.Complex, ast.Func, ast.Record:
	case ast.Pointer, ast.Array:
		r.typ(at, t.Elem, name)
	case ast.Unknown:
		if r.code.CPlusPlus {
			r.refuse(at, "%s has a C++ type whose operators may do anything", name)
		} else if at.Kind != ast.Member {
			r.doubt(ast.Doubtf(at.Span, "the header that gives the type of %s is found: add its folder with -I", name))
		} else {
			r.doubt(ast.Doubtf(at.Span, "the header that gives the member %s is found: add its folder with -I", at.Field.Name))
		}
	default:
		r.refuse(at, "the type of %s is not modelled", name)
	}
}

func (r *reader) element(n *ast.Node) {
	if of := n.Kids[0].Type; !of.Indexable() && of.Kind != ast.Unknown {
		r.refuse(n, "%s is neither an array nor a pointer", ast.Format(n.Kids[0]))
	}
}

func (r *reader) operator(n *ast.Node) {
	copies := n.Kind == ast.Assign && n.Op == "" || n.Kind == ast.AddrOf
	if !copies && slices.ContainsFunc(n.Kids, func(operand *ast.Node) bool { return operand.Type.Kind == ast.Record }) {
		r.refuse(n, "an operator is applied to a record")
	}
	if place := n.Kids[0]; (n.Target() != nil || n.Kind == ast.AddrOf) && place.Varying != nil {
		r.doubt(definedAlike(place))
	}
}

func (r *reader) cast(n *ast.Node) {
	operand := n.Kids[0]
	from, to := operand.Type, n.Type
	r.typ(n, to, "the cast")
	isNull := operand.Kind == ast.IntLit && operand.Int == 0
	library := operand.Kind == ast.Call && libc.Callee(operand) != nil
	switch {
	case operand.Kind == ast.InitList && !to.Aggregate():
		r.refuse(n, "a compound literal of one scalar is not modelled")
	case isNull || library || to.Kind == ast.Void || to.Kind == ast.Bool || operand.Kind == ast.InitList:
	case from.Indexable() != to.Indexable() && from.Kind != ast.Unknown && to.Kind != ast.Unknown:
		r.refuse(n, "a cast between a pointer and a number hides where it points")
	case from.Indexable() && to.Indexable():
		r.pointerCast(n, from.Elem.Innermost(), to.Elem.Innermost())
	}
}

func (r *reader) pointerCast(n *ast.Node, from, to *ast.Type) {
	alike := from.Kind == to.Kind && from.Bytes == to.Bytes && from.Layout == to.Layout
	switch {
	case to.Kind == ast.Void:
	case to.Kind == ast.Record && !alike:
		r.refuse(n, "a cast makes a record of other memory")
	case from.Kind != ast.Void && (from.Variance != to.Variance || from.Variance != ast.Invariant && !alike):
		r.doubt(ast.Doubtf(n.Span, "the types in the cast on line %d are the same in every build", n.Line()))
	}
}

// call reports whether the arguments matter.
func (r *reader) call(n *ast.Node) bool {
	library := libc.Callee(n)
	switch {
	case n.Func == nil:
		r.refuse(n, "the call through %s may do anything", n.Text)
	case n.Func.Elsewhere != nil && !r.code.Whole.Small(n.Func.Elsewhere):
		r.refuse(n, "%s and its callees are too large to follow", n.Text)
	case n.Func.Def == nil && n.Func.Doubt != nil && n.Func.Doubt.Refuses:
		r.refuse(n, "%s", n.Func.Doubt.Text)
	case library == nil && n.Func.Def == nil:
		r.refuse(n, "%s is defined elsewhere, so it may keep state or write to memory", n.Text)
	case library == nil:
	case library.Name == "alloca":
		r.refuse(n, "alloca takes stack that a thread may not have")
	case library.Effect == libc.Checks && r.code.Effects(n.Kids...).Changes():
		r.refuse(n, "an assertion changes something, which not every build does")
	case library.Effect == libc.Stateful:
		// Its stream is no part of the computation.
		for _, arg := range n.Kids {
			if !mayBeStream(arg) {
				r.node(arg)
			}
		}
		return false
	}
	if n.Func != nil && library != nil {
		r.doubt(n.Func.Doubt)
	}
	return true
}

func mayBeStream(n *ast.Node) bool {
	return n.Kind == ast.Name && (n.Var.Storage == ast.Undeclared || n.Type.Kind == ast.Pointer && n.Type.Elem.Kind == ast.Unknown)
}
