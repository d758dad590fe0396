package restructure

import (
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Pack asks that an element which an innermost loop reads be copied to a buffer first, with those of the outer block's iterations side by side.
// The element must be read in every iteration, and be the same for all those of the inner block.
type Pack struct {
	Loop, Element *ast.Node
}

// packBytes keeps the buffer well within a thread's stack, and near the core.
const packBytes = 256 << 10

// packing is the code that fills a buffer, and the test that it is long enough.
type packing struct {
	fits, element phrase
	statements    []*ast.Node
}

func (b *blocker) pack(p Pack, outer scope) packing {
	h, _ := ast.Canonical(p.Loop)
	if len(outer.lanes) != 1 || Blockable(p.Loop) != "" || h.Op != "<" || b.operand(h.Start).text != "0" {
		b.refuse(p.Loop, "does not count up from 0, so its elements cannot be packed")
		return packing{}
	}
	across, nest := outer.lanes[0], outer.lanes[0].loop
	unknownHere := func(n *ast.Node) bool {
		isIndex := indicesIn(nest)[n.Var] && n.Var != h.Index && n.Var != across.Index
		return n.Kind == ast.Name && (isIndex || setBetween(nest, n.Var) && !outer.repeats(n.Var))
	}
	if p.Element.Any(unknownHere) {
		b.refuse(p.Element, "reaches the element to be packed through a variable of the nest's")
	}
	plain := *p.Element.Type
	plain.Const = false
	length := b.constant(h.Index, "_PACK", packBytes/(across.count*int(plain.Bytes)))
	row := &ast.Type{Kind: ast.Array, Elem: &plain, Len: across.size.Node}
	buffer := b.variable(p.Element.Base().Name+"_pack", &ast.Type{Kind: ast.Array, Elem: row, Len: length.Node})
	// Adding 0 drops const. It would widen a narrow integer of another build, as any use of it does.
	spelling := b.spellingOf(p.Element.Base(), &plain, firstElement(p.Element)+" + 0")
	element := b.subscripted(b.subscripted(name(buffer), name(h.Index)), binary(name(across.Index), "-", across.first))
	copying := b.statement(b.assignment(element, b.copied(p.Element, asWritten)))
	declaration := b.statement(b.declaration(spelling, buffer, buffer.Name+"["+length.text+"]["+across.size.text+"]", phrase{}))
	filling := b.sameLoop(p.Loop, []*ast.Node{b.inLanes(outer, copying)})
	return packing{binary(b.operand(h.Bound), "<=", length), element, []*ast.Node{declaration, filling}}
}
