// Package kernel is the one path from source, sizes and a device to work, cost
// terms and network inputs. Generating, training and predicting all go through it.
package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/estimate/paragraph"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Subject is code to be timed, at any sizes: one call of a function, or one run
// of a region. It is safe for concurrent use.
type Subject struct {
	Function *unit.Function
	// compiled is the code as a compiler would shape it, and plain as it is written, for ports.
	compiled, plain *view
	// firstLoop is the index, in the function's program, of plain's first loop.
	firstLoop int
}

// view is one program of a subject, with what is made from it on demand.
type view struct {
	analysis func() *loops.Analysis
	// graph is of the syntax, and values of what it computes.
	graph, values func() *paragraph.Graph
	// topologies holds the graph as each Encoder numbers it.
	topologies sync.Map
}

// maxGraphNodes bounds the network's work on a huge function. Its loops are all still costed.
const maxGraphNodes = 1500

func newView(roots []*ast.Node, build func() *loops.Analysis) *view {
	v := &view{analysis: sync.OnceValue(build)}
	v.graph = sync.OnceValue(func() *paragraph.Graph {
		return paragraph.Build(roots, v.analysis().Program, paragraph.Options{Compact: true, MaxNodes: maxGraphNodes})
	})
	v.values = sync.OnceValue(func() *paragraph.Graph { return paragraph.BuildValues(v.analysis().Program, maxGraphNodes) })
	return v
}

func Whole(fn *unit.Function, overridden map[string]bool) *Subject { return Own(fn, overridden, nil) }

// Own is Whole, less the calls that are priced apart.
func Own(fn *unit.Function, overridden map[string]bool, summarised func(call *ast.Node) bool) *Subject {
	roots := []*ast.Node{fn.Def}
	return &Subject{
		Function: fn, firstLoop: 1,
		compiled: newView(roots, func() *loops.Analysis {
			return loops.Analyse(fn.Build(flow.Options{Unroll: true, Overridden: overridden, Summarised: summarised}))
		}),
		plain: newView(roots, func() *loops.Analysis { return fn.Counted(overridden) }),
	}
}

// Program is the code as a compiler would shape it. Its loops are those of the subject's work.
func (s *Subject) Program() *flow.Program { return s.compiled.analysis().Program }

// Region is one run of a region's statements, or of a variant's.
func Region(fn *unit.Function, site *schedule.Region, statements []*ast.Node, overridden map[string]bool) *Subject {
	part := func(statements []*ast.Node, unroll bool) *view {
		return newView(statements, func() *loops.Analysis {
			whole := fn.ProgramWith(overridden)
			return loops.Analyse(whole.Part(whole.Loops[site.Loops[0].Index], statements, flow.Options{Unroll: unroll, Overridden: overridden}))
		})
	}
	return &Subject{Function: fn, firstLoop: site.Loops[0].Index, compiled: part(statements, true), plain: part(site.Statements, false)}
}

// Sized is a subject at given sizes. It is safe for concurrent use.
type Sized struct {
	*Subject
	Binding *loops.Binding
	// given is what the binding was made from.
	given unit.Given

	profiles [2]func() *loops.Profile // compiled, then plain
}

// At binds the subject's sizes.
func (s *Subject) At(given unit.Given, threads int) *Sized {
	b := s.Function.Bind(s.compiled.analysis(), given)
	b.Threads = threads
	return s.bound(b, given)
}

// Like gives the subject the sizes of another variant of the same code.
func (s *Subject) Like(other *Sized) *Sized { return s.bound(other.Binding, other.given) }

// WithDefault is the same with another value for the sizes that nothing gives.
func (z *Sized) WithDefault(size float64) *Sized {
	b := *z.Binding
	b.Default = size
	return z.bound(&b, z.given)
}

func (s *Subject) bound(b *loops.Binding, given unit.Given) *Sized {
	z := &Sized{Subject: s, Binding: b, given: given}
	z.profiles[0] = sync.OnceValue(func() *loops.Profile { return s.compiled.analysis().Profile(b) })
	z.profiles[1] = sync.OnceValue(func() *loops.Profile {
		profile, whole := s.plain.analysis().Profile(b), s.Function.Program()
		for i := 1; i < len(profile.Loops) && s.firstLoop+i-1 < len(whole.Loops); i++ {
			if v := s.Function.Deps().Verdict(whole.Loops[s.firstLoop+i-1]); v.Independent && len(v.Reductions)+len(v.Updates) > 0 {
				profile.Loops[i].Independence = cost.Reducing
			} else if v.Independent {
				profile.Loops[i].Independence = cost.Independent
			}
		}
		// Ported devices have no 64-bit reals.
		profile.Work = profile.Narrowed(4)
		return profile
	})
	return z
}

// CountsThreads reports whether the code's work depends on omp_get_num_threads.
func (s *Subject) CountsThreads() bool { return s.compiled.analysis().Used[flow.ThreadCount] }

