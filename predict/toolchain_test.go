package predict_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
