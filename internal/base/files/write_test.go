package files

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fileWith(t *testing.T, text string, mode os.FileMode) string {
	path := filepath.Join(t.TempDir(), "k.c")
	require.NoError(t, os.WriteFile(path, []byte(text), mode))
	return path
}

func textOf(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestWriteKeepsHardLinks(t *testing.T) {
	path := fileWith(t, "a longer text", 0o640)
	require.NoError(t, os.Link(path, path+".twin"))
	require.NoError(t, Write(path, []byte("short")))
	assert.Equal(t, "short", textOf(t, path+".twin"))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 2)
}

func TestWriteKeepsTheOwner(t *testing.T) {
	path := fileWith(t, "old", 0o644)
	if os.Chown(path, 1234, 5678) != nil {
		t.Skip("only root can give a file away")
	}
	require.NoError(t, Write(path, []byte("new")))
	info, err := os.Stat(path)
	require.NoError(t, err)
	owner := info.Sys().(*syscall.Stat_t)
	assert.Equal(t, []any{"new", uint32(1234), uint32(5678)}, []any{textOf(t, path), owner.Uid, owner.Gid})
}

func TestReadOnlyFilesAreLeftAlone(t *testing.T) {
	path := fileWith(t, "old", 0o444)
	assert.ErrorContains(t, Write(path, []byte("new")), "k.c: is read-only")
	assert.ErrorContains(t, Append(path, []byte("new")), "k.c: is read-only")
	assert.Equal(t, "old", textOf(t, path))
}

func TestAStreamIsWrittenToAsItIs(t *testing.T) {
	path := fileWith(t, "earlier\n", 0o644)
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer log.Close()
	require.NoError(t, Reserve(fmt.Sprint("/dev/fd/", log.Fd())).Write([]byte("later\n")))
	assert.Equal(t, "earlier\nlater\n", textOf(t, path))
}

func TestAnOutputCannotBeAnInputUnderAnyName(t *testing.T) {
	for name, link := range map[string]func(string, string) error{"hard link": os.Link, "symbolic link": os.Symlink} {
		path := fileWith(t, "kept", 0o644)
		require.NoError(t, link(path, path+".out"))
		out := Reserve(path + ".out")
		t.Cleanup(func() { outputs.Delete(out) })
		_, err := ReadSource(path)
		assert.ErrorContains(t, err, "both an input and the output", name)
		assert.ErrorContains(t, out.Write(nil), "both an input and the output", name)
		assert.Equal(t, "kept", textOf(t, path), name)
	}
}
