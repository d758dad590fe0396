// Package nest decides what may be changed. Code is admitted only if every part
// of it is understood, and a change is permitted only with the conditions that it
// rests on, each of them proved, guarded, stated by the user or left open.
//
// Nothing else may permit an edit.
package nest

import (
	"errors"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Settings is what the user has said of all the code.
type Settings struct {
	// AssumeDistinct states that different arrays, and the rows of an array of pointers, do not overlap.
	AssumeDistinct bool
	// StrictAlias refuses what rests on pointers or strides unless that is proved or stated in the code.
	StrictAlias bool
	// StrictFP refuses to reorder floating-point totals.
	StrictFP bool
	// Trusting states every condition. It is for kernels that a harness drives and then checks.
	Trusting bool
}

// Function is one function, as far as safety goes. It is safe for concurrent use.
type Function struct {
	*ast.Function
	Settings
	// Estimate is the optimistic analysis. It can speak against a change, but never for one.
	Estimate func() *deps.Analysis

	outline func() *deps.Analysis
	loops   func() loopIndex
	inBlock func() map[*ast.Node]bool
}

// loopIndex finds the loops of the function's own text, in its estimate and its outline, by their headers.
type loopIndex struct{ estimated, outlined map[*ast.LoopInfo]*flow.Loop }

// NewFunction prepares to analyse a function of a program, or an edited copy of one.
func NewFunction(estimates *deps.Estimates, fn *ast.Function, settings Settings) *Function {
	f := &Function{Function: fn, Settings: settings}
	f.Estimate = sync.OnceValue(func() *deps.Analysis { return estimates.Of(fn) })
	f.outline = sync.OnceValue(func() *deps.Analysis {
		return deps.Settle(func(mayWrap map[*ast.Node]bool) *flow.Program {
			return flow.Build(fn, estimates.Code, flow.Options{Precision: flow.Outlined, MayWrap: mayWrap})
		}, deps.Context{})
	})
	f.loops = sync.OnceValue(func() loopIndex { return loopIndex{ownLoops(f.Estimate().Program), ownLoops(f.outline().Program)} })
	f.inBlock = sync.OnceValue(func() map[*ast.Node]bool { return statementsInBlocks(fn) })
	return f
}

func ownLoops(p *flow.Program) map[*ast.LoopInfo]*flow.Loop {
	loops := map[*ast.LoopInfo]*flow.Loop{}
	for _, l := range p.Loops[1:] {
		if l.Via == nil {
			loops[l.Node.Loop] = l
		}
	}
	return loops
}

// Code is some outermost loops of a function with the statements between them, as written or after some steps.
// It is never changed, but remembers its analyses, and so is not safe for concurrent use.
type Code struct {
	*Function
	Statements []*ast.Node
	// Loops lists the outermost ones, in outline.
	Loops []*flow.Loop

	outlined *flow.Program
	// written is the code before any step.
	written *Code
	nests   map[nestKey]admitted
	// distributed is set if loops have only some of the statements that the estimate knows them by.
	distributed bool
}

type nestKey struct {
	first *flow.Loop
	count int
}

type admitted struct {
	nest *Nest
	err  error
}

// Code is the statements that hold some neighbouring loops, as they are written.
func (f *Function) Code(statements []*ast.Node, loops ...*ast.Node) *Code {
	c := &Code{Function: f, Statements: statements, outlined: f.outline().Program, nests: map[nestKey]admitted{}}
	for _, loop := range loops {
		c.Loops = append(c.Loops, f.loops().outlined[loop.Loop])
	}
	c.written = c
	return c
}

// Rewritten is the code that a step leaves in place of c.
func (c *Code) Rewritten(statements []*ast.Node) *Code {
	written := c.written
	outline := deps.Settle(func(mayWrap map[*ast.Node]bool) *flow.Program {
		return written.outlined.Refine(written.Loops, statements, flow.Options{Precision: flow.Outlined, MayWrap: mayWrap})
	}, deps.Context{Statements: statements})
	return &Code{
		Function: c.Function, Statements: statements, Loops: outline.Tops(),
		outlined: outline.Program, written: written, nests: map[nestKey]admitted{},
	}
}

// Distributed is Rewritten, for a step that has parted some loops' statements.
func (c *Code) Distributed(statements []*ast.Node) *Code {
	parted := c.Rewritten(statements)
	parted.distributed = true
	return parted
}

// Estimated finds the loop that has the same header in the function as it is written.
func (f *Function) Estimated(l *flow.Loop) *flow.Loop { return f.loops().estimated[l.Node.Loop] }

// Outlined finds a loop of the function's estimate in its outline.
func (f *Function) Outlined(l *flow.Loop) *flow.Loop { return f.loops().outlined[l.Node.Loop] }

// InBlock reports whether a statement stands directly within braces.
func (f *Function) InBlock(statement *ast.Node) bool { return f.inBlock()[statement] }

func statementsInBlocks(fn *ast.Function) map[*ast.Node]bool {
	found := map[*ast.Node]bool{}
	for n := range fn.Def.All() {
		for _, kid := range n.Kids {
			if n.Kind == ast.Block && !n.Buried {
				found[kid] = true
			}
		}
	}
	return found
}

// DoubtsAbout lists the conditions under which every build has some of the function's text as this one does.
func (f *Function) DoubtsAbout(span ast.Span) (doubts []Condition) {
	for _, doubt := range f.Doubts {
		if !f.Trusting && doubt.Span.Overlaps(span) && (doubt.Within.Source == nil || !doubt.Within.Contains(span)) {
			doubts = append(doubts, Condition{Kind: deps.Unchecked, Text: doubt.Text})
		}
	}
	return doubts
}

// UsedAfter reports whether later code may read what a loop of the outline leaves in a variable.
func (c *Code) UsedAfter(l *flow.Loop, v *ast.Var) bool { return c.outlined.UsedAfter(l, v) }

// Nest is admitted code: one loop with all that is in it, or several that are neighbours.
type Nest struct {
	code     *Code
	analysis *deps.Analysis
	span     ast.Span
	// doubts lists what the text leaves unsettled.
	doubts []Condition
	// permits and data remember the answers, since many recipes ask the same.
	permits map[permitKey]permitted
	data    map[string]mapped
}

type permitKey struct {
	loop *flow.Loop
	what change
	// depth is the number of loops that run in parallel.
	depth int
}

type change uint8

const (
	parallel change = iota
	swap
	transpose
	interleave
	distribute
	hoist
)

type permitted struct {
	permit *Permit
	err    error
}

type mapped struct {
	data *Data
	err  error
}

func (n *Nest) remember(key permitKey, decide func() (*Permit, error)) (*Permit, error) {
	known, found := n.permits[key]
	if !found {
		known.permit, known.err = decide()
		n.permits[key] = known
	}
	return known.permit, known.err
}

// Admit gives one of the code's loops as a nest, or all of its outermost ones, or says why they cannot be changed.
func (c *Code) Admit(loops ...*flow.Loop) (*Nest, error) {
	key := nestKey{loops[0], len(loops)}
	known, found := c.nests[key]
	if !found {
		known.nest, known.err = c.admit(loops, nil)
		c.nests[key] = known
	}
	return known.nest, known.err
}

func (c *Code) admit(loops []*flow.Loop, edited map[ast.Symbol]*ast.Function) (*Nest, error) {
	if c.outlined.Irregular != "" {
		return nil, errors.New(c.outlined.Irregular)
	}
	statements := c.Statements
	if len(loops) == 1 {
		statements = []*ast.Node{loops[0].Node}
	}
	n := &Nest{code: c, span: ast.SpanOf(statements), permits: map[permitKey]permitted{}, data: map[string]mapped{}}
	doubts, err := readAll(c.outlined.Code, c.Function.Function, statements)
	if err != nil {
		return nil, err
	}
	n.analysis = deps.Settle(func(mayWrap map[*ast.Node]bool) *flow.Program {
		return c.outlined.Refine(loops, statements, flow.Options{Precision: flow.Detailed, MayWrap: mayWrap, Edited: edited})
	}, deps.Context{Statements: statements, ReadLater: n.readLater, Likely: c.likelyInputs})
	for _, macro := range n.analysis.AsDefined {
		doubts = append(doubts, definedAlike(macro))
	}
	for _, doubt := range doubts {
		open := Condition{Kind: deps.Unchecked, Text: doubt.Text, State: Open}
		if doubt.Build != "" && n.span.Contains(doubt.Span) {
			open.Build = doubt.Build
		}
		n.doubts = append(n.doubts, open)
	}
	return n, nil
}

// likelyInputs gives the parameters that every call sets to one value.
func (f *Function) likelyInputs() map[*flow.Value]int64 {
	likely := map[*flow.Value]int64{}
	for i, parameter := range f.Estimate().Parameters {
		if x, known := f.Estimate().CallersConstants()[parameter]; known {
			likely[f.outline().Parameters[i]] = x
		}
	}
	return likely
}

// Detailed finds one of the code's loops in the nest's own program, which has its accesses and its callees' loops.
func (n *Nest) Detailed(l *flow.Loop) *flow.Loop {
	for _, own := range n.analysis.Loops[1:] {
		if own.Node == l.Node && own.Via == nil {
			return own
		}
	}
	return nil
}
