// Package counts says how often each part of a program runs in one whole run of it.
package counts

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Run is a program's counts, from its source or from a profile. It is not changed once it is shared.
type Run struct {
	Entry *ast.Function
	// Order lists the functions that are called, callers first but for recursion.
	Order     []*Function
	Functions map[ast.Symbol]*Function
	Loops     map[*ast.LoopInfo]*Loop
	// Branches goes by the condition of an if or of a conditional expression.
	Branches map[*ast.Node]*Branch
	// Unknowns lists the sizes that nothing gave, each of which was taken to be Guess.
	Unknowns []Unknown
	Guess    float64
	// Taken holds the given names that the run made use of.
	Taken map[string]bool
	// Profiled is set if the counts are those of a real run.
	Profiled bool
	// Partial is set if some calls could not be counted.
	Partial bool
	// Notes says where the counts are less sure than they look.
	Notes []string
}

// Guesses has a bit for each of a run's Unknowns that a number rests on.
type Guesses uint64

// OnData marks a number that rests on the contents of arrays, or on unknowns past those that have a bit.
const OnData Guesses = 1 << 63

// Unknown is a size that comes from outside the program.
type Unknown struct {
	// Name is what --set knows it by, or "".
	Name string
	Span ast.Span
}

// Function is what one function does in the whole run.
type Function struct {
	*ast.Function
	Calls float64
	// Guesses holds what Calls rests on.
	Guesses Guesses
	Sites   []*Site
	// Sizes holds its variables and members in its heaviest call, and Extents the bytes of the blocks that its pointers lead into.
	Sizes   map[string]Size
	Extents map[string]float64
	// Before holds its variables as each of its outermost loops starts.
	Before map[*ast.LoopInfo]map[*ast.Var]Size
	// Varied is set if calls differ in their arguments, so that one may not find the last one's data in the cache.
	Varied bool
	// Operators counts those of its own text that a profiled run carries out.
	Operators float64
	// FreshBytes is the memory that it is the first to write.
	FreshBytes float64
	// ReturnedBytes counts those by which it shrinks the heap, and RefaultedBytes those that it must then touch anew.
	ReturnedBytes, RefaultedBytes float64
}

// Size is a variable's value.
type Size struct {
	Value   float64
	Guesses Guesses
}

// Site is the calls that one expression makes of one function.
type Site struct {
	Node *ast.Node
	// Callee is nil for a function that is neither in the program nor known from a library.
	Callee *Function
	Count  float64
}

// Loop is a loop's totals.
type Loop struct {
	Entries, Iterations float64
	Guesses             Guesses
}

// Trips is the mean for each entry.
func (l *Loop) Trips() float64 {
	if l.Entries == 0 {
		return 0
	}
	return l.Iterations / l.Entries
}

// Branch is how often a condition is tested, and holds.
type Branch struct {
	Tested, Held float64
	// Settled is set if every test was decided, and not given odds.
	Settled bool
}

// New makes a run in which nothing has happened.
func New(entry *ast.Function) *Run {
	return &Run{
		Entry: entry, Functions: map[ast.Symbol]*Function{}, Loops: map[*ast.LoopInfo]*Loop{},
		Branches: map[*ast.Node]*Branch{}, Taken: map[string]bool{},
	}
}

// Of finds a function's counts. It is nil if there is no run, or the run does not call it.
func (r *Run) Of(fn *ast.Function) *Function {
	if r == nil {
		return nil
	}
	return r.Functions[fn.Symbol()]
}

// Add finds a function's counts, or starts them.
func (r *Run) Add(fn *ast.Function) *Function {
	if r.Of(fn) == nil {
		r.Functions[fn.Symbol()] = &Function{Function: fn}
	}
	return r.Of(fn)
}

// Site finds the count of a call, or starts it.
func (f *Function) Site(node *ast.Node, callee *Function) *Site {
	for _, s := range f.Sites {
		if s.Node == node && s.Callee == callee {
			return s
		}
	}
	s := &Site{Node: node, Callee: callee}
	f.Sites = append(f.Sites, s)
	return s
}

// Sort fills in Order, starting from some functions.
func (r *Run) Sort(roots ...*Function) {
	r.Order = nil
	seen := map[*Function]bool{nil: true}
	var visit func(*Function)
	visit = func(f *Function) {
		if seen[f] {
			return
		}
		seen[f] = true
		for _, s := range slices.Backward(f.Sites) {
			visit(s.Callee)
		}
		r.Order = append(r.Order, f)
	}
	for _, root := range roots {
		visit(root)
	}
	slices.Reverse(r.Order)
}

// GuessesIn is what the trips of the loops in some code rest on.
func (r *Run) GuessesIn(code ...*ast.Node) (guesses Guesses) {
	for n := range ast.Within(code...) {
		if l := r.Loops[n.Loop]; l != nil {
			guesses |= l.Guesses
		}
	}
	return guesses
}

// GuessesBelow is what the trips of the loops that some of a function's text calls rest on.
func (r *Run) GuessesBelow(span ast.Span, f *Function) (guesses Guesses) {
	seen := map[*Function]bool{nil: true}
	var visit func(*Function)
	visit = func(f *Function) {
		if !seen[f] {
			seen[f] = true
			guesses |= r.GuessesIn(f.Def)
			for _, s := range f.Sites {
				visit(s.Callee)
			}
		}
	}
	for _, s := range f.Sites {
		if span.Contains(s.Node.Span) {
			visit(s.Callee)
		}
	}
	return guesses
}
