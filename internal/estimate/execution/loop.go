package execution

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// course is one run of a loop. Its first iterations are run as they are; if the rest would
// cost too much, a few samples stand for them, and its variables are moved on in between.
type course struct {
	*header
	node *ast.Node
	// weight is that of the entry, and done counts iterations.
	weight, done float64
	start        int
	// gaps holds the distances of this iteration's tests from ending the loop, and history those of the last two.
	gaps    []value
	history [2][]value
	drifts  []drift
	// mayLeave is set if the loop can end on a test that nothing decides.
	mayLeave bool
	guesses  counts.Guesses
}

// drift is how much an iteration added to a cell that it carries to the next.
type drift struct {
	at *cell
	by float64
	// lasting is set if the change is seen to repeat, unlike that of a variable which the first iteration sets up.
	steady, lasting bool
}

const (
	// A loop gives each loop within it this share of its own budget of steps.
	innerShare = 4
	maxSamples = 6
	// A loop of this many cheap iterations sets things up, and is run in full.
	shortLoop, cheapIteration = 40, 150
	// leastBudget is too little even for a first iteration before the samples.
	leastBudget = 40
)

func (m *machine) loop(n *ast.Node) outcome {
	if n.Kind == ast.DoWhile && isConstant(n.Cond(), 0) {
		return m.once(n)
	}
	m.execute(n.Init())
	f, budget, guesses := m.frame, m.budget, m.guesses
	if f.loop == nil {
		m.noteSizes()
		m.noteVariables(n)
	}
	c, outer := &course{header: m.headerOf(n), node: n, weight: m.weight, start: m.steps}, f.loop
	f.loop, m.budget = c, budget/innerShare
	end := m.iterate(c, budget)
	f.loop, m.budget, m.weight, m.guesses = outer, budget, c.weight, guesses
	m.countLoop(c)
	if end == broke || end == continued {
		return next
	}
	return end
}

// once runs the "do { } while (0)" of a macro.
func (m *machine) once(n *ast.Node) outcome {
	weight := m.weight
	end := m.execute(n.Body())
	if end == broke || end == continued {
		m.weight = weight
		return next
	}
	return end
}

func (m *machine) countLoop(c *course) {
	l := m.run.Loops[c.node.Loop]
	if l == nil {
		l = &counts.Loop{}
		m.run.Loops[c.node.Loop] = l
		m.frame.loops = append(m.frame.loops, l)
	}
	l.Entries += c.weight
	l.Iterations += c.weight * c.done
	l.Guesses |= c.guesses
}

func (m *machine) iterate(c *course, budget int) outcome {
	for {
		test := integer(1)
		if c.done > 0 || c.node.Kind != ast.DoWhile {
			test = m.testLoop(c)
		}
		left, foreseen := m.foresee(c, test)
		m.guesses |= c.guesses
		if foreseen && left < 0.5 || m.ended {
			return next
		}
		each := float64(m.steps-c.start) / max(c.done, 1)
		if !m.affords(c, budget, each, left, foreseen) {
			if !foreseen {
				left = m.guessLeft(c)
			}
			return m.sample(c, left, min(max(math.Floor(float64(budget)/each), 1), maxSamples, math.Ceil(left)))
		}
		c.done++
		if end := m.iteration(c, c.weight); end >= broke {
			return end
		}
	}
}

func (m *machine) testLoop(c *course) value {
	if c.node.Cond().Kind == ast.Empty {
		return integer(1)
	}
	m.gaps = &c.gaps
	test := m.evaluate(c.node.Cond())
	m.gaps = nil
	if test.object == nil && c.node.Cond().Kind != ast.Binary && test.trust < unknown {
		c.gaps = append(c.gaps, real(math.Abs(test.number())).restingOn(test))
	}
	return test
}

func (m *machine) affords(c *course, budget int, each, left float64, foreseen bool) bool {
	pressed := m.steps > m.limits.soft
	switch {
	case c.done == 0:
		return !foreseen || left <= 1 || budget > leastBudget && !pressed
	case !foreseen:
		// It takes three tests to see where a loop is heading.
		return c.done < 3 && !pressed || float64(m.steps-c.start) < float64(budget) || c.done < 2*shortLoop && each < cheapIteration && !pressed
	case pressed:
		return false
	}
	return each*left <= float64(budget) || c.done+left <= shortLoop && (each < cheapIteration || c.geometric)
}

