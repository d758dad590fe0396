package predict

import (
	"cmp"
	"maps"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/timeline"
)

// Run says where the time of a whole run goes, and what changing the program would gain.
type Run struct {
	Entry  string `json:"entry"`
	Device string `json:"device"`
	// Seconds is the time as written, and AdvisedSeconds that with the policy's choices applied.
	Seconds        float64 `json:"seconds"`
	AdvisedSeconds float64 `json:"advised_seconds"`
	// BestCPUSeconds takes the best option on Device for every region, whatever it needs.
	BestCPUSeconds float64 `json:"best_cpu_seconds"`
	// Profiled is set if the counts are from a real run. Guessed is set if a twentieth or more of the time rests on guesses.
	Profiled bool `json:"profiled"`
	Guessed  bool `json:"guessed"`
	// Rough is set if the program is too large, or too much driven by its data, for its source to give more than a hint.
	Rough bool `json:"rough"`
	// Functions is by falling SelfSeconds.
	Functions []Function `json:"functions"`
	// Unknowns lists the sizes that were guessed, those that matter most first.
	Unknowns []Unknown `json:"unknowns"`
	// Uncounted names the functions that are called but not found, whose time is left out.
	Uncounted []string `json:"uncounted"`
	Notes     []string `json:"notes"`
	Ports     []Port   `json:"ports"`
}

// Function is one function's part in a run.
type Function struct {
	Function string  `json:"function"`
	File     string  `json:"file"`
	Line     int     `json:"line"`
	Calls    float64 `json:"calls"`
	// Seconds includes its callees. SelfSeconds has only its own code and the library calls that it makes.
	Seconds     float64 `json:"seconds"`
	SelfSeconds float64 `json:"self_seconds"`
	Guessed     bool    `json:"guessed"`
	// Callees gives the time of the calls that it makes, by the callee's index in Functions.
	Callees map[int]float64 `json:"callees,omitempty"`
}

// Unknown is a size that comes from outside the program.
type Unknown struct {
	// Name is what to set. It is empty if the size has none.
	Name string `json:"name"`
	// File and Line say where it comes in.
	File  string  `json:"file"`
	Line  int     `json:"line"`
	Guess float64 `json:"guess"`
	// Share is how much of the run's time depends on it.
	Share float64 `json:"share"`
}

// leastGuessedShare is how much of a run must rest on a guess for that to matter.
const leastGuessedShare = 0.05

// longestPlausible is a day. A longer run is likelier to be guesses multiplied together.
const longestPlausible = 86400

// Run describes the program's run. It is nil unless the files have exactly one entry.
func (p Program) Run(policy Policy) *Run {
	if len(p) == 0 || p[0].timeline == nil {
		return nil
	}
	t := p[0].timeline
	run := &Run{Entry: t.Entry.Name, Device: p[0].baseline.Name, Seconds: t.Seconds, Profiled: t.Profiled, Notes: append([]string{}, t.Notes...)}
	run.AdvisedSeconds = timeWith(t, p.Choose(policy))
	onCPU := p.chooseFor(chooser{Policy: Policy{MinSpeedup: leastGain, ReorderFP: true}, withNeeds: true})
	run.BestCPUSeconds = timeWith(t, onCPU)
	run.describeFunctions(t)
	run.findUnknowns(t)
	run.Rough = run.Guessed && !run.Profiled && (t.Partial || run.Seconds > longestPlausible)
	run.Ports = []Port{}
	for _, m := range p[0].machines {
		if m.Host != nil {
			run.Ports = append(run.Ports, p.port(m, policy, onCPU, run))
		}
	}
	return run
}

// timeWith is a run's time after some choices. A loop that got faster leaves less for those in its callees to save.
func timeWith(t *timeline.Timeline, choices []Choice) float64 {
	seconds := t.Seconds
	for _, c := range choices {
		if c.Region.timeline != t {
			continue
		}
		saved := c.saved
		if c.Region.energy {
			saved = c.Region.weight() * (c.From.Seconds - c.Option.Seconds)
		}
		for _, outer := range choices {
			if share := outer.Region.callees[c.Region.fn.Symbol()]; share > 0 && !outer.Joint {
				saved *= 1 - share + share*outer.Option.Seconds/outer.From.Seconds
			}
		}
		seconds -= saved
	}
	return max(seconds, 1e-6*t.Seconds)
}

func guessesOf(t *timeline.Timeline, f *counts.Function) counts.Guesses {
	return f.Guesses | t.GuessesIn(f.Def)
}

func (run *Run) describeFunctions(t *timeline.Timeline) {
	order := slices.DeleteFunc(slices.Clone(t.Order), func(f *counts.Function) bool { return f.Library })
	self := map[*counts.Function]float64{}
	for _, f := range slices.Backward(t.Order) {
		time := t.Of(f.Function)
		self[f] = time.Self
		for i, s := range f.Sites {
			if s.Callee != nil && s.Callee.Library && time.Callees[i] > 0 {
				self[f] += time.Callees[i] * self[s.Callee] / t.Of(s.Callee.Function).Inclusive
			}
		}
	}
	slices.SortStableFunc(order, func(a, b *counts.Function) int { return cmp.Compare(self[b], self[a]) })
	index, uncounted, guessed := map[*counts.Function]int{}, map[string]float64{}, 0.0
	for i, f := range order {
		index[f] = i
	}
	for _, f := range order {
		time := t.Of(f.Function)
		out := Function{Function: f.Name, File: f.NameSpan.File(), Line: f.NameSpan.Line(), Calls: f.Calls, Callees: map[int]float64{}}
		out.Seconds, out.SelfSeconds, out.Guessed = time.Inclusive, self[f], guessesOf(t, f) != 0
		if out.Guessed {
			guessed += self[f]
		}
		for i, s := range f.Sites {
			if s.Callee == nil {
				uncounted[s.Node.Text] += s.Count
			} else if time.Callees[i] > 0 && !s.Callee.Library {
				out.Callees[index[s.Callee]] += time.Callees[i]
			}
		}
		run.Functions = append(run.Functions, out)
	}
	run.Guessed = guessed >= leastGuessedShare*t.Seconds
	run.Uncounted = append([]string{}, slices.Sorted(maps.Keys(uncounted))...)
	slices.SortStableFunc(run.Uncounted, func(a, b string) int { return cmp.Compare(uncounted[b], uncounted[a]) })
}

func (run *Run) findUnknowns(t *timeline.Timeline) {
	shares := make([]float64, len(t.Unknowns))
	for _, f := range t.Order {
		guesses := guessesOf(t, f)
		for i := range shares {
			shares[i] += float64(guesses>>i&1) * t.Of(f.Function).Self / t.Seconds
		}
	}
	run.Unknowns = []Unknown{}
	for i, u := range t.Unknowns {
		listed := slices.ContainsFunc(run.Unknowns, func(other Unknown) bool { return other.Name == u.Name && u.Name != "" })
		if shares[i] >= leastGuessedShare/5 && !listed && u.Span.Source != nil {
			run.Unknowns = append(run.Unknowns, Unknown{u.Name, u.Span.File(), u.Span.Line(), t.Guess, min(shares[i], 1)})
		}
	}
	slices.SortStableFunc(run.Unknowns, func(a, b Unknown) int { return cmp.Compare(b.Share, a.Share) })
}
