package gnn

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// stock builds a layer from Gorgonia's own operations, with a dense matrix for each gather and scatter.
type stock struct {
	graph *G.ExprGraph
	count int
}

func (s *stock) matrix(data []float32, columns int) *G.Node {
	s.count++
	value := tensor.New(tensor.WithShape(len(data)/columns, columns), tensor.WithBacking(slices.Clone(data)))
	return G.NewMatrix(s.graph, tensor.Float32, G.WithName(fmt.Sprint("m", s.count)), G.WithShape(value.Shape()...), G.WithValue(value))
}

// table has a row for each edge.
func (s *stock) table(edges []edge, columns int, holds func(e edge, column int) bool) *G.Node {
	data := make([]float32, len(edges)*columns)
	for i := range data {
		if holds(edges[i/columns], i%columns) {
			data[i] = 1
		}
	}
	return s.matrix(data, columns)
}

func product(a, b *G.Node) *G.Node { return G.Must(G.Mul(a, b)) }

func sum(terms ...*G.Node) *G.Node { return G.Must(G.ReduceAdd(terms)) }

// layer returns the output, and the weights in the order of the layout: each relation's matrix, the query, the key, the bias and the edge weight.
func (s *stock) layer(h *G.Node, e Example, l layerLayout, weights []float32) (output *G.Node, learnt G.Nodes) {
	width, edges, nodes := testConfig.Width, e.Graph.edges, len(e.Graph.nodes)
	var sent, asked G.Nodes
	for r := range testConfig.Relations {
		learnt = append(learnt, s.matrix(row(l.messages.of(weights), r, width*width), width))
		mixed := product(h, learnt[r])
		sent = append(sent, product(s.table(edges, nodes, func(e edge, n int) bool { return int(e.Relation) == r && int(e.From) == n }), mixed))
		asked = append(asked, product(s.table(edges, nodes, func(e edge, n int) bool { return int(e.Relation) == r && int(e.To) == n }), mixed))
	}
	// Gorgonia takes a single column for a vector, so what an edge has one of is repeated across the width.
	ones := func(rows, columns int) *G.Node { return s.matrix(slices.Repeat([]float32{1}, rows*columns), columns) }
	repeated := func(column []float32) *G.Node {
		var data []float32
		for _, x := range column {
			data = append(data, slices.Repeat([]float32{x}, width)...)
		}
		return s.matrix(data, width)
	}
	edgeWeights := make([]float32, len(edges))
	for i, edge := range edges {
		if edge.Weighted {
			edgeWeights[i] = e.Weights[e.Graph.nodes[edge.To].Block]
		}
	}
	query, key := repeated(row(l.attention.of(weights), 0, width)), repeated(row(l.attention.of(weights), 1, width))
	bias := s.matrix(slices.Repeat(l.bias.of(weights), nodes), width)
	gain := G.Must(G.HadamardProd(ones(len(edges), width), repeated(edgeWeights)))
	edgeWeight := repeated(slices.Repeat(l.edgeWeight.of(weights)[:1], len(edges)))
	messages := sum(sent...)
	logits := sum(product(sum(asked...), query), product(messages, key), G.Must(G.HadamardProd(gain, edgeWeight)))
	raised := G.Must(G.Exp(G.Must(G.LeakyRelu(logits, leakSlope))))
	totals := product(s.table(edges, len(edges), func(e edge, other int) bool { return e.To == edges[other].To }), raised)
	arriving := G.Must(G.HadamardProd(messages, G.Must(G.HadamardDiv(raised, totals))))
	scatter := G.Must(G.Transpose(s.table(edges, nodes, func(e edge, n int) bool { return int(e.To) == n })))
	return G.Must(G.Rectify(sum(h, bias, product(scatter, arriving)))), append(learnt, query, key, bias, edgeWeight)
}

// folded adds up the gradients of the copies of each weight.
func folded(t *testing.T, n *G.Node, size int, place func(i int) int) []float32 {
	gradient, err := n.Grad()
	require.NoError(t, err)
	totals := make([]float32, size)
	for i, g := range gradient.Data().([]float32) {
		totals[place(i)] += g
	}
	return totals
}

func TestTheFusedLayerAgreesWithStockOperations(t *testing.T) {
	trainer, random, width := newTrainer(t, Settings{}), rand.New(rand.NewPCG(7, 7)), testConfig.Width
	noise := func(size int, spread float32) (values []float32) {
		for range size {
			values = append(values, spread*float32(random.NormFloat64()))
		}
		return values
	}
	weights, e := trainer.network.weights, randomExample(t, random, 0)
	for i, x := range noise(len(weights), 0.1) {
		weights[i] += x
	}
	require.NoError(t, trainer.prepare())
	input, pull := noise(len(e.Graph.nodes)*width, 1), noise(len(e.Graph.nodes)*width, 1)

	p := trainer.workers[0].pass
	clear(p.gradient)
	p.load([]Example{e})
	// The first layer takes equal nodes to have equal values, which this input has not.
	fused := p.trunk[2].(*layer)
	fusedOutput := slices.Clone(fused.forward(input))
	fusedInput := fused.backward(slices.Clone(pull))

	s := &stock{graph: G.NewGraph()}
	h := s.matrix(input, width)
	output, learnt := s.layer(h, e, fused.layerLayout, weights)
	var value G.Value
	G.Read(output, &value)
	all := append(G.Nodes{h}, learnt...)
	_, err := G.Grad(G.Must(G.Sum(G.Must(G.HadamardProd(output, s.matrix(pull, width))))), all...)
	require.NoError(t, err)
	machine := G.NewTapeMachine(s.graph, G.BindDualValues(all...))
	defer machine.Close()
	require.NoError(t, machine.RunAll())

	same, byRow, byColumn := func(i int) int { return i }, func(i int) int { return i / width }, func(i int) int { return i % width }
	var messages []float32
	for _, matrix := range learnt[:testConfig.Relations] {
		messages = append(messages, folded(t, matrix, width*width, same)...)
	}
	rest := learnt[testConfig.Relations:]
	for name, pair := range map[string][2][]float32{
		"output":      {value.Data().([]float32), fusedOutput},
		"input":       {folded(t, h, len(input), same), fusedInput},
		"messages":    {messages, fused.messages.of(p.gradient)},
		"attention":   {append(folded(t, rest[0], width, byRow), folded(t, rest[1], width, byRow)...), fused.layerLayout.attention.of(p.gradient)},
		"bias":        {folded(t, rest[2], width, byColumn), fused.bias.of(p.gradient)},
		"edge weight": {folded(t, rest[3], 1, func(int) int { return 0 }), fused.edgeWeight.of(p.gradient)[:1]},
	} {
		largest := max(slices.Max(pair[0]), -slices.Min(pair[0]))
		require.Positive(t, largest, name)
		assert.InDeltaSlice(t, pair[0], pair[1], 1e-3*float64(largest), name)
	}
}
