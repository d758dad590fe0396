package cost

import "strings"

// Class is a kind of device.
type Class string

// The classes.
const (
	CPU      Class = "cpu"
	GPU      Class = "gpu"
	TPU      Class = "tpu"
	Dataflow Class = "dataflow"
)

// Classes lists them in the order in which output shows them.
var Classes = [...]Class{CPU, GPU, TPU, Dataflow}

// Ported reports whether the class runs no OpenMP, so that code must be rewritten for it.
func (c Class) Ported() bool { return c == TPU || c == Dataflow }

// Machine is a device's figures, in bytes, seconds, hertz and watts. docs/devices.md describes each.
type Machine struct {
	Name  string
	Class Class
	// Host runs what is not offloaded. It is nil for a CPU.
	Host *Machine
	// Flags is what a compiler needs, besides -fopenmp, to offload to the device.
	Flags string

	Cores, ThreadsPerCore, Clock, VectorBytes float64
	// FP64 and FP32 are peak rates on the vector units; Matrix is that of the matrix units, in 16 bits.
	FP64, FP32, Matrix, MatrixTile float64
	// L1 and L2 are for one core, and L3 for all. A GPU's shared L2, and the SRAM of the others, is L3.
	L1, L2, L3, L3Bandwidth float64
	Memory, Bandwidth       float64
	CoreBandwidth, Latency  float64
	// Spill is a slower tier behind Memory.
	Spill, SpillBandwidth float64
	// Link is the host link's peak, and Pageable what map clauses get from it.
	Link, Pageable, LinkLatency float64
	Unified                     bool
	// Launch is the cost of starting a parallel region or a kernel.
	Launch, Reduction, Compile float64
	// Efficiency is the share of the hardware's rate that the vendor's compiler reaches.
	Efficiency float64

	Fabric      Fabric
	Power, Idle float64
	// Shape is the number of chips along each axis; nil for one chip.
	Shape   []int
	Twisted bool

	// Timed is set for a CPU whose rates and delays were timed on the machine itself, and Reported for one that its system only described.
	Timed, Reported bool
	// Tuning scales each Item's nominal cost.
	Tuning []float64
	// Model draws up the bill for some work.
	Model func(m *Machine, w *Work, run Run, bill *Bill)
}

// Fabric is what joins several chips.
type Fabric struct {
	// Axes is 2 or 3 for a torus, and 0 for a switch.
	Axes               float64
	Bandwidth, Latency float64
	// Wrap is the length from which an axis closes into a ring.
	Wrap float64
	// Pod is the most chips that the fabric joins; Network, the rate for each chip between pods or nodes.
	Pod, Network float64
}

// Chips is the number of chips.
func (m *Machine) Chips() float64 {
	chips := 1
	for _, length := range m.Shape {
		chips *= length
	}
	return float64(chips)
}

// Chip is the name of one chip.
func (m *Machine) Chip() string {
	name, _, _ := strings.Cut(m.Name, ":")
	return name
}

// Threads is the number of threads that a parallel region gets by default.
func (m *Machine) Threads() int {
	if m.Host != nil {
		return m.Host.Threads()
	}
	return int(m.Cores)
}

// Run is how the work is run.
type Run struct {
	// Threads is the size of a parallel region on the CPU; 0 for all of its cores.
	Threads int
	// Precision is the size in bytes to which reals are cut; 0 leaves them as written.
	Precision float64
}
