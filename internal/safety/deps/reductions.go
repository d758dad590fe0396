package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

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

// chainOf follows a variable if its loop only combines values into it, and uses it for nothing else. Otherwise it returns nil.
func (a *Analysis) chainOf(phi *flow.Value) *chain {
	c := &chain{phi: phi, tainted: a.dependents(phi), links: map[*flow.Value]bool{phi: true}}
	if phi.Type.Class == flow.Address || !c.follow(phi.Args[1]) || c.op == "" || a.escapes(c) {
		return nil
	}
	if phi.Type.Class == flow.Truth && (c.op == "+" || c.op == "^") {
		return nil
	}
	return c
}

// TotalOf gives the operator with which a loop only combines values into a Phi's variable, or "".
func (a *Analysis) TotalOf(phi *flow.Value) string {
	if c := a.chainOf(phi); c != nil {
		return c.op
	}
	return ""
}

// checkReduction notes the ways in which combining each thread's total differs from going through the terms in order.
func (a *Analysis) checkReduction(c *chain, v *Verdict) {
	variable, line := c.phi.Var, c.phi.Loop.Line()
	logical := c.op == "&&" || c.op == "||"
	mayBeReal := c.phi.Type.Class == flow.Real && variable.Type.Kind != ast.Int || variable.Type.Variance == ast.VariesInKind
	switch {
	case !logical && mayBeReal && !c.findsLargestMagnitude():
		v.Conditions = v.Conditions.With(reordered(variable.Name))
	case !a.Exact():
	case variable.Type.Enum || variable.Type.Bytes > 8 && variable.Type.Kind == ast.Int:
		v.refuse("compilers differ on a reduction of the type of %s (line %d)", variable.Name, line)
	case logical && !isTruth(c.phi.Args[0]):
		v.Conditions = v.Conditions.With(blocker("%s is 0 or 1 before line %d, since a reduction would make it so", variable.Name, line))
	}
	if logical && a.Exact() && a.skipsRisks(c) {
		skipped := blocker("the terms of %s under line %d are safe to evaluate even once it is settled", variable.Name, line)
		skipped.Remedy = fmt.Sprintf("combine them with %s=", c.op[1:])
		v.Conditions = v.Conditions.With(skipped)
	}
}

func isTruth(v *flow.Value) bool {
	return v.Type.Class == flow.Truth || v.Is(0) || v.Is(1) || v.Op == flow.Convert && v.Args[0].Type.Class == flow.Truth
}

// skipsRisks reports whether a total, once it is settled, keeps its loop from a load or a division.
func (a *Analysis) skipsRisks(c *chain) bool {
	l := c.phi.Loop
	for id := c.phi.ID; id < l.EndID; id++ {
		if v := a.Value(id); (v.Op == flow.Div || v.Op == flow.Rem) && v.Type.Class == flow.Integer && c.tainted[v.When] {
			return true
		}
	}
	return slices.ContainsFunc(l.Accesses, func(access *flow.Access) bool { return c.tainted[access.Guard] })
}

// findsLargestMagnitude reports whether a real total is a maximum of absolute values that passes over
// NaNs and starts at a number that is not negative. No order of its terms changes a bit of it.
func (c *chain) findsLargestMagnitude() bool {
	start := c.phi.Args[0]
	if c.op != "max" || start.Op != flow.Const || start.Type.Class != flow.Real || start.Bits < 0 {
		return false
	}
	isMagnitude := func(v *flow.Value) bool { return v.Op == flow.Math && v.Library.Stem == "fabs" }
	for v := range c.links {
		switch v.Op {
		case flow.Convert:
			return false
		case flow.Max:
			if !isMagnitude(v.Args[0]) {
				return false
			}
		case flow.Math:
			if !slices.ContainsFunc(v.Args, isMagnitude) {
				return false
			}
		}
	}
	return true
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
	case v.Op == flow.Wrap:
		return c.follow(v.Args[0]) && c.op != "min" && c.op != "max"
	case v.Op == flow.Convert:
		// Dropping some of the total's bits, truncating a real, or converting an integer that is then compared does not commute with combining.
		from, to := v.Args[0].Type, v.Type
		keepsBits := to.Bytes >= c.phi.Type.Bytes || from.Class == flow.Truth
		return keepsBits && c.follow(v.Args[0]) && (from.Class == flow.Real) == (to.Class == flow.Real) &&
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
		return other != c.phi && c.tainted[other.Args[1]] && (a.Carried(other) || a.UsedAfter(l, other.Var))
	})
}
