package transform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Variant is a region with a recipe applied.
type Variant struct {
	Recipe Recipe
	// Statements replaces the site's.
	Statements []*ast.Node
	Edits      []Edit
	// Assumptions lists what the variant's safety rests on, and the sums that it reorders.
	Assumptions []string
	// Same is set if the region already has exactly these directives.
	Same bool
	// Compounds is set if a reordered total feeds back into itself, so that rounding errors may grow.
	Compounds bool
}

// plan collects the changes of one variant.
type plan struct {
	*Site
	recipe Recipe
	// before holds the directives to put before a statement, outermost first.
	before map[*ast.Node][]*ast.Directive
	// swapped holds the outer loop of each pair that is interchanged.
	swapped map[*flow.Loop]bool
	// presets holds the loops whose index is also set just before them.
	presets map[*ast.Node]bool
	// around is a data region over all of the site's statements.
	around      *ast.Directive
	declared    []*ast.Function
	kernels     []kernel
	assumptions []string
	refusals    []string
	compounds   bool
}

// kernel is a loop that gets a directive.
type kernel struct {
	loop      *flow.Loop
	verdict   *deps.Verdict
	collapse  int
	directive *ast.Directive
}

// Apply makes a variant, or says why it would not be safe or would change nothing.
func (s *Site) Apply(r Recipe) (*Variant, error) {
	if r == (Recipe{}) {
		return &Variant{Statements: s.Statements, Same: true}, nil
	}
	p := &plan{Site: s, recipe: r, before: map[*ast.Node][]*ast.Directive{}, swapped: map[*flow.Loop]bool{}, presets: map[*ast.Node]bool{}}
	if s.Function.Def.Span.Source != s.Span().Source {
		return nil, errors.New("the loop is in another file")
	}
	for _, step := range []func() error{p.replace, p.interchange, p.share, p.offload, p.vectorise} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	v := &Variant{Recipe: r, Assumptions: p.assumptions, Compounds: p.compounds, Edits: p.edits(), Statements: p.rewriteAll()}
	v.Same = len(p.swapped) == 0 && slices.Equal(directiveTexts(v.Statements), directiveTexts(s.Statements))
	return v, nil
}

func directiveTexts(statements []*ast.Node) (texts []string) {
	for n := range (&ast.Node{Kids: statements}).All() {
		if n.Kind == ast.Omp {
			texts = append(texts, n.Directive.String())
		} else if n.IsLoop() {
			texts = append(texts, "")
		}
	}
	return texts
}

// newlyCompounds is Compounds for a loop with no directive: one that is there already reorders the total anyway.
func (p *plan) newlyCompounds(l *flow.Loop, v *deps.Verdict) bool {
	return !p.bound(l) && p.Compounds(l, v)
}

// inexact says why an exact recipe leaves a loop alone, or returns "".
func (p *plan) inexact(l *flow.Loop, v *deps.Verdict) string {
	if p.recipe.Exact && p.newlyCompounds(l, v) {
		return fmt.Sprintf("the total %s of the loop on line %d feeds back into itself", v.Reorders[0], l.Line())
	}
	return ""
}

func (p *plan) assume(l *flow.Loop, v *deps.Verdict) {
	notes := v.Caveats()
	if p.newlyCompounds(l, v) {
		p.compounds = true
		notes = append(notes, "that rounding feeds later iterations and may grow, so a patch makes this change only under --reorder-fp")
	}
	for _, note := range notes {
		if !slices.Contains(p.assumptions, note) {
			p.assumptions = append(p.assumptions, note)
		}
	}
}

func (p *plan) refuse(reasons ...string) {
	if len(reasons) > 0 && !slices.Contains(p.refusals, reasons[0]) {
		p.refusals = append(p.refusals, reasons[0])
	}
}

// refusal joins the reasons met so far, innermost last, and forgets them.
func (p *plan) refusal(otherwise string) error {
	reasons := p.refusals
	p.refusals = nil
	if len(reasons) == 0 {
		return errors.New(otherwise)
	}
	return errors.New(strings.Join(reasons[:min(len(reasons), 3)], "; "))
}

