package system

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopcast/loopcast/internal/testkit"
)

func TestAContainersLimitIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		groups string
		files  map[string]string
		want   float64
	}{
		"none":      {"0::/\n", map[string]string{"cpu.max": "max 100000\n"}, math.Inf(1)},
		"version 2": {"0::/\n", map[string]string{"cpu.max": "250000 100000\n"}, 2.5},
		"a parent's": {
			"0::/pod/job\n", map[string]string{"pod/cpu.max": "200000 100000\n", "pod/job/cpu.max": "800000 100000\n"}, 2,
		},
		"version 1": {
			"5:cpuset:/x\n4:cpu,cpuacct:/docker/1f\n",
			map[string]string{"cpu,cpuacct/cpu.cfs_quota_us": "300000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n"}, 3,
		},
	} {
		assert.Equal(t, c.want, cpuQuota(testkit.Write(t, t.TempDir(), c.files), c.groups), name)
	}
}
