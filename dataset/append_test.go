package dataset

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
)

var fullRow = Row{File: "k/c.c", Function: "f", Set: map[string]float64{"n": 1e7}, Flags: []string{"-Imy dir", `-DNAME="it's"`, "-DX=#"}, Device: "l4", Threads: 2,
	Seconds: 1.5e-3, Fastest: 1e-3, Slowest: 2e-3, Repeats: 5, Group: "=c/1", Resident: true, Variant: "gpu", Family: "map", Run: "monday", Machine: "a; b, c", Compiler: "cc -O2"}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	dir, rows := t.TempDir(), []Row{fullRow, {File: "a.c", Device: "l4", Seconds: 2, Flags: []string{"-DN=4"}, Analytic: true}}
	require.NoError(t, Write(dir, rows))
	assert.Equal(t, rows, goodRows(t, dir))
	assert.Contains(t, testkit.Read(t, filepath.Join(dir, tableName)), ",'=c/1,", "a spreadsheet must not take text for a formula")
}

func TestAppendKeepsEveryLayoutReadableAndAddsARowOnce(t *testing.T) {
	dirs := map[string]string{"gzip": testkit.Write(t, t.TempDir(), map[string]string{tableName + ".gz": gzipped(t, clean)})}
	for name, text := range resavings(t) {
		dirs[name] = withTable(t, text)
	}
	known := cleanRows[0]
	known.File, known.Seconds, known.Run = "./"+known.File, 9, "later"
	for name, dir := range dirs {
		t.Run(name, func(t *testing.T) {
			for _, want := range []int{1, 0} {
				added, err := Append(dir, []Row{known, fullRow, fullRow})
				require.NoError(t, err)
				assert.Equal(t, want, added)
			}
			assert.Equal(t, append(slices.Clone(cleanRows), fullRow), goodRows(t, dir))
		})
	}
	assert.Contains(t, testkit.Read(t, filepath.Join(dirs["decimal commas"], tableName)), ";1,5000e-03;")
	assert.Contains(t, testkit.Read(t, filepath.Join(dirs["other order and columns"], tableName)), "caf\xe9")
}

func TestAppendLeavesAnUnfinishedTableAlone(t *testing.T) {
	for _, end := range []string{"k/c.c,l4,n=1", "k/c.c,\"l4\n"} {
		dir := withTable(t, clean+end)
		_, err := Append(dir, []Row{fullRow})
		assert.ErrorContains(t, err, "measurements.csv:4: ")
		assert.Equal(t, clean+end, testkit.Read(t, filepath.Join(dir, tableName)))
	}
}

func TestAppendsAtOnceLoseNothing(t *testing.T) {
	dir, want := filepath.Join(t.TempDir(), "new"), []Row{fullRow}
	var group sync.WaitGroup
	for i := range 8 {
		row := Row{File: fmt.Sprint(i, ".c"), Device: "l4", Seconds: 1}
		want = append(want, row)
		group.Go(func() {
			_, err := Append(dir, []Row{row, fullRow})
			assert.NoError(t, err)
		})
	}
	group.Wait()
	assert.ElementsMatch(t, want, goodRows(t, dir))
}
