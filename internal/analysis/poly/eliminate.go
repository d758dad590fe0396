package poly

import (
	"slices"
	"sync"
)

// Impossible reports whether c is proven to have no integer solution. Products
// of atoms count as unknowns of their own, which can only hide a contradiction.
func (c Conjunction) Impossible() bool { return c.ImpossibleWithin(new(Effort)) }

// Effort is how many more matrix cells some proofs may visit. Once it is spent, nothing more is proven.
type Effort int

// Spent reports whether there is none left.
func (e Effort) Spent() bool { return e < 0 }

// ImpossibleWithin is Impossible, and charges its work to effort.
func (c Conjunction) ImpossibleWithin(effort *Effort) bool {
	m := newMatrix(c.withoutDefinitions())
	defer matrices.Put(m)
	impossible := !m.removeEqualities() || !m.eliminate(func(Monomial) bool { return false })
	*effort -= Effort(m.visited + 200*(len(c.NonNegative)+len(c.Zero)))
	return impossible
}

// Project returns what c implies about the kept monomials alone, as polynomials that are >= 0.
func (c Conjunction) Project(keep func(Monomial) bool) []Poly {
	bounds := slices.Clone(c.NonNegative)
	for _, p := range c.Zero {
		bounds = append(bounds, p, p.Scale(-1))
	}
	m := newMatrix(Conjunction{NonNegative: bounds})
	defer matrices.Put(m)
	if !m.eliminate(keep) {
		return []Poly{Int(-1)}
	}
	implied := make([]Poly, len(m.rows))
	for i, row := range m.rows {
		for j, coef := range row {
			if coef != 0 {
				implied[i] = implied[i].Plus(Poly{{coef, m.columns[j]}})
			}
		}
	}
	return implied
}

// withoutDefinitions substitutes each linear equation that defines an atom,
// which also makes the products that hold that atom comparable.
func (c Conjunction) withoutDefinitions() Conjunction {
	isProduct := func(t Term) bool { return t.Mono[1] != 0 }
	hasProduct := func(p Poly) bool { return slices.ContainsFunc(p, isProduct) }
	if len(c.Zero) == 0 || !slices.ContainsFunc(c.NonNegative, hasProduct) && !slices.ContainsFunc(c.Zero, hasProduct) {
		return c // the matrix solves linear equations by itself
	}
	c = c.clone()
	for i := range c.Zero {
		p := c.Zero[i]
		if hasProduct(p) || !p.Valid() {
			continue
		}
		if at := slices.IndexFunc(p, func(t Term) bool { return t.Mono[0] != 0 && (t.Coef == 1 || t.Coef == -1) }); at >= 0 {
			atom := p[at].Mono[0]
			c = c.substitute(atom, Of(atom).Minus(p.Scale(p[at].Coef)))
		}
	}
	return c
}

// matrix holds rows that are >= 0 and equalities that are 0. Column 0 is the constant.
type matrix struct {
	columns          []Monomial
	rows, equalities [][]int64
	visited          int
	// cells holds the rows, and spare the next list of them.
	cells []int64
	spare [][]int64
}

// A file's proofs make thousands of small matrices.
var matrices = sync.Pool{New: func() any { return new(matrix) }}

func newMatrix(c Conjunction) *matrix {
	m := matrices.Get().(*matrix)
	m.columns, m.cells, m.visited = append(m.columns[:0], Monomial{}), m.cells[:0], 0
	for _, list := range [...][]Poly{c.NonNegative, c.Zero} {
		for _, p := range list {
			for _, t := range p {
				if !slices.Contains(m.columns, t.Mono) {
					m.columns = append(m.columns, t.Mono)
				}
			}
		}
	}
	m.rows, m.equalities = m.fill(m.rows[:0], c.NonNegative), m.fill(m.equalities[:0], c.Zero)
	return m
}

func (m *matrix) fill(rows [][]int64, list []Poly) [][]int64 {
	for _, p := range list {
		if !p.Valid() {
			continue
		}
		row := m.newRow()
		for _, t := range p {
			row[slices.Index(m.columns, t.Mono)] = t.Coef
		}
		rows = append(rows, row)
	}
	return rows
}

func (m *matrix) newRow() []int64 {
	start, width := len(m.cells), len(m.columns)
	if start+width > cap(m.cells) {
		start, m.cells = 0, make([]int64, 0, 2*cap(m.cells)+32*width)
	}
	m.cells = m.cells[:start+width]
	row := m.cells[start : start+width : start+width]
	clear(row)
	return row
}

