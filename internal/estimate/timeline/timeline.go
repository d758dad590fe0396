// Package timeline says where the time of a whole run goes. Each function is
// priced once, without the callees that have loops, and multiplied by its calls.
package timeline

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Timeline is a run's time, by function.
type Timeline struct {
	*counts.Run
	Seconds   float64
	functions map[*counts.Function]*Function
}

// Function is one function's time in the whole run.
type Function struct {
	*counts.Function
	// Self leaves out its callees, but not the library calls that it makes. Inclusive has them all.
	Self, Inclusive float64
	// elapsed counts its calls that follow one another: those that threads make side by side are one.
	elapsed float64
	// Callees holds a call's share of its callee's time, for each of Sites.
	Callees []float64
	// loops holds its own time in each of its loops.
	loops []loopTime
	// apart is the part of elapsed that no caller's price covers.
	apart float64
}

type loopTime struct {
	span ast.Span
	// all has the time of inlined callees too.
	own, all float64
}

// Options says where a program runs.
type Options struct {
	Given unit.Given
	// Host runs the program, and Device, unless it is nil, what it already offloads.
	Host, Device *cost.Machine
	Run          cost.Run
	// Refine gives the time of a case more closely than its bill does.
	Refine func(*kernel.Case) (float64, error)
}

type pricer struct {
	*Timeline
	Options
	program *unit.Program
}

// New prices a run.
func New(p *unit.Program, run *counts.Run, options Options) (*Timeline, error) {
	t := &pricer{&Timeline{Run: run, functions: map[*counts.Function]*Function{}}, options, p}
	t.Given.Run = run
	for _, f := range run.Order {
		t.functions[f] = &Function{Function: f}
	}
	sites := t.countElapsed()
	prices := make([]price, len(run.Order))
	if err := t.each(func(i int, f *Function) error { prices[i] = t.bill(f); return nil }); err != nil {
		return nil, err
	}
	total := 0.0
	for _, p := range prices {
		total += p.seconds * p.calls
	}
	if err := t.each(func(i int, _ *Function) error { return t.refine(&prices[i], total) }); err != nil {
		return nil, err
	}
	for i, f := range run.Order {
		t.charge(t.functions[f], prices[i])
	}
	t.include(sites)
	return t.Timeline, nil
}

func (t *pricer) each(job func(int, *Function) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range t.Order {
		group.Go(func() (err error) {
			defer guard.File(f.NameSpan.File(), &err)
			return job(i, t.functions[f])
		})
	}
	return group.Wait()
}

// inlined reports whether a call is priced with its caller, as a compiler would have it.
func (t *pricer) inlined(call *ast.Node) bool {
	callee := program.Callee(call)
	return callee != nil && callee == call.Func && !callee.Def.Any(loopsOrJumps) && len(call.Kids) == len(callee.Params) &&
		t.program.Calls().Small(callee) && !t.program.Calls().Recursive(callee)
}

func loopsOrJumps(n *ast.Node) bool {
	end, constant := int64(0), false
	if n.Kind == ast.DoWhile {
		end, constant = ast.Constant(n.Cond())
	}
	return n.IsLoop() && !(constant && end == 0) || n.Kind == ast.Goto
}

func (t *pricer) threads() float64 { return float64(cmp.Or(t.Options.Run.Threads, t.Host.Threads())) }

// countElapsed returns each site's share of its callee's elapsed calls.
func (t *pricer) countElapsed() map[*counts.Site]float64 {
	sites, counted, priced := map[*counts.Site]float64{}, map[*counts.Function]float64{}, map[*counts.Function]float64{}
	for _, f := range t.Order {
		own := t.functions[f]
		// Calls from recursion, or from code that was not seen, are taken to be like the rest.
		if counted[f] > 0 {
			own.elapsed *= f.Calls / counted[f]
			own.apart = own.elapsed * (1 - priced[f]/max(counted[f], f.Calls))
		} else {
			own.elapsed, own.apart = f.Calls, f.Calls
		}
		counted[f] = -1
		for _, s := range f.Sites {
			if s.Callee == nil || counted[s.Callee] < 0 || t.functions[s.Callee] == nil {
				continue
			}
			sites[s] = s.Count * own.elapsed / f.Calls
			if !own.threaded() && forksAround(f.Def, s.Node) {
				sites[s] = max(sites[s]/min(t.threads(), t.Host.Cores), min(sites[s], own.elapsed))
			}
			t.functions[s.Callee].elapsed += sites[s]
			counted[s.Callee] += s.Count
			if t.inlined(s.Node) {
				priced[s.Callee] += s.Count
			}
		}
	}
	return sites
}

func (f *Function) threaded() bool { return f.elapsed < 0.9*f.Calls }

func forksAround(def, call *ast.Node) bool {
	forked := false
	def.Walk(func(n *ast.Node) bool {
		around := n.Span.Contains(call.Span) || n.Span.Source != call.Span.Source
		forked = forked || around && n.Kind == ast.Omp && n.Directive.Forks()
		return around && !forked
	})
	return forked
}

// include adds each callee's time to its callers', by their shares of its calls.
func (t *pricer) include(sites map[*counts.Site]float64) {
	incoming := map[*counts.Function]float64{}
	for _, f := range t.Order {
		for _, s := range f.Sites {
			incoming[s.Callee] += sites[s]
		}
	}
	for _, f := range slices.Backward(t.Order) {
		own := t.functions[f]
		own.Inclusive, own.Callees = own.Self, make([]float64, len(f.Sites))
		for i, s := range f.Sites {
			if sites[s] > 0 {
				own.Callees[i] = t.functions[s.Callee].Inclusive * sites[s] / incoming[s.Callee]
				own.Inclusive += own.Callees[i]
			}
		}
		t.Seconds += own.Self
	}
}

// Of finds a function's time. It is nil if there is no timeline, or the run does not call it.
func (t *Timeline) Of(fn *ast.Function) *Function {
	if t == nil {
		return nil
	}
	return t.functions[t.Run.Of(fn)]
}

// Within is the time in some loops of the function: with only the callees that have no loops, and with all of them.
func (f *Function) Within(span ast.Span) (exclusive, inclusive float64) {
	for _, l := range f.loops {
		if span.Contains(l.span) {
			exclusive, inclusive = exclusive+l.all, inclusive+l.own
		}
	}
	for i, s := range f.Sites {
		if span.Contains(s.Node.Span) {
			inclusive += f.Callees[i]
		}
	}
	return min(exclusive, inclusive), inclusive
}
