package gnn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Node is a node of a graph.
type Node struct {
	// Tokens index the network's embeddings, which are summed.
	Tokens [3]int16
	// Block says which of a sample's Weights the node has. Nodes of one block are pooled together.
	Block int32
}

// Edge carries messages from one node to another.
type Edge struct {
	From, To, Relation int32
	// Weighted edges have the weight of the node that they lead to, and others none.
	Weighted bool
}

// Graph is a topology, prepared once for all the samples that share it.
type Graph struct {
	nodes []Node
	// edges is sorted by relation and destination. Each such run is a group.
	edges []Edge
	// groups holds the first edge of each group, and relations the first group of each relation.
	groups, relations []int32
	blockSizes        []float32
	tokens            int
}

// NewGraph prepares a graph whose nodes lie in some number of blocks.
func NewGraph(nodes []Node, edges []Edge, blocks int) (*Graph, error) {
	g := &Graph{nodes: slices.Clone(nodes), edges: slices.Clone(edges), blockSizes: make([]float32, max(blocks, 0))}
	for i, node := range nodes {
		if node.Block < 0 || int(node.Block) >= blocks || slices.Min(node.Tokens[:]) < 0 {
			return nil, fmt.Errorf("node %d has a block or token out of range", i)
		}
		g.blockSizes[node.Block]++
		g.tokens = max(g.tokens, int(slices.Max(node.Tokens[:]))+1)
	}
	slices.SortFunc(g.edges, func(a, b Edge) int {
		if a.Relation != b.Relation {
			return int(a.Relation - b.Relation)
		}
		return cmp.Or(int(a.To-b.To), int(a.From-b.From))
	})
	for i, e := range g.edges {
		if min(e.From, e.To, e.Relation) < 0 || int(max(e.From, e.To)) >= len(nodes) || e.Relation >= maxRelations {
			return nil, fmt.Errorf("the edge from %d to %d, of relation %d, is out of range", e.From, e.To, e.Relation)
		}
		for len(g.relations) <= int(e.Relation) {
			g.relations = append(g.relations, int32(len(g.groups)))
		}
		if i == 0 || e.Relation != g.edges[i-1].Relation || e.To != g.edges[i-1].To {
			g.groups = append(g.groups, int32(i))
		}
	}
	g.relations, g.groups = append(g.relations, int32(len(g.groups))), append(g.groups, int32(len(edges)))
	return g, nil
}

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
	case g == nil || g.tokens > c.Tokens || len(g.relations)-1 > c.Relations || len(s.Weights) != len(g.blockSizes):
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
