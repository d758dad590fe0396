package parser

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// tidy finishes the trees once all are made, since an accessor may take away an address that its caller seemed to take.
func (x *lowering) tidy() {
	roots := slices.Clone(x.file.Globals)
	for _, f := range x.lowered {
		x.passCapturesDirectly(f.tree.Def)
		roots = append(roots, f.tree.Def)
		f.tree.Enclosed = f.closure != nil && f.closure.inLoop
	}
	onlyRead := map[*ast.Var]bool{}
	for _, f := range x.lowered {
		passCopies(f.tree.Def, onlyRead)
	}
	for _, root := range roots {
		revise(root, x.finished)
		noteUses(root)
	}
	for _, c := range x.allClasses {
		c.layout.Constructed = c.layout.Complete && (c.isLambda || x.constructs(c.typ) || x.copiesByCode(c.typ) || x.destroyed(c.typ) != "" || !x.isAggregate(c))
	}
}

// revise changes a tree in place, from the leaves up. Its statements stay the nodes that they are.
func revise(n *ast.Node, change func(*ast.Node) *ast.Node) *ast.Node {
	for i, kid := range n.Kids {
		revised := revise(kid, change)
		if i == 0 && n.Target() != nil {
			revised = assignable(revised)
		}
		if revised != kid && (n.Kind == ast.Block || n.Kind == ast.If || n.IsLoop()) {
			revised.Span, revised.Buried = kid.Span, kid.Buried
		}
		n.Kids[i] = revised
	}
	if n.Kind == ast.Decl && n.Kids[0].Kind != ast.Empty {
		n.Var.Init = n.Kids[0]
	}
	return change(n)
}

// passCapturesDirectly has the calls of a lambda in a variable use what it captured, and drops the variable if nothing else needs it.
func (x *lowering) passCapturesDirectly(def *ast.Node) {
	if !def.Any(func(n *ast.Node) bool { return n.Kind == ast.Decl && x.closures[n.Var] != nil }) {
		return
	}
	changes := map[*ast.Var]bool{}
	for n := range def.All() {
		if (n.Target() != nil || n.Kind == ast.AddrOf || n.Kind == ast.Unread) && len(n.Kids) > 0 {
			for _, kid := range n.Kids {
				changes[kid.Var] = changes[kid.Var] || kid == n.Kids[0] || n.Kind == ast.Unread
			}
		}
	}
	revise(def, func(n *ast.Node) *ast.Node {
		if n.Kind != ast.Member || n.Kids[0].Kind != ast.Name || x.closures[n.Kids[0].Var] == nil {
			return simplified(n)
		}
		c := x.closures[n.Kids[0].Var]
		one := c.captures[slices.Index(c.layout.Fields, n.Field)]
		source := one.value
		if source.Kind == ast.AddrOf && !one.isCopy() {
			source = source.Kids[0]
		}
		steady := source.Kind == ast.Name && !source.Var.Lasting() &&
			(!one.isCopy() || !c.mutable && !changes[source.Var] && !source.Type.Aggregate() && !x.file.HiddenNames[source.Var.Name])
		if !steady {
			return n
		}
		return moved(clone(one.value), n.Span)
	})
	for n := range def.All() {
		if n.Kind == ast.Decl && x.closures[n.Var] != nil && isPure(n.Kids[0]) && !def.Mentions(n.Var) {
			n.Kids[0], n.Var.Init = ast.Nothing, nil
		}
	}
}

// passCopies passes a copy of a scalar variable to a function that only reads it, so that the variable need not be in memory.
func passCopies(def *ast.Node, onlyRead map[*ast.Var]bool) {
	lent, kept := map[*ast.Node]bool{}, map[*ast.Var]bool{}
	for n := range def.All() {
		if n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil && len(n.Kids) == len(n.Func.Params) {
			for i, arg := range n.Kids {
				lent[arg] = isScalarAddress(arg) && isOnlyRead(n.Func, i, onlyRead)
			}
		}
		if isScalarAddress(n) && !lent[n] {
			kept[n.Kids[0].Var] = true
		}
	}
	for arg, only := range lent {
		if name := arg.Kids; only && !kept[name[0].Var] && !name[0].Var.AddressTaken {
			name[0] = made(ast.Cast, arg.Span, name[0].Type, name[0])
		}
	}
}

func isScalarAddress(n *ast.Node) bool {
	return n.Kind == ast.AddrOf && n.Kids[0].Kind == ast.Name && !n.Kids[0].Var.Lasting() && !n.Kids[0].Type.Aggregate()
}

