package flow

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// maxDepth is the deepest loop that Value.Varies can describe.
const maxDepth = 48

func (b *builder) loopStatement(n *ast.Node, constructs []*Construct) {
	if b.loop.Depth == maxDepth {
		b.Irregular = fmt.Sprintf("loops nest more than %d deep on line %d", maxDepth, n.Line())
		return
	}
	bound := b.bound
	b.bound = 0
	height := len(b.vars)
	defer b.release(height)
	firstAccess, firstCall := len(b.Accesses), len(b.Calls)
	var before Scope
	if len(constructs) > 0 {
		before = constructs[0].before
	} else if b.frame.caller == nil && (!b.options.Unroll || b.loop.Depth == 0) {
		before = b.scope()
	}
	if init := n.Init(); init.Kind == ast.DeclList {
		b.statement(init)
	} else if init.Kind != ast.Empty {
		b.expression(init)
	}
	// A compiler copies out a short loop before it looks at a simd directive.
	onlySimd := bound == 1 && len(constructs) == 1 && constructs[0].Directive.Name() == "simd"
	if b.options.Unroll && (bound == 0 || onlySimd) && b.unroll(n) {
		return
	}

	l := &Loop{Point: b.point(n), Index: len(b.Loops), Depth: b.loop.Depth + 1, Before: before, constructs: constructs}
	if n.Loop.Trips != nil {
		l.Stated = b.convert(b.expression(n.Loop.Trips), doubleType)
	}
	entry := b.clone()
	b.enter(l)
	ended, breaks := b.iterate(l, max(bound-1, 0))
	b.findInductions(l)
	b.findLimits(l)
	l.EndID = int32(b.Size())
	b.leave(l, entry, ended, breaks)
	l.Accesses, l.Calls = slices.Clip(b.Accesses[firstAccess:]), slices.Clip(b.Calls[firstCall:])
}

// enter opens a loop: each variable that it assigns now holds a Phi.
func (b *builder) enter(l *Loop) {
	effects := b.Code.Effects(l.Node.Kids[1:]...)
	if b.outlining() {
		for _, v := range b.alsoAssigned(l.Node) {
			if !slices.Contains(effects.Assigned, v) {
				effects.Assigned = append(effects.Assigned, v)
			}
		}
	}
	if effects.Unseen {
		b.unseenCode()
	}
	b.history.clobber(effects.Stored)
	b.Loops, b.loop.Children = append(b.Loops, l), append(b.loop.Children, l)
	b.loop, b.guard, b.effects = l, b.yes, append(b.effects, effects)
	l.Counter = b.fresh(Counter, longType)
	l.Counter.Varies = l.Bit()
	for _, v := range effects.Assigned {
		if slot := b.slot(v); slot >= 0 && (slot >= b.frame.firstVar || slot < b.globals) {
			phi := b.fresh(Phi, b.held[slot].Type, b.held[slot])
			phi.Var, phi.Varies = v, l.Bit()<<1-2
			if v.Type.Kind == ast.Pointer {
				phi.Targets = b.Places(b.held[slot]).Union(b.Aliases.Contents(b.Aliases.Variable(v)))
			}
			b.held[slot], l.Phis = phi, append(l.Phis, phi)
		}
	}
}

// iterate builds one iteration. It returns the variables as they are when the condition fails, and the breaks.
func (b *builder) iterate(l *Loop, bound int) (ended []*Value, breaks []arrival) {
	n, f := l.Node, b.frame
	outerBreaks, outerContinues, outerTest := f.breaks, f.continues, b.inTest
	f.breaks, f.continues, b.inTest = &junction{}, &junction{}, false
	test := func() {
		l.Cond, b.inTest = b.yes, !l.TestsLast()
		if n.Cond().Kind != ast.Empty {
			l.Cond = b.truth(b.expression(n.Cond()))
		}
		ended, b.inTest = slices.Clone(b.held), false
	}
	if !l.TestsLast() {
		test()
	}
	b.bound = bound
	b.statement(n.Body())
	b.state, _ = b.join(f.continues, nil)
	if n.Step().Kind != ast.Empty {
		b.expression(n.Step())
	}
	if l.TestsLast() {
		test()
	}
	for _, phi := range l.Phis {
		phi.Args = append(phi.Args, b.held[b.slot(phi.Var)])
	}
	breaks = f.breaks.arrivals
	f.breaks, f.continues, b.inTest = outerBreaks, outerContinues, outerTest

	for _, a := range b.waysOut(l, breaks) {
		l.Exits = append(l.Exits, Exit{a.guard, a.node})
	}
	return ended, breaks
}

