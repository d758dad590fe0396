package faults

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// What follows is about a region that every thread runs: its statements collide unless a barrier comes between them.

// actor is who makes a use. The zero value is every thread.
type actor struct {
	// binder is the loop or single directive that picks the thread.
	binder *flow.Construct
	// thread is the test of the thread's number, or the master's directive, that lets only one through; others is set if it is negated.
	thread   int64
	numbered bool
	others   bool
}

type act struct {
	use
	actor
	lock string
	// conditional is set if it is under a test that every thread answers alike.
	conditional bool
}

// maxActs bounds the uses of one variable or array that are compared in pairs.
const maxActs = 100

func (k *checker) checkTeam(fork *flow.Construct) {
	if openmp.Alone(fork) || k.maySynchronise(fork) || fork.Directive.Has("sections") || fork.Directive.Has("master") || fork.Directive.Has("masked") {
		return
	}
	t := &team{k, fork, fork.Directive.Has("teams")}
	if t.deals() {
		return
	}
	spins := t.spins()
	for _, uses := range slices.Concat(t.scalarUses(fork), t.memoryUses()) {
		acts := t.actsOf(uses)
		if v := uses[0].variable; v != nil && t.copiedPerTeam(v) {
			continue
		}
		if !t.checkAlone(acts) && !spins && len(acts) <= maxActs {
			t.checkPairs(acts)
		}
	}
}

// spins reports whether threads may wait for each other by watching a flag.
func (t *team) spins() bool {
	return slices.ContainsFunc(t.Constructs, func(c *flow.Construct) bool {
		d := c.Directive
		signals := d.Has("critical") || d.Has("atomic") || d.Has("flush")
		return under(c.Point, t.start) && (signals && c.Loop != t.start.Loop && !c.Loop.Counted() || d.Has("cancel") || d.Has("taskwait"))
	}) || slices.ContainsFunc(t.Loops[1:], func(l *flow.Loop) bool { return under(l.Point, t.start) && l.Trips == nil && len(l.Children) == 0 })
}

// memoryUses lists the uses of each shared array that is written.
func (t *team) memoryUses() (lists [][]use) {
	places := map[*flow.Value]int{}
	for _, access := range t.Accesses {
		root := access.Address.Root()
		if !under(access.Point, t.start) || access.Volatile || t.private(root, access.Construct) || !t.uniform(access.Address, access.Point) {
			continue
		}
		if _, listed := places[root]; !listed {
			places[root], lists = len(lists), append(lists, nil)
		}
		lists[places[root]] = append(lists[places[root]], use{Point: access.Point, access: access, store: access.Store})
	}
	return lists
}

// actsOf keeps the uses whose actors are known.
func (t *team) actsOf(uses []use) (acts []act) {
	for _, u := range uses {
		a := act{use: u, actor: actor{binder: t.binderOf(u.Point)}}
		lock, known := t.lockAt(u.Point)
		if u.Node.Kind == ast.Omp {
			lock = atomicLock // a reduction ends so
		}
		if a.lock = lock; known && t.readGuards(&a) {
			acts = append(acts, a)
		}
	}
	return acts
}

// binderOf is the outermost directive over a point that divides work among the team itself, or nil.
func (t *team) binderOf(at flow.Point) (binder *flow.Construct) {
	for c := at.Construct; c != t.start; c = c.Construct {
		if c == nil {
			return nil
		}
		switch d := c.Directive; {
		case d.Has("distribute"), d.Has("loop") && !d.Forks():
			binder = c
		case d.Forks():
			binder = nil
		case d.Shares() || d.Has("single") || d.Has("master") || d.Has("masked"):
			binder = c
		}
	}
	return binder
}

// readGuards notes the tests that an act is under, and reports whether it is known who passes them.
func (t *team) readGuards(a *act) bool {
	if a.binder != nil && (a.binder.Directive.Has("master") || a.binder.Directive.Has("masked")) {
		a.actor = actor{numbered: true}
	}
	for point := a.Point; ; point = point.Loop.Point {
		for _, test := range flow.Conjuncts(point.Guard) {
			if point.Loop == t.start.Loop && slices.Contains(flow.Conjuncts(t.start.Guard), test) {
				continue
			}
			if picked, picks := pickedBy(test); picks && a.actor == (actor{}) {
				a.actor = picked
			} else if t.uniform(test, a.Point) {
				a.conditional = true
			} else {
				return false
			}
		}
		if point.Loop == t.start.Loop {
			return true
		}
		l := point.Loop
		// A loop that each thread starts at a place of its own has been divided by hand.
		byHand := l.Counted() && slices.ContainsFunc(l.Phis, func(phi *flow.Value) bool { return phi.Step != nil && !t.uniform(phi.Args[0], a.Point) })
		if !byHand && !t.uniform(l.Cond, a.Point) || len(l.Exits) > 0 && l.Trips == nil {
			return false
		}
		a.conditional = a.conditional || byHand
	}
}

// pickedBy reads a comparison of the thread's number with a constant.
func pickedBy(test *flow.Value) (a actor, picks bool) {
	if test.Op == flow.Not {
		test, a.others = test.Args[0], true
	}
	for i, side := range test.Args {
		if test.Op == flow.Equal && side.Name == flow.ThreadNumber {
			a.thread, a.numbered = test.Args[1-i].Constant()
		}
	}
	return a, a.numbered
}

