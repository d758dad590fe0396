// Package dataflow models a loop nest that has been ported to a spatial chip:
// its body laid out as a pipeline, and copied across the fabric.
package dataflow

import (
	"math"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

func item(name string, term cost.Term) cost.Item { return cost.NewItem(cost.Dataflow, name, term, 1) }

var (
	start    = item("start", cost.Overhead)
	fill     = item("fill", cost.ChainTerm)
	pipeline = item("pipeline", cost.Arithmetic)
	sram     = item("sram", cost.Cache)
	routing  = item("routing", cost.Cache)
	hbm      = item("hbm", cost.MemoryTerm)
	ddr      = item("ddr", cost.MemoryTerm)
	streamed = item("streamed", cost.Copying)
)

// stages is the number of arithmetic units that each operation occupies.
var stages = [cost.Ops]float64{
	cost.Add: 1, cost.Multiply: 1, cost.MultiplyAdd: 1, cost.Compare: 1, cost.Extreme: 1, cost.Round: 1, cost.Convert: 1, cost.Select: 1,
	cost.Integer: 1, cost.IntMultiply: 2, cost.ConstDivide: 6, cost.Index: 0, cost.Divide: 8, cost.Sqrt: 8, cost.IntDivide: 32,
	cost.Exp: 12, cost.Log: 14, cost.Trig: 18, cost.Pow: 30, cost.Hyperbolic: 16, cost.InverseTrig: 24, cost.Root: 20, cost.Erf: 18,
	cost.Remainder: 16, cost.RoundCall: 2, cost.Call: 500,
}

// Model bills a port of the work, with its data already on the chip or in its memory.
func Model(m *cost.Machine, w *cost.Work, run cost.Run, bill *cost.Bill) {
	peak := m.FP32
	if run.Precision > 0 && run.Precision < 4 {
		peak = max(m.Matrix, m.FP32)
	}
	bill.Add(m, 0, start, m.Launch)
	bill.Compile = m.Compile * (1 + float64(len(w.Loops))/10)
	for i := range w.Loops {
		if w.Loops[i].Iterations > 0 {
			loop(m, w, i, peak, bill)
		}
	}
	single, _ := w.Flops(func(*cost.Loop) bool { return true })
	bill.Floor = max(single/peak, w.Footprint()/m.L3Bandwidth)
	if beyond := w.Footprint() - m.L3; beyond > 0 && m.Memory > 0 {
		bill.Floor = max(bill.Floor, beyond/m.Bandwidth)
	}
	if excess := w.Footprint() - m.L3 - m.Memory - m.Spill; excess > 0 {
		bill.Fit = cost.Streamed
		bill.Add(m, 0, streamed, max(excess, w.Beyond(m.L3+m.Memory+m.Spill)*excess/w.Footprint())/m.Link)
	}
}

func loop(m *cost.Machine, w *cost.Work, i int, peak float64, bill *cost.Bill) {
	l := &w.Loops[i]
	steps, width := w.Freedom(i)
	// Shapes are fixed when the chip is configured, so ragged loops are padded and both arms of a branch laid out.
	width *= w.Padding(i)
	units := 0.0
	for op := range cost.Ops {
		units += l.Mix.Of(op) * stages[op]
	}
	units = max(units*l.Divergence, 1)
	copies := min(width, max(peak/2/m.Clock*m.Efficiency/units, 1))
	bill.Lines[i].Active, bill.Lines[i].Lanes = copies*units, min(copies, m.VectorBytes/4)
	bill.Add(m, i, pipeline, steps*math.Ceil(width/copies)/m.Clock)

	// An ordered loop that is innermost starts an iteration as soon as its chain allows; one further out drains the pipeline.
	hops := math.Sqrt(min(m.Cores, width*units/(m.VectorBytes/4)))
	drains := steps
	if l.Independence == cost.Ordered && l.Depth > 0 {
		drains = steps / max(l.Trips(), 1)
		bill.Add(m, i, fill, steps*max(l.Chain.Total(), 1)/m.Clock)
	}
	if l.Independence != cost.Reducing {
		hops = min(hops, 4) // only a reduction crosses the whole fabric
	}
	bill.Add(m, i, fill, drains*(l.Path.Total()+units+2*hops)/m.Clock+drains*m.Latency)

	_, _, _, systolic := w.Contraction(i)
	for j := range l.Streams {
		s := &l.Streams[j]
		bytes := steps * width * (min(s.Loads, 1+s.Loads/4) + s.Stores) * s.Bytes
		switch {
		case s.Scattered != 0:
			// A scattered access crosses the fabric, whose cut is far narrower than the sum of its memories.
			bill.Add(m, i, routing, l.Iterations*(s.Loads+s.Stores)/(math.Sqrt(m.Cores)*m.Clock))
		case systolic:
			bill.Add(m, i, sram, bytes/16/m.L3Bandwidth)
		default:
			bill.Add(m, i, sram, bytes/m.L3Bandwidth)
		}
	}
	if m.Memory > 0 {
		bill.Add(m, i, hbm, w.Staged(i, m.L3, false)/m.Bandwidth)
	}
	if m.Spill > 0 {
		bill.Add(m, i, ddr, w.Staged(i, m.L3+m.Memory, false)/m.SpillBandwidth)
	}
}
