package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/testkit"
)

// called is what a command that ran in this process left.
type called struct {
	stdout, stderr string
	status         int
}

// callIn runs the command in a folder. It takes over the process's arguments and output, so its callers are not parallel.
func callIn(t *testing.T, dir string, args ...string) called {
	t.Helper()
	t.Chdir(dir)
	stdout, outErr := os.Create(filepath.Join(t.TempDir(), "stdout"))
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	require.NoError(t, errors.Join(outErr, err))
	defer func(args []string, stdout, stderr *os.File) { os.Args, os.Stdout, os.Stderr = args, stdout, stderr }(os.Args, os.Stdout, os.Stderr)
	os.Args, os.Stdout, os.Stderr = append([]string{"loopcast"}, args...), stdout, stderr
	status := run()
	require.NoError(t, errors.Join(stdout.Close(), stderr.Close()))
	return called{testkit.Read(t, stdout.Name()), testkit.Read(t, stderr.Name()), status}
}

func callReview(t *testing.T, r *gittest.Repo, args ...string) called {
	t.Helper()
	return callIn(t, r.Dir, append([]string{"review", "--base", "main", "--predictor", "analytic"}, args...)...)
}

// reviewAs gives the output of a review that must succeed.
func reviewAs(t *testing.T, r *gittest.Repo, format string, args ...string) string {
	t.Helper()
	result := callReview(t, r, append(args, "--format", format)...)
	require.Zero(t, result.status, result.stderr)
	return result.stdout
}

// reviewRules lists the findings as "rule file".
func reviewRules(t *testing.T, r *gittest.Repo, args ...string) (list []string) {
	t.Helper()
	var found report.Review
	require.NoError(t, json.Unmarshal([]byte(reviewAs(t, r, "json", args...)), &found))
	for _, f := range found.Findings {
		list = append(list, f.Rule+" "+f.File)
	}
	return list
}

func TestReviewWithTheShippedModel(t *testing.T) {
	r := gittest.New(t, gittest.Files{"src/k.c": gittest.Sweep}).Write(gittest.Files{"src/k.c": gittest.Swapped})
	result := callIn(t, r.Path("src"), "review", "--base", "main")
	assert.Zero(t, result.status)
	assert.Empty(t, result.stderr)
	assert.Regexp(t, "(?s)### Predicted slowdown in `scale`\n\n`src/k.c:.*the swapped loops now read `b` with stride n.*### Faster variant", result.stdout)
	assert.Empty(t, r.Git("status", "--short", "--untracked-files=all", ":!src/k.c"), "a review leaves nothing behind")

	r.Write(gittest.Files{"../change.diff": r.Git("diff")})
	assert.Equal(t, result, callIn(t, r.Dir, "review", "--diff", "../change.diff"))
	stdin, err := os.Open(r.Path("../change.diff"))
	require.NoError(t, err)
	defer func(old *os.File) { os.Stdin = old; stdin.Close() }(os.Stdin)
	os.Stdin = stdin
	assert.Equal(t, result, callIn(t, r.Dir, "review", "--diff", "-"))
}

func TestReviewAsGate(t *testing.T) {
	wrongMap := "void f(int n, double *a) {\n#pragma omp target map(to: a[0:n])\nfor (int i = 0; i < n; i++) a[i] = 0;\n}\n"
	for _, c := range []struct{ before, after, kind string }{
		{"", gittest.Racy, "race"}, {"", wrongMap, "race"}, {"", gittest.Wave, "advice"},
		{"#define UNSIZED\n" + strings.SplitN(gittest.Sweep, "\n", 2)[1], strings.SplitN(gittest.Swapped, "\n", 2)[1], "slowdown"},
	} {
		r := gittest.New(t, gittest.Files{"k.c": c.before}).Write(gittest.Files{"k.c": c.after})
		assert.Zero(t, callReview(t, r).status)
		for _, kind := range []string{"race", "slowdown", "advice"} {
			result := callReview(t, r, "--fail-on", kind)
			assert.Equal(t, map[bool]int{true: 3}[kind == c.kind], result.status, "%s under --fail-on %s", c.kind, kind)
			assert.Contains(t, result.stdout, "1 finding")
		}
		r.Write(gittest.Files{".loopcast.yaml": "fail_on: [" + c.kind + "]\n"})
		assert.Equal(t, 3, callReview(t, r).status)
		assert.Zero(t, callReview(t, r, "--fail-on", "none").status)
	}
}

func TestReviewFailures(t *testing.T) {
	r := gittest.New(t, gittest.Files{"k.c": gittest.Sweep}).Write(gittest.Files{"k.c": gittest.Swapped}).Commit()
	for _, c := range []struct {
		dir, args string
		status    int
		says      string
	}{
		{r.Dir, "", 2, "[base diff]"},
		{r.Dir, "--base main --diff x", 2, "[base diff]"},
		{r.Dir, "--diff absent.diff", 1, "absent.diff: no such file"},
		{r.Clone("--depth=1").Dir, "--base origin/main", 1, "the clone is shallow"},
		{t.TempDir(), "--base main", 1, "not a git repository"},
	} {
		result := callIn(t, c.dir, strings.Fields("review "+c.args)...)
		assert.Equal(t, c.status, result.status, c.args)
		assert.Contains(t, result.stderr, c.says)
		assert.Empty(t, result.stdout)
	}
	r.Write(gittest.Files{"k.c": "#include \"absent.h\"\n" + gittest.Sweep})
	assert.Contains(t, reviewAs(t, r, "markdown"), "header absent.h not found")
	assert.Equal(t, 1, callReview(t, r, "--strict").status)
}

