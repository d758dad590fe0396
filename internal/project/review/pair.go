package review

import (
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// shapes holds regions by what they do.
type shapes map[ast.Shape][]*region

func (s shapes) add(regions []*region) {
	for _, n := range regions {
		s[n.shape] = append(s[n.shape], n)
	}
}

// pairAll finds each region's earlier self: in its own file if it can, or else wherever it has moved from.
func (r *reviewer) pairAll(subjects []*subject) {
	earlier := shapes{}
	for _, s := range subjects {
		for _, in := range s.readings {
			earlier.add(in.before)
		}
	}
	scanned := map[string]bool{}
	for _, s := range subjects {
		for _, in := range s.readings {
			match(in.after, earlier.candidates, func(a, b *region) float64 {
				return worth(related(a, b) && identical(a, b)) + worth(sameName(a, b))
			})
			for _, n := range in.after {
				if n.partner != nil || files.IsSource(n.file) && len(in.enabling) == 0 {
					continue
				}
				// A header's loop is seen through each file that includes it, and any loop in each build.
				if !scanned[n.file] && !files.IsSource(n.file) {
					scanned[n.file] = true
					earlier.add(r.earlierAlone(n.file))
				}
				if at := slices.IndexFunc(earlier[n.shape], func(old *region) bool { return sameName(n, old) }); at >= 0 {
					n.partner = earlier[n.shape][at]
				}
			}
			in.pairLoners()
		}
	}
}

// earlierAlone reads a header as it was, with no file round it.
func (r *reviewer) earlierAlone(name string) (regions []*region) {
	_ = r.guarded(&subject{name: name}, func(*subject) error {
		t, err := r.parse(predict.Source{Path: r.path(name)}, nil, r.readThen)
		for _, fn := range r.functionsOf(t) {
			if fn.Def.Any(isDirective) {
				regions = append(regions, r.regionsOf(fn, t)...)
			}
		}
		return err
	})
	return regions
}

// candidates leaves out those at the front that have been taken, so that many copies of one loop cost no more than their number.
func (s shapes) candidates(n *region) []*region {
	list := s[n.shape]
	first := slices.IndexFunc(list, func(other *region) bool { return other.partner == nil })
	if first < 0 {
		return nil
	}
	return list[first:]
}

func worth(holds bool) float64 { return float64(ast.Truth(holds)) }

func sameName(a, b *region) bool {
	return b.fn.Unit.Twin(a.fn.Function) == b.fn || a.fn.Unit != b.fn.Unit && a.fn.Name == b.fn.Name && a.fn.Signature == b.fn.Signature
}

// related allows for a function that is gone having been renamed to one that is new.
func related(a, b *region) bool {
	return sameName(a, b) || a.fn.Unit.Twin(b.fn.Function) == nil && b.fn.Unit.Twin(a.fn.Function) == nil
}

func identical(a, b *region) bool { return a.shape == b.shape && a.sizes() == b.sizes() }

// maxRivals bounds the free candidates that are compared with one region. They come in the order of the text, so the likeliest are first.
const maxRivals = 64

// match gives each region that has no partner the free candidate with the best positive score.
func match(regions []*region, candidates func(*region) []*region, score func(a, b *region) float64) {
	for _, a := range regions {
		if a.partner != nil {
			continue
		}
		var best *region
		bestScore, rivals := 0.0, 0
		for _, b := range candidates(a) {
			if b.partner != nil {
				continue
			}
			if s := score(a, b); s > bestScore {
				best, bestScore = b, s
			}
			rivals++
			if rivals >= maxRivals && best != nil {
				break
			}
		}
		if best != nil {
			a.partner, best.partner = best, a
		}
	}
}

// pair matches the regions within a reading: first those that are the same, then the likest, then those that have moved.
func (in *reading) pair() {
	same := shapes{}
	same.add(in.before)
	match(in.after, same.candidates, func(a, b *region) float64 { return worth(sameName(a, b) && identical(a, b)) })
	match(in.after, same.candidates, func(a, b *region) float64 { return worth(related(a, b) && identical(a, b)) })
	byName := map[string][]*region{}
	for _, n := range in.before {
		byName[n.fn.Name] = append(byName[n.fn.Name], n)
	}
	kin := func(n *region) []*region {
		if own := byName[n.fn.Name]; own != nil {
			return own
		}
		return in.before
	}
	match(in.after, kin, func(a, b *region) float64 {
		alike := overlap(a.texts(), b.texts())
		return worth(related(a, b) && alike > 0.8) * alike
	})
	match(in.after, kin, func(a, b *region) float64 {
		if !related(a, b) {
			return 0
		}
		like, same := overlap(a.arrays(), b.arrays()), a.shape == b.shape
		return worth(like > 0.5 || same) * (like + worth(same))
	})
	match(in.after, same.candidates, func(a, b *region) float64 { return worth(identical(a, b)) })
}

// pairLoners matches the regions that are each the only one left in their function.
func (in *reading) pairLoners() {
	left := func(regions []*region) map[string][]*region {
		byName := map[string][]*region{}
		for _, n := range regions {
			if n.partner == nil {
				byName[n.fn.Name] = append(byName[n.fn.Name], n)
			}
		}
		return byName
	}
	before := left(in.before)
	for name, after := range left(in.after) {
		if len(after) == 1 && len(before[name]) == 1 {
			after[0].partner, before[name][0].partner = before[name][0], after[0]
		}
	}
}
