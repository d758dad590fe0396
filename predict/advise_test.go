package predict_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/lab/synth"
	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

func load(t testing.TB, predictor string) *predict.Predictor {
	p, err := predict.Load(predict.Options{Predictor: predictor})
	require.NoError(t, err)
	return p
}

func text(code string) predict.Source { return predict.Source{Path: "test.c", Text: []byte(code)} }

func example(t testing.TB, name string) predict.Source {
	return text(testkit.Read(t, testkit.Path("examples", name)))
}

func examplesAndRandomKernels(t *testing.T, count int) (sources []predict.Source) {
	paths, err := filepath.Glob(testkit.Path("examples", "*.c"))
	require.NoError(t, err)
	for _, path := range paths {
		sources = append(sources, example(t, filepath.Base(path)))
	}
	for i := range count {
		sources = append(sources, text(synth.Kernel(77, i).Text))
	}
	return sources
}

var everySize = map[string]float64{"n": 700, "m": 600, "p": 40, "q": 30, "steps": 20, "nnz": 9000, "depth": 50}

func TestAVariantScoresAsItsPatchedFileDoes(t *testing.T) {
	p, compared := load(t, ""), 0
	for _, source := range examplesAndRandomKernels(t, 60) {
		advice, err := p.Advise(t.Context(), source, predict.AdviseOptions{Set: everySize, Devices: []string{"xeon-16", "h100-sxm"}})
		require.NoError(t, err)
		if len(advice.Regions) != 1 || len(advice.Regions[0].Parts) > 0 {
			continue
		}
		region := &advice.Regions[0]
		for _, o := range region.Under(predict.Policy{ReorderFP: true}).Options {
			if len(o.Needs) > 0 {
				continue
			}
			request := predict.Request{Source: source, Function: region.Function, Set: everySize, Device: o.Device, Variant: o.Variant}
			applied, err := p.Score(t.Context(), request)
			require.NoError(t, err)
			request.Variant, request.Text = "", advice.Apply([]predict.Choice{{Region: region, Option: o}})
			reread, err := p.Score(t.Context(), request)
			require.NoError(t, err)
			// The patched file's guards are in its graph, and take a little time of their own.
			assert.InEpsilon(t, reread.Seconds, applied.Seconds, 0.05, "%s\n%s", o.Variant, request.Text)

			request.Variant, request.Text, request.Line = o.Variant, source.Text, region.Line
			alone, err := p.Score(t.Context(), request)
			require.NoError(t, err)
			assert.InEpsilon(t, o.Seconds, alone.Seconds, 1e-6, "%s\n%s", o.Variant, source.Text)
			compared++
		}
	}
	assert.Greater(t, compared, 200)
}

func TestOptionsAreRankedAndPortsHaveNoEdits(t *testing.T) {
	advice, err := load(t, "").Advise(t.Context(), example(t, "heat.c"), predict.AdviseOptions{})
	require.NoError(t, err)
	require.Len(t, advice.Regions, 1)
	options := advice.Regions[0].Options
	assert.True(t, slices.IsSortedFunc(options, func(a, b predict.Option) int { return int(1e12 * (a.Seconds - b.Seconds)) }))
	var offered []string
	for _, o := range options {
		offered = append(offered, o.Device+" "+o.Variant+" "+o.Basis)
		assert.Equal(t, o.Port || o.Variant == "as_written", len(o.Edits) == 0, o.Variant)
		assert.True(t, o.Low < o.Seconds && o.Seconds < o.High, o.Variant)
	}
	assert.Subset(t, offered, []string{"xeon-16 as_written measured", "xeon-16 cpu measured", "xeon-16 cpu_collapse measured",
		"h100-sxm gpu_mem measured", "h100-sxm gpu_collapse_mem measured", "tpu-v5p port analytic", "sn40l port analytic"})
	assert.NotContains(t, offered, "h100-sxm gpu measured")
}

