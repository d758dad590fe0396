package measure

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

// small holds sizes that are quick to run, and that no count of threads divides.
var small = unit.Given{Set: map[string]float64{"n": 29, "m": 23, "p": 11, "q": 7, "steps": 3, "nnz": 301}}

func examplesAndRandomKernels(t *testing.T, count int) []Source {
	paths, err := filepath.Glob(testkit.Path("examples", "*.c"))
	require.NoError(t, err)
	sources := Generated(11, count)
	for _, path := range append(paths, filepath.Join("testdata", "awkward.c")) {
		sources = append(sources, Source{Path: path, Text: []byte(testkit.Read(t, path))})
	}
	return sources
}

// everyOffer gathers what advise offers for each region, at small sizes and at large.
func everyOffer(t *testing.T, source Source) (trials []*Trial) {
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	for _, set := range []map[string]float64{small.Set, nil} {
		advice, err := p.Advise(
			t.Context(),
			predict.Source{Path: source.Path, Text: source.Text},
			predict.AdviseOptions{Set: set, Devices: []string{"xeon-16", "h100-sxm"}},
		)
		require.NoError(t, err)
		for regions := advice.Regions; len(regions) > 0; regions = append(regions[1:], regions[0].Parts...) {
			r := regions[0]
			at := slices.IndexFunc(trials, func(trial *Trial) bool { return trial.Line == r.Line && trial.EndLine == r.EndLine })
			if at < 0 {
				at, trials = len(trials), append(trials, &Trial{Source: source, Function: r.Function, Line: r.Line, EndLine: r.EndLine, Given: small, Threads: 3})
			}
			for _, o := range r.Options {
				change := Change{Variant: o.Variant}
				for _, e := range o.Edits {
					change.Edits = append(change.Edits, emit.Edit{Start: e.Start, End: e.End, Text: e.Text})
				}
				if len(o.Edits) > 0 && !slices.ContainsFunc(trials[at].Changes, func(c Change) bool { return c.Variant == o.Variant }) {
					trials[at].Changes = append(trials[at].Changes, change)
				}
			}
		}
	}
	return trials
}

// checkOffers builds and runs each offered variant, and compares it with the original.
func checkOffers(t *testing.T, b *Bench, sources []Source, keep func(variant string) bool) (checked int) {
	t.Setenv("OMP_PROC_BIND", "false")
	t.Setenv("OMP_WAIT_POLICY", "passive")
	for _, source := range sources {
		for _, trial := range everyOffer(t, source) {
			trial.Changes = slices.DeleteFunc(trial.Changes, func(c Change) bool { return !keep(c.Variant) })
			if len(trial.Changes) == 0 {
				continue
			}
			timings, err := b.Verify(t.Context(), *trial)
			require.NoError(t, err, "%s:%d", source.Path, trial.Line)
			for i, timing := range timings {
				assert.NoError(t, timing.Err, "%s:%d under %v", source.Path, trial.Line, trial.Changes[i])
				checked++
			}
		}
	}
	return checked
}

func randomKernelCount() int {
	count, _ := strconv.Atoi(os.Getenv("LOOPCAST_RANDOM_KERNELS"))
	return cmp.Or(count, 24)
}

func TestOfferedVariantsComputeWhatTheOriginalDoes(t *testing.T) {
	assert.Greater(t, checkOffers(t, newTestBench(t, "cc", "-O1"), examplesAndRandomKernels(t, randomKernelCount()), func(string) bool { return true }), 150)
}

// offloadBench builds for a device with memory of its own, where a wrong map shows.
func offloadBench(t *testing.T) *Bench {
	cc := os.Getenv("LOOPCAST_OFFLOAD_CC")
	if cc == "" {
		t.Skip("set LOOPCAST_OFFLOAD_CC to a clang with the x86_64 offload plugin, as .ci/run does")
	}
	// LLVM's folder has a libgomp of its own, so it is put on the paths only here.
	resources, err := exec.Command(cc, "-print-resource-dir").Output()
	require.NoError(t, err)
	lib := filepath.Join(strings.TrimSpace(string(resources)), "..", "..")
	t.Setenv("LIBRARY_PATH", lib)
	t.Setenv("LD_LIBRARY_PATH", lib)
	b := newTestBench(t, cc, "-O1 -fopenmp-targets=x86_64-pc-linux-gnu")
	require.ErrorContains(t, b.CheckGPU(t.Context()), "a device that is not a GPU")
	return b
}

