package loops

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// width is the number of iterations that are sampled.
const width = 32

// lanes holds a value at each sampled iteration.
type lanes [width]int64

// weights holds a real number for each sampled iteration.
type weights [width]float64

func (w *weights) mean() float64 {
	total := 0.0
	for _, x := range w {
		total += x
	}
	return total / width
}

// positions[d] spreads the samples evenly along the loop at depth d, in an order of its own.
var positions = func() (table [8]weights) {
	random := rand.New(rand.NewPCG(1, 2))
	for d := range table {
		for lane, rank := range random.Perm(width) {
			// The jitter keeps the samples from sharing a remainder.
			table[d][lane] = (float64(rank) + 0.35 + 0.3*random.Float64()) / width
		}
	}
	return table
}()

func position(depth, lane int) float64 { return positions[depth%8][lane] }

// sampler evaluates a program at a few iterations. It makes up the arrays'
// contents: reals from 0.5 to 1.5, subscripts anywhere in their arrays, and
// other integers from 0 to 99.
type sampler struct {
	*Analysis
	binding *Binding
	root    *frame
	// inherited is the root's memo for values from before a part of a function.
	inherited map[*flow.Value]*lanes
	shifts    map[*flow.Loop]*frame
	loops     map[*flow.Loop]*sampledLoop
	odds      map[*flow.Value]*weights
	// rowLengths holds the step between the entries of each array of row offsets.
	rowLengths map[*flow.Value]guess
	ranges     map[*flow.Value]int64
	// assumed holds the inputs that got a default.
	assumed map[*flow.Value]bool
	// branches holds the counts that the whole run has for tests.
	branches map[*flow.Value]observedBranch
	// effort counts evaluations, so that simulations can be cut short.
	effort int
	// slabs holds the lanes, of which used are taken from the last.
	slabs []*slab
	used  int
}

type slab [64]lanes

var slabs = sync.Pool{New: func() any { return new(slab) }}

// release ends the sampler, and gives its memory to the next.
func (s *sampler) release() {
	for _, done := range s.slabs {
		slabs.Put(done)
	}
}

// frame evaluates values with one loop at other iterations than its parent has.
type frame struct {
	*sampler
	parent *frame
	loop   *flow.Loop
	// memo goes by value ID, less first.
	memo  []*lanes
	first int32
	runs  map[*flow.Loop]*run
	// nesting counts the simulations that the frame is within.
	nesting int
}

func (a *Analysis) newSampler(b *Binding) *sampler {
	s := &sampler{Analysis: a, binding: b, shifts: map[*flow.Loop]*frame{}, loops: map[*flow.Loop]*sampledLoop{},
		odds: map[*flow.Value]*weights{}, rowLengths: map[*flow.Value]guess{}, ranges: map[*flow.Value]int64{}, assumed: map[*flow.Value]bool{}}
	own := len(a.Values())
	s.root = &frame{sampler: s, memo: make([]*lanes, own), first: int32(a.Size() - own)}
	s.inherited = map[*flow.Value]*lanes{}
	if b.Run != nil {
		s.observeBranches()
	}
	return s
}

func (f *frame) child(l *flow.Loop) *frame {
	return &frame{sampler: f.sampler, parent: f, loop: l, memo: make([]*lanes, l.EndID-l.Counter.ID), first: l.Counter.ID, nesting: f.nesting}
}

func (f *frame) set(v *flow.Value, value *lanes) { f.memo[v.ID-f.first] = value }

func (f *frame) evaluateInherited(v *flow.Value) *lanes {
	if f.inherited[v] == nil {
		f.effort++
		f.inherited[v] = f.compute(v)
	}
	return f.inherited[v]
}

// newLanes returns lanes with any contents.
func (s *sampler) newLanes() *lanes {
	if len(s.slabs) == 0 || s.used == len(slab{}) {
		s.slabs, s.used = append(s.slabs, slabs.Get().(*slab)), 0
	}
	s.used++
	return &s.slabs[len(s.slabs)-1][s.used-1]
}

func (s *sampler) uniform(x int64) *lanes {
	out := s.newLanes()
	for i := range out {
		out[i] = x
	}
	return out
}

// shifted is the frame in which a loop is one iteration further on.
func (s *sampler) shifted(l *flow.Loop) *frame {
	if s.shifts[l] == nil {
		f, counter := s.root.child(l), s.newLanes()
		for i, k := range s.root.evaluate(l.Counter) {
			counter[i] = k + 1
		}
		f.set(l.Counter, counter)
		for _, phi := range l.Phis {
			if phi.Step == nil && s.steering[phi.ID] {
				f.set(phi, s.root.evaluate(phi.Args[1]))
			}
		}
		s.shifts[l] = f
	}
	return s.shifts[l]
}

