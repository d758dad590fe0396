package measure

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/system"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/testkit"
)

func newTestBench(t *testing.T, cc, cflags string) *Bench {
	b, err := NewBench(t.Context(), cc, cflags)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, b.Close()) })
	b.AllowLoad = true
	return b
}

// measureInto returns a dataset's rows after a sitting, and what that skipped.
func measureInto(t *testing.T, b *Bench, dir string, sources []Source, o Options) (rows []dataset.Row, skipped []string) {
	var err error
	o.CPU, err = accelerators.Load("zen3-2")
	require.NoError(t, err)
	o.Progress, o.Skipped = func(int, int) {}, func(err error) { skipped = append(skipped, err.Error()) }
	_, err = b.Dataset(t.Context(), dir, sources, o)
	require.NoError(t, err)
	if d, err := dataset.Read(dir); err == nil {
		found, err := dataset.Check(t.Context(), []*dataset.Dataset{d})
		require.NoError(t, err)
		assert.Empty(t, found.Errors)
		rows = d.Rows
	}
	return rows, skipped
}

func keys(rows []dataset.Row) (list []string) {
	for _, row := range rows {
		list = append(list, row.Key()+row.Group+row.Variant)
	}
	return list
}

func TestShardsGiveTheSameRowsAsOneRun(t *testing.T) {
	b, sources, o := newTestBench(t, "cc", "-O1"), Generated(3, 5), Options{Sizes: 1, Set: map[string]float64{"n": 24, "m": 20, "p": 6, "q": 5}}
	whole, skipped := measureInto(t, b, t.TempDir(), sources, o)
	require.Empty(t, skipped)
	var parts []dataset.Row
	for o.Shards = 3; o.Shard < o.Shards; o.Shard++ {
		rows, _ := measureInto(t, b, t.TempDir(), sources, o)
		assert.NotEmpty(t, rows)
		parts = append(parts, rows...)
	}
	assert.ElementsMatch(t, keys(whole), keys(parts))
}

func TestEveryKernelOfTheSuiteCanBeDriven(t *testing.T) {
	require.GreaterOrEqual(t, len(Suite()), 100)
	for _, source := range Suite() {
		functions, err := kernelsOf(source, "")
		require.NoError(t, err)
		require.Len(t, functions, 1)
		assert.Empty(t, functions[0].Unit.Warnings)
		assert.GreaterOrEqual(t, len(functions[0].Examples), 3, source.Path)
		_, err = newHarness(functions[0])
		assert.NoError(t, err, source.Path)
	}
}

func inline(name, text string) Source { return Source{Path: name + ".c", Text: []byte(text)} }

func TestBadKernelsAreReportedAndSkipped(t *testing.T) {
	b := newTestBench(t, "cc", "-O1")
	b.Timeout = time.Second / 2
	const sweep = "for (int i = 0; i < n; i++) a[i] = 1;"
	rows, skipped := measureInto(t, b, t.TempDir(), []Source{
		inline("good", "#include <stdio.h>\nvoid f(int n, double *a) { puts(\"time 1 1 1 1\"); "+sweep+" }"),
		inline("crashes", "void f(int n, double *a) { "+sweep+" *(volatile int *)8 = 1; }"),
		inline("hangs", "void f(int n, double *a) { "+sweep+" while (*(volatile double *)a); }"),
		inline("exits", "#include <stdlib.h>\nvoid f(int n, double *a) { "+sweep+" exit(0); }"),
		inline("unlinked", "void g(void); void f(int n, double *a) { "+sweep+" g(); }"),
		inline("gathers", "void f(int n, int *at, double *a) { for (int i = 0; i < n; i++) a[i] = a[n + at[i]]; }"),
		inline("rows", "void f(int n, double **a) { for (int i = 0; i < n; i++) a[i][0] = 1; }"),
		inline("infinite", "void f(int n, double *a) { for (int i = 0; i < n; i++) a[i] /= 0.0; }"),
		inline("empty", "int x;"),
	}, Options{Set: map[string]float64{"n": 1000}})
	for name, cause := range map[string]string{"crashes": "crashed", "hangs": "ran for more than", "exits": "ended the program", "unlinked": "undefined",
		"gathers": "describe it", "rows": "holds pointers", "infinite": "not finite", "empty": "no function with a loop"} {
		assert.True(
			t,
			slices.ContainsFunc(skipped, func(text string) bool { return strings.HasPrefix(text, name+".c") && strings.Contains(text, cause) }),
			"%s in %q",
			name,
			skipped,
		)
	}
	require.NotEmpty(t, rows)
	for _, row := range rows {
		assert.Equal(t, filepath.Join("kernels", "good.c"), row.File)
		assert.Less(t, row.Seconds, 1.0)
		assert.Contains(t, row.Compiler, "-O1 -fopenmp")
	}
}

