package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
)

// OfDirectives names what the directives of a region cost, where that is much of its time.
func OfDirectives(c *kernel.Case) (findings []Finding) {
	matters := func(loop int, terms ...cost.Term) bool {
		seconds := 0.0
		for _, term := range terms {
			seconds += c.Bill.Lines[loop].Terms[term]
		}
		return seconds >= leastShare*c.Bill.Seconds()
	}
	for i := range c.Work.Loops {
		l := &c.Work.Loops[i]
		var found []Finding
		if matters(i, cost.Contention) || l.Serial > 0 && l.Sharing != nil && c.Bill.Lines[i].Seconds()*l.Serial >= leastShare*c.Bill.Seconds() {
			found = contention(c, l)
		}
		if matters(i, cost.Overhead, cost.Scheduling, cost.ReductionTerm) {
			found = append(found, starts(c, i)...)
		}
		if matters(i, cost.Copying, cost.Allocation) {
			found = append(found, copies(c, i)...)
		}
		if l.Innermost && c.Bill.Lines[i].Seconds() >= leastShare*c.Bill.Seconds() {
			found = append(found, idleness(c, i)...)
		}
		for _, finding := range found {
			if !slices.Contains(findings, finding) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

var turnWords = [...]string{
	cost.OwnAtomic:     "%s is updated atomically, though each thread has its own",
	cost.IntegerAtomic: "every thread updates %s atomically, so they take turns at one cache line",
	cost.RealAtomic:    "every thread updates %s atomically, so they take turns at one cache line, and retry when they clash",
	cost.Critical:      "the threads queue for the critical section%s",
	cost.InOrder:       "each thread waits for the earlier iterations to pass the ordered block%s",
	cost.LibraryLock:   "every call of %s takes one lock, so the threads take turns",
	cost.LibraryState:  "%s keeps one state for all threads, which they pass back and forth",
}

func contention(c *kernel.Case, l *cost.Loop) (findings []Finding) {
	for _, turn := range l.Turns {
		message := fmt.Sprintf(turnWords[turn.Kind], turn.Name)
		if strings.Contains(turn.Name, "rand") && turn.Kind >= cost.LibraryLock {
			message += ": rand_r and erand48 take a state for each thread"
		}
		findings = append(findings, Finding{Kind: Contention, Line: turn.Line, Message: message})
	}
	for i := range l.Streams {
		s, message := &l.Streams[i], ""
		switch name := c.Work.Arrays[s.Array].Name; {
		case s.Stores == 0 || len(l.Turns) > 0:
		case s.ThreadStride > 0 && s.ThreadStride < cost.LineBytes:
			message = fmt.Sprintf(
				"the threads' elements of %s are %s apart, so they share a cache line (false sharing): use a reduction, or pad them to 64 bytes",
				name,
				size(s.ThreadStride),
			)
		case s.Atomics > 0:
			message = fmt.Sprintf("each update of %s is atomic, which is slow even where threads do not meet", name)
		case l.Sharing != nil && l.Sharing.Chunk > 0 && l.Depth >= l.Sharing.Depth && s.Strides[l.Sharing.Depth]*l.Sharing.Chunk < 16*cost.LineBytes:
			message = fmt.Sprintf("chunks of %g iterations have threads write neighbouring parts of %s (false sharing)", l.Sharing.Chunk, name)
		}
		if message != "" {
			findings = append(findings, Finding{Kind: Contention, Line: max(s.Line, l.Line), Message: message})
		}
	}
	return findings
}

func starts(c *kernel.Case, loop int) (findings []Finding) {
	l := &c.Work.Loops[loop]
	for _, f := range c.Work.Forks {
		message, times := "", sizes.Number(f.Count)
		switch s := f.Sharing; {
		case f.Loop != loop || loop == 0:
		case s != nil && s.Schedule == cost.Dynamic && c.Bill.Lines[loop].Terms[cost.Scheduling] > c.Bill.Lines[loop].Terms[cost.Overhead] && s.Width > 64:
			message = fmt.Sprintf("handing out the iterations %g at a time costs more than a larger chunk would", max(s.Chunk, 1))
		case f.Offload && f.Count > 1:
			message = fmt.Sprintf("a kernel is launched %s times, for too little work each", times)
		case f.Declined:
			message = fmt.Sprintf("the if clause keeps the loop on one thread, but the runtime is still called %s times", times)
		case f.Starts && f.Count > 1:
			message = fmt.Sprintf("a team is started %s times, for %s each", times, iterations(l))
		case f.Starts && !f.Offload:
			message = "starting the threads costs much, for " + iterations(l)
		case f.Count > 1 && !f.NoWait:
			message = fmt.Sprintf("the threads wait for each other %s times, after %s each", times, iterations(l))
		}
		if message != "" {
			findings = append(findings, Finding{Kind: Overhead, Line: l.Line, Message: message})
		}
	}
	return findings
}

func iterations(l *cost.Loop) string {
	if l.Trips() < 1.5 {
		return "one iteration"
	}
	return sizes.Number(l.Trips()) + " iterations"
}

func copies(c *kernel.Case, loop int) []Finding {
	var most cost.Transfer
	for _, t := range c.Work.Transfers {
		if t.Loop == loop && t.Count > 1 && (t.To || t.From) && t.Bytes > most.Bytes {
			most = t
		}
	}
	if most.Bytes == 0 {
		return nil
	}
	message := fmt.Sprintf("its maps are inside a loop, so %s of %s is copied %s times", size(most.Bytes), most.Array, sizes.Number(most.Count))
	return []Finding{{Kind: Overhead, Line: c.Work.Loops[loop].Line, Message: message}}
}

// idleness finds directives that leave most of a device unused.
func idleness(c *kernel.Case, loop int) []Finding {
	l, message := &c.Work.Loops[loop], ""
	var teams, threads bool
	for s := l.Sharing; s != nil; s = s.Outer {
		teams, threads = teams || s.AcrossTeams, threads || s.AcrossThreads
	}
	sharesResults := slices.ContainsFunc(l.Streams, func(s cost.Stream) bool { return s.Stores > 0 && !c.Work.Arrays[s.Array].Local })
	switch onGPU := l.Offloaded && c.Machine.Class == cost.GPU; {
	case l.Redundant && sharesResults:
		message = "every thread runs all of the loop, since no for directive divides it"
	case onGPU && !teams && !threads:
		message = "one thread of the GPU runs the loop, since the target region has no teams distribute parallel for"
	case onGPU && !teams:
		message = "one multiprocessor of the GPU runs the loop, since the target region has no teams distribute"
	case onGPU && !threads:
		message = "one thread of each team runs the loop, since the target region has no parallel for"
	default:
		return nil
	}
	return []Finding{{Kind: Idle, Line: l.Line, Message: message}}
}
