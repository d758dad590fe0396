package alias

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Effects is what running some code may change, through its callees too.
type Effects struct {
	// Assigned lists the scalar variables.
	Assigned []*ast.Var
	Stored   Set
	// Unseen is set if code outside the file may run, and change any global.
	Unseen bool
}

func (e *Effects) assign(v *ast.Var) {
	if !slices.Contains(e.Assigned, v) {
		e.Assigned = append(e.Assigned, v)
	}
}

func (e *Effects) size() int { return len(e.Assigned) + len(e.Stored) + int(ast.Truth(e.Unseen)) }

// summarise finds each function's effects, repeating until recursion adds no more.
func (a *Analysis) summarise(file *ast.File) {
	a.effects = map[*ast.Function]*Effects{}
	var called []*ast.Function
	for _, fn := range file.Functions {
		for n := range fn.Def.All() {
			if n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil && a.effects[n.Func] == nil {
				a.effects[n.Func] = &Effects{}
				called = append(called, n.Func)
			}
		}
	}
	for round, growing := 0, true; growing; round++ {
		growing = false
		for _, fn := range called {
			e := a.Effects(fn.Def)
			e.Assigned = slices.DeleteFunc(e.Assigned, func(v *ast.Var) bool { return !v.Lasting() })
			growing = growing || e.size() > a.effects[fn].size()
			a.effects[fn] = e
		}
		if round == maxRounds {
			a.Tangled = true
			return
		}
	}
}

// Effects finds what the given statements may change.
func (a *Analysis) Effects(statements ...*ast.Node) *Effects {
	e := &Effects{}
	for _, statement := range statements {
		for n := range statement.All() {
			switch target := n.Target(); {
			case target != nil && target.Kind == ast.Name && !target.Var.InMemory():
				e.assign(target.Var)
			case target != nil:
				e.Stored = e.Stored.Union(a.places(target))
			case n.Kind == ast.Decl && n.Var.InMemory() && !n.Var.Lasting():
				e.Stored = e.Stored.Union(a.Variable(n.Var))
			case n.Kind == ast.Call:
				a.callEffects(n, e)
			case n.Kind == ast.Unread:
				e.Unseen = true
				for _, name := range n.Kids {
					e.Stored = e.Stored.Union(a.Reachable(a.Variable(name.Var)))
					if !name.Var.InMemory() {
						e.assign(name.Var)
					}
				}
			}
		}
	}
	return e
}

func (a *Analysis) callEffects(call *ast.Node, e *Effects) {
	if callee := a.effects[call.Func]; callee != nil {
		for _, v := range callee.Assigned {
			e.assign(v)
		}
		e.Stored, e.Unseen = e.Stored.Union(callee.Stored), e.Unseen || callee.Unseen
		return
	}
	written := call.Kids
	switch library := libc.Callee(call); {
	case library == nil:
		e.Unseen = true
	case library.Effect == libc.Copies || library.Effect == libc.Fills:
		written = written[:min(1, len(written))]
	case library.Effect != libc.WritesOut && library.Effect != libc.Inputs:
		return
	}
	for _, arg := range written {
		if arg.Type.Kind != ast.Pointer || !arg.Type.Elem.Const {
			e.Stored = e.Stored.Union(a.Reachable(a.targets(arg)))
		}
	}
}

// Reachable adds to some places all that the file has stored pointers to in them, and so on.
func (a *Analysis) Reachable(places Set) Set {
	var whole Set
	for _, p := range places {
		whole = whole.Union(Set{{Object: p.Object}})
	}
	for range 2 {
		whole = whole.Union(a.Contents(whole))
	}
	return whole
}
