package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/diagnosis"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// cause is what changed, as far as it explains a difference in time.
type cause struct {
	text string
	// structural is set if it is more than the work in an iteration, and threads if it is how the loop is divided.
	structural, threads bool
}

// contrast is two states of some code, of which the change leads to the slower if worse is set.
type contrast struct {
	slow, fast timing
	worse      bool
}

func (c contrast) either(ifWorse, ifBetter string) string {
	if c.worse {
		return ifWorse
	}
	return ifBetter
}

func (r *reviewer) causeOf(slow, fast timing, worse bool) (cause, error) {
	c, ratio := contrast{slow, fast, worse}, slow.Seconds/fast.Seconds
	slowAlone, slowErr := r.time(slow.code, slow.sized, 1)
	fastAlone, err := r.time(fast.code, fast.sized, 1)
	// What is left of the ratio on one thread is due to the body.
	inBody := slowAlone.Seconds / fastAlone.Seconds
	var found cause
	var parts []string
	if text := c.directives(ratio/inBody >= leastNoted || slow.offloaded || fast.offloaded); text != "" {
		parts, found.threads = append(parts, text+c.waiting()), inBody < leastNoted
	}
	if inBody >= leastNoted || len(parts) == 0 {
		parts = append(parts, c.strides(), c.counts(min(ratio, inBody)))
	}
	parts = slices.DeleteFunc(parts, func(text string) bool { return text == "" })
	if len(parts) == 0 {
		parts = slices.DeleteFunc([]string{strings.TrimPrefix(c.waiting(), ", and "), c.vectors()}, func(text string) bool { return text == "" })
	}
	if found.structural = len(parts) > 0; !found.structural {
		parts = append(parts, c.work())
	}
	found.text = strings.Join(parts, ", and ")
	return found, cmp.Or(err, slowErr)
}

// placedDirective is one as it is written, with the callee that has it.
type placedDirective struct{ text, name, callee string }

func directivesOf(t timing, divided bool) (list []placedDirective) {
	for _, c := range t.sized.Program().Constructs {
		d := *c.Directive
		d.Clauses = slices.DeleteFunc(slices.Clone(d.Clauses), func(clause ast.Clause) bool {
			return slices.Contains([]string{"default", "shared", "private", "firstprivate"}, clause.Name)
		})
		placed := placedDirective{text: "`omp " + d.String() + "`", name: d.Name()}
		if c.Via != nil {
			placed.callee = c.Function.Name
		}
		// Locks and vectors show on one thread too.
		if (divided || !d.Forks() && !d.Shares()) && !slices.Contains(list, placed) {
			list = append(list, placed)
		}
	}
	return list
}

// directives words those that differ. Unless divided is set, how the loops are shared out made no difference.
func (c contrast) directives(divided bool) string {
	was, now := directivesOf(c.fast, divided), directivesOf(c.slow, divided)
	if !c.worse {
		was, now = now, was
	}
	without := func(list, others []placedDirective) []placedDirective {
		return slices.DeleteFunc(slices.Clone(list), func(d placedDirective) bool { return slices.Contains(others, d) })
	}
	where := func(preposition string, d placedDirective) string {
		if d.callee == "" {
			return ""
		}
		return " " + preposition + " `" + d.callee + "`"
	}
	switch removed, added := without(was, now), without(now, was); {
	case len(removed) > 0 && len(added) > 0:
		return added[0].text + " replaces " + removed[0].text + where("in", added[0])
	case len(removed) > 0:
		return removed[0].text + " is gone" + where("from", removed[0])
	case len(added) > 0 && (c.worse == (c.waiting() != "") || !c.worse):
		return added[0].text + " is new" + where("in", added[0])
	case len(added) > 0 && c.slow.iterations < leastNoted*c.fast.iterations:
		return added[0].text + " is new" + where("in", added[0])
	case divided && !slices.Equal(dividedDepths(c.slow), dividedDepths(c.fast)):
		return "another loop of the nest has the directive"
	}
	return ""
}

