package inspect_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/testkit"
)

const prelude = `#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct cell { double x, y; double *data; int n; };
union word { int i; float f; };
int counter; double grid[64][64], *shared; volatile int flag;
void unknown(double *);
static int next(void) { static int state; return state++; }
static void bump(double *p) { p[1] += p[0]; }
static void set(double *p, double v) { *p = v; }
static double peek(int i) { return shared[i + 1]; }
`

// firstLoop inspects the first loop of a function with some body.
func firstLoop(t *testing.T, safety nest.Settings, body string) inspect.Loop {
	text := prelude + "double f(int n, int m, int lda, double *a, double *b, double **rows, int *idx, struct cell *c, union word *w, char *text) {\n" +
		"double s = 0, t = 0; int k = 0;\n" + body + "\nreturn 0; }"
	loops := loopsOf(t, unit.New(testkit.Unit(t, text).File, safety), "f", map[string]float64{"n": 50, "m": 60})
	require.NotEmpty(t, loops, body)
	return loops[0]
}

const each = "for (int i = 0; i < n; i++) "

func TestUnsafeLoopsAreRefused(t *testing.T) {
	for _, c := range []struct{ body, reason string }{
		{each + "a[i] = a[i + 1];", "a["},
		{each + "a[i + m] = a[i];", "a["},
		{each + "a[i + 60] = a[i];", "a["},
		{each + "a[i] = a[n - 1 - i];", "a["},
		{each + "a[i] = a[0] + 1;", "a["},
		{each + "a[i / 2] = b[i];", "a["},
		{each + "a[i % m] = b[i];", "a["},
		{each + "a[i & 7] = b[i];", "a["},
		{each + "a[(unsigned char)i] = b[i];", "a["},
		{each + "a[(i - 3) * (i - 3)] = b[i];", "a["},
		{each + "a[abs(i - 5)] = b[i];", "a["},
		{each + "a[idx[i]] = b[i];", "a["},
		{each + "a[i] = a[idx[i]];", "a["},
		{each + "{ a[idx[i]] += 1; b[i] = a[idx[i]]; }", "a["},
		{each + "b[idx[a[i] > 0]++] = a[i];", "idx["},
		{each + "for (int j = 0; j <= m; j++) a[i * m + j] = j;", "a["},
		{each + "for (int j = 0; j < m; j++) a[i * 8 + j] = j;", "a["},
		{each + "for (int j = 0; j < m; j++) a[i + j] = j;", "a["},
		{each + "for (int j = 0; j < m; j++) a[i * (m - 1) + j] = j;", "a["},
		{each + "for (int j = 0; j < m; j++) a[i*m + j] = a[i*m + j-1];", "a["},
		{each + "for (int j = 0; j < n; j++) grid[i][j] = grid[j][i];", "grid["},
		{each + "for (int j = 0; j < 65; j++) grid[i][j] = i;", "grid["},
		{each + "rows[i][0] = rows[i + 1][0];", "rows["},
		{each + "{ if (a[i] > 0) t = a[i]; b[i] = t; }", "t, written on line"},
		{each + "{ b[i] = t; t = a[i]; }", "t, written on line"},
		{each + "{ for (int j = 0; j < m; j++) t = a[j]; b[i] = t + s; s = t; }", "s, written on line"},
		{each + "{ for (int j = 0; j < idx[i]; j++) t = a[j]; b[i] = t; }", "t, written on line"},
		{each + "{ switch (idx[i]) { case 0: t = 1; case 1: s = 2; } b[i] = t; }", "t, written on line"},
		{each + "{ idx[i] && (t = a[i]); b[i] = t; }", "t, written on line"},
		{each + "{ if (a[i] > 0) t = a[i]; } b[0] = t;", "t is set on line"},
		{each + "{ if (a[i] < 0) continue; t = a[i]; } b[0] = t;", "t is set on line"},
		{each + "{ s += a[i]; b[i] = s; }", "s, written on line"},
		{each + "s = s * 0.5 + a[i]; b[0] = s;", "s, written on line"},
		{each + "s = a[i] - s; b[0] = s;", "s, written on line"},
		{each + "{ s += a[i]; s *= b[i]; } b[0] = s;", "s, written on line"},
		{each + "s += s * a[i]; b[0] = s;", "s, written on line"},
		{each + "if (s < 10) s += a[i]; b[0] = s;", "s, written on line"},
		{each + "k += a[i]; idx[0] = k;", "k, written on line"},
		{each + "if (a[i] > s) { s = a[i]; k = i; } idx[0] = k;", "s, written on line"},
		{each + "if (a[i] > s) s = b[i]; b[0] = s;", "s, written on line"},
		{each + "if (a[i] > 0) b[k++] = a[i];", "k, written on line"},
		{each + "{ a[i] = 0; i += idx[i]; }", "the body changes the index i"},
		{each + "{ a[i] = 0; n--; }", "the header uses n"},
		{"for (int i = 0; i < idx[0]; i++) idx[i] = 0;", "not known when the loop starts"},
		{"for (int i = 0; text[i]; i++) a[i] = 0;", "not one comparison of i"},
		{"for (int i = 1; i < n; i *= 2) a[i] = 0;", "does not add a fixed amount to i"},
		{"for (float x = 0; x < 1; x += 0.1f) s += x; a[0] = s;", "x is neither an integer nor a pointer"},
		{each + "{ if (a[i] < 0) break; b[i] = 1; }", "break"},
		{each + "{ if (a[i] < 0) return 1; b[i] = 1; }", "return"},
		{each + "{ if (a[i] < 0) goto out; b[i] = 1; } out:;", "the goto on line"},
		{each + "{ if (a[i] < 0) exit(1); b[i] = 1; }", "exit"},
		{each + `printf("%f", a[i]);`, "printf"},
		{each + "a[i] = rand();", "rand"},
		{each + "a[i] = next();", "state"},
		{each + "unknown(&a[i]);", "unknown"},
		{each + "bump(a + i);", "p[0] in bump, read"},
		{each + "set(a, i);", "*p in set"},
		{each + "shared[i] = peek(i);", "shared"},
		{each + "a[i] = flag;", "flag"},
		{each + "memcpy(a + i, b, 2 * sizeof *a);", "same element as memcpy("},
		{each + "{ c->x = a[i]; b[i] = c->x * c->y; c->y = b[i]; }", "c->"},
		{each + "c[i].x = c[i + 1].x;", "c["},
		{each + "w[i].i = w[i + 1].f;", "w["},
		{each + "((char *)a)[i] = a[i];", "as ((char *)a)[i]"},
		{"double *p = a + 1; " + each + "p[i] = a[i];", "as p[i]"},
		{"double *p = m ? a + 1 : b; " + each + "p[i] = a[i];", "a and b may point into the same memory"},
		{"double *p = &s; " + each + "{ *p += a[i]; b[i] = s; }", "*p, read"},
		{"shared = a + 1; " + each + "shared[i] = a[i];", "as shared[i]"},
		{"c->data = a + 1; " + each + "c->data[i] = a[i];", "as c->data[i]"},
		{each + "{ double *p = a; a = b; b = p; a[i] = b[i + 1]; }", "a, written on line"},
		{each + "{ static double last; b[i] = last; last = a[i]; }", "last"},
		{"double v[4]; " + each + "{ v[0] = a[i]; b[i] = v[0] + v[1]; v[1] = a[i]; }", "v["},
		{"double v[4]; " + each + "{ for (int j = 0; j < idx[i]; j++) v[j] = a[i]; b[i] = v[0]; }", "v["},
		{each + "{ for (int j = 0; j < m; j++) b[j] = i; for (int j = 0; j < m; j++) a[i] += b[j]; }", "b["},
		{"for (unsigned char i = 0; i != 7; i += 3) a[i] = 0;", "must step by one"},
		{"for (int i = n; i > 0; i--) a[i - 1] = a[i];", "a["},
		{"for (int i = 0; i < n; i += 2) { a[i] = 1; a[i + 1] = 2; a[i + 2] = 3; }", "a["},
	} {
		loop := firstLoop(t, nest.Settings{}, c.body)
		if assert.False(t, loop.Parallel, "%s: %s", c.body, loop.Clauses) {
			assert.Contains(t, strings.Join(loop.Reasons, "; "), c.reason, c.body)
			assert.Regexp(t, `lines? \d+`, loop.Reasons[0], c.body)
		}
	}
}

