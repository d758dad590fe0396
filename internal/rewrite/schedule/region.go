package schedule

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Region is one outermost loop with its directives, or several that are neighbours.
// It is not safe for concurrent use.
type Region struct {
	// Analysis is the function's estimate, of which Loops are the region's.
	*deps.Analysis
	openmp.Surroundings
	// Resident is the user's word that the arrays are on the device.
	Resident bool
	Loops    []*flow.Loop
	// Statements covers the loops, and any plain statements between them.
	Statements []*ast.Node

	function     *nest.Function
	written      *nest.Code
	interchanged map[string]*swapped
	rewritten    *rewriting
	unlocked     *nest.Code
}

// code is the region as the safety checks see it.
func (r *Region) code() *nest.Code {
	if r.written == nil {
		var loops []*ast.Node
		for _, l := range r.Loops {
			loops = append(loops, l.Node)
		}
		r.written, r.interchanged = r.function.Code(r.Statements, loops...), map[string]*swapped{}
	}
	return r.written
}

// Fork gives the same region, for another goroutine.
func (r *Region) Fork() *Region {
	fork := *r
	fork.Forget()
	return &fork
}

// Forget lets go of the region's proofs, which are far larger than the variants that they gave.
func (r *Region) Forget() { r.written, r.interchanged, r.rewritten, r.unlocked = nil, nil, nil, nil }

// Parallel says whether one of the region's own loops could be shared out as it stands.
func (r *Region) Parallel(l *flow.Loop) (*nest.Permit, error) {
	return r.code().Parallel(r.function.Outlined(l), 1)
}

// InBlock reports whether more statements can stand where the region does.
func (r *Region) InBlock() bool { return r.function.InBlock(r.Statements[0]) }

// statementOf is a loop with the directives that stand before it.
func statementOf(l *flow.Loop) *ast.Node {
	for _, c := range l.Wrappers() {
		if d := c.Directive; d.BindsLoop() || d.Has("target") || d.Forks() {
			return c.Node
		}
	}
	return l.Node
}

// Regions lists a function's, one for each outermost loop of its own text.
func Regions(fn *nest.Function, around openmp.Surroundings, resident bool) (regions []*Region) {
	for _, l := range fn.Estimate().Tops() {
		regions = append(regions, &Region{
			Analysis: fn.Estimate(), Surroundings: around, Resident: resident,
			Loops: []*flow.Loop{l}, Statements: []*ast.Node{statementOf(l)}, function: fn,
		})
	}
	return regions
}

// maxNeighbours bounds the loops that one data region may cover.
const maxNeighbours = 12

// Neighbours merges each run of regions that follow one another in a block, for a data region around them all.
func Neighbours(regions []*Region) []*Region {
	if len(regions) < 2 {
		return nil
	}
	byStatement := map[*ast.Node]*Region{}
	for _, r := range regions {
		byStatement[r.Statements[0]] = r
	}
	var merged []*Region
	regions[0].Function.Def.Walk(func(block *ast.Node) bool {
		if team := wholeTeam(block, byStatement); team != nil {
			merged = append(merged, team)
			return false
		}
		for start := 0; block.Kind == ast.Block && !block.Buried && start < len(block.Kids); start++ {
			if first := byStatement[block.Kids[start]]; first != nil {
				run := first.extend(block.Kids[start:], byStatement)
				start += len(run.Statements) - 1
				if len(run.Loops) > 1 {
					merged = append(merged, run)
				}
			}
		}
		return !block.IsLoop()
	})
	return merged
}

// wholeTeam is the region of a parallel directive that holds several loops and nothing else, or nil.
func wholeTeam(n *ast.Node, byStatement map[*ast.Node]*Region) *Region {
	if n.Kind != ast.Omp || n.Directive.Name() != "parallel" {
		return nil
	}
	statements := ast.Proper(n.Body())
	if len(statements) < 2 || len(statements) > maxNeighbours || slices.ContainsFunc(statements, func(own *ast.Node) bool { return byStatement[own] == nil }) {
		return nil
	}
	team := byStatement[statements[0]].Fork()
	team.Statements, team.Loops = []*ast.Node{n}, nil
	for _, own := range statements {
		team.Loops = append(team.Loops, byStatement[own].Loops[0])
	}
	return team
}

