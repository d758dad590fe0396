package predict

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/timeline"
)

// Port is the plan for moving a whole run to one device. What stays on the host takes its best option there.
type Port struct {
	Device string `json:"device"`
	// Seconds is the whole run's, with its copies and, for a device that runs no OpenMP, its compile time.
	Seconds float64 `json:"seconds"`
	// Speedup is over the run as written, and OverCPU over the best on the host.
	Speedup float64 `json:"speedup"`
	OverCPU float64 `json:"over_cpu"`
	// Covered is the share of the run's time, as written, that moves.
	Covered float64 `json:"covered"`
	Moves   []Move  `json:"moves"`
	// Data is the loop round which the data stays on the device, if the moves are in one's callees.
	Data           *Location `json:"data,omitempty"`
	Copies         []Copy    `json:"copies"`
	CompileSeconds float64   `json:"compile_seconds,omitempty"`
	// Blockers is by falling Seconds.
	Blockers []Blocker `json:"blockers"`
}

// Location is a region's first loop.
type Location struct {
	File     string `json:"file"`
	Function string `json:"function"`
	Line     int    `json:"line"`
}

// Move is a region on the device, with its time there in the whole run.
type Move struct {
	Location
	Variant string  `json:"variant"`
	Share   float64 `json:"share"`
	Seconds float64 `json:"seconds"`
}

// Copy is data that goes to the device, comes back, or both.
type Copy struct {
	// Array is a name, or else says which data it is.
	Array string  `json:"array"`
	Bytes float64 `json:"bytes"`
	In    bool    `json:"in"`
	Out   bool    `json:"out"`
	// Times is how often in the run, and Seconds the total.
	Times   float64 `json:"times"`
	Seconds float64 `json:"seconds"`
}

// Blocker is why a region cannot move, or cannot be patched to. Seconds is the time, as written, that it holds back.
type Blocker struct {
	Location
	Seconds float64  `json:"seconds"`
	Reasons []string `json:"reasons"`
	// Moves is set if the plan counts on these being put right.
	Moves bool `json:"moves"`
}

// NoDataRegion starts the reason of a blocker that keeps a patch from holding the data on the device.
const NoDataRegion = "no data region can be written: "

func (r *Region) location() Location { return Location{r.File, r.Function, r.Line} }

// porter draws up one Port.
type porter struct {
	Program
	Port
	machine  *cost.Machine
	timeline *timeline.Timeline
	policy   Policy
	holder   *Region
	moved    []Choice
	// onCPU holds what each region would save on the host.
	onCPU []Choice
}

// leastBlockedShare is how much of the run a blocker must hold back to be listed.
const leastBlockedShare = 0.01

