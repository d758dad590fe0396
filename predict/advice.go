package predict

import (
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/timeline"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/parser"
)

// AdviseOptions says what to rank. The zero value ranks every region on DefaultDevices by time.
type AdviseOptions struct {
	// Function, unless it is empty, is the only one looked at. Lines, unless it is nil, keeps only the regions that hold one of them.
	Function string
	Lines    []int
	Set      map[string]float64
	// Devices holds names or YAML files, or "all". The first CPU is the baseline.
	Devices   []string
	Threads   int
	Precision string
	// Objective is "time" or "energy".
	Objective string
	// Resident says that the arrays are on the GPU already, and offers the variants that copy nothing.
	Resident bool
	// Curves adds each region's time against its size.
	Curves bool
	// RunnersUp adds the restructurings that came close to the best, for a caller that will time them.
	RunnersUp bool
}

// Advice is the ranked options for each region of a file, those that matter most first.
type Advice struct {
	Regions []Region `json:"regions"`
	// Faults lists the provable errors in directives that are in no region.
	Faults []Fault `json:"faults,omitempty"`
	// Warnings lists what could not be read, and UnreadLoops the loops that were lost with it.
	Warnings    []parser.Warning `json:"warnings"`
	UnreadLoops []parser.Warning `json:"unread"`

	source *parsed
	// timeline is the run of a program with one entry.
	timeline *timeline.Timeline
	machines []*cost.Machine
	baseline *cost.Machine
	holdings holdings
}

// Region is an outermost loop with its directives, or neighbouring ones that are best fused, or offloaded under one data region.
type Region struct {
	File     string `json:"file"`
	Function string `json:"function"`
	// Line and Column are those of the first loop's keyword; EndLine is the region's last.
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	EndLine  int      `json:"end_line"`
	Baseline Baseline `json:"baseline"`
	// Share is the region's part, from 0 to 1, of the program's run, callees included. SelfShare leaves out those that have loops.
	// Runs is how often the run starts it. All are 0 without a run. Unreached is set if there is one, and it never gets here: such a region is not patched.
	Share     float64 `json:"share"`
	SelfShare float64 `json:"self_share"`
	Runs      float64 `json:"runs"`
	Unreached bool    `json:"unreached,omitempty"`
	// Guessed is set if a size or count behind the region's times or share is a guess.
	Guessed bool `json:"guessed"`
	// Options is best first, and includes leaving the code as it is written.
	Options  []Option    `json:"options"`
	Rejected []Rejection `json:"rejected"`
	// Assumptions lists the sizes, the estimated counts, and what the options' safety rests on.
	Assumptions []string `json:"assumptions"`
	// DefaultSizes names the sizes that nothing gave.
	DefaultSizes []string    `json:"default_sizes,omitempty"`
	BreakEven    []BreakEven `json:"break_even,omitempty"`
	// Faults lists provable errors in the directives that the region already has.
	Faults []Fault `json:"faults,omitempty"`
	// Diagnoses says what holds back its hottest loops.
	Diagnoses []Diagnosis `json:"diagnoses,omitempty"`
	// Ignored is set by a "loopcast: ignore" comment. Such a region is never changed.
	Ignored bool `json:"ignored,omitempty"`
	// Parts holds the regions that a merged one covers, each as it would be alone.
	Parts  []Region `json:"parts,omitempty"`
	Curves []Curve  `json:"curves,omitempty"`

	standing
	given unit.Given
	// footprint is the bytes that one run of the region touches.
	footprint float64
	// rewrites holds, for a port's plan, the region as kernels written anew for each GPU.
	rewrites  []Option
	offloaded bool
	energy    bool
}

// Baseline is the code as written, on the first CPU.
type Baseline struct {
	Device string `json:"device"`
	Prediction
}

// Option is one variant on one device.
type Option struct {
	Device  string `json:"device"`
	Class   string `json:"class"`
	Variant string `json:"variant"`
	Prediction
	// Speedup is over the baseline, and SpeedupLow its 10th percentile.
	Speedup    float64 `json:"speedup"`
	SpeedupLow float64 `json:"speedup_low"`
	// OverCPU, for a port, is its gain over the best option on the baseline, once its copies and its compile time are paid.
	OverCPU float64 `json:"over_cpu,omitempty"`
	// Mend says in words what becomes of the directives that the region has, if it stays on the same kind of device.
	Mend string `json:"mend,omitempty"`
	// Loops lists the lines of the loops that get a directive.
	Loops []int `json:"loops,omitempty"`
	// Edits is empty while the option has Needs.
	Edits []Edit `json:"edits"`
	// Flags is what a compiler needs to build the edits. Compiler names it, unless both GCC and Clang take them.
	Flags    string `json:"flags,omitempty"`
	Compiler string `json:"compiler,omitempty"`
	// Guards lists what the edits check at run time, and Assumptions what they take the user's word for.
	Guards      []string `json:"guards,omitempty"`
	Assumptions []string `json:"assumptions,omitempty"`
	// Compounds is set if the option reorders a floating-point total that feeds back into itself, so that rounding errors may grow.
	Compounds bool `json:"compounds,omitempty"`
	// Port is set for a device that runs no OpenMP.
	Port bool `json:"port,omitempty"`
	// Needs says what must be true or done before the option can be a patch, or what porting takes.
	Needs []string `json:"needs,omitempty"`
	// Measured is for a caller that has timed the option. Once the code as written has such a time too, choices among the baseline's options go by those alone.
	Measured float64 `json:"-"`

	applied emit.Applied
	// threaded is set if the edits start threads or offload.
	threaded, offloads, fuses bool
	machine                   *cost.Machine
	// onHost is the part of Seconds that an offloaded region still spends on the host.
	onHost float64
}

// Edit replaces the bytes from Start up to End of the original file.
type Edit struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Rejection is a variant that would not be safe, or does not apply.
type Rejection struct {
	Variant string `json:"variant"`
	Reason  string `json:"reason"`
}

// BreakEven is the size from which a kind of change pays. Other sizes grow in proportion.
type BreakEven struct {
	// Change is "threading" or "offload".
	Change  string  `json:"change"`
	Device  string  `json:"device"`
	Variant string  `json:"variant"`
	Size    string  `json:"size"`
	Value   float64 `json:"value"`
}

// Curve is one option's time at several values of a size, with the others in proportion.
type Curve struct {
	Device  string    `json:"device"`
	Variant string    `json:"variant"`
	Size    string    `json:"size"`
	Values  []float64 `json:"values"`
	Seconds []float64 `json:"seconds"`
}

const portVariant = "port"

// score is what the objective minimises.
func (r *Region) score(p Prediction) float64 {
	if r.energy {
		return p.Joules
	}
	return p.Seconds
}

// Best is the first option that is not a port. It may have Needs.
func (r *Region) Best() Option {
	for _, o := range r.Options {
		if !o.Port {
			return o
		}
	}
	return Option{}
}