func TestInputsAreAsDescribed(t *testing.T) {
	rows, skipped := measureInto(t, newTestBench(t, "cc", "-O1"), t.TempDir(), []Source{inline("checks", `#include <assert.h>
struct point { float x; int id; double weight[2]; };
double table[40]; int stride;
// loopcast: sizes n=5000 m=70 stride=3
// loopcast: array start[n + 1] offsets(9 * n), at[n] index(m), order[n] permutation, x[n] range(-3, -2)
static long f(int n, int m, const long *start, const short *at, const int *order, const float *x, struct point *p) {
  long sum = 0, squares = 0;
  assert(start[0] == 0 && start[n] == 9 * n && stride == 3 && table[39] >= 0.5);
  for (int i = 0; i < n; i++) {
    assert(start[i] <= start[i + 1] && at[i] >= 0 && at[i] < m && x[i] >= -3 && x[i] <= -2);
    assert(p[i * stride].x >= 0.5 && p[i].id < 100 && p[i - 1].weight[1] < 1.5);
    sum += order[i] - i, squares += (long)order[i] * order[i] - (long)i * i;
  }
  assert(sum == 0 && squares == 0 && (order[1] != 1 || order[2] != 2));
  return sum;
}`)}, Options{})
	assert.Empty(t, skipped)
	assert.NotEmpty(t, rows)
}

func TestHeadersAndChangedKernelsAreKeptApart(t *testing.T) {
	b, dir := newTestBench(t, "cc", "-O1"), t.TempDir()
	project := testkit.Write(t, t.TempDir(), map[string]string{"include/real.h": "typedef float real;"})
	source := Source{Path: filepath.Join(project, "src", "k.c"), Flags: []string{"-I" + filepath.Join(project, "include"), "-DN=64"}}
	var counts []int
	for _, value := range []string{"1", "1", "2"} {
		source.Text = []byte("#include <real.h>\nvoid f(real *a) { for (int i = 0; i < N; i++) a[i] = " + value + "; }")
		rows, skipped := measureInto(t, b, dir, []Source{source}, Options{})
		assert.Empty(t, skipped)
		counts = append(counts, len(rows))
	}
	assert.Equal(t, []int{counts[0], counts[0], 2 * counts[0]}, counts)
	assert.FileExists(t, filepath.Join(dir, "kernels", "k", "include", "real.h"))
}

func TestAWrongVariantIsCaught(t *testing.T) {
	const text = "void f(int n, double *a) {\nfor (int i = 1; i < n; i++) a[i] = a[i] * 2;\n}"
	at := strings.Index(text, "1;")
	timings, err := newTestBench(
		t,
		"cc",
		"-O1",
	).Verify(t.Context(), Trial{Source: inline("k", "// loopcast: set n=99\n"+text), Function: "f", Line: 3, EndLine: 3, Threads: 2,
		Changes: []Change{{"simd", []emit.Edit{{Start: at + 22, End: at + 23, Text: "2"}}}, {Variant: "as_written"}}})
	require.NoError(t, err)
	assert.EqualError(t, timings[0].Err, "element 1 of a differs from the serial result")
	assert.Positive(t, timings[1].Seconds)
}

func TestHostFallbackIsNoGPU(t *testing.T) {
	t.Setenv("OMP_TARGET_OFFLOAD", "DISABLED")
	assert.ErrorContains(t, newTestBench(t, "cc", "-O1").CheckGPU(t.Context()), "fall back to the host")
}

func TestOtherLoadDropsTheRows(t *testing.T) {
	if busyTime() == 0 {
		t.Skip("the system does not report its load")
	}
	ctx, stop := context.WithCancel(t.Context())
	for range min(len(system.AllowedCPUs()), 16) {
		hog := exec.CommandContext(ctx, "sh", "-c", "while :; do :; done")
		require.NoError(t, hog.Start())
		defer func() { _ = hog.Wait() }()
	}
	defer stop()
	b := newTestBench(t, "cc", "-O1")
	b.AllowLoad = false
	rows, skipped := measureInto(
		t,
		b,
		t.TempDir(),
		[]Source{inline("k", "#include <unistd.h>\nvoid f(double *a) { for (int i = 0; i < 9; i++) usleep(20000); }")},
		Options{},
	)
	assert.Empty(t, rows)
	assert.Contains(t, fmt.Sprint(skipped), "kept the machine busy")
}

