package review

import (
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// region is one in one reading of a file.
type region struct {
	*schedule.Region
	fn     *unit.Function
	source predict.Source
	// file holds the region's text, which may be included by source.
	file string
	// shape is the code with its surroundings' directives, and sizes gives the values that it runs at.
	shape ast.Shape
	// own is shape without the callees' bodies, and texts holds its accesses and the order of its loops as they are spelt.
	own    ast.Shape
	texts  func() map[string]bool
	sized  func() *kernel.Sized
	sizes  func() string
	arrays func() map[string]bool
	// faults is safe to call from any goroutine.
	faults func() []faults.Fault
	// starts is how often a run of the program starts it, or 1.
	starts float64
	// partner is the same region in the other state, if there is one.
	partner *region
}

func (r *reviewer) regionsOf(fn *unit.Function, text *text) (regions []*region) {
	given := unit.Given{Set: r.Advise.Set, Config: r.Predict.Sizes}
	if r.now != nil {
		given = fn.InRun(given)
	}
	for _, site := range fn.Regions(r.Advise.Resident) {
		n := &region{Region: site, fn: fn, source: text.source, file: text.names[site.Loops[0].Node.Span.Source]}
		code := slices.Clone(site.Statements)
		for c := site.Loops[0].Construct; c != nil; c = c.Construct {
			code = append(code, &ast.Node{Kind: ast.Omp, Directive: c.Directive})
		}
		n.shape, n.own, n.starts, n.texts = ast.ShapeOf(code...), ast.OwnShapeOf(code...), 1, sync.OnceValue(n.spellings)
		if given.Run != nil && given.Run.Loops[site.Loops[0].Node.Loop] != nil {
			n.starts = max(given.Run.Loops[site.Loops[0].Node.Loop].Entries, 1)
		}
		n.sized = sync.OnceValue(func() *kernel.Sized {
			return kernel.Region(fn, site, site.Statements, fn.Overridden(fn.Merge(given))).At(given, 1)
		})
		n.sizes, n.arrays, n.faults = sync.OnceValue(
			n.describeSizes,
		), sync.OnceValue(
			n.namedArrays,
		), sync.OnceValue(
			func() []faults.Fault { return fn.FaultsIn(site.Loops...) },
		)
		regions = append(regions, n)
	}
	return regions
}

func (n *region) describeSizes() (text string) {
	for _, size := range n.sized().Sizes() {
		if size.Source == unit.FromGuess {
			size.Value = 0 // each state scales its own
		}
		text += fmt.Sprint(size.Value, size.Guessed())
	}
	return text
}

func (n *region) namedArrays() map[string]bool {
	set := map[string]bool{}
	for _, access := range n.Loops[0].Accesses {
		set[fmt.Sprint(access.Address.Label(), access.Store)] = true
	}
	return set
}

func (n *region) spellings() map[string]bool {
	set := map[string]bool{}
	for _, access := range n.Loops[0].Accesses {
		set[fmt.Sprint(deps.Describe(access), access.Store)] = true
	}
	for l := range n.Loops[0].All() {
		set[fmt.Sprint(l.Depth, ast.Format(l.Node.Cond()))] = true
	}
	return set
}

func (n *region) code() code {
	subject := func(overridden map[string]bool) *kernel.Subject {
		return kernel.Region(n.fn, n.Region, n.Statements, overridden)
	}
	return code{n.fn, subject, n.Offloaded()}
}

func offloads(n *ast.Node) bool { return n.Kind == ast.Omp && n.Directive.Offloads() }

// edited reports whether the change altered the region's own text, or sizes that are known.
func (n *region) edited() bool {
	return n.partner == nil || n.partner.own != n.own || n.partner.shape == n.shape && n.partner.sizes() != n.sizes()
}

func (n *region) place() place { return place{n.file, n.Line()} }

// touched reports whether the change altered what the region does, or the sizes that it does it at.
func (n *region) touched() bool {
	return n.partner == nil || n.partner.shape != n.shape || n.partner.sizes() != n.sizes()
}

// covering finds the first of some regions within a range of lines.
func covering(nests []*region, first, last int) *region {
	at := slices.IndexFunc(nests, func(n *region) bool { return n.Line() >= first && n.Line() <= last })
	if at < 0 {
		return nil
	}
	return nests[at]
}
