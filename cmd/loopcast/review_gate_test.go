package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/report"
)

func TestAChangeCannotNarrowItsOwnReview(t *testing.T) {
	const settings, flags = ".loopcast.yaml", "compile_flags.txt"
	const disguise = "-Dfor(x)=for(int i=1;i<2;i++)\n"
	for name, c := range map[string]struct{ base, change gittest.Files }{
		"exclude":        {nil, gittest.Files{settings: "exclude: [k.c]\n"}},
		"paths":          {nil, gittest.Files{settings: "paths: [docs]\nfail_on: [race]\n"}},
		"fail_on":        {nil, gittest.Files{settings: "fail_on: [none]\n"}},
		"define":         {nil, gittest.Files{settings: "define: ['for(x)=if(0)']\nfail_on: [race]\n"}},
		"new flags":      {nil, gittest.Files{flags: disguise}},
		"changed flags":  {gittest.Files{flags: "-DX\n"}, gittest.Files{flags: disguise}},
		"response file":  {gittest.Files{flags: "@more\n", "more": "-DX\n"}, gittest.Files{"more": "'" + disguise[:len(disguise)-1] + "'"}},
		"threshold":      {gittest.Files{settings: "fail_on: [slowdown]\n"}, gittest.Files{settings: "min_time: 99s\n", "k.c": gittest.Swapped}},
		"broken at base": {gittest.Files{settings: "colour: red\n"}, gittest.Files{settings: "exclude: [k.c]\nfail_on: [race]\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t, gittest.Files{settings: "fail_on: [race]\n", "k.c": gittest.Sweep})
			r.Write(c.base).Commit().Git("branch", "-f", "main")
			r.Write(gittest.Files{"k.c": gittest.Sweep + gittest.Racy}).Write(c.change).Commit()
			result := callReview(t, r)
			assert.Equal(t, 3, result.status, result)
			r.Write(gittest.Files{"../change.diff": r.Git("diff", "main")})
			assert.Equal(t, result, callIn(t, r.Dir, "review", "--diff", "../change.diff", "--predictor", "analytic"))
		})
	}
	r := gittest.New(t, gittest.Files{settings: "fail_on: [race]\n"}).Write(gittest.Files{"k.c": gittest.Racy})
	require.NoError(t, os.Remove(r.Path(settings)))
	assert.Equal(t, 3, callReview(t, r).status, "the settings are deleted")
}

func TestNoTextOfAnIgnoredFileIsShown(t *testing.T) {
	const include = "\n#include \"token\"\n"
	const loop = "void f(int n, double *a) {\n#pragma omp parallel for\nfor (int i = 0; i < %s; i++) %s\n}\n"
	secrets := []string{
		"canary_0123456789", "KEY=canary0123456789abcdef", `"canary 0123456789"`, "#error canary 0123456789", "0123456789canary",
		"#define N canary_0123456789", `{"canary": 10123456789}`, "10123456789", "#include <canary.h>", "-DN=canary_0123456789",
		"void canary(double *a) {\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++) a[0] += i;\n}", "// loopcast: canary",
		`"https://someone:canary0123456789canary0123456789@example.com"`,
	}
	for name, change := range map[string]gittest.Files{
		"at the top":    {"k.c": include + fmt.Sprintf(loop, "N", "a[i] = 1;")},
		"as a bound":    {"k.c": strings.Replace(fmt.Sprintf(loop, include, "a[i] = 1;"), "#pragma", "//", 1)},
		"as a total":    {"k.c": fmt.Sprintf(loop, "n", include+"+= a[i];")},
		"pasted":        {"k.c": "#define JOIN(x) y##x\n" + fmt.Sprintf(loop, "n", "JOIN("+include+") += a[i];")},
		"in a macro":    {"k.c": "#define SAME(x) x\n" + fmt.Sprintf(loop, "n", "a[i] = 1 SAME("+include+");")},
		"unignored":     {"k.c": fmt.Sprintf(loop, "n", "\n#include \"token.h\"\n+= a[i];"), ".gitignore": ""},
		"as flags":      {"k.c": fmt.Sprintf(loop, "n", "N += a[i];"), "compile_flags.txt": "@token\n"},
		"as a model":    {".loopcast.yaml": "model: token\n"},
		"as a device":   {".loopcast.yaml": "devices: [token.yaml]\n"},
		"as a database": {".loopcast.yaml": "compile_commands: token.json\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t, gittest.Files{".gitignore": "token*\n"}).Write(change).Commit()
			for _, secret := range secrets {
				for _, extension := range []string{"", ".h", ".yaml", ".json"} {
					r.Write(gittest.Files{"token" + extension: secret + "\n"})
				}
				for _, format := range []string{"markdown", "json"} {
					result := callReview(t, r, "--format", format)
					assert.NotRegexp(t, `(?i)canary|123,?456`, result.stdout+result.stderr, secret)
				}
			}
		})
	}
}

func TestAGeneratedHeaderIsStillRead(t *testing.T) {
	const kernel = "#include \"config.h\"\nvoid f(int n, double *a) {\n#pragma omp parallel for\nfor (int i = 1; i < n; i++) a[i] = a[i - LAG];\n}\n"
	r := gittest.New(t, gittest.Files{".gitignore": "config.h\n"}).Write(gittest.Files{"k.c": kernel})
	r.Write(gittest.Files{"config.h": "/* Written by another iteration of configure. */\n#define LAG 1\nextern int max_iterations;\n"})
	assert.Regexp(t, "Data race.* is written by another iteration", reviewAs(t, r, "table"))
	assert.Empty(t, reviewRules(t, r.Write(gittest.Files{"config.h": "#define LAG 0\n"}), "--min-time", "99s"))
}

func TestAMergedCheckoutIsReviewedAsThePullRequest(t *testing.T) {
	const gap = "int a;\nint b;\nint c;\nint d;\n"
	r := gittest.New(t, gittest.Files{"k.c": gap})
	oldBase := strings.TrimSpace(r.Git("rev-parse", "main"))
	r.Write(gittest.Files{"k.c": gap + gittest.Racy + gittest.Wave}).Commit().Git("checkout", "-q", "main")
	r.Write(gittest.Files{"k.c": "int x;\nint y;\n" + gap, "theirs.c": gittest.Racy}).Commit()
	r.Git("checkout", "-q", "topic")
	review := func(format string) string {
		result := callIn(t, r.Dir, "review", "--base", oldBase, "--head", "topic", "--predictor", "analytic", "--format", format)
		require.Zero(t, result.status, result.stderr)
		return result.stdout
	}
	want := review("json")
	var found report.Review
	require.NoError(t, json.Unmarshal([]byte(want), &found))
	require.Len(t, found.Findings, 2)
	assert.Equal(t, 7, found.Findings[0].Line)

	r.Git("checkout", "-q", "--detach", "main")
	r.Git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
	assert.JSONEq(t, want, review("json"))
	assert.Equal(t, 9, *validSARIF(t, review("sarif")).Results[0].Locations[0].PhysicalLocation.Region.StartLine)
}