// number is the mean of a value over the samples.
func (s *sampler) number(v *flow.Value) float64 {
	total := 0.0
	for _, x := range s.root.evaluate(v) {
		if v.Type.Class == flow.Real {
			total += real(x)
		} else {
			total += float64(x)
		}
	}
	return total / width
}

func (f *frame) evaluate(v *flow.Value) *lanes {
	for f.parent != nil && (!v.VariesIn(f.loop) || v.ID < f.first || v.ID >= f.loop.EndID) {
		f = f.parent
	}
	if v.ID < f.first {
		return f.evaluateInherited(v)
	}
	out := f.memo[v.ID-f.first]
	if out == nil {
		f.effort++
		out = f.compute(v)
		f.set(v, out)
	}
	return out
}

func (f *frame) compute(v *flow.Value) *lanes {
	if v.Varies == 0 && (v.Name != "" || f.binding.Held != nil) {
		if x, given := f.binding.given(v); given {
			return f.uniform(x)
		}
	}
	switch {
	case v.Op == flow.Const:
		return f.uniform(v.Bits)
	case IsLeaf(v):
		x, stated := f.binding.leaf(v)
		f.assumed[v] = !stated
		return f.uniform(x)
	case v.Op == flow.Object, v.Op == flow.Input && v.Type.Class == flow.Address:
		return f.uniform(rootAddress(v))
	case v.Op == flow.Counter:
		return f.counter(v.Loop)
	case v.Op == flow.Phi && v.Step != nil:
		return f.offset(f.evaluate(v.Args[0]), f.evaluate(v.Loop.Counter), f.evaluate(v.Step))
	case v.Op == flow.ExitValue && v.Closed != nil:
		return f.evaluate(v.Closed)
	case v.Op == flow.Phi || v.Op == flow.ExitValue || v.Op == flow.ExitCount || v.Op == flow.Escaped:
		return f.simulated(v)
	case v.Op == flow.Load:
		return f.load(v)
	case v.Op == flow.Input:
		out := f.newLanes()
		for i, k := range f.innermostCounter(v) {
			out[i] = sampleDatum(v.Type, scramble(int64(v.ID)<<40+k<<8+int64(i)), 100)
		}
		return out
	case v.Op == flow.Named || v.Op == flow.Unsure || v.AssumedLossless() && !v.Type.Unsigned && !v.Args[0].Type.Unsigned:
		return f.evaluate(v.Args[0])
	}
	return f.operate(v)
}

func (f *frame) innermostCounter(v *flow.Value) *lanes {
	if v.Loop.Counter == nil {
		return f.uniform(0)
	}
	return f.evaluate(v.Loop.Counter)
}

// counter keeps inner loops at the same iteration in every frame, so that differences between frames are strides.
func (f *frame) counter(l *flow.Loop) *lanes {
	if f.parent != nil {
		return f.parent.evaluate(l.Counter)
	}
	out := f.newLanes()
	for i, trips := range f.sampled(l).trips {
		out[i] = int64(position(l.Depth, i) * trips)
	}
	return out
}

func (f *frame) offset(base, index, stride *lanes) *lanes {
	out := f.newLanes()
	for i := range out {
		out[i] = base[i] + index[i]*stride[i]
	}
	return out
}

func (f *frame) operate(v *flow.Value) *lanes {
	var args [3]*lanes
	for i := range args {
		if i < len(v.Args) {
			args[i] = f.evaluate(v.Args[i])
		} else if i == 0 {
			return f.uniform(0)
		} else {
			args[i] = args[0]
		}
	}
	x, y, z := args[0], args[1], args[2]
	if v.Op == flow.Offset {
		return f.offset(x, y, z)
	} else if v.Varies == 0 && f.natures[v.ID] == 0 {
		return f.uniform(apply(v, x[0], y[0], z[0]))
	}
	out := f.newLanes()
	switch signed := v.Type.Class == flow.Integer && !v.Type.Unsigned; {
	case signed && v.Op == flow.Add:
		for i := range out {
			out[i] = x[i] + y[i]
		}
	case signed && v.Op == flow.Mul:
		for i := range out {
			out[i] = x[i] * y[i]
		}
	case v.Op == flow.Select:
		for i := range out {
			out[i] = z[i] ^ (y[i]^z[i])&-x[i]
		}
	case v.Op >= flow.Add && v.Op <= flow.Equal && v.Op != flow.Neg && v.Args[0].Type.Class == flow.Real:
		for i := range out {
			out[i] = flow.FoldReal(v.Op, x[i], y[i])
		}
	case v.Op >= flow.Add && v.Op != flow.Neg && v.Op != flow.Not:
		operand := v.Args[0].Type
		for i := range out {
			out[i], _ = flow.FoldInt(v.Op, operand, x[i], y[i])
		}
	default:
		for i := range out {
			out[i] = apply(v, x[i], y[i], z[i])
		}
	}
	return out
}

