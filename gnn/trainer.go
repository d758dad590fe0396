package gnn

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/gnn/internal/simd"
)

// Example is a sample with its answer.
type Example struct {
	*Sample
	// LogTotal is the logarithm of the true total.
	LogTotal float64
	// DirectWeight and CorrectingWeight say how much it counts for each head.
	DirectWeight, CorrectingWeight float32
	// Neighbouring examples of one Group, other than 0, are also trained to be in the right order.
	Group int
	// An example with Labels is trained on them, and not on its total. It needs a tag of its own, and no Group.
	Labels []Label
}

func (e Example) weight(direct bool) float64 {
	if direct {
		return float64(e.DirectWeight)
	}
	return float64(e.CorrectingWeight)
}

// Dropout holds the rates at which a head's inputs and hidden values are dropped in training.
type Dropout struct {
	// Sparse is for the pooled nodes and the first Settings.SparseFeatures; Features, for the rest.
	Sparse, Features, Hidden float64
	// Tags is how often a sample keeps only its first tag.
	Tags float64
}

// Regularisation is what keeps a head from fitting noise.
type Regularisation struct {
	Dropout Dropout
	Decay   float64
}

// Settings says how to train. The trunk decays as the direct head does.
type Settings struct {
	Direct, Correcting Regularisation
	SparseFeatures     int
	// Ranking is the weight of the loss for the order within groups.
	Ranking float64
	Seed    uint64
	Workers int
	// OnlyTags, unless it is nil, freezes every weight but those of these tags, so
	// that samples with other tags keep their answers. FreeMembers thaws the correcting head.
	OnlyTags    []int
	FreeMembers bool
}

// Trainer fits a network with AdamW. The same batches, seed and number of workers give the same weights.
type Trainer struct {
	network    *Network
	settings   Settings
	workers    []*machine
	transposed []float32
	// free lists the weights that may change.
	free []block
	// moments holds Adam's first moments, and then its second.
	moments []float32
	steps   uint64
}

// NewTrainer prepares to change a network's weights.
func NewTrainer(n *Network, settings Settings) (*Trainer, error) {
	t := &Trainer{network: n, settings: settings, transposed: make([]float32, len(n.weights)), moments: make([]float32, 2*len(n.weights))}
	if slices.ContainsFunc(settings.OnlyTags, func(tag int) bool { return tag < 0 || tag >= n.config.Tags }) {
		return nil, errors.New("a tag to train is out of range")
	}
	t.free = n.layout.free(n.config.Tags, settings)
	for range max(settings.Workers, 1) {
		p := n.newPass(make([]float32, len(n.weights)))
		p.transposed, p.settings, p.random = t.transposed, settings, rand.NewPCG(0, 0)
		m, err := newMachine(p)
		if err != nil {
			return nil, err
		}
		t.workers = append(t.workers, m)
	}
	return t, t.prepare()
}

// inParallel runs a job for each worker, the first on the calling goroutine.
func (t *Trainer) inParallel(job func(worker int) error) error {
	var group errgroup.Group
	for worker := 1; worker < len(t.workers); worker++ {
		group.Go(func() error { return job(worker) })
	}
	return errors.Join(job(0), group.Wait())
}

// prepare transposes the matrices that the backward steps multiply by.
func (t *Trainer) prepare() error {
	n, c := t.network, t.network.config
	return t.inParallel(func(worker int) error {
		turn := 0
		transpose := func(b block, offset, size, width int) {
			if turn++; turn%len(t.workers) == worker {
				simd.Transpose(b.of(t.transposed)[offset:], b.of(n.weights)[offset:offset+size], width)
			}
		}
		if worker == 0 {
			n.refresh()
		}
		for _, l := range n.layout.layers {
			for r := range c.Relations {
				transpose(l.messages, r*c.Width*c.Width, c.Width*c.Width, c.Width)
			}
		}
		for _, h := range n.layout.heads {
			transpose(h.input, 0, c.pooledWidth()*h.width, h.width)
			for _, gates := range h.gates {
				transpose(gates, 0, gates.size, 2*h.width)
			}
			for tag := range c.Tags {
				transpose(h.output, tag*(h.width+1)*outputs, h.width*outputs, outputs)
			}
		}
		return nil
	})
}

// chunkNodes is about how many nodes go through the network at a time, so that their values stay in cache.
const chunkNodes = 1500

// Step trains on one batch at a learning rate. It returns the mean loss, and each example's log total as predicted.
func (t *Trainer) Step(batch []Example, rate float64) (loss float64, fitted []float64, err error) {
	if loss, fitted, err = t.differentiate(batch); err != nil {
		return 0, nil, err
	}
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return 0, nil, errors.New("the loss is no longer finite: lower the learning rate")
	}
	t.steps++
	return loss / float64(len(batch)), fitted, errors.Join(t.update(rate, float32(len(batch))), t.prepare())
}

