package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/model"
)

// Options says how to train. The zero value is a good start.
type Options struct {
	// From is a model file's bytes, to fine-tune. If that model has seen timings, only
	// the weights of the datasets' own devices change, so that it forgets no other.
	From []byte
	// Epochs is the number of passes over the measured rows, or over the analytic
	// ones if there are no others. PretrainEpochs is for the analytic rows when there are both.
	Epochs, PretrainEpochs int
	// Width and Layers shape the trunk; Layers below 0 means no message passing. Members is the size of the hybrid ensemble.
	Width, Layers, Members int
	// Detail is "full"; "values", for the graph of values in place of syntax; or for the paper's comparison "tree", "edges" or "weights".
	Detail string
	// Folds, from 2 to 10, calibrates the ranges by cross-validation and then trains on every
	// file. Otherwise a tenth of the files is held out, to calibrate and to stop early.
	Folds int
	// Widen, unless it is 0, multiplies the logarithms of the calibrated ranges, to allow for rows that flatter them.
	Widen float64
	Seed  uint64
	// Workers is the number of cores to use; 0 for all. The model depends on it.
	Workers int
	// Checkpoint is a file in which to keep progress. A run with the same data and options resumes from it.
	Checkpoint string
	// Progress, if set, is told of each step.
	Progress func(Progress)
}

// Progress is where training has got to.
type Progress struct {
	Stage         string
	Epoch, Epochs int
	Step, Steps   int
	// Loss and HeldOut are set at the end of an epoch. HeldOut is the error factor on files left out, or 0.
	Loss, HeldOut float64
	// Note is set instead when there is something to tell the user.
	Note string
}

// Result is a trained model.
type Result struct {
	// Model is the model file's bytes.
	Model []byte
	// HeldOut gives each predictor's figures on the measured rows of files that were left out; for
	// analytic rows it gives the graph predictor's under the name of each class. Keys are those of Evaluate.
	HeldOut map[string]Figures
	// Problems lists the rows that could not be used.
	Problems []dataset.Problem
}

const (
	defaultEpochs         = 12
	defaultPretrainEpochs = 8
	defaultWidth          = 32
	defaultLayers         = 3
	defaultMembers        = 4
	directWidth           = 96
	memberWidth           = 64
	holdOutFolds          = 10
)

// Fit trains a model. If ctx ends first, the checkpoint holds the last whole epoch.
func Fit(ctx context.Context, datasets []*dataset.Dataset, options Options) (*Result, error) {
	options.Epochs, options.PretrainEpochs = cmp.Or(options.Epochs, defaultEpochs), cmp.Or(options.PretrainEpochs, defaultPretrainEpochs)
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	if min(options.Epochs, options.PretrainEpochs, options.Workers) < 0 || options.Workers > 1024 || options.Folds < 0 || options.Folds == 1 || options.Folds > 10 {
		return nil, errors.New("epochs and workers must be positive, and folds from 2 to 10")
	}
	if !(options.Widen == 0 || options.Widen >= 1 && options.Widen <= 10) {
		return nil, errors.New("the ranges can be widened by a factor from 1 to 10")
	}
	s := &session{Options: options}
	if err := s.start(datasets); err != nil {
		return nil, err
	}
	s.strangers = strangersOf(datasets)
	for _, d := range datasets {
		if err := s.load(ctx, steadied(d), s.model); err != nil {
			return nil, err
		}
	}
	result := &Result{Problems: s.problems}
	stages, err := s.plan()
	if err != nil {
		return result, err
	}
	if err := s.run(ctx, stages); err != nil {
		return result, err
	}
	s.model.TrainedOn = append(s.model.TrainedOn, s.about...)
	s.recordRuns()
	s.chooseBlend()
	s.calibrateRanges()
	result.HeldOut = s.heldOutFigures()
	result.Model, err = s.model.Marshal()
	return result, err
}

// session is one call of Fit.
type session struct {
	Options
	corpus
	model *model.Model
	// seasoned is set if the starting model has seen timings.
	seasoned bool
	state
}

func (s *session) report(p Progress) {
	if s.Progress != nil {
		s.Progress(p)
	}
}

func (s *session) start(datasets []*dataset.Dataset) error {
	if s.From != nil {
		base, err := model.Parse(s.From)
		if err != nil {
			return err
		}
		about := base.About
		s.seasoned, about.Measured = len(about.Measured) > 0, measuredDevices(about.Measured, datasets)
		network, err := base.Network.WithTags(len(cost.Classes) + len(about.Measured))
		if err == nil {
			s.model, err = model.New(about, network)
		}
		return err
	}
	detail := kernel.Detail(cmp.Or(s.Detail, string(kernel.Full)))
	if !slices.Contains(kernel.Details, detail) {
		return fmt.Errorf("the detail must be one of %v, not %q", kernel.Details, detail)
	}
	about := model.About{Schema: kernel.NewSchema(detail), Measured: measuredDevices(nil, datasets)}
	config := gnn.Config{
		Tokens: len(about.Schema.Tokens) + 1, Relations: kernel.Relations, Width: cmp.Or(s.Width, defaultWidth), Layers: max(cmp.Or(s.Layers, defaultLayers), 0),
		Features: len(about.Schema.Features), Hints: kernel.Features().Hints, Context: len(about.Schema.Context), Tags: len(cost.Classes) + len(about.Measured),
		Overlapping: int(cost.Overlapping), DirectWidth: directWidth, MemberWidth: memberWidth, Members: cmp.Or(s.Members, defaultMembers),
	}
	if !detail.HasFeatures() {
		config.Members = 0
	}
	network, err := gnn.New(config, s.Seed)
	if err == nil {
		s.model, err = model.New(about, network)
	}
	return err
}

