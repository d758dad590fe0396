package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// InvariantCalls lists the calls that a compiler leaves in a loop for the sake of errno, though every iteration spells the same operands.
func InvariantCalls(loop *ast.Node) (calls []*ast.Node) {
	changes := func(n *ast.Node) bool {
		if n.Kind == ast.Call {
			return libc.Callee(n) == nil || libc.Callee(n).Effect != libc.Pure
		}
		return n.Kind == ast.Name && loop.Sets(n.Var) || n.Target() != nil || n.Kind == ast.StmtExpr
	}
	var visit func(n *ast.Node) bool
	// Only what the first iteration is sure to reach may run before it.
	visit = func(n *ast.Node) bool {
		switch {
		case n.Kind == ast.If, n.Kind == ast.Switch, n.Kind == ast.Ternary, n.Kind == ast.Binary && (n.Op == "&&" || n.Op == "||"):
			n.Kids[0].Walk(visit)
		case n.Kind == ast.Call && !n.Any(changes) && libc.Callee(n).SetsErrno() && libc.Callee(n).Result.Kind == ast.Float && n.Any(isName):
			calls = append(calls, n)
		default:
			return !n.IsLoop() && n.Kind != ast.SizeOf && n.Kind != ast.StmtExpr && n.Kind != ast.Omp
		}
		return false
	}
	if !loop.Any(func(n *ast.Node) bool { return n.Kind == ast.Continue || n.Kind == ast.Goto }) {
		loop.Body().Walk(visit)
	}
	return calls
}

func isName(n *ast.Node) bool { return n.Kind == ast.Name }

// Hoist tests making a loop's InvariantCalls once, before it. Parallel says whether that is safe.
func (a *Analysis) Hoist(l *flow.Loop) *Verdict {
	v, calls := &Verdict{}, InvariantCalls(l.Node)
	a.checkControl(l, v)
	a.checkHeader(l, v)
	for n := range ast.Within(calls...) {
		if n.Kind == ast.Name && l.PhiOf(n.Var) != nil {
			v.refuse("%s changes in the loop on line %d", n.Var.Name, l.Line())
		}
	}
	if len(v.Reasons) > 0 {
		return v
	}
	stores := slices.DeleteFunc(distinctAccesses(l), func(access *flow.Access) bool { return !access.Store })
	for _, load := range l.Accesses {
		if !slices.ContainsFunc(calls, func(call *ast.Node) bool { return call.PathTo(load.Node) != nil }) {
			continue
		}
		for _, store := range stores {
			s := a.newSearch(l, nil)
			s.orderOf = func(x, y *flow.Access) order {
				if x == y {
					return never
				}
				return nil
			}
			s.conflicts([]*flow.Access{load, store}, func(c Conflict) bool {
				v.refuse("%s, read on line %d, may be written in the loop", Describe(load), load.Line())
				return false
			})
			v.Conditions = v.Conditions.With(s.conditions...)
		}
	}
	a.checkExposed(l, v)
	v.Parallel = len(v.Reasons) == 0
	return v
}
