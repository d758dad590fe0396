// Package execution finds how often each part of a program runs, by interpreting it from its entry.
// Start-up code is run as it is. Long loops are sampled, and branches on data are taken both ways.
// Nothing of the program is compiled, and it can touch nothing outside the interpreter.
package execution

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Options says how a program is run.
type Options struct {
	Entry *ast.Function
	// Args is the command line, without the program's name.
	Args []string
	// Set and Config hold the user's sizes, which come before and after those of comments.
	Set, Config map[string]float64
	// Addressed lists the functions that may be called through pointers.
	Addressed []*ast.Function
	// Inputs lists the named values that a function takes from memory and from globals.
	Inputs func(*ast.Function) []*flow.Value
}

// limits bounds a pass, in steps. Past soft, loops get one sample; past hard, no call is followed.
type limits struct{ loop, function, soft, hard int }

var standardLimits = limits{loop: 6000, function: 120_000, soft: 400_000, hard: 900_000}

// learnt holds the unknowns that earlier passes found the user to have given, and under which names.
type learnt struct {
	resolved map[origin]float64
	taken    map[string]bool
}

// machine is one pass over a program.
type machine struct {
	Options
	*shapes
	journal
	heap   heap
	limits limits
	run    *counts.Run
	// guess is the value of every unknown size but those in resolved.
	guess int64
	*learnt
	unknowns []outside

	globals   map[*ast.Var]*object
	externals map[string]*object
	literals  map[*ast.Node]value
	members   map[*ast.Field]*ast.Node
	records   map[*ast.Function]*record
	turns     map[*ast.Node]int

	frame *frame
	// weight is how many times the real run comes to the point reached, and guesses what that rests on.
	weight  float64
	guesses counts.Guesses
	// work sums weighted steps. budget is the steps that a loop may take.
	work          float64
	steps, budget int
	// gaps, unless it is nil, collects the distances of comparisons.
	gaps *[]value
	// last is the last expression statement's value, and label the target of a goto.
	last  value
	label string
	// lettersTaken counts those of a group such as -abc that getopt has returned.
	lettersTaken int
	// stop is the first error path that a sure test led to.
	stop *ast.Node
	// lostCall is set if a function of the program may have been called unseen.
	ended, cutShort, lostCall bool
}

func (m *machine) startsAtMain() bool { return m.Entry.Name == "main" }

const (
	firstGuess = 64
	// plausibleIterations is the work of a run that is worth asking about.
	plausibleIterations = 1e9
	largestGuess        = 1e7
	maxResolvingPasses  = 3
)

// Run counts one run of a program.
func Run(options Options) *counts.Run {
	text, known := newShapes(), &learnt{map[origin]float64{}, map[string]bool{}}
	m := pass(options, text, known, firstGuess)
	for range maxResolvingPasses {
		if !m.resolve() {
			break
		}
		m = pass(options, text, known, firstGuess)
	}
	// The guess is scaled until the run is of a plausible length.
	power := 2.0
	for range 2 {
		done, guessed := m.iterations()
		guess := roundGuess(float64(m.guess) * math.Pow(plausibleIterations/done, 1/power))
		if !guessed || math.Abs(math.Log(guess/float64(m.guess))) < 0.5 {
			break
		}
		scaled := pass(options, text, known, int64(guess))
		now, _ := scaled.iterations()
		power = max(math.Log(now/done)/math.Log(guess/float64(m.guess)), 1)
		m = scaled
	}
	return m.result()
}

// roundGuess gives a power of two, since sizes that must divide one another then do.
func roundGuess(x float64) float64 {
	return math.Exp2(math.Round(math.Log2(min(max(x, firstGuess/2), largestGuess))))
}

