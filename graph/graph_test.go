package graph

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/parser"
)

const clamp = `static float twice(float x) { return x + x; }
void clamp(int n, float *a) {
  PRAGMA
  for (int i = 0; i < n; i++) {
    float t = twice(a[i]);
    if (t > 0)
      a[i] = 7;
    else
      a[i] = 9;
  }
}`

func build(t *testing.T, text, pragma string, options Options) *Graph {
	t.Helper()
	file, err := parser.Parse("k.c", []byte(strings.Replace(text, "PRAGMA", pragma, 1)), parser.Options{})
	require.NoError(t, err)
	options.Set = map[string]float64{"n": 800}
	g, err := Build(file, options)
	require.NoError(t, err)
	return g
}

// links lists each type's edges by the positions of their ends.
func links(g *Graph) map[string][]string {
	found := map[string][]string{}
	for _, e := range g.Edges {
		from, to := g.Nodes[e.From], g.Nodes[e.To]
		found[e.Type] = append(found[e.Type], fmt.Sprintf("%d:%d>%d:%d", from.Line, from.Column, to.Line, to.Column))
	}
	return found
}

func TestEdgesJoinWhatThePaperSays(t *testing.T) {
	paper := links(build(t, clamp, "", Options{Paper: true}))
	assert.Len(t, paper, 8)
	assert.ElementsMatch(t, []string{"4:8>4:19", "4:19>4:31"}, paper["ForExec"], "start to condition to body")
	assert.ElementsMatch(t, []string{"4:31>4:26", "4:26>4:19"}, paper["ForNext"], "body to step to condition")
	assert.Equal(t, []string{"6:9>7:7"}, paper["ConTrue"])
	assert.Equal(t, []string{"6:9>9:7"}, paper["ConFalse"])
	assert.Contains(t, paper["Ref"], "6:9>5:11")
	assert.Contains(t, paper["NextSib"], "5:5>6:5")
	assert.Contains(t, paper["NextToken"], "4:19>4:23")
	assert.Contains(t, paper["Child"], "4:3>4:31")

	full := links(build(t, clamp, "", Options{}))
	assert.Len(t, full, 10)
	assert.Equal(t, []string{"5:15>1:1"}, full["Call"])
	assert.NotEmpty(t, full["DefUse"])
}

func TestWeightsCountRunsOnOneThread(t *testing.T) {
	for pragma, body := range map[string]float64{"": 800, "#pragma omp simd": 800, "#pragma omp parallel for": 100, "#pragma omp parallel for num_threads(4)": 200,
		"#pragma omp target teams distribute parallel for num_teams(5) thread_limit(16)": 10} {
		g, weights := build(t, clamp, pragma, Options{Threads: 8}), map[int]float64{}
		for _, e := range g.Edges {
			if e.Type == "Child" {
				weights[g.Nodes[e.To].Line] = e.Weight
			} else {
				assert.Zero(t, e.Weight)
			}
		}
		assert.Equal(t, []float64{1, body, body / 2, body / 2}, []float64{weights[2], weights[5], weights[7], weights[9]}, pragma)
	}
}

func TestSpellingsAndCommentsChangeOnlyLabels(t *testing.T) {
	one := build(t, clamp, "", Options{})
	other := build(t, strings.NewReplacer("twice", "dbl", "a[", "data[", "*a", "*data", "else", "else /* rare */").Replace(clamp), "", Options{})
	assert.Equal(t, one.Edges, other.Edges)
	for i, n := range one.Nodes {
		m := other.Nodes[i]
		assert.Equal(t, []any{n.Kind, n.Type, n.Stride, n.Count}, []any{m.Kind, m.Type, m.Stride, m.Count})
	}
}

func TestExportsHoldEveryNodeAndEdge(t *testing.T) {
	g := build(t, clamp, "", Options{})
	text, err := json.Marshal(g)
	require.NoError(t, err)
	var again Graph
	require.NoError(t, json.Unmarshal(text, &again))
	assert.Equal(t, *g, again)
	assert.Equal(t, []string{"n = 800 (set)"}, again.Assumptions)

	g.Nodes[1].Label = `'"\`
	var dot strings.Builder
	require.NoError(t, g.WriteDOT(&dot))
	assert.Equal(t, len(g.Edges), strings.Count(dot.String(), " -> "))
	assert.Equal(t, len(g.Nodes), strings.Count(dot.String(), " [label="))
	assert.Contains(t, dot.String(), `[class=Child, label="400"]`)
	assert.Contains(t, dot.String(), `'\"\\\n2:16"]`)
}

func TestBuildSaysWhatItNeeds(t *testing.T) {
	file, err := parser.Parse("k.c", []byte("void f(int *a) { for (;;) *a = 1; }\nvoid g(int *a) { while (*a) a++; }"), parser.Options{})
	require.NoError(t, err)
	_, err = Build(file, Options{})
	assert.ErrorContains(t, err, "name the function")
	_, err = Build(file, Options{Function: "g", Set: map[string]float64{"n": 1e300}})
	assert.ErrorContains(t, err, "is not between")
}
