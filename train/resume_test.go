package train

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/dataset"
)

// fitOneEpoch cancels training in the step after an epoch's end. It returns the notes, and the model if training finished first.
func fitOneEpoch(t *testing.T, options Options, datasets ...*dataset.Dataset) (modelFile []byte, notes string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := false
	options.Progress = func(p Progress) {
		if notes += p.Note; ended {
			cancel()
		}
		ended = ended || p.Loss > 0
	}
	result, err := Fit(ctx, datasets, options)
	if err != nil {
		require.ErrorIs(t, err, context.Canceled)
		return nil, notes
	}
	return result.Model, notes
}

func TestARunInterruptedInEveryEpochEqualsAnUninterruptedOne(t *testing.T) {
	labels, timings := labelled(t, 4, 1, builtIn(t, "grace"), builtIn(t, "l4")), asTimings(labelled(t, 8, 2, builtIn(t, "power9")), 2)
	for i := range timings.Rows {
		timings.Rows[i].Run = []string{"monday", "tuesday"}[i%2]
	}
	options := tinyOptions()
	options.Epochs, options.Folds = 2, 2
	whole := fitted(t, options, labels, timings)

	options.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	// Pre-training, two folds and the final stage have two epochs each.
	for epoch := range 8 {
		resumed, notes := fitOneEpoch(t, options, labels, timings)
		if epoch > 0 {
			assert.Contains(t, notes, "resuming")
		}
		require.Equal(t, epoch == 7, resumed != nil, "epoch %d", epoch)
		assert.Equal(t, epoch == 7, bytes.Equal(whole, resumed))
	}
}

func TestAnotherRunsCheckpointIsNotUsed(t *testing.T) {
	for name, change := range map[string]func(*Options, *dataset.Dataset){
		"options": func(o *Options, _ *dataset.Dataset) { o.Epochs++ },
		"rows":    func(_ *Options, d *dataset.Dataset) { d.Rows[0].Seconds *= 2 },
		"device file": func(_ *Options, d *dataset.Dataset) {
			require.NoError(t, dataset.AddDevice(d.Dir, perturbed(t, "power9")))
		},
		"damage": func(o *Options, _ *dataset.Dataset) { require.NoError(t, os.Truncate(o.Checkpoint, 1000)) },
	} {
		d, options := asTimings(labelled(t, 3, 2, builtIn(t, "power9")), 2), tinyOptions()
		options.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		fitOneEpoch(t, options, d)
		change(&options, d)
		_, notes := fitOneEpoch(t, options, d)
		assert.Contains(t, notes, "so training starts afresh", name)
	}
}
