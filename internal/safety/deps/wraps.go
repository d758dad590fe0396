package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// maxSettlings bounds how often a program is built again with less of its arithmetic taken for ideal.
const maxSettlings = 4

// Settle builds an exact program in which each Wrap that is taken to change nothing is proved
// not to, or does not on a condition that the analysis lists as Granted. Any other stays opaque.
func Settle(build func(mayWrap map[*ast.Node]bool) *flow.Program, context Context) *Analysis {
	mayWrap := map[*ast.Node]bool{}
	for range maxSettlings {
		a, doubted := newAnalysis(build(mayWrap), context), len(mayWrap)
		a.checkWraps(mayWrap)
		if len(mayWrap) == doubted {
			return a
		}
	}
	return newAnalysis(build(nil), context)
}

func (a *Analysis) checkWraps(mayWrap map[*ast.Node]bool) {
	if len(a.Wrappings) == 0 {
		return
	}
	p := a.newProver(a.Loops[0], flow.Algebra{ExpandFrom: 1, Resolve: true})
	p.knowsRanges = true
	addressing, controlling := a.steering()
	for _, w := range a.Wrappings {
		low, high := p.mayUnderflow(w), p.mayOverflow(w)
		if !low && !high {
			continue
		}
		if addressing[w.Value] || controlling[w.Value] || w.Counts && a.Precision == flow.Detailed {
			if c, guarded := a.guardWrap(p, w, low, high); guarded {
				c.NeedsOriginal = w.Counts || controlling[w.Value] && w.Value.VariesIn(a.Tops()[0])
				a.Granted = a.Granted.With(c)
				continue
			}
		}
		for _, n := range w.Nodes {
			mayWrap[n] = true
		}
	}
}

// steering finds the values of a detailed program whose exact size decides an address, or a loop's trips.
func (a *Analysis) steering() (addressing, controlling map[*flow.Value]bool) {
	addressing, controlling = map[*flow.Value]bool{}, map[*flow.Value]bool{}
	if a.Precision != flow.Detailed {
		return addressing, controlling
	}
	var mark func(set map[*flow.Value]bool, v *flow.Value)
	mark = func(set map[*flow.Value]bool, v *flow.Value) {
		// Under a mask or a remainder, wrapping is most often meant.
		masks := v.Op == flow.Rem || v.Op == flow.BitAnd || v.Op == flow.BitXor || v.Op == flow.BitOr
		opaque := v.Op == flow.Load || v.Op == flow.Wrap && !v.Ideal || v.Op == flow.Phi && v.Step == nil || v.Type.Class == flow.Real
		if set[v] || a.Inherited(v) || masks || opaque {
			return
		}
		set[v] = true
		operands := v.Args
		if v.Op == flow.Select {
			operands = operands[1:]
		}
		for _, operand := range operands {
			mark(set, operand)
		}
	}
	for _, access := range a.Accesses {
		mark(addressing, access.Address)
	}
	for _, l := range a.Loops[1:] {
		mark(controlling, l.Cond)
	}
	return addressing, controlling
}

// rangeOf bounds the values of an integer type of up to 32 bits. A plain char may be signed or not.
func rangeOf(t flow.Type) (least, most int64) {
	bits := 8 * int64(t.Bytes)
	if t.Unsigned {
		return 0, 1<<bits - 1
	}
	return -1 << (bits - 1), 1<<(bits-1) - 1
}

func leastSafe(t flow.Type) int64 {
	if t.Unsigned || t.Bytes == 1 {
		return 0
	}
	least, _ := rangeOf(t)
	return least
}

// converted is the type from which a Wrap converts, if that is all that it does.
func converted(wrap *flow.Value) (flow.Type, bool) {
	from := wrap.Unwrapped()
	return from.Type, from != wrap.Args[0]
}

// never proves that a claim holds nowhere that a Wrap is computed.
func (p *prover) never(claim poly.Formula, w flow.Wrapping) bool {
	reached := p.at(w.Point, 0)
	if !w.InTest {
		return p.impossible(claim, reached)
	}
	// A loop's first test comes before its limits exist, so what is known of them must not be used for it.
	k := p.of(w.Loop.Counter, 0)
	later := []poly.Formula{claim, reached, poly.Above(k, nil)}
	for _, limit := range w.Loop.Limits {
		later = append(later, poly.Above(p.of(limit.Gap, 0), p.of(limit.Step, 0).Times(k.Shift(-1))))
	}
	return p.impossible(claim, reached, poly.Same(k, nil)) && p.impossible(later...)
}

func (p *prover) mayUnderflow(w flow.Wrapping) bool {
	t, x := w.Value.Type, p.of(w.Value, 0)
	if from, only := converted(w.Value); only && from.Unsigned || !t.Unsigned && t.Bytes == 8 || p.boundsLongLoop(w) {
		return false
	}
	return !p.isNatural(x, w) && !p.never(poly.Above(poly.Int(leastSafe(t)), x), w)
}

// isNatural reports whether a polynomial is a sum of products of what is not negative.
func (p *prover) isNatural(x poly.Poly, w flow.Wrapping) bool {
	mayBeNegative := func(atom poly.Atom) bool {
		v := p.valueOf(atom)
		return !v.Type.Unsigned && v.Op != flow.Counter && !p.never(poly.Above(nil, poly.Of(atom)), w)
	}
	return x.Valid() && !slices.ContainsFunc(x, func(t poly.Term) bool { return t.Coef < 0 }) && !slices.ContainsFunc(x.Atoms(), mayBeNegative)
}

