// Package loops gives a program's loops their numbers: exact counts where a
// closed form exists, and from sampled iterations the work that they do.
package loops

import (
	"math"
	"math/bits"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/counts"
)

// Binding gives numbers to a program's inputs, by name.
type Binding struct {
	// Given comes from the user, and overrides even the code's constants.
	Given map[string]float64
	// Derived comes from callers, initial values and array bounds.
	Derived map[string]float64
	// Sources says which, for each name.
	Sources map[string]string
	// Spare lists given sizes that may describe the data, if the code itself does not count with them.
	Spare []string
	// Default is the value of every other integer.
	Default float64
	Threads int
	// Run, unless it is nil, holds the counts of the whole program. Rescaled says that the sizes are not that run's.
	Run      *counts.Run
	Rescaled bool
	// Held numbers the variables whose values only that run could work out, such as those that options set.
	Held map[*flow.Value]Held
}

// Held is a variable's value as a loop starts.
type Held struct {
	Name string
	counts.Size
}

// DefaultTrips is the count of a loop about which nothing is known.
const DefaultTrips = 16

// IsLeaf reports whether a value is an input of the program that a Binding numbers.
func IsLeaf(v *flow.Value) bool {
	return (v.Op == flow.Input || v.Op == flow.Load && v.Name != "") && v.Varies == 0 && v.Type.Class != flow.Address
}

func numberBits(t flow.Type, x float64) int64 {
	switch t.Class {
	case flow.Real:
		return flow.RealBits(x)
	case flow.Truth:
		return flow.FoldConvert(flow.Type{Class: flow.Real}, t, flow.RealBits(x))
	}
	return int64(x)
}

// given is the user's value for anything with a name.
func (b *Binding) given(v *flow.Value) (int64, bool) {
	if held, found := b.Held[v]; found {
		if x, given := b.Given[held.Name]; given {
			return int64(x), true
		}
		return int64(held.Value), true
	}
	x, found := b.Given[v.Name]
	return numberBits(v.Type, x), found && v.Type.Class != flow.Address
}

// leaf numbers an input, and reports whether that took more than a default.
func (b *Binding) leaf(v *flow.Value) (int64, bool) {
	if x, found := b.given(v); found {
		return x, true
	}
	if x, found := b.Derived[v.Name]; found {
		return numberBits(v.Type, x), true
	}
	switch {
	case v.Name == flow.ThreadCount:
		return int64(max(b.Threads, 1)), false
	case v.Name == flow.ThreadNumber:
		return 0, false
	case v.Type.Class == flow.Real:
		return flow.RealBits(1), false
	}
	return numberBits(v.Type, b.Default), false
}

// rootAddress keeps distinct arrays far apart.
func rootAddress(v *flow.Value) int64 { return int64(v.ID) << 44 }

func real(x int64) float64 { return math.Float64frombits(uint64(x)) }

// apply computes an operation on numbers. Division by zero gives 0.
func apply(v *flow.Value, x, y, z int64) int64 {
	switch v.Op {
	case flow.Named, flow.Unsure:
		return x
	case flow.Offset:
		return x + y*z
	case flow.Member:
		return x + v.Field.Offset
	case flow.Convert:
		return flow.FoldConvert(v.Args[0].Type, v.Type, x)
	case flow.Math:
		return mathematics(v, x, y, z)
	case flow.Not:
		return 1 - x
	case flow.Select:
		if x != 0 {
			return y
		}
		return z
	case flow.Neg:
		if v.Type.Class == flow.Real {
			return flow.RealBits(-real(x))
		}
		return flow.FoldConvert(v.Type, v.Type, -x)
	}
	if v.Args[0].Type.Class == flow.Real {
		return flow.FoldReal(v.Op, x, y)
	}
	result, _ := flow.FoldInt(v.Op, v.Args[0].Type, x, y)
	return result
}

var unaryMaths = map[string]func(float64) float64{
	"fabs": math.Abs, "floor": math.Floor, "ceil": math.Ceil, "round": math.Round, "trunc": math.Trunc, "rint": math.RoundToEven,
	"nearbyint": math.RoundToEven, "lround": math.Round, "llround": math.Round, "lrint": math.RoundToEven, "llrint": math.RoundToEven,
	"sqrt": math.Sqrt, "cbrt": math.Cbrt, "exp": math.Exp, "exp2": math.Exp2, "expm1": math.Expm1, "log": math.Log, "log2": math.Log2,
	"log10": math.Log10, "log1p": math.Log1p, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos,
	"atan": math.Atan, "sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "erf": math.Erf, "erfc": math.Erfc,
}

var binaryMaths = map[string]func(float64, float64) float64{
	"fmin": math.Min, "fmax": math.Max, "pow": math.Pow, "hypot": math.Hypot, "atan2": math.Atan2, "fmod": math.Mod, "copysign": math.Copysign,
}

func mathematics(v *flow.Value, x, y, z int64) int64 {
	f := v.Library
	if f.Operand == nil {
		switch f.Stem {
		case "abs", "labs", "llabs":
			return max(x, -x)
		case "popcount", "popcountl", "popcountll":
			return int64(bits.OnesCount64(uint64(x)))
		case "ctz", "ctzl", "ctzll":
			return int64(bits.TrailingZeros64(uint64(x)))
		case "clz":
			return int64(bits.LeadingZeros32(uint32(x)))
		}
		return 0
	}
	result, _ := Mathematics(f.Stem, real(x), real(y))
	if f.Stem == "fma" {
		result = result*real(y) + real(z)
	}
	return flow.FoldConvert(flow.Type{Class: flow.Real}, v.Type, flow.RealBits(result))
}

// Mathematics computes a function of one or two reals. It returns x for one that it does not know.
func Mathematics(stem string, x, y float64) (result float64, known bool) {
	if unary := unaryMaths[stem]; unary != nil {
		return unary(x), true
	} else if binary := binaryMaths[stem]; binary != nil {
		return binary(x, y), true
	}
	return x, false
}
