package flow

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func (b *builder) statement(n *ast.Node) {
	if n.Kind == ast.Empty || b.options.Unroll && b.guard.Is(0) && n.Kind != ast.Label && n.Kind != ast.DeclList {
		return
	}
	if len(b.hidden)+len(b.openHidden) > 0 {
		b.outlineStatement(n)
	} else {
		b.plainStatement(n)
	}
}

func (b *builder) plainStatement(n *ast.Node) {
	b.node = n
	stacked := b.stacked
	b.stacked = nil
	if !n.IsLoop() && n.Kind != ast.Omp && n.Sole() == n {
		b.bound = 0
	}
	if n.Kind == ast.Label {
		b.state, _ = b.join(b.label(n.Text), nil)
	}
	b.visit(n)
	switch n.Kind {
	case ast.Block:
		height := len(b.vars)
		for _, kid := range n.Kids {
			b.statement(kid)
		}
		b.passHidden(n.Span.End, n.Span.End)
		b.release(height)
	case ast.DeclList:
		for _, decl := range n.Kids {
			b.declaration(decl)
		}
	case ast.If:
		b.branch(n, b.truth(b.expression(n.Kids[0])), func() { b.statement(n.Kids[1]) }, func() { b.statement(n.Kids[2]) })
	case ast.For, ast.While, ast.DoWhile:
		b.loopStatement(n, stacked)
	case ast.Switch:
		b.switchStatement(n)
	case ast.Break:
		b.jump(b.frame.breaks, n, nil)
	case ast.Continue:
		b.jump(b.frame.continues, n, nil)
	case ast.Goto:
		b.jump(b.label(n.Text), n, nil)
	case ast.Return:
		b.returnStatement(n)
	case ast.Omp:
		b.directive(n, stacked)
	case ast.Unread:
		b.unread(n)
	case ast.Label, ast.Case:
	default:
		b.expression(n)
	}
}

// branch runs two alternatives, and merges them.
func (b *builder) branch(n *ast.Node, test *Value, then, otherwise func()) {
	before := b.clone()
	if test.Op != Const {
		b.loop.Branches = append(b.loop.Branches, Branch{test, b.guard, n})
	}
	thenGuard, elseGuard := b.and(before.guard, test), b.and(before.guard, b.not(test))
	b.guard = thenGuard
	then()
	first := b.state
	b.state = state{before.held, elseGuard}
	otherwise()
	jumped := first.guard != thenGuard || b.guard != elseGuard
	b.state = b.merge(test, first, b.state)
	if !jumped {
		b.guard = before.guard
	}
}

func (b *builder) returnStatement(n *ast.Node) {
	var result *Value
	if n.Kids[0].Kind != ast.Empty {
		result = b.convertTo(b.expression(n.Kids[0]), b.frame.function.Result)
		if b.frame.caller == nil {
			b.Results = append(b.Results, result)
		}
	}
	b.jump(b.frame.returns, n, result)
}

func (b *builder) switchStatement(n *ast.Node) {
	value, body := b.expression(n.Kids[0]), n.Body()
	value = b.convert(value, promoted(value.Type))
	entry, height := b.clone(), len(b.vars)
	matches, unmatched, hasDefault := map[*ast.Node]*Value{}, b.yes, false
	for _, kid := range body.Kids {
		if kid.Kind == ast.Case && kid.Kids[0].Kind != ast.Empty {
			matches[kid] = b.binary(Equal, value, b.convert(b.expression(kid.Kids[0]), value.Type))
			b.loop.Branches = append(b.loop.Branches, Branch{matches[kid], b.and(entry.guard, unmatched), n})
			unmatched = b.and(unmatched, b.not(matches[kid]))
		}
	}
	enter := func(test *Value) {
		arriving := state{entry.held, b.and(entry.guard, test)}
		b.state = b.merge(arriving.guard, arriving, b.state)
	}
	outer := b.frame.breaks
	b.frame.breaks, b.guard = &junction{}, b.no
	for _, kid := range body.Kids {
		switch {
		case kid.Kind != ast.Case:
			b.statement(kid)
		case matches[kid] != nil:
			enter(matches[kid])
		default:
			hasDefault = true
			enter(unmatched)
		}
	}
	b.release(height)
	if !hasDefault {
		enter(unmatched)
	}
	b.state, _ = b.join(b.frame.breaks, nil)
	b.frame.breaks = outer
	if !body.Any(func(n *ast.Node) bool { return n.Kind == ast.Return || n.Kind == ast.Continue || n.Kind == ast.Goto }) {
		b.guard = entry.guard
	}
}

func (b *builder) declaration(n *ast.Node) {
	v, init := n.Var, n.Kids[0]
	if v.Lasting() {
		return
	}
	b.node = n
	b.fixLengths(v.Type)
	if v.InMemory() {
		address := b.object(v)
		b.declare(v, address)
		b.history.clobber(address.Targets)
		if init.Kind != ast.Empty {
			b.initialise(n, address, v.Type, init)
		}
		return
	}
	for init.Kind == ast.InitList && len(init.Kids) > 0 {
		init = init.Kids[0]
	}
	unset := b.unknown(b.variableType(v))
	unset.Var, unset.Name = v, v.Name
	b.declare(v, unset)
	if init.Kind != ast.Empty {
		b.assignVariable(v, b.expression(init))
	}
	if b.frame.caller == nil && b.Function.Note(v) != nil {
		b.noteArrays()
	}
}

