package faults

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// division is a loop whose iterations a directive deals out to a team.
type division struct {
	team
	deps.Division
	sharing *flow.Construct
	// lanes is set for a simd loop.
	lanes bool
}

// checkLoop looks for iterations of a loop that collide.
func (k *checker) checkLoop(l *flow.Loop, c *flow.Construct) {
	d := c.Directive
	waitsForNeighbours := d.Arg("ordered") != nil || l.Node.Any(func(n *ast.Node) bool { return n.Kind == ast.Omp && n.Directive.Standalone() })
	if !understood(d) || !d.BindsLoop() || waitsForNeighbours || k.maySynchronise(c) {
		return
	}
	band := []*flow.Loop{l}
	for last := l; len(band) < d.Collapse() && len(last.Children) == 1; band = append(band, last) {
		last = last.Children[0]
	}
	var starts []*flow.Construct
	if fork := c.Within(startsTeam); !d.Shares() {
		starts = append(starts, c)
	} else if fork != nil && fork.Directive.Forks() {
		starts = append(starts, fork)
	}
	if teams := c.Within(func(d *ast.Directive) bool { return d.Has("teams") }); d.Has("distribute") && teams != nil && !slices.Contains(starts, teams) {
		starts = append(starts, teams)
	}
	for _, start := range starts {
		if start.Via != nil || !understood(start.Directive) || d.Shares() && openmp.Alone(start) {
			continue
		}
		v := division{team: team{k, start, start.Directive.Has("teams") && !start.Clauses["num_teams"].IsKnown(1)}, sharing: c, lanes: !d.Shares()}
		v.Band = band
		v.checkScalars()
		if v.readSchedule() {
			v.checkMemory()
		}
	}
}

func startsTeam(d *ast.Directive) bool { return d.Forks() || d.Offloads() }

// readSchedule notes which iterations are kept apart, and reports whether that is known.
func (v *division) readSchedule() (known bool) {
	d := v.sharing.Directive
	switch {
	case v.lanes && d.Arg("safelen") != nil:
		v.Reach, known = ast.Constant(d.Arg("safelen"))
	case d.Arg("schedule") != nil && d.Clause("schedule").Modifier != "guided" && !d.Has("simd"):
		v.Chunk, known = v.sharing.Clauses["schedule"].Constant()
	default:
		return d.Clause("dist_schedule") == nil || d.Has("for")
	}
	return known && len(v.Band) == 1 || v.Chunk == 1
}

// reach says what decides whether an iteration gets to a point.
type reach uint8

const (
	byIndices reach = iota
	byData
	unknownReach
)

func (v *division) reachOf(at flow.Point) (r reach) {
	scope := v.Band[0]
	if _, known := v.lockAt(at); !known || !v.Band[len(v.Band)-1].Encloses(at.Loop) {
		return unknownReach
	}
	for point := at; scope.Encloses(point.Loop); point = point.Loop.Point {
		if point.Guard.Any(func(value *flow.Value) bool { return value.Name == flow.ThreadNumber }) {
			return unknownReach
		} else if !deps.Decidable(point.Guard, scope) || len(point.Loop.Exits) > 0 {
			r = byData
		}
	}
	return r
}

func (v *division) checkScalars() {
	for _, uses := range v.scalarUses(v.sharing) {
		phi := v.Band[0].PhiOf(uses[0].variable)
		// The lanes of a simd loop keep their own temporaries; only a value carried between them goes wrong.
		if phi == nil || v.lanes && !v.Carried(phi) || !v.start.Directive.Has("parallel") && v.copiedPerTeam(phi.Var) {
			continue
		}
		for _, w := range uses {
			if w.store && v.repeats(w, uses) && v.reportWrite(w, phi, uses) {
				break
			}
		}
	}
}

// repeats reports whether two iterations make a write that matters. A flag or a find that only some data sets is taken to be meant.
func (v *division) repeats(w use, uses []use) bool {
	isRead := slices.ContainsFunc(uses, func(u use) bool { return !u.store })
	setsFlag := w.Node.Kind == ast.Assign && w.Node.Op == "" && w.Node.Kids[1].Kind == ast.IntLit
	reached := v.reachOf(w.Point)
	return (reached == byIndices || reached == byData && isRead && !setsFlag) && v.Repeats(v.Band, w.Point)
}

