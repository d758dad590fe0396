package deps

import (
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Estimates holds the optimistic analysis of each function of a program, made when
// it is first needed. It is safe for concurrent use.
type Estimates struct {
	Code     *program.Program
	analyses map[*ast.Function]func() *Analysis
}

// NewEstimates prepares to analyse a program.
func NewEstimates(code *program.Program) *Estimates {
	e := &Estimates{Code: code, analyses: map[*ast.Function]func() *Analysis{}}
	for _, fn := range code.Functions {
		e.analyses[fn] = sync.OnceValue(func() *Analysis { return e.analyse(fn) })
	}
	return e
}

// Of analyses a function of the program, or an edited copy of one.
func (e *Estimates) Of(fn *ast.Function) *Analysis {
	if known := e.analyses[fn]; known != nil {
		return known()
	}
	return e.analyse(fn)
}

func (e *Estimates) analyse(fn *ast.Function) *Analysis {
	a := newAnalysis(flow.Build(fn, e.Code, flow.Options{}), Context{})
	a.callers = &callers{Estimates: e, fn: fn}
	return a
}

// callers answers questions about a function's call sites.
type callers struct {
	*Estimates
	fn       *ast.Function
	overlaps sync.Map // of [2]*ast.Var to string
}

// callSite is one call of a function in a caller's program.
type callSite struct {
	caller *Analysis
	call   *flow.Call
}

// CallsIn lists the calls that a program's own text makes of a function.
func CallsIn(p *flow.Program, fn *ast.Function) (calls []*flow.Call) {
	for _, call := range p.Calls {
		if call.Via == nil && call.Node.Kind == ast.Call && call.Node.Func != nil && call.Node.Func.Symbol() == fn.Symbol() && len(call.Args) == len(fn.Params) {
			calls = append(calls, call)
		}
	}
	return calls
}

func (c *callers) sites() (sites []callSite) {
	for _, fn := range c.Code.Callers(c.fn) {
		caller := c.Of(fn)
		for _, call := range CallsIn(caller.Program, c.fn) {
			sites = append(sites, callSite{caller, call})
		}
	}
	return sites
}

// CallersConstants gives the parameters that every call sets to the same integer, if all calls can be seen.
func (a *Analysis) CallersConstants() map[*flow.Value]int64 { return a.callersConstants() }

func (a *Analysis) findCallersConstants() map[*flow.Value]int64 {
	if a.callers == nil || !a.Code.AllCallsKnown(a.Function) || a.Code.Recursive(a.Function) {
		return nil
	}
	sites := a.callers.sites()
	if len(sites) == 0 || slices.ContainsFunc(sites, func(s callSite) bool { return s.caller.Irregular != "" }) {
		return nil
	}
	constants := map[*flow.Value]int64{}
	for i, param := range a.Function.Params {
		var values []int64
		for _, site := range sites {
			if x, constant := (&flow.Algebra{Resolve: true}).Of(site.call.Args[i]).Constant(); constant && param.Type.Kind == ast.Int {
				values = append(values, ast.Wrap(x, param.Type.Bytes, param.Type.Unsigned))
			}
		}
		if input := a.Parameters[i]; input.Op == flow.Input && len(values) == len(sites) && slices.Min(values) == slices.Max(values) {
			constants[input] = values[0]
		}
	}
	return constants
}

// overlap describes a call that may pass the same memory for two parameters, or returns "".
func (c *callers) overlap(a, b *ast.Var) string {
	known, found := c.overlaps.Load([2]*ast.Var{a, b})
	if !found {
		known, _ = c.overlaps.LoadOrStore([2]*ast.Var{a, b}, c.findOverlap(a, b))
	}
	return known.(string)
}

func (c *callers) findOverlap(a, b *ast.Var) string {
	if c.Code.Recursive(c.fn) {
		return c.fn.Name + " is recursive"
	}
	first, second := slices.Index(c.fn.Params, a), slices.Index(c.fn.Params, b)
	for _, site := range c.sites() {
		if site.caller.mayBeOneArray(site.call.Args[first], site.call.Args[second]) {
			return fmt.Sprintf("the call on line %d may pass the same array for both", site.call.Line())
		}
	}
	return ""
}
