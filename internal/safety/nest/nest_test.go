package nest_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/testkit"
)

const each = "\nfor (int i = 0; i < n; i++) "

func permit(t *testing.T, settings nest.Settings, text string) (*nest.Permit, error) {
	region := testkit.Region(t, settings, "#include <errno.h>\n#include <math.h>\n#include <stdlib.h>\n"+text)
	return region.Parallel(region.Loops[0])
}

func TestWhatIsNotUnderstoodIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct{ above, loop, reason string }{
		{"", each + "{ static double last; last = a[i]; }", "last"},
		{"_Thread_local double scale;", each + "a[i] *= scale;", "scale has a separate copy in each thread"},
		{"", each + "{ errno = 0; a[i] = 1; }", "errno has a separate copy in each thread"},
		{"", each + "((double *)(long)a)[i] = 1;", "a cast between a pointer and a number"},
		{"struct s { double x; };", each + "((struct s *)a)[i].x = 1;", "a cast makes a record of other memory"},
		{"", each + "{\n#define TWO 2\na[i] = TWO; }", "a preprocessor line inside the loop"},
		{"double (*g)(double);", each + "a[i] = g(a[i]);", "g"},
		{"enum e { last = 9 };", "\nfor (enum e i = 0; i < last; i++) a[i] = 1;", "the index i is an enumeration"},
		{"", "\nfor (int i = 0; (i < n); i++) a[i] = 1;", "no parentheses"},
		{"", "\nfor (unsigned i = 0; i < 0; i++) a[i] = 1;", "the type of i alone decides its test"},
		{"", "\nfor (unsigned i = 0; i < (long)n; i += 2) a[i] = 1;", "Clang miscounts"},
		{"", "\nfor (unsigned char i = -2; i < n; i++) a[i] = 1;", "the type of i may not hold its first value"},
	} {
		_, err := permit(t, nest.Settings{}, c.above+"\nvoid f(int n, double *a) {"+c.loop+"}")
		if assert.ErrorContains(t, err, c.reason, c.loop) {
			assert.Regexp(t, `lines? \d+`, err.Error())
		}
	}
}

const proved nest.State = 255

func TestAConditionEndsProvedGuardedStatedOrOpen(t *testing.T) {
	const (
		copies = "void f(int n, double *a, double *b) {" + each + "a[i] = b[i]; }"
		gather = "void f(int n, double *a, double *b, int *x) {" + each + "a[i] = b[x[i]]; }"
		sum    = "double f(int n, double *a) { double s = 0;" + each + "s += a[i]; return s; }"
		logs   = "int f(int n, double *a) {" + each + "a[i] = log(a[i]); return errno; }"
		traced = "void f(int n, double *a) {" + each + "{ a[i] = 1;\n#ifdef TRACE\na[0]++;\n#endif\n} }"
	)
	for _, c := range []struct {
		text     string
		settings nest.Settings
		state    nest.State
	}{
		{"static " + copies + "double x[9], y[9]; void g(void) { f(9, x, y); }", nest.Settings{}, proved},
		{"void f(int n, double *restrict a, double *b) {" + each + "a[i] = b[i]; }", nest.Settings{}, proved},
		{copies, nest.Settings{}, nest.Guarded},
		{copies, nest.Settings{AssumeDistinct: true}, nest.Stated},
		{"// loopcast: distinct a b\n" + copies, nest.Settings{}, nest.Stated},
		{gather, nest.Settings{}, nest.Open},
		{"// loopcast: array b[n]\n" + gather, nest.Settings{}, nest.Guarded},
		{sum, nest.Settings{}, nest.Open},
		{sum, nest.Settings{AssumeDistinct: true}, nest.Open},
		{logs, nest.Settings{}, nest.Open},
		{traced, nest.Settings{AssumeDistinct: true}, nest.Open},
	} {
		p, err := permit(t, c.settings, c.text)
		require.NoError(t, err, c.text)
		states := []nest.State{proved}
		for _, condition := range p.Conditions {
			states = append(states, condition.State)
			assert.Equal(t, condition.State == nest.Guarded, len(condition.Tests) > 0, c.text)
		}
		assert.Equal(t, c.state, slices.Min(states), c.text)
	}
}

func TestAnOpenConditionSaysWhatWouldSettleIt(t *testing.T) {
	p, err := permit(t, nest.Settings{}, "void f(int n, double **a) {"+each+"a[i][0] = 1; }")
	require.NoError(t, err)
	want := `the rows of a are distinct: say "// loopcast: distinct a", or pass --assume-distinct`
	assert.Equal(t, []string{want}, nest.Describe(p.Conditions, true))
}

func TestAConstantGlobalMayHoldUnsignedArithmetic(t *testing.T) {
	const text = `#ifndef WORD
#define WORD 4u
#endif
static const unsigned last = WORD - 1;
void f(double *a) { for (int i = 0; i < 9; i++) a[i] = last; }`
	region := testkit.Region(t, nest.Settings{}, text)
	_, err := region.Parallel(region.Loops[0])
	assert.NoError(t, err)
}
