package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// share gives a directive to the outermost loops that can take one, or under Inner to those within them.
func share(s Schedule) (Schedule, error) {
	var why reasons
	deeper := false
	for _, top := range s.code.Loops {
		for _, k := range s.findKernels(top, &why) {
			var inner []kernel
			for _, child := range k.loop.Children {
				if (s.recipe.Inner || s.recipe.Team && k.loop == top) && s.swaps[k.loop.Node] == nil {
					inner = append(inner, s.findKernels(child, &why)...)
				}
			}
			if len(inner) == 0 {
				inner = []kernel{k}
			} else {
				deeper = true
			}
			s.kernels = slices.Concat(s.kernels, inner)
		}
	}
	switch {
	case len(s.kernels) == 0:
		return s, why.or("no loop can run in parallel")
	case s.recipe.Inner && !deeper:
		return s, errors.New("no loop further in can run in parallel")
	}
	return s, nil
}

func (s Schedule) findKernels(l *flow.Loop, why *reasons) (kernels []kernel) {
	permit, err := s.code.Parallel(l, 1)
	if err == nil {
		err = cmp.Or(s.undirectable(l), s.cannotShare(l, permit))
	}
	if err == nil {
		return []kernel{{loop: l, permit: permit, collapse: 1}}
	}
	why.add(err)
	if s.swaps[l.Node] != nil || l.Node.Loop.Ignore {
		return nil
	}
	for _, child := range l.Children {
		kernels = append(kernels, s.findKernels(child, why)...)
	}
	return kernels
}

// cannotShare says what stands in the way of a directive on a loop that is itself parallel, or returns nil.
func (s Schedule) cannotShare(l *flow.Loop, permit *nest.Permit) error {
	v, onGPU := permit.Verdict, s.recipe.Base == GPU
	if onGPU {
		if err := permit.Offloadable(); err != nil {
			return err
		}
	}
	for _, statement := range v.Atomics(!onGPU) {
		if statement.Buried || statement.Span.Source != l.Node.Span.Source {
			return fmt.Errorf("line %d needs an atomic directive, but is inside a macro expansion", statement.Line())
		}
	}
	// GCC counts threads and chunks in the index's own type.
	h, _ := ast.Canonical(l.Node)
	if h.Index.Type.Integer() && (h.Index.Type.Bytes == 1 || h.Index.Type.Bytes == 2 && s.recipe.Chunk > 0) {
		return fmt.Errorf("the type of %s is too narrow to share the loop on line %d out by", h.Index.Name, l.Line())
	}
	// GCC hands its runtime such a step without its sign, and no iteration runs.
	if dealt := s.recipe.Schedule != "" && s.recipe.Schedule != "static"; dealt && h.Index.Type.Unsigned && h.Op != "<" && h.Op != "<=" {
		return fmt.Errorf("the unsigned %s may count down, so the loop on line %d can only have a static schedule", h.Index.Name, l.Line())
	}
	return s.inexact(permit)
}

// deepestCollapse is as many loops as are worth sharing out as one.
const deepestCollapse = 4

// collapse widens each kernel to as many loops as the recipe asks and the nest allows.
func collapse(s Schedule) (Schedule, error) {
	var why reasons
	limit, widened := cmp.Or(s.recipe.Depth, deepestCollapse), false
	s.kernels = slices.Clone(s.kernels)
	for i := range s.kernels {
		k := &s.kernels[i]
		s.widen(k, limit, &why)
		if s.recipe.Depth == 0 {
			widened = widened || k.collapse > 1
		} else if k.collapse == limit {
			// A depth is worth naming only if more loops could have been taken.
			_, err := s.code.Parallel(k.loop, limit+1)
			widened = widened || err == nil
		}
	}
	if !widened {
		return s, why.or("the nest is not deeper than that")
	}
	return s, nil
}

func (s Schedule) widen(k *kernel, limit int, why *reasons) {
	last := k.loop
	for count := 2; count <= limit; count++ {
		permit, err := s.code.Parallel(k.loop, count)
		if err == nil {
			last = last.Children[0]
			err = s.inexact(permit)
		}
		if err == nil && !last.Node.Loop.HeaderBuried {
			err = s.undirectable(last)
		}
		if err != nil {
			why.add(err)
			return
		}
		// A swapped pair is taken whole or not at all.
		if s.swaps[last.Node] == nil {
			k.permit, k.collapse = permit, count
		}
	}
}

// vectorise marks the innermost loops that are safe to run on vectors.
func vectorise(s Schedule) (Schedule, error) {
	var why reasons
	marked := false
	s.kernels = slices.Clone(s.kernels)
	for _, l := range s.loops() {
		if len(l.Children) > 0 {
			continue
		}
		v := vector{loop: l, under: s.withOriginal(l)}
		around := slices.IndexFunc(s.kernels, func(k kernel) bool { return k.loop.Encloses(l) })
		if around >= 0 {
			v.under = s.kernels[around].loop
		}
		var err error
		v.permit, err = s.code.Parallel(l, 1, v.under)
		if err == nil {
			err = cmp.Or(s.undirectable(l), s.cannotVectorise(v.permit), s.inexact(v.permit))
		}
		switch {
		case err != nil:
			why.add(err)
			continue
		case around >= 0 && l.Depth < v.under.Depth+s.kernels[around].collapse:
			s.kernels[around].simd = true
		default:
			s.vectors = append(slices.Clip(s.vectors), v)
		}
		marked = true
	}
	if !marked {
		return s, why.or("no loop can run on vectors")
	}
	return s, nil
}

func (s Schedule) cannotVectorise(permit *nest.Permit) error {
	l, v := permit.Loop, permit.Verdict
	if len(l.Children) > 0 {
		return fmt.Errorf("the innermost loop under line %d is in a callee", l.Line())
	}
	hasDirective := func(n *ast.Node) bool { return n.Kind == ast.Omp }
	atomics := l.Node.Any(hasDirective) || slices.ContainsFunc(s.region.Code.Callees(l.Node), func(fn *ast.Function) bool {
		return fn.Def.Any(hasDirective)
	})
	for _, k := range s.kernels {
		atomics = atomics || slices.ContainsFunc(k.permit.Verdict.Atomics(true), func(n *ast.Node) bool { return l.Node.Span.Contains(n.Span) })
	}
	library := slices.ContainsFunc(l.Calls, func(call *flow.Call) bool { return call.Library != nil })
	// Lanes share the arrays that an iteration declares, unless the compiler can prove more than it must.
	scratch := slices.ContainsFunc(l.Accesses, func(access *flow.Access) bool {
		root := access.Address.Root()
		return access.Store && root.Op == flow.Object && root.Var != nil && root.Var.Type.Kind == ast.Array && root.Var.Type.Len != nil &&
			l.Encloses(root.Loop) && !isConstant(root.Var.Type.Len)
	})
	if atomics || library || scratch || len(v.Updates)+len(v.FirstPrivate)+len(v.LastPrivate) > 0 {
		return fmt.Errorf("the loop on line %d has atomics, library calls or variables that simd cannot take", l.Line())
	}
	return nil
}

func isConstant(n *ast.Node) bool {
	_, constant := ast.Constant(n)
	return constant
}
