package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// findFlows maps each value to the later values that may be the very same one, carried by a variable.
func (a *Analysis) findFlows() map[*flow.Value][]*flow.Value {
	flows := map[*flow.Value][]*flow.Value{}
	for _, v := range a.Values() {
		for _, source := range a.carriedInto(v) {
			flows[source] = append(flows[source], v)
		}
	}
	return flows
}

func (a *Analysis) carriedInto(v *flow.Value) []*flow.Value {
	switch v.Op {
	case flow.Select:
		return v.Args[1:]
	case flow.ExitValue:
		// After a loop that certainly runs, a variable no longer has the value that it came in with.
		if phi := v.Args[0]; phi.Op == flow.Phi && phi.Loop == v.Loop && len(v.Args) == 1 && alwaysRuns(v.Loop) && !passesThrough(phi.Args[1], phi) {
			return phi.Args[1:]
		}
		return v.Args
	case flow.Phi, flow.Unsure:
		return v.Args
	}
	return nil
}

func alwaysRuns(l *flow.Loop) bool {
	if l.Trips == nil || l.Open {
		return false
	}
	trips, constant := (&flow.Algebra{Resolve: true}).Of(l.Trips).Constant()
	return constant && trips > 0
}

// passesThrough reports whether next may still be phi, on some path through an iteration.
func passesThrough(next, phi *flow.Value) bool {
	seen := map[*flow.Value]bool{}
	var search func(v *flow.Value) bool
	search = func(v *flow.Value) bool {
		if v == phi || seen[v] || !v.VariesIn(phi.Loop) {
			return v == phi
		}
		seen[v] = true
		switch {
		case v.Op == flow.Select:
			return search(v.Args[1]) || search(v.Args[2])
		case v.Op == flow.ExitValue && v.Args[0].Op == flow.Phi && v.Args[0].Loop == v.Loop && len(v.Args) == 1 && alwaysRuns(v.Loop):
			return passesThrough(v.Args[0].Args[1], v.Args[0]) && search(v.Args[0])
		case v.Op == flow.ExitValue || v.Op == flow.Phi && v.Loop != phi.Loop:
			return slices.ContainsFunc(v.Args, search)
		}
		return false
	}
	return search(next)
}

// reachesRead reports whether a value may be read while a variable holds it, not looking past stop.
func (a *Analysis) reachesRead(v *flow.Value, stop func(*flow.Value) bool) bool {
	seen := map[*flow.Value]bool{}
	var search func(v *flow.Value) bool
	search = func(v *flow.Value) bool {
		if seen[v] {
			return false
		}
		seen[v] = true
		return v.Read || slices.ContainsFunc(a.flows()[v], func(next *flow.Value) bool { return !stop(next) && search(next) })
	}
	return search(v)
}

// exposed reports whether an iteration may read what the one before left in a variable.
func (a *Analysis) exposed(phi *flow.Value) bool {
	return a.reachesRead(phi, func(v *flow.Value) bool { return v.Loop == phi.Loop && (v.Op == flow.Phi || v.Op == flow.ExitValue) })
}

// usedAfter reports whether the code after a loop may read what it left in a variable.
func (a *Analysis) usedAfter(phi *flow.Value) bool {
	after := phi.Loop.ExitValues[slices.Index(phi.Loop.Phis, phi)]
	return a.reachesRead(after, func(*flow.Value) bool { return false })
}

// UsedAfter reports whether the code after a loop may read what the loop left in v.
func (a *Analysis) UsedAfter(l *flow.Loop, v *ast.Var) bool {
	phi := l.PhiOf(v)
	return phi != nil && !l.Node.Span.Contains(v.Span) && a.usedAfter(phi)
}

