package gnn

import (
	"github.com/loopcast/loopcast/gnn/internal/simd"
)

const (
	// scoreWidth holds a destination's and a source's score for each relation.
	scoreWidth = 32
	leakSlope  = 0.2
)

// refresh recomputes what depends only on the weights.
func (n *Network) refresh() {
	if n.scores == nil {
		n.scores = make([][]float32, n.config.Layers)
	}
	width := n.config.Width
	for i, l := range n.layout.layers {
		scores, messages, attention := zeroed(&n.scores[i], width*scoreWidth), l.messages.of(n.weights), l.attention.of(n.weights)
		for r := range n.config.Relations {
			for j := range width {
				weights := row(messages, r*width+j, width)
				scores[j*scoreWidth+2*r], scores[j*scoreWidth+2*r+1] = simd.Dot(weights, attention[:width]), simd.Dot(weights, attention[width:])
			}
		}
	}
}

// layer is one round of relational attention with a residual connection:
//
//	h'[v] = relu(h[v] + bias + sum over edges u->v of attention * h[u] W[relation])
//
// Attention is a softmax over all of v's edges, whatever their relations. Within
// one relation it would erase a Child edge's weight, since a node has one parent.
type layer struct {
	*pass
	layerLayout
	index int

	input, output []float32
	// attention and slopes hold, for each edge, its share and the slope of its leaky ReLU.
	attention, slopes []float32
	firstEdge         []int

	wirings []*wiring
	bander
	// mixed and products hold a band's rows, before and after its matrix. kept has the products of all the tiles that fan out.
	mixed, products, kept []float32

	scores, totals, productGradient, mixedGradient []float32
	inputGradient, edgeGradient, scoresGradient    []float32
	scoreWeights                                   []float32
}

// wire lays out the batch's edges and bands.
func (l *layer) wire() {
	l.reset()
	l.wirings, l.firstEdge = l.wirings[:0], append(l.firstEdge[:0], 0)
	for i, e := range l.examples {
		w := &e.Graph.wiring
		if l.index == 0 && l.gradient != nil {
			w = e.Graph.merged()
		}
		l.wirings, l.firstEdge = append(l.wirings, w), append(l.firstEdge, l.firstEdge[i]+len(w.edges))
		for j := range w.tiles {
			l.add(&w.tiles[j], i)
		}
	}
}

// edgesOf is one example's part of a list with a value for each edge.
func (l *layer) edgesOf(values []float32, example int) []float32 {
	return values[l.firstEdge[example]:l.firstEdge[example+1]]
}

func (l *layer) forward(input []float32) []float32 {
	width := l.config.Width
	l.input = input
	l.wire()
	resize(&l.attention, l.firstEdge[len(l.examples)])
	resize(&l.slopes, len(l.attention))
	output, messages := resize(&l.output, len(input)), l.messages.of(l.weights)
	for i := range l.examples {
		l.attend(i, l.rowsOf(input, i, width))
	}
	simd.AddToRows(output, input, l.bias.of(l.weights))
	l.kept = l.kept[:0]
	for _, b := range l.bands {
		product := resize(&l.products, b.rows*width)
		simd.Mul(product, simd.Rows(l.mix(b), width), row(messages, b.relation, width*width), b.rows, width, width)
		for _, t := range b.tiles {
			_, away := t.sides(l.edgesOf(l.attention, t.example))
			away.toNodes(l.rowsOf(output, t.example, width), t.rowsIn(product, width), width)
			if t.fansOut && l.gradient != nil {
				l.kept = append(l.kept, t.rowsIn(product, width)...)
			}
		}
	}
	simd.ReLU(output)
	return output
}

// mix gathers a band's rows from the layer's input.
func (l *layer) mix(b band) []float32 {
	width := l.config.Width
	mixed := zeroed(&l.mixed, b.rows*width)
	for _, t := range b.tiles {
		in, _ := t.sides(l.edgesOf(l.attention, t.example))
		in.toRows(t.rowsIn(mixed, width), l.rowsOf(l.input, t.example, width), width)
	}
	return mixed
}

// attend works out the share of each of an example's edges.
func (l *layer) attend(example int, h []float32) {
	e, edges := l.examples[example], l.wirings[example].edges
	nodes, attention, slopes := e.Graph.nodes, l.edgesOf(l.attention, example), l.edgesOf(l.slopes, example)
	scores := resize(&l.scores, len(nodes)*scoreWidth)
	simd.Mul(scores, simd.Rows(h, l.config.Width), l.Network.scores[l.index], len(nodes), l.config.Width, scoreWidth)
	edgeWeight := l.edgeWeight.of(l.weights)[0]
	for j, edge := range edges {
		destination, source := edge.scores()
		logit := scores[destination] + scores[source]
		if edge.Weighted {
			logit += edgeWeight * e.Weights[nodes[edge.To].Block]
		}
		slope := float32(1)
		if logit < 0 {
			slope = leakSlope
		}
		attention[j], slopes[j] = logit*slope, slope
	}
	simd.Exp(attention)
	totals := zeroed(&l.totals, len(nodes))
	for j, edge := range edges {
		totals[edge.To] += attention[j]
	}
	for j, edge := range edges {
		attention[j] /= totals[edge.To]
	}
}

