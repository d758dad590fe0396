package hostile_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

var timeLoops = flag.Int("time-loops", 40, "how many random time loops to try data regions on")

const steppers = `#include <string.h>
void smooth(int n, double *to, const double *from) {
  for (int i = 1; i < n - 1; i++) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
}
void set(int n, double *to, const double *from) {
  for (int i = 0; i < n; i++) to[i] = from[i] / 2 + 1;
}
void add(int n, double *restrict to, const double *restrict from) {
  if (n == 5) return;
  for (int i = 0; i < n; i++) to[i] += from[i] / 4;
}
void both(int n, double *to, const double *from) {
  for (int i = 0; i < n / 2; i++) to[i] = to[i] / 2 + from[2 * i];
  for (int i = n / 2; i < n; i++) to[i] = to[i] / 4;
}
void twice(int n, double *to, const double *from) { set(n, to, from); smooth(n, to, from); }
void edges(int n, double *to, const double *from) { smooth(n, to, from); if (n > 0) to[0] = from[0]; }
long above(int n, const double *from) {
  long count = 0;
  for (int i = 0; i < n; i++) count += from[i] > 2;
  return count;
}
void running(int n, double *to) { for (int i = 1; i < n; i++) to[i] = to[i - 1] / 2 + to[i] / 2; }
`

const timeLoop = `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void smooth(int, double *, const double *), set(int, double *, const double *), both(int, double *, const double *);
void add(int, double *restrict, const double *restrict), twice(int, double *, const double *), edges(int, double *, const double *);
long above(int, const double *);
void running(int, double *);
static void run(int n, int steps, double *a, double *b, double *c) {
  long count = 0;
  for (int t = 0; t < steps; t++) {
%s  }
  printf("%%ld\n", count);
}
int main(int argc, char **argv) {
  int n = atoi(argv[1]), steps = atoi(argv[2]), gap = atoi(argv[3]);
  double *block = malloc((3 * n + 24) * sizeof(double));
  for (int i = 0; i < 3 * n + 24; i++) block[i] = i %% 7;
  run(n, steps, block, block + n + 8, block + gap);
  for (int i = 0; i < 3 * n + 24 && i < 200; i++) printf("%%a\n", block[i]);
}
`

// randomStep is a statement of a time loop. One in four is a reason why the data cannot simply stay on the device.
func randomStep(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	names := []string{"a", "b", "c"}
	random.Shuffle(3, func(i, j int) { names[i], names[j] = names[j], names[i] })
	x, y := names[0], names[1]
	call := fmt.Sprintf("%s(%s, %s, %s);", pick("smooth", "set", "both", "twice"), pick("n", "n", "n", "n - 2", "n / 2"), x, y)
	if random.IntN(4) > 0 {
		return pick(call, call, call, call, "count += above(n, "+x+");", "if (t % 2) "+call, "add(n, a, b);",
			"{ double *old = a; a = b; b = old; }", "if (count > 70) break;", `if (t == 1) puts("on");`)
	}
	return pick("count += "+x+"[0] > 1;", x+"[1] = t;", "running(n, "+x+");", "edges(n, "+x+", "+y+");", "set(n - t, "+x+", "+y+");",
		"set(n, "+x+" + t % 3, "+y+");", "smooth(n, "+x+", "+x+");", "set(n, "+x+" + 1, "+x+");", "memcpy(a, b, n * sizeof *a);",
		"set(n + 4, "+x+", "+y+");", "if (t == 2) return;", "n -= n > 3;", "set(t - 1, "+x+", "+y+");")
}

func offloader(t *testing.T) build {
	all := builds(t)
	if len(all) < 3 {
		t.Skip("needs LOOPCAST_OFFLOAD_CC")
	}
	return all[2]
}

