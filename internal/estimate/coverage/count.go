package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// counter turns a profile into a run's counts. estimate, from the source alone, gives
// what a profile lacks: sizes, the targets of pointers, and the loops in macros.
type counter struct {
	run, estimate *counts.Run
	// counted gives the function that has each one's counts.
	counted map[*ast.Function]*counts.Function
	// The rest is for one function.
	*source
	function *counts.Function
	text     *ast.Source
	regions  []region
	// libraryCalls holds those that wait until its own loops are counted.
	libraryCalls []*counts.Site
	// open lists the functions of the library that are being counted, and callersTrips is the most that their caller's loops have.
	open         []*ast.Function
	callersTrips float64
	// indirect holds the calls whose callees are not named.
	indirect map[*counts.Function][]*counts.Site
}

// Count gives the counts of the profiled run of some functions.
func (p *Profile) Count(functions []*ast.Function, estimate *counts.Run) *counts.Run {
	c := &counter{
		run:      counts.New(estimate.Entry),
		estimate: estimate,
		counted:  map[*ast.Function]*counts.Function{},
		indirect: map[*counts.Function][]*counts.Site{},
	}
	c.run.Profiled, c.run.Guess, c.run.Taken, c.run.Unknowns = true, estimate.Guess, estimate.Taken, estimate.Unknowns
	found, seen, missing := map[*ast.Source]*source{}, map[*function]*counts.Function{}, map[string]bool{}
	var ran []*counts.Function
	// Of the readings of one text, the one that seems to run most takes the counts of all.
	functions = slices.DeleteFunc(slices.Clone(functions), func(fn *ast.Function) bool { return fn.Library })
	seemingCalls := func(fn *ast.Function) float64 {
		return float64(ast.Truth(fn.File.CPlusPlus)) * cmp.Or(estimate.Of(fn), &counts.Function{}).Calls
	}
	slices.SortStableFunc(functions, func(a, b *ast.Function) int { return cmp.Compare(seemingCalls(b), seemingCalls(a)) })
	for _, fn := range functions {
		text := fn.Def.Span.Source
		if _, looked := found[text]; !looked {
			found[text] = p.find(text)
		}
		if found[text] == nil {
			missing[text.Name] = missing[text.Name] || estimate.Of(fn) != nil
		} else if f := found[text].countsOf(fn); f.ran() {
			if seen[f] == nil {
				seen[f] = c.start(fn, f.calls)
				ran = append(ran, seen[f])
			}
			c.counted[fn] = seen[f]
		}
	}
	for _, f := range ran {
		c.source, c.function, c.text = found[f.Def.Span.Source], f, f.Def.Span.Source
		first, last := f.Def.Line(), f.Def.Span.EndLine()
		c.regions = slices.DeleteFunc(slices.Clone(c.source.regions), func(r region) bool { return r.from.line < first || r.to.line > last })
		c.statement(f.Def.Body(), f.Calls)
		c.callersTrips = c.mostTrips(f.Def)
		c.countLibraryCalls()
	}
	c.linkIndirect(ran)
	c.run.Sort(c.withoutElided(ran)...)
	if c.run.Entry == nil {
		c.run.Entry = c.run.Order[0].Function
	}
	maps.DeleteFunc(missing, func(_ string, called bool) bool { return !called })
	if len(missing) > 0 {
		c.run.Notes = append(c.run.Notes, fmt.Sprintf("the profile lacks %s, which is not counted", strings.Join(slices.Sorted(maps.Keys(missing)), ", ")))
	}
	return c.run
}

// withoutElided drops the small C++ functions that only an unoptimised build calls, such as an empty destructor.
func (c *counter) withoutElided(ran []*counts.Function) []*counts.Function {
	called := map[*counts.Function]bool{}
	for _, f := range ran {
		for _, s := range f.Sites {
			called[s.Callee] = true
		}
	}
	return slices.DeleteFunc(ran, func(f *counts.Function) bool {
		elided := f.Signature != "" && !called[f] && !f.AddressTaken && len(f.Sites) == 0 && !f.Def.Any((*ast.Node).IsLoop) && len(ran) > 1
		if elided {
			delete(c.run.Functions, f.Symbol())
		}
		return elided
	})
}

func (c *counter) start(fn *ast.Function, calls float64) *counts.Function {
	f := c.run.Add(fn)
	f.Calls, f.Varied = calls, calls > 1
	if known := c.estimate.Of(fn); known != nil {
		f.Sizes, f.Extents, f.Before = known.Sizes, known.Extents, known.Before
		f.Varied, f.FreshBytes = known.Varied, known.FreshBytes
		f.ReturnedBytes, f.RefaultedBytes = known.ReturnedBytes*calls/known.Calls, known.RefaultedBytes*calls/known.Calls
	}
	return f
}

