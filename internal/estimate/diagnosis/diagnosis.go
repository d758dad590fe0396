// Package diagnosis puts into words what the cost model found wrong with a region's hottest loops.
package diagnosis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

// The kinds of finding.
const (
	Stride = "stride"
	Scalar = "scalar"
	BLAS   = "blas"
	// The rest are about directives.
	Contention = "contention"
	Overhead   = "overhead"
	Idle       = "idle"
)

// Finding is one thing about one loop.
type Finding struct {
	Kind    string
	Line    int
	Message string
	// Seconds is what a tuned library would take.
	Seconds float64
}

// leastShare is how much of its region's time a loop must take to be spoken of.
const leastShare = 0.2

// Of diagnoses the innermost loops of a region's own text, priced on a CPU.
func Of(region *schedule.Region, c *kernel.Case) (findings []Finding) {
	for i := range c.Work.Loops {
		l := &c.Work.Loops[i]
		if !l.Innermost || l.Depth == 0 || l.Jammed || c.Bill.Lines[i].Seconds() < leastShare*c.Bill.Seconds() {
			continue
		}
		written := innermostAt(region, l.Line)
		if written == nil || len(l.Turns) > 0 {
			continue
		}
		findings = append(findings, strides(c, l)...)
		// Strides have findings of their own.
		if v := c.Work.Vectorise(l); v.InOrder {
			findings = append(findings, Finding{Kind: Scalar, Line: l.Line, Message: "the loop gains little from vectors, since " + carried(region, written)})
		} else if v.Hindrance != cost.Unhindered && v.Hindrance < cost.Scattered {
			why := WhyScalar(region, written, c.Work, l)
			findings = append(findings, Finding{Kind: Scalar, Line: l.Line, Message: "the loop does not run on vectors, since " + why})
		}
		findings = append(findings, routine(c, i)...)
	}
	return findings
}

// Remains reports whether a variant's hottest loop still has a fault of a finding's kind.
func Remains(found Finding, c *kernel.Case) bool {
	hottest := 0
	for i := range c.Work.Loops {
		if c.Work.Loops[i].Innermost && (hottest == 0 || c.Work.Loops[i].Iterations > c.Work.Loops[hottest].Iterations) {
			hottest = i
		}
	}
	l := &c.Work.Loops[hottest]
	if found.Kind == Stride {
		return !l.Jammed && len(strides(c, l)) > 0 && l.Trips() > largestTile
	}
	return !l.Jammed && (c.Bill.Lines[hottest].Lanes <= 1 || c.Work.Vectorise(l).InOrder) && l.Chain.Total() > 0
}

// largestTile is as many strided lines as a tile keeps in the nearest caches.
const largestTile = 128

func innermostAt(region *schedule.Region, line int) *flow.Loop {
	for _, top := range region.Loops {
		for l := range top.All() {
			if l.Via == nil && len(l.Children) == 0 && l.Line() == line {
				return l
			}
		}
	}
	return nil
}

// setBytes is the distance between addresses that share a set of a first-level cache.
const setBytes = 4096

func strides(c *kernel.Case, l *cost.Loop) (findings []Finding) {
	for i := range l.Streams {
		s := &l.Streams[i]
		if s.Along(l.Depth) != cost.Far || s.Bytes > cost.LineBytes/2 || c.Work.Arrays[s.Array].Local {
			continue
		}
		stride := s.Strides[l.Depth]
		message := fmt.Sprintf("%s is accessed with a stride of %s, so each access uses %g bytes of a %d-byte cache line",
			c.Work.Arrays[s.Array].Name, size(stride), s.Bytes, cost.LineBytes)
		sweep := l.Trips() * cost.LineBytes
		cache, capacity := overflowed(c.Machine, sweep)
		switch {
		case math.Mod(stride, setBytes) == 0 && l.Trips() > 8:
			message += "; since that is a multiple of 4 KiB, the lines crowd into a few cache sets"
		case cache != "":
			message += fmt.Sprintf("; the lines of one sweep come to %s, which overflows %s (%s)", size(sweep), cache, size(capacity))
		default:
			message += "; the lines of one sweep still fit in L1"
		}
		if finding := (Finding{Kind: Stride, Line: cmp.Or(s.Line, l.Line), Message: message}); !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	return findings
}

// overflowed names the largest cache that cannot hold some bytes.
func overflowed(m *cost.Machine, bytes float64) (name string, capacity float64) {
	for level, holds := range []float64{m.L1, m.L2, m.L3} {
		if holds > 0 && bytes > holds {
			name, capacity = fmt.Sprint("L", level+1), holds
		}
	}
	return name, capacity
}

func size(bytes float64) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%.0f bytes", bytes)
	case bytes < 1000<<10:
		return fmt.Sprintf("%.3g KiB", bytes/(1<<10))
	case bytes < 1000<<20:
		return fmt.Sprintf("%.3g MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.3g GiB", bytes/(1<<30))
}
