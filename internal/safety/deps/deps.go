// Package deps decides which loops can run in parallel and with which clauses,
// which memory an offloaded loop needs, and whether existing directives race.
//
// Its answers are symbolic: they hold for every value of the sizes. Whatever it
// cannot prove, it refuses, with the reason.
package deps

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Options says what the tests may assume.
type Options struct {
	// StrictAlias assumes nothing about pointers or row strides.
	StrictAlias bool
	// StrictFP forbids reordering floating-point sums and products.
	StrictFP bool
	// Callers describes how the file calls the function. It may be nil.
	Callers Callers
}

// Callers is what a function's call sites show. It is consulted only when it matters.
type Callers interface {
	// Constants gives the parameters that every possible call sets to the same integer.
	Constants() map[*ast.Var]int64
	// Overlap describes a call that may pass the same memory for two parameters, or returns "".
	Overlap(a, b *ast.Var) string
}

// Analysis tests one program. It is safe for concurrent use.
type Analysis struct {
	*flow.Program
	options  Options
	verdicts sync.Map // of question to *Verdict
	flows    func() map[*flow.Value][]*flow.Value
	// statements holds the expressions that stand as statements, and so can take a directive.
	statements       func() map[*ast.Node]bool
	callersConstants func() map[*flow.Value]int64
}

// Analyse prepares to test a program's loops.
func Analyse(p *flow.Program, options Options) *Analysis {
	a := &Analysis{Program: p, options: options}
	a.flows, a.callersConstants = sync.OnceValue(a.findFlows), sync.OnceValue(a.findCallersConstants)
	a.statements = sync.OnceValue(func() map[*ast.Node]bool {
		found := map[*ast.Node]bool{}
		for _, fn := range append(ast.Callees(p.Function.Def), p.Function) {
			for n := range fn.Def.All() {
				for i, kid := range n.Kids {
					if kid.Target() != nil && (n.Kind == ast.Block || n.Kind == ast.Omp || n.Kind == ast.If && i > 0 || n.IsLoop() && i == 3) {
						found[kid] = true
					}
				}
			}
		}
		return found
	})
	return a
}

// Verdict says whether a loop's iterations can run at the same time.
type Verdict struct {
	// Parallel is set if a directive with Clauses, and atomics for the Updates that have no section, makes the loop safe.
	Parallel bool
	// Independent is as Parallel, but overlooks the form of the header.
	Independent bool
	// Reasons says why not.
	Reasons []string
	// Assumptions lists what Parallel rests on.
	Assumptions []string
	// Reorders names the floating-point totals whose rounding would change.
	Reorders []string

	Private, FirstPrivate, LastPrivate []*ast.Var
	Reductions                         []Reduction
	Linear                             []Linear
	Updates                            []Update
}

// Reduction is a variable that iterations only combine into.
type Reduction struct {
	Op  string
	Var *ast.Var
}

// Linear is a second index that grows by a constant.
type Linear struct {
	Var  *ast.Var
	Step int64
}

// Update is memory that iterations only combine into.
type Update struct {
	Op string
	// Statements lists those that need an atomic directive and do not have one.
	Statements []*ast.Node
	// Section is the memory as an item of a reduction clause, where that can replace the atomics.
	Section *ast.Node
}

const maxReasons = 3