// checkScalars finds a clause for each variable that the loop scope assigns. shared is the loop to be divided.
func (a *Analysis) checkScalars(scope, shared *flow.Loop, v *Verdict) {
	own, _ := ast.Canonical(scope.Node)
	divided, _ := ast.Canonical(shared.Node)
	for _, phi := range scope.Phis {
		variable, line := phi.Var, a.lineOfWrite(scope, phi.Var)
		usedAfter := a.usedAfter(phi)
		if callee := calleeUsing(scope.Node, variable); callee != "" {
			v.refuse("the global %s, written on line %d, is used by %s, which would not see a thread's own copy", variable.Name, line, callee)
			continue
		}
		switch isIndex := variable == own.Index || variable == divided.Index; {
		case isIndex && usedAfter:
			v.LastPrivate = append(v.LastPrivate, variable)
		case variable == divided.Index, isIndex && own.Declares:
		case isIndex, !a.exposed(phi) && !usedAfter:
			v.Private = append(v.Private, variable)
		case !a.exposed(phi) && !passesThrough(phi.Args[1], phi):
			v.LastPrivate = append(v.LastPrivate, variable)
		case !a.exposed(phi):
			v.refuse("%s is set on line %d in only some iterations, and used after the loop", variable.Name, line)
		default:
			a.checkCarried(phi, line, scope == shared, v)
		}
	}
}

func (a *Analysis) checkCarried(phi *flow.Value, line int, inPlace bool, v *Verdict) {
	variable := phi.Var
	if op := a.reductionOf(phi); op != "" {
		v.Reductions = append(v.Reductions, Reduction{op, variable})
		if phi.Type.Class == flow.Real && (op == "+" || op == "*") {
			v.Reorders = append(v.Reorders, variable.Name)
		}
		return
	}
	if phi.Step != nil && inPlace {
		step, constant := (&flow.Algebra{Resolve: true}).Of(phi.Step).Constant()
		unit, sized := int64(1), true
		if variable.Type.Kind == ast.Pointer {
			unit, sized = variable.Type.Elem.Size()
		}
		// A variable that only the header declares cannot be named in a clause; such a header is refused anyway.
		if constant && sized && unit > 0 && step != 0 && step%unit == 0 && variable.Type.Kind != ast.Unknown {
			v.Linear = append(v.Linear, Linear{variable, step / unit})
			return
		}
	}
	v.refuse("%s, written on line %d, carries a value into the next iteration and is not a plain reduction", variable.Name, line)
}

func (a *Analysis) lineOfWrite(l *flow.Loop, v *ast.Var) int {
	first, _ := slices.BinarySearchFunc(a.Writes, l.Order, func(w flow.Write, order int) int { return w.Order - order })
	for _, w := range a.Writes[first:] {
		if w.Var == v && l.Encloses(w.Loop) {
			return w.Line()
		}
	}
	return l.Line()
}

// calleeUsing names a function, called under n, that mentions the global v.
func calleeUsing(n *ast.Node, v *ast.Var) string {
	if v.Lasting() {
		for _, fn := range ast.Callees(n) {
			if fn.Def.Mentions(v) {
				return fn.Name
			}
		}
	}
	return ""
}

// chain follows a variable from the start of an iteration to its end.
type chain struct {
	phi *flow.Value
	op  string
	// tainted holds the values that depend on phi, and links those that the variable passes through.
	tainted, links map[*flow.Value]bool
}

var reductionOps = map[flow.Op]string{
	flow.Add: "+", flow.Sub: "+", flow.Mul: "*", flow.BitAnd: "&", flow.BitOr: "|", flow.BitXor: "^",
	flow.Min: "min", flow.Max: "max", flow.And: "&&", flow.Or: "||",
}

// reductionOf returns the operator if a loop only combines values into a variable, and uses it for nothing else.
func (a *Analysis) reductionOf(phi *flow.Value) string {
	c := chain{phi: phi, tainted: a.dependents(phi), links: map[*flow.Value]bool{phi: true}}
	if phi.Type.Class == flow.Address || !c.follow(phi.Args[1]) || c.op == "" || a.escapes(&c) {
		return ""
	}
	if phi.Type.Class == flow.Truth && (c.op == "+" || c.op == "^") {
		return ""
	}
	return c.op
}

