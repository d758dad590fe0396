package transform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Setting is what surrounds a function.
type Setting struct {
	// InParallel is set if a parallel region calls the function.
	InParallel bool
	// InDataRegion is set if a caller, or "target enter data", may have put its arrays on a device.
	InDataRegion bool
	// Resident is the user's word that they are there.
	Resident bool
}

// Site is a region: one outermost loop with its directives, or several that are neighbours.
// It is not safe for concurrent use.
type Site struct {
	*deps.Analysis
	Setting
	Loops []*flow.Loop
	// Statements covers the loops, and any plain statements between them.
	Statements []*ast.Node

	maps map[string]mapsResult
}

type mapsResult struct {
	maps *deps.Maps
	err  error
}

// statementOf is a loop with the directives that stand before it.
func statementOf(l *flow.Loop) *ast.Node {
	for _, c := range l.Directives() {
		// A bare parallel region belongs to the surroundings, as it would with braces.
		if d := c.Directive; d.BindsLoop() || d.Has("target") {
			return c.Node
		}
	}
	return l.Node
}

// Sites lists a function's regions, one for each outermost loop of its own text.
func Sites(a *deps.Analysis, setting Setting) []*Site {
	var sites []*Site
	for _, l := range a.Loops[0].Children {
		if l.Via == nil {
			sites = append(sites, &Site{Analysis: a, Setting: setting, Loops: []*flow.Loop{l}, Statements: []*ast.Node{statementOf(l)}})
		}
	}
	return sites
}

// maxNeighbours bounds the loops that one data region may cover.
const maxNeighbours = 12

// Neighbours merges each run of regions that follow one another in a block, for a data region around them all.
func Neighbours(sites []*Site) []*Site {
	if len(sites) < 2 {
		return nil
	}
	byStatement := map[*ast.Node]*Site{}
	for _, s := range sites {
		byStatement[s.Statements[0]] = s
	}
	var merged []*Site
	sites[0].Function.Def.Walk(func(block *ast.Node) bool {
		for start := 0; block.Kind == ast.Block && !block.Buried && start < len(block.Kids); start++ {
			if first := byStatement[block.Kids[start]]; first != nil {
				run := first.extend(block.Kids[start:], byStatement)
				start += len(run.Statements) - 1
				if len(run.Loops) > 1 {
					merged = append(merged, run)
				}
			}
		}
		return !block.IsLoop()
	})
	return merged
}

// extend takes in the regions that follow s, as far as nothing in between stands in the way.
func (s *Site) extend(following []*ast.Node, byStatement map[*ast.Node]*Site) *Site {
	run := &Site{Analysis: s.Analysis, Setting: s.Setting}
	var loops []*flow.Loop
	var declared []*ast.Var
	for i, statement := range following {
		next := byStatement[statement]
		if statement.Buried || len(loops) == maxNeighbours || next == nil && !movesOnlyReals(statement) {
			break
		}
		if next == nil {
			for _, decl := range statement.Kids {
				declared = append(declared, decl.Var)
			}
			continue
		}
		// Braces round the run would hide what it declares from the code after it.
		loops = append(loops, next.Loops[0])
		if !slices.ContainsFunc(declared, func(v *ast.Var) bool { return v != nil && (&ast.Node{Kids: following[i+1:]}).Mentions(v) }) {
			run.Loops, run.Statements = slices.Clone(loops), following[:i+1]
		}
	}
	if len(run.Loops) == 0 {
		return s
	}
	return run
}

// movesOnlyReals reports whether a statement only sets floating-point variables, without touching memory.
func movesOnlyReals(n *ast.Node) bool {
	return (n.Kind == ast.DeclList || n.Kind == ast.Assign) && !n.Any(func(m *ast.Node) bool {
		written := m.Target()
		if m.Kind == ast.Decl {
			written = m
		}
		return written != nil && (written.Var == nil || written.Type.Kind != ast.Float) || m.Var != nil && m.Var.InMemory() ||
			m.Kind == ast.Index || m.Kind == ast.Member || m.Kind == ast.Deref || m.Kind == ast.StmtExpr || m.Kind == ast.Call && !isMaths(m)
	})
}

// Line is the line of the first loop's keyword.
func (s *Site) Line() int { return s.Loops[0].Line() }

// Span covers the region's text.
func (s *Site) Span() ast.Span {
	span := s.Statements[0].Span
	span.End = s.Statements[len(s.Statements)-1].Span.End
	return span
}

// Ignored reports whether a "loopcast: ignore" comment stands before the region.
func (s *Site) Ignored() bool {
	return slices.ContainsFunc(s.Loops, func(l *flow.Loop) bool { return l.Node.Loop.Ignore })
}

