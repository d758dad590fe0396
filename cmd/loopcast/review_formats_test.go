package main

import (
	"encoding/json"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/testkit"
)

// validSARIF checks a log against the official schema. The validator sees only what its types hold, so no other key may be there.
func validSARIF(t *testing.T, text string) *sarif.Run {
	t.Helper()
	var log sarif.Report
	require.NoError(t, json.Unmarshal([]byte(text), &log))
	var written, kept any
	again, err := json.Marshal(log)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(text), &written))
	require.NoError(t, json.Unmarshal(again, &kept))
	requireKeptInJSON(t, written, kept)
	require.Len(t, log.Runs, 1)
	// The validator's types write what a log leaves out as null or "", which the schema refuses, so these get the schema's defaults.
	only := log.Runs[0]
	only.Language, only.Tool.Driver.Language, only.NewlineSequences = "en-US", "en-US", []string{"\r\n", "\n"}
	emptyNilLists(reflect.ValueOf(&log))
	require.NoError(t, log.Validate())
	return only
}

func emptyNilLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		emptyNilLists(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			emptyNilLists(v.Field(i))
		}
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			emptyNilLists(v.Index(i))
		}
	}
}

func requireKeptInJSON(t *testing.T, written, kept any) {
	switch written := written.(type) {
	case map[string]any:
		for key, value := range written {
			require.Contains(t, kept, key)
			requireKeptInJSON(t, value, kept.(map[string]any)[key])
		}
	case []any:
		for i, value := range written {
			requireKeptInJSON(t, value, kept.([]any)[i])
		}
	default:
		require.NotNil(t, written)
		require.Equal(t, written, kept)
	}
}

func TestReviewFormatsAgree(t *testing.T) {
	const name = "côté nord/a, b.c"
	r := gittest.New(t, gittest.Files{name: gittest.Sweep}).Write(gittest.Files{name: gittest.Racy + gittest.Swapped})
	log := validSARIF(t, reviewAs(t, r, "sarif"))
	var gitlab []struct {
		Description, Fingerprint, Severity string
		Rule                               string `json:"check_name"`
		Location                           struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(reviewAs(t, r, "gitlab")), &gitlab))
	github := strings.Split(strings.TrimSpace(reviewAs(t, r, "github")), "\n")
	require.Len(t, log.Results, 3)
	require.Len(t, gitlab, 3)
	require.Len(t, github, 3)
	for i, want := range [][3]string{{"race", "critical", "error"}, {"slowdown", "major", "warning"}, {"advice", "info", "notice"}} {
		result, item := log.Results[i], gitlab[i]
		place := result.Locations[0].PhysicalLocation
		assert.Equal(t, want[0], *result.RuleID)
		assert.Equal(t, want[0], *log.Tool.Driver.Rules[result.RuleIndex].ID)
		assert.Equal(t, "c%C3%B4t%C3%A9%20nord/a,%20b.c", *place.ArtifactLocation.URI)
		assert.Equal(t, []any{want[0], want[1], name, *place.Region.StartLine, *result.Message.Text, result.PartialFingerprints["loopcast/v1"]},
			[]any{item.Rule, item.Severity, item.Location.Path, item.Location.Lines.Begin, item.Description, item.Fingerprint})
		assert.Regexp(t, `^::`+want[2]+` file=côté nord/a%2C b\.c,line=\d+,title=loopcast `+want[0]+`::.`, github[i])
	}
	for _, rule := range log.Tool.Driver.Rules {
		page := "docs/rules/" + *rule.ID + ".md"
		assert.Contains(t, *rule.Help.Text, page)
		assert.FileExists(t, testkit.Path("..", page))
	}
}

