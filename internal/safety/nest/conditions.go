package nest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// State says how a condition that is not proved ends.
type State uint8

// The states.
const (
	// Open means that nothing shows it, so a change that rests on it is priced but not written.
	Open State = iota
	// Guarded means that Tests show it at run time.
	Guarded
	// Stated means that the user has said so, in the code or in the settings.
	Stated
)

// Condition is something that a change rests on and that could not be proved.
type Condition struct {
	Kind  deps.Kind
	State State
	// Text states it, and Remedy says how the user can.
	Text, Remedy string
	// Names holds the arrays, or the total, that it is about.
	Names []string
	// Tests are to be evaluated in order, just before the nest.
	Tests []*ast.Node
	// NeedsOriginal is set if, when a test fails, running the changed code on one thread is not enough.
	NeedsOriginal bool
	// First is set if the changed code's other tests are safe to evaluate only once these have passed.
	First bool
	// Build, if it is set, is an #if expression that shows the condition just before the nest.
	Build string
}

// AboutAddresses reports whether the condition says that some memory is not some other.
func (c Condition) AboutAddresses() bool {
	return c.Kind == deps.Disjoint || c.Kind == deps.Separate || c.Kind == deps.DistinctRows
}

// ChangesRounding reports whether the condition is leave, not yet given, to reorder a floating-point total.
func (c Condition) ChangesRounding() bool { return c.Kind == deps.Reordered && c.State == Open }

// resolve settles the conditions of the nest's analysis, and leaves out those that are proved.
func (n *Nest) resolve(conditions deps.Conditions) (resolved []Condition) {
	for _, c := range conditions {
		if n.proved(c) {
			continue
		}
		out := Condition{Kind: c.Kind, Text: c.Text, Remedy: c.Remedy, NeedsOriginal: c.NeedsOriginal, First: c.First}
		for _, root := range c.Roots {
			out.Names = append(out.Names, root.Label())
		}
		if c.Kind == deps.Reordered {
			out.Names = []string{c.Name}
		}
		if n.stated(out) && (n.code.Trusting || !n.seemsOneArray(c)) {
			out.State = Stated
		} else if tests, writable := n.analysis.Tests(c); writable {
			out.State, out.Tests = Guarded, tests
		}
		if out.State != Guarded || len(out.Tests) > 0 {
			resolved = append(resolved, out)
		}
	}
	return resolved
}

func (n *Nest) proved(c deps.Condition) bool {
	code := n.analysis.Code
	switch {
	case len(c.Roots) == 0:
		return false
	case c.Kind == deps.DistinctRows:
		row := pointerOf(c.Roots[0])
		return row.Row && code.OwnRows(row)
	}
	x, y := pointerOf(c.Roots[0]), pointerOf(c.Roots[1])
	// restrict says nothing of arrays that are only read, nor of ranges that interleave.
	return code.Apart(x, y) || c.Kind == deps.Disjoint && code.Restricted(x, y)
}

// pointerOf says where the code gets a root.
func pointerOf(root *flow.Value) program.Pointer {
	switch {
	case root.Op == flow.Object:
		return program.Pointer{Var: root.Var, Object: true}
	case root.Op == flow.Input && root.Varies == 0:
		return program.Pointer{Var: root.Var}
	case root.Op != flow.Load:
		return program.Pointer{}
	}
	address := root.Args[0]
	if address.Op == flow.Member {
		return program.Pointer{Member: address.Field}
	}
	for address.Op == flow.Offset {
		address = address.Args[0]
	}
	table := pointerOf(address)
	if table.Var == nil || table.Row {
		return program.Pointer{}
	}
	table.Row = true
	return table
}

func (n *Nest) stated(c Condition) bool {
	switch {
	case n.code.Trusting:
		return true
	case c.Kind == deps.Reordered:
		return n.analysis.Code.Dialect.ReordersFP
	}
	return c.AboutAddresses() && (n.code.AssumeDistinct || n.commented(c))
}

