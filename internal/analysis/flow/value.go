// Package flow turns a function into values: a graph in which every variable
// has been replaced by what it holds, calls are expanded in place, and each
// memory access knows its loop and the condition under which it runs.
//
// The graph is symbolic. It is built at one of three precisions: optimistic for
// estimates, and outlined or detailed for proofs.
package flow

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Op says how a value is computed from its arguments.
type Op uint8

// The operations.
const (
	Const  Op = iota
	Input     // a parameter or global on entry, or the result of unseen code
	Named     // Args[0], under a name that --set can override
	Unsure    // one of Args, unless unseen code or another build has it otherwise
	Object    // the address of a variable or an allocation

	Counter   // how many iterations of Loop have finished
	Phi       // Var at the start of an iteration of Loop; Args are its first and next values
	ExitValue // a variable after Loop; Args are its values at each way out
	ExitCount // how many iterations Loop finished before it ended
	Escaped   // whether Loop was left by a jump past its end

	Load   // from address Args[0]
	Offset // Args[0] + Args[1]*Args[2] bytes; Dim, if known, bounds Args[1]
	Member // the address of Field in the record at Args[0]
	Convert
	Wrap // Args[0] reduced to the range of its type, which in an exact program every modular result passes through
	Math // Library applied to Args

	Add
	Sub
	Mul
	Div
	Rem
	Shl
	Shr
	BitAnd
	BitOr
	BitXor
	Neg
	Min
	Max

	Less
	LessEq
	Equal
	Not
	And
	Or
	Select // Args[1] if Args[0], else Args[2]
)

// Class is the family of a value's type.
type Class uint8

// The classes. A Bulk value is a whole record.
const (
	Integer Class = iota
	Real
	Address
	Truth
	Bulk
)

// Type is a value's type.
type Type struct {
	Class    Class
	Bytes    uint8
	Unsigned bool
}

// The types that the builder itself needs.
var (
	intType     = Type{Class: Integer, Bytes: 4}
	longType    = Type{Class: Integer, Bytes: 8}
	doubleType  = Type{Class: Real, Bytes: 8}
	addressType = Type{Class: Address, Bytes: 8}
	truthType   = Type{Class: Truth, Bytes: 1}
	bulkType    = Type{Class: Bulk}
)

func typeOf(t *ast.Type) Type {
	switch t.Kind {
	case ast.Bool:
		return truthType
	case ast.Int:
		return Type{Integer, uint8(min(t.Bytes, 8)), t.Unsigned}
	case ast.Float, ast.Complex:
		return Type{Class: Real, Bytes: uint8(t.Bytes)}
	case ast.Pointer, ast.Array, ast.Func:
		return addressType
	case ast.Record:
		return bulkType
	}
	return doubleType
}

// Value is a node of the graph. Equal computations are one Value.
type Value struct {
	Op   Op
	Type Type
	// Read is set if the program uses a variable while it holds this value.
	Read bool
	ID   int32
	Args []*Value
	// Varies has bit d set if the value may change between iterations of the enclosing loop at depth d.
	Varies uint64
	// Bits holds a Const: an integer, or the bits of a float64. It is 0 for every other value.
	Bits int64
	// Version tells apart the Loads of one address: it is the time of the last write that may have changed it.
	Version int
	// Overridden marks a Named value that --set has replaced.
	Overridden bool
	// Ideal marks a Wrap that is taken to change nothing.
	Ideal bool

	Loop *Loop // of a Counter, Phi, ExitValue, ExitCount or Escaped; for others, the loop that first needed the value
	// When is the condition, within an iteration of Loop, under which the value is needed.
	When    *Value
	Var     *ast.Var
	Name    string    // of an Input, Named or Unsure, or of a Load from a fixed place
	Node    *ast.Node // the text of a Named constant, or of a macro that is Unsure
	Field   *ast.Field
	Library *libc.Function
	Dim     *Value
	// Targets is the memory to which a pointer that is not computed from others may point.
	Targets alias.Set

	// Step is what each iteration adds to a Phi, if that never changes. It is in bytes for a pointer.
	Step *Value
	// Closed is an ExitValue written without reference to the loop.
	Closed *Value

	// term is the value as one atom.
	term [1]poly.Term
}

// Constant is the value of an integer constant, named or not.
func (v *Value) Constant() (int64, bool) {
	for v.Op == Named && !v.Overridden {
		v = v.Args[0]
	}
	return v.Bits, v.Op == Const && v.Type.Class != Real
}

// Float is the value of a Real constant.
func (v *Value) Float() float64 { return math.Float64frombits(uint64(v.Bits)) }

// Is reports whether v is the integer constant c, written as a number.
func (v *Value) Is(c int64) bool { return v.Op == Const && v.Type.Class != Real && v.Bits == c }

// IsKnown reports whether there is a value, and it is the integer constant c, named or not.
func (v *Value) IsKnown(c int64) bool {
	if v == nil {
		return false
	}
	known, constant := v.Constant()
	return constant && known == c
}

// Any reports whether v, or a value that it is made from, satisfies test.
func (v *Value) Any(test func(*Value) bool) bool {
	return v.Search(func(v *Value) []*Value { return v.Args }, test)
}

