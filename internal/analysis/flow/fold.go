package flow

import (
	"math"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// FoldInt applies a binary operation to integers of type t. It fails on division by zero.
func FoldInt(op Op, t Type, a, b int64) (int64, bool) {
	var result int64
	switch wide := t.Unsigned && t.Bytes == 8; op {
	case Add:
		result = a + b
	case Sub:
		result = a - b
	case Mul:
		result = a * b
	case Div, Rem:
		if b == 0 {
			return 0, false
		}
		result = a / b
		if wide {
			result = int64(uint64(a) / uint64(b))
		}
		if op == Rem {
			result = a - result*b
		}
	case Shl:
		result = a << (b & 63)
	case Shr:
		result = a >> (b & 63)
		if wide {
			result = int64(uint64(a) >> (b & 63))
		}
	case BitAnd, And:
		return a & b, true
	case BitOr, Or:
		return a | b, true
	case BitXor:
		result = a ^ b
	case Equal:
		return ast.Truth(a == b), true
	default:
		less := a < b
		if wide {
			less = uint64(a) < uint64(b)
		}
		return ordered(op, less, a, b), true
	}
	// Signed overflow is undefined, so a signed result is kept whole: a count past 2^31 stays right.
	if t.Unsigned {
		result = ast.Wrap(result, int64(t.Bytes), true)
	}
	return result, true
}

func ordered(op Op, less bool, a, b int64) int64 {
	switch {
	case op == Less:
		return ast.Truth(less)
	case op == LessEq:
		return ast.Truth(less || a == b)
	case less == (op == Min):
		return a
	}
	return b
}

// FoldReal applies a binary operation to reals, given and returned as bits. A comparison gives 0 or 1.
func FoldReal(op Op, x, y int64) int64 {
	a, b := math.Float64frombits(uint64(x)), math.Float64frombits(uint64(y))
	switch op {
	case Add:
		a += b
	case Sub:
		a -= b
	case Mul:
		a *= b
	case Div:
		a /= b
	case Equal:
		return ast.Truth(a == b)
	case Less, LessEq, Min, Max:
		return ordered(op, a < b, x, y)
	}
	return RealBits(a)
}

// RealBits is how a Real value is held.
func RealBits(x float64) int64 { return int64(math.Float64bits(x)) }

// FoldConvert converts a value's bits between types.
func FoldConvert(from, to Type, x int64) int64 {
	if from.Class == Real {
		f := math.Float64frombits(uint64(x))
		switch {
		case to.Class == Real:
			return x
		case to.Class == Truth:
			return ast.Truth(f != 0)
		case !(math.Abs(f) < math.MaxInt64):
			return 0
		}
		x = int64(f)
	}
	switch {
	case to.Class == Real && from.Unsigned:
		return RealBits(float64(uint64(x)))
	case to.Class == Real:
		return RealBits(float64(x))
	case to.Class == Truth:
		return ast.Truth(x != 0)
	case to.Class == Integer && (to.Unsigned || to.Bytes < 4 || from.Unsigned):
		return ast.Wrap(x, int64(to.Bytes), to.Unsigned)
	}
	return x
}
