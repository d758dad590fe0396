package predict

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

// Request asks for the time of one call of a function, or one run of a region.
type Request struct {
	Source
	// Function may be left out if the file has only one candidate, or Line is given.
	Function string
	Set      map[string]float64
	// Device is a name or a YAML file; the default is the first of DefaultDevices.
	Device string
	// Threads is for the CPU's parallel regions; the default is all of its cores.
	Threads int
	// Line, unless it is 0, picks the region that holds that line.
	Line int
	// Variant is a name from Advise, applied before scoring. An illegal one is an error that gives the reason.
	Variant string
	// Precision asks what "fp32", "bf16", "fp16" or "int8" would give.
	Precision string
}

// Score is the answer to a Request.
type Score struct {
	Prediction
	Function, Device string
	// Host names the CPU that the time is for, if Device is a GPU and the code offloads nothing.
	Host     string
	sized    *kernel.Sized
	file     *parser.File
	function *unit.Function
	set      map[string]float64
}

// Assumptions lists the sizes that were used, with their sources, and the counts that are estimates.
func (s *Score) Assumptions() []string { return assumptionsOf(s.sized) }

// DefaultSizes names the sizes that nothing gave.
func (s *Score) DefaultSizes() []string { return s.sized.DefaultSizes() }

// Guessed reports whether a size or count behind the time is a guess.
func (s *Score) Guessed() bool { return s.sized.Guessed() }

// Warnings lists what could not be read in the file, and the request's sizes that nothing uses.
func (s *Score) Warnings() []parser.Warning {
	return append(s.file.Warnings(), unit.Unused([]*unit.Function{s.function}, s.set, s.Assumptions)...)
}

// UnreadLoops lists the file's loops that could not be analysed.
func (s *Score) UnreadLoops() []parser.Warning { return s.file.UnreadLoops() }

func assumptionsOf(z *kernel.Sized) []string {
	list := []string{}
	for _, size := range z.Sizes() {
		list = append(list, size.String())
	}
	return append(list, slices.Concat(z.Work().Assumptions, z.Caveats(), z.Work().Toolchain.Assumptions())...)
}

// Score predicts one time.
func (p *Predictor) Score(ctx context.Context, r Request) (score *Score, err error) {
	defer guard.File(r.Path, &err)
	run, err := newRun(r.Threads, r.Precision)
	err = cmp.Or(err, ctx.Err(), sizes.Check(r.Set))
	if err != nil {
		return nil, err
	}
	m, err := p.device(cmp.Or(r.Device, p.DefaultDevices()[0]))
	if err != nil {
		return nil, err
	}
	source, err := p.sources.get(r.Source)
	if err != nil {
		return nil, err
	}
	fn, err := source.function(r.Function, r.Line)
	if err != nil {
		return nil, err
	}
	if err := unit.CheckGiven([]*unit.Function{fn}, r.Set); err != nil {
		return nil, err
	}
	given := unit.Given{Set: r.Set, Config: p.options.Sizes}
	if r.linked != nil {
		given = fn.InRun(given)
	}
	given = fn.Fitting(given)
	subject := source.subject(fn, r.Line, r.Variant, fn.Overridden(fn.Merge(given)))
	if subject.err != nil {
		return nil, subject.err
	}
	score = &Score{Function: fn.Name, Device: m.Name, sized: subject.at(given, cmp.Or(r.Threads, m.Threads())), file: source.file}
	score.function, score.set = fn, maps.Clone(r.Set)
	// A variant comes with the flag that it needs.
	if fn.Unit.Toolchain.NoOpenMP && subject.variant == subject.asWritten && len(score.sized.Program().Constructs) > 0 {
		score.sized = subject.at(given, 1).WithoutDirectives()
	}
	if m.Class == cost.GPU && !score.sized.Work().UsesGPU() {
		m, score.Host = m.Host, m.Host.Name
	}
	score.Prediction, err = p.predict(score.sized.On(m, run))
	if err != nil {
		return nil, err
	}
	return score, nil
}

