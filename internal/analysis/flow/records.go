package flow

import (
	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// record is the value of a small one, member by member.
type record struct {
	fields []*ast.Field
	values []*Value
}

func isMemberwise(t *ast.Type) bool {
	return t.Kind == ast.Record && (t.Layout.Memberwise || t.Layout.Container)
}

// loadMembers reads a record so that what its members hold is not lost in a copy.
func (b *builder) loadMembers(n *ast.Node, address *Value) *Value {
	var r record
	for _, field := range n.Type.Layout.Fields {
		member := &ast.Node{Kind: ast.Member, Op: ".", Field: field, Type: field.Type, Span: n.Span, Private: true, Kids: []*ast.Node{n}}
		r.fields, r.values = append(r.fields, field), append(r.values, b.load(member, b.member(address, field)))
	}
	whole := b.unknown(bulkType, r.values...)
	if b.records == nil {
		b.records = map[*Value]record{}
	}
	b.records[whole] = r
	return whole
}

func (b *builder) storeMembers(n *ast.Node, address *Value, r record) {
	for i, field := range r.fields {
		b.store(n, b.member(address, field), b.sizeOf(field.Type), r.values[i])
	}
}

// own makes a block that was allocated here the one that the alias analysis gives its owner.
func (b *builder) own(n *ast.Node, owner, block *Value) {
	if block.Op != Object || block.Var != nil || block.ID < b.firstID {
		return
	}
	owned := b.Aliases.Contents(b.Places(owner))
	if alias.MakesOwnBlock(n) {
		block.Targets = nil
		b.history.clobber(owned)
	}
	block.Targets, block.Name = block.Targets.Union(owned), owner.path()
}

// isRowLength reports whether an address is that of the size of one container among many.
func isRowLength(address *Value) bool {
	return address.Op == Member && address.Field.Getter == "size()" && address.Args[0].Op == Offset
}

// noteRowLength remembers a length that a loop gives every row of a table. An estimate takes all its rows to have it.
func (b *builder) noteRowLength(address, value *Value) {
	if b.Exact() || !isRowLength(address) {
		return
	}
	if b.rowLengths == nil {
		b.rowLengths = map[*Value]*Value{}
	}
	b.rowLengths[address.Root()] = nil
	if value.Varies == 0 && address.Varies != 0 {
		b.rowLengths[address.Root()] = value
	}
}

func (b *builder) rowLength(loaded *Value) *Value {
	if loaded.Op != Load || !isRowLength(loaded.Args[0]) {
		return nil
	}
	return b.rowLengths[loaded.Args[0].Root()]
}
