package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Fault is a provable error in a directive that the code already has.
type Fault struct {
	Directive *ast.Directive
	// Race is false for a wrong map clause.
	Race    bool
	Message string
}

// Kind is "race" or "map".
func (f Fault) Kind() string {
	if f.Race {
		return "race"
	}
	return "map"
}

// Faults checks the directives that stand before a loop of the function's own text.
func (a *Analysis) Faults(l *flow.Loop) []Fault {
	var faults []Fault
	for _, c := range l.Directives() {
		if c.Directive.Partial || a.Irregular != "" {
			continue
		}
		for _, message := range a.races(l, c) {
			faults = append(faults, Fault{c.Directive, true, message})
		}
	}
	return append(faults, a.mapFaults(l)...)
}

// team is the threads or lanes among which a directive divides a loop.
type team struct {
	*Analysis
	sharing *flow.Construct
	// fork starts the threads; it is nil for a simd loop.
	fork *flow.Construct
	band []*flow.Loop
}

func (a *Analysis) races(l *flow.Loop, c *flow.Construct) []string {
	d := c.Directive
	t := team{Analysis: a, sharing: c, fork: c.Within((*ast.Directive).Forks), band: []*flow.Loop{l}}
	if !d.Shares() {
		t.fork = nil
	}
	if !d.BindsLoop() || d.Shares() && (t.fork == nil || t.alone()) || d.Clause("safelen") != nil || d.Clause("ordered") != nil && d.Arg("ordered") != nil ||
		slices.ContainsFunc(l.Calls, func(call *flow.Call) bool { return call.Library == nil && call.Hazard != "" || isLock(call) }) {
		return nil
	}
	for last := l; len(t.band) < d.Collapse() && len(last.Children) == 1; {
		last = last.Children[0]
		t.band = append(t.band, last)
	}
	return slices.Concat(t.scalarRaces(), t.memoryRaces())
}

func isLock(call *flow.Call) bool { return call.Library != nil && call.Library.Name == "omp_set_lock" }

// alone reports whether clauses leave the team a single thread.
func (t *team) alone() bool {
	is := func(clause string, value int64) bool {
		v := t.fork.Clauses[clause]
		return v != nil && v.Is(value)
	}
	return is("num_threads", 1) || t.fork.Directive.Has("parallel") && is("if", 0) && t.fork.Directive.Clause("if").Modifier != "target" ||
		!t.fork.Directive.Has("parallel") && is("num_teams", 1)
}

// protected reports whether a directive inside the loop may order or restrict a point.
func (t *team) protected(p flow.Point) bool {
	for c := p.Construct; c != nil && c != t.sharing; c = c.Construct {
		if d := c.Directive; !d.Forks() && !d.BindsLoop() {
			return true
		}
	}
	return false
}

var privatisingClauses = []string{"private", "firstprivate", "lastprivate", "reduction", "linear", "in_reduction"}

// shared reports whether, at a point, every thread sees the same variable.
func (t *team) shared(v *ast.Var, at flow.Point) bool {
	outermost := t.sharing
	if t.fork != nil {
		outermost = t.fork
	}
	if v.ThreadPrivate || v.Storage == ast.Undeclared || !v.Lasting() && (outermost.Node.Span.Contains(v.Span) || at.Via != nil) {
		return false
	}
	for c := at.Construct; c != nil; c = c.Construct {
		d := c.Directive
		if defaults := d.Clause("default"); at.Via == nil && d.Lists(v, privatisingClauses...) || defaults != nil && defaults.Modifier != "shared" && defaults.Modifier != "none" {
			return false
		}
		loop, _ := ast.Governed(c.Node)
		for range d.Collapse() {
			if !d.BindsLoop() || loop.Kind != ast.For {
				break
			}
			if loop.Init().Target().Is(v) {
				return false
			}
			loop = loop.Body().Sole()
		}
		if c == outermost {
			break
		}
	}
	return true
}

