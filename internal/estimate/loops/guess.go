package loops

import (
	"math"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
)

// guess is an estimate of a count that depends on data.
type guess struct {
	trips float64
	// basis says where it comes from, for the user.
	basis    string
	informed bool
}

var uninformed = guess{trips: DefaultTrips, basis: "default"}

const (
	// maxRowLength is the largest spare size that may be the entries in each row.
	maxRowLength = 4096
	// mostGuessedTrips limits the harm of misreading one.
	mostGuessedTrips = 1024
)

// spareSizes lists the given sizes that neither bounds nor subscripts use: they can only describe the data.
func (a *Analysis) spareSizes(b *Binding) (names []string) {
	for _, name := range b.Spare {
		if x := b.Given[name]; !a.Used[name] && x >= 2 && x == math.Floor(x) {
			names = append(names, name)
		}
	}
	return names
}

// guessTrips estimates a loop whose bounds are read from memory, given the
// number of rows that there are and a way to evaluate sizes.
func (a *Analysis) guessTrips(l *flow.Loop, b *Binding, rows float64, size func(*flow.Value) float64) guess {
	rows = max(math.Round(rows), 1)
	if a.blind[l] != nil {
		if entries, array := a.entriesCovered(l, size); entries > 0 {
			return guess{entries / rows, "from the length of " + array, true}
		}
	}
	// A spare size may be the number of entries in all, or in each row. The likelier reading wins.
	best, least := uninformed, math.Log(maxRowLength/DefaultTrips)
	for _, name := range a.spareSizes(b) {
		x := b.Given[name]
		consider := func(trips, bonus float64) {
			if doubt := math.Abs(math.Log(trips/DefaultTrips)) - bonus; doubt < least {
				best, least = guess{min(trips, mostGuessedTrips), "from " + name, true}, doubt
			}
		}
		if x > rows && math.Mod(x, rows) == 0 {
			consider(x/rows, 3)
		} else if x > 1.5*rows && x > maxRowLength/2 {
			consider(x/rows, 0)
		}
		// As many entries as rows is one in each, or else the size is the number of columns.
		if x != rows {
			consider(x, 0)
		}
	}
	if length, array := a.rowWalked(l, size); !best.informed && length >= 2 {
		return guess{0.75 * length, "from the rows of " + array, true}
	}
	return best
}

// entriesCovered is the length of an array of known size that a loop's index walks along.
func (a *Analysis) entriesCovered(l *flow.Loop, size func(*flow.Value) float64) (float64, string) {
	algebra := flow.Algebra{ExpandFrom: 1, Resolve: true}
	for _, access := range l.Accesses {
		for v := access.Address; v.Op == flow.Offset || v.Op == flow.Member; v = v.Args[0] {
			if v.Op == flow.Member || !algebra.Of(v.Args[1]).Mentions(a.blindStart(l, &algebra)) {
				continue
			}
			slope, _, _ := algebra.Of(v.Args[1]).Linear(l.Counter.Atom())
			step, constant := slope.Constant()
			if extent, known := a.Extent(v.Args[0]); constant && step > 0 && v.Dim != nil {
				return size(v.Dim) / float64(step), v.Label()
			} else if constant && step > 0 && known {
				return size(extent.Bytes) / max(size(v.Args[2]), 1) / float64(step), v.Label()
			}
		}
	}
	return 0, ""
}

// rowWalked is the length of the padded rows along which a loop's index walks, as in "list[i*width + k]".
func (a *Analysis) rowWalked(l *flow.Loop, size func(*flow.Value) float64) (float64, string) {
	algebra := flow.Algebra{ExpandFrom: 1, Resolve: true}
	for _, access := range l.Accesses {
		along, _, _ := algebra.Of(access.Address).Linear(l.Counter.Atom())
		if l.Depth < 2 || len(along) != 1 || along.Has(a.varying) {
			continue
		}
		across, _, _ := algebra.Of(access.Address).Linear(l.Parent().Counter.Atom())
		if length, rest := across.Divide(along); len(rest) == 0 && len(length) == 1 && !length.Has(a.varying) {
			product := float64(length[0].Coef)
			for _, atom := range length.Atoms() {
				product *= size(a.Value(int32(atom)))
			}
			return product, access.Address.Label()
		}
	}
	return 0, ""
}

// blindStart is the load at which a row's index starts.
func (a *Analysis) blindStart(l *flow.Loop, algebra *flow.Algebra) poly.Atom {
	for _, phi := range l.Phis {
		for _, atom := range algebra.Of(phi.Args[0]).Atoms() {
			if phi.Step != nil && a.Value(int32(atom)).Op == flow.Load {
				return atom
			}
		}
	}
	return a.blind[l].Atom()
}

// rowsOf multiplies the trips of the loops along which a blind loop's bounds change.
func (a *Analysis) rowsOf(l *flow.Loop, trips func(*flow.Loop) float64) float64 {
	algebra := flow.Algebra{ExpandFrom: 1}
	var moves uint64
	for _, limit := range l.Limits {
		for _, atom := range algebra.Of(limit.Gap).Atoms() {
			if load := a.Value(int32(atom)); load.Op == flow.Load {
				for _, inner := range algebra.Of(load.Args[0]).Atoms() {
					if a.varying(inner) {
						moves |= 1 << a.Value(int32(inner)).Level()
					}
				}
			}
		}
	}
	rows := 1.0
	for outer := l.Parent(); outer.Depth > 0; outer = outer.Parent() {
		if moves&outer.Bit() != 0 {
			rows *= trips(outer)
		}
	}
	return rows
}