func (p *plan) replace() error {
	if p.recipe.Base == Keep {
		return nil
	}
	if err := p.checkReplaceable(); err != nil {
		return err
	}
	if p.recipe.Base == Serial && len(p.existing()) == 0 && !p.recipe.Interchange && !p.recipe.Simd {
		return errors.New("there is no directive to remove")
	}
	if p.recipe.Base != GPU && p.Offloaded() {
		return p.checkDataOnHost()
	}
	return nil
}

// untouchable says why nothing can be put before a loop, or returns "".
func (p *plan) untouchable(l *flow.Loop) string {
	switch info := l.Node.Loop; {
	case info.Ignore:
		return fmt.Sprintf("a comment says to ignore the loop on line %d", l.Line())
	case info.HeaderBuried || info.Header.Source != p.Span().Source:
		return fmt.Sprintf("the loop on line %d is inside a macro expansion", l.Line())
	case info.Pinned != "":
		return fmt.Sprintf("%q already precedes the loop on line %d", info.Pinned, l.Line())
	case p.recipe.Base == Keep && p.bound(l):
		return fmt.Sprintf("the loop on line %d already has a directive", l.Line())
	}
	return ""
}

// bound reports whether an existing directive binds a loop.
func (p *plan) bound(l *flow.Loop) bool {
	c := l.Construct.Within((*ast.Directive).BindsLoop)
	return len(l.Directives()) > 0 || c != nil && (l.Depth <= c.Loop.Depth+c.Directive.Collapse() || c.Directive.Has("simd") || c.Directive.Arg("ordered") != nil)
}

func ownChildren(l *flow.Loop) []*flow.Loop {
	return slices.DeleteFunc(slices.Clone(l.Children), func(child *flow.Loop) bool { return child.Via != nil })
}

// interchange swaps the innermost pairs of loops that then stride less, or failing that all that can be swapped.
func (p *plan) interchange() error {
	if !p.recipe.Interchange {
		return nil
	}
	var legal, better []*flow.Loop
	for _, l := range p.ownLoops() {
		children := ownChildren(l)
		if len(children) != 1 || p.swappablePairWithin(children[0]) {
			continue
		}
		if why := p.untouchable(l) + p.untouchable(children[0]); why != "" || l.Stated != nil || children[0].Stated != nil {
			p.refuse(why)
		} else if v := p.Interchange(l); !v.Parallel {
			p.refuse(v.Reasons...)
		} else if why := p.inexact(l, v); why != "" {
			p.refuse(why)
		} else if legal = append(legal, l); p.Strided(l) < p.Strided(children[0]) {
			better = append(better, l)
		}
	}
	if len(better) == 0 {
		better = legal
	}
	for _, l := range better {
		p.swapped[l] = true
		p.assume(l, p.Interchange(l))
	}
	if err := p.refusal("no loop has just one loop inside it"); len(better) == 0 {
		return err
	}
	return nil
}

// swappablePairWithin reports whether l, or a loop in it, is the outer loop of a rectangle.
func (p *plan) swappablePairWithin(l *flow.Loop) bool {
	for inner := range l.All() {
		if next, _ := p.Inner(inner); next != nil && inner.Via == nil {
			return true
		}
	}
	return false
}

func isMaths(call *ast.Node) bool {
	library := libc.Callee(call)
	return library != nil && library.Effect == libc.Pure
}

// share gives a directive to the outermost loops that can take one.
func (p *plan) share() error {
	if p.recipe.Base != CPU && p.recipe.Base != GPU {
		return nil
	}
	deeper := false
	for _, top := range p.Loops {
		for _, k := range p.findKernels(top) {
			var inner []kernel
			for _, child := range ownChildren(k.loop) {
				if p.recipe.Inner && !p.swapped[k.loop] {
					inner = append(inner, p.findKernels(child)...)
				}
			}
			if len(inner) == 0 {
				inner = []kernel{k}
			} else {
				deeper = true
			}
			p.kernels = append(p.kernels, inner...)
		}
	}
	if err := p.refusal("no loop can run in parallel"); len(p.kernels) == 0 {
		return err
	} else if p.recipe.Inner && !deeper {
		return errors.New("no loop further in can run in parallel")
	}
	collapsed := false
	for i := range p.kernels {
		k := &p.kernels[i]
		collapsed = p.collapse(k) || collapsed
		if err := p.direct(k); err != nil {
			return err
		}
	}
	if err := p.refusal("the nest is not deeper than that"); p.recipe.Collapse && !collapsed {
		return err
	}
	return nil
}

