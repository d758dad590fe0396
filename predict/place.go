package predict

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/placement"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/parser"
)

// PlaceOptions says what to place. The fields are as in AdviseOptions.
type PlaceOptions struct {
	// Function may be left out if the file has only one candidate.
	Function             string
	Set                  map[string]float64
	Devices              []string
	Threads              int
	Precision, Objective string
}

// Plan gives each of a function's kernels a device. The data starts and ends on the baseline CPU.
type Plan struct {
	Seconds   float64    `json:"seconds"`
	Joules    float64    `json:"joules"`
	Kernels   []Kernel   `json:"kernels"`
	Transfers []Transfer `json:"transfers"`
}

// Placement is the best plan, beside the best that uses one device.
type Placement struct {
	Function string `json:"function"`
	Plan
	Single Plan `json:"single"`
	// Exact is false if there were too many plans to be sure of the best.
	Exact       bool             `json:"exact"`
	Assumptions []string         `json:"assumptions"`
	Warnings    []parser.Warning `json:"warnings"`
	UnreadLoops []parser.Warning `json:"unread"`
}

// Kernel is an outermost loop on its device, in its best variant there.
type Kernel struct {
	// Line is that of the loop, or of the call that leads to it. Function has the loop.
	Line     int    `json:"line"`
	Function string `json:"function"`
	Device   string `json:"device"`
	Variant  string `json:"variant"`
	Prediction
	Port bool `json:"port,omitempty"`
}

// Transfer is an array's move between devices.
type Transfer struct {
	Array string `json:"array"`
	From  string `json:"from"`
	To    string `json:"to"`
	// Via is "direct", or the hosts through which the data is staged.
	Via     string  `json:"via"`
	Bytes   float64 `json:"bytes"`
	Seconds float64 `json:"seconds"`
	// Before is the line of the kernel that needs it; 0 if it goes home at the end.
	Before int `json:"before"`
}

// placer is one call of Place.
type placer struct {
	*adviser
	problem placement.Problem
	// best[k][d] is kernel k at its best on device d, if it can run there.
	best      [][]*placed
	lines     []int
	functions []string
	arrays    []cost.Array
}

// Place assigns each kernel of a function to a device so that the total, transfers included, is least.
func (p *Predictor) Place(ctx context.Context, source Source, options PlaceOptions) (out *Placement, err error) {
	defer guard.File(source.Path, &err)
	a, err := p.newAdviser(source, AdviseOptions{Set: options.Set, Devices: options.Devices, Threads: options.Threads, Precision: options.Precision,
		Objective: options.Objective, Resident: true})
	if err != nil {
		return nil, err
	}
	fn, err := a.source.unit.Choose(options.Function)
	if err != nil {
		return nil, err
	}
	a.machines = append([]*cost.Machine{a.baseline}, slices.DeleteFunc(slices.Clone(a.machines), func(m *cost.Machine) bool { return m == a.baseline })...)
	if len(a.machines) > placement.MaxDevices {
		return nil, fmt.Errorf("at most %d devices can be placed on", placement.MaxDevices)
	}
	if err := unit.CheckGiven([]*unit.Function{fn}, options.Set); err != nil {
		return nil, err
	}
	given := a.givenFor(fn)
	whole := kernel.Whole(fn, fn.Overridden(fn.Merge(given))).At(given, a.baseline.Threads())
	pl := &placer{adviser: a}
	for _, l := range fn.Counted(fn.Overridden(fn.Merge(given))).Loops[0].Children {
		if err := pl.addLoop(ctx, fn, l, whole); err != nil {
			return nil, err
		}
	}
	pl.problem.Devices, pl.problem.Move = len(a.machines), pl.moveCost
	out = &Placement{Function: fn.Name, Assumptions: assumptionsOf(whole), Warnings: a.source.file.Warnings(), UnreadLoops: a.source.file.UnreadLoops()}
	out.Warnings = append(out.Warnings, unit.Unused([]*unit.Function{fn}, options.Set, func() []string { return out.Assumptions })...)
	var devices []int
	devices, out.Exact = pl.problem.Solve()
	out.Plan, out.Single = pl.plan(devices), pl.plan(pl.problem.BestSingle())
	return out, nil
}

