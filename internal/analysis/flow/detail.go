package flow

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Refine builds statements that stand where some neighbouring loops of an outline do: again as an
// outline, or in detail. The loops around them stay as they are, so what holds in those still holds.
func (p *Program) Refine(loops []*Loop, statements []*ast.Node, options Options) *Program {
	first := loops[0]
	b := p.builderAt(first, options)
	b.yes, b.no = p.Loops[0].truths[1], p.Loops[0].truths[0]
	b.shared[valueKey{op: Const, typ: truthType, bits: 1}], b.shared[valueKey{op: Const, typ: truthType}] = b.yes, b.no

	around := *first.Parent()
	around.Index, around.Children, around.Branches, around.truths = 0, nil, nil, p.Loops[0].truths
	b.loop, b.Loops = &around, []*Loop{&around}
	b.guard, b.scopeBit = first.Guard, first.Bit()
	if first.Guard.Is(0) {
		b.guard = b.yes // a loop in dead code still gets a real verdict
	}
	for range around.Depth {
		b.effects = append(b.effects, noEffects)
	}
	if b.outlining() {
		b.hidden = sortedHidden(p.Function, first.Node.Span.Start)
	} else {
		b.history = history{}
		b.nameEntryValues(statements)
	}
	for _, statement := range statements {
		b.statement(statement)
	}
	for slot, v := range b.vars {
		if slices.ContainsFunc(loops, func(l *Loop) bool { return p.UsedAfter(l, v) }) {
			b.markRead(b.held[slot])
		}
	}
	b.Loops[0].Accesses, b.Loops[0].Calls = b.Accesses, b.Calls
	return b.Program
}

// nameEntryValues gives each variable that the statements use a value that its own name spells.
// Pointers into one block keep their distances. Of any others, nothing is assumed.
func (b *builder) nameEntryValues(statements []*ast.Node) {
	used := map[*ast.Var]bool{}
	code := slices.Clone(statements)
	for _, callee := range b.Code.NearCallees(statements...) {
		code = append(code, callee.Def)
	}
	for n := range ast.Within(code...) {
		used[n.Var] = true
	}
	type block struct{ old, renamed *Value }
	blocks := map[*Value]block{}
	for slot, v := range b.vars {
		if used[v] && v.InMemory() {
			blocks[b.held[slot]] = block{b.held[slot], b.held[slot]}
		}
	}
	for slot, v := range b.vars {
		old := b.held[slot]
		switch {
		case !used[v] || v.InMemory():
		case old.Type.Class == Address:
			known, shared := blocks[old.Root()]
			if shared && old.Root().Op != Const {
				distance := b.algebra.Of(old).Minus(b.algebra.Of(known.old))
				if distance.Valid() && !distance.Has(b.isAddress) {
					b.held[slot] = b.offset(known.renamed, b.valueOf(distance), b.long(1), nil)
					continue
				}
			}
			b.held[slot] = b.entryValue(v, old)
			if !shared {
				blocks[old.Root()] = block{old, b.held[slot]}
			}
		case old.Type.Class == Integer && !b.isAtomic(old):
			b.held[slot] = b.fresh(Named, old.Type, old)
			b.held[slot].Var, b.held[slot].Name = v, v.Name
		case v.Type.Kind == ast.Unknown && old.Type.Class != Integer:
			b.held[slot] = b.entryValue(v, old)
		}
	}
}

// isAtomic reports whether an integer is a constant, or is no sum or product.
func (b *builder) isAtomic(v *Value) bool {
	p := b.algebra.Of(v)
	_, constant := p.Constant()
	return constant || len(p) == 1 && p[0].Coef == 1 && p[0].Mono.Degree() == 1
}

func (b *builder) entryValue(v *ast.Var, old *Value) *Value {
	root := b.fresh(Input, old.Type)
	root.Var, root.Name = v, v.Name
	root.Targets = b.Aliases.Contents(b.Aliases.Variable(v))
	if extent, known := b.Extent(old); known {
		b.extents[root] = extent
	}
	return root
}