func (p Program) port(m *cost.Machine, policy Policy, onCPU []Choice, run *Run) Port {
	pt := &porter{Program: p, machine: m, timeline: p[0].timeline, policy: policy, onCPU: onCPU}
	pt.Port = Port{Device: m.Name, Moves: []Move{}, Copies: []Copy{}, Blockers: []Blocker{}}
	pt.chooseMoves()
	staying := slices.DeleteFunc(slices.Clone(onCPU), func(c Choice) bool { return pt.touchesMoved(c.Region) })
	pt.Seconds = timeWith(pt.timeline, slices.Concat(pt.moved, staying))
	for _, c := range pt.moved {
		r := c.Region
		share := r.changeable * max(1-c.Option.onHost/r.current().Seconds, 0) / run.Seconds
		pt.Moves = append(pt.Moves, Move{r.location(), c.Option.Variant, share, r.changeable - c.saved})
		pt.Covered, pt.CompileSeconds = min(pt.Covered+share, 1), pt.CompileSeconds+c.Option.CompileSeconds
	}
	pt.findCopies()
	pt.findBlockers()
	pt.Seconds += pt.CompileSeconds
	for _, c := range pt.Copies {
		pt.Seconds += c.Seconds
	}
	pt.Speedup, pt.OverCPU = run.Seconds/pt.Seconds, run.BestCPUSeconds/pt.Seconds
	slices.SortStableFunc(pt.Moves, func(a, b Move) int { return cmp.Compare(b.Share, a.Share) })
	slices.SortStableFunc(pt.Blockers, func(a, b Blocker) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return pt.Port
}

// chooseMoves takes the regions that gain alone, and those that would cost more to leave behind among them.
func (pt *porter) chooseMoves() {
	var candidates, gaining []Choice
	for _, r := range pt.leaves() {
		if o, found := r.bestResident(pt.Device, pt.policy, func(Option) bool { return !r.Ignored }); found {
			o.Prediction, o.threaded = o.resident(), true
			c := r.choice(o)
			c.saved = r.weight() * (r.current().Seconds - o.Seconds)
			candidates = append(candidates, c)
			if pt.lead(c) > leastBlockedShare*pt.timeline.Seconds {
				gaining = append(gaining, c)
			}
		}
	}
	pt.moved = withoutNesting(gaining)
	most := 0.0
	for _, r := range pt.holders() {
		held := totalSaved(slices.DeleteFunc(slices.Clone(pt.moved), func(c Choice) bool { return r.callees[c.Region.fn.Symbol()] == 0 }))
		if held > most*outerLead && !slices.ContainsFunc(pt.moved, func(c Choice) bool { return c.Region == r }) {
			pt.holder, most = r, held
		}
	}
	for _, c := range candidates {
		if !pt.touchesMoved(c.Region) && pt.lead(c)+pt.roundTrips(c.Region).Seconds > 0 && pt.isHeld(c.Region) && c.Region.changeable > 0 {
			pt.moved = append(pt.moved, c)
		}
	}
}

// lead is what a move saves over the region's best on the host.
func (pt *porter) lead(c Choice) float64 {
	lead := c.saved - c.Option.CompileSeconds
	if at := slices.IndexFunc(pt.onCPU, func(other Choice) bool { return other.Region == c.Region }); at >= 0 {
		lead -= pt.onCPU[at].saved
	}
	return lead
}

func (pt *porter) touchesMoved(r *Region) bool {
	return slices.ContainsFunc(pt.moved, func(c Choice) bool {
		return c.Region == r || c.Region.leadsTo(r) || r.leadsTo(c.Region)
	})
}

func (pt *porter) isHeld(r *Region) bool {
	return pt.holder != nil && pt.holder.callees[r.fn.Symbol()] > 0
}

func (pt *porter) copy(array string, bytes, times float64) Copy {
	seconds, _ := cost.Staging(pt.machine.Host, pt.machine, bytes)
	return Copy{Array: array, Bytes: bytes, In: true, Out: true, Times: times, Seconds: 2 * times * seconds}
}

// roundTrips takes a region that stays on the host, among kernels, to need all of its data back each time.
func (pt *porter) roundTrips(r *Region) Copy {
	if !pt.isHeld(r) || r.exclusive < r.inclusive/2 {
		return Copy{}
	}
	return pt.copy("the data of "+r.Function+", which stays on the host", r.footprint, r.Runs*pt.holder.callees[r.fn.Symbol()])
}

func (pt *porter) findCopies() {
	held := 0.0
	for _, c := range pt.moved {
		if r := c.Region; pt.isHeld(r) {
			held += r.footprint * r.Runs
		} else if !r.offloaded {
			pt.Copies = append(pt.Copies, pt.copy("the data of "+r.Function, r.footprint, r.Runs))
		}
	}
	if pt.holder == nil {
		return
	}
	location := pt.holder.location()
	pt.Data = &location
	if pt.machine.Class == cost.GPU && pt.takeProvedCopies() {
		return
	}
	// The kernels can touch no more than the program ever writes.
	written := 0.0
	for _, f := range pt.timeline.Order {
		written += f.FreshBytes
	}
	largest := slices.MaxFunc(pt.moved, func(a, b Choice) int { return cmp.Compare(a.Region.footprint, b.Region.footprint) })
	bytes := min(held/pt.holder.Runs, max(written, largest.Region.footprint))
	pt.Copies = append(pt.Copies, pt.copy("the kernels' arrays", bytes, pt.holder.Runs))
	for _, r := range pt.leaves() {
		if trips := pt.roundTrips(r); !pt.touchesMoved(r) && trips.Seconds > 0 {
			pt.Copies = append(pt.Copies, trips)
		}
	}
}

// takeProvedCopies uses the data region that a patch would have, or else lists why there is none.
func (pt *porter) takeProvedCopies() bool {
	h := pt.hold(chooser{Policy: pt.policy, gpu: pt.Device}, pt.holder)
	blocker := Blocker{Location: pt.holder.location(), Seconds: pt.holder.inclusive, Moves: true}
	if h.err != nil {
		blocker.Reasons = []string{NoDataRegion + h.err.Error()}
	} else {
		blocker.Reasons = h.choices[len(h.choices)-1].Option.Needs
		pt.Copies = append(pt.Copies, h.copies...)
	}
	if len(blocker.Reasons) > 0 {
		pt.Blockers = append(pt.Blockers, blocker)
	}
	return h.err == nil
}

func (pt *porter) findBlockers() {
	least := leastBlockedShare * pt.timeline.Seconds
	for _, c := range pt.moved {
		if r := c.Region; len(c.Option.Needs) > 0 && !c.Option.Port && r.changeable >= least {
			pt.Blockers = append(pt.Blockers, Blocker{r.location(), r.changeable, c.Option.Needs, true})
		}
	}
	for _, r := range pt.leaves() {
		carried := slices.ContainsFunc(pt.moved, func(c Choice) bool { return c.Region == r || c.Region.leadsTo(r) })
		if !carried && r.exclusive >= least {
			pt.Blockers = append(pt.Blockers, Blocker{r.location(), r.exclusive, []string{pt.whyStaying(r)}, false})
		}
	}
}

func (pt *porter) whyStaying(r *Region) string {
	for _, rejection := range r.Rejected {
		if rejection.Variant == "gpu_mem" {
			return rejection.Reason
		}
	}
	if _, found := r.bestResident(pt.Device, pt.policy, func(Option) bool { return true }); found {
		return "it is no faster there"
	}
	if r.Ignored {
		return "a comment says to ignore it"
	}
	return "it does more than arithmetic on arrays"
}

const rewriteNeed = "it is rewritten as kernels that spread all of its independent loops (the time is a roofline, never checked on hardware)"

// priceRewrites is for a region of a run that directives alone cannot bring near what a GPU could do.
func (s *search) priceRewrites() {
	r := &s.out
	if r.timeline == nil || r.Ignored || !s.site.Portable() || r.exclusive < r.inclusive/2 {
		return
	}
	for _, m := range s.machines {
		if !isGPU(m) {
			continue
		}
		seconds := s.asWritten.Rewritten(m)
		best, found := r.bestResident(m.Name, Policy{}, func(Option) bool { return true })
		if seconds > 0 && (!found || best.resident().Seconds > rewriteLead*seconds) {
			o := Option{Device: m.Name, Variant: portVariant, Needs: []string{rewriteNeed}, offloads: true, machine: m}
			o.Seconds = seconds
			r.rewrites = append(r.rewrites, o)
		}
	}
}

// rewriteLead is how much faster than the best directive a rewrite must be for a plan to count on it.
const rewriteLead = 4
