package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadRefusesWhatMayNeverEnd(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	require.NoError(t, os.WriteFile("big", make([]byte, 1<<20+1), 0o600))
	for path, message := range map[string]string{"pipe": "pipe: is not a regular file", ".": ".: is a directory", "big": "big: the file is larger than 1 MiB"} {
		_, err := Read(path, 1<<20)
		assert.EqualError(t, err, message)
	}
	_, err := Read("big/header.h", 1)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = ReadAll("input", strings.NewReader(strings.Repeat("x", 1<<20+1)), 1<<20)
	assert.EqualError(t, err, "input: the file is larger than 1 MiB")
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("real.c", []byte("old"), 0o700))
	require.NoError(t, os.Symlink("real.c", "link.c"))
	require.NoError(t, Write("link.c", []byte("new")))
	text, err := ReadSource("real.c")
	require.NoError(t, err)
	assert.Equal(t, "new", string(text))
	info, err := os.Stat("real.c")
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), info.Mode())
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 2)
	assert.EqualError(t, Write("gone/k.c", nil), "gone/k.c: no such file or directory")
}

func TestSourcesLeavesOutHiddenAndGeneratedFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"a.c", "a.h", ".#a.c", "lib/B.C", "lib/c.cpp", ".git/d.c", "build/CMakeFiles/e.c"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, Write(path, nil))
	}
	paths, problems := Sources(".")
	assert.Empty(t, problems)
	assert.Equal(t, []string{"a.c", "lib/B.C", "lib/c.cpp"}, paths)
}
