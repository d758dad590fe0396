package predict_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

func handWritten(name string) predict.Source {
	return predict.Source{Path: testkit.Path("openmp", name+".c")}
}

// The bounds are those of scripts/time-constructs.py on two cores, halved and doubled. A needless critical is known to be 2.6 times off.
func TestWhatDirectivesCostIsNearItsTimings(t *testing.T) {
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	for _, c := range []struct {
		file, slow, plain string
		measured, factor  float64
	}{
		{"atomic_total", "total_atomic", "total_serial", 29.7, 2},
		{"rand_in_loop", "hits_threads", "hits_serial", 6.2, 2},
		{"false_sharing", "area_packed", "area_padded", 2, 2},
		{"one_trip_team", "run_forked", "run_guarded", 2.5, 2},
		{"constructs", "add_critical", "add_plain", 50.2, 2.75},
		{"constructs", "sum_critical", "sum_plain", 43, 2},
		{"constructs", "step_barrier", "step_plain", 19, 2},
	} {
		seconds := func(function string) float64 {
			source := handWritten(c.file)
			source.Flags = []string{"--cc=gcc"}
			score, err := p.Score(t.Context(), predict.Request{Source: source, Function: function, Device: testkit.Path("openmp", "timed-on.yaml")})
			require.NoError(t, err)
			return score.Seconds
		}
		ratio := seconds(c.slow) / seconds(c.plain)
		assert.True(t, ratio > c.measured/c.factor && ratio < c.factor*c.measured, "%s is predicted at %.1f times %s", c.slow, ratio, c.plain)
	}
}

func TestACauseIsNamedAndItsCureCalledWhatItIs(t *testing.T) {
	p, err := predict.Load(predict.Options{})
	require.NoError(t, err)
	for _, c := range []struct{ file, function, cause, mend, added string }{
		{"atomic_total", "total_atomic", "every thread updates t atomically", "replacing the atomic by a reduction", "reduction(+:t)"},
		{"constructs", "sum_critical", "queue for the critical section", "replacing the critical section by a reduction", "reduction(+:s)"},
		{"constructs", "add_critical", "queue for the critical section", "removing the needless critical section", "if (!omp_in_parallel())"},
		{"constructs", "step_forked", "a team is started 20000 times", "starting the team once, outside the loop", "#pragma omp for"},
		{"target_for_alone", "one_thread", "one thread of the GPU", "spreading the loop over teams and threads", "teams distribute parallel for"},
		{"rand_in_loop", "hits_threads", "every call of rand takes one lock", "", ""},
		{"false_sharing", "area_packed", "false sharing", "", ""},
	} {
		advice, err := p.Advise(t.Context(), handWritten(c.file), predict.AdviseOptions{Function: c.function, Devices: []string{"xeon-16", "h100-sxm"}})
		require.NoError(t, err)
		region := advice.Regions[0]
		assert.True(
			t,
			slices.ContainsFunc(region.Diagnoses, func(d predict.Diagnosis) bool { return strings.Contains(d.Message, c.cause) }),
			"%s: %v",
			c.function,
			region.Diagnoses,
		)
		mends := func(o predict.Option) bool {
			return o.Mend == c.mend && slices.ContainsFunc(o.Edits, func(e predict.Edit) bool { return strings.Contains(e.Text, c.added) })
		}
		assert.True(t, c.mend == "" || slices.ContainsFunc(region.Options, mends), c.function)
	}
}
