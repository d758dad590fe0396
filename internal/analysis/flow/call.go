package flow

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Calls are expanded in place until either limit is reached.
const (
	maxCallDepth = 16
	maxValues    = 12_000
)

// The names of the inputs that stand for omp_get_num_threads() and omp_get_thread_num().
const (
	ThreadCount  = "omp_get_num_threads()"
	ThreadNumber = "omp_get_thread_num()"
)

func (b *builder) call(n *ast.Node) *Value {
	library := libc.Callee(n)
	args := b.arguments(n, library)
	if b.frame == nil {
		return b.unknown(b.typeOf(n.Type))
	}
	if library != nil && library.Effect == libc.Pure && len(args) <= 3 {
		return b.mathematics(library, args)
	}
	if b.options.Summarised != nil && b.options.Summarised(n) {
		return b.summarisedCall(n, args)
	}
	call := &Call{Point: b.point(n), Args: args, Library: library, clock: b.history.clock}
	b.Calls = append(b.Calls, call)
	if b.outlining() {
		return b.outlinedCall(call)
	}
	if library != nil {
		return b.libraryCall(call)
	}
	if n.Func != nil && n.Func.Def != nil && b.frame.caller == nil {
		call.Globals = b.scope()
	}
	call.Hazard = b.whyNotExpanded(n)
	if call.Hazard == "" {
		return b.expand(n, args)
	}
	effects := b.Code.Effects(&ast.Node{Kind: ast.Call, Func: n.Func, Text: n.Text})
	for _, v := range effects.Assigned {
		if slot := b.slot(v); slot >= 0 {
			b.held[slot] = b.unknown(b.markRead(b.held[slot]).Type)
			b.held[slot].Var, b.held[slot].Name = v, v.Name
			b.held[slot].Targets = b.Aliases.Contents(b.Aliases.Variable(v))
		}
	}
	b.history.clobber(effects.Stored)
	b.unseenCode()
	return b.opaqueResult(call, n.Type, true)
}

// summarisedCall costs nothing here, but keeps alive what is passed to it, and its result is not known.
func (b *builder) summarisedCall(n *ast.Node, args []*Value) *Value {
	b.Results = append(b.Results, args...)
	call := &Call{Point: b.point(n), Args: args}
	return b.opaqueResult(call, n.Type, true)
}

func (b *builder) arguments(call *ast.Node, library *libc.Function) []*Value {
	guard, counting := b.guard, b.counting
	if b.Exact() && library != nil && library.Effect == libc.Checks {
		// A build may leave an assertion out.
		b.guard = b.and(guard, b.unknown(truthType))
	}
	args := make([]*Value, len(call.Kids))
	for i, kid := range call.Kids {
		if library != nil && (library.Effect == libc.Copies || library.Effect == libc.Fills) && i == 2 {
			b.counting = call.Kids[0].Type.Target().Innermost()
		}
		args[i] = b.expression(kid)
	}
	if b.Exact() {
		b.guard, b.counting = guard, counting
	}
	return args
}

// outlinedCall follows no call. Only an allocation's size is worth knowing.
func (b *builder) outlinedCall(call *Call) *Value {
	switch {
	case call.Library == nil:
		b.unseenCode()
		return b.unknown(b.typeOf(call.Node.Type))
	case call.Library.Effect == libc.Allocates:
		return b.libraryCall(call)
	}
	b.forget(b.Exposed, true)
	return b.unknown(b.typeOf(call.Library.Result))
}

func (b *builder) whyNotExpanded(n *ast.Node) string {
	switch fn := n.Func; {
	case fn == nil:
		return "the call through " + n.Text + " may do anything"
	case fn.Elsewhere != nil && !b.Code.Whole.Small(fn.Elsewhere):
		return n.Text + " and its callees are too large to follow"
	case fn.Def == nil && b.frame.function.Library && b.frame.via != nil && fn.Name == "realloc":
		return b.frame.via.Text + " may move a container's elements"
	case fn.Doubt != nil && fn.Doubt.Refuses:
		return fn.Doubt.Text
	case fn.Def == nil:
		return n.Text + " is defined elsewhere, so it may keep state or write to memory"
	case len(n.Kids) != len(fn.Params):
		return n.Text + " is given a varying number of arguments"
	case !b.Code.Small(fn) || b.frame.depth == maxCallDepth || len(b.values) > maxValues:
		return n.Text + " and its callees are too large to follow"
	}
	for f := b.frame; f != nil; f = f.caller {
		if f.function.Symbol() == n.Func.Symbol() {
			return n.Text + " is recursive"
		}
	}
	if why := irregularity(n.Func); why != "" {
		return n.Text + " cannot be followed: " + why
	}
	return ""
}

// opaqueResult stands for what a call returns, after noting the memory that it may write.
func (b *builder) opaqueResult(call *Call, t *ast.Type, writes bool) *Value {
	result := b.unknown(b.typeOf(t), call.Args...)
	result.Targets = b.Aliases.Site(call.Node)
	for i, arg := range call.Args {
		if arg.Type.Class != Address {
			continue
		}
		result.Targets = result.Targets.Union(b.Places(arg))
		if declared := call.Node.Kids[i].Type; writes && !declared.Target().Const {
			b.history.clobber(b.Aliases.Reachable(b.Places(arg)))
		}
	}
	if t.Kind == ast.Pointer {
		result.Targets = result.Targets.Union(b.Aliases.Returned(call.Node))
	}
	return result
}

