package review_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review"
	. "github.com/loopcast/loopcast/internal/project/review/gittest"
)

// secret shows in a warning if it is ever parsed.
const secret = "#error SECRET\n"

func TestSandboxReads(t *testing.T) {
	r := New(t, Files{"in.h": "inside"}).Write(Files{"../out/secret.h": secret, "../out/deep/x": "", "../sdk/api.h": "trusted", "../repo-twin/secret.h": secret, "../other/secret.h": secret})
	for name, target := range map[string]string{"alias.h": "in.h", "file.h": "../out/secret.h", "dir": r.Path("../out/deep"), "dangling.h": "../out/none.h",
		"loop.h": "loop.h", "settings.h": ".git/config", "vendor": "../other", "../sdk/escape.h": "../out/secret.h"} {
		r.Link(name, target)
	}
	sandbox := review.NewSandbox(r.Dir, []string{r.Path("../sdk"), r.Path("vendor")})
	for name, want := range map[string]string{"in.h": "inside", "alias.h": "inside", "../sdk/api.h": "trusted"} {
		text, err := sandbox.ReadSource(r.Path(name))
		require.NoError(t, err)
		assert.Equal(t, want, string(text))
	}
	for _, name := range []string{"../out/secret.h", "../repo-twin/secret.h", "file.h", "dir/x", "dir/../secret.h", "dangling.h", "loop.h", "missing.h",
		".git/config", "settings.h", "vendor/secret.h", "../sdk/escape.h"} {
		_, err := sandbox.ReadSource(r.Dir + "/" + name)
		require.ErrorIs(t, err, fs.ErrNotExist, name)
		assert.EqualError(t, err, r.Dir+"/"+name+": is missing, or outside the repository where a review does not read", "the answer must not tell what exists")
	}
}

func TestIncludesAndLinksStayInside(t *testing.T) {
	r := New(t, nil).Write(Files{"../out/secret.h": secret, "../out/racy.c": Racy, "own.h": "#error OWN\n"})
	r.Link("link.h", "../out/secret.h")
	r.Link("link.c", "../out/racy.c")
	r.Link("folder", "../out")
	var text string
	for _, name := range []string{"../out/secret.h", r.Path("../out/secret.h"), "link.h", "folder/secret.h", ".git/HEAD", "own.h"} {
		text += `#include "` + name + "\"\n"
	}
	found := since(t, r.Write(Files{"k.c": text + Copy}).Commit())
	change, err := fromDiff(t, r.Dir, r.Git("diff", "main"))
	require.NoError(t, err)
	assert.Equal(t, found, run(t, change))
	assert.Empty(t, found.Findings)
	said := strings.Join(found.Warnings, "\n")
	assert.Equal(t, 5, strings.Count(said, "not found"), said)
	assert.Contains(t, said, "OWN")
	assert.NotContains(t, said, "SECRET")
}

func TestDiffPathsStayInside(t *testing.T) {
	r := New(t, Files{"k.c": Copy}).Write(Files{"../out/racy.c": Racy})
	r.Link("folder", "../out")
	diffs := []string{"diff --git a/../out/racy.c b/k.c\nsimilarity index 100%\nrename from ../out/racy.c\nrename to k.c\n"}
	for _, name := range []string{"../out/racy.c", "b/../../out/racy.c", r.Path("../out/racy.c"), "folder/racy.c", ".git/x.c"} {
		diffs = append(diffs, "--- "+name+"\n+++ "+name+"\n@@ -2,0 +3 @@\n+  #pragma omp parallel for\n")
	}
	for _, diff := range diffs {
		_, err := fromDiff(t, r.Dir, diff)
		assert.ErrorContains(t, err, "outside the repository", diff)
	}
}

func TestGitRunsNothingOfTheRepository(t *testing.T) {
	r := New(t, Files{"k.c": Sweep, ".gitattributes": "* diff=own filter=own\n"}).Write(Files{"k.c": Swapped})
	script, mark := r.Path("program.sh"), r.Path("../ran")
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\ntouch '"+mark+"'\n"), 0o755))
	for _, key := range []string{"diff.external", "diff.own.command", "diff.own.textconv", "filter.own.clean", "filter.own.smudge", "core.fsmonitor", "core.pager"} {
		r.Git("config", key, script)
	}
	t.Setenv("GIT_EXTERNAL_DIFF", script)
	t.Setenv("TMPDIR", r.Dir) // even the copies that are compared are then within reach of the attributes
	assert.Len(t, since(t, r).Findings, 2)
	_, err := fromDiff(t, r.Dir, "")
	require.NoError(t, err)
	assert.NoFileExists(t, mark)

	r.Git("diff", "main")
	assert.FileExists(t, mark, "plain git runs the program, or this test shows nothing")
}

// A pull request can hold a folder that looks like a bare repository, with settings that put its working tree anywhere.
func TestEmbeddedRepositoryDoesNotMoveTheRoot(t *testing.T) {
	r := New(t, nil)
	r.Write(Files{"sub/HEAD": "ref: refs/heads/main\n", "sub/objects/keep": "", "sub/refs/keep": "",
		"sub/config": "[core]\nrepositoryformatversion = 0\nbare = false\nworktree = " + r.Path("..") + "\n"})
	t.Chdir(r.Path("sub"))
	_, err := review.Root(t.Context())
	assert.ErrorContains(t, err, "bare repository")
}