// combine stores a*x + b*y in out. On overflow it stores 0, which states nothing.
func combine(out []int64, a int64, x []int64, b int64, y []int64) {
	for j := range out {
		left, leftFits := product(a, x[j])
		right, rightFits := product(b, y[j])
		out[j] = left + right
		if !leftFits || !rightFits {
			clear(out)
			return
		}
	}
}

func content(coefs []int64) int64 {
	var g int64
	for _, coef := range coefs {
		if coef != 0 {
			g = GCD(g, coef)
			if g == 1 {
				break
			}
		}
	}
	return g
}

// removeEqualities solves each equality exactly over the integers, by Euclid's
// algorithm on its columns. It returns false on a contradiction.
func (m *matrix) removeEqualities() bool {
	all := m.equalities
	defer func() { m.equalities = all }() // to keep its room
	for len(m.equalities) > 0 {
		row := m.equalities[0]
		g := content(row[1:])
		if g == 0 && row[0] != 0 || g != 0 && row[0]%g != 0 {
			return false
		}
		pivot := 0
		for j := range row {
			row[j] /= max(g, 1)
			if j > 0 && row[j] != 0 && (pivot == 0 || magnitude(row[j]) < magnitude(row[pivot])) {
				pivot = j
			}
		}
		if pivot != 0 && magnitude(row[pivot]) > 1 {
			m.reduceColumns(row, pivot)
			continue
		}
		m.equalities = m.equalities[1:]
		for _, others := range [...][][]int64{m.equalities, m.rows} {
			for _, other := range others {
				if pivot != 0 && other[pivot] != 0 {
					combine(other, 1, other, -other[pivot]*row[pivot], row)
				}
			}
		}
	}
	return true
}

func magnitude(a int64) int64 { return max(a, -a) }

// reduceColumns changes unknowns so that row's other coefficients become remainders of the pivot's.
func (m *matrix) reduceColumns(row []int64, pivot int) {
	quotients := make([]int64, len(row))
	for j := 1; j < len(row); j++ {
		if j != pivot {
			quotients[j] = row[j] / row[pivot]
		}
	}
	for _, other := range slices.Concat(m.equalities, m.rows) {
		combine(other, 1, other, -other[pivot], quotients)
	}
}

const maxRows = 200

// eliminate removes every column that is not kept, by Fourier and Motzkin's
// method with rounding to integers. It returns false on a contradiction.
func (m *matrix) eliminate(keep func(Monomial) bool) bool {
	for m.tighten() {
		m.visited += len(m.rows) * (len(m.rows) + len(m.columns))
		column := m.cheapestColumn(keep)
		if column == 0 {
			return true
		}
		next, lowers, uppers := m.spare[:0], make([]int, 0, 16), make([]int, 0, 16)
		for i, row := range m.rows {
			switch {
			case row[column] > 0:
				lowers = append(lowers, i)
			case row[column] < 0:
				uppers = append(uppers, i)
			default:
				next = append(next, row)
			}
		}
		for _, i := range lowers {
			for _, j := range uppers {
				if len(next) < maxRows {
					lower, upper, sum := m.rows[i], m.rows[j], m.newRow()
					combine(sum, -upper[column], lower, lower[column], upper)
					next = append(next, sum)
				}
			}
		}
		m.rows, m.spare = next, m.rows
	}
	return false
}

func (m *matrix) cheapestColumn(keep func(Monomial) bool) int {
	best, least := 0, 0
	for j := 1; j < len(m.columns); j++ {
		lower, upper, inexact := 0, 0, 0
		for _, row := range m.rows {
			if row[j] > 0 {
				lower++
			} else if row[j] < 0 {
				upper++
			}
			if magnitude(row[j]) > 1 {
				inexact = maxRows
			}
		}
		// Unit coefficients lose nothing, so those columns go first.
		cost := lower * upper
		if cost > 0 {
			cost += inexact
		}
		if lower+upper > 0 && (best == 0 || cost < least) && !keep(m.columns[j]) {
			best, least = j, cost
		}
	}
	return best
}

// tighten rounds each row and drops those that say nothing new. It returns false on a contradiction.
func (m *matrix) tighten() bool {
	kept := m.rows[:0]
	for _, row := range m.rows {
		g := content(row[1:])
		if g == 0 {
			if row[0] < 0 {
				return false
			}
			continue
		}
		for j := 0; g > 1 && j < len(row); j++ {
			row[j] = FloorDiv(row[j], g)
		}
		if twin := slices.IndexFunc(kept, func(other []int64) bool { return slices.Equal(other[1:], row[1:]) }); twin >= 0 {
			kept[twin][0] = min(kept[twin][0], row[0])
		} else {
			kept = append(kept, row)
		}
	}
	m.rows = kept
	return true
}
