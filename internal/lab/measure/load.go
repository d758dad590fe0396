package measure

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/loopcast/loopcast/internal/base/system"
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
	processors := float64(len(system.AllowedCPUs()))
	allowance := time.Since(w.began).Seconds()*toleratedLoad*max(processors/8, 1) + (3+processors/4)*tick.Seconds()
	return (busyTime() - w.busy - own).Seconds() > allowance
}

// busyTime adds up all that the allowed processors have done, and what a hypervisor has taken from them.
func busyTime() (total time.Duration) {
	text, _ := os.ReadFile("/proc/stat")
	allowed := system.AllowedCPUs()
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
