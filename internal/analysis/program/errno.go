package program

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// ErrnoReader finds a use of errno that may see what the maths functions called in fn leave there, or returns nil.
func (p *Program) ErrnoReader(fn *ast.Function) *ast.Node {
	readers := p.errnoReader()
	if len(readers) == 0 || p.Dialect.IgnoresErrno {
		return nil
	}
	related := []*ast.Function{fn}
	for _, call := range p.CallsLeadingTo(fn) {
		related = append(related, call.Caller)
	}
	if slices.ContainsFunc(related, func(f *ast.Function) bool { return f.AddressTaken }) {
		related = p.Functions
	}
	for _, f := range related {
		if read := readers[f.Symbol()]; read != nil {
			return read
		}
	}
	return readers[ast.Symbol{}]
}

// findErrnoReaders gives, by function, a use of errno that may follow a maths call made under that function.
// Under no symbol is one that follows no call of its own function, and so sees what its caller left.
func (p *Program) findErrnoReaders() map[ast.Symbol]*ast.Node {
	readers := map[ast.Symbol]*ast.Node{}
	for _, fn := range p.Functions {
		if !fn.Def.Any(isErrno) {
			continue
		}
		var afterMaths, afterLibrary bool
		fn.Def.Walk(func(n *ast.Node) bool {
			switch {
			case n.IsLoop() || n.Kind == ast.Call || n.Kind == ast.Label:
				// A loop may come round to a use that stands before its call.
				effects := p.Effects(n)
				afterMaths = afterMaths || effects.SetsErrno || n.Kind == ast.Label || n.Kind == ast.Call && n.Func == nil
				afterLibrary = afterLibrary || n.Kind == ast.Call && !callsDefined(n) && !onlyPrints(n)
			case isErrno(n) && afterMaths:
				readers[fn.Symbol()] = n
			case isErrno(n) && !afterLibrary && fn.Name != "main":
				readers[ast.Symbol{}] = n
			}
			setsErrno := n.Kind == ast.Assign && n.Op == "" && isErrno(n.Kids[0])
			return !setsErrno
		})
	}
	return readers
}

func isErrno(n *ast.Node) bool {
	return n.Kind == ast.Name && n.Var.Name == "errno" || n.Kind == ast.Call && n.Text == "__errno_location"
}

func onlyPrints(call *ast.Node) bool {
	library := libc.Callee(call)
	return library != nil && slices.Contains([]string{"printf", "fprintf", "puts"}, library.Name)
}
