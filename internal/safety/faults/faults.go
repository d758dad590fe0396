// Package faults finds the provable errors in the directives that code already has.
// A false alarm costs more than a miss, so silence does not mean that a directive is safe.
package faults

import (
	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Fault is a provable error in a directive.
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

// Of checks the directives that stand before a loop of a function's own text. The analysis is the function's estimate.
func Of(a *deps.Analysis, around openmp.Surroundings, l *flow.Loop) (faults []Fault) {
	if a.Irregular != "" {
		return nil
	}
	for _, c := range l.Directives() {
		for _, message := range races(a, l, c) {
			faults = append(faults, Fault{c.Directive, true, message})
		}
	}
	return append(faults, wrongMaps(a, around, l)...)
}