func (t *team) scalarRaces() (messages []string) {
	l := t.band[0]
	for _, phi := range l.Phis {
		for _, w := range t.Writes {
			// The lanes of a simd loop keep their own temporaries; only a value carried between them goes wrong.
			if w.Var != phi.Var || !l.Encloses(w.Loop) || !t.shared(w.Var, w.Point) || t.protected(w.Point) ||
				t.fork == nil && (!t.exposed(phi) || phi.Step != nil || t.reductionOf(phi) != "") {
				continue
			}
			s := t.newSearch(l, t.order())
			if t.certain(w.Point) && s.happens(func(p *prover) poly.Formula { return poly.And(s.order(p, 0, 1), p.at(w.Point, 0), p.at(w.Point, 1)) }, nil) {
				messages = append(messages, fmt.Sprintf("every thread writes the shared variable %s on line %d", w.Var.Name, w.Line()))
				break
			}
		}
	}
	return messages
}

// order states that two iterations of the shared loops differ.
func (t *team) order() order {
	return func(p *prover, first, second int) poly.Formula {
		var ways []poly.Formula
		for _, l := range t.band {
			ways = append(ways, carriedBy(l)(p, first, second))
		}
		return poly.Or(ways...)
	}
}

// certain reports whether the indices alone decide that a point is reached.
func (t *team) certain(point flow.Point) bool {
	scope := t.band[0]
	for ; scope.Encloses(point.Loop); point = point.Loop.Point {
		if !decidable(point.Guard, scope) || len(point.Loop.Exits) > 0 {
			return false
		}
	}
	return true
}

// decidable reports whether a value is made of sizes and indices by operations that the prover models exactly.
func decidable(v *flow.Value, scope *flow.Loop) bool {
	switch v.Op {
	case flow.Const, flow.Counter, flow.Object:
		return true
	case flow.Input, flow.Load, flow.Named, flow.Unsure:
		return !v.VariesIn(scope) && v.Type.Class != flow.Real && v.Name != flow.ThreadNumber
	case flow.Phi:
		return !v.VariesIn(scope) || v.Step != nil && decidable(v.Args[0], scope) && decidable(v.Step, scope)
	case flow.Convert:
		return v.AssumedLossless() && decidable(v.Args[0], scope)
	case flow.Div, flow.Rem, flow.Shr, flow.Shl, flow.BitAnd:
		if c, constant := v.Args[1].Constant(); v.VariesIn(scope) && (!constant || v.Op == flow.BitAnd && c&(c+1) != 0) {
			return false
		}
	case flow.ExitValue, flow.ExitCount, flow.Escaped, flow.Math, flow.BitOr, flow.BitXor:
		return !v.VariesIn(scope)
	}
	return !slices.ContainsFunc(v.Args, func(arg *flow.Value) bool { return !decidable(arg, scope) })
}

func (t *team) memoryRaces() (messages []string) {
	l := t.band[0]
	s := t.newSearch(l, t.order())
	accesses := slices.DeleteFunc(slices.Clone(l.Accesses), func(access *flow.Access) bool {
		root := access.Address.Root()
		private := root.Op == flow.Object && (root.Var == nil && t.fork != nil && root.When != nil && t.madeInside(root) ||
			root.Var != nil && !t.shared(root.Var, flow.Point{Construct: access.Construct})) || t.reduced(access)
		return private || fresh(root, l) || !l.Encloses(access.Loop) || t.protected(access.Point) || !t.certain(access.Point) || !t.plainAddress(access.Address)
	})
	seen := map[string]bool{}
	s.conflicts(accesses, func(c conflict) bool {
		name := c.store.Address.Label()
		// Lanes read before they write, so only a value that must flow forward is sure to go wrong.
		harmless := t.fork == nil && (c.other.Store || !c.otherLater || c.store.Order < c.other.Order)
		if c.tangle != "" || seen[name] || harmless {
			return true
		}
		distance := s.offset(c.store.Address, 0).Minus(s.offset(c.other.Address, 1))
		if s.happens(func(p *prover) poly.Formula { return s.collide(p, c) }, distance.Atoms()) {
			seen[name] = true
			messages = append(messages, c.certainly())
		}
		return len(messages) < maxReasons
	})
	return messages
}

