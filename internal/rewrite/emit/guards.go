package emit

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// guard is the tests that stand before one statement, or before the whole region.
type guard struct {
	statements []*ast.Node
	change     *schedule.Change
	conditions []nest.Condition
	// outer is the guard of the nearest changed statement around this one.
	outer *guard
	// keepsOriginal is set if the old code stays under else. Otherwise an if clause is enough.
	keepsOriginal bool
}

// maxComparedPairs is as many pairs of arrays as a reader can be asked to check.
const maxComparedPairs = 21

// placeGuards decides where each condition is tested. The key nil is the whole region. It returns every condition as it ends.
func placeGuards(changes *schedule.Changes) (map[*ast.Node]*guard, []nest.Condition) {
	whole := &guard{statements: changes.Statements, change: &changes.Whole, conditions: slices.Clone(changes.Whole.Conditions)}
	guards, order := map[*ast.Node]*guard{nil: whole}, []*guard{whole}
	var visit func(n *ast.Node, outer *guard)
	visit = func(n *ast.Node, outer *guard) {
		if change := changes.At[n]; change != nil && (n.IsLoop() || change.Code != nil) {
			g := &guard{statements: []*ast.Node{n}, change: change, outer: outer}
			g.conditions = slices.DeleteFunc(slices.Clone(change.Conditions), g.passOutwards)
			if outer != nil {
				g.giveUp(comesFirst, "")
			}
			guards[n], order = g, append(order, g)
			if !change.Sealed {
				outer = g
			}
		}
		for _, kid := range n.Kids {
			visit(kid, outer)
		}
	}
	var outermost *guard
	if changes.Whole.Directive != nil || slices.ContainsFunc(whole.conditions, isGuarded) {
		outermost = whole
	}
	for _, statement := range changes.Statements {
		visit(statement, outermost)
	}
	var all []nest.Condition
	for _, g := range order {
		g.settle(changes.Region.Code.File)
		all = append(all, g.conditions...)
		if g.change.Worth != nil {
			all = append(all, *g.change.Worth)
		}
	}
	return guards, all
}

func comesFirst(c nest.Condition) bool { return c.First }

func isGuarded(c nest.Condition) bool { return c.State == nest.Guarded }

// passOutwards has a guard further out test a condition, if that can, so that it is tested only once.
func (g *guard) passOutwards(c nest.Condition) bool {
	outer := g.outer
	if outer == nil || !isGuarded(c) {
		return false
	}
	changed := changedIn(outer.statements)
	var pointerMoves, anyMoves bool
	for n := range ast.Within(c.Tests...) {
		moves := n.Kind == ast.Name && changed[n.Var]
		pointerMoves = pointerMoves || moves && !n.Type.Integer() || n.Kind == ast.Index && n.Type.Kind == ast.Pointer
		readsMemory := n.Kind == ast.Member || n.Kind == ast.Deref || n.Kind == ast.Index || n.Kind == ast.Name && n.Var.InMemory()
		anyMoves = anyMoves || moves || readsMemory
	}
	// The outer test is about all that its statements do with the same two arrays, and so about this part too.
	same := slices.IndexFunc(outer.conditions, func(other nest.Condition) bool {
		return isGuarded(other) && other.AboutAddresses() && other.Text == c.Text
	})
	switch {
	case c.Kind == deps.Separate:
		return false
	case same >= 0 && !pointerMoves:
		outer.conditions[same].NeedsOriginal = outer.conditions[same].NeedsOriginal || c.NeedsOriginal
	case !anyMoves:
		outer.conditions = append(outer.conditions, c)
	default:
		return false
	}
	return true
}

func changedIn(statements []*ast.Node) map[*ast.Var]bool {
	changed := map[*ast.Var]bool{}
	for n := range ast.Within(statements...) {
		if target := n.Target(); target != nil && target.Kind == ast.Name {
			changed[target.Var] = true
		} else if n.Kind == ast.Decl {
			changed[n.Var] = true
		}
	}
	for n := range ast.Within(statements...) {
		// A callee, or a store through a pointer, may change a global.
		if n.Kind == ast.Name && n.Var.Lasting() && !n.Var.Fixed() && n.Type.Kind != ast.Array && n.Var.Writes > 0 {
			changed[n.Var] = changed[n.Var] || slices.ContainsFunc(statements, callsDefined)
		}
	}
	return changed
}

func callsDefined(statement *ast.Node) bool {
	return statement.Any(func(n *ast.Node) bool { return n.Kind == ast.Call && n.Func != nil && n.Func.Def != nil })
}

