package train

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

const (
	// labelWeight is how much a compiler's report counts beside a timing.
	labelWeight = 0.5
	// typicalInstructions centres the logarithms of the counts.
	typicalInstructions = 40
)

// labelsOf gives a compiler's reports to the parts that are their loops. A loop that loopcast unrolls has none.
func labelsOf(reports []dataset.LoopReport, work *cost.Work, partOf []int) (labels []gnn.Label) {
	for _, r := range reports {
		loop := slices.IndexFunc(work.Loops, func(l cost.Loop) bool { return l.Depth > 0 && l.Innermost && l.Line == r.Line })
		if loop >= 0 && partOf[loop] > 0 {
			amount := math.Log(float64(r.Instructions+1) / typicalInstructions)
			labels = append(labels, gnn.Label{Part: partOf[loop], Flag: r.Vectorised, Amount: float32(amount)})
		}
	}
	return labels
}

// labelTag is the one after those of the classes and devices. The network has it only while it is trained.
func (s *session) labelTag() int { return len(cost.Classes) + len(s.model.Measured) }

func (s *session) labelled(it item) gnn.Example {
	sample := *it.sample
	sample.Tags = []int{s.labelTag()}
	return gnn.Example{Sample: &sample, Labels: it.measured.labels, DirectWeight: labelWeight, CorrectingWeight: labelWeight * s.correctingWeight()}
}