// differentiate leaves the batch's gradient spread over the workers.
func (t *Trainer) differentiate(batch []Example) (float64, []float64, error) {
	if len(batch) == 0 {
		return 0, nil, errors.New("the batch is empty")
	}
	for _, e := range batch {
		if e.DirectWeight > 0 && e.Nominal == nil || e.CorrectingWeight > 0 && e.Reference == nil {
			return 0, nil, errors.New("an example has a weight for a head for which it has no terms")
		} else if slices.ContainsFunc(e.Labels, func(l Label) bool { return l.Part < 0 || l.Part >= e.Parts }) {
			return 0, nil, errors.New("an example has a label for a part that it lacks")
		}
	}
	fitted, losses := make([]float64, len(batch)), make([]float64, len(t.workers))
	shares := divide(batch, len(t.workers))
	err := t.inParallel(func(worker int) error {
		m, offset := t.workers[worker], shares[worker]
		own := batch[offset:shares[worker+1]]
		m.random.Seed(t.settings.Seed, t.steps<<12|uint64(worker))
		clear(m.gradient)
		chunks := divide(own, 1+nodesIn(own)/chunkNodes)
		for i, start := range chunks[:len(chunks)-1] {
			if start == chunks[i+1] {
				continue
			}
			loss, err := m.run(own[start:chunks[i+1]])
			if err != nil {
				return err
			}
			losses[worker] += loss
			copy(fitted[offset+start:], m.readout.fitted)
		}
		return nil
	})
	total := 0.0
	for _, loss := range losses {
		total += loss
	}
	return total, fitted, err
}

// effort is about what an example costs, in nodes.
func effort(e Example) int { return len(e.Graph.nodes) + 8*e.Parts }

func nodesIn(examples []Example) (total int) {
	for _, e := range examples {
		total += effort(e)
	}
	return total
}

// divide cuts examples into runs of about equal effort, never within a group. It returns the runs' starts, and the end.
func divide(examples []Example, runs int) []int {
	cuts, total, done := []int{0}, nodesIn(examples), 0
	for i, e := range examples {
		if len(cuts) < runs && (done+effort(e)/2)*runs >= total*len(cuts) && i > 0 && (e.Group == 0 || e.Group != examples[i-1].Group) {
			cuts = append(cuts, i)
		}
		done += effort(e)
	}
	for len(cuts) <= runs {
		cuts = append(cuts, len(examples))
	}
	return cuts
}

// Adam's constants, and the length to which a gradient is clipped.
const (
	firstDecay  = 0.9
	secondDecay = 0.99
	epsilon     = 1e-8
	clipLength  = 1
)

func (t *Trainer) update(rate float64, examples float32) error {
	n, gradient := t.network, t.workers[0].gradient
	// span is a worker's share of the weights, in whole blocks of 16 but for the last.
	span := func(worker int) (int, int) {
		cut := func(w int) int {
			return min((len(gradient)*w/len(t.workers)+simd.Block-1)/simd.Block*simd.Block, len(gradient))
		}
		return cut(worker), cut(worker + 1)
	}
	squares := make([]float64, len(t.workers))
	err := t.inParallel(func(worker int) error {
		start, end := span(worker)
		for at := start; at < end; at += 4096 {
			piece := gradient[at:min(at+4096, end)]
			for _, other := range t.workers[1:] {
				simd.Axpy(piece, other.gradient[at:], 1)
			}
			squares[worker] += float64(simd.Dot(piece, piece))
		}
		return nil
	})
	length := 0.0
	for _, part := range squares {
		length += part
	}
	step := simd.AdamStep{
		Scale: min(1/examples, clipLength/float32(math.Sqrt(length)+epsilon)), First: firstDecay, Second: secondDecay, Epsilon: epsilon,
		Rate: float32(rate * math.Sqrt(1-math.Pow(secondDecay, float64(t.steps))) / (1 - math.Pow(firstDecay, float64(t.steps)))),
	}
	decays := [...]float64{0, t.settings.Direct.Decay, t.settings.Correcting.Decay}
	return errors.Join(err, t.inParallel(func(worker int) error {
		start, end := span(worker)
		for _, b := range t.free {
			if from, to := max(b.start, start), min(b.start+b.size, end); from < to {
				own := step
				own.Keep = float32(1 - rate*decays[b.decay])
				simd.Adam(n.weights[from:to], gradient[from:to], t.moments[from:to], t.moments[len(gradient)+from:], &own)
			}
		}
		return nil
	}))
}

// State is the optimiser's memory, for a checkpoint.
func (t *Trainer) State() (steps uint64, moments []float32) { return t.steps, slices.Clone(t.moments) }

// Restore sets what State returned.
func (t *Trainer) Restore(steps uint64, moments []float32) error {
	if len(moments) != len(t.moments) {
		return errors.New("the optimiser's state is for another network")
	}
	t.steps = steps
	copy(t.moments, moments)
	return nil
}

// Close releases the workers' machines.
func (t *Trainer) Close() error {
	var err error
	for _, m := range t.workers {
		err = cmp.Or(err, m.vm.Close())
	}
	return err
}
