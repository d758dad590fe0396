package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/testkit"
)

// withFileLimit runs a command under an RLIMIT_FSIZE of some blocks of 512 bytes.
func withFileLimit(blocks int, args []string) []string {
	return append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks), "sh"}, args...)
}

// stallingCompiler hangs on the third kernel of a run, so that the run cannot finish before it is killed.
const stallingCompiler = `case "$*" in *kernel.c*)
  echo >> "$TMPDIR/built"
  [ -n "$STALL" ] && [ "$(wc -l < "$TMPDIR/built")" -gt 2 ] && sleep 600
esac
exec cc "$@"`

func measuring(t *testing.T, kernels int) (dir string, args []string) {
	tree := map[string]string{"cc.sh": stallingCompiler}
	for i := range kernels {
		tree[fmt.Sprintf("src/k%d.c", i)] = fmt.Sprintf("// loopcast: sizes n=500\n// loopcast: sizes n=900\nvoid f(int n, float *a) { for (int i = 0; i < n; i++) a[i] = %d; }", i)
	}
	return testkit.Write(t, t.TempDir(), tree), []string{"loopcast", "dataset", "measure", "src", "--no-config", "--strict", "--device", "zen3-2", "--threads", "1",
		"--cc", "sh cc.sh", "--cflags", "-O1", "--allow-load", "-o"}
}

// wholeRows lists a dataset's rows, which must all be usable.
func wholeRows(t *testing.T, dir string) (keys []string) {
	t.Helper()
	d, err := dataset.Read(dir)
	require.NoError(t, err)
	found, err := dataset.Check(t.Context(), []*dataset.Dataset{d})
	require.NoError(t, err)
	require.Empty(t, found.Errors)
	for _, row := range d.Rows {
		keys = append(keys, row.Key())
	}
	return keys
}

func TestMeasureResumesAfterBeingKilled(t *testing.T) {
	t.Parallel()
	dir, args := measuring(t, 5)
	table, kept := filepath.Join(dir, "killed", "measurements.csv"), ""
	for range 2 {
		cmd := process(t, dir, append(args, "killed")...)
		cmd.Env = append(cmd.Env, "STALL=1")
		killWhen(t, cmd, func() bool {
			text, _ := os.ReadFile(table)
			return strings.Count(string(text), "\n") > max(strings.Count(kept, "\n"), 1)
		})
		require.NotEmpty(t, wholeRows(t, filepath.Dir(table)))
		require.True(t, strings.HasPrefix(testkit.Read(t, table), kept))
		kept = testkit.Read(t, table)
	}
	_, said := finishes(t, 0, process(t, dir, append(args, "killed")...))
	assert.Regexp(t, fmt.Sprintf(`: [1-9]\d*; there already: %d;`, strings.Count(kept, "\n")-1), said)
	assert.True(t, strings.HasPrefix(testkit.Read(t, table), kept))

	finishes(t, 0, process(t, dir, append(args, "calm")...))
	assert.Equal(t, wholeRows(t, filepath.Join(dir, "calm")), wholeRows(t, filepath.Dir(table)))
}

func TestMeasureKeepsItsTableWhenAWriteFails(t *testing.T) {
	t.Parallel()
	dir, args := measuring(t, 1)
	args = append(args, "data")
	// The limit must stop the table, but not the compiler.
	earlier := "file,device,seconds,set,notes\n../src/k0.c,l4,1,n=9," + strings.Repeat("x", 2<<20) + "\n"
	testkit.Write(t, dir, map[string]string{"data/measurements.csv": earlier})
	_, said := finishes(t, 1, process(t, dir, withFileLimit(2000, args)...))
	assert.Contains(t, said, "data/measurements.csv: file too large")
	assert.True(t, earlier == testkit.Read(t, filepath.Join(dir, "data", "measurements.csv")))
	assert.Empty(t, leftovers(t, filepath.Join(dir, "data"), ".measurements*"))

	finishes(t, 0, process(t, dir, args...))
	finishes(t, 0, process(t, dir, append(args[:len(args)-1], "calm")...))
	assert.Equal(t, wholeRows(t, filepath.Join(dir, "calm")), wholeRows(t, filepath.Join(dir, "data"))[1:])
}

func leftovers(t *testing.T, dir, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	require.NoError(t, err)
	return paths
}

// fullPipe blocks whatever writes to it.
func fullPipe(t *testing.T) *os.File {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(r.Close(), w.Close())) })
	fd := int(w.Fd())
	require.NoError(t, syscall.SetNonblock(fd, true))
	for err == nil {
		_, err = syscall.Write(fd, []byte{0})
	}
	require.ErrorIs(t, err, syscall.EAGAIN)
	require.NoError(t, syscall.SetNonblock(fd, false))
	return w
}

func TestTrainResumesAfterBeingKilledAndAfterAWriteFails(t *testing.T) {
	t.Parallel()
	const earlier = "an earlier model"
	dir := testkit.Write(t, t.TempDir(), map[string]string{"my.model": earlier})
	model, checkpoint := filepath.Join(dir, "my.model"), filepath.Join(dir, "my.model.checkpoint")
	finishes(t, 0, process(t, dir, "loopcast", "dataset", "generate", "-o", "data", "--kernels", "6", "--sizes", "1", "--devices-per-variant", "1"))
	args := []string{"loopcast", "train", "data", "--epochs", "3", "--width", "16", "--layers", "1", "--members", "1", "--workers", "2", "-o", "my.model"}

	// Reporting the first epoch blocks, so the run cannot finish before it is killed.
	cmd := process(t, dir, args...)
	cmd.Stderr = fullPipe(t)
	killWhen(t, cmd, func() bool { return len(leftovers(t, dir, "*.checkpoint")) > 0 })
	assert.Equal(t, earlier, testkit.Read(t, model))
	saved := testkit.Read(t, checkpoint)

	_, said := finishes(t, 1, process(t, dir, withFileLimit(20, args)...))
	assert.Contains(t, said, "my.model.checkpoint: file too large")
	assert.Equal(t, earlier, testkit.Read(t, model))
	assert.True(t, saved == testkit.Read(t, checkpoint))
	assert.Empty(t, leftovers(t, dir, ".my.model*"))

	_, said = finishes(t, 0, process(t, dir, args...))
	assert.Contains(t, said, "resuming from my.model.checkpoint, after epoch 1")
	assert.NotContains(t, said, "epoch 1 of 3")
	assert.NoFileExists(t, checkpoint)
	finishes(t, 0, process(t, dir, slices.Concat(args, []string{"-o", "calm.model"})...))
	assert.True(t, testkit.Read(t, model) == testkit.Read(t, filepath.Join(dir, "calm.model")), "the resumed model differs")
}
