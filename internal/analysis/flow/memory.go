package flow

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// address is where an lvalue is.
func (b *builder) address(n *ast.Node) *Value {
	switch n.Kind {
	case ast.Name:
		b.checkName(n)
		slot := b.slot(n.Var)
		if slot < 0 {
			// Only a directive or comment names it.
			return b.object(n.Var)
		}
		return b.held[slot]
	case ast.Deref:
		return b.pointer(n.Kids[0])
	case ast.Index:
		array := n.Kids[0]
		base := b.pointer(array)
		var dim *Value
		if array.Type.Kind == ast.Array && array.Kind != ast.Name {
			dim = b.lengthOf(array.Type)
		}
		return b.offset(base, b.subscript(b.expression(n.Kids[1])), b.sizeOf(n.Type), dim)
	case ast.Member:
		if n.Op == "->" {
			return b.member(b.pointer(n.Kids[0]), n.Field)
		}
		return b.member(b.address(n.Kids[0]), n.Field)
	}
	// A record that is only a value, such as a call's result, is put in a temporary.
	value := b.expression(n)
	if value.Op == Load && value.Type.Class == Bulk {
		return value.Args[0]
	}
	temporary := b.fresh(Object, addressType)
	temporary.Targets = b.Aliases.Site(n)
	b.store(n, temporary, b.sizeOf(n.Type), value)
	return temporary
}

func (b *builder) pointer(n *ast.Node) *Value { return b.asPointer(b.expression(n)) }

// asPointer treats a value as an address. One of unknown type keeps its targets.
func (b *builder) asPointer(v *Value) *Value {
	pointer := b.convert(v, addressType)
	if pointer.Op == Convert && pointer.Args[0] == v && pointer.ID >= b.firstID {
		pointer.Name, pointer.Var, pointer.Targets = v.Name, v.Var, v.Targets
		if v.Op == Load {
			pointer.Targets = b.Aliases.Contents(b.Places(v.Args[0]))
		}
	}
	return pointer
}

// Places is the memory that an address may lie in. It is empty if nothing is known.
func (p *Program) Places(address *Value) alias.Set {
	switch address.Op {
	case Offset:
		return p.Places(address.Args[0])
	case Member:
		return p.Places(address.Args[0]).Member(address.Field)
	}
	return address.Targets
}

func (b *builder) load(n *ast.Node, address *Value) *Value {
	if n.Type.Kind == ast.Array || n.Type.Kind == ast.Func {
		return address
	}
	t := b.typeOf(n.Type)
	if n.Kind == ast.Name {
		t = b.variableType(n.Var)
	} else if n.Type.Kind == ast.Unknown && n.Kind == ast.Member && address.Varies == 0 {
		t = longType // a member that is fixed during a kernel is most often a size
	}
	if b.outlining() {
		return b.unknown(t)
	}
	if isMemberwise(n.Type) {
		return b.loadMembers(n, address)
	}
	var value *Value
	if !b.Exact() {
		value = b.tableEntry(address, t)
	}
	if value == nil {
		value = b.contents(address, t, b.sizeOf(n.Type))
	}
	if length := b.rowLength(value); length != nil {
		return length
	}
	if value.Op == Load || address.Root().Var == nil || !address.Root().Var.Fixed() {
		b.Accesses = append(b.Accesses, &Access{Point: b.point(n), Address: address, Bytes: b.sizeOf(n.Type), Value: value, Volatile: n.Type.Volatile})
	}
	return value
}

