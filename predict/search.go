package predict

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

type recipe = schedule.Recipe

// leastGain is how much a further change must gain to be offered. Less is within the noise of any timing.
const leastGain = 1.05

// search ranks the variants of one region.
type search struct {
	*adviser
	ctx        context.Context
	fn         *unit.Function
	site       *schedule.Region
	given      unit.Given
	overridden map[string]bool
	asWritten  *kernel.Sized

	tried map[recipe]*candidate
	out   Region
	// chosen holds the variant behind each of out.Options.
	chosen []placed
	err    error
}

// candidate is a recipe's variant, or why it has none.
type candidate struct {
	*emit.Variant
	// site is the region, or a fork of it, that has the variant's analyses.
	site    *schedule.Region
	sized   *kernel.Sized
	refusal error
}

// placed is a candidate on a device.
type placed struct {
	*candidate
	recipe  recipe
	machine *cost.Machine
	priced  *kernel.Case
	Prediction
	// onHost is the part of an offloaded variant's time that stays on the host.
	onHost float64
}

func (a *adviser) newSearch(ctx context.Context, fn *unit.Function, site *schedule.Region) *search {
	return a.newSearchAt(ctx, fn, site, a.givenFor(fn))
}

func (a *adviser) newSearchAt(ctx context.Context, fn *unit.Function, site *schedule.Region, given unit.Given) *search {
	s := &search{adviser: a, ctx: ctx, fn: fn, site: site, given: given, tried: map[recipe]*candidate{}}
	s.overridden = fn.Overridden(fn.Merge(s.given))
	s.asWritten = kernel.Region(fn, site, site.Statements, s.overridden).At(s.given, cmp.Or(a.Threads, a.baseline.Threads()))
	s.out.energy = a.Objective == "energy"
	return s
}

func (s *search) candidate(r recipe) *candidate {
	if s.tried[r] == nil {
		c := &candidate{site: s.site, sized: s.asWritten}
		c.Variant, c.refusal = emit.Apply(s.site, r)
		if c.refusal == nil && !c.Same {
			c.sized = kernel.Region(s.fn, s.site, c.Statements, s.overridden).Like(s.asWritten)
		}
		s.tried[r] = c
	}
	return s.tried[r]
}

// price costs a recipe with the formulas alone. It returns nil if the recipe does not apply.
func (s *search) price(r recipe, m *cost.Machine) *placed {
	s.err = cmp.Or(s.err, s.ctx.Err())
	if s.err != nil {
		return nil
	}
	c := s.candidate(r)
	if c.refusal != nil {
		return nil
	}
	p := &placed{candidate: c, recipe: r, machine: m, priced: c.sized.On(m, s.run)}
	if r.Mapped && p.priced.Bill.Fit == cost.Streamed && !m.Unified {
		s.reject(r, fmt.Sprintf("the data, about %.3g GB, does not fit in the memory of %s", p.priced.Work.Footprint()/1e9, m.Name))
		return nil
	}
	return p
}

// settle gives a priced recipe its prediction, and reports whether that worked.
func (s *search) settle(p *placed) bool {
	if p != nil && s.err == nil && p.Seconds == 0 {
		p.Prediction, s.err = s.predict(p.priced)
	}
	return p != nil && s.err == nil
}

func (s *search) reject(r recipe, reason string) {
	if rejection := (Rejection{r.String(), reason}); !slices.Contains(s.out.Rejected, rejection) {
		s.out.Rejected = append(s.out.Rejected, rejection)
	}
}

// offer lists a recipe whatever it gains, or says why it cannot be.
func (s *search) offer(r recipe, m *cost.Machine) *placed {
	p := s.price(r, m)
	if refusal := s.tried[r]; refusal != nil && refusal.refusal != nil {
		s.reject(r, refusal.refusal.Error())
	}
	if !s.settle(p) {
		return nil
	}
	if !p.Same || r == (recipe{}) {
		s.chosen = append(s.chosen, *p)
	}
	return p
}

// worthAsking is how much slower the formulas may call a further change before the network is not asked about it.
const worthAsking = 1.0

