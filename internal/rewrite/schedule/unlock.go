package schedule

import (
	"errors"
	"slices"

	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func isLock(n *ast.Node) bool {
	return n.Kind == ast.Omp && (n.Directive.Has("atomic") || n.Directive.Has("critical"))
}

// HasLocks reports whether the region has a team's directives, and atomics or critical sections under them.
func (r *Region) HasLocks() bool {
	var locks, forks bool
	for n := range ast.Within(r.Statements...) {
		locks, forks = locks || isLock(n), forks || n.Kind == ast.Omp && n.Directive.Forks()
	}
	return locks && forks
}

// unlock takes out the atomics and critical sections. The permits that follow put back any atomic that is needed.
func unlock(s Schedule) (Schedule, error) {
	if !s.region.HasLocks() {
		return s, errors.New("there is no atomic or critical section under a team of the region's")
	}
	for n := range ast.Within(s.code.Statements...) {
		if !isLock(n) {
			continue
		}
		// Clauses that order memory are for some other thread's sake.
		isPlain := func(c ast.Clause) bool { return c.Name == "" || c.Name == "update" }
		if d := n.Directive; d.FromMacro || d.Partial || d.Span.Source != s.region.Span().Source || len(d.Clauses) > 0 && !isPlain(d.Clauses[0]) ||
			len(d.Clauses) > 1 {
			return s, errors.New("an atomic or critical directive is not one that loopcast rewrites")
		}
		s.locks = append(s.locks, n)
	}
	if s.region.unlocked == nil {
		s.region.unlocked = s.code.Rewritten(ast.Rewrite(s.code.Statements, func(_, n *ast.Node) *ast.Node {
			if isLock(n) {
				return n.Body()
			}
			return n
		}))
	}
	s.code = s.region.unlocked
	return s, nil
}

// goneLocks lists those that the kernels do not put back.
func (s Schedule) goneLocks() []*ast.Node {
	return slices.DeleteFunc(slices.Clone(s.locks), func(lock *ast.Node) bool {
		return lock.Directive.Has("atomic") && slices.ContainsFunc(s.kernels, func(k kernel) bool {
			return slices.Contains(k.permit.Verdict.Atomics(s.recipe.Base == CPU), lock.Body())
		})
	})
}

func checkUnlocked(s Schedule) (Schedule, error) {
	if len(s.goneLocks()) == 0 {
		return s, errors.New("every atomic is needed")
	}
	return s, nil
}

// aloneCondition is what it takes that no other team relies on the locks that go. There is none if they only guard the call's own variables.
func (s Schedule) aloneCondition() []nest.Condition {
	code := s.region.Code
	reachesOthers := func(lock *ast.Node) bool {
		guarded := lock.Body()
		if lock.Directive.Has("atomic") && guarded.Target() != nil {
			guarded = guarded.Target()
		}
		return guarded.Any(func(n *ast.Node) bool {
			isMemory := n.Kind == ast.Index || n.Kind == ast.Deref || n.Kind == ast.Member
			return isMemory || n.Kind == ast.Call && !isMaths(n) || n.Kind == ast.Name && (n.Var.Lasting() || n.Var.InMemory())
		})
	}
	if !slices.ContainsFunc(s.goneLocks(), reachesOthers) || s.region.OnlyCallers {
		return nil
	}
	c := nest.Condition{Kind: deps.Alone, Text: "no caller has started a team, whose threads might rely on the locks", NeedsOriginal: true}
	if _, isMacro := code.Macros[InParallel]; !isMacro && !code.CPlusPlus && !s.region.OtherThreads && code.Function(InParallel) == nil {
		call := &ast.Node{Kind: ast.Call, Text: InParallel, Type: ast.IntType}
		c.State, c.Tests = nest.Guarded, []*ast.Node{{Kind: ast.Unary, Op: "!", Type: ast.IntType, Kids: []*ast.Node{call}}}
	}
	return []nest.Condition{c}
}

// InParallel is the routine that such a condition's test calls.
const InParallel = "omp_in_parallel"
