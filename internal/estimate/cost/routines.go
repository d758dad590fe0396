package cost

import (
	"cmp"

	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Routine is the calls of a library function whose time depends on its arguments.
type Routine struct {
	Loop  int
	Calls float64
	libc.Work
}

const (
	// tunedShare is how much of the peak rate a tuned BLAS reaches.
	tunedShare = 0.7
	// threadedFlops is the work from which such a library starts its threads.
	threadedFlops = 1e6
	// cachedBytesPerCycle is how fast one core streams what its own caches hold.
	cachedBytesPerCycle = 24
)

// RoutineSeconds is the time of some calls. Libraries run on the host.
func (m *Machine) RoutineSeconds(w *Work, r Routine, run Run) float64 {
	host := cmp.Or(m.Host, m)
	threads := min(cmp.Or(float64(run.Threads), host.Cores), host.Cores)
	callers, own := 1.0, 1.0
	if s := w.Loops[r.Loop].Sharing; s != nil {
		callers = min(cmp.Or(s.Threads, threads), threads, s.Width)
	} else if r.Flops > threadedFlops {
		own = threads
	}
	peak, bandwidth := host.FP32, min(own*host.CoreBandwidth, host.Bandwidth/callers)
	if r.Double {
		peak = host.FP64
	}
	if r.Bytes <= host.L2*own {
		bandwidth = own * cachedBytesPerCycle * host.Clock
	}
	each := r.Cycles/host.Clock + max(r.Flops/(tunedShare*peak*own/host.Cores), r.Bytes/bandwidth)
	return r.Calls * each / callers
}
