package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

type adviseFlags struct {
	project
	benchFlags
	top               int
	rewrite, verify   bool
	build, runCommand string
}

// advised is one file's advice, with its loops if the format shows them.
type advised struct {
	*predict.Advice
	source predict.Source
	loops  []inspect.Loop
}

const defaultTop = 6

func adviseCommand() *cobra.Command {
	f := &adviseFlags{top: -1}
	cmd := &cobra.Command{
		Use:   "advise PATH...",
		Short: "Rank changes and devices for every loop nest",
		Long: `Read some C or C++ files or folders as one program, say where the time of its run goes, and
rank the safe changes and the devices for every loop nest. "-" is standard input.
A patch holds the best changes that clear --min-speedup and --min-time. It offloads
only to a GPU that --device or the settings name. "--device all" ranks every built-in device.`,
		Example: `  loopcast advise kernel.c --set n=4096
  loopcast advise src -p build --device epyc-9654 --device mi300x
  loopcast advise src --args "-n 4096 input.dat" --profile counts
  loopcast advise kernel.c --format patch | git apply
  loopcast advise kernel.c --format html -o advice.html`,
		Args: cobra.MinimumNArgs(1), RunE: action(f.run),
	}
	f.project.register(cmd, "table", "json", "patch", "html", "gcc")
	f.registerRun(cmd)
	f.registerPrecision(cmd)
	f.registerObjective(cmd)
	f.registerPolicy(cmd)
	f.benchFlags.register(cmd)
	countFlag(cmd, &f.top, "top", 0, fmt.Sprintf("list every region, with this many options; 0 for all (default %d, or all in JSON)", defaultTop))
	cmd.Flags().BoolVar(&f.rewrite, "write", false, "apply the patch to the files")
	cmd.Flags().BoolVar(&f.verify, "verify", false, "build and time the top options on this machine, and choose by those times")
	cmd.Flags().StringVar(&f.build, "build", "", "with --verify and --run, the `command` that builds a copy of the project")
	cmd.Flags().StringVar(&f.runCommand, "run", "", "the `command` that runs it: a change is kept if the output is the same and the time less")
	return cmd
}

func (f *adviseFlags) run(ctx context.Context, args []string) error {
	if f.rewrite && slices.Contains(args, "-") {
		return usagef("--write needs files, not standard input")
	} else if (f.build == "") != (f.runCommand == "") || f.build != "" && (!f.verify || slices.Contains(args, "-")) {
		return usagef("--build and --run need each other, --verify, and files")
	} else if err := f.load(args); err != nil {
		return err
	}
	policy, err := f.policy(f.loadPredictor)
	if err != nil {
		return err
	}
	results, err := f.advise(ctx, args)
	if err != nil {
		return err
	}
	all := &report.Advice{Policy: policy, Top: max(f.top, 0), Energy: f.objective == "energy"}
	all.Brief, all.Partial = f.top < 0 && f.function == "" && (!f.verify || f.build != ""), f.function != ""
	if f.top < 0 && f.format != "json" {
		all.Top = defaultTop
	}
	keepSharedUnused(results, func(r *advised) (*[]parser.Warning, bool) { return &r.Warnings, len(r.Regions) > 0 })
	for _, r := range results {
		f.warn(r.Warnings, r.UnreadLoops)
		for i, region := range r.Regions {
			r.Regions[i] = region.Under(policy)
		}
		if all.Files = append(all.Files, r.Advice); len(r.Regions) == 0 && len(results) == 1 {
			say("%s: warning: has no loop that could be read", r.Path())
			f.failed = f.failed || f.strict
		}
	}
	if f.build != "" {
		kept, err := f.rehearse(ctx, all)
		if err != nil {
			return err
		}
		all.Keep(kept)
	} else if f.verify {
		if all.Verified, err = f.verifyAll(ctx, results, policy); err != nil {
			return err
		}
	}
	var patches []patch
	if f.rewrite || f.format == "patch" {
		patches = f.patches(all)
	}
	if err := f.print(all, results, patches); err != nil {
		return err
	}
	if f.rewrite || f.format == "patch" {
		f.apply(all, patches)
	}
	if !f.failed && f.gated(all) {
		return gateClosed
	}
	return f.finish(nil)
}

func (f *adviseFlags) advise(ctx context.Context, args []string) ([]advised, error) {
	predictor, err := f.loadPredictor()
	if err != nil {
		return nil, err
	}
	options := f.adviseOptions()
	options.Curves, options.RunnersUp = f.format == "html", f.verify && f.build == ""
	return eachLinked(ctx, &f.project, predictor, args, func(source predict.Source) (r advised, err error) {
		if r.Advice, err = predictor.Advise(ctx, source, options); err == nil && f.format == "html" {
			var found inspected
			found, err = f.inspect(source)
			r.loops = found.Loops
		}
		r.source = source
		return r, err
	})
}

func (f *adviseFlags) print(all *report.Advice, results []advised, patches []patch) error {
	switch f.format {
	case "gcc":
		return f.write(all.GCC())
	case "patch":
		return f.write(diffOf(patches))
	case "html":
		page, err := all.Page(f.pageFacts(results))
		if err != nil {
			return err
		}
		return f.write(page)
	}
	return f.show(all.Document(), func(t *report.Terminal) { t.Advice(all) })
}

func (f *adviseFlags) pageFacts(results []advised) report.PageFacts {
	facts := report.PageFacts{Roofs: map[string]report.Roof{}}
	for _, r := range results {
		facts.Loops = append(facts.Loops, r.loops)
	}
	for _, spec := range slices.Concat(accelerators.Names(), f.devices) {
		// The devices have been checked, so only "all" fails to load.
		for d, err := accelerators.Load(spec); err == nil && d != nil; d = d.Host() {
			m := opaque.Open(d)
			facts.Roofs[m.Name] = report.Roof{FP32: m.FP32 * m.Chips(), FP64: m.FP64 * m.Chips()}
		}
	}
	return facts
}

func (f *adviseFlags) gated(all *report.Advice) bool {
	return slices.Contains(f.failOn, "advice") && len(all.Choices()) > 0 || slices.ContainsFunc(all.Files, func(file *predict.Advice) bool {
		inRegion := slices.ContainsFunc(file.Regions, func(r predict.Region) bool { return len(r.Faults) > 0 && !r.Ignored })
		return slices.Contains(f.failOn, "race") && (inRegion || len(file.Faults) > 0)
	})
}
