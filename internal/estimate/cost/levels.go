package cost

// Traffic is what one level of memory gives, and its rate for the whole device.
type Traffic struct {
	Level       string
	Bytes, Rate float64
}

// The bytes that a CPU's core gets from its L2, and from the shared cache, in a cycle.
const (
	L2BytesPerCycle = 32
	L3BytesPerCycle = 16
)

// Limiting finds the level that takes longest over its part of some work, of which main memory gives fromMemory.
func (m *Machine) Limiting(w *Work, fromMemory float64) Traffic {
	slowest := Traffic{"memory", fromMemory, m.Bandwidth * m.Chips()}
	if m.Class != CPU {
		return slowest
	}
	cycles := m.Clock * m.Cores * m.Chips()
	for _, cache := range []Traffic{{"L3", w.Beyond(m.L2), L3BytesPerCycle * cycles}, {"L2", w.Beyond(m.L1), L2BytesPerCycle * cycles}} {
		if cache.Bytes/cache.Rate > slowest.Bytes/slowest.Rate {
			slowest = cache
		}
	}
	return slowest
}
