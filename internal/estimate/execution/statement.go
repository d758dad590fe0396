package execution

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// outcome is how a statement ends.
type outcome uint8

const (
	next outcome = iota
	continued
	broke
	jumped
	returned
)

func (m *machine) execute(n *ast.Node) outcome {
	m.steps++
	if m.ended {
		return returned
	}
	switch n.Kind {
	case ast.Block:
		return m.block(n, 0)
	case ast.DeclList:
		for _, decl := range n.Kids {
			m.declare(decl)
		}
	case ast.If:
		return m.branch(n)
	case ast.For, ast.While, ast.DoWhile:
		return m.loop(n)
	case ast.Switch:
		return m.dispatch(n)
	case ast.Break:
		return broke
	case ast.Continue:
		return continued
	case ast.Goto:
		m.label = n.Text
		return jumped
	case ast.Return:
		m.returnWith(n.Kids[0])
		return returned
	case ast.Omp:
		return m.execute(n.Body())
	case ast.Unread:
		m.lostCall = true
	case ast.Empty, ast.Case, ast.Label:
	default:
		m.last = m.evaluate(n)
	}
	return next
}

// A loop that is made of gotos is followed this many times round.
const maxBackwardJumps = 16

func (m *machine) block(n *ast.Node, from int) outcome {
	backward := 0
	for i := from; i < len(n.Kids); i++ {
		end := m.execute(n.Kids[i])
		if end == next {
			continue
		}
		label := slices.IndexFunc(n.Kids, func(kid *ast.Node) bool { return kid.Kind == ast.Label && kid.Text == m.label })
		switch {
		case end != jumped || label < 0:
			return end
		case label > i:
			i = label
		case backward < maxBackwardJumps && m.steps < m.limits.soft:
			i = label
			backward++
		}
	}
	return next
}

func (m *machine) declare(decl *ast.Node) {
	v, init := decl.Var, decl.Kids[0]
	if v.Lasting() {
		return
	}
	under := data
	if init.Kind != ast.Empty {
		under = zeros
	}
	o := m.frame.find(v)
	if o == nil || v.InMemory() {
		o = m.newObject(m.sizeOf(v.Type).bits, under)
		m.frame.bind(v, o)
	}
	if init.Kind != ast.Empty {
		m.initialise(place{value{object: o}, v.Type, decl}, init)
	}
}

// variable finds a variable's object. A lasting one is made when it is first used.
func (m *machine) variable(v *ast.Var) *object {
	if !v.Lasting() {
		o := m.frame.find(v)
		if o == nil { // a jump passed its declaration
			o = m.newObject(0, data)
			m.frame.bind(v, o)
		}
		return o
	}
	if v.Storage == ast.Undeclared || !v.Defined {
		return m.external(v.Name)
	}
	o := m.globals[v]
	if o == nil {
		o = m.newGlobal(v)
	}
	return o
}

func (m *machine) newGlobal(v *ast.Var) *object {
	o := &object{bytes: m.sizeOf(v.Type).bits, under: zeros, fresh: 1}
	m.globals[v] = o
	if v.Init != nil {
		// The initial value is older than any mark.
		epoch := m.epoch
		m.epoch = 0
		m.initialise(place{value{object: o}, v.Type, ast.NewName(v)}, v.Init)
		m.epoch = epoch
	} else if !m.startsAtMain() {
		o.under = input
	}
	return o
}

// external is a variable that the program does not define, such as optarg or a macro of a missing header.
func (m *machine) external(name string) *object {
	if m.externals[name] == nil {
		m.externals[name] = &object{under: input}
	}
	return m.externals[name]
}

func (m *machine) dispatch(n *ast.Node) outcome {
	body, subject := n.Body(), m.evaluate(n.Kids[0])
	var labels []int
	chosen := -1
	for i, kid := range body.Kids {
		if kid.Kind != ast.Case {
			continue
		}
		if i == 0 || body.Kids[i-1].Kind != ast.Case {
			labels = append(labels, i)
		}
		if isDefault := kid.Kids[0].Kind == ast.Empty; isDefault && chosen < 0 || !isDefault && m.evaluate(kid.Kids[0]).bits == subject.bits {
			chosen = i
		}
	}
	switch {
	case subject.trust >= typical || subject.guesses != 0:
		return m.anyCase(n, slices.DeleteFunc(labels, func(i int) bool { return m.caseFails(body, i) }))
	case chosen >= 0:
		return m.caseFrom(body, chosen)
	}
	return next
}

func (m *machine) caseFrom(body *ast.Node, label int) outcome {
	weight := m.weight
	end := m.block(body, label)
	if end == broke {
		m.weight = weight
		return next
	}
	return end
}

// anyCase gives each case the same odds.
func (m *machine) anyCase(n *ast.Node, labels []int) outcome {
	if len(labels) == 0 {
		return next
	}
	first := func() outcome { return m.caseFrom(n.Body(), labels[0]) }
	if len(labels) == 1 {
		return first()
	}
	end, _ := m.fork(n, 1/float64(len(labels)), first, func() outcome { return m.anyCase(n, labels[1:]) })
	return end
}
