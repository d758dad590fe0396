package hostile_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

// buildComment gives flags that only the compiler sees, as when someone else builds the patched file.
var buildComment = regexp.MustCompile(`// BUILD: (.*)`)

// output builds and runs a whole program. Its name's extension gives its language.
func (w workshop) output(b build, name, text string) (string, error) {
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o644); err != nil {
		return "", err
	}
	command := slices.Concat(b.link, []string{"-w", "-O1", "-ffp-contract=off", name, "-o", "program", "-lm", "-latomic"})
	if filepath.Ext(name) == ".cpp" {
		command = append(command, "-lstdc++")
	}
	if flags := buildComment.FindStringSubmatch(text); flags != nil {
		command = append(command, strings.Fields(flags[1])...)
	}
	if _, err := w.run(b.environment, command...); err != nil {
		return "", err
	}
	return w.run(b.environment, "./program")
}

func TestEveryOfferKeepsATrapsOutput(t *testing.T) {
	builds := builds(t)[1:]
	paths, err := filepath.Glob(testkit.Path("traps", "*.c*"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	for _, path := range paths {
		name, text := filepath.Base(path), testkit.Read(t, path)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			advice, err := p.Advise(t.Context(), predict.Source{Path: path}, predict.AdviseOptions{Devices: devices})
			require.NoError(t, err)
			for _, region := range advice.Regions {
				assert.Empty(t, region.Faults, "the program is correct")
			}
			variants, err := offers(advice, predict.DefaultPolicy(), func(function string) bool { return function != "main" })
			require.NoError(t, err)
			w := workshop{ctx: t.Context(), dir: t.TempDir()}
			for _, b := range builds {
				tryWhole(t, w, b, name, text, variants)
			}
		})
	}
}

// tryWhole compares the outputs of a program's variants with its own. Clang gets only those that offload.
func tryWhole(t *testing.T, w workshop, b build, name, original string, variants []variant) {
	var want string
	tried := map[string]bool{}
	for _, v := range variants {
		shape := tuningClauses.ReplaceAllString(v.text, "")
		if tried[shape] || b.name != withGCC.name && !strings.Contains(v.text, "omp target") {
			continue
		}
		if len(tried) == 0 {
			var err error
			want, err = w.output(b, name, original)
			require.NoError(t, err)
		}
		tried[shape] = true
		got, err := w.output(b, name, v.text)
		require.NoError(t, err, v.text)
		assert.Equal(t, want, got, "%s, under %s:\n%s", v.name, b.name, v.text)
	}
}