func scramble(x int64) uint64 {
	h := uint64(x) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

func sampleDatum(t flow.Type, noise uint64, limit int64) int64 {
	switch t.Class {
	case flow.Real:
		return flow.RealBits(0.5 + float64(noise>>11)/(1<<53))
	case flow.Truth:
		return int64(noise >> 63)
	}
	return int64(noise >> 1 % uint64(max(limit, 1)))
}

// rowSpacing keeps the rows of an array of pointers apart, as separate allocations are.
const rowSpacing = 1<<20 + 8

func (f *frame) load(v *flow.Value) *lanes {
	root, out := v.Args[0].Root(), f.newLanes()
	addresses, base := f.evaluate(v.Args[0]), f.evaluate(root)
	// The noise depends on the array's rank, not its ID, so that unrelated edits do not change it.
	salt := int64(f.census().arrayOf(root)) << 48
	rowLength, isOffsets := f.rowLengths[root]
	limit := f.rangeOf(root)
	least, most, stated := f.statedRange(root)

	for i, address := range addresses {
		offset := address - base[i]
		switch {
		case v.Type.Class == flow.Address:
			out[i] = rootAddress(v) + (address&(1<<44-1))*rowSpacing
		case isOffsets:
			out[i] = int64(float64(offset/int64(v.Type.Bytes)) * rowLength.trips)
		case stated && v.Type.Class == flow.Real:
			out[i] = flow.RealBits(least + (most-least)*(real(sampleDatum(v.Type, scramble(salt+offset), 0))-0.5))
		case stated:
			out[i] = int64(least) + sampleDatum(v.Type, scramble(salt+offset), int64(most-least)+1)
		default:
			out[i] = sampleDatum(v.Type, scramble(salt+offset+base[i]&(1<<44-1)), limit)
			if root.Op == flow.Object && root.Var != nil && root.Var.Fixed() {
				out[i] = tableValue(flow.InitialValue(root.Var, offset), v.Type, out[i])
			}
		}
	}
	return out
}

func tableValue(entry *ast.Node, t flow.Type, otherwise int64) int64 {
	if c, constant := ast.Constant(entry); constant {
		return numberBits(t, float64(c))
	} else if entry != nil && entry.Kind == ast.FloatLit {
		return numberBits(t, entry.Float)
	}
	return otherwise
}

// statedRange bounds an array's elements, if a comment does so in terms of sizes that are known.
func (s *sampler) statedRange(array *flow.Value) (least, most float64, stated bool) {
	extent, _ := s.Extent(array)
	if extent.Most == nil || s.restsOnDefault(extent.Most) {
		return 0, 0, false
	}
	return s.number(extent.Least), s.number(extent.Most), true
}

// rangeOf is one more than the largest integer that an array is taken to hold.
func (s *sampler) rangeOf(array *flow.Value) int64 {
	use := s.indices[array]
	if use == nil {
		return 100
	}
	if s.ranges[array] == 0 {
		s.ranges[array] = 100 // for an array that indexes itself
		s.ranges[array] = int64(max(s.subscriptRange(array, use), 1))
	}
	return s.ranges[array]
}

// subscriptRange guesses how far the subscripts in an array reach: across the
// indexed array if its size is declared, else up to a size that describes the data, else the largest size.
func (s *sampler) subscriptRange(array *flow.Value, use *flow.Access) float64 {
	for address := use.Address; address.Op == flow.Offset || address.Op == flow.Member; address = address.Args[0] {
		if address.Op != flow.Offset || s.natures[address.Args[1].ID]&fromSubscripts == 0 {
			continue
		}
		if address.Dim != nil {
			return s.number(address.Dim)
		}
		if extent, known := s.Extent(address.Args[0]); known {
			return s.number(extent.Bytes) / max(s.number(address.Args[2]), 1)
		}
	}
	if reach, found := s.observedReach(array); found {
		return reach
	}
	largest, spare := 0.0, 0.0
	for _, size := range s.Sizes {
		if size.Type.Class == flow.Integer {
			largest = max(largest, s.number(size))
		}
	}
	for _, name := range s.spareSizes(s.binding) {
		if x := s.binding.Given[name]; !s.countsEntries(name) {
			spare = max(spare, x)
		}
	}
	if spare > 0 {
		return spare
	}
	return math.Min(largest, math.Ldexp(1, 8*int(use.Value.Type.Bytes)+24))
}

// countsEntries reports whether a spare size was taken for a number of entries, and so is not an array's length.
func (s *sampler) countsEntries(name string) bool {
	for _, g := range s.rowLengths {
		if x := s.binding.Given[name]; g.basis == "from "+name || x == g.trips {
			return true
		}
	}
	return false
}
