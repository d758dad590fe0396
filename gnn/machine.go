package gnn

import (
	"fmt"
	"hash"
	"hash/fnv"
	"runtime"

	"github.com/chewxy/hm"
	_ "go4.org/unsafe/assume-no-moving-gc" // tensor's own choice of version panics at start-up on current Go
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// machine is one worker's Gorgonia graph, differentiated once and run for every batch.
//
// Batches differ in size, and Gorgonia's inputs cannot. But its tape machine
// never checks what an operation returns, so each stage declares a nominal
// shape, reads the batch through the pass, and returns a tensor of the real one.
type machine struct {
	*pass
	vm   gorgonia.VM
	loss gorgonia.Value
}

func newMachine(p *pass) (m *machine, err error) {
	defer recoverInto(&err)
	m = &machine{pass: p}
	graph := gorgonia.NewGraph()
	vector := func(name string, data []float32) *gorgonia.Node {
		// Inputs of one shape are merged unless their names differ.
		return gorgonia.NewVector(graph, tensor.Float32, gorgonia.WithName(name), gorgonia.WithShape(len(data)), gorgonia.WithValue(wrap(data)))
	}
	node := vector("batch", make([]float32, nominalLength))
	var weights gorgonia.Nodes
	start := 0
	for i, s := range append(p.trunk[:len(p.trunk):len(p.trunk)], p.readout) {
		// A stage without weights takes a view of its neighbours', which it leaves alone.
		end := p.layout.stageEnds[i]
		first := min(start, end-nominalLength)
		weights = append(weights, vector(fmt.Sprint("weights", i), p.weights[first:end]))
		op := &operation{name: fmt.Sprint("stage", i), stage: s, gradient: p.gradient[first:end], scalar: s == stage(p.readout)}
		node, start = gorgonia.Must(gorgonia.ApplyOp(op, node, weights[i])), end
	}
	gorgonia.Read(node, &m.loss)
	if _, err := gorgonia.Grad(node, weights...); err != nil {
		return nil, err
	}
	vm := gorgonia.NewTapeMachine(graph)
	// The machine's finalizer and the Read above form a cycle that would never be collected.
	runtime.SetFinalizer(vm, nil)
	m.vm = vm
	return m, nil
}

// run computes a batch's loss, and adds its gradient to the pass's.
func (m *machine) run(examples []Example) (float64, error) {
	m.load(examples)
	m.vm.Reset()
	if err := m.vm.RunAll(); err != nil {
		return 0, err
	}
	return float64(m.loss.Data().(float32)), nil
}

func recoverInto(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("gnn: %v", problem)
	}
}

const nominalLength = 2

// wrap views a slice as a tensor. Gorgonia takes a single element for a scalar, so there are at least two.
func wrap(data []float32) *tensor.Dense {
	if len(data) < nominalLength {
		data = append(data[:len(data):len(data)], make([]float32, nominalLength)...)
	}
	return tensor.New(tensor.WithShape(len(data)), tensor.WithBacking(data))
}

type direction uint8

const (
	forward        direction = iota // (input, weights) to output
	backward                        // (output, its gradient) to the input's gradient
	weightGradient                  // (the backward operation) to the weights' gradient, which that has already computed
)

// operation presents a stage to Gorgonia.
type operation struct {
	name      string
	stage     stage
	direction direction
	gradient  []float32
	// scalar is set for the stage that gives the loss.
	scalar bool
}

var vectorType = gorgonia.TensorType{Dims: 1, Of: tensor.Float32}

func (o *operation) Arity() int { return 2 - int(o.direction/weightGradient) }

func (o *operation) Type() hm.Type {
	var output hm.Type = vectorType
	if o.scalar {
		output = tensor.Float32
	}
	switch o.direction {
	case forward:
		return hm.NewFnType(vectorType, vectorType, output)
	case backward:
		return hm.NewFnType(output, output, vectorType)
	}
	return hm.NewFnType(vectorType, vectorType)
}

func (o *operation) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	switch {
	case o.direction == weightGradient:
		return tensor.Shape{len(o.gradient)}, nil
	case o.direction == forward && o.scalar:
		return tensor.ScalarShape(), nil
	}
	return tensor.Shape{nominalLength}, nil
}

func (o *operation) Do(inputs ...gorgonia.Value) (result gorgonia.Value, err error) {
	// Operations run on another goroutine, where no caller could recover.
	defer recoverInto(&err)
	switch {
	case o.direction == weightGradient:
		return wrap(o.gradient), nil
	case o.direction == backward:
		gradient, _ := inputs[1].Data().([]float32)
		return wrap(o.stage.backward(gradient)), nil
	}
	output := o.stage.forward(inputs[0].Data().([]float32))
	if o.scalar {
		return gorgonia.NewF32(output[0]), nil
	}
	return wrap(output), nil
}

func (o *operation) DiffWRT(int) []bool { return []bool{true, true} }

func (o *operation) SymDiff(_ gorgonia.Nodes, output, gradient *gorgonia.Node) (gorgonia.Nodes, error) {
	back, weights := *o, *o
	back.direction, weights.direction = backward, weightGradient
	input, err := gorgonia.ApplyOp(&back, output, gradient)
	if err != nil {
		return nil, err
	}
	cached, err := gorgonia.ApplyOp(&weights, input)
	return gorgonia.Nodes{input, cached}, err
}

func (o *operation) ReturnsPtr() bool      { return false }
func (o *operation) CallsExtern() bool     { return false }
func (o *operation) OverwritesInput() int  { return -1 }
func (o *operation) String() string        { return fmt.Sprint(o.name, "/", o.direction) }
func (o *operation) WriteHash(h hash.Hash) { fmt.Fprint(h, o.String()) }

func (o *operation) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}