func TestSafeLoopsGetTheirClauses(t *testing.T) {
	for body, clauses := range map[string]string{
		each + "a[i] += b[i] * sin(b[i + 1]);":                                     "",
		each + "a[2 * i] = a[2 * i + 1];":                                          "",
		each + "a[i + n] = a[i];":                                                  "",
		each + "a[n - 1 - i] = b[idx[i]];":                                         "",
		each + "for (int j = 0; j < m; j++) a[i * m + j] = b[j * n + i];":          "",
		each + "for (int j = 1; j < m; j++) a[i * lda + j] += a[i * lda + j - 1];": "",
		each + "for (int j = 0; j < i; j++) grid[i][j] = grid[j][i];":              "",
		each + "for (int j = 0; j < m; j++) rows[i][j] = j;":                       "",
		each + "c[i].x = c[i + 1].y;":                                              "",
		each + "set(a + i, 1);":                                                    "",
		each + "for (k = 0; k < m; k++) { if (b[k] < 0) break; a[i] += b[k]; }":    "private(k)",
		each + "{ if (a[i] > 0) t = 1; else t = 2; b[i] = t; }":                    "private(t)",
		each + "{ t = a[i]; b[i] = t; } a[0] = t;":                                 "lastprivate(t)",
		each + "s -= a[i]; b[0] = s;":                                              "reduction(+:s)",
		each + "{ s = fmax(s, a[i]); k |= idx[i]; } b[0] = s + k;":                 "reduction(max:s) reduction(|:k)",
		each + "if (a[i] > 0) counter++;":                                          "reduction(+:counter)",
		"double v[2]; " + each + "{ v[0] = a[i]; v[1] = 2; b[i] = v[0] * v[1]; }":  "private(v)",
		"for (double *p = a; p < a + n; p++) *p = 0;":                              "",
	} {
		loop := firstLoop(t, nest.Settings{}, body)
		assert.True(t, loop.Parallel, "%s: %v", body, loop.Reasons)
		assert.ElementsMatch(t, items(clauses), items(loop.Clauses), body)
	}
}

