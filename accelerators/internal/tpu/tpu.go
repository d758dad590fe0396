// Package tpu models a loop nest that has been ported to a TPU: contractions on
// the matrix units, and everything else on the vector unit, with every branch
// computed and every ragged loop padded.
package tpu

import (
	"math"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

func item(name string, term cost.Term) cost.Item { return cost.NewItem(cost.TPU, name, term, 1) }

var (
	dispatch = item("dispatch", cost.Overhead)
	step     = item("step", cost.ChainTerm)
	matrix   = item("matrix", cost.Arithmetic)
	vector   = item("vector", cost.Issue)
	gather   = item("gather", cost.Cache)
	onChip   = item("vmem", cost.Cache)
	hbm      = item("hbm", cost.MemoryTerm)
	streamed = item("streamed", cost.Copying)
)

// slots is the number of vector instructions that each operation takes.
var slots = [cost.Ops]float64{
	cost.Add: 1, cost.Multiply: 1, cost.MultiplyAdd: 2, cost.Compare: 1, cost.Extreme: 1, cost.Round: 2, cost.Convert: 1, cost.Select: 1,
	cost.Integer: 1, cost.IntMultiply: 4, cost.ConstDivide: 12, cost.Index: 0.2, cost.Divide: 6, cost.Sqrt: 6, cost.IntDivide: 60,
	cost.Exp: 6, cost.Log: 6, cost.Trig: 40, cost.Pow: 20, cost.Hyperbolic: 8, cost.InverseTrig: 40, cost.Root: 20, cost.Erf: 20,
	cost.Remainder: 20, cost.RoundCall: 4, cost.Call: 1000,
}

const (
	// fp32Passes is the number of 16-bit passes that a matrix product takes for full single precision.
	fp32Passes = 6
	// stepCycles is the cost of one trip round a sequential loop on the scalar unit.
	stepCycles = 60
	// A gather fetches one element at a time; a scatter must also resolve collisions.
	gatherCycles, scatterCycles = 4, 12
)

// Model bills a port of the work, with its data already in the TPU's memory.
func Model(m *cost.Machine, w *cost.Work, run cost.Run, bill *cost.Bill) {
	passes := float64(fp32Passes)
	if run.Precision > 0 && run.Precision < 4 {
		passes = run.Precision / 2
	}
	bill.Add(m, 0, dispatch, m.Launch)
	bill.Compile = m.Compile * (1 + float64(len(w.Loops))/10)
	for i := range w.Loops {
		l := &w.Loops[i]
		if l.Iterations <= 0 {
			continue
		}
		steps, width := w.Freedom(i)
		bill.Lines[i].Active, bill.Lines[i].Lanes = width, min(width, m.VectorBytes/4)
		bill.Add(m, i, step, steps*(stepCycles+l.Chain.Total())/m.Clock)
		if rows, columns, depth, found := w.Contraction(i); found {
			contract(m, w, i, rows, columns, depth, passes, bill)
		} else {
			elementwise(m, w, i, steps, width, bill)
		}
	}
	single, _ := w.Flops(func(*cost.Loop) bool { return true })
	bill.Floor = max(single/max(m.Matrix/passes, m.FP32), w.Footprint()/m.Bandwidth)
	if excess := w.Footprint() - m.Memory; excess > 0 {
		bill.Fit = cost.Streamed
		bill.Add(m, 0, streamed, max(excess, w.Beyond(m.Memory)*excess/w.Footprint())/m.Link)
	}
}

func contract(m *cost.Machine, w *cost.Work, i int, rows, columns, depth, passes float64, bill *cost.Bill) {
	l := &w.Loops[i]
	pad := func(size, tile float64) float64 { return math.Ceil(size/tile) * tile }
	// The shorter side is held in the array, and the longer streams through it.
	padded := pad(max(rows, columns), 8) * pad(min(rows, columns), m.MatrixTile) * pad(depth, m.MatrixTile)
	products := l.Iterations / (rows * columns * depth) * w.Padding(i)
	bill.Add(m, i, matrix, products*2*padded*passes/m.Matrix/m.Efficiency)
	// Tiles as large as the on-chip memory allows are each read once for every tile of the other operand.
	element := l.Streams[l.Product[0]].Bytes
	tile := math.Sqrt(m.L3 / element / 4)
	elements := rows*depth*math.Ceil(columns/tile) + columns*depth*math.Ceil(rows/tile) + rows*columns
	bill.Add(m, i, hbm, products*elements*element/m.Bandwidth)
}

func elementwise(m *cost.Machine, w *cost.Work, i int, steps, width float64, bill *cost.Bill) {
	l, lanes := &w.Loops[i], m.VectorBytes/4
	// Work comes in whole registers, and only as many cores as have one are busy.
	registers := math.Ceil(width * w.Padding(i) / lanes)
	rounds := steps * math.Ceil(registers/m.Cores)
	perRound := lanes * m.Cores
	instructions := 0.0
	for op := range cost.Ops {
		instructions += l.Mix.Of(op) * slots[op]
	}
	bill.Add(m, i, vector, rounds*perRound*instructions*l.Divergence/m.FP32/m.Efficiency)
	for j := range l.Streams {
		s := &l.Streams[j]
		if s.Scattered != 0 {
			bill.Add(m, i, gather, l.Iterations*(s.Loads*gatherCycles+s.Stores*scatterCycles)/m.Cores/m.Clock)
		} else {
			bill.Add(m, i, onChip, rounds*perRound*(s.Loads+s.Stores)*s.Bytes/m.L3Bandwidth)
		}
	}
	// The compiler picks layouts, so a stride costs no more than its elements; every call starts from main memory.
	bill.Add(m, i, hbm, w.Staged(i, m.L3/2, true)/m.Bandwidth)
}
