package predict_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

var cpuAndGPU = []string{"xeon-16", "h100-sxm"}

func adviseProgram(t *testing.T, devices []string, sources ...predict.Source) (program predict.Program) {
	p := load(t, "")
	linked, err := p.Link(t.Context(), sources, predict.LinkOptions{})
	require.NoError(t, err)
	for _, source := range linked {
		advice, err := p.Advise(t.Context(), source, predict.AdviseOptions{Devices: devices})
		require.NoError(t, err)
		program = append(program, advice)
	}
	return program
}

func input(name string) predict.Source { return predict.Source{Path: testkit.Path("programs", name)} }

func patched(advice *predict.Advice) string {
	return string(advice.Apply(advice.Choose(predict.DefaultPolicy())))
}

func TestAShortLoopThatIsCalledOftenComesFirst(t *testing.T) {
	program := adviseProgram(t, cpuAndGPU[:1], input("hot_step.c"))
	first, run := program[0].Regions[0], program.Run(predict.DefaultPolicy())
	assert.Equal(t, "step", first.Function)
	assert.Greater(t, first.Share, 0.9)
	assert.Equal(t, 1e5, first.Runs)
	assert.False(t, first.Guessed)
	assert.Equal(t, "step", run.Functions[0].Function)
	assert.Less(t, run.AdvisedSeconds, run.Seconds/2)

	total := 0.0
	for _, f := range run.Functions {
		total += f.SelfSeconds
	}
	assert.InEpsilon(t, run.Seconds, total, 1e-9)
}

func TestAPatchThatRestsOnAGuessCarriesItsBreakEven(t *testing.T) {
	const kernel = "void f(int n, int m, double *restrict a) {\n  for (int i = 0; i < n; i++)\n    for (int j = 0; j < m; j++) a[i] = a[i] / 3 + j;\n}\n"
	assert.Regexp(t, `parallel for.* if\(\(double\)n\*m >= \d+\)`, patched(adviseProgram(t, cpuAndGPU[:1], text(kernel))[0]))

	sized := patched(adviseProgram(t, cpuAndGPU[:1], text("// loopcast: set n=9000 m=9000\n"+kernel))[0])
	assert.Contains(t, sized, "parallel for")
	assert.NotContains(t, sized, "if(")
}

func TestAGuessLeavesDirectivesAlone(t *testing.T) {
	advice := adviseProgram(t, cpuAndGPU[:1], input("expert_directive.c"))[0]
	for _, r := range advice.Regions {
		for _, o := range r.Options {
			if r.Function == "smooth" && (o.Variant == "serial" || strings.HasPrefix(o.Variant, "cpu")) {
				assert.Empty(t, o.Edits, o.Variant)
			}
		}
	}
	assert.Contains(t, patched(advice), "#pragma omp parallel for private(i, j, k, row, dia)")
}

func TestALoopThatTheRunNeverReachesIsNotPatched(t *testing.T) {
	advice := adviseProgram(t, cpuAndGPU[:1], text("double a[9000000];\nvoid idle(void) { for (int i = 0; i < 9000000; i++) a[i] /= 3; }\nint main(void) {}\n"))[0]
	assert.True(t, advice.Regions[0].Unreached)
	assert.Empty(t, advice.Choose(predict.DefaultPolicy()))
}

func TestOtherBuildsOfAnIfdefKeepTheLoopAsItWas(t *testing.T) {
	const kernel = "// loopcast: set n=9000000\nvoid f(int n, double *a) {\n  for (int i = 0; i < n; i++) {\n#%s\n    a[0] = i;\n#endif\n    a[i] /= 3;\n  }\n}\n"
	with := func(test string) string {
		return patched(adviseProgram(t, cpuAndGPU[:1], text(strings.Replace(kernel, "%s", test, 1)))[0])
	}
	assert.Regexp(t, `#if !defined\(TRACE\)\n +#pragma omp parallel for.*\n +#endif\n`, with("ifdef TRACE"))
	assert.NotContains(t, with("if defined(TRACE) || LEVEL > 2"), "pragma")
}

