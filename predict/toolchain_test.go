package predict_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

func scoreUnder(t *testing.T, p *predict.Predictor, body, flags string) *predict.Score {
	text := "#include <math.h>\nstruct plane { unsigned char *px; };\n" +
		"float f(int n, float *restrict a, const float *restrict b, struct plane *p) { float s = 0;\n" + body + "\nreturn s; }"
	source := predict.Source{Text: []byte(text), Flags: strings.Fields(flags)}
	score, err := p.Score(t.Context(), predict.Request{Source: source, Device: "zen3-2", Set: map[string]float64{"n": 40000}})
	require.NoError(t, err)
	return score
}

func TestFlagsChangeWhatTheyReallyChange(t *testing.T) {
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	const each, gcc, clang = "for (int i = 0; i < n; i++) ", "--cc=gcc -O3 -march=native", "--cc=clang -O3 -march=native"
	for _, c := range []struct {
		body, slow, fast string
		least            float64
	}{
		{each + "s += a[i] * b[i];", gcc, gcc + " -ffast-math", 2.5},
		{each + "s += a[i] * b[i];", clang, clang + " -ffast-math", 2.5},
		{each + "a[i] = a[i] * b[i] + 1;", "--cc=gcc -O2", gcc, 2},
		{each + "a[i] = a[i] * b[i] + 1;", "--cc=gcc -O0", "--cc=gcc -O2", 2},
		{each + "a[i] = fmaxf(a[i], b[i]);", gcc, clang, 3},
		{each + "a[i] = expf(b[i]);", gcc, gcc + " -ffast-math", 2},
		{each + "a[i] = sqrtf(b[i]);", clang, clang + " -fno-math-errno", 2},
		{"#pragma omp parallel for\n" + each + "a[i] = sinf(b[i]);", gcc + " -fno-openmp", gcc, 1.4},
	} {
		ratio := scoreUnder(t, p, c.body, c.slow).Seconds / scoreUnder(t, p, c.body, c.fast).Seconds
		assert.Greater(t, ratio, c.least, "%s under %s", c.body, c.slow)
	}
	member := scoreUnder(t, p, each+"p->px[i] ^= 7;", gcc)
	assert.Greater(t, member.Seconds, 4*scoreUnder(t, p, "unsigned char *px = p->px;\n"+each+"px[i] ^= 7;", gcc).Seconds)
}

func TestAnUnknownFlagIsNamedAndWidensTheRange(t *testing.T) {
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	const body = "for (int i = 0; i < n; i++) a[i] += b[i];"
	known, unknown := scoreUnder(t, p, body, "-O2 -Wall"), scoreUnder(t, p, body, "-O2 -fsanitize=address")
	assert.Contains(t, known.Assumptions(), "built with clang -O2")
	assert.Contains(t, strings.Join(unknown.Assumptions(), "\n"), "-fsanitize=address is not modelled")
	assert.Equal(t, known.Seconds, unknown.Seconds)
	assert.Greater(t, unknown.High/unknown.Low, known.High/known.Low)
}

func TestGCCLeavesBareStridesScalar(t *testing.T) {
	for body, vectorised := range map[string]bool{"a[i * n] = 2 * b[i];": false, "s += b[i * n];": false, "s += a[i] * b[i * n];": true, "a[i] = 2 * b[i * n];": true} {
		code := "float f(int n, float *restrict a, float *restrict b) { float s = 0; for (int i = 0; i < n; i++) " + body + " return s; }"
		path := filepath.Join(testkit.Write(t, t.TempDir(), map[string]string{"a.c": code}), "a.c")
		loops, _, err := inspect.File(testkit.File(t, path, "--cc=gcc", "-O3", "-march=native"), "", unit.Given{}, 1)
		require.NoError(t, err)
		assert.Equal(t, vectorised, loops[0].Vectorised, body)
	}
}

func TestCompilersDifferInWhatTheyUnrollAndPromote(t *testing.T) {
	const short, long = "for (int i = 0; i < n; i++) for (int k = 0; k < 8; k++) ", "for (int i = 0; i < n; i++) for (int k = 0; k < 32; k++) "
	const taps = "for (int i = 0; i < n; i++) for (int k = 0; k < n; k++) a[i] += b[i + k];"
	for _, c := range []struct{ pointer, body, flags, reason string }{
		{"restrict", short + "a[i] = a[i] * b[k] + 1;", "--cc=gcc -O3", "unrolled whole"},
		{"restrict", short + "a[i] = a[i] * b[k] + 1;", "--cc=gcc -O2", "iteration"},
		{"restrict", long + "a[i] = a[i] * b[k] + 1;", "--cc=gcc -O3", "iteration"},
		{"restrict", long + "a[i] = a[i] * b[k] + 1;", "--cc=clang -O3", "unrolled whole"},
		{"restrict", taps, "--cc=gcc -O3", ""},
		{"", taps, "--cc=gcc -O3", "total"},
	} {
		code := fmt.Sprintf("void f(int n, int *%s a, int *b) { %s }", c.pointer, c.body)
		path := filepath.Join(testkit.Write(t, t.TempDir(), map[string]string{"a.c": code}), "a.c")
		loops, _, err := inspect.File(testkit.File(t, path, strings.Fields(c.flags)...), "", unit.Given{}, 1)
		require.NoError(t, err)
		inner := loops[0].Loops[0]
		assert.Equal(t, c.reason == "", inner.Vectorised, "%s %s", code, c.flags)
		assert.Contains(t, inner.VectorReason, c.reason, "%s %s", code, c.flags)
	}
}