// stage is one run of the optimiser.
type stage struct {
	name   string
	epochs int
	// measured and analytic index the rows to train on; held, those to judge by.
	measured, analytic, held []int
	// A fold's weights are thrown away once its held rows are predicted. Only other stages stop early.
	fold     bool
	settings gnn.Settings
}

func (s *session) plan() ([]stage, error) {
	isMeasured := func(it item) bool { return it.measured != nil }
	measured, analytic := s.pick(isMeasured), s.pick(func(it item) bool { return !isMeasured(it) })
	switch {
	case len(s.items) == 0:
		return nil, errors.New("the datasets have no row that can be used")
	case s.seasoned && len(measured) == 0:
		return nil, errors.New("a model that has seen timings can be fine-tuned only on measured rows")
	case s.seasoned && len(analytic) > 0:
		s.report(Progress{Note: "the analytic rows are not used: fine-tuning leaves the shared weights alone"})
		analytic = nil
	}
	if s.From == nil {
		samples := make([]*gnn.Sample, 0, len(s.items))
		for _, i := range slices.Concat(measured, analytic[:min(len(analytic), max(len(measured), 20_000))]) {
			samples = append(samples, s.items[i].sample)
		}
		s.model.Network.Centre(samples)
	}
	settings := s.settings(len(measured) > 0, len(analytic) > 0)
	var stages []stage
	analytic, heldAnalytic := s.holdOutTenth(analytic)
	if len(measured) == 0 {
		return []stage{{name: "training", epochs: s.Epochs, analytic: analytic, held: heldAnalytic, settings: settings}}, nil
	} else if len(analytic) > 0 && s.From == nil {
		stages = append(stages, stage{name: "pre-training", epochs: s.PretrainEpochs, analytic: analytic, held: heldAnalytic, settings: s.settings(false, true)})
	}
	final := stage{name: "training", epochs: s.Epochs, measured: measured, analytic: analytic, settings: settings}
	for fold := range s.Folds {
		part := final
		part.name, part.fold = fmt.Sprintf("fold %d of %d", fold+1, s.Folds), true
		if part.measured, part.held = s.holdOut(measured, fold, s.Folds); len(part.held) > 0 {
			stages = append(stages, part)
		}
	}
	if s.Folds == 0 {
		final.measured, final.held = s.holdOutTenth(measured)
	}
	final.held = append(final.held, heldAnalytic...)
	return append(stages, final), nil
}

// holdOutTenth falls back on the second fold, since a caller's own split may have taken all of the first.
func (s *session) holdOutTenth(rows []int) (kept, held []int) {
	if kept, held = s.holdOut(rows, 0, holdOutFolds); len(held) > 0 {
		return kept, held
	}
	return s.holdOut(rows, 1, holdOutFolds)
}

// holdOut splits rows by file. It holds none out if that would leave less than half.
func (s *session) holdOut(rows []int, fold, folds int) (kept, held []int) {
	for _, i := range rows {
		if s.items[i].fold(folds) == fold {
			held = append(held, i)
		} else {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 || len(kept) < len(held) && folds > 2 {
		return rows, nil
	}
	return kept, held
}

func (s *session) settings(measured, analytic bool) gnn.Settings {
	settings := gnn.Settings{
		Direct:     gnn.Regularisation{Decay: 0.02},
		Correcting: gnn.Regularisation{Dropout: gnn.Dropout{Sparse: 0.55, Features: 0.15, Hidden: 0.15, Tags: 0.15}, Decay: 0.3},
		Ranking:    0.6, Seed: s.Seed, Workers: s.Workers,
	}
	if s.model.Schema.FeatureVersion == kernel.FeatureVersion {
		settings.SparseFeatures = kernel.Features().Counts
	}
	if measured {
		settings.Direct = gnn.Regularisation{Dropout: gnn.Dropout{Sparse: 0.06, Features: 0.02, Hidden: 0.05}, Decay: 0.08}
	}
	if s.From == nil || analytic && !s.seasoned {
		return settings
	}
	settings.OnlyTags, settings.FreeMembers = []int{}, !s.seasoned
	for _, it := range s.items {
		if it.measured != nil && !slices.Contains(settings.OnlyTags, it.sample.Tags[1]) {
			settings.OnlyTags = append(settings.OnlyTags, it.sample.Tags[1])
		}
	}
	if s.seasoned {
		settings.Correcting.Dropout.Tags = 0
	}
	return settings
}

func (s *session) recordRuns() {
	for run, sitting := range s.sittings {
		for i := range s.model.Measured {
			if device := &s.model.Measured[i]; device.Name == sitting.device && sitting.run != "" && run < len(s.Offsets) {
				if device.Runs == nil {
					device.Runs = map[string]float64{}
				}
				device.Runs[sitting.run] = math.Round(1e3*math.Exp(s.Offsets[run])) / 1e3
			}
		}
	}
}
