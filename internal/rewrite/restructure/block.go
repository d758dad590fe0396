package restructure

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Block says how to cut up a loop whose iterations are independent. The iterations of a block then take
// turns: each statement runs for all of them, inside the loops that they have in common.
type Block struct {
	Size int
	// Jam gives every block exactly Size iterations, so that a compiler unrolls them. The rest run as they were.
	Jam bool
	// Private lists the variables from outside that each iteration sets before it reads them.
	Private []*ast.Var
}

// Plan is the loops of a nest that get blocks.
type Plan struct {
	Blocks map[*ast.Node]Block
	// Totals holds, for an innermost loop, elements that it alone updates and that may be kept in variables meanwhile.
	Totals map[*ast.Node][]*ast.Node
	// Packs holds what is packed before the inner of two jammed loops.
	Packs map[*ast.Node]Pack
}

// Blocked writes a nest, whose outermost loop has a block, anew.
func Blocked(fn *ast.Function, loop *ast.Node, plan Plan) (*Code, error) {
	b := &blocker{writer: newWriter(fn, []*ast.Node{loop}), Plan: plan, sizes: map[string]phrase{}}
	b.checkIndices(loop)
	if b.err == nil {
		b.Statements = b.block(loop, scope{})
	}
	return b.Code, b.err
}

type blocker struct {
	*writer
	Plan
	sizes   map[string]phrase
	rows    int
	waiting []string
}

// lane is a blocked loop, seen from inside a block.
type lane struct {
	loop *ast.Node
	ast.Header
	// first and end bound the block.
	first, end, size phrase
	count            int
	// spelling is that of the index's type.
	spelling string
}

// scope is what the statements at some place run under.
type scope struct {
	lanes []lane
	// rows holds an element for each iteration of a block, in place of a variable. totals does so for a place in memory, by its text.
	rows   map[*ast.Var]phrase
	totals map[string]phrase
	// repeated lists the declarations that are made anew wherever they are needed.
	repeated []*ast.Node
	// packed stands for the element that has been packed. The outer block's iterations are then the ones that run as a vector.
	packed   phrase
	original *ast.Node
}

// order lists the lanes as their loops nest.
func (s scope) order() []lane {
	if s.original != nil {
		return []lane{s.lanes[1], s.lanes[0]}
	}
	return s.lanes
}

func (s scope) substitute(n *ast.Node) (phrase, bool) {
	if n == s.original {
		return s.packed, true
	}
	if n.Kind == ast.Index && len(s.totals) > 0 {
		p, found := s.totals[ast.Format(n)]
		return p, found
	}
	p, found := s.rows[n.Var]
	return p, found && n.Kind == ast.Name
}

// differs reports whether a variable may have another value in each iteration of a block.
func (s scope) differs(v *ast.Var) bool {
	_, inRow := s.rows[v]
	return inRow || slices.ContainsFunc(s.lanes, func(l lane) bool { return l.Index == v }) || s.repeats(v)
}

func (s scope) repeats(v *ast.Var) bool {
	return slices.ContainsFunc(s.repeated, func(list *ast.Node) bool { return declares(list, v) })
}

func declares(list *ast.Node, v *ast.Var) bool {
	return slices.ContainsFunc(list.Kids, func(decl *ast.Node) bool { return decl.Var == v })
}

// checkIndices makes sure that no index is used outside its loops, or hidden inside them.
func (b *blocker) checkIndices(nest *ast.Node) {
	indices := indicesIn(nest)
	var visit func(n *ast.Node, open []*ast.Var)
	visit = func(n *ast.Node, open []*ast.Var) {
		if n.Kind == ast.For {
			if h, why := ast.Canonical(n); why == "" {
				if slices.ContainsFunc(open, func(v *ast.Var) bool { return v.Name == h.Index.Name }) {
					b.refuse(n, "uses the name %s for a second loop", h.Index.Name)
				}
				open = append(slices.Clip(open), h.Index)
			}
		}
		hides := n.Kind == ast.Decl && slices.ContainsFunc(open, func(v *ast.Var) bool { return v != n.Var && v.Name == n.Var.Name })
		if hides || (n.Kind == ast.Name || n.Kind == ast.Decl) && indices[n.Var] && !slices.Contains(open, n.Var) {
			b.refuse(n, "uses the name %s outside its own loop", n.Var.Name)
		}
		if n.Kind == ast.Label || n.Kind == ast.Goto || n.Kind == ast.Decl && n.Var.Lasting() {
			b.refuse(n, "has a label, a jump or a static variable, which cannot be copied")
		}
		for _, kid := range n.Kids {
			visit(kid, open)
		}
	}
	visit(nest, nil)
}

