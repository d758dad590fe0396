package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/estimate/model"
)

// run trains each stage in turn, from where a checkpoint left off.
func (s *session) run(ctx context.Context, stages []stage) (err error) {
	if s.model.Network, err = s.model.Network.WithTags(s.labelTag() + 1); err != nil {
		return err
	} else if err := s.resume(); err != nil {
		return err
	}
	for ; s.Stage < len(stages); s.Stage++ {
		if err := s.runStage(ctx, stages[s.Stage]); err != nil {
			return err
		}
		s.Epoch, s.Moments, s.Current, s.Best = 0, nil, nil, nil
	}
	if err := s.adopt(s.Base); err != nil {
		return err
	}
	s.model.Network, err = s.model.Network.WithoutLastTag()
	return err
}

// adopt makes some weights the model's.
func (s *session) adopt(weights []byte) (err error) {
	s.model.Network, _, err = gnn.Unmarshal(weights)
	return err
}

func (s *session) weights() ([]byte, error) { return s.model.Network.Marshal([]byte("null")) }

func (s *session) runStage(ctx context.Context, st stage) error {
	if s.Epoch == 0 {
		s.Current, s.Steps, s.Offsets, s.BestError, s.BestEpoch = s.Base, 0, make([]float64, len(s.sittings)), math.Inf(1), 0
	}
	if err := s.adopt(s.Current); err != nil {
		return err
	}
	trainer, err := gnn.NewTrainer(s.model.Network, st.settings)
	if err != nil {
		return err
	}
	defer trainer.Close()
	if s.Epoch > 0 {
		if err := trainer.Restore(s.Steps, s.Moments); err != nil {
			return err
		}
	}
	// The rate falls to the end, and the error with it, so only a long stall stops a stage.
	patience := max(4, st.epochs/2)
	for s.Epoch < st.epochs && s.Epoch-s.BestEpoch < patience {
		progress, err := s.runEpoch(ctx, st, trainer)
		if err != nil {
			return err
		}
		if s.Current, err = s.weights(); err != nil {
			return err
		}
		s.Epoch++
		s.Steps, s.Moments = trainer.State()
		judged := s.watched(st)
		if progress.HeldOut, err = s.errorOn(ctx, judged); err != nil {
			return err
		}
		// A lead of under 1% is noise, and the later weights have seen more.
		if st.fold || len(judged) == 0 || progress.HeldOut < s.BestError*1.01 {
			s.Best, s.BestError, s.BestEpoch = s.Current, min(progress.HeldOut, s.BestError), s.Epoch
		}
		if err := s.save(); err != nil {
			return err
		}
		s.report(progress)
	}
	if err := s.adopt(s.Best); err != nil {
		return err
	}
	if !st.fold {
		s.Base = s.Best
	}
	return s.predictHeld(ctx, st.held)
}

// maxWatched bounds the held-out rows that are predicted after every epoch.
const maxWatched = 6000

// watched picks the held-out rows that decide when to stop: measured ones, in a stage that has any.
func (s *session) watched(st stage) []int {
	held := slices.DeleteFunc(slices.Clone(st.held), func(i int) bool { return (s.items[i].measured != nil) != (len(st.measured) > 0) })
	var spaced []int
	for i := 0; i < len(held); i += 1 + len(held)/maxWatched {
		spaced = append(spaced, held[i])
	}
	return spaced
}

const (
	largestBatch  = 256
	smallestBatch = 24
	// leastSteps is how many steps a small dataset's batches are shrunk to give.
	leastSteps = 1500
	warmUp     = 0.08
	peakRate   = 0.007
)

func (s *session) runEpoch(ctx context.Context, st stage, trainer *gnn.Trainer) (Progress, error) {
	batches := s.batches(st, rand.New(rand.NewPCG(s.Seed, uint64(s.Stage<<20+s.Epoch))))
	progress := Progress{Stage: st.name, Epoch: s.Epoch + 1, Epochs: st.epochs, Steps: len(batches)}
	residuals, total := newRunResiduals(s.sittings), 0.0
	var examples []gnn.Example
	for step, batch := range batches {
		if err := ctx.Err(); err != nil {
			return progress, err
		}
		examples = examples[:0]
		for _, l := range batch {
			examples = append(examples, s.example(l))
		}
		done := (float64(s.Epoch) + (float64(step)+0.5)/float64(len(batches))) / float64(st.epochs)
		peak := peakRate * math.Sqrt(float64(len(batches[0]))/largestBatch)
		loss, fitted, err := trainer.Step(examples, peak*min(done/warmUp, (1-done)/(1-warmUp)))
		if err != nil {
			return progress, err
		}
		for k, l := range batch {
			if m := s.items[l.row].measured; m != nil && !l.labels {
				residuals.add(m.run, examples[k].LogTotal-fitted[k])
			}
		}
		total, progress.Step = total+loss, step+1
		s.report(progress)
	}
	residuals.apply(s.Offsets)
	progress.Loss = total / float64(len(batches))
	return progress, nil
}

// lesson is a row, to be trained on for its time or for its labels.
type lesson struct {
	row    int
	labels bool
}

func (s *session) correctingWeight() float32 {
	return float32(min(s.model.Network.Config().Members, 1))
}

