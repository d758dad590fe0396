// Package emit turns a schedule into a tree, and that tree into edits of the
// original bytes. It places the guards, and writes nothing for an open condition.
package emit

import (
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Variant is a region with a recipe applied.
type Variant struct {
	Recipe schedule.Recipe
	// Statements replaces the region's when it is priced. It takes the arrays to be apart, and so has no fallback.
	Statements []*ast.Node
	// Needs lists what must be true or done before the variant can be written.
	Needs []string
	// Guards lists what the written code checks at run time, and Assumptions what the user has stated.
	Guards, Assumptions []string
	// Reorders is set if leave to change a floating-point total's rounding is among Needs. OtherNeeds lists the rest.
	Reorders   bool
	OtherNeeds []string
	// Compounds is set if such a total feeds back into itself, so that rounding errors may grow.
	Compounds bool
	// Mend says what becomes of the directives that the region has, if the variant keeps it on the same kind of device.
	Mend string
	// Same is set if the region already has exactly these directives.
	Same bool

	// Holdable is set if it runs on the device whenever the tests in Statements pass and its sections are apart.
	Holdable bool
	// written is the tree that the edits give.
	written []*ast.Node
	edits   func() []Edit
}

// Apply makes a variant, or says why it would not be safe or would change nothing.
func Apply(region *schedule.Region, r schedule.Recipe) (*Variant, error) {
	if r == (schedule.Recipe{}) {
		return &Variant{Statements: region.Statements, written: region.Statements, Same: true}, nil
	}
	s, err := region.Apply(r)
	if err != nil {
		return nil, err
	}
	return write(s.Changes(), r)
}

// Hold makes a data region round a loop, for the Holdable variants that edited gives its callees.
func Hold(region *schedule.Region, edited map[ast.Symbol]*ast.Function) (*Variant, error) {
	s, err := region.Hold(edited)
	if err != nil {
		return nil, err
	}
	return write(s.Changes(), schedule.Recipe{})
}

func write(changes *schedule.Changes, r schedule.Recipe) (*Variant, error) {
	region := changes.Region
	guards, conditions := placeGuards(changes)
	if err := checkAnew(changes, guards); err != nil {
		return nil, err
	}
	builds := guardBuilds(conditions, r, region)
	priced, written := newBuilder(changes, guards, true), newBuilder(changes, guards, false)
	v := &Variant{Recipe: r, Compounds: changes.Compounds, Statements: priced.region(), written: written.region()}
	if err := checkNames(region.Code.File, written.added); err != nil {
		return nil, err
	}
	v.describe(conditions, changes.Notes)
	v.Mend = mendOf(r, region, v.Statements)
	v.Holdable = r.Base == schedule.GPU && r.Mapped && r.LeastIterations == 0 && onlySectionsCompared(conditions)
	v.Same = !r.Interchange && !r.Restructures() && slices.Equal(directivesOf(v.written), directivesOf(region.Statements))
	v.edits = sync.OnceValue(func() []Edit { return editsOf(changes, written, v.written, builds) })
	return v, nil
}

func (v *Variant) describe(conditions []nest.Condition, notes []string) {
	having := func(test func(nest.Condition) bool) []nest.Condition {
		return slices.DeleteFunc(slices.Clone(conditions), func(c nest.Condition) bool { return !test(c) })
	}
	open := having(func(c nest.Condition) bool { return c.State == nest.Open })
	v.Needs = nest.Describe(open, true)
	v.Guards = nest.Describe(having(func(c nest.Condition) bool { return c.State == nest.Guarded }), false)
	v.Assumptions = nest.Describe(having(func(c nest.Condition) bool { return c.State == nest.Stated || c.Kind == deps.Reordered }), false)
	v.Assumptions = append(v.Assumptions, notes...)
	if v.Compounds {
		v.Assumptions = append(v.Assumptions, "that rounding feeds later iterations, and may grow")
	}
	v.Reorders = slices.ContainsFunc(open, nest.Condition.ChangesRounding)
	v.OtherNeeds = nest.Describe(slices.DeleteFunc(open, nest.Condition.ChangesRounding), true)
}

// Needing is the variant with one more need.
func (v *Variant) Needing(need string) *Variant {
	more := *v
	more.Needs, more.OtherNeeds = append(slices.Clip(v.Needs), need), append(slices.Clip(v.OtherNeeds), need)
	return &more
}

// Edits lists the changes to the file. There are none while the variant needs anything but, with reorderFP, leave to reorder totals.
func (v *Variant) Edits(reorderFP bool) []Edit {
	if v.edits == nil || len(v.OtherNeeds) > 0 || v.Reorders && !reorderFP {
		return nil
	}
	return v.edits()
}

// Lines lists those of the loops that have a directive, unless the variant is the code as written.
func (v *Variant) Lines() (lines []int) {
	for n := range ast.Within(v.Statements...) {
		if n.Kind == ast.Omp && n.Body().IsLoop() && n.Directive.BindsLoop() && !v.Same {
			lines = append(lines, n.Body().Loop.Header.Line())
		}
	}
	return slices.Compact(lines)
}

func directivesOf(statements []*ast.Node) (texts []string) {
	for n := range ast.Within(statements...) {
		if n.Kind == ast.Omp {
			texts = append(texts, n.Directive.String())
		} else if n.IsLoop() {
			texts = append(texts, "")
		}
	}
	return texts
}

// Replace returns a copy of a function in which each region's statements are those of its variant, as priced.
func Replace(fn *ast.Function, regions []*schedule.Region, variants []*Variant) *ast.Function {
	return replace(fn, regions, func(i int) []*ast.Node { return variants[i].Statements })
}

func replace(fn *ast.Function, regions []*schedule.Region, statementsOf func(int) []*ast.Node) *ast.Function {
	replacements := map[*ast.Node][]*ast.Node{}
	for i, region := range regions {
		for _, statement := range region.Statements {
			replacements[statement] = []*ast.Node{}
		}
		replacements[region.Statements[0]] = statementsOf(i)
	}
	var rebuild func(n *ast.Node) []*ast.Node
	rebuild = func(n *ast.Node) []*ast.Node {
		if statements, replaced := replacements[n]; replaced {
			return statements
		} else if len(n.Kids) == 0 || n.IsLoop() {
			return []*ast.Node{n}
		}
		var kids []*ast.Node
		for _, kid := range n.Kids {
			kids = append(kids, rebuild(kid)...)
		}
		if slices.Equal(kids, n.Kids) {
			return []*ast.Node{n}
		}
		return []*ast.Node{n.WithKids(kids...)}
	}
	copied := *fn
	copied.Def = rebuild(fn.Def)[0]
	return &copied
}
