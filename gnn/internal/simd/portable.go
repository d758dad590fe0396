//go:build !amd64 || noasm

package simd

// MulAdd adds a (m by k) times b (k by n) to c (m by n).
func MulAdd(c []float32, a Matrix, b []float32, m, k, n int) { multiplyGo(c, a, b, m, k, n, true) }

// Mul is MulAdd, but overwrites c.
func Mul(c []float32, a Matrix, b []float32, m, k, n int) { multiplyGo(c, a, b, m, k, n, false) }

// Axpy adds alpha times x to y.
func Axpy(y, x []float32, alpha float32) { axpyGo(y, x, alpha) }

// Dot is the inner product.
func Dot(x, y []float32) float32 { return dotGo(x, y) }

// ReLU sets the negative elements to zero.
func ReLU(x []float32) { reluGo(x) }

// Mask zeroes a gradient where a ReLU's output was zero.
func Mask(gradient, output []float32) { maskGo(gradient, output) }

// Exp replaces each element by its exponential, clamped to a finite range.
func Exp(x []float32) { expGo(x) }

// Adam updates the weights and both moments.
func Adam(weights, gradient, first, second []float32, s *AdamStep) {
	adamGo(weights, gradient, first, second, s)
}

// Spread adds a row of x to a row of y for each link, times its weight unless weights is nil.
func Spread(y, x []float32, width int, links []Link, weights []float32, direction Direction) {
	spreadGo(y, x, width, links, weights, direction)
}

// Dots gives the inner product of the two rows of each link.
func Dots(out, first, second []float32, width int, links []Link) {
	dotsGo(out, first, second, width, links)
}
