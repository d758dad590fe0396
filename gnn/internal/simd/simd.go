// Package simd holds the network's inner loops: AVX2 and FMA assembly where the
// processor has them, and plain Go, which is their specification, elsewhere.
// Vectors and the columns of products come in multiples of Block.
package simd

import "math"

// Block is the multiple in which lengths must come.
const Block = 16

// Matrix is a view of a slice with any strides, so that transposing is free.
type Matrix struct {
	Data                    []float32
	RowStride, ColumnStride int
}

// Rows views a slice as rows of some width.
func Rows(data []float32, width int) Matrix { return Matrix{data, width, 1} }

// T is the transpose.
func (m Matrix) T() Matrix { return Matrix{m.Data, m.ColumnStride, m.RowStride} }

// Transpose writes src, which has rows of some width, into dst transposed.
func Transpose(dst, src []float32, width int) {
	height := len(src) / width
	for start := 0; start < height; start += 8 {
		for j := range width {
			column := dst[j*height+start : j*height+min(start+8, height)]
			for i := range column {
				column[i] = src[(start+i)*width+j]
			}
		}
	}
}

// AddToRows sets each row of dst to that of src plus a vector.
func AddToRows(dst, src, vector []float32) {
	copy(dst, src)
	for at := 0; at < len(dst); at += len(vector) {
		Axpy(dst[at:at+len(vector)], vector, 1)
	}
}

// SumRows adds each row of a matrix to total.
func SumRows(total, matrix []float32) {
	for at := 0; at < len(matrix); at += len(total) {
		Axpy(total, matrix[at:], 1)
	}
}

func multiplyGo(c []float32, a Matrix, b []float32, m, k, n int, add bool) {
	if !add {
		clear(c[:m*n])
	}
	for i := range m {
		for p := range k {
			axpyGo(c[i*n:(i+1)*n], b[p*n:(p+1)*n], a.Data[i*a.RowStride+p*a.ColumnStride])
		}
	}
}

func axpyGo(y, x []float32, alpha float32) {
	for i, v := range x[:len(y)] {
		y[i] += alpha * v
	}
}

func dotGo(x, y []float32) (sum float32) {
	for i, v := range y[:len(x)] {
		sum += x[i] * v
	}
	return sum
}

func reluGo(x []float32) {
	for i, v := range x {
		x[i] = max(v, 0)
	}
}

func maskGo(gradient, output []float32) {
	for i, v := range output[:len(gradient)] {
		if v <= 0 {
			gradient[i] = 0
		}
	}
}

// expLimit keeps sums of exponentials finite in 32 bits.
const expLimit = 60

func expGo(x []float32) {
	for i, v := range x {
		x[i] = float32(math.Exp(float64(min(max(v, -expLimit), expLimit))))
	}
}

// AdamStep holds the constants of one update. The assembly relies on their order.
type AdamStep struct {
	// Scale multiplies the gradient, and Keep the weights.
	Scale, First, Second, Epsilon, Rate, Keep float32
}

// tiny stops an unused weight's moments from decaying into subnormal numbers, which are slow.
const tiny = 1e-15

func adamGo(weights, gradient, first, second []float32, s *AdamStep) {
	for i := range weights {
		g := gradient[i]*s.Scale + tiny
		first[i], second[i] = g+s.First*(first[i]-g), g*g+s.Second*(second[i]-g*g)
		weights[i] = weights[i]*s.Keep - s.Rate*first[i]/(float32(math.Sqrt(float64(second[i])))+s.Epsilon)
	}
}

// Link joins a row of one matrix to a row of another. Callers vouch that both exist.
type Link [2]uint16

// Direction says which end of each link is written.
type Direction int

// The directions.
const (
	ToFirst Direction = iota
	ToSecond
)

func spreadGo(y, x []float32, width int, links []Link, weights []float32, direction Direction) {
	for j, link := range links {
		weight := float32(1)
		if weights != nil {
			weight = weights[j]
		}
		axpyGo(y[int(link[direction])*width:][:width], x[int(link[1-direction])*width:], weight)
	}
}

func dotsGo(out, first, second []float32, width int, links []Link) {
	for j, link := range links {
		out[j] = dotGo(first[int(link[0])*width:][:width], second[int(link[1])*width:])
	}
}
