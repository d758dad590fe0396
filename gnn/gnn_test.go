package gnn

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var testConfig = Config{Tokens: 9, Relations: 5, Width: 16, Layers: 2, Features: 7, Hints: 2, Context: 3, Tags: 3, Overlapping: 6,
	DirectWidth: 32, MemberWidth: 16, Members: 2}

// randomExample's total depends on how many nodes have token 1, so that only the trunk can explain it.
func randomExample(t testing.TB, random *rand.Rand, group int) Example {
	c := testConfig
	nodes, marked := make([]Node, 10+random.IntN(80)), 0.0
	var edges []Edge
	for i := range nodes {
		nodes[i] = Node{Tokens: [3]int16{int16(1 + random.IntN(2+group%7)), int16(random.IntN(2) * 8)}, Block: int32(random.IntN(3))}
		if nodes[i].Tokens[0] == 1 {
			marked++
		}
		for range 3 {
			edges = append(edges, Edge{int32(random.IntN(len(nodes))), int32(i), int32(random.IntN(c.Relations)), random.IntN(2) == 0})
		}
	}
	graph, err := NewGraph(nodes, edges, 3)
	require.NoError(t, err)
	s := &Sample{Graph: graph, Weights: []float32{0.1, 0.9, 0.4}, Parts: 2, Shares: []Share{{0, 0, 1}, {1, 1, 1}, {2, 1, 0.5}, {2, 0, 0.5}},
		Context: []float32{0.3, -1, 0.5}, Tags: []int{0, 1 + random.IntN(2)}}
	for range 2 * c.Features {
		s.Features = append(s.Features, int16(random.IntN(FeatureScale)))
	}
	for i := range 2 * Terms {
		s.Nominal, s.Reference = append(s.Nominal, float32(i%3)/10), append(s.Reference, float32(i%4)/10)
	}
	return Example{Sample: s, LogTotal: math.Log(1 + marked), DirectWeight: 1, CorrectingWeight: float32(group % 2), Group: group}
}

// labelledExample's flag says whether its total is large, and its amount is that total's logarithm.
func labelledExample(t testing.TB, random *rand.Rand) Example {
	e := randomExample(t, random, 1+2*random.IntN(3))
	e.Tags, e.Group, e.Labels = []int{2}, 0, []Label{{Part: 1, Flag: e.LogTotal > 2, Amount: float32(e.LogTotal)}}
	return e
}

func randomBatch(t testing.TB, seed uint64, size int) (batch []Example) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range size {
		batch = append(batch, randomExample(t, random, i/3))
	}
	return batch
}

func newTrainer(t testing.TB, settings Settings) *Trainer {
	n, err := New(testConfig, 1)
	require.NoError(t, err)
	trainer, err := NewTrainer(n, settings)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, trainer.Close()) })
	return trainer
}

var regularised = Regularisation{Dropout{Sparse: 0.3, Features: 0.2, Hidden: 0.2, Tags: 0.3}, 0.1}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	trainer := newTrainer(t, Settings{Ranking: 0.3, Direct: regularised, Correcting: regularised, SparseFeatures: 3})
	n, random, batch := trainer.network, rand.New(rand.NewPCG(5, 5)), randomBatch(t, 1, 9)
	batch = append(batch, labelledExample(t, random))
	for i := range n.weights {
		n.weights[i] += float32(random.NormFloat64()) * 0.05 // the outputs start at zero, which would hide every other gradient
	}
	lossAt := func(b block, direction []float32, step float32) float64 {
		saved := slices.Clone(b.of(n.weights))
		defer copy(b.of(n.weights), saved)
		for i, d := range direction {
			b.of(n.weights)[i] += step * d
		}
		require.NoError(t, trainer.prepare())
		loss, _, err := trainer.differentiate(batch)
		require.NoError(t, err)
		return loss
	}
	// The loss is a 32-bit number, of which the last two bits are noise.
	rounding := lossAt(block{}, nil, 0) / (1 << 21)
	gradient := slices.Clone(trainer.workers[0].gradient)
	for i, b := range n.layout.blocks {
		// Along the gradient itself, the slope is its length; a random direction would drown in rounding.
		direction, length := slices.Clone(b.of(gradient)), 0.0
		for _, g := range direction {
			length += float64(g) * float64(g)
		}
		length = math.Sqrt(length)
		require.Positive(t, length, "block %d has no gradient", i)
		step := float32(min(0.004/length, 0.008) / length)
		slope := (lossAt(b, direction, step) - lossAt(b, direction, -step)) / (2 * float64(step) * length)
		assert.InDelta(t, length, slope, 0.03*length+rounding/(2*float64(step)*length), "block %d", i)
	}
}

func TestPredictionEqualsWhatTrainingComputes(t *testing.T) {
	trainer, batch := newTrainer(t, Settings{}), randomBatch(t, 2, 12)
	for range 5 {
		_, _, err := trainer.Step(batch, 0.01)
		require.NoError(t, err)
	}
	_, fitted, err := trainer.differentiate(batch)
	require.NoError(t, err)
	for i, e := range batch {
		p, err := trainer.network.Predict(e.Sample, Head(e.CorrectingWeight))
		require.NoError(t, err)
		assert.InDelta(t, fitted[i], math.Log(p.Total), 1e-4)
	}
}

