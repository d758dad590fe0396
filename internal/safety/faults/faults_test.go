package faults_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/testkit"
)

// faultsOf lists a file's by function.
func faultsOf(t *testing.T, text string) map[string][]faults.Fault {
	found := map[string][]faults.Fault{}
	for _, fn := range testkit.Unit(t, text).Own("") {
		if list := slices.Concat(fn.FaultsIn(), fn.FaultsIn(fn.Program().Loops[0])); len(list) > 0 {
			found[fn.Name] = list
		}
	}
	return found
}

var want = regexp.MustCompile(`// want (\w+): (.*?)(?: -> (.*))?$`)

func TestEachFaultIsFoundAtItsDirectiveAndNoOther(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.c")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text := testkit.Read(t, path)
		var left []faults.Fault
		for _, list := range faultsOf(t, text) {
			left = append(left, list...)
		}
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			wanted := want.FindStringSubmatch(line)
			if wanted == nil {
				continue
			}
			directive := 1 + i + slices.IndexFunc(lines[i:], func(next string) bool { return strings.Contains(next, "#pragma") })
			at := slices.IndexFunc(left, func(f faults.Fault) bool {
				return f.Line == directive && f.Kind == wanted[1] && strings.Contains(f.Message, wanted[2])
			})
			if !assert.GreaterOrEqual(t, at, 0, "%s:%d: nothing matches %s", path, i+1, line) {
				continue
			}
			fix := ""
			if left[at].Fix != nil {
				fix = strings.TrimPrefix(left[at].Fix.Text, "#pragma omp ")
			}
			assert.Equal(t, wanted[3], fix, "%s:%d", path, i+1)
			left = slices.Delete(left, at, at+1)
		}
		for _, f := range left {
			t.Errorf("%s:%d: unwanted: %s", path, f.Line, f.Message)
		}
	}
}

func TestReportedCasesAreFoundAndTheirFixesLeaveNoFault(t *testing.T) {
	for name, c := range map[string]struct{ faulty, unfixed string }{
		"bitmap_chunks":          {"count_faulty mark_faulty mark_faulty_always", "mark_faulty mark_faulty_always"},
		"exit_without_copy":      {"faulty", ""},
		"map_bare_pointer":       {"faulty", "faulty"},
		"nowait_pair":            {"faulty faulty_dynamic", ""},
		"private_unset":          {"faulty", ""},
		"scalar_stays_on_device": {"mass_split", ""},
		"simd_no_clause":         {"count_faulty pack_faulty sum_faulty", ""},
		"teams_total":            {"across_teams not_returned", ""},
		"false_sharing":          {},
		"constructs":             {},
	} {
		names := func(found map[string][]faults.Fault) string {
			return strings.Join(slices.Sorted(maps.Keys(found)), " ")
		}
		text := testkit.Read(t, testkit.Path("openmp", name+".c"))
		found := faultsOf(t, text)
		assert.Equal(t, c.faulty, names(found), name)
		var edits []emit.Edit
		for _, list := range found {
			for _, f := range list {
				if f.Fix != nil {
					edits = append(edits, emit.Edit{Start: int(f.Fix.Span.Start), End: int(f.Fix.Span.End), Text: f.Fix.Text})
				}
			}
		}
		assert.Equal(t, c.unfixed, names(faultsOf(t, string(emit.ApplyEdits([]byte(text), edits)))), name)
	}
}
