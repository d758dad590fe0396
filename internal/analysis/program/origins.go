package program

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// origin is where a pointer may come from. Unlike the alias analysis, which says
// what the file shows, this claims only what holds for every caller.
type origin struct {
	kind originKind
	// variable is the declared object, the parameter or the restrict pointer.
	variable *ast.Var
	// allocation is the call of malloc, and via the call that returned the block, if one did.
	allocation, via *ast.Node
	// lasting is set if the pointer came through a global, and so may be from an earlier call.
	lasting bool
	// row is set for a pointer that is loaded from the memory described, and not that memory.
	row bool
}

type originKind uint8

const (
	// foreign is whatever memory or unknown code may hold.
	foreign originKind = iota
	declared
	allocated
	// parameter is what the caller passed.
	parameter
	// restricted is no memory: it notes that the pointer is based on a restrict one.
	restricted
)

// object leaves out how the pointer travelled.
func (o origin) object() origin {
	return origin{kind: o.kind, variable: o.variable, allocation: o.allocation}
}

// pointerFlow is every assignment, argument and result that moves a pointer in the file.
type pointerFlow struct {
	*Program
	assigned map[*ast.Var][]*ast.Node
	returned map[ast.Symbol][]*ast.Node
	owner    map[*ast.Var]*ast.Function
	// escaped holds the objects whose addresses memory or unknown code may hold.
	escaped map[origin]bool
	// mixed holds those into which anything but a new block or NULL is stored.
	mixed map[origin]bool
	// lostTrack is set if a search for those ran out of steps, so that any object may have escaped.
	lostTrack bool
}

// tracked reports whether every assignment to a pointer variable can be seen.
func (f *pointerFlow) tracked(v *ast.Var) bool {
	visible := !v.Lasting() || v.Internal && v.Span.Source == f.Source
	return v.Type.Kind == ast.Pointer && visible && !v.InMemory() && !v.Suspect && v.Doubt == nil && !f.HiddenNames[v.Name]
}

// search collects origins. It gives up, with a foreign one, past a budget.
type search struct {
	*pointerFlow
	steps int
	open  map[*ast.Var]bool
}

const maxOriginSteps = 2000

var unknownOrigin = []origin{{kind: foreign}}

func (f *pointerFlow) newSearch() *search {
	return &search{pointerFlow: f, open: map[*ast.Var]bool{}}
}

func (s *search) spent() bool { return s.steps > maxOriginSteps }

func union(a, b []origin) []origin {
	for _, o := range b {
		if !slices.Contains(a, o) {
			a = append(a, o)
		}
	}
	return a
}

// of lists where the value of a pointer expression may come from.
func (s *search) of(n *ast.Node) []origin {
	s.steps++
	if s.spent() || n.Unsettled || n.Varying != nil {
		return unknownOrigin
	}
	if n.Type.Kind == ast.Array {
		return s.holding(n)
	}
	switch n.Kind {
	case ast.Name:
		return s.ofVariable(n.Var)
	case ast.IntLit:
		if n.Int == 0 {
			return nil
		}
	case ast.AddrOf:
		return s.holding(n.Kids[0])
	case ast.Cast, ast.PreInc, ast.PostInc:
		return s.of(n.Kids[0])
	case ast.Comma:
		return s.of(n.Kids[1])
	case ast.Ternary:
		return union(slices.Clone(s.of(n.Kids[1])), s.of(n.Kids[2]))
	case ast.Assign:
		return s.of(n.Kids[0])
	case ast.Binary:
		if pointer := slices.IndexFunc(n.Kids, func(kid *ast.Node) bool { return kid.Type.Indexable() }); pointer >= 0 {
			return s.of(n.Kids[pointer])
		}
	case ast.Index, ast.Deref:
		return rowsOf(s.of(n.Kids[0]))
	case ast.Call:
		return s.ofResult(n)
	}
	return unknownOrigin
}

func rowsOf(tables []origin) (rows []origin) {
	for _, o := range tables {
		if o.row || o.kind == foreign {
			return unknownOrigin
		}
		if o.kind != restricted {
			o.row = true
			rows = append(rows, o)
		}
	}
	return rows
}

// holding lists the objects in which an lvalue may lie.
func (s *search) holding(n *ast.Node) []origin {
	switch {
	case n.Kind == ast.Name && n.Var.Doubt == nil:
		return []origin{{kind: declared, variable: n.Var, lasting: n.Var.Lasting()}}
	case n.Kind == ast.Member && n.Op == ".":
		return s.holding(n.Kids[0])
	case n.Kind == ast.Member || n.Kind == ast.Index || n.Kind == ast.Deref:
		return s.of(n.Kids[0])
	}
	return unknownOrigin
}

func (s *search) ofVariable(v *ast.Var) (found []origin) {
	if v.Type.Restrict {
		found = append(found, origin{kind: restricted, variable: v})
	}
	if v.Type.Kind != ast.Pointer || !s.tracked(v) {
		found = union(found, unknownOrigin)
	}
	if s.open[v] {
		return found
	}
	s.open[v] = true
	defer delete(s.open, v)
	if v.Storage == ast.Param {
		found = append(found, origin{kind: parameter, variable: v})
	}
	for _, value := range s.assigned[v] {
		for _, o := range s.of(value) {
			if v.Lasting() && o.kind == parameter {
				o = origin{kind: foreign}
			}
			o.lasting = o.lasting || v.Lasting() && o.kind != foreign
			found = union(found, []origin{o})
		}
	}
	// Going round a cycle again may load from what the first time found.
	if slices.ContainsFunc(s.assigned[v], func(value *ast.Node) bool { return loadsThrough(value, s.open) }) {
		found = union(found, unknownOrigin)
	}
	return found
}

func loadsThrough(value *ast.Node, variables map[*ast.Var]bool) bool {
	return value.Any(func(n *ast.Node) bool {
		return (n.Kind == ast.Index || n.Kind == ast.Deref) && n.Type.Kind == ast.Pointer && variables[n.Base()]
	})
}

func (s *search) ofResult(call *ast.Node) (found []origin) {
	if library := libc.Callee(call); library != nil && library.Effect == libc.Allocates {
		return []origin{{kind: allocated, allocation: call}}
	} else if library != nil && len(call.Kids) > 0 {
		return union(slices.Clone(unknownOrigin), s.of(call.Kids[0]))
	}
	fn := call.Func
	if !s.followed(call) || s.Recursive(fn) {
		return unknownOrigin
	}
	var results []origin
	for _, value := range s.returned[fn.Symbol()] {
		results = union(results, s.of(value))
	}
	for _, o := range results {
		if o.kind == parameter {
			found = union(found, s.passed(o, call))
			continue
		}
		if o.kind == allocated && !o.lasting {
			o.via = call
		}
		found = union(found, []origin{o})
	}
	return found
}

// followed reports whether a call certainly runs the definition that was read, with one argument for each parameter.
func (p *Program) followed(call *ast.Node) bool {
	return callsDefined(call) && call.Func.Doubt == nil && len(call.Func.Hidden) == 0 && len(call.Kids) == len(call.Func.Params)
}

// passed lists what one call passes for an origin that is a parameter of its callee.
func (s *search) passed(o origin, call *ast.Node) []origin {
	i := slices.Index(call.Func.Params, o.variable)
	if i < 0 || i >= len(call.Kids) {
		return unknownOrigin
	}
	if o.row {
		return rowsOf(s.of(call.Kids[i]))
	}
	return s.of(call.Kids[i])
}