func (v *Verdict) refuse(format string, args ...any) {
	if len(v.Reasons) < maxReasons {
		v.Reasons = appendNew(v.Reasons, fmt.Sprintf(format, args...))
	}
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Verdict tests one loop.
func (a *Analysis) Verdict(l *flow.Loop) *Verdict {
	return a.remember(question{'v', l}, func() *Verdict { return a.judge(l, l) })
}

// question identifies one test of one loop.
type question struct {
	test byte
	loop *flow.Loop
}

func (a *Analysis) remember(q question, answer func() *Verdict) *Verdict {
	if known, found := a.verdicts.Load(q); found {
		return known.(*Verdict)
	}
	v := answer()
	a.verdicts.Store(q, v)
	return v
}

// judge tests whether l's iterations could run in parallel if l stood where scope, a loop around it, does.
func (a *Analysis) judge(l, scope *flow.Loop) *Verdict {
	v := &Verdict{}
	a.checkControl(scope, v)
	a.checkScalars(scope, l, v)
	if len(v.Reasons) == 0 {
		a.checkMemory(scope, l, v)
	}
	if len(v.Reorders) > 0 && a.options.StrictFP {
		v.refuse("threads would reorder the floating-point arithmetic on %s, which --strict-fp forbids", v.Reorders[0])
	}
	v.Independent = len(v.Reasons) == 0
	if problem := a.headerProblem(l); problem != "" {
		v.refuse("%s (line %d)", problem, l.Line())
	}
	v.Parallel = len(v.Reasons) == 0
	if !v.Independent {
		return &Verdict{Reasons: v.Reasons}
	}
	return v
}

func (a *Analysis) checkControl(l *flow.Loop, v *Verdict) {
	if a.Irregular != "" {
		v.refuse("%s", a.Irregular)
	}
	for _, exit := range l.Exits {
		jump := map[ast.Kind]string{ast.Break: "break", ast.Return: "return", ast.Goto: "goto"}[exit.Node.Kind]
		v.refuse("the %s on line %d leaves the loop early", jump, exit.Node.Line())
	}
	for _, call := range l.Calls {
		if call.Hazard != "" {
			v.refuse("%s (line %d)", call.Hazard, call.Line())
		}
	}
	for _, access := range l.Accesses {
		if access.Volatile {
			v.refuse("%s on line %d is volatile or atomic", describe(access), access.Line())
		}
	}
	if l.Open && len(v.Reasons) == 0 {
		v.refuse("the number of iterations is not known when the loop starts (line %d)", l.Line())
	}
}

// headerProblem says why OpenMP cannot count a loop's iterations from its header, or returns "".
func (a *Analysis) headerProblem(l *flow.Loop) string {
	h, problem := ast.Canonical(l.Node)
	switch {
	case problem != "":
		return problem
	case l.Node.Body().Any(func(n *ast.Node) bool { return n.Target().Is(h.Index) }):
		return "the body changes the index " + h.Index.Name
	case h.Index.InMemory():
		return "the address of the index " + h.Index.Name + " is taken"
	case len(l.Limits) != 1 || l.Rough:
		return "the index " + h.Index.Name + " does not move steadily towards a fixed bound"
	}
	for _, phi := range l.Phis {
		if phi.Var != h.Index && (h.Start.Mentions(phi.Var) || h.Bound.Mentions(phi.Var) || h.Amount.Mentions(phi.Var)) {
			return "the header uses " + phi.Var.Name + ", which the body changes"
		}
	}
	return ""
}

// describe spells an access as the source does.
func describe(access *flow.Access) string {
	n := access.Node
	switch {
	case n.Target() != nil:
		n = n.Target()
	case n.Kind == ast.Decl:
		return n.Var.Name
	}
	text := ast.Format(n)
	if len(text) > 60 {
		text = access.Address.Label() + "[...]"
	}
	if access.Via != nil {
		text += " in " + access.Via.Text
	}
	return text
}

// Clauses lists the data-sharing clauses of a parallel loop. With sections, updates that can be reductions are.
func (v *Verdict) Clauses(sections bool) []ast.Clause {
	var clauses []ast.Clause
	list := func(name, modifier string, items ...*ast.Node) {
		if i := slices.IndexFunc(clauses, func(c ast.Clause) bool { return c.Name == name && c.Modifier == modifier }); i >= 0 {
			clauses[i].Args = append(clauses[i].Args, items...)
		} else if len(items) > 0 {
			clauses = append(clauses, ast.Clause{Name: name, Modifier: modifier, Args: items})
		}
	}
	names := func(vars []*ast.Var) (items []*ast.Node) {
		for _, variable := range slices.SortedFunc(slices.Values(vars), byDeclaration) {
			items = append(items, ast.NewName(variable))
		}
		return items
	}
	list("private", "", names(v.Private)...)
	list("firstprivate", "", names(v.FirstPrivate)...)
	list("lastprivate", "", names(v.LastPrivate)...)
	for _, r := range v.Reductions {
		list("reduction", r.Op, ast.NewName(r.Var))
	}
	for _, u := range v.Updates {
		if u.Section != nil && (sections || u.Section.Kind == ast.Name) {
			list("reduction", u.Op, u.Section)
		}
	}
	for _, l := range v.Linear {
		clauses = append(clauses, ast.Clause{Name: "linear", Args: []*ast.Node{ast.NewName(l.Var)}, Step: ast.NewInt(l.Step)})
	}
	return clauses
}

// Caveats lists the assumptions, and the totals whose rounding may change.
func (v *Verdict) Caveats() []string {
	caveats := slices.Clone(v.Assumptions)
	for _, name := range v.Reorders {
		caveats = appendNew(caveats, "the floating-point total "+name+" is reordered, so its rounding may change (--strict-fp forbids this)")
	}
	return caveats
}

// Atomics lists the statements that need an atomic directive alongside Clauses(sections).
func (v *Verdict) Atomics(sections bool) []*ast.Node {
	var statements []*ast.Node
	for _, u := range v.Updates {
		if u.Section == nil || !sections && u.Section.Kind != ast.Name {
			statements = appendNew(statements, u.Statements...)
		}
	}
	return statements
}

func byDeclaration(a, b *ast.Var) int {
	return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Name, b.Name))
}
