// Package schedule makes the variants of a region. A variant is a list of steps,
// each of which sees what the last one left, and asks for a permit for what it does.
package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Schedule is a region after some steps. Only a step makes one, so each change in it has a permit.
type Schedule struct {
	region *Region
	recipe Recipe
	// code is the loops as they now stand, with the directives that the region had.
	code *nest.Code
	// replaced is set if those directives go.
	replaced bool
	// locks lists the atomics and critical sections that have been taken out.
	locks []*ast.Node
	// inTeam is set if threads are running already. team starts them once for all the kernels.
	inTeam bool
	team   *ast.Directive

	// swaps holds the permits for the loops that have been exchanged with their bodies, by their new nodes.
	swaps     map[*ast.Node]*nest.Permit
	kernels   []kernel
	vectors   []vector
	blockings []*blocking
	// replacements holds the statements that other steps write anew.
	replacements []replacement
	rewriting    *rewriting
	// held is the data that stays on the device for the whole region, if any does.
	held *heldData
	// notes lists what the user has said that the variant relies on, besides its conditions.
	notes []string
}

// kernel is a loop that is shared out.
type kernel struct {
	loop     *flow.Loop
	permit   *nest.Permit
	collapse int
	simd     bool
	// data is set if the kernel maps its own.
	data *nest.Data
	// pointers is set if it is offloaded, and uses containers that no data region holds.
	pointers *restructure.Pointers
}

// vector is a loop that gets a simd directive of its own.
type vector struct {
	loop   *flow.Loop
	permit *nest.Permit
	// under is the loop before which the permit's conditions must hold.
	under *flow.Loop
}

// Step changes a schedule, or says why that would not be safe or would change nothing.
type Step func(Schedule) (Schedule, error)

// Steps lists what a recipe does, in order.
func (r Recipe) Steps() (steps []Step) {
	add := func(wanted bool, step Step) {
		if wanted {
			steps = append(steps, step)
		}
	}
	add(r.Base != Keep, removeDirectives)
	add(r.Unlock, unlock)
	add(r.Fuse, fuse)
	add(r.Sink, sink)
	add(r.Distribute, distribute)
	add(r.Interchange, interchange)
	add(r.Base == CPU || r.Base == GPU, share)
	add(r.Collapse, collapse)
	add(r.Block != Block{}, block)
	add(r.Hoist, hoistCalls)
	add(r.Base == GPU && r.Mapped, mapData)
	add(r.Base == GPU && !r.Mapped, findData)
	add(r.Base == GPU, throughPointers)
	add(r.Team, oneTeam)
	add(r.Simd, vectorise)
	add(r.Base == CPU, checkDivided)
	add(r.Unlock, checkUnlocked)
	return steps
}

// Apply takes a recipe's steps.
func (region *Region) Apply(r Recipe) (s Schedule, err error) {
	s = Schedule{region: region, recipe: r}
	steps := r.Steps()
	if len(steps) == 0 {
		return s, nil
	}
	if region.Function.Def.Span.Source != region.Span().Source || region.Span().Source != region.Code.Source && !region.Code.CPlusPlus {
		return s, errors.New("the loop is in another file")
	}
	if err := cmp.Or(r.checkCombination(), region.checkWritten(r)); err != nil {
		return s, err
	}
	s.code = region.code()
	for _, step := range steps {
		s, err = step(s)
		if err != nil {
			break
		}
	}
	return s, err
}

