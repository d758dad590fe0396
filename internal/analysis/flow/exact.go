package flow

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Wrapping is a Wrap that is taken to change nothing, with the point at which that must be shown.
type Wrapping struct {
	Point
	Value *Value
	// Nodes lists the expressions that compute it, as Options.MayWrap names them.
	Nodes []*ast.Node
	// Counts is set if the trips of the loop at that point depend on it.
	Counts bool
}

// typeOf is a type as the program's precision needs it.
func (b *builder) typeOf(t *ast.Type) Type {
	switch {
	case !b.Exact():
	case t.Enum && !t.Negative:
		return Type{Class: Integer, Bytes: 4, Unsigned: true}
	case t.Kind == ast.Int && t.Bytes > 8:
		return Type{Class: Real, Bytes: uint8(t.Bytes)} // of which nothing is ever claimed
	}
	return typeOf(t)
}

// modular reports whether sums and products of a type wrap round. In any other, overflow is undefined.
func (b *builder) modular(t Type) bool {
	return b.Exact() && t.Class == Integer && (t.Unsigned || b.Code.Dialect.WrapsSigned)
}

// unreduced gives a value that is congruent to v, which is all that a further sum or product needs.
func unreduced(v *Value) *Value {
	if v.Op == Wrap {
		return v.Args[0]
	}
	return v
}

// Unwrapped is the number that a Wrap reduces.
func (v *Value) Unwrapped() *Value {
	if raw := v.Args[0]; raw.Op == Convert && !raw.Widens() {
		return raw.Args[0]
	}
	return v.Args[0]
}

// wrap reduces the result of modular arithmetic to its type's range.
func (b *builder) wrap(raw *Value) *Value {
	t := raw.Type
	switch raw.Op {
	case Const:
		reduced := b.constant(t, ast.Wrap(raw.Bits, int64(t.Bytes), t.Unsigned))
		if t.Unsigned && reduced.Bits < 0 {
			return b.pure(Wrap, t, reduced) // too large for a polynomial
		}
		return reduced
	case Add, Sub, Mul, Shl, Neg, Convert:
	default:
		return raw
	}
	opaque := b.pure(Wrap, t, raw)
	if b.options.MayWrap == nil || b.options.MayWrap[b.node] || !looksLikeIndex(b.algebra.Of(opaque.Unwrapped()), raw) {
		return opaque
	}
	key := keyOf(Wrap, t, int64(b.loop.Index), "ideal", []*Value{raw, b.guard})
	v, isNew := b.intern(key, raw)
	if isNew {
		v.Ideal = true
		b.wrappingOf[v] = len(b.Wrappings)
		b.Wrappings = append(b.Wrappings, Wrapping{Point: b.point(b.node), Value: v})
	}
	w := &b.Wrappings[b.wrappingOf[v]]
	w.Nodes = append(w.Nodes, b.node)
	return v
}

// looksLikeIndex tells arithmetic that is worth proving exact from that of hashes, which wraps on purpose.
func looksLikeIndex(p poly.Poly, raw *Value) bool {
	return !p.Mentions(raw.Atom()) && !slices.ContainsFunc(p, func(t poly.Term) bool {
		return max(t.Coef, -t.Coef) >= largestUnsignedAddend
	})
}

// narrow converts an integer to a type that may not hold it.
func (b *builder) narrow(v *Value, to Type) *Value {
	if c, constant := v.Constant(); constant && v.Op == Named && c >= 0 && c == ast.Wrap(c, int64(to.Bytes), to.Unsigned) {
		return b.renamed(v, b.constant(to, c))
	} else if constant {
		return b.wrap(b.constant(to, c))
	}
	if to.Bytes <= v.Type.Bytes && v.Op == Wrap && !v.Ideal && v.Args[0].Op == Const {
		return b.wrap(b.constant(to, v.Args[0].Bits))
	}
	return b.wrap(b.pure(Convert, to, v))
}

// asLong is an integer as a term of 64-bit arithmetic of the builder's own, which stands for whole numbers.
func (b *builder) asLong(v *Value) *Value {
	if b.Exact() && v.Type.Class == Integer && !longType.holds(v.Type) && v.Op != Const {
		return b.pure(Convert, longType, v)
	}
	return b.convert(v, longType)
}

// subscript is an integer that moves a pointer or counts bytes. Addresses wrap round as 64-bit integers do.
func (b *builder) subscript(v *Value) *Value {
	if v.Type.Bytes == 8 {
		v = unreduced(v)
	}
	return b.asLong(v)
}

// varying stands for an expression to which another build may give another value.
func (b *builder) varying(n *ast.Node, v *Value) *Value {
	if v.Type.Class != Integer && v.Type.Class != Truth || n.Varying.Text == "" && v.Varies < b.scopeBit {
		return b.fresh(Unsure, v.Type, v)
	}
	if b.options.Precision == Detailed && v.Varies >= b.scopeBit {
		b.AsDefined = append(b.AsDefined, n)
		return v
	}
	key := valueKey{op: Unsure, typ: v.Type, name: n.Varying.Text}
	if !b.Code.Holds(n.Span) {
		key.name += " in " + n.Span.File() // which may be built with other flags
	}
	if c, constant := (&Algebra{Resolve: true, Pin: true}).Of(v).Constant(); constant {
		key.bits = c
	} else {
		key.args[0] = v.ID
	}
	for p := b.parent; p != nil; p = p.parent {
		if known := p.shared[key]; known != nil {
			b.spellings[known] = n
			return known
		}
	}
	macro, _ := b.intern(key, v)
	macro.Name, macro.Node = n.Varying.Text, n
	b.spellings[macro] = n
	return macro
}

// Spelling is the text with which this program's own code names a macro's value, or nil.
func (p *Program) Spelling(v *Value) *ast.Node { return p.spellings[v] }

// IsMacro reports whether v is the value of a macro, which another build may define otherwise.
func (v *Value) IsMacro() bool { return v.Op == Unsure && v.Node != nil }

// sizeIsSettled reports whether every compiler and build gives a type the size that it has here.
func (b *builder) sizeIsSettled(t *ast.Type) bool {
	t = t.Innermost()
	// A count of bytes grows with the elements that it counts.
	if counted := b.counting; counted != nil && counted.Kind == t.Kind && counted.Bytes == t.Bytes && counted.Layout == t.Layout {
		return true
	}
	return t.Variance == ast.Invariant && t.Doubt == nil && (t.Kind != ast.Record || !t.Layout.Inexact)
}

func (b *builder) modularArithmetic(op Op, x, y *Value) *Value {
	cx, xConstant := x.Constant()
	cy, yConstant := y.Constant()
	if folded, ok := FoldInt(op, x.Type, cx, cy); xConstant && yConstant && ok {
		return b.wrap(b.constant(x.Type, folded))
	}
	if op != Shl {
		y = unreduced(y)
	}
	return b.wrap(b.binary(op, unreduced(x), y))
}
