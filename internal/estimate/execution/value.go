package execution

import (
	"math"

	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// trust says how much a value tells of the real one.
type trust uint8

const (
	exact trust = iota
	// sampled is right for an iteration that stands for many.
	sampled
	// typical is of about the right size. It can count trips, but cannot decide a branch.
	typical
	unknown
)

// value is an integer, a real, or an offset into an object. An array or a struct is its address.
type value struct {
	bits    int64
	object  *object
	guesses counts.Guesses
	// odds, unless it is 0, is the chance that the value is not 0.
	odds  float32
	trust trust
	real  bool
}

var nothingKnown = value{trust: unknown}

func integer(x int64) value { return value{bits: x} }

func real(x float64) value { return value{bits: int64(math.Float64bits(x)), real: true} }

func (v value) number() float64 {
	if v.real {
		return math.Float64frombits(uint64(v.bits))
	}
	return float64(v.bits)
}

// certain reports whether the value is what every real run has at this point.
func (v value) certain() bool { return v.trust == exact && v.guesses == 0 }

func (v value) truth() bool { return v.object != nil || v.number() != 0 }

func (v value) equals(other value) bool { return v.bits == other.bits && v.object == other.object }

// restingOn makes a value no surer than another.
func (v value) restingOn(other value) value {
	v.trust, v.guesses = max(v.trust, other.trust), v.guesses|other.guesses
	return v
}

func (v value) atMost(t trust) value {
	v.trust = max(v.trust, t)
	return v
}

func (v value) plus(bytes int64) value {
	v.bits += bytes
	return v
}

// withNumber is a value of the same kind and standing.
func (v value) withNumber(x float64) value {
	if v.real {
		v.bits = int64(math.Float64bits(x))
	} else {
		v.bits = int64(math.Round(x))
	}
	return v
}

func convert(v value, t *ast.Type) value {
	switch {
	case v.object != nil && t.Kind != ast.Bool:
	case t.Kind == ast.Bool:
		return integer(ast.Truth(v.truth())).restingOn(v)
	case t.Kind == ast.Int && v.real:
		return integer(ast.Wrap(int64(v.number()), t.Bytes, t.Unsigned)).restingOn(v)
	case t.Kind == ast.Int:
		v.bits = ast.Wrap(v.bits, t.Bytes, t.Unsigned)
	case t.Kind == ast.Float && t.Bytes == 4:
		return real(float64(float32(v.number()))).restingOn(v)
	case t.Kind == ast.Float:
		return real(v.number()).restingOn(v)
	}
	return v
}

// arithmetic applies a binary operator to numbers of some common type.
func arithmetic(op string, x, y value, t *ast.Type) value {
	if x.real || y.real {
		return realArithmetic(op, x.number(), y.number()).restingOn(x).restingOn(y)
	}
	result, defined := ast.Fold(op, x.bits, y.bits)
	if a, b := uint64(x.bits), uint64(y.bits); t.Unsigned && x.bits|y.bits < 0 && defined {
		switch op {
		case "/":
			result = int64(a / b)
		case "%":
			result = int64(a % b)
		case ">>":
			result = int64(a >> b)
		case "<", "<=", ">", ">=":
			result, _ = ast.Fold(op, x.bits^math.MinInt64, y.bits^math.MinInt64)
		}
	}
	switch {
	case !defined:
		return nothingKnown
	case op == "%" && x.trust == unknown:
		return integer(y.bits / 2).restingOn(y).atMost(typical)
	case op == "&" && (x.certain() && x.bits == 0 || y.certain() && y.bits == 0):
		return integer(0)
	}
	return integer(result).restingOn(x).restingOn(y)
}

func realArithmetic(op string, x, y float64) value {
	switch op {
	case "+":
		return real(x + y)
	case "-":
		return real(x - y)
	case "*":
		return real(x * y)
	case "/":
		return real(x / y)
	case "<":
		return integer(ast.Truth(x < y))
	case "<=":
		return integer(ast.Truth(x <= y))
	case ">":
		return integer(ast.Truth(x > y))
	case ">=":
		return integer(ast.Truth(x >= y))
	case "==":
		return integer(ast.Truth(x == y))
	case "!=":
		return integer(ast.Truth(x != y))
	}
	return nothingKnown
}