// Search reports whether v, or a value that some steps of next lead to, satisfies test.
func (v *Value) Search(next func(*Value) []*Value, test func(*Value) bool) bool {
	seen := map[*Value]bool{}
	var search func(v *Value) bool
	search = func(v *Value) bool {
		if seen[v] {
			return false
		}
		seen[v] = true
		return test(v) || slices.ContainsFunc(next(v), search)
	}
	return search(v)
}

// Level is the depth of the deepest loop with which v varies, or 0.
func (v *Value) Level() int { return max(bits.Len64(v.Varies)-1, 0) }

// VariesIn reports whether v, met inside l, may change while l runs.
func (v *Value) VariesIn(l *Loop) bool { return v.Varies >= l.Bit() }

// Widens reports whether v converts an integer to a type that holds every one of its values.
func (v *Value) Widens() bool { return v.Op == Convert && v.Type.holds(v.Args[0].Type) }

// AssumedLossless reports whether v widens an integer, or converts it to 32 bits or more.
// Estimates take such a conversion to keep its value, as those of subscripts do.
func (v *Value) AssumedLossless() bool {
	if v.Op != Convert || v.Type.Class != Integer {
		return false
	}
	from := v.Args[0].Type
	return from.Class == Truth || from.Class == Integer && (v.Type.Bytes >= 4 || v.Type.Bytes > from.Bytes && !v.Type.Unsigned)
}

// holds reports whether t is an integer type with every value of another.
func (t Type) holds(other Type) bool {
	switch {
	case t.Class != Integer:
		return false
	case other.Class != Integer:
		return other.Class == Truth
	case t.Unsigned == other.Unsigned:
		return t.Bytes >= other.Bytes
	}
	return other.Unsigned && t.Bytes > other.Bytes
}

// Root follows pointer arithmetic back to the pointer from which it started.
func (v *Value) Root() *Value {
	for {
		switch {
		case v.Op == Offset || v.Op == Member || v.Op == Phi && v.Step != nil:
			v = v.Args[0]
		case v.Op == ExitValue && v.Closed != nil:
			v = v.Closed
		default:
			return v
		}
	}
}

// Origins lists the roots that a pointer may come from, looking through choices and loops.
func (v *Value) Origins() []*Value {
	var origins []*Value
	seen := map[*Value]bool{}
	var visit func(*Value)
	visit = func(v *Value) {
		v = v.Root()
		if seen[v] {
			return
		}
		seen[v] = true
		switch v.Op {
		case Select:
			visit(v.Args[1])
			visit(v.Args[2])
		case Phi, ExitValue:
			for _, arg := range v.Args {
				visit(arg)
			}
		case Const:
		default:
			origins = append(origins, v)
		}
	}
	visit(v)
	return origins
}

// Label names the memory that a pointer reaches, as the source would.
func (v *Value) Label() string {
	const deepest = 4 // the links of a list or tree go on for ever
	label := ""
	for range deepest {
		switch root := v.Root(); {
		case root.Name != "":
			return root.Name + label
		case root.Var != nil:
			return root.Var.Name + label
		case root.Op == Load:
			v, label = root.Args[0], label+"[]"
		case (root.Op == Select || root.Op == ExitValue) && len(root.Origins()) > 0:
			v = root.Origins()[0]
		default:
			return "memory" + label
		}
	}
	return "memory" + label
}

// path spells the object at a fixed address, such as m->nx or dims[0], or returns "".
func (v *Value) path() string {
	switch v.Op {
	case Object:
		if v.Var != nil {
			return v.Var.Name
		}
	case Member:
		record, separator := v.Args[0].recordPath()
		switch {
		case record == "" || v.Field.Base || v.Field.Owns && record != "this":
			return record
		case record == "this":
			return v.Field.Name
		}
		return record + separator + v.Field.Name
	case Offset:
		base := v.Args[0].Name
		if base == "" {
			base = v.Args[0].path()
		}
		if index, fixed := v.Args[1].Constant(); fixed && base != "" {
			return base + "[" + strconv.FormatInt(index, 10) + "]"
		}
	default:
		if v.isReference() {
			return v.Name
		} else if v.Name != "" {
			return "*" + v.Name
		}
	}
	return ""
}

func (v *Value) isReference() bool {
	return v.Op == Input && v.Var != nil && v.Var.Type.Reference || v.Op == Load && v.Args[0].Op == Member && v.Args[0].Field.Type.Reference
}

// recordPath spells the record at an address, and what goes between that and a member.
func (v *Value) recordPath() (record, separator string) {
	switch {
	case v.Op == Member && v.Field.Base:
		return v.Args[0].recordPath()
	case v.Name != "" && v.Op != Object && !v.isReference():
		return v.Name, "->"
	}
	return v.path(), "."
}

// Owner is the address of the member that owns the block at a root, or nil.
func (v *Value) Owner() *Value {
	if v.Op == Load && v.Args[0].Op == Member && v.Args[0].Field.Owns {
		return v.Args[0]
	}
	return nil
}
