// Package system reads what the operating system says of this machine. It runs nothing.
package system

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// CPUs is how many threads this process can keep running: its processors, or fewer under a container's limit.
func CPUs() int {
	groups, _ := os.ReadFile("/proc/self/cgroup")
	return int(min(float64(runtime.NumCPU()), max(math.Floor(cpuQuota("/sys/fs/cgroup", string(groups))), 1)))
}

// cpuQuota is the least number of processors that a process's control groups, of either version, or their parents allow.
func cpuQuota(mount, groups string) float64 {
	least := math.Inf(1)
	for line := range strings.Lines(groups) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || fields[1] != "" && !strings.Contains(","+fields[1]+",", ",cpu,") {
			continue
		}
		for group := filepath.Clean("/" + fields[2]); ; group = filepath.Dir(group) {
			least = min(least, quotaIn(filepath.Join(mount, fields[1], group)))
			if group == "/" {
				break
			}
		}
	}
	return least
}

func quotaIn(dir string) float64 {
	quota, period, unified := strings.Cut(Value(filepath.Join(dir, "cpu.max"), ""), " ")
	if !unified {
		quota, period = Value(filepath.Join(dir, "cpu.cfs_quota_us"), ""), Value(filepath.Join(dir, "cpu.cfs_period_us"), "")
	}
	allowed, _ := strconv.ParseFloat(quota, 64)
	each, _ := strconv.ParseFloat(period, 64)
	if allowed <= 0 || each <= 0 {
		return math.Inf(1)
	}
	return allowed / each
}
