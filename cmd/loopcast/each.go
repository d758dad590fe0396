package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

// eachLinked is eachSource for the files that args name, read as one program.
func eachLinked[T any](ctx context.Context, p *project, predictor *predict.Predictor, args []string, job func(predict.Source) (T, error)) ([]T, error) {
	sources, err := p.link(ctx, predictor, p.sources(args))
	if err != nil {
		return nil, err
	}
	return eachSource(p, p.withHeaders(sources, args), job)
}

// eachSource does a job for each file, on every core, and returns the results in order.
// A file that fails is reported and left out. The error is badInput if that leaves none.
func eachSource[T any](p *project, sources []predict.Source, job func(predict.Source) (T, error)) ([]T, error) {
	results, errs := make([]T, len(sources)), make([]error, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	bar := newFileProgress("reading")
	for i, source := range sources {
		group.Go(func() error {
			defer bar.start(source.Path, len(sources))()
			results[i], errs[i] = job(source)
			return nil
		})
	}
	err := group.Wait()
	bar.close()
	if err != nil {
		return nil, err
	}
	var done []T
	for i, err := range errs {
		// Of several files, most will lack the function.
		if err == nil {
			done = append(done, results[i])
		} else if len(sources) == 1 || !errors.Is(err, unit.ErrNoFunction) {
			p.fail(err)
		}
	}
	if len(done) == 0 && !p.failed && slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
		return nil, fmt.Errorf("no file has a function %q", p.function)
	} else if len(done) == 0 && p.failed {
		return nil, badInput
	}
	return done, nil
}

// keepSharedUnused warns of an unused size once, and only if no file with loops uses it.
func keepSharedUnused[T any](results []T, warningsOf func(*T) (warnings *[]parser.Warning, hasLoops bool)) {
	withLoops, unusedIn := 0, map[string]int{}
	for i := range results {
		if warnings, hasLoops := warningsOf(&results[i]); hasLoops {
			withLoops++
			for _, w := range *warnings {
				unusedIn[unit.UnusedName(w)]++
			}
		}
	}
	for i := range results {
		warnings, _ := warningsOf(&results[i])
		*warnings = slices.DeleteFunc(*warnings, func(w parser.Warning) bool {
			name := unit.UnusedName(w)
			everywhere := unusedIn[name] == withLoops
			unusedIn[name] = -1
			return name != "" && !everywhere
		})
	}
}
