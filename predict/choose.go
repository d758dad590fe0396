package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

// Choice is an option that a policy picks for a region.
type Choice struct {
	Region *Region
	Option Option
	// From is what the option is compared with: the baseline or, for code that is already offloaded, its time on a GPU.
	From Prediction
	// Joint marks the kernels and the data region that are right only if all of them are applied.
	Joint bool

	// saved is the time or energy that it saves, in the whole run if there is one.
	saved float64
}

// Program is the advice for files that were linked together, or for one.
type Program []*Advice

// current is the region's time as it stands.
func (r *Region) current() Prediction {
	if i := slices.IndexFunc(r.Options, func(o Option) bool { return o.Class == "gpu" && o.Variant == schedule.AsWritten }); i >= 0 {
		return r.Options[i].Prediction
	}
	return r.Baseline.Prediction
}

func (r *Region) choice(o Option) Choice {
	return Choice{Region: r, Option: o, From: r.current(), saved: r.weight() * (r.score(r.current()) - r.score(o.Prediction))}
}

// chooser picks options that run on the baseline or on one GPU. Unless withNeeds is set, they must be ones that can be written.
type chooser struct {
	Policy
	gpu       string
	withNeeds bool
}

// leastPatchedShare is how much of a run a region must take for a change to it to be worth reading.
const leastPatchedShare = 0.01

// inRegion picks the region's best option, or else its parts'.
func (c chooser) inRegion(r *Region) []Choice {
	from, policy := r.current(), c.Policy
	if r.Unreached || r.offloaded && (!policy.Offload || from.device == r.Baseline.Device) {
		return nil
	}
	if r.timeline != nil && r.Share < leastPatchedShare && !r.asked && policy.MinSeconds > 0 {
		return nil
	}
	policy.MinSeconds /= r.weight()
	measured, winner := r.measured()
	for _, o := range r.Options {
		o = o.under(policy)
		timed := measured > 0 && o.Device == r.Baseline.Device
		if timed && o.Variant != winner {
			continue
		}
		elsewhere := o.Device != r.Baseline.Device && (o.Device != c.gpu || o.machine.Chips() > 1)
		if o.Port || elsewhere || len(o.Needs) > 0 && !c.withNeeds || len(r.Parts) > 0 && !o.offloads && !o.fuses {
			continue
		}
		worth := policy.Worth(from, o.Prediction)
		if r.energy {
			worth = from.Seconds >= policy.MinSeconds && from.Joules >= policy.MinSpeedup*o.Joules
		} else if timed {
			worth = measured >= policy.MinSeconds && measured >= policy.MinSpeedup*o.Measured
		}
		if worth && len(o.Edits)+len(o.Needs) > 0 {
			return c.betterOf(r.choice(o), r.Parts)
		} else if !policy.Sure {
			break
		}
	}
	return c.inParts(r.Parts)
}

// measured gives the timed seconds of the code as written, or 0, and the variant that was fastest on the baseline.
func (r *Region) measured() (seconds float64, winner string) {
	least := math.Inf(1)
	for _, o := range r.Options {
		if o.Device != r.Baseline.Device || o.Measured == 0 || r.energy {
			continue
		}
		if o.Variant == schedule.AsWritten {
			seconds = o.Measured
		}
		if o.Measured < least && (len(r.Parts) == 0 || o.fuses) {
			least, winner = o.Measured, o.Variant
		}
	}
	return seconds, winner
}

func (c chooser) inParts(parts []Region) (choices []Choice) {
	for i := range parts {
		choices = append(choices, c.inRegion(&parts[i])...)
	}
	return choices
}

// betterOf takes the parts' own options if this one's fusion would lose more, as when they can go to a GPU.
func (c chooser) betterOf(whole Choice, parts []Region) []Choice {
	if apart := c.inParts(parts); whole.Option.fuses && !whole.Region.sizeGuessed && totalSaved(apart) > whole.saved && slices.ContainsFunc(apart, Choice.offloads) {
		return apart
	}
	return []Choice{whole}
}

func (c Choice) offloads() bool { return c.Option.offloads }

// Choose is Program.Choose for one file.
func (a *Advice) Choose(policy Policy) []Choice { return Program{a}.Choose(policy) }

