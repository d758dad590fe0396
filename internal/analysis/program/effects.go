package program

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Effects is what running some code may change, through its callees too.
type Effects struct {
	// Assigned lists the scalar variables.
	Assigned []*ast.Var
	Stored   alias.Set
	// Unseen is set if unknown code may run. It may change anything that it can reach.
	Unseen bool
	// SetsErrno is set if a maths function may.
	SetsErrno bool

	stored alias.Gatherer
	// routes holds the stores that a function makes through its parameters, which Stored then lacks.
	routes []route
	// called holds the functions whose effects are in these already.
	called map[ast.Symbol]bool
}

func (e *Effects) store(places alias.Set) {
	e.stored.Add(places...)
	e.Stored = slices.Clip(e.stored.Set)
}

func (e *Effects) assign(v *ast.Var) {
	if !slices.Contains(e.Assigned, v) {
		e.Assigned = append(e.Assigned, v)
	}
}

func (e *Effects) size() int {
	return len(e.Assigned) + len(e.Stored) + len(e.routes) + int(ast.Truth(e.Unseen)+ast.Truth(e.SetsErrno))
}

// summarise finds the effects of each function that is called, and again whenever those of a callee grow.
func (p *Program) summarise() {
	p.effects = map[ast.Symbol]*Effects{}
	var pending []*ast.Function
	waiting := map[ast.Symbol]bool{}
	enqueue := func(fn *ast.Function) {
		if !waiting[fn.Symbol()] && len(p.CallsOf(fn)) > 0 {
			waiting[fn.Symbol()] = true
			pending = append(pending, fn)
		}
	}
	for _, fn := range p.Functions {
		p.effects[fn.Symbol()] = &Effects{}
		enqueue(fn)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		fn := pending[0]
		waiting[fn.Symbol()] = false
		e := p.effectsIn(fn, fn.Def)
		e.Assigned = slices.DeleteFunc(e.Assigned, func(v *ast.Var) bool { return !v.Lasting() })
		grew := e.size() > p.effects[fn.Symbol()].size()
		p.effects[fn.Symbol()] = e
		for _, call := range p.CallsOf(fn) {
			if grew {
				enqueue(call.Caller)
			}
		}
	}
}

// Effects finds what the given statements may change.
func (p *Program) Effects(statements ...*ast.Node) *Effects { return p.effectsIn(nil, statements...) }

// effectsIn keeps apart the stores through the parameters of a function, unless that is nil.
func (p *Program) effectsIn(fn *ast.Function, statements ...*ast.Node) *Effects {
	e, aliases := &Effects{}, p.Aliases
	for n := range ast.Within(statements...) {
		switch target := n.Target(); {
		case target != nil && target.Kind == ast.Name && !target.Var.InMemory():
			e.assign(target.Var)
		case target != nil && e.storeAlong(routeTo(fn, target)):
		case target != nil:
			e.store(aliases.Places(target))
		case n.Kind == ast.Decl && n.Var.InMemory() && !n.Var.Lasting():
			e.store(aliases.Variable(n.Var))
		case n.Kind == ast.Call:
			p.callEffects(n, fn, e)
		case n.Kind == ast.Unread:
			e.Unseen = true
			for _, name := range n.Kids {
				e.store(aliases.Reachable(aliases.Variable(name.Var)))
				if !name.Var.InMemory() {
					e.assign(name.Var)
				}
			}
		}
	}
	return e
}

func (p *Program) callEffects(call *ast.Node, in *ast.Function, e *Effects) {
	if callsDefined(call) {
		p.storeThroughArguments(call, in, p.effects[call.Func.Symbol()].routes, e)
		if e.called[call.Func.Symbol()] {
			return
		} else if e.called == nil {
			e.called = map[ast.Symbol]bool{}
		}
		e.called[call.Func.Symbol()] = true
		callee := p.effects[call.Func.Symbol()]
		for _, v := range callee.Assigned {
			e.assign(v)
		}
		e.store(callee.Stored)
		e.Unseen = e.Unseen || callee.Unseen
		e.SetsErrno = e.SetsErrno || callee.SetsErrno
		return
	}
	library := libc.Callee(call)
	e.Unseen = e.Unseen || library == nil
	e.SetsErrno = e.SetsErrno || library != nil && library.SetsErrno()
	for _, arg := range writtenThrough(call) {
		if arg.Type.Kind != ast.Pointer || !arg.Type.Elem.Const {
			e.store(p.Aliases.Reachable(p.Aliases.Targets(arg)))
		}
	}
}

// writtenThrough lists the arguments through which a function with no definition here may store.
func writtenThrough(call *ast.Node) []*ast.Node {
	switch library := libc.Callee(call); {
	case library == nil || library.Effect == libc.WritesOut || library.Effect == libc.Inputs:
		return call.Kids
	case library.Effect == libc.Copies || library.Effect == libc.Fills:
		return call.Kids[:min(1, len(call.Kids))]
	}
	return nil
}

// Changes reports whether the code changes anything but errno.
func (e *Effects) Changes() bool { return len(e.Assigned) > 0 || len(e.Stored) > 0 || e.Unseen }
