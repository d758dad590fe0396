package cpu

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"

	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

//go:embed factors.json
var factorsFile []byte

// factors holds tables by item, which scripts/fit-factors.py writes. "default" is the tuning of a CPU with few cores that
// has not been calibrated, "xeon_over_zen" the ratio of the two kinds of core that it is the mean of, and "many_cores" what 16 of them change.
// Each of the others is what a kind of toolchain multiplies any CPU's tuning by.
var factors = func() (tables map[string]map[string]float64) {
	_ = json.Unmarshal(factorsFile, &tables) // a test shows that it parses
	return tables
}()

var scales = sync.OnceValue(func() map[string][]float64 {
	byTable := map[string][]float64{}
	for name, table := range factors {
		byTable[name] = make([]float64, len(cost.DefaultTuning()))
		for _, item := range cost.Items(cost.CPU) {
			byTable[name][item] = table[item.Name()]
		}
	}
	return byTable
})

// scaleOf gives each item's factor under a toolchain, or 0 where it has none.
func scaleOf(t toolchain.Toolchain) []float64 {
	switch {
	case t.Level == toolchain.O0:
		return scales()["unoptimised"]
	case t.GCC && t.Level == toolchain.O3:
		return scales()["gcc"]
	case t.GCC:
		return scales()["gcc_light"]
	}
	return nil
}

const (
	// mostLean is how far, as a share of the way between the two measured kinds of core, a tuning may move from their mean.
	mostLean = 0.35
	// mostCrowding is the share of "many_cores" that is taken to hold elsewhere, since the measured cores may be hyperthreads.
	mostCrowding = 0.5
)

// place is where x lies between two figures, from 0 to 1, in logarithms.
func place(x, low, high float64) float64 { return min(max(math.Log(x/low)/math.Log(high/low), 0), 1) }

func move(m *cost.Machine, table string, share float64) {
	for item, ratio := range scales()[table] {
		if ratio > 0 {
			m.Tuning[item] *= math.Pow(ratio, share)
		}
	}
}

// Crowd adds to a CPU's default tuning what its cores cost one another.
func Crowd(m *cost.Machine) { move(m, "many_cores", mostCrowding*place(m.Cores, 2, 16)) }

// Lean moves a CPU's default tuning towards that of the measured core which is more like its own, going by their caches.
func Lean(m *cost.Machine) {
	move(m, "xeon_over_zen", mostLean*(place(m.L1, 32<<10, 48<<10)+place(m.L2, 512<<10, 2<<20)-1))
}