func (b *builder) expand(n *ast.Node, args []*Value) *Value {
	fn, guard, height, bound := cmp.Or(b.options.Edited[n.Func.Symbol()], n.Func), b.guard, len(b.vars), b.bound
	b.frame, b.bound = b.newFrame(fn, n), 0
	for i, param := range fn.Params {
		b.fixLengths(param.Type)
		if param.InMemory() {
			b.declare(param, b.object(param))
			b.store(n, b.held[len(b.held)-1], b.sizeOf(param.Type), b.convertTo(args[i], param.Type))
		} else {
			b.declare(param, args[i])
			b.assignVariable(param, args[i])
		}
	}
	b.visit(fn.Def)
	b.statement(fn.Def.Body())
	var result *Value
	b.state, result = b.join(b.frame.returns, nil)
	b.release(height)
	b.frame, b.guard, b.bound = b.frame.caller, guard, bound
	if result == nil {
		return b.unknown(b.typeOf(fn.Result))
	}
	if root := result.Root(); root.Op == Object && root.Var == nil && root.ID >= b.firstID && alias.Allocates(n) && !fn.Library {
		root.Targets, root.Name = root.Targets.Union(b.Aliases.Site(n)), ""
	}
	return result
}

func (b *builder) mathematics(f *libc.Function, args []*Value) *Value {
	if f.Stem == "expect" && len(args) > 0 {
		return args[0]
	}
	for i, arg := range args {
		if f.Operand != nil {
			args[i] = b.convert(arg, b.typeOf(f.Operand))
		} else if b.Exact() && strings.HasSuffix(f.Stem, "abs") && arg.Type.Class == Integer {
			args[i] = b.convert(arg, b.typeOf(f.Result))
		}
	}
	v, _ := b.intern(keyOf(Math, b.typeOf(f.Result), 0, f.Name, args), args...)
	v.Library = f
	return v
}

func (b *builder) libraryCall(call *Call) *Value {
	n, f, args := call.Node, call.Library, call.Args
	switch {
	case f.StateBytes() > 0 && len(args) == 1:
		state, bytes := b.asPointer(args[0]), b.long(f.StateBytes())
		old := b.contents(state, bulkType, bytes)
		b.Accesses = append(b.Accesses, &Access{Point: b.point(n), Address: state, Bytes: bytes, Value: old})
		b.store(n, state, bytes, b.unknown(bulkType, old))
		return b.unknown(b.typeOf(f.Result), old)
	case f.Effect == libc.WritesOut:
		result := b.mathematics(f, append([]*Value(nil), args[:min(1, len(args))]...))
		for i, arg := range args {
			if target := n.Kids[i].Type.Target(); arg.Type.Class == Address {
				b.store(n, arg, b.sizeOf(target), b.unknown(b.typeOf(target), result))
			}
		}
		return result
	case (f.Effect == libc.Copies || f.Effect == libc.Fills) && len(args) == 3:
		to, bytes, value := b.asPointer(args[0]), b.subscript(args[2]), b.unknown(bulkType, args[1])
		if f.Effect == libc.Copies {
			b.Accesses = append(b.Accesses, &Access{Point: b.point(n.Kids[1]), Address: b.asPointer(args[1]), Bytes: bytes, Value: value})
		}
		b.store(n, to, bytes, value)
		return to
	case f.Effect == libc.Scans && len(args) > 0:
		return b.scan(call)
	case f.Effect == libc.Allocates:
		block, bytes := b.fresh(Object, addressType), b.long(1)
		if f.Name == "aligned_alloc" {
			args = args[min(1, len(args)):]
		}
		for _, arg := range args {
			bytes = b.binary(Mul, bytes, b.subscript(arg))
		}
		block.Targets = b.Aliases.Site(n)
		b.setExtent(block, bytes)
		b.history.clobber(block.Targets)
		return block
	case f.Effect == libc.Frees && len(args) == 1:
		// Freeing conflicts with any other use of the block, as a write to all of it would.
		if root := args[0].Root(); root.Op != Object || root.Loop != b.loop {
			call.Hazard = "free releases memory that another iteration may use"
		}
		return b.no
	case f.Effect == libc.Checks:
		return b.no
	case f.Effect == libc.ThreadCount || f.Effect == libc.ThreadNumber:
		name := ThreadCount
		if f.Effect == libc.ThreadNumber {
			name = ThreadNumber
		}
		call.Hazard = f.Name + " depends on the threads that run the loop"
		v, _ := b.intern(valueKey{op: Input, typ: intType, name: name})
		v.Name = name
		return v
	case f.Effect == libc.Exits:
		call.Hazard = fmt.Sprintf("%s ends the program", f.Name)
		return b.no
	}
	call.Hazard = f.Name + " keeps state or does input and output"
	return b.opaqueResult(call, f.Result, f.Effect != libc.Stateful)
}

// scan reads any number of bytes from each pointer.
func (b *builder) scan(call *Call) *Value {
	call.Result = b.unknown(b.typeOf(call.Library.Result), call.Args...)
	for i, arg := range call.Args {
		if text := call.Node.Kids[i]; text.Kind != ast.StringLit && (i == 0 || i == 1 && call.Library.Name != "strnlen") {
			read := &Access{Point: b.point(text), Address: b.asPointer(arg), Bytes: b.subscript(b.unknown(intType)), Scans: true}
			read.Value = b.unknown(bulkType, arg)
			b.Accesses = append(b.Accesses, read)
		}
	}
	return call.Result
}
