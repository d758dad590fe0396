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

// factors holds tables by item, which scripts/fit-factors.py writes. "default" is the tuning of a CPU that
// has not been calibrated, and "xeon_over_zen" the ratio of the two that it is the mean of.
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

// mostLean is how far, as a share of the way between the two measured CPUs, a tuning may move from their mean.
const mostLean = 0.35

// Lean moves a CPU's default tuning towards that of the measured one whose core is more like its own, going by their caches.
func Lean(m *cost.Machine) {
	place := func(bytes, zen, xeon float64) float64 { return min(max(math.Log(bytes/zen)/math.Log(xeon/zen), 0), 1) }
	towardsXeon := mostLean * (place(m.L1, 32<<10, 48<<10) + place(m.L2, 512<<10, 2<<20) - 1)
	for item, ratio := range scales()["xeon_over_zen"] {
		if ratio > 0 {
			m.Tuning[item] *= math.Pow(ratio, towardsXeon)
		}
	}
}
