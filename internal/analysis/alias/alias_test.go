package alias_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/analysis/alias"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/testkit"
)

const prelude = `#include <stdlib.h>
#include <string.h>
struct pair { double *u, *v; };
double *kept;
static double *same(double *p) { return p; }
static double *fresh(int n) { return malloc(n * sizeof(double)); }
static void keep(double *p) { kept = p; }
`

// compared analyses a function with some statements, and returns the operands of the comparison that ends it.
func compared(t *testing.T, statements, comparison string) (a *alias.Analysis, x, y *ast.Node) {
	u := testkit.Unit(t, prelude+"int f(int n, double *a, double *b) { "+statements+" return "+comparison+"; }")
	for n := range u.Function("f").Def.All() {
		if n.Kind == ast.Binary && n.Op == "==" {
			x, y = n.Kids[0], n.Kids[1]
		}
	}
	require.NotNil(t, x)
	return u.Code().Aliases, x, y
}

func TestPointersOverlapOnlyIfTheFileLetsThem(t *testing.T) {
	for _, c := range []struct {
		statements, comparison string
		overlap                bool
	}{
		{"", "a == b", false},
		{"double *p = a + n;", "p == a", true},
		{"double *p = a + n;", "p == b", false},
		{"double *p = n ? a : b;", "p == b", true},
		{"double *p = same(a);", "p == a", true},
		{"double *p = fresh(n), *q = fresh(n);", "p == q", false},
		{"double *p = malloc(n), *q = realloc(p, 2 * n);", "q == a", false},
		{"keep(a);", "kept == a", true},
		{"struct pair s = {a, b};", "s.u == a", true},
		{"struct pair s; s.u = a; s.v = b;", "s.u == s.v", false},
		{"struct pair s, r; s.u = a; r = s;", "r.u == a", true},
		{"struct pair s, r; s.u = a; memcpy(&r, &s, sizeof s);", "r.u == a", true},
		{"double *table[2] = {a, b};", "table[n] == b", true},
		{"double *p = b, **q = &p; *q = a;", "p == a", true},
		{"double x[4], y[4];", "x == y", false},
	} {
		a, x, y := compared(t, c.statements, c.comparison)
		assert.Equal(t, c.overlap, a.Targets(x).Overlaps(a.Targets(y)), "%s %s", c.statements, c.comparison)
	}
}

func TestRowsMayRepeatIfTheyComeFromOnePointer(t *testing.T) {
	for row, repeats := range map[string]bool{"malloc(n)": false, "fresh(n)": false, "a": true, "i % 2 ? a : b": true} {
		a, table, _ := compared(t, "double *rows[8]; for (int i = 0; i < 8; i++) rows[i] = "+row+";", "rows == 0")
		assert.Equal(t, repeats, a.RowsMayRepeat(a.Targets(table)), row)
	}
}

func TestCopyingARecordOfManyLinksEndsWithinTheBudget(t *testing.T) {
	var members, copies string
	for k := range 25 {
		members += fmt.Sprintf("struct s *q%d; ", k)
		copies += fmt.Sprintf("*v.q%d = same(*v.q%[1]d); ", k)
	}
	text := "struct s {" + members + "}; struct s *load(void); struct s same(struct s v) { return v; }" +
		"void f(void) { struct s *all = load(), v = all[0];" + copies + "all[1] = same(v); }"
	assert.True(t, testkit.Unit(t, text).Code().Aliases.Tangled)
}
