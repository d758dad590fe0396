package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/project/config"
	"github.com/loopcast/loopcast/internal/project/review"
	"github.com/loopcast/loopcast/internal/report"
)

type reviewFlags struct {
	project
	base, diff string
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
	f.registerPolicy(cmd)
	cmd.Flags().StringVar(&f.base, "base", "", "compare the working tree with the merge base of this `ref` and HEAD")
	cmd.Flags().StringVar(&f.diff, "diff", "", "a unified diff `file` that the working tree already has applied")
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
	for _, path := range []string{f.diff, f.path} {
		if err := sandbox.CheckNamed(path); err != nil {
			return err
		}
	}
	if f.configPath == "" {
		f.configPath = config.Find(files.Real("."))
		// Outside a repository, the search may have gone above the root.
		_, inside := files.Within(sandbox.Root, f.configPath)
		f.noConfig = f.noConfig || !inside
	}
	if err := f.loadWith(sandbox.Read); err != nil {
		return err
	}
	policy, policyErr := f.policy(accelerators.Loader{ReadFile: sandbox.ReadSource})
	change, err := f.change(ctx, sandbox)
	if err = cmp.Or(policyErr, err); err != nil {
		return err
	}
	collectLess()
	found, err := change.Review(ctx, review.Options{Predict: f.predictOptions(), Advise: f.adviseOptions(), Policy: policy, WithFlags: f.withFlags, Covers: f.config.Covers})
	if err != nil {
		return err
	}
	for _, warning := range found.Warnings {
		say("warning: %s", warning)
	}
	for _, problem := range found.Problems {
		say("loopcast: %s", problem)
	}
	if f.failOn == nil {
		f.failOn = f.config.FailOn
	}
	if err := f.print(found); err != nil {
		return err
	} else if found.Has(f.failOn) {
		return gateClosed
	}
	f.failed = len(found.Problems) > 0 || f.strict && len(found.Warnings) > 0
	return f.finish(nil)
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
		return f.write([]byte(found.Patch))
	case "rdjsonl":
		lines, err := found.RDJSONL()
		if err != nil {
			return err
		}
		return f.write(lines)
	}
	return f.show(found, func(t *report.Terminal) { t.Review(found) })
}
