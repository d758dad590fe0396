package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review"
	. "github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

func run(t *testing.T, change *review.Change, devices ...string) *report.Review {
	t.Helper()
	policy := predict.DefaultPolicy()
	policy.Offload = strings.Contains(strings.Join(devices, " "), "h100")
	found, err := change.Review(
		t.Context(),
		review.Options{Predict: predict.Options{Predictor: "analytic"}, Advise: predict.AdviseOptions{Devices: devices}, Policy: policy,
			WithFlags: func(s predict.Source) (predict.Source, error) { return s, nil }, Covers: func(string) bool { return true }},
	)
	require.NoError(t, err)
	return found
}

func since(t *testing.T, r *Repo, devices ...string) *report.Review {
	t.Helper()
	change, err := review.Since(t.Context(), review.NewSandbox(r.Dir, nil), "main")
	require.NoError(t, err)
	return run(t, change, devices...)
}

// edit reviews a change to one file.
func edit(t *testing.T, before, after string, devices ...string) *report.Review {
	t.Helper()
	found := since(t, New(t, Files{"k.c": before}).Write(Files{"k.c": after}), devices...)
	require.Empty(t, found.Problems)
	require.Empty(t, found.Warnings)
	return found
}

// places lists the findings as "rule file:line".
func places(found *report.Review) (list []string) {
	for _, f := range found.Findings {
		list = append(list, fmt.Sprintf("%s %s:%d", f.Rule, f.File, f.Line))
	}
	return list
}

func messages(found *report.Review, rule string) (list []string) {
	for _, f := range found.Findings {
		if f.Rule == rule {
			list = append(list, f.Message)
		}
	}
	return list
}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func threaded(text string) string {
	return strings.Replace(text, "  for (", "  #pragma omp parallel for\n  for (", 1)
}

func TestSlowdownsNameTheirCause(t *testing.T) {
	unsized := func(text string) string { return replace(text, "// loopcast: set n=8192\n", "") }
	for name, c := range map[string]struct{ before, after, cause, assumes string }{
		"swapped":           {Sweep, Swapped, "the swapped loops now read `b` with stride n", "n = 8192 (comment)"},
		"swapped, unsized":  {unsized(Sweep), unsized(Swapped), "the swapped loops now read `b` with stride n", "(default)"},
		"swapped and sized": {unsized(Sweep), Swapped, "the swapped loops now read `b` with stride n", "n = 8192 (comment)"},
		"directive removed": {threaded(Wave), Wave, "`omp parallel for` is gone", "n = 10000000 (comment)"},
		"dearer body":       {replace(Wave, "sin(a[i]) * exp(a[i])", "a[i] + 1"), Wave, "calls to the maths library", "n = 10000000 (comment)"},
	} {
		t.Run(name, func(t *testing.T) {
			found := edit(t, c.before, c.after)
			require.Len(t, messages(found, report.Slowdown), 1)
			assert.Contains(t, found.Findings[0].Message, c.cause)
			assert.Contains(t, strings.Join(found.Findings[0].Assumptions, "; "), c.assumes)
		})
	}
}

func TestHarmlessChangesGiveNoFinding(t *testing.T) {
	const renamed = "/* Doubles a matrix. */\n// loopcast: set size=8192\nvoid twice(int size, float* out, const float* in)\n{\n\tfor (int row = 0; row < size; row++) {\n" +
		"\t\tfor (int col = 0; col < size; col++) { out[row*size + col] = 2*in[row*size + col]; }\n\t}\n}\n"
	ignored := func(text, at string) string { return strings.Replace(text, at, "// loopcast: ignore\n  "+at, 1) }
	for name, texts := range map[string][2]string{
		"renamed and reformatted":         {Sweep, renamed},
		"renamed, with a stale comment":   {replace(Sweep, "8192", "512"), replace(renamed, "size=8192", "n=512")},
		"copy of unknown size added":      {Sweep, Copy + Sweep},
		"functions reordered":             {Sweep + Wave, Wave + Sweep},
		"edit beside a slow or racy loop": {Swapped + Racy, "int counter;\n" + Swapped + Racy},
		"racy loop renamed":               {Racy, replace(Racy, "s = 0", "sum = 0", "s +=", "sum +=", "return s", "return sum")},
		"constant bound made a parameter": {replace(Copy, "i < n", "i < 64"), Copy},
		"short loop":                      {"", replace(Wave, "10000000", "100")},
		"short loop swapped":              {replace(Sweep, "8192", "32"), replace(Swapped, "8192", "32")},
		"ignored slowdown":                {Sweep, ignored(Swapped, "for")},
		"ignored race":                    {"", ignored(Racy, "#pragma")},
		"ignored advice":                  {"", ignored(Wave, "for")},
		"advice taken":                    {Wave, threaded(Wave)},
	} {
		t.Run(name, func(t *testing.T) { assert.Empty(t, edit(t, texts[0], texts[1]).Findings) })
	}
}

