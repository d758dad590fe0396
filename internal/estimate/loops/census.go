package loops

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// census lists the operations that survive an optimising compiler, each in the loop to which it can be hoisted.
type census struct {
	// uses, fused and jumps go by value ID.
	uses       []int32
	operations []operation
	// fused holds the multiplications that an addition absorbs.
	fused []bool
	// accesses leaves out repeated and hoisted loads, and those that an earlier store supplies.
	accesses []*flow.Access
	// registers holds the accesses to fixed elements of local arrays, which a compiler turns into variables.
	registers []*flow.Access
	// jumps holds the conditions that guard something which cannot be computed regardless.
	jumps []bool
	// selects counts the values that each condition chooses between.
	selects map[*flow.Value]int
	arrays  map[*flow.Value]int
	roots   []*flow.Value
}

type operation struct {
	op    cost.Op
	width int
	loop  *flow.Loop
	when  *flow.Value // nil once hoisted
}

// arrayOf numbers the arrays in order of first use; -1 for a root that is never accessed.
func (c *census) arrayOf(root *flow.Value) int {
	if index, found := c.arrays[root]; found {
		return index
	}
	return -1
}

func (a *Analysis) takeCensus() *census {
	c := &census{uses: make([]int32, a.Size()), fused: make([]bool, a.Size()), jumps: make([]bool, a.Size()),
		selects: map[*flow.Value]int{}, arrays: map[*flow.Value]int{}}
	a.markUses(c)
	for _, v := range a.Values() {
		if c.uses[v.ID] > 0 && !a.toolchainOf(v).Unfused && (v.Op == flow.Add || v.Op == flow.Sub) && v.Type.Class == flow.Real {
			if i := slices.IndexFunc(v.Args, func(arg *flow.Value) bool {
				return arg.Op == flow.Mul && c.uses[arg.ID] == 1 && arg.Level() == v.Level()
			}); i >= 0 {
				c.fused[v.Args[i].ID] = true
			}
		}
	}
	divided, angles := map[[2]*flow.Value]bool{}, map[*flow.Value]bool{}
	for _, v := range a.Values() {
		op, counted := a.classify(v, c)
		if !counted || c.uses[v.ID] == 0 || c.fused[v.ID] {
			continue
		}
		// One division gives both the quotient and the remainder.
		if op == cost.IntDivide || op == cost.ConstDivide {
			if pair := [2]*flow.Value(v.Args); divided[pair] {
				op = cost.Integer
			} else {
				divided[pair] = true
			}
		}
		// GCC makes one scalar call for a sine and a cosine, which takes a little longer than either.
		if op == cost.Trig && a.toolchainOf(v).GCC {
			if angles[v.Args[0]] {
				op = cost.RoundCall
			}
			angles[v.Args[0]] = true
		}
		if op == cost.Select {
			test, _ := withoutNot(v.Args[0])
			c.selects[test]++
		}
		o := operation{op: op, loop: v.Loop, when: v.When}
		if v.Type.Bytes > 4 || len(v.Args) > 0 && v.Args[0].Type.Bytes > 4 {
			o.width = 1
		}
		// A call that may set errno stays where it is.
		for o.loop.Depth > v.Level() && (op < cost.Exp && op != cost.Sqrt || a.toolchainOf(v).NoErrno) {
			o.loop, o.when = o.loop.Parent(), nil
		}
		c.operations = append(c.operations, o)
		if op >= cost.Divide {
			c.markJump(o.when)
		}
	}
	for _, call := range a.Calls {
		if call.Library != nil && call.Library.Draws() {
			// A generator takes about as long as two rounding calls, and one more for hidden state.
			for range 2 + ast.Truth(call.Library.StateBytes() == 0) {
				c.operations = append(c.operations, operation{op: cost.RoundCall, loop: call.Loop, when: call.Guard})
			}
			c.markJump(call.Guard)
		} else if call.Hazard != "" && call.Args != nil && !asksAboutThreads(call) || scansText(call) || call.Library != nil && call.Library.Effect == libc.Allocates {
			c.operations = append(c.operations, operation{op: cost.Call, loop: call.Loop, when: call.Guard})
			c.markJump(call.Guard)
		}
	}
	a.listAccesses(c)
	for _, l := range a.Loops[1:] {
		c.markJump(l.Guard)
		for _, exit := range l.Exits {
			c.markJump(exit.Guard)
		}
	}
	return c
}

