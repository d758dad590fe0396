package parser_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/parser"
)

func inMemory(headers map[string]string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if text, found := headers[filepath.ToSlash(path)]; found {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
}

func loopsOf(t testing.TB, file *parser.File) []inspect.Loop {
	loops, _, err := inspect.File(unit.New(opaque.Open(file), nest.Settings{}), "", unit.Given{Set: map[string]float64{"n": 10}}, 1)
	require.NoError(t, err)
	return inspect.All(loops)
}

// Each source has one loop of ten independent iterations, on its line 2.
func TestCAsPeopleWriteIt(t *testing.T) {
	const loop = "\nfor (i = 0; i < n; i++) a[i] = 0; }"
	for name, text := range map[string]string{
		"K&R":                 "double *f(n, a) int n; double *a; { int i;" + loop,
		"implicit int":        "f(int n, double *a) { register i;" + loop,
		"attributes":          "__attribute__((hot)) static inline void f(int n, double *__restrict__ a __attribute__((unused))) { int i __attribute__((aligned(8)));" + loop,
		"typeof":              "void f(int n, double *a) { __typeof__(n) i; _Thread_local static _Atomic(int) z; double _Complex c;" + loop,
		"statement in value":  "void f(int n, double *a) { int i = ({ int t = n; t + 1; });" + loop,
		"typedef cast":        "typedef int T; void f(int n, double *a) { T (*p)[n]; int i;\nfor (i = (T)(0); i < (n); i++) a[i] = (T)(i) && n > 2; }",
		"unknown type":        "void f(idx_t n, real_t *a) { idx_t i;" + loop,
		"BOM, CRLF":           "\ufeffvoid f(int n, double *a) { int i;\r\nfor (i = 0; i < n; i++) a[i] = 0; }\r\n",
		"CR":                  "void f(int n, double *a) { int i; // x\rfor (i = 0; i < n; i++) a[i] = 0; }\r",
		"Latin-1":             "void f(int n, double *a) { int i; char *s = \"caf\xe9\"; /* \xb5s */" + loop,
		"spliced":             "void f(int n, double *a) { int i;\nfor (i = 0; i < n; i+\\\n+) a[i] = 0; }",
		"loop macro":          "#define EACH(i, n) for (int i = 0; i < (n); i++)\nvoid f(int n, double *a) { EACH(k, n) a[k] = 0; }",
		"pragma before body":  "void f(int n, double *a) { int i;\nfor (i = 0; i < n; i++)\n#pragma omp atomic\na[i] += 1; }",
		"_Pragma":             "void f(int n, double *a) { int i; _Pragma(\"omp parallel for\")" + loop,
		"designated, generic": "struct p { int x, y; }; void f(int n, double *a) { struct p q = {.y = 1}, *r = &(struct p){0}; int i; _Static_assert(1, \"\");" + loop,
	} {
		file, err := parser.Parse("a.c", []byte(text), parser.Options{})
		require.NoError(t, err, name)
		assert.Empty(t, file.Warnings(), name)
		if loops := loopsOf(t, file); assert.Len(t, loops, 1, name) {
			assert.Equal(t, []any{2, 10.0, true}, []any{loops[0].Line, loops[0].Trips, loops[0].Parallel}, "%s: %v", name, loops[0].Reasons)
		}
	}
}

func TestFlagsAndHeaders(t *testing.T) {
	text := []byte("#include \"near.h\"\n#include <far.h>\n#ifdef GONE\n#error no\n#endif\nvoid f(double *a) { for (int i = 0; i < A * B * C; i++) a[i] = 0; }")
	file, err := parser.Parse("src/a.c", text, parser.Options{Flags: []string{"-O3", "-DGONE", "-D", "C=5", "-Iinc", "-UGONE"},
		ReadFile: inMemory(map[string]string{"src/near.h": "#pragma once\n#include \"near.h\"\n#define A 2", "inc/far.h": "enum { B = 3 };"})})
	require.NoError(t, err)
	assert.Empty(t, file.Warnings())
	assert.Equal(t, 30.0, loopsOf(t, file)[0].Trips)
}

func TestDamageCostsOnlyItsOwnLoops(t *testing.T) {
	file, err := parser.Parse("a.c", []byte(`#include "gone.h"
#error unsupported
void bad(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] +* / 2;
}
void good(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; }
`), parser.Options{ReadFile: inMemory(nil)})
	require.NoError(t, err)
	assert.Regexp(t, `a.c:1:.*gone.h not found.*a.c:2:.*unsupported.*a.c:4:.*syntax`, fmt.Sprint(file.Warnings()))
	loops := loopsOf(t, file)
	assert.Len(t, file.UnreadLoops(), 2-len(loops))
	for _, l := range loops {
		assert.Equal(t, l.Function == "good", l.Parallel)
	}
}

func TestNothingReadableIsAnError(t *testing.T) {
	for text, cause := range map[string]string{"\xff\xfev\x00": "UTF-16", "\x7fELF\x00": "binary", "}{ ) this is not C (": "a.c:1:"} {
		_, err := parser.Parse("a.c", []byte(text), parser.Options{})
		assert.ErrorContains(t, err, cause)
	}
}

func TestDirectivesAreParsed(t *testing.T) {
	for pragma, want := range map[string]string{
		"parallel for /* why */ private(i) , \\ \r\n reduction(+ : s) // no": "parallel for private(i) reduction(+:s)",
		"PLAN num_threads(TWO * 2)":                                  "parallel for schedule(dynamic, 2) num_threads(2*2)",
		"target teams loop map(always, to: a[:n]) if(target: n > 9)": "target teams loop map(always, to: a[:n]) if(target: n > 9)",
	} {
		fn := testkit.Function(
			t,
			"#define TWO 2\n#define PLAN parallel for schedule(dynamic, TWO)\nvoid f(int n, double *a, double s) { int i;\n#pragma omp "+pragma+"\nfor (i = 0; i < n; i++) s += a[i]; }",
		)
		var got string
		for n := range fn.Def.All() {
			if n.Kind == ast.Omp {
				got = strings.ReplaceAll(n.Directive.String(), "TWO", "2")
			}
		}
		assert.Equal(t, want, got)
	}
}

func pastTheLimits() map[string]string {
	doubling := "#define M0 x x\n"
	for i := range 40 {
		doubling += fmt.Sprintf("#define M%d M%d M%[2]d\n", i+1, i)
	}
	deep := func(open, close string) string {
		return strings.Repeat(open, 100_000) + "1" + strings.Repeat(close, 100_000)
	}
	return map[string]string{
		"size":        strings.Repeat(" ", 17<<20),
		"tokens":      "int a[] = {" + strings.Repeat("1,", 4<<20) + "};",
		"includes":    `#include "a.c"`,
		"expansion":   doubling + "M40",
		"one_use":     doubling + "M18",
		"arguments":   "#define F(x) x x\nint a = " + deep("F(", ")") + ";",
		"parentheses": "int a = " + deep("(", ")") + ";",
		"blocks":      "void f(void) " + deep("{", ";}"),
		"condition":   "#if " + deep("(", ")") + "\n#endif",
		"operators":   "int f(int x) { return " + strings.Repeat("x + ", 100_000) + "1; }",
		"loops":       "void f(int i) { " + strings.Repeat("for (;;) ", 50_000) + "i++; }",
	}
}

// parseAlone reads a text that includes itself as a.c.
func parseAlone(name, text string) (*parser.File, error) {
	return parser.Parse(name, []byte(text), parser.Options{ReadFile: inMemory(map[string]string{"a.c": text})})
}

func assertRefused(t *testing.T, name string, texts map[string]string) {
	for limit, text := range texts {
		file, err := parseAlone(name, text)
		if err == nil {
			err = fmt.Errorf("%v", file.Warnings())
		}
		assert.Regexp(t, `a.c(pp)?:\d+:\d+: .*(more than|larger than|too deep)`, err.Error(), limit)
	}
}

func benchmarkRefusal(b *testing.B, name string, texts map[string]string) {
	for limit, text := range texts {
		b.Run(limit, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = parseAlone(name, text)
			}
		})
	}
}

