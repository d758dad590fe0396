package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// fuse makes one loop of neighbours. If the iterations of that are independent, no order that matters has changed.
func fuse(s Schedule) (Schedule, error) {
	r := s.region
	if len(r.Loops) < 2 || len(r.Statements) != len(r.Loops) || r.HasDirectives() || r.Statements[0] != r.Loops[0].Node {
		return s, errors.New("the region is not a run of loops, with nothing between them and no directives")
	}
	for _, l := range s.code.Loops {
		if !restructure.SameRange(r.Statements[0], l.Node) {
			return s, fmt.Errorf("the loop on line %d has another header", l.Line())
		}
	}
	return s.rewrite(func(w *rewriting) (err error) {
		if w.text, err = restructure.Fused(r.Function, r.Statements); err != nil {
			return err
		}
		w.code = s.code.Rewritten(w.text.Statements)
		permit, err := w.code.Parallel(w.code.Loops[0], 1)
		if err != nil {
			return err
		}
		w.conditions = permit.Conditions
		return permit.Interleavable()
	})
}

// Fusable lists the longest runs of regions that follow one another and can be one loop.
func Fusable(regions []*Region) (runs []*Region) {
	for _, neighbours := range Neighbours(regions) {
		statements := neighbours.Statements
		for start := 0; start < len(statements)-1; start++ {
			end := start + 1
			for end < len(statements) && restructure.SameRange(statements[start], statements[end]) {
				end++
			}
			for ; end > start+1; end-- {
				run := neighbours.part(statements[start:end])
				if _, err := run.Apply(Recipe{Fuse: true}); err == nil {
					runs, start = append(runs, run), end-1
					break
				}
			}
		}
	}
	return runs
}

// part is the region of some of a run's loops.
func (r *Region) part(loops []*ast.Node) *Region {
	part := r.Fork()
	part.Statements = loops
	part.Loops = slices.DeleteFunc(slices.Clone(r.Loops), func(l *flow.Loop) bool { return !slices.Contains(loops, l.Node) })
	return part
}
