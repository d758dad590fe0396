package dataset

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/testkit"
)

func TestTheSeedDecidesWhatIsGenerated(t *testing.T) {
	generate := func(seed uint64) map[string]string {
		d, err := Generate(t.Context(), t.TempDir(), GenerateOptions{Kernels: 6, Sizes: 2, DevicesPerRow: 1, Seed: seed})
		require.NoError(t, err)
		texts := map[string]string{tableName: testkit.Read(t, d.Table)}
		for _, row := range d.Rows {
			texts[row.File] = testkit.Read(t, d.Path(row))
		}
		return texts
	}
	first := generate(1)
	assert.Len(t, first, 7)
	assert.Equal(t, first, generate(1))
	assert.NotEqual(t, first[tableName], generate(2)[tableName])
}

func TestGeneratedRowsCoverTheVariantsAndClassesAndPassTheCheck(t *testing.T) {
	d, err := Generate(t.Context(), t.TempDir(), GenerateOptions{Kernels: 12, Sizes: 1, DevicesPerRow: 1})
	require.NoError(t, err)
	d, err = Read(d.Dir)
	require.NoError(t, err)
	var seen []string
	for _, row := range d.Rows {
		device, err := d.Devices().Load(row.Device)
		require.NoError(t, err)
		assert.True(t, row.Analytic)
		seen = append(seen, row.Variant, "a "+device.Class())
	}
	assert.Subset(t, seen, []string{"serial", "cpu", "cpu_collapse", "gpu", "gpu_collapse", "gpu_mem", "gpu_collapse_mem", "a cpu", "a gpu", "a tpu", "a dataflow"})
	found, err := Check(t.Context(), []*Dataset{d})
	require.NoError(t, err)
	assert.Empty(t, append(found.Errors, found.Warnings...))
}

func TestADeviceFileTravelsWithItsDataset(t *testing.T) {
	mine, err := accelerators.Parse("mine.yaml", []byte("version: 1\nextends: grace\ncores: 4"))
	require.NoError(t, err)
	d, err := Generate(t.Context(), t.TempDir(), GenerateOptions{Kernels: 1, Sizes: 1, Devices: []*accelerators.Device{mine}})
	require.NoError(t, err)
	again, err := d.Devices().Load(d.Rows[0].Device)
	require.NoError(t, err)
	assert.Equal(t, mine.Figures(), again.Figures())
}

func TestGenerateReplacesNoMeasurementsAndStopsWhenCancelled(t *testing.T) {
	dir := withTable(t, clean)
	_, err := Generate(t.Context(), dir, GenerateOptions{Kernels: 1})
	assert.ErrorContains(t, err, "holds measurements")
	assert.Equal(t, clean, testkit.Read(t, filepath.Join(dir, tableName)))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir = t.TempDir()
	_, err = Generate(ctx, dir, GenerateOptions{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.NoFileExists(t, filepath.Join(dir, tableName))
}
