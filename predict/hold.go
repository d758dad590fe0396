package predict

import (
	"errors"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// DataVariant names a data region round a loop whose callees have the kernels.
const DataVariant = "gpu_data"

// holding is a loop that keeps its callees' data on a GPU.
type holding struct {
	// choices has the kernels, and last the data region.
	choices []Choice
	copies  []Copy
	// err says why there is none.
	err error
}

// holdings remembers each region's, since a program's choices are asked for several times.
type holdings struct {
	mutex sync.Mutex
	known map[holdingKey]*holding
}

type holdingKey struct {
	site      *schedule.Region
	gpu       string
	reorderFP bool
	files     int
}

// leaves lists the regions that a run reaches, with merged ones taken apart.
func (p Program) leaves() (leaves []*Region) {
	var visit func(*Region)
	visit = func(r *Region) {
		for i := range r.Parts {
			visit(&r.Parts[i])
		}
		if len(r.Parts) == 0 {
			leaves = append(leaves, r)
		}
	}
	for _, r := range p.regions() {
		visit(r)
	}
	return slices.DeleteFunc(leaves, func(r *Region) bool { return r.timeline == nil })
}

// holders lists the regions that call others, outermost first.
func (p Program) holders() []*Region {
	holders := slices.DeleteFunc(p.leaves(), func(r *Region) bool { return len(r.callees) == 0 || r.Ignored || r.Share < leastHeldShare })
	slices.SortStableFunc(holders, func(a, b *Region) int { return len(b.callees) - len(a.callees) })
	return holders
}

// leastHeldShare is how much of the run a loop must take for a data region to be tried.
const leastHeldShare = 0.05

// withDataRegions replaces some choices by kernels under a data region in their caller, where that saves more.
func (p Program) withDataRegions(c chooser, choices []Choice) []Choice {
	for _, r := range p.holders() {
		within := func(other Choice) bool {
			return other.Region.site.Span().Overlaps(r.site.Span()) || r.leadsTo(other.Region)
		}
		around := func(other Choice) bool {
			return other.Option.threaded && other.Region.leadsTo(r) || other.Joint && within(other)
		}
		if slices.ContainsFunc(choices, around) {
			continue
		}
		h := p.hold(c, r)
		if h.err != nil || len(h.choices[len(h.choices)-1].Option.Needs) > 0 {
			continue
		}
		saved, rest := totalSaved(h.choices), slices.DeleteFunc(slices.Clone(choices), within)
		if r.inclusive >= max(c.MinSeconds, c.MinSpeedup*(r.inclusive-saved)) && saved > totalSaved(choices)-totalSaved(rest) {
			choices = append(rest, h.choices...)
		}
	}
	return choices
}

func (p Program) hold(c chooser, r *Region) *holding {
	all, key := &p[0].holdings, holdingKey{r.site, c.gpu, c.ReorderFP, len(p)}
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.known == nil {
		all.known = map[holdingKey]*holding{}
	}
	if all.known[key] == nil {
		all.known[key] = p.findHolding(c, r)
	}
	return all.known[key]
}

// resident is the option's prediction once its data is on the device.
func (o Option) resident() Prediction {
	return o.scaled(1 - o.shares[cost.Copying] - o.shares[cost.Allocation])
}

func (p Prediction) scaled(factor float64) Prediction {
	p.Seconds, p.Low, p.High, p.Joules = p.Seconds*factor, p.Low*factor, p.High*factor, p.Joules*factor
	return p
}

// bestResident is the region's fastest option on a device among those that fit, copies aside.
func (r *Region) bestResident(device string, policy Policy, fits func(Option) bool) (best Option, found bool) {
	for _, o := range slices.Concat(r.Options, r.rewrites) {
		o = o.under(policy)
		if o.Device == device && (o.offloads || o.Port || r.offloaded) && fits(o) && (!found || o.resident().Seconds < best.resident().Seconds) {
			best, found = o, true
		}
	}
	return best, found
}

func (p Program) findHolding(c chooser, holder *Region) *holding {
	var kernels []Choice
	for _, r := range p.leaves() {
		o, found := r.bestResident(c.gpu, c.Policy, func(o Option) bool { return len(o.Edits) > 0 && o.applied.Variant.Holdable })
		if inside := holder.callees[r.fn.Symbol()]; found && inside > 0 && r.fn != holder.fn {
			if r.sizeGuessed {
				return &holding{err: errors.New("the sizes of " + r.Function + " are a guess")}
			}
			o.Prediction = o.scaled(inside*o.resident().Seconds/o.Seconds + 1 - inside)
			o.Speedup, o.SpeedupLow = o.SpeedupOver(r.current())
			kernels = append(kernels, r.choice(o))
		}
	}
	if kernels = withoutNesting(kernels); len(kernels) == 0 {
		return &holding{err: errors.New("none of its callees can be offloaded as it stands")}
	}
	edited := editedFunctions(kernels)
	v, err := emit.Hold(holder.site.Fork(), edited)
	if err != nil {
		return &holding{err: err}
	}
	h, gpu := &holding{choices: kernels}, kernels[0].Option
	copying := 0.0
	for _, t := range kernel.Mapped(holder.fn, holder.site, v.Statements, holder.given) {
		seconds, _ := cost.Staging(gpu.machine.Host, gpu.machine, t.Bytes)
		copied := Copy{Array: t.Array, Bytes: t.Bytes, In: t.To, Out: t.From, Times: holder.Runs}
		copied.Seconds = copied.Times * seconds * float64(ast.Truth(t.To)+ast.Truth(t.From))
		h.copies, copying = append(h.copies, copied), copying+copied.Seconds
	}
	data := Option{Device: gpu.Device, Class: gpu.Class, Variant: DataVariant, Flags: gpu.Flags, Compiler: gpu.Compiler, machine: gpu.machine}
	data.Guards, data.Assumptions, data.Needs, data.applied = v.Guards, v.Assumptions, v.Needs, emit.Applied{Region: holder.site, Variant: v}
	data.Edits, data.threaded, data.offloads = data.edits(false), true, true
	from := holder.Baseline.scaled(holder.inclusive / holder.Runs / holder.Baseline.Seconds)
	data.Prediction = gpu.scaled(max(holder.inclusive-totalSaved(kernels)+copying, copying) / holder.Runs / gpu.Seconds)
	data.Speedup, data.SpeedupLow = data.SpeedupOver(from)
	h.choices = append(h.choices, Choice{Region: holder, Option: data, From: from, saved: -copying})
	for i := range h.choices {
		h.choices[i].Joint = true
	}
	return h
}

func editedFunctions(kernels []Choice) map[ast.Symbol]*ast.Function {
	sites, variants := map[*ast.Function][]*schedule.Region{}, map[*ast.Function][]*emit.Variant{}
	for _, k := range kernels {
		fn := k.Region.fn.Function
		sites[fn], variants[fn] = append(sites[fn], k.Region.site), append(variants[fn], k.Option.applied.Variant)
	}
	edited := map[ast.Symbol]*ast.Function{}
	for fn := range sites {
		edited[fn.Symbol()] = emit.Replace(fn, sites[fn], variants[fn])
	}
	return edited
}