func (p *plan) findKernels(l *flow.Loop) []kernel {
	v := p.Verdict(l)
	if p.swapped[l] {
		v = p.Swapped(l)
	}
	why := p.untouchable(l)
	if !v.Parallel {
		why = v.Reasons[0]
	} else if why == "" {
		why = cmp.Or(p.cannotShare(l, v), p.inexact(l, v))
	}
	if why == "" {
		return []kernel{{loop: l, verdict: v, collapse: 1}}
	}
	p.refuse(why)
	var kernels []kernel
	for _, child := range ownChildren(l) {
		if p.swapped[l] {
			break
		} else if !l.Node.Loop.Ignore {
			kernels = append(kernels, p.findKernels(child)...)
		}
	}
	return kernels
}

// cannotShare says what stands in the way of a directive on a loop that is itself parallel, or returns "".
func (p *plan) cannotShare(l *flow.Loop, v *deps.Verdict) string {
	if p.recipe.Base == GPU {
		if why := p.Offloadable(l, v); why != "" {
			return why
		}
	}
	for _, statement := range v.Atomics(p.recipe.Base == CPU) {
		if statement.Buried {
			return fmt.Sprintf("line %d needs an atomic directive, but is inside a macro expansion", statement.Line())
		}
	}
	if p.needsPreset(l, v) {
		path := p.Function.Def.PathTo(statementOf(l))
		if parent := path[len(path)-2]; parent.Kind != ast.Block || parent.Buried || l.Node.Init().Buried || p.swapped[l] || len(l.Directives()) > 0 {
			return fmt.Sprintf("the index of the loop on line %d is used after it, and would be unset if the loop did not run", l.Line())
		}
	}
	return ""
}

// needsPreset reports whether a loop's index is lastprivate, which leaves it unset when there are no iterations.
func (p *plan) needsPreset(l *flow.Loop, v *deps.Verdict) bool {
	h, _ := ast.Canonical(l.Node)
	return slices.Contains(v.LastPrivate, h.Index)
}

// keepIfEmpty guards lastprivate variables against a loop with no iterations, after which compilers copy out garbage.
func (p *plan) keepIfEmpty(k *kernel, d *ast.Directive) error {
	if len(k.verdict.LastPrivate) == 0 {
		return nil
	} else if trips, constant := k.loop.Trips.Constant(); constant && trips > 0 {
		return nil
	} else if p.recipe.Base == GPU {
		return fmt.Errorf("%s is used after the loop on line %d, and a target region would lose its value if the loop made no trips", k.verdict.LastPrivate[0].Name, k.loop.Line())
	}
	h, _ := ast.Canonical(k.loop.Node)
	kept := ast.Clause{Name: "firstprivate"}
	for _, v := range k.verdict.LastPrivate {
		if v != h.Index && !slices.Contains(k.verdict.FirstPrivate, v) {
			kept.Args = append(kept.Args, ast.NewName(v))
		}
	}
	if len(kept.Args) > 0 {
		d.Clauses = append(d.Clauses, kept)
	}
	return nil
}

// collapse widens a kernel to as many loops as the recipe asks and the nest allows.
func (p *plan) collapse(k *kernel) bool {
	const deepest = 4
	limit := deepest
	if p.recipe.Depth > 0 {
		limit = p.recipe.Depth
	}
	last := k.loop
	for count := 2; p.recipe.Collapse && count <= limit; count++ {
		v := p.Collapse(k.loop, count)
		if !v.Parallel {
			p.refuse(v.Reasons...)
			break
		}
		last = last.Children[0]
		if why := p.untouchable(last); why != "" && !last.Node.Loop.HeaderBuried {
			p.refuse(why)
			break
		}
		// A swapped pair is taken whole or not at all.
		if !p.swapped[last] {
			k.verdict, k.collapse = v, count
		}
	}
	if p.recipe.Depth > 0 {
		return k.collapse == limit && p.Collapse(k.loop, limit+1).Parallel
	}
	return k.collapse > 1
}

