package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// relation is how the memory at two roots is related.
type relation struct {
	kind relationKind
	// why is the trouble if they are tangled.
	why string
	// conditions is what the kind rests on, in an exact program.
	conditions []Condition
}

type relationKind uint8

const (
	apart relationKind = iota
	same
	// rows are loaded from one array of pointers: the same memory exactly when loaded from the same place.
	rows
	tangled
)

// fresh reports whether a root is made anew in each iteration of l.
func fresh(root *flow.Value, l *flow.Loop) bool {
	return root.Op == flow.Object && root.Loop.Depth > 0 && l.Encloses(root.Loop)
}

// relate compares two roots as they are in different iterations of scope.
func (a *Analysis) relate(x, y *flow.Value, scope *flow.Loop) relation {
	return a.relateRoots(x.Root(), y.Root(), scope, map[[2]*flow.Value]bool{})
}

func isChoice(root *flow.Value) bool {
	return root.Op == flow.Phi || root.Op == flow.ExitValue || root.Op == flow.Select
}

// loadOf looks through the conversion that makes a member of unknown type a pointer.
func loadOf(root *flow.Value) *flow.Value {
	if root.Op == flow.Convert {
		root = root.Args[0]
	}
	if root.Op != flow.Load {
		return nil
	}
	return root
}

func (a *Analysis) relateRoots(x, y *flow.Value, scope *flow.Loop, assumed map[[2]*flow.Value]bool) relation {
	switch {
	case x.Op == flow.Const || y.Op == flow.Const:
		return relation{kind: apart}
	case x == y && (scope == nil || !x.VariesIn(scope)):
		return relation{kind: same}
	case isChoice(x) || isChoice(y):
		return a.relateChoices(x, y, scope, assumed)
	case a.ownerOf(x) != nil && a.ownerOf(y) != nil:
		return a.relateBlocks(x, y, scope)
	case a.liesOutside(x, y) || a.liesOutside(y, x):
		return relation{kind: apart}
	case loadOf(x) != nil && loadOf(y) != nil:
		if r, related := a.relateLoads(loadOf(x), loadOf(y), scope); related {
			return r
		}
	}
	return a.relateLeaves(x, y)
}

// relateChoices handles pointers that are swapped or chosen. Two that change
// together are apart if they start apart and stay so.
func (a *Analysis) relateChoices(x, y *flow.Value, scope *flow.Loop, assumed map[[2]*flow.Value]bool) relation {
	if assumed[[2]*flow.Value{x, y}] {
		return relation{kind: apart}
	}
	assumed[[2]*flow.Value{x, y}], assumed[[2]*flow.Value{y, x}] = true, true
	var pairs [][2]*flow.Value
	steady := scope == nil || !x.VariesIn(scope) && !y.VariesIn(scope)
	together := x.Op == y.Op && len(x.Args) == len(y.Args) && (x.Op == flow.Select && x.Args[0] == y.Args[0] || x.Op != flow.Select && x.Loop == y.Loop)
	if steady && together {
		for i := range x.Args {
			if i > 0 || x.Op != flow.Select {
				pairs = append(pairs, [2]*flow.Value{x.Args[i].Root(), y.Args[i].Root()})
			}
		}
	} else {
		for _, first := range x.Origins() {
			for _, second := range y.Origins() {
				pairs = append(pairs, [2]*flow.Value{first, second})
			}
		}
	}
	result := relation{kind: apart}
	for _, pair := range pairs {
		r := a.relateRoots(pair[0], pair[1], nil, assumed)
		if r.kind != apart {
			return mayOverlap(x, y, "")
		}
		result.conditions = append(result.conditions, r.conditions...)
	}
	return result
}

func mayOverlap(x, y *flow.Value, because string) relation {
	if x.Label() == y.Label() {
		return relation{kind: tangled, why: x.Label() + " may point to the same memory in different iterations" + because}
	}
	return relation{kind: tangled, why: fmt.Sprintf("%s and %s may point into the same memory%s", x.Label(), y.Label(), because)}
}

// relateLoads handles two pointers that are read from the same array or member.
func (a *Analysis) relateLoads(x, y *flow.Value, scope *flow.Loop) (relation, bool) {
	from, other := x.Args[0], y.Args[0]
	// Two pointers that never change can be compared when the loops start.
	if a.Exact() && x != y && from != other && !x.VariesIn(a.Loops[1]) && !y.VariesIn(a.Loops[1]) {
		return relation{}, false
	}
	if !a.Exact() && from.Varies|other.Varies == 0 && a.arePieces(x, y) {
		return relation{}, false
	}
	parents := a.relate(from, other, scope)
	if parents.kind == apart || !a.Places(from).Overlaps(a.Places(other)) {
		return relation{}, false
	}
	switch {
	case parents.kind == tangled || x.Version != y.Version:
		return mayOverlap(x, y, ""), true
	case from == other && parents.kind == same && (scope == nil || !from.VariesIn(scope)):
		return relation{kind: same}, true
	case !a.Exact() && a.Aliases.RowsMayRepeat(a.Places(from)) && !a.statedDistinct(from.Root(), from.Root()):
		return relation{kind: tangled, why: "this file fills " + from.Label() + " with pointers that may overlap"}, true
	case !a.Exact():
		return relation{kind: rows}, true
	}
	distinct := Condition{Kind: DistinctRows, Text: "the rows of " + from.Label() + " are distinct", Roots: []*flow.Value{x}}
	return relation{kind: rows, conditions: append(parents.conditions, distinct)}, true
}

