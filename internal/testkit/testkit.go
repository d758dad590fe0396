// Package testkit holds what the tests of several packages share.
package testkit

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/parser"
)

// Path locates a file under the repository's testdata.
func Path(elements ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "..", "..", "testdata"}, elements...)...)
}

// Read returns a file's text.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// Write puts files into a directory, making any folders that they need, and returns it.
func Write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// File parses a C file.
func File(t testing.TB, path string, flags ...string) *unit.Unit {
	t.Helper()
	file, err := parser.ParseFile(path, parser.Options{Flags: flags})
	require.NoError(t, err)
	return unit.New(opaque.Open(file), nest.Settings{})
}

// Unit parses C text that must give no warning.
func Unit(t testing.TB, text string) *unit.Unit {
	t.Helper()
	file, err := parser.Parse("test.c", []byte(text), parser.Options{})
	require.NoError(t, err)
	require.Empty(t, file.Warnings(), text)
	return unit.New(opaque.Open(file), nest.Settings{})
}

// Function parses C text, and returns its only candidate function.
func Function(t testing.TB, text string) *unit.Function {
	t.Helper()
	fn, err := Unit(t, text).Choose("")
	require.NoError(t, err)
	return fn
}

// Region parses C text, and returns the first region of its function f.
func Region(t testing.TB, settings nest.Settings, text string) *schedule.Region {
	t.Helper()
	fn, err := unit.New(Unit(t, text).File, settings).Named("f")
	require.NoError(t, err)
	return fn.Regions(false)[0]
}