func TestLongerTimesThatAreNoSlowdown(t *testing.T) {
	const head = "#include <math.h>\n// loopcast: set n=10000000\nvoid f(int n, double *a) {\n"
	const loop, step = "  for (int i = 0; i < n; i++) {\n", "    a[i] = sin(a[i]);\n"
	sized := "// loopcast: set n=50000000\n" + Racy
	for name, texts := range map[string][2]string{
		"loops fused":            {head + strings.Repeat(loop+step+"  }\n", 3) + "}\n", head + loop + strings.Repeat(step, 3) + "  }\n}\n"},
		"racy directive removed": {sized, replace(sized, "  #pragma omp parallel for\n", "")},
		"size comment raised":    {replace(Wave, "10000000", "1000"), Wave},
	} {
		t.Run(name, func(t *testing.T) {
			found := edit(t, texts[0], texts[1])
			assert.Equal(t, 1, found.Regions)
			assert.Empty(t, messages(found, report.Slowdown))
		})
	}
}

func TestAdviceGivesItsFiguresAndAssumptions(t *testing.T) {
	found := edit(t, Sweep, Sweep+Wave)
	require.Equal(t, []string{"advice k.c:10"}, places(found))
	assert.Regexp(t, `^Threading .*on xeon-16 .*× faster: from .* to .* \(90% range .*\)\. Build with .-fopenmp`, found.Findings[0].Message)
	assert.Contains(t, found.Findings[0].Assumptions, "n = 10000000 (comment)")
	assert.Contains(t, found.Findings[0].Suggestions[0].Text, "#pragma omp parallel for")
}

func TestUnsizedRegionsAreListedOnce(t *testing.T) {
	found := edit(t, "", Copy+replace(Copy, "copy", "again"))
	assert.Empty(t, found.Findings)
	require.Len(t, found.Unsized, 2)
	summary := string(found.Markdown())
	assert.Equal(t, 1, strings.Count(summary, "No advice without sizes"))
	assert.Equal(t, 1, strings.Count(summary, "`k.c:2`"))
	assert.Regexp(t, "`k.c:2` in `copy`: threading pays from n ≈ [0-9,]+\\. Add `// loopcast: set n=...`", summary)
}

func TestOnlyNamedDevicesAreAdvised(t *testing.T) {
	const product = "// loopcast: set n=4096\nvoid product(int n, const float *a, const float *b, float *c) {\n  for (int i = 0; i < n; i++)\n" +
		"    for (int j = 0; j < n; j++) {\n      float sum = 0;\n      for (int k = 0; k < n; k++)\n        sum += a[i * n + k] * b[k * n + j];\n      c[i * n + j] = sum;\n    }\n}\n"
	for named, want := range map[string][]string{"": {"xeon-16"}, "all": {"xeon-16"}, "xeon-16 h100-sxm": {"h100-sxm"}, "xeon-16 tpu-v5p": {"xeon-16", "tpu-v5p"}, "cs-3 all": {"xeon-16", "cs-3"}} {
		var devices []string
		for _, f := range edit(t, "", product, strings.Fields(named)...).Findings {
			devices = append(devices, f.Device)
			assert.Equal(t, f.Variant == "port", len(f.Suggestions) == 0, f.Message)
		}
		assert.ElementsMatch(t, want, devices, named)
	}
}

