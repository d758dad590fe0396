package ast

import "slices"

// Header is a for loop's header in OpenMP's canonical form.
type Header struct {
	Index *Var
	Start *Node
	Bound *Node
	// Amount is added in each iteration, or subtracted if Down is set.
	Amount *Node
	Down   bool
	// Op compares the index, on its left, with Bound.
	Op string
	// Declares is set when the header declares the index.
	Declares bool
}

// Range names the variables that a loop over a range sets once, before its index.
const Range = "the range"

var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}

// Canonical reads a loop's header, or says why no directive can precede it.
func Canonical(loop *Node) (Header, string) {
	var h Header
	if loop.Kind != For {
		return h, "OpenMP shares out only for loops"
	}
	switch init := loop.Init(); {
	case init.Kind == DeclList && (len(init.Kids) == 1 || init.Body().Var.Unnamed && init.Kids[0].Var.Name == Range) && init.Body().Kids[0].Kind != Empty:
		h.Index, h.Start, h.Declares = init.Body().Var, init.Body().Kids[0], true
	case init.Kind == Assign && init.Op == "" && init.Kids[0].Kind == Name:
		h.Index, h.Start = init.Kids[0].Var, init.Kids[1]
	default:
		return h, "the header does not start by setting one index"
	}
	if kind := h.Index.Type.Kind; kind != Int && kind != Pointer && kind != Unknown {
		return h, "the index " + h.Index.Name + " is neither an integer nor a pointer"
	}
	switch cond := loop.Cond(); {
	case cond.Kind == Binary && mirrored[cond.Op] != "" && cond.Kids[0].Is(h.Index):
		h.Op, h.Bound = cond.Op, cond.Kids[1]
	case cond.Kind == Binary && mirrored[cond.Op] != "" && cond.Kids[1].Is(h.Index):
		h.Op, h.Bound = mirrored[cond.Op], cond.Kids[0]
	default:
		return h, "the condition is not one comparison of " + h.Index.Name + " with a bound"
	}
	amount := stepAmount(loop.Step(), h.Index)
	if amount == nil {
		return h, "the header does not add a fixed amount to " + h.Index.Name
	}
	step := loop.Step()
	h.Amount, h.Down = amount, step.Op == "-" || step.Op == "" && step.Kids[1].Op == "-"
	if size, _ := Constant(amount); h.Op == "!=" && size != 1 && size != -1 {
		return h, "a loop that ends on != must step by one"
	}
	for _, part := range []*Node{h.Start, h.Bound, amount} {
		if part.Mentions(h.Index) || part.Any(func(n *Node) bool { return n.Target() != nil || n.Kind == Comma || n.Kind == StmtExpr }) {
			return h, "the bounds or step of " + h.Index.Name + " change something or use the index"
		}
		if part.Type.Kind == Float {
			return h, "the bounds and step of " + h.Index.Name + " are not all integers"
		}
	}
	return h, ""
}

// OnlyAsIndex reports whether the code under a node uses a variable only within loops that start by setting it.
func (n *Node) OnlyAsIndex(v *Var) bool {
	if h, why := Canonical(n); why == "" && h.Index == v {
		return true
	}
	return !n.Is(v) && !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !kid.OnlyAsIndex(v) })
}

func stepAmount(step *Node, index *Var) *Node {
	if !step.Target().Is(index) {
		return nil
	}
	if step.Kind != Assign {
		return one
	}
	switch value := step.Kids[1]; {
	case step.Op == "+" || step.Op == "-":
		return value
	case step.Op != "" || value.Kind != Binary:
	case (value.Op == "+" || value.Op == "-") && value.Kids[0].Is(index):
		return value.Kids[1]
	case value.Op == "+" && value.Kids[1].Is(index):
		return value.Kids[0]
	}
	return nil
}

// TestsDisjointness reports whether an expression says that one array ends before another starts, or the other way round.
func (n *Node) TestsDisjointness() bool {
	precedes := func(test *Node) bool {
		return test.Kind == Binary && test.Op == "<=" && test.Kids[0].Type.Indexable() && test.Kids[0].Base() != nil
	}
	if n.Kind != Binary || n.Op != "||" || !precedes(n.Kids[0]) || !precedes(n.Kids[1]) {
		return false
	}
	first, second := n.Kids[0].Kids, n.Kids[1].Kids
	return first[0].Base() == second[1].Base() && first[1].Base() == second[0].Base()
}

var one = NewInt(1)
