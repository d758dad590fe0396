package alias

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// follow records the pointers that one statement of fn moves.
func (a *Analysis) follow(n *ast.Node, fn *ast.Function) {
	switch n.Kind {
	case ast.Decl:
		a.assign(a.Variable(n.Var), n.Var.Type, n.Kids[0])
	case ast.Assign:
		if MakesOwnBlock(n) {
			return
		}
		places := a.Places(n.Kids[0])
		a.assign(places, n.Type, n.Kids[1])
		if n.Type.Kind == ast.Pointer && isRow(n.Kids[0]) && !makesOwnRow(n.Kids[1]) {
			a.markShared(places)
		}
		if n.Type.Kind == ast.Pointer && cutsPiece(n) {
			for _, place := range a.Targets(n.Kids[0]) {
				a.carved[place.Object] = true
			}
		}
	case ast.Return:
		if mayPoint(fn.Result) {
			a.results[fn] = a.grow(a.results[fn], a.Targets(n.Kids[0]))
		}
	case ast.Unread:
		// Unparsed text may make any pointer that it names point to anything that it names.
		all := a.Targets(n)
		for _, name := range n.Kids {
			if mayPoint(name.Type) && name.Var.Suspect {
				a.store(a.Variable(name.Var), all)
			}
		}
	case ast.Call:
		a.call(n)
	}
}

// MakesOwnBlock reports whether an assignment gives a container a new block. Each container
// keeps a place of its own for that, although they all allocate at one call.
func MakesOwnBlock(n *ast.Node) bool {
	if n.Kind != ast.Assign || n.Kids[0].Kind != ast.Member || !n.Kids[0].Field.Owns {
		return false
	}
	source := n.Kids[1]
	return source.Kind == ast.Cast && source.Kids[0].Kind == ast.Call && source.Kids[0].Func != nil && source.Kids[0].Func.Def == nil
}

// cutsPiece reports whether an assignment moves a pointer by some size, or keeps such a pointer in memory.
func cutsPiece(assignment *ast.Node) bool {
	target, source := assignment.Kids[0], assignment.Kids[1]
	for source.Kind == ast.Cast || source.Kind == ast.AddrOf {
		source = source.Kids[0]
	}
	amount := source
	if assignment.Op != "+" {
		if target.Kind == ast.Name && !target.Var.Lasting() || source.Kind != ast.Index && (source.Kind != ast.Binary || source.Op != "+") {
			return false
		}
		amount = source.Kids[1]
	}
	return !isNear(amount)
}

// isNear reports whether an offset is a small constant, as that of a halo or of a neighbour is.
func isNear(offset *ast.Node) bool {
	elements, constant := ast.Constant(offset)
	return constant && max(elements, -elements) <= Near
}

// Near is the furthest that two pointers can be apart and be taken for views of one array.
const Near = 64

// Carved reports whether the only blocks of the file in which two pointers can meet are ones that it cuts into pieces.
func (a *Analysis) Carved(x, y Set) (carved bool) {
	for _, p := range x {
		if outside := p.Object.via.Object != nil; y.Overlaps(Set{p}) && !outside {
			if !a.carved[p.Object] {
				return false
			}
			carved = true
		}
	}
	return carved && !a.Tangled
}

func (a *Analysis) call(n *ast.Node) {
	if library := libc.Callee(n); library != nil && library.Effect == libc.Copies && len(n.Kids) > 1 {
		if mayPoint(n.Kids[0].Type.Target()) {
			a.copyRecords(a.Targets(n.Kids[0]), a.Targets(n.Kids[1]))
		}
	} else if n.Func != nil && n.Func.Def != nil {
		for i, param := range n.Func.Params[:min(len(n.Func.Params), len(n.Kids))] {
			a.assign(a.Variable(param), param.Type, n.Kids[i])
		}
	}
}

func (a *Analysis) assign(places Set, t *ast.Type, value *ast.Node) {
	if value.Kind == ast.Designated || value.Kind == ast.Cast && value.Kids[0].Kind == ast.InitList && t.Aggregate() {
		value = value.Kids[0]
	}
	switch {
	case !mayPoint(t) || value.Kind == ast.Empty:
	case value.Kind == ast.InitList && t.Kind == ast.Record:
		for i, member := range t.Layout.Initialised(value) {
			if member == nil {
				a.store(places, a.Targets(value.Kids[i]))
			} else {
				a.assign(places.Member(member), member.Type, value.Kids[i])
			}
		}
	case value.Kind == ast.InitList && t.Kind == ast.Array:
		var earlier Set
		for _, element := range value.Kids {
			a.assign(places, t.Elem, element)
			row := a.Targets(element)
			if row.Overlaps(earlier) {
				a.markShared(places)
			}
			earlier = earlier.Union(row)
		}
	case t.Kind == ast.Record:
		a.copyRecords(places, a.Targets(value))
	default:
		a.store(places, a.Targets(value))
	}
}

func (a *Analysis) store(places, targets Set) {
	for _, p := range places {
		if len(targets) > 0 {
			a.stored[p] = a.grow(a.stored[p], targets)
		}
	}
}

func (a *Analysis) grow(old, more Set) Set {
	if !a.spend(len(old) + len(more)) {
		return old
	}
	if len(old) >= maxTargets {
		a.Tangled = a.Tangled || slices.ContainsFunc(more, func(p Place) bool { return !slices.Contains(old, p) })
		return old
	}
	grown := old.Union(more)
	a.changed = a.changed || len(grown) > len(old)
	return grown
}

// origins lists the records that have been copied into one.
type origins struct {
	Objects []*Object
	has     map[*Object]bool
}

func (a *Analysis) copyRecords(to, from Set) {
	for _, target := range to {
		known := a.copiedFrom[target.Object]
		if known.has == nil {
			known.has = map[*Object]bool{target.Object: true}
		}
		for _, source := range from {
			copied := append([]*Object{source.Object}, a.copiedFrom[source.Object].Objects...)
			if !a.spend(len(copied)) {
				return
			}
			for _, origin := range copied {
				if !known.has[origin] {
					known.Objects, known.has[origin] = append(known.Objects, origin), true
					a.changed = true
				}
			}
		}
		a.copiedFrom[target.Object] = known
	}
}

func (a *Analysis) markShared(places Set) {
	for _, p := range places {
		a.sharedRows[p.Object] = true
	}
}

// isRow reports whether an lvalue is one of many pointers in an array.
func isRow(n *ast.Node) bool {
	return n.Kind == ast.Index || n.Kind == ast.Member && n.Op == "." && isRow(n.Kids[0])
}

// makesOwnRow recognises the usual ways to give each row its own memory: an
// allocation, "block + i*width", and "rows[i-1] + width".
func makesOwnRow(n *ast.Node) bool {
	isSize := func(n *ast.Node) bool { return n.Kind != ast.IntLit || n.Symbol != "" }
	isProduct := func(n *ast.Node) bool {
		return n.Kind == ast.Binary && n.Op == "*" && isSize(n.Kids[0]) && isSize(n.Kids[1])
	}
	switch {
	case n.Kind == ast.Cast:
		return makesOwnRow(n.Kids[0])
	case n.Kind == ast.Call:
		return Allocates(n) || n.Func != nil && n.Func.Def == nil
	case n.Kind == ast.AddrOf && n.Kids[0].Kind == ast.Index:
		return isProduct(n.Kids[0].Kids[1])
	case n.Kind == ast.Binary && n.Op == "+":
		return isProduct(n.Kids[1]) || n.Kids[0].Kind == ast.Index && isSize(n.Kids[1])
	}
	return n.Kind == ast.IntLit
}
