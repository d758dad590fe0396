package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// interchange swaps the innermost pairs of loops that then stride less, or failing that all that can be swapped.
func interchange(s Schedule) (Schedule, error) {
	var why reasons
	legal, better := map[*ast.Node]*nest.Permit{}, map[*ast.Node]*nest.Permit{}
	for _, l := range s.loops() {
		if len(l.Children) != 1 || s.holdsBand(l.Children[0]) {
			continue
		}
		permit, err := s.swap(l)
		if err != nil {
			why.add(err)
			continue
		}
		legal[l.Node] = permit
		estimate := s.code.Estimate()
		if estimate.Strided(s.code.Estimated(l)) < estimate.Strided(s.code.Estimated(l.Children[0])) {
			better[l.Node] = permit
		}
	}
	if len(better) == 0 {
		better = legal
	}
	if len(better) == 0 {
		return s, why.or("no loop has just one loop inside it")
	}
	key := fmt.Sprint(slices.Sorted(func(yield func(int32) bool) {
		for n := range better {
			yield(n.Span.Start)
		}
	}))
	if s.region.interchanged[key] == nil {
		s.region.interchanged[key] = s.withSwaps(better)
	}
	done := s.region.interchanged[key]
	s.code, s.swaps = done.code, done.swaps
	return s, nil
}

// SwapsOnlyLengthenStrides reports whether every pair of nested loops is in the better order for the innermost one already.
func (r *Region) SwapsOnlyLengthenStrides() bool {
	return !slices.ContainsFunc(r.ownLoops(), func(l *flow.Loop) bool {
		return len(l.Children) == 1 && r.Strided(l) <= r.Strided(l.Children[0])
	})
}

func (s Schedule) swap(l *flow.Loop) (*nest.Permit, error) {
	inner := l.Children[0]
	if err := cmp.Or(s.untouchable(l), s.untouchable(inner)); err != nil {
		return nil, err
	}
	if l.Stated != nil || inner.Stated != nil {
		return nil, fmt.Errorf("a comment gives the trips of a loop under line %d, and would not move with it", l.Line())
	}
	permit, err := s.code.Swap(l)
	if err != nil {
		return nil, err
	}
	return permit, s.inexact(permit)
}

// holdsBand reports whether l, or a loop in it, is the outer loop of a rectangle.
func (s Schedule) holdsBand(l *flow.Loop) bool {
	for inner := range l.All() {
		if _, why := s.code.Estimate().Band(s.code.Estimated(inner), 2); why == "" {
			return true
		}
	}
	return false
}

// swapped is the code after an interchange, which every recipe that has that step can share.
type swapped struct {
	code  *nest.Code
	swaps map[*ast.Node]*nest.Permit
}

func (s Schedule) withSwaps(permits map[*ast.Node]*nest.Permit) *swapped {
	swaps := cloned(s.swaps)
	statements := ast.Rewrite(s.code.Statements, func(old, n *ast.Node) *ast.Node {
		if permits[old] == nil {
			return n
		}
		n = swapHeaders(n)
		swaps[n] = permits[old]
		return n
	})
	return &swapped{s.code.Rewritten(statements), swaps}
}

// swapHeaders exchanges the headers of a loop and the one inside it, through any braces and directives between.
func swapHeaders(outer *ast.Node) *ast.Node {
	withHeader := func(loop, from, body *ast.Node) *ast.Node {
		changed := loop.WithKids(from.Init(), from.Cond(), from.Step(), body)
		changed.Loop = from.Loop
		return changed
	}
	var inner *ast.Node
	var descend func(n *ast.Node) *ast.Node
	descend = func(n *ast.Node) *ast.Node {
		if n.IsLoop() {
			inner = n
			return withHeader(n, outer, n.Body())
		}
		return n.WithKids(descend(n.Body()))
	}
	body := descend(outer.Body())
	return withHeader(outer, inner, body)
}
