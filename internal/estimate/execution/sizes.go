package execution

import (
	"math/bits"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// origin is where an unknown size comes into the program. It is the same in every pass.
type origin struct {
	node   *ast.Node
	offset int64
}

// outside is an unknown size, with the variables and members that are given it as it is.
type outside struct {
	origin
	span  ast.Span
	names []string
}

// given looks a name up among the user's sizes and the running function's comments.
func (m *machine) given(name string) (float64, bool) {
	if name == "" {
		return 0, false
	}
	for _, layer := range [...]map[string]float64{m.Set, m.frame.Function.Function.Sizes, m.Config} {
		if x, found := layer[name]; found {
			m.taken[name] = true
			return x, true
		}
	}
	return 0, false
}

// unknownSize is the guess, unless an earlier pass found that the user gave this size.
func (m *machine) unknownSize(from origin) value {
	if x, found := m.resolved[from]; found {
		return integer(int64(x))
	}
	at := slices.IndexFunc(m.unknowns, func(u outside) bool { return u.origin == from })
	if at < 0 && len(m.unknowns) < bits.TrailingZeros64(uint64(counts.OnData)) {
		at, m.unknowns = len(m.unknowns), append(m.unknowns, outside{origin: from, span: from.node.Span})
	}
	if at < 0 {
		return value{bits: m.guess, guesses: counts.OnData}
	}
	return value{bits: m.guess, guesses: 1 << at}
}

// readInput makes up what comes from outside: a size, a pointer to more of the same, or data.
func (m *machine) readInput(p place) value {
	var v value
	n := p.node
	fixed := n.Kind == ast.Name || n.Kind == ast.Decl || n.Kind == ast.Member || n.Kind == ast.Deref || n.Kind == ast.Index && n.Kids[1].Kind == ast.IntLit
	switch {
	case p.typ.Kind == ast.Pointer && !fixed || p.typ.Kind == ast.Pointer && p.trust > exact:
		return value{object: m.newObject(0, input), trust: typical}
	case p.typ.Kind == ast.Pointer:
		v = value{object: m.newObject(0, input)}
	case !fixed || p.trust > exact || p.typ.Bytes < 2 || p.typ.Kind != ast.Int && p.typ.Kind != ast.Unknown:
		return nothingKnown
	default:
		v = m.named(p, m.unknownSize(origin{n, p.bits}), n)
	}
	m.set(p.object.cellAt(p.bits), v)
	return v
}

func nameOf(n *ast.Node) string {
	switch n.Kind {
	case ast.Name, ast.Decl:
		return n.Var.Name
	case ast.Member:
		return n.Field.Name
	}
	return ""
}

// named is the value that a variable or member takes. The user's size replaces a default or an unknown.
func (m *machine) named(p place, v value, source *ast.Node) value {
	name := nameOf(p.node)
	if v.object != nil || p.typ.Kind == ast.Pointer || name == "" {
		return v
	}
	if v.bits == m.guess && bits.OnesCount64(uint64(v.guesses)) == 1 && v.guesses != counts.OnData {
		u := &m.unknowns[bits.TrailingZeros64(uint64(v.guesses))]
		if !slices.Contains(u.names, name) {
			u.names = append(u.names, name)
		}
		if u.span.Source == nil {
			u.span = p.node.Span
		}
	}
	if len(m.Set)+len(m.Config)+len(m.frame.Function.Function.Sizes) == 0 {
		return v
	}
	// 0 and 1 start counters.
	c, constant := ast.Constant(source)
	if isDefault := constant && c > 1 || source.Kind == ast.FloatLit && source.Float != 0; isDefault || v.guesses != 0 || v.trust == unknown {
		if x, given := m.given(name); given {
			return convert(real(x), p.typ)
		}
	}
	return v
}

// seenSizes is what one call's variables and members hold.
type seenSizes struct {
	sizes   map[string]counts.Size
	extents map[string]float64
	before  map[*ast.LoopInfo]map[*ast.Var]counts.Size
}

// The sizes of only this many calls of a function are looked at.
const maxNoted = 24

// noteSizes adds the values that the running call has by now.
func (m *machine) noteSizes() {
	f := m.frame
	if f.runs > maxNoted {
		return
	}
	if f.seen == nil {
		f.seen = &seenSizes{map[string]counts.Size{}, map[string]float64{}, map[*ast.LoopInfo]map[*ast.Var]counts.Size{}}
	}
	for i, v := range f.vars {
		if c := f.objects[i].first; v.Type.Aggregate() {
			f.seen.note(v.Name, value{object: f.objects[i]})
		} else if c.written > 0 {
			f.seen.note(v.Name, c.value)
		}
	}
	if f.loop == nil && m.works(f.Def) {
		for _, v := range m.Inputs(f.Function.Function) {
			f.seen.note(v.Label(), m.valueOf(v))
		}
	}
}

// noteVariables keeps the integers with which an outermost loop starts.
func (m *machine) noteVariables(loop *ast.Node) {
	f := m.frame
	if f.seen == nil || f.seen.before[loop.Loop] != nil {
		return
	}
	held := map[*ast.Var]counts.Size{}
	for i, v := range f.vars {
		if c := f.objects[i].first; v.Type.Integer() && c.written > 0 && c.trust < unknown {
			held[v] = sizeOf(c.value)
		}
	}
	f.seen.before[loop.Loop] = held
}

func sizeOf(v value) counts.Size {
	if v.trust == typical {
		v.guesses |= counts.OnData
	}
	return counts.Size{Value: v.number(), Guesses: v.guesses}
}

func (s *seenSizes) note(name string, v value) {
	switch {
	case v.object != nil:
		s.extents[name] = max(s.extents[name], float64(v.object.bytes))
	case v.trust < unknown && s.sizes[name].Value == 0:
		s.sizes[name] = sizeOf(v)
	}
}

// valueOf is what one of the inputs of the running function's value graph holds now.
func (m *machine) valueOf(v *flow.Value) value {
	switch v.Op {
	case flow.Const:
		return integer(v.Bits)
	case flow.Named, flow.Convert:
		return m.valueOf(v.Args[0])
	case flow.Member:
		return m.valueOf(v.Args[0]).plus(v.Field.Offset)
	case flow.Offset:
		bytes := arithmetic("*", m.valueOf(v.Args[1]), m.valueOf(v.Args[2]), ast.LongType)
		return m.valueOf(v.Args[0]).plus(bytes.bits).restingOn(bytes)
	case flow.Load:
		address := v.Args[0]
		if address.Op == flow.Member {
			return m.peek(m.memberOf(m.valueOf(address.Args[0]), address.Field))
		}
		return m.peek(place{m.valueOf(address), ast.LongType, ast.Nothing})
	case flow.Object, flow.Input:
		o := m.objectOf(v)
		if o == nil {
			return nothingKnown
		} else if v.Op == flow.Object && v.Var != nil || v.Type.Class == flow.Bulk {
			return value{object: o}
		}
		return m.peek(place{value{object: o}, ast.LongType, ast.Nothing})
	}
	return nothingKnown
}

// peek reads memory without making anything up for it.
func (m *machine) peek(p place) value {
	if o := p.object; o == nil || o.find(p.bits) == nil || o.find(p.bits).written == 0 {
		return nothingKnown
	}
	return m.load(p)
}

func (m *machine) objectOf(v *flow.Value) *object {
	if v.Var != nil && v.Var.Lasting() {
		return m.variable(v.Var)
	}
	for i, local := range slices.Backward(m.frame.vars) {
		if local == v.Var || v.Var == nil && local.Name == v.Name {
			return m.frame.objects[i]
		}
	}
	return nil
}
