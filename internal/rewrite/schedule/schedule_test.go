package schedule_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/testkit"
)

func TestNamesParseToStepsAndPrintAsTheyWere(t *testing.T) {
	for name, steps := range map[string]int{
		"as_written": 0, "serial": 1, "simd": 1, "interchange+simd": 2, "cpu": 3, "cpu_collapse+depth2+dynamic8+threads4": 4,
		"cpu+inner+interchange+simd+exact": 5, "cpu+unlock+team": 6, "gpu": 4, "gpu_collapse_mem+remap+teams128x256": 5,
	} {
		recipe, err := schedule.ParseRecipe(name)
		require.NoError(t, err)
		assert.Equal(t, name, recipe.String())
		assert.Len(t, recipe.Steps(), steps, name)
	}
	for _, name := range []string{"fast", "gpu+simd", "cpu+threads0", "serial+dynamic"} {
		_, err := schedule.ParseRecipe(name)
		assert.ErrorContains(t, err, "unknown variant")
	}
}

// outcome lists a schedule's loops by their indices, each with its directive, or else gives its refusal.
func outcome(t *testing.T, variant, body string) string {
	region := testkit.Region(t, nest.Settings{}, "void f(int n, double a[restrict][64], double *restrict b) {\n"+body+"\n}")
	recipe, err := schedule.ParseRecipe(variant)
	require.NoError(t, err)
	s, err := region.Apply(recipe)
	if err != nil {
		return err.Error()
	}
	changes := s.Changes()
	var parts []string
	for n := range ast.Within(changes.Statements...) {
		if change := changes.At[n]; change != nil && change.Directive != nil {
			parts = append(parts, "["+change.Directive.String()+"]")
		}
		if h, problem := ast.Canonical(n); n.IsLoop() && problem == "" {
			parts = append(parts, h.Index.Name)
		}
	}
	if changes.Whole.Directive != nil {
		parts = slices.Insert(parts, 0, "["+changes.Whole.Directive.String()+"]")
	}
	return strings.Join(parts, " ")
}

func TestEachStepSeesWhatTheLastLeft(t *testing.T) {
	const (
		both    = "for (int i = 1; i < n; i++) for (int j = 1; j < 63; j++) "
		columns = both + "a[i][j] += a[i - 1][j];"
		timed   = "for (int t = 0; t < 9; t++) for (int i = 0; i < n; i++) b[i] = b[i] * b[i];"
	)
	for _, c := range []struct{ variant, body, want string }{
		{"cpu", columns, "i [parallel for] j"},
		{"cpu+interchange", columns, "[parallel for] j i"},
		{"simd", columns, "i [simd] j"},
		{"interchange+simd", columns, "a[i-1][j], read on line 2, may be written by an earlier iteration as a[i][j] on line 2"},
		{"interchange", both + "a[i][j] += a[i - 1][j + 1];", "may be written by an earlier iteration"},
		{"cpu_collapse+simd", both + "a[i][j] = 1;", "[parallel for simd collapse(2)] i j"},
		{"cpu+inner", both + "a[i][j] = 1;", "i [parallel for] j"},
		{"gpu_mem", timed, "[target data map(tofrom: b[0:n])] t [target teams distribute parallel for] i"},
		{"gpu_mem+remap", timed, "t [target teams distribute parallel for map(tofrom: b[0:n])] i"},
		{"gpu", timed, "b is not on the device"},
		{"cpu+exact", "double s = 0; for (int i = 0; i < n; i++) s += b[i]; b[0] = s;", "has the floating-point total s"},
		{"cpu+dynamic4", "for (unsigned i = n; i > 0; i--) b[i] = 1;", "can only have a static schedule"},
		{"cpu+guided", "for (unsigned i = n; i > 0; i--) b[i] = 1;", "can only have a static schedule"},
		{"cpu", "for (unsigned char i = 0; i < 9; i++) b[i] = 1;", "the type of i is too narrow"},
		{"cpu+interchange", "for (int i = 0; i < n; i++) for (int j = i; j < 64; j++) a[j][i] = 1;", "[parallel for] j i"},
		{"interchange", "for (int i = 1; i < n; i++) for (int j = i; j < 63; j++) a[j][i] = a[j + 1][i - 1];", "may be written by an earlier iteration"},
		{"cpu+distribute", "for (int i = 1; i < n; i++) { a[i][0] = b[i]; a[i][1] = a[i - 1][1] + a[i][0]; }", "[parallel for] i i"},
		{"distribute", "for (int i = 1; i < n; i++) { a[i][0] = a[i - 1][1]; a[i][1] = a[i - 1][1] + 1; }", "can be parted from the rest"},
		{"distribute", "for (int i = 1; i < n; i++) { double t = b[i]; a[i][1] = a[i - 1][1] + t; }", "can be parted from the rest"},
		{"jam4", both + "a[i][j] = a[i][j - 1] + a[i - 1][j + 1];", "may be written by an earlier iteration"},
		{"hoist", "for (int i = 0; i < n; i++) b[i] = exp(b[0]);", "b[0], read on line 2, may be written in the loop"},
		{"hoist", "for (int i = 0; i < n; i++) if (b[i] > 0) b[i] = exp(a[0][0]);", "no innermost loop repeats"},
		{"serial", columns, "there is no directive to remove"},
		{"cpu", "#pragma omp parallel for ordered\n" + columns, "not one that loopcast rewrites"},
	} {
		got := outcome(t, c.variant, c.body)
		if strings.Contains(c.want, "[parallel") || strings.Contains(c.want, "[simd") || strings.Contains(c.want, "[target") {
			assert.Equal(t, c.want, got, c.variant)
		} else {
			assert.Contains(t, got, c.want, c.variant)
		}
	}
}

