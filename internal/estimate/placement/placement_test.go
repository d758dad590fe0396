package placement

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomProblem(random *rand.Rand, kernels, devices, arrays int) *Problem {
	moves := make([]float64, arrays*devices*devices)
	for i := range moves {
		moves[i] = 3 * random.Float64()
	}
	p := &Problem{Devices: devices, Arrays: arrays, Move: func(array, from, to int) float64 { return moves[(array*devices+from)*devices+to] }}
	for range kernels {
		var k Kernel
		for d := range devices {
			k.Costs = append(k.Costs, 10*random.Float64())
			if d > 0 && random.IntN(6) == 0 {
				k.Costs[d] = math.Inf(1)
			}
		}
		for array := range arrays {
			if use := (Use{array, random.IntN(2) == 0, random.IntN(3) == 0}); use.Reads || use.Writes {
				k.Uses = append(k.Uses, use)
			}
		}
		p.Kernels = append(p.Kernels, k)
	}
	return p
}

func exhaustive(p *Problem, devices []int) float64 {
	if len(devices) == len(p.Kernels) {
		cost, _ := p.Cost(devices)
		return cost
	}
	least := math.Inf(1)
	for d := range p.Devices {
		least = min(least, exhaustive(p, append(devices, d)))
	}
	return least
}

func TestSolveEqualsExhaustiveSearch(t *testing.T) {
	random, mixed := rand.New(rand.NewPCG(1, 1)), 0
	for range 500 {
		p := randomProblem(random, random.IntN(7), 1+random.IntN(4), random.IntN(5))
		devices, exact := p.Solve()
		cost, _ := p.Cost(devices)
		require.True(t, exact)
		require.InDelta(t, exhaustive(p, nil), cost, 1e-9)
		if single, _ := p.Cost(p.BestSingle()); cost < single {
			mixed++
		}
	}
	assert.Greater(t, mixed, 100)
}

func TestOnlyStaleArraysMove(t *testing.T) {
	p := &Problem{Devices: 3, Arrays: 2, Move: func(int, int, int) float64 { return 1 }, Kernels: []Kernel{
		{[]float64{0, 0, 0}, []Use{{0, true, false}, {1, false, true}}},
		{[]float64{0, 0, 0}, []Use{{0, true, false}, {1, true, true}}},
		{[]float64{0, 0, 0}, []Use{{1, true, true}}},
	}}
	cost, moves := p.Cost([]int{1, 1, 2})
	assert.Equal(t, []Move{{0, 0, 1, 0}, {1, 1, 2, 2}, {1, 2, 0, 3}}, moves)
	assert.Equal(t, 3.0, cost)
}

func TestALargeProblemSaysThatItIsNotExact(t *testing.T) {
	p := randomProblem(rand.New(rand.NewPCG(2, 2)), 14, 10, 16)
	devices, exact := p.Solve()
	cost, _ := p.Cost(devices)
	single, _ := p.Cost(p.BestSingle())
	assert.False(t, exact)
	assert.LessOrEqual(t, cost, single)
}
