package inspect_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/testkit"
)

func loopsOf(t *testing.T, u *unit.Unit, function string, set map[string]float64) []inspect.Loop {
	list, _, err := inspect.File(u, function, unit.Given{Set: set}, 4)
	require.NoError(t, err)
	return inspect.All(list)
}

var clause = regexp.MustCompile(`(\w+)\((\S+?:)?([^)]*)\)`)

// items splits clauses into one entry for each variable, so that their order and grouping do not matter.
func items(clauses string) (list []string) {
	for _, match := range clause.FindAllStringSubmatch(clauses, -1) {
		for name := range strings.SplitSeq(match[3], ",") {
			list = append(list, match[1]+" "+match[2]+strings.TrimSpace(name))
		}
	}
	return list
}

func TestModelLabelledCases(t *testing.T) {
	for _, folder := range []string{"cases", "cases-cpp"} {
		t.Run(folder, func(t *testing.T) { checkCases(t, folder) })
	}
}

func checkCases(t *testing.T, folder string) {
	var cases []struct {
		File, Function, Why string
		Line                int
		Set                 map[string]float64
		Flags               []string
		Trips, Iterations   *float64
		Parallel            *bool
		Clauses             *string
	}
	require.NoError(t, json.Unmarshal([]byte(testkit.Read(t, testkit.Path(folder, "expected.json"))), &cases))
	require.NotEmpty(t, cases)
	t.Chdir(testkit.Path(folder))
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			all := loopsOf(t, testkit.File(t, c.File, c.Flags...), c.Function, c.Set)
			at := slices.IndexFunc(all, func(l inspect.Loop) bool { return l.Line == c.Line })
			require.GreaterOrEqual(t, at, 0)
			loop, nest := all[at], inspect.All(all[at:at+1])
			if c.Trips != nil {
				assert.InDelta(t, *c.Trips, loop.Trips, 1e-9**c.Trips, c.Why)
			}
			if c.Iterations != nil {
				assert.InDelta(t, *c.Iterations, nest[len(nest)-1].Iterations, 1e-9**c.Iterations, c.Why)
			}
			if c.Parallel != nil {
				assert.Equal(t, *c.Parallel, loop.Parallel, "%s %v", c.Why, loop.Reasons)
				assert.Equal(t, loop.Parallel, len(loop.Reasons) == 0)
			}
			if c.Clauses != nil {
				assert.ElementsMatch(t, items(*c.Clauses), items(loop.Clauses), c.Why)
			}
		})
	}
}

// intIndex matches the declaration of an index that counts upwards.
var intIndex = regexp.MustCompile(`for \((?:int|long) (\w+ = [^;]*;[^;]*<[^;]*;)`)

// The measured kernels' parallel variants were checked against their serial results, so their directives are safe ones.
func TestMeasuredKernelsParallelLoopsAreFoundSafe(t *testing.T) {
	paths, err := filepath.Glob(testkit.Path("measured", "train", "kernels", "*.c"))
	require.NoError(t, err)
	for name, header := range map[string]string{"as written": "$0", "with size_t indices": "for (size_t $1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			safe, directed := 0, 0
			for _, path := range paths {
				u := testkit.Unit(t, "#include <stddef.h>\n"+intIndex.ReplaceAllString(testkit.Read(t, path), header))
				stem := strings.TrimSuffix(filepath.Base(path), ".c")
				if u.Function(stem+"_cpu") == nil {
					continue
				}
				serial, threaded := loopsOf(t, u, stem+"_serial", nil), loopsOf(t, u, stem+"_cpu", nil)
				for i, l := range threaded {
					assert.Empty(t, l.Faults, path)
					if len(l.Directives) == 0 {
						continue
					}
					directed++
					if len(serial) == len(threaded) && serial[i].Parallel {
						safe++
					}
				}
			}
			t.Logf("%d of %d", safe, directed)
			assert.Equal(t, 599, directed)
			assert.GreaterOrEqual(t, safe, 575)
		})
	}
}