func TestWhatGCCTurnsIntoOneCallCostsLess(t *testing.T) {
	const each = "for (int i = 0; i < n; i++) "
	for _, pair := range [][2]string{{"a[i] = 0;", "a[i] = i;"}, {"a[i] = sin(b[i]) * cos(b[i]);", "a[i] = sin(b[i]) * cos(a[i]);"}} {
		p := load(t, "analytic")
		assert.Less(t, scoreUnder(t, p, each+pair[0], "--cc=gcc -O2").Seconds, 0.9*scoreUnder(t, p, each+pair[1], "--cc=gcc -O2").Seconds, pair[0])
	}
}

func TestHalfRateVectorsDoNotSlowScalarCode(t *testing.T) {
	half := filepath.Join(testkit.Write(t, t.TempDir(), map[string]string{"half.yaml": "version: 1\nextends: zen3-2\nfp64: 51.2 GFLOP/s\nfp32: 102.4 GFLOP/s\n"}), "half.yaml")
	const code = "void f(int n, double *restrict a) { for (int i = 0; i < n; i++) { double x = a[i]; a[i] = x * x * x * x * x * x * x * x * x; } }"
	slowdown := func(flags ...string) float64 {
		p, r := load(t, "analytic"), predict.Request{Source: predict.Source{Text: []byte(code), Flags: flags}, Set: map[string]float64{"n": 2000}, Device: "zen3-2"}
		whole := score(t, p, r).Seconds
		r.Device = half
		return score(t, p, r).Seconds / whole
	}
	assert.InDelta(t, 1, slowdown("--cc=gcc", "-O2"), 1e-6)
	assert.Greater(t, slowdown("--cc=gcc", "-O3", "-march=native"), 1.1)
}

func TestMembersThatNoStoreReachesCostNothing(t *testing.T) {
	const nest = "for (int i = 0; i < 5000; i++) for (int j = 0; j < %s; j++) %s[i * %[1]s + j] += 1; }"
	p := load(t, "analytic")
	plain := score(t, p, predict.Request{Source: text(fmt.Sprintf("void f(int m, float *a) { "+nest, "m", "a")), Set: map[string]float64{"m": 4}})
	members := fmt.Sprintf("struct G { int m; float *a; }; void f(struct G *g) { "+nest, "g->m", "g->a")
	assert.InEpsilon(t, plain.Seconds, score(t, p, predict.Request{Source: text(members), Set: map[string]float64{"g->m": 4}}).Seconds, 0.02)
}

func TestARegionPaysForATotalThatOnlyItsInnerLoopAddsTo(t *testing.T) {
	const code = "double f(int n, double *a) { double s = 0;\nfor (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s += a[j] / a[i];\nreturn s; }"
	p, r := load(t, "analytic"), predict.Request{Source: text(code), Set: map[string]float64{"n": 2000}}
	whole := score(t, p, r).Seconds
	r.Line = 2
	assert.InEpsilon(t, whole, score(t, p, r).Seconds, 0.02)
}

func TestARangeWidensAsLessIsKnownOfTheCPU(t *testing.T) {
	const figures = "version: 1\nclass: cpu\ncores: 2\nclock: 3 GHz\nvector: 256 bit\nfp64: 96 GFLOP/s\nfp32: 192 GFLOP/s\nl1: 32 KiB\nl2: 512 KiB\n" +
		"shared_cache: 32 MiB\nmemory: 24 GiB\nbandwidth: 50 GB/s\ncore_bandwidth: 20 GB/s\nlatency: 110 ns\nlaunch: 1 us\npower: 9 W\nidle_power: 2 W\n"
	dir := testkit.Write(t, t.TempDir(), map[string]string{
		"timed.yaml": figures + "source: loopcast devices detect\n", "host.yaml": figures + "name: host\n", "sheet.yaml": figures,
	})
	p, narrower := load(t, "hybrid"), 1.0
	for _, device := range []string{"zen3-2", filepath.Join(dir, "timed.yaml"), filepath.Join(dir, "host.yaml"), filepath.Join(dir, "sheet.yaml")} {
		s := score(t, p, predict.Request{Source: text("void f(float *a) { for (int i = 0; i < 4000; i++) a[i] *= 3; }"), Device: device})
		assert.Greater(t, s.High/s.Low, 1.1*narrower, device)
		narrower = s.High / s.Low
	}
}
