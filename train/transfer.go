package train

import (
	"maps"
	"math"
	"slices"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/model"
)

// strangersOf gives each measured CPU a geometric mean of the others' tuning, as if it had never been calibrated.
// Those most like it count most, as they do in a new CPU's default tuning.
func strangersOf(datasets []*dataset.Dataset) map[string]*cost.Machine {
	cpus := map[string]*cost.Machine{}
	for _, d := range datasets {
		devices := devicesOf(d)
		for _, row := range d.Rows {
			if loaded := devices[row.Device]; !row.Analytic && loaded.err == nil && loaded.device.Class() == string(cost.CPU) {
				cpus[loaded.device.Name()] = opaque.Open(loaded.device)
			}
		}
	}
	if len(cpus) < 2 {
		return nil
	}
	strangers := map[string]*cost.Machine{}
	for name, own := range cpus {
		stranger := *own
		stranger.Tuning = slices.Repeat([]float64{1}, len(own.Tuning))
		others, total := slices.DeleteFunc(slices.Sorted(maps.Keys(cpus)), func(other string) bool { return other == name }), 0.0
		for _, other := range others {
			total += likeness(own, cpus[other])
		}
		for _, other := range others {
			for i, factor := range cpus[other].Tuning {
				stranger.Tuning[i] *= math.Pow(factor, likeness(own, cpus[other])/total)
			}
		}
		strangers[name] = &stranger
	}
	return strangers
}

// likeness is 1 for CPUs with the same private caches and number of cores, and falls as they differ.
func likeness(a, b *cost.Machine) float64 {
	closeness := func(x, y float64) float64 { return min(x/y, y/x) }
	return closeness(a.L1, b.L1) * closeness(a.L2, b.L2) * closeness(a.Cores, b.Cores)
}

// fitTransfer finds how much wider a CPU's ranges must be without its own tuning, as a geometric mean over the CPUs.
func (s *session) fitTransfer() {
	predictor := s.model.DefaultPredictor()
	r, own, borrowed := s.model.Ranges[predictor], map[string][]float64{}, map[string][]float64{}
	for _, m := range s.misses(predictor) {
		if name := m.machine.Name; r != nil && m.borrowed > 0 {
			own[name] = append(own[name], m.excess(r))
			m.residual += (1-model.TransferTrust)*math.Log(m.predicted/m.analytic) + math.Log(m.analytic/m.borrowed)
			borrowed[name] = append(borrowed[name], m.excess(r))
		}
	}
	sum, count := 0.0, 0.0
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if len(own[name]) >= leastForSignals {
			sum += math.Log(quantile(borrowed[name], 1-2*tail) / quantile(own[name], 1-2*tail))
			count++
		}
	}
	if count > 1 {
		s.model.Transfer = math.Round(100*math.Exp(max(sum/count, 0))) / 100
	}
}
