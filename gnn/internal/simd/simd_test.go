package simd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sentinel = 12345

// guarded returns random values at an odd alignment, and a check that nothing around them was written.
func guarded(t *testing.T, random *rand.Rand, n int) ([]float32, func()) {
	whole := slices.Repeat([]float32{sentinel}, n+40)
	start := 16 + random.IntN(8)
	for i := range n {
		whole[start+i] = float32(random.NormFloat64())
	}
	return whole[start : start+n : start+n], func() {
		for _, x := range slices.Concat(whole[:start], whole[start+n:]) {
			require.EqualValues(t, sentinel, x, "a write went out of bounds")
		}
	}
}

func TestMulAddMatchesPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		m, k, n := 1+random.IntN(20), 1+random.IntN(300), Block*(1+random.IntN(4))
		data, _ := guarded(t, random, m*k)
		a := Rows(data, k)
		if random.IntN(2) == 0 {
			a = Rows(data, m).T()
		}
		b, _ := guarded(t, random, k*n)
		got, untouched := guarded(t, random, m*n)
		want := slices.Clone(got)
		add := random.IntN(2) == 0
		if add {
			MulAdd(got, a, b, m, k, n)
		} else {
			Mul(got, a, b, m, k, n)
		}
		multiplyGo(want, a, b, m, k, n, add)
		require.InDeltaSlice(t, want, got, 1e-3, "%d by %d by %d", m, k, n)
		untouched()
	}
}

func TestVectorLoopsMatchPlainGo(t *testing.T) {
	step := &AdamStep{Scale: 0.5, First: 0.9, Second: 0.99, Epsilon: 1e-8, Rate: 0.01, Keep: 0.999}
	adam := func(update func(weights, gradient, first, second []float32, s *AdamStep)) func(y, x []float32) {
		return func(y, x []float32) {
			first, second := make([]float32, len(y)), slices.Repeat([]float32{0.3}, len(y))
			update(y, x, first, second, step)
			update(y, x, first, second, step)
		}
	}
	pairs := map[string][2]func(y, x []float32){
		"axpy": {func(y, x []float32) { Axpy(y, x, 0.7) }, func(y, x []float32) { axpyGo(y, x, 0.7) }},
		"dot":  {func(y, x []float32) { y[0] = Dot(x, y) }, func(y, x []float32) { y[0] = dotGo(x, y) }},
		"relu": {func(y, _ []float32) { ReLU(y) }, func(y, _ []float32) { reluGo(y) }},
		"mask": {Mask, maskGo},
		"exp":  {func(y, _ []float32) { Exp(y) }, func(y, _ []float32) { expGo(y) }},
		"adam": {adam(Adam), adam(adamGo)},
	}
	random := rand.New(rand.NewPCG(2, 2))
	for name, pair := range pairs {
		for _, n := range []int{1, 16, 37, 64, 400} {
			x, _ := guarded(t, random, n)
			got, untouched := guarded(t, random, n)
			want := slices.Clone(got)
			pair[0](got, x)
			pair[1](want, x)
			assert.InDeltaSlice(t, want, got, 1e-4, "%s of %d", name, n)
			untouched()
		}
	}
}

func TestExpStaysFinite(t *testing.T) {
	x := slices.Repeat([]float32{-1e9, 1e9}, Block)
	Exp(x)
	assert.InEpsilon(t, 8.7565e-27, x[0], 1e-3)
	assert.InEpsilon(t, 1.142e26, x[1], 1e-3)
}

func TestTranspose(t *testing.T) {
	got := make([]float32, 6)
	Transpose(got, []float32{1, 2, 3, 4, 5, 6}, 3)
	assert.Equal(t, []float32{1, 4, 2, 5, 3, 6}, got)
}

func TestLinkedRowsMatchPlainGo(t *testing.T) {
	const rows = 9
	random := rand.New(rand.NewPCG(3, 3))
	for round := range 100 {
		width, links := Block*(1+random.IntN(4)), make([]Link, random.IntN(30))
		for i := range links {
			links[i] = Link{uint16(random.IntN(rows)), uint16(random.IntN(rows))}
		}
		x, _ := guarded(t, random, rows*width)
		y, rowsUntouched := guarded(t, random, rows*width)
		dots, dotsUntouched := guarded(t, random, len(links))
		wantDots, wantY := slices.Clone(dots), slices.Clone(y)
		Dots(dots, x, y, width, links)
		dotsGo(wantDots, x, y, width, links)
		require.InDeltaSlice(t, wantDots, dots, 1e-4)
		if round%4 < 2 {
			dots = nil
		}
		Spread(y, x, width, links, dots, Direction(round%2))
		spreadGo(wantY, x, width, links, dots, Direction(round%2))
		require.InDeltaSlice(t, wantY, y, 1e-3)
		rowsUntouched()
		dotsUntouched()
	}
}