// settle chooses the guard's form, and leaves open the conditions that it cannot test.
func (g *guard) settle(file *ast.File) {
	pairs := map[string]bool{}
	for _, c := range g.conditions {
		if isGuarded(c) && c.AboutAddresses() {
			pairs[c.Text] = true
		}
	}
	if len(pairs) > maxComparedPairs {
		g.giveUp(nest.Condition.AboutAddresses, "")
	}
	needsOriginal := func(c nest.Condition) bool { return isGuarded(c) && c.NeedsOriginal }
	if !slices.ContainsFunc(g.conditions, needsOriginal) {
		return
	}
	if obstacle := g.obstacleToCopying(file); obstacle != "" {
		g.giveUp(needsOriginal, obstacle)
	} else {
		g.keepsOriginal = true
	}
}

func (g *guard) giveUp(which func(nest.Condition) bool, obstacle string) {
	for i, c := range g.conditions {
		if !isGuarded(c) || !which(c) {
			continue
		}
		g.conditions[i].State, g.conditions[i].Tests = nest.Open, nil
		if c.Remedy == "" && obstacle != "" {
			g.conditions[i].Remedy = "no test can choose between two copies of the loop, since " + obstacle
		}
	}
}

// obstacleToCopying says why the statements cannot stand twice, under if and else, or returns "".
func (g *guard) obstacleToCopying(file *ast.File) string {
	span := ast.SpanOf(g.statements)
	if g.change.Sealed {
		return "it is bound to the code around it"
	}
	if lines := nest.PreprocessorLines(file, span); len(lines) > 0 {
		return fmt.Sprintf("line %d is a preprocessor line", lines[0].Line())
	}
	if slices.ContainsFunc(g.statements, func(n *ast.Node) bool { return n.Buried }) {
		return "it ends inside a macro expansion"
	}
	for n := range ast.Within(g.statements...) {
		switch {
		case n.Kind == ast.Label:
			return fmt.Sprintf("line %d has a label", n.Line())
		case n.Kind == ast.StringLit && !utf8.ValidString(n.Span.Text()):
			return fmt.Sprintf("a string on line %d is not UTF-8", n.Line())
		}
	}
	return ""
}

// tests lists the guard's in order, without repeats, and with some others early on. For pricing it leaves out those about addresses.
func (g *guard) tests(early []*ast.Node, priced bool) (tests []*ast.Node) {
	var all []*ast.Node
	for _, c := range g.conditions {
		if c.First {
			all = append(all, c.Tests...)
		}
	}
	all = append(all, early...)
	for _, addresses := range []bool{false, true} {
		for _, c := range g.conditions {
			if isGuarded(c) && c.AboutAddresses() == addresses && !(priced && (addresses || c.Kind == deps.Alone)) {
				all = append(all, c.Tests...)
			}
		}
	}
	seen := map[string]bool{}
	for _, test := range all {
		if text := ast.Format(test); !seen[text] {
			seen[text] = true
			tests = append(tests, test)
		}
		if test.Op == ">" || test.Op == "<" {
			seen[ast.Format(ast.NewBinary(test.Op+"=", test.Kids[0], test.Kids[1]))] = true
		}
	}
	return tests
}

// guardBuilds settles the doubts that an #if round each new directive removes, and returns its expression.
// Other builds then have the code as it was, so nothing but directives may change.
func guardBuilds(conditions []nest.Condition, r schedule.Recipe, region *schedule.Region) string {
	copies := slices.ContainsFunc(conditions, func(c nest.Condition) bool { return isGuarded(c) && c.NeedsOriginal })
	if r.Base != schedule.CPU || r.Interchange || r.Restructures() || r.Team || region.HasDirectives() || copies {
		return ""
	}
	var tests []string
	for i, c := range conditions {
		if c.Build == "" || c.State != nest.Open {
			continue
		}
		conditions[i].State, conditions[i].Text = nest.Guarded, "the build has "+c.Build
		if !slices.Contains(tests, c.Build) {
			tests = append(tests, c.Build)
		}
	}
	return strings.Join(tests, " && ")
}

// onlySectionsCompared reports whether every test of addresses is one that map clauses need.
func onlySectionsCompared(conditions []nest.Condition) bool {
	separating := map[string]bool{}
	for _, c := range conditions {
		for _, test := range c.Tests {
			separating[ast.Format(test)] = separating[ast.Format(test)] || c.Kind == deps.Separate && test.Op == "||" && len(c.Tests) == 1
		}
	}
	return !slices.ContainsFunc(conditions, func(c nest.Condition) bool {
		return isGuarded(c) && c.AboutAddresses() && slices.ContainsFunc(c.Tests, func(test *ast.Node) bool { return !separating[ast.Format(test)] })
	})
}