func pass(options Options, text *shapes, known *learnt, guess int64) *machine {
	m := &machine{
		Options: options, shapes: text, learnt: known, guess: guess, limits: standardLimits, run: counts.New(options.Entry),
		globals: map[*ast.Var]*object{}, externals: map[string]*object{}, literals: map[*ast.Node]value{},
		members: map[*ast.Field]*ast.Node{}, records: map[*ast.Function]*record{}, turns: map[*ast.Node]int{},
	}
	entry := m.recordOf(m.Entry)
	m.frame, m.weight, m.budget = &frame{record: entry}, 1, m.limits.loop
	args := m.arguments()
	if !m.startsAtMain() {
		args = m.outsideArguments()
	}
	m.enter(entry, args)
	m.total(entry)
	return m
}

func (m *machine) outsideArguments() (args []value) {
	for i, param := range m.Entry.Params {
		p := place{value{object: m.newObject(0, input)}, param.Type, m.Entry.Def.Kids[i]}
		if param.Type.Aggregate() {
			args = append(args, p.value)
		} else {
			args = append(args, m.load(p))
		}
	}
	return args
}

// total scales each function's counts, from the calls that were followed to all of them.
func (m *machine) total(entry *record) {
	m.run.Sort(entry.Function)
	entry.Calls = 1
	// Recursive calls were counted along with the calls from outside that led to them.
	recursive, done := map[*counts.Function]float64{}, map[*counts.Function]bool{}
	for _, f := range m.run.Order {
		done[f] = true
		for _, s := range f.Sites {
			if done[s.Callee] {
				recursive[s.Callee] += s.Count
			}
		}
	}
	clear(done)
	for _, f := range m.run.Order {
		r := m.records[f.Function]
		done[f] = true
		scale := f.Calls / max(r.followed-recursive[f], min(f.Calls, r.followed), math.SmallestNonzeroFloat64)
		if r.followed == 0 {
			continue
		}
		f.Calls = max(f.Calls, scale*r.followed)
		f.ReturnedBytes, f.RefaultedBytes = f.ReturnedBytes*scale, f.RefaultedBytes*scale
		for _, l := range r.loops {
			l.Entries, l.Iterations = l.Entries*scale, l.Iterations*scale
		}
		for _, s := range f.Sites {
			s.Count *= scale
			if s.Callee != nil && !done[s.Callee] {
				s.Callee.Calls += s.Count
				s.Callee.Guesses |= f.Guesses
			}
		}
	}
}

// resolve finds the unknowns that went by a name which the user gave, and reports whether there were any.
func (m *machine) resolve() (found bool) {
	for _, u := range m.unknowns {
		for _, name := range u.names {
			for _, layer := range [...]map[string]float64{m.Config, m.Set} {
				if x, given := layer[name]; given {
					m.resolved[u.origin], found = x, true
					m.taken[name] = true
				}
			}
		}
	}
	return found
}

// iterations sums those of all loops, and reports whether any rests on an unknown size.
func (m *machine) iterations() (total float64, guessed bool) {
	for _, f := range m.run.Order {
		for _, l := range m.records[f.Function].loops {
			total += l.Iterations
			guessed = guessed || l.Guesses&^counts.OnData != 0
		}
	}
	return max(total, 1), guessed
}

func (m *machine) result() *counts.Run {
	run := m.run
	run.Guess, run.Taken = float64(m.guess), m.taken
	for _, u := range m.unknowns {
		named := counts.Unknown{Span: u.span}
		if len(u.names) > 0 {
			named.Name = slices.MaxFunc(u.names, func(a, b string) int { return len(a) - len(b) })
		}
		run.Unknowns = append(run.Unknowns, named)
	}
	maps.DeleteFunc(run.Functions, func(_ ast.Symbol, f *counts.Function) bool { return f.Calls == 0 })
	run.Order = slices.DeleteFunc(run.Order, func(f *counts.Function) bool { return f.Calls == 0 })
	run.Partial = m.cutShort || m.lostCall
	if m.cutShort {
		run.Notes = append(run.Notes, "the program is too large to follow to its end, so later calls are not counted: a profile would count them")
	}
	if m.stop != nil && len(m.Args) > 0 {
		run.Notes = append(run.Notes, fmt.Sprintf("with these arguments the run seems to stop at %s:%d; it is taken to go on", m.stop.Span.File(), m.stop.Line()))
	}
	return run
}
