package flow_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/testkit"
)

func detailed(outline *flow.Program, top *flow.Loop) *flow.Program {
	options := flow.Options{Precision: flow.Detailed, MayWrap: map[*ast.Node]bool{}}
	return outline.Refine([]*flow.Loop{top}, []*ast.Node{top.Node}, options)
}

// printed builds a function's first loop at some precision.
func printed(t *testing.T, precision flow.Precision, text string) string {
	fn := testkit.Function(t, text)
	p := fn.Build(flow.Options{Precision: min(precision, flow.Outlined), MayWrap: map[*ast.Node]bool{}})
	if precision == flow.Detailed {
		p = detailed(p, p.Loops[1])
	}
	require.NoError(t, p.Verify())
	return p.String()
}

func TestALoopHasTripsInductionsAndGuardedAccesses(t *testing.T) {
	assert.Equal(t, strings.TrimLeft(`
loop on line 2: trips max(0, n)
  i: from 0, step 1
  k: from 3, step 2
  load offset(b, phi(i), 8)
  store offset(a, phi(k), 8) if less(0, load(offset(b, phi(i), 8)))
`, "\n"), printed(t, flow.Optimistic, `void f(int n, double *a, double *b) { int k = 3;
for (int i = 0; i < n; i++) { if (b[i] > 0) a[k] = 1; k += 2; } }`))
}

func TestOnlyAnExactProgramSeesArithmeticWrap(t *testing.T) {
	const text = "void f(unsigned n, double *a) { for (unsigned i = 0; i < n; i++) a[i - 1] = 0; }"
	assert.Contains(t, printed(t, flow.Optimistic, text), "store offset(a, sub(phi(i), 1), 8)")
	assert.Contains(t, printed(t, flow.Detailed, text), "store offset(a, exact(sub(phi(i), 1)), 8)")
}

func TestOnlyAnEstimateTakesAMacroForFixed(t *testing.T) {
	const text = "#ifndef N\n#define N 8\n#endif\nvoid f(double *a) { for (int i = 0; i < N; i++) a[i] = 0; }"
	for precision, fixed := range map[flow.Precision]bool{flow.Optimistic: true, flow.Outlined: false} {
		p := testkit.Function(t, text).Build(flow.Options{Precision: precision})
		_, constant := (&flow.Algebra{Resolve: true}).Of(p.Loops[1].Trips).Constant()
		assert.Equal(t, fixed, constant)
	}
}

func TestOnlyAnEstimateForwardsStoresFromBeforeALoop(t *testing.T) {
	const text = "struct v { double *d; };\nvoid f(int n, double *a) { struct v s; s.d = a; for (int i = 0; i < n; i++) s.d[i] = 0; }"
	assert.Contains(t, printed(t, flow.Optimistic, text), "store offset(a, phi(i), 8)")
	assert.Contains(t, printed(t, flow.Detailed, text), "store offset(load(member(s, d)), phi(i), 8)")
}

func TestWideningKeepsEveryValue(t *testing.T) {
	for from, widens := range map[string]bool{"short": true, "unsigned short": true, "unsigned": false, "long": false} {
		p := testkit.Function(t, "int f("+from+" x) { return x; }").Program()
		assert.Equal(t, widens, p.Results[0].Widens(), from)
	}
}

func TestEveryProgramIsWellFormed(t *testing.T) {
	verified := 0
	for _, folder := range []string{"cases", "examples", "traps"} {
		paths, err := filepath.Glob(testkit.Path(folder, "*.c"))
		require.NoError(t, err)
		for _, path := range paths {
			for _, fn := range testkit.File(t, path).WithLoops() {
				outline := fn.Build(flow.Options{Precision: flow.Outlined})
				programs := []*flow.Program{fn.Program(), fn.Build(flow.Options{Unroll: true}), outline}
				for _, top := range outline.Loops[0].Children {
					programs = append(programs, detailed(outline, top))
				}
				for _, p := range programs {
					assert.NoError(t, p.Verify(), path)
					verified++
				}
			}
		}
	}
	assert.Greater(t, verified, 400)
}

func TestAWalkDownATreeHasAShortLabel(t *testing.T) {
	const text = `struct node { struct node *left, *right; int key; };
void f(struct node *p, int key) { while (p) { p->key++; p = key < p->key ? p->left : p->right; } }`
	for _, access := range testkit.Function(t, text).Program().Accesses {
		assert.Regexp(t, `^(p|memory)(\[\]){0,4}$`, access.Address.Label())
	}
}

func TestACalleeThatDoublesAtEachLevelIsNotExpanded(t *testing.T) {
	text := "int g0(int x) { return x + 1; }\n"
	for k := range 40 {
		text += fmt.Sprintf("int g%d(int x) { return g%d(x) * g%[2]d(x + 1); }\n", k+1, k)
	}
	p := testkit.Unit(t, text+"void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = g40(i); }").Called("f")[0].Program()
	require.Len(t, p.Calls, 1)
	assert.Equal(t, "g40 and its callees are too large to follow", p.Calls[0].Hazard)
}