func TestDetectWritesADeviceFileThatLoads(t *testing.T) {
	d, err := newTestBench(t, "cc", "-O2").Detect(t.Context(), "here")
	require.NoError(t, err)
	again, err := accelerators.Parse("here.yaml", d.YAML())
	require.NoError(t, err)
	assert.Equal(t, d.Figures(), again.Figures())
	assert.Equal(t, []string{"here", "cpu"}, []string{again.Name(), again.Class()})
}

func TestEveryProbeIsInTheSuite(t *testing.T) { assert.Len(t, Probes(), len(probeKernels)) }

func TestReportsAndPaceAreRecorded(t *testing.T) {
	rows, skipped := measureInto(t, newTestBench(t, "cc", "-O3"), t.TempDir(), []Source{inline("two", `void f(int n, float *restrict a, float *restrict b) {
  for (int i = 0; i < n; i++)
    a[i] = 2 * b[i];
  for (int i = 1; i < n; i++)
    b[i] = b[i - 1] * 0.5f + a[i];
}`)}, Options{Sizes: 1, Set: map[string]float64{"n": 500}, Reports: true})
	require.Empty(t, skipped)
	loops := rows[0].Loops
	require.Len(t, loops, 2)
	assert.Equal(t, []any{2, true, 4, false}, []any{loops[0].Line, loops[0].Vectorised, loops[1].Line, loops[1].Vectorised})
	assert.Greater(t, min(loops[0].Instructions, loops[1].Instructions), 3)
	for _, row := range rows {
		assert.Positive(t, row.Pace, row.Variant)
	}
}

func TestRowPointersAndStructuresOfPointersAreTimed(t *testing.T) {
	rows, skipped := measureInto(t, newTestBench(t, "", "-O1"), t.TempDir(), []Source{
		inline("rows", `// loopcast: array a[n] rows(m)
void f(int n, int m, double **a) { for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[i][j] = 2 * a[i][j] + j; }`),
		inline("record", `struct field { int n; float gain, *in, *out; double total; void (*unused)(void); };
void f(struct field *g) { double s = 0; for (int i = 0; i < g->n; i++) s += g->out[i] = g->gain * g->in[i]; g->total = s; }`),
	}, Options{Sizes: 1, Brief: true})
	assert.Empty(t, skipped)
	sizes := map[string]bool{}
	for _, row := range rows {
		for name := range row.Set {
			sizes[name] = true
		}
		assert.Equal(t, []string{"-O1"}, row.Flags)
		assert.Contains(t, []string{"gcc", "clang"}, row.CC)
	}
	assert.Equal(t, map[string]bool{"n": true, "m": true, "g->n": true}, sizes)
}

func TestAUsersDriverBuildsTheInputs(t *testing.T) {
	const lists = `#include <stdlib.h>
struct Node { double x; struct Node *next; };
static struct Node *chain(int length) {
  struct Node *head = 0;
  for (int k = 0; k < length; k++) { struct Node *node = malloc(sizeof *node); *node = (struct Node){k, head}; head = node; }
  return head;
}
static void build(int length, int n, struct Node ***heads) {
  *heads = realloc(calloc(1, 8), n * sizeof **heads);
  for (int i = 0; i < n; i++) (*heads)[i] = chain(length);
}
// loopcast: driver build
// loopcast: sizes n=200 length=30
void totals(int n, struct Node **heads, double *out) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (struct Node *node = heads[i]; node; node = node->next) sum += node->x;
    out[i] = sum;
  }
  // The driver's sizes must have arrived, and the last call's change must be gone.
  if (out[n - 1] != 435 || heads[0]->x++ != 29) abort();
}`
	b := newTestBench(t, "cc", "-O2")
	rows, skipped := measureInto(t, b, t.TempDir(), []Source{inline("lists", lists)}, Options{})
	require.Empty(t, skipped)
	require.NotEmpty(t, rows)
	assert.Equal(t, map[string]float64{"n": 200, "length": 30}, rows[0].Set)

	for cause, text := range map[string]string{
		"no function \"gone\"":  strings.Replace(lists, "driver build", "driver gone", 1),
		"no sizes can be drawn": strings.Replace(lists, "loopcast: sizes", "", 1),
		"neither a size":        strings.Replace(lists, "int length, int n,", "int length, int n, char *name,", 1),
	} {
		_, skipped := measureInto(t, b, t.TempDir(), []Source{inline("lists", text)}, Options{Function: "totals"})
		assert.Contains(t, fmt.Sprint(skipped), cause)
	}
}
