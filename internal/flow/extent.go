package flow

// Extent is the size of the memory at a root.
type Extent struct {
	Bytes *Value
	// Stated is set if a "loopcast: array" comment gave it.
	Stated bool
}

// Extent is what the code's declarations, allocations and comments say of a root's size.
func (p *Program) Extent(root *Value) (Extent, bool) {
	extent, found := p.extents[root]
	if !found && p.parent != nil {
		return p.parent.Extent(root)
	}
	return extent, found
}

func (b *builder) setExtent(root, bytes *Value) { b.extents[root] = Extent{Bytes: bytes} }

// noteArrays applies the function's "loopcast: array" comments to the variables in scope.
func (b *builder) noteArrays() {
	for _, note := range b.Function.Arrays {
		if slot := b.slot(note.Var); slot >= 0 && note.Var.Type.Indexable() && !b.extents[b.held[slot]].Stated {
			length := b.convert(b.expression(note.Length), longType)
			b.extents[b.held[slot]] = Extent{b.binary(Mul, length, b.sizeOf(note.Var.Type.Elem)), true}
		}
	}
}