func (p *Predictor) price(sized *kernel.Sized, device string, threads int) (Prediction, *kernel.Case, error) {
	m, err := p.device(device)
	if err != nil {
		return Prediction{}, nil, err
	}
	if m.Class == cost.GPU && !sized.Work().UsesGPU() {
		m = m.Host
	}
	c := sized.On(m, cost.Run{Threads: threads})
	prediction, err := p.predict(c)
	return prediction, c, err
}

func covers(span ast.Span, line int) bool { return span.Line() <= line && line <= span.EndLine() }

func (s *parsed) function(name string, line int) (*unit.Function, error) {
	if name != "" || line == 0 {
		return s.unit.Choose(name)
	}
	for _, fn := range s.unit.WithLoops() {
		if covers(fn.Def.Span, line) {
			return fn, nil
		}
	}
	return nil, fmt.Errorf("%s:%d: no loop is there", s.unit.Source.Name, line)
}

type subjectKey struct {
	function, variant, overridden string
	line                          int
}

// cachedSubject is one function, region or variant, with the last few sizes that it was asked for.
type cachedSubject struct {
	once sync.Once
	// asWritten binds the sizes, so that every variant gets the same defaults.
	asWritten, variant *kernel.Subject
	err                error

	mutex  sync.Mutex
	recent []recentSize
}

type recentSize struct {
	set     map[string]float64
	threads int
	sized   *kernel.Sized
}

const (
	maxCachedSubjects = 128
	maxRecentSizes    = 4
)

func (s *parsed) subject(fn *unit.Function, line int, variant string, overridden map[string]bool) *cachedSubject {
	key := subjectKey{fn.Name, variant, unit.Key(overridden), line}
	s.mutex.Lock()
	c := s.subjects[key]
	if c == nil {
		c = new(cachedSubject)
		if len(s.subjects) == maxCachedSubjects {
			clear(s.subjects)
		}
		s.subjects[key] = c
	}
	s.mutex.Unlock()
	c.once.Do(func() { c.err = c.build(fn, line, variant, overridden) })
	return c
}

func (c *cachedSubject) build(fn *unit.Function, line int, variant string, overridden map[string]bool) (err error) {
	defer guard.File(fn.Unit.Source.Name, &err)
	var recipe schedule.Recipe
	if variant != "" && variant != portVariant {
		recipe, err = schedule.ParseRecipe(variant)
		if err != nil {
			return err
		}
	}
	if line == 0 {
		c.asWritten = kernel.Whole(fn, overridden)
		c.variant = c.asWritten
		if recipe == (schedule.Recipe{}) {
			return nil
		}
		applied, err := kernel.Apply(fn, recipe, true)
		if err == nil {
			c.variant = kernel.Whole(applied.Function(fn), overridden)
		}
		return err
	}
	sites := fn.Regions(true)
	if recipe.Fuse {
		sites = append(schedule.Fusable(sites), sites...)
	}
	at := slices.IndexFunc(sites, func(s *schedule.Region) bool { return covers(s.Span(), line) })
	if at < 0 {
		return fmt.Errorf("%s:%d: no loop of %s is there", fn.Unit.Source.Name, line, fn.Name)
	}
	v, err := emit.Apply(sites[at], recipe)
	if err != nil {
		return fmt.Errorf("%s cannot be applied: %w", recipe, err)
	}
	c.asWritten = kernel.Region(fn, sites[at], sites[at].Statements, overridden)
	c.variant = c.asWritten
	if !v.Same {
		c.variant = kernel.Region(fn, sites[at], v.Statements, overridden)
	}
	return nil
}

// at shares the analysis between the devices and thread counts of one size.
func (c *cachedSubject) at(given unit.Given, threads int) *kernel.Sized {
	if !c.variant.CountsThreads() {
		threads = 0
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, r := range c.recent {
		if r.threads == threads && maps.Equal(r.set, given.Set) {
			return r.sized
		}
	}
	given.Set = maps.Clone(given.Set)
	sized := c.variant.Like(c.asWritten.At(given, threads))
	c.recent = append(c.recent[max(len(c.recent)+1-maxRecentSizes, 0):len(c.recent):len(c.recent)], recentSize{given.Set, threads, sized})
	return sized
}
