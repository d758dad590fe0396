package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Offloadable says why a loop with a given verdict cannot run on a GPU, or returns "".
func (a *Analysis) Offloadable(l *flow.Loop, v *Verdict) string {
	if len(v.Linear) > 0 {
		return fmt.Sprintf("%s needs a linear clause, which teams cannot take", v.Linear[0].Var.Name)
	}
	for _, call := range l.Calls {
		if call.Library != nil && call.Library.Effect != libc.WritesOut {
			return fmt.Sprintf("%s, called on line %d, is not available on every GPU", call.Library.Name, call.Line())
		}
	}
	why := ""
	inspect := func(text *ast.Node, callee *ast.Function) {
		for n := range text.All() {
			_, sized := n.Type.Size()
			switch t := n.Type.Innermost(); {
			case t.Kind == ast.Complex || t.Kind != ast.Record && t.Bytes > 8:
				why = fmt.Sprintf("line %d uses %s, which GPUs lack", n.Line(), t)
			case n.Kind == ast.Decl && n.Type.Kind == ast.Array && !sized:
				why = fmt.Sprintf("%s, declared on line %d, has a variable length, which GPUs lack", n.Var.Name, n.Line())
			case n.Kind == ast.Decl && n.Var.Lasting():
				why = fmt.Sprintf("%s, declared on line %d, is static", n.Var.Name, n.Line())
			case n.Kind == ast.Name && n.Var.Storage == ast.Undeclared && n.Var.Writes+int(ast.Truth(!n.Var.Integral)) > 0:
				why = fmt.Sprintf("%s, used on line %d, is not declared in any header that was found", n.Var.Name, n.Line())
			case n.Kind == ast.Name && callee != nil && n.Var.Storage == ast.Global:
				why = fmt.Sprintf("%s uses the global %s, which is not on the device", callee.Name, n.Var.Name)
			case n.Kind == ast.Omp && callee != nil && !n.Directive.Has("atomic") && n.Directive.Name() != "simd":
				why = fmt.Sprintf("%s has a directive of its own on line %d", callee.Name, n.Line())
			}
		}
	}
	inspect(l.Node, nil)
	for _, callee := range ast.Callees(l.Node) {
		inspect(callee.Def, callee)
	}
	for _, variable := range slices.Concat(v.Private, v.FirstPrivate) {
		if size, sized := variable.Type.Size(); variable.Type.Aggregate() && (!sized || size > maxDeviceScratch) {
			why = fmt.Sprintf("%s is too large for each GPU thread to have a copy", variable.Name)
		}
	}
	for _, access := range l.Accesses {
		if access.Store && access.Value.Type.Bytes < 4 && (underAtomic(access.Point) || slices.Contains(v.Atomics(false), access.Node)) {
			why = fmt.Sprintf("line %d needs an atomic update of fewer than 4 bytes", access.Line())
		}
	}
	return why
}

const maxDeviceScratch = 4 << 10
