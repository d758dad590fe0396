package schedule

import (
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

// block cuts up the loops round each innermost one that could gain by it. Any order of independent iterations is
// safe, so the loops' own permits are all that it takes: it distributes, swaps, tiles and unrolls in one step.
func block(s Schedule) (Schedule, error) {
	var why reasons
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
	verdict := estimate.Verdict(written)
	waits := !verdict.Independent || len(verdict.Reductions)+len(verdict.Updates) > 0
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
		if len(l.Children) > 0 || l.Depth == 1 {
			return false
		}
		v := r.Verdict(l)
		return r.Verdict(l.Parent()).Independent && (r.Strided(l) > 0 || !v.Independent || len(v.Reductions)+len(v.Updates) > 0)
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
	b := &blocking{root: band[0], under: band[0]}
	at := slices.IndexFunc(s.blockings, func(other *blocking) bool { return other.root.Encloses(band[0]) || band[0].Encloses(other.root) })
	if at >= 0 && s.blockings[at].root != b.root {
		return fmt.Errorf("the loop on line %d is in another nest of blocks", inner.Line())
	}
	if err := s.place(b); err != nil {
		return err
	}
	if at >= 0 {
		b.conditions, b.plan = s.blockings[at].conditions, s.blockings[at].plan
	}
	b.plan = restructure.Plan{Blocks: cloned(b.plan.Blocks), Totals: cloned(b.plan.Totals), Packs: cloned(b.plan.Packs)}
	var permit *nest.Permit
	for i, l := range band {
		var err error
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

// place finds the loop before which a nest of blocks is tested.
func (s Schedule) place(b *blocking) error {
	// Between swapped loops, there is no original to fall back on.
	if parent := b.root.Parent(); s.swaps[parent.Node] != nil {
		b.under = parent
	}
	for _, k := range s.kernels {
		switch {
		case k.loop.Encloses(b.root) && (k.collapse == 1 || b.root.Depth >= k.loop.Depth+k.collapse):
			b.under = k.loop
		case k.loop.Encloses(b.root) || b.root.Encloses(k.loop):
			return fmt.Errorf("the loop on line %d is shared among threads inside the blocks", k.loop.Line())
		}
	}
	for l := range b.root.All() {
		if err := s.untouchable(l); err != nil {
			return err
		}
	}
	if b.root.Node.Body().Any(func(n *ast.Node) bool { return n.Kind == ast.Omp }) {
		return fmt.Errorf("the loop on line %d has directives inside it", b.root.Line())
	}
	return nil
}

func (s Schedule) blockPermit(l, under *flow.Loop) (*nest.Permit, error) {
	if why := restructure.Blockable(l.Node); why != "" {
		return nil, fmt.Errorf("the loop on line %d cannot be cut into blocks, since %s", l.Line(), why)
	}
	permit, err := s.code.Parallel(l, 1, under)
	if err != nil {
		return nil, err
	}
	return permit, permit.Interleavable()
}

// keepTotals has the elements that an innermost loop adds to held in a row, which no pointer can reach.
func (b *blocking) keepTotals(permit *nest.Permit, inner *flow.Loop) {
	totals := permit.Totals(inner)
	writtenAnyway := func(total *ast.Node) bool {
		body := inner.Parent().Node.Body()
		return body.Kind == ast.Block && slices.ContainsFunc(body.Kids, func(n *ast.Node) bool {
			return n.Target() != nil && ast.Format(n.Target()) == ast.Format(total) &&
				!total.Any(func(m *ast.Node) bool { return m.Kind == ast.Name && changes(body, m.Var) })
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

func changes(code *ast.Node, v *ast.Var) bool {
	return code.Any(func(n *ast.Node) bool { return n.Target().Is(v) })
}
