package train

import (
	"bytes"
	"cmp"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/estimate/model"
	"github.com/loopcast/loopcast/predict"
)

// labelled generates a small dataset for some devices.
func labelled(t *testing.T, kernels int, seed uint64, devices ...*accelerators.Device) *dataset.Dataset {
	t.Helper()
	d, err := dataset.Generate(t.Context(), t.TempDir(), dataset.GenerateOptions{Kernels: kernels, Sizes: 2, Seed: seed, Devices: devices})
	require.NoError(t, err)
	return d
}

// asTimings passes labels off as the timings of a machine that is some times slower.
func asTimings(d *dataset.Dataset, slower float64) *dataset.Dataset {
	for i := range d.Rows {
		d.Rows[i].Analytic, d.Rows[i].Seconds = false, slower*d.Rows[i].Seconds
	}
	return d
}

func builtIn(t *testing.T, name string) *accelerators.Device {
	t.Helper()
	d, err := accelerators.Load(name)
	require.NoError(t, err)
	return d
}

func tinyOptions() Options {
	return Options{Epochs: 3, PretrainEpochs: 2, Width: 16, Layers: 1, Members: 2, Workers: 2, Seed: 1}
}

func fitted(t *testing.T, options Options, datasets ...*dataset.Dataset) []byte {
	t.Helper()
	result, err := Fit(t.Context(), datasets, options)
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	return result.Model
}

func judged(t *testing.T, modelFile []byte, predictor string, d *dataset.Dataset) *Evaluation {
	t.Helper()
	path := t.TempDir() + "/judged.model"
	require.NoError(t, os.WriteFile(path, modelFile, 0o644))
	e, err := Evaluate(t.Context(), d, EvaluateOptions{Options: predict.Options{Model: path, Predictor: predictor}})
	require.NoError(t, err)
	require.Len(t, e.Points, len(d.Rows))
	return e
}

func TestTheSameSeedAndWorkersGiveTheSameModel(t *testing.T) {
	labels, timings := labelled(t, 8, 1, builtIn(t, "grace"), builtIn(t, "l4")), asTimings(labelled(t, 8, 2, builtIn(t, "power9")), 2)
	options := tinyOptions()
	first := fitted(t, options, labels, timings)
	assert.True(t, bytes.Equal(first, fitted(t, options, labels, timings)))
	options.Seed++
	assert.False(t, bytes.Equal(first, fitted(t, options, labels, timings)))

	m, err := model.Parse(first)
	require.NoError(t, err)
	require.Len(t, m.TrainedOn, 2)
	assert.Equal(t, []int{len(labels.Rows), len(timings.Rows)}, []int{m.TrainedOn[0].AnalyticRows, m.TrainedOn[1].MeasuredRows})
	assert.Equal(t, model.Hybrid, m.DefaultPredictor())
}

func TestReportsAreTrainedOnAndLeaveAPlainModel(t *testing.T) {
	timings := asTimings(labelled(t, 8, 2, builtIn(t, "power9")), 2)
	unreported := judged(t, fitted(t, tinyOptions(), timings), model.Hybrid, timings)
	for i := range timings.Rows {
		for line := range 30 {
			timings.Rows[i].Loops = append(timings.Rows[i].Loops, dataset.LoopReport{Line: line + 1, Vectorised: line%2 == 0, Instructions: 10 * line})
		}
	}
	assert.NotEqual(t, unreported.Points, judged(t, fitted(t, tinyOptions(), timings), model.Hybrid, timings).Points)
}

func TestTheGraphOfValuesLearnsTheFormulas(t *testing.T) {
	options := Options{Detail: "values", Epochs: 6, Width: 16, Layers: 2, Workers: 2}
	unseen := labelled(t, 24, 2, builtIn(t, "grace"))
	assert.Less(t, judged(t, fitted(t, options, labelled(t, 96, 1, builtIn(t, "grace"))), model.Graph, unseen).Figures["error_factor"], 1.4)
}

func TestFineTuningLearnsADeviceAndForgetsNoOther(t *testing.T) {
	old := asTimings(labelled(t, 12, 1, builtIn(t, "grace"), builtIn(t, "l4")), 1.3)
	base := fitted(t, tinyOptions(), old)
	fresh, unseen := asTimings(labelled(t, 24, 2, builtIn(t, "power9")), 3), asTimings(labelled(t, 8, 3, builtIn(t, "power9")), 3)
	tuned := fitted(t, Options{From: base, Epochs: 12, Workers: 2}, fresh)

	before, after := judged(t, base, model.Hybrid, unseen).Figures["error_factor"], judged(t, tuned, model.Hybrid, unseen).Figures["error_factor"]
	t.Logf("error factor on the new device: %.2f before, %.2f after", before, after)
	assert.Greater(t, before, 2.0)
	assert.Less(t, after, 1.5)
	for _, predictor := range []string{model.Hybrid, model.Graph} {
		assert.Equal(t, judged(t, base, predictor, old).Points, judged(t, tuned, predictor, old).Points, predictor)
	}
}

func TestWideningCountsInFineTuning(t *testing.T) {
	base := predict.ShippedModel()
	fresh := asTimings(labelled(t, 6, 2, builtIn(t, "power9")), 3)
	widening := func(widen float64) float64 {
		m, err := model.Parse(fitted(t, Options{From: base, Epochs: 1, Workers: 1, Widen: widen}, fresh))
		require.NoError(t, err)
		return cmp.Or(m.Measured[len(m.Measured)-1].Widening, 1)
	}
	assert.InEpsilon(t, 2*widening(1), widening(2), 1e-3)
}

func TestRowsThatCannotBeUsedAreReported(t *testing.T) {
	d := labelled(t, 2, 1, builtIn(t, "grace"))
	d.Rows[0].Device, d.Rows[0].Line = "abacus", 2
	d.Rows[1].Function, d.Rows[1].Line = "gone", 3
	result, err := Fit(t.Context(), []*dataset.Dataset{d}, tinyOptions())
	require.NoError(t, err)
	require.Len(t, result.Problems, 2)
	assert.ErrorContains(t, result.Problems[0], `:2: unknown device "abacus"`)
	assert.ErrorContains(t, result.Problems[1], `no function "gone"`)

	d.Rows = d.Rows[:2]
	_, err = Fit(t.Context(), []*dataset.Dataset{d}, tinyOptions())
	assert.ErrorContains(t, err, "no row that can be used")
}

func TestFilesAreLeftOutWhicheverFifthTheCallerKept(t *testing.T) {
	d := labelled(t, 40, 0, builtIn(t, "tpu-v4"))
	for _, fold := range []int{0, 1} {
		_, rest := d.Split(fold, 5)
		result, err := Fit(t.Context(), []*dataset.Dataset{rest}, Options{Epochs: 1, Width: 16, Layers: -1, Workers: 1})
		require.NoError(t, err)
		assert.Contains(t, result.HeldOut, "tpu", "fold %d", fold)
	}
}
