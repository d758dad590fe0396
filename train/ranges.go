package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/model"
)

// miss is one predictor's error on a measured row that training did not see.
type miss struct {
	*measurement
	predicted float64
	// residual is the logarithm of measured over predicted.
	residual float64
	signals  model.Signals
}

func (s *session) misses(predictor string) (misses []miss) {
	for _, h := range s.Held {
		it := s.items[h.Row]
		if it.measured == nil {
			continue
		}
		m := miss{measurement: it.measured, predicted: it.measured.analytic, signals: it.measured.signals}
		switch predictor {
		case model.Graph:
			m.predicted = h.Direct
			m.signals.Observe(gnn.Prediction{Total: h.Direct, Direct: h.Direct}, m.analytic)
		case model.Hybrid:
			m.predicted, m.signals = h.blended(s.model.Blend), h.CorrectingSignals
		}
		m.residual = float64(it.logSeconds) - math.Log(m.predicted)
		misses = append(misses, m)
	}
	return misses
}

const (
	// tail is left out at each end.
	tail = 0.05
	// leastForRange and leastForSignals are the rows needed to calibrate at all, and to weigh the signals.
	leastForRange   = 40
	leastForSignals = 2000
	// mostPaired keeps a huge group from making the pairs quadratic.
	mostPaired = 24
)

func (h held) blended(blend float64) float64 {
	return h.Correcting * math.Pow(h.Direct/h.Correcting, blend)
}

// chooseBlend mixes the heads, which err in different ways, as does best on the files that were left out.
func (s *session) chooseBlend() {
	least := math.Inf(1)
	for tenths := 0; tenths <= 5 && !s.seasoned; tenths++ {
		blend, total := float64(tenths)/10, 0.0
		for _, h := range s.Held {
			if it := s.items[h.Row]; it.measured != nil {
				total += math.Abs(float64(it.logSeconds) - math.Log(h.blended(blend)))
			}
		}
		if total < least {
			s.model.Blend, least = blend, total
		}
	}
}

// excess is how many times wider than a range's own a miss needs it to be.
func (m miss) excess(r *model.Range) float64 {
	z := m.residual / r.Spread(m.signals)
	return max(z/r.Low, z/r.High)
}

// widenForEverySitting makes the range hold for the hardest sitting, and not only on average. Sittings differ
// in their machine and their kernels, as a user's will, and the kernels that guided the design flatter it.
func widenForEverySitting(r *model.Range, misses []miss) {
	excesses, widest := map[int][]float64{}, 1.0
	for _, m := range misses {
		excesses[m.run] = append(excesses[m.run], m.excess(r))
	}
	for _, excess := range excesses {
		if len(excess) >= leastForSignals {
			widest = max(widest, quantile(excess, 1-2*tail))
		}
	}
	r.Low, r.High = r.Low*widest, r.High*widest
}

func (s *session) calibrateRanges() {
	if s.seasoned && s.model.Ranges != nil {
		s.widenNewDevices()
		return
	}
	for _, predictor := range model.Predictors {
		if misses := s.misses(predictor); len(misses) >= leastForRange {
			if s.model.Ranges == nil {
				s.model.Ranges = map[string]*model.Range{}
			}
			s.model.Ranges[predictor] = fitRange(misses, cmp.Or(s.Widen, 1))
		}
	}
	s.fitTransfer()
}

// widenNewDevices scales the existing ranges to each fine-tuned device, leaving the others' alone.
func (s *session) widenNewDevices() {
	r := s.model.Ranges[s.model.DefaultPredictor()]
	for i := range s.model.Measured {
		var excess []float64
		for _, m := range s.misses(s.model.DefaultPredictor()) {
			if r != nil && m.machine.Chip() == s.model.Measured[i].Name {
				excess = append(excess, m.excess(r))
			}
		}
		device := &s.model.Measured[i]
		if len(excess) >= leastForRange {
			device.Widening = quantile(excess, 1-2*tail)
		}
		if s.Widen > 1 && slices.ContainsFunc(s.items, func(it item) bool { return it.measured != nil && it.measured.machine.Chip() == device.Name }) {
			device.Widening = cmp.Or(device.Widening, 1) * s.Widen
		}
	}
}