func (t *team) madeInside(allocation *flow.Value) bool {
	return slices.ContainsFunc(t.Calls, func(call *flow.Call) bool {
		return call.Library != nil && t.Aliases.Site(call.Node).Overlaps(allocation.Targets) &&
			call.Construct.Within(func(d *ast.Directive) bool { return d == t.fork.Directive }) != nil
	})
}

// reduced reports whether an access goes through a pointer that a clause gives each thread its own of.
func (t *team) reduced(access *flow.Access) bool {
	root := access.Address.Root()
	return root.Var != nil && access.Construct.Within(func(d *ast.Directive) bool { return d.Lists(root.Var, "reduction", "private") }) != nil
}

// plainAddress reports whether every thread computes an address from the same root and from indices alone.
func (t *team) plainAddress(address *flow.Value) bool {
	scope, root := t.band[0], address.Root()
	for v := address; v != root; v = v.Args[0] {
		if v.Op != flow.Offset && v.Op != flow.Member || v.Op == flow.Offset && !decidable(v.Args[1], scope) {
			return false
		}
	}
	if root.Op == flow.Load && root.VariesIn(scope) {
		return t.plainAddress(root.Args[0])
	}
	// A pointer that was set inside the parallel region may differ between threads.
	return !root.VariesIn(scope) && (root.Op != flow.Input || root.Var != nil && root.Var.Storage != ast.Local || t.fork == t.sharing) &&
		(root.Op != flow.Load || t.plainAddress(root.Args[0]))
}

func (c conflict) certainly() string {
	store, other := c.store, c.other
	if store == other {
		return fmt.Sprintf("different iterations write the same element as %s on line %d", describe(store), store.Line())
	}
	verb := "read"
	if other.Store {
		verb = "written"
	}
	return fmt.Sprintf("%s, %s on line %d, is written by another iteration as %s on line %d", describe(other), verb, other.Line(), describe(store), store.Line())
}

// happens reports whether a statement has a solution at each of several choices
// of the sizes. It must not hinge on a free offset or stride, whose value the author may know to be safe.
func (s *search) happens(statement func(*prover) poly.Formula, subscripts []poly.Atom) bool {
	p := s.prover
	if known := s.callersConstants(); len(known) > 0 {
		p = s.newProver(s.scope, flow.Algebra{ExpandFrom: 1, Resolve: true, Known: known})
	}
	formula := p.defined(statement(p), nil)
	var free []poly.Atom
	formula.Atoms(func(atom poly.Atom) {
		if v := p.valueOf(atom); v != nil && v.Varies == 0 && (v.Op == flow.Input || v.Op == flow.Load || v.Op == flow.Unsure || v.Op == flow.Named) {
			free = appendNew(free, atom)
		}
	})
	for _, atom := range subscripts {
		if slices.Contains(free, atom) && !slices.ContainsFunc(s.scope.Accesses, func(access *flow.Access) bool {
			return s.boundsMention(access, s.valueOf(atom)) || isDimension(access.Address, s.valueOf(atom), &s.algebra)
		}) {
			return false
		}
	}
	slices.Sort(free)
	for _, spread := range [...]int64{0, 7, -7} {
		if !formula.Map(func(atom poly.Atom) poly.Poly {
			if rank := slices.Index(free, atom); rank >= 0 {
				return poly.Int(200 + spread*int64(rank%16))
			}
			return poly.Of(atom)
		}).Solvable(&p.effort) {
			return false
		}
	}
	return true
}

func isDimension(address, size *flow.Value, algebra *flow.Algebra) bool {
	for v := address; v.Op == flow.Offset || v.Op == flow.Member; v = v.Args[0] {
		if v.Dim != nil && algebra.Of(v.Dim).Mentions(size.Atom()) {
			return true
		}
	}
	return false
}