// reportWrite reports a write if no lock covers it and the variable's other uses.
func (v *division) reportWrite(w use, phi *flow.Value, uses []use) bool {
	lock, _ := v.lockAt(w.Point)
	name, line := w.variable.Name, w.Line()
	reducing := w.Construct.Within(func(d *ast.Directive) bool { return d.Lists(w.variable, "reduction") })
	switch {
	case lock == "" && v.lanes:
		v.report(Race, v.sharing, w.Point, v.cure(phi), "the lanes share %s, which carries a value between iterations on line %d", name, line)
		return true
	case lock == "" && reducing != nil && under(reducing.Point, v.start):
		var cure mend
		if op := v.TotalOf(phi); op != "" && v.start.Directive.Has("teams") {
			cure = moving(ast.NewName(w.variable), "reduction", op, nil)
		}
		v.report(
			Race,
			v.start,
			w.Point,
			cure,
			"%s share %s, since the reduction on line %d covers only the work of each",
			v.members(),
			name,
			reducing.Directive.Span.Line(),
		)
		return true
	case lock == "":
		v.report(Race, v.sharing, w.Point, v.cure(phi), "every thread writes the shared variable %s on line %d", name, line)
		v.found[len(v.found)-1].Temporary = !v.Carried(phi)
		return true
	}
	for _, other := range uses {
		held, _ := v.lockAt(other.Point)
		switch {
		case v.reachOf(other.Point) == unknownReach:
		case held == "" && lock == orderedLock:
			v.report(
				Race,
				v.sharing,
				w.Point,
				nil,
				"%s is written in the ordered block on line %d, but %s outside it on line %d",
				name,
				line,
				other.verb(),
				other.Line(),
			)
			return true
		case held != "" && !v.exclude(lock, held):
			v.report(Race, v.sharing, w.Point, nil, "%s is written on line %d and %s on line %d, %s", name, line, other.verb(), other.Line(), v.whyNotExcluded())
			return true
		}
	}
	return false
}

func (t *team) members() string {
	if t.acrossTeams {
		return "the teams"
	}
	return "the threads"
}

func (t *team) whyNotExcluded() string {
	if t.acrossTeams {
		return "and a critical section does not hold up other teams"
	}
	return "in critical sections of different names"
}

// cure is the clause that gives a shared variable the meaning that it has without the directive, or nil.
func (v *division) cure(phi *flow.Value) mend {
	d, item := v.sharing.Directive, ast.NewName(phi.Var)
	if !v.Band[0].Before.Sees(phi.Var) || d.Has("distribute") && v.sharing != v.start {
		return nil
	}
	switch op, step := v.TotalOf(phi), v.LinearStep(phi); {
	case op != "":
		return moving(item, "reduction", op, nil)
	case step != nil && v.Carried(phi) && len(v.Band) == 1 && !d.Has("distribute"):
		return moving(item, "linear", "", step)
	case !v.Carried(phi) && !v.UsedAfter(v.Band[0], phi.Var):
		return moving(item, "private", "", nil)
	}
	return nil
}

func (v *division) checkMemory() {
	l := v.Band[0]
	accesses := slices.DeleteFunc(slices.Clone(l.Accesses), func(access *flow.Access) bool {
		if access.Volatile || v.private(access.Address, access.Construct) || !v.plainAddress(access.Address, access.Point) {
			return true
		}
		// Data may keep other accesses apart, as the colours of a red-black sweep do.
		reached := v.reachOf(access.Point)
		return reached == unknownReach || reached == byData && !v.IsUpdate(l, access)
	})
	for _, c := range v.Races(v.Division, accesses, v.concurrent) {
		v.report(Race, v.sharing, c.Store.Point, nil, "%s", c.Certainly())
	}
}

// concurrent reports whether an earlier iteration's access may come after a later one's, or at the same time.
func (v *division) concurrent(earlier, later *flow.Access) bool {
	first, _ := v.lockAt(earlier.Point)
	second, _ := v.lockAt(later.Point)
	switch {
	case (v.reachOf(earlier.Point) == byData || v.reachOf(later.Point) == byData) && (earlier.Guard != later.Guard || earlier.Address != later.Address):
		return false
	case v.lanes:
		// Lanes read before they write, so only a value that must flow forward is sure to go wrong.
		return first+second == "" && earlier.Store && !later.Store && earlier.Order >= later.Order
	case first != "" && second != "":
		return !v.exclude(first, second)
	}
	for _, block := range v.Constructs {
		if block.Directive.Name() == "ordered" && under(block.Point, v.sharing) {
			// An iteration's block starts once the blocks of all earlier ones have ended.
			return earlier.Order > block.Order && first == "" || later.Order < block.Order
		}
	}
	// A read beside locked writes is most often a deliberate first look.
	return earlier.Store && first == "" || later.Store && second == ""
}

// plainAddress reports whether every thread computes an address from the same root and from indices alone.
func (v *division) plainAddress(address *flow.Value, at flow.Point) bool {
	scope, root := v.Band[0], address.Root()
	for part := address; part != root; part = part.Args[0] {
		if part.Op != flow.Offset && part.Op != flow.Member || part.Op == flow.Offset && !deps.Decidable(part.Args[1], scope) {
			return false
		}
	}
	if root.Op == flow.Load {
		return v.plainAddress(root.Args[0], at) && (v.lanes || !v.private(root.Args[0], at.Construct))
	}
	return !root.VariesIn(scope) && (v.start == v.sharing || v.uniform(root, at))
}