// addLoop adds an outermost loop of the function, or of a callee at one of its calls.
func (pl *placer) addLoop(ctx context.Context, fn *unit.Function, l *flow.Loop, whole *kernel.Sized) error {
	owner := fn.Unit.Whole.Of(l.Function)
	sites := owner.Regions(true)
	at := slices.IndexFunc(sites, func(site *schedule.Region) bool { return site.Loops[0].Node.Loop == l.Node.Loop })
	if at < 0 {
		return nil // this call's arguments leave no way into it
	}
	if l.Via == nil {
		// The kernels share the function's sizes, defaults included.
		s := pl.newSearch(ctx, fn, sites[at])
		s.asWritten = s.asWritten.Like(whole)
		return pl.addKernel(s, l.Line(), nil)
	}
	passed := fn.Passed(l, whole.Binding)
	s := pl.newSearchAt(ctx, owner, sites[at], owner.Fitting(unit.Given{Set: passed.Sizes}))
	return pl.addKernel(s, l.Line(), passed.Arrays)
}

// addKernel takes the names that a callee's arrays have in the function.
func (pl *placer) addKernel(s *search, line int, names map[string]string) error {
	best, k := make([]*placed, len(pl.machines)), placement.Kernel{}
	for d, m := range pl.machines {
		s.chosen = nil
		switch {
		case m.Class == cost.CPU:
			s.onCPU(m)
		case m.Class == cost.GPU:
			s.shapes(recipe{Base: schedule.GPU}, m)
		case s.site.Portable():
			s.offer(recipe{}, m)
		}
		for i := range s.chosen {
			if s.chosen[i].Fit != cost.Streamed || m.Class == cost.CPU {
				best[d] = s.better(best[d], &s.chosen[i])
			}
		}
		k.Costs = append(k.Costs, math.Inf(1))
		if best[d] != nil {
			k.Costs[d] = s.out.score(best[d].Prediction)
		}
	}
	for _, array := range s.asWritten.Work().Arrays {
		if array.Local {
			continue
		}
		array.Name = cmp.Or(names[array.Name], array.Name)
		at := slices.IndexFunc(pl.arrays, func(other cost.Array) bool { return other.Name == array.Name })
		if at < 0 {
			at, pl.arrays = len(pl.arrays), append(pl.arrays, array)
		}
		// An array that is only partly overwritten must arrive first.
		partial := array.Bytes < 0.9*pl.arrays[at].Bytes
		pl.arrays[at].Bytes = max(pl.arrays[at].Bytes, array.Bytes)
		k.Uses = append(k.Uses, placement.Use{Array: at, Reads: array.Read || partial, Writes: array.Written})
	}
	pl.best, pl.lines = append(pl.best, best), append(pl.lines, line)
	pl.functions = append(pl.functions, s.fn.Name)
	pl.problem.Kernels, pl.problem.Arrays = append(pl.problem.Kernels, k), len(pl.arrays)
	return s.err
}

func (pl *placer) move(array, from, to int) (t Transfer, joules float64) {
	source, target := pl.machines[from], pl.machines[to]
	t = Transfer{Array: pl.arrays[array].Name, From: source.Name, To: target.Name, Bytes: pl.arrays[array].Bytes}
	t.Seconds, t.Via = cost.Staging(source, target, t.Bytes)
	return t, t.Seconds * (source.Idle*source.Chips() + target.Idle*target.Chips())
}

func (pl *placer) moveCost(array, from, to int) float64 {
	t, joules := pl.move(array, from, to)
	if pl.Objective == "energy" {
		return joules
	}
	return t.Seconds
}

func (pl *placer) plan(devices []int) Plan {
	plan := Plan{Kernels: []Kernel{}, Transfers: []Transfer{}}
	for k, d := range devices {
		best := pl.best[k][d]
		kernel := Kernel{pl.lines[k], pl.functions[k], best.machine.Name, best.recipe.String(), best.Prediction, best.machine.Class.Ported()}
		if kernel.Port {
			kernel.Variant = portVariant
		}
		plan.Kernels, plan.Seconds, plan.Joules = append(plan.Kernels, kernel), plan.Seconds+best.Seconds, plan.Joules+best.Joules
	}
	_, moves := pl.problem.Cost(devices)
	for _, m := range moves {
		t, joules := pl.move(m.Array, m.From, m.To)
		if m.Before < len(devices) {
			t.Before = pl.lines[m.Before]
		}
		plan.Transfers, plan.Seconds, plan.Joules = append(plan.Transfers, t), plan.Seconds+t.Seconds, plan.Joules+joules
	}
	return plan
}
