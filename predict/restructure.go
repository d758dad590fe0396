package predict

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

// blocks lists the ways to cut up a nest, those with the shortest patches first.
var blocks = []schedule.Block{
	{Inner: 1024}, {Inner: 128}, {Inner: 16}, {Outer: 32, Inner: 32},
	{Inner: 4, Jam: true}, {Inner: 8, Jam: true}, {Outer: 4, Inner: 4, Jam: true}, {Outer: 4, Inner: 8, Jam: true}, {Outer: 4, Inner: 16, Jam: true},
	// Compilers unroll a shorter side whole before they vectorise, and then often fail to.
	{Outer: 32, Inner: 2, Jam: true, Pack: true},
}

const (
	// longerGain is how much faster a longer patch must be to earn its length.
	longerGain = 1.1
	// beamWidth is how many serial schedules go on to be tried with threads.
	beamWidth = 2
)

// restructure searches the schedules that write the loops anew: first on one thread, by the formulas, and then the best few on all.
func (s *search) restructure(m *cost.Machine) {
	base := recipe{}
	if s.site.HasDirectives() {
		base.Base = schedule.Serial
	}
	width := beamWidth
	if s.RunnersUp {
		width *= 2
	}
	s.separate(base, m)
	serial := s.beam(s.restructurings(base), m, width)
	var shared []recipe
	if s.site.InTeam() {
		// It has no serial form, since its team must divide it.
		shared = s.restructurings(recipe{Base: schedule.CPU})
	}
	for _, p := range serial {
		if r := p.recipe; cmp.Or(s.Threads, m.Threads()) > 1 {
			r.Base = schedule.CPU
			shared = append(shared, r)
		}
	}
	threaded := s.beam(shared, m, width)
	if len(serial) > 0 {
		s.offerIfFaster(serial[0])
	}
	if len(threaded) > 0 && s.offerIfFaster(threaded[0]) {
		s.tune(threaded[0])
	}
	for _, p := range slices.Concat(serial, threaded) {
		listed := slices.ContainsFunc(s.chosen, func(other placed) bool { return other.recipe == p.recipe && other.machine == m })
		if s.RunnersUp && !listed && s.settle(p) {
			s.chosen = append(s.chosen, *p)
		}
	}
}

// separate tries taking out of a loop what need not be in it, with and without threads.
func (s *search) separate(base recipe, m *cost.Machine) {
	var recipes []recipe
	if len(s.site.Loops) == 1 && s.site.Hoistable() {
		recipes = append(recipes, recipe{Hoist: true}, recipe{Base: base.Base, Hoist: true})
	}
	if len(s.site.Loops) == 1 && s.site.Distributable() {
		recipes = append(recipes, recipe{Distribute: true})
	}
	for _, r := range slices.Compact(recipes) {
		s.offerIfFaster(s.price(r, m))
		r.Base = schedule.CPU
		p := s.price(r, m)
		if r.Exact = true; p != nil && p.Reorders {
			p = s.price(r, m)
		}
		if s.offerIfFaster(p) {
			s.tune(p)
		}
	}
}

// beam keeps the best few of some recipes. A later one must earn its place.
func (s *search) beam(recipes []recipe, m *cost.Machine, width int) (beam []*placed) {
	for _, r := range recipes {
		p := s.price(r, m)
		if p == nil {
			continue
		}
		at := slices.IndexFunc(beam, func(earlier *placed) bool { return s.leads(p, earlier) })
		if at < 0 {
			at = len(beam)
		}
		beam = slices.Insert(beam, at, p)
	}
	return beam[:min(len(beam), width)]
}

func (s *search) restructurings(base recipe) (recipes []recipe) {
	if len(s.site.Loops) > 1 {
		return []recipe{{Fuse: true}}
	} else if !s.site.Blockable() {
		return nil
	}
	updates := s.site.HasRankUpdate()
	for _, swapped := range []bool{false, true} {
		for _, base.Block = range blocks {
			// A swap only serves to turn a sweep of updates into a total that registers can hold.
			if base.Interchange = swapped; !swapped || base.Block.Jam && updates {
				recipes = append(recipes, base)
			}
		}
	}
	return recipes
}

// leads reports whether the formulas prefer a later schedule to an earlier one. What can be written beats what cannot.
func (s *search) leads(later, earlier *placed) bool {
	if open := len(later.Needs) > 0; open != (len(earlier.Needs) > 0) {
		return !open
	}
	return later.priced.Bill.Seconds()*longerGain < earlier.priced.Bill.Seconds()
}

// offerIfFaster lists a schedule that earns its length against the simpler ones with the same use of threads.
func (s *search) offerIfFaster(p *placed) bool {
	if !s.settle(p) {
		return false
	}
	for _, other := range s.chosen {
		comparable := other.machine == p.machine && len(other.Needs) <= len(p.Needs) && (other.recipe.Base != schedule.CPU || p.recipe.Base == schedule.CPU)
		// The network corrects only some of these, so the formulas must agree.
		byFormulas := !s.out.energy && other.priced.Bill.Seconds() < longerGain*p.priced.Bill.Seconds()
		if comparable && (byFormulas || s.out.score(other.Prediction) < longerGain*s.out.score(p.Prediction)) {
			return false
		}
	}
	s.chosen = append(s.chosen, *p)
	return true
}
