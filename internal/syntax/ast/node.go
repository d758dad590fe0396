package ast

import (
	"iter"
	"slices"
)

// Kind says what a node is, and so what its children are.
type Kind uint8

// The kinds of node, with their children.
const (
	Empty    Kind = iota
	FuncDef       // parameters' Decl..., body
	Block         // statements
	DeclList      // Decl...
	Decl          // initialiser or Empty
	If            // condition, then, else
	For           // init, condition, step, body
	While         // as For, with Empty init and step
	DoWhile       // as While
	Switch        // value, body
	Case          // value, or Empty for default; a label within a Block
	Break
	Continue
	Return // value or Empty
	Goto
	Label
	Omp    // the governed statement, or Empty
	Unread // the variables that the unparsed text mentions

	IntLit
	FloatLit
	StringLit
	Name
	Unary   // operand
	Binary  // left, right
	Assign  // target, value; Op is "" or the operator of a compound assignment
	PreInc  // target; Op is "+" or "-"
	PostInc // as PreInc
	Ternary // condition, then, else
	Call    // arguments
	Index   // array, subscript
	Member  // record; Op is "." or "->"
	Deref   // pointer
	AddrOf  // lvalue
	Cast    // operand
	SizeOf
	Comma      // left, right
	InitList   // elements
	Designated // value; Text is the member's name, or "" for any other designator
	StmtExpr   // Block
	Section    // array, lower bound or Empty, length or Empty
)

// Node is a statement or an expression.
type Node struct {
	Kind Kind
	Op   string
	Kids []*Node
	Span Span
	Type *Type
	// Buried is set when the node starts or ends in the middle of a macro
	// expansion, where no edit can go.
	Buried bool
	// Parenthesised is set if the source has the expression in parentheses, which some directives do not allow.
	Parenthesised bool
	// Unsettled marks a leaf whose value the text does not settle.
	Unsettled bool
	// Private marks a member that the source cannot name here, since it is from an inlined accessor.
	Private bool
	Varying *Varying
	// Spelt is the call that the node is the inlined code of.
	Spelt string
	// Written is where a name's own text is, if that is not where it runs: in an inlined accessor, a default value or a lambda.
	Written *Span

	Var   *Var      // of a Name or Decl
	Func  *Function // of a Call whose callee is named, or of the StringLit that stands for a function's address
	Field *Field    // of a Member
	Of    *Type     // the operand of SizeOf
	Text  string    // a label, a string, a callee, or why a statement is Unread
	Int   int64
	Float float64
	// Symbol names the macro or enumerator that stands for exactly this integer constant.
	Symbol string

	Directive *Directive // of an Omp
	Loop      *LoopInfo  // of a For, While or DoWhile
}

// LoopInfo is what the text says about a loop besides its children.
type LoopInfo struct {
	Header       Span // from the keyword to the closing parenthesis
	HeaderBuried bool
	// Pinned is a pragma that binds to the loop and that loopcast does not manage.
	Pinned string
	Trips  *Node // from a "loopcast: trips" comment
	Ignore bool  // from a "loopcast: ignore" comment
	// Iterates marks a loop over a range or an iterator, whose index the source does not have as a number.
	Iterates bool
	// NoDirective, unless it is "", says why a compiler would reject one on the loop.
	NoDirective string
}

// Nothing is the shared Empty node.
var Nothing = &Node{Kind: Empty, Type: VoidType}

// IsLoop reports whether the node is a for, while or do loop.
func (n *Node) IsLoop() bool { return n.Kind == For || n.Kind == While || n.Kind == DoWhile }

// Init is a loop's first clause.
func (n *Node) Init() *Node { return n.Kids[0] }

// Cond is a loop's condition.
func (n *Node) Cond() *Node { return n.Kids[1] }

// Step is a loop's third clause.
func (n *Node) Step() *Node { return n.Kids[2] }

// Body is the statement that a loop, directive, switch or function governs.
func (n *Node) Body() *Node { return n.Kids[len(n.Kids)-1] }

// Line is the line on which the node starts.
func (n *Node) Line() int { return n.Span.Line() }

// Sole looks through braces that hold a single statement.
func (n *Node) Sole() *Node {
	for n.Kind == Block && len(n.Kids) == 1 {
		n = n.Kids[0]
	}
	return n
}

// Proper lists a block's statements, but for declarations of scalars with no values.
func Proper(block *Node) []*Node {
	if block.Kind != Block || block.Buried {
		return []*Node{block}
	}
	return slices.DeleteFunc(slices.Clone(block.Kids), func(n *Node) bool {
		return n.Kind == DeclList && !slices.ContainsFunc(n.Kids, func(decl *Node) bool {
			return decl.Kids[0].Kind != Empty || decl.Var.InMemory() || decl.Var.Lasting()
		})
	})
}

// Target is the lvalue that the node assigns or steps, or nil.
func (n *Node) Target() *Node {
	if n.Kind == Assign || n.Kind == PreInc || n.Kind == PostInc {
		return n.Kids[0]
	}
	return nil
}

