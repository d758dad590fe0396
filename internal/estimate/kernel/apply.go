package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

// Applied is a function with a recipe applied wherever it is legal.
type Applied struct {
	Regions  []*schedule.Region
	Variants []*emit.Variant
}

// Apply applies a recipe to each of a function's regions that can take it. It fails if none can.
func Apply(fn *unit.Function, r schedule.Recipe, resident bool) (*Applied, error) {
	regions, applied := fn.Regions(resident), &Applied{}
	// A refusal of one loop says more than one of several together.
	var ofOne, ofSeveral error
	// A region that cannot be collapsed or swapped still gets the rest of the recipe.
	simpler := schedule.Recipe{
		Base:     r.Base,
		Mapped:   r.Mapped,
		Exact:    r.Exact,
		Schedule: r.Schedule,
		Chunk:    r.Chunk,
		Threads:  r.Threads,
		Teams:    r.Teams,
		TeamSize: r.TeamSize,
	}
	whole := false
	try := func(region *schedule.Region) {
		covered := func(l *flow.Loop) bool {
			return slices.ContainsFunc(applied.Regions, func(s *schedule.Region) bool { return slices.Contains(s.Loops, l) })
		}
		if slices.ContainsFunc(region.Loops, covered) {
			return
		}
		v, err := emit.Apply(region, r)
		whole = whole || err == nil
		if len(region.Loops) == 1 {
			ofOne = cmp.Or(ofOne, err)
		} else {
			ofSeveral = cmp.Or(ofSeveral, err)
		}
		if err != nil && simpler != r && r.Base != schedule.Keep {
			v, err = emit.Apply(region, simpler)
		}
		if err == nil {
			applied.Regions, applied.Variants = append(applied.Regions, region), append(applied.Variants, v)
		}
	}
	if r.Mapped && !r.Remap {
		for _, run := range schedule.Neighbours(regions) {
			try(run)
		}
	}
	if r.Fuse {
		for _, run := range schedule.Fusable(regions) {
			try(run)
		}
	}
	for _, region := range regions {
		try(region)
	}
	switch {
	case len(regions) == 0 && r != schedule.Recipe{}:
		return nil, errors.New(fn.Name + " has no loop of its own")
	case len(regions) > 0 && !whole:
		return nil, fmt.Errorf("%s cannot be applied: %w", r, cmp.Or(ofOne, ofSeveral))
	}
	return applied, nil
}

// Edits lists the changes to the file. Totals may be reordered, as a harness that checks the results allows.
func (a *Applied) Edits() (edits []emit.Edit) {
	for _, v := range a.Variants {
		edits = append(edits, v.Edits(true)...)
	}
	return edits
}

// Function is the edited function.
func (a *Applied) Function(fn *unit.Function) *unit.Function {
	return fn.Unit.Adopt(emit.Replace(fn.Function, a.Regions, a.Variants))
}
