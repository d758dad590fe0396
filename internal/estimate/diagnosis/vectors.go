package diagnosis

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

var hindrances = map[cost.Hindrance]string{
	cost.HoldsLoops:    "it holds other loops",
	cost.VectoriserOff: "the build's flags leave the vectoriser off",
	cost.EndsEarly:     "it may end early",
	cost.HasSwitch:     "it has a switch",
	cost.HasAtomic:     "it has an atomic update",
	cost.MayOverlap:    "a compiler cannot tell that its pointers do not overlap",
	cost.Conditional:   "what it does under a condition cannot be done for every lane",
	cost.Collapsed:     "its index is worked out from that of a collapsed loop",
	cost.NeedsTests:    "GCC's -O2 vectorises only loops that need no test and leave no rest",
	cost.Strided:       "its vector form runs only if a stride is 1",
	cost.Scattered:     "its elements lie too far apart",
}

// WhyScalar says why the work's toolchain leaves a loop of a region off vectors, or returns "".
func WhyScalar(region *schedule.Region, written *flow.Loop, work *cost.Work, l *cost.Loop) string {
	switch hindrance := work.Vectorise(l).Hindrance; {
	case hindrance == cost.Carried || hindrance == cost.OrderedTotal:
		return carried(region, written)
	case hindrance == cost.MayOverlap && l.Obstacles&cost.Reloads != 0:
		return "its stores may change a pointer or bound that it reads from memory: copy that to a local variable"
	case hindrance == cost.HasCall:
		return called(region, written, work, l)
	default:
		return hindrances[hindrance]
	}
}

func called(region *schedule.Region, written *flow.Loop, work *cost.Work, l *cost.Loop) string {
	if at := slices.IndexFunc(written.Calls, func(call *flow.Call) bool { return call.Library != nil }); at >= 0 {
		return "it calls " + written.Calls[at].Library.Name
	}
	for id := written.Counter.ID; id < written.EndID; id++ {
		v := region.Value(id)
		switch {
		case v.Op != flow.Math || !cost.StaysScalar(cost.OpOf(v.Library.Stem), work.Toolchain):
		case v.Library.SetsErrno() && !work.Toolchain.NoErrno:
			return "it calls " + v.Library.Name + ", which may set errno"
		default:
			return "it calls " + v.Library.Name + ", which has no vector form under these flags"
		}
	}
	if l.Mix.Of(cost.IntDivide, cost.ConstDivide) > 0 {
		return "it divides integers"
	}
	return "it calls a function"
}

func carried(region *schedule.Region, l *flow.Loop) string {
	v := region.Verdict(l)
	if !v.Independent && len(v.Reasons) > 0 {
		return v.Reasons[0]
	}
	var totals []string
	for _, reduction := range v.Reductions {
		totals = append(totals, reduction.Var.Name)
	}
	for _, update := range v.Updates {
		totals = append(totals, update.Root.Label())
	}
	if len(totals) == 0 {
		return "each iteration waits for the last"
	}
	return "each step of the total in " + strings.Join(totals, " and ") + " waits for the last, and a compiler may not reorder them"
}