func (s *session) example(l lesson) gnn.Example {
	it := s.items[l.row]
	if l.labels {
		return s.labelled(it)
	}
	e := gnn.Example{Sample: it.sample, LogTotal: float64(it.logSeconds), DirectWeight: 1}
	if m := it.measured; m != nil {
		e.LogTotal, e.Group = e.LogTotal-s.Offsets[m.run], m.group
		e.CorrectingWeight = s.correctingWeight()
	}
	return e
}

// batches deals out an epoch: every measured group, whole, among analytic rows that keep the other devices in mind.
func (s *session) batches(st stage, random *rand.Rand) (batches [][]lesson) {
	var units [][]lesson
	place := map[int]int{}
	for _, i := range st.measured {
		group := s.items[i].measured.group
		if at, found := place[group]; found && group != 0 && len(units[at]) < smallestBatch {
			units[at] = append(units[at], lesson{row: i})
		} else {
			place[group], units = len(units), append(units, []lesson{{row: i}})
		}
		// Labels teach only the shared weights, which fine-tuning leaves alone.
		if s.items[i].measured.labels != nil && st.settings.OnlyTags == nil {
			units = append(units, []lesson{{row: i, labels: true}})
		}
	}
	analytic := len(st.analytic)
	if len(st.measured) > 0 {
		analytic = min(analytic, max(len(st.measured)/2, 2000))
	}
	for _, k := range random.Perm(len(st.analytic))[:analytic] {
		units = append(units, []lesson{{row: st.analytic[k]}})
	}
	random.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	size := min(max((len(st.measured)+analytic)*st.epochs/leastSteps, smallestBatch), largestBatch)
	for _, unit := range units {
		if len(batches) == 0 || len(batches[len(batches)-1]) >= size {
			batches = append(batches, make([]lesson, 0, size+len(unit)))
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], unit...)
	}
	return batches
}

// held is what the heads made of a row that they had not seen.
type held struct {
	Row                int
	Direct, Correcting float64
	CorrectingSignals  model.Signals
}

func (s *session) predict(ctx context.Context, rows []int) ([]held, error) {
	out := make([]held, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	for worker := range s.Workers {
		group.Go(func() (err error) {
			for k := worker; k < len(rows) && err == nil; k += s.Workers {
				if err = ctx.Err(); err == nil {
					out[k], err = s.predictRow(rows[k])
				}
			}
			return err
		})
	}
	return out, group.Wait()
}

func (s *session) predictRow(row int) (held, error) {
	it := s.items[row]
	direct, err := s.model.Network.Predict(it.sample, gnn.Direct)
	h := held{Row: row, Direct: direct.Total, Correcting: direct.Total}
	if m := it.measured; m != nil && err == nil && s.model.Network.Config().Members > 0 {
		var corrected gnn.Prediction
		corrected, err = s.model.Network.Predict(it.sample, gnn.Correcting)
		h.Direct, h.Correcting, h.CorrectingSignals = max(h.Direct, m.floor), max(corrected.Total, m.floor), m.signals
		h.CorrectingSignals.Observe(corrected, m.analytic)
	}
	return h, err
}

// errorOn is the error factor of the model's default head on some rows; 0 if there are none.
func (s *session) errorOn(ctx context.Context, rows []int) (float64, error) {
	predictions, err := s.predict(ctx, rows)
	if len(rows) == 0 || err != nil {
		return 0, err
	}
	misses := make([]float64, len(rows))
	for k, h := range predictions {
		misses[k] = math.Abs(math.Log(h.Correcting) - float64(s.items[h.Row].logSeconds))
	}
	return math.Exp(quantile(misses, 0.5)), nil
}

// predictHeld keeps a stage's predictions for its held rows, in place of any earlier ones for the same rows.
func (s *session) predictHeld(ctx context.Context, rows []int) error {
	predictions, err := s.predict(ctx, rows)
	if err == nil {
		again := map[int]bool{}
		for _, row := range rows {
			again[row] = true
		}
		s.Held = append(slices.DeleteFunc(s.Held, func(h held) bool { return again[h.Row] }), predictions...)
	}
	return err
}

// quantile sorts values, and returns the one at a fraction of the way.
func quantile(values []float64, fraction float64) float64 {
	slices.Sort(values)
	return values[min(int(fraction*float64(len(values))), len(values)-1)]
}

// runResiduals finds how much slower than its device's other sittings each one was.
type runResiduals struct {
	sittings     []sitting
	sums, counts []float64
}

func newRunResiduals(sittings []sitting) *runResiduals {
	return &runResiduals{sittings, make([]float64, len(sittings)), make([]float64, len(sittings))}
}

// add takes one row's error in the logarithm, after its sitting's offset. Outliers are cut short.
func (r *runResiduals) add(run int, residual float64) {
	r.sums[run], r.counts[run] = r.sums[run]+min(max(residual, -0.3), 0.3), r.counts[run]+1
}

// apply moves the offsets, and keeps each device's mean at zero, so that predictions are for a typical sitting.
func (r *runResiduals) apply(offsets []float64) {
	const doubt = 50 // in rows
	means, totals := map[string]float64{}, map[string]float64{}
	for run, s := range r.sittings {
		offsets[run] += r.sums[run] / (r.counts[run] + doubt)
		means[s.device], totals[s.device] = means[s.device]+offsets[run]*r.counts[run], totals[s.device]+r.counts[run]
	}
	for run, s := range r.sittings {
		offsets[run] -= means[s.device] / max(totals[s.device], 1)
	}
}
