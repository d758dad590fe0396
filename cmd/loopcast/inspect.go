package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/graph"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

type inspected struct {
	Loops    []inspect.Loop   `json:"loops"`
	Faults   []inspect.Fault  `json:"faults,omitempty"`
	Warnings []parser.Warning `json:"warnings"`
	Unread   []parser.Warning `json:"unread"`
}

func inspectCommand() *cobra.Command {
	p := &project{}
	cmd := &cobra.Command{
		Use:   "inspect PATH...",
		Short: "Show each loop's counts, dependences and assumptions",
		Example: `  loopcast inspect kernel.c --set n=100
  loopcast inspect src -I include --format json`,
		Args: cobra.MinimumNArgs(1), RunE: action(p.inspectAll),
	}
	p.register(cmd, "table", "json")
	p.registerRun(cmd)
	return cmd
}

// threadCount is the size of a parallel region on the first device.
func (p *project) threadCount() (int, error) {
	predictor, err := p.loadPredictor()
	if err != nil {
		return 0, err
	}
	spec := predictor.DefaultDevices()[0]
	if len(p.devices) > 0 && p.devices[0] != "all" {
		spec = p.devices[0]
	}
	d, err := predictor.Device(spec)
	if err != nil {
		return 0, err
	}
	return cmp.Or(p.threads, opaque.Open(d).Threads()), nil
}

func (p *project) inspect(source predict.Source) (inspected, error) {
	threads, deviceErr := p.threadCount()
	u, file, err := opaque.Open(source)()
	if err = cmp.Or(err, deviceErr); err != nil {
		return inspected{}, err
	}
	loops, unused, err := inspect.File(u, p.function, p.given(), threads)
	strays, strayErr := inspect.Strays(u, p.function)
	return inspected{loops, strays, append(file.Warnings(), unused...), file.UnreadLoops()}, cmp.Or(err, strayErr)
}

func (p *project) inspectAll(ctx context.Context, args []string) error {
	if err := p.load(args); err != nil {
		return err
	}
	predictor, err := p.loadPredictor()
	if err != nil {
		return err
	}
	results, err := eachLinked(ctx, p, predictor, args, p.inspect)
	if err != nil {
		return err
	}
	all := inspected{[]inspect.Loop{}, nil, []parser.Warning{}, []parser.Warning{}}
	keepSharedUnused(results, func(r *inspected) (*[]parser.Warning, bool) { return &r.Warnings, len(r.Loops) > 0 })
	for _, r := range results {
		all = inspected{append(all.Loops, r.Loops...), append(all.Faults, r.Faults...), append(all.Warnings, r.Warnings...), append(all.Unread, r.Unread...)}
	}
	if p.warn(all.Warnings, all.Unread); len(all.Loops) == 0 && len(results) > 0 {
		say("%s: warning: has no loop that could be read", shownName(args[0]))
		p.failed = p.failed || p.strict
	}
	return p.finish(p.show(all, func(t *report.Terminal) { t.Loops(all.Loops, all.Faults) }))
}

func graphCommand() *cobra.Command {
	p, paper := &project{}, false
	cmd := &cobra.Command{
		Use:   "graph FILE",
		Short: "Write a function's weighted graph",
		Long:  "Write a function's weighted syntax-and-flow graph. The svg format needs Graphviz's dot.",
		Example: `  loopcast graph kernel.c --set n=100 --format json
  loopcast graph kernel.c --format svg -o kernel.svg`,
		Args: cobra.ExactArgs(1), RunE: action(func(ctx context.Context, args []string) error { return p.graph(ctx, args, paper) }),
	}
	p.register(cmd, "dot", "json", "svg")
	cmd.Flags().BoolVar(&paper, "paper", false, "keep only the paper's eight edge types")
	return cmd
}

func (p *project) graph(ctx context.Context, args []string, paper bool) error {
	if err := p.load(args); err != nil {
		return err
	}
	threads, deviceErr := p.threadCount()
	source, err := p.source(args[0])
	if err = cmp.Or(err, deviceErr); err != nil {
		return err
	}
	file, err := parser.Parse(source.Path, source.Text, parser.Options{Flags: source.Flags})
	if err != nil {
		return err
	}
	p.warn(file.Warnings(), file.UnreadLoops())
	g, err := graph.Build(file, graph.Options{Function: p.function, Set: p.set, Defaults: p.config.Sizes, Threads: threads, Paper: paper})
	if err != nil {
		return err
	}
	fn, _ := unit.New(opaque.Open(file), nest.Settings{}).Named(g.Function) // the graph is of it
	p.warn(unit.Unused([]*unit.Function{fn}, p.set, func() []string { return g.Assumptions }), nil)
	if p.format == "json" {
		return p.finish(p.json(g))
	}
	var dot bytes.Buffer
	if err := g.WriteDOT(&dot); err != nil || p.format == "dot" {
		return p.finish(cmp.Or(err, p.write(dot.Bytes())))
	}
	graphviz := exec.CommandContext(ctx, "dot", "-Tsvg")
	graphviz.Stdin, graphviz.Stderr = &dot, os.Stderr
	svg, err := graphviz.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("svg needs Graphviz's dot, which is not installed: use --format dot")
	} else if err != nil {
		return fmt.Errorf("dot failed: %w", err)
	}
	return p.finish(p.write(svg))
}
