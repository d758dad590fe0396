package main

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/project/config"
	"github.com/loopcast/loopcast/internal/project/review"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

type reviewFlags struct {
	project
	base, head, diff string
}

func reviewCommand() *cobra.Command {
	f := &reviewFlags{}
	cmd := &cobra.Command{
		Use:   "review (--base REF | --diff FILE)",
		Short: "Report advice, slowdowns and races for the loops that a change touches",
		Long: `Look at the loop nests that a change touches, and report faster variants, predicted
slowdowns, and races or wrong maps in new directives.

Nothing in the repository is run, and nothing outside it is read, but for what this command line names.`,
		Example: `  loopcast review --base origin/main
  loopcast review --base origin/main --format sarif -o loopcast.sarif --fail-on race
  git diff HEAD~1 | loopcast review --diff - --format markdown`,
		Args: cobra.NoArgs, RunE: action(f.run),
	}
	f.register(cmd, "markdown", "table", "json", "sarif", "rdjsonl", "github", "gitlab", "patch")
	f.registerRun(cmd)
	f.registerPolicy(cmd)
	cmd.Flags().StringVar(&f.base, "base", "", "compare the working tree with the merge base of this `ref` and HEAD")
	cmd.Flags().StringVar(&f.diff, "diff", "", "a unified diff `file` that the working tree already has applied")
	cmd.Flags().StringVar(&f.head, "head", "", "the pull request's own `ref`, for a checkout in which the host has merged it into its target")
	cmd.MarkFlagsMutuallyExclusive("head", "diff")
	cmd.MarkFlagsOneRequired("base", "diff")
	cmd.MarkFlagsMutuallyExclusive("base", "diff")
	return cmd
}

// trusted lists the files and folders that the command line names.
func (f *reviewFlags) trusted() []string {
	paths := slices.Concat([]string{f.configPath, f.model, f.database}, splitLists(f.devices))
	flags, _ := files.PreprocessorFlags(f.flags) // each has its value
	for _, flag := range flags {
		if flag.Name == "-I" {
			paths = append(paths, flag.Value)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

const maxDiffBytes = 256 << 20

func (f *reviewFlags) change(ctx context.Context, sandbox *review.Sandbox) (*review.Change, error) {
	if f.diff == "" {
		return review.Since(ctx, sandbox, f.base)
	}
	input, err := files.Open(f.diff)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	label := shownName(f.diff)
	text, err := files.ReadAll(label, files.Text(input), maxDiffBytes)
	if err != nil {
		return nil, err
	}
	return review.FromDiff(ctx, sandbox, label, text)
}

func (f *reviewFlags) run(ctx context.Context, _ []string) error {
	root, err := review.Root(ctx)
	if err != nil && f.diff == "" {
		return err
	}
	sandbox := review.NewSandbox(cmp.Or(root, "."), f.trusted())
	if err := cmp.Or(sandbox.CheckNamed(f.diff), sandbox.CheckNamed(f.path)); err != nil {
		return err
	}
	merge, err := f.merge(ctx, sandbox)
	if err != nil {
		return err
	}
	change, err := f.change(ctx, sandbox)
	if err != nil {
		return err
	}
	collectLess()
	given := f.project
	found, err := reviewUnder(ctx, &f.project, change)
	if err != nil {
		return err
	}
	closed := found.Has(f.failOn)
	if earlier := change.UnderEarlierSettings(); earlier != nil {
		failOn, err := addEarlierReview(ctx, given, earlier, found)
		if err != nil {
			return err
		}
		closed = found.Has(f.failOn) || found.Has(failOn)
	}
	// Code scanning files its results under the merge commit.
	if merge != nil && f.format != "sarif" {
		merge.Renumber(ctx, sandbox, found)
	}
	for _, warning := range found.Warnings {
		say("warning: %s", warning)
	}
	for _, problem := range found.Problems {
		say("loopcast: %s", problem)
	}
	if err := f.print(found); err != nil {
		return err
	} else if closed {
		return gateClosed
	}
	f.failed = len(found.Problems) > 0 || f.strict && len(found.Warnings)+len(found.Unread) > 0
	return f.finish(nil)
}

// merge is nil unless the checkout merges --head into its target, which then is the base.
func (f *reviewFlags) merge(ctx context.Context, sandbox *review.Sandbox) (*review.Merge, error) {
	if f.head == "" {
		return nil, nil
	}
	merge, err := review.MergeOf(ctx, sandbox.Root, f.head)
	if merge != nil {
		f.base = merge.Base
	}
	return merge, err
}

// reviewUnder loads into p the settings that a change gives, and reviews it with them.
func reviewUnder(ctx context.Context, p *project, change *review.Change) (*report.Review, error) {
	if p.configPath == "" && !p.noConfig {
		p.configPath = config.FindAmong(files.Real("."), change.HasSetting)
		// Outside a repository, the search may have gone above the root.
		_, inside := files.Within(change.Root, p.configPath)
		p.noConfig = p.configPath == "" || !inside
	}
	if err := p.loadWith(change.ReadSetting); err != nil {
		return nil, change.Publishable(err)
	}
	if p.failOn == nil {
		p.failOn = p.config.FailOn
	}
	policy, err := p.policy(sync.OnceValues(func() (*predict.Predictor, error) {
		return predict.Load(predict.Options{Model: p.model, ReadFile: change.ReadSmallSetting})
	}))
	if err != nil {
		return nil, change.Publishable(err)
	}
	// The settings are the change's to write, and a profile is read outside the sandbox.
	link := p.linkOptions()
	link.Profile = p.run.Profile
	bar := newFileProgress("reviewing")
	defer bar.close()
	found, err := change.Review(ctx, review.Options{
		Predict:   p.predictOptions(),
		Advise:    p.adviseOptions(),
		Link:      link,
		Policy:    policy,
		WithFlags: p.withFlags,
		Covers:    p.config.Covers,
		Working:   bar.start,
	})
	if err != nil && ctx.Err() == nil {
		return nil, change.Publishable(err)
	}
	return found, err
}

// addEarlierReview adds what the base's settings find, so that a change cannot narrow its own review. It returns their gate.
func addEarlierReview(ctx context.Context, given project, change *review.Change, found *report.Review) ([]string, error) {
	p := given
	more, err := reviewUnder(ctx, &p, change)
	if err != nil && ctx.Err() == nil {
		// The change may be the one that mends them.
		found.Warnings = append(found.Warnings, "the base's settings cannot be used, so the defaults stand in for them: "+err.Error())
		failOn := p.failOn
		p = given
		p.noConfig, p.failOn = true, failOn
		more, err = reviewUnder(ctx, &p, change)
	}
	if err != nil {
		return nil, err
	}
	more.Warnings, more.Problems, more.Unsized = nil, nil, nil
	found.Add(more)
	found.Sort()
	return p.failOn, nil
}

func (f *reviewFlags) print(found *report.Review) error {
	switch f.format {
	case "markdown":
		return f.write(found.Markdown())
	case "sarif":
		return f.json(found.SARIF(versionText()))
	case "gitlab":
		return f.json(found.GitLab())
	case "github":
		return f.write(found.GitHub())
	case "patch":
		return f.write(found.Patch())
	case "rdjsonl":
		lines, err := found.RDJSONL()
		if err != nil {
			return err
		}
		return f.write(lines)
	}
	return f.show(found, func(t *report.Terminal) { t.Review(found) })
}
