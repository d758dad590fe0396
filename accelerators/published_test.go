package accelerators_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/accelerators/internal/links"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/testkit"
)

func machine(t testing.TB, spec string) *cost.Machine {
	d, err := accelerators.Loader{Dirs: []string{"testdata"}}.Load(spec)
	require.NoError(t, err)
	return opaque.Open(d)
}

func bill(t *testing.T, m *cost.Machine, text string, run cost.Run) *cost.Bill {
	return kernel.Whole(testkit.Function(t, text), nil).At(unit.Given{}, m.Threads()).On(m, run).Bill
}

const offload = "#pragma omp target teams distribute parallel for "

// triad is STREAM's, in GB/s, on arrays of 2^28 doubles.
func triad(clauses string) func(*testing.T, *cost.Machine) float64 {
	return func(t *testing.T, m *cost.Machine) float64 {
		text := "void f(double *a, double *b, double *c, double s) {\n" + offload + clauses + "\nfor (long i = 0; i < 1L << 28; i++) a[i] = b[i] + s * c[i]; }"
		return 24 * (1 << 28) / bill(t, m, text, cost.Run{}).Seconds() / 1e9
	}
}

func dot(t *testing.T, m *cost.Machine) float64 {
	text := "double f(double *a, double *b) { double s = 0;\n" + offload + "reduction(+: s)\nfor (long i = 0; i < 1L << 28; i++) s += a[i] * b[i]; return s; }"
	return 16 * (1 << 28) / bill(t, m, text, cost.Run{}).Seconds() / 1e9
}

func product(rows, depth, columns int) string {
	return fmt.Sprintf(`void f(float a[][%[2]d], float b[][%[3]d], float c[][%[3]d]) {
		for (int i = 0; i < %[1]d; i++) for (int j = 0; j < %[3]d; j++) {
			float s = 0;
			for (int k = 0; k < %[2]d; k++) s += a[i][k] * b[k][j];
			c[i][j] = s;
		}}`, rows, depth, columns)
}

// star is 100 sweeps of a 3-D stencil with a coefficient for each point, in TFLOP/s.
func star(x, y, z, radius int, precision float64) func(*testing.T, *cost.Machine) float64 {
	return func(t *testing.T, m *cost.Machine) float64 {
		terms := []string{"w[0] * a[i][j][k]"}
		for r := -radius; r <= radius; r++ {
			for _, shifted := range []string{"[i+%d][j][k]", "[i][j+%d][k]", "[i][j][k+%d]"} {
				if r != 0 {
					terms = append(terms, fmt.Sprintf("w[%d] * a"+shifted, len(terms), r))
				}
			}
		}
		text := fmt.Sprintf(`void f(float a[][%[2]d][%[3]d], float b[][%[2]d][%[3]d], const float *w) {
			for (int t = 0; t < 100; t++)
			for (int i = %[4]d; i < %[1]d - %[4]d; i++) for (int j = %[4]d; j < %[2]d - %[4]d; j++) for (int k = %[4]d; k < %[3]d - %[4]d; k++)
				b[i][j][k] += %[5]s; }`, x, y, z, radius, strings.Join(terms, " + "))
		flops := 100 * 2 * len(terms) * (x - 2*radius) * (y - 2*radius) * (z - 2*radius)
		return float64(flops) / bill(t, m, text, cost.Run{Precision: precision}).Seconds() / 1e12
	}
}

func gather(bytes float64) func(*testing.T, *cost.Machine) float64 {
	return func(_ *testing.T, m *cost.Machine) float64 { return links.AllGather(m, bytes) * 1e6 }
}

type role int

const (
	held role = iota
	// fitted marks a measurement from which a figure of the device's file was set.
	fitted
	// ceiling marks a tuned library's, which the device's peak must exceed.
	ceiling
	// missed marks one that docs/devices.md explains.
	missed
)

