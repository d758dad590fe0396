package review

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

// region is one in one state of a file.
type region struct {
	*schedule.Region
	fn     *unit.Function
	source predict.Source
	sized  *kernel.Sized
	// shape is the code with its surroundings' directives, and sizes the values that it runs at.
	shape ast.Shape
	sizes string
	// partner is the same region in the other state, if there is one.
	partner *region
}

func (r *reviewer) nestsOf(source predict.Source, read func(string) ([]byte, error)) (nests []*region, file *parser.File, err error) {
	defer unit.Guard(source.Path, &err)
	file, err = parser.Parse(source.Path, source.Text, parser.Options{Flags: source.Flags, ReadFile: read})
	if err != nil {
		return nil, nil, err
	}
	given := unit.Given{Set: r.Advise.Set, Config: r.Predict.Sizes}
	for _, fn := range unit.New(opaque.Open(file), nest.Settings{}).WithLoops() {
		if r.Advise.Function != "" && fn.Name != r.Advise.Function {
			continue
		}
		for _, site := range fn.Regions(r.Advise.Resident) {
			n := &region{Region: site, fn: fn, source: source, sized: kernel.Region(fn, site, site.Statements, fn.Overridden(fn.Merge(given))).At(given, 1)}
			code := slices.Clone(site.Statements)
			for c := site.Loops[0].Construct; c != nil; c = c.Construct {
				code = append(code, &ast.Node{Kind: ast.Omp, Directive: c.Directive})
			}
			n.shape = ast.ShapeOf(code...)
			for _, size := range n.sized.Sizes() {
				n.sizes += fmt.Sprint(size.Value, size.Source == unit.FromDefault)
			}
			nests = append(nests, n)
		}
	}
	return nests, file, nil
}

// touched reports whether the change altered what the region does, or the sizes that it does it at.
func (n *region) touched() bool {
	return n.partner == nil || n.partner.shape != n.shape || n.partner.sizes != n.sizes
}

// likeness compares the arrays that two regions name.
func likeness(a, b *region) float64 {
	arrays := func(n *region) map[string]bool {
		set := map[string]bool{}
		for _, access := range n.Loops[0].Accesses {
			set[fmt.Sprint(access.Address.Label(), access.Store)] = true
		}
		return set
	}
	return overlap(arrays(a), arrays(b))
}

// pair finds the partners of a file's regions among its earlier ones: first those that are the
// same, in this file or moved from elsewhere, then the likest, then those that are alone in a function.
func pair(after, before, elsewhere []*region) {
	match := func(candidates []*region, score func(a, b *region) float64) {
		for _, a := range after {
			var best *region
			for _, b := range candidates {
				if a.partner == nil && b.partner == nil && score(a, b) > 0 && (best == nil || score(a, b) > score(a, best)) {
					best = b
				}
			}
			if best != nil {
				a.partner, best.partner = best, a
			}
		}
	}
	worth := func(holds bool) float64 { return float64(ast.Truth(holds)) }
	sameName := func(a, b *region) bool { return a.fn.Name == b.fn.Name }
	// A function that is gone may have been renamed to one that is new.
	related := func(a, b *region) bool {
		return sameName(a, b) || a.fn.Unit.Function(b.fn.Name) == nil && b.fn.Unit.Function(a.fn.Name) == nil
	}
	identical := func(a, b *region) bool { return a.shape == b.shape && a.sizes == b.sizes }
	match(before, func(a, b *region) float64 { return worth(identical(a, b) && sameName(a, b)) })
	match(before, func(a, b *region) float64 { return worth(identical(a, b) && related(a, b)) })
	match(before, func(a, b *region) float64 {
		like := likeness(a, b)
		return worth(related(a, b) && (like > 0.5 || a.shape == b.shape)) * (like + worth(sameName(a, b)) + worth(a.shape == b.shape))
	})
	match(slices.Concat(before, elsewhere), func(a, b *region) float64 {
		return worth(identical(a, b) && (related(a, b) || b.source.Path == a.source.Path)) + worth(a.shape == b.shape && sameName(a, b))
	})
	alone := func(n *region, among []*region) bool {
		return !slices.ContainsFunc(among, func(other *region) bool { return other != n && other.partner == nil && other.fn == n.fn })
	}
	match(before, func(a, b *region) float64 { return worth(sameName(a, b) && alone(a, after) && alone(b, before)) })
}

// covering finds the first of some regions within a range of lines.
func covering(nests []*region, first, last int) *region {
	at := slices.IndexFunc(nests, func(n *region) bool { return n.Line() >= first && n.Line() <= last })
	if at < 0 {
		return nil
	}
	return nests[at]
}
