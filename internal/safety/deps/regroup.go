package deps

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// What follows tests changes that keep a loop on one thread, and only group its statements' runs in another way.

// paths holds the nodes from a loop down to each of its accesses, or to the call that makes it.
type paths map[*flow.Access][]*ast.Node

// pathsIn lists a loop's accesses, but for those that belong to one iteration alone.
func pathsIn(l *flow.Loop) (accesses []*flow.Access, to paths) {
	to = paths{}
	for _, access := range l.Accesses {
		if !access.Guard.Is(0) && !fresh(access.Address.Root(), l) {
			accesses, to[access] = append(accesses, access), l.Node.PathTo(cmp.Or(access.Via, access.Node))
		}
	}
	return accesses, to
}

// steers reports whether an access may be in the header of one of the loops.
func (to paths) steers(access *flow.Access) bool {
	path := to[access]
	for i := 1; i < len(path); i++ {
		if path[i-1].IsLoop() && path[i] != path[i-1].Body() {
			return true
		}
	}
	return path == nil
}

// statement is the place, in the outermost loop's braces, of the statement that makes an access.
func (to paths) statement(access *flow.Access) int {
	if to.steers(access) && len(to[access]) < 3 {
		return -1
	}
	return slices.Index(to[access][0].Body().Kids, to[access][2])
}

func never(*prover, int, int) poly.Formula { return poly.False }

// maxRegrouped bounds the accesses of a loop, since repeats count too.
const maxRegrouped = 200

// checkRegrouping makes sure that no two accesses of different iterations conflict where reversed says that they change places.
func (a *Analysis) checkRegrouping(l *flow.Loop, v *Verdict, reversed func(to paths, earlier, later *flow.Access) order) {
	a.checkControl(l, v)
	a.checkHeader(l, v)
	if len(l.Accesses) > maxRegrouped {
		v.refuse("the loop on line %d has more than %d accesses", l.Line(), maxRegrouped)
	}
	if len(v.Reasons) > 0 {
		return
	}
	accesses, to := pathsIn(l)
	s := a.newSearch(l, nil)
	s.orderOf = func(earlier, later *flow.Access) order {
		if to.steers(earlier) || to.steers(later) {
			return carriedBy(l)
		}
		return reversed(to, earlier, later)
	}
	s.conflicts(accesses, func(c Conflict) bool {
		v.refuse("%s", c)
		return false
	})
	v.Conditions = v.Conditions.With(s.conditions...)
	a.checkExposed(l, v)
	v.Parallel = len(v.Reasons) == 0
}

// Interleave tests letting some iterations of a loop take turns: they go through each loop inside it together,
// and through each run of other statements one after another. Parallel says whether that is safe.
func (a *Analysis) Interleave(l *flow.Loop) *Verdict {
	return a.remember(question{l, interleaving}, func() *Verdict {
		v := &Verdict{}
		a.checkScalars([]*flow.Loop{l}, v)
		a.checkRegrouping(l, v, func(to paths, earlier, later *flow.Access) order {
			together, overtakes := meeting(l, to[earlier], to[later])
			return func(p *prover, first, second int) poly.Formula {
				ways := []poly.Formula{earlierIn(together)(p, second, first)}
				if overtakes {
					ways = append(ways, sameIteration(p, together))
				}
				return poly.And(carriedBy(l)(p, first, second), poly.Or(ways...))
			}
		})
		return v
	})
}

func sameIteration(p *prover, loops []*flow.Loop) poly.Formula {
	var ties []poly.Formula
	for _, l := range loops {
		ties = append(ties, poly.Same(p.of(l.Counter, 0), p.of(l.Counter, 1)))
	}
	return poly.And(ties...)
}

// meeting lists the loops inside l that two paths share, and reports whether the second then has an earlier turn.
func meeting(l *flow.Loop, first, second []*ast.Node) (together []*flow.Loop, overtakes bool) {
	for i := 1; i < min(len(first), len(second)); i++ {
		if parent := first[i-1]; first[i] != second[i] {
			from, to := slices.Index(parent.Kids, second[i]), slices.Index(parent.Kids, first[i])
			return together, from < to && slices.ContainsFunc(parent.Kids[from:to+1], (*ast.Node).IsLoop)
		}
		for inner := range l.All() {
			if inner.Node == first[i] && inner.Via == nil {
				together = append(together, inner)
			}
		}
	}
	return together, false
}

// Confined reports whether no two iterations of a loop can conflict in the array that an access reaches.
func (a *Analysis) Confined(l *flow.Loop, access *flow.Access) bool {
	rivals := slices.DeleteFunc(distinctAccesses(l), func(other *flow.Access) bool { return a.Apart(other.Address, access.Address) })
	s, confined := a.newSearch(l, carriedBy(l)), true
	s.conflicts(rivals, func(Conflict) bool {
		confined = false
		return false
	})
	return confined && len(s.conditions) == 0
}

