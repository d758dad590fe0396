package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// checkHeader makes sure that OpenMP, which counts a loop's iterations before it starts, gets the number that would run.
func (a *Analysis) checkHeader(l *flow.Loop, v *Verdict) {
	if problem := a.headerProblem(l); problem != "" {
		v.refuse("%s (line %d)", problem, l.Line())
		return
	}
	if !a.Exact() || len(v.Reasons) > 0 {
		return
	}
	h, _ := ast.Canonical(l.Node)
	s := a.guards()
	require := func(text string, term poly.Poly) {
		if !s.impossible(poly.Above(nil, term), s.at(l.Point, 0)) {
			v.Conditions = v.Conditions.With(Condition{Kind: Numeric, Text: text, NeedsOriginal: true, atLeastZero: []poly.Poly{term}})
		}
	}
	require(fmt.Sprintf("%s moves towards its bound", h.Index.Name), s.of(l.Limits[0].Step, 0).Shift(-1))

	// OpenMP converts the bound to the index's type, where C converts the index to the bound's.
	index, bound := l.PhiOf(h.Index).Type, boundOf(l)
	if index.Class != flow.Integer || index.Bytes == 8 || bound.Type == index {
		return
	}
	least, most := rangeOf(index)
	text := fmt.Sprintf("the type of %s holds its bound", h.Index.Name)
	mayRise, mayFall := h.Op != ">" && h.Op != ">=", h.Op != "<" && h.Op != "<="
	if mayRise {
		require(text, s.of(bound, 0).Shift(-least))
	}
	if mayFall {
		require(text, poly.Int(most).Minus(s.of(bound, 0)))
	}
	if index.Bytes == 4 {
		return
	}
	// GCC rounds the distance up to whole steps in the index's own type.
	phi := l.PhiOf(h.Index)
	roundedUp := s.of(bound, 0).Minus(s.of(phi.Args[0], 0)).Plus(s.of(phi.Step, 0))
	room := poly.Int(most + ast.Truth(h.Op != "<=" && h.Op != ">="))
	if mayRise {
		require(text, room.Minus(roundedUp))
	}
	if mayFall {
		require(text, room.Plus(roundedUp))
	}
}

// boundOf is the operand of a canonical loop's test that is not its index.
func boundOf(l *flow.Loop) *flow.Value {
	test := l.Cond
	if test.Op == flow.Not {
		test = test.Args[0]
	}
	if test.Args[0].VariesIn(l) {
		return test.Args[1]
	}
	return test.Args[0]
}

// headerProblem says why no directive can precede a loop, or returns "".
func (a *Analysis) headerProblem(l *flow.Loop) string {
	h, problem := ast.Canonical(l.Node)
	switch {
	case problem != "":
		return problem
	case hasNeedlessParentheses(l.Node, h.Index):
		return "compilers take no parentheses round the index or the clauses of an OpenMP loop"
	case typeDecidesTest(h):
		return "the type of " + h.Index.Name + " alone decides its test"
	case stridesToWiderBound(h):
		return "Clang miscounts an unsigned index that strides to a wider bound, so give " + h.Index.Name + " its bound's type"
	case h.Index.Type.Enum:
		return "the index " + h.Index.Name + " is an enumeration"
	case l.Node.Body().Any(func(n *ast.Node) bool { return n.Target().Is(h.Index) }):
		return "the body changes the index " + h.Index.Name
	case h.Index.InMemory():
		return "the address of the index " + h.Index.Name + " is taken"
	case len(l.Limits) != 1 || l.Rough || l.PhiOf(h.Index).Step == nil:
		return "the index " + h.Index.Name + " does not move steadily towards a fixed bound"
	}
	if mayNotHoldStart(l, h) {
		return "the type of " + h.Index.Name + " may not hold its first value"
	}
	for _, phi := range l.Phis {
		if phi.Var != h.Index && (h.Start.Mentions(phi.Var) || h.Bound.Mentions(phi.Var) || h.Amount.Mentions(phi.Var)) {
			return "the header uses " + phi.Var.Name + ", which the body changes"
		}
	}
	if l.Node.Loop.Iterates && !h.Declares {
		return "the iterator " + h.Index.Name + " is not declared in the header"
	}
	if effects := a.Code.Effects(h.Start, h.Bound, h.Amount); len(effects.Assigned) > 0 {
		if at := slices.IndexFunc(effects.Assigned, (*ast.Var).Lasting); at >= 0 {
			return "the header changes " + effects.Assigned[at].Name
		}
	}
	span, constant := (&flow.Algebra{Resolve: true, Pin: true}).Of(l.Limits[0].Gap).Constant()
	if index := l.PhiOf(h.Index).Type; constant && index.Class == flow.Integer && index.Bytes < 8 {
		if _, most := rangeOf(index); span > most {
			return "the type of " + h.Index.Name + " cannot hold the distance to its bound"
		}
	}
	return ""
}

