// Package openmp is the one account of what directives mean: which loops they
// divide, which variables they make private, and what they put on a device.
// The fault checker and the patch writer both ask here.
package openmp

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Binding is the innermost directive that has a say in how a loop runs, or nil.
func Binding(l *flow.Loop) *flow.Construct {
	if own := l.Directives(); len(own) > 0 {
		return own[len(own)-1]
	}
	c := l.Construct.Within((*ast.Directive).BindsLoop)
	if c == nil {
		return nil
	}
	collapsed := l.Depth <= c.Loop.Depth+c.Directive.Collapse()
	if collapsed || c.Directive.Has("simd") || c.Directive.Arg("ordered") != nil {
		return c
	}
	return nil
}

// Alone reports whether clauses leave the team that a directive starts with a single thread.
func Alone(fork *flow.Construct) bool {
	if !fork.Directive.Has("parallel") {
		return fork.Clauses["num_teams"].IsKnown(1)
	}
	return fork.Clauses["num_threads"].IsKnown(1) || fork.Clauses["if"].IsKnown(0) && fork.Directive.Clause("if").Modifier != "target"
}

// Divided counts the loops, from l inwards, whose iterations its directive always runs on several threads in no set order.
func Divided(l *flow.Loop) int {
	for _, c := range l.Directives() {
		d := c.Directive
		fork := c.Within(func(d *ast.Directive) bool { return d.Forks() || d.Offloads() })
		if fork == nil || !fork.Directive.Forks() {
			continue
		}
		test := fork.Directive.Clause("if")
		if d.Shares() && (test == nil || test.Modifier == "target") && !Alone(fork) && d.Clause("ordered") == nil {
			return d.Collapse()
		}
	}
	return 0
}

var privatisingClauses = []string{"private", "firstprivate", "lastprivate", "reduction", "linear", "in_reduction"}

// Shared reports whether, at a point under a directive, all of its threads or lanes see the same variable.
func Shared(v *ast.Var, at flow.Point, outermost *flow.Construct) bool {
	automatic := !v.Lasting() && (outermost.Node.Span.Contains(v.Span) || at.Via != nil)
	if v.ThreadPrivate || v.Storage == ast.Undeclared || automatic {
		return false
	}
	for c := at.Construct; c != nil; c = c.Construct {
		d := c.Directive
		defaults := d.Clause("default")
		privateByDefault := defaults != nil && defaults.Modifier != "shared" && defaults.Modifier != "none"
		// A reduction among the threads or lanes of one member ends in a write to the original.
		inner := c != outermost && (d.Forks() || !d.Shares()) && !d.Has("task") && d.Lists(v, "reduction")
		if at.Via == c.Via && d.Lists(v, privatisingClauses...) && !inner || privateByDefault || isIndexOf(c, v) {
			return false
		}
		if c == outermost {
			break
		}
	}
	return true
}

func isIndexOf(c *flow.Construct, v *ast.Var) bool {
	loop, _ := ast.Governed(c.Node)
	for range c.Directive.Collapse() {
		if !c.Directive.BindsLoop() || loop.Kind != ast.For {
			return false
		}
		if loop.Init().Target().Is(v) || loop.Init().Kind == ast.DeclList && loop.Init().Sets(v) {
			return true
		}
		loop = loop.Body().Sole()
	}
	return false
}

// Discards reports whether what a directive's loop assigns to a variable from outside is lost when it ends.
func Discards(c *flow.Construct, v *ast.Var) bool {
	d := c.Directive
	if d.Lists(v, "lastprivate", "reduction", "linear") {
		return false
	}
	copiedIn := d.Offloads() && !v.Type.Aggregate() && !d.Lists(v, "map")
	return d.Forks() && isIndexOf(c, v) || copiedIn || d.Lists(v, "private", "firstprivate") || d.Clause("default") != nil && !Shared(v, flow.Point{Construct: c}, c)
}

// StaysOnDevice reports whether what a target region assigns to a scalar from outside never reaches the host.
func StaysOnDevice(target *flow.Construct, v *ast.Var) bool {
	d := target.Directive
	if at := slices.IndexFunc(target.Maps, func(m flow.Mapping) bool { return m.Node.Is(v) }); at >= 0 {
		return target.Maps[at].Direction == "to" && !slices.ContainsFunc(target.Maps[at+1:], func(m flow.Mapping) bool { return m.Node.Is(v) })
	}
	return !v.DeclareTarget && d.Clause("defaultmap") == nil && !d.Lists(v, privatisingClauses...)
}

// LeavesOrderOpen reports whether the directives on a loop, round it or in it already add up a total in no set order.
func LeavesOrderOpen(l *flow.Loop, total string) bool {
	reduces := func(d *ast.Directive) bool {
		return slices.ContainsFunc(d.Clauses, func(c ast.Clause) bool {
			return c.Name == "reduction" && slices.ContainsFunc(c.Args, func(n *ast.Node) bool { return n.Base() != nil && n.Base().Name == total })
		})
	}
	threaded := l.Construct.Within((*ast.Directive).Forks) != nil
	return l.Construct.Within(reduces) != nil || l.Node.Any(func(n *ast.Node) bool {
		if n.Kind != ast.Omp {
			return false
		}
		locked := threaded && (n.Directive.Has("atomic") || n.Directive.Has("critical")) && n.Any(func(m *ast.Node) bool {
			return m.Target() != nil && m.Target().Base() != nil && m.Target().Base().Name == total
		})
		return locked || reduces(n.Directive)
	})
}
