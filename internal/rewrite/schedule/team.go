package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// oneTeam starts the threads once, round the loop that repeats the kernels. Each of them then runs that loop.
func oneTeam(s Schedule) (Schedule, error) {
	top := s.code.Loops[0]
	if len(s.code.Loops) > 1 || s.kernels[0].loop == top || s.inTeam {
		return s, errors.New("the team is started only once anyway")
	}
	if err := s.untouchable(top); err != nil {
		return s, err
	}
	s, _, err := s.underRegion()
	if err != nil {
		return s, err
	}
	for _, k := range s.kernels {
		if v := k.permit.Verdict; len(v.Reductions)+len(v.Updates)+len(v.Linear)+len(v.FirstPrivate)+len(v.LastPrivate) > 0 {
			return s, fmt.Errorf("the loop on line %d has a total, or leaves a value behind", k.loop.Line())
		}
	}
	own, err := s.replicatedVariables()
	s.team = &ast.Directive{Words: []string{"parallel"}}
	for _, v := range own {
		clause := "firstprivate"
		if top.Node.OnlyAsIndex(v) {
			clause = "private"
		}
		s.team.Add(clause, ast.NewName(v))
	}
	return s, err
}

// replicatedVariables lists what the code between the kernels assigns, if it does nothing else, and so gives every thread the same.
func (s Schedule) replicatedVariables() (own []*ast.Var, err error) {
	top := s.code.Loops[0]
	top.Node.Walk(func(n *ast.Node) bool {
		if slices.ContainsFunc(s.kernels, func(k kernel) bool { return k.loop.Node == n }) {
			return false
		}
		target, plain := n.Target(), slices.Contains(replicable, n.Kind) && (n.Var == nil || !n.Var.InMemory() && (n.Kind == ast.Name || !n.Var.Lasting()))
		if target != nil && target.Kind == ast.Name && !top.Node.Span.Contains(target.Var.Span) && !slices.Contains(own, target.Var) {
			v := target.Var
			own, plain = append(own, v), !v.Lasting() && !s.code.UsedAfter(top, v) && top.Before.Sees(v)
		}
		if !plain && err == nil {
			err = fmt.Errorf("line %d cannot be run by every thread", n.Line())
		}
		return true
	})
	// A kernel's own copy of a variable would hide what that code has left in it.
	for _, k := range s.kernels {
		if at := slices.IndexFunc(own, k.loop.Node.Sets); at >= 0 && err == nil {
			err = fmt.Errorf("%s is set both inside and outside the loop on line %d", own[at].Name, k.loop.Line())
		}
	}
	return own, err
}

var replicable = []ast.Kind{ast.Empty, ast.Block, ast.DeclList, ast.Decl, ast.If, ast.For, ast.Omp, ast.IntLit, ast.FloatLit, ast.Name, ast.Unary,
	ast.Binary, ast.Assign, ast.PreInc, ast.PostInc, ast.Ternary, ast.Cast}

// checkInTeam says why a loop that a team of the function's own divides cannot get another for directive, or returns nil.
func (r *Region) checkInTeam() error {
	fork, own := r.around(), r.existing()
	if fork == nil || fork.Directive.Name() != "parallel" || len(r.Loops) > 1 || len(own) != 1 || own[0] != r.Statements[0] ||
		own[0].Directive.Words[0] != "for" || !r.canRewrite(own[0].Directive) {
		return errors.New("the loop is reached from a parallel region, so only the loops inside it can change")
	}
	// Without barriers, other loops rely on which thread runs which iteration.
	if fork.Node.Any(func(n *ast.Node) bool { return n.Kind == ast.Omp && n.Directive.Clause("nowait") != nil }) {
		return fmt.Errorf("the parallel region on line %d has a nowait", fork.Line())
	}
	return nil
}

// checkDivided makes sure that a team's threads still divide the whole nest, and that each sees the same in all that it uses.
func checkDivided(s Schedule) (Schedule, error) {
	if !s.inTeam {
		return s, nil
	}
	r, k := s.region, s.kernels[0]
	fork, old, v := r.around(), r.Statements[0].Directive, k.permit.Verdict
	if k.loop != s.code.Loops[0] || len(s.kernels) > 1 || s.recipe.Threads > 0 || s.recipe.Hoist && len(k.loop.Children) == 0 {
		return s, errors.New("the team must go on dividing the outermost loop")
	}
	if len(v.Updates)+len(v.Linear)+len(v.FirstPrivate)+len(v.LastPrivate) > 0 {
		return s, fmt.Errorf("the iterations of the loop on line %d share an element, or leave a value behind", k.loop.Line())
	}
	h, _ := ast.Canonical(k.loop.Node)
	assigned := r.Code.Effects(fork.Node).Assigned
	for n := range ast.Within(slices.Concat([]*ast.Node{k.loop.Node}, definitions(r.Code.Callees(k.loop.Node)))...) {
		if n.Kind != ast.Name || !n.Var.Lasting() && (k.loop.Node.Span.Contains(n.Var.Span) || !r.Function.Def.Span.Contains(n.Var.Span)) {
			continue
		}
		isOwn := n.Var == h.Index || slices.Contains(v.Private, n.Var) || k.loop.Node.OnlyAsIndex(n.Var) || old.Lists(n.Var, "reduction") && k.loop.Node.Sets(n.Var)
		isCopy := fork.Directive.Lists(n.Var, "firstprivate") && !n.Var.InMemory()
		if !isOwn && (slices.Contains(assigned, n.Var) || !isCopy && !openmp.Shared(n.Var, r.Loops[0].Point, fork)) {
			return s, fmt.Errorf("%s may differ between the threads of the region on line %d", n.Var.Name, fork.Line())
		}
	}
	return s, nil
}

func definitions(functions []*ast.Function) (list []*ast.Node) {
	for _, fn := range functions {
		list = append(list, fn.Def)
	}
	return list
}

// InTeam reports whether the loop is one of several things in a parallel region, and can be divided among its threads anew.
func (r *Region) InTeam() bool { return r.isThreaded() && r.checkInTeam() == nil }
