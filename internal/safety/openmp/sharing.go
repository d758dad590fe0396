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
	is := func(clause string, value int64) bool {
		v := fork.Clauses[clause]
		return v != nil && v.Is(value)
	}
	if !fork.Directive.Has("parallel") {
		return is("num_teams", 1)
	}
	return is("num_threads", 1) || is("if", 0) && fork.Directive.Clause("if").Modifier != "target"
}

// Divided counts the loops, from l inwards, whose iterations its directive always runs on several threads in no set order.
func Divided(l *flow.Loop) int {
	for _, c := range l.Directives() {
		d := c.Directive
		conditional := d.Clause("if") != nil && d.Clause("if").Modifier != "target"
		if d.Forks() && d.Shares() && !conditional && !Alone(c) && d.Clause("ordered") == nil {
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
		if at.Via == nil && d.Lists(v, privatisingClauses...) || privateByDefault || isIndexOf(c, v) {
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
		if loop.Init().Target().Is(v) {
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

// Protected reports whether a directive between a point and the one that shares its loop may order or restrict it.
func Protected(p flow.Point, sharing *flow.Construct) bool {
	for c := p.Construct; c != nil && c != sharing; c = c.Construct {
		if d := c.Directive; !d.Forks() && !d.BindsLoop() {
			return true
		}
	}
	return false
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
		target := n.Body().Target()
		atomic := threaded && n.Directive.Has("atomic") && target != nil && target.Base() != nil && target.Base().Name == total
		return atomic || reduces(n.Directive)
	})
}