// statedDistinct reports whether a comment anywhere in the function says that two roots do not overlap.
func (a *Analysis) statedDistinct(x, y *flow.Value) bool {
	return slices.ContainsFunc(a.Function.Distinct, func(note ast.DistinctNote) bool {
		return note.Covers(x.Label()) && note.Covers(y.Label())
	})
}

func (a *Analysis) relateLeaves(x, y *flow.Value) relation {
	if y.Op == flow.Object {
		x, y = y, x
	}
	switch {
	case x == y:
		return mayOverlap(x, y, "")
	case x.Op == flow.Object && (y.Op == flow.Object || len(x.Targets) == 0):
		return relation{kind: apart}
	case a.Exact() && x.Op == flow.Object && !a.Inherited(x) && a.heldOnEntry(y):
		return relation{kind: apart}
	case a.Exact():
		return relation{kind: apart, conditions: []Condition{disjoint(x, y)}}
	}
	return a.relateAsTheFileShows(x, y)
}

// heldOnEntry reports whether a root is what a variable held before a detailed program's statements.
func (a *Analysis) heldOnEntry(root *flow.Value) bool {
	return root.Op == flow.Input && root.Var != nil && root.Varies == 0
}

// relateAsTheFileShows takes two roots for distinct unless the file's own code may make them overlap.
func (a *Analysis) relateAsTheFileShows(x, y *flow.Value) relation {
	local := x.Op == flow.Object && (x.Var == nil || !x.Var.Lasting())
	onEntry := func(v *flow.Value) bool {
		return v.Op == flow.Input && v.Var != nil && v.Var.Storage != ast.Local && v.Varies == 0
	}
	isParam := func(v *flow.Value) bool { return onEntry(v) && v.Var.Storage == ast.Param }
	restricted := func(v, other *flow.Value) bool {
		return onEntry(v) && v.Var.Type.Restrict && (onEntry(other) || other.Op == flow.Object)
	}
	switch {
	case local && onEntry(y), restricted(x, y), restricted(y, x), x.Label() != y.Label() && a.statedDistinct(x, y):
	case len(x.Targets) == 0 || len(y.Targets) == 0 || a.Aliases.Tangled:
		return mayOverlap(x, y, "")
	case !x.Targets.Overlaps(y.Targets), a.arePieces(x, y):
	case !isParam(x) || !isParam(y):
		return mayOverlap(x, y, "")
	default:
		if call := a.callers.overlap(x.Var, y.Var); call != "" {
			return mayOverlap(x, y, ": "+call)
		}
	}
	return relation{kind: apart}
}

// arePieces takes two members that point into a block which is cut up for different pieces of it.
func (a *Analysis) arePieces(x, y *flow.Value) bool {
	isMember := func(v *flow.Value) bool { return v.Op == flow.Load && v.Args[0].Op == flow.Member }
	return isMember(x) && isMember(y) && x.Args[0] != y.Args[0] && a.Aliases.Carved(x.Targets, y.Targets)
}

// mayBeOneArray is MayOverlap for arguments. It takes pointers that are some size apart for the starts of different arrays.
func (a *Analysis) mayBeOneArray(x, y *flow.Value) bool {
	algebra := flow.Algebra{Resolve: true}
	if x.Root() == y.Root() {
		bytes, constant := algebra.Of(x).Minus(algebra.Of(y)).Constant()
		return constant && max(bytes, -bytes) <= 8*alias.Near
	}
	for _, pair := range [][2]*flow.Value{{x, y}, {y, x}} {
		if choice := pair[0]; choice.Op == flow.Select {
			return a.mayBeOneArray(choice.Args[1], pair[1]) || a.mayBeOneArray(choice.Args[2], pair[1])
		}
	}
	return a.MayOverlap(x, y)
}

// Apart reports whether two pointers of an optimistic program are taken to lead to different arrays.
func (a *Analysis) Apart(x, y *flow.Value) bool { return a.relate(x, y, nil).kind == apart }

// MayOverlap reports whether two pointers of the program, at one moment, may reach the same memory.
func (a *Analysis) MayOverlap(x, y *flow.Value) bool {
	r := a.relate(x, y, nil)
	if r.kind != rows {
		return r.kind != apart
	}
	algebra := flow.Algebra{Resolve: true}
	distance, constant := algebra.Of(loadOf(x.Root()).Args[0]).Minus(algebra.Of(loadOf(y.Root()).Args[0])).Constant()
	return !constant || distance == 0
}