// dependents finds the values of phi's loop that depend on it.
func (a *Analysis) dependents(phi *flow.Value) map[*flow.Value]bool {
	tainted := map[*flow.Value]bool{phi: true}

	for changed := true; changed; {
		changed = false
		for id := phi.ID + 1; id < phi.Loop.EndID; id++ {
			v := a.Value(id)
			if !tainted[v] && (v.Op != flow.Phi || v.Loop != phi.Loop) && slices.ContainsFunc(v.Args, func(arg *flow.Value) bool { return tainted[arg] }) {
				tainted[v], changed = true, true
			}
		}
	}
	return tainted
}

func (c *chain) follow(v *flow.Value) bool {
	if c.links[v] || !c.tainted[v] {
		return c.links[v]
	}
	c.links[v] = true
	op := reductionOps[v.Op]
	if v.Op == flow.Math && (v.Library.Stem == "fmin" || v.Library.Stem == "fmax") && len(v.Args) == 2 {
		op = v.Library.Stem[1:]
	}
	switch {
	case v.Op == flow.Select:
		return !c.tainted[v.Args[0]] && c.follow(v.Args[1]) && c.follow(v.Args[2])
	case v.Op == flow.ExitValue || v.Op == flow.Phi:
		return !slices.ContainsFunc(v.Args, func(arg *flow.Value) bool { return !c.follow(arg) })
	case v.Op == flow.Convert:
		// Truncating a real, or an integer that is then compared, does not commute with combining.
		from, to := v.Args[0].Type, v.Type
		return c.follow(v.Args[0]) && (from.Class == flow.Real) == (to.Class == flow.Real) &&
			(c.op != "min" && c.op != "max" || to.Class == flow.Real || from == to)
	case v.Op == flow.Not && v.Args[0].Op == flow.Not:
		return c.follow(v.Args[0].Args[0])
	case op == "" || c.op != "" && c.op != op:
		return false
	}
	c.op = op
	left, right := v.Args[0], v.Args[1]
	if c.tainted[right] && v.Op != flow.Sub {
		left, right = right, left
	}
	if (op == "&&" || op == "||") && left.Op == flow.Not && left.Args[0].Op == flow.Equal && left.Args[0].Args[1].Is(0) {
		left = left.Args[0].Args[0]
	}
	return !c.tainted[right] && c.follow(left) && ((op != "min" && op != "max") || v.Type.Class == flow.Real || v.Type == c.phi.Type)
}

// escapes reports whether a partial total can affect anything but the final one.
func (a *Analysis) escapes(c *chain) bool {
	l := c.phi.Loop
	for _, access := range l.Accesses {
		if c.tainted[access.Address] || c.tainted[access.Bytes] || access.Store && (c.tainted[access.Value] || c.tainted[access.Guard]) {
			return true
		}
		// In "ok = ok && p[i]", skipping the load may be what keeps it in bounds.
		if !access.Store && c.tainted[access.Guard] && access.Value.When == access.Guard && c.op != "&&" && c.op != "||" {
			return true
		}
	}
	for inner := range l.All() {
		if c.tainted[inner.Cond] || inner != l && c.tainted[inner.Guard] || slices.ContainsFunc(inner.Exits, func(e flow.Exit) bool { return c.tainted[e.Guard] }) {
			return true
		}
	}
	for _, call := range l.Calls {
		if call.Library != nil && slices.ContainsFunc(call.Args, func(arg *flow.Value) bool { return c.tainted[arg] }) {
			return true
		}
	}
	return slices.ContainsFunc(l.Phis, func(other *flow.Value) bool {
		return other != c.phi && c.tainted[other.Args[1]] && (a.exposed(other) || a.usedAfter(other))
	})
}