// foresee says how many iterations are left, if that can be told.
func (m *machine) foresee(c *course, test value) (left float64, foreseen bool) {
	gaps, earlier := c.gaps, c.history
	c.gaps, c.history = earlier[0][:0], [2][]value{earlier[1], slices.Clone(gaps)}
	if stated := c.node.Loop.Trips; stated != nil {
		return m.evaluate(stated).number() - c.done, true
	}
	c.guesses |= test.guesses
	switch {
	case test.trust == unknown:
		c.mayLeave = true
	case test.trust == typical && c.done == 0 && !test.truth():
		// Made-up data is no reason to think that a loop never runs.
		c.mayLeave, gaps = true, nil
	case !test.truth():
		return 0, true
	case test.trust == typical:
		c.guesses |= counts.OnData
	}
	left = math.Inf(1)
	if c.counted && len(gaps) > 0 && test.truth() {
		left = math.Ceil(gaps[0].number() / math.Abs(m.evaluate(c.Amount).number()))
	}
	for i := 1; i <= min(len(gaps), len(earlier[0]), len(earlier[1])); i++ {
		now, last, before := gaps[len(gaps)-i], earlier[1][len(earlier[1])-i], earlier[0][len(earlier[0])-i]
		rate := last.number() - now.number()
		if rate > 0 && math.Abs(before.number()-last.number()-rate) <= 1e-3*rate {
			left = min(left, math.Ceil(now.number()/rate-1e-6))
			c.guesses |= now.guesses
		}
	}
	if c.mayLeave {
		// In "while (error > limit && step < most)", the step is taken to count the trips until it is seen to move.
		if last := len(gaps) - 1; math.IsInf(left, 1) && c.done < 2 && c.node.Cond().Op == "&&" && last >= 0 && gaps[last].certain() {
			left = gaps[last].number()
		}
		c.guesses |= counts.OnData
		return likelyTrips(c.done+left) - c.done, true
	}
	return left, !math.IsInf(left, 1)
}

// A limit on trips that is past this is a safety net, and not what is expected.
const plausibleLimit = 1000

// likelyTrips is for a loop that its data may end before its bound.
func likelyTrips(bound float64) float64 {
	if math.IsInf(bound, 1) {
		return loops.DefaultTrips
	}
	return math.Ceil(min(bound, math.Sqrt(plausibleLimit*bound)))
}

// guessLeft goes by the last iteration's progress, for a loop that does not move steadily.
func (m *machine) guessLeft(c *course) float64 {
	c.guesses |= counts.OnData
	m.guesses |= counts.OnData
	if last, now := c.history[0], c.history[1]; len(last) > 0 && len(now) > 0 && last[0].number() > now[0].number() {
		if c.geometric {
			return math.Ceil(math.Log(now[0].number()+1) / math.Log(last[0].number()/now[0].number()))
		}
		return math.Ceil(now[0].number() / (last[0].number() - now[0].number()))
	}
	return max(loops.DefaultTrips-c.done, 1)
}

// iteration runs the body and the step, and measures what they add to the variables that they carry.
func (m *machine) iteration(c *course, weight float64) outcome {
	start := m.mark()
	m.weight = weight
	end := m.execute(c.node.Body())
	if end < broke {
		m.weight = weight
		m.execute(c.node.Step())
	}
	earlier := c.drifts
	c.drifts = nil
	for _, e := range m.since(start) {
		if was, is := e.before, e.at; was.read >= start.epoch && was.object == is.object && was.bits != is.bits && len(c.drifts) < maxDrifts {
			d := drift{at: is, by: is.number() - was.number(), steady: earlier == nil && !is.real, lasting: is.updated}
			if i := slices.IndexFunc(earlier, func(old drift) bool { return old.at == is }); i >= 0 {
				d.steady, d.lasting = math.Abs(earlier[i].by-d.by) <= 1e-3*math.Abs(d.by), true
			}
			c.drifts = append(c.drifts, d)
		}
	}
	m.keep(start)
	return end
}

const maxDrifts = 32

// sample runs a few evenly spread iterations in place of all that are left.
func (m *machine) sample(c *course, left, samples float64) outcome {
	index, first, step := (*cell)(nil), value{}, 0.0
	if c.counted {
		index, step = &m.variable(c.Index).first, m.evaluate(c.Amount).number()
		first = index.value
		if c.Down {
			step = -step
		}
	}
	stride := left / samples
	for i := range int(samples) {
		before := 0.0
		if c.drifts != nil {
			before = math.Floor((stride - 1) / 2)
			m.advance(c, before)
		}
		if c.counted {
			m.set(index, first.withNumber(first.number()+step*math.Floor((float64(i)+0.5)*stride)).atMost(sampled))
		} else if c.node.Cond().Any(hasEffect) {
			m.testLoop(c)
		}
		if end := m.iteration(c, c.weight*stride); end >= broke {
			c.done += (float64(i) + 1) * stride
			return end
		}
		m.advance(c, stride-1-before)
	}
	if c.counted {
		m.set(index, first.withNumber(first.number()+step*left).restingOn(value{guesses: c.guesses}))
	}
	c.done += left
	return next
}

func hasEffect(n *ast.Node) bool { return n.Target() != nil || n.Kind == ast.Call }

// advance does to the carried variables what some iterations would.
func (m *machine) advance(c *course, iterations float64) {
	for _, d := range c.drifts {
		if !d.lasting {
			continue
		}
		moved := d.at.withNumber(d.at.number() + d.by*iterations).atMost(sampled)
		if !d.steady && iterations > 0 {
			moved = moved.atMost(typical)
		}
		d.at.read = m.clock // so that the loops around see it as carried too
		m.set(d.at, moved.restingOn(value{guesses: c.guesses &^ counts.OnData}))
	}
}