func TestFaults(t *testing.T) {
	const offloaded = "void twice(int n, double *a) {\n  #pragma omp target teams distribute parallel for map(tofrom: a[0:n])\n  for (int i = 0; i < n; i++)\n    a[i] *= 2;\n}\n"
	const inside = "void f(int n, double *a) {\n  #pragma omp parallel\n  {\n    double t;\n    #pragma omp for\n    for (int i = 0; i < n; i++) {\n      t = a[i];\n      a[i] = t * t;\n    }\n  }\n}\n"
	safe := replace(Racy, "parallel for", "parallel for reduction(+: s)")
	for name, c := range map[string]struct{ before, after, place, message string }{
		"directive added":       {replace(Racy, "  #pragma omp parallel for\n", ""), Racy, "race k.c:3", "shared variable s on line 5"},
		"clause dropped":        {safe, Racy, "race k.c:3", "shared variable s"},
		"however short":         {"", replace(Racy, "i < n", "i < 8"), "race k.c:3", "shared variable s"},
		"body changed":          {threaded(Copy), threaded(replace(Copy, "b[i]", "a[i + 1]")), "race k.c:4", "is written by another iteration"},
		"declaration moved out": {inside, replace(inside, "    double t;\n", "", "*a) {\n", "*a) {\n  double t;\n"), "race k.c:5", "shared variable t"},
		"not copied back":       {offloaded, replace(offloaded, "tofrom", "to"), "wrong-map k.c:2", "does not copy it back"},
		"not copied in":         {offloaded, replace(offloaded, "tofrom", "from"), "wrong-map k.c:2", "does not copy it to the device"},
		"section too short":     {offloaded, replace(offloaded, "0:n", "0:n-1"), "wrong-map k.c:2", "does not cover"},
	} {
		t.Run(name, func(t *testing.T) {
			found := edit(t, c.before, c.after)
			require.Equal(t, []string{c.place}, places(found))
			assert.Contains(t, found.Findings[0].Message, c.message)
		})
	}
	assert.Empty(t, edit(t, "", safe+offloaded).Findings)
}

func TestFingerprints(t *testing.T) {
	prints := func(text string) (list []string) {
		for _, f := range edit(t, "", text).Findings {
			assert.Regexp(t, `^[0-9a-f]{16}:\d$`, f.Fingerprint)
			list = append(list, f.Fingerprint)
		}
		return list
	}
	first := prints(Racy + Wave)
	require.Len(t, first, 2)
	assert.NotEqual(t, first[0], first[1])
	assert.Equal(t, first, prints("\n\nint moved;\n"+replace(Wave, "10000000", "20000000", "  ", "\t")+Racy), "lines, layout and sizes do not count")
	const loop = "  for (int i = 0; i < n; i++)\n    a[i] = sin(a[i]) * exp(a[i]);\n"
	twins := prints(replace(Wave, loop, loop+loop))
	require.Len(t, twins, 2)
	assert.NotEqual(t, twins[0], twins[1])
}

func TestAChangedFunctionIsFollowedIntoItsCallersAndWeighedByItsShare(t *testing.T) {
	const caller = `double shape(double x);
double a[4000000];
int main(void) {
  for (int i = 0; i < 4000000; i++) a[i] = shape(a[i]);
}
`
	repository := New(t, Files{"main.c": caller, "shape.c": "double shape(double x) { return x * x; }\n"})
	found := since(t, repository.Write(Files{"shape.c": "#include <math.h>\ndouble shape(double x) { return pow(x, 2.1) + erf(x); }\n"}))
	require.Contains(t, places(found), "slowdown main.c:4")
	assert.Greater(t, found.Findings[0].Share, 0.9)
}

func TestACallIntoAnotherFileCostsWhatThatFileDoes(t *testing.T) {
	const head = "void clear(int n, double *a);\n// loopcast: set n=9000\nvoid run(int n, double *a, double *b) {\n"
	repository := New(t, Files{
		"clear.c": "void clear(int n, double *a) { for (int i = 0; i < n; i++) a[i] /= 3; }\n",
		"run.c":   head + "  clear(n, a);\n  for (int i = 0; i < n; i++) b[i] = a[i];\n}\n",
	})
	found := since(t, repository.Write(Files{"run.c": head + "  for (int i = 0; i < n; i++) { clear(n, a); b[i] = a[i]; }\n}\n"}))
	assert.Equal(t, []string{"slowdown run.c:4"}, places(found))
}