func dividedDepths(t timing) (depths []int) {
	for _, l := range t.priced.Work.Loops {
		if l.Sharing != nil && l.Sharing.Depth == l.Depth {
			depths = append(depths, l.Depth)
		}
	}
	return slices.Compact(depths)
}

// waiting gives what the directives now cost that they did not.
func (c contrast) waiting() string {
	earlier := diagnosis.OfDirectives(c.fast.priced)
	for _, found := range diagnosis.OfDirectives(c.slow.priced) {
		if c.worse && !slices.ContainsFunc(earlier, func(other diagnosis.Finding) bool { return other.Message == found.Message }) {
			return ", and " + found.Message
		}
	}
	return ""
}

// hot lists the loops with a fifth or more of the time, or else the one with most, hottest first.
func hot(t timing) (loops []*flow.Loop) {
	lines, most := t.priced.Bill.Lines, 0
	for i := range lines {
		if lines[i].Seconds() > lines[most].Seconds() {
			most = i
		}
	}
	for i, l := range t.sized.Program().Loops {
		if i == most || lines[i].Seconds() >= 0.2*t.priced.Bill.Seconds() {
			loops = append(loops, l)
		}
	}
	slices.SortStableFunc(loops, func(a, b *flow.Loop) int { return cmp.Compare(lines[b.Index].Seconds(), lines[a.Index].Seconds()) })
	return loops
}

// stridedAccess is how an innermost loop skips through an array.
type stridedAccess struct {
	verb, array, stride string
}

func isRandom(s cost.Stream) bool { return s.Indirect }

func stridedAccesses(t timing, loops []*flow.Loop) (list []stridedAccess) {
	algebra, program := &flow.Algebra{ExpandFrom: 1}, t.sized.Program()
	for _, access := range program.Accesses {
		if len(access.Loop.Children) > 0 || !slices.Contains(loops, access.Loop) {
			continue
		}
		s := stridedAccess{verb: map[bool]string{false: "read", true: "write"}[access.Store], array: access.Address.Label()}
		bytes, _ := access.Bytes.Constant()
		kind, step := program.StrideAlong(access, access.Loop, algebra)
		constant, _ := step.Constant()
		switch {
		case kind == flow.IndirectStride && slices.ContainsFunc(t.priced.Work.Loops[access.Loop.Index].Streams, isRandom):
			s.stride = "at scattered places"
		case kind == flow.SymbolicStride, max(constant, -constant) >= cost.LineBytes:
			s.stride = spell(program, step, max(bytes, 1))
		default:
			continue
		}
		list = append(list, s)
	}
	return list
}

// spell writes a step in elements, with the sizes' names.
func spell(program *flow.Program, step poly.Poly, bytes int64) string {
	var terms []string
	for _, term := range slices.Backward(step) {
		var factors []string
		if term.Coef != bytes || term.Mono.Degree() == 0 {
			factors = append(factors, sizes.Number(float64(term.Coef)/float64(bytes)))
		}
		for _, atom := range term.Mono[:term.Mono.Degree()] {
			factors = append(factors, program.Value(int32(atom)).Name)
		}
		if slices.Contains(factors, "") {
			return "with a long stride"
		}
		terms = append(terms, strings.Join(factors, "*"))
	}
	return "with stride " + strings.Join(terms, " + ")
}

func indicesOf(t timing) (names []string) {
	for _, l := range t.sized.Program().Loops[1:] {
		if target := l.Node.Step().Target(); target != nil && target.Var != nil {
			names = append(names, target.Var.Name)
		}
	}
	return names
}

func (c contrast) strides() string {
	others := stridedAccesses(c.fast, c.fast.sized.Program().Loops)
	var parts []string
	for _, s := range stridedAccesses(c.slow, hot(c.slow)) {
		text := fmt.Sprintf("%s `%s` %s", s.verb, s.array, s.stride)
		inBoth := slices.ContainsFunc(c.fast.priced.Work.Arrays, func(a cost.Array) bool { return a.Name == s.array })
		if inBoth && !slices.ContainsFunc(others, func(other stridedAccess) bool { return other.array == s.array && other.verb == s.verb }) &&
			!slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	subject := "the loops "
	if a, b := indicesOf(c.slow), indicesOf(c.fast); !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
		subject = "the swapped loops "
	}
	return subject + c.either("now ", "no longer ") + strings.Join(parts[:min(len(parts), 3)], " and ")
}

