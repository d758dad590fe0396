package faults

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// findObserved marks the values that reach a result, a call or a test of order.
// Code that only compares a stale copy for equality is most often checking that it is stale.
func (k *checker) findObserved() map[*flow.Value]bool {
	observed := map[*flow.Value]bool{}
	stores := map[*flow.Value][]*flow.Access{}
	for _, access := range k.Accesses {
		if access.Store {
			stores[access.Address.Root()] = append(stores[access.Address.Root()], access)
		}
	}
	var mark func(v *flow.Value)
	mark = func(v *flow.Value) {
		if v == nil || observed[v] || v.Op == flow.Equal {
			return
		}
		observed[v] = true
		for _, arg := range v.Args {
			mark(arg)
		}
		if v.Op == flow.Load {
			for _, store := range stores[v.Args[0].Root()] {
				mark(store.Value)
			}
		}
	}
	for _, result := range k.Results {
		mark(result)
	}
	for _, call := range k.Calls {
		for _, arg := range call.Args {
			if call.Hazard != "" {
				mark(arg)
			}
		}
	}
	for _, l := range k.Loops {
		mark(l.Cond)
		for _, exit := range l.Exits {
			mark(exit.Guard)
		}
	}
	for _, access := range k.Accesses {
		if access.Store && k.outlasts(access) {
			mark(access.Value)
		}
	}
	return observed
}

// outlasts reports whether a store is for the function's caller: to its memory, which this function does not read again.
func (k *checker) outlasts(store *flow.Access) bool {
	root := store.Address.Root()
	if root.Op != flow.Object && (root.Var == nil || root.Var.Storage == ast.Param) {
		return true
	}
	return (root.Var == nil || root.Var.Lasting()) && !slices.ContainsFunc(k.Accesses, func(load *flow.Access) bool {
		return !load.Store && load.Order > store.Order && load.Address.Root() == root
	})
}
