package gnn

import (
	"math"
	"slices"
)

// block is a run of the weights.
type block struct {
	start, size int
	// spread is the standard deviation of its first values.
	spread float32
	// decay is how strongly weight decay applies to it.
	decay decayClass
}

type decayClass uint8

const (
	noDecay decayClass = iota
	directDecay
	correctingDecay
)

func (b block) of(weights []float32) []float32 { return weights[b.start : b.start+b.size] }

// layout says where each stage's weights lie in the one slice that holds them all.
type layout struct {
	blocks             []block
	tokens, nodeWeight block
	layers             []layerLayout
	heads              []headLayout // the direct head, then the members
	stageEnds          []int
}

type layerLayout struct {
	// messages holds a matrix for each relation; attention, the query and then the key.
	messages, attention, bias, edgeWeight block
}

const gatedLayers = 2

type headLayout struct {
	width, features, context int
	input, inputBias, tags   block
	gates, gateBiases        [gatedLayers]block
	// output holds, for each tag, a matrix and then a bias.
	output block
}

// free lists the weights that training with some settings may change.
func (l layout) free(tags int, settings Settings) (blocks []block) {
	if settings.OnlyTags == nil {
		return l.blocks
	}
	for i, h := range l.heads {
		if i > 0 && settings.FreeMembers {
			return append(blocks, l.blocks[slices.Index(l.blocks, h.input):]...)
		}
		for _, tag := range settings.OnlyTags {
			for _, b := range []block{h.tags, h.output} {
				b.size /= tags
				b.start += tag * b.size
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// pooledWidth is what the trunk gives each part: a weighted sum and a mean.
func (c Config) pooledWidth() int { return 2 * c.Width }

func (c Config) layout() (layout, int) {
	var l layout
	size := 0
	add := func(count int, spread float64, decay decayClass) block {
		b := block{size, count, float32(spread), decay}
		l.blocks, size = append(l.blocks, b), size+count
		return b
	}
	endStage := func() { l.stageEnds = append(l.stageEnds, size) }
	perInput := func(inputs int) float64 { return 1 / math.Sqrt(float64(inputs)) }

	l.tokens, l.nodeWeight = add(c.Tokens*c.Width, 0.3, directDecay), add(c.Width, 0.3, directDecay)
	endStage()
	for range c.Layers {
		l.layers = append(l.layers, layerLayout{
			messages:  add(c.Relations*c.Width*c.Width, perInput(c.Width)/2, directDecay),
			attention: add(2*c.Width, perInput(c.Width), directDecay), bias: add(c.Width, 0, noDecay), edgeWeight: add(1, 0.1, noDecay),
		})
		endStage()
	}
	endStage() // pooling has no weights
	for i := range 1 + c.Members {
		h, decay := headLayout{width: c.MemberWidth, features: c.Features}, correctingDecay
		if i == 0 {
			h, decay = headLayout{width: c.DirectWidth, features: c.Features - c.Hints, context: c.Context}, directDecay
		}
		inputs := c.pooledWidth() + h.features + h.context
		h.input, h.inputBias, h.tags = add(inputs*h.width, perInput(inputs), decay), add(h.width, 0, noDecay), add(c.Tags*h.width, 0, decay)
		for g := range gatedLayers {
			h.gates[g], h.gateBiases[g] = add(2*h.width*h.width, perInput(h.width)*0.6, decay), add(2*h.width, 0, noDecay)
		}
		h.output = add(c.Tags*(h.width+1)*outputs, 0, decay)
		l.heads = append(l.heads, h)
	}
	endStage()
	return l, size
}
