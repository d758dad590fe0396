package loops

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// observedLoop is what the whole run says of a loop, where that is better than what its function alone says.
// founded tells whether the function's own count, of own trips, needed no data and no default.
func (b *Binding) observedLoop(l *flow.Loop, own float64, founded bool) *counts.Loop {
	if b.Run == nil || l.Stated != nil && !b.Run.Profiled {
		return nil
	}
	seen := b.Run.Loops[l.Node.Loop]
	if seen == nil || seen.Entries == 0 {
		return nil
	}
	// The interpreter samples too, and a callee's counts mix all of its callers'.
	tolerance := 1.6
	if b.Run.Profiled {
		tolerance = 1.1
	}
	agrees := math.Abs(math.Log((own+0.1)/(seen.Trips()+0.1))) < math.Log(tolerance)
	if founded && (agrees || l.Via != nil || b.Rescaled) {
		return nil
	}
	return seen
}

// observeTrips scales a loop's sampled trips to the mean that the whole run has.
func (s *sampler) observeTrips(l *flow.Loop, out *sampledLoop) {
	if s.binding.Run == nil {
		return
	}
	defaulted := func(v *flow.Value) bool { return s.anyLeaf(v, map[*flow.Value]bool{}, s.isAssumed) }
	own, founded := out.trips.mean(), out.basis == "" && !slices.ContainsFunc(controls(l), defaulted)
	if founded && slices.ContainsFunc(controls(l), s.restsOnGiven) {
		return
	}
	seen := s.binding.observedLoop(l, own, founded)
	if seen == nil || seen.Guesses&counts.OnData != 0 && out.basis != "" && out.basis != sampledBasis && !out.guessed {
		return
	}
	for i, trips := range out.trips {
		out.trips[i] = seen.Trips()
		if own > 0 && !math.IsInf(own, 1) {
			out.trips[i] *= trips / own
		}
	}
	if out.basis != "" {
		out.basis, out.guessed = s.binding.basisOf(seen), seen.Guesses != 0
	}
}

// observeEntries replaces the odds of reaching a loop of the function's own text, if a profile says otherwise.
func (s *sampler) observeEntries(l *flow.Loop, odds *weights) *weights {
	run := s.binding.Run
	isPart := s.Size() > len(s.Values())
	if run == nil || !run.Profiled || s.binding.Rescaled || l.Via != nil || l.Depth == 1 && isPart || run.Loops[l.Node.Loop] == nil {
		return odds
	}
	around := run.Of(s.Function).Calls
	if l.Depth > 1 {
		around = cmp.Or(run.Loops[l.Parent().Node.Loop], &counts.Loop{}).Iterations
	}
	// An unrolled loop in between has made copies of this one.
	seen := run.Loops[l.Node.Loop].Entries / max(around, 1)
	if seen > 1 || math.Abs(seen-odds.mean()) <= 0.1*seen || l.Parent().Unrolled > 0 {
		return odds
	}
	return (*weights)(slices.Repeat([]float64{seen}, width))
}

func (b *Binding) basisOf(seen *counts.Loop) string {
	switch {
	case b.Run.Profiled:
		return "from the profile"
	case seen.Guesses != 0:
		return "a guess"
	}
	return "from " + b.Run.Entry.Name
}

// restsOnGiven reports whether the user has set one of a value's sizes, which a run may know by another name, or not at all.
func (s *sampler) restsOnGiven(v *flow.Value) bool {
	return s.anyLeaf(v, map[*flow.Value]bool{}, func(leaf *flow.Value) bool {
		_, given := s.binding.Given[leaf.Name]
		return given
	})
}

func (s *sampler) isAssumed(leaf *flow.Value) bool { return s.assumed[leaf] }

// observedBranch is a test's counts. Negated is set if they are those of its opposite.
type observedBranch struct {
	*counts.Branch
	negated, own bool
}

func (s *sampler) observeBranches() {
	s.branches = map[*flow.Value]observedBranch{}
	for _, l := range s.Loops {
		for _, branch := range l.Branches {
			if kind := branch.Node.Kind; kind != ast.If && kind != ast.Ternary {
				continue
			}
			if seen := s.binding.Run.Branches[branch.Node.Kids[0]]; seen != nil && seen.Tested > 0 {
				test, negated := withoutNot(branch.Cond)
				s.branches[test] = observedBranch{seen, negated, s.Function.Def.Span.Contains(branch.Node.Span)}
			}
		}
	}
}

func withoutNot(test *flow.Value) (*flow.Value, bool) {
	if test.Op == flow.Not {
		return test.Args[0], true
	}
	return test, false
}

