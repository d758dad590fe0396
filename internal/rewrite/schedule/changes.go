package schedule

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Changes is what a schedule does to its region's text, with what that rests on.
type Changes struct {
	Region *Region
	// Statements is the region with its loops in their new order, and its old directives still in place.
	Statements []*ast.Node
	// Replaces is set if those go, but for atomics.
	Replaces bool
	// At holds the changes to some of the statements' nodes, and Whole those to all of them together.
	At    map[*ast.Node]*Change
	Whole Change
	// Declarations, unless it is nil, goes before the directive of the whole.
	Declarations *restructure.Code
	// Declared lists the functions that the device must have.
	Declared []*ast.Function
	// Notes lists what else the variant takes for granted.
	Notes []string
	// Compounds is set if a newly reordered total feeds back into itself, so that rounding errors may grow.
	Compounds bool
}

// Change is what is put before one statement.
type Change struct {
	Directive *ast.Directive
	// Conditions must hold just before the statement.
	Conditions []nest.Condition
	// WhenRunning holds tests that must pass for the directive's map clauses to make sense.
	WhenRunning []*ast.Node
	// Code, unless it is nil, stands in place of the statement, and takes the directive.
	Code *restructure.Code
	// AlsoRest is set if the loop for what the blocks leave over takes it too, since every thread gets there.
	AlsoRest bool
	// Worth, unless it is nil, tests that the directive pays. It goes in the directive's own if clause.
	Worth *nest.Condition
	// Sealed is set if nothing may be put between the statement and what holds it.
	Sealed bool
}

func (c *Changes) at(n *ast.Node) *Change {
	if c.At[n] == nil {
		c.At[n] = &Change{}
	}
	return c.At[n]
}

// Changes spells out a schedule.
func (s Schedule) Changes() *Changes {
	c := &Changes{Region: s.region, Statements: s.region.Statements, Replaces: s.replaced, At: map[*ast.Node]*Change{}, Notes: s.notes}
	if s.code == nil {
		return c
	}
	c.Statements = s.code.Statements
	if s.replaced {
		c.Whole.Conditions, c.Whole.Directive = slices.Concat(s.region.doubtsAboutDirectives(), s.aloneCondition()), s.team
	}
	for n, permit := range s.swaps {
		c.at(n).Conditions = needingOriginal(permit.Conditions)
		c.Compounds = c.Compounds || permit.Compounds()
	}
	for _, k := range s.kernels {
		s.addKernel(c, k)
	}
	for _, b := range s.blockings {
		s.addBlocking(c, b)
	}
	for _, r := range s.replacements {
		under := c.at(r.under)
		c.at(r.node).Code, under.Conditions = r.code, slices.Concat(under.Conditions, needingOriginal(r.conditions))
	}
	if s.rewriting != nil {
		change := c.at(c.Statements[0])
		change.Code, change.Conditions = s.rewriting.text, slices.Concat(change.Conditions, needingOriginal(s.rewriting.conditions))
	}
	for _, v := range s.vectors {
		c.at(v.loop.Node).Directive = &ast.Directive{Words: []string{"simd"}, Clauses: v.permit.Verdict.Clauses(false)}
		under := c.at(v.under.Node)
		under.Sealed = under.Sealed || s.isReplaced(v.under)
		under.Conditions = slices.Concat(under.Conditions, needingOriginal(v.permit.Conditions))
		c.Compounds = c.Compounds || v.permit.Compounds()
	}
	if s.held != nil {
		c.Whole.Conditions = slices.Concat(c.Whole.Conditions, s.aboutData(s.held.conditions, s.held.Data))
	}
	if s.held != nil && s.held.Data != nil {
		c.Whole.WhenRunning = s.held.WhenRunning
		c.Whole.Directive = &ast.Directive{Words: []string{"target", "data"}, Clauses: withoutBranches(mapClauses(s.held.Data, true))}
		c.Whole.Directive.CopiesRest = s.held.Incomplete
	}
	if s.held != nil && s.held.pointers != nil {
		c.Declarations = s.held.pointers.Declarations
		s.held.pointers.Rename(c.Whole.Directive)
	}
	return c
}

func (s Schedule) addBlocking(c *Changes, b *blocking) {
	root, under := c.at(b.root.Node), c.at(b.under.Node)
	root.Code, under.Conditions = b.code, slices.Concat(under.Conditions, needingOriginal(b.conditions))
	// The directive is now on the loop over blocks, and the old index is one more variable inside it.
	if h, _ := ast.Canonical(b.root.Node); root.Directive != nil && !h.Declares {
		root.Directive.Add("private", ast.NewName(h.Index))
	}
	root.AlsoRest = s.inTeam && b.root == s.code.Loops[0]
}

