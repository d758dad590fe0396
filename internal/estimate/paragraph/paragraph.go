// Package paragraph builds the syntax-and-flow graph of ParaGraph (arXiv
// 2304.03487), with def-use and call edges besides the paper's eight.
package paragraph

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// EdgeType says what an edge means.
type EdgeType uint8

// The edge types. The first eight are the paper's.
const (
	Child EdgeType = iota
	NextToken
	NextSib
	Ref
	ForExec
	ForNext
	ConTrue
	ConFalse
	DefUse
	Call
	EdgeTypes
)

// EdgeNames names the edge types.
var EdgeNames = [EdgeTypes]string{"Child", "NextToken", "NextSib", "Ref", "ForExec", "ForNext", "ConTrue", "ConFalse", "DefUse", "Call"}

// Edge joins two nodes by index.
type Edge struct {
	From, To int32
	Type     EdgeType
}

// Node is a piece of syntax, a directive or a clause.
type Node struct {
	// Kind, Type and Stride are its features. None depends on how a name is spelled.
	Kind, Type string
	Stride     flow.Stride
	// Syntax is nil for a clause.
	Syntax *ast.Node
	Span   ast.Span
	// Block indexes Graph.Blocks: the node runs as often as that does.
	Block int32
}

// Graph is the graph of a function or a region, with the functions that it calls.
type Graph struct {
	Nodes []Node
	Edges []Edge
	// Blocks lists, for each run of nodes that execute together, the program's visits to it.
	Blocks [][]int32
}

// Options says how much of the syntax to keep.
type Options struct {
	// Compact leaves out what differs only by style: braces round one statement, the
	// parts of a constant or of a path of members, widening casts, declarations without a value, and clauses' lists.
	Compact bool
	// MaxNodes, unless it is 0, is where the graph is cut off.
	MaxNodes int
}

type builder struct {
	Graph
	Options
	visits  map[*ast.Node][]int32
	blocks  map[*ast.Node]int32
	strides map[*ast.Node]flow.Stride

	declarations, writes map[*ast.Var]int32
	// reads holds the uses, since the innermost loop began, that no write in it has come before.
	reads     []int32
	functions map[*ast.Function]int32
	calls     []int32
	lastLeaf  int32
}

// Build makes the graph of some statements, or of a function's definition, of which program is the analysis.
func Build(roots []*ast.Node, program *flow.Program, options Options) *Graph {
	b := &builder{Options: options, visits: map[*ast.Node][]int32{}, blocks: map[*ast.Node]int32{}, strides: map[*ast.Node]flow.Stride{},
		declarations: map[*ast.Var]int32{}, writes: map[*ast.Var]int32{}, functions: map[*ast.Function]int32{}, lastLeaf: -1}
	size := 8 // for clauses
	for range ast.Within(roots...) {
		size++
	}
	b.Nodes, b.Edges = make([]Node, 0, size), make([]Edge, 0, 3*size)
	b.Blocks = [][]int32{nil} // for what never runs
	for i, visit := range program.Visits {
		b.visits[visit.Node] = append(b.visits[visit.Node], int32(i))
	}
	algebra := &flow.Algebra{ExpandFrom: 1, Resolve: true}
	for _, access := range program.Accesses {
		n := access.Node
		if n.Target() != nil {
			n = n.Target()
		}
		if _, known := b.strides[n]; !known {
			b.strides[n], _ = program.StrideAlong(access, access.Loop, algebra)
		}
	}
	for _, root := range roots {
		b.add(root, 0)
	}
	for i := 0; i < len(b.calls); i++ {
		callee := b.Nodes[b.calls[i]].Syntax.Func
		if _, added := b.functions[callee]; !added {
			b.lastLeaf, b.functions[callee] = -1, b.add(callee.Def, 0)
		}
		b.link(b.calls[i], b.functions[callee], Call)
	}
	return &b.Graph
}

func (b *builder) link(from, to int32, t EdgeType) {
	if from >= 0 && to >= 0 {
		b.Edges = append(b.Edges, Edge{from, to, t})
	}
}

func (b *builder) newNode(n Node) int32 {
	b.Nodes = append(b.Nodes, n)
	return int32(len(b.Nodes) - 1)
}

// blockOf is the block that starts at n, or else the one in which n stands.
func (b *builder) blockOf(n *ast.Node, outer int32) int32 {
	visits := b.visits[n]
	if visits == nil {
		return outer
	}
	if _, found := b.blocks[n]; !found {
		b.blocks[n], b.Blocks = int32(len(b.Blocks)), append(b.Blocks, visits)
	}
	return b.blocks[n]
}

// add adds a node and all under it, and returns its index, or -1 if it is left out.
func (b *builder) add(n *ast.Node, block int32) int32 {
	block = b.blockOf(n, block)
	if b.Compact && onlyWraps(n) {
		return b.add(n.Kids[0], block)
	}
	if n.Kind == ast.Empty || b.MaxNodes > 0 && len(b.Nodes) >= b.MaxNodes || b.Compact && declaresOnly(n) {
		return -1
	}
	node := Node{Kind: kindOf(n), Type: typeOf(n.Type), Stride: b.strides[n], Syntax: n, Span: n.Span, Block: block}
	kids := n.Kids
	if _, constant := ast.Constant(n); b.Compact && constant {
		node.Kind, kids = "integer", nil
	} else if name := ownerOf(n); b.Compact && n.Kind == ast.Member && name != nil {
		node.Kind, node.Stride, kids = kindOf(name), b.strides[name], nil
	}
	id, firstRead := b.newNode(node), len(b.reads)
	var children []int32
	if n.Kind == ast.Omp {
		children = b.addDirective(n.Directive, block)
	}
	for i, kid := range kids {
		kidBlock := block
		if n.IsLoop() && i > 0 {
			kidBlock = b.blockOf(n.Body(), block)
		}
		if i == 0 && kid.Kind == ast.Name && n.Kind == ast.Assign && n.Op == "" {
			children = append(children, b.addLeaf(kid, kidBlock))
		} else {
			children = append(children, b.add(kid, kidBlock))
		}
	}
	b.linkControl(n, children)
	b.adopt(id, children)
	b.linkData(n, id, firstRead)
	return id
}

