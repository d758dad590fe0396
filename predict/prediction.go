package predict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/model"
)

// Prediction is an estimate of one run, with warm caches.
type Prediction struct {
	Seconds float64 `json:"seconds"`
	// Low and High bound the 90% range.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Joules comes from the device's power figures, and has never been checked against a meter.
	Joules float64 `json:"joules"`
	// Basis is "measured" if the model was trained on this device's timings,
	// "transferred" if on those of another of its class, and otherwise "analytic".
	Basis string `json:"basis"`
	// Limit is the kind of cost that dominates: "compute", "memory", "latency",
	// "transfer", "overhead", "imbalance", "contention" or "network".
	Limit string `json:"limit"`
	// Fit is "split" if the data needs the memory of several chips, and "streamed" if it does not fit at all.
	Fit string `json:"fit,omitempty"`
	// CompileSeconds is paid once for each new shape on a ported device, and is not part of Seconds.
	CompileSeconds float64 `json:"compile_seconds,omitempty"`

	device       string
	shares       [cost.Terms + 1]float64
	flops, bytes float64
	traffic      cost.Traffic
	signals      model.Signals
	widening     float64
	calibration  *model.Range
}

// Term is a named part of a predicted time.
type Term struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// Terms divides the time among the cost terms, largest first, leaving out those under a thousandth.
func (p Prediction) Terms() []Term {
	var terms []Term
	for i, name := range append(cost.TermNames[:], cost.Imbalance) {
		if p.shares[i] >= 0.001 {
			terms = append(terms, Term{name, p.shares[i] * p.Seconds})
		}
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return terms
}

// Work gives the floating-point additions and multiplications, and the estimated bytes that pass the last cache when it starts empty.
func (p Prediction) Work() (flops, bytes float64) { return p.flops, p.bytes }

// Traffic names the level of memory that takes longest to feed the code, with the estimated bytes that it gives and its rate.
func (p Prediction) Traffic() (level string, bytes, perSecond float64) {
	return p.traffic.Level, p.traffic.Bytes, p.traffic.Rate
}

// SpeedupOver compares two variants of the same code: the ratio of their times,
// and its 10th percentile, which allows for their errors being correlated.
func (p Prediction) SpeedupOver(other Prediction) (speedup, low float64) {
	speedup = other.Seconds / p.Seconds
	if p.calibration == nil {
		return speedup, 0
	}
	shortfall := p.calibration.Shortfall(model.PairSignals(p.signals, other.signals, speedup, p.device != other.device))
	return speedup, speedup * math.Exp(-shortfall*max(p.widening, other.widening))
}

var precisions = map[string]float64{"": 0, "fp64": 0, "fp32": 4, "bf16": 2, "fp16": 2, "int8": 1}

const maxThreads = 1 << 20

func newRun(threads int, precision string) (cost.Run, error) {
	bytes, known := precisions[precision]
	if !known {
		return cost.Run{}, fmt.Errorf("unknown precision %q: it must be fp32, bf16, fp16 or int8", precision)
	} else if threads < 0 || threads > maxThreads {
		return cost.Run{}, fmt.Errorf("threads must be from 1 to %d, not %d", maxThreads, threads)
	}
	return cost.Run{Threads: threads, Precision: bytes}, nil
}

// predict never finds that threads which must wait for a core are faster.
func (p *Predictor) predict(c *kernel.Case) (Prediction, error) {
	slowest, err := p.estimate(c)
	for _, uncrowded := range c.Uncrowded() {
		if other, failed := p.estimate(uncrowded); failed == nil && err == nil && other.Seconds > slowest.Seconds {
			slowest = other
		}
	}
	return slowest, err
}

func (p *Predictor) estimate(c *kernel.Case) (Prediction, error) {
	e, err := p.model().Estimate(c, p.Name())
	if err != nil {
		return Prediction{}, err
	}
	out := Prediction{
		Seconds:        e.Seconds,
		Basis:          e.Basis,
		Fit:            c.Bill.Fit,
		CompileSeconds: c.Bill.Compile,
		device:         c.Machine.Name,
		shares:         e.Bill.Shares(),
		signals:        e.Signals,
	}
	out.calibration, out.widening = p.model().RangeFor(p.Name(), e)
	spread := out.calibration.Spread(e.Signals) * out.widening
	out.Low, out.High = max(e.Seconds*math.Exp(out.calibration.Low*spread), c.Bill.Floor), e.Seconds*math.Exp(out.calibration.High*spread)
	out.Joules, out.Limit = c.Machine.Joules(c.Work, e.Bill, e.Seconds), cost.Limit(out.shares)
	single, double := c.Work.Flops(func(*cost.Loop) bool { return true })
	out.flops, out.bytes = single+double, max(c.Work.Footprint(), c.Work.Beyond(c.Machine.L3))
	out.traffic = c.Machine.Limiting(c.Work, out.bytes)
	if total := out.Seconds + out.High + out.Joules; !(out.Seconds > 0) || math.IsInf(total, 0) || math.IsNaN(total) {
		return Prediction{}, fmt.Errorf("the time on %s is too large to represent: check the sizes", c.Machine.Name)
	}
	return out, nil
}
