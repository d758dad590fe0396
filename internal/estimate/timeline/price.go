package timeline

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// price is the time of each of some calls of a function.
type price struct {
	*kernel.Case
	program        *flow.Program
	seconds, calls float64
	// counted is set if the time comes from the operators alone.
	counted bool
}

const (
	// callCycles is the cost of a call that is not inlined.
	callCycles = 4
	// operatorCycles is about what one of C's operators costs in branching code.
	operatorCycles = 0.4
	// pageFaultSeconds is the cost of first touching a byte.
	pageFaultSeconds = 0.25e-6 / 1024
	// These are for a heap that grows and shrinks by small pages, as timed on zen3-2: to touch a byte again, and to give it back.
	refaultSeconds, returnSeconds = 0.67e-6 / 1024, 0.095e-6 / 1024
	// The network is asked only about functions with this share of the time, and calls as long as those that it has seen.
	refinedShare, refinedSeconds = 0.02, 5e-6
)

func (t *pricer) bill(f *Function) price {
	if f.apart < 1e-6*f.elapsed {
		return price{}
	}
	fn, run, host := t.program.Of(f.Function.Function), t.Options.Run, t.Host
	if f.threaded() {
		run.Threads = 1
	}
	given := fn.Fitting(t.Given)
	summarised := func(call *ast.Node) bool {
		return (call.Func == nil || program.Callee(call) != nil) && !t.inlined(call)
	}
	sized := kernel.Own(fn, fn.Overridden(fn.Merge(given)), summarised).At(given, cmp.Or(run.Threads, host.Threads()))
	if sized.Work().UsesGPU() {
		host = cmp.Or(t.Device, host)
	}
	p := price{Case: sized.On(host, run), program: sized.Program(), calls: f.apart}
	// A bill starts with what it takes to call and time a kernel. A call within a program costs far less.
	first := &p.Bill.Lines[0].Terms[cost.Overhead]
	*first = max(*first-host.Bill(&cost.Work{Loops: make([]cost.Loop, 1)}, run).Seconds(), 0)
	p.seconds = p.Bill.Seconds()
	if t.Profiled && p.program.Irregular != "" {
		// The loops that jumps make are not in the bill, but the profile has counted every statement.
		p.seconds, p.counted = f.Operators/f.Calls*operatorCycles/host.Clock, true
	}
	return p
}

func (t *pricer) refine(p *price, total float64) (err error) {
	if !p.counted && p.seconds > refinedSeconds && p.seconds*p.calls > refinedShare*total {
		p.seconds, err = t.Refine(p.Case)
	}
	return err
}

// charge shares a price among a function and the callees that were inlined in it.
func (t *pricer) charge(f *Function, p price) {
	faults := f.FreshBytes*pageFaultSeconds + f.RefaultedBytes*refaultSeconds + f.ReturnedBytes*returnSeconds
	f.Self += faults
	if p.Case == nil {
		return
	}
	f.Self += p.calls * callCycles / t.Host.Clock
	scale := p.calls * p.seconds / max(p.Bill.Seconds(), 1e-15)
	for i, owners := range p.owners() {
		l, seconds := p.program.Loops[i], scale*p.Bill.Lines[i].Seconds()
		own := seconds
		for _, o := range owners {
			if callee := t.Of(o.function); callee != nil && callee != f {
				callee.Self += seconds * o.share
				own -= seconds * o.share
			}
		}
		f.spend(l, own, seconds)
	}
	for _, r := range p.Work.Routines {
		seconds := scale * p.Machine.RoutineSeconds(p.Work, r, p.Run)
		f.spend(p.program.Loops[r.Loop], seconds, seconds)
	}
}

func (f *Function) spend(l *flow.Loop, own, all float64) {
	f.Self += own
	if l.Depth > 0 {
		f.loops = append(f.loops, loopTime{cmp.Or(l.Via, l.Node).Span, own, all})
	}
}

// owner is a function's share of a loop's time.
type owner struct {
	function *ast.Function
	share    float64
}

// owners divides each loop's time: what goes on memory by accesses, weighted by the bytes of their arrays, and the rest by operations.
func (p price) owners() [][]owner {
	statements, accesses := make([][]owner, len(p.program.Loops)), make([][]owner, len(p.program.Loops))
	add := func(list *[]owner, fn *ast.Function, weight float64) {
		if at := slices.IndexFunc(*list, func(o owner) bool { return o.function == fn }); at >= 0 {
			(*list)[at].share += weight
		} else {
			*list = append(*list, owner{fn, weight})
		}
	}
	for i, visit := range p.program.Visits {
		add(&statements[visit.Loop.Index], visit.Function, p.Profile.Frequencies[i]*operations(visit.Node))
	}
	touched := map[string]float64{}
	for _, array := range p.Work.Arrays {
		touched[array.Name] = array.Bytes
	}
	for _, access := range p.program.Accesses {
		if root := access.Address.Root(); root.Op != flow.Object || root.Var == nil || root.Var.Lasting() {
			add(&accesses[access.Loop.Index], access.Function, max(touched[root.Label()], 1))
		}
	}
	all := make([][]owner, len(p.program.Loops))
	for i := range all {
		line := p.Bill.Lines[i]
		onMemory := min((line.Terms[cost.Cache]+line.Terms[cost.MemoryTerm])/max(line.Seconds(), 1e-15), 1)
		for list, part := range map[*[]owner]float64{&statements[i]: 1 - onMemory, &accesses[i]: onMemory} {
			total := 1e-15
			for _, o := range *list {
				total += o.share
			}
			for _, o := range *list {
				add(&all[i], o.function, part*o.share/total)
			}
		}
	}
	return all
}

// libraryOperations is about as many as a maths function is worth.
const libraryOperations = 10

// operations weighs a statement, without those within it.
func operations(statement *ast.Node) float64 {
	count := 1.0
	if statement.Kind < ast.IntLit && statement.Kind != ast.DeclList && statement.Kind != ast.Return {
		return count
	}
	for n := range statement.All() {
		if library := libc.Callee(n); n.Kind == ast.Call && library != nil && library.SetsErrno() {
			count += libraryOperations
		} else if n.Kind == ast.Binary || n.Kind == ast.Assign && n.Op != "" {
			count++
		}
	}
	return count
}
