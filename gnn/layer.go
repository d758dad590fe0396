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

	scores, totals, mixed, tile, tileGradient   []float32
	inputGradient, edgeGradient, scoresGradient []float32
	scoreWeights, kept                          []float32
}

func (l *layer) forward(input []float32) []float32 {
	width := l.config.Width
	l.input, l.firstEdge, l.kept = input, append(l.firstEdge[:0], 0), l.kept[:0]
	for i, e := range l.examples {
		l.firstEdge = append(l.firstEdge, l.firstEdge[i]+len(e.Graph.edges))
	}
	resize(&l.attention, l.firstEdge[len(l.examples)])
	resize(&l.slopes, len(l.attention))
	output, bias, messages := resize(&l.output, len(input)), l.bias.of(l.weights), l.messages.of(l.weights)
	for i, e := range l.examples {
		h, out := l.rowsOf(input, i, width), l.rowsOf(output, i, width)
		attention := l.attend(i, h)
		copy(out, h)
		for j := range e.Graph.nodes {
			simd.Axpy(row(out, j, width), bias, 1)
		}
		for j := range e.Graph.tiles {
			t := &e.Graph.tiles[j]
			in, away := t.sides(attention)
			product := l.newProduct(t)
			simd.MulAdd(product, simd.Rows(in.toRows(&l.mixed, len(t.pivots), h, width), width), row(messages, int(t.relation), width*width), len(t.pivots), width, width)
			away.toNodes(out, product, width)
		}
		simd.ReLU(out)
	}
	return output
}

// attend works out the share of each of an example's edges.
func (l *layer) attend(example int, h []float32) []float32 {
	e, first, last := l.examples[example], l.firstEdge[example], l.firstEdge[example+1]
	nodes, attention, slopes := e.Graph.nodes, l.attention[first:last], l.slopes[first:last]
	scores := zeroed(&l.scores, len(nodes)*scoreWidth)
	simd.MulAdd(scores, simd.Rows(h, l.config.Width), l.Network.scores[l.index], len(nodes), l.config.Width, scoreWidth)
	edgeWeight := l.edgeWeight.of(l.weights)[0]
	for j, edge := range e.Graph.edges {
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
	for j, edge := range e.Graph.edges {
		totals[edge.To] += attention[j]
	}
	for j, edge := range e.Graph.edges {
		attention[j] /= totals[edge.To]
	}
	return attention
}

// newProduct makes room for a tile's messages, and keeps those that the backward step will need.
func (l *layer) newProduct(t *tile) []float32 {
	size := len(t.pivots) * l.config.Width
	if !t.fansOut || l.gradient == nil {
		return zeroed(&l.tile, size)
	}
	l.kept = append(l.kept, make([]float32, size)...)
	return l.kept[len(l.kept)-size:]
}

func (l *layer) backward(gradient []float32) []float32 {
	width := l.config.Width
	result, bias := resize(&l.inputGradient, len(gradient)), l.bias.of(l.gradient)
	messages, transposed := l.messages.of(l.gradient), l.messages.of(l.transposed)
	simd.Transpose(resize(&l.scoreWeights, width*scoreWidth), l.Network.scores[l.index], scoreWidth)
	zeroed(&l.scoresGradient, width*scoreWidth)
	kept := l.kept
	for i, e := range l.examples {
		h, from, to := l.rowsOf(l.input, i, width), l.rowsOf(gradient, i, width), l.rowsOf(result, i, width)
		simd.Mask(from, l.rowsOf(l.output, i, width))
		copy(to, from)
		for j := range e.Graph.nodes {
			simd.Axpy(bias, row(from, j, width), 1)
		}
		edges, attention := e.Graph.edges, l.attention[l.firstEdge[i]:l.firstEdge[i+1]]
		edgeGradient := resize(&l.edgeGradient, len(edges))
		for j := range e.Graph.tiles {
			t := &e.Graph.tiles[j]
			in, away := t.sides(attention)
			rows, relation := len(t.pivots), int(t.relation)
			mixed, product, back := in.toRows(&l.mixed, rows, h, width), away.toRows(&l.tile, rows, from, width), zeroed(&l.tileGradient, rows*width)
			simd.MulAdd(row(messages, relation, width*width), simd.Rows(mixed, width).T(), product, width, rows, width)
			simd.MulAdd(back, simd.Rows(product, width), row(transposed, relation, width*width), rows, width, width)
			if in.toNodes(to, back, width); t.fansOut {
				simd.Dots(edgeGradient[t.firstEdge:], kept, from, width, t.spokes)
				kept = kept[len(back):]
			} else {
				simd.Dots(edgeGradient[t.firstEdge:], back, h, width, t.spokes)
			}
		}
		l.attendBackward(i, h, to)
	}
	l.scoresBackward()
	return result
}

// attendBackward carries the edges' gradients back through the softmax to the scores and the nodes.
func (l *layer) attendBackward(example int, h, result []float32) {
	e, first, width := l.examples[example], l.firstEdge[example], l.config.Width
	nodes, attention, slopes := e.Graph.nodes, l.attention[first:], l.slopes[first:]
	means, scores := zeroed(&l.totals, len(nodes)), zeroed(&l.scores, len(nodes)*scoreWidth)
	for j, edge := range e.Graph.edges {
		means[edge.To] += attention[j] * l.edgeGradient[j]
	}
	var edgeWeight float32
	for j, edge := range e.Graph.edges {
		logit := attention[j] * (l.edgeGradient[j] - means[edge.To]) * slopes[j]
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
