package schedule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

var (
	replaceableWords   = strings.Fields("target data teams distribute parallel for simd single master")
	replaceableClauses = strings.Fields(`private firstprivate lastprivate shared default reduction linear collapse
		schedule num_threads num_teams thread_limit map if proc_bind simdlen aligned`)
)

// checkReplaceable says why the region's directives cannot simply be taken away, if they cannot. With unlocked, its critical sections go too.
func (r *Region) checkReplaceable(unlocked bool) error {
	for _, callee := range r.Code.Callees(r.Statements...) {
		if callee.Def.Any(func(n *ast.Node) bool {
			return n.Kind == ast.Omp && !n.Directive.Has("atomic") && n.Directive.Name() != "simd"
		}) {
			return fmt.Errorf("%s has OpenMP directives of its own", callee.Name)
		}
	}
	for _, n := range r.existing() {
		if !r.canRewrite(n.Directive) && !(unlocked && isLock(n)) {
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

// checkRunsOnce makes sure that, with or without the directives, all that a statement does is done once. team is the innermost that repeats it.
func (r *Region) checkRunsOnce(n *ast.Node, team *ast.Node, alone bool) error {
	d := n.Directive
	switch {
	case n.Kind != ast.Omp:
		target := n.Target()
		isOwn := target != nil && team != nil && target.Kind == ast.Name && !target.Var.Lasting() &&
			(team.Span.Contains(target.Var.Span) || team.Directive.Lists(target.Var, "private", "firstprivate"))
		if team != nil && (n.Kind == ast.Call && !isMaths(n) || target != nil && !isOwn || n.Kind == ast.Unread) {
			return fmt.Errorf("every thread of the region on line %d runs line %d", team.Line(), n.Line())
		}
	case d.Name() == "simd" || d.Name() == "target data" || isLock(n):
	default:
		var divides bool
		if team, divides = afterDirective(n, team, alone); !divides {
			return fmt.Errorf("the directive on line %d is not one that loopcast rewrites", n.Line())
		}
		alone = d.Name() == "target"
	}
	for _, kid := range n.Kids {
		if err := r.checkRunsOnce(kid, team, alone); err != nil {
			return err
		}
	}
	return nil
}

// afterDirective gives the directive whose members still all run a statement, and reports whether each word has the team that it needs.
func afterDirective(n, team *ast.Node, alone bool) (_ *ast.Node, fits bool) {
	level := ""
	if team != nil {
		level = team.Directive.Words[len(team.Directive.Words)-1]
	}
	for _, word := range n.Directive.Words {
		switch word {
		case "target", "teams", "parallel":
			if level != "" {
				return nil, false
			} else if alone = word == "target"; !alone {
				level, team = word, n
			}
		case "distribute", "for", "single", "master", "loop":
			if wanted := map[bool]string{false: "parallel", true: "teams"}[word == "distribute" || word == "loop" && level == "teams"]; level != wanted &&
				(level != "" || !alone) {
				return nil, false
			}
			level, team = "", nil
		}
	}
	return team, true
}

func (r *Region) isThreaded() bool {
	return r.InParallel || r.around().Within(func(d *ast.Directive) bool { return !d.MovesData() }) != nil
}

func (r *Region) canRewrite(d *ast.Directive) bool {
	known := !d.Standalone() && !slices.ContainsFunc(d.Words, func(word string) bool { return !slices.Contains(replaceableWords, word) }) ||
		d.Forks() && d.Has("loop")
	if !known || d.FromMacro || d.Partial || d.Span.Source != r.Function.Def.Span.Source {
		return false
	}
	return !slices.ContainsFunc(d.Clauses, func(c ast.Clause) bool {
		userDefined := c.Name == "reduction" && !slices.Contains(strings.Fields("+ - * & | ^ && || min max"), c.Modifier)
		onlyBarrier := c.Name == "nowait" && !d.Has("target")
		return !slices.Contains(replaceableClauses, c.Name) && !onlyBarrier || userDefined || r.Code.Effects(c.Args...).Changes()
	})
}

// checkSameWithout makes sure that a loop is understood, and that no later code relies on its directives' private copies.
func (r *Region) checkSameWithout(l *flow.Loop) error {
	for c := l.Construct; c != nil; c = c.Construct {
		// A directive round several loops is met from each of the outermost.
		isOwn := c.Loop == l.Parent() && r.Span().Contains(c.Node.Span)
		if !isOwn || c.Directive.MovesData() || isLock(c.Node) {
			continue
		}
		admitted, err := r.code().Admit(l)
		if err != nil {
			return err
		}
		for _, call := range admitted.Detailed(l).Calls {
			if call.Hazard != "" && !isThreadBlind(call) {
				return fmt.Errorf("%s (line %d)", call.Hazard, call.Line())
			}
		}
		if v := r.reliedOn(l, admitted.Detailed(l), c); v != nil {
			return fmt.Errorf("other code may rely on %s being private to the loop on line %d", v.Name, l.Line())
		}
	}
	return nil
}

// isThreadBlind reports a library call that does not ask which threads there are. One thread making them in order is one way that they may run.
func isThreadBlind(call *flow.Call) bool {
	return call.Library != nil && !strings.HasPrefix(call.Library.Name, "omp_")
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
