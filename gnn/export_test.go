package gnn

// Parts shows a graph's nodes and edges to the benchmark that hands them to the peer.
func (g *Graph) Parts() ([]Node, []Edge) { return g.nodes, g.edges }