func fitRange(misses []miss, widen float64) *model.Range {
	r := &model.Range{}
	if len(misses) >= leastForSignals {
		signals, errors := make([][]float32, len(misses)), make([]float64, len(misses))
		for i := range misses {
			signals[i], errors[i] = misses[i].signals[:], math.Abs(misses[i].residual)
		}
		r.Scale = fitScale(model.SignalNames[:], model.Doubts, signals, errors)
	}
	scaled := make([]float64, len(misses))
	for i, m := range misses {
		scaled[i] = m.residual / r.Spread(m.signals)
	}
	r.Low, r.High = min(quantile(scaled, tail), -0.01), max(quantile(scaled, 1-tail), 0.01)
	widenForEverySitting(r, misses)
	r.Pair = fitPairs(misses)
	r.Low, r.High, r.Pair.Base = r.Low*widen, r.High*widen, r.Pair.Base+math.Log(widen)
	return r
}

// fitPairs finds how far speed-ups fall short, from the pairs of variants within each group.
func fitPairs(misses []miss) model.Scale {
	var signals [][]float32
	var shortfalls []float64
	grouped := slices.DeleteFunc(slices.Clone(misses), func(m miss) bool { return m.group == 0 })
	for _, group := range partition(grouped, func(m miss) int { return m.group }) {
		// Advice is about changes to the plain code, so a group that has it is compared with that alone.
		plain := slices.ContainsFunc(group, func(m miss) bool { return m.serial })
		for _, slow := range group {
			for _, fast := range group[:min(len(group), mostPaired)] {
				if slow.predicted > fast.predicted && (!plain || slow.serial || fast.serial) {
					signals = append(signals, model.PairSignals(fast.signals, slow.signals, slow.predicted/fast.predicted, fast.machine.Name != slow.machine.Name))
					shortfalls = append(shortfalls, fast.residual-slow.residual)
				}
			}
		}
	}
	if len(shortfalls) >= leastForSignals {
		return fitScale(model.PairNames, nil, signals, shortfalls)
	} else if len(shortfalls) < leastForRange {
		// Without pairs, the errors are taken to be independent.
		for i, m := range misses {
			shortfalls = append(shortfalls, m.residual-misses[(i+len(misses)/2)%len(misses)].residual)
		}
	}
	return model.Scale{Base: math.Log(max(quantile(shortfalls, 0.9), 0.01))}
}

// fitScale regresses the 90th percentile of some errors on signals, by subgradient descent. The doubts can only raise it.
func fitScale(names, doubts []string, signals [][]float32, errors []float64) model.Scale {
	const steps, ridge = 400, 0.003
	scale, weights, rows := model.Scale{Weights: map[string]float64{}}, make([]float64, len(names)), float64(len(errors))
	for step := range steps {
		slopes, base := make([]float64, len(names)), 0.0
		for row, size := range errors {
			level := scale.Base
			for i, x := range signals[row] {
				level += weights[i] * float64(x)
			}
			pull := -0.1
			if size > math.Exp(level) {
				pull = 0.9
			}
			base += pull
			for i, x := range signals[row] {
				slopes[i] += pull * float64(x)
			}
		}
		rate := 4 * (1 - float64(step)/steps)
		scale.Base += rate / 2 * base / rows
		for i, name := range names {
			if weights[i] += rate * (slopes[i]/rows - ridge*weights[i]); slices.Contains(doubts, name) {
				weights[i] = max(weights[i], 0.05)
			}
			scale.Weights[name] = math.Round(weights[i]*1e4) / 1e4
		}
	}
	return scale
}

// heldOutFigures grades the predictions for the rows that were left out.
func (s *session) heldOutFigures() map[string]Figures {
	graded := map[string][]answer{}
	for _, h := range s.Held {
		if it := s.items[h.Row]; it.measured == nil {
			class := string(cost.Classes[it.sample.Tags[0]])
			graded[class] = append(graded[class], answer{measured: math.Exp(float64(it.logSeconds)), predicted: h.Direct, device: class})
		}
	}
	for _, predictor := range model.Predictors {
		for _, m := range s.misses(predictor) {
			a := answer{measured: m.predicted * math.Exp(m.residual), predicted: m.predicted, device: m.machine.Name, group: m.group,
				accelerated: m.machine.Class != cost.CPU, resident: m.resident, serial: m.serial}
			if r := s.model.Ranges[predictor]; r != nil {
				a.low, a.high = m.predicted*math.Exp(r.Low*r.Spread(m.signals)), m.predicted*math.Exp(r.High*r.Spread(m.signals))
			}
			if predictor != model.Hybrid || s.model.Network.Config().Members > 0 {
				graded[predictor] = append(graded[predictor], a)
			}
		}
	}
	figures := map[string]Figures{}
	for name, answers := range graded {
		figures[name] = grade(answers, len(answers))
	}
	return figures
}
