package kernel

import (
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

const (
	// rewrittenShare is how much of a GPU's peak rate an ordinary kernel reaches, and streamedShare how much of its bandwidth.
	rewrittenShare, streamedShare = 0.25, 0.8
	// A thread waits this many cycles for each instruction, and a division or maths call is this many instructions.
	issueCycles, slowInstructions = 6, 20
)

// Rewritten is the time of the code as GPU kernels that spread all of its independent loops, with the data there.
// It is a roofline: no timing has checked it.
func (z *Sized) Rewritten(m *cost.Machine) (seconds float64) {
	w, compiled := z.profiles[1]().Work, z.Work()
	for i := 1; i < len(w.Loops); i++ {
		l := &w.Loops[i]
		steps, width := w.Freedom(i)
		loads, stores := l.Accesses()
		instructions := 1 + loads + stores + l.Mix.Between(0, cost.Index) + slowInstructions*l.Mix.Between(cost.Divide, cost.Call)
		throughput := l.Iterations * instructions / (rewrittenShare * m.FP32 / 2)
		latency := l.Iterations / min(width, m.Cores*m.ThreadsPerCore) * instructions * issueCycles / m.Clock
		seconds += max(throughput, latency, steps*issueCycles/m.Clock)
		if l.Independence != cost.Ordered && allOrdered(w, l.Parent) {
			seconds += l.Entries * m.Launch
		}
	}
	_, double := compiled.Flops(func(*cost.Loop) bool { return true })
	return max(seconds, double/(rewrittenShare*m.FP64), max(compiled.Footprint(), compiled.Beyond(m.L3))/(streamedShare*m.Bandwidth))
}

func allOrdered(w *cost.Work, loop int) bool {
	for _, i := range w.Path(loop) {
		if w.Loops[i].Independence != cost.Ordered {
			return false
		}
	}
	return true
}