// Sizes lists the sizes on which the counts depend, with their sources.
func (z *Sized) Sizes() []unit.Size {
	return z.Function.Describe(z.compiled.analysis(), z.Binding, z.given)
}

// DefaultSizes names the sizes that nothing gave.
func (z *Sized) DefaultSizes() (names []string) {
	for _, size := range z.Sizes() {
		if size.Guessed() {
			names = append(names, size.Name)
		}
	}
	return names
}

// Guessed reports whether any of the trips rest on nothing.
func (z *Sized) Guessed() bool {
	return len(z.DefaultSizes()) > 0 || slices.ContainsFunc(z.Work().Loops, func(l cost.Loop) bool { return l.Guessed && l.Iterations > 0 })
}

// Mapped lists the copies that a variant of a region makes.
func Mapped(fn *unit.Function, site *schedule.Region, statements []*ast.Node, given unit.Given) []cost.Transfer {
	return Region(fn, site, statements, fn.Overridden(fn.Merge(given))).At(given, 1).Work().Transfers
}

// Caveats lists what the time leaves out or guesses because the code could not be followed.
func (z *Sized) Caveats() (caveats []string) {
	program := z.compiled.analysis()
	if program.Irregular != "" {
		caveats = append(caveats, program.Irregular+", so the counts may be wrong")
	}
	for _, call := range program.Calls {
		caveat := fmt.Sprintf("the time of %s is not known, and is taken to be small", call.Node.Text)
		if call.Node.Kind == ast.Unread {
			caveat = fmt.Sprintf("line %d could not be parsed, and is not counted", call.Line())
		} else if libc.Priced(call.Node.Text) {
			caveat = call.Node.Text + " is priced by its sizes, as a tuned library would run it"
		} else if call.Hazard == "" || call.Node.Kind != ast.Call {
			continue
		}
		if !slices.Contains(caveats, caveat) && len(caveats) < maxCaveats {
			caveats = append(caveats, caveat)
		}
	}
	return caveats
}

const maxCaveats = 5

// Work is what the code does when a compiler builds it as it stands.
func (z *Sized) Work() *loops.Profile { return z.profiles[0]() }

// Case is sized code on a device.
type Case struct {
	Profile *loops.Profile
	// Work is the profile's, at the run's precision.
	Work    *cost.Work
	Machine *cost.Machine
	Run     cost.Run
	Bill    *cost.Bill
	view    *view
}

// On prices the code on a device.
func (z *Sized) On(m *cost.Machine, run cost.Run) *Case {
	c := &Case{Machine: m, Run: run, view: z.compiled}
	if m.Class.Ported() {
		c.Profile, c.view = z.profiles[1](), z.plain
	} else {
		c.Profile = z.profiles[0]()
	}
	c.Work = c.Profile.Work
	if run.Precision > 0 {
		c.Work = c.Work.Narrowed(run.Precision)
	}
	c.Bill = m.Bill(c.Work, run)
	return c
}

// WithoutDirectives is the code as a build without OpenMP runs it.
func (z *Sized) WithoutDirectives() *Sized {
	serial := *z
	serial.profiles[0] = sync.OnceValue(func() *loops.Profile {
		profile := *z.Work()
		profile.Work = profile.Work.WithoutDirectives()
		profile.Assumptions = append(slices.Clone(profile.Assumptions), "the build lacks -fopenmp, so the directives do nothing")
		return &profile
	})
	return &serial
}

// Basic is the case on one chip and at the precision written, which is what the network is trained on.
func (c *Case) Basic() *Case {
	if c.Machine.Chips() == 1 && c.Run.Precision == 0 {
		return c
	}
	basic, one := *c, *c.Machine
	one.Shape, basic.Run.Precision = nil, 0
	basic.Machine, basic.Work = &one, c.Profile.Work
	basic.Bill = one.Bill(basic.Work, basic.Run)
	return &basic
}

// Uncrowded lists the case with as many threads as its CPU has cores, and as it can run at once, if it asks for more than that.
func (c *Case) Uncrowded() (cases []*Case) {
	m := c.Machine
	most := m.Cores * m.ThreadsPerCore
	crowds := func(f cost.Fork) bool { return cmp.Or(f.Threads, float64(c.Run.Threads)) > most }
	if m.Class != cost.CPU || !slices.ContainsFunc(c.Work.Forks, crowds) {
		return nil
	}
	for _, limit := range slices.Compact([]float64{m.Cores, most}) {
		fewer := *c
		fewer.Work, fewer.Run.Threads = c.Work.WithThreadsUpTo(limit), min(c.Run.Threads, int(limit))
		fewer.Bill = m.Bill(fewer.Work, fewer.Run)
		cases = append(cases, &fewer)
	}
	return cases
}
