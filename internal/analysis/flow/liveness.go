package flow

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// findFlows maps each value to the later values that may be the very same one, carried by a variable.
func (p *Program) findFlows() map[*Value][]*Value {
	flows := map[*Value][]*Value{}
	for _, v := range p.values {
		for _, source := range carriedInto(v) {
			flows[source] = append(flows[source], v)
		}
	}
	return flows
}

func carriedInto(v *Value) []*Value {
	switch v.Op {
	case Select:
		return v.Args[1:]
	case ExitValue:
		// After a loop that certainly runs, a variable no longer has the value that it came in with.
		if phi := v.lastOfRunningLoop(); phi != nil && !phi.MayKeepValue() {
			return phi.Args[1:]
		}
		return v.Args
	case Phi, Unsure:
		return v.Args
	}
	return nil
}

// lastOfRunningLoop gives the Phi of which an exit value is the last, if its loop runs at least once and has no other way out.
func (v *Value) lastOfRunningLoop() *Value {
	phi, l := v.Args[0], v.Loop
	if phi.Op != Phi || phi.Loop != l || len(v.Args) != 1 || l.Trips == nil || l.Open {
		return nil
	}
	if trips, constant := (&Algebra{Resolve: true}).Of(l.Trips).Constant(); !constant || trips <= 0 {
		return nil
	}
	return phi
}

// MayKeepValue reports whether some path through an iteration leaves a Phi's variable as it was.
func (phi *Value) MayKeepValue() bool {
	withinIteration := func(v *Value) []*Value {
		if !v.VariesIn(phi.Loop) || v.Op == Phi && v.Loop == phi.Loop {
			return nil
		}
		return carriedInto(v)
	}
	return phi.Args[1].Search(withinIteration, func(v *Value) bool { return v == phi })
}

// reachesRead reports whether a value may be read while a variable holds it, not looking past stop.
func (p *Program) reachesRead(v *Value, stop func(*Value) bool) bool {
	later := func(v *Value) []*Value { return slices.DeleteFunc(slices.Clone(p.flows()[v]), stop) }
	return v.Search(later, func(v *Value) bool { return v.Read })
}

// Carried reports whether an iteration may read what the one before left in a Phi's variable.
func (p *Program) Carried(phi *Value) bool {
	return p.reachesRead(phi, func(v *Value) bool { return v.Loop == phi.Loop && (v.Op == Phi || v.Op == ExitValue) })
}

// UsedAfter reports whether the code after a loop may read what the loop left in v.
func (p *Program) UsedAfter(l *Loop, v *ast.Var) bool {
	at := slices.IndexFunc(l.Phis, func(phi *Value) bool { return phi.Var == v })
	if at < 0 {
		return false
	}
	if p.Exact() && p.Exposed(v) && !v.Lasting() {
		return true
	}
	return p.reachesRead(l.ExitValues[at], func(*Value) bool { return false })
}
