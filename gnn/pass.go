package gnn

import (
	"math"
	"math/rand/v2"

	"github.com/loopcast/loopcast/gnn/internal/simd"
)

// stage is one fused step of the network, over a whole batch. It keeps what its
// backward step needs, and reuses its buffers from batch to batch.
type stage interface {
	forward(input []float32) []float32
	// backward adds to the weights' gradient, and returns that of the input. It may overwrite its argument.
	backward(gradient []float32) []float32
}

// pass is one goroutine's stages and buffers.
type pass struct {
	*Network
	examples []Example
	// firstNode and firstPart give each example's first row, and last the totals.
	firstNode, firstPart []int
	trunk                []stage
	readout              *readout

	// The rest is set only for training.
	gradient   []float32
	transposed []float32
	settings   Settings
	random     *rand.PCG
}

func (n *Network) newPass(gradient []float32) *pass {
	p := &pass{Network: n, gradient: gradient}
	p.trunk = []stage{&embedding{pass: p}}
	for i := range n.layout.layers {
		p.trunk = append(p.trunk, &layer{pass: p, layerLayout: n.layout.layers[i], index: i})
	}
	p.trunk, p.readout = append(p.trunk, &pooling{pass: p}), &readout{pass: p}
	for i, h := range n.layout.heads {
		p.readout.heads = append(p.readout.heads, &head{pass: p, headLayout: h, direct: i == 0})
	}
	return p
}

func (p *pass) load(examples []Example) {
	p.examples, p.firstNode, p.firstPart = examples, append(p.firstNode[:0], 0), append(p.firstPart[:0], 0)
	for i, e := range examples {
		p.firstNode, p.firstPart = append(p.firstNode, p.firstNode[i]+len(e.Graph.nodes)), append(p.firstPart, p.firstPart[i]+e.Parts)
	}
}

// rowsOf is one example's rows of a matrix with a row for each node.
func (p *pass) rowsOf(matrix []float32, example, width int) []float32 {
	return matrix[p.firstNode[example]*width : p.firstNode[example+1]*width]
}

func (p *pass) nodeCount() int { return p.firstNode[len(p.examples)] }

// resize returns a buffer of some length, with any contents.
func resize(buffer *[]float32, length int) []float32 {
	if cap(*buffer) < length {
		*buffer = make([]float32, length, length+length/4)
	}
	*buffer = (*buffer)[:length]
	return *buffer
}

func zeroed(buffer *[]float32, length int) []float32 {
	clear(resize(buffer, length))
	return *buffer
}

func row(matrix []float32, index, width int) []float32 { return matrix[index*width : (index+1)*width] }

// embedding sums each node's tokens' vectors, and one scaled by its weight.
type embedding struct {
	*pass
	output []float32
}

func (e *embedding) forward([]float32) []float32 {
	width := e.config.Width
	output := zeroed(&e.output, e.nodeCount()*width)
	e.each(output, e.weights, func(node, vector []float32, scale float32) { simd.Axpy(node, vector, scale) })
	return output
}

func (e *embedding) backward(gradient []float32) []float32 {
	e.each(gradient, e.gradient, func(node, vector []float32, scale float32) { simd.Axpy(vector, node, scale) })
	return gradient
}

func (e *embedding) each(nodes, weights []float32, visit func(node, vector []float32, scale float32)) {
	width, table, scaled := e.config.Width, e.layout.tokens.of(weights), e.layout.nodeWeight.of(weights)
	for i, example := range e.examples {
		rows := e.rowsOf(nodes, i, width)
		for j, node := range example.Graph.nodes {
			for _, token := range node.Tokens {
				if token != 0 {
					visit(row(rows, j, width), row(table, int(token), width), 1)
				}
			}
			visit(row(rows, j, width), scaled, example.Weights[node.Block])
		}
	}
}

// pooling gives each part the logarithm of the sum of its nodes, each as often as it runs, and their mean.
type pooling struct {
	*pass
	input, output, sums, masses, blocks, inputGradient []float32
}

func (p *pooling) forward(input []float32) []float32 {
	width, parts := p.config.Width, p.firstPart[len(p.examples)]
	p.input = input
	sums, masses, output := zeroed(&p.sums, parts*width), zeroed(&p.masses, parts), resize(&p.output, parts*2*width)
	for i, e := range p.examples {
		blocks, rows := zeroed(&p.blocks, len(e.Weights)*width), p.rowsOf(input, i, width)
		for j, node := range e.Graph.nodes {
			simd.Axpy(row(blocks, int(node.Block), width), row(rows, j, width), 1)
		}
		for _, s := range e.Shares {
			part := p.firstPart[i] + int(s.Part)
			simd.Axpy(row(sums, part, width), row(blocks, int(s.Block), width), s.Frequency)
			masses[part] += s.Frequency * e.Graph.blockSizes[s.Block]
		}
	}
	for part := range parts {
		out := row(output, part, 2*width)
		for j, sum := range row(sums, part, width) {
			out[j] = logScale * float32(math.Copysign(math.Log1p(math.Abs(float64(sum))), float64(sum)))
			out[width+j] = sum / (masses[part] + 1)
		}
	}
	return output
}

// logScale keeps the pooled logarithms about as large as the means.
const logScale = 0.25

func (p *pooling) backward(gradient []float32) []float32 {
	width := p.config.Width
	for part, mass := range p.masses {
		g, sums := row(gradient, part, 2*width), row(p.sums, part, width)
		for j, sum := range sums {
			sums[j] = g[j]*logScale/(1+max(sum, -sum)) + g[width+j]/(mass+1)
		}
	}
	out := resize(&p.inputGradient, len(p.input))
	for i, e := range p.examples {
		blocks, rows := zeroed(&p.blocks, len(e.Weights)*width), p.rowsOf(out, i, width)
		for _, s := range e.Shares {
			simd.Axpy(row(blocks, int(s.Block), width), row(p.sums, p.firstPart[i]+int(s.Part), width), s.Frequency)
		}
		for j, node := range e.Graph.nodes {
			copy(row(rows, j, width), row(blocks, int(node.Block), width))
		}
	}
	return out
}
