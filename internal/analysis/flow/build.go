package flow

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Precision says what a program may take for granted.
type Precision uint8

// The precisions.
const (
	// Optimistic takes arithmetic for ideal, macros for fixed, and pointers for distinct. It is for estimates.
	Optimistic Precision = iota
	// Outlined follows only scalar variables, and takes nothing for granted.
	Outlined
	// Detailed refines a loop of an outline with its memory and callees. Different roots are taken not to overlap.
	Detailed
)

// Options says how to build a program.
type Options struct {
	Precision Precision
	// MayWrap holds the expressions whose arithmetic an exact program must not take for ideal. If it is nil, none is.
	MayWrap map[*ast.Node]bool
	// Unroll copies out short loops of constant length, as an optimising compiler
	// does. The result is for cost only.
	Unroll bool
	// Overridden holds the names whose values come from the user, whatever the code says.
	Overridden map[string]bool
	// Summarised, unless it is nil, picks the calls that are priced apart, and so are not followed.
	Summarised func(call *ast.Node) bool
	// Edited holds the functions that are called in place of their originals.
	Edited map[ast.Symbol]*ast.Function
}

// state is what differs between the paths through a function.
type state struct {
	held  []*Value // one for each of builder.vars
	guard *Value
}

func (s state) clone() state { return state{slices.Clone(s.held), s.guard} }

type builder struct {
	*Program
	options Options
	state
	// vars is a stack: the globals, then each function's variables as they are declared.
	vars    []*ast.Var
	globals int

	algebra Algebra

	loop      *Loop
	effects   []*program.Effects // of the open loops
	frame     *frame
	construct *Construct
	// stacked holds the constructs that directly precede the current statement.
	stacked []*Construct
	// bound is how many loops a directive still binds.
	bound  int
	order  int
	inTest bool

	// node is the innermost expression or declaration being built.
	node       *ast.Node
	wrappingOf map[*Value]int
	// scopeBit is the bit of the outermost loop that is built in detail.
	scopeBit uint64
	// counting is the type of the elements whose bytes are being counted, for memcpy and its kin.
	counting *ast.Type
	// records holds the members of the values that were read one by one.
	records map[*Value]record
	// rowLengths goes by the roots of tables of containers.
	rowLengths map[*Value]*Value
	// hidden and openHidden hold the hidden text that an outline has yet to reach, and is within.
	hidden     []ast.Hidden
	openHidden []openHidden

	yes, no *Value
	spare   []Value
}

// frame is one expanded call.
type frame struct {
	function *ast.Function
	caller   *frame
	via      *ast.Node
	depth    int
	firstVar int

	returns, breaks, continues *junction
	labels                     map[string]*junction
}

// Build turns a function into values.
func Build(fn *ast.Function, code *program.Program, options Options) *Program {
	b := newBuilder(&Program{Function: fn, Code: code, firstID: 1}, options)
	if b.outlining() {
		b.exposedNames, b.hidden = exposedNames(fn), sortedHidden(fn, 0)
	}
	for _, f := range append([]*ast.Function{fn}, code.NearCallees(fn.Def)...) {
		b.declareGlobals(f)
	}
	b.globals = len(b.vars)
	b.frame = b.newFrame(fn, nil)
	b.Irregular = irregularity(fn)
	for _, param := range fn.Params {
		b.fixLengths(param.Type)
		if param.InMemory() {
			b.declare(param, b.object(param))
		} else {
			b.declare(param, b.input(param))
		}
		b.Parameters = append(b.Parameters, b.held[len(b.held)-1])
		if param.Bound != nil {
			bytes := b.binary(Mul, b.asLong(b.expression(param.Bound)), b.sizeOf(param.Type.Elem))
			b.extents[b.held[len(b.held)-1]] = Extent{Bytes: bytes, Hint: true}
		}
	}
	b.noteArrays()
	b.visit(fn.Def)
	b.statement(fn.Def.Body())
	return b.finish()
}

// Part builds statements that stand where a top-level loop of p does, with the variables as they are there.
func (p *Program) Part(at *Loop, statements []*ast.Node, options Options) *Program {
	b := p.builderAt(at, options)
	for _, statement := range statements {
		b.statement(statement)
	}
	return b.finish()
}

func (p *Program) builderAt(at *Loop, options Options) *builder {
	part := &Program{Function: p.Function, Code: p.Code, parent: p, firstID: int32(p.Size()), exposedNames: p.exposedNames}
	b := newBuilder(part, options)
	if b.Exact() {
		b.Irregular = p.Irregular
	}
	scope := at.Before
	b.vars, b.held, b.globals = slices.Clone(scope.vars), slices.Clone(scope.values), scope.globals
	b.history.inherit(&p.history, scope.clock)
	b.frame = b.newFrame(p.Function, nil)
	b.frame.firstVar = scope.globals
	b.construct = at.Construct
	if wrappers := at.Wrappers(); len(wrappers) > 0 {
		b.construct = wrappers[0].Construct
	}
	b.Loops[0].Construct = b.construct
	return b
}

var noEffects = &program.Effects{}

func newBuilder(p *Program, options Options) *builder {
	p.shared, p.extents = make(map[valueKey]*Value, 64), map[*Value]Extent{}
	p.lengths = map[*ast.Node]*Value{}
	p.Aliases, p.Precision = p.Code.Aliases, options.Precision
	p.flows = sync.OnceValue(p.findFlows)
	b := &builder{Program: p, options: options, node: p.Function.Def, scopeBit: math.MaxUint64}
	if p.Exact() {
		p.spellings, b.wrappingOf = map[*Value]*ast.Node{}, map[*Value]int{}
	}
	b.loop = &Loop{Point: Point{Node: p.Function.Def}}
	b.Loops = []*Loop{b.loop}
	b.yes, b.no = b.constant(truthType, 1), b.constant(truthType, 0)
	b.guard, b.loop.Guard = b.yes, b.yes
	b.loop.Trips, b.loop.Cond = b.long(1), b.yes
	b.loop.truths = [2]*Value{b.no, b.yes}
	return b
}

