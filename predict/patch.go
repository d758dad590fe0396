package predict

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

// Policy says which changes are worth making.
type Policy struct {
	// MinSpeedup is the least gain, and MinSeconds the least time of a region, to bother with.
	MinSpeedup, MinSeconds float64
	// Offload allows changes that need a GPU.
	Offload bool
	// Sure also demands that the gain's 10th percentile is above 1.
	Sure bool
	// ReorderFP allows floating-point totals to be added up in another order.
	ReorderFP bool
}

// DefaultPolicy asks for 1.5 times faster, in a region of 1 ms or more, and offloads nothing.
func DefaultPolicy() Policy { return Policy{MinSpeedup: 1.5, MinSeconds: 1e-3} }

// Worth reports whether a policy would make a change from one predicted time to another.
func (p Policy) Worth(from, to Prediction) bool {
	speedup, low := to.SpeedupOver(from)
	return from.Seconds >= p.MinSeconds && speedup >= p.MinSpeedup && (!p.Sure || low > 1)
}

func (o Option) edits(reorderFP bool) []Edit {
	edits := []Edit{}
	for _, e := range o.applied.Variant.Edits(reorderFP) {
		edits = append(edits, Edit{o.applied.Region.Span().File(), e.Start, e.End, e.Text})
	}
	return edits
}

// under gives an option its edits, if a policy meets all of its needs.
func (o Option) under(policy Policy) Option {
	if v := o.applied.Variant; policy.ReorderFP && v != nil && v.Reorders && !o.Port {
		o.Edits, o.Needs = o.edits(true), v.OtherNeeds
	}
	return o
}

// Under is the region with what a policy allows taken off its options' Needs.
func (r Region) Under(policy Policy) Region {
	r.Options, r.Parts = slices.Clone(r.Options), slices.Clone(r.Parts)
	for i, o := range r.Options {
		r.Options[i] = o.under(policy)
	}
	for i, part := range r.Parts {
		r.Parts[i] = part.Under(policy)
	}
	return r
}

// Choice is an option that a policy picks for a region.
type Choice struct {
	Region *Region
	Option Option
	// From is what the option is compared with: the baseline or, for code that is already offloaded, its time on a GPU.
	From Prediction
}

// current is the region's time as it stands.
func (r *Region) current() Prediction {
	if i := slices.IndexFunc(r.Options, func(o Option) bool { return o.Class == "gpu" && o.Variant == schedule.AsWritten }); i >= 0 {
		return r.Options[i].Prediction
	}
	return r.Baseline.Prediction
}

// choose picks the region's best option that runs on the baseline or on one GPU, or else its parts'.
// Unless withNeeds is set, it must be one that can be written.
func (r *Region) choose(policy Policy, gpu string, withNeeds bool) []Choice {
	from := r.current()
	if r.offloaded && (!policy.Offload || from.device == r.Baseline.Device) {
		return nil
	}
	for _, o := range r.Options {
		o = o.under(policy)
		elsewhere := o.Device != r.Baseline.Device && (o.Device != gpu || o.machine.Chips() > 1)
		if o.Port || elsewhere || len(o.Needs) > 0 && !withNeeds || len(r.Parts) > 0 && !o.offloads {
			continue
		}
		worth := policy.Worth(from, o.Prediction)
		if r.energy {
			worth = from.Seconds >= policy.MinSeconds && from.Joules >= policy.MinSpeedup*o.Joules
		}
		if worth && len(o.Edits)+len(o.Needs) > 0 {
			return []Choice{{r, o, from}}
		} else if !policy.Sure {
			break
		}
	}
	var choices []Choice
	for i := range r.Parts {
		choices = append(choices, r.Parts[i].choose(policy, gpu, withNeeds)...)
	}
	return choices
}

func (c Choice) saving() float64 { return c.Region.score(c.From) - c.Region.score(c.Option.Prediction) }

// Choose picks the best options that can all be applied together, in the order of
// the file. They offload to at most one kind of GPU, and none nests threads in threads.
func (a *Advice) Choose(policy Policy) []Choice { return a.choose(policy, false) }

// PassedOver lists the options that Choose would take but for their Needs, where they beat its choice by the policy's least gain.
func (a *Advice) PassedOver(policy Policy) []Choice {
	taken := a.Choose(policy)
	return slices.DeleteFunc(a.choose(policy, true), func(c Choice) bool {
		now := c.Region.score(c.From)
		for _, other := range taken {
			if other.Region.Line >= c.Region.Line && other.Region.EndLine <= c.Region.EndLine {
				now -= other.saving()
			}
		}
		return len(c.Option.Needs) == 0 || now < policy.MinSpeedup*c.Region.score(c.Option.Prediction)
	})
}

func (a *Advice) choose(policy Policy, withNeeds bool) []Choice {
	gpus := []string{""}
	for _, r := range a.Regions {
		for _, o := range r.Options {
			if policy.Offload && o.offloads && !slices.Contains(gpus, o.Device) {
				gpus = append(gpus, o.Device)
			}
		}
	}
	var best []Choice
	most := 0.0
	for _, gpu := range gpus {
		choices, saved := a.chooseFor(policy, gpu, withNeeds), 0.0
		for _, c := range choices {
			saved += c.saving()
		}
		if best == nil || saved > most {
			best, most = choices, saved
		}
	}
	slices.SortFunc(best, func(a, b Choice) int { return cmp.Or(a.Region.Line-b.Region.Line, a.Region.Column-b.Region.Column) })
	return best
}

func (a *Advice) chooseFor(policy Policy, gpu string, withNeeds bool) (kept []Choice) {
	var choices []Choice
	for i := range a.Regions {
		choices = append(choices, a.Regions[i].choose(policy, gpu, withNeeds)...)
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.saving(), a.saving()) })
	nests := func(outer, inner Choice) bool {
		return outer.Option.threaded && inner.Option.threaded && slices.Contains(outer.Region.calls, inner.Region.Function)
	}
	for _, c := range choices {
		if !slices.ContainsFunc(kept, func(other Choice) bool { return nests(c, other) || nests(other, c) }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// Path names the file that the advice is for.
func (a *Advice) Path() string { return a.source.unit.Source.Name }

// Text is that file's contents.
func (a *Advice) Text() []byte { return slices.Clone(a.source.unit.Source.Text) }

// Apply returns the file's text with the edits of some of its choices made.
func (a *Advice) Apply(choices []Choice) []byte {
	var edits []emit.Edit
	for _, c := range choices {
		for _, e := range c.Option.Edits {
			edits = append(edits, emit.Edit{Start: e.Start, End: e.End, Text: e.Text})
		}
	}
	return emit.ApplyEdits(a.source.unit.Source.Text, edits)
}

// Check reads the text that Apply gives, and fails unless that says what the choices were meant to. It is a backstop:
// a failure is a bug in loopcast, and the patch must not be used.
func (a *Advice) Check(choices []Choice) (err error) {
	defer unit.Guard(a.Path(), &err)
	if len(choices) == 0 {
		return nil
	}
	patched, err := a.source.reread(a.Apply(choices))
	if err != nil {
		return err
	}
	var applied []emit.Applied
	for _, c := range choices {
		applied = append(applied, c.Option.applied)
	}
	return emit.ReadBack(a.source.unit.File, opaque.Open(patched), applied)
}
