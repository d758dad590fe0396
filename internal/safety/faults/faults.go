// Package faults finds the provable errors in the directives that code already has.
// A false alarm costs more than a miss, so silence does not mean that a directive is safe.
package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// The kinds of fault. A Clause is a wrong one that is about neither threads' meeting nor a device's copies.
const (
	Race   = "race"
	Map    = "map"
	Clause = "clause"
)

// Fault is a provable error in a directive.
type Fault struct {
	Kind      string
	Directive *ast.Directive
	// Line is the directive's, or that of the call which leads to it.
	Line    int
	Message string
	// Loop is the loop of the function's own text where it shows, or nil.
	Loop *flow.Loop
	// Fix is nil unless the cure is certain. Faults of one directive share it.
	Fix *Fix
	// Temporary is set if it is only that each thread needs its own copy of a variable.
	Temporary bool

	mend mend
	// item is the one in a map clause that it is about, where each gets one fault.
	item *ast.Node
}

// checker gathers one function's faults.
type checker struct {
	*deps.Analysis
	around openmp.Surroundings
	found  []Fault
	// observed holds the values that are used for more than a test of equality.
	observed func() map[*flow.Value]bool
}

// In checks the directives of a function, given its estimate.
func In(a *deps.Analysis, around openmp.Surroundings) []Fault {
	if a.Irregular != "" || len(a.Constructs) == 0 || around.HasVariants || hasUnreadDirective(a.Function) {
		return nil
	}
	k := &checker{Analysis: a, around: around}
	k.observed = sync.OnceValue(k.findObserved)
	for _, l := range a.Loops[1:] {
		for _, c := range l.Directives() {
			k.checkLoop(l, c)
		}
	}
	for _, c := range a.Constructs {
		if c.Via != nil || !understood(c.Directive) {
			continue
		}
		k.checkCopies(c)
		if c.Directive.Forks() && !c.Directive.Shares() {
			k.checkTeam(c)
		}
		if device := c.Directive.Clause("device"); c.Directive.Offloads() && (device == nil || device.Modifier != "ancestor") {
			k.checkMaps(c)
			k.checkPointers(c)
			k.checkTotals(c)
		}
	}
	k.checkFreshness()
	slices.SortStableFunc(k.found, func(a, b Fault) int { return a.Line - b.Line })
	writeFixes(k.found)
	return k.found
}

// hasUnreadDirective reports whether the parser left out a directive of a function, which may change what the others mean.
func hasUnreadDirective(fn *ast.Function) bool {
	return slices.ContainsFunc(fn.File.Warnings, func(w *ast.Diagnostic) bool {
		return fn.Def.Span.Contains(w.Span) && strings.Contains(w.Error(), "OpenMP directive")
	})
}

var mapDirections = strings.Fields("to from tofrom alloc release delete")

var knownClauses = strings.Fields(`private firstprivate lastprivate shared default reduction linear collapse schedule dist_schedule ordered
	nowait num_threads num_teams thread_limit map defaultmap if device proc_bind safelen simdlen aligned copyin copyprivate order depend
	to from is_device_ptr read write update capture seq_cst nontemporal`)

// understood reports whether a directive has no clause that may change what the rest means.
func understood(d *ast.Directive) bool {
	return !d.Partial && !slices.ContainsFunc(d.Clauses, func(c ast.Clause) bool {
		return c.Name != "" && !slices.Contains(knownClauses, c.Name) || c.Name == "map" && !slices.Contains(mapDirections, c.Modifier)
	})
}

// report adds a fault of a directive that shows at a point. cure is nil unless it is certain.
func (k *checker) report(kind string, c *flow.Construct, at flow.Point, cure mend, format string, args ...any) {
	f := Fault{Kind: kind, Directive: c.Directive, Line: c.Directive.Span.Line(), Message: fmt.Sprintf(format, args...), Loop: k.loopOf(c, at), mend: cure}
	if c.Via != nil || c.Directive.Span.Source != k.Function.Def.Span.Source {
		f.Line, f.mend = c.Line(), nil
	}
	if !slices.ContainsFunc(k.found, func(known Fault) bool { return known.Message == f.Message }) {
		k.found = append(k.found, f)
	}
}

// loopOf is the first loop under a directive that holds a point; or else the innermost that does, or the first under the directive.
func (k *checker) loopOf(c *flow.Construct, at flow.Point) (found *flow.Loop) {
	for _, l := range at.Loop.Path() {
		if l.Via == nil {
			found = l
		}
		if under(l.Point, c) {
			break
		}
	}
	if first := slices.IndexFunc(k.Loops[1:], func(l *flow.Loop) bool { return l.Via == nil && under(l.Point, c) }); found == nil && first >= 0 {
		return k.Loops[1+first]
	}
	return found
}

// under reports whether a directive governs a point.
func under(at flow.Point, c *flow.Construct) bool {
	for around := at.Construct; around != nil; around = around.Construct {
		if around == c {
			return true
		}
	}
	return false
}