func TestReviewSettings(t *testing.T) {
	added := gittest.Files{"src/wave.c": strings.Replace(gittest.Wave, "loopcast: set", "", 1), "vendor/racy.c": gittest.Racy}
	r := gittest.New(t, nil).Write(added)
	const advice, race = "advice src/wave.c", "race vendor/racy.c"
	for settings, want := range map[string][]string{
		"":                                   {race},
		"sizes: {n: 1e7}\nexclude: [vendor]": {advice},
		"sizes: {n: 1e7}\npaths: [src]\nmin_speedup: 1000": nil,
		"sizes: {n: 1e7}\nmin_time: 100s":                  {race},
	} {
		team := gittest.New(t, gittest.Files{".loopcast.yaml": settings}).Write(added)
		assert.Equal(t, want, reviewRules(t, team), settings)
	}
	r.Write(gittest.Files{".loopcast.yaml": "sizes: {n: 1e7}\npaths: [src]\n"})
	assert.NotContains(t, reviewAs(t, r, "markdown"), "tpu")
	r.Write(gittest.Files{".loopcast.yaml": "sizes: {n: 1e8}\npaths: [src]\ndevices: [xeon-16, tpu-v5p]\n"})
	assert.Contains(t, reviewAs(t, r, "markdown"), "Porting the loop to tpu-v5p")
	r.Write(gittest.Files{"../team.yaml": ""})
	assert.Equal(t, []string{race}, reviewRules(t, r, "--config", "../team.yaml"), "settings from outside replace the change's own")
}

func TestReviewSettingsStayInside(t *testing.T) {
	outside := gittest.Files{
		"../out/secret.h":          "#error SECRET\n",
		"../out/settings.yaml":     "SECRET: 1\n",
		"../out/compile_flags.txt": "-DLEAK\n",
		"../out/model":             "SECRET",
	}
	database := func(flags string) string {
		return fmt.Sprintf(`[{"directory": ".", "file": "k.c", "command": "touch ../ran; cc %s k.c"}]`, flags)
	}
	start := func(t *testing.T) *gittest.Repo {
		return gittest.New(t, nil).Write(outside).Write(gittest.Files{"k.c": "#include <secret.h>\n#ifdef LEAK\n#error SECRET\n#endif\n" + gittest.Copy})
	}
	for name, c := range map[string]struct {
		file, text, link string
		status           int
	}{
		"include folder":  {".loopcast.yaml", "include: [../out]", "", 0},
		"device":          {".loopcast.yaml", "devices: [../out/settings.yaml]", "", 1},
		"model":           {".loopcast.yaml", "model: ../out/model", "", 1},
		"database":        {".loopcast.yaml", "compile_commands: ../out/compile_flags.txt", "", 1},
		"linked settings": {".loopcast.yaml", "", "../out/settings.yaml", 1},
		"settings above":  {"../.loopcast.yaml", "SECRET: 1", "", 0},
		"database -I":     {"compile_commands.json", database("-I../out -isystem ../out"), "", 0},
		"forced include":  {"compile_commands.json", database("-include ../out/secret.h"), "", 0},
		"linked database": {"compile_flags.txt", "", "../out/compile_flags.txt", 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			if c.link != "" {
				r.Link(c.file, c.link)
			} else {
				r.Write(gittest.Files{c.file: c.text})
			}
			result := callReview(t, r)
			assert.Equal(t, c.status, result.status, result.stderr)
			assert.Contains(t, result.stderr, []string{"secret.h not found", "outside the repository"}[c.status])
			assert.NotContains(t, strings.ToUpper(strings.ReplaceAll(result.stdout+result.stderr, "secret.h", "")), "SECRET")
			assert.NoFileExists(t, r.Path("../ran"))
		})
	}
	r := start(t)
	r.Write(gittest.Files{"own.yaml": "extends: ../out/settings.yaml\n"}).Commit()
	assert.Contains(t, callReview(t, r, "--device", "own.yaml").stderr, "outside the repository")
	assert.Contains(t, callReview(t, r, "-I", "../out").stderr, "SECRET", "the command line is trusted")
}

func TestReviewFollowsNoLinkThatItIsNamed(t *testing.T) {
	r := gittest.New(t, nil).Write(gittest.Files{"../out/kept": "kept"})
	r.Link("report.md", "../out/kept")
	r.Link("reports", "../out")
	for _, args := range []string{"--base main -o report.md", "--base main -o reports/new.md", "--diff report.md"} {
		result := callIn(t, r.Dir, strings.Fields("review "+args)...)
		assert.Equal(t, 1, result.status)
		assert.Contains(t, result.stderr, "leads outside the repository")
	}
	assert.Equal(t, "kept", testkit.Read(t, r.Path("../out/kept")))
	assert.NoFileExists(t, r.Path("../out/new.md"))
	for _, name := range []string{"inside.md", "../out/named.md"} {
		require.Zero(t, callReview(t, r, "-o", name).status)
		assert.Contains(t, testkit.Read(t, r.Path(name)), "No findings")
	}
}

func TestReviewFindsARaceInOneInstanceOfAHeadersTemplate(t *testing.T) {
	const header = "template <class F> void each(int n, double *a, F f) {\n%sfor (int i = 0; i < n; i++) a[i] = f(a[i]);\n}\n"
	const source = `#include "each.hpp"
static double a[100000];
int main() {
  double last = 0;
  each(100000, a, [](double x) { return x + 1; });
  each(100000, a, [&last](double x) { return last += x; });
}`
	r := gittest.New(t, gittest.Files{"each.hpp": fmt.Sprintf(header, ""), "main.cpp": source})
	r.Write(gittest.Files{"each.hpp": fmt.Sprintf(header, "#pragma omp parallel for\n")})
	assert.Regexp(t, `(?s)Data race in .each.*each.hpp:2`, callReview(t, r).stdout)
}