// at is how often a statement starts, if the profile tells it apart from the one around it.
func (c *counter) at(n, around *ast.Node) (float64, bool) {
	if n.Kind == ast.Block && n.Buried && around.IsLoop() && around.Loop.Iterates {
		n = n.Body() // what comes before only names the element
	}
	if n.Span.Source != c.text || n.Buried || n.Kind == ast.Empty {
		return 0, false
	}
	if len(c.regions) > 0 {
		return c.inRegion(n, around)
	}
	switch {
	case n.Kind == ast.Block || n.Kind == ast.Omp:
		return c.atFirst(n.Kids, around)
	case n.IsLoop():
		return c.entries(n, around)
	}
	l := c.lines[n.Line()]
	if l == nil || n.Line() == around.Line() {
		return 0, false
	}
	return l.count, true
}

// atFirst looks past declarations that make no code.
func (c *counter) atFirst(statements []*ast.Node, around *ast.Node) (float64, bool) {
	for _, n := range statements {
		if count, found := c.at(n, around); found || n.Kind != ast.DeclList && n.Kind != ast.Case {
			return count, found
		}
	}
	return 0, false
}

// entries takes a loop's iterations from its header's count, which has both.
func (c *counter) entries(loop, around *ast.Node) (float64, bool) {
	header := c.lines[loop.Line()]
	if header == nil || loop.Kind == ast.DoWhile || loop.Line() == around.Line() || loop.Body().Any(jumpsOut) {
		return 0, false
	}
	if iterations, found := c.at(loop.Body(), loop); found && header.count > iterations {
		return header.count - iterations, true
	} else if len(header.branches) == 2 {
		return header.branches[1].Count, true
	}
	return 0, header.count == 0
}

func jumpsOut(n *ast.Node) bool {
	return n.Kind == ast.Break || n.Kind == ast.Return || n.Kind == ast.Goto
}

func (c *counter) inRegion(n, around *ast.Node) (count float64, found bool) {
	start, innermost := position{n.Line(), n.Span.Column()}, region{}
	for _, r := range c.regions {
		if !start.before(r.from) && start.before(r.to) && !r.from.before(innermost.from) {
			innermost = r
		}
	}
	return innermost.count, position{around.Line(), around.Span.Column()}.before(innermost.from)
}

// statement counts what is in a statement that is reached some times.
func (c *counter) statement(n *ast.Node, reached float64) {
	switch n.Kind {
	case ast.Block:
		previous := n
		for _, kid := range n.Kids {
			// A loop's own line counts its iterations too, so it is read only where a jump may have changed the count.
			if count, found := c.at(kid, previous); found && (!kid.IsLoop() || previous.Kind == ast.Case || previous != n && previous.Any(mayJump)) {
				reached = count
			}
			c.statement(kid, reached)
			previous = kid
		}
	case ast.If:
		c.branch(n, reached)
	case ast.For, ast.While, ast.DoWhile:
		c.loop(n, reached)
	case ast.Switch, ast.Omp:
		for _, kid := range n.Kids {
			c.statement(kid, reached)
		}
	default:
		c.calls(n, reached)
	}
}

func mayJump(n *ast.Node) bool { return jumpsOut(n) || n.Kind == ast.Continue || n.Kind == ast.Label }

func (c *counter) branch(n *ast.Node, reached float64) {
	c.calls(n.Kids[0], reached)
	held, found := c.at(n.Kids[1], n)
	if failed, known := c.at(n.Kids[2], n.Kids[1]); !found && known {
		held, found = reached-failed, true
	}
	if l := c.lines[n.Line()]; !found && l != nil && len(l.branches) == 2 && n.Span.Source == c.text {
		held, found = l.branches[0].Count, true // GCC falls through into the first arm
	}
	if found {
		held = min(max(held, 0), reached)
		c.run.Branches[n.Kids[0]] = &counts.Branch{Tested: reached, Held: held, Settled: true}
	} else if guess := c.estimate.Branches[n.Kids[0]]; guess != nil && guess.Tested > 0 {
		held = reached * guess.Held / guess.Tested
	} else {
		held = reached / 2
	}
	c.statement(n.Kids[1], held)
	c.statement(n.Kids[2], reached-held)
}

