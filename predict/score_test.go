package predict_test

import (
	"io/fs"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/predict"
)

func score(t *testing.T, p *predict.Predictor, r predict.Request) *predict.Score {
	t.Helper()
	s, err := p.Score(t.Context(), r)
	require.NoError(t, err, "%s", r.Text)
	return s
}

func TestNoPredictorBeatsThePeaksAtAnySize(t *testing.T) {
	const product = `void f(long n, double *a, double *b, double *c) {
  #pragma omp target teams distribute parallel for collapse(2)
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++) c[i*n + j] += a[i*n + k] * b[k*n + j];
}`
	const triad = `void f(long n, double *a, double *b, double *c) {
  #pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++) c[i] = a[i] + 3 * b[i];
}`
	for _, predictor := range []string{"analytic", "graph", "hybrid"} {
		p := load(t, predictor)
		for _, name := range []string{"xeon-16", "zen3-2", "epyc-9654", "h100-sxm", "mi300x"} {
			device, err := accelerators.Load(name)
			require.NoError(t, err)
			peaks := opaque.Open(device)
			for _, n := range []float64{1, 30, 3e3, 1e5, 3e7} {
				s := score(t, p, predict.Request{Source: text(product), Device: name, Set: map[string]float64{"n": n}})
				assert.GreaterOrEqual(t, s.Low, 0.999*2*n*n*n/peaks.FP64, "%s on %s at %g", predictor, name, n)
			}
			for _, n := range []float64{1e9, 1e12, 1e15} {
				s := score(t, p, predict.Request{Source: text(triad), Device: name, Set: map[string]float64{"n": n}})
				assert.GreaterOrEqual(t, s.Low, 0.999*(24*n-peaks.L3-peaks.Cores*(peaks.L1+peaks.L2))/peaks.Bandwidth, "%s on %s at %g", predictor, name, n)
			}
		}
	}
}

func TestRangesWidenWithWhatIsAssumed(t *testing.T) {
	p := load(t, "")
	width := func(source predict.Source, device, basis string) float64 {
		s := score(t, p, predict.Request{Source: source, Device: device, Set: map[string]float64{"n": 1000}})
		assert.Equal(t, basis, s.Basis)
		return s.High / s.Low
	}
	heat := example(t, "heat.c")
	assert.Less(t, width(heat, "xeon-16", "measured"), width(heat, "epyc-9654", "transferred"))
	assert.Less(t, 2*width(heat, "xeon-16", "measured"), width(heat, "tpu-v4", "analytic"))
	counted := text("void f(int n, double *x) { for (int i = 0; i < n; i++) for (int k = 0; k < 16; k++) x[i] = sqrt(x[i]); }")
	guessed := text("void f(int n, double *x) { for (int i = 0; i < n; i++) while (x[i] > x[0]) x[i] = sqrt(x[i]); }")
	assert.Less(t, width(counted, "xeon-16", "measured"), width(guessed, "xeon-16", "measured"))
}

func TestHybridEqualsAnalyticForAClassWithoutTimings(t *testing.T) {
	for _, device := range []string{"tpu-v5p", "cs-3"} {
		r := predict.Request{Source: example(t, "matmul.c"), Device: device}
		assert.Equal(t, score(t, load(t, "analytic"), r).Seconds, score(t, load(t, "hybrid"), r).Seconds)
	}
}

func TestAChangedHeaderIsReadAgain(t *testing.T) {
	header := "#define N 1000000\n"
	p, err := predict.Load(predict.Options{ReadFile: func(path string) ([]byte, error) {
		if path == "size.h" {
			return []byte(header), nil
		}
		return nil, fs.ErrNotExist
	}})
	require.NoError(t, err)
	r := predict.Request{Source: text("#include \"size.h\"\nvoid f(double *x) { for (int i = 1; i < N; i++) x[i] /= x[i-1]; }")}
	before := score(t, p, r).Seconds
	header = "#define N 100000000\n"
	assert.InDelta(t, 2, math.Log10(score(t, p, r).Seconds/before), 0.5)
}

func TestMoreThreadsThanCoresAreNeverFaster(t *testing.T) {
	for _, predictor := range []string{"analytic", "graph", "hybrid"} {
		p := load(t, predictor)
		for _, body := range []string{"a[i] = sqrt(a[i]);", "a[i] = a[x[i]];", "for (int j = 0; j < i; j++) a[i] += j;"} {
			source := text("void f(int n, double *a, int *x) {\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) " + body + "\n}")
			seconds := func(threads int) float64 {
				return score(t, p, predict.Request{Source: source, Device: "grace", Threads: threads, Set: map[string]float64{"n": 1e6}}).Seconds
			}
			for _, threads := range []int{73, 144, 1000} {
				assert.GreaterOrEqual(t, seconds(threads), seconds(72), "%s: %s on %d threads", predictor, body, threads)
			}
		}
	}
}
