package predict

import (
	"maps"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

// scaling varies a region's sizes together.
type scaling struct {
	*search
	// sizes holds those that vary, and principal is the largest.
	sizes     []unit.Size
	principal unit.Size
	// overridden is the search's, and any constants among sizes.
	overridden map[string]bool
	subjects   map[*candidate]*kernel.Subject
}

// leastScaled keeps small constants, such as a stencil's radius, as they are.
const leastScaled = 32

func (s *search) newScaling() *scaling {
	sc := &scaling{search: s, subjects: map[*candidate]*kernel.Subject{}}
	all := s.asWritten.Sizes()
	free := slices.ContainsFunc(all, func(size unit.Size) bool { return size.Source != unit.FromCode })
	for _, size := range all {
		if size.Settable() && !s.site.OnlyRepeats(size.Name) && (size.Source != unit.FromCode || !free && size.Value >= leastScaled) {
			sc.sizes = append(sc.sizes, size)
			if size.Value > sc.principal.Value {
				sc.principal = size
			}
		}
	}
	if sc.principal.Value < 2 {
		return nil
	}
	sc.overridden = s.fn.Overridden(s.fn.Merge(sc.given(1)))
	return sc
}

func (sc *scaling) given(factor float64) unit.Given {
	set := map[string]float64{}
	maps.Copy(set, sc.search.given.Set)
	for _, size := range sc.sizes {
		set[size.Name] = max(math.Round(size.Value*factor), min(size.Value, 3))
	}
	return unit.Given{Set: set, Config: sc.search.given.Config, Run: sc.search.given.Run, Rescaled: true}
}

func (sc *scaling) at(p placed, factor float64) *kernel.Case {
	if sc.subjects[p.candidate] == nil {
		sc.subjects[p.candidate] = p.sized.Subject
		if len(sc.overridden) != len(sc.search.overridden) {
			sc.subjects[p.candidate] = kernel.Region(sc.fn, sc.site, p.Statements, sc.overridden)
		}
	}
	return sc.subjects[p.candidate].At(sc.given(factor), sc.asWritten.Binding.Threads).On(p.machine, sc.run)
}

// seconds is an option's time with the sizes scaled, by the formulas, corrected as the prediction corrected them at the real sizes.
func (sc *scaling) seconds(p placed, factor float64) float64 {
	return sc.at(p, factor).Bill.Seconds() * p.Seconds / p.priced.Bill.Seconds()
}

// The search for a break-even size moves by this factor, and then halves the step this often.
const (
	breakEvenStep     = 8
	breakEvenHalvings = 2
	largestFactor     = 100
)

// crossing finds the factor from which one option beats the others, if it does anywhere in reach.
func (sc *scaling) crossing(challenger placed, holders ...placed) (float64, bool) {
	lead := func(factor float64) float64 {
		least := math.Inf(1)
		for _, holder := range holders {
			if factor == 1 {
				least = min(least, holder.Seconds/challenger.Seconds)
			} else {
				least = min(least, sc.seconds(holder, factor))
			}
		}
		if factor == 1 {
			return math.Log(least)
		}
		return math.Log(least / sc.seconds(challenger, factor))
	}
	near, nearLead := 1.0, lead(1)
	step := float64(breakEvenStep)
	if nearLead > 0 {
		step = 1 / step
	}
	far, farLead := near*step, lead(near*step)
	for farLead > 0 == (nearLead > 0) {
		hopeless := step > 1 && farLead < nearLead+0.2
		near, nearLead, far = far, farLead, far*step
		if hopeless || far > largestFactor || near*sc.principal.Value <= 2 {
			return 0, false
		}
		farLead = lead(far)
	}
	for range breakEvenHalvings {
		middle := math.Sqrt(near * far)
		if x := lead(middle); x > 0 == (nearLead > 0) {
			near, nearLead = middle, x
		} else {
			far, farLead = middle, x
		}
	}
	factor := near * math.Pow(far/near, nearLead/(nearLead-farLead))
	return factor, step < 1 || sc.at(challenger, factor).Bill.Fit == ""
}

// best is the chosen variant of some base that scores best: on any GPU, or else on the baseline. It is nil if there is none.
func (s *search) best(base schedule.Base) (best *placed) {
	for i, p := range s.chosen {
		if p.recipe.Base == base && (base == schedule.GPU || p.machine == s.baseline) {
			best = s.better(best, &s.chosen[i])
		}
	}
	return best
}

func (s *search) findThreadingBreakEven() {
	sc := s.newScaling()
	if sc == nil || s.out.energy || s.err != nil {
		return
	}
	if serial := s.best(schedule.Serial); serial != nil {
		s.out.BreakEven = sc.breakEven("threading", s.best(schedule.CPU), *serial)
	} else if !s.site.HasDirectives() {
		s.out.BreakEven = sc.breakEven("threading", s.best(schedule.CPU), s.unchanged())
	}
}

// findOffloadBreakEven draws the curves too, if they are wanted.
func (s *search) findOffloadBreakEven() {
	sc := s.newScaling()
	if sc == nil || s.out.energy {
		return
	}
	rivals, offloaded := []placed{s.unchanged()}, s.best(schedule.GPU)
	if threaded := s.best(schedule.CPU); threaded != nil {
		rivals = append(rivals, *threaded)
	}
	s.out.BreakEven = append(s.out.BreakEven, sc.breakEven("offload", offloaded, rivals...)...)
	if offloaded != nil {
		rivals = append(rivals, *offloaded)
	}
	if s.Curves {
		sc.drawCurves(rivals)
	}
}

// breakEven gives the size from which a challenger wins, if there is one and it does.
func (sc *scaling) breakEven(change string, challenger *placed, holders ...placed) []BreakEven {
	if challenger == nil {
		return nil
	}
	factor, found := sc.crossing(*challenger, holders...)
	if !found {
		return nil
	}
	size := twoDigits(factor * sc.principal.Value)
	return []BreakEven{{change, challenger.machine.Name, challenger.recipe.String(), sc.principal.Name, size}}
}

func twoDigits(x float64) float64 {
	unit := math.Pow(10, max(math.Floor(math.Log10(x))-1, 0))
	return max(math.Round(x/unit)*unit, 1)
}

const curvePoints = 25

func (sc *scaling) drawCurves(options []placed) {
	low, high := max(4/sc.principal.Value, 1e-5), 4.0
	for _, b := range sc.out.BreakEven {
		low, high = min(low, b.Value/sc.principal.Value), max(high, 2*b.Value/sc.principal.Value)
	}
	for _, p := range options {
		curve := Curve{Device: p.machine.Name, Variant: p.recipe.String(), Size: sc.principal.Name}
		for i := range curvePoints {
			factor := low * math.Pow(high/low, float64(i)/(curvePoints-1))
			curve.Values, curve.Seconds = append(curve.Values, factor*sc.principal.Value), append(curve.Seconds, sc.seconds(p, factor))
		}
		sc.out.Curves = append(sc.out.Curves, curve)
	}
}
