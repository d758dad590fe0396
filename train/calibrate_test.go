package train

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/model"
	"github.com/loopcast/loopcast/predict"
)

// perturbed is a built-in device with each cost between 1 and 4 times as high.
func perturbed(t *testing.T, name string) *accelerators.Device {
	t.Helper()
	device, random, tuning := builtIn(t, name), rand.New(rand.NewPCG(1, 2)), map[string]float64{}
	machine := opaque.Open(device)
	for _, item := range cost.Items(machine.Class) {
		tuning[item.Name()] = machine.Tuning[item] * math.Pow(4, random.Float64())
	}
	device, err := device.Tuned(tuning, "perturbed")
	require.NoError(t, err)
	return device
}

func TestCalibrateRecoversAPerturbedDevice(t *testing.T) {
	for _, name := range []string{"grace", "a100"} {
		// The timings are the perturbed device's, under the built-in one's name.
		timings := func(kernels int, seed uint64) *dataset.Dataset {
			d := asTimings(labelled(t, kernels, seed, perturbed(t, name)), 1)
			require.NoError(t, os.RemoveAll(filepath.Join(d.Dir, "devices")))
			return d
		}
		done, problems, err := Calibrate(t.Context(), []*dataset.Dataset{timings(48, 1)}, CalibrateOptions{})
		require.NoError(t, err)
		assert.Empty(t, problems)
		require.Len(t, done, 1)
		assert.Equal(t, builtIn(t, name).Figures(), done[0].Device.Figures(), "only the tuning may change")

		unseen := timings(12, 2)
		before := judged(t, predict.ShippedModel(), model.Analytic, unseen).Figures
		require.NoError(t, dataset.AddDevice(unseen.Dir, done[0].Device))
		after := judged(t, predict.ShippedModel(), model.Analytic, unseen).Figures
		t.Log(name, before["error_factor"], after["error_factor"], after["error_factor_p90"])
		assert.Greater(t, before["error_factor"], 1.3, name)
		assert.Less(t, after["error_factor"], 1.05, name)
		assert.Less(t, after["error_factor_p90"], 1.35, name)
	}
}

func TestCalibrateNeedsTimings(t *testing.T) {
	d := labelled(t, 1, 1, builtIn(t, "grace"))
	_, _, err := Calibrate(t.Context(), []*dataset.Dataset{d}, CalibrateOptions{})
	assert.ErrorContains(t, err, "no measured rows")
	_, _, err = Calibrate(t.Context(), []*dataset.Dataset{asTimings(d, 1)}, CalibrateOptions{Devices: []*accelerators.Device{builtIn(t, "l4")}})
	assert.ErrorContains(t, err, "no usable measured row for l4")
}

func TestCalibrateCanHoldFactors(t *testing.T) {
	d := asTimings(labelled(t, 6, 1, builtIn(t, "grace")), 3)
	done, _, err := Calibrate(t.Context(), []*dataset.Dataset{d}, CalibrateOptions{Only: []string{"fork"}})
	require.NoError(t, err)
	before, after := opaque.Open(builtIn(t, "grace")).Tuning, opaque.Open(done[0].Device).Tuning
	for _, item := range cost.Items(cost.CPU) {
		if item.Name() == "fork" {
			assert.Greater(t, after[item], 2*before[item])
		} else {
			assert.InEpsilon(t, before[item], after[item], 0.01, item.Name())
		}
	}
	_, _, err = Calibrate(t.Context(), []*dataset.Dataset{d}, CalibrateOptions{Only: []string{"spoon"}})
	assert.ErrorContains(t, err, `a factor named "spoon"`)
}

func TestASlowPaceIsTakenOutOfATime(t *testing.T) {
	d := &dataset.Dataset{}
	for _, pace := range []float64{1, 1, 1, 1.5, 50, 0} {
		d.Rows = append(d.Rows, dataset.Row{Device: "a", Threads: 1, Seconds: 1, Pace: pace})
	}
	d.Rows = append(d.Rows, dataset.Row{Device: "b", Threads: 1, Seconds: 1, Pace: 9})
	var seconds []float64
	for _, row := range steadied(d).Rows {
		seconds = append(seconds, row.Seconds)
	}
	assert.InDeltaSlice(t, []float64{1, 1, 1, 0.85, 0.76, 1, 1}, seconds, 0.005)
	assert.Equal(t, 1.0, d.Rows[3].Seconds, "the caller's rows must stay as they were")
}
