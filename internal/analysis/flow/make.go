package flow

import (
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// valueKey identifies a computation, so that it is made only once.
type valueKey struct {
	op   Op
	typ  Type
	args [4]int32
	bits int64
	name string
}

func keyOf(op Op, t Type, bits int64, name string, args []*Value) valueKey {
	key := valueKey{op: op, typ: t, bits: bits, name: name}
	for i, arg := range args {
		key.args[i] = arg.ID
	}
	return key
}

// fresh makes a value that equals no other.
func (b *builder) fresh(op Op, t Type, args ...*Value) *Value {
	if len(b.spare) == 0 {
		b.spare = make([]Value, 16)
	}
	v := &b.spare[0]
	b.spare = b.spare[1:]
	*v = Value{Op: op, Type: t, ID: int32(b.Size()), Args: append([]*Value(nil), args...), Loop: b.loop, When: b.guard}
	v.term[0] = poly.Term{Coef: 1, Mono: poly.Monomial{v.Atom()}}
	for _, arg := range args {
		v.Varies |= arg.Varies
	}
	b.values = append(b.values, v)
	return v
}

// intern finds or makes the value for a key, and reports whether it is new.
func (b *builder) intern(key valueKey, args ...*Value) (*Value, bool) {
	if v := b.shared[key]; v != nil {
		if v.Loop == b.loop && v.When != b.guard && v.Op != Const {
			v.When = commonGuard(v.When, b.guard, b.yes)
		}
		return v, false
	}
	v := b.fresh(key.op, key.typ, args...)
	b.shared[key] = v
	return v, true
}

func (b *builder) pure(op Op, t Type, args ...*Value) *Value {
	v, _ := b.intern(keyOf(op, t, 0, "", args), args...)
	return v
}

func (b *builder) constant(t Type, bits int64) *Value {
	v, isNew := b.intern(valueKey{op: Const, typ: t, bits: bits})
	if isNew {
		v.Bits = bits
	}
	return v
}

func (b *builder) long(c int64) *Value { return b.constant(longType, c) }

// unknown makes a value about which nothing is known, and which may differ each time.
func (b *builder) unknown(t Type, args ...*Value) *Value {
	v := b.fresh(Input, t, args...)
	v.Varies = b.loop.Bit()<<1 - 2
	return v
}

func (b *builder) named(name string, value *Value) *Value {
	v, _ := b.intern(keyOf(Named, value.Type, 0, name, []*Value{value}), value)
	v.Name = name
	v.Overridden = b.options.Overridden[name]
	return v
}

// renamed gives the name of a constant to its value in another type.
func (b *builder) renamed(constant, value *Value) *Value {
	v := b.named(constant.Name, value)
	v.Node, v.Var = constant.Node, constant.Var
	return v
}

func (b *builder) convert(v *Value, to Type) *Value {
	switch from := v.Type; {
	case from == to || to.Class == Bulk || from.Class == Bulk:
		return v
	case to.Class == Truth:
		return b.truth(v)
	case b.Exact() && from.Class == Integer && to.Class == Integer && !to.holds(from):
		return b.narrow(v, to)
	case b.Exact() && from.Class == Real && to.Class == Integer:
		// Constants are not folded as the compiler would round them.
	case v.Op == Const:
		return b.constant(to, FoldConvert(from, to, v.Bits))
	case v.Op == Named && v.Args[0].Op == Const && to.Class == Integer && FoldConvert(from, to, v.Args[0].Bits) == v.Args[0].Bits:
		return b.renamed(v, b.convert(v.Args[0], to))
	case v.AssumedLossless() && v.Args[0].Type == to && v.Type.Bytes >= to.Bytes:
		return v.Args[0]
	case to.Class == Address && v.Op == Convert && v.Args[0].Type.Class == Address:
		return v.Args[0]
	}
	return b.pure(Convert, to, v)
}

// truth is v != 0.
func (b *builder) truth(v *Value) *Value {
	switch {
	case v.Type.Class == Truth:
		return v
	case v.Op == Convert && v.Args[0].Type.Class == Truth:
		return v.Args[0]
	}
	return b.not(b.binary(Equal, v, b.constant(v.Type, 0)))
}

func (b *builder) not(v *Value) *Value {
	switch {
	case v.Op == Const:
		return b.constant(truthType, 1-v.Bits)
	case v.Op == Not:
		return v.Args[0]
	}
	return b.pure(Not, truthType, v)
}

func opposite(x, y *Value) bool {
	return x.Op == Not && x.Args[0] == y || y.Op == Not && y.Args[0] == x
}

func (b *builder) and(x, y *Value) *Value {
	switch {
	case x.Is(0) || y.Is(1) || x == y:
		return x
	case y.Is(0) || x.Is(1):
		return y
	}
	return b.pure(And, truthType, x, y)
}

func (b *builder) or(x, y *Value) *Value {
	switch {
	case x.Is(1) || y.Is(0) || x == y:
		return x
	case y.Is(1) || x.Is(0):
		return y
	}
	if whole := Covering(x, y, b.loop); whole != nil {
		return whole
	}
	return b.pure(Or, truthType, x, y)
}

// Implies reports whether guard was made by narrowing wider.
func Implies(guard, wider *Value) bool {
	for guard != wider && guard.Op == And {
		guard = guard.Args[0]
	}
	return guard == wider || wider.Is(1)
}

// Covering returns the guard, within l, of which x and y are the two halves; nil if they are not.
func Covering(x, y *Value, l *Loop) *Value {
	switch {
	case opposite(x, y):
		for l.Depth > 0 {
			l = l.Parent()
		}
		return l.Guard
	case x.Op == And && y.Op == And && x.Args[0] == y.Args[0] && opposite(x.Args[1], y.Args[1]):
		return x.Args[0]
	}
	return nil
}

func commonGuard(x, y, always *Value) *Value {
	for !Implies(y, x) {
		if x.Op != And {
			return always
		}
		x = x.Args[0]
	}
	return x
}

// binary applies op to operands of one type; a shift's count may have another.
func (b *builder) binary(op Op, x, y *Value) *Value {
	t, result := x.Type, x.Type
	compares := op == Less || op == LessEq || op == Equal
	if compares {
		result = truthType
	}
	if t.Class == Real {
		if x.Op == Const && y.Op == Const && !b.Exact() {
			return b.constant(result, FoldReal(op, x.Bits, y.Bits))
		}
		return b.pure(op, result, x, y)
	}
	cx, xConstant := x.Constant()
	cy, yConstant := y.Constant()
	// Arithmetic on named constants keeps the names, for the map clauses, unless the build is only for cost.
	if xConstant && yConstant && (compares || b.options.Unroll || x.Op == Const && y.Op == Const) {
		if folded, ok := FoldInt(op, t, cx, cy); ok {
			return b.constant(result, folded)
		}
	}
	switch {
	case y.Is(0) && (op == Add || op == Sub || op == Shl || op == Shr), y.Is(1) && (op == Mul || op == Div):
		return x
	case x.Is(0) && op == Add, x.Is(1) && op == Mul:
		return y
	case (op == Add || op == Mul) && x.ID > y.ID:
		x, y = y, x
	}
	return b.pure(op, result, x, y)
}

func bare(v *Value) *Value {
	for v.AssumedLossless() && v.Type.Bytes > v.Args[0].Type.Bytes && !v.Type.Unsigned {
		v = v.Args[0]
	}
	return v
}

func (b *builder) choose(test, yes, no *Value) *Value {
	if test.Op == Not {
		test, yes, no = test.Args[0], no, yes
	}
	switch {
	case yes == no || test.Is(1):
		return yes
	case test.Is(0):
		return no
	case (test.Op == Less || test.Op == LessEq) && yes.Type.Class != Address:
		smaller, larger := bare(test.Args[0]), bare(test.Args[1])
		if smaller == bare(yes) && larger == bare(no) {
			return b.pure(Min, yes.Type, yes, no)
		} else if smaller == bare(no) && larger == bare(yes) {
			return b.pure(Max, yes.Type, yes, no)
		}
	}
	v := b.pure(Select, yes.Type, test, yes, no)
	if v.Targets == nil && yes.Type.Class == Address {
		v.Targets = b.Places(yes).Union(b.Places(no))
	}
	return v
}

// offset is pointer + index*bytes.
func (b *builder) offset(pointer, index, bytes, dim *Value) *Value {
	if index.Is(0) && dim == nil {
		return pointer
	}
	args := []*Value{pointer, index, bytes}
	key := keyOf(Offset, addressType, 0, "", args)
	if dim != nil {
		key.args[3] = dim.ID
	}
	v, _ := b.intern(key, args...)
	v.Dim = dim
	return v
}

func (b *builder) member(record *Value, field *ast.Field) *Value {
	args := []*Value{record}
	v, _ := b.intern(keyOf(Member, addressType, field.Offset, field.Name, args), record)
	v.Field = field
	return v
}

// valueOf builds a polynomial's value in 64 bits.
func (b *builder) valueOf(p poly.Poly) *Value {
	sum := b.long(0)
	for _, t := range p {
		term := b.long(t.Coef)
		for _, atom := range t.Mono[:t.Mono.Degree()] {
			term = b.binary(Mul, term, b.asLong(b.Value(int32(atom))))
		}
		sum = b.binary(Add, sum, term)
	}
	return sum
}

// sizeOf is a type's size in bytes, with the lengths that its arrays had when they were declared.
func (b *builder) sizeOf(t *ast.Type) *Value {
	if t.Kind != ast.Array {
		size, _ := t.Size()
		if t.Kind == ast.Record && !t.Layout.Complete {
			size = ast.UnknownType.Bytes
		}
		return b.long(max(size, 1))
	}
	length := b.lengthOf(t)
	if length == nil {
		length = b.long(1)
	}
	return b.binary(Mul, length, b.sizeOf(t.Elem))
}

func (b *builder) lengthOf(array *ast.Type) *Value {
	if array.Len == nil {
		return nil
	}
	if b.Length(array.Len) == nil {
		b.lengths[array.Len] = b.subscript(b.expression(array.Len))
	}
	return b.Length(array.Len)
}

// Length is the value that an array's declared length had, or nil if the program never needed it.
func (p *Program) Length(n *ast.Node) *Value {
	if p.lengths[n] == nil && p.parent != nil {
		return p.parent.Length(n)
	}
	return p.lengths[n]
}

// fixLengths evaluates the array lengths in a type that is being declared.
func (b *builder) fixLengths(t *ast.Type) {
	for ; t.Indexable(); t = t.Elem {
		if t.Kind == ast.Array && t.Len != nil {
			b.lengths[t.Len] = b.subscript(b.expression(t.Len))
		}
	}
}