func (b *builder) finish() *Program {
	b.state, _ = b.join(b.frame.returns, nil)
	b.readGlobals()
	b.Loops[0].Accesses, b.Loops[0].Calls = b.Accesses, b.Calls
	return b.Program
}

func (b *builder) newFrame(fn *ast.Function, via *ast.Node) *frame {
	f := &frame{function: fn, caller: b.frame, via: via, firstVar: len(b.vars), returns: &junction{}}
	if b.frame != nil {
		f.depth = b.frame.depth + 1
		if b.frame.via != nil {
			f.via = b.frame.via
		}
	}
	return f
}

func (b *builder) declareGlobals(fn *ast.Function) {
	declare := func(root *ast.Node) {
		for n := range root.All() {
			if v := n.Var; v != nil && v.Lasting() && !slices.Contains(b.vars, v) {
				if v.InMemory() {
					b.declare(v, b.object(v))
				} else {
					b.declare(v, b.input(v))
				}
			}
		}
	}
	declare(fn.Def)
	for _, note := range fn.Arrays {
		declare(note.Length)
	}
}

func (b *builder) declare(v *ast.Var, value *Value) {
	b.vars, b.held = append(b.vars, v), append(b.held, value)
}

// release ends the variables declared since the stack had a given height.
func (b *builder) release(height int) { b.vars, b.held = b.vars[:height], b.held[:height] }

// slot finds a variable on the stack, or returns -1.
func (b *builder) slot(v *ast.Var) int {
	for i := len(b.vars) - 1; i >= 0; i-- {
		if b.vars[i] == v {
			return i
		}
	}
	return -1
}

func (b *builder) variableType(v *ast.Var) Type {
	if v.Type.Kind == ast.Unknown && (v.Integral || v.Storage == ast.Undeclared) {
		return longType
	}
	return b.typeOf(v.Type)
}

// input is a variable's value on entry.
func (b *builder) input(v *ast.Var) *Value {
	if v.Lasting() && b.keepsInitialValue(v) && v.Type.Kind != ast.Pointer && !v.Init.Mentions(v) && v.Init.Kind != ast.InitList {
		value := b.convert(b.expression(v.Init), b.variableType(v))
		if value.Type.Class == Integer {
			if b.Exact() {
				value = b.folded(value)
			}
			value = b.named(v.Name, value)
			value.Var = v
		}
		return value
	}
	value, _ := b.intern(valueKey{op: Input, typ: b.variableType(v), bits: int64(v.Span.Start), name: v.Name})
	value.Var, value.Name = v, v.Name
	if v.Type.Kind == ast.Pointer || v.Type.Kind == ast.Unknown {
		value.Targets = b.Aliases.Contents(b.Aliases.Variable(v))
	}
	return value
}

// object is the address of a variable that lives in memory.
func (b *builder) object(v *ast.Var) *Value {
	value := b.fresh(Object, addressType)
	value.Var, value.Targets = v, b.Aliases.Variable(v)
	if v.Type.Kind != ast.Array || v.Type.Len != nil {
		b.setExtent(value, b.sizeOf(v.Type))
	}
	return value
}

func (b *builder) point(n *ast.Node) Point {
	b.order++
	p := Point{Loop: b.loop, Guard: b.guard, Construct: b.construct, Node: n, Order: b.order, InTest: b.inTest}
	if b.frame != nil { // a global's initialiser has none
		p.Via, p.Function = b.frame.via, b.frame.function
	}
	return p
}

func (b *builder) scope() Scope {
	s := Scope{vars: slices.Clone(b.vars), values: slices.Clone(b.held), of: b.Program}
	s.globals, s.visibleFrom, s.clock = b.globals, b.frame.firstVar, b.history.clock
	return s
}

func (b *builder) visit(n *ast.Node) {
	if b.frame != nil { // a global's initialiser has none
		b.Visits = append(b.Visits, Visit{n, b.loop, b.guard, b.frame.function})
	}
}

// markRead notes a use. A parent's values are shared between goroutines, so they are left alone.
func (b *builder) markRead(v *Value) *Value {
	if v.ID >= b.firstID {
		v.Read = true
	}
	return v
}

// readGlobals notes that code elsewhere may use the globals as they are now.
func (b *builder) readGlobals() {
	for _, v := range b.held[:b.globals] {
		b.markRead(v)
	}
}

// irregularity says why a function's control flow cannot be followed, or returns "".
func irregularity(fn *ast.Function) string {
	if fn.Damaged {
		return "a part of " + fn.Name + " that could not be parsed may change its control flow"
	}
	why := ""
	// ahead holds the labels that follow in the enclosing blocks.
	ahead := map[string]int{}
	var check func(n *ast.Node)
	check = func(n *ast.Node) {
		if n.Kind == ast.Goto && ahead[n.Text] == 0 && why == "" {
			why = fmt.Sprintf("the goto on line %d jumps backwards or into a block", n.Line())
		}
		for _, kid := range n.Kids {
			if kid.Kind == ast.Label {
				ahead[kid.Text]++
			}
		}
		for _, kid := range n.Kids {
			check(kid)
			if kid.Kind == ast.Label {
				ahead[kid.Text]--
			}
		}
	}
	check(fn.Def)
	return why
}
