package ast

import (
	"crypto/sha256"
	"fmt"
	"io"
)

// Shape is a digest of what code does. Renaming, reformatting, comments and needless braces leave it unchanged.
type Shape [sha256.Size]byte

// ShapeOf digests some statements, with the types that they use and the functions that they call.
func ShapeOf(nodes ...*Node) Shape { return shapeOf(nodes, true) }

// OwnShapeOf knows the functions that they call only by name.
func OwnShapeOf(nodes ...*Node) Shape { return shapeOf(nodes, false) }

func shapeOf(nodes []*Node, followsCalls bool) Shape {
	digest := sha256.New()
	s := shaper{digest, map[*Var]int{}, map[*Function]int{}, followsCalls}
	for _, n := range nodes {
		s.node(n)
	}
	return Shape(digest.Sum(nil))
}

// shaper numbers variables and functions in order of first use.
type shaper struct {
	out          io.Writer
	variables    map[*Var]int
	functions    map[*Function]int
	followsCalls bool
}

func (s shaper) node(n *Node) {
	if n == nil {
		return
	}
	n = n.Sole()
	fmt.Fprint(s.out, "(", n.Kind, n.Op, n.Int, n.Float, n.Kind == Call && n.Func == nil)
	s.typeOf(n.Type, 3)
	switch {
	case n.Var != nil:
		if _, seen := s.variables[n.Var]; !seen {
			s.variables[n.Var] = len(s.variables)
		}
		fmt.Fprint(s.out, "v", s.variables[n.Var])
	case n.Func != nil && n.Func.Def != nil && n.Kind == Call && s.followsCalls:
		if _, seen := s.functions[n.Func]; !seen {
			s.functions[n.Func] = len(s.functions)
			s.node(n.Func.Def)
		}
		fmt.Fprint(s.out, "f", s.functions[n.Func])
	case n.Kind == Call:
		fmt.Fprint(s.out, n.Text)
	case n.Field != nil:
		fmt.Fprint(s.out, "m", n.Field.Offset)
	case n.Directive != nil:
		fmt.Fprint(s.out, n.Directive.Words)
		for _, c := range n.Directive.Clauses {
			fmt.Fprint(s.out, c.Name, ":", c.Modifier, c.Always)
			s.node(&Node{Kids: append(c.Args[:len(c.Args):len(c.Args)], c.Step)})
		}
	}
	for _, kid := range n.Kids {
		s.node(kid)
	}
	fmt.Fprint(s.out, ")")
}

func (s shaper) typeOf(t *Type, depth int) {
	for ; t != nil && depth > 0; t, depth = t.Elem, depth-1 {
		size, _ := t.Size()
		fmt.Fprint(s.out, "t", t.Kind, size, t.Unsigned)
	}
}
