package accelerators_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/lab/synth"
	"github.com/loopcast/loopcast/internal/testkit"
)

// rates lists the figures of which more is only faster, and delays those of which less is.
func rates(m *cost.Machine) map[string]*float64 {
	return map[string]*float64{"fp64": &m.FP64, "fp32": &m.FP32, "matrix": &m.Matrix, "cache bandwidth": &m.L3Bandwidth, "bandwidth": &m.Bandwidth,
		"core bandwidth": &m.CoreBandwidth, "spill bandwidth": &m.SpillBandwidth, "link": &m.Link, "pageable": &m.Pageable, "clock": &m.Clock,
		"fabric": &m.Fabric.Bandwidth, "network": &m.Fabric.Network, "efficiency": &m.Efficiency}
}

func delays(m *cost.Machine) map[string]*float64 {
	return map[string]*float64{
		"latency":        &m.Latency,
		"link latency":   &m.LinkLatency,
		"launch":         &m.Launch,
		"reduction":      &m.Reduction,
		"fabric latency": &m.Fabric.Latency,
	}
}

// randomMachine is a built-in device with its figures scattered, and sometimes several chips.
func randomMachine(t *testing.T, random *rand.Rand) *cost.Machine {
	name := accelerators.Names()[random.IntN(len(accelerators.Names()))]
	if random.IntN(4) == 0 {
		name += fmt.Sprint(":", 2<<random.IntN(6))
	}
	m := *machine(t, name)
	for _, figure := range []*float64{&m.Clock, &m.Bandwidth, &m.L3Bandwidth, &m.L3, &m.L2, &m.Latency, &m.Launch, &m.FP64, &m.Matrix, &m.Link} {
		*figure *= math.Exp(random.NormFloat64() / 2)
	}
	m.Pageable = min(m.Pageable, m.Link)
	return &m
}

// eachRandomCase prices variants of generated kernels, from tiny sizes to some past any device's memory.
func eachRandomCase(t *testing.T, visit func(name string, c *kernel.Case)) {
	random := rand.New(rand.NewPCG(1, 2))
	for index := range 72 {
		made := synth.Kernel(7, index)
		fn, err := testkit.Unit(t, made.Text).Named(made.Function)
		require.NoError(t, err)
		set := kernel.DrawSizes(fn, nil, machine(t, "xeon-16"), random, math.Pow(10, 11*random.Float64()-7), 1e13)
		for _, recipe := range kernel.StandardRecipes(random, true) {
			if applied, err := kernel.Apply(fn, recipe, true); err == nil {
				sized := kernel.Whole(applied.Function(fn), nil).At(unit.Given{Set: set}, 4)
				for range 3 {
					m := randomMachine(t, random)
					visit(fmt.Sprintf("%s %s %v on %s", made.Name, recipe, set, m.Name), sized.On(m, cost.Run{}))
				}
			}
		}
	}
}

func TestResultsAreFiniteAndPositive(t *testing.T) {
	eachRandomCase(t, func(name string, c *kernel.Case) {
		seconds := c.Bill.Seconds()
		watts := c.Machine.Joules(c.Work, c.Bill, seconds) / seconds
		assert.True(t, seconds > 0 && seconds < math.Inf(1), "%s: %g s", name, seconds)
		most := c.Machine.Power * c.Machine.Chips()
		if host := c.Machine.Host; host != nil {
			most += host.Power * c.Machine.Chips()
		}
		assert.True(t, watts >= c.Machine.Idle && watts <= most*1.0001, "%s: %g W", name, watts)
	})
}

func TestNothingBeatsThePeaks(t *testing.T) {
	eachRandomCase(t, func(name string, c *kernel.Case) {
		m := c.Machine
		single, double := c.Work.Flops(func(*cost.Loop) bool { return true })
		peak32, peak64, cached, bandwidth := m.FP32, m.FP64, m.L3+m.L2*m.Cores, m.Bandwidth
		switch host := m.Host; {
		case m.Class == cost.GPU:
			peak32, peak64, cached, bandwidth = peak32+host.FP32, peak64+host.FP64, cached+host.L3+host.L2*host.Cores, bandwidth+host.Bandwidth
		case m.Class.Ported():
			peak32, peak64 = max(m.FP32, m.Matrix), 1
		}
		chipSeconds := c.Bill.Seconds() * m.Chips() * 1.0001
		assert.GreaterOrEqual(t, chipSeconds, single/peak32+double/peak64, name)
		if beyond := c.Work.Footprint() - cached*m.Chips(); beyond > 0 && bandwidth > 0 {
			assert.GreaterOrEqual(t, chipSeconds, beyond/bandwidth, name)
		} else if m.Class.Ported() {
			assert.GreaterOrEqual(t, chipSeconds, c.Work.Footprint()/m.L3Bandwidth, name)
		}
	})
}

func TestAFasterDeviceIsNeverSlower(t *testing.T) {
	failed := map[string]bool{}
	eachRandomCase(t, func(name string, c *kernel.Case) {
		m := *c.Machine
		for factor, figures := range map[float64]map[string]*float64{1.7: rates(&m), 0.6: delays(&m)} {
			for key, figure := range figures {
				old := *figure
				*figure *= factor
				// Iterations are dealt out whole, which can cost a little.
				if kind := string(m.Class) + key; !failed[kind] {
					failed[kind] = !assert.LessOrEqual(t, m.Bill(c.Work, c.Run).Seconds(), c.Bill.Seconds()*1.0001, "%s, with a better %s", name, key)
				}
				*figure = old
			}
		}
	})
}
