// Package alias finds, for a whole file, which memory each pointer may reach.
//
// It is an inclusion-based analysis that tells members apart. A pointer that
// comes from outside the file gets memory of its own, which is the assumption
// that distinct parameters, members and globals do not overlap; so two pointers
// share a place here only if the file's own code lets them.
// That makes it an estimate, and evidence against a change, but never a proof.
package alias

import (
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Object is a variable, an allocation, or memory outside the file.
type Object struct {
	// Lasting is set if a function in another file could reach the object by name.
	Lasting bool
	depth   int
	// via is the place that points to memory outside the file.
	via Place
}

// Place is an object, or one member wherever it occurs in the object.
type Place struct {
	Object *Object
	Member string
	// Container, unless it is "", names the member that is a container and holds this one.
	Container string
}

// Overlaps reports whether two places may share a byte.
func (p Place) Overlaps(q Place) bool {
	return p.Object == q.Object && mayBeOne(p.Member, q.Member) && mayBeOne(p.Container, q.Container)
}

func mayBeOne(name, other string) bool {
	return name == other || name == "" || other == ""
}

// Analysis holds what is known of one file. It is safe for concurrent use.
type Analysis struct {
	mutex     sync.Mutex // guards the objects, which are made on demand
	variables map[*ast.Var]Set
	sites     map[*ast.Node]Set
	outside   map[Place]Set

	stored     map[Place]Set
	copiedFrom map[*Object]origins
	results    map[*ast.Function]Set
	sharedRows map[*Object]bool
	carved     map[*Object]bool
	changed    bool
	// following is set while the moves are followed, which may take up to budget steps of work.
	following    bool
	work, budget int
	// everything, if it is set, is the one place that stands for all memory.
	everything Set
	// Tangled is set if the analysis gave up, so that any two pointers may overlap.
	Tangled bool
}

const (
	maxRounds = 24
	// The places that are copied from one set to another are bounded by these.
	leastBudget, budgetPerMove = 300_000, 200
	// maxTargets keeps a helper with thousands of callers from making the work quadratic.
	maxTargets = 2000
	// maxDepth folds the links of lists and trees into one object.
	maxDepth = 4
)

// Analyse studies a file's declarations and functions.
func Analyse(globals []*ast.Node, functions []*ast.Function) *Analysis {
	a := &Analysis{
		variables: map[*ast.Var]Set{}, sites: map[*ast.Node]Set{}, outside: map[Place]Set{}, stored: map[Place]Set{},
		copiedFrom: map[*Object]origins{}, results: map[*ast.Function]Set{}, sharedRows: map[*Object]bool{}, carved: map[*Object]bool{},
	}
	type statement struct {
		node *ast.Node
		in   *ast.Function
	}
	var moves []statement
	for _, decl := range globals {
		moves = append(moves, statement{node: decl})
	}
	for _, fn := range functions {
		for n := range fn.Def.All() {
			if n.Kind == ast.Call || n.Kind == ast.Return || n.Kind == ast.Unread || (n.Kind == ast.Assign || n.Kind == ast.Decl) && mayPoint(n.Type) {
				moves = append(moves, statement{n, fn})
			}
		}
	}
	a.changed, a.following, a.budget = true, true, leastBudget+budgetPerMove*len(moves)
	for round := 0; a.changed && !a.Tangled; round++ {
		a.changed, a.Tangled = false, round == maxRounds
		for _, m := range moves {
			if a.spend(1) {
				a.follow(m.node, m.in)
			}
		}
	}
	a.following = false
	if a.Tangled {
		a.everything = Set{{Object: &Object{Lasting: true, depth: maxDepth}}}
		a.sharedRows[a.everything[0].Object], a.results = true, nil
	}
	return a
}

func mayPoint(t *ast.Type) bool { return t.Kind == ast.Unknown || t.HoldsPointer() }

// Variable is a variable's own storage.
func (a *Analysis) Variable(v *ast.Var) Set {
	return objectFor(a, a.variables, v, Object{Lasting: v.Lasting()})
}

// Site is the memory that one call in the text may return.
func (a *Analysis) Site(call *ast.Node) Set { return objectFor(a, a.sites, call, Object{}) }

func objectFor[K comparable](a *Analysis, objects map[K]Set, key K, fresh Object) Set {
	if a.everything != nil {
		return a.everything
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if objects[key] == nil {
		made := fresh
		objects[key] = Set{{Object: &made}}
	}
	return objects[key]
}

// Contents is where the pointers held in some places may point.
func (a *Analysis) Contents(places Set) Set {
	if a.everything != nil && len(places) > 0 {
		return a.everything
	}
	var targets Gatherer
	seen := 0
	add := func(more Set) {
		targets.Add(more...)
		seen += len(more)
	}
	for _, p := range places {
		for _, holder := range append([]*Object{p.Object}, a.copiedFrom[p.Object].Objects...) {
			held := Place{holder, p.Member, p.Container}
			add(a.stored[held])
			add(a.stored[Place{Object: holder}])
			if link := held.link(); link != nil {
				add(Set{{Object: link}})
			} else {
				add(objectFor(a, a.outside, held, Object{Lasting: holder.Lasting, depth: holder.depth + 1, via: held}))
			}
		}
		if len(targets.Set) > 4*maxTargets || a.following && !a.spend(seen) {
			break
		}
		seen = 0
	}
	return targets.Set
}

// spend counts work, and reports whether the analysis may go on.
func (a *Analysis) spend(work int) bool {
	a.work += work
	a.Tangled = a.Tangled || a.work > a.budget
	return !a.Tangled
}

// link finds the object that stands for what p points to, if p is a link of a list or tree: one that has been followed before.
func (p Place) link() *Object {
	if p.Object.depth >= maxDepth {
		return p.Object
	}
	for o := p.Object; o != nil && p.Member != ""; o = o.via.Object {
		if o.via.Member == p.Member && p.Member != ownedBlock {
			return o
		}
	}
	return nil
}

// RowsMayRepeat reports whether the file fills an array of pointers in a way that may make its rows overlap.
func (a *Analysis) RowsMayRepeat(array Set) bool {
	return slices.ContainsFunc(array, func(p Place) bool { return a.sharedRows[p.Object] })
}

// Places is the memory that an lvalue may name.
func (a *Analysis) Places(n *ast.Node) Set {
	switch n.Kind {
	case ast.Name:
		return a.Variable(n.Var)
	case ast.Index, ast.Deref:
		return a.Targets(n.Kids[0])
	case ast.Member:
		if n.Op == "->" {
			return a.Targets(n.Kids[0]).Member(n.Field)
		}
		return a.Places(n.Kids[0]).Member(n.Field)
	}
	return a.Targets(n) // a record that is a value, not an lvalue
}

// Targets is where a pointer expression may point. For a record, it is where the record is.
func (a *Analysis) Targets(n *ast.Node) Set {
	switch n.Kind {
	case ast.Name, ast.Index, ast.Deref, ast.Member:
		if n.Type.Aggregate() {
			return a.Places(n)
		} else if mayPoint(n.Type) {
			return a.Contents(a.Places(n))
		}
		return nil
	case ast.AddrOf:
		return a.Places(n.Kids[0])
	case ast.Call:
		return a.Returned(n)
	case ast.StmtExpr:
		if block := n.Kids[0]; len(block.Kids) > 0 {
			return a.Targets(block.Body())
		}
	}
	var all Set
	for _, kid := range n.Kids {
		all = all.Union(a.Targets(kid))
	}
	return all
}

// Returned is where a call's result may point.
func (a *Analysis) Returned(call *ast.Node) Set {
	library := libc.Callee(call)
	switch {
	case library != nil && library.Effect == libc.Pure, !mayPoint(call.Type) && call.Type.Kind != ast.Record:
		return nil
	case Allocates(call):
		return a.Site(call)
	case call.Func != nil && call.Func.Def != nil:
		return a.Site(call).Union(a.results[call.Func])
	}
	all := a.Site(call)
	for _, arg := range call.Kids {
		all = all.Union(a.Targets(arg))
	}
	return all
}

// Allocates reports whether a call returns new memory: malloc, or a wrapper that
// is given no pointer and uses no global.
func Allocates(call *ast.Node) bool {
	if library := libc.Callee(call); library != nil {
		return library.Effect == libc.Allocates
	}
	fn := call.Func
	if fn == nil || fn.Def == nil || fn.Result.Kind != ast.Pointer || fn.Result.Reference || slices.ContainsFunc(fn.Params, mayPassData) {
		return false
	}
	return !fn.Def.Any(func(n *ast.Node) bool {
		if passesOn := n.Kind == ast.Return || n.Kind == ast.Assign || n.Kind == ast.Decl; passesOn && slices.ContainsFunc(n.Kids, isLabel) {
			return true
		}
		return n.Kind == ast.Name && n.Var.Storage == ast.Global && (n.Var.InMemory() || mayPoint(n.Type)) ||
			n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil && mayPoint(n.Type)
	})
}

func isLabel(n *ast.Node) bool {
	v := n.Base()
	return v != nil && v.Storage == ast.Param && mayPoint(v.Type)
}

// mayPassData lets an allocator take a string that is only a label for its messages.
func mayPassData(param *ast.Var) bool {
	target := param.Type.Target()
	return mayPoint(param.Type) && !(target.Const && target.Kind == ast.Int && target.Bytes == 1)
}

// Reachable adds to some places all that the file has stored pointers to in them, and so on.
func (a *Analysis) Reachable(places Set) Set {
	whole := places.withMember("", "")
	for range 2 {
		whole = whole.Union(a.Contents(whole))
	}
	return whole
}
