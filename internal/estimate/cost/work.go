// Package cost is the language between the analysis and the device models: the
// work that code does at given sizes, a device's figures, and the bill of named
// terms that a model draws up from the two.
package cost

import (
	"slices"

	"github.com/loopcast/loopcast/internal/base/toolchain"
)

// Op is a kind of operation.
type Op uint8

// The kinds of operation. Those from Exp on are calls into a library.
const (
	Add Op = iota
	Multiply
	MultiplyAdd
	Compare // also minimum, maximum, sign and absolute value
	Extreme // fmin and fmax, which must handle NaN
	Round
	Convert
	Select
	Integer
	IntMultiply
	ConstDivide
	Index // arithmetic on loop indices, which compilers mostly fold into addresses
	Divide
	Sqrt
	IntDivide
	Exp
	Log
	Trig
	Pow
	Hyperbolic
	InverseTrig
	Root // cbrt and hypot
	Erf
	Remainder
	RoundCall
	Call // any other
	Ops
)

// OpNames names the operations in device files, features and output.
var OpNames = [Ops]string{
	"add", "multiply", "multiply_add", "compare", "extreme", "round", "convert", "select", "integer", "int_multiply",
	"const_divide", "index", "divide", "sqrt", "int_divide", "exp", "log", "trig", "pow", "hyperbolic", "inverse_trig",
	"root", "erf", "remainder", "round_call", "call",
}

var libraryOps = map[string]Op{
	"fabs": Compare, "copysign": Compare, "fmin": Extreme, "fmax": Extreme, "fma": MultiplyAdd, "sqrt": Sqrt,
	"floor": Round, "ceil": Round, "trunc": Round, "rint": Round, "nearbyint": Round, "round": Extreme,
	"lround": RoundCall, "llround": RoundCall, "lrint": RoundCall, "llrint": RoundCall, "ldexp": RoundCall,
	"frexp": RoundCall, "modf": RoundCall, "exp": Exp, "exp2": Exp, "log": Log, "log2": Log,
	"log10": Pow, "exp10": Pow, "pow": Pow, "sin": Trig, "cos": Trig, "sincos": Trig,
	"expm1": Hyperbolic, "log1p": Hyperbolic, "tanh": Hyperbolic, "sinh": Hyperbolic, "cosh": Hyperbolic,
	"tan": InverseTrig, "atan": InverseTrig, "atan2": InverseTrig, "asin": InverseTrig, "acos": InverseTrig,
	"cbrt": Root, "hypot": Root, "erf": Erf, "erfc": Erf, "fmod": Remainder, "remainder": Remainder,
}

// OpOf is the kind of a maths function, by its name without a suffix.
func OpOf(stem string) Op {
	if op, listed := libraryOps[stem]; listed {
		return op
	}
	return Erf
}

// Floating reports whether the operation works on reals.
func (o Op) Floating() bool { return o <= Convert || o == Divide || o == Sqrt || o >= Exp && o < Call }

// Mix counts operations by kind and width: [0] for up to 32 bits, [1] for more.
type Mix [Ops][2]float64

// Of counts the operations of some kinds, at both widths.
func (m *Mix) Of(ops ...Op) float64 {
	total := 0.0
	for _, op := range ops {
		total += m[op][0] + m[op][1]
	}
	return total
}

// Between counts the operations from first to last.
func (m *Mix) Between(first, last Op) float64 {
	total := 0.0
	for op := first; op <= last; op++ {
		total += m.Of(op)
	}
	return total
}

// Flops counts additions and multiplications of reals of one width.
func (m *Mix) Flops(width int) float64 {
	return m[Add][width] + m[Multiply][width] + 2*m[MultiplyAdd][width]
}

// Work is what one call of a function, or one run of a region, does.
type Work struct {
	// Loops lists parents first. Loops[0] is the code outside every loop.
	Loops     []Loop
	Arrays    []Array
	Forks     []Fork
	Transfers []Transfer
	Routines  []Routine
	Toolchain toolchain.Toolchain
}

// Footprint is the number of bytes touched.
func (w *Work) Footprint() float64 { return w.Loops[0].Span }

// Path lists the indices of the loops from depth 1 down to loop i.
func (w *Work) Path(i int) []int {
	path := make([]int, w.Loops[i].Depth)
	for ; i > 0; i = w.Loops[i].Parent {
		path[w.Loops[i].Depth-1] = i
	}
	return path
}

// Array is a block of memory that the work touches.
type Array struct {
	Name          string
	Bytes         float64
	Read, Written bool
	// Local arrays belong to one iteration, and live on the stack.
	Local bool
}

// Independence says how a loop's iterations depend on each other.
type Independence uint8

// The degrees of independence.
const (
	Ordered Independence = iota
	Reducing
	Independent
)

