package emit_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the patched texts in testdata")

func apply(t *testing.T, text, name string) (emit.Applied, error) {
	recipe, err := schedule.ParseRecipe(name)
	require.NoError(t, err)
	region := testkit.Region(t, nest.Settings{}, text)
	variant, err := emit.Apply(region, recipe)
	return emit.Applied{Region: region, Variant: variant}, err
}

func patched(t *testing.T, text, name string) string {
	applied, err := apply(t, text, name)
	require.NoError(t, err, name)
	out := string(emit.ApplyEdits([]byte(text), applied.Variant.Edits(false)))
	assert.NoError(t, emit.ReadBack(applied.Region.Code.File, testkit.Unit(t, out).File, []emit.Applied{applied}))
	return out
}

// Each archive holds an original, then its text under each variant that it names.
func TestPatchedTexts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		original := string(archive.Files[0].Data)
		for i, want := range archive.Files[1:] {
			got := patched(t, original, want.Name)
			archive.Files[i+1].Data = []byte(got)
			if !*update {
				assert.Equal(t, string(want.Data), got, "%s: %s", path, want.Name)
			}
			assert.Equal(t, crlf(got), patched(t, crlf(original), want.Name), "%s: %s", path, want.Name)
		}
		if *update {
			require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
		}
	}
}

func TestAnOpenConditionLeavesNoEdits(t *testing.T) {
	applied, err := apply(t, "double f(int n, double *a) { double s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }", "cpu")
	require.NoError(t, err)
	assert.Len(t, applied.Variant.Needs, 1)
	assert.Empty(t, applied.Variant.Edits(false))
	assert.NotEmpty(t, applied.Variant.Edits(true))
}

func TestAScheduleThatCopiesALastValueIsMonotonic(t *testing.T) {
	const text = "double f(double *a) {\n  double t;\n  for (int i = 0; i < 99; i++) a[i] = t = i;\n  return t;\n}\n"
	assert.Contains(t, patched(t, text, "cpu+dynamic1"), "schedule(monotonic: dynamic, 1) lastprivate(t)")
}

func TestNoMacroMayCaptureWhatIsWritten(t *testing.T) {
	const f = "void f(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 1; }"
	for _, c := range []struct{ macro, variant, refusal string }{
		{"#define parallel 1", "cpu", "the macro parallel"},
		{"#ifdef OTHER\n#define from 1\n#endif", "gpu_mem", "the macro from"},
		{"#define map(x) x", "gpu_mem", "the macro map"},
		{"#define parallel(x) x", "cpu", ""},
	} {
		_, err := apply(t, c.macro+"\n"+f, c.variant)
		if c.refusal == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.refusal)
		}
	}
}

func TestReadingBackFindsAPatchThatSaysSomethingElse(t *testing.T) {
	const text = "void f(int n, double *a) {\n  double t;\n  for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }\n}\n"
	applied, err := apply(t, text, "cpu")
	require.NoError(t, err)
	for _, lost := range []string{" private(t)", "a[i] = t * t;"} {
		spoiled := strings.Replace(patched(t, text, "cpu"), lost, "", 1)
		err := emit.ReadBack(applied.Region.Code.File, testkit.Unit(t, spoiled).File, []emit.Applied{applied})
		assert.ErrorContains(t, err, "would not read as it is meant to")
	}
}