// needingOriginal marks conditions of a change that one thread would make too.
func needingOriginal(conditions []nest.Condition) []nest.Condition {
	conditions = slices.Clone(conditions)
	for i := range conditions {
		conditions[i].NeedsOriginal = true
	}
	return conditions
}

// aboutData prepares the conditions of some data. Map clauses that the region has already say that its arrays are separate.
func (s Schedule) aboutData(conditions []nest.Condition, data *nest.Data) []nest.Condition {
	conditions = needingOriginal(conditions)
	for i, c := range conditions {
		// Kernels in callees map their own data when a data region round them does not.
		conditions[i].NeedsOriginal = len(s.kernels) > 0 || c.First
		if c.Kind == deps.Separate && s.region.Offloaded() {
			conditions[i].State, conditions[i].Tests = nest.Stated, nil
		}
	}
	if data != nil && data.MayTrap {
		runs := nest.Condition{Kind: deps.Numeric, State: nest.Guarded, Text: "every loop runs", Tests: data.WhenRunning, NeedsOriginal: true}
		conditions = append([]nest.Condition{runs}, conditions...)
	}
	return conditions
}

func (s Schedule) addKernel(c *Changes, k kernel) {
	change, onGPU := c.at(k.loop.Node), s.recipe.Base == GPU
	change.Directive = s.directive(k)
	for _, statement := range k.permit.Verdict.Atomics(!onGPU) {
		c.at(statement).Directive = &ast.Directive{Words: []string{"atomic"}}
		// An original to fall back on, inside the kernel, would lack the directive.
		for _, around := range k.loop.Node.Body().PathTo(statement) {
			c.at(around).Sealed = true
		}
	}
	for inner, left := k.loop, k.collapse; left > 1; left-- {
		inner = inner.Children[0]
		c.at(inner.Node).Sealed = true
	}
	c.Compounds = c.Compounds || k.permit.Compounds()
	conditions := slices.Concat(k.permit.Conditions, k.permit.OnOtherThreads())
	if least := s.recipe.LeastIterations; least > 0 && !s.inTeam {
		change.Worth = k.permit.AtLeast(least)
	}
	if worth := change.Worth; worth != nil && (onGPU || k.simd || s.team != nil || worth.State == nest.Open) {
		conditions, change.Worth = append(conditions, *worth), nil
	}
	change.Sealed = change.Sealed || s.isReplaced(k.loop)
	if onGPU || k.simd || s.isReplaced(k.loop) || s.inTeam {
		conditions = needingOriginal(conditions)
	}
	if s.held != nil || s.team != nil {
		c.Whole.Conditions = slices.Concat(c.Whole.Conditions, conditions)
		change.Sealed = true // the original would not see the device's data, or would be run by every thread
	} else {
		change.Conditions = slices.Concat(change.Conditions, conditions)
	}
	if onGPU {
		s.addOffload(c, k, change)
	}
}

func (s Schedule) addOffload(c *Changes, k kernel, change *Change) {
	d := change.Directive
	// A target region copies scalars in, but back only if they are mapped.
	if last := d.Clause("lastprivate"); last != nil {
		d.Clauses = append(d.Clauses, ast.Clause{Name: "map", Modifier: "tofrom", Args: last.Args})
	}
	switch {
	case k.data != nil:
		d.Clauses, d.CopiesRest = append(d.Clauses, mapClauses(k.data, true)...), k.data.Incomplete
		change.WhenRunning = k.data.WhenRunning
		// The sections hold all that the kernel touches, so a test of them says the rest.
		change.Conditions = slices.DeleteFunc(change.Conditions, func(own nest.Condition) bool {
			return own.Kind == deps.Disjoint && slices.ContainsFunc(k.data.Conditions, func(c nest.Condition) bool {
				return c.Text == own.Text && c.State == nest.Guarded && !s.region.Offloaded()
			}) && s.swaps[k.loop.Node] == nil
		})
		change.Conditions = slices.Concat(s.aboutData(k.data.Conditions, k.data), change.Conditions)
	case s.held.Data != nil:
		d.Clauses = append(d.Clauses, mapClauses(s.held.Data, false)...)
		change.WhenRunning = s.held.WhenRunning
	}
	if k.pointers != nil {
		change.Code = k.pointers.Declaring(k.loop.Node)
		k.pointers.Rename(d)
	} else if s.held != nil && s.held.pointers != nil {
		change.Code = s.held.pointers.Loops[k.loop.Node]
		s.held.pointers.Rename(d)
	}
	for _, callee := range s.region.Code.Callees(k.loop.Node) {
		// One in a header, further down, or that a plain name does not tell, is left to OpenMP 5's implicit declare target.
		span := callee.Def.Span
		if callee.File != s.region.Code.File && !callee.DeclareTarget {
			text := fmt.Sprintf("%s is built for the device too", callee.Name)
			remedy := fmt.Sprintf(`put "#pragma omp declare target(%s)" after it in %s`, callee.Name, span.File())
			change.Conditions = append(change.Conditions, nest.Condition{Kind: deps.Unchecked, Text: text, Remedy: remedy})
		}
		above := span.Source == k.loop.Node.Span.Source && span.End <= s.region.Function.Def.Span.Start
		if above && callee.Signature == "" && !callee.DeclareTarget && !callee.Def.Buried && !slices.Contains(c.Declared, callee) {
			c.Declared = append(c.Declared, callee)
		}
	}
	if name := k.permit.Approximates(); name != "" {
		note := fmt.Sprintf("the device's %s is as good as the host's, though it may round otherwise", name)
		if !slices.Contains(c.Notes, note) {
			c.Notes = append(slices.Clip(c.Notes), note)
		}
	}
}