func TestScatteredUpdatesNeedAnAtomic(t *testing.T) {
	loop := firstLoop(t, nest.Settings{}, each+"\na[idx[i]] += b[i];")
	assert.True(t, loop.Parallel)
	assert.Equal(t, []int{loop.Line + 1}, loop.Atomics)
}

func TestAssumptionsAreNamedAndCanBeForbidden(t *testing.T) {
	for _, c := range []struct {
		body, assumption string
		strict           nest.Settings
	}{
		{each + "a[i] = b[i + 1];", "a and b do not overlap", nest.Settings{StrictAlias: true}},
		{each + "for (int j = 0; j < m; j++) rows[i][j] = 0;", "rows", nest.Settings{StrictAlias: true}},
		{each + "for (int j = 0; j < m; j++) a[i * lda + j] = 0;", "lda", nest.Settings{StrictAlias: true}},
		{each + "a[i * lda] = i;", "lda", nest.Settings{StrictAlias: true}},
		{each + "c[i].data[0] = i;", "distinct", nest.Settings{StrictAlias: true}},
		{each + "s += a[i]; b[0] = s;", "reordered", nest.Settings{StrictFP: true}},
	} {
		assert.Contains(t, strings.Join(firstLoop(t, nest.Settings{}, c.body).Assumptions, "; "), c.assumption)
		assert.False(t, firstLoop(t, c.strict, c.body).Parallel, c.body)
	}
}