// refine lists each change to a placed recipe that gains enough, and returns the best, or else from.
func (s *search) refine(from *placed, changes ...func(r *recipe)) *placed {
	best := from
	for _, change := range changes {
		if from == nil {
			break
		}
		r := from.recipe
		change(&r)
		p := s.price(r, from.machine)
		if p == nil || r == from.recipe || p.priced.Bill.Seconds() > worthAsking*from.priced.Bill.Seconds() && !s.out.energy || !s.settle(p) ||
			s.out.score(p.Prediction)*leastGain > s.out.score(from.Prediction) {
			continue
		}
		// What can be written goes on being refined, whatever else is listed.
		if len(p.Needs) == 0 || len(from.Needs) > 0 {
			best = s.better(best, p)
		}
		if !p.Same {
			s.chosen = append(s.chosen, *p)
		}
	}
	return best
}

func (s *search) better(a, b *placed) *placed {
	if a == nil || b != nil && s.out.score(b.Prediction) < s.out.score(a.Prediction) {
		return b
	}
	return a
}

func interchange(r *recipe) { r.Interchange = true }
func simd(r *recipe)        { r.Simd = true }
func inner(r *recipe)       { r.Inner = true }
func twoDeep(r *recipe)     { r.Depth = 2 }

// shapes offers a base recipe plain and collapsed, then tries other levels and orders of its loops.
func (s *search) shapes(base recipe, m *cost.Machine) *placed {
	plain := s.offer(base, m)
	base.Collapse = true
	collapsed := s.offer(base, m)
	// Collapsed loops are shared out alike in either order, so a swap can only change their strides.
	changes := []func(*recipe){twoDeep}
	if collapsed != nil && !s.site.SwapsOnlyLengthenStrides() {
		changes = append(changes, interchange)
	}
	best := s.better(s.refine(plain, interchange, inner), s.refine(collapsed, changes...))
	if best != nil && best.recipe.Inner {
		best = s.refine(best, func(r *recipe) { r.Collapse = true })
	}
	if s.site.Sinkable() {
		best = s.refine(best, func(r *recipe) { *r = recipe{Base: base.Base, Mapped: base.Mapped, Collapse: true, Sink: true} })
	}
	if plain == nil && s.err == nil {
		// A loop that cannot be shared may hold one that can, once they are swapped.
		base.Collapse, base.Interchange = false, true
		if swapped := s.price(base, m); s.settle(swapped) {
			s.chosen, best = append(s.chosen, *swapped), swapped
		}
	}
	return best
}

func (s *search) onCPU(m *cost.Machine) {
	written := s.offer(recipe{}, m)
	if s.site.HasDirectives() {
		s.offer(recipe{Base: schedule.Serial}, m)
	}
	if !s.site.Offloaded() {
		s.offer(recipe{Simd: true}, m)
		if swapped := s.offer(recipe{Interchange: true}, m); swapped != nil && s.better(written, swapped) == swapped {
			s.refine(swapped, simd)
		}
	}
	threaded := s.shapes(recipe{Base: schedule.CPU}, m)
	if s.site.HasLocks() {
		s.offer(recipe{Base: schedule.Serial, Unlock: true}, m)
		threaded = s.better(threaded, s.shapes(recipe{Base: schedule.CPU, Unlock: true}, m))
	}
	s.tune(s.refine(threaded, simd))
	for _, from := range []*placed{written, threaded} {
		if from != nil && from.shares[cost.Overhead] > 0.2 && s.tried[recipe{Base: schedule.CPU, Team: true}] == nil {
			s.refine(from, func(r *recipe) { *r = recipe{Base: schedule.CPU, Team: true} })
		}
	}
	if !s.site.Offloaded() {
		s.restructure(m)
	}
}

