package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

// eachSource does a job for each file that args name, on every core, and returns the results in
// order. A file that fails is reported and left out. The error is badInput if that leaves none.
func eachSource[T any](p *project, args []string, job func(predict.Source) (T, error)) ([]T, error) {
	paths := p.expand(args)
	results, errs := make([]T, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	bar := newFileProgress("reading")
	for i, path := range paths {
		group.Go(func() error {
			defer bar.start(path, len(paths))()
			source, err := p.source(path)
			if errs[i] = err; err == nil {
				results[i], errs[i] = job(source)
			}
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
		} else if len(paths) == 1 || !errors.Is(err, unit.ErrNoFunction) {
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
