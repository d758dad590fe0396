package nest

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// readLater reports whether the code outside a nest may read what the nest leaves in a local array, record or scalar in memory.
func (n *Nest) readLater(v *ast.Var) bool {
	fn := n.code.Function
	if slices.ContainsFunc(fn.Hidden, func(h ast.Hidden) bool { return slices.Contains(h.Writes, v.Name) && !h.Span.Contains(n.span) }) {
		return true
	}
	// What stands before the outermost loop that is round the nest, and within v's scope, cannot run after it.
	start := n.span.Start
	for l := n.analysis.Loops[0]; l.Depth > 0 && !l.Node.Span.Contains(v.Span); l = l.Parent() {
		start = l.Node.Span.Start
	}
	var path []*ast.Node
	var search func(node *ast.Node) bool
	search = func(node *ast.Node) bool {
		if n.span.Contains(node.Span) {
			return false
		}
		path = append(path, node)
		defer func() { path = path[:len(path)-1] }()
		if !node.Is(v) {
			return slices.ContainsFunc(node.Kids, search)
		}
		use := useOf(path)
		return use == kept || use == read && node.Span.Start >= start && !n.refilled(v, path)
	}
	return search(fn.Def)
}

type use uint8

const (
	written use = iota
	read
	// kept is an address that may be used later.
	kept
)

// useOf says what is done with the variable at the end of a path from its function down.
func useOf(path []*ast.Node) use {
	last := len(path) - 1
	selects := func(parent, part *ast.Node) bool {
		return parent.Kids[0] == part && (parent.Kind == ast.Index && part.Type.Kind == ast.Array || parent.Kind == ast.Member && parent.Op == ".")
	}
	for selects(path[last-1], path[last]) {
		last--
	}
	place, parent := path[last], path[last-1]
	if parent.Kind == ast.AddrOf {
		parent = path[last-2]
	} else if place.Type.Kind != ast.Array {
		if parent.Kind == ast.Assign && parent.Op == "" && parent.Kids[0] == place {
			return written
		}
		return read
	}
	if parent.Kind == ast.Call && (libc.Callee(parent) != nil && !returnsArgument(parent) || passesOn(parent)) {
		return read
	}
	return kept
}

func returnsArgument(call *ast.Node) bool { return call.Type.Kind == ast.Pointer }

// passesOn reports whether a call runs a function too simple to keep a pointer: it stores and returns none, and calls no other.
func passesOn(call *ast.Node) bool {
	fn := call.Func
	return fn != nil && fn.Def != nil && len(fn.Hidden) == 0 && !fn.Result.HoldsPointer() && !fn.Def.Any(func(n *ast.Node) bool {
		stores := n.Kind == ast.Assign && n.Type.HoldsPointer() && (n.Kids[0].Kind != ast.Name || n.Kids[0].Var.Lasting())
		return stores || n.Kind == ast.Unread || n.Kind == ast.Call && libc.Callee(n) == nil
	})
}

// refilled reports whether a use of v is in another loop, which writes whatever it reads of v first.
func (n *Nest) refilled(v *ast.Var, path []*ast.Node) bool {
	fn := n.code.Function
	return slices.ContainsFunc(path, func(node *ast.Node) bool {
		if !node.IsLoop() || node.Span.Overlaps(n.span) {
			return false
		}
		other, err := fn.Code([]*ast.Node{node}, node).admit([]*flow.Loop{fn.loops().outlined[node.Loop]}, nil)
		if err != nil || len(other.doubts) > 0 || slices.ContainsFunc(other.analysis.Granted, func(c deps.Condition) bool { return c.Kind == deps.Numeric }) {
			return false
		}
		return other.analysis.Refills(other.analysis.Loops[1], v)
	})
}
