package deps

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// overlap states that two runs of bytes share one, given the distance between their starts.
func (p *prover) overlap(distance, firstBytes, secondBytes poly.Poly) poly.Formula {
	between := poly.Between(distance, poly.Int(1).Minus(firstBytes), secondBytes.Shift(-1))
	first, firstKnown := firstBytes.Constant()
	second, secondKnown := secondBytes.Constant()
	steps, constant := distance.Split()
	if !firstKnown || !secondKnown {
		return poly.And(between, p.nearRows(distance, firstBytes, secondBytes))
	} else if len(steps) == 0 || !distance.Valid() {
		return between
	}
	unit := steps.Content()
	steps, _ = steps.Divide(poly.Int(unit))
	lowest, highest := -poly.FloorDiv(first-1+constant, unit), poly.FloorDiv(second-1-constant, unit)
	if highest-lowest > 4 {
		return poly.And(between, p.nearRows(distance, firstBytes, secondBytes))
	}
	var cases []poly.Formula
	for value := lowest; value <= highest; value++ {
		cases = append(cases, p.vanishes(steps.Shift(-value), 0))
	}
	return poly.Or(cases...)
}

// strides lists the sizes by which d multiplies its indices, simplest first.
func (p *prover) strides(d poly.Poly) []poly.Poly {
	var strides []poly.Poly
	for _, atom := range d.Atoms() {
		stride, _, linear := d.Linear(atom)
		if _, constant := stride.Constant(); !p.varies(atom) || !linear || constant || stride.Has(p.varies) {
			continue
		}
		if stride[0].Coef < 0 {
			stride = stride.Scale(-1)
		}
		if !slices.ContainsFunc(strides, stride.Equal) {
			strides = append(strides, stride)
		}
	}
	slices.SortStableFunc(strides, func(a, b poly.Poly) int {
		return cmp.Or(cmp.Compare(a[0].Mono.Degree(), b[0].Mono.Degree()), cmp.Compare(a[0].Coef, b[0].Coef))
	})
	return strides
}

// vanishes states d == 0 in a way that linear reasoning can use when d
// multiplies indices by sizes. With d = stride*rows + rest, either both parts
// are zero, or rest makes up for at least one whole stride.
func (p *prover) vanishes(d poly.Poly, depth int) poly.Formula {
	parts := []poly.Formula{poly.Same(d, nil)}
	if content := d.Content(); content > 1 {
		d, _ = d.Divide(poly.Int(content))
	}
	strides := p.strides(d)
	for i, stride := range strides[:min(len(strides), 2)] {
		if _, left := stride.Divide(strides[0]); depth > 4 || i > 0 && len(left) == 0 {
			break
		}
		rows, rest := d.Divide(stride)
		parts = append(parts, poly.Or(
			poly.And(p.vanishes(rows, depth+1), p.vanishes(rest, depth+1)),
			poly.And(poly.Above(rows, nil), poly.AtLeast(stride, nil), poly.AtLeast(nil, stride.Plus(rest))),
			poly.And(poly.Above(nil, rows), poly.AtLeast(stride, nil), poly.AtLeast(rest, stride)),
			poly.And(poly.Above(nil, stride), poly.Above(rows, nil), poly.AtLeast(stride.Plus(rest), nil)),
			poly.And(poly.Above(nil, stride), poly.Above(nil, rows), poly.AtLeast(stride, rest)),
		))
	}
	return poly.And(parts...)
}

// nearRows is the like of vanishes for runs of many bytes, such as rows that memcpy copies.
func (p *prover) nearRows(distance, firstBytes, secondBytes poly.Poly) poly.Formula {
	strides := p.strides(distance)
	if len(strides) == 0 {
		return poly.Formula{}
	}
	stride := strides[0]
	rows, rest := distance.Divide(stride)
	return poly.And(poly.Above(firstBytes, nil), poly.Above(secondBytes, nil), poly.Or(
		p.vanishes(rows, 1),
		poly.And(poly.Above(rows, nil), poly.Above(secondBytes, stride.Plus(rest))),
		poly.And(poly.Above(nil, rows), poly.Above(firstBytes, stride.Minus(rest))),
		poly.Above(nil, stride)))
}