func (p *prover) mayOverflow(w flow.Wrapping) bool {
	t, x := w.Value.Type, p.of(w.Value, 0)
	if from, only := converted(w.Value); only && !from.Unsigned && from.Bytes <= t.Bytes {
		return false
	}
	if t.Bytes < 8 {
		_, most := rangeOf(t)
		return !p.never(poly.Above(x, poly.Int(most)), w)
	}
	return !p.boundsLongLoop(w) && !(t.Unsigned && p.belowSomeSize(w)) && len(p.maybeHuge(x, w.Point)) > 0
}

// boundsLongLoop reports whether a 64-bit Wrap is the bound up to which a loop counts
// from a small start. If it had wrapped, that loop would not end in any lifetime.
func (p *prover) boundsLongLoop(w flow.Wrapping) bool {
	l := w.Loop
	if w.Value.Type.Bytes < 8 || !w.InTest || !l.Counted() || w.Value.VariesIn(l) {
		return false
	}
	test := l.Cond
	if test.Op != flow.Less && test.Op != flow.LessEq || test.Args[1] != w.Value {
		return false
	}
	return len(p.maybeHuge(p.of(test.Args[0], 0), l.Point)) == 0
}

// belowSomeSize reports whether a Wrap is at most an unsigned size that bounds one of its loops.
func (p *prover) belowSomeSize(w flow.Wrapping) bool {
	x := p.of(w.Value, 0)
	candidates := x.Atoms()
	for _, limit := range w.Loop.Limits {
		candidates = appendNew(candidates, p.of(limit.Gap, 0).Atoms()...)
	}
	return slices.ContainsFunc(candidates, func(atom poly.Atom) bool {
		return p.isLongSize(atom) && p.never(poly.Above(x, poly.Of(atom)), w)
	})
}

func (p *prover) isLongSize(atom poly.Atom) bool {
	v := p.valueOf(atom)
	return v != nil && v.Type.Class == flow.Integer && v.Type.Unsigned && v.Type.Bytes == 8
}

// No loop that ends spans more than longestLoop, and a size below largestSize is far from wrapping.
const (
	longestLoop = 1 << 44
	largestSize = 1 << 50
)

// maybeHuge lists the 64-bit unsigned atoms of x that may be negative numbers in disguise at a point.
func (p *prover) maybeHuge(x poly.Poly, at flow.Point) []poly.Atom {
	return slices.DeleteFunc(x.Atoms(), func(atom poly.Atom) bool {
		if !p.isLongSize(atom) {
			return true
		}
		facts := []poly.Formula{poly.Above(poly.Of(atom), poly.Int(largestSize)), p.at(at, 0)}
		for l := at.Loop; l.Depth > 0; l = l.Parent() {
			if l.Counted() && len(l.Limits) == 1 {
				facts = append(facts, poly.AtLeast(poly.Int(longestLoop), p.of(l.Limits[0].Gap, 0)))
			}
		}
		return p.impossible(facts...)
	})
}

// guardWrap finds a test, made before the loops, under which a Wrap changes nothing. It fails if none could pass.
func (a *Analysis) guardWrap(p *prover, w flow.Wrapping, low, high bool) (Condition, bool) {
	s, t := a.guards(), w.Value.Type
	c := Condition{Kind: Numeric, Text: fmt.Sprintf("the arithmetic on line %d does not wrap round", w.Line())}
	x := s.of(w.Value, 0)
	if high && t.Bytes == 8 {
		high = false
		for _, atom := range p.maybeHuge(x, w.Point) {
			c.small = append(c.small, poly.Of(atom))
		}
	}
	if low || high {
		s.conditions = nil
		least, greatest, found := s.extremes(w.Point, x, x)
		if !found {
			return c, false
		}
		var wanted []poly.Poly
		if low {
			wanted = append(wanted, least.Shift(-leastSafe(t)))
		}
		if _, most := rangeOf(t); high {
			wanted = append(wanted, poly.Int(most).Minus(greatest))
		}
		s.assumeReaches(w.Point)
		for _, term := range wanted {
			if s.proves(nil, term.Shift(1)) {
				return c, false
			}
			s.require(term)
		}
		c.atLeastZero = s.conditions
	}
	_, writable := a.Tests(c)
	return c, writable
}

// requireSmallStrides rules out a 64-bit unsigned stride or offset that stands for a negative one.
func (s *search) requireSmallStrides(u *use) {
	if !s.Exact() {
		return
	}
	p := s.prover
	var ranged *prover
	first := p.offset(u.accesses[0].Address, 1)
	for _, access := range u.accesses {
		distance := p.offset(access.Address, 0).Minus(first)
		// A subscript that is not a fixed size is compared whole, and so cannot be mistaken.
		sizes := slices.DeleteFunc(slices.Clone(distance), func(t poly.Term) bool {
			return t.Mono.Degree() == 1 && t.Mono.Has(p.varies) || !t.Mono.Has(p.isLongSize)
		})
		if len(sizes) == 0 {
			continue
		}
		if ranged == nil {
			ranged = s.newProver(s.scope, flow.Algebra{ExpandFrom: 1, Resolve: true})
			ranged.knowsRanges = true
		}
		for _, atom := range ranged.maybeHuge(sizes, access.Point) {
			if p.varies(atom) {
				continue
			}
			size := poly.Of(p.atom(p.valueOf(atom), 0))
			text := s.guards().describe(size) + " does not stand for a negative number"
			s.conditions = s.conditions.With(Condition{Kind: Numeric, Text: text, small: []poly.Poly{size}})
		}
	}
}
