//go:build amd64 && !noasm

package simd

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func panelAVX2(c, a, b *float32, offsets *[6]int, step, rows, k, n int, add bool)

//go:noescape
func axpyAVX2(y, x *float32, n int, alpha float32)

//go:noescape
func dotAVX2(x, y *float32, n int) float32

//go:noescape
func reluAVX2(x *float32, n int)

//go:noescape
func maskAVX2(gradient, output *float32, n int)

//go:noescape
func expAVX2(x *float32, n int, constants *[11]float32)

// depthBlock keeps a panel of b in the first-level cache.
const depthBlock = 128

// MulAdd adds a (m by k) times b (k by n) to c (m by n).
func MulAdd(c []float32, a Matrix, b []float32, m, k, n int) { multiply(c, a, b, m, k, n, true) }

// Mul is MulAdd, but overwrites c.
func Mul(c []float32, a Matrix, b []float32, m, k, n int) { multiply(c, a, b, m, k, n, false) }

func multiply(c []float32, a Matrix, b []float32, m, k, n int, add bool) {
	if !hasAVX2 || m == 0 || k == 0 || n == 0 || n%Block != 0 {
		multiplyGo(c, a, b, m, k, n, add)
		return
	}
	_, _, _ = c[m*n-1], a.Data[(m-1)*a.RowStride+(k-1)*a.ColumnStride], b[k*n-1]
	for p := 0; p < k; p += depthBlock {
		for i := 0; i < m; i += 6 {
			// A short last panel repeats its last row, and stores only the real ones.
			rows := min(6, m-i)
			var offsets [6]int
			for r := range offsets {
				offsets[r] = 4 * min(r, rows-1) * a.RowStride
			}
			panelAVX2(&c[i*n], &a.Data[i*a.RowStride+p*a.ColumnStride], &b[p*n], &offsets, 4*a.ColumnStride, rows, min(depthBlock, k-p), n, add || p > 0)
		}
	}
}

func fast(n int) bool { return hasAVX2 && n > 0 && n%Block == 0 }

// Axpy adds alpha times x to y.
func Axpy(y, x []float32, alpha float32) {
	if !fast(len(y)) {
		axpyGo(y, x, alpha)
		return
	}
	axpyAVX2(&y[0], &x[:len(y)][0], len(y), alpha)
}

// Dot is the inner product.
func Dot(x, y []float32) float32 {
	if !fast(len(x)) {
		return dotGo(x, y)
	}
	return dotAVX2(&x[0], &y[:len(x)][0], len(x))
}

// ReLU sets the negative elements to zero.
func ReLU(x []float32) {
	if !fast(len(x)) {
		reluGo(x)
		return
	}
	reluAVX2(&x[0], len(x))
}

// Mask zeroes a gradient where a ReLU's output was zero.
func Mask(gradient, output []float32) {
	if !fast(len(gradient)) {
		maskGo(gradient, output)
		return
	}
	maskAVX2(&gradient[0], &output[:len(gradient)][0], len(gradient))
}

// expConstants holds the clamp, log2(e), ln(2) in two parts, and the Taylor coefficients from the sixth down to the first.
var expConstants = [11]float32{-expLimit, expLimit, 1.44269504, 0.693359375, -2.12194440e-4, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 0.5, 1}

// Exp replaces each element by its exponential, clamped to a finite range.
func Exp(x []float32) {
	whole := len(x) / Block * Block
	if !fast(whole) {
		whole = 0
	} else {
		expAVX2(&x[0], whole, &expConstants)
	}
	expGo(x[whole:])
}

//go:noescape
func adamAVX2(weights, gradient, first, second *float32, n int, s *AdamStep, tiny float32)

// Adam updates the weights and both moments.
func Adam(weights, gradient, first, second []float32, s *AdamStep) {
	whole := len(weights) / Block * Block
	if !fast(whole) {
		whole = 0
	} else {
		adamAVX2(&weights[0], &gradient[:whole][0], &first[:whole][0], &second[:whole][0], whole, s, tiny)
	}
	adamGo(weights[whole:], gradient[whole:], first[whole:], second[whole:], s)
}

//go:noescape
func spreadAVX2(y, x *float32, width int, to, from *uint16, count int, weights *float32, weightStep int)

//go:noescape
func dotsAVX2(out, first, second *float32, width int, links *Link, count int)

// Spread adds a row of x to a row of y for each link, times its weight unless weights is nil.
func Spread(y, x []float32, width int, links []Link, weights []float32, direction Direction) {
	if !fast(width) || len(links) == 0 {
		spreadGo(y, x, width, links, weights, direction)
		return
	}
	one := float32(1)
	weight, step := &one, 0
	if weights != nil {
		weight, step = &weights[:len(links)][0], 4
	}
	spreadAVX2(&y[0], &x[0], width, &links[0][direction], &links[0][1-direction], len(links), weight, step)
}

// Dots gives the inner product of the two rows of each link.
func Dots(out, first, second []float32, width int, links []Link) {
	if !fast(width) || len(links) == 0 {
		dotsGo(out, first, second, width, links)
		return
	}
	dotsAVX2(&out[:len(links)][0], &first[0], &second[0], width, &links[0], len(links))
}
