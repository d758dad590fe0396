package execution

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// shapes remembers what the text alone says of some code. The passes over one program share it.
type shapes struct {
	endings map[*ast.Node]ending
	working map[*ast.Node]bool
	headers map[*ast.Node]*header
	fanOuts map[*ast.Function]float64
}

func newShapes() *shapes {
	return &shapes{map[*ast.Node]ending{}, map[*ast.Node]bool{}, map[*ast.Node]*header{}, map[*ast.Function]float64{}}
}

// ending says whether a statement gives up.
type ending uint8

const (
	goesOn ending = iota
	// mayFail looks like giving up, but a sure test may well lead to it.
	mayFail
	fails
)

var abortingNames = strings.Fields("err errx error longjmp siglongjmp _exit quick_exit MPI_Abort __builtin_trap __builtin_unreachable")

func (m *machine) endingOf(n *ast.Node) ending {
	known, found := m.endings[n]
	if !found {
		m.endings[n] = goesOn // for recursion
		known = m.findEnding(n)
		m.endings[n] = known
	}
	return known
}

func (m *machine) findEnding(n *ast.Node) ending {
	last := lastOf(n)
	if last.Kind == ast.DoWhile || last.Kind == ast.Cast { // as macros wrap them
		return m.endingOf(last.Body())
	}
	library, callee := (*libc.Function)(nil), program.Callee(last)
	if last.Kind == ast.Call {
		library = libc.Callee(last)
	}
	status, constant := int64(0), false
	if len(last.Kids) > 0 {
		status, constant = ast.Constant(last.Kids[0])
	}
	succeeds := constant && status == 0
	switch {
	case callee != nil && callee.Def.Any(func(n *ast.Node) bool { return n.Kind == ast.Return }):
		return goesOn
	case callee != nil:
		return m.endingOf(callee.Def.Body())
	case library != nil && library.Effect == libc.Exits && !succeeds, last.Kind == ast.Call && slices.Contains(abortingNames, last.Text):
		return fails
	case last.Kind == ast.Return && m.frame.Name == "main" && constant && status != 0:
		return fails
	case m.works(n):
		return goesOn
	case library != nil && library.Effect == libc.Exits, last.Kind == ast.Return && (m.frame.Name == "main" || constant && status < 0):
		return mayFail
	case (last.Kind == ast.Return || last.Kind == ast.Goto) && n.Any(complains):
		return mayFail
	}
	return goesOn
}

func complains(n *ast.Node) bool {
	return n.Kind == ast.Name && n.Var.Name == "stderr" || n.Kind == ast.Call && n.Text == "perror"
}

// works reports whether some code has a loop, or calls a function that does.
func (s *shapes) works(n *ast.Node) bool {
	known, found := s.working[n]
	if !found {
		s.working[n] = true // recursion is work too
		known = n.Any(func(m *ast.Node) bool {
			callee := program.Callee(m)
			return m.IsLoop() && !isConstant(m.Cond(), 0) || callee != nil && s.works(callee.Def)
		})
		s.working[n] = known
	}
	return known
}

func isConstant(n *ast.Node, x int64) bool {
	c, constant := ast.Constant(n)
	return constant && c == x
}

// header is what a loop's text says of its course.
type header struct {
	// counted is set if only the header changes the index, by a fixed amount.
	counted bool
	ast.Header
	// geometric is set if the body scales an integer, so that iterations cannot be skipped.
	geometric bool
}

func (s *shapes) headerOf(loop *ast.Node) *header {
	if s.headers[loop] == nil {
		canonical, why := ast.Canonical(loop)
		h := &header{Header: canonical, counted: why == "" && canonical.Index.Type.Kind != ast.Pointer && !canonical.Index.Lasting()}
		for n := range loop.Body().All() {
			if target := n.Target(); target != nil && target.Kind == ast.Name {
				h.counted = h.counted && target.Var != h.Index && !h.Bound.Mentions(target.Var)
				h.geometric = h.geometric || target.Type.Integer() && scales(n)
			}
		}
		s.headers[loop] = h
	}
	return s.headers[loop]
}

func scales(assignment *ast.Node) bool {
	scaling := func(op string) bool { return op == "*" || op == "/" || op == "<<" || op == ">>" }
	if assignment.Kind != ast.Assign {
		return false
	}
	source := assignment.Kids[1]
	return scaling(assignment.Op) || source.Kind == ast.Binary && scaling(source.Op) && source.Mentions(assignment.Kids[0].Var)
}

// fanOut is the most calls of itself on one path through a function.
func (s *shapes) fanOut(fn *ast.Function) float64 {
	var count func(n *ast.Node) float64
	count = func(n *ast.Node) (calls float64) {
		if n.Kind == ast.If || n.Kind == ast.Ternary {
			return count(n.Kids[0]) + max(count(n.Kids[1]), count(n.Kids[2]))
		}
		most := 0.0
		for _, kid := range n.Kids {
			if calls += count(kid); kid.Kind == ast.Case || kid.Kind == ast.If && leavesAtOnce(kid.Kids[1]) {
				most, calls = max(most, calls), 0
			}
		}
		return max(most, calls) + float64(ast.Truth(program.Callee(n) == fn))
	}
	if s.fanOuts[fn] == 0 {
		s.fanOuts[fn] = max(count(fn.Def), 1)
	}
	return s.fanOuts[fn]
}