func TestFaultsInExistingDirectives(t *testing.T) {
	const threads, offload = "\n#pragma omp parallel for", "\n#pragma omp target teams distribute parallel for"
	for body, kind := range map[string]string{
		threads + "\n" + each + "a[i] = a[i + 1];":                                      "race",
		threads + "\n" + each + "s += a[i];":                                            "race",
		threads + "\n" + each + "{ t = a[i]; b[i] = t; }":                               "race",
		threads + "\n" + each + "for (k = 0; k < m; k++) a[i * m + k] = 0;":             "race",
		threads + " collapse(2)\n" + each + "for (int j = 0; j < m; j++) a[i] += b[j];": "race",
		offload + " map(to: a[0:n], b[0:n])\n" + each + "a[i] = b[i];":                  "map",
		offload + " map(from: a[0:n])\n" + each + "a[i] += 1;":                          "map",
		offload + " map(tofrom: a[0:n-1])\n" + each + "a[i] += 1;":                      "map",
		threads + " reduction(+: s)\n" + each + "s += a[i];":                            "",
		threads + " private(t)\n" + each + "{ t = a[i]; b[i] = t; }":                    "",
		threads + "\n" + each + "a[idx[i]] = b[i];":                                     "",
		threads + "\n" + each + "{\n#pragma omp atomic\ns += a[i]; }":                   "",
		threads + "\n" + each + "{\n#pragma omp critical\n{ s = s * 2 + a[i]; } }":      "",
		offload + " map(to: b[0:n]) map(from: a[0:n])\n" + each + "a[i] = b[i];":        "",
	} {
		var kinds []string
		for _, l := range inspect.All([]inspect.Loop{firstLoop(t, nest.Settings{}, body)}) {
			for _, f := range l.Faults {
				kinds = append(kinds, f.Kind)
			}
		}
		if kind == "" {
			assert.Empty(t, kinds, body)
		} else {
			assert.Contains(t, kinds, kind, body)
		}
	}
}

// subscript is c[0]*i + c[1]*j + c[2]*i*m + c[3]*n + c[4].
type subscript [5]int

func (c subscript) at(i, j, n, m int) int { return c[0]*i + c[1]*j + c[2]*i*m + c[3]*n + c[4] }

func (c subscript) String() string {
	return fmt.Sprintf("%d * i + %d * j + %d * i * m + %d * n + %d", c[0], c[1], c[2], c[3], c[4])
}

// conflicts runs a nest at small sizes, and reports whether two iterations of i ever meet at a written element.
func conflicts(write, read subscript, step int, upper func(i, m int) int) bool {
	for n := range 9 {
		for m := range 7 {
			writer := map[int]int{}
			for _, c := range []subscript{write, read} {
				for i := 0; i < n; i += step {
					for j := range upper(i, m) {
						if other, written := writer[c.at(i, j, n, m)]; written && other != i {
							return true
						} else if c == write {
							writer[c.at(i, j, n, m)] = i
						}
					}
				}
			}
		}
	}
	return false
}

func TestVerdictsAgreeWithRunningTheLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...int) int { return choices[random.IntN(len(choices))] }
	bounds := []struct {
		text  string
		upper func(i, m int) int
	}{{"m", func(_, m int) int { return m }}, {"m + 1", func(_, m int) int { return m + 1 }}, {"2", func(int, int) int { return 2 }}, {"i", func(i, _ int) int { return i }}}
	safe, independent := 0, 0
	for range 1500 {
		write := subscript{pick(0, 0, 1, 2, 4, -1), pick(0, 1, 1, 2), pick(0, 1, 2), pick(0, 0, 1), pick(0, 1, 2)}
		read, step, bound := write, pick(1, 1, 2), bounds[random.IntN(len(bounds))]
		read[pick(0, 1, 2, 3, 4, 4, 4)] += pick(-1, 0, 1, 2)
		text := fmt.Sprintf("void f(int n, int m, double *a) { for (int i = 0; i < n; i += %d) for (int j = 0; j < %s; j++) a[%v] = 1 / (a[%v] + i); }", step, bound.text, write, read)
		// Nothing may be assumed of m, which is often a stride unrelated to the inner bound.
		strict := unit.New(testkit.Unit(t, text).File, nest.Settings{StrictAlias: true})
		parallel, unsafe := loopsOf(t, strict, "f", nil)[0].Parallel, conflicts(write, read, step, bound.upper)
		assert.False(t, parallel && unsafe, text)
		if !unsafe {
			independent++
			if parallel {
				safe++
			}
		}
	}
	t.Logf("%d of %d independent nests are found safe", safe, independent)
	assert.Greater(t, safe, independent/2)
}
