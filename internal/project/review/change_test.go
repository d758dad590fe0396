package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review"
	. "github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/testkit"
)

func fromDiff(t *testing.T, dir, diff string) (*review.Change, error) {
	return review.FromDiff(t.Context(), review.NewSandbox(dir, nil), "change.diff", []byte(diff))
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// Each change is reviewed before it is committed, after, and from git's diff of it.
func TestKindsOfChange(t *testing.T) {
	const accented = "côté nord/naïve sweep.c"
	bounded := replace(Wave, "// loopcast: set n=10000000", `#include "outer.h"`, "i < n", "i < N")
	indexed := replace(Sweep, "// loopcast", "#include \"at.inc\"\n// loopcast", "i * n + j", "AT(i, j)")
	for name, c := range map[string]struct {
		base, changed Files
		git           []string
		// want holds "rule file". A finding in a file that changed must be on a line that the diff adds.
		want []string
	}{
		"added":               {Files{"old.c": Swapped}, Files{"src/new.c": Wave}, nil, []string{"advice src/new.c"}},
		"changed":             {Files{"k.c": Sweep}, Files{"k.c": Swapped}, nil, []string{"slowdown k.c", "advice k.c"}},
		"renamed":             {Files{"a.c": Swapped + Racy}, nil, []string{"mv", "a.c", "b.c"}, nil},
		"renamed and changed": {Files{"a.c": Sweep + Racy}, Files{"b.c": Swapped + Racy}, []string{"mv", "a.c", "b.c"}, []string{"slowdown b.c", "advice b.c"}},
		"deleted":             {Files{"a.c": Racy, "b.c": Swapped}, nil, []string{"rm", "-q", "a.c"}, nil},
		"moved between files": {Files{"a.c": Wave + Racy, "b.c": Sweep}, Files{"a.c": Wave, "b.c": Sweep + Racy}, nil, nil},
		"spaces and accents":  {Files{accented: Sweep}, Files{accented: Swapped}, nil, []string{"slowdown " + accented, "advice " + accented}},
		"CRLF":                {Files{"k.c": crlf(Sweep)}, Files{"k.c": crlf(Swapped)}, nil, []string{"slowdown k.c", "advice k.c"}},
		"only line ends":      {Files{"k.c": Swapped + Racy}, Files{"k.c": crlf(Swapped + Racy)}, nil, nil},
		"no last line end":    {Files{"k.c": ""}, Files{"k.c": strings.TrimSpace(Racy)}, nil, []string{"race k.c"}},
		"no C":                {Files{"k.c": Racy, "README.md": "a\n"}, Files{"README.md": "b\n", "logo.png": "\x89PNG\x00"}, nil, nil},
		"loop in a header":    {Files{"k.c": "#include \"k.h\"\n", "k.h": ""}, Files{"k.h": "static " + Racy}, nil, []string{"race k.h"}},
		"size in a header": {Files{"k.c": bounded + Racy, "outer.h": "#include \"inc/n.h\"\n", "inc/n.h": "#define N 100\n"},
			Files{"inc/n.h": "#define N 10000000\n"}, nil, []string{"slowdown k.c", "advice k.c"}},
		"macro in an included file": {Files{"k.c": indexed, "at.inc": "#define AT(i, j) ((i) * n + (j))\n"},
			Files{"at.inc": "#define AT(i, j) ((j) * n + (i))\n"}, nil, []string{"slowdown k.c", "advice k.c"}},
		"unrelated macro": {Files{"k.c": bounded, "outer.h": "#define N 10000000\n"}, Files{"outer.h": "#define N 10000000\n#define M 1\n"}, nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t, c.base)
			if c.git != nil {
				r.Git(c.git...)
			}
			found := since(t, r.Write(c.changed))
			require.Empty(t, found.Problems)
			assert.Equal(t, found, since(t, r.Commit()))
			diff := r.Git("diff", "main")
			change, err := fromDiff(t, r.Dir, diff)
			require.NoError(t, err)
			assert.Equal(t, found, run(t, change))
			var got []string
			for _, f := range found.Findings {
				got = append(got, f.Rule+" "+f.File)
				if c.changed[f.File] != "" {
					assert.Contains(t, diff, "\n+"+strings.Split(c.changed[f.File], "\n")[f.Line-1])
				}
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestGrownMacroIsTheCause(t *testing.T) {
	sized := func(n int) string {
		return replace(Wave, "// loopcast: set n=10000000", fmt.Sprint("#define N ", n), "i < n", "i < N")
	}
	found := messages(edit(t, sized(100), threaded(sized(10_000_000))), report.Slowdown)
	require.Len(t, found, 1)
	assert.Regexp(t, "from 100 to 10,?000,?000", found[0])
	assert.NotContains(t, found[0], "omp")
}

func TestCheckoutWithCRLFIsNoChange(t *testing.T) {
	clone := New(t, Files{"k.c": Racy}).Clone("-b", "main", "-c", "core.autocrlf=true")
	require.Equal(t, crlf(Racy), testkit.Read(t, clone.Path("k.c")))
	assert.Zero(t, since(t, clone).Regions)
}

func TestLaterCommitsOfTheBaseDoNotCount(t *testing.T) {
	r := New(t, Files{"k.c": Swapped})
	r.Write(Files{"racy.c": Racy}).Commit().Git("checkout", "-q", "main")
	r.Write(Files{"k.c": Sweep}).Commit().Git("checkout", "-q", "topic")
	assert.Equal(t, []string{"race racy.c:3"}, places(since(t, r)))
}

func TestMissingBase(t *testing.T) {
	problem := func(r *Repo, base string) error {
		_, err := review.Since(t.Context(), review.NewSandbox(r.Dir, nil), base)
		return err
	}
	r := New(t, Files{"k.c": Sweep}).Write(Files{"k.c": Swapped}).Commit()
	assert.EqualError(t, problem(r, "nowhere"), `the base "nowhere" is not a commit in this repository`)
	assert.ErrorContains(t, problem(r, "--all"), "is not a commit")
	shallow := r.Clone("--depth=1")
	assert.ErrorContains(t, problem(shallow, "origin/main"), "is not a commit in this repository: the clone is shallow")
	shallow.Git("fetch", "-q", "--depth=1", "origin", "main:main")
	assert.ErrorContains(t, problem(shallow, "main"), "no commit in common: the clone is shallow")
	shallow.Git("fetch", "-q", "--unshallow")
	assert.NoError(t, problem(shallow, "main"))
}

func TestPartialCloneIsNotFetched(t *testing.T) {
	r := New(t, Files{"k.c": Sweep, "notes": "a"}).Write(Files{"notes": "b"}).Commit().Write(Files{"k.c": Swapped}).Commit()
	r.Write(Files{"notes": "c", "racy.c": Racy}).Commit().Git("config", "uploadpack.allowFilter", "true")
	sandbox := review.NewSandbox(r.Clone("--filter=blob:none").Dir, nil)
	change, err := review.Since(t.Context(), sandbox, "HEAD~1")
	require.NoError(t, err)
	assert.Equal(t, []string{"race racy.c:3"}, places(run(t, change)))
	_, err = review.Since(t.Context(), sandbox, "origin/main")
	assert.ErrorContains(t, err, "k.c: its earlier version is not in this clone")
}

func TestUnreadableFileDoesNotStopTheRest(t *testing.T) {
	found := since(t, New(t, nil).Write(Files{"binary.c": "\x00\x01", "racy.c": Racy}))
	assert.Equal(t, []string{"race racy.c:3"}, places(found))
	require.Len(t, found.Problems, 1)
	assert.Regexp(t, "^binary.c:.*NUL", found.Problems[0])
}

func TestDiffWithoutRepository(t *testing.T) {
	dir := testkit.Write(t, t.TempDir(), Files{"src/k.c": Swapped})
	const hunk = "@@ -3,2 +3,2 @@\n-  for (int i = 0; i < n; i++)\n-    for (int j = 0; j < n; j++)\n+  for (int j = 0; j < n; j++)\n+    for (int i = 0; i < n; i++)\n"
	const plain = "--- old/src/k.c\t2024-01-01 00:00:00\n+++ new/src/k.c\t2024-01-02 00:00:00\n" + hunk
	for _, diff := range []string{plain, crlf(plain), "--- src/k.c\n+++ src/k.c\n" + hunk} {
		change, err := fromDiff(t, dir, diff)
		require.NoError(t, err)
		assert.Equal(t, []string{"slowdown src/k.c:3", "advice src/k.c:3"}, places(run(t, change)))
	}
	for diff, want := range map[string]string{
		"some words\n":                        "is not a unified diff",
		replace(plain, "+3,2", "+4,2"):        "src/k.c:4: the file does not match the diff",
		replace(plain, "+3,2", "+400,2"):      "the file does not match the diff",
		replace(plain, "src/k.c", "absent.c"): "must already be applied",
	} {
		_, err := fromDiff(t, dir, diff)
		assert.ErrorContains(t, err, want)
	}
}

func TestSeriesOfPatches(t *testing.T) {
	r := New(t, Files{"k.c": Sweep}).Write(Files{"k.c": Copy + Sweep}).Commit().Write(Files{"k.c": Copy + Swapped}).Commit()
	change, err := fromDiff(t, r.Dir, r.Git("format-patch", "--stdout", "main"))
	require.NoError(t, err)
	assert.Equal(t, since(t, r), run(t, change))
}
