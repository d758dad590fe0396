package predict

import (
	"context"
	"runtime"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/coverage"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/timeline"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

// LinkOptions says how a program is run. The zero value starts it at main, with no arguments.
type LinkOptions struct {
	// Entry is the function that a run starts from.
	Entry string
	// Args is the command line, without the program's name.
	Args []string
	// Profile is a file or folder of counts from a real run, written by "gcov --json-format" or "llvm-cov export".
	Profile string
}

// Link reads some files as one program, and returns them in the same order for Advise, Score and Place.
// Those then follow calls and sizes across the files. A file that cannot be read is left out, and fails when it is asked about.
func (p *Predictor) Link(ctx context.Context, sources []Source, options LinkOptions) (linked []Source, err error) {
	defer guard.File("linking", &err)
	start := unit.Start{Entry: options.Entry, Args: slices.Clone(options.Args)}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	if options.Profile != "" {
		group.Go(func() (err error) {
			start.Profile, err = coverage.Load(options.Profile)
			return err
		})
	}
	linked = slices.Clone(sources)
	for i, source := range sources {
		group.Go(func() error {
			entry := p.sources.parseAnew(source)
			linked[i].linked = entry
			linked[i].analysed = opaque.Seal(func() (*unit.Unit, *parser.File, error) { return entry.unit, entry.file, entry.err })
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var read []*parsed
	var files []*ast.File
	for _, source := range linked {
		if source.linked.err == nil {
			read, files = append(read, source.linked), append(files, opaque.Open(source.linked.file))
		}
	}
	if len(files) == 0 {
		return linked, nil
	}
	program, err := unit.Link(files, p.sources.safety, start)
	if err != nil {
		return nil, err
	}
	for i, entry := range read {
		entry.unit = program.Units[i]
	}
	return linked, nil
}

// Headers lists the headers with loops that some C++ files include, for Advise. The files must be from one call of Link.
// A change to such a loop is written only if it suits every linked file, and every instance of a template.
func Headers(linked []Source) (headers []Source) {
	includers := map[*ast.File]*parsed{}
	var units []*unit.Unit
	for _, source := range linked {
		if entry := source.linked; entry != nil && entry.err == nil && entry.includers == nil {
			includers[entry.unit.File], units = entry, append(units, entry.unit)
		}
	}
	if len(units) == 0 {
		return nil
	}
	for _, u := range units[0].Whole.Headers(units) {
		// Its warnings are among those of the files that include it, so it has those of an empty file.
		entry := &parsed{unit: u, includers: includers, subjects: map[subjectKey]*cachedSubject{}}
		entry.file, entry.err = parser.Parse("", nil, parser.Options{})
		analysis := opaque.Seal(func() (*unit.Unit, *parser.File, error) { return entry.unit, entry.file, entry.err })
		headers = append(headers, Source{Path: u.Source.Name, Text: u.Source.Text, linked: entry, analysed: analysis})
	}
	return headers
}

// timelineKey is all that a run's time depends on. Its run stands for the program and its sizes.
type timelineKey struct {
	counts       *counts.Run
	host, device *cost.Machine
	run          cost.Run
}

type timelineCache = lru.Cache[timelineKey, func() (*timeline.Timeline, error)]

const maxCachedTimelines = 16

// timeline prices a run, once for all of its files.
func (a *adviser) timeline(run *counts.Run) (*timeline.Timeline, error) {
	if run == nil {
		return nil, nil
	}
	options := timeline.Options{Given: a.given(), Host: a.baseline, Run: a.run}
	if at := slices.IndexFunc(a.machines, isGPU); at >= 0 {
		options.Device = a.machines[at]
	}
	options.Refine = func(c *kernel.Case) (float64, error) {
		p, err := a.predict(c)
		return p.Seconds, err
	}
	price := sync.OnceValues(func() (*timeline.Timeline, error) { return timeline.New(a.source.unit.Whole, run, options) })
	if known, found, _ := a.timelines.PeekOrAdd(timelineKey{run, options.Host, options.Device, a.run}, price); found {
		return known()
	}
	return price()
}

func isGPU(m *cost.Machine) bool { return m.Class == cost.GPU }

func (a *adviser) given() unit.Given { return unit.Given{Set: a.Set, Config: a.options.Sizes} }

// givenFor is the sizes of a function: the user's, and those that it has in the program's run.
func (a *adviser) givenFor(fn *unit.Function) unit.Given { return fn.InRun(a.given()) }
