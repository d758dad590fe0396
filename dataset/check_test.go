package dataset

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
)

const fill = "void f(int n, float *a) { for (int i = 0; i < n; i++) a[i] = 1; }"

func readTree(t *testing.T, tree map[string]string) *Dataset {
	d, err := Read(testkit.Write(t, t.TempDir(), tree))
	require.NoError(t, err)
	return d
}

func assertProblems(t *testing.T, got []Problem, want ...string) {
	t.Helper()
	require.Len(t, got, len(want), "%v", got)
	for i, pattern := range want {
		assert.Regexp(t, pattern, got[i].Error())
	}
}

func TestCheckFindsEachKindOfFault(t *testing.T) {
	found, err := Check(t.Context(), []*Dataset{readTree(t, map[string]string{"a.c": fill, tableName: `set,file,function,device,seconds,min_seconds,max_seconds,run
n=9,a.c,f,l4,1,,,monday
n=9,a.c,f,l4,1,,,tuesday
n=9,a.c,f,l4,2,,,monday
n=9,a.c,f,a100,2,1,3,
n=9,a.c,f,v100,1,2,3,
n=9,gone.c,f,l4,1,,,
n=9,a.c,g,l4,1,,,
n=9,a.c,f,abacus,1,,,
n=9,a.c,f,l4,soon,,,
`})})
	require.NoError(t, err)
	assertProblems(t, found.Errors, ":7: .*gone.c: no such file", `:8: .*no function "g"`, `:9: unknown device "abacus"`, ":10: seconds")
	assertProblems(t, found.Warnings, ":4: duplicate: .*:2 ", ":5: noisy", ":6: seconds is not between")
	assert.Equal(t, []int{8, 2}, []int{found.Rows, found.Files})
}

func TestARenamedKernelLeaksAcrossASplit(t *testing.T) {
	one := readTree(t, map[string]string{"a.c": fill, tableName: "file,device,seconds,set\na.c,l4,1,n=9\n"})
	other := readTree(t, map[string]string{"b.c": "// A copy.\nvoid g(int m, float *x) {\n for (int k = 0; k < m; k++)\n  x[k] = 1;\n}",
		"c.c": "void f(int n, float *a) { for (int i = 0; i < n; i++) a[i] *= a[i]; }", tableName: "file,device,seconds,set\nb.c,l4,1,m=9\nc.c,l4,1,n=9\n"})
	found, err := Check(t.Context(), []*Dataset{one}, []*Dataset{other})
	require.NoError(t, err)
	assertProblems(t, found.Errors, ":2: both sides of the split: b.c is the same kernel as .*a.c")
	found, err = Check(t.Context(), []*Dataset{one, other})
	require.NoError(t, err)
	assert.Empty(t, found.Errors)
	assertProblems(t, found.Warnings, "may put it on both sides")
}

func TestFoldsShareOutWholeFilesEvenly(t *testing.T) {
	d := &Dataset{}
	for i := range 1000 {
		d.Rows = append(d.Rows, Row{File: fmt.Sprintf("shard-%d/k%d.c", i%2, i/2)})
	}
	total := 0
	for fold := range 5 {
		held, rest := d.Split(fold, 5)
		assert.InDelta(t, 200, len(held.Rows), 50)
		assert.Len(t, rest.Rows, 1000-len(held.Rows))
		for i := 0; i < len(held.Rows); i += 2 {
			assert.Equal(t, held.Rows[i].File[len("shard-0"):], held.Rows[i+1].File[len("shard-1"):])
		}
		total += len(held.Rows)
	}
	assert.Equal(t, 1000, total)
}