func numberClause(name string, value int) ast.Clause {
	return ast.Clause{Name: name, Args: []*ast.Node{ast.NewInt(int64(value))}}
}

func (p *plan) direct(k *kernel) error {
	r, d := p.recipe, &ast.Directive{Words: []string{"parallel", "for"}}
	if r.Base == GPU {
		d.Words = []string{"target", "teams", "distribute", "parallel", "for"}
	}
	if k.collapse > 1 {
		d.Clauses = append(d.Clauses, numberClause("collapse", k.collapse))
	}
	if r.Schedule != "" {
		d.Clauses = append(d.Clauses, ast.Clause{Name: "schedule", Modifier: r.Schedule})
		if r.Chunk > 0 {
			d.Clauses[len(d.Clauses)-1].Args = []*ast.Node{ast.NewInt(int64(r.Chunk))}
		}
	}
	if r.Threads > 0 {
		d.Clauses = append(d.Clauses, numberClause("num_threads", r.Threads))
	}
	if r.Teams > 0 {
		d.Clauses = append(d.Clauses, numberClause("num_teams", r.Teams), numberClause("thread_limit", r.TeamSize))
	}
	d.Clauses = append(d.Clauses, k.verdict.Clauses(r.Base == CPU)...)
	if err := p.keepIfEmpty(k, d); err != nil {
		return err
	}
	k.directive, p.before[k.loop.Node] = d, []*ast.Directive{d}
	p.presets[k.loop.Node] = p.needsPreset(k.loop, k.verdict)
	for _, statement := range k.verdict.Atomics(r.Base == CPU) {
		if statement.Buried {
			return fmt.Errorf("line %d needs an atomic directive, but is inside a macro expansion", statement.Line())
		}
		p.before[statement] = []*ast.Directive{{Words: []string{"atomic"}}}
	}
	p.assume(k.loop, k.verdict)
	return nil
}

// vectorise marks the innermost loops that are safe to run on vectors.
func (p *plan) vectorise() error {
	if !p.recipe.Simd {
		return nil
	}
	marked := false
	for _, l := range p.ownLoops() {
		if len(l.Children) > 0 {
			continue
		}
		v := p.Verdict(l)
		if outer := l.Parent(); p.swapped[outer] {
			v = p.SwappedInner(outer)
		}
		why := p.untouchable(l)
		switch {
		case !v.Parallel:
			why = v.Reasons[0]
		case len(v.Updates)+len(v.FirstPrivate)+len(v.LastPrivate) > 0 || l.Node.Any(func(n *ast.Node) bool { return p.before[n] != nil && !n.IsLoop() }) ||
			slices.ContainsFunc(l.Calls, func(call *flow.Call) bool { return call.Library != nil }) || p.keepsDirectiveIn(l):
			why = fmt.Sprintf("the loop on line %d has atomics, library calls or variables that simd cannot take", l.Line())
		}
		why = cmp.Or(why, p.inexact(l, v))
		if why != "" {
			p.refuse(why)
			continue
		}
		marked = true
		p.assume(l, v)
		if i := slices.IndexFunc(p.kernels, func(k kernel) bool { return k.loop.Encloses(l) && l.Depth < k.loop.Depth+k.collapse }); i >= 0 {
			p.kernels[i].directive.Words = append(p.kernels[i].directive.Words, "simd")
		} else {
			p.before[l.Node] = []*ast.Directive{{Words: []string{"simd"}, Clauses: v.Clauses(false)}}
		}
	}
	if err := p.refusal("every innermost loop is in a callee"); !marked {
		return err
	}
	return nil
}

func (p *plan) keepsDirectiveIn(l *flow.Loop) bool {
	hasDirective := func(n *ast.Node) bool { return n.Kind == ast.Omp }
	return l.Node.Any(hasDirective) || slices.ContainsFunc(ast.Callees(l.Node), func(fn *ast.Function) bool { return fn.Def.Any(hasDirective) })
}