// Distribute tests making a loop of each run of a loop's statements. Each of cuts is the place of a statement that starts one.
func (a *Analysis) Distribute(l *flow.Loop, cuts []int) *Verdict {
	v := &Verdict{}
	a.checkSeparable(l, v)
	for _, cut := range cuts {
		if shared := a.sharedAcross(l, cut); shared != nil {
			v.refuse("the statements before and after line %d share %s", l.Node.Body().Kids[cut].Line(), shared.Name)
		}
	}
	a.checkRegrouping(l, v, func(to paths, earlier, later *flow.Access) order {
		if slices.ContainsFunc(cuts, func(cut int) bool { return to.statement(later) < cut && cut <= to.statement(earlier) }) {
			return carriedBy(l)
		}
		return never
	})
	return v
}

// checkSeparable makes sure that a loop's header gives the same each time, and that its statements name all the variables that they share.
func (a *Analysis) checkSeparable(l *flow.Loop, v *Verdict) {
	if readsMemory(l.Node.Init()) {
		v.refuse("the loop on line %d takes its start from memory", l.Line())
	}
	for _, phi := range l.Phis {
		if callee := a.calleeUsing(l.Node, phi.Var); callee != "" {
			v.refuse("%s%s changes in the loop on line %d, and is used by %s", globalPrefix(phi.Var), phi.Var.Name, l.Line(), callee)
		}
	}
	for _, statement := range l.Node.Body().Kids {
		if statement.Kind == ast.DeclList && slices.ContainsFunc(statement.Kids, func(decl *ast.Node) bool { return decl.Var.InMemory() }) {
			v.refuse("line %d declares memory that lasts for one iteration", statement.Line())
		}
	}
}

func readsMemory(n *ast.Node) bool {
	return n.Any(func(m *ast.Node) bool { return mayTrap(m) || m.Kind == ast.Name && m.Var.InMemory() })
}

// sharedAcross finds a variable that a loop sets, and that the statements on both sides of a cut use.
func (a *Analysis) sharedAcross(l *flow.Loop, cut int) *ast.Var {
	body := l.Node.Body()
	before, after := body.WithKids(body.Kids[:cut]...), body.WithKids(body.Kids[cut:]...)
	for n := range before.All() {
		if n.Var == nil || !body.Sets(n.Var) || !after.Mentions(n.Var) {
			continue
		}
		ownIndex := n.Kind == ast.Name && before.OnlyAsIndex(n.Var) && after.OnlyAsIndex(n.Var) && !a.UsedAfter(l, n.Var)
		if !ownIndex {
			return n.Var
		}
	}
	return nil
}

// Cuts proposes where to distribute a loop, so that statements whose iterations are independent get loops of their own.
func (a *Analysis) Cuts(l *flow.Loop) (cuts []int) {
	body, v := l.Node.Body(), a.Verdict(l)
	if body.Kind != ast.Block || len(body.Kids) < 2 || len(l.Accesses) > maxRegrouped || v.Independent && len(v.Conditions.Totals()) == 0 {
		return nil
	}
	links := a.carriedLinks(l)
	carries := func(from, to int) bool {
		return slices.ContainsFunc(links, func(link [2]int) bool { return from <= link[0] && link[1] < to })
	}
	starts := []int{0}
	for cut := 1; cut < len(body.Kids); cut++ {
		crossed := slices.ContainsFunc(links, func(link [2]int) bool { return link[0] < cut && cut <= link[1] })
		if a.sharedAcross(l, cut) == nil && (!crossed || a.Distribute(l, []int{cut}).Parallel) {
			starts = append(starts, cut)
		}
	}
	starts = append(starts, len(body.Kids))
	from := 0
	for i := 1; i < len(starts)-1; i++ {
		cut, end := starts[i], starts[i+1]
		// Runs stay together unless that would tie down an independent one.
		if carries(from, end) && (!carries(from, cut) || !carries(cut, end)) {
			cuts, from = append(cuts, cut), cut
		}
	}
	return cuts
}

// carriedLinks lists the pairs of a loop's statements, first and last, between which a dependence crosses iterations.
func (a *Analysis) carriedLinks(l *flow.Loop) (links [][2]int) {
	accesses, to := pathsIn(l)
	a.newSearch(l, carriedBy(l)).conflicts(accesses, func(c Conflict) bool {
		x, y := to.statement(c.Store), to.statement(c.Other)
		links = appendNew(links, [2]int{min(x, y), max(x, y)})
		return true
	})
	for i, statement := range l.Node.Body().Kids {
		if slices.ContainsFunc(l.Phis, func(phi *flow.Value) bool { return statement.Sets(phi.Var) && a.Carried(phi) }) {
			links = append(links, [2]int{i, i})
		}
	}
	return links
}
