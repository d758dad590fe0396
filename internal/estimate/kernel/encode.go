package kernel

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/paragraph"
)

// Detail is how much of the analysis the network is shown. Less than Full is for the paper's comparison.
type Detail string

// The levels of detail.
const (
	// Tree is the syntax tree alone; Edges adds the paper's other seven edge types; Weights, its execution counts.
	Tree    Detail = "tree"
	Edges   Detail = "edges"
	Weights Detail = "weights"
	// Full adds def-use and call edges, types and strides, and each loop's features and nominal costs.
	Full Detail = "full"
	// Values is Full with the graph of values, dependences and loops in place of the syntax tree.
	Values Detail = "values"
)

// HasFeatures reports whether the network is shown each loop's features and costs, and not only a graph.
func (d Detail) HasFeatures() bool { return d == Full || d == Values }

// Details lists the levels.
var Details = []Detail{Tree, Edges, Weights, Full, Values}

// Relations is the number of edge types that the network sees: the graph's, and Child reversed.
const Relations = int(paragraph.EdgeTypes) + 1

// Schema names a network's inputs and outputs. It is stored with the model.
type Schema struct {
	Detail         Detail   `json:"detail"`
	FeatureVersion int      `json:"feature_version"`
	FormulaVersion int      `json:"formula_version"`
	Tokens         []string `json:"tokens"`
	Features       []string `json:"features"`
	Context        []string `json:"context"`
	Terms          []string `json:"terms"`
}

// NewSchema describes what this release computes.
func NewSchema(detail Detail) Schema {
	return Schema{detail, FeatureVersion, cost.FormulaVersion, paragraph.Vocabulary(), Features().Features, Features().Context, cost.TermNames[:]}
}

// Encoder makes a network's inputs as its schema names them. It is safe for concurrent use.
type Encoder struct {
	detail Detail
	tokens map[string]int16
	// features, context and terms give the place of each of the schema's in this release's lists.
	features, context, terms []int
	launch                   []bool
}

// launchFeatures are those that the paper gives its network beside the graph.
var launchFeatures = []string{"shared", "offloaded", "threads", "teams", "team_size"}

// NewEncoder fails if the schema names something that this release cannot compute.
func NewEncoder(s Schema) (*Encoder, error) {
	e := &Encoder{detail: s.Detail, tokens: make(map[string]int16, len(s.Tokens))}
	for i, token := range s.Tokens {
		e.tokens[token] = int16(i + 1)
	}
	var err error
	find := func(kind string, wanted, have []string) []int {
		places := make([]int, len(wanted))
		for i, name := range wanted {
			places[i] = i
			if i >= len(have) || have[i] != name {
				places[i] = slices.Index(have, name)
			}
			if places[i] < 0 {
				err = fmt.Errorf("the model needs the %s %q, which this loopcast does not have: it is from a later release", kind, name)
			}
		}
		return places
	}
	e.features = find("feature", s.Features, Features().Features)
	e.context = find("figure", s.Context, Features().Context)
	e.terms = find("cost term", s.Terms, cost.TermNames[:])
	for _, name := range s.Features {
		e.launch = append(e.launch, slices.Contains(launchFeatures, name))
	}
	if len(s.Terms) != gnn.Terms || !slices.Contains(Details, s.Detail) {
		err = fmt.Errorf("the model's list of terms, or its detail %q, is not one that this loopcast knows", s.Detail)
	}
	return e, err
}

// topology is a view's graph, prepared for one encoder.
type topology struct {
	graph *gnn.Graph
	// blocks holds the visits of each block. Statements that always run together are one block.
	blocks [][]int32
	err    error
}

func (e *Encoder) topology(v *view) *topology {
	if known, found := v.topologies.Load(e); found {
		return known.(*topology)
	}
	build, t := v.graph, &topology{}
	if e.detail == Values {
		build = v.values
	}
	g := build()
	merged := make([]int32, len(g.Blocks))
	visits := v.analysis().Visits
	for i, block := range g.Blocks {
		at := slices.IndexFunc(t.blocks, func(other []int32) bool {
			return slices.EqualFunc(block, other, func(a, b int32) bool { return visits[a].Loop == visits[b].Loop && visits[a].Guard == visits[b].Guard })
		})
		if at < 0 {
			at, t.blocks = len(t.blocks), append(t.blocks, block)
		}
		merged[i] = int32(at)
	}
	nodes, edges := make([]gnn.Node, len(g.Nodes)), make([]gnn.Edge, 0, len(g.Edges)+len(g.Nodes))
	for i, n := range g.Nodes {
		nodes[i] = gnn.Node{Block: merged[n.Block], Tokens: [3]int16{e.tokens[n.Kind]}}
		if e.detail.HasFeatures() {
			nodes[i].Tokens[1], nodes[i].Tokens[2] = e.tokens[n.Type], e.tokens[n.Stride.String()]
		}
	}
	kept := map[Detail]paragraph.EdgeType{Tree: paragraph.Child, Edges: paragraph.ConFalse, Weights: paragraph.ConFalse, Full: paragraph.Call,
		Values: paragraph.Call}[e.detail]
	for _, edge := range g.Edges {
		if edge.Type <= kept {
			edges = append(edges, gnn.Edge{From: edge.From, To: edge.To, Relation: int32(edge.Type), Weighted: edge.Type == paragraph.Child})
		}
		if edge.Type == paragraph.Child {
			edges = append(edges, gnn.Edge{From: edge.To, To: edge.From, Relation: int32(paragraph.EdgeTypes)})
		}
	}
	t.graph, t.err = gnn.NewGraph(nodes, edges, len(t.blocks))
	v.topologies.Store(e, t)
	return t
}

