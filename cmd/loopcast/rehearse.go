package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/lab/measure"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

// rehearse tries the changes one by one on a copy of the project, and returns those that keep its output and save time.
func (f *adviseFlags) rehearse(ctx context.Context, all *report.Advice) (kept []predict.Choice, err error) {
	changed := slices.DeleteFunc(slices.Clone(all.Files), func(file *predict.Advice) bool { return len(file.Own(all.Choices())) == 0 })
	if len(changed) == 0 {
		return nil, nil
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	top := files.Real(".")
	for _, file := range changed {
		top = files.Enclosing(top, files.Real(file.Path()))
	}
	project, err := measure.CopyProject(files.RepositoryTop(top), f.build, f.runCommand)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, project.Close()) }()
	original, err := baselineOf(ctx, project, changed)
	if err != nil {
		return nil, err
	}
	best := original
	for _, group := range together(all.Choices()) {
		trying := slices.Concat(kept, group)
		outcome, err := tryChoices(ctx, project, changed, trying)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err == nil {
			err = outcome.Matches(original)
		}
		c := group[0]
		switch {
		case err != nil:
			say("%s:%d: %s is dropped: %v", c.Region.File, c.Region.Line, c.Option.Variant, err)
		case !outcome.Beats(best):
			say("%s:%d: %s is dropped: the run takes %s with it, which is not clearly less than %s",
				c.Region.File, c.Region.Line, c.Option.Variant, report.Seconds(outcome.Fastest), report.Seconds(best.Fastest))
		default:
			say("%s:%d: %s is kept: the output is the same, and the run goes from %s to %s",
				c.Region.File, c.Region.Line, c.Option.Variant, report.Seconds(best.Fastest), report.Seconds(outcome.Fastest))
			kept, best = trying, outcome
		}
	}
	return kept, nil
}

// baselineOf runs the project as it is, and makes sure that a wrong change to any of some files could show.
func baselineOf(ctx context.Context, project *measure.Project, changed []*predict.Advice) (*measure.Outcome, error) {
	for _, file := range changed {
		if err := project.CheckBuilds(ctx, file.Path(), file.Text()); err != nil {
			return nil, err
		}
	}
	original, err := project.Try(ctx)
	if err != nil {
		return nil, err
	}
	steady, unsteady := original.Steady()
	if steady == 0 {
		return nil, fmt.Errorf("%q prints no line that is the same each time, so a change cannot be checked: have it print its results", project.Run)
	}
	say("The run takes %s on a copy of the tree. Lines of its output that are compared: %d; that vary from run to run, and are not: %d.",
		report.Seconds(original.Fastest), steady, unsteady)
	return original, nil
}

func tryChoices(ctx context.Context, project *measure.Project, changed []*predict.Advice, choices []predict.Choice) (*measure.Outcome, error) {
	for _, file := range changed {
		if err := project.Put(file.Path(), file.Apply(choices)); err != nil {
			return nil, err
		}
	}
	return project.Try(ctx)
}

// together groups the choices that stand or fall as one, those with the most time at stake first.
func together(choices []predict.Choice) (groups [][]predict.Choice) {
	var joint []predict.Choice
	for _, c := range choices {
		if c.Joint {
			joint = append(joint, c)
		} else {
			groups = append(groups, []predict.Choice{c})
		}
	}
	if joint != nil {
		groups = append(groups, joint)
	}
	atStake := func(c predict.Choice) float64 { return max(c.Region.Runs, 1) * c.From.Seconds }
	slices.SortStableFunc(groups, func(a, b []predict.Choice) int { return cmp.Compare(atStake(b[0]), atStake(a[0])) })
	return groups
}
