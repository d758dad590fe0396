package gnn

import "math"

// Label is something known of one part, which a head learns beside its totals so that the shared weights must represent it.
type Label struct {
	Part   int
	Flag   bool
	Amount float32
}

// labelLoss takes a part's first output for the flag's logit, and its second for the amount. It fills in their gradient.
func labelLoss(labels []Label, values, gradient []float32) (loss float64) {
	clear(gradient)
	share := 1 / float64(len(labels))
	for _, label := range labels {
		out, slopes := row(values, label.Part, outputs), row(gradient, label.Part, outputs)
		target := 0.0
		if label.Flag {
			target = 1
		}
		logit, miss := float64(out[0]), float64(out[1]-label.Amount)
		rounded := math.Hypot(miss, lossRounding)
		loss += share * (crossEntropy(logit, target) + rounded)
		slopes[0] += float32(share * (logistic(logit) - target))
		slopes[1] += float32(share * miss / rounded)
	}
	return loss
}

func crossEntropy(logit, target float64) float64 {
	return max(logit, 0) + math.Log1p(math.Exp(-math.Abs(logit))) - target*logit
}
