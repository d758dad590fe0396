package report

import (
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/predict"
)

func advise(t *testing.T, path, source string, devices ...string) *Advice {
	predictor, err := predict.Load(predict.Options{Predictor: "analytic"})
	require.NoError(t, err)
	file, err := predictor.Advise(t.Context(), predict.Source{Path: path, Text: []byte(source)}, predict.AdviseOptions{Devices: devices})
	require.NoError(t, err)
	return &Advice{Files: []*predict.Advice{file}, Policy: predict.DefaultPolicy(), Top: 6, Energy: true}
}

func TestTablesFitTheWindow(t *testing.T) {
	advice := advise(t, strings.Repeat("深い/folder/", 9)+"k.c", gittest.Racy+gittest.Swapped+gittest.Wave)
	for width := 30; width <= 130; width++ {
		terminal := &Terminal{Width: width}
		terminal.Advice(advice)
		for line := range strings.SplitSeq(terminal.String(), "\n") {
			require.LessOrEqual(t, text.StringWidth(line), width, line)
		}
		assert.Equal(t, 3, strings.Count(terminal.String(), "  time  ")+strings.Count(terminal.String(), "  ti…"), "each region keeps its table at width %d", width)
	}
}

func TestNarrowTablesDropColumnsBeforeTheyCutCells(t *testing.T) {
	at := func(width int) string {
		terminal := &Terminal{Width: width}
		terminal.table(
			0,
			[]column{{title: "name"}, {title: "time", right: true}, {title: "basis", spare: 1}},
			[]row{{cells: []string{"interchange", "1 s", "measured"}}},
		)
		return terminal.String()
	}
	assert.Equal(t, "name         time  basis\ninterchange   1 s  measured\n", at(0))
	assert.Equal(t, "name         time\ninterchange   1 s\n", at(20))
	assert.Equal(t, "name    time\ninter…   1 s\n", at(12))
}

func TestGCC(t *testing.T) {
	const wrongMap = "void f(double *a) {\n#pragma omp target map(to: a[0:8])\nfor (int i = 0; i < 8; i++) a[i] = 0;\n}\n"
	ignored := strings.NewReplacer("wave", "left", "  for", "  // loopcast: ignore\n  for").Replace(gittest.Wave)
	lines := strings.Split(string(advise(t, "a\nb.c", gittest.Wave+wrongMap+gittest.Racy+ignored, "xeon-16").GCC()), "\n")
	require.Len(t, lines, 6)
	assert.Equal(t, `a\nb.c:4:1: note: the loop does not run on vectors, since it calls sin, which may set errno [scalar]`, lines[0])
	lines = lines[1:]
	assert.Regexp(t, `^a\\nb\.c:4:3: note: threading .*on xeon-16 .* faster: .*; assumes n = 10000000 \(comment\) \[cpu.*\]$`, lines[0])
	assert.Regexp(t, `^a\\nb\.c:8:1: warning: .* does not copy it back; the fix is .*tofrom.* \[wrong-map\]$`, lines[1])
	assert.Regexp(
		t,
		`^a\\nb\.c:13:1: warning: every thread writes the shared variable s on line 15; the fix is #pragma omp parallel for reduction\(\+:s\) \[race\]$`,
		lines[2],
	)
	assert.Regexp(t, `^a\\nb\.c:14:1: note: .* the total in s waits .* \[scalar\]$`, lines[3])
	assert.Empty(t, advise(t, "k.c", "void f(int *a) { for (int i = 0; i < 8; i++) a[i] = 0; }").GCC())
}

func TestNumbers(t *testing.T) {
	for x, want := range map[float64]string{5e-10: "0.5 ns", 1.234e-6: "1.2 µs", 9.996e-4: "1.0 ms", 0.04567: "46 ms", 12345: "12300 s"} {
		assert.Equal(t, want, Seconds(x))
	}
	assert.Equal(t, "1.0 – 20 ms", Range(predict.Prediction{Low: 1e-3, High: 0.02}))
	assert.Equal(t, "500 ms – 2.0 s", Range(predict.Prediction{Low: 0.5, High: 2}))
	assert.Equal(t, "1,073,741,824", Count(1<<30))
	assert.Equal(t, "15.5", Count(15.5))
}