func TestInputPastTheLimitsIsRefused(t *testing.T) { assertRefused(t, "a.c", pastTheLimits()) }

func BenchmarkRefusal(b *testing.B) { benchmarkRefusal(b, "a.c", pastTheLimits()) }

func FuzzParse(f *testing.F) { fuzz(f, "cases", ".c") }

// fuzz also analyses what it reads, which must never find a bug of its own.
func fuzz(f *testing.F, seeds, extension string) {
	paths, err := filepath.Glob(testkit.Path(seeds, "*"+extension))
	require.NoError(f, err)
	for _, path := range paths {
		f.Add(testkit.Read(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := parser.Parse("a"+extension, []byte(text), parser.Options{ReadFile: inMemory(nil)}); err == nil {
			loopsOf(t, file)
		} else {
			require.NotContains(t, err.Error(), "internal error")
		}
	})
}

func FuzzDirective(f *testing.F) {
	for _, seed := range []string{"parallel for reduction(max: s) collapse(2)", "target data map(tofrom: a[0:n][1:2])", "simd linear(i: 2) aligned(a: 64)", "critical(x)", "declare target(f)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pragma string) {
		text := "void f(int n, double a[n][n], double s) { int i;\n#pragma omp " + pragma + "\nfor (i = 0; i < n; i++) for (int j = 0; j < n; j++) s += a[i][j]; }"
		if file, err := parser.Parse("a.c", []byte(text), parser.Options{ReadFile: inMemory(nil)}); err == nil {
			loopsOf(t, file)
		}
	})
}
