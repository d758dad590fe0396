package loops

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Profile is a program's work at given sizes.
type Profile struct {
	*cost.Work
	// Assumptions describes each count that is an estimate.
	Assumptions []string
	// Frequencies gives, for each of the program's Visits, the share of its loop's iterations that reach it.
	Frequencies []float64
	Unseen      Unseen
}

// profiler builds one Profile.
type profiler struct {
	*sampler
	*cost.Work
	census *census
	// traced holds the sampled addresses of each loop's accesses.
	traced [][]trace
	roots  map[*flow.Construct][]*flow.Value
}

// Profile measures the program's work from sampled iterations.
func (a *Analysis) Profile(b *Binding) *Profile {
	p := &profiler{sampler: a.newSampler(b), Work: &cost.Work{Loops: make([]cost.Loop, len(a.Loops)), Toolchain: a.Code.Toolchain}, census: a.census()}
	defer p.release()
	profile := &Profile{Work: p.Work, Frequencies: make([]float64, len(a.Visits))}
	for _, l := range a.Loops {
		if note := p.countLoop(l); note != "" && !slices.Contains(profile.Assumptions, note) {
			profile.Assumptions = append(profile.Assumptions, note)
		}
	}
	for i, visit := range a.Visits {
		profile.Frequencies[i] = p.share(visit.Loop, visit.Guard)
		if p.Toolchain.Level == toolchain.O0 {
			p.Work.Loops[visit.Loop.Index].Nodes += profile.Frequencies[i] * ownNodes(visit.Node)
		}
	}
	p.countOperations()
	p.findStreams()
	p.findLaunches()
	p.findTurns()
	for _, l := range a.Loops {
		p.countBranches(l)
		p.findChains(l)
		p.findObstacles(l)
	}
	p.findReuse()
	p.addUnwrittenMaps()
	p.findRoutines()
	profile.Unseen = p.findUnseen()
	return profile
}

// ownNodes counts a statement's nodes, less those of the statements and arms in it, which have visits of their own.
func ownNodes(statement *ast.Node) (count float64) {
	switch {
	case statement.Kind == ast.If:
		statement = statement.Kids[0]
	case statement.IsLoop() || slices.Contains([]ast.Kind{ast.FuncDef, ast.Block, ast.Omp, ast.Switch}, statement.Kind):
		return 0
	case statement.Kind == ast.Ternary:
		return 1 + ownNodes(statement.Kids[0])
	}
	for _, kid := range statement.Kids {
		count += ownNodes(kid)
	}
	return count + 1
}

// countLoop fills in a loop's counts, and describes them if they are an estimate.
func (p *profiler) countLoop(l *flow.Loop) string {
	s, out := p.sampled(l), &p.Work.Loops[l.Index]
	if l.Depth > 0 {
		p.rescue(l, s)
		out.Parent = l.Parent().Index
	}
	out.Depth, out.Line, out.Entries, out.Iterations = l.Depth, l.Line(), s.entries, s.iterations
	out.Innermost, out.Unrolled = len(l.Children) == 0, float64(l.Unrolled)
	out.Jammed = l.Depth > 1 && isJammed(l.Node)
	out.Estimated, out.Guessed, out.Divergence = s.basis != "", s.guessed, 1
	out.Uneven = slices.Max(s.trips[:]) != slices.Min(s.trips[:])
	out.Spread = max(slices.Max(s.trips[:])/max(s.trips.mean(), 1), 1)
	if !out.Estimated {
		return ""
	}
	return fmt.Sprintf("the loop on line %d makes about %s trips (%s)", l.Line(), sizes.Number(math.Round(out.Trips())), s.basis)
}

// rescue counts exactly a loop that is entered too rarely for the samples to meet it, as under "if (i == 0)".
func (p *profiler) rescue(l *flow.Loop, s *sampledLoop) {
	met := 0
	for _, w := range s.weight {
		if w > 0 {
			met++
		}
	}
	if met >= 4 || l.Depth == 1 || p.natures[l.Guard.ID]&fromData != 0 || l.Guard.Varies == 0 && (l.Trips == nil || l.Trips.Varies == 0) {
		return
	}
	counter := p.NewCounter(p.binding)
	// This runs for every variant and size, so it gets far less time than inspect does.
	counter.sampler, counter.allowance = p.sampler, counter.allowance/32
	s.entries, s.iterations = counter.Entries(l).Expected, counter.Iterations(l).Expected
	for i := range s.weight {
		s.weight[i] = s.iterations
	}
}

