package review_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/report"
)

const (
	directive = "  #pragma omp parallel for\n"
	header    = "  for (int i = 1; i < n; i++)\n"
	opening   = "void shift(int n, double *a) {\n"
)

// lagged races unless the lag is 0. Its directive is on its second line.
func lagged(lag string) string {
	return opening + directive + header + "    a[i] = a[i - " + lag + "] + 1;\n}\n"
}

// bothWays reviews a committed change from the base and from its diff, which must agree.
func bothWays(t *testing.T, r *Repo, gitOptions ...string) *report.Review {
	t.Helper()
	found := since(t, r)
	change, err := fromDiff(t, r.Dir, r.Git(append(gitOptions, "diff", "main")...))
	require.NoError(t, err)
	assert.Equal(t, found, run(t, change))
	return found
}

func unread(found *report.Review) (list []string) {
	for _, lines := range found.Unread {
		list = append(list, lines.String())
	}
	return list
}

func TestRacesAreFoundWhereverTheTextIs(t *testing.T) {
	const template = "void NAME(int n, T *a) {\n" + directive + header + "    a[i] = a[i - @] + 1;\n}\n"
	const instance = "#define T float\n#define NAME one\n#include \"k.h\"\n"
	for name, c := range map[string]struct {
		// The change turns each "@" from 0 to 1.
		files         Files
		place, enable string
	}{
		"functions in .inc": {Files{"k.c": "#include \"b.inc\"\n", "b.inc": lagged("@")}, "b.inc:4", ""},
		"functions in .inl": {Files{"k.c": "#include \"b.inl\"\n", "b.inl": lagged("@")}, "b.inl:4", ""},
		"functions in .hh":  {Files{"b.hh": lagged("@")}, "b.hh:4", ""},
		"any other name":    {Files{"k.c": "#define BODY \"b.txt\"\n#include BODY\n", "b.txt": lagged("@")}, "b.txt:4", ""},
		"a loop alone": {
			Files{"k.c": opening + "#include \"b.def\"\n}\n", "b.def": directive + header + "a[i] = a[i - @];\n"}, "b.def:3", "",
		},
		"a body alone": {Files{"k.c": opening + directive + header + "#include \"b.inc\"\n}\n", "b.inc": "a[i] = a[i - @];\n"}, "k.c:2", ""},
		"a template, twice": {
			Files{"k.c": instance + "#undef NAME\n#define NAME two\n#include \"k.h\"\n", "l.c": instance, "k.h": template}, "k.h:4", "",
		},
		"a template's argument": {Files{"k.c": "#define LAG @\n#include \"k.h\"\n", "k.h": lagged("LAG")}, "k.h:2", ""},
		"#ifdef":                {Files{"k.c": "#ifdef FAST\n" + lagged("@") + "#endif\n"}, "k.c:5", "-DFAST"},
		"#else":                 {Files{"k.c": "#ifdef _OPENMP\n#else\n" + lagged("@") + "#endif\n"}, "k.c:6", "-U_OPENMP"},
		"#elif of a value": {
			Files{"k.c": "#define TILED 3\n#if MODE < 2\n#elif MODE == TILED\n" + lagged("@") + "#endif\n"}, "k.c:7", "-DMODE=3",
		},
		"nested": {Files{"k.c": "#if defined(A) && B > 4\n#ifdef C\n" + lagged("@") + "#endif\n#endif\n"}, "k.c:6", "-DA -DB=5 -DC"},
		"only the directive": {
			Files{"k.c": replace(lagged("@"), directive, "#ifdef THREADS\n"+directive+"#endif\n")}, "k.c:6", "-DTHREADS",
		},
		"a macro of a skipped loop": {Files{"k.c": "#define LAG @\n#ifdef FAST\n" + lagged("LAG") + "#endif\n"}, "k.c:4", "-DFAST"},
		"a skipped include": {
			Files{"k.c": opening + "#ifdef FAST\n#include \"b.def\"\n#endif\n}\n", "b.def": directive + header + "a[i] = a[i - @];\n"},
			"b.def:3", "-DFAST",
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := Files{}, Files{}
			for name, text := range c.files {
				before[name], after[name] = replace(text, "@", "0"), replace(text, "@", "1")
			}
			r := New(t, before).Write(after).Commit()
			found := bothWays(t, r)
			require.Equal(t, []string{"race " + c.place}, places(found))
			assert.Empty(t, found.Unread)
			assert.Equal(t, 1, found.Regions)
			if c.enable != "" {
				assert.Equal(t, []string{"a build with " + c.enable}, found.Findings[0].Assumptions)
			}

			for name, text := range after {
				after[name] = "// A remark.\n" + text
			}
			r.Git("branch", "-f", "main")
			assert.Empty(t, since(t, r.Write(after)).Findings, "a race that was there is not the change's")
		})
	}
}

func TestAnOldRaceInAHeaderIsNotItsNewIncludersFault(t *testing.T) {
	r := New(t, Files{"k.h": "static " + Racy}).Write(Files{"k.c": "#include \"k.h\"\n"})
	assert.Empty(t, since(t, r).Findings)
}