// observedOdds gives a test the odds that it has in the whole run, unless the indices and sizes decide it.
func (s *sampler) observedOdds(guard *flow.Value) (odds float64, found bool) {
	test, negated := withoutNot(guard)
	seen, found := s.branches[test]
	if !found {
		return 0, false
	}
	s.root.evaluate(test)
	onData := s.natures[test.ID]&(fromData|hashed) != 0 || s.anyLeaf(test, map[*flow.Value]bool{}, s.isAssumed)
	if test.Varies == 0 {
		found = onData || seen.own && !s.binding.Rescaled
	} else {
		found = onData && (s.binding.Run.Profiled || seen.Settled)
	}
	odds = min(seen.Held/seen.Tested, 1)
	if negated != seen.negated {
		odds = 1 - odds
	}
	return odds, found
}

// SizesFromTrips gives each size that alone ends a loop the value that the loop's trips in the whole run imply.
func (a *Analysis) SizesFromTrips(run *counts.Run) map[string]float64 {
	found, algebra := map[string]float64{}, flow.Algebra{Resolve: true}
	for _, l := range a.Loops[1:] {
		seen := run.Loops[l.Node.Loop]
		if seen == nil || seen.Entries == 0 || l.Via != nil || !l.Counted() || len(l.Limits) != 1 || !l.Limits[0].Step.Is(1) {
			continue
		}
		size, margin := algebra.Of(l.Limits[0].Gap).Split()
		if len(size) == 1 && size[0].Coef == 1 && size[0].Mono.Degree() == 1 {
			if leaf := a.Value(int32(size[0].Mono[0])); IsLeaf(leaf) && leaf.Name != "" {
				found[leaf.Name] = math.Round(seen.Trips()) - float64(margin)
			}
		}
	}
	return found
}

// coldBytes is the size of the block that an array is part of, if each call goes to another part of it.
func (p *profiler) coldBytes(array int) float64 {
	if f := p.binding.Run.Of(p.Function); f != nil && f.Varied {
		return f.Extents[p.Arrays[array].Name]
	}
	return 0
}

// variedCalls is how many calls of the function, each on other data, a branch predictor would have to remember.
func (p *profiler) variedCalls() float64 {
	if f := p.binding.Run.Of(p.Function); f != nil && f.Varied {
		return max(f.Calls, 1)
	}
	return 1
}

// observedReach is how far the subscripts in an array can go and stay inside the blocks that the whole run allocated.
func (s *sampler) observedReach(array *flow.Value) (reach float64, found bool) {
	f := s.binding.Run.Of(s.Function)
	if f == nil {
		return 0, false
	}
	algebra, reach := flow.Algebra{ExpandFrom: 1}, math.Inf(1)
	for _, v := range s.Values() {
		if v.Op != flow.Offset || s.natures[v.ID]&fromSubscripts == 0 || f.Extents[v.Label()] == 0 {
			continue
		}
		for _, term := range algebra.Of(v) {
			stride, uses := float64(term.Coef), false
			for _, atom := range term.Mono[:term.Mono.Degree()] {
				if factor := s.Value(int32(atom)); factor.Op == flow.Load && factor.Args[0].Root() == array {
					uses = true
				} else if s.natures[factor.ID]&fromData == 0 {
					stride *= s.number(factor)
				}
			}
			if uses && stride > 0 {
				reach = min(reach, f.Extents[v.Label()]/stride)
			}
		}
	}
	return reach, !math.IsInf(reach, 1)
}

// HeldBy finds the variables that are set before the program's loops by code that only the whole run can follow.
func (a *Analysis) HeldBy(f *counts.Function) (held map[*flow.Value]Held) {
	for _, l := range a.Loops[0].Children {
		if l.Via != nil {
			continue
		}
		for v, value := range l.Before.All() {
			size, seen := f.Before[l.Node.Loop][v]
			merged := value.Op == flow.ExitValue || value.Op == flow.Select
			if seen && merged && value.Varies == 0 && !v.InMemory() && a.steering[value.ID] {
				if held == nil {
					held = map[*flow.Value]Held{}
				}
				held[value] = Held{v.Name, size}
			}
		}
	}
	return held
}

// SizesUnder is Sizes, with the variables that a binding holds in place of all that they are computed from.
func (a *Analysis) SizesUnder(b *Binding) (sizes []*flow.Value) {
	if b.Held == nil {
		return a.Sizes
	}
	seen := map[*flow.Value]bool{}
	var visit func(v *flow.Value)
	visit = func(v *flow.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		_, held := b.Held[v]
		if held || slices.Contains(a.Sizes, v) {
			sizes = append(sizes, v)
		}
		for _, source := range sources(v) {
			if !held {
				visit(source)
			}
		}
	}
	for _, l := range a.Loops[1:] {
		for _, v := range controls(l) {
			visit(v)
		}
	}
	return sizes
}
