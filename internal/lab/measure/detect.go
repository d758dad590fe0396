package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
)

// Machine describes this machine in a few words.
func Machine() string {
	return fmt.Sprintf("%s, %d CPUs, %s", cmp.Or(systemValue("/proc/cpuinfo", "model name"), runtime.GOARCH), CPUs(), runtime.GOOS)
}

// topology is what the system reports of the processors that this process may use.
type topology struct {
	cores, threads int
	// caches holds the KiB of levels 1 and 2 for one core, and of level 3 in all.
	caches     [3]int
	memoryKiB  int
	unverified []string
}

func readTopology() topology {
	t := topology{threads: CPUs()}
	cores, shared := map[string]bool{}, map[string]bool{}
	for _, cpu := range slices.Sorted(maps.Keys(allowedCPUs())) {
		dir := "/sys/devices/system/cpu/" + cpu
		cores[cmp.Or(systemValue(dir+"/topology/thread_siblings_list", ""), cpu)] = true
		caches, _ := filepath.Glob(dir + "/cache/index*")
		for _, cache := range caches {
			level, _ := strconv.Atoi(systemValue(cache+"/level", ""))
			size, _ := strconv.Atoi(strings.TrimSuffix(systemValue(cache+"/size", ""), "K"))
			if users := systemValue(cache+"/shared_cpu_list", ""); level == 3 && !shared[users] {
				t.caches[2], shared[users] = t.caches[2]+size, true
			} else if (level == 1 || level == 2) && systemValue(cache+"/type", "") != "Instruction" {
				t.caches[level-1] = size
			}
		}
	}
	t.cores = min(cmp.Or(len(cores), t.threads), t.threads)
	t.memoryKiB, _ = strconv.Atoi(strings.TrimSuffix(systemValue("/proc/meminfo", "MemTotal"), " kB"))
	for i, figure := range []*int{&t.caches[0], &t.caches[1], &t.caches[2], &t.memoryKiB} {
		if *figure == 0 {
			*figure, t.unverified = []int{32, 1 << 10, 16 << 10, 16 << 20}[i], append(t.unverified, []string{"l1", "l2", "shared_cache", "memory"}[i])
		}
	}
	return t
}

// A device file holds peaks, which no prediction may beat. A short test reaches about this share of them.
const (
	reachedArithmetic = 0.95
	reachedBandwidth  = 0.8
)

// KnownOrDetect loads a dataset's own file for a device, so that a resumed run keeps it, or else detects one.
func (b *Bench) KnownOrDetect(ctx context.Context, dir, name string) (*accelerators.Device, error) {
	d, err := accelerators.Load(filepath.Join(dir, "devices", name+".yaml"))
	if errors.Is(err, fs.ErrNotExist) {
		return b.Detect(ctx, name)
	}
	return d, err
}

// Detect describes this machine's CPU, from what the system reports and from short timings.
func (b *Bench) Detect(ctx context.Context, name string) (*accelerators.Device, error) {
	t := readTopology()
	output, err := b.runProgram(ctx, "probe", strconv.Itoa(t.cores), strconv.Itoa(min(max(8*t.caches[2], 128<<10), t.memoryKiB/4)<<10))
	if err != nil {
		return nil, err
	}
	timed := map[string]float64{}
	for line := range strings.Lines(output) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		timed[key], _ = strconv.ParseFloat(value, 64)
	}
	cores := float64(t.cores)
	fp64, bandwidth := cores*timed["core_fp64"]/reachedArithmetic/1e9, max(timed["bandwidth"], timed["core_bandwidth"])/reachedBandwidth/1e9
	text := "version: 1\nclass: cpu\n" + files.YAMLLine("name", name) + files.YAMLLine("description", Machine()) +
		files.YAMLLine("source", "loopcast devices detect, with "+b.Compiler+". Cores, caches and memory are as the system reports them; "+
			"rates and delays are from short timings; power is a guess.") +
		fmt.Sprintf(
			"cores: %d\nthreads_per_core: %d\nclock: %.3g GHz\nvector: %g bit\nfp64: %.1f GFLOP/s\nfp32: %.1f GFLOP/s\n",
			t.cores,
			t.threads/t.cores,
			timed["clock"]/1e9,
			timed["vector"],
			fp64,
			2*fp64,
		) +
		fmt.Sprintf("l1: %d KiB\nl2: %d KiB\nshared_cache: %d KiB\nmemory: %.1f GiB\n", t.caches[0], t.caches[1], t.caches[2], float64(t.memoryKiB)/(1<<20)) +
		fmt.Sprintf(
			"bandwidth: %.1f GB/s\ncore_bandwidth: %.1f GB/s\nlatency: %.0f ns\nlaunch: %.2f us\n",
			bandwidth,
			timed["core_bandwidth"]/1e9,
			timed["latency"]*1e9,
			max(timed["launch"]*1e6, 0.1),
		) +
		fmt.Sprintf("power: %g W\nidle_power: %g W\nunverified: [%s]\n", 5*cores, 1.25*cores, strings.Join(append(t.unverified, "power", "idle_power"), ", "))
	return accelerators.Parse("the detected device", []byte(text))
}
