package program_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/testkit"
)

func study(t *testing.T, text string) (*program.Program, *ast.Function) {
	u := testkit.Unit(t, "#include <errno.h>\n#include <math.h>\n#include <stdlib.h>\n"+text)
	return u.Code(), u.Function("f")
}

func TestEffectsFollowCalls(t *testing.T) {
	const callees = `int total; void elsewhere(void); void (*hook)(void);
static void count(void) { total++; }
static void relay(void) { count(); }
static int pure(int x) { return 2 * x; }
`
	for call, want := range map[string]struct{ changes, unseen, setsErrno bool }{
		"pure(1)": {}, "relay()": {changes: true}, "log(2)": {setsErrno: true}, "fabs(2)": {},
		"elsewhere()": {changes: true, unseen: true}, "hook()": {changes: true, unseen: true},
	} {
		code, fn := study(t, callees+"void f(void) { "+call+"; }")
		effects := code.Effects(fn.Def.Body())
		assert.Equal(t, want.changes, effects.Changes(), call)
		assert.Equal(t, want.unseen, effects.Unseen, call)
		assert.Equal(t, want.setsErrno, effects.SetsErrno && !effects.Unseen, call)
	}
}

func TestParametersAreApartOnlyIfEveryCallerShowsIt(t *testing.T) {
	const f = "void f(double *a, double *b) { a[0] = b[0]; }\ndouble x[8], y[8];\n"
	for text, apart := range map[string]bool{
		"static " + f + "void g(void) { f(x, y); }":                                          true,
		"static " + f + "void g(void) { double *p = malloc(8), *q = malloc(8); f(p, q); }":   true,
		"static " + f + "void g(void) { f(x, y); f(y + 1, y); }":                             false,
		"static " + f + "void g(double *p) { f(x, p); }":                                     false,
		"static " + f + "void g(void) { f(x, y); }\nvoid *address = f;":                      false,
		"static " + f + "void g(void) { f(x, y);\n#ifdef MORE\nf(x, x);\n#endif\n}":          false,
		"static " + f + "void h(double **); void g(void) { double *p = y; h(&p); f(x, p); }": false,
		f + "void g(void) { f(x, y); }":                                                      false,
	} {
		code, fn := study(t, text)
		assert.Equal(t, apart, code.Apart(program.Pointer{Var: fn.Params[0]}, program.Pointer{Var: fn.Params[1]}), text)
	}
}

func TestRowsAreProvedFromTheirAllocations(t *testing.T) {
	const f = "static void f(double **a) { a[0][0] = 1; }\nvoid g(int n) { double **m = malloc(n * sizeof *m);\n"
	for fill, own := range map[string]bool{
		"for (int i = 0; i < n; i++) m[i] = malloc(n * 8);":                true,
		"for (int i = 0; i < n; i++) m[i] = malloc(n * 8); m[1] = m[0];":   false,
		"double *row = malloc(8); for (int i = 0; i < n; i++) m[i] = row;": false,
	} {
		code, fn := study(t, f+fill+" f(m); }")
		assert.Equal(t, own, code.OwnRows(program.Pointer{Var: fn.Params[0], Row: true}), fill)
	}
}

func TestErrnoMattersOnlyIfItIsRead(t *testing.T) {
	const f = "double f(double x) { return log(x); }\n"
	for text, read := range map[string]bool{f: false, f + "int g(void) { f(-1); return errno; }": true} {
		code, fn := study(t, text)
		assert.Equal(t, read, code.ErrnoReader(fn) != nil, text)
	}
}
