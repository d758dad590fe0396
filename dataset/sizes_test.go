package dataset

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
)

func TestARowIsNeverFittedAtAnInventedSize(t *testing.T) {
	for table, want := range map[string]string{
		"file,device,seconds,sizes\na.c,l4,1,n=9\n":       "",
		"file,device,seconds,n\na.c,l4,1,9\n":             ":2: the row needs the size n.* these columns are not read: n$",
		"file,device,seconds,set\na.c,l4,1,N=9\n":         ":2: the row needs the size n.* it gives N=9$",
		"file,device,seconds,set\na.c,l4,1,n=3e9\n":       ":2: .*n cannot be 3",
		"file,device,set,seconds,run\na.c,l4,n=9,1,625\n": ":2: seconds: 1,625 is one number",
		"file,device,seconds,set\na.c,l4,1,n=1,625\n":     ":2: .*(one number|fields)",
	} {
		found, err := Check(t.Context(), []*Dataset{readTree(t, map[string]string{"a.c": fill, tableName: table})})
		require.NoError(t, err)
		if want == "" {
			assert.Empty(t, found.Errors, table)
		} else {
			assertProblems(t, found.Errors, want)
		}
	}
}

func TestAPackedTablePastTheLimitIsRefused(t *testing.T) {
	mebibyte := gzipped(t, strings.Repeat("a.c,xeon-16,1.0\n", 1<<16))
	dir := testkit.Write(t, t.TempDir(), map[string]string{tableName + ".gz": strings.Repeat(mebibyte, maxTableBytes>>20+1)})
	_, err := Read(dir)
	assert.ErrorContains(t, err, "larger than 1024 MiB unpacked")
}

func TestAppendDoesNotReadTheTableEachTime(t *testing.T) {
	dir, row := t.TempDir(), fullRow
	appendOne := func() {
		row.Threads++
		added, err := Append(dir, []Row{row})
		require.NoError(t, err)
		require.Equal(t, 1, added)
	}
	appendOne()
	early := testing.AllocsPerRun(20, appendOne)
	for range 1000 {
		appendOne()
	}
	assert.Less(t, testing.AllocsPerRun(20, appendOne), 2*early)
}