// toolchainOf gives the flags under which a value is computed. Those of the host say nothing of a GPU's instructions.
func (a *Analysis) toolchainOf(v *flow.Value) toolchain.Toolchain {
	t := a.Code.Toolchain
	if t.Unfused && v.Loop != nil && v.Loop.Construct.Within((*ast.Directive).Offloads) != nil {
		t.Unfused = false
	}
	return t
}

// asksAboutThreads reports a call that a compiler makes once, before the loop.
func asksAboutThreads(call *flow.Call) bool {
	return call.Library != nil && (call.Library.Effect == libc.ThreadNumber || call.Library.Effect == libc.ThreadCount)
}

func (c *census) markJump(guard *flow.Value) {
	if guard == nil || c.jumps[guard.ID] {
		return
	}
	c.jumps[guard.ID] = true
	if guard.Op == flow.And || guard.Op == flow.Or || guard.Op == flow.Not {
		for _, arg := range guard.Args {
			c.markJump(arg)
		}
	}
}

func (a *Analysis) markUses(c *census) {
	var use func(v *flow.Value)
	use = func(v *flow.Value) {
		c.uses[v.ID]++
		if c.uses[v.ID] == 1 {
			for _, arg := range v.Args {
				use(arg)
			}
		}
	}
	for _, access := range a.Accesses {
		if access.Store {
			use(access.Address)
			use(access.Value)
			use(access.Guard)
		}
	}
	for _, call := range a.Calls {
		for _, arg := range call.Args {
			if call.Hazard != "" || scansText(call) {
				use(arg)
			}
		}
	}
	for _, l := range a.Loops[1:] {
		use(l.Cond)
		use(l.Guard)
		for _, exit := range l.Exits {
			use(exit.Guard)
		}
		// What an outermost loop leaves in its variables may be used by code that is not part of this program.
		for i, after := range l.ExitValues {
			if l.Depth == 1 && isReadIn(l, l.Phis[i]) {
				use(after)
			}
		}
	}
	for _, result := range a.Results {
		use(result)
	}
}

// isReadIn reports whether a nest uses the value that a variable carries, as a total does that only its inner loop adds to.
func isReadIn(l *flow.Loop, phi *flow.Value) bool {
	for inner := range l.All() {
		if own := inner.PhiOf(phi.Var); own != nil && own.Read && own.Step == nil {
			return true
		}
	}
	return phi.Read
}

func (a *Analysis) listAccesses(c *census) {
	loaded, stores := map[*flow.Value]bool{}, unlikeStores(a.Accesses)
	for i, access := range a.Accesses {
		if access.Scans {
			continue // the routine's price has it
		}
		root := access.Address.Root()
		if v := access.Value; !access.Store && v.Op != flow.Input {
			if v.Op != flow.Load || v.Args[0] != access.Address || loaded[v] || c.uses[v.ID] == 0 || isHoistedMember(access, stores) {
				continue
			}
			loaded[v] = true
			copied := *access
			access = &copied
			if v.Loop == access.Loop {
				access.Guard = v.When
			}
		}
		if root.Op == flow.Object && root.Var != nil && !root.Var.Lasting() && access.Address.Varies == 0 {
			c.registers = append(c.registers, access)
			continue
		} else if access.Store && overwritten(access, a.Accesses[i+1:]) {
			continue
		}
		c.accesses = append(c.accesses, access)
		c.markJump(access.Guard)
		if _, found := c.arrays[root]; !found {
			c.arrays[root] = c.numberArray(root)
		}
	}
}