// contents is what is at an address now: the value last stored there if that is certain, or else a Load.
func (b *builder) contents(address *Value, t Type, bytes *Value) *Value {
	places := b.Places(address)
	last := b.history.last(places, func(store *Access) bool { return b.apart(store, address, bytes) })
	// A bit-field keeps only part of what is stored in it.
	keepsAll := t.Class != Bulk && !(b.Exact() && overlaid(address))
	if s := last.store; s != nil && s.Value.Type == t && keepsAll && b.sameAddress(s.Address, address) && b.dominates(s.Point) {
		return s.Value
	}
	if s := last.store; b.options.Unroll && s != nil && s.Loop == b.loop && s.Value.Type == t && s.Address == address {
		// The two arms of an if may each have stored there.
		other := b.history.lastBefore(last.time-1, places, func(store *Access) bool { return b.apart(store, address, bytes) }).store
		if other != nil && other.Loop == b.loop && other.Address == address && other.Value.Type == t && address.Root().Op == Object {
			if whole := Covering(s.Guard, other.Guard, b.loop); b.dominates(other.Point) || whole != nil && Implies(b.guard, whole) {
				return b.choose(s.Guard, s.Value, other.Value)
			}
		}
	}
	v, isNew := b.intern(keyOf(Load, t, int64(last.time), "", []*Value{address}), address)
	if !isNew {
		return v
	}
	v.Version = last.time
	for i, effects := range b.effects {
		if effects.Stored.Overlaps(places) || len(places) == 0 && (len(effects.Stored) > 0 || b.Exact()) {
			v.Varies |= 2 << i
		}
	}
	if v.Varies == 0 {
		v.Name = address.path()
	}
	if t.Class == Address {
		v.Targets = b.Aliases.Contents(places)
	}
	return v
}

func (b *builder) distance(x, y *Value) (int64, bool) {
	if x == y {
		return 0, true
	}
	return b.algebra.Of(x).Minus(b.algebra.Of(y)).Constant()
}

func (b *builder) sameAddress(x, y *Value) bool {
	gap, constant := b.distance(x, y)
	return constant && gap == 0 && (x == y || !overlaid(x) && !overlaid(y))
}

func overlaid(address *Value) bool { return address.Op == Member && address.Field.Overlaid }

// apart reports whether a store certainly misses the given bytes.
func (b *builder) apart(store *Access, address, bytes *Value) bool {
	gap, constant := b.distance(address, store.Address)
	stored, storedKnown := store.Bytes.Constant()
	loaded, loadedKnown := bytes.Constant()
	return constant && storedKnown && loadedKnown && (gap >= stored || -gap >= loaded)
}

// dominates reports whether an earlier point has certainly run, in the current iterations.
func (b *builder) dominates(p Point) bool {
	guard := b.guard
	for l := b.loop; l != nil; guard, l = l.Guard, l.Parent() {
		if l == p.Loop || l.Depth == 0 && p.Loop.Depth == 0 && p.Guard.Is(1) {
			return Implies(guard, p.Guard)
		}
	}
	return false
}

func (b *builder) store(n *ast.Node, address, bytes, value *Value) *Access {
	access := &Access{Point: b.point(n), Address: address, Bytes: bytes, Store: true, Value: value}
	if b.outlining() {
		if value.Type.Class != Real {
			b.forget(b.Exposed, true)
		}
		return access
	}
	if record, whole := b.records[value]; whole {
		b.storeMembers(n, address, record)
		return access
	}
	if address.Op == Member && address.Field.Owns {
		b.own(n, address, value.Root())
	}
	b.noteRowLength(address, value)
	b.Accesses = append(b.Accesses, access)
	b.history.record(b.Places(address), access)
	return access
}

// maxSpelledOut is the longest initialiser whose elements are followed one by one.
const maxSpelledOut = 64