func TestHandWrittenDirectivesAreRewrittenOnlyWhereTheyMeanNoMore(t *testing.T) {
	const each = "for (int i = 1; i < n; i++) "
	for _, c := range []struct{ variant, body, want string }{
		{"cpu+team", "for (int t = 0; t < 9; t++) { " + each + "b[i] *= b[i]; }", "[parallel] t [for] i"},
		{"cpu+team", "for (int t = 0; t < 9; t++) { b[0] = t; " + each + "b[i] *= b[i]; }", "cannot be run by every thread"},
		{"cpu+unlock", "int s = 0;\n#pragma omp parallel for\n" + each + "{\n#pragma omp critical\ns += i; }\nb[0] = s;", "[parallel for reduction(+:s)] i"},
		{"cpu+unlock", "\n#pragma omp parallel for\n" + each + "{\n#pragma omp atomic\nb[(int)a[i][0]] += 1; }", "every atomic is needed"},
		{"cpu", "\n#pragma omp parallel\nfor (int t = 0; t < 9; t++) { b[0] += 1;\n#pragma omp for\n" + each + "b[i] = t; }", "every thread of the region"},
		{"cpu", "\n#pragma omp parallel\n" + each + "b[i] += 1;", "reached from a parallel region"},
		{"gpu_mem", "\n#pragma omp target teams map(b[0:n])\n#pragma omp parallel for\n" + each + "b[i] += 1;", "not one that loopcast rewrites"},
		{"cpu", "\n#pragma omp parallel\n{ double *own = b;\n#pragma omp for\n" + each + "own[i] = 1; }", "own may differ between the threads"},
		{"cpu+dynamic1", "\n#pragma omp parallel\n{\n#pragma omp for nowait\n" + each + "b[i] = 1;\n#pragma omp master\na[0][0] = 1; }", "has a nowait"},
		{"serial", "\n#pragma omp parallel for\n" + each + "b[i] = omp_get_thread_num();", "depends on the threads"},
	} {
		assert.Contains(t, outcome(t, c.variant, c.body), c.want, c.body)
	}
}
