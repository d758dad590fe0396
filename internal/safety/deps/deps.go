// Package deps finds the dependences between a loop's iterations: whether they
// can run at once or in another order, with which clauses, and on what conditions.
//
// Its answers are symbolic, and whatever it cannot prove it refuses, with the reason.
// They are as good as the program that it is given: proofs for an exact one, and
// estimates for an optimistic one.
package deps

import (
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Analysis tests one program. It is safe for concurrent use if the program is optimistic.
type Analysis struct {
	*flow.Program
	// callers describes the calls of an optimistic program's function, and context what surrounds an exact one.
	callers *callers
	context Context

	verdicts sync.Map // of question to func() *Verdict
	// statements holds the expressions that stand as statements, and so can take a directive.
	statements       func() map[*ast.Node]bool
	callersConstants func() map[*flow.Value]int64

	// Granted lists the conditions that all of an exact program's answers rest on.
	Granted Conditions
	speller *speller
}

// Context is what the code around a detailed program tells.
type Context struct {
	// Statements are those that the program was built from.
	Statements []*ast.Node
	// ReadLater reports whether that code may read what the statements leave in a local array or record.
	ReadLater func(v *ast.Var) bool
	// Likely gives the values that some inputs have at every call that can be seen.
	Likely func() map[*flow.Value]int64
}

func newAnalysis(p *flow.Program, context Context) *Analysis {
	a := &Analysis{Program: p, context: context}
	a.callersConstants = sync.OnceValue(a.findCallersConstants)
	a.statements = sync.OnceValue(a.findStatements)
	return a
}

// guards gives the speller for an exact program's tests, with nothing assumed.
func (a *Analysis) guards() *speller {
	if a.speller == nil {
		a.speller = a.newSpeller(a.Tops())
	}
	a.speller.conditions, a.speller.given = nil, nil
	return a.speller
}

// Tops lists the outermost loops of the program's own text.
func (a *Analysis) Tops() []*flow.Loop {
	return slices.DeleteFunc(slices.Clone(a.Loops[0].Children), func(l *flow.Loop) bool { return l.Via != nil })
}

func (a *Analysis) findStatements() map[*ast.Node]bool {
	code := slices.Clone(a.context.Statements)
	if code == nil {
		code = []*ast.Node{a.Function.Def}
	}
	for _, fn := range a.Code.Callees(code...) {
		code = append(code, fn.Def)
	}
	found := map[*ast.Node]bool{}
	for n := range ast.Within(code...) {
		for i, kid := range n.Kids {
			isStatement := n.Kind == ast.Block || n.Kind == ast.Omp || n.Kind == ast.If && i > 0 || n.IsLoop() && i == 3
			if isStatement && kid.Target() != nil {
				found[kid] = true
			}
		}
	}
	return found
}

// Verdict tests whether a loop's iterations can run at the same time.
func (a *Analysis) Verdict(l *flow.Loop) *Verdict {
	return a.remember(question{l, sharing}, func() *Verdict { return a.judge(l) })
}

type question struct {
	loop *flow.Loop
	what change
}

type change uint8

const (
	sharing change = iota
	swapping
	transposing
	interleaving
)

func (a *Analysis) remember(q question, answer func() *Verdict) *Verdict {
	known, found := a.verdicts.Load(q)
	if !found {
		known, _ = a.verdicts.LoadOrStore(q, sync.OnceValue(answer))
	}
	return known.(func() *Verdict)()
}

func (a *Analysis) judge(l *flow.Loop) *Verdict {
	v := &Verdict{}
	a.checkControl(l, v)
	a.checkScalars([]*flow.Loop{l}, v)
	if len(v.Reasons) == 0 {
		a.checkMemory(l, v)
	}
	v.Independent = len(v.Reasons) == 0
	a.checkHeader(l, v)
	if !v.Independent {
		return &Verdict{Reasons: v.Reasons}
	}
	a.checkStack(l, v)
	a.checkLastValues(l, v)
	v.Parallel = len(v.Reasons) == 0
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
			v.refuse("%s on line %d is volatile or atomic", Describe(access), access.Line())
		}
	}
	if l.Open && len(v.Reasons) == 0 {
		v.refuse("the number of iterations is not known when the loop starts (line %d)", l.Line())
	}
}

// Describe spells an access as the source does.
func Describe(access *flow.Access) string {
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
	if access.Via != nil && access.Function.Library {
		return access.Address.Label() + " in " + access.Via.Text
	} else if access.Via != nil {
		text += " in " + access.Via.Text
	}
	return text
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func refusal(format string, args ...any) *Verdict {
	return &Verdict{Reasons: []string{fmt.Sprintf(format, args...)}}
}
