package restructure

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Distributed writes a loop for each run of a loop's statements. Each of cuts is the place of a statement that starts one.
func Distributed(fn *ast.Function, loop *ast.Node, cuts []int) (*Code, error) {
	w, body := newWriter(fn, []*ast.Node{loop}), loop.Body()
	if jumps(body, ast.Continue) || jumps(body, ast.Break) || body.Buried || body.Any(func(n *ast.Node) bool { return n.Kind == ast.Label }) {
		w.refuse(loop, "has a jump that may skip some of its statements, or braces from a macro")
		return nil, w.err
	}
	w.checkNoTypes(loop)
	runs := make([][]*ast.Node, len(cuts)+1)
	for _, p := range w.parts(loop) {
		run, _ := slices.BinarySearch(cuts, slices.Index(body.Kids, p.Node)+1)
		runs[run] = append(runs[run], w.kept(p, asWritten))
	}
	for _, run := range runs {
		if len(run) > 0 {
			w.Statements = append(w.Statements, w.sameLoop(loop, run))
		}
	}
	return w.Code, w.err
}
