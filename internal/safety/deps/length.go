package deps

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// unspelledTrips is what a loop counts for when its trips cannot be written before the nest.
const unspelledTrips = 4

// AtLeast writes a test, safe just before the program's statements, that a loop's nest makes about some iterations or more.
// It is nil if the nest's constants settle that, and then holds says how.
func (a *Analysis) AtLeast(l *flow.Loop, iterations float64) (test *ast.Node, holds bool) {
	s := a.guards()
	var factors []*ast.Node
	for {
		trips, constant := s.roughTrips(l)
		iterations /= max(constant, 1)
		if trips != nil {
			factors = append(factors, trips)
		}
		if len(l.Children) == 0 {
			break
		}
		l = slices.MaxFunc(l.Children, func(x, y *flow.Loop) int { return height(x) - height(y) })
	}
	if len(factors) == 0 {
		return nil, iterations <= 1
	}
	product := factors[0]
	if len(factors) > 1 {
		product = &ast.Node{Kind: ast.Cast, Type: ast.DoubleType, Kids: factors[:1]} // which cannot overflow
	}
	for _, factor := range factors[1:] {
		product = ast.NewBinary("*", product, factor)
	}
	unit := math.Pow(10, max(math.Floor(math.Log10(iterations))-1, 0))
	return ast.NewBinary(">=", product, ast.NewInt(int64(min(max(math.Round(iterations/unit)*unit, 2), 2e9)))), true
}

func height(l *flow.Loop) (deepest int) {
	for inner := range l.All() {
		deepest = max(deepest, inner.Depth)
	}
	return deepest
}

// roughTrips gives a loop's trips as an expression that is safe to evaluate early, times a constant.
func (s *speller) roughTrips(l *flow.Loop) (*ast.Node, float64) {
	if len(l.Limits) != 1 {
		return nil, unspelledTrips
	}
	gap := s.of(l.Limits[0].Gap, 0)
	size, margin := gap.Split()
	if len(size) == 0 {
		step, _ := l.Limits[0].Step.Constant()
		return nil, float64(margin / max(step, 1))
	}
	s.begin()
	s.narrow = false
	if !size.Has(s.varies) {
		if trips := s.expression(size); trips != nil && len(s.prerequisites) == 0 {
			return trips, 1
		}
	}
	return nil, unspelledTrips
}
