package ast

import "slices"

// TypeKind is the family of a type.
type TypeKind uint8

// The families of types. Unknown is a name that no available header declares.
const (
	Unknown TypeKind = iota
	Void
	Bool
	Int
	Float
	Complex
	Pointer
	Array
	Record
	Func
)

// Type is a C type under the LP64 data model.
type Type struct {
	Kind     TypeKind
	Bytes    int64 // of a scalar or pointer
	Unsigned bool
	Const    bool
	Volatile bool // or _Atomic
	Restrict bool
	// Enum marks an enumeration. Compilers make it unsigned unless it has a Negative enumerator.
	Enum, Negative bool
	// Reference marks a pointer that the source writes as what it points to.
	Reference bool
	// Name tells apart types that C++ does and C need not, such as long long, an enumeration or an Iterator.
	Name     string
	Variance Variance
	Doubt    *Doubt
	Elem     *Type   // what is pointed to, held or returned
	Len      *Node   // an array's length; nil if it is not given
	Layout   *Layout // a struct's or union's members, shared by every mention of its tag
}

// Iterator is the Name of a pointer that stands for a container's iterator.
const Iterator = "iterator"

// Layout lists the members of a struct or union.
type Layout struct {
	Fields      []*Field
	Size, Align int64
	Complete    bool
	// Inexact is set if a compiler, or another build, may give another size.
	Inexact bool
	// Memberwise marks a record that compilers copy member by member, and so keep in registers.
	Memberwise bool
	// Constructed marks one that code of its own makes, copies or ends, so that no clause can.
	Constructed bool
	// Container marks one that has only scalars, of which one Owns a block.
	Container bool
}

// Field is a member of a struct or union.
type Field struct {
	Name   string
	Type   *Type
	Offset int64
	// Guessed marks a member of a type whose definition is missing.
	Guessed bool
	// Overlaid marks a member that shares its storage with another.
	Overlaid bool
	// Base marks the part of a record that it inherits, which the source does not name.
	Base bool
	// Owns marks a pointer to a block that no other such member points to.
	Owns bool
	// Getter is the call, such as size(), by which the source reads a member of a library's class.
	Getter string
}

// The basic types.
var (
	VoidType    = &Type{Kind: Void, Bytes: 1}
	BoolType    = &Type{Kind: Bool, Bytes: 1, Unsigned: true}
	CharType    = &Type{Kind: Int, Bytes: 1}
	IntType     = &Type{Kind: Int, Bytes: 4}
	LongType    = &Type{Kind: Int, Bytes: 8}
	SizeType    = &Type{Kind: Int, Bytes: 8, Unsigned: true}
	FloatType   = &Type{Kind: Float, Bytes: 4}
	DoubleType  = &Type{Kind: Float, Bytes: 8}
	UnknownType = &Type{Kind: Unknown, Bytes: 8}
)

// PointerTo is the type of a pointer to elem.
func PointerTo(elem *Type) *Type { return &Type{Kind: Pointer, Bytes: 8, Elem: elem} }

// Indexable reports whether the type is a pointer or an array.
func (t *Type) Indexable() bool { return t.Kind == Pointer || t.Kind == Array }

// Aggregate reports whether values of the type live only in memory.
func (t *Type) Aggregate() bool { return t.Kind == Array || t.Kind == Record }

// Integer reports whether the type is an integer or _Bool.
func (t *Type) Integer() bool { return t.Kind == Int || t.Kind == Bool }

// Target is what indexing a value of the type gives.
func (t *Type) Target() *Type {
	if t.Indexable() {
		return t.Elem
	}
	return UnknownType
}

// Innermost strips the array dimensions from a type.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// Size is the type's size in bytes, if that is a constant.
func (t *Type) Size() (int64, bool) {
	switch t.Kind {
	case Array:
		count, counted := Constant(t.Len)
		size, sized := t.Elem.Size()
		return count * size, counted && sized
	case Record:
		return t.Layout.Size, t.Layout.Complete
	}
	return t.Bytes, t.Kind != Unknown
}

// Align is the type's alignment in bytes.
func (t *Type) Align() int64 {
	t = t.Innermost()
	if t.Kind == Record {
		return max(t.Layout.Align, 1)
	}
	return max(t.Bytes, 1)
}

// HoldsPointer reports whether a value of the type may contain a pointer.
func (t *Type) HoldsPointer() bool {
	t = t.Innermost()
	if t.Kind == Record {
		for _, field := range t.Layout.Fields {
			if field.Type.HoldsPointer() {
				return true
			}
		}
		return !t.Layout.Complete
	}
	return t.Kind == Pointer
}

// Initialised pairs the elements of an initialiser list with the members of a
// record. A member is nil where that is not plain to see.
func (l *Layout) Initialised(list *Node) []*Field {
	members, next := make([]*Field, len(list.Kids)), 0
	for i, element := range list.Kids {
		if element.Kind == Designated {
			next = slices.IndexFunc(l.Fields, func(f *Field) bool { return f.Name == element.Text })
			element = element.Kids[0]
		}
		if next < 0 || next >= len(l.Fields) {
			break
		}
		if t := l.Fields[next].Type; t.Aggregate() && element.Kind != InitList && (t.Layout == nil || t.Layout != element.Type.Layout) {
			break
		}
		members[i] = l.Fields[next]
		next++
	}
	return members
}

// Common applies C's usual arithmetic conversions.
func Common(a, b *Type) *Type {
	for _, kind := range [...]TypeKind{Complex, Float, Unknown} {
		switch {
		case a.Kind == kind && (b.Kind != kind || a.Bytes >= b.Bytes):
			return a
		case b.Kind == kind:
			return b
		}
	}
	wider := IntType
	for _, t := range [...]*Type{a, b} {
		if t.Kind == Int && (t.Bytes > wider.Bytes || t.Bytes == wider.Bytes && t.Unsigned) {
			wider = t
		}
	}
	return wider
}
