package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// blocking is a nest whose outermost loop, and perhaps others, run in blocks.
type blocking struct {
	root *flow.Loop
	// under is the loop before which the conditions must hold.
	under      *flow.Loop
	conditions []nest.Condition
	plan       restructure.Plan
	code       *restructure.Code
}

// block cuts up the loops round each innermost one that could gain by it. It distributes, swaps, tiles and unrolls in one step.
func block(s Schedule) (Schedule, error) {
	var why reasons
	if len(s.replacements) > 0 {
		return s, errors.New("the loops of a swapped triangle are not cut into blocks")
	}
	for _, inner := range s.loops() {
		band := s.bandAround(inner)
		if band == nil {
			continue
		}
		if err := s.addBlocks(band, inner); err != nil {
			why.add(err)
		}
	}
	s.blockings = slices.DeleteFunc(s.blockings, func(b *blocking) bool {
		var err error
		if b.code, err = restructure.Blocked(s.region.Function, b.root.Node, b.plan); err != nil {
			why.add(err)
		}
		return err != nil
	})
	if len(s.blockings) == 0 {
		return s, why.or("no innermost loop strides through memory or waits on a total, with enough loops around it")
	}
	return s, nil
}

// bandAround lists the loops, outermost first, that the recipe would block for an innermost one. It is nil if none would gain.
func (s Schedule) bandAround(inner *flow.Loop) []*flow.Loop {
	top, b := s.code.Loops[0].Depth, s.recipe.Block
	if len(inner.Children) > 0 || inner.Depth == top {
		return nil
	}
	// After a swap, the statements are those of the loop that was innermost as written.
	estimate, parent := s.code.Estimate(), inner.Parent()
	written, writtenParent := s.code.Estimated(inner), s.code.Estimated(parent)
	statements := written
	if writtenParent.Depth > written.Depth {
		statements = writtenParent
	}
	own, around := estimate.StridedAlong(statements, written), estimate.StridedAlong(statements, writtenParent)
	waits := estimate.Verdict(written).Waits()
	switch {
	case b.Outer > 0 && !b.Jam:
		if own > 0 && around > 0 && !waits {
			return []*flow.Loop{parent, inner}
		}
	case own == 0 && !waits:
	case b.Outer == 0:
		return []*flow.Loop{parent}
	case parent.Depth > top:
		return []*flow.Loop{parent.Parent(), parent}
	}
	return nil
}

// Blockable reports whether any innermost loop strides through memory or waits on a total, so that blocks are worth trying.
func (r *Region) Blockable() bool {
	return r.HasRankUpdate() || slices.ContainsFunc(r.ownLoops(), func(l *flow.Loop) bool {
		if len(l.Children) > 0 || l.Depth == 1 || r.Strided(l) == 0 && !r.Verdict(l).Waits() {
			return false
		}
		return r.Verdict(l.Parent()).Independent || restructure.Shareable(l.Node, l.Parent().Node) && r.Interleave(l.Parent()).Parallel
	})
}

// HasRankUpdate reports whether an innermost loop sweeps the same elements in each iteration of the one around it, as in i-k-j order.
func (r *Region) HasRankUpdate() bool {
	return slices.ContainsFunc(r.ownLoops(), func(l *flow.Loop) bool {
		return len(l.Children) == 0 && l.Depth > 2 && slices.ContainsFunc(l.Accesses, func(access *flow.Access) bool {
			stride, _ := r.StrideAlong(access, l.Parent(), &flow.Algebra{ExpandFrom: 1, Resolve: true})
			return access.Store && stride < flow.UnitStride
		})
	})
}

func (s *Schedule) addBlocks(band []*flow.Loop, inner *flow.Loop) error {
	b := &blocking{root: band[0]}
	at := slices.IndexFunc(s.blockings, func(other *blocking) bool { return other.root.Encloses(band[0]) || band[0].Encloses(other.root) })
	if at >= 0 && s.blockings[at].root != b.root {
		return fmt.Errorf("the loop on line %d is in another nest of blocks", inner.Line())
	}
	var err error
	if b.under, err = s.place(b.root); err != nil {
		return err
	}
	if at >= 0 {
		b.conditions, b.plan = s.blockings[at].conditions, s.blockings[at].plan
	}
	b.plan = restructure.Plan{Blocks: cloned(b.plan.Blocks), Totals: cloned(b.plan.Totals), Packs: cloned(b.plan.Packs)}
	var permit *nest.Permit
	for i, l := range band {
		if permit, err = s.blockPermit(l, b.under); err != nil {
			return err
		}
		if next := append(slices.Clip(band), inner)[i+1]; next != l && !restructure.Shareable(next.Node, l.Node) {
			return fmt.Errorf("the loop on line %d runs differently in each iteration of the loop on line %d", next.Line(), l.Line())
		}
		size := []int{s.recipe.Block.Inner, s.recipe.Block.Outer}[len(band)-1-i]
		b.plan.Blocks[l.Node] = restructure.Block{Size: size, Jam: s.recipe.Block.Jam, Private: permit.Verdict.Private}
		b.conditions = slices.Concat(b.conditions, permit.Conditions)
	}
	if !slices.Contains(band, inner) {
		b.keepTotals(permit, inner)
	}
	if s.recipe.Block.Pack {
		reread := permit.Reread(inner)
		if _, taken := b.plan.Packs[band[1].Node]; taken || len(reread) == 0 || !restructure.Shareable(inner.Node, band[0].Node) {
			return fmt.Errorf("the loop on line %d reads nothing that could be packed", inner.Line())
		}
		b.plan.Packs[band[1].Node] = restructure.Pack{Loop: inner.Node, Element: reread[0]}
	}
	if at >= 0 {
		s.blockings[at] = b
	} else {
		s.blockings = append(s.blockings, b)
	}
	return nil
}

func (s Schedule) blockPermit(l, under *flow.Loop) (*nest.Permit, error) {
	if why := restructure.Blockable(l.Node); why != "" {
		return nil, fmt.Errorf("the loop on line %d cannot be cut into blocks, since %s", l.Line(), why)
	}
	permit, err := s.code.Parallel(l, 1, under)
	if err == nil {
		err = permit.Interleavable()
	}
	// The order within a block of two loops is not the one that this test is about. After a swap, the estimate has another nest.
	if err != nil && s.recipe.Block.Outer == 0 && len(s.swaps) == 0 {
		return s.code.Interleave(l, under)
	}
	return permit, err
}

// keepTotals has the elements that an innermost loop adds to held in a row, which no pointer can reach.
func (b *blocking) keepTotals(permit *nest.Permit, inner *flow.Loop) {
	totals := permit.Totals(inner)
	writtenAnyway := func(total *ast.Node) bool {
		body := inner.Parent().Node.Body()
		return body.Kind == ast.Block && slices.ContainsFunc(body.Kids, func(n *ast.Node) bool {
			return n.Target() != nil && ast.Format(n.Target()) == ast.Format(total) &&
				!total.Any(func(m *ast.Node) bool { return m.Kind == ast.Name && body.Sets(m.Var) })
		})
	}
	if slices.ContainsFunc(totals, func(total *ast.Node) bool { return !writtenAnyway(total) }) {
		runs := permit.Runs(inner)
		if slices.ContainsFunc(runs, func(c nest.Condition) bool { return c.State == nest.Open }) {
			return
		}
		b.conditions = slices.Concat(b.conditions, runs)
	}
	b.plan.Totals[inner.Node] = totals
}
