// Package gnn is a relational graph attention network that predicts a positive
// total, such as a run time, from a weighted graph. It knows nothing of C.
//
// A sample's total is a sum over its parts. The trunk passes messages over the
// graph, and pools the nodes of each part. Two heads then scale the parts' terms:
// the direct head scales nominal terms, and the correcting head, an ensemble,
// scales those of another model. Training runs on Gorgonia, with each stage as
// one fused operation; prediction calls the same stages directly.
package gnn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/gnn/internal/simd"
)

// Terms is the number of terms that each part has.
const Terms = 15

// outputs is a factor for each term, and one for them all.
const outputs = Terms + 1

// Config is a network's shape.
type Config struct {
	// Tokens and Relations are the numbers of node tokens and edge types. Token 0 means none.
	Tokens    int `json:"tokens"`
	Relations int `json:"relations"`
	// Width, a multiple of 16, is that of the trunk's Layers.
	Width  int `json:"width"`
	Layers int `json:"layers"`
	// Features is the number that each part has. Only the correcting head sees the last Hints of them.
	Features int `json:"features"`
	Hints    int `json:"hints"`
	// Context is the number of figures that describe a whole sample to the direct head.
	Context int `json:"context"`
	// Tags is the number of kinds of sample, each of which has its own share of the heads.
	Tags int `json:"tags"`
	// The first Overlapping terms combine as a norm of order three; the rest add.
	Overlapping int `json:"overlapping"`
	// DirectWidth and MemberWidth are multiples of 16. The correcting head has Members.
	DirectWidth int `json:"direct_width"`
	MemberWidth int `json:"member_width"`
	Members     int `json:"members"`
}

const (
	maxRelations = scoreWidth / 2
	maxWeights   = 1 << 27
)

func (c Config) check() error {
	within := func(x, low, high int) bool { return low <= x && x <= high }
	wide := func(x int) bool { return within(x, simd.Block, 1024) && x%simd.Block == 0 }
	switch {
	case !wide(c.Width) || !wide(c.DirectWidth) || !wide(c.MemberWidth):
		return errors.New("the widths must be multiples of 16, up to 1024")
	case !within(c.Layers, 0, 16) || !within(c.Members, 0, 64):
		return errors.New("there can be up to 16 layers and 64 members")
	case !within(c.Tokens, 1, 1<<15) || !within(c.Relations, 1, maxRelations) || !within(c.Features, 0, 1<<14) || !within(c.Hints, 0, c.Features) ||
		!within(c.Context, 0, 1<<12) || !within(c.Tags, 1, 1<<10) || !within(c.Overlapping, 0, Terms):
		return errors.New("a count of inputs is out of range")
	}
	if _, size := c.layout(); size > maxWeights {
		return fmt.Errorf("the network would have %d weights, more than %d", size, maxWeights)
	}
	return nil
}

// Network is a set of weights. Predict is safe for concurrent use while no Trainer is changing it.
type Network struct {
	config  Config
	layout  layout
	weights []float32
	// centre is subtracted from the features and the context.
	centre []float32
	// scores holds, for each layer, what turns a node into its attention scores.
	scores [][]float32
	passes sync.Pool
}

// New makes a network with seeded random weights, whose heads start by changing nothing.
func New(config Config, seed uint64) (*Network, error) {
	n, err := allocate(config)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, block := range n.layout.blocks {
		for i := range block.of(n.weights) {
			block.of(n.weights)[i] = float32(random.NormFloat64()) * block.spread
		}
	}
	n.refresh()
	return n, nil
}

func allocate(config Config) (*Network, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	n := &Network{config: config, centre: make([]float32, config.Features+config.Context)}
	var size int
	n.layout, size = config.layout()
	n.weights = make([]float32, size)
	return n, nil
}

// Config is the network's shape.
func (n *Network) Config() Config { return n.config }

// WithTags returns a copy with more tags. The new ones start with no effect.
func (n *Network) WithTags(tags int) (*Network, error) { return n.resized(max(tags, n.config.Tags)) }

// WithoutLastTag returns a copy with one tag less, such as one that only labels were trained under.
func (n *Network) WithoutLastTag() (*Network, error) { return n.resized(n.config.Tags - 1) }

func (n *Network) resized(tags int) (*Network, error) {
	config := n.config
	config.Tags = tags
	copied, err := allocate(config)
	if err != nil {
		return nil, err
	}
	for i, block := range n.layout.blocks {
		copy(copied.layout.blocks[i].of(copied.weights), block.of(n.weights))
	}
	copy(copied.centre, n.centre)
	copied.refresh()
	return copied, nil
}

// Centre sets the values that count as zero to the means over some samples. Call it once, before training.
func (n *Network) Centre(samples []*Sample) {
	sums, counts := make([]float64, len(n.centre)), make([]float64, len(n.centre))
	for _, s := range samples {
		for part := range slices.Chunk(s.Features, max(n.config.Features, 1)) {
			for i, x := range part {
				sums[i], counts[i] = sums[i]+float64(x)/FeatureScale, counts[i]+1
			}
		}
		for i, x := range s.Context {
			sums[n.config.Features+i], counts[n.config.Features+i] = sums[n.config.Features+i]+float64(x), counts[n.config.Features+i]+1
		}
	}
	for i := range n.centre {
		n.centre[i] = float32(sums[i] / max(counts[i], 1))
	}
}

// Head selects one of the network's two answers.
type Head int

// The heads.
const (
	Direct Head = iota
	Correcting
)

// Prediction is a head's answer for one sample.
type Prediction struct {
	// Total is the sum over the parts.
	Total float64
	// LogFactors holds, for each part, the logarithm of what each of its terms was multiplied by.
	LogFactors []float32
	// Disagreement is the standard deviation of the members' log totals.
	Disagreement float64
	// Direct is the direct head's total, whichever head was asked; 0 if the sample has no terms for it.
	Direct float64
}

// Predict runs one head on a sample.
func (n *Network) Predict(s *Sample, head Head) (Prediction, error) {
	if err := n.Check(s); err != nil {
		return Prediction{}, err
	}
	terms, heads := s.Nominal, 1
	if head == Correcting {
		terms, heads = s.Reference, n.config.Members
	}
	if terms == nil || heads == 0 {
		return Prediction{}, errors.New("the sample or the network has nothing for this head")
	}
	p, _ := n.passes.Get().(*pass)
	if p == nil {
		p = n.newPass(nil)
	}
	defer n.passes.Put(p)
	p.load([]Example{{Sample: s}})
	var activations []float32
	for _, stage := range p.trunk {
		activations = stage.forward(activations)
	}
	out := Prediction{LogFactors: make([]float32, len(terms))}
	sum, squares := 0.0, 0.0
	for _, h := range p.readout.heads[head : int(head)+heads] {
		factors := h.forward(activations, p.examples)
		total := math.Log(combine(terms, factors, n.config.Overlapping, nil))
		sum, squares = sum+total, squares+total*total
		for i := range out.LogFactors {
			out.LogFactors[i] += logFactor(factors[i/Terms*outputs:], i%Terms) / float32(heads)
		}
	}
	mean := sum / float64(heads)
	out.Total, out.Disagreement = math.Exp(mean), math.Sqrt(max(squares/float64(heads)-mean*mean, 0))
	if head == Direct {
		out.Direct = out.Total
	} else if s.Nominal != nil {
		out.Direct = combine(s.Nominal, p.readout.heads[Direct].forward(activations, p.examples), n.config.Overlapping, nil)
	}
	return out, nil
}