func TestASerialCalleeGainsNothingFromItsCallersDevice(t *testing.T) {
	for _, r := range adviseProgram(t, cpuAndGPU, input("serial_solve.c"))[0].Regions {
		if r.Function == "outer" {
			assert.Less(t, r.Best().Speedup, 1.15)
		}
	}
}

func TestThePortsPlanListsWhatHoldsItBack(t *testing.T) {
	program := adviseProgram(t, cpuAndGPU, text(`double a[9000000], b[9000000];
void wide(void) { for (int i = 0; i < 9000000; i++) a[i] = a[i] / 3 + b[i]; }
void chain(void) { for (int i = 1; i < 900000; i++) b[i] = b[i - 1] / 3 + a[i]; }
int main(void) { for (int t = 0; t < 500; t++) { wide(); chain(); } }
`))
	policy := predict.DefaultPolicy()
	policy.Offload = true
	run := program.Run(policy)
	port := run.Ports[0]
	require.Len(t, port.Moves, 1)
	assert.Equal(t, "wide", port.Moves[0].Function)
	at := slices.IndexFunc(port.Blockers, func(b predict.Blocker) bool { return b.Function == "chain" })
	require.NotEqual(t, -1, at)
	assert.Contains(t, port.Blockers[at].Reasons[0], "b[i-1]")
	assert.Greater(t, port.Seconds, port.Blockers[at].Seconds, "Amdahl's law")
	assert.False(t, slices.ContainsFunc(program.Choose(policy), func(c predict.Choice) bool { return c.Joint }), "the host uses the arrays")
}

func TestLibraryCallsCostWhatTheyDo(t *testing.T) {
	p := load(t, "")
	seconds := func(source predict.Source, function string, n float64) float64 {
		score, err := p.Score(t.Context(), predict.Request{Source: source, Function: function, Set: map[string]float64{"n": n}})
		require.NoError(t, err)
		return score.Seconds
	}
	assert.InEpsilon(t, 8, seconds(input("library_call.c"), "powers", 4096)/seconds(input("library_call.c"), "powers", 2048), 0.05)
	assert.Greater(t, seconds(input("strlen_bound.c"), "blank_rescan", 1), 300*seconds(input("strlen_bound.c"), "blank_once", 1))
	others := text(`void sort(int n, int *a, int (*less)()) { qsort(a, n, 4, less); }
		void fft(int n, void *a) { void *plan = fftw_plan_dft_2d(n, n, a, a, 1, 0); fftw_execute(plan); }`)
	assert.InDelta(t, 0.1, seconds(others, "sort", 1e6), 0.07)
	assert.InDelta(t, 0.02, seconds(others, "fft", 1024), 0.015)
}

func TestPlaceFollowsCalls(t *testing.T) {
	plan, err := load(t, "").Place(t.Context(), text(`static void scale(int n, double *x) { for (int i = 0; i < n; i++) x[i] /= 3; }
void both(double *small, double *large) { scale(1000, small); scale(90000000, large); }`), predict.PlaceOptions{Function: "both", Devices: cpuAndGPU})
	require.NoError(t, err)
	require.Len(t, plan.Kernels, 2)
	assert.Equal(t, "scale", plan.Kernels[0].Function)
	assert.Greater(t, plan.Kernels[1].Seconds, 100*plan.Kernels[0].Seconds)
}

func TestRowsWhoseLengthIsDataAreNoProvenRace(t *testing.T) {
	advice := adviseProgram(t, cpuAndGPU[:1], text(`void kick(int cells, const int *fill, double *p) {
#pragma omp parallel for
  for (int c = 0; c < cells; c++)
    for (int s = 64 * c, k = 0; k < fill[c]; k++, s++) p[s] += 1;
}`))[0]
	assert.Empty(t, advice.Regions[0].Faults)
}