func TestOffloadedVariantsComputeWhatTheOriginalDoes(t *testing.T) {
	offloads := func(variant string) bool { return strings.HasPrefix(variant, "gpu") }
	assert.Greater(t, checkOffers(t, offloadBench(t), examplesAndRandomKernels(t, randomKernelCount()), offloads), 50)
}

var copyLine = regexp.MustCompile(`Copying data from (host|device) to.*Size=(\d+)`)

// copied runs a function's gpu_mem variant once, and returns the bytes that go each way, with those that the cost model expects.
func copied(t *testing.T, b *Bench, fn *unit.Function) (got, priced [2]float64) {
	applied, err := kernel.Apply(fn, schedule.Recipe{Base: schedule.GPU, Mapped: true}, false)
	require.NoError(t, err, fn.Name)
	h, err := newHarness(fn)
	require.NoError(t, err)
	copier := kernel.NewCopier(fn)
	copier.Add("offloaded", applied.Edits())
	// As the reference, with no variants after it, the copy is called exactly once.
	require.NoError(t, b.link(t.Context(), "kernel", h.program("k.c", copier.Text(), []variant{{function: "offloaded"}}), Source{}))
	sized := kernel.Whole(applied.Function(fn), nil).At(small, 1)
	args := []string{"20", "0", "1"}
	values, _ := h.values(sized.Binding)
	for _, x := range values {
		args = append(args, fmt.Sprint(x))
	}
	command := b.command(t.Context(), "kernel", append(args, "--")...)
	command.Env = append(command.Env, "OMP_TARGET_OFFLOAD=MANDATORY", "LIBOMPTARGET_INFO=32")
	output, err := command.CombinedOutput()
	require.NoError(t, err, string(output))
	for _, match := range copyLine.FindAllStringSubmatch(string(output), -1) {
		size, _ := strconv.ParseFloat(match[2], 64)
		got[map[string]int{"device": 1}[match[1]]] += size
	}
	for _, transfer := range sized.Work().Transfers {
		for way, goes := range []bool{transfer.To, transfer.From} {
			if goes {
				priced[way] += transfer.Count * transfer.Bytes
			}
		}
	}
	return got, priced
}

func TestOffloadCopiesExactlyWhatIsNeeded(t *testing.T) {
	const n, m, each = 29, 23, "for (int i = 0; i < n; i++) "
	b := offloadBench(t)
	for body, want := range map[string][2]float64{
		each + "a[i] = b[i];":                                                  {8 * n, 8 * n},
		each + "a[i] += b[i] * f[i];":                                          {20 * n, 8 * n},
		"for (int i = 1; i < n - 1; i++) a[i] = b[i - 1] + b[i + 1];":          {8 * n, 8 * (n - 2)},
		"for (int i = n; i >= 0; i--) a[i] = b[n - i + 5];":                    {8 * (n + 1), 8 * (n + 1)},
		each + "a[i] = b[i] > 1 ? 0 : a[i];":                                   {16 * n, 8 * n},
		each + "a[2 * i] = 1;":                                                 {8 * (2*n - 1), 8 * (2*n - 1)},
		each + "for (int j = 0; j < m; j++) a[i * m + j] = b[j];":              {8 * m, 8 * n * m},
		each + "for (int j = 0; j < m; j++) g[i][j] = b[i];":                   {8 * n, 8 * n * m},
		"double s = 0; " + each + "s += b[i]; a[0] = s;":                       {8*n + 8, 8},
		"for (int t = 0; t < 5; t++) {" + each + "a[i] = a[i] * 0.5 + b[i]; }": {16 * n, 8 * n},
		each + "a[i] = b[i] + 1;\n" + each + "f[i] = a[n - 1 - i];":            {8 * n, 12 * n},
	} {
		got, priced := copied(t, b, testkit.Function(t, "void k(int n, int m, double *a, double *b, float *f, double g[n][m]) {\n"+body+"\n}"))
		assert.Equal(t, want, got, body)
		assert.InDeltaSlice(t, want[:], priced[:], 8, body)
	}
}

func TestOffloadCopiesWhatIsPricedForRandomKernels(t *testing.T) {
	b, checked := offloadBench(t), 0
	for _, source := range Generated(12, randomKernelCount()) {
		functions, err := kernelsOf(source, "")
		require.NoError(t, err)
		if _, err := kernel.Apply(functions[0], schedule.Recipe{Base: schedule.GPU, Mapped: true}, false); err == nil {
			got, priced := copied(t, b, functions[0])
			// A few reduced scalars are copied too, and are priced with the reduction.
			assert.InDeltaSlice(t, priced[:], got[:], 32, string(source.Text))
			checked++
		}
	}
	assert.Greater(t, checked, 12)
}
