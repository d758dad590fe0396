package inspect_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
)

// randomHeader writes a loop over index, whose bounds may use the indices outside it.
func randomHeader(random *rand.Rand, index string, outer []string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	o := pick(append([]string{"1", "3"}, outer...)...)
	low := pick("0", "1", o, o+" + 1", "MAX(0, "+o+" - 3)", o+" / 2")
	high := pick("n", "m", "n - 1", "n - "+o, o, "MIN(n, "+o+" + 4)", "2 * "+o+" + m", "m / 2")
	step := pick("1", "1", "2", "3", "4")
	return strings.ReplaceAll(pick(
		fmt.Sprintf("for (int @ = %s; @ < %s; @ += %s)", low, high, step),
		fmt.Sprintf("for (int @ = %s; @ <= %s; ++@)", low, high),
		fmt.Sprintf("for (int @ = %s; @ >= %s; @ -= %s)", high, low, step),
		fmt.Sprintf("for (int @ = %s; %s < @; @--)", high, low),
		fmt.Sprintf("for (int @ = %s; @ + %s <= %s && @ < m; @ = @ + %[2]s)", low, step, high),
		fmt.Sprintf("for (int @ = 1; @ < %s; @ *= 2)", high),
		fmt.Sprintf("for (int @ = %s; @ > 0; @ >>= 1)", high),
	), "@", index)
}

func TestCountsAgreeWithTheCompiledLoops(t *testing.T) {
	const nests = 400
	random := rand.New(rand.NewPCG(5, 6))
	text, calls := "#include <stdio.h>\n#define MIN(a, b) ((a) < (b) ? (a) : (b))\n#define MAX(a, b) ((a) > (b) ? (a) : (b))\n", ""
	var functions []string
	for k := range nests {
		indices, nest := []string{"i", "j", "k"}[:1+random.IntN(3)], ""
		for depth, index := range indices {
			nest += randomHeader(random, index, indices[:depth]) + " "
		}
		functions = append(functions, fmt.Sprintf("long f%d(int n, int m) { long count = 0; %s count++; return count; }\n", k, nest))
		calls += fmt.Sprintf(`printf("%%ld ", f%d(157, 94));`, k)
	}
	text += strings.Join(functions, "")
	dir := testkit.Write(t, t.TempDir(), map[string]string{"count.c": text + "int main(void) { " + calls + " return 0; }"})
	built, err := exec.Command("cc", "-o", filepath.Join(dir, "count"), filepath.Join(dir, "count.c")).CombinedOutput()
	require.NoError(t, err, string(built))
	output, err := exec.Command(filepath.Join(dir, "count")).Output()
	require.NoError(t, err)
	u, exact := testkit.Unit(t, text), 0
	for k, field := range strings.Fields(string(output)) {
		want, _ := strconv.ParseFloat(field, 64)
		loops := loopsOf(t, u, fmt.Sprint("f", k), map[string]float64{"n": 157, "m": 94})
		if innermost := loops[len(loops)-1]; innermost.Exact {
			exact++
			assert.Equal(t, want, innermost.Iterations, functions[k])
		} else {
			t.Log(functions[k], want, innermost.Iterations)
		}
	}
	assert.Greater(t, exact, nests*9/10)
}

func TestCounts(t *testing.T) {
	for _, c := range []struct {
		text       string
		iterations float64
		exact      bool
	}{
		{"void f(long n, double *a) { for (long i = 0; i < n; i++) for (long j = 0; j <= i; j++) for (long k = 0; k < j; k++) a[0]++; }", 1e6 * (1e12 - 1) / 6, true},
		{"void f(int n, double *a) { int i = n; while (i-- > 0) a[i] = 0; }", 1e6, true},
		{"void f(int n, double *a) { int i = 0; do a[i] = 0; while (++i < n / 4); }", 25e4, true},
		{"void f(int n, double *a) { for (double *p = a, *end = a + n; p != end; p += 2) *p = 0; }", 5e5, true},
		{"enum { A = 3, B }; static const int C = A * B; void f(double *a) { for (int i = 0; i < C; i++) a[i] = 0; }", 12, true},
		{"static void f(int m, double *a) { for (int i = 0; i < m; i++) a[i] = 0; } void g(double *a) { f(77, a); }", 77, true},
		{"void f(int n, double *a) { for (int i = 0; i < n; i++) if (a[i] < 0) break; }", 1e6, false},
		{"void f(double *a) { while (*a > 1) *a -= a[1]; }", 16, false},
		{"void f(double *a) {\n// loopcast: trips 30\nwhile (*a > 1) *a -= a[1]; }", 30, false},
		{"// loopcast: set m=9\nvoid f(int m, double *a) { for (int i = 0; i < m; i++) a[i] = 0; }", 9, true},
	} {
		loops := loopsOf(t, testkit.Unit(t, c.text), "f", map[string]float64{"n": 1e6})
		assert.InEpsilon(t, c.iterations, loops[len(loops)-1].Iterations, 1e-12, c.text)
		assert.Equal(t, c.exact, loops[len(loops)-1].Exact, c.text)
	}
}

func TestUnknownSizesGiveAboutAHundredMillionIterations(t *testing.T) {
	loops := loopsOf(t, testkit.Unit(t, "void f(int n, int m, double *a) { for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[j]++; }"), "f", nil)
	assert.InEpsilon(t, 1e8, loops[1].Iterations, 0.05)
	assert.Contains(t, loops[0].Assumptions, "n = 10000 (default)")
}
