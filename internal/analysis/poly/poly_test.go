package poly

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// point gives atoms 1 to 3 their values.
type point [4]int64

const reach = 4

func (at point) of(p Poly) (sum int64) {
	for _, term := range p {
		product := term.Coef
		for _, atom := range term.Mono[:term.Mono.Degree()] {
			product *= at[atom]
		}
		sum += product
	}
	return sum
}

func everyPoint(visit func(point)) {
	const side = 2*reach + 1
	for i := range int64(side * side * side) {
		visit(point{0, i%side - reach, i/side%side - reach, i/side/side - reach})
	}
}

type generator struct{ *rand.Rand }

func (g generator) between(low, high int64) int64 { return low + g.Int64N(high-low+1) }

func (g generator) poly(products bool) Poly {
	p := Int(g.between(-6, 6))
	for atom := Atom(1); atom <= 3; atom++ {
		p = p.Plus(Of(atom).Scale(g.between(-3, 3)))
	}
	if products {
		p = p.Plus(Of(Atom(g.between(1, 3))).Times(Of(Atom(g.between(1, 3)))).Scale(g.between(-1, 1)))
	}
	return p
}

// claim is a formula, with a way to try it at a point.
type claim struct {
	Formula
	holds func(point) bool
}

func (g generator) claim(depth int, products bool) claim {
	if depth == 0 {
		p := g.poly(products)
		if g.IntN(4) == 0 {
			return claim{Same(p, nil), func(at point) bool { return at.of(p) == 0 }}
		}
		return claim{Above(p, nil), func(at point) bool { return at.of(p) > 0 }}
	}
	x, y := g.claim(depth-1, products), g.claim(g.IntN(depth), products)
	if g.IntN(4) == 0 {
		return claim{Or(x.Formula, y.Formula), func(at point) bool { return x.holds(at) || y.holds(at) }}
	}
	return claim{And(x.Formula, y.Formula), func(at point) bool { return x.holds(at) && y.holds(at) }}
}

func inBox() Formula {
	within := func(atom Atom) Formula { return Between(Of(atom), Int(-reach), Int(reach)) }
	return And(within(1), within(2), within(3))
}

func TestArithmeticAgreesWithEvaluation(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 500 {
		p, q := g.poly(true), g.poly(true)
		at := point{0, g.between(-9, 9), g.between(-9, 9), g.between(-9, 9)}
		require.Equal(t, at.of(p)+at.of(q), at.of(p.Plus(q)))
		require.Equal(t, at.of(p)-at.of(q), at.of(p.Minus(q)))
		require.Equal(t, at.of(p)*at.of(q), at.of(p.Times(q)))
		require.Equal(t, at.of(p) < 0, at.of(p.Reduced()) < 0)

		quotient, remainder := p.Divide(q)
		require.Equal(t, at.of(p), at.of(quotient)*at.of(q)+at.of(remainder))

		moved := at
		moved[2] = at.of(q)
		require.Equal(t, moved.of(p), at.of(p.Substitute(2, q)))
	}
}

func TestOverflowProvesNothing(t *testing.T) {
	huge := Of(1).Scale(math.MaxInt32).Scale(math.MaxInt32).Scale(math.MaxInt32)
	effort := Effort(1e6)
	assert.False(t, huge.Valid())
	assert.False(t, huge.Plus(Int(1)).Valid())
	assert.False(t, And(Above(huge, nil), Above(nil, huge)).Impossible(&effort))
}

func TestProofsAgreeWithBruteForce(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	empty, proved := 0, 0
	for i := range 4000 {
		products := i%4 == 0
		c, solved := g.claim(3, products), false
		everyPoint(func(at point) { solved = solved || c.holds(at) })
		effort := Effort(1e7)
		impossible := And(inBox(), c.Formula).Impossible(&effort)
		require.False(t, impossible && solved, "claim %d has a solution", i)
		require.False(t, !solved && And(inBox(), c.Formula).Solvable(&effort), "claim %d has none", i)
		if !solved && !products {
			empty++
			if impossible {
				proved++
			}
		}
	}
	assert.Greater(t, empty, 500)
	assert.Greater(t, proved, empty*8/10, "most linear contradictions are found")
}

func TestProjectionsHoldAtEverySolution(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6))}
	checked := 0
	for range 500 {
		c := Conjunction{NonNegative: []Poly{g.poly(false), g.poly(false), g.poly(false), g.poly(false)}}
		implied := c.Project(func(m Monomial) bool { return !m.Has(func(a Atom) bool { return a == 3 }) })
		everyPoint(func(at point) {
			for _, p := range c.NonNegative {
				if at.of(p) < 0 {
					return
				}
			}
			for _, p := range implied {
				checked++
				if p.Mentions(3) || at.of(p) < 0 {
					t.Fatalf("%v does not follow from %v at %v", p, c, at)
				}
			}
		})
	}
	assert.Greater(t, checked, 10_000)
}