// unread assumes the worst of a statement that could not be parsed.
func (b *builder) unread(n *ast.Node) {
	b.Calls = append(b.Calls, &Call{Point: b.point(n), Hazard: fmt.Sprintf("line %d could not be parsed (%s)", n.Line(), n.Text)})
	b.loop.Open = b.loop.Depth > 0
	for _, name := range n.Kids {
		b.history.clobber(b.Aliases.Reachable(b.Aliases.Variable(name.Var)))
		if slot := b.slot(name.Var); slot >= 0 && !name.Var.InMemory() {
			old := b.markRead(b.held[slot])
			changed := b.unknown(old.Type)
			changed.Var, changed.Name = name.Var, name.Var.Name
			if name.Var.Type.Kind == ast.Pointer {
				changed.Targets = b.Places(old).Union(b.Aliases.Contents(b.Aliases.Variable(name.Var)))
			}
			b.held[slot] = changed
		}
	}
	b.unseenCode()
}

// unseenCode notes that code outside the file has run, and may have used or changed any global.
func (b *builder) unseenCode() {
	b.readGlobals()
	b.history.clobberLasting()
	if b.Exact() {
		b.forget(b.changedByCalls, true)
		return
	}
	for i, v := range b.vars[:b.globals] {
		if old := b.held[i]; !v.InMemory() && !v.Fixed() && !v.Type.Const && v.Storage != ast.Undeclared && old.Type.Class != Address {
			if old.Op == Unsure {
				old = old.Args[0]
			}
			b.held[i] = b.fresh(Unsure, old.Type, old)
			b.held[i].Var, b.held[i].Name = v, v.Name
		}
	}
}

var valuedClauses = [...]string{"if", "num_threads", "num_teams", "thread_limit", "schedule"}

func (b *builder) directive(n *ast.Node, stacked []*Construct) {
	d := n.Directive
	c := &Construct{Point: b.point(n), Directive: d, Clauses: map[string]*Value{}, FirstID: int32(b.Size())}
	for _, name := range valuedClauses {
		if arg := d.Arg(name); arg != nil {
			c.Clauses[name] = b.expression(arg)
		}
	}
	for _, clause := range d.Clauses {
		direction := clause.Modifier
		if d.Has("update") {
			direction = clause.Name
		}
		if d.Has("target") && (clause.Name == "map" || clause.Name == "to" || clause.Name == "from") {
			for _, item := range clause.Args {
				m := Mapping{Node: item, Direction: direction, Always: clause.Always || d.Has("update")}
				m.Start, m.Bytes = b.section(item)
				if slot := b.slot(item.Var); m.Start == nil && slot >= 0 {
					m.Pointee = b.held[slot]
				}
				c.Maps = append(c.Maps, m)
			}
		}
	}
	if len(stacked) == 0 {
		c.before = b.scope()
	}
	b.Constructs = append(b.Constructs, c)
	b.construct, b.stacked = c, append(stacked, c)
	if d.BindsLoop() {
		b.bound = d.Collapse()
	}
	var before []*Value
	if b.outlining() {
		before = slices.Clone(b.held)
	}
	b.statement(n.Body())
	b.construct, b.stacked, c.EndOrder = c.Construct, nil, b.order
	if b.outlining() {
		b.afterDirective(c, before)
	}
}

// section finds the memory that an item of a map clause names. A scalar has none.
func (b *builder) section(n *ast.Node) (start, bytes *Value) {
	if n.Kind != ast.Section {
		if n.Kind == ast.Name && !n.Var.InMemory() {
			return nil, nil
		}
		return b.address(n), b.sizeOf(n.Type)
	}
	array, count := n.Kids[0], b.long(1)
	if array.Kind == ast.Section {
		// Rows before the last dimension are whole, since a section is contiguous.
		start, bytes = b.section(array)
		if bytes != nil {
			count = b.binary(Div, bytes, b.sizeOf(array.Type))
		}
	} else {
		start = b.pointer(array)
	}
	element, lower := b.sizeOf(n.Type), b.long(0)
	if n.Kids[1].Kind != ast.Empty {
		lower = b.convert(b.expression(n.Kids[1]), longType)
	}
	if n.Kids[2].Kind != ast.Empty {
		count = b.binary(Mul, count, b.convert(b.expression(n.Kids[2]), longType))
	} else if array.Type.Kind == ast.Array && array.Type.Len != nil {
		count = b.binary(Mul, count, b.binary(Sub, b.lengthOf(array.Type), lower))
	} else {
		return start, nil
	}
	return b.offset(start, lower, element, nil), b.binary(Mul, count, element)
}
