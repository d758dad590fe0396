package faults

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// team is the threads, teams or lanes that a directive starts.
type team struct {
	*checker
	start *flow.Construct
	// acrossTeams is set if some of them are teams, which no critical section holds up.
	acrossTeams bool
}

// use is a read or write of a scalar variable, or else of memory.
type use struct {
	flow.Point
	variable *ast.Var
	access   *flow.Access
	store    bool
}

func (u use) String() string {
	if u.variable != nil {
		return u.variable.Name
	}
	return deps.Describe(u.access)
}

func (u use) verb() string {
	if u.store {
		return "written"
	}
	return "read"
}

// scalarUses lists, for each shared variable that is written under a directive, its writes and then its reads.
// A reduction among the same threads is a write, at its directive.
func (t *team) scalarUses(c *flow.Construct) (lists [][]use) {
	add := func(w flow.Use, store bool) {
		at := slices.IndexFunc(lists, func(uses []use) bool { return uses[0].variable == w.Var })
		outside := w.Point
		if w.Node.Kind == ast.Omp {
			outside.Construct = w.Construct.Construct
		}
		if at < 0 && !store || !under(w.Point, c) || w.Var.Type.Volatile || !openmp.Shared(w.Var, outside, t.start) {
			return
		}
		if at < 0 {
			at, lists = len(lists), append(lists, nil)
		}
		lists[at] = append(lists[at], use{Point: w.Point, variable: w.Var, store: store})
	}
	for _, w := range t.Writes {
		add(w, true)
	}
	for _, inner := range t.Constructs {
		for _, clause := range inner.Directive.Clauses {
			for _, item := range clause.Args {
				if clause.Name == "reduction" && item.Kind == ast.Name && inner != c && inner.Directive.Name() == "for" && inner.Construct.Within(startsTeam) == c {
					combining := inner.Point
					combining.Construct = inner
					add(flow.Use{Point: combining, Var: item.Var}, true)
				}
			}
		}
	}
	for _, r := range t.Reads {
		add(r, false)
	}
	return lists
}

// copiedPerTeam reports whether a target region gives a scalar to teams of one thread each by value, as compilers do.
func (t *team) copiedPerTeam(v *ast.Var) bool {
	target := t.start.Within((*ast.Directive).Offloads)
	return t.acrossTeams && target != nil && openmp.StaysOnDevice(target, v) && !target.Directive.Lists(v, "map")
}

// The locks besides critical sections, which go by their names.
const (
	atomicLock  = "atomic"
	orderedLock = "ordered"
)

// lockAt names what keeps others from a point. It is not known under a task, or any directive that is not understood.
func (t *team) lockAt(at flow.Point) (lock string, known bool) {
	for c := at.Construct; c != nil && c != t.start; c = c.Construct {
		switch d := c.Directive; {
		case d.Has("atomic"):
			lock = atomicLock
		case d.Name() == "ordered":
			lock = orderedLock
		case d.Has("critical") && lock != "":
			return "", false
		case d.Has("critical"):
			lock = d.String()
		case !understood(d) || d.Has("target") || d.Has("taskloop") || d.Has("sections"):
			return "", false
		case !d.Forks() && !d.BindsLoop() && d.Name() != "single" && d.Name() != "master" && d.Name() != "masked":
			return "", false
		}
	}
	return lock, true
}

// exclude reports whether two locks keep their holders apart.
func (t *team) exclude(x, y string) bool {
	isCritical := func(lock string) bool { return lock != atomicLock && lock != orderedLock }
	if isCritical(x) && isCritical(y) {
		return x == y && !t.acrossTeams
	}
	return true
}

// maySynchronise reports whether the code under a directive may wait for other threads in a way that is not followed.
func (k *checker) maySynchronise(c *flow.Construct) bool {
	return slices.ContainsFunc(k.Calls, func(call *flow.Call) bool {
		locks := call.Library == nil && call.Hazard != "" || call.Library != nil && call.Library.Name == "omp_set_lock"
		return locks && under(call.Point, c)
	})
}

// private reports whether each thread has its own of the memory that an address lies in.
func (t *team) private(address *flow.Value, at *flow.Construct) bool {
	root := address.Root()
	if root.Var == nil {
		return root.Op == flow.Object && t.madeInside(root)
	}
	copied := at.Within(func(d *ast.Directive) bool { return d.Lists(root.Var, "reduction", "private") }) != nil
	return copied || root.Op == flow.Object && (!openmp.Shared(root.Var, flow.Point{Construct: at}, t.start) || t.ofCallee(root.Var))
}

func (t *team) ofCallee(v *ast.Var) bool {
	return !v.Lasting() && !t.Function.Def.Span.Contains(v.Span)
}

func (t *team) madeInside(allocation *flow.Value) bool {
	return len(allocation.Targets) == 0 || slices.ContainsFunc(t.Calls, func(call *flow.Call) bool {
		return t.Aliases.Site(call.Node).Overlaps(allocation.Targets) && under(call.Point, t.start)
	})
}

// uniform reports whether every thread that is in the same iterations has the same value, as far as the values show.
func (t *team) uniform(value *flow.Value, at flow.Point) bool {
	return !value.Any(func(v *flow.Value) bool {
		switch v.Op {
		case flow.Input:
			isUnset := v.Var != nil && v.Var.Storage == ast.Local && v.Type.Class == flow.Address
			return v.Name == flow.ThreadNumber || v.Var != nil && v.Var.ThreadPrivate || isUnset && t.start.Node.Span.Contains(v.Var.Span) || t.resultInside(v)
		case flow.Load:
			return t.private(v.Args[0], at.Construct)
		case flow.ExitValue, flow.ExitCount:
			return under(v.Loop.Point, t.start) && v.Loop.Construct.Within((*ast.Directive).Shares) != nil &&
				!v.Loop.Construct.Within((*ast.Directive).Shares).Node.Span.Contains(at.Node.Span)
		}
		return false
	})
}

// resultInside reports whether a value may be what a call under the team's directive returned.
func (t *team) resultInside(v *flow.Value) bool {
	return v.Var == nil && v.Name == "" && v.ID >= t.start.FirstID
}

// deals reports whether some threads set their own variables where others do not, as in taking a ticket. The values do not show that.
func (t *team) deals() bool {
	return slices.ContainsFunc(t.Writes, func(w flow.Use) bool {
		c := w.Construct.Within(func(d *ast.Directive) bool { return !d.Forks() && !d.BindsLoop() })
		if c == nil || !under(c.Point, t.start) || openmp.Shared(w.Var, w.Point, t.start) {
			return false
		}
		return slices.ContainsFunc(t.Reads, func(r flow.Use) bool { return r.Var == w.Var && under(r.Point, t.start) && !under(r.Point, c) })
	})
}