// tune tries other schedules and fewer threads, where the load is uneven or starting them costs much.
func (s *search) tune(best *placed) {
	if best == nil {
		return
	}
	m := best.machine
	threads, width, uneven := cmp.Or(s.Threads, m.Threads()), 0.0, false
	for _, l := range best.priced.Work.Loops {
		if l.Sharing != nil {
			width, uneven = max(width, l.Sharing.Width), uneven || slices.Max(l.Sharing.Load[:]) > leastGain || l.Estimated
		}
	}
	if uneven {
		// About 16 chunks for each thread even the load out at little cost.
		chunk := int(math.Exp2(math.Floor(math.Log2(min(max(width/float64(16*threads), 1), 1024)))))
		schedule := func(kind string, chunk int) func(*recipe) {
			return func(r *recipe) { r.Schedule, r.Chunk = kind, chunk }
		}
		best = s.refine(best, schedule("static", chunk), schedule("dynamic", chunk), schedule("guided", 0))
	}
	if best.shares[cost.Overhead]+best.shares[cost.Contention]+best.shares[cost.ReductionTerm] > 0.2 || s.out.energy {
		fewer := func(by int) func(*recipe) { return func(r *recipe) { r.Threads = threads / by * min(threads/by/2, 1) } }
		s.refine(best, fewer(2), fewer(4))
	}
}

func (s *search) onGPU(m *cost.Machine) {
	if s.site.Offloaded() {
		s.offer(recipe{}, m)
	}
	best := s.shapes(recipe{Base: schedule.GPU, Mapped: true}, m)
	if s.site.HasLocks() {
		best = s.better(best, s.shapes(recipe{Base: schedule.GPU, Mapped: true, Unlock: true}, m))
	}
	if len(s.site.Loops) > 1 {
		s.refine(best, func(r *recipe) { *r = recipe{Base: schedule.GPU, Mapped: true, Fuse: true} })
	}
	if s.Resident || s.site.MayBeResident() {
		best = s.better(best, s.shapes(recipe{Base: schedule.GPU}, m))
	} else {
		for _, collapse := range []bool{false, true} {
			s.reject(recipe{Base: schedule.GPU, Collapse: collapse}, "the data starts and ends on the host: use --resident if it is on the device already")
		}
	}
	if best == nil || best.shares[cost.Copying]+best.shares[cost.Allocation]+best.shares[cost.Overhead] > 0.85 {
		return
	}
	launch := func(teams, size int) func(*recipe) {
		return func(r *recipe) { r.Teams, r.TeamSize = teams*int(m.Cores), size }
	}
	s.refine(best, launch(8, 256), launch(2, 1024))
}

// offerExact lists a device's best recipe again without the loops whose totals would be reordered, for patches to take.
func (s *search) offerExact(m *cost.Machine) {
	var best *placed
	for i := range s.chosen {
		if s.chosen[i].machine == m {
			best = s.better(best, &s.chosen[i])
		}
	}
	if best == nil || !best.Reorders {
		return
	}
	full := best.recipe
	full.Exact = true
	for _, r := range []recipe{full, {Base: full.Base, Mapped: full.Mapped, Exact: true}} {
		p := s.price(r, m)
		if !s.settle(p) || p.Same {
			continue
		}
		listed := slices.ContainsFunc(s.chosen, func(other placed) bool {
			return other.machine == m && len(other.Needs) == 0 && slices.Equal(other.Edits(false), p.Edits(false))
		})
		if !listed {
			s.chosen = append(s.chosen, *p)
		}
		return
	}
}

// worthMerging reports whether the formulas give a data region round the neighbours any chance against their time apart.
func (s *search) worthMerging(apart float64) bool {
	for _, m := range s.machines {
		for _, collapse := range []bool{false, true} {
			if m.Class != cost.GPU || s.Resident {
				break
			}
			if p := s.price(recipe{Base: schedule.GPU, Mapped: true, Collapse: collapse}, m); s.settle(p) && s.out.score(p.Prediction) < 1.5*apart {
				return true
			}
		}
	}
	return false
}

// partsAtOwnSizes is the cost of each part's best option, at the sizes of the merged region.
func (s *search) partsAtOwnSizes(parts []Region) (float64, error) {
	total, sites := 0.0, s.fn.Regions(s.Resident)
	for i, part := range parts {
		site := sites[slices.IndexFunc(sites, func(site *schedule.Region) bool { return site.Loops[0] == s.site.Loops[i] })]
		best := part.Best()
		r, err := schedule.ParseRecipe(best.Variant)
		if err != nil {
			return 0, err
		}
		v, err := emit.Apply(site, r)
		if err != nil {
			return 0, err
		}
		p, err := s.predict(kernel.Region(s.fn, site, v.Statements, s.overridden).Like(s.asWritten).On(best.machine, s.run))
		if err != nil {
			return 0, err
		}
		total += s.out.score(p)
	}
	return total, nil
}

