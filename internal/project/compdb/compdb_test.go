package compdb

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/testkit"
)

func read(path string) ([]byte, error) { return files.Read(path, MaxBytes) }

// enter makes a repository of some files the working directory.
func enter(t *testing.T, tree map[string]string) {
	tree[".git"] = ""
	t.Chdir(testkit.Write(t, t.TempDir(), tree))
}

func flagsOf(t *testing.T, location, path string) []string {
	f, err := New(location, read)
	require.NoError(t, err)
	builds, err := f.Builds(path)
	require.NoError(t, err)
	if len(builds) == 0 {
		return nil
	}
	return builds[0]
}

func TestCommandsAndArgumentsGiveThePreprocessorsFlags(t *testing.T) {
	enter(t, map[string]string{"src/a.c": "", "src/b.c": "", "build/compile_commands.json": "\ufeff" + `[
{"directory": ".", "file": "../src/a.c", "command": "cc -O2 -DN=4 \"-DNAME=\\\"a b\\\"\" -I ../include -isystem /opt/x -U DEBUG -c ../src/a.c"},
{"directory": ".", "file": "../src/a.c", "command": "cc -DN=5 -c ../src/a.c"},
{"directory": "..", "file": "src/b.c", "arguments": ["cc", "-include", "all.h", "-include-pch", "x.pch", "-Imy dir", "src/b.c"]}]`})
	for _, location := range []string{"", "build", "build/compile_commands.json"} {
		for _, path := range []string{"src/a.c", "./src/../src/a.c", files.Absolute("src/a.c")} {
			flags := flagsOf(t, location, path)
			require.Len(t, flags, 9)
			assert.Equal(t, []string{"--cc=gcc", "-O0", "-fno-openmp", "-O2"}, append(flags[:3:3], flags[8]))
			flags = flags[3:8]
			assert.Equal(t, files.Absolute("include"), files.Absolute(flags[2][2:]))
			assert.Equal(t, []string{"-DN=4", `-DNAME="a b"`, flags[2], "-isystem/opt/x", "-UDEBUG"}, flags)
		}
		f, err := New(location, read)
		require.NoError(t, err)
		builds, err := f.Builds("src/a.c")
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"--cc=gcc", "-O0", "-fno-openmp", "-DN=5"}}, builds[1:], "a second entry is another build")
		assert.Equal(t, []string{"-includeall.h", "-Imy dir"}, flagsOf(t, location, "src/b.c")[3:])
		assert.Empty(t, flagsOf(t, location, "src/unlisted.c"))
	}
}

func TestEachFileGetsTheNearestDatabaseAndEachIsReadOnce(t *testing.T) {
	enter(
		t,
		map[string]string{
			"compile_flags.txt":     "-DTOP\r\n-I include\r\n\r\n-I\r\nmy dir\r\n-std=c11\r\n",
			"lib/compile_flags.txt": "-DLIB\n-Iinclude",
			"lib/deep/k.c":          "",
			"src/k.c":               "",
		},
	)
	reads := map[string]int{}
	f, err := New("", func(path string) ([]byte, error) {
		reads[filepath.Clean(path)]++
		return read(path)
	})
	require.NoError(t, err)
	top, lib := []string{"-DTOP", "-Iinclude", "-Imy dir"}, []string{"-DLIB", "-Ilib/include"}
	for range 2 {
		for path, want := range map[string][]string{"k.c": top, "src/k.c": top, "lib/k.c": lib, "lib/deep/k.c": lib} {
			got, err := f.Builds(path)
			require.NoError(t, err)
			assert.Equal(t, [][]string{want}, got, path)
		}
	}
	for path, count := range reads {
		assert.Equal(t, 1, count, path)
	}
}

func TestBadDatabasesAreNamed(t *testing.T) {
	enter(t, map[string]string{"cut/compile_commands.json": "[\n{\"file\": \"a.c\",\n}]", "object/compile_commands.json": `{"file": "a.c"}`,
		"open/compile_commands.json": `[{"directory": ".", "file": "a.c", "command": "cc -D"}]`, "none/a.c": ""})
	for location, cause := range map[string]string{"cut": "cut/compile_commands.json:3: invalid character", "object": "object/compile_commands.json:1: expected a list",
		"none": "none: has no compile_commands.json or compile_flags.txt", "gone.json": "gone.json: no such file"} {
		_, err := New(location, read)
		assert.ErrorContains(t, err, cause)
	}
	f, err := New("", read)
	require.NoError(t, err)
	_, err = f.Builds("open/a.c")
	assert.ErrorContains(t, err, "the flags for open/a.c: the flag -D needs a value")
	_, err = f.Builds("cut/a.c")
	assert.ErrorContains(t, err, "cut/compile_commands.json:3")
}
