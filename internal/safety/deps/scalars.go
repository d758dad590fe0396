package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// checkScalars finds a clause for each variable that a band of loops assigns.
func (a *Analysis) checkScalars(band []*flow.Loop, v *Verdict) {
	scope := band[0]
	var indices []*ast.Var
	for _, l := range band {
		h, _ := ast.Canonical(l.Node)
		indices = append(indices, h.Index)
	}
	for _, phi := range scope.Phis {
		variable, usedAfter := phi.Var, a.UsedAfter(scope, phi.Var)
		if callee := a.calleeUsing(scope.Node, variable); callee != "" {
			v.refuse("%s%s, written on line %d, is used by %s, which would not see a thread's own copy",
				globalPrefix(variable), variable.Name, a.lineOfWrite(scope, variable), callee)
			continue
		}
		switch isIndex := slices.Contains(indices, variable); {
		case isIndex && usedAfter:
			v.LastPrivate = append(v.LastPrivate, variable)
		case isIndex:
		case a.Carried(phi):
			a.checkCarried(phi, len(band) == 1, v)
		case !usedAfter:
			v.Private = append(v.Private, variable)
		case !phi.MayKeepValue():
			v.LastPrivate = append(v.LastPrivate, variable)
		default:
			v.refuse("%s is set on line %d in only some iterations, and used after the loop", variable.Name, a.lineOfWrite(scope, variable))
		}
	}
}

func (a *Analysis) checkCarried(phi *flow.Value, inOrder bool, v *Verdict) {
	variable := phi.Var
	if c := a.chainOf(phi); c != nil {
		v.Reductions = append(v.Reductions, Reduction{c.op, variable})
		a.checkReduction(c, v)
		return
	}
	if step := a.LinearStep(phi); step != nil && inOrder && !a.stepMayWrap(phi) {
		v.Linear = append(v.Linear, Linear{variable, step})
		return
	}
	v.refuse("%s, written on line %d, carries a value into the next iteration and is not a plain reduction",
		variable.Name, a.lineOfWrite(phi.Loop, variable))
}

// LinearStep writes what each iteration adds to a variable, as a linear clause takes it, or returns nil.
func (a *Analysis) LinearStep(phi *flow.Value) *ast.Node {
	t := phi.Var.Type
	if phi.Step == nil || t.Kind == ast.Unknown || t.Enum {
		return nil
	}
	unit, sized := int64(1), true
	if t.Kind == ast.Pointer {
		unit, sized = t.Elem.Size()
		sized = sized && t.Elem.Kind != ast.Void && !(a.Exact() && t.Elem.Kind == ast.Array)
	}
	step, constant := (&flow.Algebra{Resolve: true, Pin: true}).Of(phi.Step).Constant()
	switch {
	case !constant || !sized || unit == 0 || step == 0 || step%unit != 0:
		return nil
	case !a.Exact():
		return ast.NewInt(step / unit)
	}
	s := a.guards()
	s.begin()
	elements, rest := s.of(phi.Step, 0).Divide(poly.Int(unit))
	if text := s.expression(elements); len(rest) == 0 && len(s.prerequisites) == 0 {
		return text
	}
	return nil
}

// stepMayWrap reports a step back under a narrower unsigned index, in whose type Clang multiplies it.
func (a *Analysis) stepMayWrap(phi *flow.Value) bool {
	h, _ := ast.Canonical(phi.Loop.Node)
	if !a.Exact() || h.Index == nil || !h.Index.Type.Unsigned || h.Index.Type.Bytes >= int64(phi.Type.Bytes) {
		return false
	}
	s := a.guards()
	return !s.proves(s.of(phi.Step, 0), nil)
}

func (a *Analysis) lineOfWrite(l *flow.Loop, v *ast.Var) int {
	for _, w := range a.WritesIn(l) {
		if w.Var == v {
			return w.Line()
		}
	}
	return l.Line()
}

func globalPrefix(v *ast.Var) string {
	if v.Lasting() {
		return "the global "
	}
	return ""
}

// calleeUsing names some code that runs under n and mentions v, but whose text is elsewhere.
func (a *Analysis) calleeUsing(n *ast.Node, v *ast.Var) string {
	if a.Code.File.CPlusPlus && n.MentionsFromOutside(v) {
		return "an accessor, a lambda or a default value"
	}
	if v.Lasting() {
		for _, fn := range a.Code.Callees(n) {
			if fn.Def.Mentions(v) {
				return fn.Name
			}
		}
	}
	return ""
}
