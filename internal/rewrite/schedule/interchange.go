package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// interchange swaps the innermost pairs of loops that then stride less, or failing that all rectangles that can be swapped.
func interchange(s Schedule) (Schedule, error) {
	var why reasons
	var triangles []*flow.Loop
	legal, better := map[*ast.Node]*nest.Permit{}, map[*ast.Node]*nest.Permit{}
	for _, l := range slices.Backward(s.loops()) {
		if len(l.Children) != 1 || s.holdsBand(l.Children[0]) || slices.ContainsFunc(triangles, l.Encloses) {
			continue
		}
		estimate := s.code.Estimate()
		strided := estimate.Strided(s.code.Estimated(l.Children[0]))
		isTriangle := strided > 0 && len(l.Children[0].Children) == 0 && restructure.IsTriangle(l.Node)
		permit, err := s.swap(l, isTriangle)
		if err != nil {
			why.add(err)
			continue
		}
		legal[l.Node] = permit
		// A triangle's strides along its outer loop include those of a start that moves.
		if isTriangle || estimate.Strided(s.code.Estimated(l)) < strided {
			better[l.Node] = permit
		}
		if isTriangle {
			triangles = append(triangles, l)
		}
	}
	if len(better) == 0 {
		better = legal
	}
	if len(better) == 0 {
		slices.Reverse(why)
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
	s.code, s.swaps, s.replacements = done.code, done.swaps, done.triangles
	return s, done.err
}

// SwapsOnlyLengthenStrides reports whether every pair of nested loops is in the better order for the innermost one already.
func (r *Region) SwapsOnlyLengthenStrides() bool {
	return !slices.ContainsFunc(r.ownLoops(), func(l *flow.Loop) bool {
		return len(l.Children) == 1 && r.Strided(l) <= r.Strided(l.Children[0])
	})
}

func (s Schedule) swap(l *flow.Loop, isTriangle bool) (*nest.Permit, error) {
	inner := l.Children[0]
	if err := cmp.Or(s.untouchable(l), s.untouchable(inner)); err != nil {
		return nil, err
	}
	if l.Stated != nil || inner.Stated != nil {
		return nil, fmt.Errorf("a comment gives the trips of a loop under line %d, and would not move with it", l.Line())
	}
	ask := s.code.Swap
	if isTriangle {
		if err := s.copyable(l); err != nil {
			return nil, err
		}
		ask = s.code.Transpose
	}
	permit, err := ask(l)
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
	code      *nest.Code
	swaps     map[*ast.Node]*nest.Permit
	triangles []replacement
	err       error
}

func (s Schedule) withSwaps(permits map[*ast.Node]*nest.Permit) *swapped {
	done := &swapped{swaps: cloned(s.swaps)}
	statements := ast.Rewrite(s.code.Statements, func(old, n *ast.Node) *ast.Node {
		switch {
		case permits[old] == nil:
			return n
		case restructure.IsTriangle(old):
			code, err := restructure.Transposed(s.region.Function, old)
			n, done.err = code.Main, cmp.Or(done.err, err)
			done.triangles = append(done.triangles, replacement{node: n, under: n, code: code})
		default:
			n = swapHeaders(n)
		}
		done.swaps[n] = permits[old]
		return n
	})
	if done.err == nil {
		done.code = s.code.Rewritten(statements)
	}
	return done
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
