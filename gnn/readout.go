package gnn

import (
	"math"
)

// maxLogFactor bounds what one output can do to a term.
const maxLogFactor = 12

func logFactor(outputs []float32, term int) float32 {
	return min(max(outputs[term]+outputs[Terms], -maxLogFactor), maxLogFactor)
}

// combine adds up the parts' scaled terms. If gradient is not nil, it gets the total's derivative by each output.
func combine(terms, factors []float32, overlapping int, gradient []float32) float64 {
	total := 0.0
	for part := range len(terms) / Terms {
		var scaled [Terms]float64
		cubes := 0.0
		for t, term := range row(terms, part, Terms) {
			if term > 0 {
				scaled[t] = float64(term) * math.Exp(float64(logFactor(row(factors, part, outputs), t)))
			}
			if t < overlapping {
				cubes += scaled[t] * scaled[t] * scaled[t]
			}
		}
		norm, sum := math.Cbrt(cubes), 0.0
		for t, x := range scaled {
			if t < overlapping && x > 0 {
				x = x * x * x / (norm * norm)
			}
			if sum += x; gradient != nil {
				gradient[part*outputs+t] = float32(x)
			}
		}
		if total += sum; gradient != nil {
			gradient[part*outputs+Terms] = float32(sum)
		}
	}
	return total
}

// readout is the heads and their loss.
type readout struct {
	*pass
	heads []*head
	loss  [1]float32
	// gradients holds each head's loss by its outputs.
	gradients      [][]float32
	pooledGradient []float32
	logs, slopes   []float64
	// fitted holds each example's log total: from the members' mean, if it has a weight there, or else the direct head.
	fitted []float64
}

// The loss is like the absolute error in logarithms, rounded off near zero. A
// pair's order is a classification, with a soft target since close times are noise.
const (
	lossRounding   = 0.1
	predictedScale = 5
	measuredScale  = 15
)

func (r *readout) forward(pooled []float32) []float32 {
	r.fitted = append(r.fitted[:0], make([]float64, len(r.examples))...)
	if r.gradients == nil {
		r.gradients = make([][]float32, len(r.heads))
	}
	total := 0.0
	for i, h := range r.heads {
		factors := h.forward(pooled, r.examples)
		total += r.score(h, factors, resize(&r.gradients[i], len(factors)))
	}
	r.loss[0] = float32(total)
	return r.loss[:]
}

// score returns a head's loss, and fills in its gradient.
func (r *readout) score(h *head, factors, gradient []float32) (loss float64) {
	r.logs, r.slopes = r.logs[:0], r.slopes[:0]
	outputsOf := func(buffer []float32, c int) []float32 {
		return buffer[h.firstRow[c]*outputs : h.firstRow[c+1]*outputs]
	}
	scale := 1.0
	if !h.direct {
		scale /= float64(r.config.Members)
	}
	for c, i := range h.chosen {
		e, terms := r.examples[i], r.examples[i].Reference
		if h.direct {
			terms = e.Nominal
		}
		if len(e.Labels) > 0 {
			loss += e.weight(h.direct) * labelLoss(e.Labels, outputsOf(factors, c), outputsOf(gradient, c))
			r.logs, r.slopes = append(r.logs, 0), append(r.slopes, e.weight(h.direct))
			continue
		}
		predicted := math.Log(combine(terms, outputsOf(factors, c), r.config.Overlapping, outputsOf(gradient, c)))
		miss := predicted - e.LogTotal
		rounded := math.Hypot(miss, lossRounding)
		loss += e.weight(h.direct) * rounded
		r.logs, r.slopes = append(r.logs, predicted), append(r.slopes, e.weight(h.direct)*miss/rounded)
		if !h.direct || e.weight(false) == 0 {
			r.fitted[i] += predicted * scale
		}
	}
	for start, end := 0, 0; start < len(h.chosen); start = end {
		for end = start + 1; end < len(h.chosen) && r.examples[h.chosen[end]].Group == r.examples[h.chosen[start]].Group; {
			end++
		}
		loss += r.rank(h, start, end)
	}
	for c := range h.chosen {
		slope := float32(scale * r.slopes[c] / math.Exp(r.logs[c]))
		for j := range outputsOf(gradient, c) {
			outputsOf(gradient, c)[j] *= slope
		}
	}
	return loss * scale
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// rank is the loss for the order of one group's examples.
func (r *readout) rank(h *head, start, end int) (loss float64) {
	first := r.examples[h.chosen[start]]
	if first.Group == 0 || end-start < 2 {
		return 0
	}
	weight := first.weight(h.direct) * r.settings.Ranking * 2 / float64(end-start-1)
	for a := start; a < end; a++ {
		for b := a + 1; b < end; b++ {
			logit := predictedScale * (r.logs[a] - r.logs[b])
			target := logistic(measuredScale * (r.examples[h.chosen[a]].LogTotal - r.examples[h.chosen[b]].LogTotal))
			loss += weight * crossEntropy(logit, target)
			slope := weight * predictedScale * (logistic(logit) - target)
			r.slopes[a], r.slopes[b] = r.slopes[a]+slope, r.slopes[b]-slope
		}
	}
	return loss
}

func (r *readout) backward([]float32) []float32 {
	pooled := zeroed(&r.pooledGradient, r.firstPart[len(r.examples)]*r.config.pooledWidth())
	for i, h := range r.heads {
		h.backward(r.gradients[i], pooled)
	}
	return pooled
}
