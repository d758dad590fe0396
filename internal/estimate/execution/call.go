package execution

import (
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// record is a function's counts while they are being gathered.
type record struct {
	*counts.Function
	loops []*counts.Loop
	// followed is the weight of the calls that were run, which stand for those that were not.
	followed float64
	// steps counts those of its callees too. heaviest is the most work that one call stood for.
	runs, steps, active int
	heaviest            float64
	arguments           []value
	result              value
}

// frame is one call.
type frame struct {
	*record
	vars    []*ast.Var
	objects []*object
	loop    *course
	// returns is set once result holds what some path returns.
	result            value
	returns, recursed bool
	seen              *seenSizes
	depth             int
}

func (f *frame) find(v *ast.Var) *object {
	for i, known := range slices.Backward(f.vars) {
		if known == v {
			return f.objects[i]
		}
	}
	return nil
}

func (f *frame) bind(v *ast.Var, o *object) {
	if i := slices.Index(f.vars, v); i >= 0 {
		f.objects[i] = o
		return
	}
	f.vars, f.objects = append(f.vars, v), append(f.objects, o)
}

func (m *machine) recordOf(fn *ast.Function) *record {
	if m.records[fn] == nil {
		m.records[fn] = &record{Function: m.run.Add(fn)}
	}
	return m.records[fn]
}

// call runs a call by name, or else through a pointer.
func (m *machine) call(n *ast.Node, pointer value) value {
	gaps := m.gaps
	m.gaps = nil
	defer func() { m.gaps = gaps }()
	args := make([]value, len(n.Kids))
	for i, kid := range n.Kids {
		args[i] = m.evaluate(kid)
	}
	fn := n.Func
	if fn == nil && pointer.object != nil {
		fn = pointer.object.function
	}
	switch {
	case fn.Definition() != nil:
		return m.invoke(n, fn.Definition(), args)
	case fn == nil:
		return m.callAny(n, args)
	}
	return m.callLibrary(n, fn.Name, args)
}

// A call through a pointer that is not known is shared among up to this many functions.
const maxTargets = 4

// callAny calls each function whose address is taken and whose parameters fit, if there are few.
func (m *machine) callAny(n *ast.Node, args []value) value {
	fits := func(fn *ast.Function) bool {
		return slices.EqualFunc(fn.Params, n.Kids, func(p *ast.Var, arg *ast.Node) bool { return p.Type.Indexable() == arg.Type.Indexable() })
	}
	targets := slices.DeleteFunc(slices.Clone(m.Addressed), func(fn *ast.Function) bool { return !fits(fn) })
	if len(targets) == 0 || len(targets) > maxTargets {
		m.lostCall = m.lostCall || len(targets) > 0
		return m.callUnknown(n, args)
	}
	weight, guesses, result := m.weight, m.guesses, nothingKnown
	m.guesses |= counts.OnData
	for _, fn := range targets {
		m.weight = weight / float64(len(targets))
		result = merged(m.invoke(n, fn, args), result)
	}
	m.weight, m.guesses = weight, guesses
	return result
}

const (
	maxDepth = 64
	// maxWeight keeps the counts of runaway recursion finite.
	maxWeight = 1e15
)

// invoke counts a call, and runs it unless earlier calls can stand for it.
func (m *machine) invoke(n *ast.Node, fn *ast.Function, args []value) value {
	caller, r, weight := m.frame, m.recordOf(fn), m.weight
	defer func() { m.weight = weight }()
	if r == caller.record {
		// One of a function's calls of itself stands for them all, so that it is followed to the bottom.
		if caller.recursed {
			return r.result.atMost(typical)
		}
		m.weight = min(weight*m.fanOut(fn), maxWeight)
		caller.recursed = true
	}
	if r.active > 0 {
		r.Guesses |= counts.OnData
	}
	caller.Site(n, r.Function).Count += m.weight
	r.Guesses |= m.guesses
	r.Varied = r.Varied || r.runs > 0 && !slices.EqualFunc(args, r.arguments, sameArgument) || slices.ContainsFunc(args, isUnsure)
	r.arguments = args
	spent := r.steps > m.limits.function || m.steps > m.limits.soft && r.steps > r.runs*cheapIteration
	if m.steps > m.limits.hard || caller.depth == maxDepth || r.runs > 0 && spent {
		m.cutShort = m.cutShort || r.runs == 0
		if r.runs == 0 {
			return nothingKnown
		}
		return merged(r.result, nothingKnown)
	}
	return m.enter(r, args)
}

// sameArgument lets a small object, such as a struct that is passed by value, differ.
func sameArgument(x, y value) bool {
	return x.equals(y) || x.object != nil && y.object != nil && x.object.bytes == y.object.bytes && x.object.bytes <= maxText
}

func isUnsure(v value) bool { return v.trust >= typical }

func (m *machine) enter(r *record, args []value) value {
	caller, steps, work := m.frame, m.steps, m.work
	f, weight := &frame{record: r, result: nothingKnown, depth: caller.depth + 1}, m.weight
	m.frame = f
	r.followed += weight
	r.active++
	r.runs++
	for i, param := range r.Params {
		o := m.newObject(m.sizeOf(param.Type).bits, data)
		f.bind(param, o)
		if i < len(args) {
			m.pass(place{value{object: o}, param.Type, r.Def.Kids[i]}, args[i])
		}
	}
	m.noteSizes()
	m.execute(r.Def.Body())
	m.noteSizes()
	m.work += weight * float64(m.steps-steps)
	if f.seen != nil && (m.work-work > r.heaviest || r.Sizes == nil) {
		r.heaviest, r.Sizes, r.Extents, r.Before = m.work-work, f.seen.sizes, f.seen.extents, f.seen.before
	}
	r.active--
	r.steps += m.steps - steps
	m.frame, r.result = caller, f.result
	return f.result
}

func (m *machine) pass(param place, arg value) {
	if param.typ.Aggregate() {
		m.copyValue(param, place{arg, param.typ, param.node}, nil)
		return
	}
	if x, given := m.given(param.node.Var.Name); given && param.typ.Kind != ast.Pointer {
		arg = real(x)
	}
	m.store(param, convert(arg, param.typ), nil)
}

// returnWith keeps the last result, unless that says "not found" and an earlier path's does not.
func (m *machine) returnWith(expression *ast.Node) {
	f, v := m.frame, nothingKnown
	if expression.Kind != ast.Empty {
		v = convert(m.evaluate(expression), f.Result)
	}
	switch {
	case !f.returns:
		f.result = v
	case v.number() < 0:
		f.result = merged(f.result, v)
	default:
		f.result = merged(v, f.result)
	}
	f.returns = true
}
