package schedule

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// replacement is new text for one statement of the schedule's code.
type replacement struct {
	// under is the statement before which the conditions must hold.
	node, under *ast.Node
	code        *restructure.Code
	conditions  []nest.Condition
}

// place finds the loop before which the new text of a nest is tested.
func (s Schedule) place(root *flow.Loop) (under *flow.Loop, err error) {
	under = s.withOriginal(root)
	for _, k := range s.kernels {
		switch {
		case k.loop.Encloses(root) && (k.collapse == 1 || root.Depth >= k.loop.Depth+k.collapse):
			under = k.loop
		case k.loop.Encloses(root) || root.Encloses(k.loop):
			return nil, fmt.Errorf("the loop on line %d is shared among threads, and would have to change", k.loop.Line())
		}
	}
	return under, s.copyable(root)
}

// withOriginal is a loop, or its parent if the two have been swapped: between those there is no original to fall back on.
func (s Schedule) withOriginal(l *flow.Loop) *flow.Loop {
	if parent := l.Parent(); s.swaps[parent.Node] != nil {
		return parent
	}
	return l
}

// copyable says why a nest cannot be written anew, or returns nil.
func (s Schedule) copyable(root *flow.Loop) error {
	for l := range root.All() {
		if err := s.untouchable(l); err != nil {
			return err
		}
	}
	if root.Node.Body().Any(func(n *ast.Node) bool { return n.Kind == ast.Omp }) {
		return fmt.Errorf("the loop on line %d has directives inside it", root.Line())
	}
	return nil
}

// isReplaced reports whether a loop lies strictly within new text, where it has no original of its own.
func (s Schedule) isReplaced(l *flow.Loop) bool {
	return slices.ContainsFunc(s.replacements, func(r replacement) bool { return r.node != l.Node && r.node.PathTo(l.Node) != nil })
}
