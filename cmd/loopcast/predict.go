package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

// openFirst loads the settings and the predictor, links some files, and picks the one with the function, or else the first.
func (p *project) openFirst(ctx context.Context, args []string) (*predict.Predictor, predict.Source, error) {
	if err := p.load(args); err != nil {
		return nil, predict.Source{}, err
	}
	predictor, err := p.loadPredictor()
	if err != nil {
		return nil, predict.Source{}, err
	}
	sources, err := p.link(ctx, predictor, p.sources(args))
	if err != nil || len(sources) == 0 {
		return nil, predict.Source{}, cmp.Or(err, error(badInput))
	}
	defines := func(source predict.Source) bool {
		u, _, err := opaque.Open(source)()
		return err == nil && len(u.Called(p.function)) > 0
	}
	return predictor, sources[max(slices.IndexFunc(sources, defines), 0)], nil
}

type predicted struct {
	Device string `json:"device"`
	// Host is set if the code offloads nothing, so that the time is that of the GPU's host.
	Host string `json:"host,omitempty"`
	predict.Prediction
	Terms []predict.Term `json:"terms"`
}

// prediction is the first device's, followed by all of them.
type prediction struct {
	File     string `json:"file"`
	Function string `json:"function"`
	predicted
	Predictions []predicted `json:"predictions"`
	Guessed     bool        `json:"guessed"`
	Assumptions []string    `json:"assumptions"`
}

func predictCommand() *cobra.Command {
	p := &project{}
	cmd := &cobra.Command{
		Use:   "predict PATH...",
		Short: "Predict the time and energy of one call of a function, as written",
		Example: `  loopcast predict kernel.c --set n=4096
  loopcast predict solver.c --function sweep --device h100-sxm:8 --format json`,
		Args: cobra.MinimumNArgs(1), RunE: action(p.predict),
	}
	p.register(cmd, "table", "json")
	p.registerRun(cmd)
	p.registerPrecision(cmd)
	return cmd
}

func (p *project) predict(ctx context.Context, args []string) error {
	predictor, source, err := p.openFirst(ctx, args)
	if err != nil {
		return err
	}
	devices := p.devices
	if len(devices) == 0 {
		devices = predictor.DefaultDevices()
	} else if at := slices.Index(devices, "all"); at >= 0 {
		devices = slices.Replace(devices, at, at+1, accelerators.Names()...)
	}
	var scores []*predict.Score
	out := prediction{File: source.Path}
	for _, device := range devices {
		s, err := predictor.Score(ctx, predict.Request{Source: source, Function: p.function, Set: p.set, Device: device, Threads: p.threads, Precision: p.precision})
		if err != nil {
			return err
		}
		scores, out.Predictions = append(scores, s), append(out.Predictions, predicted{s.Device, s.Host, s.Prediction, s.Terms()})
	}
	p.warn(scores[0].Warnings(), scores[0].UnreadLoops())
	out.Function, out.predicted, out.Assumptions = scores[0].Function, out.Predictions[0], scores[0].Assumptions()
	out.Guessed = scores[0].Guessed()
	return p.finish(p.show(out, func(t *report.Terminal) { t.Scores(source.Path, scores) }))
}

func placeCommand() *cobra.Command {
	p := &project{}
	cmd := &cobra.Command{
		Use:   "place PATH...",
		Short: "Give each of a function's kernels its best device, transfers included",
		Long: `Assign each outermost loop of a function to a device so that the total is least, and
show that plan beside the best on one device. The data starts and ends on the first CPU.`,
		Example: `  loopcast place pipeline.c --set n=4096
  loopcast place pipeline.c --device xeon-16 --device h100-sxm --objective energy`,
		Args: cobra.MinimumNArgs(1), RunE: action(p.place),
	}
	p.register(cmd, "table", "json")
	p.registerRun(cmd)
	p.registerPrecision(cmd)
	p.registerObjective(cmd)
	return cmd
}

func (p *project) place(ctx context.Context, args []string) error {
	predictor, source, err := p.openFirst(ctx, args)
	if err != nil {
		return err
	}
	plan, err := predictor.Place(
		ctx,
		source,
		predict.PlaceOptions{Function: p.function, Set: p.set, Devices: p.devices, Threads: p.threads, Precision: p.precision, Objective: p.objective},
	)
	if err != nil {
		return err
	}
	p.warn(plan.Warnings, plan.UnreadLoops)
	return p.finish(p.show(plan, func(t *report.Terminal) { t.Placement(source.Path, plan) }))
}
