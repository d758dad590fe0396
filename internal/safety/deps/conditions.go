package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Kind is the sort of thing that a condition asks for.
type Kind uint8

// The kinds of condition.
const (
	// Disjoint asks that what is changed through one of Roots is not used through the other.
	Disjoint Kind = iota
	// Separate asks that the ranges of two Roots do not meet at all, as map clauses need.
	Separate
	// DistinctRows asks that the pointers loaded as Roots[0] is are to different memory.
	DistinctRows
	// LongRows asks that a stride is at least the length of a row.
	LongRows
	// Numeric is any other inequality between sizes.
	Numeric
	// Reordered asks that the user accepts another rounding of the total that Name gives.
	Reordered
	// Alone asks that no other thread is running.
	Alone
	// Unchecked is something that no test can show.
	Unchecked
)

// Condition is something that an answer rests on.
type Condition struct {
	Kind Kind
	// Text states it, and Remedy says how a user can make it known, if there is a way.
	Text, Remedy string
	Name         string
	Roots        []*flow.Value
	// NeedsOriginal is set if, when it fails, running the changed loop on one thread is not enough.
	NeedsOriginal bool
	// First is set if the changed code's other tests are safe to evaluate only once this one has passed.
	First bool

	// atLeastZero and zero hold the terms of a LongRows or Numeric condition, and small the sizes that must be below 2^63.
	atLeastZero, zero, small []poly.Poly
	// reduced holds the reductions over Roots. Each writes all of its section, whatever the loop touches.
	reduced []Update
	// written is the test of a Separate condition, which is safe to evaluate once its sections are.
	written *ast.Node
}

// Conditions is a list without repeats.
type Conditions []Condition

// With adds some conditions, joining those that state the same thing.
func (list Conditions) With(more ...Condition) Conditions {
	list = slices.Clip(list)
	for _, c := range more {
		at := slices.IndexFunc(list, func(known Condition) bool {
			return known.Kind == c.Kind && known.Text == c.Text && slices.Equal(known.Roots, c.Roots)
		})
		if at < 0 {
			list = append(list, c)
			continue
		}
		list = slices.Clone(list)
		joined := &list[at]
		joined.NeedsOriginal = joined.NeedsOriginal || c.NeedsOriginal
		joined.atLeastZero = strongest(joined.atLeastZero, c.atLeastZero...)
		joined.reduced = slices.Concat(joined.reduced, c.reduced)
		joined.small = strongest(joined.small, c.small...)
	}
	return list
}

// strongest adds terms that must not be negative, keeping the least of those that differ by a constant.
func strongest(terms []poly.Poly, more ...poly.Poly) []poly.Poly {
	terms = slices.Clone(terms)
next:
	for _, term := range more {
		for i, known := range terms {
			if gap, constant := term.Minus(known).Constant(); constant {
				if gap < 0 {
					terms[i] = term
				}
				continue next
			}
		}
		terms = append(terms, term)
	}
	return terms
}

// Totals names those whose rounding would change.
func (list Conditions) Totals() (names []string) {
	for _, c := range list {
		if c.Kind == Reordered {
			names = append(names, c.Name)
		}
	}
	return names
}

func disjoint(x, y *flow.Value) Condition {
	if y.Label() < x.Label() || y.Label() == x.Label() && y.ID < x.ID {
		x, y = y, x
	}
	return Condition{Kind: Disjoint, Text: x.Label() + " and " + y.Label() + " do not overlap", Roots: []*flow.Value{x, y}}
}

func reordered(name string) Condition {
	return Condition{Kind: Reordered, Name: name, Text: "the floating-point total " + name + " is reordered, so its rounding may change"}
}

// Tests writes a condition of an exact program as expressions that are safe to evaluate, in
// order, just before its statements. It fails if there are none that imply the condition.
func (a *Analysis) Tests(c Condition) ([]*ast.Node, bool) {
	s := a.guards()
	s.begin()
	var tests []*ast.Node
	switch c.Kind {
	case Separate:
		tests = append(tests, c.written)
	case Disjoint:
		if len(c.Roots) == 0 {
			return nil, false
		}
		tests = append(tests, s.disjointness(c))
	case LongRows, Numeric:
		for _, term := range c.small {
			tests = append(tests, s.belowSignBit(term))
		}
		for _, term := range c.atLeastZero {
			tests = append(tests, s.condition(term))
		}
		for _, term := range c.zero {
			tests = append(tests, s.equation(term))
		}
	default:
		return nil, false
	}
	tests = append(s.prerequisites, tests...)
	unfit := func(test *ast.Node) bool { return test == nil || len(ast.Format(test)) > longestTest }
	return tests, !slices.ContainsFunc(tests, unfit)
}

// longestTest is as many characters as a reader can be asked to check.
const longestTest = 200
