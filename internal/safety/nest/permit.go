package nest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Permit allows one change to a nest, provided that its conditions hold just before the nest.
type Permit struct {
	Nest *Nest
	// Loop is the loop to be changed, in the nest's own program.
	Loop       *flow.Loop
	Verdict    *deps.Verdict
	Conditions []Condition
	// Ordered is set if the loop's iterations may depend on each other.
	Ordered bool
}

// Refusal lists the reasons why a change is not safe, the first being the main one.
type Refusal []string

func (r Refusal) Error() string { return r[0] }

// Reasons lists those of any error from this package.
func Reasons(err error) []string {
	if refusal, ok := err.(Refusal); ok {
		return refusal
	}
	return []string{err.Error()}
}

// Parallel permits running the iterations of depth loops, from l inwards, at the same time.
// Its conditions are about the nest of some loops around l, or else about l's own.
func (c *Code) Parallel(l *flow.Loop, depth int, around ...*flow.Loop) (*Permit, error) {
	// What the file shows of its pointers and sizes may doom a guard, which would then only cost time.
	for inner, left := l, depth; left > 0 && !c.distributed; left-- {
		if estimate := c.Estimate().Verdict(c.Estimated(inner)); !estimate.Independent {
			return nil, Refusal(estimate.Reasons)
		} else if len(inner.Children) != 1 {
			break
		}
		inner = inner.Children[0]
	}
	if len(around) == 0 {
		around = []*flow.Loop{l}
	}
	n, err := c.Admit(around...)
	if err != nil {
		return nil, err
	}
	return n.remember(permitKey{l, parallel, depth}, func() (*Permit, error) {
		loop := n.Detailed(l)
		permit, err := n.permit(loop, n.analysis.Collapse(loop, depth))
		if err != nil {
			return nil, err
		}
		if c == c.written && depth <= openmp.Divided(l) {
			stateIndependence(permit.Conditions)
		}
		return permit, checkNames(permit)
	})
}

// stateIndependence takes a directive that divides a loop already for its writer's word that the iterations are independent.
func stateIndependence(conditions []Condition) {
	for i, c := range conditions {
		if c.Kind != deps.Unchecked && !c.NeedsOriginal || c.AboutAddresses() {
			conditions[i].State, conditions[i].Tests = Stated, nil
		}
	}
}

// Swap permits exchanging a loop with the one that is its body.
func (c *Code) Swap(l *flow.Loop) (*Permit, error) {
	return c.permitted(l, l, swap, (*deps.Analysis).Swap)
}

// Transpose permits that for a triangle.
func (c *Code) Transpose(l *flow.Loop) (*Permit, error) {
	return c.permitted(l, l, transpose, (*deps.Analysis).Transpose)
}

// Hoist permits making a loop's invariant calls before it. Its conditions are about the nest of a loop around l, or l's own.
func (c *Code) Hoist(l, around *flow.Loop) (*Permit, error) {
	return c.permitted(l, around, hoist, (*deps.Analysis).Hoist)
}

// Distribute permits starting another loop at each of some of a loop's statements. A loop is only ever asked about one set of cuts.
func (c *Code) Distribute(l *flow.Loop, cuts []int) (*Permit, error) {
	return c.permitted(l, l, distribute, func(a *deps.Analysis, l *flow.Loop) *deps.Verdict { return a.Distribute(l, cuts) })
}

// permitted puts a question about one loop to the estimate, and then for a proof.
func (c *Code) permitted(l, around *flow.Loop, what change, ask func(*deps.Analysis, *flow.Loop) *deps.Verdict) (*Permit, error) {
	if estimate := ask(c.Estimate(), c.Estimated(l)); !estimate.Parallel {
		return nil, Refusal(estimate.Reasons)
	}
	n, err := c.Admit(around)
	if err != nil {
		return nil, err
	}
	return n.remember(permitKey{loop: l, what: what}, func() (*Permit, error) { return n.permit(n.Detailed(l), ask(n.analysis, n.Detailed(l))) })
}

// Compounds reports whether a total that the permit newly reorders feeds its own terms in a later iteration.
func (p *Permit) Compounds() bool {
	code := p.Nest.code
	return slices.ContainsFunc(p.Conditions, Condition.ChangesRounding) && code.Estimate().Compounds(code.Estimated(p.Loop), p.Verdict)
}

func (n *Nest) permit(l *flow.Loop, v *deps.Verdict) (*Permit, error) {
	if !v.Parallel {
		return nil, Refusal(v.Reasons)
	}
	conditions := n.analysis.Granted.With(v.Conditions...)
	if l != n.analysis.Loops[1] || len(n.analysis.Tops()) > 1 {
		conditions = conditions.With(n.analysis.Steady()...)
	}
	p := &Permit{Nest: n, Loop: l, Verdict: v, Conditions: n.resolve(conditions)}
	written := n.code.Estimated(l)
	for i, c := range p.Conditions {
		if c.Kind == deps.Reordered && openmp.LeavesOrderOpen(written, c.Names[0]) {
			p.Conditions[i].State = Stated
		}
	}
	if !n.code.Trusting {
		p.Conditions = slices.Concat(p.Conditions, n.doubts, n.errnoIsUnread(l))
	}
	return p, n.checkStrictly(p.Conditions)
}

// checkNames makes sure that each name in a permit's clauses means, where the directive would go, what it does in the loop.
func checkNames(p *Permit) error {
	for _, clause := range p.Verdict.Clauses(true) {
		for _, item := range clause.Args {
			if v := item.Base(); !p.Loop.Before.Sees(v) {
				return fmt.Errorf("%s cannot be named in a clause before line %d", v.Name, p.Loop.Line())
			}
		}
	}
	return nil
}

// errnoIsUnread is a condition if maths functions in a loop may set errno for other code to read.
func (n *Nest) errnoIsUnread(l *flow.Loop) []Condition {
	code := n.analysis.Code
	reader := code.ErrnoReader(n.code.Function.Function)
	if reader == nil || !code.Effects(l.Node).SetsErrno {
		return nil
	}
	text := fmt.Sprintf("errno, read on line %d, need not show what the maths functions under line %d leave there", reader.Line(), l.Line())
	return []Condition{{Kind: deps.Unchecked, Text: text, Remedy: "build with -fno-math-errno"}}
}

// OnOtherThreads lists the further conditions for running a permit's loop on threads that have their own state.
func (p *Permit) OnOtherThreads() []Condition {
	code := p.Nest.analysis.Code
	cause := code.Environment
	if cause == "" && code.Dialect.SetsRounding {
		cause = "-frounding-math"
	}
	isReal := func(n *ast.Node) bool {
		return n.Type.Kind == ast.Float || n.Type.Kind == ast.Complex || n.Kind == ast.Call
	}
	if cause == "" || p.Nest.code.Trusting || !p.Loop.Node.Any(isReal) || openmp.Divided(p.Nest.code.Estimated(p.Loop)) > 0 {
		return nil
	}
	text := fmt.Sprintf("the floating-point environment, which %s shows to matter, is the same on every thread", strings.TrimSpace(cause))
	return []Condition{{Kind: deps.Unchecked, Text: text}}
}
