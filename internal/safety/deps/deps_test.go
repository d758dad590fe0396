package deps_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/testkit"
)

const prelude = `#include <stddef.h>
#ifndef LAG
#define LAG 0
#endif
int T[64];
void f(int n, int m, int ld, unsigned u, size_t z, double *a, double *b, int *x, double g[][8]) {
`

// exactly analyses the first loop of a function with some body.
func exactly(t *testing.T, body string) (*deps.Analysis, *flow.Loop) {
	fn := testkit.Function(t, prelude+body+"\n}")
	outline := fn.Build(flow.Options{Precision: flow.Outlined})
	loops, statements := outline.Loops[1:2], []*ast.Node{outline.Loops[1].Node}
	context := deps.Context{
		Statements: statements,
		ReadLater:  func(*ast.Var) bool { return true },
		Likely:     func() map[*flow.Value]int64 { return nil },
	}
	a := deps.Settle(func(mayWrap map[*ast.Node]bool) *flow.Program {
		return outline.Refine(loops, statements, flow.Options{Precision: flow.Detailed, MayWrap: mayWrap})
	}, context)
	return a, a.Loops[1]
}

// guardOf writes the tests of a verdict's conditions, with "?" for one that has none.
func guardOf(a *deps.Analysis, v *deps.Verdict) string {
	var texts []string
	for _, c := range a.Granted.With(v.Conditions...) {
		tests, writable := a.Tests(c)
		if !writable {
			texts = append(texts, "?")
			continue
		}
		for _, test := range tests {
			if text := ast.Format(test); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return strings.Join(texts, "; ")
}

const each, both = "for (int i = 0; i < n; i++) ", "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) "

func TestWhatCannotBeProvedIsTested(t *testing.T) {
	for _, c := range []struct{ body, guard string }{
		{each + "a[i] *= 2;", ""},
		{both + "a[i * m + j] = 1;", ""},
		{each + "a[i] = b[i + 1];", "&a[n] <= &b[1] || &b[n+1] <= a"},
		{both + "a[i * ld + j] = 1;", "ld >= m"},
		{each + "a[i] = a[i - LAG];", "LAG == 0"},
		{each + "a[(unsigned char)i] = 1;", "n <= 256"},
		{"for (unsigned i = 3; i != u; i++) a[i] = 1;", "u > 2"},
		{"for (unsigned i = 0; i < u; i++) a[i * u] = 1;", "u <= 2147483647; (long)u+4294967295 >= (long)u*u"},
		{"for (size_t i = 0; i < z; i++) a[i] = 1;", ""},
		{"for (short i = 0; i < n; i++) a[i] = 1;", "n <= 32767; n+32768 >= 0"},
		{"for (unsigned short i = 0; i < u; i += 3) a[i] = 1;", "3*(((long)u-1)/3) <= 65532; u <= 65533"},
		{"for (size_t i = 0; i < (z < n ? z : n); i++) a[i] = 1;", "n >= 0"},
		{each + "{ T[i / 2] += 1; x[i] = 0; }", "&T[64] <= x || &x[n] <= T"},
		{"double t = 0;" + each + "t = a[i]; a[0] = t;", "n > 0"},
		{each + "a[i] = b[x[i]];", "(void *)&a[n] <= (void *)x || (void *)&x[n] <= (void *)a; ?"},
	} {
		a, l := exactly(t, c.body)
		if v := a.Verdict(l); assert.True(t, v.Parallel, "%s: %v", c.body, v.Reasons) {
			assert.Equal(t, c.guard, guardOf(a, v), c.body)
		}
	}
}

func TestCollapsingAndSwappingGuardWhatTheyEvaluateEarly(t *testing.T) {
	for _, c := range []struct{ body, collapse, swap string }{
		{both + "a[i * m + j] = 1;", "", ""},
		{both + "g[i][j] = 1;", "(long)n*m <= 4294967295", ""},
		{each + "for (long j = 0; j < m / n; j++) g[i][j] = 1;", "n > 0", "n > 0"},
		{each + "for (long j = 0; j < m; j += n) g[i][j] = 1;", "n > 0", "n > 0"},
		{each + "for (size_t j = 0; j < z; j++) g[i][j] = 1;", "", "n > 0"},
	} {
		a, l := exactly(t, c.body)
		require.True(t, a.Collapse(l, 2).Parallel && a.Swap(l).Parallel, c.body)
		assert.Equal(t, c.collapse, guardOf(a, a.Collapse(l, 2)), c.body)
		assert.Equal(t, c.swap, guardOf(a, a.Swap(l)), c.body)
	}
}

func TestSectionsHoldOnlyWhatCertainlyExists(t *testing.T) {
	for _, c := range []struct{ body, sections, blocker string }{
		{each + "a[i] = b[i + 1];", "b[1:n] a[0:n]", ""},
		{both + "a[i * ld + j] = 1;", "a[0:n*ld+m-ld]", ""},
		{each + "{ double *p = &g[0][0]; for (int j = 0; j < 8; j++) p[8 * i + j] = 1; }", "g[0:n]", ""},
		{each + "{ double *p = &g[i][7]; p[m] = 1; }", "", "the extent of g"},
		{each + "if (x[i]) a[i] = 1;", "x[0:n] a[0:n]", "a has every element"},
		{each + "a[i] = b[x[i]];", "x[0:n] a[0:n]", "the extent of b"},
	} {
		a, l := exactly(t, c.body)
		data := a.Data([]*flow.Loop{l})
		var items, blockers []string
		for _, section := range data.Sections {
			items = append(items, ast.Format(section.Item))
		}
		for _, condition := range data.Conditions {
			if condition.Kind == deps.Unchecked {
				blockers = append(blockers, condition.Text[:len(c.blocker)])
			}
		}
		assert.Equal(t, c.sections, strings.Join(items, " "), c.body)
		assert.Equal(t, c.blocker, strings.Join(blockers, "; "), c.body)
		assert.Equal(t, c.blocker == "", len(blockers) == 0, c.body)
	}
}

// reversesAPair reports whether swapping a 6 by 6 nest puts two iterations that meet at a written element in the other order.
func reversesAPair(write, read [3]int) bool {
	at := func(c [3]int, iteration int) int { return c[0]*(iteration/6) + c[1]*(iteration%6) + c[2] }
	for first := range 36 {
		for second := first + 1; second < 36; second++ {
			meet := at(write, first) == at(write, second) || at(write, first) == at(read, second) || at(read, first) == at(write, second)
			if meet && first%6 > second%6 {
				return true
			}
		}
	}
	return false
}

func TestSwapsAgreeWithRunningTheLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	allowed, possible := 0, 0
	for range 400 {
		write := [3]int{[]int{0, 1, 6, 8, -8}[random.IntN(5)], random.IntN(3) - 1, 0}
		read := write
		read[2] += random.IntN(19) - 9
		body := fmt.Sprintf("for (int i = 0; i < 6; i++) for (int j = 0; j < 6; j++) a[%d * i + %d * j] = 1 / a[%[1]d * i + %[2]d * j + %d];",
			write[0], write[1], read[2])
		a, l := exactly(t, body)
		safe := !reversesAPair(write, read)
		require.True(t, safe || !a.Swap(l).Parallel, body)
		possible += int(ast.Truth(safe))
		allowed += int(ast.Truth(a.Swap(l).Parallel))
	}
	assert.Greater(t, possible, 100)
	assert.Equal(t, possible, allowed)
}
