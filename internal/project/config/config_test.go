package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/loopcast/loopcast/internal/testkit"
)

const everyKey = `version: 1
devices: [zen3-2, machines/node.yaml]
threads: 8
sizes:
  n: 4096
  nnz: 1_000_000
model: models/mine.model
predictor: hybrid
include: [include]
define: [NDEBUG, N=4]
compile_commands: build
paths: [src]
exclude: ["**/old_*.c"]
min_speedup: 2x
min_time: 250 us
fail_on: [race, slowdown]
strict_alias: true
strict_fp: true
resident: true
`

func TestEveryKeyIsReadHoweverTheFileWasSaved(t *testing.T) {
	want := &Config{Dir: "top", Devices: []string{"zen3-2", "top/machines/node.yaml"}, Threads: 8, Sizes: map[string]float64{"n": 4096, "nnz": 1e6},
		Model: "top/models/mine.model", Predictor: "hybrid", Flags: []string{"-Itop/include", "-DNDEBUG", "-DN=4"}, CompileCommands: "top/build",
		Paths: []string{"src"}, Exclude: []string{"**/old_*.c"}, MinSpeedup: new(2.0), MinSeconds: new(250e-6), FailOn: []string{"race", "slowdown"},
		StrictAlias: true, StrictFP: true, Resident: true}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everyKey)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean": everyKey, "CRLF": strings.ReplaceAll(everyKey, "\n", "\r\n"), "BOM": "\ufeff" + everyKey, "UTF-16": utf16, "markers": "---\n" + everyKey + "...\n",
		"backslashes": strings.NewReplacer("machines/", `machines\`, "models/", `models\`).Replace(everyKey),
		"spellings":   strings.NewReplacer("min_", "Min-", "hybrid", "Hybrid", "4096", `"4096"`, "true", "yes", "[src]", "./src/", "[race, slowdown]", "race, slowdown").Replace(everyKey),
	} {
		got, err := Parse("top/.loopcast.yaml", []byte(text))
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestMistakesNameTheLineAndTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"thread: 4":             "thread: unknown key",
		"threads: many":         `"many" is not a positive whole number`,
		"threads: [1, 2]":       "expected a single value",
		"predictor: magic":      "is not one of analytic, graph, hybrid",
		"sizes: {n: '1,024'}":   `must be a number, not "1,024"`,
		"sizes: {n: 1, n: 2}":   "n is given again",
		"sizes: {n: 1e300}":     "is not between",
		"min_speedup: 0,5":      "is not a factor",
		"min_time: soon":        "is not a time",
		"fail_on: [everything]": "is not one of race",
		"strict_fp: maybe":      "neither true nor false",
		"define: {N: 4}":        "expected a list",
		"define: A B=2":         "list several as",
		"define: [-DN=2]":       "is not NAME or NAME=VALUE",
		"exclude: ['a[']":       "is not a pattern",
		"version: 1":            "version is given twice",
	} {
		_, err := Parse("c.yaml", []byte("version: 1\n"+text))
		assert.ErrorContains(t, err, "c.yaml:2: ", text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestFindStopsAtTheTopOfARepository(t *testing.T) {
	top := testkit.Write(t, t.TempDir(), map[string]string{".loopcast.yaml": "", "a/b/k.c": "", "repo/.git": "", "repo/src/k.c": "", "repo/lib/.loopcast.yml": ""})
	assert.Equal(t, filepath.Join(top, ".loopcast.yaml"), Find(filepath.Join(top, "a", "b")))
	assert.Equal(t, filepath.Join(top, "repo", "lib", ".loopcast.yml"), Find(filepath.Join(top, "repo", "lib")))
	assert.Empty(t, Find(filepath.Join(top, "repo", "src")))
}

func TestCovers(t *testing.T) {
	c, err := Parse("top/.loopcast.yaml", []byte("paths: [src, '*.c']\nexclude: [src/vendor, '**/old_*.c']"))
	require.NoError(t, err)
	for path, want := range map[string]bool{"top/src/a/k.c": true, "top/main.c": true, "elsewhere/k.c": true,
		"top/tests/k.c": false, "top/src2/k.c": false, "top/src/vendor/x/k.c": false, "top/src/old_k.c": false} {
		assert.Equal(t, want, c.Covers(path), path)
	}
}
