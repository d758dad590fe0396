package system

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// DetectedSource starts the source of a device file whose rates were timed.
const DetectedSource = "loopcast devices detect"

// Machine describes this machine in a few words.
func Machine() string {
	return fmt.Sprintf("%s, %d CPUs, %s", cmp.Or(Value("/proc/cpuinfo", "model name"), runtime.GOARCH), CPUs(), runtime.GOOS)
}

// Topology is what the system reports of the processors that this process may use.
type Topology struct {
	Cores, threads int
	// Caches holds the KiB of levels 1 and 2 for one core, and of level 3 in all.
	Caches     [3]int
	MemoryKiB  int
	unverified []string
}

// ReadTopology guesses what the system does not say.
func ReadTopology() Topology {
	t := Topology{threads: CPUs()}
	cores, shared := map[string]bool{}, map[string]bool{}
	for _, cpu := range slices.Sorted(maps.Keys(AllowedCPUs())) {
		dir := "/sys/devices/system/cpu/" + cpu
		cores[cmp.Or(Value(dir+"/topology/thread_siblings_list", ""), cpu)] = true
		caches, _ := filepath.Glob(dir + "/cache/index*")
		for _, cache := range caches {
			level, _ := strconv.Atoi(Value(cache+"/level", ""))
			size, _ := strconv.Atoi(strings.TrimSuffix(Value(cache+"/size", ""), "K"))
			if users := Value(cache+"/shared_cpu_list", ""); level == 3 && !shared[users] {
				t.Caches[2], shared[users] = t.Caches[2]+size, true
			} else if (level == 1 || level == 2) && Value(cache+"/type", "") != "Instruction" {
				t.Caches[level-1] = size
			}
		}
	}
	t.Cores = min(cmp.Or(len(cores), t.threads), t.threads)
	t.MemoryKiB, _ = strconv.Atoi(strings.TrimSuffix(Value("/proc/meminfo", "MemTotal"), " kB"))
	for i, figure := range []*int{&t.Caches[0], &t.Caches[1], &t.Caches[2], &t.MemoryKiB} {
		if *figure == 0 {
			*figure, t.unverified = []int{32, 1 << 10, 16 << 10, 16 << 20}[i], append(t.unverified, []string{"l1", "l2", "shared_cache", "memory"}[i])
		}
	}
	return t
}

// AllowedCPUs holds "cpu0" and the like, for the processors that this process may run on.
func AllowedCPUs() map[string]bool {
	return cpuList(Value("/proc/self/status", "Cpus_allowed_list"))
}

// cpuList reads "0-3,8".
func cpuList(text string) map[string]bool {
	cpus := map[string]bool{}
	for part := range strings.SplitSeq(text, ",") {
		from, to, _ := strings.Cut(part, "-")
		first, err := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		for cpu := first; cpu <= max(first, last) && err == nil; cpu++ {
			cpus["cpu"+strconv.Itoa(cpu)] = true
		}
	}
	return cpus
}

// Value finds the first "key: value" line of a system file, or with no key its whole text. It is "" if there is none.
func Value(path, key string) string {
	text, _ := os.ReadFile(path)
	if key == "" {
		return strings.TrimSpace(string(text))
	}
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// YAML is the part of a device file that follows from the topology. Power is a guess.
func (t Topology) YAML() string {
	return fmt.Sprintf("cores: %d\nthreads_per_core: %d\npower: %d W\nidle_power: %g W\n", t.Cores, t.threads/t.Cores, 5*t.Cores, 1.25*float64(t.Cores)) +
		fmt.Sprintf("l1: %d KiB\nl2: %d KiB\nshared_cache: %d KiB\nmemory: %.1f GiB\n", t.Caches[0], t.Caches[1], t.Caches[2], float64(t.MemoryKiB)/(1<<20))
}

// Unverified is the line of a device file that lists the topology's guesses, and some others.
func (t Topology) Unverified(others ...string) string {
	return "unverified: [" + strings.Join(slices.Concat(t.unverified, others, []string{"power", "idle_power"}), ", ") + "]\n"
}

// Clock estimates the hertz of a busy core: a little under its highest rate, or else somewhat over its nominal one.
func Clock() float64 {
	if kilohertz, _ := strconv.ParseFloat(Value("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", ""), 64); kilohertz > 0 {
		return 0.9e3 * kilohertz
	}
	megahertz, _ := strconv.ParseFloat(Value("/proc/cpuinfo", "cpu MHz"), 64)
	return min(max(1.2e6*megahertz, 2.5e9), 3.5e9)
}

// VectorBits is the width that compilers prefer here, which is 256 even where there are 512.
func VectorBits() int {
	if slices.Contains(strings.Fields(Value("/proc/cpuinfo", "flags")), "avx") {
		return 256
	}
	return 128
}
