package deps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Verdict says whether a loop's iterations can run at the same time, or in another order.
type Verdict struct {
	// Parallel is set if a directive with Clauses, and atomics for the Updates that have no section, makes the loop safe.
	Parallel bool
	// Independent is as Parallel, but overlooks the form of the header.
	Independent bool
	// Reasons says why not.
	Reasons []string
	// Conditions lists what Parallel rests on, besides the analysis's Granted.
	Conditions Conditions

	Private, FirstPrivate, LastPrivate []*ast.Var
	Reductions                         []Reduction
	Linear                             []Linear
	Updates                            []Update
}

// Reduction is a variable that iterations only combine into.
type Reduction struct {
	Op  string
	Var *ast.Var
}

// Linear is a second index that grows by a fixed step.
type Linear struct {
	Var  *ast.Var
	Step *ast.Node
}

// Update is memory that iterations only combine into.
type Update struct {
	Op   string
	Root *flow.Value
	// Statements lists those that need an atomic directive and do not have one.
	Statements []*ast.Node
	// Section is the memory as an item of a reduction clause, where that can replace the atomics.
	Section *ast.Node
}

// Waits reports whether each iteration waits for the last, if only for a total.
func (v *Verdict) Waits() bool { return !v.Independent || len(v.Reductions)+len(v.Updates) > 0 }

const maxReasons = 3

func (v *Verdict) refuse(format string, args ...any) {
	if len(v.Reasons) < maxReasons {
		v.Reasons = appendNew(v.Reasons, fmt.Sprintf(format, args...))
	}
}

// reduces reports whether an update goes in a reduction clause. A GPU takes no array there.
func (u Update) reduces(sections bool) bool {
	return u.Section != nil && (sections || u.Section.Kind == ast.Name)
}

func (u Update) spansArray() bool {
	if u.Section.Kind != ast.Section {
		return false
	}
	length, _ := ast.Constant(u.Section.Kids[2])
	return length > 1 || u.Root.Op == flow.Object
}

// item names a global array whole: given a section of a global, Clang lets the threads share it.
func (u Update) item() *ast.Node {
	if variable := u.Root.Var; variable.Lasting() && variable.Type.Kind == ast.Array {
		return ast.NewName(variable)
	}
	return u.Section
}

// Clauses lists the data-sharing clauses of a parallel loop. With sections, updates that can be reductions are.
func (v *Verdict) Clauses(sections bool) []ast.Clause {
	var clauses []ast.Clause
	list := func(name, modifier string, items ...*ast.Node) {
		i := slices.IndexFunc(clauses, func(c ast.Clause) bool { return c.Name == name && c.Modifier == modifier })
		if i >= 0 {
			clauses[i].Args = append(clauses[i].Args, items...)
		} else if len(items) > 0 {
			clauses = append(clauses, ast.Clause{Name: name, Modifier: modifier, Args: items})
		}
	}
	names := func(vars []*ast.Var) (items []*ast.Node) {
		for _, variable := range slices.SortedFunc(slices.Values(vars), byDeclaration) {
			items = append(items, ast.NewName(variable))
		}
		return items
	}
	list("private", "", names(v.Private)...)
	list("firstprivate", "", names(v.FirstPrivate)...)
	list("lastprivate", "", names(v.LastPrivate)...)
	for _, r := range v.Reductions {
		list("reduction", r.Op, ast.NewName(r.Var))
	}
	for _, u := range v.Updates {
		if u.reduces(sections) {
			list("reduction", u.Op, u.item())
		}
	}
	for _, l := range v.Linear {
		clauses = append(clauses, ast.Clause{Name: "linear", Args: []*ast.Node{ast.NewName(l.Var)}, Step: l.Step})
	}
	return clauses
}

// Atomics lists the statements that need an atomic directive alongside Clauses(sections).
func (v *Verdict) Atomics(sections bool) []*ast.Node {
	var statements []*ast.Node
	for _, u := range v.Updates {
		if !u.reduces(sections) {
			statements = appendNew(statements, u.Statements...)
		}
	}
	return statements
}

// Copies reports whether the clauses give each thread its own copy of a root.
func (v *Verdict) Copies(root *flow.Value) bool {
	if slices.ContainsFunc(v.Updates, func(u Update) bool { return u.Root == root && u.Section != nil }) {
		return true
	}
	variable := root.Var
	return root.Op == flow.Object && (slices.Contains(v.Private, variable) || slices.Contains(v.FirstPrivate, variable))
}

func byDeclaration(a, b *ast.Var) int {
	return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Name, b.Name))
}