// counts words a change in the number of iterations, if that is much of a ratio of times.
func (c contrast) counts(ratio float64) string {
	more, fewer := c.slow.iterations, c.fast.iterations
	if more < fewer*max(math.Sqrt(ratio), leastNoted) {
		return ""
	}
	change := func(large, small string) string {
		return c.either("from "+small+" to "+large, "from "+large+" to "+small)
	}
	var parts []string
	for _, large := range c.slow.sized.Sizes() {
		for _, small := range c.fast.sized.Sizes() {
			if large.Name == small.Name && small.Value < large.Value && !stated(small) && !stated(large) {
				parts = append(
					parts,
					fmt.Sprintf("`%s` %s %s", large.Name, c.either("grows", "falls"), change(sizes.Number(large.Value), sizes.Number(small.Value))),
				)
			}
		}
	}
	if len(parts) > 0 {
		return strings.Join(parts, " and ")
	}
	return fmt.Sprintf("its iterations %s %s%s", c.either("grow", "fall"), change(report.Count(math.Round(more)), report.Count(math.Round(fewer))), c.busiest())
}

// busiest places the slower state's hottest loop, if that is the current one.
func (c contrast) busiest() string {
	l := hot(c.slow)[0]
	switch {
	case !c.worse || l.Depth == 0:
		return ""
	case l.Via != nil:
		return ", in `" + l.Function.Name + "`"
	}
	return fmt.Sprintf(", in the loop on line %d", l.Line())
}

func (c contrast) vectors() string {
	lanes := func(t timing) float64 { return t.priced.Bill.Lines[hot(t)[0].Index].Lanes }
	if lanes(c.slow) > 1 || lanes(c.fast) < 2 || c.newCalls() != "" {
		return ""
	}
	return c.either("it no longer runs on vectors", "it now runs on vectors") + c.busiest()
}

// newCalls names the library functions that only the slower state's hot loops call.
func (c contrast) newCalls() string {
	called := func(t timing, loops []*flow.Loop) (names []string) {
		for _, v := range t.sized.Program().Values() {
			if v.Op == flow.Math && v.Library.SetsErrno() && slices.Contains(loops, v.Loop) {
				names = append(names, "`"+v.Library.Name+"`")
			}
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	both := called(c.fast, hot(c.fast))
	return report.Some(slices.DeleteFunc(called(c.slow, hot(c.slow)), func(name string) bool { return slices.Contains(both, name) }), 3)
}

// work names the cost that differs most.
func (c contrast) work() string {
	growth := func(term predict.Term) float64 { return term.Seconds - c.fast.term(term.Name) }
	most := slices.MaxFunc(c.slow.Terms(), func(a, b predict.Term) int { return cmp.Compare(growth(a), growth(b)) })
	words := termWords[most.Name]
	if calls := c.newCalls(); calls != "" && most.Name == "library" {
		words += " (" + calls + ")"
	}
	return c.either("most of the added time is ", "most of the saving is in ") + words + c.busiest()
}

var termWords = map[string]string{
	"arithmetic": "arithmetic", "issue": "instructions", "division": "divisions and square roots", "latency": "waiting on dependent operations",
	"cache": "cache traffic", "memory": "memory traffic", "library": "calls to the maths library", "branches": "mispredicted branches",
	"contention": "atomics and shared cache lines", "launch": "starting threads or kernels", "scheduling": "handing out iterations",
	"reduction": "combining reductions", "transfer": "copies to and from the device", "allocation": "device allocations",
	"network": "traffic between chips", "imbalance": "threads waiting for one another",
}