// waysOut lists the jumps that leave a loop.
func (b *builder) waysOut(l *Loop, breaks []arrival) []arrival {
	ways := slices.Clip(breaks)
	for _, j := range b.outward() {
		for _, a := range j.arrivals {
			if a.from == l {
				ways = append(ways, a)
			}
		}
	}
	return ways
}

// leave closes a loop: each variable that it assigned now holds an exit value.
func (b *builder) leave(l *Loop, entry state, ended []*Value, breaks []arrival) {
	ways, effects := b.waysOut(l, breaks), b.effects[len(b.effects)-1]
	b.loop, b.state, b.effects = l.Parent(), entry, b.effects[:len(b.effects)-1]
	b.history.clobber(effects.Stored)
	escape := func(op Op, t Type, args ...*Value) *Value {
		v := b.fresh(op, t, args...)
		v.Loop, v.Varies = l, l.Bit()-2
		return v
	}
	ran := l.Trips
	if !l.Counted() {
		ran = escape(ExitCount, longType)
	}
	for _, phi := range l.Phis {
		slot := b.slot(phi.Var)
		after := escape(ExitValue, phi.Type, ended[slot])
		for _, a := range ways {
			after.Args = append(after.Args, a.held[slot])
		}
		after.Var, after.Targets, after.Closed = phi.Var, phi.Targets, b.closedForm(phi, after, ran)
		b.held[slot], l.ExitValues = after, append(l.ExitValues, after)
	}
	if effects.Unseen {
		b.unseenCode()
	}
	// A jump past the loop's end now starts from just after it.
	for _, j := range b.outward() {
		onward := arrival{from: b.loop}
		var results []*Value
		j.arrivals = slices.DeleteFunc(j.arrivals, func(a arrival) bool {
			if a.from == l {
				onward.node = a.node
				if a.result != nil {
					results = append(results, a.result)
				}
			}
			return a.from == l
		})
		if onward.node == nil {
			continue
		}
		if len(results) > 0 {
			onward.result = escape(ExitValue, results[0].Type, results...)
		}
		left := escape(Escaped, truthType)
		onward.state = state{slices.Clone(b.held), b.and(b.guard, left)}
		j.arrivals, b.guard = append(j.arrivals, onward), b.and(b.guard, b.not(left))
	}
}

// closedForm writes an induction variable's last value from the number of iterations that ran.
func (b *builder) closedForm(phi, after, ran *Value) *Value {
	if phi.Step == nil {
		return nil
	}
	extra, constant := b.algebra.Of(after.Args[0]).Minus(b.algebra.Of(phi)).Constant()
	if phi.Loop.TestsLast() {
		extra, constant = 0, after.Args[0] == phi.Args[1]
	}
	if !constant || slices.ContainsFunc(after.Args, func(v *Value) bool { return v != after.Args[0] }) {
		return nil
	}
	moved := b.binary(Add, b.binary(Mul, phi.Step, ran), b.long(extra))
	if phi.Type.Class == Address {
		return b.offset(phi.Args[0], moved, b.long(1), nil)
	}
	return b.binary(Add, b.asLong(phi.Args[0]), moved)
}

// An optimising compiler copies out a loop when the result is small. These are the most that any does.
const (
	maxUnrolledTrips = 64
	maxUnrolledNodes = 2000
	maxUnrolledSize  = 6000
)

// unrollLimits gives the most trips, and nodes in all, that the build's compiler copies out.
func (b *builder) unrollLimits() (trips, nodes int) {
	switch t := b.Code.Toolchain; {
	case t.Level == toolchain.O0:
		return 0, 0
	case t.Level == toolchain.O1 || t.GCC && t.Level == toolchain.O2:
		return 4, 40 // only where the code gets no longer
	case t.GCC:
		return 17, 900
	}
	return maxUnrolledTrips, maxUnrolledNodes
}

