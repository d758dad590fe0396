package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
)

// Compounds reports whether a total that a verdict reorders feeds its own terms in a later
// iteration of a loop around l. Such a recurrence can amplify the change in rounding without bound.
func (a *Analysis) Compounds(l *flow.Loop, v *Verdict) bool {
	totals := v.Conditions.Totals()
	if len(totals) == 0 {
		return false
	}
	around := l.Path()[:l.Depth-1]
	if !slices.ContainsFunc(around, func(outer *flow.Loop) bool { return !a.Verdict(outer).Independent }) {
		return false
	}
	for i, phi := range l.Phis {
		if slices.Contains(totals, phi.Var.Name) && computedFrom(around[0], phi.Args[1], phi, func(x *flow.Value) bool { return x == l.ExitValues[i] }) {
			return true
		}
	}
	return slices.ContainsFunc(l.Accesses, func(store *flow.Access) bool {
		if !store.Store || store.Value == nil || !slices.Contains(totals, store.Address.Label()) {
			return false
		}
		own := slices.IndexFunc(store.Value.Args, func(x *flow.Value) bool { return x.Op == flow.Load && x.Args[0] == store.Address })
		var running *flow.Value
		if own >= 0 {
			running = store.Value.Args[own]
		}
		return computedFrom(around[0], store.Value, running, func(x *flow.Value) bool { return x.Op == flow.Load && x.Args[0].Root() == store.Address.Root() })
	})
}

// computedFrom follows a value back through the variables and arrays of a loop, but not through except.
func computedFrom(l *flow.Loop, start, except *flow.Value, found func(*flow.Value) bool) bool {
	seen := map[*flow.Value]bool{nil: true, except: true}
	var search func(v *flow.Value) bool
	search = func(v *flow.Value) bool {
		if seen[v] {
			return false
		}
		seen[v] = true
		if found(v) || slices.ContainsFunc(v.Args, search) {
			return true
		}
		return v.Op == flow.Load && slices.ContainsFunc(l.Accesses, func(store *flow.Access) bool {
			return store.Store && store.Address.Root() == v.Args[0].Root() && search(store.Value)
		})
	}
	return search(start)
}
