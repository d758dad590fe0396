package gnn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/gnn/internal/simd"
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
	wiring
	// merged is for the first layer of training, where equal nodes still hold equal values: the first of them sends the messages of all.
	merged            func() *wiring
	blockSizes        []float32
	tokens, relations int
}

// wiring is edges, in the order of their tiles.
type wiring struct {
	edges []edge
	tiles []tile
}

// edge is an Edge in six bytes, since training holds tens of thousands of graphs.
type edge struct {
	From, To uint16
	Relation uint8
	Weighted bool
}

// scores gives the places of the edge's two attention scores.
func (e edge) scores() (destination, source int) {
	return int(e.To)*scoreWidth + 2*int(e.Relation), int(e.From)*scoreWidth + 2*int(e.Relation) + 1
}

// tile is some edges of one relation, whose messages take one matrix product. That has a row for each source if
// the relation fans out, and otherwise for each destination, whose sources are summed first: whichever are fewer.
type tile struct {
	firstEdge int32
	relation  uint8
	fansOut   bool
	// Each link joins a row to a node. pivots has one for each row, and spokes one for each edge, to its other end.
	pivots, spokes []simd.Link
}

// tileRows keeps a tile in the first-level cache.
const tileRows = 48

// NewGraph prepares a graph of up to 65,535 nodes, which lie in some number of blocks.
func NewGraph(nodes []Node, edges []Edge, blocks int) (*Graph, error) {
	if len(nodes) > math.MaxUint16 {
		return nil, fmt.Errorf("the graph has %d nodes, more than %d", len(nodes), math.MaxUint16)
	}
	g := &Graph{nodes: slices.Clone(nodes), blockSizes: make([]float32, max(blocks, 0))}
	for i, node := range nodes {
		if node.Block < 0 || int(node.Block) >= blocks || slices.Min(node.Tokens[:]) < 0 {
			return nil, fmt.Errorf("node %d has a block or token out of range", i)
		}
		g.blockSizes[node.Block]++
		g.tokens = max(g.tokens, int(slices.Max(node.Tokens[:]))+1)
	}
	g.edges = make([]edge, len(edges))
	for i, e := range edges {
		if min(e.From, e.To, e.Relation) < 0 || int(max(e.From, e.To)) >= len(nodes) || e.Relation >= maxRelations {
			return nil, fmt.Errorf("the edge from %d to %d, of relation %d, is out of range", e.From, e.To, e.Relation)
		}
		g.edges[i] = edge{uint16(e.From), uint16(e.To), uint8(e.Relation), e.Weighted}
		g.relations = max(g.relations, int(e.Relation)+1)
	}
	g.cut(len(nodes))
	g.merged = sync.OnceValue(g.mergeSources)
	return g, nil
}

func (g *Graph) mergeSources() *wiring {
	first, merged := map[Node]uint16{}, &wiring{edges: slices.Clone(g.edges)}
	for i, node := range slices.Backward(g.nodes) {
		first[node] = uint16(i)
	}
	for i, e := range merged.edges {
		merged.edges[i].From = first[g.nodes[e.From]]
	}
	merged.cut(len(g.nodes))
	return merged
}

// fanOuts finds the relations that have more destinations than sources.
func fanOuts(edges []edge, nodes int) func(relation uint8) bool {
	// sources and destinations have a bit for each relation.
	sources, destinations := make([]uint32, nodes), make([]uint32, nodes)
	var surplus [maxRelations]int
	for _, e := range edges {
		surplus[e.Relation] += int(sources[e.From]>>e.Relation&1) - int(destinations[e.To]>>e.Relation&1)
		sources[e.From], destinations[e.To] = sources[e.From]|1<<e.Relation, destinations[e.To]|1<<e.Relation
	}
	return func(relation uint8) bool { return surplus[relation] > 0 }
}

// cut sorts the edges, and divides them into tiles.
func (w *wiring) cut(nodes int) {
	fansOut := fanOuts(w.edges, nodes)
	ends := func(e edge) (pivot, spoke uint16) {
		if fansOut(e.Relation) {
			return e.From, e.To
		}
		return e.To, e.From
	}
	key := func(e edge) int64 {
		pivot, spoke := ends(e)
		return int64(e.Relation)<<32 | int64(pivot)<<16 | int64(spoke)
	}
	slices.SortFunc(w.edges, func(a, b edge) int { return cmp.Compare(key(a), key(b)) })
	pivots, spokes := make([]simd.Link, 0, len(w.edges)), make([]simd.Link, len(w.edges))
	var t *tile
	for i, e := range w.edges {
		pivot, spoke := ends(e)
		newRow := i == 0 || key(e)>>16 != key(w.edges[i-1])>>16
		if i == 0 || e.Relation != t.relation || newRow && len(t.pivots) == tileRows {
			w.tiles = append(w.tiles, tile{relation: e.Relation, firstEdge: int32(i), fansOut: fansOut(e.Relation)})
			t = &w.tiles[len(w.tiles)-1]
		}
		if newRow {
			pivots = append(pivots, simd.Link{uint16(len(t.pivots)), pivot})
			t.pivots = pivots[len(pivots)-len(t.pivots)-1:]
		}
		spokes[i] = simd.Link{uint16(len(t.pivots) - 1), spoke}
		t.spokes = spokes[t.firstEdge : i+1]
	}
}

// side is the links by which a tile's rows meet the nodes, with their weights or nil.
type side struct {
	links   []simd.Link
	weights []float32
}

// sides gives the way in to the rows and the way out, given the attention of each of the graph's edges.
func (t *tile) sides(attention []float32) (in, out side) {
	in, out = side{t.spokes, attention[t.firstEdge:]}, side{links: t.pivots}
	if t.fansOut {
		return out, in
	}
	return in, out
}

func (s side) toRows(rows, nodes []float32, width int) {
	simd.Spread(rows, nodes, width, s.links, s.weights, simd.ToFirst)
}

func (s side) toNodes(nodes, rows []float32, width int) {
	simd.Spread(nodes, rows, width, s.links, s.weights, simd.ToSecond)
}