// mayNotHoldStart reports a conversion that may change an index's first value, which Clang overlooks in counting the trips.
func mayNotHoldStart(l *flow.Loop, h ast.Header) bool {
	index, start := h.Index.Type, h.Start.Type
	if index.Kind != ast.Int || start.Bytes == index.Bytes && start.Unsigned == index.Unsigned {
		return false
	}
	if c, constant := ast.Constant(h.Start); constant {
		return c != ast.Wrap(c, index.Bytes, index.Unsigned) || c < 0 && index.Unsigned
	}
	first := l.PhiOf(h.Index).Args[0]
	return first.Op == flow.Wrap && !first.Ideal
}

func stridesToWiderBound(h ast.Header) bool {
	step, constant := ast.Constant(h.Amount)
	index := h.Index.Type
	return index.Kind == ast.Int && index.Unsigned && index.Bytes == 4 && h.Bound.Type.Bytes > 4 && !(constant && step == 1)
}

// typeDecidesTest reports a test such as "i < 0" of an unsigned index, which GCC folds away and then rejects.
func typeDecidesTest(h ast.Header) bool {
	bound, constant := ast.Constant(h.Bound)
	t := h.Index.Type
	if !constant || t.Kind != ast.Int {
		return false
	}
	least, most := rangeOf(flow.Type{Bytes: uint8(min(t.Bytes, 7)), Unsigned: t.Unsigned})
	if h.Op == "<" || h.Op == ">=" {
		bound--
	}
	unsignedTest := h.Bound.Type.Unsigned && h.Bound.Type.Bytes >= max(t.Bytes, 4)
	return bound < 0 && unsignedTest || t.Bytes < 8 && bound >= most || bound < least && (t.Bytes < 8 || t.Unsigned)
}

func hasNeedlessParentheses(loop *ast.Node, index *ast.Var) bool {
	step := loop.Step()
	if loop.Init().Parenthesised || loop.Cond().Parenthesised || step.Parenthesised {
		return true
	}
	if step.Kind == ast.Assign && step.Op == "" && step.Kids[1].Parenthesised {
		return true
	}
	for n := range ast.Within(loop.Kids[:3]...) {
		if n.Is(index) && n.Parenthesised {
			return true
		}
	}
	return false
}

// maxScratchBytes keeps a thread's own arrays well within its stack.
const maxScratchBytes = 256 << 10

// checkStack bounds the arrays that each thread would have on its stack, which is smaller than the first thread's may be.
func (a *Analysis) checkStack(l *flow.Loop, v *Verdict) {
	if !a.Exact() {
		return
	}
	seen := map[*flow.Value]bool{}
	for _, access := range l.Accesses {
		root := access.Address.Root()
		if seen[root] || root.Op != flow.Object || root.Var == nil || !fresh(root, l) && !v.Copies(root) {
			continue
		}
		seen[root] = true
		extent, _ := a.Extent(root)
		if extent.Bytes == nil {
			continue
		}
		s := a.guards()
		room := poly.Int(maxScratchBytes).Minus(s.of(extent.Bytes, 0))
		if s.proves(room, nil) {
			continue
		}
		c := Condition{Kind: Numeric, NeedsOriginal: v.Copies(root), atLeastZero: []poly.Poly{room.Reduced()}}
		c.Text = fmt.Sprintf("%s takes at most %d KiB of each thread's stack", root.Label(), maxScratchBytes>>10)
		if s.proves(nil, room.Shift(1)) {
			c.Kind = Unchecked
		}
		v.Conditions = v.Conditions.With(c)
	}
}

// Runs gives the condition, unless it is proved, that a canonical loop makes a trip.
func (a *Analysis) Runs(l *flow.Loop, purpose string) []Condition {
	if !a.Exact() {
		return nil
	}
	s := a.guards()
	more := s.of(l.Limits[0].Gap, 0).Shift(-1)
	if s.proves(more, nil) {
		return nil
	}
	text := fmt.Sprintf("the loop on line %d runs, so that %s", l.Line(), purpose)
	return []Condition{{Kind: Numeric, Text: text, NeedsOriginal: true, atLeastZero: []poly.Poly{more}}}
}

// checkLastValues makes sure that there is a last iteration to copy variables from. OpenMP does not say what they hold otherwise.
func (a *Analysis) checkLastValues(l *flow.Loop, v *Verdict) {
	copied := slices.Clone(v.LastPrivate)
	for _, linear := range v.Linear {
		copied = append(copied, linear.Var)
	}
	if len(copied) > 0 && len(v.Reasons) == 0 {
		v.Conditions = v.Conditions.With(a.Runs(l, copied[0].Name+" has a last value")...)
	}
}