// unlikeStores lists one store for each loop, array and type.
func unlikeStores(accesses []*flow.Access) (stores []*flow.Access) {
	type kind struct {
		loop *flow.Loop
		root *flow.Value
		flow.Type
	}
	seen := map[kind]bool{}
	for _, access := range accesses {
		if k := (kind{access.Loop, access.Address.Root(), access.Value.Type}); access.Store && !seen[k] {
			seen[k], stores = true, append(stores, access)
		}
	}
	return stores
}

// isHoistedMember reports a load that a compiler makes once, before the loops, as of a container's size or a matrix's pointer.
func isHoistedMember(load *flow.Access, stores []*flow.Access) bool {
	if load.Node.Kind != ast.Member || load.Address.Varies != 0 || load.Value.Varies != 0 || load.Address.Root().Op == flow.Object {
		return false
	}
	return !slices.ContainsFunc(stores, func(store *flow.Access) bool { return store.Loop == load.Loop && compilerMayAlias(store, load) })
}

// numberArray gives pointers that are only ever one array that array's number.
func (c *census) numberArray(root *flow.Value) int {
	if origins := root.Origins(); len(origins) > 0 {
		root = origins[0]
	}
	index := slices.IndexFunc(c.roots, func(other *flow.Value) bool {
		return other == root || root.Op == flow.Load && other.Op == flow.Load && root.Label() == other.Label()
	})
	if index < 0 {
		index, c.roots = len(c.roots), append(c.roots, root)
	}
	return index
}

// overwritten reports whether the very next store goes to the same address, which makes this one dead.
func overwritten(store *flow.Access, later []*flow.Access) bool {
	for _, next := range later {
		if next.Loop != store.Loop || !next.Store && next.Value.Op == flow.Load && next.Address.Root().Op != flow.Object {
			return false
		} else if next.Store {
			return next.Address == store.Address && next.Guard == store.Guard
		}
	}
	return false
}

// classify says what kind of instruction a value costs, if any.
func (a *Analysis) classify(v *flow.Value, c *census) (cost.Op, bool) {
	if v.Op < flow.Convert || v.Op == flow.Not || v.Op == flow.And || v.Op == flow.Or {
		return 0, false
	}
	onReals := len(v.Args) > 0 && v.Args[len(v.Args)-1].Type.Class == flow.Real
	switch {
	case v.Op == flow.Math && v.Library.Operand == nil:
		return cost.IntMultiply, true
	case v.Op == flow.Math && v.Library.Stem == "pow" && v.Args[len(v.Args)-1].Op == flow.Const && v.Args[len(v.Args)-1].Float() == 2:
		return cost.Multiply, true
	case v.Op == flow.Math:
		return cost.OpOf(v.Library.Stem), true
	case v.Op == flow.Select:
		return cost.Select, true
	case v.Op == flow.Convert:
		if onReals || v.Type.Class == flow.Real {
			return cost.Convert, true
		}
		return cost.Index, a.natures[v.ID]&irregular != 0
	case onReals:
		return a.realOp(v, c), true
	case a.natures[v.ID]&irregular == 0:
		return cost.Index, true
	case v.Op == flow.Div || v.Op == flow.Rem:
		if divisor, constant := v.Args[1].Constant(); !constant {
			return cost.IntDivide, true
		} else if divisor&(divisor-1) != 0 {
			return cost.ConstDivide, true
		}
	case v.Op == flow.Mul:
		return cost.IntMultiply, true
	}
	return cost.Integer, true
}

func (a *Analysis) realOp(v *flow.Value, c *census) cost.Op {
	switch v.Op {
	case flow.Add, flow.Sub:
		if c.fused[v.Args[0].ID] || c.fused[v.Args[1].ID] {
			return cost.MultiplyAdd
		}
		return cost.Add
	case flow.Mul:
		return cost.Multiply
	case flow.Div:
		// Dividing by a power of two is multiplying by its exact inverse. Fast-math takes any inverse that a loop can share.
		if divisor := v.Args[1]; divisor.Op == flow.Const && divisor.Bits<<12 == 0 || a.toolchainOf(v).Reciprocals && divisor.Level() < v.Level() {
			return cost.Multiply
		}
		return cost.Divide
	}
	return cost.Compare
}