// PassedOver is Program.PassedOver for one file.
func (a *Advice) PassedOver(policy Policy) []Choice { return Program{a}.PassedOver(policy) }

// Own keeps the choices that are for the advice's file.
func (a *Advice) Own(choices []Choice) (own []Choice) {
	for i := range choices {
		if choices[i].Region.source == a.source.unit {
			own = append(own, choices[i])
		}
	}
	return own
}

// Choose picks the best options that can all be applied together, in the order of
// the files. They offload to at most one kind of GPU, and none nests threads in threads.
func (p Program) Choose(policy Policy) []Choice { return p.choose(policy, false) }

// PassedOver lists the options that Choose would take but for their Needs, where they beat its choice by the policy's least gain.
func (p Program) PassedOver(policy Policy) []Choice {
	taken := p.Choose(policy)
	return slices.DeleteFunc(p.choose(policy, true), func(c Choice) bool {
		if len(c.Option.Needs) == 0 {
			return true
		}
		now := c.Region.weight() * c.Region.score(c.From)
		for _, other := range taken {
			if c.Region.site.Span().Contains(other.Region.site.Span()) {
				now -= other.saved
			} else {
				now -= other.saved * c.Region.callees[other.Region.fn.Symbol()]
			}
		}
		return now < policy.MinSpeedup*c.Region.weight()*c.Region.score(c.Option.Prediction)
	})
}

// regions lists those of every file.
func (p Program) regions() (all []*Region) {
	for _, file := range p {
		for i := range file.Regions {
			all = append(all, &file.Regions[i])
		}
	}
	return all
}

func (p Program) choose(policy Policy, withNeeds bool) []Choice {
	gpus := []string{""}
	for _, r := range p.regions() {
		for _, o := range r.Options {
			if policy.Offload && o.offloads && !slices.Contains(gpus, o.Device) {
				gpus = append(gpus, o.Device)
			}
		}
	}
	var best []Choice
	for _, gpu := range gpus {
		choices := p.chooseFor(chooser{policy, gpu, withNeeds})
		if best == nil || totalSaved(choices) > totalSaved(best) {
			best = choices
		}
	}
	place := map[*Region]int{}
	for i, file := range p {
		for _, c := range file.Own(best) {
			place[c.Region] = i
		}
	}
	slices.SortFunc(best, func(a, b Choice) int {
		return cmp.Or(place[a.Region]-place[b.Region], a.Region.Line-b.Region.Line, a.Region.Column-b.Region.Column)
	})
	return best
}

func totalSaved(choices []Choice) (total float64) {
	for _, c := range choices {
		total += c.saved
	}
	return total
}

func (p Program) chooseFor(c chooser) []Choice {
	var choices []Choice
	for _, r := range p.regions() {
		choices = append(choices, c.inRegion(r)...)
	}
	choices = withoutNesting(choices)
	if c.gpu == "" || c.withNeeds {
		return choices
	}
	return p.withDataRegions(c, choices)
}

func (r *Region) leadsTo(inner *Region) bool {
	_, calls := r.callees[inner.fn.Symbol()]
	return calls
}

// outerLead is how much less an outer loop may save than those it calls, and still win: it starts threads less often.
const outerLead = 1.02

// withoutNesting keeps a loop that starts threads only if that saves more than starting them in its callees.
func withoutNesting(choices []Choice) (kept []Choice) {
	slices.SortStableFunc(choices, func(a, b Choice) int { return len(a.Region.callees) - len(b.Region.callees) })
	for _, c := range choices {
		nests := func(other Choice) bool {
			return c.Option.threaded && other.Option.threaded && (c.Region.leadsTo(other.Region) || other.Region.leadsTo(c.Region))
		}
		rivals := 0.0
		if len(c.Region.callees) > 0 {
			rivals = totalSaved(slices.DeleteFunc(slices.Clone(kept), func(other Choice) bool { return !nests(other) }))
		}
		if rivals == 0 {
			kept = append(kept, c)
		} else if c.saved*outerLead > rivals {
			kept = append(slices.DeleteFunc(kept, nests), c)
		}
	}
	return kept
}