func TestReviewOfNoCGivesEmptyDocuments(t *testing.T) {
	r := gittest.New(t, gittest.Files{"k.c": gittest.Racy}).Write(gittest.Files{"README.md": "Words.\n"}).Commit()
	log := reviewAs(t, r, "sarif", "--fail-on", "race,slowdown,advice")
	assert.Empty(t, validSARIF(t, log).Results)
	assert.Contains(t, log, `"results": []`)
	assert.JSONEq(t, `[]`, reviewAs(t, r, "gitlab"))
	assert.JSONEq(t, `{"findings": [], "loops": [], "unsized": [], "regions": 0, "problems": [], "warnings": []}`, reviewAs(t, r, "json"))
	assert.Contains(t, reviewAs(t, r, "markdown"), "No findings")
	for _, format := range []string{"rdjsonl", "github", "patch"} {
		assert.Empty(t, reviewAs(t, r, format), format)
	}
}

// suggested replaces from a line and byte column up to another. An end column of 0 is the end of that line's text.
type suggested struct {
	line, column, endLine, endColumn int
	text                             string
}

func applySuggested(text string, list []suggested) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(line, column int) int {
		if column == 0 {
			column = len(strings.TrimRight(lines[line-1], "\r\n")) + 1
		}
		return len(strings.Join(lines[:line-1], "")) + column - 1
	}
	slices.SortFunc(list, func(a, b suggested) int { return b.line - a.line })
	for _, s := range list {
		text = text[:offset(s.line, s.column)] + s.text + text[offset(s.endLine, s.endColumn):]
	}
	return text
}

func TestReviewSuggestionsEqualThePatch(t *testing.T) {
	const name = "dossier été/k 1.c"
	const callee = "#include <math.h>\nstatic float pull(float d) { return expf(-d * d) * sinf(d); }\n\n// loopcast: set n=100000\n" +
		"void field(int n, const float *x, float *f) {\n  for (int i = 0; i < n; i++) {\n    float sum = 0;\n    for (int j = 0; j < n; j++)\n      sum += pull(x[i] - x[j]);\n    f[i] = sum;\n  }\n}\n"
	for title, c := range map[string]struct{ text, device, adds string }{
		"swap":               {gittest.Swapped, "xeon-16", "omp parallel for"},
		"two regions":        {gittest.Swapped + gittest.Wave, "xeon-16", "omp parallel for"},
		"CRLF":               {strings.ReplaceAll(gittest.Swapped, "\n", "\r\n"), "xeon-16", "\r\n    for (int i"},
		"accents and ticks":  {strings.ReplaceAll(gittest.Swapped, "++)", "++) /* é 𝄞 ``` */"), "xeon-16", "omp parallel for"},
		"one line, no end":   {"#include <math.h>\nvoid f(double *a) { for (int i = 0; i < 10000000; i++) a[i] = sin(a[i]); }", "xeon-16", "omp parallel for"},
		"directive replaced": {strings.Replace(gittest.Swapped, "    for", "    #pragma omp parallel for num_threads(2)\n    for", 1), "xeon-16", "omp parallel for"},
		"offload and callee": {callee, "h100-sxm", "declare target(pull)"},
	} {
		t.Run(title, func(t *testing.T) {
			r := gittest.New(t, nil).Write(gittest.Files{name: c.text})
			as := func(format string) string { return reviewAs(t, r, format, "--device", c.device) }
			patched := func(patches []string, options ...string) string {
				defer r.Write(gittest.Files{name: c.text})
				for _, patch := range patches {
					r.Write(gittest.Files{"../change.patch": patch}).Git(append([]string{"apply", "../change.patch"}, options...)...)
				}
				return testkit.Read(t, r.Path(name))
			}
			want := patched([]string{as("patch")})
			require.Contains(t, want, c.adds)

			var list []suggested
			for _, result := range validSARIF(t, as("sarif")).Results {
				change := result.Fixes[0].ArtifactChanges[0]
				path, err := url.PathUnescape(*change.ArtifactLocation.URI)
				require.NoError(t, err)
				require.Equal(t, name, path)
				for _, e := range change.Replacements {
					list = append(list, suggested{*e.DeletedRegion.StartLine, 1, *e.DeletedRegion.EndLine, 0, *e.InsertedContent.Text})
				}
			}
			assert.Equal(t, want, applySuggested(c.text, list), "SARIF")

			list = nil
			for line := range strings.Lines(as("rdjsonl")) {
				type lines struct{ Start, End struct{ Line, Column int } }
				var diagnostic struct {
					Location    struct{ Range lines }
					Suggestions []struct {
						Text  string
						Range lines
					}
				}
				require.NoError(t, json.Unmarshal([]byte(line), &diagnostic))
				for _, s := range diagnostic.Suggestions {
					assert.Equal(t, diagnostic.Location.Range, s.Range, "reviewdog posts a suggestion only for its comment's own lines")
					list = append(list, suggested{s.Range.Start.Line, s.Range.Start.Column, s.Range.End.Line, s.Range.End.Column, s.Text})
				}
			}
			assert.Equal(t, want, applySuggested(c.text, list), "rdjsonl")

			// Markdown has no way to keep a carriage return.
			var blocks []string
			for _, match := range regexp.MustCompile("(?s)\n```+diff\n(.*?\n)```+\n").FindAllStringSubmatch(as("markdown"), -1) {
				blocks = append(blocks, match[1])
			}
			assert.Equal(t, strings.ReplaceAll(want, "\r", ""), strings.ReplaceAll(patched(blocks, "--ignore-whitespace"), "\r", ""), "Markdown")

			r.Write(gittest.Files{name: want})
			assert.Empty(t, reviewRules(t, r, "--device", c.device), "advice that is taken is not given again")
		})
	}
}