func (p *profiler) countOperations() {
	// spread[i] is the work of an iteration that takes every path that some lane takes.
	spread := make([]float64, len(p.Work.Loops))
	for _, o := range p.census.operations {
		share := p.share(o.loop, o.when)
		p.Work.Loops[o.loop.Index].Mix[o.op][o.width] += share
		if o.when != nil && o.when.VariesIn(o.loop) && o.op.Floating() && o.op != cost.Compare {
			p.Work.Loops[o.loop.Index].Obstacles |= cost.MayTrap
		}
		if o.when != nil && p.natures[o.when.ID]&(fromData|hashed) != 0 {
			spread[o.loop.Index] += nominalLatency[o.op] * (1 - math.Pow(1-share, 16) - share)
		}
	}
	for i := range p.Work.Loops {
		loop, mean := &p.Work.Loops[i], 8.0
		for op := range cost.Ops {
			mean += loop.Mix.Of(op) * nominalLatency[op]
		}
		loop.Divergence += max(spread[i], 0) / mean
	}
}

func (p *profiler) countBranches(l *flow.Loop) {
	out, seen := &p.Work.Loops[l.Index], map[*flow.Value]bool{}
	for _, branch := range l.Branches {
		test, _ := withoutNot(branch.Cond)
		// A compiler moves a test that does not change out of the loop.
		if seen[test] || l.Depth == 0 || !test.VariesIn(l) {
			continue
		}
		seen[test] = true
		surprises, distinct := p.surprisesOf(l, branch.Guard, test)
		if branch.Node.Kind == ast.Switch {
			out.Obstacles |= cost.Switch
		} else if !p.census.jumps[test.ID] {
			if kind, chooses := p.choiceOf(l, branch, test); chooses {
				out.Choices[kind] += surprises
				out.DistinctChoices += distinct
			}
			continue
		}
		out.Branches += p.share(l, branch.Guard)
		out.Surprises += surprises
		out.DistinctSurprises += distinct
	}
	if out.Estimated && out.Uneven && len(l.Exits) == 0 {
		out.Surprises, out.DistinctSurprises = out.Surprises+1/max(out.Trips(), 1), out.DistinctSurprises+out.Entries
	}
}

// surprisesOf counts how often a test on data goes the less likely way: in an iteration, and in the call without what outer loops repeat.
func (p *profiler) surprisesOf(l *flow.Loop, guard, test *flow.Value) (each, distinct float64) {
	if p.natures[test.ID]&(fromData|hashed) == 0 || test.Op == flow.And || test.Op == flow.Or {
		return 0, 0
	}
	odds := p.share(l, test)
	each = p.share(l, guard) * min(odds, 1-odds)
	distinct = each * p.Work.Loops[l.Index].Iterations
	for outer := l.Parent(); outer.Depth > 0 && !test.VariesIn(outer); outer = outer.Parent() {
		distinct /= max(p.Work.Loops[outer.Index].Trips(), 1)
	}
	return each, distinct * p.variedCalls()
}

// choiceOf classifies a test that needs no jump. One that has become a minimum or a maximum chooses nothing.
func (p *profiler) choiceOf(l *flow.Loop, branch flow.Branch, test *flow.Value) (kind cost.Choice, chooses bool) {
	selects := p.census.selects[test]
	switch {
	case branch.Node.Kind == ast.Binary, selects > 1, selects == 1 && branch.Guard.VariesIn(l):
		return cost.CompoundChoice, true
	case len(test.Args) > 0 && test.Args[0].Type.Class == flow.Real:
		return cost.RealChoice, selects > 0
	}
	return cost.IntegerChoice, selects > 0
}

// largestJammed is as many iterations as GCC and Clang unroll whole, once they are vectorised.
const largestJammed = 32

// isJammed recognises "for (j = first; j < first + 4; j++)".
func isJammed(loop *ast.Node) bool {
	h, why := ast.Canonical(loop)
	if why != "" || h.Start.Kind != ast.Name || h.Bound.Op != "+" || h.Bound.Kind != ast.Binary || !h.Bound.Kids[0].Is(h.Start.Var) {
		return false
	}
	size, constant := ast.Constant(h.Bound.Kids[1])
	return constant && size <= largestJammed
}
