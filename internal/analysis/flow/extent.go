package flow

// Extent is the size of the memory at a root.
type Extent struct {
	Bytes *Value
	// Stated is set if a "loopcast: array" comment gave it.
	Stated bool
	// Hint is set if only a parameter's declaration gave it, which binds no caller.
	Hint bool
	// Least and Most, unless they are nil, are reals that bound the elements, as the comment says.
	Least, Most *Value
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
			length := b.subscript(b.expression(note.Length))
			extent := Extent{Bytes: b.binary(Mul, length, b.sizeOf(note.Var.Type.Elem)), Stated: true}
			if note.Contents == "range" && len(note.Args) == 2 {
				extent.Least, extent.Most = b.convert(b.expression(note.Args[0]), doubleType), b.convert(b.expression(note.Args[1]), doubleType)
			} else if note.Contents == "index" && len(note.Args) == 1 {
				last := b.binary(Sub, b.convert(b.expression(note.Args[0]), longType), b.long(1))
				extent.Least, extent.Most = b.convert(b.long(0), doubleType), b.convert(last, doubleType)
			}
			b.extents[b.held[slot]] = extent
		}
	}
}