func TestTrainingLearnsFromTheGraph(t *testing.T) {
	trainer, unseen := newTrainer(t, Settings{Workers: 2}), randomBatch(t, 999, 60)
	meanError := func() (sum float64) {
		for _, e := range unseen {
			p, err := trainer.network.Predict(e.Sample, Direct)
			require.NoError(t, err)
			sum += math.Abs(math.Log(p.Total)-e.LogTotal) / float64(len(unseen))
		}
		return sum
	}
	before := meanError()
	for step := range 150 {
		_, _, err := trainer.Step(randomBatch(t, uint64(step), 21), 0.005*(1-float64(step)/150))
		require.NoError(t, err)
	}
	assert.Less(t, meanError(), before/4)
}

func TestLabelsTeachTheTrunk(t *testing.T) {
	trainer, random := newTrainer(t, Settings{}), rand.New(rand.NewPCG(3, 3))
	tokens := slices.Clone(trainer.network.layout.tokens.of(trainer.network.weights))
	var losses []float64
	for step := range 200 {
		batch := make([]Example, 16)
		for i := range batch {
			batch[i] = labelledExample(t, random)
		}
		loss, _, err := trainer.Step(batch, 0.005*(1-float64(step)/200))
		require.NoError(t, err)
		losses = append(losses, loss)
	}
	assert.Less(t, slices.Max(losses[190:]), losses[0]/3)
	assert.NotEqual(t, tokens, trainer.network.layout.tokens.of(trainer.network.weights))

	wrong := labelledExample(t, random)
	wrong.Labels[0].Part = wrong.Parts
	_, _, err := trainer.Step([]Example{wrong}, 0.01)
	assert.ErrorContains(t, err, "a part that it lacks")
}

func TestSameSeedAndWorkersGiveTheSameWeights(t *testing.T) {
	train := func(seed uint64) []float32 {
		trainer := newTrainer(t, Settings{Workers: 3, Seed: seed, Direct: regularised, Correcting: regularised})
		for step := range 4 {
			_, _, err := trainer.Step(randomBatch(t, uint64(step), 15), 0.01)
			require.NoError(t, err)
		}
		return trainer.network.weights
	}
	assert.Equal(t, train(1), train(1))
	assert.NotEqual(t, train(1), train(2))
}

func TestFileRoundTripsAndRefusesDamage(t *testing.T) {
	n, err := New(testConfig, 3)
	require.NoError(t, err)
	data, err := n.Marshal(json.RawMessage(`{"a":1}`))
	require.NoError(t, err)
	read, about, err := Unmarshal(data)
	require.NoError(t, err)
	assert.Equal(t, n.weights, read.weights)
	assert.JSONEq(t, `{"a":1}`, string(about))

	flipped := slices.Clone(data)
	flipped[len(flipped)/2] ^= 1
	for want, damaged := range map[string][]byte{"checksum": flipped, "cut short": data[:len(data)-100], "not a loopcast model": []byte("hello")} {
		_, _, err := Unmarshal(damaged)
		assert.ErrorContains(t, err, want)
	}
}

func TestMoreTagsChangeNoPrediction(t *testing.T) {
	trainer, batch := newTrainer(t, Settings{}), randomBatch(t, 4, 6)
	_, _, err := trainer.Step(batch, 0.05)
	require.NoError(t, err)
	grown, err := trainer.network.WithTags(testConfig.Tags + 1)
	require.NoError(t, err)
	want, _ := trainer.network.Predict(batch[3].Sample, Correcting)
	batch[3].Tags = append(batch[3].Tags, testConfig.Tags)
	got, err := grown.Predict(batch[3].Sample, Correcting)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	shrunk, err := grown.WithoutLastTag()
	require.NoError(t, err)
	assert.Equal(t, trainer.network.weights, shrunk.weights)
}

func TestSamplesThatDoNotFitAreRefused(t *testing.T) {
	n, err := New(testConfig, 1)
	require.NoError(t, err)
	for name, spoil := range map[string]func(*Sample){
		"tag":      func(s *Sample) { s.Tags = []int{7} },
		"features": func(s *Sample) { s.Features = s.Features[1:] },
		"share":    func(s *Sample) { s.Shares[0].Part = 9 },
		"terms":    func(s *Sample) { s.Nominal[0] = float32(math.NaN()) },
	} {
		s := randomBatch(t, 1, 1)[0].Sample
		spoil(s)
		_, err := n.Predict(s, Direct)
		assert.Error(t, err, name)
	}
	_, err = NewGraph([]Node{{}}, []Edge{{From: 0, To: 1}}, 1)
	assert.ErrorContains(t, err, "out of range")
}

func FuzzUnmarshal(f *testing.F) {
	n, err := New(Config{Tokens: 1, Relations: 1, Width: 16, Tags: 1, DirectWidth: 16, MemberWidth: 16}, 1)
	require.NoError(f, err)
	data, err := n.Marshal(json.RawMessage("null"))
	require.NoError(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if read, _, err := Unmarshal(data); err == nil {
			require.NoError(t, read.Config().check())
		}
	})
}