func TestReviewSuggestsNoGarbledText(t *testing.T) {
	r := gittest.New(t, nil).Write(gittest.Files{"k.c": strings.Replace(gittest.Wave, "i++)", "i++) // caf\xe9", 1)})
	result := validSARIF(t, reviewAs(t, r, "sarif")).Results[0]
	assert.Empty(t, result.Fixes)
	assert.Contains(t, *result.Message.Text, "not UTF-8")
	assert.Contains(t, reviewAs(t, r, "patch"), "caf\xe9")
}

func TestReviewKeepsNamesFromBreakingOut(t *testing.T) {
	const name = "x`<img src=x>|[a](b)\n::error::@team %0A,line=9\x1b[2J.c"
	r := gittest.New(t, nil).Write(gittest.Files{name: "#include \"<script>`@team.h\"\n" + gittest.Copy + gittest.Racy + "\n\n\n" + gittest.Wave})
	markdown := reviewAs(t, r, "markdown")
	assert.Contains(t, markdown, "2 findings")
	for _, live := range []string{"<img", "<script", "\n::error", "\x1b"} {
		assert.NotContains(t, markdown, live)
	}
	prose := regexp.MustCompile("(?s)\n```diff\n.*?\n```\n").ReplaceAllString(markdown, "")
	assert.NotContains(t, prose, "@team")
	assert.NotContains(t, prose, "[a](b)")

	annotations := callReview(t, r, "--format", "github")
	assert.Equal(t, 2, strings.Count(annotations.stdout, "\n"))
	for line := range strings.Lines(annotations.stdout) {
		assert.Regexp(t, `^::(error|notice) file=[^,:\n]*%0A%3A%3Aerror%3A%3A@team %250A%2Cline=9[^,:\n]*,line=\d+,title=`, line)
	}
	assert.NotContains(t, annotations.stderr, "\n::error")
	assert.NotContains(t, reviewAs(t, r, "table"), "\x1b")
	assert.Len(t, validSARIF(t, reviewAs(t, r, "sarif")).Results, 2)
	r.Write(gittest.Files{"../change.patch": reviewAs(t, r, "patch")}).Git("apply", "../change.patch")
	assert.Contains(t, testkit.Read(t, r.Path(name)), "parallel for\n  for (int i = 0; i < n; i++)\n    a[i] = sin")
}
