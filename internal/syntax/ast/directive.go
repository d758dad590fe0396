package ast

import (
	"slices"
	"strings"
)

// Directive is a parsed OpenMP directive.
type Directive struct {
	Words   []string // the directive's name, such as target, teams, distribute
	Clauses []Clause
	Span    Span // the whole pragma, without its line end
	// FromMacro marks a _Pragma, which is never edited.
	FromMacro bool
	// Partial marks a directive of which some part was not understood.
	Partial bool
	// CopiesRest marks a directive that is only priced: it also copies the arrays for which no clause could be written.
	CopiesRest bool
}

// Clause is one clause of a directive.
type Clause struct {
	Name string
	// Modifier is what precedes the arguments: a reduction's operator, a map's
	// direction, a schedule's kind, or the construct that an if applies to.
	Modifier  string
	Always    bool // map(always, ...)
	Monotonic bool // schedule(monotonic: ...)
	Args      []*Node
	Step      *Node // of a linear clause
}

// Has reports whether word is part of the directive's name.
func (d *Directive) Has(word string) bool { return slices.Contains(d.Words, word) }

// Name is the directive's name.
func (d *Directive) Name() string { return strings.Join(d.Words, " ") }

// Clause finds the first clause of a name, or nil.
func (d *Directive) Clause(name string) *Clause {
	for i := range d.Clauses {
		if d.Clauses[i].Name == name {
			return &d.Clauses[i]
		}
	}
	return nil
}

// Add lists an item in the clause of a name.
func (d *Directive) Add(clause string, item *Node) {
	if c := d.Clause(clause); c != nil {
		c.Args = append(slices.Clip(c.Args), item)
	} else {
		d.Clauses = append(d.Clauses, Clause{Name: clause, Args: []*Node{item}})
	}
}

// Arg is the first argument of the named clause, or nil.
func (d *Directive) Arg(name string) *Node {
	if c := d.Clause(name); c != nil && len(c.Args) > 0 {
		return c.Args[0]
	}
	return nil
}

// Lists reports whether one of the named clauses lists v.
func (d *Directive) Lists(v *Var, clauses ...string) bool {
	for _, c := range d.Clauses {
		if slices.Contains(clauses, c.Name) && slices.ContainsFunc(c.Args, func(n *Node) bool { return n.Base() == v }) {
			return true
		}
	}
	return false
}

// Collapse is the number of loops that the directive binds.
func (d *Directive) Collapse() int {
	count, _ := Constant(d.Arg("collapse"))
	return int(min(max(count, 1), 64))
}

// MovesData reports whether the directive only maps or copies data.
func (d *Directive) MovesData() bool { return d.Has("target") && (d.Has("data") || d.Has("update")) }

// Offloads reports whether the governed statement runs on an accelerator.
func (d *Directive) Offloads() bool { return d.Has("target") && !d.MovesData() && !d.Has("declare") }

// Forks reports whether the directive starts threads or teams.
func (d *Directive) Forks() bool { return (d.Has("parallel") || d.Has("teams")) && !d.Standalone() }

// Shares reports whether the directive divides a loop's iterations among threads or teams.
func (d *Directive) Shares() bool {
	return (d.Has("for") || d.Has("distribute") || d.Has("loop") || d.Has("taskloop")) && !d.Standalone()
}

// BindsLoop reports whether a loop must follow the directive.
func (d *Directive) BindsLoop() bool {
	return d.Shares() || d.Has("simd") && !d.Has("declare") && !d.Has("ordered")
}

// Standalone reports whether the directive governs no statement.
func (d *Directive) Standalone() bool {
	switch d.Words[0] {
	case "barrier", "taskwait", "taskyield", "flush", "cancel", "cancellation", "threadprivate",
		"declare", "begin", "end", "requires", "scan", "depobj", "nothing", "error", "allocate":
		return true
	case "ordered":
		return d.Clause("depend") != nil || d.Clause("doacross") != nil
	}
	return d.Has("enter") || d.Has("exit") || d.Has("update")
}

// String prints the directive without "#pragma omp".
func (d *Directive) String() string {
	return strings.TrimSpace(d.Name() + " " + FormatClauses(d.Clauses))
}

// FormatClauses prints clauses as they are written in a directive.
func FormatClauses(clauses []Clause) string {
	parts := make([]string, len(clauses))
	for i, c := range clauses {
		parts[i] = c.String()
	}
	return strings.Join(parts, " ")
}

func (c Clause) String() string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = Format(arg)
	}
	inner := strings.Join(args, ",")
	switch {
	case c.Step != nil:
		inner += ":" + Format(c.Step)
	case c.Modifier == "":
	case inner == "":
		inner = c.Modifier
	case c.Name == "schedule":
		inner = c.Modifier + ", " + inner
	case c.Name == "reduction":
		inner = c.Modifier + ":" + inner
	default:
		inner = c.Modifier + ": " + strings.Join(args, ", ")
	}
	if c.Always {
		inner = "always, " + inner
	}
	if c.Monotonic {
		inner = "monotonic: " + inner
	}
	if inner == "" {
		return c.Name
	}
	return c.Name + "(" + inner + ")"
}

// Governed returns the statement under a stack of directives, and the directives.
func Governed(n *Node) (*Node, []*Directive) {
	var directives []*Directive
	for n.Kind == Omp {
		directives = append(directives, n.Directive)
		n = n.Body()
	}
	return n, directives
}