func TestTheBestChoiceChangesNearTheBreakEven(t *testing.T) {
	p := load(t, "analytic")
	advise := func(n float64) predict.Region {
		advice, err := p.Advise(
			t.Context(),
			example(t, "heat.c"),
			predict.AdviseOptions{Set: map[string]float64{"n": n, "steps": n / 10}, Devices: []string{"xeon-16", "h100-sxm"}},
		)
		require.NoError(t, err)
		return advice.Regions[0]
	}
	points := advise(2000).BreakEven
	at := slices.IndexFunc(points, func(b predict.BreakEven) bool { return b.Change == "offload" })
	require.GreaterOrEqual(t, at, 0)
	below, above := advise(points[at].Value/2), advise(points[at].Value*2)
	assert.Equal(t, "xeon-16", below.Best().Device)
	assert.Equal(t, "h100-sxm", above.Best().Device)
}

func TestPatchesLeaveSumsInOrderUnlessAllowed(t *testing.T) {
	const iteration = `void f(int n, int steps, double *x, double *y, double *history) {
  for (int t = 0; t < steps; t++) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += x[i] * x[i];
    for (int i = 0; i < n; i++) x[i] = exp(sin(y[i])) * %s;
    history[t] = sum;
  }
}`
	options := predict.AdviseOptions{Set: map[string]float64{"n": 1e6, "steps": 50}, Devices: []string{"xeon-16"}}
	for factor, compounds := range map[string]bool{"sum": true, "t": false} {
		advice, err := load(t, "").Advise(t.Context(), text("#include <math.h>\n"+fmt.Sprintf(iteration, factor)), options)
		require.NoError(t, err)
		policy := predict.DefaultPolicy()
		patched := string(advice.Apply(advice.Choose(policy)))
		assert.Contains(t, patched, "#pragma omp parallel for")
		assert.NotContains(t, patched, "reduction")

		policy.ReorderFP = true
		choices := advice.Choose(policy)
		assert.Contains(t, string(advice.Apply(choices)), "reduction(+:sum)")
		assert.Equal(t, compounds, choices[0].Option.Compounds)
	}
}

func TestAMixedPlacementBeatsEveryDevice(t *testing.T) {
	p := load(t, "")
	placement, err := p.Place(t.Context(), example(t, "pipeline.c"), predict.PlaceOptions{Devices: []string{"xeon-16", "h100-sxm"}})
	require.NoError(t, err)
	require.Len(t, placement.Kernels, 2)
	assert.Equal(t, "h100-sxm", placement.Kernels[0].Device)
	assert.Equal(t, "xeon-16", placement.Kernels[1].Device)
	assert.Less(t, 1.5*placement.Seconds, placement.Single.Seconds)
	total := placement.Kernels[0].Seconds + placement.Kernels[1].Seconds
	for _, transfer := range placement.Transfers {
		assert.NotEqual(t, "grid", transfer.Array)
		total += transfer.Seconds
	}
	assert.InEpsilon(t, total, placement.Seconds, 1e-9)
}

func TestOnePredictorServesManyGoroutines(t *testing.T) {
	sources := examplesAndRandomKernels(t, 6)
	answers := func(p *predict.Predictor) (seconds []float64) {
		for _, source := range sources {
			score, scoreErr := p.Score(t.Context(), predict.Request{Source: source, Set: everySize})
			advice, adviseErr := p.Advise(t.Context(), source, predict.AdviseOptions{Set: everySize})
			placement, placeErr := p.Place(t.Context(), source, predict.PlaceOptions{Set: everySize})
			if assert.NoError(t, scoreErr) && assert.NoError(t, adviseErr) && assert.NoError(t, placeErr) {
				seconds = append(seconds, score.Seconds, advice.Regions[0].Best().Seconds, placement.Seconds)
			}
		}
		return seconds
	}
	want, shared := answers(load(t, "")), load(t, "")
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() { assert.Equal(t, want, answers(shared)) })
	}
	group.Wait()
}

func TestACancelledContextStopsEveryCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p, source := load(t, ""), example(t, "heat.c")
	_, err := p.Score(ctx, predict.Request{Source: source})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = p.Advise(ctx, source, predict.AdviseOptions{})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = p.Place(ctx, source, predict.PlaceOptions{})
	assert.ErrorIs(t, err, context.Canceled)
}

// Each of these once took exponential time, or overflowed the stack.
func TestShapesThatDoubleAtEachStepAreAdvised(t *testing.T) {
	inLoop := func(before, step string) string {
		return "void f(int n, double *a, long *x) { double t = 1; long k = n; for (int i = 0; i < n; i++) {" + before +
			strings.Repeat(step, 60) + "a[k] += t; } }"
	}
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	for _, text := range []string{
		inLoop("", "if (x[i] > k) t += a[i]; k++;"),
		inLoop("t = a[i];", "t *= t;"),
		inLoop("k = i;", "k += k;"),
		"void f(int *a) { for (int i = 0; i < 2; i++) f(a + i); }",
	} {
		advice, err := p.Advise(t.Context(), predict.Source{Text: []byte(text)}, predict.AdviseOptions{})
		require.NoError(t, err)
		assert.Len(t, advice.Regions, 1)
	}
}

func TestNoDirectiveGoesWhereACompilerRejectsIt(t *testing.T) {
	const loop = "for (int i = 0; i < n; i++) a[i] = a[i] / (x + 2);"
	p := load(t, "analytic")
	for code, cause := range map[string]string{
		"void f(int n, double *a, double x) { " + loop + " }":                                                   "",
		"constexpr void f(int n, double *a, double x) { " + loop + " }":                                         "constant expression",
		"constexpr void f(int n, double *a) { [](int n, double *a, double x) { " + loop + " }(n, a, 1); }":      "constant expression",
		"constexpr auto f = [](int n, double *a, double x) { " + loop + " };":                                   "constant expression",
		"struct P { double x, y; }; void f(int n, double *a, P p) { auto [x, y] = p; " + loop + " }":            "structured binding",
		"void f(int n, double *a, double x) { " + strings.Replace(loop, "int i = 0", "int i{0}", 1) + " }":      "initialised with =",
		"void f(int n, double *a, double x) { " + strings.Replace(loop, "int i = 0", "int i(n == 1)", 1) + " }": "initialised with =",
	} {
		advice, err := p.Advise(t.Context(), predict.Source{Path: "a.cpp", Text: []byte(code)}, predict.AdviseOptions{Devices: []string{"xeon-16", "h100-sxm"}})
		require.NoError(t, err)
		require.NotEmpty(t, advice.Regions, code)
		region := advice.Regions[0]
		assert.Equal(t, cause == "", slices.ContainsFunc(region.Options, func(o predict.Option) bool { return len(o.Edits) > 0 }), code)
		assert.Contains(t, fmt.Sprint(region.Rejected), cause)
	}
}

func TestWhatCompilersCannotOffloadIsNotOffloaded(t *testing.T) {
	p := load(t, "analytic")
	for path, code := range map[string]string{
		"member.c":   "struct A { double x; }; static struct A g(double x) { return (struct A){x}; } void f(int n, double *a) { LOOP g(a[i]).x; }",
		"member.cpp": "struct A { double x; }; void f(int n, double *a) { LOOP A{a[i]}.x; }",
		"lambda.cpp": "void f(int n, double *a, double k) { auto g = [k](double x) { return x + k; }; k = 0; LOOP g(a[i]); }",
	} {
		source := predict.Source{Path: path, Text: []byte(strings.Replace(code, "LOOP", "for (int i = 0; i < n; i++) a[i] =", 1))}
		advice, err := p.Advise(t.Context(), source, predict.AdviseOptions{Devices: []string{"xeon-16", "h100-sxm"}})
		require.NoError(t, err)
		var patched []string
		for _, o := range advice.Regions[0].Options {
			if len(o.Edits) > 0 {
				patched = append(patched, o.Device)
			}
		}
		assert.Equal(t, []string{"xeon-16"}, slices.Compact(patched), path)
	}
}