func indicesIn(nest *ast.Node) map[*ast.Var]bool {
	indices := map[*ast.Var]bool{}
	for n := range nest.All() {
		if h, why := ast.Canonical(n); why == "" {
			indices[h.Index] = true
		}
	}
	return indices
}

// Blockable says why a loop's header cannot be cut into blocks, or returns "".
func Blockable(loop *ast.Node) string {
	h, why := ast.Canonical(loop)
	if why != "" {
		return why
	}
	step, _ := ast.Constant(h.Amount)
	start, fixed := ast.Constant(h.Start)
	index, bound := h.Index.Type, h.Bound.Type
	plain := index.Bytes == 4 && !index.Unsigned && !bound.Unsigned && bound.Bytes <= 4 && h.Start.Type.Bytes <= 4 && !h.Start.Type.Unsigned
	varies := func(n *ast.Node) bool { return n.Varying != nil }
	switch {
	case h.Down || step != 1 || h.Amount.Any(varies) || h.Op != "<" && h.Op != "<=":
		return "it does not count up by one"
	case index.Kind != ast.Int || index.Bytes < 4 || index.Bytes > 8 || bound.Kind != ast.Int || index.Variance == ast.VariesInKind:
		return "its index or bound is not a plain integer"
	case !plain && (!fixed || start < 0 || h.Start.Any(varies)), index.Unsigned && index.Bytes == 4 && !bound.Unsigned:
		return "its blocks' bounds might wrap round"
	}
	return ""
}

// constant names the size of an index's block or buffer.
func (b *blocker) constant(index *ast.Var, suffix string, size int) phrase {
	key := index.Name + suffix + strconv.Itoa(size)
	if b.sizes[key].Node == nil {
		text := b.fresh(strings.ToUpper(index.Name) + suffix)
		b.sizes[key], b.Constants = phrase{ast.NewInt(int64(size)), text}, append(b.Constants, fmt.Sprintf("%s = %d", text, size))
		b.Words = append(b.Words, "enum")
	}
	return b.sizes[key]
}

// block writes one loop in blocks, within those of the loops around it.
func (b *blocker) block(loop *ast.Node, outer scope) []*ast.Node {
	h, _ := ast.Canonical(loop)
	how := b.Blocks[loop]
	l := lane{loop: loop, Header: h, size: b.constant(h.Index, "_BLOCK", how.Size), count: how.Size}
	if h.Declares {
		l.spelling = b.spelling(h.Index, loop.Init())
	} else {
		l.spelling = b.spelling(h.Index, nil)
	}
	low, high := b.operand(h.Start), b.operand(h.Bound)
	if h.Op == "<=" {
		high = bracketed(binary(high, "+", number(1)))
	}
	if how.Jam {
		return b.jammed(l, low, high, outer)
	}
	return b.tiled(l, low, high, outer)
}

func (b *blocker) blockLoop(l lane, spelling string, start *ast.Var, low, high phrase, body []*ast.Node) *ast.Node {
	start.Writes++
	step := b.assignment(name(start), l.size)
	step.Op, step.text = "+", start.Name+" += "+l.size.text
	return b.newLoop(l.loop, b.declaration(spelling, start, start.Name, low), binary(name(start), "<", high), step, body)
}

