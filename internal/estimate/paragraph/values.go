package paragraph

import "github.com/loopcast/loopcast/internal/analysis/flow"

// valueKinds names each operation as the syntax that it comes from, so that both graphs have one vocabulary.
var valueKinds = map[flow.Op]string{
	flow.Const: "integer", flow.Input: "name", flow.Object: "address", flow.Counter: "step:+", flow.Phi: "declaration",
	flow.ExitValue: "return", flow.ExitCount: "break", flow.Escaped: "goto", flow.Load: "dereference", flow.Offset: "index", flow.Member: "member",
	flow.Convert: "cast", flow.Add: "binary:+", flow.Sub: "binary:-", flow.Mul: "binary:*", flow.Div: "binary:/", flow.Rem: "binary:%",
	flow.Shl: "binary:<<", flow.Shr: "binary:>>", flow.BitAnd: "binary:&", flow.BitOr: "binary:|", flow.BitXor: "binary:^", flow.Neg: "unary:-",
	flow.Min: "call:fmin", flow.Max: "call:fmax", flow.Less: "binary:<", flow.LessEq: "binary:<=", flow.Equal: "binary:==", flow.Not: "unary:!",
	flow.And: "binary:&&", flow.Or: "binary:||", flow.Select: "ternary",
}

var valueTypes = map[flow.Type]string{
	{Class: flow.Integer, Bytes: 1}: "char", {Class: flow.Integer, Bytes: 2}: "short", {Class: flow.Integer, Bytes: 4}: "int",
	{Class: flow.Integer, Bytes: 8}: "long", {Class: flow.Real, Bytes: 4}: "float", {Class: flow.Real, Bytes: 8}: "double", {Class: flow.Bulk}: "struct",
}

// place is where something runs: in a loop's iterations, under a condition or, if that is nil, in all of them.
type place struct {
	loop  *flow.Loop
	guard *flow.Value
}

type valueBuilder struct {
	builder
	nodes      map[*flow.Value]int32
	loops      map[*flow.Loop]int32
	visitAt    map[place]int32
	visitBlock map[int32]int32
}

// BuildValues makes the graph of what a program computes, with equal computations merged and invariant ones hoisted.
// Child edges lead to operands, DefUse edges carry variables round loops, Ref edges join a store to the loads of its
// array, and ForExec and ForNext edges run down and up the tree of loops.
func BuildValues(program *flow.Program, maxNodes int) *Graph {
	b := &valueBuilder{nodes: map[*flow.Value]int32{}, loops: map[*flow.Loop]int32{}, visitAt: map[place]int32{}, visitBlock: map[int32]int32{}}
	b.MaxNodes, b.Blocks = maxNodes, [][]int32{nil}
	for i, visit := range program.Visits {
		for _, at := range []place{{visit.Loop, visit.Guard}, {visit.Loop, nil}} {
			if _, found := b.visitAt[at]; !found {
				b.visitAt[at] = int32(i)
			}
		}
	}
	for _, l := range program.Loops {
		b.addLoop(l)
	}
	b.addAccesses(program)
	for _, l := range program.Loops {
		for _, branch := range l.Branches {
			b.link(b.addAt(place{l, branch.Guard}, Node{Kind: "if"}), b.addValue(branch.Cond), Child)
		}
		b.link(b.loops[l], b.addValue(l.Cond), Child)
	}
	for _, result := range program.Results {
		b.addValue(result)
	}
	return &b.Graph
}

// addAt returns -1 once the graph is full.
func (b *valueBuilder) addAt(at place, node Node) int32 {
	if len(b.Nodes) >= b.MaxNodes {
		return -1
	}
	visit, found := b.visitAt[at]
	if !found {
		visit, found = b.visitAt[place{at.loop, nil}]
	}
	if found && b.visitBlock[visit] == 0 {
		b.visitBlock[visit], b.Blocks = int32(len(b.Blocks)), append(b.Blocks, []int32{visit})
	}
	if found {
		node.Block = b.visitBlock[visit]
	}
	return b.newNode(node)
}

func (b *valueBuilder) addLoop(l *flow.Loop) {
	id := b.addAt(place{l, nil}, Node{Kind: "for"})
	if b.loops[l] = id; l.Depth > 0 {
		b.link(b.loops[l.Parent()], id, ForExec)
		b.link(id, b.loops[l.Parent()], ForNext)
	}
}

func (b *valueBuilder) addAccesses(program *flow.Program) {
	algebra, lastStore := &flow.Algebra{ExpandFrom: 1, Resolve: true}, map[*flow.Value]int32{}
	for _, access := range program.Accesses {
		if !access.Store {
			continue
		}
		stride, _ := program.StrideAlong(access, access.Loop, algebra)
		id := b.addAt(place{access.Loop, access.Guard}, Node{Kind: "assign:=", Stride: stride})
		b.link(b.loops[access.Loop], id, Child)
		b.link(id, b.addValue(access.Address), Child)
		b.link(id, b.addValue(access.Value), Child)
		lastStore[access.Address.Root()] = id
	}
	for _, access := range program.Accesses {
		if access.Store || access.Value == nil || access.Value.Op != flow.Load {
			continue
		}
		if id := b.addValue(access.Value); id >= 0 {
			b.Nodes[id].Stride, _ = program.StrideAlong(access, access.Loop, algebra)
			if store, stored := lastStore[access.Address.Root()]; stored {
				b.link(store, id, Ref)
			}
		}
	}
}

func (b *valueBuilder) addValue(v *flow.Value) int32 {
	if v == nil {
		return -1
	} else if id, found := b.nodes[v]; found {
		return id
	} else if v.Op == flow.Named || v.Op == flow.Wrap || v.Op == flow.Unsure {
		return b.addValue(v.Args[0])
	}
	node := Node{Kind: valueKinds[v.Op], Type: valueTypes[flow.Type{Class: v.Type.Class, Bytes: v.Type.Bytes}]}
	if v.Op == flow.Math {
		node.Kind = "call:" + v.Library.Stem
	}
	at := place{v.Loop, v.When}
	for at.loop != nil && at.loop.Depth > v.Level() {
		at = place{at.loop.Parent(), nil}
	}
	id := b.addAt(at, node)
	if b.nodes[v] = id; id < 0 {
		return id
	}
	for i, arg := range v.Args {
		if v.Op == flow.Phi && i > 0 {
			b.link(b.addValue(arg), id, DefUse)
		} else {
			b.link(id, b.addValue(arg), Child)
		}
	}
	return id
}