func (l *layer) backward(gradient []float32) []float32 {
	width := l.config.Width
	simd.Mask(gradient, l.output)
	simd.SumRows(l.bias.of(l.gradient), gradient)
	copy(resize(&l.inputGradient, len(gradient)), gradient)
	resize(&l.edgeGradient, len(l.attention))
	kept := l.kept
	for _, b := range l.bands {
		kept = l.bandBackward(b, gradient, kept)
	}
	simd.Transpose(resize(&l.scoreWeights, width*scoreWidth), l.Network.scores[l.index], scoreWidth)
	zeroed(&l.scoresGradient, width*scoreWidth)
	for i := range l.examples {
		l.attendBackward(i, l.rowsOf(l.input, i, width), l.rowsOf(l.inputGradient, i, width))
	}
	l.scoresBackward()
	return l.inputGradient
}

// bandBackward finds the gradients of a band's matrix, sources and edges. It returns the kept products that it has not used.
func (l *layer) bandBackward(b band, gradient, kept []float32) []float32 {
	width := l.config.Width
	product, back := zeroed(&l.productGradient, b.rows*width), resize(&l.mixedGradient, b.rows*width)
	for _, t := range b.tiles {
		_, away := t.sides(l.edgesOf(l.attention, t.example))
		away.toRows(t.rowsIn(product, width), l.rowsOf(gradient, t.example, width), width)
	}
	simd.MulAdd(row(l.messages.of(l.gradient), b.relation, width*width), simd.Rows(l.mix(b), width).T(), product, width, b.rows, width)
	simd.Mul(back, simd.Rows(product, width), row(l.messages.of(l.transposed), b.relation, width*width), b.rows, width, width)
	for _, t := range b.tiles {
		in, _ := t.sides(l.edgesOf(l.attention, t.example))
		own, edges := t.rowsIn(back, width), l.edgesOf(l.edgeGradient, t.example)[t.firstEdge:]
		if in.toNodes(l.rowsOf(l.inputGradient, t.example, width), own, width); t.fansOut {
			simd.Dots(edges, kept, l.rowsOf(gradient, t.example, width), width, t.spokes)
			kept = kept[len(own):]
		} else {
			simd.Dots(edges, own, l.rowsOf(l.input, t.example, width), width, t.spokes)
		}
	}
	return kept
}

// attendBackward carries the edges' gradients back through the softmax to the scores and the nodes.
func (l *layer) attendBackward(example int, h, result []float32) {
	e, edges, width := l.examples[example], l.wirings[example].edges, l.config.Width
	nodes, attention, slopes := e.Graph.nodes, l.edgesOf(l.attention, example), l.edgesOf(l.slopes, example)
	edgeGradient := l.edgesOf(l.edgeGradient, example)
	means, scores := zeroed(&l.totals, len(nodes)), zeroed(&l.scores, len(nodes)*scoreWidth)
	for j, edge := range edges {
		means[edge.To] += attention[j] * edgeGradient[j]
	}
	var edgeWeight float32
	for j, edge := range edges {
		logit := attention[j] * (edgeGradient[j] - means[edge.To]) * slopes[j]
		destination, source := edge.scores()
		scores[destination] += logit
		scores[source] += logit
		if edge.Weighted {
			edgeWeight += logit * e.Weights[nodes[edge.To].Block]
		}
	}
	l.edgeWeight.of(l.gradient)[0] += edgeWeight
	simd.MulAdd(l.scoresGradient, simd.Rows(h, width).T(), scores, width, len(nodes), scoreWidth)
	simd.MulAdd(result, simd.Rows(scores, scoreWidth), l.scoreWeights, len(nodes), 2*l.config.Relations, width)
}

// scoresBackward is the gradient of refresh.
func (l *layer) scoresBackward() {
	width := l.config.Width
	messages, attention := l.messages.of(l.weights), l.layerLayout.attention.of(l.weights)
	messagesGradient, attentionGradient := l.messages.of(l.gradient), l.layerLayout.attention.of(l.gradient)
	for r := range l.config.Relations {
		for j := range width {
			for side := range 2 {
				g := l.scoresGradient[j*scoreWidth+2*r+side]
				simd.Axpy(row(messagesGradient, r*width+j, width), row(attention, side, width), g)
				simd.Axpy(row(attentionGradient, side, width), row(messages, r*width+j, width), g)
			}
		}
	}
}