func (b *blocker) jammed(l lane, low, high phrase, outer scope) []*ast.Node {
	first, rest := b.variable(l.Index.Name+"_block", l.Index.Type), b.variable(l.Index.Name+"_rest", l.Index.Type)
	l.first, l.end = name(first), binary(name(first), "+", l.size)
	whole := binary(high, "-", binary(high, "%", l.size))
	if low.text != "0" {
		whole = choice(binary(high, ">", low), binary(high, "-", binary(bracketed(binary(high, "-", low)), "%", l.size)), low)
	}
	within := outer
	var packed packing
	if p, found := b.Packs[l.loop]; found {
		packed = b.pack(p, outer)
		if b.err != nil {
			return []*ast.Node{l.loop}
		}
		// The packed loop's bound is only known to be safe to work out if this loop runs.
		whole = choice(binary(binary(high, ">", low), "&&", packed.fits), whole, low)
		within.packed, within.original = packed.element, p.Element
	}
	main := b.blockLoop(l, l.spelling, first, low, name(rest), b.inside(l, within))
	if packed.statements != nil {
		main = b.when(binary(name(rest), ">", low), append(packed.statements, main))
	}
	leftOver := b.newLoop(l.loop, b.indexFrom(l.loop, name(rest)), b.copied(l.loop.Cond(), asWritten), b.copied(l.loop.Step(), asWritten), b.asItWas(l.loop, outer))
	if len(outer.lanes) == 0 {
		b.Main, b.Rest = main, leftOver
	}
	return []*ast.Node{
		b.statement(b.declaration("const "+l.spelling, rest, rest.Name, whole)),
		main,
		b.inLanes(outer, leftOver),
	}
}

// asItWas writes a loop's body in its own order.
func (b *blocker) asItWas(loop *ast.Node, s scope) (body []*ast.Node) {
	for _, p := range b.parts(loop) {
		if p.Kind == ast.For && p.Any(isSwapped) {
			body = append(body, b.sameLoop(p.Node, b.asItWas(p.Node, s)))
		} else {
			body = append(body, b.statement(b.copied(p.Node, s.substitute)))
		}
	}
	return body
}

func isSwapped(n *ast.Node) bool {
	return n.IsLoop() && !n.Loop.HeaderBuried && n.Span.Start != n.Loop.Header.Start
}

func (b *blocker) tiled(l lane, low, high phrase, outer scope) []*ast.Node {
	// The last block may start within its size of the largest int.
	wide, spelling := l.Index.Type, l.spelling
	if wide.Bytes == 4 {
		wide, spelling = ast.LongType, "long long"
	}
	first, end := b.variable(l.Index.Name+"_block", wide), b.variable(l.Index.Name+"_end", l.Index.Type)
	l.first, l.end = name(first), name(end)
	full := binary(name(first), "+", l.size)
	last := b.statement(b.declaration("const "+l.spelling, end, end.Name, choice(binary(full, "<", high), full, high)))
	main := b.blockLoop(l, spelling, first, low, high, append([]*ast.Node{last}, b.inside(l, outer)...))
	if len(outer.lanes) == 0 {
		b.Main = main
	}
	return []*ast.Node{main}
}

// inLanes runs some statements for each iteration of the blocks, after the declarations that they need.
func (b *blocker) inLanes(s scope, statements ...*ast.Node) *ast.Node {
	for _, list := range slices.Backward(s.repeated) {
		needed := func(n *ast.Node) bool {
			return n.Any(func(m *ast.Node) bool { return m.Kind == ast.Name && declares(list, m.Var) })
		}
		if slices.ContainsFunc(statements, needed) {
			statements = append([]*ast.Node{b.statement(b.copied(list, asWritten))}, statements...)
		}
	}
	for _, l := range slices.Backward(s.order()) {
		step := phrase{b.node(ast.PostInc, l.Index.Type, ast.NewName(l.Index)), l.Index.Name + "++"}
		step.Op = "+"
		statements = []*ast.Node{b.newLoop(l.loop, b.indexFrom(l.loop, l.first), binary(name(l.Index), "<", l.end), step, statements)}
	}
	return statements[0]
}
