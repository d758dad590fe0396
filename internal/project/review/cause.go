package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// cause words what changed, as far as it explains a longer time.
func cause(before, after *region, was, now predict.Prediction) string {
	directives, grown := changedDirectives(before, after), grownSizes(before, after)
	// The first directives on a loop that has grown are likelier the cure than the cause.
	if grown != "" && len(directivesOf(before)) == 0 {
		directives = ""
	}
	causes := slices.DeleteFunc([]string{directives, worseStride(before, after), grown}, func(text string) bool { return text == "" })
	if len(causes) > 0 {
		return strings.Join(causes, ", and ")
	}
	growth := map[string]float64{}
	for _, term := range was.Terms() {
		growth[term.Name] = -term.Seconds
	}
	worst := slices.MaxFunc(now.Terms(), func(a, b predict.Term) int { return cmp.Compare(a.Seconds+growth[a.Name], b.Seconds+growth[b.Name]) })
	if count := func(n *region) int { return len(slices.Collect(n.Loops[0].All())) }; count(after) > count(before) {
		return "it now holds more loops, and most of the added time is " + termWords[worst.Name]
	}
	return "most of the added time is " + termWords[worst.Name]
}

var termWords = map[string]string{
	"arithmetic": "arithmetic", "issue": "instructions", "division": "divisions and square roots", "latency": "waiting on dependent operations",
	"cache": "cache traffic", "memory": "memory traffic", "library": "calls to the maths library", "branches": "mispredicted branches",
	"contention": "atomics and shared cache lines", "launch": "starting threads or kernels", "scheduling": "handing out iterations",
	"reduction": "combining reductions", "transfer": "copies to and from the device", "allocation": "device allocations",
	"network": "traffic between chips", "imbalance": "threads waiting for one another",
}

func directivesOf(n *region) (list []string) {
	for node := range (&ast.Node{Kids: n.Statements}).All() {
		if node.Kind == ast.Omp {
			list = append(list, "`omp "+node.Directive.String()+"`")
		}
	}
	return list
}

func changedDirectives(before, after *region) string {
	was, now := directivesOf(before), directivesOf(after)
	without := func(list, others []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(text string) bool { return slices.Contains(others, text) })
	}
	switch removed, added := without(was, now), without(now, was); {
	case len(removed) > 0 && len(added) > 0:
		return added[0] + " replaces " + removed[0]
	case len(removed) > 0:
		return removed[0] + " is gone"
	case len(added) > 0:
		return added[0] + " is new"
	}
	return ""
}

// sweep is how an innermost loop moves through an array.
type sweep struct {
	verb, array, stride string
}

// stridedSweeps lists the accesses of a region's innermost loops that skip through memory.
func stridedSweeps(n *region) (sweeps []sweep) {
	algebra := &flow.Algebra{ExpandFrom: 1}
	for _, access := range n.Loops[0].Accesses {
		if len(access.Loop.Children) > 0 {
			continue
		}
		s := sweep{verb: map[bool]string{false: "read", true: "write"}[access.Store], array: access.Address.Label()}
		bytes, _ := access.Bytes.Constant()
		switch kind, step := n.StrideAlong(access, access.Loop, algebra); kind {
		case flow.IndirectStride:
			s.stride = "at scattered places"
		case flow.ConstantStride, flow.SymbolicStride:
			s.stride = "with stride " + spell(n.Program, step, max(bytes, 1))
		default:
			continue
		}
		sweeps = append(sweeps, s)
	}
	return sweeps
}

// spell writes a step in elements, with the sizes' names.
func spell(program *flow.Program, step poly.Poly, bytes int64) string {
	var terms []string
	for _, term := range slices.Backward(step) {
		var factors []string
		if term.Coef != bytes || term.Mono.Degree() == 0 {
			factors = append(factors, sizes.Number(float64(term.Coef)/float64(bytes)))
		}
		for _, atom := range (poly.Poly{term}).Atoms() {
			factors = append(factors, slices.Repeat([]string{cmp.Or(program.Value(int32(atom)).Name, "?")}, powerOf(term.Mono, atom))...)
		}
		terms = append(terms, strings.Join(factors, "*"))
	}
	return strings.Join(terms, " + ")
}

func powerOf(m poly.Monomial, atom poly.Atom) (power int) {
	for _, factor := range m[:m.Degree()] {
		power += int(ast.Truth(factor == atom))
	}
	return power
}

func indicesOf(n *region) (names []string) {
	for l := range n.Loops[0].All() {
		if target := l.Node.Step().Target(); target != nil && target.Var != nil {
			names = append(names, target.Var.Name)
		}
	}
	return names
}

func worseStride(before, after *region) string {
	was := stridedSweeps(before)
	var parts []string
	for _, s := range stridedSweeps(after) {
		text := fmt.Sprintf("%s `%s` %s", s.verb, s.array, s.stride)
		if !slices.ContainsFunc(was, func(old sweep) bool { return old.array == s.array && old.verb == s.verb }) && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	subject := "the loops now "
	if a, b := indicesOf(before), indicesOf(after); !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
		subject = "the swapped loops now "
	}
	return subject + strings.Join(parts[:min(len(parts), 3)], " and ")
}

func grownSizes(before, after *region) string {
	var parts []string
	for _, now := range after.sized().Sizes() {
		for _, was := range before.sized().Sizes() {
			if was.Name == now.Name && was.Value < now.Value && !stated(was) && !stated(now) {
				parts = append(parts, fmt.Sprintf("`%s` grows from %s to %s", now.Name, sizes.Number(was.Value), sizes.Number(now.Value)))
			}
		}
	}
	// A macro's value is no size, but it shows in the counts.
	if was, now := iterations(before), iterations(after); len(parts) == 0 && now > 1.2*was &&
		!slices.ContainsFunc(slices.Concat(before.sized().Sizes(), after.sized().Sizes()), stated) {
		return fmt.Sprintf("its iterations grow from %s to %s", report.Count(was), report.Count(now))
	}
	return strings.Join(parts, " and ")
}

// stated reports whether a size is a guess or a comment's, which the two states share whatever their own values.
func stated(size unit.Size) bool {
	return size.Guessed() || size.Source == unit.FromComment
}

// iterations counts those of a region's busiest loop.
func iterations(n *region) (most float64) {
	for _, l := range n.sized().Work().Loops {
		most = max(most, l.Iterations)
	}
	return most
}