// unchanged is the code as written, on the baseline.
func (s *search) unchanged() placed {
	return s.chosen[slices.IndexFunc(s.chosen, func(p placed) bool { return p.machine == s.baseline && p.recipe == recipe{} })]
}

// fork starts a search of the same region for another goroutine.
func (s *search) fork() *search {
	other := *s
	other.site, other.tried, other.chosen, other.out.Rejected = s.site.Fork(), map[recipe]*candidate{}, nil, nil
	return &other
}

// onEveryDevice searches the CPUs and the other devices side by side, since they share few variants.
func (s *search) onEveryDevice() {
	others := s.fork()
	var group errgroup.Group
	group.Go(func() (err error) {
		defer guard.File(s.fn.Unit.Source.Name, &err)
		others.onDevices(func(m *cost.Machine) bool { return m.Class != cost.CPU })
		return others.err
	})
	s.onDevices(func(m *cost.Machine) bool { return m.Class == cost.CPU })
	s.findThreadingBreakEven()
	s.err = cmp.Or(group.Wait(), s.err)
	s.chosen, s.out.Rejected = append(s.chosen, others.chosen...), append(s.out.Rejected, others.out.Rejected...)
}

func (s *search) onDevices(wanted func(*cost.Machine) bool) {
	for _, m := range s.machines {
		switch {
		case !wanted(m):
			continue
		case m.Class == cost.CPU:
			s.onCPU(m)
		case m.Class == cost.GPU:
			s.onGPU(m)
		case s.site.Portable():
			s.offer(recipe{}, m)
		}
		s.offerExact(m)
	}
}

// region searches every device, and describes the result.
func (s *search) region() (Region, error) {
	first, span := s.site.Loops[0].Node.Span, s.site.Span()
	out := &s.out
	out.File, out.Function, out.Line, out.Column, out.EndLine = first.File(), s.fn.Name, first.Line(), first.Column(), span.EndLine()
	out.Rejected, out.Ignored, out.offloaded = []Rejection{}, s.site.Ignored(), s.site.Offloaded()
	out.given, out.footprint = s.given, s.asWritten.Work().Footprint()
	if err := s.stand(); err != nil {
		return Region{}, err
	}
	if !slices.Contains(s.machines, s.baseline) || out.Ignored {
		s.offer(recipe{}, s.baseline)
	}
	if !out.Ignored {
		s.onEveryDevice()
	}
	if s.err != nil {
		return Region{}, s.err
	}
	for i := range s.chosen {
		s.rehost(&s.chosen[i])
	}
	s.agreeWithRun()
	out.Baseline, out.Assumptions = Baseline{s.baseline.Name, s.unchanged().Prediction}, assumptionsOf(s.asWritten)
	slices.SortStableFunc(s.chosen, func(a, b placed) int { return cmp.Compare(out.score(a.Prediction), out.score(b.Prediction)) })
	for _, p := range s.chosen {
		option := s.option(p)
		for _, assumption := range option.Assumptions {
			if !slices.Contains(out.Assumptions, assumption) {
				out.Assumptions = append(out.Assumptions, assumption)
			}
		}
		out.Options = append(out.Options, option)
	}
	s.diagnose()
	out.settleChangeable()
	out.comparePorts()
	s.priceRewrites()
	out.Faults = faultsOf(s.fn, s.fn.FaultsIn(s.site.Loops...))
	s.findOffloadBreakEven()
	for _, p := range s.chosen {
		p.site.Forget()
	}
	return *out, s.err
}

// hostSeconds is a bill's time in the loops that are not offloaded, less their launches and copies.
func hostSeconds(w *cost.Work, b *cost.Bill) float64 {
	seconds := b.Routines
	for i, line := range b.Lines {
		if i > 0 && !w.Loops[i].Offloaded {
			seconds += line.Overlapped() + line.Terms[cost.Library] + line.Terms[cost.Branching]
		}
	}
	return seconds
}

