package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

// collatz has counts that only running it can give.
const collatz = `#include <stdio.h>
static long odd(long x) { return 3 * x + 1; }
static long steps(long x) {
  long count = 0;
  while (x != 1) {
    if (x % 2)
      x = odd(x);
    else
      x /= 2;
    count++;
  }
  return count;
}
int main(void) {
  long last, total = 0;
  if (scanf("%ld", &last) != 1) last = 1000;
  for (long x = 1; x <= last; x++) total += steps(x);
  printf("%ld\n", total);
}
`

func checkCollatzProfile(t *testing.T, dir, profile string) {
	out, _ := finishes(t, 0, process(t, dir, "loopcast", "advise", "k.c", "--profile", profile, "--format", "json"))
	var answer struct {
		Program predict.Run
	}
	require.NoError(t, json.Unmarshal([]byte(out), &answer))
	assert.True(t, answer.Program.Profiled)
	assert.False(t, answer.Program.Guessed)
	calls := map[string]float64{}
	for _, f := range answer.Program.Functions {
		calls[f.Function] = f.Calls
	}
	assert.Equal(t, map[string]float64{"main": 1, "steps": 1000, "odd": 19653}, calls)
	out, _ = finishes(t, 0, process(t, dir, "loopcast", "inspect", "k.c", "--profile", profile))
	assert.Contains(t, out, "line 5: 59.54 trips")
	assert.Contains(t, out, "line 17: 1,000 trips")

	testkit.Write(t, dir, map[string]string{"k.c": "\n" + collatz, "other.c": "int main(void) {}\n"})
	_, said := finishes(t, 1, process(t, dir, "loopcast", "advise", "k.c", "--profile", profile))
	assert.Contains(t, said, "is stale")
	_, said = finishes(t, 1, process(t, dir, "loopcast", "advise", "other.c", "--profile", profile))
	assert.Contains(t, said, "has no run of these files")
}

func TestAGcovProfileGivesCallsAndTrips(t *testing.T) {
	t.Parallel()
	needTool(t, "gcov")
	dir := testkit.Write(t, t.TempDir(), map[string]string{"k.c": collatz})
	finishes(t, 0, process(t, dir, "sh", "-c", "gcc -O0 --coverage k.c -o k && ./k && gcov -b --json-format *.gcda"))
	checkCollatzProfile(t, dir, ".")
}

func TestAnLLVMProfileGivesTheSame(t *testing.T) {
	t.Parallel()
	export, err := os.ReadFile(testkit.Path("programs", "collatz.llvm.json"))
	require.NoError(t, err)
	dir := testkit.Write(t, t.TempDir(), map[string]string{"k.c": collatz, "counts.json": string(export)})
	checkCollatzProfile(t, dir, "counts.json")
}

func TestAFileThatIsNoProfileIsNamed(t *testing.T) {
	t.Parallel()
	dir := testkit.Write(t, t.TempDir(), map[string]string{"k.c": collatz, "empty.json": "{}", "text.json": "counts"})
	for name, cause := range map[string]string{"empty.json": "has no counts", "text.json": "is not the JSON of gcov", "gone": "no such file"} {
		_, said := finishes(t, 1, process(t, dir, "loopcast", "advise", "k.c", "--profile", filepath.Join(".", name)))
		assert.Contains(t, said, name+": "+cause)
	}
}
