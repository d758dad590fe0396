package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

var replaceableClauses = strings.Fields(`private firstprivate lastprivate shared default reduction linear collapse
	schedule num_threads num_teams thread_limit map if proc_bind simdlen aligned`)

// checkReplaceable says why the region's directives cannot simply be taken away, if they cannot.
func (r *Region) checkReplaceable() error {
	if r.isThreaded() {
		return errors.New("the loop is reached from a parallel region, so only simd and interchange apply")
	}
	for _, callee := range r.Code.Callees(r.Statements...) {
		if callee.Def.Any(func(n *ast.Node) bool {
			return n.Kind == ast.Omp && !n.Directive.Has("atomic") && n.Directive.Name() != "simd"
		}) {
			return fmt.Errorf("%s has OpenMP directives of its own", callee.Name)
		}
	}
	for _, n := range r.existing() {
		if !r.canRewrite(n.Directive) {
			return fmt.Errorf("the directive on line %d is not one that loopcast rewrites", n.Line())
		}
	}
	for _, top := range r.code().Loops {
		for l := range top.All() {
			if err := r.checkSameWithout(l); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Region) isThreaded() bool {
	return r.InParallel || r.around().Within(func(d *ast.Directive) bool { return !d.MovesData() }) != nil
}

func (r *Region) canRewrite(d *ast.Directive) bool {
	whole := d.Forks() && d.Shares() || d.Name() == "simd" || d.Name() == "target data"
	if !whole || d.FromMacro || d.Partial || d.Span.Source != r.Function.Def.Span.Source {
		return false
	}
	return !slices.ContainsFunc(d.Clauses, func(c ast.Clause) bool {
		userDefined := c.Name == "reduction" && !slices.Contains(strings.Fields("+ - * & | ^ && || min max"), c.Modifier)
		return !slices.Contains(replaceableClauses, c.Name) || userDefined || r.Code.Effects(c.Args...).Changes()
	})
}

// checkSameWithout makes sure that a loop is understood, and that no later code relies on its directives' private copies.
func (r *Region) checkSameWithout(l *flow.Loop) error {
	for _, c := range l.Directives() {
		if !c.Directive.BindsLoop() {
			continue
		}
		admitted, err := r.code().Admit(l)
		if err != nil {
			return err
		}
		for _, call := range admitted.Detailed(l).Calls {
			if call.Hazard != "" {
				return fmt.Errorf("%s (line %d)", call.Hazard, call.Line())
			}
		}
		if v := r.reliedOn(l, admitted.Detailed(l), c); v != nil {
			return fmt.Errorf("other code may rely on %s being private to the loop on line %d", v.Name, l.Line())
		}
	}
	return nil
}

// reliedOn finds a variable of which a directive makes copies, and whose original is used after the loop or by its callees.
func (r *Region) reliedOn(l, detailed *flow.Loop, c *flow.Construct) *ast.Var {
	for _, phi := range l.Phis {
		if openmp.Discards(c, phi.Var) && r.code().UsedAfter(l, phi.Var) {
			return phi.Var
		}
	}
	for _, access := range detailed.Accesses {
		root := access.Address.Root()
		if v := root.Var; access.Store && v != nil && v.InMemory() && c.Directive.Lists(v, "private", "firstprivate") {
			if permit, err := r.code().Parallel(l, 1); err != nil || !permit.Verdict.Copies(root) {
				return v
			}
		}
	}
	return nil
}

// doubtsAboutDirectives lists what the text leaves unsettled in the loops whose directives would go.
func (r *Region) doubtsAboutDirectives() (doubts []nest.Condition) {
	if !r.HasDirectives() {
		return nil
	}
	return r.function.DoubtsAbout(r.Span())
}
