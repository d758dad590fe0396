// Package graph builds the weighted syntax-and-flow graph of ParaGraph (arXiv
// 2304.03487) for a C function, and writes it as JSON or DOT.
package graph

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/estimate/paragraph"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

// Options says which graph to build.
type Options struct {
	// Function may be left out if the file has only one candidate.
	Function string
	// Set holds sizes that override the source's comments, and Defaults those that do not.
	Set, Defaults map[string]float64
	// Threads divides the weights of work-shared loops that have no clause of their own for it; 0 means 1.
	Threads int
	// Paper leaves out the DefUse and Call edges, which the paper does not have.
	Paper bool
}

// Graph is a function, and the functions that it calls. It marshals as JSON.
type Graph struct {
	Function string `json:"function"`
	Nodes    []Node `json:"nodes"`
	Edges    []Edge `json:"edges"`
	// Assumptions lists the sizes behind the weights, and the counts that are estimates.
	Assumptions []string `json:"assumptions"`
}

// Node is a piece of syntax, a directive or a clause.
type Node struct {
	ID int `json:"id"`
	// Kind, Type and Stride are features. Label, a spelling for people to read, never is.
	Kind   string `json:"kind"`
	Type   string `json:"type,omitempty"`
	Stride string `json:"stride,omitempty"`
	Label  string `json:"label,omitempty"`
	// Count is how often one thread runs the node in one call.
	Count  float64 `json:"count"`
	File   string  `json:"file"`
	Line   int     `json:"line"`
	Column int     `json:"column"`
}

// Edge joins two nodes by their IDs.
type Edge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Type is Child, NextToken, NextSib, Ref, ForExec, ForNext, ConTrue, ConFalse, DefUse or Call.
	Type string `json:"type"`
	// Weight is the child's Count for a Child edge, and 0 for any other.
	Weight float64 `json:"weight"`
}

// Build makes a function's graph.
func Build(file *parser.File, options Options) (out *Graph, err error) {
	u := unit.New(opaque.Open(file), nest.Settings{})
	defer guard.File(u.Source.Name, &err)
	fn, err := u.Choose(options.Function)
	if err = cmp.Or(err, sizes.Check(options.Set), sizes.Check(options.Defaults)); err != nil {
		return nil, err
	}
	if err := unit.CheckGiven([]*unit.Function{fn}, options.Set); err != nil {
		return nil, err
	}
	given := unit.Given{Set: options.Set, Config: options.Defaults}
	analysis := fn.Counted(fn.Overridden(fn.Merge(given)))
	binding := fn.Bind(analysis, given)
	binding.Threads = max(options.Threads, 1)
	counter := analysis.NewCounter(binding)
	g := paragraph.Build([]*ast.Node{fn.Def}, analysis.Program, paragraph.Options{})
	counts := make([]float64, len(g.Blocks))
	for block, visits := range g.Blocks {
		for _, index := range visits {
			visit := analysis.Visits[index]
			counts[block] += counter.Runs(visit.Loop, visit.Guard).Expected / threadsOf(visit.Loop, counter, float64(binding.Threads))
		}
	}
	out = &Graph{Function: fn.Name, Edges: []Edge{}, Assumptions: []string{}}
	for id, n := range g.Nodes {
		out.Nodes = append(out.Nodes, Node{id, n.Kind, n.Type, n.Stride.String(), label(n.Syntax), counts[n.Block], n.Span.File(), n.Span.Line(), n.Span.Column()})
	}
	for _, e := range g.Edges {
		edge := Edge{From: int(e.From), To: int(e.To), Type: paragraph.EdgeNames[e.Type]}
		if e.Type == paragraph.Child {
			edge.Weight = out.Nodes[e.To].Count
		}
		if !options.Paper || e.Type <= paragraph.ConFalse {
			out.Edges = append(out.Edges, edge)
		}
	}
	for _, size := range fn.Describe(analysis, binding, given) {
		out.Assumptions = append(out.Assumptions, size.String())
	}
	for _, l := range analysis.Loops {
		if note := counter.Notes[l]; note != "" {
			out.Assumptions = append(out.Assumptions, fmt.Sprintf("line %d: %s", l.Line(), note))
		}
	}
	return out, nil
}

// threadsOf is the number of threads that share a loop's iterations.
func threadsOf(l *flow.Loop, counter *loops.Counter, otherwise float64) float64 {
	sharing := l.Construct.Within((*ast.Directive).Shares)
	if sharing == nil {
		return 1
	}
	threads := 0.0
	for c := sharing; c != nil; c = c.Construct {
		for _, name := range []string{"num_threads", "num_teams", "thread_limit"} {
			if clause := c.Clauses[name]; clause != nil {
				if x, known := counter.Number(clause); known && x > 0 {
					threads = max(threads, 1) * x
				}
			}
		}
	}
	return cmp.Or(threads, otherwise)
}

func label(n *ast.Node) string {
	switch {
	case n == nil:
	case n.Var != nil:
		return n.Var.Name
	case n.Func != nil:
		return n.Func.Name
	case n.Field != nil:
		return n.Field.Name
	case n.Kind == ast.IntLit || n.Kind == ast.FloatLit:
		return ast.Format(n)
	}
	return ""
}

var edgeColours = map[string]string{"NextToken": "orange", "NextSib": "steelblue", "Ref": "hotpink", "ForExec": "forestgreen", "ForNext": "purple",
	"ConTrue": "teal", "ConFalse": "firebrick", "DefUse": "goldenrod", "Call": "gray40"}

// WriteDOT writes the graph for Graphviz. Only Child edges shape the layout.
func (g *Graph) WriteDOT(w io.Writer) error {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", "", "&", "&amp;").Replace
	var out strings.Builder
	fmt.Fprintf(
		&out,
		"digraph \"%s\" {\n  ordering=out;\n  node [shape=box, fontname=Helvetica, fontsize=10];\n  edge [fontname=Helvetica, fontsize=9];\n",
		quote(g.Function),
	)
	for _, n := range g.Nodes {
		text := strings.TrimSpace(n.Kind+" "+n.Label) + fmt.Sprintf("\n%d:%d", n.Line, n.Column)
		fmt.Fprintf(&out, "  n%d [label=\"%s\"];\n", n.ID, quote(strings.ToValidUTF8(text, "?")))
	}
	for _, e := range g.Edges {
		if e.Type == paragraph.EdgeNames[paragraph.Child] {
			weight := strconv.FormatFloat(e.Weight, 'g', 6, 64)
			if e.Weight == math.Floor(e.Weight) && e.Weight < 1e15 {
				weight = sizes.Number(e.Weight)
			}
			fmt.Fprintf(&out, "  n%d -> n%d [class=Child, label=\"%s\"];\n", e.From, e.To, weight)
		} else {
			fmt.Fprintf(&out, "  n%d -> n%d [class=%s, tooltip=%[3]s, color=%s, style=dashed, constraint=false];\n", e.From, e.To, e.Type, edgeColours[e.Type])
		}
	}
	out.WriteString("}\n")
	_, err := io.WriteString(w, out.String())
	return err
}