func numberClause(name string, value int) ast.Clause {
	return ast.Clause{Name: name, Args: []*ast.Node{ast.NewInt(int64(value))}}
}

func (s Schedule) directive(k kernel) *ast.Directive {
	r, v := s.recipe, k.permit.Verdict
	d := &ast.Directive{Words: []string{"parallel", "for"}}
	if r.Base == GPU {
		d.Words = []string{"target", "teams", "distribute", "parallel", "for"}
	} else if s.inTeam || s.team != nil {
		d.Words = []string{"for"}
	}
	if k.simd {
		d.Words = append(d.Words, "simd")
	}
	if k.collapse > 1 {
		d.Clauses = append(d.Clauses, numberClause("collapse", k.collapse))
	}
	if r.Schedule != "" {
		schedule := ast.Clause{Name: "schedule", Modifier: r.Schedule}
		// Otherwise Clang's runtime lets the thread that ran the last iteration steal earlier ones, and copy their values out.
		schedule.Monotonic = r.Schedule != "static" && len(v.LastPrivate)+len(v.Linear) > 0
		if r.Chunk > 0 {
			schedule.Args = []*ast.Node{ast.NewInt(int64(r.Chunk))}
		}
		d.Clauses = append(d.Clauses, schedule)
	}
	if r.Threads > 0 {
		d.Clauses = append(d.Clauses, numberClause("num_threads", r.Threads))
	}
	if r.Teams > 0 {
		d.Clauses = append(d.Clauses, numberClause("num_teams", r.Teams), numberClause("thread_limit", r.TeamSize))
	}
	d.Clauses = append(d.Clauses, v.Clauses(r.Base == CPU)...)
	return d
}

// mapClauses lists the sections by direction. Unless all is set, it leaves out what a kernel finds by itself.
func mapClauses(data *nest.Data, all bool) []ast.Clause {
	clauses := []ast.Clause{{Name: "map", Modifier: "to"}, {Name: "map", Modifier: "from"}, {Name: "map", Modifier: "tofrom"}}
	for _, section := range data.Sections {
		if all || !section.Implicit {
			direction := ast.Truth(section.Written) + ast.Truth(section.Written && section.Read)
			clauses[direction].Args = append(clauses[direction].Args, section.Item)
		}
	}
	return slices.DeleteFunc(clauses, func(c ast.Clause) bool { return len(c.Args) == 0 })
}

// withoutBranches writes each c ? x : y as a sum, since Clang 19 crashes on one in the sections of a data region.
func withoutBranches(clauses []ast.Clause) []ast.Clause {
	for i, clause := range clauses {
		clauses[i].Args = ast.Rewrite(clause.Args, func(_, n *ast.Node) *ast.Node {
			if n.Kind != ast.Ternary || n.Varying != nil {
				return n
			}
			test := n.Kids[0]
			negated := &ast.Node{Kind: ast.Unary, Op: "!", Type: test.Type, Kids: []*ast.Node{test}}
			return ast.NewBinary("+", ast.NewBinary("*", test, n.Kids[1]), ast.NewBinary("*", negated, n.Kids[2]))
		})
	}
	return clauses
}
