package cost

import (
	"slices"

	"github.com/loopcast/loopcast/internal/base/toolchain"
)

// Hindrance is why a compiler leaves a loop scalar.
type Hindrance uint8

// The hindrances, in the order in which they are looked for.
const (
	Unhindered Hindrance = iota
	HoldsLoops
	VectoriserOff
	EndsEarly
	Carried
	OrderedTotal
	HasSwitch
	HasAtomic
	MayOverlap
	HasCall
	Conditional
	Collapsed
	NeedsTests
	Scattered
	// Strided is for vector code that runs only if a stride turns out to be 1.
	Strided
)

// Vectors is what a compiler's vectoriser makes of a loop.
type Vectors struct {
	Hindrance Hindrance
	// Widest is the size of the widest element, which sets the number of lanes.
	Widest float64
	// Size counts the operations and plain accesses of one iteration.
	Size float64
	// Awkward is set if it takes masks, shuffles or gathers. InOrder is set if a total is still added up one lane at a time.
	Awkward, InOrder bool
}

// Vectorise follows the rules of the work's toolchain for one loop. They were drawn from the reports of GCC 12 and Clang 19.
func (w *Work) Vectorise(l *Loop) (v Vectors) {
	t := w.Toolchain
	if v.Hindrance = firstHindrance(l, t); v.Hindrance != Unhindered {
		return v
	}
	v.Widest, v.InOrder = 1, l.Obstacles&RealReduction != 0 && !t.Reassociates && !l.Simd
	if l.Mix.Between(Add, ConstDivide) > 0 && l.Obstacles&NarrowArithmetic == 0 {
		v.Widest = 4
	}
	for op := range Ops {
		if op.Floating() && op != Convert && l.Mix[op][1] > 0 {
			v.Widest = 8
		}
	}
	straight, scattered, irregular, scattersStores := 0.0, 0.0, false, false
	for i := range l.Streams {
		s := &l.Streams[i]
		switch pattern := s.Along(l.Depth); {
		case pattern == Fixed:
			if s.Loads > 0 && s.Loads < 1 && l.Obstacles&MaskedLoad != 0 && !t.GCC && !l.Simd {
				return Vectors{Hindrance: Conditional}
			}
			continue
		case pattern == Near && t.GCC && !l.Simd && s.Wobbly>>l.Depth&1 == 0 && s.Strides[l.Depth] > 4*s.Bytes && s.Strides[l.Depth] <= 8*s.Bytes:
			return Vectors{Hindrance: Scattered} // GCC finds the shuffles too dear
		case pattern == Unit:
			straight += s.Loads + s.Stores
		case pattern == Near && s.Wobbly>>l.Depth&1 == 0 && s.Strides[l.Depth] <= 8*s.Bytes:
			v.Awkward = true
		default:
			scattered += s.Loads + 2*s.Stores
			scattersStores = scattersStores || s.Stores > 0
			wobbles := pattern == Random || s.Wobbly>>l.Depth&1 != 0
			if irregular = irregular || wobbles; wobbles && s.Stores > 0 && !l.Simd {
				return Vectors{Hindrance: Scattered}
			}
		}
		v.Widest = max(v.Widest, min(s.Bytes, 8))
	}
	// GCC gathers only for the sake of a total.
	if t.GCC && (irregular || l.Obstacles&Irregular != 0) && !l.Simd && (l.Obstacles&RealReduction == 0 || v.InOrder) {
		return Vectors{Hindrance: Scattered}
	}
	// Nor does it find a gain in strided stores, or in a total that is both loaded and added one lane at a time.
	if t.GCC && !l.Simd && (scattersStores || scattered > 0 && straight == 0 && v.InOrder) {
		return Vectors{Hindrance: Scattered}
	}
	// Gathering element by element pays only where there is much arithmetic to share.
	shared := l.Mix.Between(Add, ConstDivide) + 4*l.Mix.Between(Divide, Erf) + straight/2
	if scattered > 0 && !l.Simd && !t.GCC && 3*scattered > shared {
		return Vectors{Hindrance: map[bool]Hindrance{false: Strided, true: Scattered}[irregular]}
	}
	v.Size, v.Awkward = l.Mix.Between(Add, Divide)+straight, v.Awkward || scattered > 0 || l.Obstacles&(MaskedStore|MaskedLoad) != 0
	return v
}

func firstHindrance(l *Loop, t toolchain.Toolchain) Hindrance {
	has := func(obstacles Obstacles) bool { return l.Obstacles&obstacles != 0 }
	tries, onlyCheap := t.Vectorises()
	switch {
	case l.Depth == 0 || !l.Innermost:
		return HoldsLoops
	case !tries && !(l.Simd && t.Level != toolchain.O0):
		return VectoriserOff
	case has(EarlyExit):
		return EndsEarly
	case has(Recurrence | MemoryDependence):
		return Carried
	case has(RealReduction) && !l.Simd && !t.Reassociates && (!t.GCC || has(NotASum)), has(RealExtreme) && !t.Finite && !l.Simd:
		return OrderedTotal
	case has(Switch):
		return HasSwitch
	case has(Atomics):
		return HasAtomic
	case has(Reloads), has(Uncheckable) && !l.Simd:
		return MayOverlap
	case l.ScalarCalls(t) > 0, t.GCC && l.Mix[ConstDivide][1] > 0:
		return HasCall
	case has(MaskedNarrow), has(MaskedStore|MaskedLoad) && t.Instructions >= toolchain.SSE4 && t.GCC, has(MayTrap) && t.GCC && !t.NoTraps:
		return Conditional
	case l.Sharing != nil && l.Depth == l.Sharing.Last() && l.Sharing.Collapse > 1:
		return Collapsed
	case onlyCheap && !l.Simd && (has(MayAlias) || !has(WholeVectors)):
		return NeedsTests
	}
	return Unhindered
}

// IsCall reports whether a toolchain calls a library for an operation that could be an instruction.
func IsCall(op Op, t toolchain.Toolchain) bool {
	return op == Extreme && t.GCC && !t.Finite || op == Round && t.Instructions == toolchain.Baseline && !t.Reassociates
}

// StaysScalar reports whether an operation has no vector form under a toolchain.
func StaysScalar(op Op, t toolchain.Toolchain) bool {
	inLibrary := t.VectorMaths && (t.GCC && op <= Erf || slices.Contains([]Op{Exp, Log, Trig, Pow}, op))
	return op == Sqrt && !t.NoErrno || op == IntDivide || op >= Exp && !inLibrary || IsCall(op, t) || op == Round && t.GCC && !t.NoTraps
}

// ScalarCalls counts such operations in an iteration.
func (l *Loop) ScalarCalls(t toolchain.Toolchain) (count float64) {
	for op := range Ops {
		if l.Mix.Of(op) > 0 && StaysScalar(op, t) {
			count += l.Mix.Of(op)
		}
	}
	return count
}
