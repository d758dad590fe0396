package gnn_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/testkit"
)

// These are the peer's defaults.
const peerGraphs, peerBatch, peerWidth, peerLayers = 128, 32, 64, 3

// trainBatch is the size that train uses on a large dataset.
const trainBatch = 256

// realExamples encodes one row from each of many measured files.
func realExamples(b *testing.B, schema kernel.Schema) (examples []gnn.Example) {
	d, err := dataset.Read(testkit.Path("measured", "train"))
	require.NoError(b, err)
	encoder, err := kernel.NewEncoder(schema)
	require.NoError(b, err)
	files := d.ByFile()
	for i := range peerGraphs {
		rows := files[i*len(files)/peerGraphs]
		row := d.Rows[rows[i%len(rows)]]
		fn, err := testkit.Unit(b, testkit.Read(b, d.Path(row))).Named(row.Function)
		require.NoError(b, err)
		device, err := accelerators.Load(row.Device)
		require.NoError(b, err)
		in, err := encoder.Encode(kernel.Whole(fn, nil).At(unit.Given{Set: row.Set}, 2).On(opaque.Open(device), cost.Run{Threads: row.Threads}))
		require.NoError(b, err)
		in.Tags = []int{0}
		examples = append(examples, gnn.Example{Sample: in.Sample, LogTotal: math.Log(row.Seconds), DirectWeight: 1})
	}
	return examples
}

func writeForPeer(b *testing.B, examples []gnn.Example) string {
	var lines bytes.Buffer
	for _, e := range examples {
		nodes, edges := e.Graph.Parts()
		kinds, links := []int16{}, [][4]float32{}
		for _, node := range nodes {
			kinds = append(kinds, node.Tokens[0])
		}
		for _, edge := range edges {
			link := [4]float32{float32(edge.From), float32(edge.To), float32(edge.Relation)}
			if edge.Weighted {
				link[3] = e.Weights[nodes[edge.To].Block]
			}
			links = append(links, link)
		}
		require.NoError(b, json.NewEncoder(&lines).Encode(map[string]any{"nodes": kinds, "edges": links, "label": e.LogTotal}))
	}
	path := filepath.Join(b.TempDir(), "graphs.jsonl")
	require.NoError(b, os.WriteFile(path, lines.Bytes(), 0o644))
	return path
}

type peerFigures struct {
	GraphsPerSecond float64 `json:"train_graphs_per_s"`
	Nodes           int     `json:"infer_nodes"`
	Milliseconds    float64 `json:"infer_ms"`
}

func runPeer(b *testing.B, python, impl, data string) (figures peerFigures) {
	out, err := exec.Command(python, filepath.Join("..", "scripts", "peer_rgat.py"), "--impl", impl, "--data", data, "--seconds", "2").Output()
	require.NoError(b, err)
	require.NoError(b, json.Unmarshal(out, &figures))
	return figures
}

// graphsPerSecond gives the median rates of one worker and of two. They take turns, so that the machine's drift affects both.
func graphsPerSecond(b *testing.B, network *gnn.Network, examples []gnn.Example, batch int) (one, two float64) {
	var trainers [2]*gnn.Trainer
	var rates [2][]float64
	for i := range trainers {
		var err error
		trainers[i], err = gnn.NewTrainer(network, gnn.Settings{Workers: i + 1})
		require.NoError(b, err)
		defer trainers[i].Close()
	}
	const turns, passes = 7, 2
	for range turns {
		for i, trainer := range trainers {
			start := time.Now()
			for part := range slices.Chunk(slices.Repeat(examples, passes), batch) {
				_, _, err := trainer.Step(part, 1e-4)
				require.NoError(b, err)
			}
			rates[i] = append(rates[i], float64(passes*len(examples))/time.Since(start).Seconds())
		}
	}
	return median(rates[0]), median(rates[1])
}

// BenchmarkAgainstPyTorch needs LOOPCAST_PYTHON to name a Python that has torch and torch_geometric.
func BenchmarkAgainstPyTorch(b *testing.B) {
	python := os.Getenv("LOOPCAST_PYTHON")
	if python == "" {
		b.Skip("LOOPCAST_PYTHON is not set")
	}
	schema := kernel.NewSchema(kernel.Full)
	examples := realExamples(b, schema)
	data := writeForPeer(b, examples)
	network, err := gnn.New(gnn.Config{Tokens: len(schema.Tokens) + 1, Relations: kernel.Relations, Width: peerWidth, Layers: peerLayers,
		Features: len(schema.Features), Hints: kernel.Features().Hints, Context: len(schema.Context), Tags: 1, DirectWidth: peerWidth, MemberWidth: peerWidth}, 1)
	require.NoError(b, err)
	// Each round is one sample of every ratio, since a shared machine's speed drifts.
	samples := map[string][]float64{}
	for b.Loop() {
		pyg, fast := runPeer(b, python, "pyg", data), runPeer(b, python, "fast", data)
		one, two := graphsPerSecond(b, network, examples, peerBatch)
		oneLarge, twoLarge := graphsPerSecond(b, network, examples, trainBatch)
		same := examples[slices.IndexFunc(examples, func(e gnn.Example) bool { nodes, _ := e.Graph.Parts(); return len(nodes) == fast.Nodes })]
		for unit, x := range map[string]float64{
			"graphs/s": one, "x-fast": one / fast.GraphsPerSecond, "x-pyg": one / pyg.GraphsPerSecond, "nodes": float64(fast.Nodes),
			"x-two-workers": two / one, "x-two-workers-batch-256": twoLarge / oneLarge, "x-one-graph": fast.Milliseconds / 1e3 / secondsForOne(b, network, same),
		} {
			samples[unit] = append(samples[unit], x)
		}
	}
	for unit, values := range samples {
		b.ReportMetric(median(values), unit)
	}
	b.Logf("x-fast %.2f, x-two-workers %.2f, at 256 %.2f", samples["x-fast"], samples["x-two-workers"], samples["x-two-workers-batch-256"])
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func secondsForOne(b *testing.B, network *gnn.Network, e gnn.Example) float64 {
	times := make([]float64, 99)
	for i := range times {
		start := time.Now()
		_, err := network.Predict(e.Sample, gnn.Direct)
		times[i] = time.Since(start).Seconds()
		require.NoError(b, err)
	}
	return median(times)
}
