package graph_test

import (
	"fmt"
	"log"

	"github.com/loopcast/loopcast/graph"
	"github.com/loopcast/loopcast/parser"
)

func ExampleBuild() {
	file, err := parser.Parse("clear.c", []byte(`void clear(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = 0;
}`), parser.Options{})
	if err != nil {
		log.Fatal(err)
	}
	g, err := graph.Build(file, graph.Options{Set: map[string]float64{"n": 100}})
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range g.Nodes {
		if node.Kind == "for" {
			fmt.Printf("the loop on line %d starts %g times\n", node.Line, node.Count)
		}
	}
	// Output:
	// the loop on line 2 starts 1 times
	// the loop on line 3 starts 100 times
}
