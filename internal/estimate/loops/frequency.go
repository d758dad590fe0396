package loops

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
)

// sampledLoop is a loop's counts, as far as the samples tell.
type sampledLoop struct {
	trips weights
	// weight is the number of iterations that each sample stands for, times the number of samples.
	weight              weights
	entries, iterations float64
	// basis says where the trips come from, if they depend on data.
	basis   string
	guessed bool
}

func (s *sampler) sampled(l *flow.Loop) *sampledLoop {
	if known := s.loops[l]; known != nil {
		return known
	}
	out := &sampledLoop{}
	s.loops[l] = out
	if l.Depth == 0 {
		for i := range width {
			out.trips[i], out.weight[i] = 1, 1
		}
		out.entries, out.iterations = 1, 1
		return out
	}
	parent, odds := s.sampled(l.Parent()), s.oddsOf(l.Guard)
	odds = s.observeEntries(l, odds)
	s.sampleTrips(l, out)
	s.observeTrips(l, out)
	for i := range width {
		entries := parent.weight[i] * odds[i]
		out.weight[i] = min(entries*out.trips[i], maxIterations)
		out.entries += entries / width
	}
	out.iterations = out.weight.mean()
	return out
}

const sampledBasis = "sampled"

// maxIterations keeps the counts of absurdly deep nests finite.
const maxIterations = 1e24

func (s *sampler) sampleTrips(l *flow.Loop, out *sampledLoop) {
	bound := s.root.bound(l)
	out.trips = *bound
	if offsets, blind := s.blind[l]; blind && l.Stated == nil {
		g := s.guessFor(l, offsets)
		out.basis, out.guessed = g.basis, !g.informed
	}
	if l.Stated != nil || l.Trips != nil && !l.Open && len(l.Exits) == 0 {
		if l.Stated == nil && out.basis == "" && s.natures[l.Trips.ID]&fromData != 0 {
			out.basis = sampledBasis
		}
		return
	}
	r := s.root.run(l)
	out.trips = r.trips
	var origin nature
	for _, v := range controls(l) {
		origin |= s.natures[v.ID]
		if s.restsOnDefault(v) {
			origin |= fromData | fromDefault
		}
	}
	if origin&(fromData|hashed) != 0 && out.basis == "" {
		out.basis = sampledBasis
	}
	// Made-up data says little about an end that depends on what the program itself computes.
	for i := range width {
		switch unbounded := math.IsInf(bound[i], 1); {
		case unbounded && r.closing && origin&(fromDefault|fromState) == 0:
		case unbounded && (r.silent || origin&fromDefault != 0),
			unbounded && origin&fromState != 0 && r.trips.mean() > DefaultTrips:
			out.trips[i], out.basis, out.guessed = DefaultTrips, uninformed.basis, true
		case origin&(fromState|fromDefault) != 0:
			out.trips[i] = math.Sqrt(max(r.trips.mean(), min(bound[i], 1)) * min(bound[i], max(DefaultTrips, r.trips.mean())*stateReach))
		}
		if l.Open && len(l.Children) == 0 && !l.TestsLast() && out.basis != "" && !out.guessed {
			out.trips[i] += testShare
		}
	}
}

func (s *sampler) restsOnDefault(v *flow.Value) bool {
	return s.anyLeaf(v, map[*flow.Value]bool{}, func(leaf *flow.Value) bool {
		return s.assumed[leaf] && (leaf.Type.Class == flow.Real || !s.Used[leaf.Name])
	})
}

// anyLeaf reports whether a value is computed from an input that satisfies test.
func (s *sampler) anyLeaf(v *flow.Value, seen map[*flow.Value]bool, test func(*flow.Value) bool) bool {
	if _, held := s.binding.Held[v]; held || seen[v] || v.Op == flow.Load && !IsLeaf(v) {
		return false
	}
	seen[v] = true
	if IsLeaf(v) {
		return test(v)
	}
	return slices.ContainsFunc(sources(v), func(source *flow.Value) bool { return s.anyLeaf(source, seen, test) })
}

// How far the odds seen on made-up data are moved towards one half.
const (
	dataDoubt     = 0.05
	stateDoubt    = 0.5
	oneSidedDoubt = 0.5
	stateReach    = 4.0
	testShare     = 0.6
)

// oddsOf is the probability that a guard holds, in each lane.
func (s *sampler) oddsOf(guard *flow.Value) *weights {
	if known := s.odds[guard]; known != nil {
		return known
	}
	out := &weights{}
	s.odds[guard] = out
	observed, known := s.observedOdds(guard)
	switch origin := s.natures[guard.ID]; {
	case known:
		for i := range out {
			out[i] = observed
		}
	case guard.Op == flow.And:
		*out = *s.oddsOf(guard.Args[0])
		for i, odds := range s.oddsOf(guard.Args[1]) {
			out[i] *= odds
		}
	case guard.Op == flow.Or:
		first, second := s.oddsOf(guard.Args[0]), s.oddsOf(guard.Args[1])
		for i := range out {
			// Paths that meet again exclude each other; the two sides of || do not.
			out[i] = min(first[i]+second[i], 1)
			if guard.Args[0].Op != flow.And && guard.Args[1].Op != flow.And {
				out[i] = first[i] + second[i] - first[i]*second[i]
			}
		}
	default:
		doubt := 0.0
		values := s.root.evaluate(guard)
		if origin&fromState != 0 {
			doubt = stateDoubt
		} else if origin&fromData != 0 {
			// An author writes a threshold that the real data falls on both sides of.
			test, _ := withoutNot(guard)
			doubt = dataDoubt
			if (test.Op == flow.Less || test.Op == flow.LessEq) && origin&carried == 0 && slices.Min(values[:]) == slices.Max(values[:]) {
				doubt = oneSidedDoubt
			}
		}
		if guard.Varies == 0 && guard.Op != flow.Const && (origin&fromData != 0 || s.restsOnDefault(guard)) {
			// A flag or an error check: the time of interest is that of the path that does the work.
			values, doubt = s.uniform(1), 0
		}
		for i, holds := range values {
			out[i] = float64(holds)*(1-doubt) + doubt/2
		}
	}
	return out
}

// share is the fraction of a loop's iterations in which a guard holds.
func (s *sampler) share(l *flow.Loop, guard *flow.Value) float64 {
	if guard == nil || guard.Is(1) {
		return 1
	}
	loop, total := s.sampled(l), 0.0
	for i, odds := range s.oddsOf(guard) {
		total += odds * loop.weight[i]
	}
	return total / max(width*loop.iterations, math.SmallestNonzeroFloat64)
}

// runs is the number of a loop's iterations in which a guard holds.
func (s *sampler) runs(l *flow.Loop, guard *flow.Value) float64 {
	return s.sampled(l).iterations * s.share(l, guard)
}
