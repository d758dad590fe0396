package program

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// followPointers lists the moves of pointers between variables, then finds the objects that get further.
func (p *Program) followPointers() *pointerFlow {
	f := &pointerFlow{
		Program: p, assigned: map[*ast.Var][]*ast.Node{}, returned: map[ast.Symbol][]*ast.Node{},
		owner: map[*ast.Var]*ast.Function{}, escaped: map[origin]bool{}, mixed: map[origin]bool{},
	}
	for _, decl := range p.Globals {
		f.noteMove(decl, nil)
	}
	for _, fn := range p.Functions {
		for _, param := range fn.Params {
			f.owner[param] = fn
		}
		for n := range fn.Def.All() {
			f.noteMove(n, fn)
		}
	}
	for n := range ast.Within(p.Globals...) {
		f.noteEscapes(n, nil)
	}
	for _, fn := range p.Functions {
		for n := range fn.Def.All() {
			f.noteEscapes(n, fn)
		}
	}
	return f
}

// assignment splits a declaration or a plain assignment of a variable.
func assignment(n *ast.Node) (*ast.Var, *ast.Node) {
	switch {
	case n.Kind == ast.Decl && n.Kids[0].Kind != ast.Empty:
		return n.Var, n.Kids[0]
	case n.Kind == ast.Assign && n.Op == "" && n.Kids[0].Kind == ast.Name:
		return n.Kids[0].Var, n.Kids[1]
	}
	return nil, nil
}

func (f *pointerFlow) noteMove(n *ast.Node, fn *ast.Function) {
	if v, value := assignment(n); v != nil && v.Type.Kind == ast.Pointer {
		f.assigned[v] = append(f.assigned[v], value)
	}
	if n.Kind == ast.Return && n.Kids[0].Kind != ast.Empty {
		f.returned[fn.Symbol()] = append(f.returned[fn.Symbol()], n.Kids[0])
	}
}

func mayBePointer(n *ast.Node) bool {
	return n.Type.Indexable() || n.Type.Kind == ast.Unknown && n.Kind == ast.Call
}

func (f *pointerFlow) noteEscapes(n *ast.Node, fn *ast.Function) {
	var leaving []*ast.Node
	v, value := assignment(n)
	switch {
	case v != nil:
		if !f.tracked(v) || v.Lasting() {
			leaving = append(leaving, value)
		}
		if v.InMemory() {
			f.mixed[origin{kind: declared, variable: v}] = true
		}
	case n.Target() != nil && n.Target().Kind != ast.Name:
		leaving = n.Kids[1:]
		if n.Kind != ast.Assign || n.Op != "" || !f.isNewBlock(n.Kids[1]) {
			f.mark(f.mixed, func(s *search) []origin { return s.holding(n.Target()) })
		}
	case n.Kind == ast.Call && libc.Callee(n) != nil:
		for _, arg := range writtenThrough(n) {
			f.mark(f.mixed, func(s *search) []origin { return s.of(arg) })
		}
		if effect := libc.Callee(n).Effect; effect == libc.Inputs {
			leaving = n.Kids
		}
	case n.Kind == ast.Call && f.followed(n):
		for i, param := range n.Func.Params {
			if !f.tracked(param) {
				leaving = append(leaving, n.Kids[i])
			}
		}
	case n.Kind == ast.Return && (len(fn.Hidden) > 0 || fn.Doubt != nil || fn.Result.Kind != ast.Pointer || f.Recursive(fn)):
		leaving = n.Kids
	case n.Kind == ast.Call || n.Kind == ast.InitList || n.Kind == ast.Designated || n.Kind == ast.Unread,
		n.Kind == ast.Cast && n.Type.Kind != ast.Pointer && n.Type.Kind != ast.Void:
		leaving = n.Kids
	case n.Kind == ast.StmtExpr && len(n.Kids[0].Kids) > 0:
		leaving = []*ast.Node{n.Kids[0].Body()}
	}
	for _, pointer := range leaving {
		if mayBePointer(pointer) {
			f.mark(f.escaped, func(s *search) []origin { return s.of(pointer) })
		}
	}
}

// isNewBlock reports whether a value is NULL, or a block that nothing else points to.
func (f *pointerFlow) isNewBlock(n *ast.Node) bool {
	for n.Kind == ast.Cast && n.Type.Kind == ast.Pointer {
		n = n.Kids[0]
	}
	if n.Kind != ast.Call {
		return n.Kind == ast.IntLit && n.Int == 0 && n.Varying == nil
	}
	return !slices.ContainsFunc(f.newSearch().of(n), func(o origin) bool {
		return o.kind != allocated || o.row || o.lasting || o.allocation != n && !f.onlyReturned(o, n)
	})
}

// onlyReturned reports whether a wrapper of malloc is too simple to keep the block that it returns.
func (f *pointerFlow) onlyReturned(o origin, call *ast.Node) bool {
	return o.via == call && !call.Func.Def.Any(func(n *ast.Node) bool {
		return n.Target() != nil && (n.Target().Kind != ast.Name || n.Target().Var.Lasting()) || n.Kind == ast.Call && libc.Callee(n) == nil
	})
}

// mark adds objects to a set, with whatever the file's calls pass for those that are parameters.
func (f *pointerFlow) mark(set map[origin]bool, find func(*search) []origin) {
	if f.lostTrack {
		return
	}
	s := f.newSearch()
	origins := find(s)
	f.lostTrack = s.spent()
	for _, o := range origins {
		if o.row || o.kind == foreign || set[o.object()] {
			continue
		}
		set[o.object()] = true
		if fn := f.owner[o.variable]; o.kind == parameter && fn != nil {
			for _, call := range f.CallsOf(fn) {
				f.mark(set, func(s *search) []origin { return s.passed(o, call.Node) })
			}
		}
	}
}
