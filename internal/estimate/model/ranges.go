package model

import (
	"cmp"
	"math"

	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
)

// Signals are what is known of how far a prediction can be trusted.
type Signals [len(SignalNames)]float32

// SignalNames names the signals. The first three come from the network, and each of the rest is a share of the time.
var SignalNames = [...]string{"disagreement", "correction", "heads_differ", "launch_and_transfer", "contention", "scheduling", "memory",
	"estimated_trips", "guessed_trips", "scattered_access", "short_loops", "offloaded", "threaded", "vectorised", "may_vectorise", "clobbers_bounds", "uneven", "collapsed", "dynamic"}

// Doubts lists the signals that can only widen a range.
var Doubts = []string{"estimated_trips", "guessed_trips", "disagreement", "correction", "heads_differ"}

// SignalsOf finds those signals that do not come from the network.
func SignalsOf(c *kernel.Case) (s Signals) {
	total := c.Bill.Seconds()
	for i := range c.Work.Loops {
		l, line := &c.Work.Loops[i], &c.Bill.Lines[i]
		fixed := line.Terms[cost.Overhead] + line.Terms[cost.Copying] + line.Terms[cost.Allocation]
		estimated, guessed, scattered := false, false, false
		for outer := i; outer > 0; outer = c.Work.Loops[outer].Parent {
			estimated, guessed = estimated || c.Work.Loops[outer].Estimated, guessed || c.Work.Loops[outer].Guessed
		}
		for j := range l.Streams {
			scattered = scattered || l.Streams[j].Scattered != 0
		}
		threaded := l.Sharing != nil && !l.Offloaded
		mayVectorise := l.Innermost && l.Obstacles&(cost.EarlyExit|cost.Recurrence|cost.RealReduction|cost.Atomics) == 0 && l.ScalarCalls(c.Work.Toolchain) == 0
		for k, holds := range [...]bool{estimated, guessed, scattered, l.Trips() < 16, l.Offloaded, threaded, line.Lanes > 1.5 && !l.Offloaded, mayVectorise,
			l.Obstacles&cost.ClobbersBounds != 0, l.Uneven, threaded && l.Sharing.Collapse > 1, threaded && l.Sharing.Schedule != cost.Static} {
			if holds {
				s[7+k] += float32((line.Seconds() - fixed) / total)
			}
		}
		s[3] += float32(fixed / total)
	}
	shares := c.Bill.Shares()
	s[4], s[5], s[6] = float32(shares[cost.Contention]), float32(shares[cost.Scheduling]), float32(shares[cost.Cache]+shares[cost.MemoryTerm])
	return s
}

// Observe adds the network's signals: unfamiliar code makes its members disagree, and move far from the formulas.
func (s *Signals) Observe(answer gnn.Prediction, analytic float64) {
	s[0], s[1] = float32(min(answer.Disagreement*5, 3)), float32(min(math.Abs(math.Log(answer.Total/analytic)), 2))
	s[2] = float32(min(2*math.Abs(math.Log(answer.Total/answer.Direct)), 2))
}

// Scale is the size of an error in the logarithm: exp(Base + the weighted signals).
type Scale struct {
	Base    float64            `json:"base"`
	Weights map[string]float64 `json:"weights"`
}

func (s Scale) of(names []string, signals []float32) float64 {
	sum := s.Base
	for i, name := range names {
		sum += s.Weights[name] * float64(signals[i])
	}
	return math.Exp(sum)
}

// Range turns signals into the spread of a prediction's logarithm, and that into intervals.
type Range struct {
	Scale
	// Low and High are the ends of the 90% range, in spreads.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Pair is how far a speed-up's 10th percentile lies below it. What two variants share, such as a guessed count, cancels.
	Pair Scale `json:"pair"`
}

// fixedRange is a factor of three either way, for a model that has no timings to calibrate on.
var fixedRange = &Range{Low: -math.Log(3), High: math.Log(3), Pair: Scale{-0.85, map[string]float64{"other_device": 0.7}}}

// These powers are assumed: no timings show them.
const (
	// assumedTransfer stands in for About.Transfer.
	assumedTransfer = 1.5
	// reportedWidening is on top of that, for a CPU whose rates are guessed from what its system reports.
	reportedWidening = 1.2
	// dataSheetWidening is for a device that is known from nothing else.
	dataSheetWidening = 2.5
	// unknownWidening is for a toolchain that is not modelled.
	unknownWidening = 1.5
)

// widening is the power to which the calibrated range is raised for a case.
func (m *Model) widening(c *kernel.Case, basis string) float64 {
	power := 1.0
	switch {
	case basis == Analytic:
		return dataSheetWidening
	case basis == Transferred && c.Machine.Timed:
		power = cmp.Or(m.Transfer, assumedTransfer)
	case basis == Transferred && c.Machine.Reported:
		power = cmp.Or(m.Transfer, assumedTransfer) * reportedWidening
	case basis == Transferred:
		power = dataSheetWidening
	}
	if own := m.measured(c.Machine); own >= 0 {
		power *= cmp.Or(m.Measured[own].Widening, 1)
	}
	if t := c.Work.Toolchain; t.Unknown != "" || t.GCC && c.Work.UsesGPU() {
		power *= unknownWidening
	}
	return power
}

// Spread is the typical error in the logarithm, for some signals.
func (r *Range) Spread(s Signals) float64 { return r.of(SignalNames[:], s[:]) }

// PairNames names what PairSignals gives.
var PairNames = func() []string {
	names := []string{"other_device", "gain"}
	for _, name := range SignalNames {
		names = append(names, name, name+"_change")
	}
	return names
}()

// PairSignals describes a predicted speed-up of one variant over another.
func PairSignals(fast, slow Signals, speedup float64, otherDevice bool) []float32 {
	signals := append(make([]float32, 0, len(PairNames)), 0, float32(min(max(math.Log(speedup), 0), 3)/2))
	if otherDevice {
		signals[0] = 1
	}
	for i := range fast {
		signals = append(signals, fast[i], max(fast[i]-slow[i], slow[i]-fast[i]))
	}
	return signals
}

// Shortfall is the logarithm of a speed-up over its 10th percentile.
func (r *Range) Shortfall(pairSignals []float32) float64 { return r.Pair.of(PairNames, pairSignals) }

// RangeFor is a predictor's calibration, and how much less sure an estimate is than its rows were.
func (m *Model) RangeFor(predictor string, e Estimate) (r *Range, widening float64) {
	if predictor == Hybrid && e.Basis == Analytic {
		predictor = Analytic
	}
	if r := m.Ranges[predictor]; r != nil {
		return r, e.widening
	}
	return fixedRange, 1
}
