package measure

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/system"
)

// A device file holds peaks, which no prediction may beat. A short test reaches about this share of them.
const (
	reachedArithmetic = 0.95
	reachedBandwidth  = 0.8
)

// probeKernels are those of the suite whose timings say most about the rest. They were picked one by one, each
// to shrink most the variance that a linearised calibration leaves in its predictions for the training kernels.
var probeKernels = strings.Fields(`multiplicative_nmf_rounds token_grad_scatter hemisphere_sky_visibility bootstrap_mean_spread
	fractional_pnorm_gap gemvt_column_walk intdiv_by_variable yee_curl_structs diode_curve_bisection byte_heat_torus
	edge_stopping_diffusion complex_shift_richardson roadmap_all_pairs random_table_gather sinegordon_sheet_kick
	oriented_cell_bins genz_cube_midpoint ragged_bag_mean rotary_pair_twist fingerprint_tanimoto_grid`)

// Probes returns the few kernels that are enough to calibrate a CPU roughly.
func Probes() []Source {
	return slices.DeleteFunc(Suite(), func(s Source) bool {
		return !slices.Contains(probeKernels, strings.TrimSuffix(path.Base(s.Path), ".c"))
	})
}

// KnownOrDetect loads a dataset's own file for a device, so that a resumed run keeps it, or else detects one.
func (b *Bench) KnownOrDetect(ctx context.Context, dir, name string) (*accelerators.Device, error) {
	d, err := accelerators.Load(filepath.Join(dir, "devices", name+".yaml"))
	if errors.Is(err, fs.ErrNotExist) {
		return b.Detect(ctx, name)
	}
	return d, err
}

// Detect describes this machine's CPU, from what the system reports and from short timings.
func (b *Bench) Detect(ctx context.Context, name string) (*accelerators.Device, error) {
	t := system.ReadTopology()
	output, err := b.runProgram(ctx, "probe", strconv.Itoa(t.Cores), strconv.Itoa(min(max(8*t.Caches[2], 128<<10), t.MemoryKiB/4)<<10))
	if err != nil {
		return nil, err
	}
	timed := map[string]float64{}
	for line := range strings.Lines(output) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		timed[key], _ = strconv.ParseFloat(value, 64)
	}
	fp64 := float64(t.Cores) * timed["core_fp64"] / reachedArithmetic / 1e9
	bandwidth := max(timed["bandwidth"], timed["core_bandwidth"]) / reachedBandwidth / 1e9
	source := system.DetectedSource + ", with " + b.Compiler + ". Cores, caches and memory are as the system reports them; " +
		"rates and delays are from short timings; power is a guess."
	text := "version: 1\nclass: cpu\n" + files.YAMLLine("name", name) + files.YAMLLine("description", system.Machine()) + files.YAMLLine("source", source) +
		t.YAML() + fmt.Sprintf("clock: %.3g GHz\nvector: %g bit\nfp64: %.1f GFLOP/s\nfp32: %.1f GFLOP/s\n", timed["clock"]/1e9, timed["vector"], fp64, 2*fp64) +
		fmt.Sprintf("bandwidth: %.1f GB/s\ncore_bandwidth: %.1f GB/s\n", bandwidth, timed["core_bandwidth"]/1e9) +
		fmt.Sprintf("latency: %.0f ns\nlaunch: %.2f us\n", timed["latency"]*1e9, max(timed["launch"]*1e6, 0.1)) + t.Unverified()
	return accelerators.Parse("the detected device", []byte(text))
}
