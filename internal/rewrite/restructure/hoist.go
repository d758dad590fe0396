package restructure

import (
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Hoisted makes some of a loop's maths calls before it, if it is to run, and keeps their results in constants.
func Hoisted(fn *ast.Function, loop *ast.Node, calls []*ast.Node) (*Code, error) {
	w := newWriter(fn, []*ast.Node{loop})
	w.checkNoTypes(loop)
	h, _ := ast.Canonical(loop)
	runs, tested := w.firstTest(loop, h)
	byText, results := map[string]phrase{}, map[*ast.Node]phrase{}
	for _, call := range calls {
		value := w.copied(call, asWritten)
		if byText[value.text].Node == nil {
			result := w.variable(call.Text+"_value", libc.Callee(call).Result)
			byText[value.text] = name(result)
			first := value
			if tested {
				first = choice(runs, value, number(0))
			}
			w.Statements = append(w.Statements, w.statement(w.declaration("const "+resultType(value), result, result.Name, first)))
		}
		results[call] = byText[value.text]
	}
	var body []*ast.Node
	for _, p := range w.parts(loop) {
		body = append(body, w.kept(p, func(n *ast.Node) (phrase, bool) { return results[n], results[n].Node != nil }))
	}
	w.Main = w.sameLoop(loop, body)
	w.Statements = append(w.Statements, w.Main)
	return w.Code, w.err
}

// firstTest is a loop's condition at its start. It is not needed if that is plainly true.
func (w *writer) firstTest(loop *ast.Node, h ast.Header) (test phrase, needed bool) {
	start, bound := h.Start, h.Bound
	small := isNumber(start) && start.Int < 128 && h.Index.Type.Kind == ast.Int && (!h.Index.Type.Unsigned || bound.Type.Unsigned)
	alike := start.Type.Kind == ast.Int && start.Type.Bytes == h.Index.Type.Bytes && start.Type.Unsigned == h.Index.Type.Unsigned &&
		start.Type.Variance == ast.Invariant && h.Index.Type.Variance == ast.Invariant
	if !small && !alike {
		w.refuse(loop, "converts its first value, so no simple test shows that it runs")
	}
	return binary(w.operand(start), h.Op, w.operand(bound)), !(small && isNumber(bound) && h.Op == "<" && start.Int < bound.Int)
}

// resultType allows for tgmath.h and overloads, under which the operands decide.
func resultType(call phrase) string {
	library := libc.Callee(call.Node)
	mayDiffer := func(n *ast.Node) bool {
		t := n.Type
		if n.Kind == ast.Call {
			t = libc.Callee(n).Result
		}
		isOtherReal := t.Kind == ast.Float && t.Bytes != library.Operand.Bytes || t.Kind == ast.Complex
		return isOtherReal || t.Variance != ast.Invariant || t.Kind == ast.Unknown && n.Kind == ast.Name || n.Varying != nil && t.Kind != ast.Int
	}
	if library.Name == library.Stem && call.Any(mayDiffer) || call.Varying != nil || library.Operand.Bytes > 8 {
		return "__typeof__(" + call.text + ")"
	}
	return library.Result.String()
}