// checkAlone reports a write that every thread makes.
func (t *team) checkAlone(acts []act) bool {
	for _, a := range acts {
		unlocked := a.lock == "" || !t.exclude(a.lock, a.lock)
		isRead := slices.ContainsFunc(acts, func(other act) bool { return !other.store })
		// Threads that only store one value, such as the team's size, do so on purpose.
		if !a.store || a.actor != (actor{}) || !unlocked || a.Guard.Is(0) || !isRead {
			continue
		}
		var cure mend
		if v := a.variable; v != nil && a.Via == nil && t.isScratch(v) {
			cure = moving(ast.NewName(v), "private", "", nil)
		}
		t.report(Race, t.start, a.Point, cure, "%s all write the shared %s on line %d", t.members(), a.use, a.Line())
		return true
	}
	return false
}

// isScratch reports whether a variable is only the index of loops in the region.
func (t *team) isScratch(v *ast.Var) bool {
	return t.start.Node.OnlyAsIndex(v) && !slices.ContainsFunc(t.Loops[1:], func(l *flow.Loop) bool {
		return l.Parent() == t.start.Loop && under(l.Point, t.start) && t.UsedAfter(l, v)
	})
}

func (t *team) checkPairs(acts []act) {
	slices.SortStableFunc(acts, func(a, b act) int { return a.Order - b.Order })
	for i, x := range acts {
		for _, y := range acts[i+1:] {
			if t.mayCollide(x, y) && t.reportPair(x, y) {
				return
			}
		}
	}
}

func (t *team) mayCollide(x, y act) bool {
	oneActor := x.actor == y.actor && x.actor != actor{}
	locked := x.lock != "" && y.lock != "" && t.exclude(x.lock, y.lock)
	// A read beside locked writes is most often a deliberate first look.
	looks := x.lock != "" && x.store && !y.store && x.binder == nil || y.lock != "" && y.store && !x.store && y.binder == nil
	return (x.store || y.store) && !oneActor && !locked && !looks && !x.conditional && !y.conditional
}

// reportPair takes two acts in the order of the text.
func (t *team) reportPair(x, y act) bool {
	if t.separated(x, y) {
		if !t.comesRound(x, y) {
			return false
		}
		x, y = y, x
	}
	if x.access != nil && !t.meet(x, y) {
		return false
	}
	blamed, cure := t.start, mend(nil)
	if x.binder != nil && x.binder.Directive.Clause("nowait") != nil {
		blamed, cure = x.binder, dropping("nowait")
	}
	t.report(Race, blamed, x.Point, cure, "%s is %s on line %d, and %s by another thread on line %d, with no barrier between",
		x.use, x.verb(), x.Line(), y.verb(), y.Line())
	return true
}

// barriers lists where the team waits: before a point whose Order is greater.
func (t *team) barriers() (list []*flow.Construct) {
	for _, c := range t.Constructs {
		d := c.Directive
		waits := d.Has("barrier") || (d.Has("for") || d.Has("single") || d.Has("sections") || d.Has("loop") || d.Has("scope")) && d.Clause("nowait") == nil
		if waits && !d.Forks() && c.Construct.Within(startsTeam) == t.start {
			list = append(list, c)
		}
	}
	return list
}

func (t *team) separated(x, y act) bool {
	return slices.ContainsFunc(t.barriers(), func(c *flow.Construct) bool { return c.EndOrder >= x.Order && c.EndOrder < y.Order })
}

// comesRound reports whether the later act runs on into the earlier one, in the next iteration of a loop round both.
func (t *team) comesRound(x, y act) bool {
	around := commonLoop(x.Loop, y.Loop)
	if around == t.start.Loop || x.access != nil && (t.moves(x.access, around) || t.moves(y.access, around)) {
		return false
	}
	return !slices.ContainsFunc(t.barriers(), func(c *flow.Construct) bool {
		return around.Encloses(c.Loop) && (c.EndOrder >= y.Order || c.EndOrder < x.Order)
	})
}

// moves reports whether a loop round an access may change the elements that it reaches.
func (t *team) moves(access *flow.Access, l *flow.Loop) bool {
	return slices.ContainsFunc((&flow.Algebra{ExpandFrom: 1, Resolve: true}).Of(access.Address).Atoms(), func(atom poly.Atom) bool {
		v := t.Value(int32(atom))
		return v.VariesIn(l) && (v.Op != flow.Counter || v.Loop == l)
	})
}

func commonLoop(x, y *flow.Loop) *flow.Loop {
	for !x.Encloses(y) {
		x = x.Parent()
	}
	return x
}

// meet reports whether two threads do reach one element.
func (t *team) meet(x, y act) bool {
	first, second := t.dividedBy(x.binder), t.dividedBy(y.binder)
	if first == nil || second == nil || !dealtAlike(x.binder.Directive, y.binder.Directive) {
		return t.Meet(x.access, y.access, nil, nil)
	}
	// Equal loops under one static schedule give each thread the same iterations.
	algebra := flow.Algebra{Resolve: true}
	if first.Trips == nil || second.Trips == nil || x.binder.Directive.Collapse() > 1 || y.binder.Directive.Collapse() > 1 {
		return false
	}
	return algebra.Of(first.Trips).Equal(algebra.Of(second.Trips)) && t.Meet(x.access, y.access, first, second)
}

func (t *team) dividedBy(c *flow.Construct) *flow.Loop {
	if at := slices.IndexFunc(t.Loops, func(l *flow.Loop) bool { return c != nil && slices.Contains(l.Directives(), c) }); at >= 0 && c.Directive.Shares() {
		return t.Loops[at]
	}
	return nil
}

// dealtAlike takes teams to be dealt their iterations as they are in practice, though OpenMP does not promise it.
func dealtAlike(x, y *ast.Directive) bool {
	first, second := x.Clause("schedule"), y.Clause("schedule")
	return x.Has("distribute") || x.Has("loop") || x.Clause("order") != nil ||
		first != nil && second != nil && first.Modifier == "static" && first.String() == second.String()
}