func (c *counter) loop(n *ast.Node, entries float64) {
	l := &counts.Loop{Entries: entries}
	header, guess := c.lines[n.Line()], c.estimate.Loops[n.Loop]
	alone := n.Span.Source == c.text && !n.Buried && !n.Loop.HeaderBuried && !n.Body().Any((*ast.Node).IsLoop)
	iterations, found := c.at(n.Body(), n)
	switch {
	case found:
		l.Iterations = iterations
	case header != nil && len(header.branches) == 2 && !n.Loop.HeaderBuried:
		l.Iterations = header.branches[0].Count
	case header != nil && header.count >= entries && alone && c.startsLine(n):
		l.Iterations = header.count - entries
	case len(c.open) > 0 && (guess == nil || guess.Guesses != 0):
		// A fill or a copy is most likely over what the loops beside it are.
		l.Iterations, l.Guesses = entries*cmp.Or(c.callersTrips, loops.DefaultTrips), counts.OnData
	case guess != nil:
		l.Iterations, l.Guesses = entries*guess.Trips(), guess.Guesses
	default:
		l.Iterations, l.Guesses = entries*loops.DefaultTrips, counts.OnData
	}
	total := cmp.Or(c.run.Loops[n.Loop], &counts.Loop{})
	c.run.Loops[n.Loop] = &counts.Loop{Entries: total.Entries + l.Entries, Iterations: total.Iterations + l.Iterations, Guesses: l.Guesses}
	c.calls(n.Init(), entries)
	c.calls(n.Cond(), entries+l.Iterations)
	c.calls(n.Step(), l.Iterations)
	c.statement(n.Body(), l.Iterations)
}

func (c *counter) startsLine(n *ast.Node) bool {
	return strings.TrimSpace(string(c.text.Text[c.text.LineStart(n.Line()):n.Span.Start])) == ""
}

func (c *counter) calls(expression *ast.Node, reached float64) {
	if reached == 0 {
		return
	}
	for n := range expression.All() {
		if len(n.Kids) > 0 {
			c.function.Operators += reached
		}
		switch callee := program.Callee(n); {
		case callee != nil && callee.Library:
			c.libraryCalls = append(c.libraryCalls, &counts.Site{Node: n, Count: reached})
		case c.counted[callee] != nil:
			c.function.Site(n, c.counted[callee]).Count += reached
		case n.Kind == ast.Call && callee == nil && libc.Callee(n) == nil:
			c.indirect[c.function] = append(c.indirect[c.function], &counts.Site{Node: n, Count: reached})
		}
	}
}

func (c *counter) mostTrips(code *ast.Node) (most float64) {
	for n := range code.All() {
		if l := c.run.Loops[n.Loop]; l != nil && l.Guesses == 0 {
			most = max(most, l.Trips())
		}
	}
	return most
}

func (c *counter) countLibraryCalls() {
	waiting := c.libraryCalls
	c.libraryCalls = nil
	for _, call := range waiting {
		c.function.Site(call.Node, c.library(program.Callee(call.Node), call.Count)).Count += call.Count
	}
}

// library counts some calls of the model of a library's function, whose lines no profile has.
func (c *counter) library(fn *ast.Function, calls float64) *counts.Function {
	f := c.run.Of(fn)
	if f == nil {
		f = c.start(fn, 0)
	}
	f.Calls += calls
	if inner := *c; !slices.Contains(c.open, fn) {
		inner.source, inner.function, inner.text, inner.regions, inner.open = &source{}, f, nil, nil, append(slices.Clip(c.open), fn)
		inner.statement(fn.Def.Body(), calls)
		inner.countLibraryCalls()
	}
	return f
}

// linkIndirect gives the calls of each function that no named call accounts for to the sites that the estimate found for it.
func (c *counter) linkIndirect(ran []*counts.Function) {
	named, estimated := map[*counts.Function]float64{}, map[*counts.Function]float64{}
	type link struct {
		caller, callee *counts.Function
		site           *counts.Site
	}
	var links []link
	for _, f := range ran {
		for _, s := range f.Sites {
			named[s.Callee] += s.Count
		}
		for _, s := range cmp.Or(c.estimate.Of(f.Function), &counts.Function{}).Sites {
			at := slices.IndexFunc(c.indirect[f], func(reached *counts.Site) bool { return reached.Node == s.Node })
			if at >= 0 && s.Callee == nil {
				f.Sites = append(f.Sites, c.indirect[f][at])
			} else if at >= 0 && c.run.Of(s.Callee.Function) != nil {
				links = append(links, link{f, c.run.Of(s.Callee.Function), s})
				estimated[c.run.Of(s.Callee.Function)] += s.Count
			}
		}
	}
	for _, l := range links {
		if l.site.Count > 0 {
			l.caller.Site(l.site.Node, l.callee).Count = max(l.callee.Calls-named[l.callee], 0) * l.site.Count / estimated[l.callee]
		}
	}
}