// leastRehosted is the share of a variant's time from which its host matters.
const leastRehosted = 0.2

// rehost prices what an offloaded variant leaves on the host as the baseline runs it, and not as the GPU's own host would.
func (s *search) rehost(p *placed) {
	if p.recipe.Base != schedule.GPU {
		return
	}
	work, written := p.priced.Work, s.unchanged()
	share := hostSeconds(work, p.priced.Bill) / p.priced.Bill.Seconds()
	if share >= leastRehosted {
		p.onHost = hostSeconds(work, s.baseline.Bill(work, s.run)) * written.Seconds / written.priced.Bill.Seconds()
		p.Prediction = p.scaled(1 - share + p.onHost/p.Seconds)
	}
}

func (s *search) option(p placed) Option {
	v := s.fn.ForAll(s.site, s.guardAgainstGuess(p))
	o := Option{Device: p.machine.Name, Class: string(p.machine.Class), Variant: p.recipe.String(), Prediction: p.Prediction, Edits: []Edit{},
		Assumptions: p.Assumptions, Compounds: p.Compounds, machine: p.machine, threaded: p.recipe.Base >= schedule.CPU, offloads: p.recipe.Base == schedule.GPU}
	o.fuses = p.recipe.Fuse && !o.offloads
	o.Speedup, o.SpeedupLow = p.SpeedupOver(s.out.Baseline.Prediction)
	if p.machine == s.baseline && p.Same {
		o.SpeedupLow = 1
	}
	o.Guards, o.Needs, o.applied = v.Guards, v.Needs, emit.Applied{Region: s.site, Variant: v}
	o.Edits, o.Loops = o.edits(false), v.Lines()
	o.onHost, o.Mend = p.onHost, v.Mend
	switch {
	case p.machine.Class.Ported():
		o.Port, o.Variant, o.Needs = true, portVariant, portNeeds(s.asWritten.Work().Work, p.priced)
	case o.offloads:
		o.Flags = "-fopenmp " + cmp.Or(p.machine.Flags, "--offload-arch=native")
		o.Compiler = compilerOf(o.Flags)
	case o.threaded:
		o.Flags = "-fopenmp"
	case p.recipe.Simd:
		o.Flags = "-fopenmp-simd"
	}
	return o
}

// compilerOf tells the compiler from a device file's offload flags.
func compilerOf(flags string) string {
	switch {
	case strings.Contains(flags, "-foffload"):
		return "gcc"
	case strings.Contains(flags, "spir64"):
		return "icx"
	case strings.Contains(flags, "-mp="):
		return "nvc"
	}
	return "clang"
}

// portNeeds says what a port takes, and what its time leaves out.
func portNeeds(original *cost.Work, c *kernel.Case) []string {
	needs := []string{"a rewrite as array operations, for XLA"}
	if c.Machine.Class == cost.Dataflow {
		needs[0] = "a rewrite in the vendor's dataflow language"
	}
	if _, double := original.Flops(func(*cost.Loop) bool { return true }); double > 0 && c.Run.Precision == 0 {
		needs = append(needs, "float for double, since the chip has no FP64: it is costed as FP32")
	}
	if slices.ContainsFunc(c.Work.Loops, func(l cost.Loop) bool { return l.Uneven || l.Estimated }) {
		needs = append(needs, "padding of its ragged loops to fixed shapes")
	}
	return append(needs, fmt.Sprintf("a compile of about %.0f s for each new shape", c.Bill.Compile), "its data on the device, which its own time leaves out")
}

// comparePorts gives each port its gain over the best on the baseline, if its data went both ways for every run of the region.
func (r *Region) comparePorts() {
	onCPU := r.Options[slices.IndexFunc(r.Options, func(o Option) bool { return o.Device == r.Baseline.Device })]
	for i, o := range r.Options {
		if o.Port {
			copying, _ := cost.Staging(o.machine.Host, o.machine, r.footprint)
			r.Options[i].OverCPU = onCPU.Seconds / (o.Seconds + 2*copying + o.CompileSeconds/max(r.Runs, 1))
		}
	}
}
