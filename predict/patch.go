package predict

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
)

// Policy says which changes are worth making.
type Policy struct {
	// MinSpeedup is the least gain, and MinSeconds the least time of a region, to bother with. In a program, that is its time in the whole run.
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

// Path names the file that the advice is for.
func (a *Advice) Path() string { return a.source.unit.Source.Name }

// Text is that file's contents.
func (a *Advice) Text() []byte { return slices.Clone(a.source.unit.Source.Text) }

// Apply returns the file's text with the edits of some of its choices made.
func (a *Advice) Apply(choices []Choice) []byte {
	var edits []emit.Edit
	for _, c := range a.Own(choices) {
		for _, e := range c.Option.Edits {
			edits = append(edits, emit.Edit{Start: e.Start, End: e.End, Text: e.Text})
		}
	}
	return emit.ApplyEdits(a.source.unit.Source.Text, edits)
}

// Check reads the text that Apply gives, and fails unless that says what the choices were meant to. It is a backstop:
// a failure is a bug in loopcast, and the patch must not be used.
func (a *Advice) Check(choices []Choice) (err error) {
	defer guard.File(a.Path(), &err)
	choices = a.Own(choices)
	if len(choices) == 0 {
		return nil
	}
	applied := map[*parsed][]emit.Applied{}
	for _, c := range choices {
		reader := cmp.Or(a.source.includers[c.Region.fn.File], a.source)
		applied[reader] = append(applied[reader], c.Option.applied)
	}
	for reader, own := range applied {
		patched, err := reader.reread(a.Path(), a.Apply(choices))
		if err != nil {
			return err
		}
		if err := emit.ReadBack(reader.unit.File, opaque.Open(patched), own); err != nil {
			return err
		}
	}
	return nil
}
