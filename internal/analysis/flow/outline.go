package flow

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// An outline follows a function's scalar variables and nothing else, so that
// what it says holds whatever memory, unknown code and other builds do.

func (b *builder) outlining() bool { return b.options.Precision == Outlined }

// Exposed reports whether a pointer may reach a scalar variable, although no code that was read takes its address.
func (p *Program) Exposed(v *ast.Var) bool {
	switch {
	case v.InMemory() || v.Type.Const || v.Storage == ast.Undeclared:
		return false
	case v.Lasting():
		return !v.Internal || p.Code.HiddenNames[v.Name]
	}
	return p.exposedNames[v.Name]
}

func exposedNames(fn *ast.Function) map[string]bool {
	names := map[string]bool{}
	for _, hidden := range fn.Hidden {
		for _, name := range hidden.Exposes {
			names[name] = true
		}
	}
	return names
}

// keepsInitialValue reports whether a global has its initial value in every build.
func (b *builder) keepsInitialValue(v *ast.Var) bool {
	return v.Fixed() && (!b.Exact() || v.Doubt == nil && !b.Exposed(v))
}

// changedByCalls reports whether code that is not followed may assign a variable.
func (b *builder) changedByCalls(v *ast.Var) bool {
	return b.Exposed(v) || v.Storage == ast.Global && !v.InMemory() && !v.Type.Const && !b.keepsInitialValue(v)
}

// forget makes the values of some variables unknown. What they held may still be there, and may have been read.
func (b *builder) forget(affected func(*ast.Var) bool, read bool) {
	for slot, v := range b.vars {
		if v.InMemory() || !affected(v) {
			continue
		}
		if read {
			b.markRead(b.held[slot])
		}
		b.held[slot] = b.anyOf(v, b.held[slot])
	}
}

// anyOf is a variable's value when it may be one of some earlier ones, or something else.
func (b *builder) anyOf(v *ast.Var, earlier ...*Value) *Value {
	value := b.unknown(earlier[0].Type, earlier...)
	value.Op, value.Var = Unsure, v
	return value
}

// forgetSince makes unknown each variable that has changed since a state, and may in fact not have.
func (b *builder) forgetSince(before []*Value) {
	for slot, old := range before[:min(len(before), len(b.held))] {
		if b.held[slot] != old && !b.vars[slot].InMemory() {
			b.held[slot] = b.anyOf(b.vars[slot], b.held[slot], old)
		}
	}
}

// mayChangeIntegers reports whether a node may store anything but a real, or run code that is not followed.
func mayChangeIntegers(n *ast.Node) bool {
	if target := n.Target(); target != nil {
		return target.Kind != ast.Name && target.Type.Kind != ast.Float
	}
	return n.Kind == ast.Call && libc.Callee(n) != nil && libc.Callee(n).Effect != libc.Pure || runsOtherCode(n)
}

func runsOtherCode(n *ast.Node) bool {
	return n.Kind == ast.Unread || n.Kind == ast.Call && libc.Callee(n) == nil
}

// alsoAssigned lists the variables that a loop may change in ways that its text does not show.
func (b *builder) alsoAssigned(loop *ast.Node) (assigned []*ast.Var) {
	calls, stores := loop.Any(runsOtherCode), loop.Any(mayChangeIntegers)
	var hidden []string
	for _, text := range b.Function.Hidden {
		if loop.Span.Overlaps(text.Span) && !text.Span.Contains(loop.Span) {
			hidden = append(hidden, text.Writes...)
		}
	}
	for _, v := range b.vars {
		if !v.InMemory() && (calls && b.changedByCalls(v) || stores && b.Exposed(v) || slices.Contains(hidden, v.Name)) {
			assigned = append(assigned, v)
		}
	}
	return assigned
}

// openHidden is hidden text that has begun, with the variables as they were then.
type openHidden struct {
	ast.Hidden
	before []*Value
}

func sortedHidden(fn *ast.Function, from int32) []ast.Hidden {
	hidden := slices.DeleteFunc(slices.Clone(fn.Hidden), func(h ast.Hidden) bool { return h.Span.Start < from })
	slices.SortStableFunc(hidden, func(a, b ast.Hidden) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return hidden
}

// passHidden accounts for the hidden text that starts before one offset, and for that which has ended by another.
func (b *builder) passHidden(started, ended int32) {
	for {
		b.openHidden = slices.DeleteFunc(b.openHidden, func(text openHidden) bool {
			if text.Span.End > ended {
				return false
			}
			b.forgetSince(text.before)
			b.forget(func(v *ast.Var) bool { return slices.Contains(text.Writes, v.Name) }, false)
			return true
		})
		if len(b.hidden) == 0 || b.hidden[0].Span.Start >= started {
			return
		}
		text := b.hidden[0]
		b.hidden = b.hidden[1:]
		for slot, v := range b.vars {
			if slices.Contains(text.Reads, v.Name) {
				b.markRead(b.held[slot])
			}
		}
		b.openHidden = append(b.openHidden, openHidden{text, slices.Clone(b.held)})
	}
}

// outlineStatement builds a statement between the hidden texts around it.
func (b *builder) outlineStatement(n *ast.Node) {
	span := n.Span
	if n.Kind >= ast.IntLit || n.Kind == ast.DeclList || n.Kind == ast.Return || n.Kind == ast.Unread {
		b.passHidden(span.End, span.Start)
	} else {
		b.passHidden(span.Start+1, span.Start)
	}
	b.plainStatement(n)
	b.passHidden(span.End, span.End)
}

// afterDirective allows for private copies, which leave a variable as it was, and for what other threads assign.
func (b *builder) afterDirective(c *Construct, before []*Value) {
	b.forgetSince(before)
	if team := c.Construct.Within((*ast.Directive).Forks); team != nil {
		assigned := b.Code.Effects(team.Node).Assigned
		b.forget(func(v *ast.Var) bool { return slices.Contains(assigned, v) && !team.Node.Span.Contains(v.Span) }, false)
	}
}
