package flow

import "github.com/loopcast/loopcast/internal/analysis/poly"

// Stride is how an access moves along a loop, whatever the sizes.
type Stride uint8

// The strides.
const (
	NoStride Stride = iota
	FixedStride
	UnitStride
	ConstantStride
	SymbolicStride
	IndirectStride
)

func (s Stride) String() string {
	return [...]string{"", "fixed", "unit", "constant", "symbolic", "indirect"}[s]
}

// StrideAlong classifies an access along a loop around it, and gives the step in bytes if it has one.
// The algebra must expand every loop.
func (p *Program) StrideAlong(access *Access, l *Loop, algebra *Algebra) (Stride, poly.Poly) {
	if l.Depth == 0 || !access.Address.VariesIn(l) {
		return FixedStride, nil
	}
	step, rest, linear := algebra.Of(access.Address).Linear(l.Counter.Atom())
	moves := func(a poly.Atom) bool {
		v := p.Value(int32(a))
		return v.Op != Counter && v.Varies&l.Bit() != 0 && dependsOnLoop(v, l, algebra, 6)
	}
	bytes, _ := access.Bytes.Constant()
	switch c, constant := step.Constant(); {
	case !linear || rest.Has(moves) || step.Has(moves):
		return IndirectStride, nil
	case !constant:
		return SymbolicStride, step
	case c == 0:
		return FixedStride, nil
	case c == bytes || c == -bytes:
		return UnitStride, step
	}
	return ConstantStride, step
}

// dependsOnLoop looks through the induction variables of inner loops, which count as varying in all outer ones.
func dependsOnLoop(v *Value, l *Loop, algebra *Algebra, depth int) bool {
	switch {
	case v.Varies&l.Bit() == 0:
		return false
	case v.Op == Phi && v.Step != nil && v.Loop != l:
		return depth == 0 || dependsOnLoop(v.Args[0], l, algebra, depth-1)
	case len(v.Args) == 0 || v.Op == Phi || v.Op == ExitValue || depth == 0:
		return true
	}
	for _, arg := range v.Args {
		if dependsOnLoop(arg, l, algebra, depth-1) {
			return true
		}
	}
	return false
}
