package cpu

import (
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

//go:embed factors.json
var factorsFile []byte

// factors holds tables by item, which scripts/fit-factors.py writes. "default" is the tuning of a CPU that
// has not been calibrated. Each of the others is what a kind of toolchain multiplies any CPU's tuning by.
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