// unroll copies out a short loop of constant length whose first clause has run, if it is one.
func (b *builder) unroll(n *ast.Node) bool {
	trips, size := b.unrolledSize(n, true, 0)
	if _, mostNodes := b.unrollLimits(); trips == 0 || size > mostNodes || len(b.values) > maxUnrolledSize {
		return false
	}
	f := b.frame
	outerBreaks, outerContinues, guard := f.breaks, f.continues, b.guard
	f.breaks = &junction{}
	for range trips {
		f.continues = &junction{}
		b.statement(n.Body())
		b.state, _ = b.join(f.continues, nil)
		if !n.Body().Any(leaves) {
			b.guard = guard
		}
		b.expression(n.Step())
	}
	b.state, _ = b.join(f.breaks, nil)
	if !n.Body().Any(func(n *ast.Node) bool { return n.Kind == ast.Return || n.Kind == ast.Goto }) {
		b.guard = guard
	}
	f.breaks, f.continues = outerBreaks, outerContinues
	b.loop.Unrolled += trips
	return true
}

func leaves(n *ast.Node) bool {
	return n.Kind == ast.Return || n.Kind == ast.Goto || n.Kind == ast.Break
}

// unrolledSize returns a loop's constant trips, or 0, and its nodes once it and its inner loops are copied out.
func (b *builder) unrolledSize(n *ast.Node, started bool, calls int) (trips, size int) {
	h, problem := ast.Canonical(n)
	if problem != "" || n.Body().Any(func(m *ast.Node) bool { return m.Target().Is(h.Index) }) {
		return 0, 0
	}
	start, startKnown := b.peek(h.Start)
	if slot := b.slot(h.Index); started && slot >= 0 {
		start, startKnown = b.held[slot].Constant()
	}
	end, endKnown := b.peek(h.Bound)
	step, stepKnown := b.peek(h.Amount)
	if !started && (!startKnown || !endKnown) && b.dependsOnlyOnIndices(h.Start) && b.dependsOnlyOnIndices(h.Bound) {
		trips = 3 // the bounds are an enclosing copied loop's index, and so small
	} else if !startKnown || !endKnown || !stepKnown {
		return 0, 0
	} else {
		if h.Down {
			step = -step
		}
		for holds, _ := ast.Fold(h.Op, start, end); holds != 0 && trips <= maxUnrolledTrips; holds, _ = ast.Fold(h.Op, start, end) {
			start, trips = start+step, trips+1
		}
	}
	if mostTrips, _ := b.unrollLimits(); trips > mostTrips {
		return 0, 0
	}
	return trips, trips * b.copiedNodes(n.Body(), calls)
}

func (b *builder) dependsOnlyOnIndices(n *ast.Node) bool {
	return !n.Any(func(m *ast.Node) bool {
		if m.Kind != ast.Name {
			return m.Kind == ast.Index || m.Kind == ast.Call || m.Kind == ast.Member
		}
		_, constant := b.peek(m)
		return !constant && b.slot(m.Var) >= 0
	})
}

func (b *builder) copiedNodes(n *ast.Node, calls int) int {
	switch {
	case calls > 3:
		return maxUnrolledNodes + 1
	case n.IsLoop():
		if trips, size := b.unrolledSize(n, false, calls); trips > 0 {
			return size
		}
		return maxUnrolledNodes + 1
	case n.Kind == ast.Omp && !n.Directive.Has("atomic") && n.Directive.Name() != "simd":
		return maxUnrolledNodes + 1
	}
	size := 1
	if n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil {
		size += b.copiedNodes(n.Func.Def.Body(), calls+1)
	}
	for _, kid := range n.Kids {
		if size <= maxUnrolledNodes {
			size += b.copiedNodes(kid, calls)
		}
	}
	return size
}

// peek folds an expression of constants and variables that hold constants, leaving no trace.
func (b *builder) peek(n *ast.Node) (int64, bool) {
	switch {
	case b.options.Overridden[n.Symbol]:
		return 0, false
	case n.Kind == ast.Name && !n.Var.InMemory():
		if slot := b.slot(n.Var); slot >= 0 {
			return b.held[slot].Constant()
		}
	case n.Kind == ast.Binary:
		left, leftKnown := b.peek(n.Kids[0])
		right, rightKnown := b.peek(n.Kids[1])
		folded, ok := ast.Fold(n.Op, left, right)
		return folded, ok && leftKnown && rightKnown
	}
	return ast.Constant(n)
}