// maxParts bounds the loops that the network sees one by one. Lighter ones are added to the code outside loops.
const maxParts = 40

// Encoded is a case as the network takes it.
type Encoded struct {
	*gnn.Sample
	// PartOf gives the part to which each of the work's loops belongs.
	PartOf []int
}

// Encode makes the network's input. The caller sets its Tags.
func (e *Encoder) Encode(c *Case) (Encoded, error) {
	t, nominal := e.topology(c.view), c.nominal()
	if t.err != nil {
		return Encoded{}, t.err
	}
	d, order := newDescription(c, nominal), e.parts(c, nominal)
	s := &gnn.Sample{Graph: t.graph, Parts: len(order), Features: make([]int16, 0, len(order)*len(e.features)),
		Nominal: make([]float32, len(order)*gnn.Terms), Reference: make([]float32, len(order)*gnn.Terms)}
	out := Encoded{s, make([]int, len(c.Work.Loops))}
	values := &sheet{values: make([]float64, 0, len(Features().Features))}
	for part, loop := range order {
		if e.detail.HasFeatures() {
			out.PartOf[loop] = part
		}
		values.values = values.values[:0]
		d.body(values, loop)
		d.shape(values, loop)
		d.hints(values, loop)
		for i, place := range e.features {
			x := values.values[place]
			if math.IsNaN(x) || !e.detail.HasFeatures() && !e.launch[i] {
				x = 0
			}
			s.Features = append(s.Features, int16(min(max(x*gnn.FeatureScale, math.MinInt16), math.MaxInt16)))
		}
	}
	for loop, part := range out.PartOf {
		for i, term := range e.terms {
			s.Nominal[part*gnn.Terms+i] += float32(nominal[loop].Terms[term])
			s.Reference[part*gnn.Terms+i] += float32(c.Bill.Lines[loop].Terms[term])
		}
	}
	if !e.detail.HasFeatures() {
		clear(s.Nominal)
		s.Nominal[gnn.Terms-1] = 1e-3
	}
	values.values = values.values[:0]
	context(values, c.Machine)
	for _, place := range e.context {
		s.Context = append(s.Context, float32(values.values[place]))
	}
	e.weigh(c, t, out)
	return out, nil
}

// parts picks the loops that the network sees, the code outside loops first.
func (e *Encoder) parts(c *Case, nominal []cost.Line) []int {
	order := []int{0}
	for i := 1; i < len(c.Work.Loops); i++ {
		if c.Work.Loops[i].Iterations > 0 {
			order = append(order, i)
		}
	}
	if len(order) > maxParts || !e.detail.HasFeatures() {
		slices.SortStableFunc(order[1:], func(a, b int) int { return cmp.Compare(nominal[b].Seconds(), nominal[a].Seconds()) })
	}
	if !e.detail.HasFeatures() {
		// One part stands for the whole, with the launch of its first shared loop.
		shared := slices.IndexFunc(c.Work.Loops, func(l cost.Loop) bool { return l.Sharing != nil })
		return []int{max(shared, 0)}
	}
	return order[:min(len(order), maxParts)]
}

// weigh gives each block the logarithm of how often one thread runs it, and its share in each part.
func (e *Encoder) weigh(c *Case, t *topology, out Encoded) {
	visits := c.view.analysis().Visits
	out.Weights = make([]float32, len(t.blocks))
	for block, indices := range t.blocks {
		runs, first := 0.0, len(out.Shares)
		for _, index := range indices {
			loop, frequency := visits[index].Loop.Index, c.Profile.Frequencies[index]
			l := &c.Work.Loops[loop]
			threads := c.threads(l)
			if l.Offloaded && l.Sharing != nil && c.Machine.Class == cost.GPU {
				threads = c.Machine.Cores * c.Machine.ThreadsPerCore
			}
			if l.Sharing != nil {
				threads = min(threads, l.Sharing.Width)
			}
			runs += l.Iterations * frequency / threads
			share := gnn.Share{Block: uint16(block), Part: uint16(out.PartOf[loop]), Frequency: float32(frequency)}
			if last := len(out.Shares) - 1; last >= first && out.Shares[last].Part == share.Part {
				out.Shares[last].Frequency += share.Frequency
			} else {
				out.Shares = append(out.Shares, share)
			}
		}
		if !e.detail.HasFeatures() {
			out.Shares = append(out.Shares[:first], gnn.Share{Block: uint16(block), Frequency: 1})
		}
		if e.detail.HasFeatures() || e.detail == Weights {
			out.Weights[block] = float32(math.Log1p(runs) / 8)
		}
	}
}

// Scale returns a bill with the network's factors applied to each loop's terms.
func (e *Encoder) Scale(bill *cost.Bill, in Encoded, logFactors []float32) *cost.Bill {
	scaled := *bill
	scaled.Lines = slices.Clone(bill.Lines)
	for loop, part := range in.PartOf {
		for i, term := range e.terms {
			if seconds := &scaled.Lines[loop].Terms[term]; *seconds > 0 {
				*seconds *= math.Exp(float64(logFactors[part*gnn.Terms+i]))
			}
		}
	}
	return &scaled
}