// checkWritten refuses the steps that work on a loop's text, where the tree has more than that text says.
func (region *Region) checkWritten(r Recipe) error {
	if region.Function.Enclosed {
		return errors.New("the loop is in a lambda that stands in another loop")
	}
	for n := range ast.Within(region.Statements...) {
		switch {
		case n.IsLoop() && n.Loop.Iterates && (r.Interchange || r.Restructures() || r.Collapse || r.Simd || r.Base == GPU):
			return fmt.Errorf("the loop on line %d is over a range or an iterator, so it can only be shared among threads as it is", n.Line())
		case n.IsLoop() && n.Loop.NoDirective != "" && r.Restructures():
			return fmt.Errorf("the loop on line %d cannot be written again, since %s", n.Line(), n.Loop.NoDirective)
		case n.Kind == ast.Decl && r.Restructures() && (n.Var.Unnamed || n.Type.Reference || n.Type.Kind == ast.Record && n.Type.Layout.Constructed):
			return fmt.Errorf("line %d has a reference or an object, which cannot be written again", n.Line())
		}
	}
	return nil
}

// reasons gathers why the loops that a step tried could not take it.
type reasons []string

func (list *reasons) add(err error) {
	if !slices.Contains(*list, err.Error()) {
		*list = append(*list, err.Error())
	}
}

// or joins the first few, innermost last, or else gives another.
func (list reasons) or(otherwise string) error {
	if len(list) == 0 {
		return errors.New(otherwise)
	}
	return errors.New(strings.Join(list[:min(len(list), 3)], "; "))
}

// loops lists all of the region's, parents first.
func (s Schedule) loops() (all []*flow.Loop) {
	for _, top := range s.code.Loops {
		all = slices.AppendSeq(all, top.All())
	}
	return all
}

// untouchable says why nothing can be put before a loop, or returns nil.
func (s Schedule) untouchable(l *flow.Loop) error {
	switch info := l.Node.Loop; {
	case info.Ignore:
		return fmt.Errorf("a comment says to ignore the loop on line %d", l.Line())
	case info.HeaderBuried || info.Header.Source != s.region.Span().Source:
		return fmt.Errorf("the loop on line %d is inside a macro expansion", l.Line())
	case info.Pinned != "":
		return fmt.Errorf("%q already precedes the loop on line %d", info.Pinned, l.Line())
	case !s.replaced && openmp.Binding(l) != nil:
		return fmt.Errorf("the loop on line %d already has a directive", l.Line())
	}
	return nil
}

// undirectable says why a loop cannot be given a directive, or returns nil.
func (s Schedule) undirectable(l *flow.Loop) error {
	if why := l.Node.Loop.NoDirective; why != "" {
		return fmt.Errorf("the loop on line %d can take no directive, since %s", l.Line(), why)
	}
	return s.untouchable(l)
}

// inexact says why an exact recipe leaves a loop alone, or returns nil.
func (s Schedule) inexact(permit *nest.Permit) error {
	if at := slices.IndexFunc(permit.Conditions, nest.Condition.ChangesRounding); at >= 0 && s.recipe.Exact {
		return fmt.Errorf("the loop on line %d has the floating-point total %s", permit.Loop.Line(), permit.Conditions[at].Names[0])
	}
	return nil
}

func removeDirectives(s Schedule) (Schedule, error) {
	region, r := s.region, s.recipe
	var err error
	if s.inTeam = region.isThreaded(); !s.inTeam {
		for _, statement := range region.Statements {
			err = cmp.Or(err, region.checkRunsOnce(statement, nil, false))
		}
	} else if err = region.checkInTeam(); err == nil && (r.Base != CPU || r.Unlock) {
		err = errors.New("the loop is one of several things in a parallel region, so its team must go on dividing it")
	}
	if err != nil {
		return s, err
	}
	if err := region.checkReplaceable(r.Unlock); err != nil {
		return s, err
	}
	if r.Base == Serial && !region.HasDirectives() && !r.Interchange && !r.Simd && !r.Restructures() {
		return s, errors.New("there is no directive to remove")
	}
	s.replaced = true
	if r.Base != GPU && region.Offloaded() {
		return s, region.checkDataOnHost()
	}
	return s, nil
}

func cloned[K comparable, V any](m map[K]V) map[K]V {
	out := make(map[K]V, len(m))
	maps.Copy(out, m)
	return out
}
