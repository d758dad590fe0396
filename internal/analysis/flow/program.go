package flow

import (
	"iter"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Program is one call of a function, or one run of a part of it. It is not changed once built.
type Program struct {
	Function  *ast.Function
	Code      *program.Program
	Aliases   *alias.Analysis
	Precision Precision
	// Loops is in the order of the text. Loops[0] is the body itself, at depth 0, run once;
	// or in a refined program, the loop around its statements.
	Loops      []*Loop
	Accesses   []*Access
	Calls      []*Call
	Constructs []*Construct
	Visits     []Visit
	// Reads holds only those under a directive, and only in an estimate of the code as it is written.
	Writes, Reads []Use
	// Parameters holds what the function is given, and Results what it may return.
	Parameters, Results []*Value
	// Irregular says why the control flow is not known, if it is not.
	Irregular string
	// Wrappings and AsDefined list what an exact program takes for granted: arithmetic that does
	// not wrap, and macros of the indices that every build defines alike.
	Wrappings []Wrapping
	AsDefined []*ast.Node

	parent       *Program // of a part
	firstID      int32
	values       []*Value
	shared       map[valueKey]*Value
	extents      map[*Value]Extent
	lengths      map[*ast.Node]*Value
	history      history
	flows        func() map[*Value][]*Value
	spellings    map[*Value]*ast.Node
	exposedNames map[string]bool
}

// Exact reports whether the program holds for every caller and build, given what it lists as taken for granted.
func (p *Program) Exact() bool { return p.Precision != Optimistic }

// Inherited reports whether a value was made before the program's own statements.
func (p *Program) Inherited(v *Value) bool { return v.ID < p.firstID }

// Size is one more than the greatest value ID.
func (p *Program) Size() int { return int(p.firstID) + len(p.values) }

// Value finds a value by its ID.
func (p *Program) Value(id int32) *Value {
	if id < p.firstID {
		return p.parent.Value(id)
	}
	return p.values[id-p.firstID]
}

// Values lists the values that this program made, each after its arguments, except for a Phi's next.
func (p *Program) Values() []*Value { return p.values }

// Point is a place in the program.
type Point struct {
	Loop *Loop
	// Guard is the condition under which an iteration of Loop gets here.
	Guard     *Value
	Construct *Construct // the innermost directive
	Node      *ast.Node
	// Function holds Node.
	Function *ast.Function
	// Via is the call in the function's own text that leads here, or nil.
	Via *ast.Node
	// Order grows along the text.
	Order int
	// InTest is set in Loop's condition, which runs once more than its body.
	InTest bool
}

// Line is the line in the function's own text.
func (p Point) Line() int {
	if p.Via != nil {
		return p.Via.Line()
	}
	return p.Node.Line()
}

// Loop is a loop of the function, or of a callee at one of its calls.
type Loop struct {
	// Point is where the loop stands; its Loop is the parent.
	Point
	Index    int
	Depth    int
	Children []*Loop
	// Accesses and Calls hold those of the loop's whole text, its first clause included.
	Accesses []*Access
	Calls    []*Call
	Branches []Branch // its own only
	// Before holds the variables before the loop and its directives, if it is in the function's own text.
	Before Scope

	// The values made within the loop have IDs from Counter's up to EndID.
	Counter    *Value
	EndID      int32
	Phis       []*Value
	ExitValues []*Value // one for each Phi
	Cond       *Value
	// Limits are the parts of Cond that count the iterations.
	Limits []Limit
	// Trips is the number of iterations that Limits allow; nil without any.
	Trips *Value
	// Open is set if Cond has parts that are not among Limits.
	Open bool
	// Rough is set if Trips rests on floating-point steps, or on a break.
	Rough bool
	// Stated is the count from a "loopcast: trips" comment.
	Stated *Value
	Exits  []Exit
	// Unrolled counts the iterations of inner loops that were copied into this one.
	Unrolled int

	constructs []*Construct
	// truths holds false and true, for the loop that is the body.
	truths [2]*Value
}

// Limit holds while Gap - Step*counter > 0.
type Limit struct{ Gap, Step *Value }

// Exit is a jump out of a loop.
type Exit struct {
	Guard *Value
	Node  *ast.Node
}

// Branch is a choice between paths.
type Branch struct {
	Cond, Guard *Value
	Node        *ast.Node
}

// Bit is the loop's bit in Value.Varies.
func (l *Loop) Bit() uint64 { return 1 << l.Depth }

// Parent is the enclosing loop; nil for the body.
func (l *Loop) Parent() *Loop { return l.Loop }

// Encloses reports whether inner is l or lies in it.
func (l *Loop) Encloses(inner *Loop) bool {
	for inner != nil && inner.Depth > l.Depth {
		inner = inner.Parent()
	}
	return inner == l
}

// Path lists the loops from depth 1 down to l.
func (l *Loop) Path() []*Loop {
	path := make([]*Loop, l.Depth)
	for ; l.Depth > 0; l = l.Parent() {
		path[l.Depth-1] = l
	}
	return path
}

// All yields l and the loops in it, parents first.
func (l *Loop) All() iter.Seq[*Loop] { return func(yield func(*Loop) bool) { l.all(yield) } }

func (l *Loop) all(yield func(*Loop) bool) bool {
	if !yield(l) {
		return false
	}
	for _, child := range l.Children {
		if !child.all(yield) {
			return false
		}
	}
	return true
}

// Directives lists the constructs that stand directly before the loop, outermost first.
func (l *Loop) Directives() []*Construct { return l.constructs }

// Wrappers is Directives, after any target or parallel directive whose braces hold only the loop, and scalars without values.
// A parallel region with no directive to divide its work is not the loop's own.
func (l *Loop) Wrappers() []*Construct {
	list, statement, around := l.constructs, l.Node, l.Construct
	if len(list) > 0 {
		statement, around = list[0].Node, list[0].Construct
	}
	for ; around != nil && around.Loop == l.Loop && (around.Directive.Forks() || around.Directive.Offloads()); around = around.Construct {
		if own := ast.Proper(around.Node.Body()); len(own) != 1 || own[0] != statement {
			break
		}
		list, statement = append([]*Construct{around}, list...), around.Node
	}
	if !l.Node.Any(dividesWork) && !slices.ContainsFunc(list, func(c *Construct) bool { return c.Directive.Shares() }) {
		for len(list) > 0 && list[0].Directive.Name() == "parallel" {
			list = list[1:]
		}
	}
	return list
}

func dividesWork(n *ast.Node) bool { return n.Kind == ast.Omp && n.Directive.Shares() }

// Counted reports whether the loop always runs exactly Trips iterations.
func (l *Loop) Counted() bool { return l.Trips != nil && !l.Open && !l.Rough && len(l.Exits) == 0 }

// TestsLast reports whether the loop is a do-while.
func (l *Loop) TestsLast() bool { return l.Node.Kind == ast.DoWhile }

// PhiOf finds the value that a variable carries between iterations, or nil.
func (l *Loop) PhiOf(v *ast.Var) *Value {
	for _, phi := range l.Phis {
		if phi.Var == v {
			return phi
		}
	}
	return nil
}

// Access is a read or write of memory.
type Access struct {
	Point
	Address *Value
	Bytes   *Value
	Store   bool
	// Value is what is loaded or stored. It is a Load unless an earlier store supplied it.
	Value *Value
	// Volatile accesses may not be reordered.
	Volatile bool
	// Scans marks the read of a string, whose Bytes are not known.
	Scans bool
}

// Use is a read of a scalar variable, or an assignment to one.
type Use struct {
	Point
	Var *ast.Var
}

// Call is a call that is not pure arithmetic.
type Call struct {
	Point
	Args    []*Value
	Library *libc.Function
	// Result is set for a function that scans memory.
	Result *Value
	// Hazard says why iterations that make the call cannot overlap, if they cannot.
	Hazard string
	// Globals holds the global variables at a call of a function of this file.
	Globals Scope
	clock   int
}

// Construct is one run of a directive.
type Construct struct {
	Point
	Directive *ast.Directive
	// Clauses holds the value of each clause that takes one, by name.
	Clauses map[string]*Value
	Maps    []Mapping
	// EndOrder is the Order of the last point under it, and FirstID the ID of the first value made there.
	EndOrder int
	FirstID  int32
	before   Scope
}

// Within finds the innermost construct, from c outwards, that satisfies test.
func (c *Construct) Within(test func(*ast.Directive) bool) *Construct {
	for c != nil && !test(c.Directive) {
		c = c.Construct
	}
	return c
}

// Mapping is one item of a map clause.
type Mapping struct {
	Node      *ast.Node
	Direction string
	Always    bool
	// Start and Bytes give the memory. Bytes is nil if the item does not tell.
	Start, Bytes *Value
	// Pointee is what a pointer that is named without a section holds.
	Pointee *Value
}

// Visit says that Node runs wherever the point is reached.
type Visit struct {
	Node     *ast.Node
	Loop     *Loop
	Guard    *Value
	Function *ast.Function
}

// Scope is the variables at some point.
type Scope struct {
	vars   []*ast.Var
	values []*Value
	// visibleFrom is the first variable of the function being run; before it are the globals, and any callers'.
	globals, visibleFrom int
	clock                int
	of                   *Program
}

// All yields the variables that can be named, innermost first, with their values.
// A variable in memory yields its address.
func (s Scope) All() iter.Seq2[*ast.Var, *Value] {
	return func(yield func(*ast.Var, *Value) bool) {
		for i := len(s.vars) - 1; i >= 0; i-- {
			if (i >= s.visibleFrom || i < s.globals) && s.vars[i] != nil && !yield(s.vars[i], s.values[i]) {
				return
			}
		}
	}
}

// ValueOf is the value of a variable, or nil.
func (s Scope) ValueOf(v *ast.Var) *Value {
	for candidate, value := range s.All() {
		if candidate == v {
			return value
		}
	}
	return nil
}

// Sees reports whether v's name means v here.
func (s Scope) Sees(v *ast.Var) bool {
	for candidate := range s.All() {
		if candidate.Unnamed || candidate.Name != v.Name || candidate.Lasting() && !s.of.Code.CanName(s.of.Function, candidate) {
			continue
		}
		if candidate.FileScope || !candidate.Lasting() || candidate == v {
			return candidate == v
		}
	}
	return false
}

// WritesIn lists the assignments to scalar variables that a loop's iterations make.
func (p *Program) WritesIn(l *Loop) []Use {
	first, _ := slices.BinarySearchFunc(p.Writes, l.Order, func(w Use, order int) int { return w.Order - order })
	end := first
	for end < len(p.Writes) && l.Encloses(p.Writes[end].Loop) {
		end++
	}
	return p.Writes[first:end]
}
