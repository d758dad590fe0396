package libc

import (
	"math"
	"strings"
)

// Work is what one call of a library routine does.
type Work struct {
	// Flops run near the device's peak rate, in Double or single precision.
	Flops  float64
	Double bool
	// Bytes pass through the caches once, and Cycles run on one core.
	Bytes, Cycles float64
}

// Routine gives a call's work from its arguments.
type Routine func(arg func(i int) float64) Work

// Comparisons is how many a sort of some elements makes.
func Comparisons(elements float64) float64 { return elements * math.Log2(max(elements/2, 1)) }

// RoutineNamed finds the cost of a library function whose time depends on its arguments, or returns nil.
func RoutineNamed(name string) Routine {
	switch name {
	case "qsort":
		// Each comparison is mispredicted half the time, and moves an element.
		return func(arg func(int) float64) Work { return Work{Cycles: Comparisons(arg(1)) * (12 + min(arg(2), 64)/8)} }
	case "fread", "fwrite":
		return func(arg func(int) float64) Work { return Work{Cycles: 50 + arg(1)*arg(2)} }
	}
	for _, prefix := range [...]string{"cblas_", "LAPACKE_"} {
		if rest, found := strings.CutPrefix(name, prefix); found && len(rest) > 1 {
			return linearAlgebra(rest[0], rest[1:])
		}
	}
	return nil
}

// elementBytes goes by the letter that starts the name of a BLAS or LAPACK routine.
var elementBytes = map[byte]float64{'s': 4, 'd': 8, 'c': 8, 'z': 16}

func linearAlgebra(letter byte, operation string) Routine {
	size, shape := elementBytes[letter], algebraShapes[operation]
	if size == 0 || shape == nil {
		return nil
	}
	return func(arg func(int) float64) Work {
		flops, elements := shape(arg)
		if letter == 'c' || letter == 'z' {
			flops *= 4
		}
		return Work{Flops: flops, Double: letter == 'd' || letter == 'z', Bytes: elements * size, Cycles: 100}
	}
}

type algebraShape func(arg func(int) float64) (flops, elements float64)

func vectorShape(flops, vectors float64) algebraShape {
	return func(arg func(int) float64) (float64, float64) { return flops * arg(0), vectors * arg(0) }
}

// matrixShape is for a routine that does some flops to each element of a matrix with the dimensions at two arguments.
func matrixShape(flops float64, rows, columns int) algebraShape {
	return func(arg func(int) float64) (float64, float64) {
		return flops * arg(rows) * arg(columns), arg(rows) * arg(columns)
	}
}

func cubicShape(flops float64, m, n, k int) algebraShape {
	return func(arg func(int) float64) (float64, float64) {
		return flops * arg(m) * arg(n) * arg(k), arg(m)*arg(n) + arg(m)*arg(k) + arg(n)*arg(k)
	}
}

var algebraShapes = map[string]algebraShape{
	"axpy": vectorShape(2, 3), "dot": vectorShape(2, 2), "scal": vectorShape(1, 2), "copy": vectorShape(0, 2),
	"swap": vectorShape(0, 4), "nrm2": vectorShape(2, 1), "asum": vectorShape(1, 1),
	"gemv": matrixShape(2, 2, 3), "ger": matrixShape(2, 1, 2), "symv": matrixShape(2, 2, 2), "trsv": matrixShape(1, 4, 4),
	"gemm": cubicShape(2, 3, 4, 5), "symm": cubicShape(2, 3, 4, 3), "syrk": cubicShape(1, 3, 3, 4),
	"trsm": cubicShape(1, 5, 6, 5), "trmm": cubicShape(1, 5, 6, 5),
	"getrf": cubicShape(2./3, 1, 2, 2), "gesv": cubicShape(2./3, 1, 1, 1), "potrf": cubicShape(1./3, 2, 2, 2),
	"geqrf": cubicShape(4./3, 1, 2, 2),
}

// PlanDimensions says how many of an FFTW planner's first arguments are dimensions. It is 0 for any other function.
func PlanDimensions(name string) int {
	if !strings.HasPrefix(name, "fftw") || !strings.Contains(name, "_plan_") || !strings.HasSuffix(name, "d") {
		return 0
	}
	return strings.IndexByte("123", name[len(name)-2]) + 1
}

// RunsPlan reports whether a function carries out an FFTW plan, its first argument.
func RunsPlan(name string) bool {
	return strings.HasPrefix(name, "fftw_execute") || strings.HasPrefix(name, "fftwf_execute")
}

// Transform is the work of a complex Fourier transform of some points, by FFTW's own count, on one thread.
func Transform(points float64) Work {
	const flopsPerCycle = 3
	return Work{Cycles: 5 * points * math.Log2(max(points, 2)) / flopsPerCycle, Bytes: 32 * points}
}

// Priced reports whether a function that is not in the table has a known cost all the same.
func Priced(name string) bool {
	return RoutineNamed(name) != nil || RunsPlan(name) || PlanDimensions(name) > 0
}