// Is reports whether the node is the name of v.
func (n *Node) Is(v *Var) bool { return n != nil && n.Kind == Name && n.Var == v }

// IsReference reports whether the node is the pointer that a reference variable or member holds.
func (n *Node) IsReference() bool { return n.Type.Reference && (n.Kind == Name || n.Kind == Member) }

// ReadsContainer reports whether the node is where a container's elements are, or how many.
func (n *Node) ReadsContainer() bool {
	return n.Kind == Member && (n.Field.Getter == "data()" && n.Type.Kind == Pointer || n.Field.Getter == "size()")
}

// Base is the variable from which an lvalue or array section starts, or nil.
func (n *Node) Base() *Var {
	switch n.Kind {
	case Name:
		return n.Var
	case Index, Member, Deref, AddrOf, Cast, Section, Binary, PreInc, PostInc:
		return n.Kids[0].Base()
	}
	return nil
}

// All yields the node and everything under it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.all(yield) }
}

// Within yields some nodes and everything under them.
func Within(nodes ...*Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, n := range nodes {
			if !n.all(yield) {
				return
			}
		}
	}
}

func (n *Node) all(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, kid := range n.Kids {
		if !kid.all(yield) {
			return false
		}
	}
	return true
}

// Any reports whether the node or one under it satisfies test.
func (n *Node) Any(test func(*Node) bool) bool {
	return !n.all(func(m *Node) bool { return !test(m) })
}

// Walk visits the node, and its children if visit returns true.
func (n *Node) Walk(visit func(*Node) bool) {
	if visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}

// Mentions reports whether v is named under the node.
func (n *Node) Mentions(v *Var) bool { return n.Any(func(m *Node) bool { return m.Is(v) }) }

// WrittenOutside reports whether a node is a name whose text is not in a statement, so that no clause of that one's applies to it.
func (n *Node) WrittenOutside(statement *Node) bool {
	return n.Written != nil && !statement.Span.Contains(*n.Written)
}

// MentionsFromOutside reports whether v is named under the statement by text that is not in it.
func (n *Node) MentionsFromOutside(v *Var) bool {
	return n.Any(func(m *Node) bool { return m.Is(v) && m.WrittenOutside(n) })
}

// Sets reports whether v is declared or assigned under the node.
func (n *Node) Sets(v *Var) bool {
	return n.Any(func(m *Node) bool { return m.Kind == Decl && m.Var == v || m.Target().Is(v) })
}

// PathTo lists the nodes from n down to target, or is nil if target is not under n.
func (n *Node) PathTo(target *Node) []*Node {
	if n == target {
		return []*Node{n}
	}
	for _, kid := range n.Kids {
		if path := kid.PathTo(target); path != nil {
			return append([]*Node{n}, path...)
		}
	}
	return nil
}

// NewInt makes an integer literal.
func NewInt(value int64) *Node { return &Node{Kind: IntLit, Int: value, Type: IntType} }

// NewName makes a use of v.
func NewName(v *Var) *Node { return &Node{Kind: Name, Var: v, Type: v.Type} }

// NewBinary makes a binary expression and gives it its type.
func NewBinary(op string, left, right *Node) *Node {
	n := &Node{Kind: Binary, Op: op, Kids: []*Node{left, right}}
	switch a, b := left.Type, right.Type; {
	case IsComparison(op) || op == "&&" || op == "||":
		n.Type = IntType
	case a.Indexable() && b.Indexable():
		n.Type = LongType
	case a.Indexable():
		n.Type = PointerTo(a.Elem)
	case b.Indexable():
		n.Type = PointerTo(b.Elem)
	case op == "<<" || op == ">>":
		n.Type = Common(a, IntType)
	default:
		n.Type = Common(a, b)
	}
	return n
}

// IsComparison reports whether op is one of C's six comparisons.
func IsComparison(op string) bool {
	return op == "<" || op == "<=" || op == ">" || op == ">=" || op == "==" || op == "!="
}

// SpanOf covers statements that follow one another.
func SpanOf(statements []*Node) Span {
	span := statements[0].Span
	span.End = statements[len(statements)-1].Span.End
	return span
}

// WithKids is a copy of a node with other children.
func (n *Node) WithKids(kids ...*Node) *Node {
	copied := *n
	copied.Kids, copied.Spelt = kids, ""
	return &copied
}

// Rewrite rebuilds some trees from the leaves up. change is given each old node, and that
// node with its new children. Subtrees that it leaves alone are shared.
func Rewrite(nodes []*Node, change func(old, n *Node) *Node) []*Node {
	out := nodes
	for i, old := range nodes {
		n := old
		if kids := Rewrite(old.Kids, change); !slices.Equal(kids, old.Kids) {
			n = old.WithKids(kids...)
		}
		n = change(old, n)
		if n != old {
			out = slices.Clone(out)
			out[i] = n
		}
	}
	return out
}