// seemsOneArray reports whether the function's own code makes a condition's two roots from one. No word that arrays are distinct covers that.
func (n *Nest) seemsOneArray(c deps.Condition) bool {
	if len(c.Roots) != 2 {
		return false
	}
	type place struct{ node, via *ast.Node }
	sides, roots := map[place]int{}, map[*flow.Value]int{}
	for _, access := range n.analysis.Accesses {
		if side := slices.Index(c.Roots, access.Address.Root()); side >= 0 {
			sides[place{access.Node, access.Via}] |= 1 << side
		}
	}
	const both = 3
	return slices.ContainsFunc(n.code.Estimate().Accesses, func(access *flow.Access) bool {
		if side := sides[place{access.Node, access.Via}]; side != both {
			roots[access.Address.Root()] |= side
		}
		return roots[access.Address.Root()] == both
	})
}

// commented reports whether a "loopcast: distinct" comment states a condition.
func (n *Nest) commented(c Condition) bool {
	return len(c.Names) > 0 && slices.ContainsFunc(n.code.Distinct, func(note ast.DistinctNote) bool {
		// One above a loop holds in it, and in a region that has nothing else but that loop.
		applies := note.Scope.Source == nil || note.Scope.Contains(n.span) || n.onlyHolds(note.Scope)
		return applies && !slices.ContainsFunc(c.Names, func(name string) bool { return !note.Covers(name) })
	})
}

func (n *Nest) onlyHolds(span ast.Span) bool {
	return n.span.Contains(span) && !slices.ContainsFunc(n.analysis.Accesses, func(access *flow.Access) bool {
		at := access.Node
		if access.Via != nil {
			at = access.Via
		}
		return !span.Contains(at.Span)
	})
}

// checkStrictly refuses what the strict settings forbid.
func (n *Nest) checkStrictly(conditions []Condition) error {
	for _, c := range conditions {
		switch {
		case n.code.StrictFP && c.Kind == deps.Reordered:
			return fmt.Errorf("the floating-point arithmetic on %s would be reordered, which --strict-fp forbids (line %d)", c.Names[0], n.span.Line())
		case n.code.StrictAlias && (c.AboutAddresses() && c.Kind != deps.Separate || c.Kind == deps.LongRows) && !n.commented(c):
			return fmt.Errorf("--strict-alias forbids assuming that %s: declare a pointer restrict (line %d)", c.Text, n.span.Line())
		}
	}
	return nil
}

// Describe words conditions, joining the many pairs of arrays that must not overlap into one sentence.
// With remedies, each also says what the user can do about it.
func Describe(conditions []Condition, remedies bool) (texts []string) {
	var arrays, tables []string
	add := func(text, remedy string) {
		if remedies && remedy != "" {
			text += ": " + remedy
		}
		texts = appendNew(texts, text)
	}
	for _, c := range conditions {
		if isPair(c) && !impliedByRows(c, conditions) {
			arrays = appendNew(arrays, c.Names...)
		}
	}
	if len(arrays) > 0 {
		slices.Sort(arrays)
		for _, name := range arrays {
			table, _, _ := strings.Cut(name, "[")
			tables = appendNew(tables, table)
		}
		last := len(arrays) - 1
		list := strings.Join(arrays[:last], ", ") + " and " + arrays[last]
		if last == 0 {
			list = "the arrays reached as " + arrays[0]
		}
		add(list+" do not overlap", distinctRemedy(tables...))
	}
	for _, c := range conditions {
		switch {
		case c.Kind == deps.DistinctRows:
			table, _, _ := strings.Cut(c.Names[0], "[")
			add(c.Text, distinctRemedy(table))
		case c.Kind == deps.Reordered:
			add(c.Text, "pass --reorder-fp")
		case c.AboutAddresses() && !isPair(c):
			add(c.Text, "pass --assume-distinct")
		case !c.AboutAddresses():
			add(c.Text, c.Remedy)
		}
	}
	return texts
}

func isPair(c Condition) bool { return len(c.Names) == 2 && strings.HasSuffix(c.Text, "overlap") }

// impliedByRows reports whether a pair is a table and its own rows, of which another condition says enough.
func impliedByRows(pair Condition, conditions []Condition) bool {
	return strings.HasPrefix(pair.Names[1], pair.Names[0]+"[") && slices.ContainsFunc(conditions, func(c Condition) bool {
		return c.Kind == deps.DistinctRows && c.Names[0] == pair.Names[1]
	})
}

func distinctRemedy(names ...string) string {
	return fmt.Sprintf(`say "// loopcast: distinct %s", or pass --assume-distinct`, strings.Join(names, " "))
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
