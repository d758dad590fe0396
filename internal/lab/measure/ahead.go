package measure

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/base/system"
)

// job is a kernel that is built, and waits to be timed.
type job struct {
	*candidate
	program string
	err     error
}

// builtAhead is how many files are built for each core before any is timed.
const builtAhead = 4

// build makes the drivers of some files on every core. Nothing is being timed meanwhile.
func (s *sitting) build(ctx context.Context, sources []Source) [][]job {
	jobs := make([][]job, len(sources))
	var group errgroup.Group
	group.SetLimit(system.CPUs())
	for i, source := range sources {
		group.Go(func() error {
			jobs[i] = s.buildFile(ctx, source, fmt.Sprint("kernel", i))
			return nil
		})
	}
	_ = group.Wait() // each job has its own error
	return jobs
}

func (s *sitting) buildFile(ctx context.Context, source Source, program string) (jobs []job) {
	functions, err := kernelsOf(source, s.Function)
	if err != nil {
		return []job{{err: err}}
	}
	for i, fn := range functions {
		j := job{program: fmt.Sprint(program, "-", i)}
		if j.candidate, j.err = s.prepare(source, fn, len(functions) > 1); j.err == nil && len(j.trials) > 0 {
			j.err = s.link(ctx, j.program, j.driver, source)
		}
		if j.err == nil && len(j.trials) > 0 && s.Reports {
			// A report holds for all sizes, so one row carries it.
			j.trials[0].rows[0].Loops, j.err = s.report(ctx, fn, source, j.stored.contents[j.stored.file], j.program)
		}
		if j.err != nil {
			j.err = skipped(fn, "", j.err)
		}
		jobs = append(jobs, j)
	}
	return jobs
}

func atSizes(set map[string]float64) string {
	if len(set) == 0 {
		return " at its own sizes"
	}
	return " at " + sizes.Format(set)
}
