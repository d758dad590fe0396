package gnn

import (
	"github.com/loopcast/loopcast/gnn/internal/simd"
)

// head turns each part's pooled nodes and features into logarithms of factors for its terms:
//
//	z = silu(x W + tags);  z += silu(z A) * (z B), twice;  factors = sum over tags of z V[tag]
type head struct {
	*pass
	headLayout
	direct bool

	// chosen lists the examples that the head ran on, and firstRow their rows.
	chosen   []int
	firstRow []int
	tagged   [][]int

	x, inputMask, mask, raw, sigmoids, factors []float32
	z                                          [gatedLayers + 1][]float32
	gate, gateSigmoid                          [gatedLayers][]float32
	zGradient, gateGradient, xGradient         []float32
}

func (h *head) inputs() int { return h.config.pooledWidth() + h.features + h.context }
func (h *head) rows() int   { return h.firstRow[len(h.chosen)] }

// forward runs the head on those examples whose index is in chosen, or on all of them outside training.
func (h *head) forward(pooled []float32, examples []Example) []float32 {
	h.gather(pooled, examples)
	rows, width := h.rows(), h.width
	raw := resize(&h.raw, rows*width)
	for c := range h.chosen {
		for r := h.firstRow[c]; r < h.firstRow[c+1]; r++ {
			copy(row(raw, r, width), h.inputBias.of(h.weights))
			for _, tag := range h.tagged[c] {
				simd.Axpy(row(raw, r, width), row(h.tags.of(h.weights), tag, width), 1)
			}
		}
	}
	simd.MulAdd(raw, simd.Rows(h.x, h.inputs()), h.input.of(h.weights), rows, h.inputs(), width)
	z, sigmoids := resize(&h.z[0], len(raw)), sigmoid(&h.sigmoids, raw)
	h.fillMask(resize(&h.mask, len(raw)), h.dropout().Hidden)
	for i, x := range raw {
		z[i] = x * sigmoids[i] * h.mask[i]
	}
	for g := range gatedLayers {
		z = h.gated(g, z)
	}
	factors := zeroed(&h.factors, rows*outputs)
	h.eachTag(func(first, count int, output []float32) {
		out := factors[first*outputs : (first+count)*outputs]
		simd.MulAdd(out, simd.Rows(z[first*width:], width), output, count, width, outputs)
		for r := range count {
			simd.Axpy(row(out, r, outputs), output[width*outputs:], 1)
		}
	}, h.weights)
	return factors
}

func (h *head) gated(g int, z []float32) []float32 {
	rows, width := h.rows(), h.width
	gate := resize(&h.gate[g], 2*len(z))
	for r := range rows {
		copy(row(gate, r, 2*width), h.gateBiases[g].of(h.weights))
	}
	simd.MulAdd(gate, simd.Rows(z, width), h.gates[g].of(h.weights), rows, width, 2*width)
	next, sigmoids := resize(&h.z[g+1], len(z)), resize(&h.gateSigmoid[g], len(z))
	for r := range rows {
		copy(row(next, r, width), row(gate, r, 2*width))
	}
	sigmoid(&sigmoids, next)
	for r := range rows {
		both, s, in, out := row(gate, r, 2*width), row(sigmoids, r, width), row(z, r, width), row(next, r, width)
		for j := range out {
			out[j] = in[j] + both[j]*s[j]*both[width+j]
		}
	}
	return next
}

func sigmoid(buffer *[]float32, x []float32) []float32 {
	out := zeroed(buffer, len(x))
	simd.Axpy(out, x, -1)
	simd.Exp(out)
	for i, e := range out {
		out[i] = 1 / (1 + e)
	}
	return out
}

// eachTag visits each example's rows once for each of its tags, with that tag's output weights.
func (h *head) eachTag(visit func(first, count int, output []float32), weights []float32) {
	for c := range h.chosen {
		for _, tag := range h.tagged[c] {
			visit(h.firstRow[c], h.firstRow[c+1]-h.firstRow[c], row(h.output.of(weights), tag, (h.width+1)*outputs))
		}
	}
}

func (h *head) dropout() Dropout {
	if h.direct {
		return h.settings.Direct.Dropout
	}
	return h.settings.Correcting.Dropout
}

// fillMask writes zeros at some rate, and elsewhere the factor that makes up for them.
func (h *head) fillMask(mask []float32, rate float64) {
	threshold, keep := uint64(rate*256), float32(1/(1-float64(uint64(rate*256))/256))
	var bits uint64
	for i := range mask {
		if i%8 == 0 && threshold > 0 {
			bits = h.random.Uint64()
		}
		mask[i] = keep * float32((threshold-1-bits&255)>>63)
		bits >>= 8
	}
}