// ownLoops lists the region's loops, leaving out those of callees.
func (s *Site) ownLoops() []*flow.Loop {
	var own []*flow.Loop
	for _, top := range s.Loops {
		for l := range top.All() {
			if l.Via == nil {
				own = append(own, l)
			}
		}
	}
	return own
}

// surroundings is the innermost directive around the region.
func (s *Site) surroundings() *flow.Construct {
	c := s.Loops[0].Construct
	for c != nil && s.Statements[0].PathTo(c.Node) != nil {
		c = c.Construct
	}
	return c
}

// existing lists the directives in the region, other than atomics.
func (s *Site) existing() []*ast.Node {
	var found []*ast.Node
	for n := range (&ast.Node{Kids: s.Statements}).All() {
		if n.Kind == ast.Omp && !n.Directive.Has("atomic") {
			found = append(found, n)
		}
	}
	return found
}

// HasDirectives reports whether the region has any, other than atomics.
func (s *Site) HasDirectives() bool { return len(s.existing()) > 0 }

// MayBeResident reports whether a data region, or an existing target, may have the region's data on a device.
func (s *Site) MayBeResident() bool {
	return s.Offloaded() || s.surroundings().Within((*ast.Directive).MovesData) != nil
}

// Portable reports whether the region is only arithmetic on memory, as a port to another kind of chip must be.
func (s *Site) Portable() bool {
	return !slices.ContainsFunc(s.Loops, func(l *flow.Loop) bool {
		return slices.ContainsFunc(l.Calls, func(call *flow.Call) bool { return call.Hazard != "" })
	})
}

// Faults lists the provable errors in the region's directives.
func (s *Site) Faults() (faults []deps.Fault) {
	for _, l := range s.ownLoops() {
		for _, fault := range s.Analysis.Faults(l) {
			if !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// Offloaded reports whether the region, as written, runs something on a GPU.
func (s *Site) Offloaded() bool {
	return s.surroundings().Within((*ast.Directive).Offloads) != nil ||
		slices.ContainsFunc(s.existing(), func(n *ast.Node) bool { return n.Directive.Offloads() })
}

var replaceableClauses = []string{"private", "firstprivate", "lastprivate", "shared", "default", "reduction", "linear", "collapse",
	"schedule", "num_threads", "num_teams", "thread_limit", "map", "if", "proc_bind", "simdlen", "aligned"}

// checkReplaceable says why the region's directives cannot simply be taken away, if they cannot.
func (s *Site) checkReplaceable() error {
	if s.InParallel || s.surroundings().Within(func(d *ast.Directive) bool { return !d.MovesData() }) != nil {
		return errors.New("the loop is reached from a parallel region, so only simd and interchange apply")
	}
	for _, callee := range ast.Callees(&ast.Node{Kids: s.Statements}) {
		if callee.Def.Any(func(n *ast.Node) bool {
			return n.Kind == ast.Omp && !n.Directive.Has("atomic") && n.Directive.Name() != "simd"
		}) {
			return fmt.Errorf("%s has OpenMP directives of its own", callee.Name)
		}
	}
	for _, n := range s.existing() {
		d := n.Directive
		whole := d.Forks() && d.Shares() || d.Name() == "simd" || d.Name() == "target data"
		if !whole || d.FromMacro || d.Partial || d.Span.Source != s.Function.Def.Span.Source ||
			slices.ContainsFunc(d.Clauses, func(c ast.Clause) bool { return !slices.Contains(replaceableClauses, c.Name) }) {
			return fmt.Errorf("the directive on line %d is not one that loopcast rewrites", n.Line())
		}
	}
	for _, l := range s.ownLoops() {
		for _, c := range l.Directives() {
			if err := s.checkSameWithout(l, c.Directive); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkSameWithout makes sure that no later code relies on a directive's private copies.
func (s *Site) checkSameWithout(l *flow.Loop, d *ast.Directive) error {
	if !d.BindsLoop() {
		return nil
	}
	for _, call := range l.Calls {
		if call.Hazard != "" {
			return fmt.Errorf("%s (line %d)", call.Hazard, call.Line())
		}
	}
	relies := func(v *ast.Var) error {
		return fmt.Errorf("later code may rely on %s being private to the loop on line %d", v.Name, l.Line())
	}
	for _, phi := range l.Phis {
		if d.Forks() && s.UsedAfter(l, phi.Var) && !d.Lists(phi.Var, "lastprivate", "reduction", "linear") {
			return relies(phi.Var)
		}
	}
	verdict := s.Verdict(l)
	for _, access := range l.Accesses {
		if v := access.Address.Root().Var; access.Store && v != nil && v.InMemory() && d.Lists(v, "private", "firstprivate") &&
			!slices.Contains(slices.Concat(verdict.Private, verdict.FirstPrivate), v) {
			return relies(v)
		}
	}
	return nil
}
