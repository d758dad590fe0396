package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/timeline"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// standing is a region's place in its program.
type standing struct {
	fn *unit.Function
	// source is the file that its edits are to: a header, though fn is of a file that includes it.
	source *unit.Unit
	site   *schedule.Region
	// callees holds the functions that it leads to. Where a run reaches it, each has the share of its calls that come from it.
	callees map[ast.Symbol]float64
	// timeline is nil unless a run reaches the region. Then inclusive is its whole time, exclusive leaves
	// out the callees that have loops, and changeable is the part that its options were priced for.
	timeline                         *timeline.Timeline
	inclusive, exclusive, changeable float64
	// sizeGuessed is set if the region's own trips are a guess.
	sizeGuessed bool
	// asked is set if the user named its function or lines.
	asked bool
}

// stand places the search's region in the program's run.
func (s *search) stand() error {
	out, run := &s.out, s.given.Run
	out.standing = standing{fn: s.fn, source: s.source.unit, site: s.site, callees: map[ast.Symbol]float64{}}
	code := slices.Clone(s.site.Statements)
	for _, callee := range s.site.Code.Whole.Callees(s.site.Statements...) {
		out.callees[callee.Symbol()] = 0
	}
	for _, callee := range s.site.Code.Callees(s.site.Statements...) {
		code = append(code, callee.Def)
	}
	if run != nil && run.Loops[s.site.Loops[0].Node.Loop] != nil {
		out.Runs = run.Loops[s.site.Loops[0].Node.Loop].Entries
	}
	if out.Runs == 0 {
		out.sizeGuessed = s.asWritten.Guessed()
		out.Guessed, out.DefaultSizes = out.sizeGuessed, s.asWritten.DefaultSizes()
		out.Unreached = s.Function == "" && s.Lines == nil && s.fn.Unit.Whole.Runs(s.adviser.given()).Cover(s.fn.Function)
		return nil
	}
	t, err := s.timeline(run)
	if err != nil {
		return err
	}
	f := t.Of(s.fn.Function)
	out.timeline = t
	out.exclusive, out.inclusive = f.Within(s.site.Span())
	out.Share, out.SelfShare, out.asked = min(out.inclusive/t.Seconds, 1), out.exclusive/t.Seconds, s.Function != "" || s.Lines != nil
	out.sizeGuessed = run.GuessesIn(code...) != 0
	out.Guessed = out.sizeGuessed || f.Guesses != 0 || run.GuessesBelow(s.site.Span(), f.Function) != 0
	if out.sizeGuessed {
		out.DefaultSizes = s.asWritten.DefaultSizes()
	}
	if len(out.callees) > 0 || len(f.Sites) > 0 {
		for callee, share := range t.Reach(f, s.site.Span()) {
			out.callees[callee] = share
		}
	}
	return nil
}

// settleChangeable leaves out of the region's time the callees that its prices could not follow.
func (r *Region) settleChangeable() {
	r.changeable = r.inclusive
	if !r.site.Portable() {
		r.changeable = min(r.inclusive, max(r.exclusive, r.Runs*r.Baseline.Seconds))
	}
}

// agreeWithRun scales the prices of a region that calls loops to its time in the run,
// which knows how often each callee is called, and on what data. Launches and copies stay as they are.
func (s *search) agreeWithRun() {
	r := &s.out
	if r.timeline == nil || r.exclusive > 0.9*r.inclusive || !s.site.Portable() || r.offloaded {
		return
	}
	factor := r.inclusive / r.Runs / s.unchanged().Seconds
	for i, p := range s.chosen {
		fixed := p.shares[cost.Overhead] + p.shares[cost.Copying] + p.shares[cost.Allocation]
		s.chosen[i].Prediction, s.chosen[i].onHost = p.scaled(fixed+(1-fixed)*factor), p.onHost*factor
		for term := range p.shares {
			if kept := cost.Term(term); kept != cost.Overhead && kept != cost.Copying && kept != cost.Allocation {
				s.chosen[i].shares[term] *= factor
			}
			s.chosen[i].shares[term] /= fixed + (1-fixed)*factor
		}
	}
}

// weight turns a time of one run of the region into a time in the whole program's run.
func (r *Region) weight() float64 {
	switch {
	case r.Unreached:
		return 0
	case r.timeline == nil:
		return 1
	}
	return r.changeable / r.current().Seconds
}

// SortRegions puts first the regions that take, or can save, the most of a program's run. The rest follow, by what each saves.
func SortRegions(regions []Region) {
	saving := func(r Region) float64 { return r.score(r.current()) - r.score(r.Best().Prediction) }
	importance := func(r Region) float64 {
		if r.timeline == nil {
			return 0
		}
		return max(r.exclusive, r.changeable*(1-r.score(r.Best().Prediction)/r.score(r.current()))) / r.timeline.Seconds
	}
	slices.SortStableFunc(regions, func(a, b Region) int {
		return cmp.Or(cmp.Compare(importance(b), importance(a)), cmp.Compare(saving(b), saving(a)))
	})
}

const guessNeed = "its sizes are known, since a guess is no reason to change its directives: give them with --set, --args or --profile"

// guardAgainstGuess is a variant as it may be written when its region's size is a guess.
func (s *search) guardAgainstGuess(p placed) *emit.Variant {
	threaded := p.recipe.Base == schedule.CPU || p.recipe.Base == schedule.GPU
	switch {
	case !s.out.sizeGuessed || p.Same || p.recipe.Base == schedule.Keep:
		return p.Variant
	case s.site.HasDirectives():
		return p.Needing(guessNeed)
	case !threaded || len(p.OtherNeeds) > 0:
		return p.Variant
	}
	r := p.recipe
	r.LeastIterations = s.breakEvenIterations(p)
	guarded, err := emit.Apply(p.site, r)
	if err != nil {
		return p.Needing(err.Error())
	}
	return guarded
}

// breakEvenIterations is how many iterations of its innermost loops a launch must have to repay twice what it costs to start.
func (s *search) breakEvenIterations(p placed) float64 {
	launches, iterations := 0.0, 1.0
	for _, f := range p.priced.Work.Forks {
		if f.Starts {
			launches += f.Count
		}
	}
	for _, l := range p.priced.Work.Loops {
		if l.Innermost && l.Sharing != nil {
			iterations += l.Iterations * max(l.Unrolled, 1)
		}
	}
	fixed := p.Seconds * (p.shares[cost.Overhead] + p.shares[cost.ReductionTerm] + p.shares[cost.Allocation])
	base := s.out.Baseline.Seconds
	gain := max(base-(p.Seconds-fixed), 0.1*base)
	return math.Ceil(2 * fixed / max(launches, 1) / (gain / iterations))
}