func verdicts(found *report.Review) (rows []string) {
	for _, l := range found.Loops {
		rows = append(rows, l.Function+" "+l.Verdict+": "+l.Cause)
	}
	return rows
}

func TestEachTouchedLoopHasARowWithItsCause(t *testing.T) {
	const (
		total  = "// loopcast: set n=4000000\nint f(int n, const int *v) {\n  int t = 0;\n  #pragma omp parallel for reduction(+:t)\n  for (int k = 0; k < n; k++) {\n    t += v[k];\n  }\n  return t;\n}\n"
		search = "typedef struct { int kind; int pad[8]; } item;\nint f(const item *items, int n) {\n  for (int i = 0; i < n; i++) if (items[i].kind == 5) return i;\n  return -1;\n}\n"
		draw   = "void show(int), lock(void);\nvoid f(int n) {\n  for (int i = 0; i < n; i++) { show(i); }\n}\n"
	)
	for name, c := range map[string]struct {
		before, after, row string
		slowdown           bool
	}{
		"gain":      {Swapped, Sweep, "faster: the swapped loops no longer read `b` with stride n", false},
		"threaded":  {Wave, threaded(Wave), "faster: `omp parallel for` is new", false},
		"tidied":    {Sweep, replace(Sweep, "2 *", "3 *"), "same: ", false},
		"atomic":    {total, replace(total, " reduction(+:t)", "", "    t +=", "    #pragma omp atomic\n    t +="), "every thread updates t atomically", true},
		"new field": {search, replace(search, "pad[8];", "pad[8]; int more;"), "unpriced: the trips of the loop on line 3 depend on data", false},
		"unseen":    {draw, replace(draw, "{ show", "{ lock(); show"), "unpriced: its time may be in `lock` or `show`", false},
	} {
		t.Run(name, func(t *testing.T) {
			found := edit(t, c.before, c.after)
			require.Len(t, found.Loops, 1)
			assert.Contains(t, verdicts(found)[0], c.row)
			assert.Equal(t, c.slowdown, len(messages(found, report.Slowdown)) > 0)
			assert.Contains(t, string(found.Markdown()), "| Loop | Predicted effect |")
		})
	}
}

func TestASlowdownIsToldWhereTheChangeIs(t *testing.T) {
	const caller = "// loopcast: set n=10000000 steps=9\nvoid run(int n, int steps, double *a) {\n  for (int t = 0; t < steps; t++) wave(n, a);\n}\n"
	found := edit(t, threaded(Wave)+caller, Wave+caller)
	require.Len(t, messages(found, report.Slowdown), 1)
	assert.Equal(t, "wave", found.Findings[0].Function)

	short := func(text string) string { return replace(text, "10000000", "20000", "steps=9", "steps=9000") }
	found = edit(t, short(threaded(Wave)+caller), short(Wave+caller))
	require.Len(t, messages(found, report.Slowdown), 1, "a short callee is left to its caller")
	assert.Contains(t, found.Findings[0].Message, "`omp parallel for` is gone from `wave`")
}

func TestAFunctionWhoseLoopsDoNotPairOffIsComparedWhole(t *testing.T) {
	const row = "static void row(int n, double *a) { for (int j = 0; j < n; j++) a[j] = 1 / (a[j] + j); }\n"
	found := edit(t, row+"void f(int n, double *a) {\n  #pragma omp parallel for\n  for (int i = 0; i < n; i++) row(n, a + i * n);\n}\n",
		row+"void f(int n, double *a) {\n  row(n * n, a);\n}\n")
	require.Len(t, messages(found, report.Slowdown), 1)
	assert.Contains(t, found.Findings[0].Message, "a call of `f`")
	assert.Contains(t, found.Findings[0].Message, "slower at each that was tried")
}

func TestAFaultComesWithItsFixEvenOutsideLoops(t *testing.T) {
	found := edit(t, "", Racy)
	require.Len(t, found.Findings[0].Suggestions, 1)
	assert.Contains(t, string(found.Patch()), "+  #pragma omp parallel for reduction(+:s)")

	const counter = "int count(void) {\n  int c = 0;\n  #pragma omp parallel\n  c++;\n  return c;\n}\n"
	assert.Len(t, messages(edit(t, "", counter), report.Race), 1)
	assert.Empty(t, edit(t, counter, replace(counter, "return c", "return c + 1")).Findings)
}