// extend takes in the regions that follow r, as far as nothing in between stands in the way.
func (r *Region) extend(following []*ast.Node, byStatement map[*ast.Node]*Region) *Region {
	run := &Region{Analysis: r.Analysis, Surroundings: r.Surroundings, Resident: r.Resident, function: r.function}
	var loops []*flow.Loop
	var declared []*ast.Var
	for i, statement := range following {
		next := byStatement[statement]
		if statement.Buried || len(loops) == maxNeighbours || next == nil && !movesOnlyReals(statement) {
			break
		}
		if next == nil {
			for _, decl := range statement.Kids {
				declared = append(declared, decl.Var)
			}
			continue
		}
		// Braces round the run would hide what it declares from the code after it.
		loops = append(loops, next.Loops[0])
		if !slices.ContainsFunc(declared, func(v *ast.Var) bool { return v != nil && r.usedBeyond(v, following[i+1:]) }) {
			run.Loops, run.Statements = slices.Clone(loops), following[:i+1]
		}
	}
	if len(run.Loops) == 0 {
		return r
	}
	return run
}

func (r *Region) usedBeyond(v *ast.Var, later []*ast.Node) bool {
	return r.Code.HiddenNames[v.Name] || slices.ContainsFunc(later, func(n *ast.Node) bool { return n.Mentions(v) })
}

func isMaths(call *ast.Node) bool {
	library := libc.Callee(call)
	return library != nil && library.Effect == libc.Pure
}

// movesOnlyReals reports whether a statement only sets floating-point variables, without touching memory.
func movesOnlyReals(n *ast.Node) bool {
	return (n.Kind == ast.DeclList || n.Kind == ast.Assign) && !n.Any(func(m *ast.Node) bool {
		written := m.Target()
		if m.Kind == ast.Decl {
			written = m
		}
		return written != nil && (written.Var == nil || written.Type.Kind != ast.Float) || m.Var != nil && m.Var.InMemory() ||
			m.Kind == ast.Index || m.Kind == ast.Member || m.Kind == ast.Deref || m.Kind == ast.StmtExpr || m.Kind == ast.Call && !isMaths(m)
	})
}

// Line is the line of the first loop's keyword.
func (r *Region) Line() int { return r.Loops[0].Line() }

// Span covers the region's text.
func (r *Region) Span() ast.Span { return ast.SpanOf(r.Statements) }

// Ignored reports whether a "loopcast: ignore" comment stands before the region.
func (r *Region) Ignored() bool {
	return slices.ContainsFunc(r.Loops, func(l *flow.Loop) bool { return l.Node.Loop.Ignore })
}

// ownLoops lists the region's loops, leaving out those of callees.
func (r *Region) ownLoops() []*flow.Loop {
	var own []*flow.Loop
	for _, top := range r.Loops {
		for l := range top.All() {
			if l.Via == nil {
				own = append(own, l)
			}
		}
	}
	return own
}

// around is the innermost directive around the region.
func (r *Region) around() *flow.Construct {
	c := r.Loops[0].Construct
	for c != nil && r.Statements[0].PathTo(c.Node) != nil {
		c = c.Construct
	}
	return c
}

// existing lists the directives in the region, other than atomics.
func (r *Region) existing() []*ast.Node {
	var found []*ast.Node
	for n := range ast.Within(r.Statements...) {
		if n.Kind == ast.Omp && !n.Directive.Has("atomic") {
			found = append(found, n)
		}
	}
	return found
}

// HasDirectives reports whether the region has any, other than atomics.
func (r *Region) HasDirectives() bool { return len(r.existing()) > 0 }

// MayBeResident reports whether a data region, or an existing target, may have the region's data on a device.
func (r *Region) MayBeResident() bool {
	return r.Offloaded() || r.around().Within((*ast.Directive).MovesData) != nil
}

// OnlyRepeats reports whether a size only says how often the region's parallel loops are run.
func (r *Region) OnlyRepeats(size string) bool {
	names := func(v *flow.Value) bool {
		return v != nil && v.Any(func(part *flow.Value) bool { return part.Name == size })
	}
	top := r.Loops[0]
	repeats := len(r.Loops) == 1 && len(top.Children) > 0 && !r.Verdict(top).Independent ||
		r.Verdict(top).Waits() && top.Node.Body().Any(func(n *ast.Node) bool { return n.Kind == ast.Omp && n.Directive.Shares() })
	return repeats && names(top.Trips) && !slices.ContainsFunc(slices.Collect(top.All())[1:], func(l *flow.Loop) bool { return names(l.Trips) })
}

// Portable reports whether the region is only arithmetic on memory, as a port to another kind of chip must be.
func (r *Region) Portable() bool {
	return !slices.ContainsFunc(r.Loops, func(l *flow.Loop) bool {
		return slices.ContainsFunc(l.Calls, func(call *flow.Call) bool { return call.Hazard != "" })
	})
}

// Offloaded reports whether the region, as written, runs something on a GPU.
func (r *Region) Offloaded() bool {
	return r.around().Within((*ast.Directive).Offloads) != nil ||
		slices.ContainsFunc(r.existing(), func(n *ast.Node) bool { return n.Directive.Offloads() })
}