// onlyWraps reports braces round one statement, a list of one declaration, or a cast that widens an integer.
func onlyWraps(n *ast.Node) bool {
	if n.Kind == ast.Cast {
		from := n.Kids[0].Type
		return n.Type.Kind == ast.Int && from.Kind == ast.Int && n.Type.Bytes >= from.Bytes
	}
	return (n.Kind == ast.Block || n.Kind == ast.DeclList) && len(n.Kids) == 1
}

// ownerOf is the name that starts a chain of members such as a->b.c, or nil if something else does.
func ownerOf(n *ast.Node) *ast.Node {
	for n.Kind == ast.Member || n.Kind == ast.Deref {
		n = n.Kids[0]
	}
	if n.Kind != ast.Name {
		return nil
	}
	return n
}

func declaresOnly(n *ast.Node) bool {
	return n.Kind == ast.Decl && n.Kids[0].Kind == ast.Empty && !n.Var.InMemory() ||
		n.Kind == ast.DeclList && !slices.ContainsFunc(n.Kids, func(decl *ast.Node) bool { return !declaresOnly(decl) })
}

// addLeaf adds a name that is only written.
func (b *builder) addLeaf(name *ast.Node, block int32) int32 {
	id := b.newNode(Node{Kind: kindOf(name), Type: typeOf(name.Type), Syntax: name, Span: name.Span, Block: block})
	b.adopt(id, nil)
	b.link(id, b.declarationOf(name.Var), Ref)
	return id
}

func (b *builder) adopt(parent int32, children []int32) {
	previous := int32(-1)
	for _, child := range children {
		if child >= 0 {
			b.link(parent, child, Child)
			b.link(previous, child, NextSib)
			previous = child
		}
	}
	if previous < 0 {
		b.link(b.lastLeaf, parent, NextToken)
		b.lastLeaf = parent
	}
}

func (b *builder) addDirective(d *ast.Directive, block int32) (children []int32) {
	for _, word := range d.Words {
		id := b.newNode(Node{Kind: "omp:" + word, Span: d.Span, Block: block})
		b.adopt(id, nil)
		children = append(children, id)
	}
	for _, clause := range d.Clauses {
		kind := "clause:" + clause.Name
		if clause.Name == "map" || clause.Name == "schedule" {
			kind += ":" + clause.Modifier
		}
		if b.Compact && !slices.Contains([]string{"map", "schedule", "reduction", "collapse", "num_teams"}, clause.Name) {
			continue
		}
		id := b.newNode(Node{Kind: kind, Span: d.Span, Block: block})
		var args []int32
		for _, arg := range clause.Args {
			if !b.Compact {
				args = append(args, b.add(arg, block))
			}
		}
		b.adopt(id, args)
		children = append(children, id)
	}
	return children
}

func (b *builder) linkControl(n *ast.Node, children []int32) {
	switch {
	case n.IsLoop():
		init, test, step, body := children[0], children[1], children[2], children[3]
		start, end := test, step
		if test < 0 {
			start = body
		}
		if step < 0 {
			end = body
		}
		b.link(init, start, ForExec)
		b.link(test, body, ForExec)
		b.link(body, step, ForNext)
		b.link(end, start, ForNext)
	case (n.Kind == ast.If || n.Kind == ast.Ternary) && len(children) == 3:
		b.link(children[0], children[1], ConTrue)
		b.link(children[0], children[2], ConFalse)
	}
}

// declarationOf finds a variable's node, making one for a variable that is declared outside the graph.
func (b *builder) declarationOf(v *ast.Var) int32 {
	if _, found := b.declarations[v]; !found {
		decl := &ast.Node{Kind: ast.Decl, Var: v, Type: v.Type, Span: v.Span}
		b.declarations[v] = b.newNode(Node{Kind: kindOf(decl), Type: typeOf(v.Type), Syntax: decl, Span: v.Span})
	}
	return b.declarations[v]
}

// linkData joins a use to its declaration, to the write before it, and to a later write in the same loop.
func (b *builder) linkData(n *ast.Node, id int32, firstRead int) {
	switch target := n.Target(); {
	case n.Kind == ast.Name:
		b.link(id, b.declarationOf(n.Var), Ref)
		if write, found := b.writes[n.Var]; found {
			b.link(write, id, DefUse)
		}
		b.reads = append(b.reads, id)
	case n.Kind == ast.Decl:
		b.declarations[n.Var] = id
		if n.Kids[0].Kind != ast.Empty {
			b.writes[n.Var] = id
		}
	case target != nil && target.Kind == ast.Name:
		b.writes[target.Var] = id
	case n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil:
		b.calls = append(b.calls, id)
	case n.IsLoop():
		for _, read := range b.reads[firstRead:] {
			v := b.Nodes[read].Syntax.Var
			// After an interchange, the header's own index was declared in what is now the body's text.
			local := n.Body().Span.Contains(v.Span) && !n.Init().Any(func(x *ast.Node) bool { return x.Kind == ast.Decl && x.Var == v })
			if write, found := b.writes[v]; found && write > read && !local {
				b.link(write, read, DefUse)
			}
		}
		b.reads = b.reads[:firstRead]
	}
}
