package cost

import (
	"math"
	"slices"
)

// Term is a named part of the time.
type Term uint8

// The terms. Those before Overlapping run at the same time as each other; the rest add up.
const (
	Arithmetic Term = iota
	Issue
	Division
	ChainTerm
	Cache
	MemoryTerm
	Library
	Branching
	Contention
	Overhead
	Scheduling
	ReductionTerm
	Copying
	Allocation
	Network
	Terms

	Overlapping = Library
)

// TermNames names the terms in output and in model files.
var TermNames = [Terms]string{"arithmetic", "issue", "division", "latency", "cache", "memory", "library", "branches", "contention",
	"launch", "scheduling", "reduction", "transfer", "allocation", "network"}

var termLimits = [Terms]string{"compute", "compute", "compute", "latency", "memory", "memory", "compute", "latency", "contention",
	"overhead", "overhead", "overhead", "transfer", "transfer", "network"}

// FormulaVersion changes whenever a term's formula does, so that a model trained on other formulas can say so.
const FormulaVersion = 2

// Item is one cost that a device file can tune.
type Item int

type itemInfo struct {
	class   Class
	name    string
	term    Term
	initial float64
}

// items is filled in as the models' packages are initialised, and only read afterwards.
var items []itemInfo

// NewItem declares an item, with the factor that it has where a device file gives none.
func NewItem(class Class, name string, term Term, factor float64) Item {
	items = append(items, itemInfo{class, name, term, factor})
	return Item(len(items) - 1)
}

// Items lists a class's items.
func Items(class Class) (list []Item) {
	for i, info := range items {
		if info.class == class {
			list = append(list, Item(i))
		}
	}
	return list
}

// DefaultTuning gives every item its initial factor.
func DefaultTuning() []float64 {
	tuning := make([]float64, len(items))
	for i, info := range items {
		tuning[i] = info.initial
	}
	return tuning
}

// Name is the item's key in a device file.
func (i Item) Name() string { return items[i].name }

// Term is the term to which the item adds.
func (i Item) Term() Term { return items[i].term }

// Line is one loop's part of a bill.
type Line struct {
	Terms [Terms]float64
	// Idle is the share of the loop's time that is due to threads having unequal work.
	Idle float64
	// Lanes is how many iterations run as one vector, and Active how many threads are at work.
	Lanes, Active float64
}

// Overlapped is the time that the overlapping terms take together: a norm of order three, since they hide one another almost fully.
func (l *Line) Overlapped() float64 {
	largest, sum := slices.Max(l.Terms[:Overlapping]), 0.0
	for _, seconds := range l.Terms[:Overlapping] {
		if largest > 0 {
			share := seconds / largest
			sum += share * share * share
		}
	}
	return largest * math.Cbrt(sum)
}

// Seconds combines a line's terms.
func (l *Line) Seconds() float64 {
	total := l.Overlapped()
	for _, seconds := range l.Terms[Overlapping:] {
		total += seconds
	}
	return total
}

// Charge is one item's nominal cost in one loop.
type Charge struct {
	Loop    int32
	Item    Item
	Seconds float64
}

// The ways in which data that is larger than a device's memory is handled.
const (
	Fits     = ""
	Split    = "split"
	Streamed = "streamed"
)

// Bill is the cost of some work on a device.
type Bill struct {
	// Lines has one for each of the work's loops.
	Lines []Line
	// Routines is the time in library calls, which no model corrects.
	Routines float64
	// Floor is the least time that the device's peak rates allow.
	Floor float64
	// Compile is paid once for each new shape, and is not part of the time.
	Compile float64
	Fit     string
	// Scale, where it is not 0, is what the toolchain multiplies an item's cost by.
	Scale []float64
	// Charges is kept only if Itemise is set.
	Itemise bool
	Charges []Charge
}

// Add charges a loop an item's nominal seconds, scaled by the machine's tuning.
func (b *Bill) Add(m *Machine, loop int, item Item, seconds float64) {
	if !(seconds > 0) {
		return
	}
	if b.Scale != nil && b.Scale[item] > 0 {
		seconds *= b.Scale[item]
	}
	b.Lines[loop].Terms[items[item].term] += seconds * m.Tuning[item]
	if b.Itemise {
		b.Charges = append(b.Charges, Charge{int32(loop), item, seconds})
	}
}

// Bill prices some work on a machine.
func (m *Machine) Bill(w *Work, run Run) *Bill { return m.bill(w, run, false) }

// ItemisedBill is Bill with its Charges.
func (m *Machine) ItemisedBill(w *Work, run Run) *Bill { return m.bill(w, run, true) }

func (m *Machine) bill(w *Work, run Run, itemise bool) *Bill {
	b := &Bill{Lines: make([]Line, len(w.Loops)), Itemise: itemise}
	m.Model(m, w, run, b)
	for _, r := range w.Routines {
		b.Routines += m.RoutineSeconds(w, r, run)
	}
	return b
}

// Seconds is the whole time.
func (b *Bill) Seconds() float64 {
	total := 0.0
	for i := range b.Lines {
		total += b.Lines[i].Seconds()
	}
	return max(total, b.Floor) + b.Routines
}

// Imbalance names the time that threads spend waiting for one another.
const Imbalance = "imbalance"

// Shares divides the time among the terms and, last, imbalance. The shares add up to 1.
func (b *Bill) Shares() (shares [Terms + 1]float64) {
	total := b.Routines
	shares[Library] = b.Routines
	for i := range b.Lines {
		line := &b.Lines[i]
		overlapped := line.Overlapped()
		for t, seconds := range line.Terms {
			if seconds > 0 && Term(t) < Overlapping {
				seconds *= (seconds / overlapped) * (seconds / overlapped)
			}
			if Term(t) <= Branching {
				shares[Terms] += seconds * line.Idle
				seconds *= 1 - line.Idle
			}
			shares[t] += seconds
		}
		total += line.Seconds()
	}
	for t := range shares {
		shares[t] /= max(total, math.SmallestNonzeroFloat64)
	}
	return shares
}

// Limit names the kind of cost to which the largest term belongs.
func Limit(shares [Terms + 1]float64) string {
	largest := slices.Index(shares[:], slices.Max(shares[:]))
	if largest < 0 || largest == int(Terms) {
		return Imbalance
	}
	return termLimits[largest]
}

// Joules estimates the energy of a run from the time and how much of the device the work keeps busy.
func (m *Machine) Joules(w *Work, b *Bill, seconds float64) float64 {
	// Waiting on memory or latency draws less than arithmetic does.
	const stalledDraw = 0.6
	watts, total := m.Idle*m.Chips(), b.Seconds()
	if m.Host != nil {
		watts += m.Host.Idle
	}
	for i := range b.Lines {
		line, on := &b.Lines[i], m
		if m.Class == GPU && !w.Loops[i].Offloaded {
			on = m.Host
		}
		busy := max(line.Terms[Arithmetic], line.Terms[Issue], line.Terms[Division], stalledDraw*slices.Max(line.Terms[:Overlapping])) + line.Terms[Library]
		used := min(line.Active/on.capacity(), 1)
		watts += (on.Power - on.Idle) * on.Chips() * used * min(busy*(1-line.Idle)/total, 1)
	}
	return watts * seconds
}

// capacity is the number of threads or lanes that keeps the whole device busy.
func (m *Machine) capacity() float64 {
	if m.Class == CPU {
		return m.Cores
	}
	return m.FP32 / m.Clock / 2
}
