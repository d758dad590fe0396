package gnn

// Parts shows a graph's nodes and edges to the benchmark that hands them to the peer.
func (g *Graph) Parts() (nodes []Node, edges []Edge) {
	for _, e := range g.edges {
		edges = append(edges, Edge{int32(e.From), int32(e.To), int32(e.Relation), e.Weighted})
	}
	return g.nodes, edges
}