func (b *builder) initialise(at *ast.Node, address *Value, t *ast.Type, init *ast.Node) {
	if init.Kind == ast.Designated {
		init = init.Kids[0]
	}
	if init.Kind != ast.InitList || !t.Aggregate() {
		value := b.expression(init)
		if t.Kind != ast.Array {
			value = b.convertTo(value, t)
		}
		b.store(at, address, b.sizeOf(t), value)
		return
	}
	length, fixed := ast.Constant(t.Len)
	if b.Exact() && t.Kind == ast.Array && (!fixed || t.Len.Any(func(n *ast.Node) bool { return n.Varying != nil })) {
		length = maxSpelledOut + 1
	}
	if t.Kind == ast.Array && !t.Elem.Aggregate() && init.Int > 0 && length <= maxSpelledOut {
		for i := range length {
			element := ast.NewInt(0)
			if int(i) < len(init.Kids) {
				element = init.Kids[i]
			}
			b.initialise(at, b.offset(address, b.long(i), b.sizeOf(t.Elem), nil), t.Elem, element)
		}
		return
	}
	var members []*ast.Field
	if t.Kind == ast.Record {
		members = t.Layout.Initialised(init)
	}
	var whole *Access
	if !isMemberwise(t) || len(members) < len(t.Layout.Fields) || slices.Contains(members, nil) {
		whole = b.store(at, address, b.sizeOf(t), b.fresh(Input, bulkType))
	}
	for i, element := range init.Kids {
		switch {
		case t.Kind == ast.Record && members[i] != nil:
			b.initialise(at, b.member(address, members[i]), members[i].Type, element)
		case t.Kind == ast.Array && init.Int > 0 && length <= maxSpelledOut && (element.Kind == ast.InitList || isMemberwise(element.Type)):
			b.initialise(at, b.offset(address, b.long(int64(i)), b.sizeOf(t.Elem), nil), t.Elem, element)
		case element.Any(func(n *ast.Node) bool { return n.Kind == ast.Name || n.Kind == ast.Call }):
			for part := range leavesOf(element) {
				value := b.expression(part)
				whole.Value.Args, whole.Value.Varies = append(whole.Value.Args, value), whole.Value.Varies|value.Varies
			}
		}
	}
}

func leavesOf(init *ast.Node) func(func(*ast.Node) bool) {
	return func(yield func(*ast.Node) bool) {
		init.Walk(func(n *ast.Node) bool {
			nested := n.Kind == ast.InitList || n.Kind == ast.Designated
			if !nested {
				yield(n)
			}
			return nested
		})
	}
}

// tableEntry reads a constant global's initialiser at a fixed address, or returns nil.
func (b *builder) tableEntry(address *Value, t Type) *Value {
	root := address.Root()
	if root.Op != Object || root.Var == nil || !root.Var.Lasting() || !root.Var.Fixed() || address.Varies != 0 {
		return nil
	}
	offset, constant := (&Algebra{Resolve: true}).Of(address).Minus(b.algebra.Of(root)).Constant()
	if entry := InitialValue(root.Var, offset); constant && entry != nil && t.Class != Bulk {
		return b.convert(b.expression(entry), t)
	}
	return nil
}

// InitialValue finds the scalar initialiser at a byte offset in a variable, or returns nil.
func InitialValue(v *ast.Var, offset int64) *ast.Node {
	init, t := v.Init, v.Type
	for init != nil && t.Aggregate() && init.Kind == ast.InitList && offset >= 0 {
		list := init
		init = nil
		if t.Kind == ast.Array {
			if size, _ := t.Elem.Size(); size > 0 && offset/size < list.Int && (!t.Elem.Aggregate() || list.Kids[0].Kind == ast.InitList) {
				init, t, offset = list.Kids[offset/size], t.Elem, offset%size
			}
			continue
		}
		for i, member := range t.Layout.Initialised(list) {
			if member == nil || member.Overlaid {
				continue
			}
			if size, _ := member.Type.Size(); member.Offset <= offset && offset < member.Offset+size {
				init, t, offset = list.Kids[i], member.Type, offset-member.Offset
				if init.Kind == ast.Designated {
					init = init.Kids[0]
				}
				break
			}
		}
	}
	if init == nil || offset != 0 || t.Aggregate() || init.Any(func(n *ast.Node) bool { return n.Kind == ast.Name }) {
		return nil
	}
	return init
}