// isOnlyRead reports whether a function does nothing with a reference but read what it refers to, or pass it to another such.
func isOnlyRead(fn *ast.Function, i int, known map[*ast.Var]bool) bool {
	param := fn.Params[i]
	if only, asked := known[param]; asked {
		return only
	}
	known[param] = false
	misuses := func(n *ast.Node) bool {
		if target := n.Target(); target != nil && target.Kind == ast.Deref && target.Kids[0].Is(param) {
			return true
		}
		for j, kid := range n.Kids {
			passes := n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil && len(n.Kids) == len(n.Func.Params)
			if kid.Is(param) && n.Kind != ast.Deref && !(passes && isOnlyRead(n.Func, j, known)) {
				return true
			}
			// Code that is not known may take it by reference.
			if kid.Kind == ast.Deref && kid.Kids[0].Is(param) && n.Kind == ast.Call && !passes && libc.Callee(n) == nil && !kid.Type.Const {
				return true
			}
		}
		return false
	}
	known[param] = param.Type.Reference && len(fn.Doubts) == 0 && fn.Doubt == nil && !fn.Def.Any(misuses)
	return known[param]
}

// finished gives each value whose address is taken a variable, and each object that a full expression ends its destructor.
func (x *lowering) finished(n *ast.Node) *ast.Node {
	switch {
	case n.Kind == ast.AddrOf && assignable(n.Kids[0]) != n.Kids[0]:
		v := temporary(unqualified(n.Kids[0].Type), n.Span)
		return after([]*ast.Node{declaration(v, listed(n.Kids[0]))}, made(ast.AddrOf, n.Span, n.Type, madeName(v, n.Span)))
	case n.Kind == ast.Call && n.Type.Kind == ast.Record && x.destroyed(n.Type) != "":
		return after([]*ast.Node{x.destruction(x.destroyed(n.Type), n.Span)}, n)
	case n.Kind == ast.DeclList && n.Kids[0].Var.Name == temporaryName && x.destroyed(n.Kids[0].Type) != "":
		ending := after([]*ast.Node{x.destruction(x.destroyed(n.Kids[0].Type), n.Span)}, madeInt(0, n.Span))
		n.Kids = append(n.Kids, madeDecl(temporary(ast.IntType, n.Span), ending))
	}
	for i, kid := range n.Kids {
		if n.Kind != ast.AddrOf && kid.Kind == ast.Cast && kid.Buried && !kid.Type.Aggregate() && kid.Varying == nil &&
			x.key(unqualified(kid.Type)) == x.key(unqualified(kid.Kids[0].Type)) {
			n.Kids[i] = kid.Kids[0]
		}
	}
	return n
}

func noteUses(root *ast.Node) {
	for n := range root.All() {
		switch {
		case n.Target() != nil && n.Target().Kind == ast.Name:
			n.Target().Var.Writes++
		case n.Kind == ast.AddrOf && n.Kids[0].Kind == ast.Name:
			n.Kids[0].Var.AddressTaken = true
		case n.Kind == ast.Member && n.Op == "." && n.Kids[0].Kind == ast.Name && n.Kids[0].Type.Kind == ast.Unknown:
			n.Kids[0].Var.AddressTaken = true
		}
	}
}

// qualifyHidden adds to the words of hidden text the qualified names that they may stand for.
func (x *lowering) qualifyHidden() {
	hidden, qualified := x.file.HiddenNames, map[string][]string{}
	for _, decl := range x.file.Globals {
		if at := strings.LastIndex(decl.Var.Name, "::"); at >= 0 {
			word := decl.Var.Name[at+len("::"):]
			qualified[word], hidden[decl.Var.Name] = append(qualified[word], decl.Var.Name), hidden[decl.Var.Name] || hidden[word]
		}
	}
	widened := func(words []string) []string {
		for _, word := range words {
			words = append(slices.Clip(words), qualified[word]...)
		}
		return words
	}
	for _, word := range x.ownTemplates {
		if hidden[word] {
			x.file.HiddenTemplate = word
		}
	}
	for _, f := range x.lowered {
		// Code that is not modelled may call a method or an operator without naming it.
		name := f.tree.Name
		hidden[name] = hidden[name] || hidden[f.word] || f.class != nil || strings.HasPrefix(f.word, "operator") || f.tree.Template
		for i, text := range f.tree.Hidden {
			f.tree.Hidden[i].Reads, f.tree.Hidden[i].Writes = widened(text.Reads), widened(text.Writes)
		}
	}
}
