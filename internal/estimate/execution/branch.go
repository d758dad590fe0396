package execution

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func (m *machine) branch(n *ast.Node) outcome {
	if leavesAtOnce(n.Kids[1]) && m.frame.loop != nil {
		m.gaps = &m.frame.loop.gaps
	}
	test := m.evaluate(n.Kids[0])
	m.gaps = nil
	for arm := range 2 {
		if !m.isErrorPath(n, arm, test) || m.isErrorPath(n, 1-arm, test) {
			continue
		}
		if test.certain() && test.truth() == (arm == 0) && m.stop == nil && m.weight == 1 && m.guesses == 0 {
			m.stop = n
		}
		test = integer(int64(arm))
	}
	end, _, _ := m.choose(n, test, func() outcome { return m.execute(n.Kids[1]) }, func() outcome { return m.execute(n.Kids[2]) })
	return end
}

func leavesAtOnce(arm *ast.Node) bool {
	kind := lastOf(arm).Kind
	return kind == ast.Break || kind == ast.Return || kind == ast.Goto
}

func lastOf(n *ast.Node) *ast.Node {
	for n.Kind == ast.Block && len(n.Kids) > 0 {
		n = n.Body()
	}
	return n
}

// choose runs the arm that a test picks, or both. taken is the arm whose changes are kept.
func (m *machine) choose(n *ast.Node, test value, then, otherwise func() outcome) (end outcome, taken int, forked bool) {
	test = asTest(test)
	odds := float64(test.bits)
	if test.trust >= typical {
		odds = cmp.Or(float64(test.odds), m.oddsOf(n))
	}
	m.countBranch(n.Kids[0], odds, test.certain())
	switch {
	case test.trust >= typical:
		end, taken = m.fork(n, odds, then, otherwise)
		return end, taken, true
	case odds == 1:
		return then(), 0, false
	}
	return otherwise(), 1, false
}

func (m *machine) countBranch(condition *ast.Node, odds float64, settled bool) {
	b := m.run.Branches[condition]
	if b == nil {
		b = &counts.Branch{Settled: true}
		m.run.Branches[condition] = b
	}
	b.Tested += m.weight
	b.Held += m.weight * odds
	b.Settled = b.Settled && settled
}

// The odds of a test that nothing decides, by its form.
const (
	leavingOdds  = 0.02
	equalityOdds = 0.2
)

func (m *machine) oddsOf(n *ast.Node) float64 {
	switch {
	case n.Kind == ast.If && leavesAtOnce(n.Kids[1]) && !leavesAtOnce(n.Kids[2]) && !m.works(n.Kids[1]):
		return leavingOdds
	case n.Kind == ast.If && leavesAtOnce(n.Kids[2]) && !leavesAtOnce(n.Kids[1]) && !m.works(n.Kids[2]):
		return 1 - leavingOdds
	case n.Kids[0].Op == "==":
		return equalityOdds
	case n.Kids[0].Op == "!=":
		return 1 - equalityOdds
	}
	return 0.5
}

// path is what running one arm came to.
type path struct {
	end     outcome
	weight  float64
	steps   int
	label   string
	changes []entry
}

// fork runs both arms at their odds, and goes on with the changes of one. What the other would change becomes doubtful.
func (m *machine) fork(n *ast.Node, odds float64, arms ...func() outcome) (outcome, int) {
	var paths [2]path
	weight := m.weight
	for i, share := range [2]float64{odds, 1 - odds} {
		start, steps := m.mark(), m.steps
		m.weight = weight * share
		end := arms[i]()
		if m.ended && m.steps < m.limits.hard {
			end, m.ended = returned, false
		}
		paths[i] = path{end, m.weight, m.steps - steps, m.label, m.undo(start)}
	}
	taken := m.pathToKeep(n, paths)
	kept, other := paths[taken], paths[1-taken]
	m.weight, m.label = kept.weight, kept.label
	if other.end == kept.end {
		m.weight += other.weight
	} else if other.end >= broke && m.frame.loop != nil {
		m.frame.loop.mayLeave = true
	}
	m.join(kept, other)
	return kept.end, taken
}

// An arm of more steps than this sets things up, and is not one side of a choice that the data makes.
const longArm = 200

// pathToKeep prefers the path that goes on, then one that does much more. Otherwise a branch takes turns.
func (m *machine) pathToKeep(n *ast.Node, paths [2]path) int {
	a, b := paths[0], paths[1]
	switch {
	case a.end != b.end:
		return int(ast.Truth(b.end < a.end))
	case max(a.steps, b.steps) > longArm:
		return int(ast.Truth(b.steps > a.steps))
	case max(a.weight, b.weight) > 2*min(a.weight, b.weight):
		return int(ast.Truth(b.weight > a.weight))
	}
	m.turns[n]++
	return 1 - m.turns[n]%2
}

func (m *machine) join(kept, other path) {
	m.steps += len(kept.changes) + len(other.changes)
	if other.end != kept.end {
		for _, e := range kept.changes {
			m.set(e.at, e.before.value)
		}
		return
	}
	others := make(map[*cell]value, len(other.changes))
	for _, e := range other.changes {
		others[e.at] = e.before.value
	}
	for _, e := range kept.changes {
		alternative, changed := others[e.at]
		if !changed && e.at.written == 0 {
			alternative = e.before.value
		} else if !changed {
			alternative = e.at.value
		}
		delete(others, e.at)
		m.set(e.at, merged(e.before.value, alternative))
	}
	for _, e := range other.changes {
		if _, only := others[e.at]; only && e.at.written == 0 {
			m.set(e.at, merged(e.before.value, nothingKnown))
		} else if only {
			m.set(e.at, merged(e.at.value, e.before.value))
		}
	}
}

// merged is a value that may instead be another. A pointer that leads somewhere wins over one that does not.
func merged(kept, other value) value {
	switch {
	case kept.equals(other):
		return kept.restingOn(other)
	case kept.object != nil && kept.object != other.object:
		return kept
	case kept.object == nil && other.object != nil:
		return other
	case kept.trust == unknown:
		return other.atMost(typical)
	}
	return kept.atMost(typical)
}

// isErrorPath reports whether an arm of an if gives up. Such paths are cold, whatever their tests seem to say.
func (m *machine) isErrorPath(n *ast.Node, arm int, test value) bool {
	body := n.Kids[1+arm]
	switch m.endingOf(body) {
	case fails:
		return true
	case mayFail:
		return !test.certain() || n.Kids[0].Any(m.isArgumentCount)
	}
	return false
}

func (m *machine) isArgumentCount(n *ast.Node) bool {
	return n.Kind == ast.Name && (n.Var.Name == "argc" || len(m.run.Entry.Params) > 0 && n.Var == m.run.Entry.Params[0])
}

func (m *machine) caseFails(body *ast.Node, label int) bool {
	rest := body.Kids[label:]
	end := slices.IndexFunc(rest, func(n *ast.Node) bool { return leavesAtOnce(n) || m.endingOf(n) != goesOn })
	return end >= 0 && m.endingOf(rest[end]) != goesOn
}
