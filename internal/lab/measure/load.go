package measure

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// loadWatch notices other programs using this process's processors. It sees nothing where there is no /proc/stat.
type loadWatch struct {
	began time.Time
	busy  time.Duration
}

func watchLoad() loadWatch { return loadWatch{time.Now(), busyTime()} }

// The kernel counts in ticks, so a short run may be off by a few of them.
const (
	tick          = 10 * time.Millisecond
	toleratedLoad = 0.15
)

// disturbed reports whether the processors have done much more than own since the watch began.
func (w loadWatch) disturbed(own time.Duration) bool {
	processors := float64(len(allowedCPUs()))
	allowance := time.Since(w.began).Seconds()*toleratedLoad*max(processors/8, 1) + (3+processors/4)*tick.Seconds()
	return (busyTime() - w.busy - own).Seconds() > allowance
}

// busyTime adds up all that the allowed processors have done, and what a hypervisor has taken from them.
func busyTime() (total time.Duration) {
	text, _ := os.ReadFile("/proc/stat")
	allowed := allowedCPUs()
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) < 9 || !allowed[fields[0]] {
			continue
		}
		for _, column := range []int{1, 2, 3, 6, 7, 8} { // all but idle and iowait
			ticks, _ := strconv.Atoi(fields[column])
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

// allowedCPUs holds "cpu0" and the like, for the processors that this process may run on.
func allowedCPUs() map[string]bool {
	return cpuList(systemValue("/proc/self/status", "Cpus_allowed_list"))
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

// systemValue finds the first "key: value" line of a system file, or with no key its whole text. It is "" if there is none.
func systemValue(path, key string) string {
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