func TestRacesAreFoundThroughLinks(t *testing.T) {
	base := Files{"k.c": "#include \"inc/lag.h\"\n" + lagged("LAG"), "safe/real.h": "#define LAG 0\n", "racy/lag.h": "#define LAG 1\n"}
	relink := func(r *Repo, name, target string) {
		require.NoError(t, os.Remove(r.Path(name)))
		r.Link(name, target)
	}
	for name, change := range map[string]func(r *Repo){
		"the target changes":  func(r *Repo) { r.Write(Files{"safe/real.h": "#define LAG 1\n"}) },
		"a file's link moves": func(r *Repo) { relink(r, "safe/lag.h", "../racy/lag.h") },
		"a folder's moves":    func(r *Repo) { relink(r, "inc", "racy") },
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t, base)
			r.Link("inc", "safe")
			r.Link("safe/lag.h", "real.h")
			r.Commit().Git("branch", "-f", "main")
			change(r)
			assert.Equal(t, []string{"race k.c:3"}, places(bothWays(t, r.Commit())))
		})
	}
}

func TestRacesAreFoundThroughSubmodules(t *testing.T) {
	library := New(t, Files{"lag.h": "#define LAG 0\n", "old.c": Racy})
	r := New(t, Files{"k.c": "#include \"lib/lag.h\"\n" + lagged("LAG")})
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.Dir, "lib")
	r.Commit().Git("branch", "-f", "main")
	assert.Zero(t, since(t, r).Regions)

	r.Write(Files{"lib/lag.h": "#define LAG 1\n"})
	for _, commit := range []bool{false, true} {
		if commit {
			r.Git("-C", "lib", "commit", "-qam", "Lag")
			r.Commit()
		}
		for _, style := range []string{"short", "log", "diff"} {
			assert.Equal(t, []string{"race k.c:3"}, places(bothWays(t, r, "-c", "diff.submodule="+style)), style)
		}
	}
	clone := r.Clone()
	clone.Git("branch", "main", "origin/main")
	assert.Equal(t, []string{"lib"}, unread(since(t, clone)))
}

func TestDiffsAsGitsSettingsShapeThem(t *testing.T) {
	const spaced = "src/côté nord/b c.c"
	r := New(t, Files{"top.c": lagged("0"), "src/top.c": lagged("0 * 2"), spaced: lagged("0 * 3"), "src/old.c": Wave + lagged("0")})
	r.Git("mv", "src/old.c", "src/new.c")
	r.Write(Files{"top.c": lagged("1"), "src/top.c": lagged("2"), spaced: lagged("3"), "src/new.c": Wave + lagged("4")}).Commit()
	all := []string{"race " + spaced + ":4", "race src/new.c:10", "race src/top.c:4", "race top.c:4"}
	for _, setting := range []string{"diff.noprefix=true", "diff.mnemonicPrefix=true", "diff.context=0", "core.quotePath=false"} {
		assert.Equal(t, all, places(bothWays(t, r, "-c", setting)), setting)
	}
	for _, dir := range []string{".", "src"} {
		t.Chdir(r.Path(dir))
		for _, prefixes := range []string{"diff.noprefix=true", "diff.noprefix=false"} {
			change, err := fromDiff(t, r.Dir, r.Git("-C", "src", "-c", "diff.relative=true", "-c", prefixes, "diff", "main"))
			require.NoError(t, err)
			assert.Equal(t, all[:3], places(run(t, change)), dir)
		}
	}
}

func TestACFileShownAsBinaryIsReadWhole(t *testing.T) {
	r := New(t, Files{"k.c": lagged("0"), ".gitattributes": "*.c -diff\n"}).Write(Files{"k.c": lagged("1")})
	for _, diff := range []string{r.Git("diff"), r.Git("diff", "--binary"), "Binary files old/k.c and new/k.c differ\n"} {
		change, err := fromDiff(t, r.Dir, diff)
		require.NoError(t, err)
		found := run(t, change)
		assert.Equal(t, []string{"race k.c:2"}, places(found))
		require.Len(t, found.Problems, 1)
		assert.Contains(t, found.Problems[0], "k.c: the diff shows it as binary")
	}
}

func TestWhatWasNotReadIsListed(t *testing.T) {
	const jumps = "void f(int n, double *a) {\nagain:\n" + directive + header + "a[i] = @;\nif (n--) goto again;\n}\n"
	for name, c := range map[string]struct{ file, text, lines string }{
		"no build takes it":   {"k.c", "int x;\n#if 0\nint y = @;\n\nint z = @;\n#endif\n", "k.c:3-5"},
		"the file fixes it":   {"k.c", "#define FAST 0\n#if FAST\n" + lagged("@") + "#endif\n", "k.c:6"},
		"it cannot be parsed": {"k.c", Copy + "void g(void) {\n  int x = = @;\n}\n", "k.c:6"},
		"nothing includes it": {"b.inc", "a[i] = a[i - @];\n", "b.inc:1"},
		"its flow is unknown": {"k.c", jumps, "k.c:4"},
	} {
		t.Run(name, func(t *testing.T) {
			found := since(t, New(t, Files{c.file: replace(c.text, "@", "0")}).Write(Files{c.file: replace(c.text, "@", "1")}))
			assert.Equal(t, []string{c.lines}, unread(found))
			summary := string(found.Markdown())
			assert.Contains(t, summary, fmt.Sprintf("### Not reviewed\n\n- `%s`: ", c.lines))
			assert.NotContains(t, summary, "touches no loop")
		})
	}
}

func TestAddedIgnoresAreListed(t *testing.T) {
	old := "// loopcast: ignore\n" + Racy
	found := edit(t, old, old+"/* LoopCast:  ignore */\n"+lagged("1"))
	assert.Empty(t, found.Findings)
	assert.Equal(t, []report.Lines{{File: "k.c", Line: 9, EndLine: 9}}, found.Ignores)
	assert.Regexp(t, "(?s)It adds 1 ignore comment.*`k.c:9`", string(found.Markdown()))
}
