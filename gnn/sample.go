package gnn

import (
	"errors"
	"math"
	"slices"
)

// FeatureScale is the unit of Sample.Features, which are fixed-point so that many samples fit in memory.
const FeatureScale = 2048

// Share says that a block's nodes count towards a part, with some frequency.
type Share struct {
	Block, Part uint16
	Frequency   float32
}

// Sample is one input.
type Sample struct {
	Graph *Graph
	// Weights has one for each of the graph's blocks.
	Weights []float32
	Parts   int
	Shares  []Share
	// Features has Config.Features for each part.
	Features []int16
	Context  []float32
	Tags     []int
	// Nominal and Reference have Terms for each part, for the direct and the correcting head. Either may be nil.
	Nominal, Reference []float32
}

// Check reports whether a sample fits the network.
func (n *Network) Check(s *Sample) error {
	c, g := n.config, s.Graph
	negative := func(x float32) bool { return !(x >= 0) || math.IsInf(float64(x), 0) }
	switch {
	case g == nil || g.tokens > c.Tokens || g.relations > c.Relations || len(s.Weights) != len(g.blockSizes):
		return errors.New("the sample's graph does not fit the network")
	case s.Parts < 1 || len(s.Features) != s.Parts*c.Features || len(s.Context) != c.Context:
		return errors.New("the sample has the wrong number of features")
	case slices.ContainsFunc(s.Tags, func(tag int) bool { return tag < 0 || tag >= c.Tags }):
		return errors.New("the sample has a tag that the network lacks")
	case slices.ContainsFunc(s.Shares, func(sh Share) bool {
		return int(sh.Block) >= len(s.Weights) || int(sh.Part) >= s.Parts || negative(sh.Frequency)
	}):
		return errors.New("the sample has a share out of range")
	}
	for _, terms := range [][]float32{s.Nominal, s.Reference} {
		if terms != nil && (len(terms) != s.Parts*Terms || slices.ContainsFunc(terms, negative) || slices.Max(terms) == 0) {
			return errors.New("the sample's terms must be finite, not negative, and not all zero")
		}
	}
	return nil
}