// gather builds the input rows. An example's parts share one dropout mask.
func (h *head) gather(pooled []float32, examples []Example) {
	h.chosen, h.tagged, h.firstRow = h.chosen[:0], h.tagged[:0], append(h.firstRow[:0], 0)
	for i, e := range examples {
		if h.gradient != nil && e.weight(h.direct) == 0 {
			continue
		}
		tags := e.Tags
		if rate := h.dropout().Tags; rate > 0 && len(tags) > 1 && float64(h.random.Uint64()>>40) < rate*(1<<24) {
			tags = tags[:1]
		}
		h.chosen, h.tagged, h.firstRow = append(h.chosen, i), append(h.tagged, tags), append(h.firstRow, h.firstRow[len(h.chosen)]+e.Parts)
	}
	inputs, trunk := h.inputs(), h.config.pooledWidth()
	x, masks := resize(&h.x, h.rows()*inputs), resize(&h.inputMask, len(h.chosen)*inputs)
	for c, i := range h.chosen {
		e, mask := examples[i], row(masks, c, inputs)
		sparse := trunk + min(h.settings.SparseFeatures, h.features)
		h.fillMask(mask[:sparse], h.dropout().Sparse)
		h.fillMask(mask[sparse:trunk+h.features], h.dropout().Features)
		for part := range e.Parts {
			out := row(x, h.firstRow[c]+part, inputs)
			for j, value := range row(pooled, h.firstPart[i]+part, trunk) {
				out[j] = value * mask[j]
			}
			features, centre, kept := out[trunk:trunk+h.features], h.centre[:h.features], mask[trunk:trunk+h.features]
			for j, value := range e.Features[part*h.config.Features:][:h.features] {
				features[j] = (float32(value)*(1.0/FeatureScale) - centre[j]) * kept[j]
			}
			for j := range h.context {
				out[trunk+h.features+j] = e.Context[j] - h.centre[h.config.Features+j]
			}
		}
	}
}

// backward adds the head's share to the gradient of the pooled nodes.
func (h *head) backward(factors, pooled []float32) {
	rows, width := h.rows(), h.width
	z := zeroed(&h.zGradient, rows*width)
	h.eachTag(func(first, count int, output []float32) {
		g := factors[first*outputs : (first+count)*outputs]
		simd.MulAdd(output, simd.Rows(h.z[gatedLayers][first*width:], width).T(), g, width, count, outputs)
		for r := range count {
			simd.Axpy(output[width*outputs:], row(g, r, outputs), 1)
		}
	}, h.gradient)
	h.eachTag(func(first, count int, output []float32) {
		simd.MulAdd(z[first*width:], simd.Rows(factors[first*outputs:], outputs), output, count, outputs, width)
	}, h.transposed)
	for g := gatedLayers - 1; g >= 0; g-- {
		h.gatedBackward(g, z)
	}
	for i, x := range h.raw {
		z[i] *= h.mask[i] * siluSlope(x, h.sigmoids[i])
	}
	simd.MulAdd(h.input.of(h.gradient), simd.Rows(h.x, h.inputs()).T(), z, h.inputs(), rows, width)
	trunk := h.config.pooledWidth()
	x := zeroed(&h.xGradient, rows*trunk)
	simd.MulAdd(x, simd.Rows(z, width), h.input.of(h.transposed), rows, width, trunk)
	for c, i := range h.chosen {
		mask := row(h.inputMask, c, h.inputs())
		for r := h.firstRow[c]; r < h.firstRow[c+1]; r++ {
			simd.Axpy(h.inputBias.of(h.gradient), row(z, r, width), 1)
			for _, tag := range h.tagged[c] {
				simd.Axpy(row(h.tags.of(h.gradient), tag, width), row(z, r, width), 1)
			}
			out := row(pooled, h.firstPart[i]+r-h.firstRow[c], trunk)
			for j, g := range row(x, r, trunk) {
				out[j] += g * mask[j]
			}
		}
	}
}

func siluSlope(x, sigmoid float32) float32 { return sigmoid * (1 + x*(1-sigmoid)) }

func (h *head) gatedBackward(g int, z []float32) {
	rows, width := h.rows(), h.width
	gate := resize(&h.gateGradient, 2*len(z))
	for r := range rows {
		both, s, out := row(h.gate[g], r, 2*width), row(h.gateSigmoid[g], r, width), row(gate, r, 2*width)
		for j, dz := range row(z, r, width) {
			out[j], out[width+j] = dz*both[width+j]*siluSlope(both[j], s[j]), dz*both[j]*s[j]
		}
		simd.Axpy(h.gateBiases[g].of(h.gradient), out, 1)
	}
	simd.MulAdd(h.gates[g].of(h.gradient), simd.Rows(h.z[g], width).T(), gate, width, rows, 2*width)
	simd.MulAdd(z, simd.Rows(gate, 2*width), h.gates[g].of(h.transposed), rows, 2*width, width)
}
