// Package model is a trained network with all that is needed to use it: the
// names of its inputs, the devices that it has seen, and its calibrated ranges.
package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
)

// The predictors.
const (
	Analytic = "analytic"
	Graph    = "graph"
	Hybrid   = "hybrid"
)

// Predictors lists them.
var Predictors = []string{Analytic, Graph, Hybrid}

// The bases of a prediction, besides Analytic.
const (
	Measured    = "measured"
	Transferred = "transferred"
)

// About is the part of a model file that describes the network.
type About struct {
	Schema kernel.Schema `json:"schema"`
	// Measured lists the devices whose timings the network has seen. Each has a tag, after those of the classes.
	Measured  []MeasuredDevice `json:"measured"`
	TrainedOn []Dataset        `json:"trained_on"`
	// Blend is how far, in logarithms, the hybrid moves from the correcting head's total towards the direct head's.
	Blend float64 `json:"blend,omitempty"`
	// Ranges holds each predictor's calibration, once there are timings to calibrate on.
	Ranges map[string]*Range `json:"ranges"`
	// Transfer is how much wider they must be on a CPU that was only timed briefly, found by leaving devices out; 0 if it was not.
	Transfer float64 `json:"transfer,omitempty"`
	// Home is set if the model was fitted to one machine.
	Home *Home `json:"home,omitempty"`
}

// Home is the device and toolchain that a model answers for, unless it is told otherwise.
type Home struct {
	// Device is the text of a device file.
	Device string   `json:"device"`
	Flags  []string `json:"flags"`
}

// MeasuredDevice is a device with timings.
type MeasuredDevice struct {
	Name  string     `json:"name"`
	Class cost.Class `json:"class"`
	// Runs gives how much slower than the device's mean each sitting was.
	Runs map[string]float64 `json:"runs,omitempty"`
	// Widening scales the ranges of a device that was added after they were calibrated.
	Widening float64 `json:"widening,omitempty"`
}

// Dataset records one dataset that the network was trained on.
type Dataset struct {
	Name         string `json:"name"`
	Digest       string `json:"digest"`
	Files        int    `json:"files"`
	MeasuredRows int    `json:"measured_rows"`
	AnalyticRows int    `json:"analytic_rows"`
}

// Model is safe for concurrent use.
type Model struct {
	About
	Network *gnn.Network
	Encoder *kernel.Encoder
}

const maxFileBytes = 1 << 30

// Load reads a model file.
func Load(path string) (*Model, error) {
	data, err := files.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	m, err := Parse(data)
	return m, files.Describe(path, err)
}

// Parse reads a model file's bytes.
func Parse(data []byte) (*Model, error) {
	network, text, err := gnn.Unmarshal(data)
	if err != nil {
		return nil, err
	}
	var about About
	if err := json.Unmarshal(text, &about); err != nil {
		return nil, fmt.Errorf("the model's description is damaged: %w", err)
	}
	return New(about, network)
}

// New joins a network to its description.
func New(about About, network *gnn.Network) (*Model, error) {
	encoder, err := kernel.NewEncoder(about.Schema)
	if err != nil {
		return nil, err
	}
	if c, s := network.Config(), about.Schema; c.Features != len(s.Features) || c.Context != len(s.Context) || c.Tokens != len(s.Tokens)+1 ||
		c.Tags != len(cost.Classes)+len(about.Measured) {
		return nil, errors.New("the model's description does not match its network")
	}
	return &Model{about, network, encoder}, nil
}

// Marshal writes the model file's bytes.
func (m *Model) Marshal() ([]byte, error) {
	text, err := json.Marshal(m.About)
	if err != nil {
		return nil, err
	}
	return m.Network.Marshal(text)
}

// Warning says if the formulas have changed since the model was trained, or returns "".
func (m *Model) Warning() string {
	if m.Schema.FormulaVersion == cost.FormulaVersion && m.Schema.FeatureVersion == kernel.FeatureVersion {
		return ""
	}
	return "the model was trained with other formulas for its cost terms or features; it still works, but retraining will make it more accurate"
}

// DefaultPredictor is hybrid once the model has seen timings, and graph until then.
func (m *Model) DefaultPredictor() string {
	if len(m.Measured) > 0 && m.Network.Config().Members > 0 {
		return Hybrid
	}
	return Graph
}

func (m *Model) measured(machine *cost.Machine) int {
	return slices.IndexFunc(m.Measured, func(d MeasuredDevice) bool { return d.Name == machine.Chip() && d.Class == machine.Class })
}

// Basis says what a prediction for a device rests on.
func (m *Model) Basis(machine *cost.Machine) string {
	switch {
	case m.measured(machine) >= 0 && machine.Chips() == 1:
		return Measured
	case slices.ContainsFunc(m.Measured, func(d MeasuredDevice) bool { return d.Class == machine.Class }):
		return Transferred
	}
	return Analytic
}

// Tags lists a device's tags: its class's and, for a measured time, its own.
func (m *Model) Tags(machine *cost.Machine, measured bool) []int {
	tags := []int{slices.Index(cost.Classes[:], machine.Class)}
	if own := m.measured(machine); own >= 0 && measured {
		tags = append(tags, len(cost.Classes)+own)
	}
	return tags
}

// Estimate is a predictor's answer.
type Estimate struct {
	Seconds float64
	// Bill explains it; its total is close to Seconds but for the graph predictor, which has no terms of its own to show.
	Bill    *cost.Bill
	Basis   string
	Signals Signals
	// widening is how much less sure the estimate is than the calibration's rows were.
	widening float64
}

// TransferTrust is the share of its corrections that the network keeps on a device that it has not seen.
const TransferTrust = 0.6

// Estimate runs a predictor on a case.
func (m *Model) Estimate(c *kernel.Case, predictor string) (Estimate, error) {
	e := Estimate{Seconds: c.Bill.Seconds(), Bill: c.Bill, Basis: m.Basis(c.Machine), Signals: SignalsOf(c)}
	e.widening = m.widening(c, e.Basis)
	// Where nothing runs, the network could only invent differences.
	idle := len(c.Work.Loops) > 1 && !slices.ContainsFunc(c.Work.Loops[1:], func(l cost.Loop) bool { return l.Iterations > 0 })
	if idle || predictor == Analytic || predictor == Hybrid && (e.Basis == Analytic || m.Network.Config().Members == 0) {
		return e, nil
	}
	basic := c.Basic()
	in, err := m.Encoder.Encode(basic)
	if err != nil {
		return e, err
	}
	in.Tags = m.Tags(c.Machine, true)
	head := gnn.Direct
	if predictor == Hybrid {
		head = gnn.Correcting
	}
	answer, err := m.Network.Predict(in.Sample, head)
	if err != nil {
		return e, err
	}
	e.Signals.Observe(answer, basic.Bill.Seconds()-basic.Bill.Routines)
	if predictor == Graph {
		// The formulas say what more chips or a lower precision would change.
		e.Seconds = max(answer.Total*c.Bill.Seconds()/basic.Bill.Seconds(), c.Bill.Floor) + c.Bill.Routines
		return e, nil
	}
	trust := float32(1)
	if m.measured(c.Machine) < 0 {
		trust = TransferTrust
	}
	shift := float32(m.Blend * math.Log(answer.Direct/answer.Total))
	for i, factor := range answer.LogFactors {
		answer.LogFactors[i] = trust * (factor + shift)
	}
	e.Bill = m.Encoder.Scale(c.Bill, in, answer.LogFactors)
	e.Seconds = e.Bill.Seconds()
	if math.IsInf(e.Seconds, 0) {
		return e, errors.New("the time is too large to represent")
	}
	return e, nil
}