// Loop is a loop's own statements, without the loops in it.
type Loop struct {
	Parent, Depth, Line int
	Entries, Iterations float64 // in the whole call
	Innermost           bool
	// Estimated is set if the trips depend on data; Guessed, if nothing bounds or suggests them.
	Estimated, Guessed bool
	// Spread is the longest of 32 entries over their mean.
	Spread float64
	// Uneven is set if the trips change from one entry to the next.
	Uneven   bool
	Unrolled float64
	// Jammed marks a few iterations from the start of a block, which a compiler unrolls whole.
	Jammed bool
	// Independence is filled in only for devices that need it.
	Independence Independence

	// The rest is for one iteration, on average.
	Mix Mix
	// Nodes counts those of the syntax tree, for code that is not optimised.
	Nodes   float64
	Streams []Stream
	// Branches counts real jumps; Surprises, those that depend on data and go the less likely way.
	Branches, Surprises float64
	// DistinctSurprises counts those of the whole call, less the ones that an outer loop only repeats.
	DistinctSurprises float64
	// Choices and DistinctChoices are the same for tests that need no jump, though a compiler may still make one.
	Choices         [ChoiceKinds]float64
	DistinctChoices float64
	// Divergence is the work of an iteration that takes every path that 32 neighbours take, over the mean.
	Divergence float64
	// Chain is the latency that each iteration adds; Path, the latency through one iteration.
	Chain, Path Latency
	// ChainContinues is set if the chain runs on from one entry into the next.
	ChainContinues bool
	Obstacles      Obstacles
	// Product holds the indices of two streams whose product the loop accumulates.
	Product []int
	// Span is the number of bytes that one iteration touches, inner loops included.
	Span  float64
	Reuse []Reuse

	Offloaded bool
	Simd      bool
	// Sharing is how the loop, or one around it, is divided among threads; nil if it is not.
	Sharing *Sharing
	// Replicated is set if every thread of a team runs it. The counts are then those of one.
	// Redundant is set if nothing tells the threads apart there.
	Replicated, Redundant bool
	// Turns lists where an iteration waits for other threads, and Serial is the share of its work that it does meanwhile.
	Turns  []Turn
	Serial float64
}

// Choice is a kind of test that picks between values. Compilers turn each into a jump more readily than the last.
type Choice uint8

// The kinds of choice. A compound one has several tests, or picks several values.
const (
	IntegerChoice Choice = iota
	RealChoice
	CompoundChoice
	ChoiceKinds
)

// TurnKind is a reason why threads take turns.
type TurnKind uint8

// The kinds of turn. The atomics are those of scalar variables: streams count the rest.
const (
	OwnAtomic TurnKind = iota
	IntegerAtomic
	RealAtomic
	Critical
	InOrder
	LibraryLock
	LibraryState
)

// Turn is one such place. Name is that of its variable or function.
type Turn struct {
	Kind  TurnKind
	Count float64
	Name  string
	Line  int
}

// Trips is the mean number of iterations for each entry.
func (l *Loop) Trips() float64 {
	if l.Entries == 0 {
		return 0
	}
	return l.Iterations / l.Entries
}

// Latency is a chain of dependent operations, in nominal cycles.
type Latency struct{ Add, Multiply, Slow, Integer, Memory float64 }

// Total is the chain's length.
func (l Latency) Total() float64 { return l.Add + l.Multiply + l.Slow + l.Integer + l.Memory }

// Obstacles is a set of things that decide whether a loop runs on vectors.
type Obstacles uint32

// The obstacles.
const (
	EarlyExit Obstacles = 1 << iota
	Recurrence
	RealReduction
	IntReduction
	MemoryDependence
	Switch
	Atomics
	// MayAlias marks a loop whose pointers a compiler must check at run time; Uncheckable, one where it cannot.
	MayAlias
	Uncheckable
	// ClobbersBounds marks stores of a type that could change the loop's own bounds or pointers.
	ClobbersBounds
	MaskedStore
	MaskedLoad
	// MaskedNarrow marks conditional accesses to elements too narrow for masked instructions.
	MaskedNarrow
	// Reloads marks stores that may change a pointer or bound which the loop reads from memory.
	Reloads
	// NotASum marks a real total that is more than one addition in each iteration; RealExtreme, a least or greatest value.
	NotASum
	RealExtreme
	// MayTrap marks real arithmetic under a condition.
	MayTrap
	// WholeVectors marks a constant count that leaves no rest; NarrowArithmetic, work that fits the elements' own width.
	WholeVectors
	NarrowArithmetic
	// OnlyMoves marks a loop that a compiler replaces by memset or memcpy.
	OnlyMoves
	// Irregular marks an address that is no linear function of the index.
	Irregular
)

