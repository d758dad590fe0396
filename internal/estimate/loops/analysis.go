package loops

import (
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// Analysis is what can be said of a program before its sizes are known. It is safe for concurrent use.
type Analysis struct {
	*flow.Program
	// natures and steering go by value ID. steering marks the values on which trips, branches or addresses depend.
	natures  []nature
	steering []bool
	// Sizes lists the inputs and named constants on which trips depend; Used, the names on which addresses or directives do too.
	Sizes []*flow.Value
	Used  map[string]bool

	// blind holds the loops whose bounds are read from memory, with the array of row offsets if they are rows.
	blind map[*flow.Loop]*flow.Value
	// indices holds the arrays whose elements are used as subscripts.
	indices map[*flow.Value]*flow.Access
	census  func() *census
}

// nature says where a value comes from.
type nature uint8

const (
	fromData nature = 1 << iota
	// fromState marks data that the program itself writes, or that unseen code returns, which samples do not represent.
	fromState
	fromSubscripts // integers read from memory
	hashed
	irregular   // anything but sums and products of indices and sizes
	carried     // a variable that a loop updates, other than an induction
	fromDefault // an input that nobody gave; known only once sizes are bound
)

// Analyse prepares a program for counting and costing.
func Analyse(p *flow.Program) *Analysis {
	a := &Analysis{Program: p, natures: make([]nature, p.Size()), steering: make([]bool, p.Size()), Used: map[string]bool{},
		blind: map[*flow.Loop]*flow.Value{}, indices: map[*flow.Value]*flow.Access{}}
	a.findSteering()
	a.findNatures()
	a.findIndirection()
	a.census = sync.OnceValue(a.takeCensus)
	return a
}

// sources lists the values from which v is computed.
func sources(v *flow.Value) []*flow.Value {
	switch {
	case v.Op == flow.Phi && v.Step != nil:
		return []*flow.Value{v.Args[0], v.Step}
	case v.Op == flow.ExitValue && v.Closed != nil:
		return []*flow.Value{v.Closed}
	case v.Op == flow.ExitValue || v.Op == flow.ExitCount || v.Op == flow.Escaped:
		return append(controls(v.Loop), v.Args...)
	}
	return v.Args
}

// controls lists the values that decide how long a loop runs.
func controls(l *flow.Loop) []*flow.Value {
	var list []*flow.Value
	if l.Stated != nil {
		return append(list, l.Stated)
	}
	if l.Trips != nil {
		list = append(list, l.Trips)
	}
	if l.Open {
		list = append(list, l.Cond)
	}
	for _, exit := range l.Exits {
		list = append(list, exit.Guard)
	}
	return list
}

func (a *Analysis) findSteering() {
	var sizing, naming bool
	var mark func(v *flow.Value)
	mark = func(v *flow.Value) {
		if v == nil || a.steering[v.ID] {
			return
		}
		a.steering[v.ID] = true
		if IsLeaf(v) || v.Op == flow.Named {
			a.Used[v.Name] = a.Used[v.Name] || naming
			if sizing {
				a.Sizes = append(a.Sizes, v)
			}
		}
		for _, source := range sources(v) {
			mark(source)
		}
	}
	sizing, naming = true, true
	for _, l := range a.Loops[1:] {
		if l.Stated != nil {
			mark(l.Stated)
		} else if l.Trips != nil {
			mark(l.Trips)
		}
	}
	for _, l := range a.Loops[1:] {
		for _, v := range controls(l) {
			mark(v)
		}
	}
	for _, v := range a.routineSizes() {
		mark(v)
	}
	sizing = false
	for _, c := range a.Constructs {
		for _, name := range [...]string{"num_threads", "num_teams", "thread_limit", "schedule"} {
			mark(c.Clauses[name])
		}
	}
	for _, access := range a.Accesses {
		mark(access.Address)
		mark(access.Bytes)
	}
	naming = false
	for _, l := range a.Loops {
		mark(l.Guard)
		for _, branch := range l.Branches {
			mark(branch.Cond)
		}
	}
}

func (a *Analysis) findNatures() {
	var written alias.Gatherer
	seen := map[*flow.Value]bool{}
	for _, access := range a.Accesses {
		if root := access.Address.Root(); access.Store && !seen[root] {
			seen[root] = true
			written.Add(a.Places(access.Address)...)
		}
	}
	stored := alias.IndexOf(written.Set)
	for _, v := range a.Values() {
		a.natures[v.ID] = ownNature(v)
		if v.Op == flow.Load && !IsLeaf(v) && stored.Overlaps(a.Places(v.Args[0])) {
			a.natures[v.ID] |= fromState
		}
	}
	// A Phi's next value comes later, so natures spread until they settle.
	for changed := true; changed; {
		changed = false
		for _, v := range a.Values() {
			n := a.natures[v.ID]
			for _, source := range sources(v) {
				n |= a.natures[source.ID]
			}
			if v.Varies == 0 && v.Op != flow.ExitValue {
				n &^= irregular | carried | hashed
			}
			if n != a.natures[v.ID] {
				a.natures[v.ID], changed = n, true
			}
		}
	}
}

func ownNature(v *flow.Value) nature {
	switch v.Op {
	case flow.Const, flow.Named, flow.Unsure, flow.Object, flow.Counter, flow.Offset, flow.Member, flow.Add, flow.Sub, flow.Neg:
		return 0
	case flow.Mul, flow.Shl:
		for _, arg := range v.Args {
			if c, constant := arg.Constant(); constant && max(c, -c) > 1<<14 && v.Type.Unsigned {
				return hashed | irregular
			}
		}
		return 0
	case flow.Convert:
		if v.AssumedLossless() {
			return 0
		}
	case flow.Input:
		if v.Varies == 0 {
			return 0
		}
		return fromData | fromState | irregular
	case flow.Load:
		if root := v.Args[0].Root(); IsLeaf(v) || v.Varies == 0 && v.Type.Class == flow.Address {
			return 0
		} else if root.Var != nil && root.Op == flow.Object && root.Var.Fixed() {
			return irregular
		} else if v.Type.Class != flow.Real {
			return fromData | fromSubscripts | irregular
		}
		return fromData | irregular
	case flow.Phi:
		if v.Step != nil {
			return 0
		}
		return carried | irregular
	case flow.ExitValue:
		if v.Closed != nil {
			return 0
		}
	case flow.BitXor:
		if v.Type.Unsigned {
			return hashed | irregular
		}
	}
	return irregular
}

// findIndirection finds the arrays that hold loop bounds and subscripts.
func (a *Analysis) findIndirection() {
	algebra := flow.Algebra{ExpandFrom: 1}
	loadsIn := func(v *flow.Value) (loads []*flow.Value, total int64) {
		if a.natures[v.ID]&fromSubscripts == 0 {
			return nil, 0
		}
		for _, term := range algebra.Of(v) {
			for _, atom := range term.Mono[:term.Mono.Degree()] {
				if load := a.Value(int32(atom)); load.Op == flow.Load && load.Type.Class == flow.Integer && a.natures[load.ID]&fromData != 0 {
					loads, total = append(loads, load), total+term.Coef
				}
			}
		}
		return loads, total
	}
	offsets := map[*flow.Value]bool{}
	for _, l := range a.Loops[1:] {
		for _, limit := range l.Limits {
			loads, total := loadsIn(limit.Gap)
			if len(loads) == 2 && total == 0 && loads[0].Args[0].Root() == loads[1].Args[0].Root() {
				a.blind[l] = loads[0]
				offsets[loads[0].Args[0].Root()] = true
			} else if len(loads) > 0 && a.blind[l] == nil {
				a.blind[l] = nil
			}
		}
	}
	for _, access := range a.Accesses {
		loads, _ := loadsIn(access.Address)
		for _, load := range loads {
			if root := load.Args[0].Root(); !offsets[root] && a.indices[root] == nil {
				a.indices[root] = access
			}
		}
	}
}

// varying reports whether an atom of the program's algebra changes in some loop.
func (a *Analysis) varying(atom poly.Atom) bool { return a.Value(int32(atom)).Varies != 0 }
