package loops

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// isRoutine reports whether a call's time depends on its arguments in a known way.
func isRoutine(call *flow.Call) bool {
	n := call.Node
	return n.Kind == ast.Call && n.Func != nil && n.Func.Definition() == nil && libc.Priced(n.Text)
}

func scansText(call *flow.Call) bool { return call.Library != nil && call.Library.Effect == libc.Scans }

// routineSizes lists the integers that are passed to routines.
func (a *Analysis) routineSizes() (sizes []*flow.Value) {
	for _, call := range a.Calls {
		for _, arg := range call.Args {
			// The constants of a header that was not found are options, and not sizes.
			undeclared := arg.Var != nil && arg.Var.Storage == ast.Undeclared
			if arg.Type.Class == flow.Integer && !undeclared && isRoutine(call) {
				sizes = append(sizes, arg)
			}
		}
	}
	return sizes
}

// findRoutines adds the library calls that cost what their sizes say.
func (p *profiler) findRoutines() {
	for _, call := range p.Calls {
		if !isRoutine(call) && !scansText(call) {
			continue
		}
		calls, work := p.runs(call.Loop, call.Guard), libc.Work{}
		switch routine := libc.RoutineNamed(call.Node.Text); {
		case routine != nil:
			work = routine(func(i int) float64 { return p.argument(call, i) })
		case libc.RunsPlan(call.Node.Text):
			work = libc.Transform(p.planned(call))
		case scansText(call):
			calls, work = p.scan(call)
		}
		p.Routines = append(p.Routines, cost.Routine{Loop: call.Loop.Index, Calls: calls, Work: work})
	}
}

func (p *profiler) argument(call *flow.Call, i int) float64 {
	if i >= len(call.Args) {
		return 0
	}
	return max(p.number(call.Args[i]), 0)
}

// planned is the number of points in the plan that a call runs. Failing all else, that is the last one made.
func (p *profiler) planned(run *flow.Call) (points float64) {
	if len(run.Args) == 0 {
		return 0
	}
	if f := p.binding.Run.Of(run.Function); f != nil && f.Extents[run.Args[0].Name] > 0 {
		return f.Extents[run.Args[0].Name]
	}
	for _, call := range p.Calls {
		dimensions := libc.PlanDimensions(call.Node.Text)
		if dimensions == 0 || call.Order > run.Order {
			continue
		}
		points = 1
		for i := range dimensions {
			points *= p.argument(call, i)
		}
		if slices.Equal(call.Args, run.Args[0].Args) {
			break
		}
	}
	return points
}

// wordBytes is the length of a string about which nothing is known.
const wordBytes = 16

// scan is strlen and its kin. A string is as long as the loop that its length ends.
func (p *profiler) scan(call *flow.Call) (calls float64, work libc.Work) {
	calls, length := p.runs(call.Loop, call.Guard), float64(wordBytes)
	ends := func(l *flow.Loop) bool { return l.Depth > 0 && dependsOn(l.Cond, call.Result) }
	if at := slices.IndexFunc(p.Program.Loops, ends); at >= 0 {
		length = p.Work.Loops[at].Trips()
	} else if call.Library.Name == "memcmp" {
		length = 2 * p.argument(call, 2)
	}
	// A compiler moves the call out of a loop that stores nothing.
	stores := func(access *flow.Access) bool { return access.Store }
	if l := call.Loop; call.InTest && !call.Args[0].VariesIn(l) && !slices.ContainsFunc(l.Accesses, stores) {
		calls = p.sampled(l).entries
	}
	return calls, libc.Work{Bytes: length, Cycles: 12}
}