// ObstacleNames names the obstacles, lowest bit first.
var ObstacleNames = [...]string{"early_exit", "recurrence", "real_reduction", "int_reduction", "memory_dependence", "switch",
	"atomics", "may_alias", "uncheckable", "clobbers_bounds", "masked_store", "masked_load", "masked_narrow", "reloads", "not_a_sum", "real_extreme",
	"may_trap", "whole_vectors", "narrow_arithmetic", "only_moves", "irregular"}

// LineBytes is the unit in which caches hold memory.
const LineBytes = 64

// Stream is the accesses of one loop to one array that move together.
type Stream struct {
	Array         int
	Line          int     // of its first access; 0 if that is in a callee
	Bytes         float64 // of one access
	Loads, Stores float64
	Atomics       float64
	// Strides gives the bytes moved by an iteration of the loop at each depth.
	Strides []float64
	// ThreadStride is the distance between neighbouring threads' elements, if their numbers pick them.
	ThreadStride float64
	// Scattered has bit d set if the loop at depth d moves the stream unpredictably; Wobbly, if by a varying amount.
	Scattered, Wobbly uint64
	// Range is the size of the memory that the stream covers in the whole call.
	Range float64
	// Indirect is set if addresses come from memory, and Chased if each comes from the access before.
	Indirect, Chased bool
	// Offsets is the number of distinct addresses in one iteration.
	Offsets float64
	Real    bool
}

// Pattern is how a stream moves along one loop.
type Pattern uint8

// The patterns.
const (
	Fixed Pattern = iota
	Unit
	Near // within a cache line
	Far
	Random
	Patterns
)

// PatternNames names the patterns.
var PatternNames = [Patterns]string{"fixed", "unit", "near", "far", "random"}

// Along is the stream's pattern along the loop at a depth.
func (s *Stream) Along(depth int) Pattern {
	switch stride := s.Strides[depth]; {
	case s.Scattered>>depth&1 != 0:
		return Random
	case stride == 0:
		return Fixed
	case stride <= s.Bytes && s.Wobbly>>depth&1 == 0:
		return Unit
	case stride <= LineBytes:
		return Near
	}
	return Far
}

// Reuse is traffic that a cache saves if it can hold what is touched in between.
type Reuse struct {
	// Cold marks short pieces of a large block, which each call of a function takes from somewhere else.
	Cold           bool
	Bytes, Written float64 // in the whole call
	// Distance is the number of bytes touched between two uses. Threads divide all but Common among them.
	Distance, Common float64
	// Depth is that of the loop which carries the reuse; 0 for reuse between calls.
	Depth int
	// Pattern is Unit for traffic that hardware can prefetch, and otherwise Far or Random.
	Pattern Pattern
	// Replicated traffic is needed by every thread; Exchanged traffic was also written during the call.
	Replicated, Exchanged bool
	// Pages is the number of page changes that come with the traffic, and PageDistance the pages between two uses.
	Pages, PageDistance float64
}

// Schedule is how iterations are dealt to threads.
type Schedule uint8

// The schedules.
const (
	Static Schedule = iota
	Dynamic
	Guided
)

// Sharing is a directive that divides loops among threads.
type Sharing struct {
	// Depth is that of the first loop that it binds, and Collapse the number that it binds.
	Depth, Collapse int
	Entries         float64
	// Width is the number of iterations shared out at each entry.
	Width    float64
	Schedule Schedule
	Chunk    float64 // 0 for the default
	// Load is the work in each eighth of the iterations, over the mean.
	Load [8]float64
	// Threads, Teams and TeamSize are 0 unless a clause sets them.
	Threads, Teams, TeamSize float64
	// AcrossTeams and AcrossThreads say which levels of a GPU it uses.
	AcrossTeams, AcrossThreads bool
	// Outer is a sharing around this one, as "teams distribute" is around "parallel for".
	Outer *Sharing
}

// Last is the depth of the innermost loop that the directive binds.
func (s *Sharing) Last() int { return s.Depth + s.Collapse - 1 }

// Fork is a directive that starts threads, launches a kernel or shares a loop.
type Fork struct {
	Loop    int // the loop to whose bill it goes
	Count   float64
	Offload bool
	// Starts is false for a loop that is shared among threads which are already running.
	Starts bool
	// Declined is set if an if clause leaves the team with one thread, and NoWait if no barrier follows.
	Declined, NoWait bool
	Threads          float64
	Reductions       float64
	// ReducedBytes is the size of the arrays that each thread copies for reductions.
	ReducedBytes float64
	Arguments    float64
	Sharing      *Sharing
}

// Transfer is what one item of a map clause causes.
type Transfer struct {
	Array               string
	Loop                int
	Count, Bytes        float64
	To, From, Allocates bool
}

// UsesGPU reports whether the work launches anything on one, or copies anything to or from it.
func (w *Work) UsesGPU() bool {
	return len(w.Transfers) > 0 || slices.ContainsFunc(w.Forks, func(f Fork) bool { return f.Offload })
}
