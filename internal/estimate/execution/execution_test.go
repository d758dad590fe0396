package execution_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/testkit"
)

const prelude = `#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
double data[100];
void work(long n) { for (long i = 0; i < n; i++) data[i % 100] += 1; }
`

func run(t *testing.T, text, args string, set map[string]float64) (*counts.Run, *unit.Unit) {
	u := testkit.Unit(t, prelude+text)
	u.Whole.Args = strings.Fields(args)
	return u.Whole.Runs(unit.Given{Set: set}).Only(), u
}

// worked gives the calls of work, and its iterations.
func worked(r *counts.Run, u *unit.Unit) (calls float64, loop *counts.Loop) {
	fn := u.Function("work")
	if r.Of(fn) == nil {
		return 0, &counts.Loop{}
	}
	return r.Of(fn).Calls, r.Loops[fn.Def.Body().Kids[0].Loop]
}

func TestSizesFlowFromMain(t *testing.T) {
	const options = `int main(int argc, char **argv) { int n = 10, c, twice = 0;
		static struct option longs[] = {{"size", required_argument, 0, 'n'}, {0, 0, 0, 0}};
		while ((c = getopt_long(argc, argv, "n:2", longs, 0)) != -1)
			switch (c) { case 'n': n = atoi(optarg); break; case '2': twice = 1; break; default: exit(2); }
		work(twice ? 2 * n : n); }`
	for name, c := range map[string]struct {
		text, args        string
		calls, iterations float64
	}{
		"a default":       {options, "", 1, 10},
		"a short option":  {options, "-2n 5000", 1, 10000},
		"a long option":   {options, "--size=70000", 1, 70000},
		"a word compared": {`int main(int c, char **v) { work(strcmp(v[1], "large") ? 10 : 900); }`, "large", 1, 900},
		"sscanf":          {`int main(int c, char **v) { int x, y; sscanf(v[1], "%dx%d", &x, &y); work(x * y); }`, "30x40", 1, 1200},
		"members set at start-up": {`struct s { int n; struct s *next; }; struct s *make(int n) { struct s *p = malloc(sizeof *p); p->n = n; return p; }
			int main(void) { struct s *a = make(1); a->next = make(777); struct s copy = *a; work(copy.next->n); }`, "", 1, 777},
		"a time loop":    {`int main(void) { for (int t = 0; t < 100000; t++) work(5000); }`, "", 1e5, 5e8},
		"a real clock":   {`int main(void) { double t = 0; while (t < 10) { work(1000); t += 0.001; } }`, "", 1e4, 1e7},
		"a break":        {`int main(void) { int t = 0; for (;;) { work(1000); if (++t >= 50000) break; } }`, "", 5e4, 5e7},
		"a triangle":     {`int main(void) { for (int i = 0; i < 20000; i++) work(i); }`, "", 2e4, 2e8},
		"halved levels":  {`int main(void) { int n = 1 << 20; for (int l = 0; l < 10; l++) { work(n); n /= 2; } }`, "", 10, 2095104},
		"every tenth":    {`int main(void) { for (int t = 0; t < 100000; t++) if (t % 10 == 0) work(1000); }`, "", 1e4, 1e7},
		"a pointer":      {`void (*chosen)(long); int main(void) { chosen = work; for (int t = 0; t < 3; t++) chosen(500); }`, "", 3, 1500},
		"a lazy set-up":  {`int size; int main(void) { for (int t = 0; t < 9000; t++) { if (!size) size = 400; work(size); } }`, "", 9000, 3.6e6},
		"halves in turn": {`void split(long n) { if (n < 2) return; split(n / 2); split(n / 2); work(n); } int main(void) { split(1 << 20); }`, "", 1 << 20, 20 << 20},
		"an error path":  {`int main(void) { FILE *f = fopen("x", "r"); if (ferror(f)) { work(99); exit(1); } work(7); }`, "", 1, 7},
		"a comment":      {"int main(void) {\n// loopcast: trips 30\nwhile (data[0] > 1) work(10); }", "", 30, 300},
	} {
		t.Run(name, func(t *testing.T) {
			calls, loop := worked(run(t, c.text, c.args, nil))
			assert.InEpsilon(t, c.calls, calls, 0.02)
			assert.InEpsilon(t, c.iterations, loop.Iterations, 0.02)
			assert.Zero(t, loop.Guesses)
		})
	}
}

func TestASizeFromAFileIsOneGuessUntilAnyOfItsNamesIsSet(t *testing.T) {
	const text = `struct { int rows; } config;
		int main(void) { int header[4]; fread(header, 4, 4, stdin); int height = header[2]; config.rows = height; work(config.rows); work(height); }`
	r, u := run(t, text, "", nil)
	_, loop := worked(r, u)
	assert.Equal(t, r.Guess, loop.Trips())
	require.NotZero(t, loop.Guesses)
	assert.True(t, slices.ContainsFunc(r.Unknowns, func(u counts.Unknown) bool { return u.Name == "height" }))

	_, loop = worked(run(t, text, "", map[string]float64{"rows": 123}))
	assert.Equal(t, counts.Loop{Entries: 2, Iterations: 246}, *loop)
}

func TestAMissingArgumentIsAGuessAndNotTheEnd(t *testing.T) {
	calls, loop := worked(run(t, `int main(int argc, char **argv) { if (argc < 2) { puts("usage"); return 1; } work(atol(argv[1])); }`, "", nil))
	assert.Equal(t, 1.0, calls)
	assert.NotZero(t, loop.Guesses)
}

func TestASortCallsItsComparison(t *testing.T) {
	r, u := run(t, `int less(const void *a, const void *b) { return *(int *)a - *(int *)b; }
		int main(void) { qsort(malloc(4 << 20), 1 << 20, 4, less); }`, "", nil)
	assert.InEpsilon(t, 19<<20, r.Of(u.Function("less")).Calls, 0.05)
}

func TestProgramsThatNeverEndAreStillCounted(t *testing.T) {
	for _, text := range []string{
		`int main(void) { for (;;) work(1); }`,
		`int main(void) { again: work(1); goto again; }`,
		`void f(int n) { work(1); f(n + 1); f(n + 2); } int main(void) { f(0); }`,
		`int main(void) { int *p = 0; p[-5] = 1 / 0; char *s = "x"; while (1) work(s[1L << 40] + 1); }`,
	} {
		calls, _ := worked(run(t, text, "", nil))
		assert.Positive(t, calls, text)
	}
}