var published = []struct {
	device, what string
	measured     float64
	role         role
	model        func(*testing.T, *cost.Machine) float64
}{
	{"epyc-7763:2", "triad, GB/s", 340, held, triad("")},
	{"epyc-9654:2", "triad, GB/s", 765, held, triad("")},
	{"grace", "triad, GB/s", 448, held, triad("")},
	{"power9", "triad, GB/s", 205, held, triad("")},
	{"power9", "dot, GB/s", 258, held, dot},
	{"xeon-8480:2", "DGEMM, TFLOP/s", 6.2, ceiling, func(_ *testing.T, m *cost.Machine) float64 { return m.FP64 * m.Chips() / 1e12 }},
	{"v100", "triad, GB/s", 843, fitted, triad("")},
	{"v100", "dot, GB/s", 259, missed, dot},
	{"a100", "triad, GB/s", 1794, held, triad("")},
	{"a100", "triad on 3,456 threads, GB/s", 142, held, triad("num_teams(108) thread_limit(32)")},
	{"gh200", "triad, GB/s", 3783, missed, triad("")},
	{"gh200", "triad on 21,120 threads, GB/s", 907, held, triad("num_teams(132) thread_limit(160)")},
	{"h200", "triad, GB/s", 3759, held, triad("")},
	{"mi50", "triad, GB/s", 720, fitted, triad("")},
	{"mi250", "triad, GB/s", 1225, held, triad("")},
	{"mi300x", "triad, GB/s", 3866, held, triad("")},
	{"max-1550", "triad, GB/s", 2000, fitted, triad("")},
	{"h100-sxm", "SGEMM, TFLOP/s", 52.9, ceiling, func(_ *testing.T, m *cost.Machine) float64 { return m.FP32 / 1e12 }},
	{"tpu-v2:8", "bf16 product, 32768 x 8192 x 32768, ms", 96, held, func(t *testing.T, m *cost.Machine) float64 {
		return bill(t, m, product(32768, 8192, 32768), cost.Run{Precision: 2}).Seconds() * 1e3
	}},
	{"tpu-v2:2x1", "reduce-scatter of 134 MB, µs", 1130, held, gather(134e6)},
	{"tpu-v5e:4x1", "all-gather of 34 MB, µs", 680, held, gather(34e6)},
	{"tpu-v5e:4x1", "all-gather of 32 kB shards, µs", 8, missed, gather(4 * 32e3)},
	{"cs-1", "16-bit 7-point stencil, TFLOP/s", 860, fitted, star(600, 595, 1536, 1, 2)},
	{"cs-2", "25-point stencil, TFLOP/s", 503, held, star(755, 994, 1000, 4, 0)},
	{"sn40l", "matrix times vector, GB/s", 1200, held, func(t *testing.T, m *cost.Machine) float64 {
		return 2 * 65536 * 131072 / bill(t, m, product(131072, 65536, 1), cost.Run{Precision: 2}).Seconds() / 1e9
	}},
}

// With -v, this prints the table of docs/devices.md.
func TestModelsAgreeWithPublishedMeasurements(t *testing.T) {
	var logErrors []float64
	for _, p := range published {
		predicted := p.model(t, machine(t, p.device))
		off := math.Exp(math.Abs(math.Log(predicted / p.measured)))
		t.Logf("| `%s` | %s | %.4g | %.4g | %.2f | %s |", p.device, p.what, p.measured, predicted, off, [...]string{"", "fitted", "ceiling", "miss"}[p.role])
		if p.role == ceiling {
			assert.Greater(t, predicted, p.measured, "%s %s", p.device, p.what)
		}
		assert.Equal(t, p.role == missed, off > 1.5, "%s %s: %.4g against %.4g", p.device, p.what, predicted, p.measured)
		if p.role == held || p.role == missed {
			logErrors = append(logErrors, math.Log(off))
		}
	}
	// The misses count too, so one that grows fails the test.
	assert.Less(t, math.Exp(stat.Mean(logErrors, nil)), 1.3)
}

func TestFiguresAreInTheirMakersUnits(t *testing.T) {
	assert.Equal(t, float64(80<<30), machine(t, "h100-sxm").Memory)
	assert.Equal(t, 121e12, machine(t, "l4").Matrix)
	assert.InEpsilon(t, 2*8*8*2666e6, machine(t, "epyc-7401").Bandwidth, 0.01, "two sockets of eight DDR4-2666 channels")
}