// patchProgram writes some files, advised as one program, to a folder. It reports whether they got a data region across calls.
func patchProgram(t *testing.T, dir string, sources []predict.Source, args ...string) (held bool) {
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	sources, err = p.Link(t.Context(), sources, predict.LinkOptions{Args: args})
	require.NoError(t, err)
	var program predict.Program
	for _, source := range sources {
		advice, err := p.Advise(t.Context(), source, predict.AdviseOptions{Devices: devices})
		require.NoError(t, err)
		program = append(program, advice)
	}
	policy := predict.DefaultPolicy()
	policy.Offload = true
	choices := program.Choose(policy)
	for _, file := range program {
		require.NoError(t, file.Check(choices))
		require.NoError(t, os.WriteFile(filepath.Join(dir, filepath.Base(file.Path())), file.Apply(choices), 0o644))
	}
	return slices.ContainsFunc(choices, func(c predict.Choice) bool { return c.Option.Variant == predict.DataVariant })
}

func (w workshop) build(t *testing.T, b build, name string, arguments ...string) {
	_, err := w.run(b.environment, slices.Concat(b.link, []string{"-w", "-O1", "-ffp-contract=off", "-o", name}, arguments)...)
	require.NoError(t, err)
}

func TestADataRegionAcrossCallsKeepsTheOutput(t *testing.T) {
	clang := offloader(t)
	var held atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d of %d time loops got a data region", held.Load(), *timeLoops)
		assert.Greater(t, held.Load(), int64(*timeLoops/8))
	})
	for number := range *timeLoops {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			t.Parallel()
			random, body := rand.New(rand.NewPCG(uint64(*seed), uint64(number))), ""
			for range 1 + random.IntN(3) {
				body += "    " + randomStep(random) + "\n"
			}
			main := fmt.Sprintf(timeLoop, body)
			w := workshop{ctx: t.Context(), dir: testkit.Write(t, t.TempDir(), map[string]string{"old_main.c": main, "old_steps.c": steppers})}
			sources := []predict.Source{{Path: "main.c", Text: []byte(main)}, {Path: "steps.c", Text: []byte(steppers)}}
			if !patchProgram(t, w.dir, sources, "4000000", "2000", "8000016") {
				return
			}
			held.Add(1)
			w.build(t, withGCC, "old", "old_main.c", "old_steps.c")
			w.build(t, clang, "new", "main.c", "steps.c")
			// The last argument puts c apart, or over a.
			for _, args := range []string{"37 5 90", "37 1 90", "37 0 90", "5 4 26", "3 4 22", "1 3 18", "0 3 16", "37 4 0", "37 4 3"} {
				want, err := w.run(nil, append([]string{"./old"}, strings.Fields(args)...)...)
				require.NoError(t, err)
				got, err := w.run(clang.environment, append([]string{"./new"}, strings.Fields(args)...)...)
				require.NoError(t, err, "%s\n%s", args, testkit.Read(t, filepath.Join(w.dir, "main.c")))
				require.Equal(t, want, got, "%s\n%s", args, testkit.Read(t, filepath.Join(w.dir, "main.c")))
			}
		})
	}
}

func TestTheExampleCopiesItsArraysOnceAndKeepsItsOutput(t *testing.T) {
	clang, folder := offloader(t), testkit.Path("ripple")
	w := workshop{ctx: t.Context(), dir: t.TempDir()}
	paths := []string{filepath.Join(folder, "main.c"), filepath.Join(folder, "pond.c")}
	require.True(t, patchProgram(t, w.dir, []predict.Source{{Path: paths[0]}, {Path: paths[1]}}))
	w.build(t, withGCC, "old", paths...)
	w.build(t, clang, "new", "-I", folder, "main.c", "pond.c")
	want, err := w.run(nil, "./old", "-n", "100", "-t", "30")
	require.NoError(t, err)

	const launchesAndCopies = "LIBOMPTARGET_INFO=48"
	trace, err := w.run(append(slices.Clone(clang.environment), launchesAndCopies), "./new", "-n", "100", "-t", "30")
	require.NoError(t, err)
	assert.Contains(t, trace, want)
	assert.Equal(t, 60, strings.Count(trace, "Launching kernel"))
	assert.Equal(t, 2, strings.Count(trace, "Copying data from host to device"))
	assert.Equal(t, 2, strings.Count(trace, "Copying data from device to host"))
}
