package timeline

import (
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Reach gives, for each function that some of a function's text leads to, the share of its calls that come from there.
func (t *Timeline) Reach(from *Function, span ast.Span) map[ast.Symbol]float64 {
	calls, shares := map[*counts.Function]float64{}, map[ast.Symbol]float64{}
	for _, f := range t.Order {
		share := min(calls[f]/f.Calls, 1)
		if share > 0 {
			shares[f.Symbol()] = share
		}
		for _, s := range f.Sites {
			if f == from.Function && span.Contains(s.Node.Span) {
				calls[s.Callee] += s.Count
			} else if f != from.Function {
				calls[s.Callee] += s.Count * share
			}
		}
	}
	return shares
}
