package emit

import (
	"slices"

	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// builder makes the tree of a variant. Unchanged subtrees are shared with the original.
type builder struct {
	*schedule.Changes
	guards map[*ast.Node]*guard
	priced bool
	// made holds the statements that have no text in the original. Each has the span of what it stands for.
	made map[*ast.Node]bool
	// restructured holds the blocks that are written anew.
	restructured map[*ast.Node]*restructure.Code
	// added lists the directives and tests that are new.
	added []*ast.Node
	// versioned counts the guards around the current statement that keep the original, and removed the directives that go.
	versioned, removed int
	// underIf is set where the current statement may be the branch of an if with no braces between.
	underIf bool
}

func newBuilder(changes *schedule.Changes, guards map[*ast.Node]*guard, priced bool) *builder {
	b := &builder{Changes: changes, guards: guards, priced: priced, underIf: !changes.Region.InBlock()}
	b.made, b.restructured = map[*ast.Node]bool{}, map[*ast.Node]*restructure.Code{}
	return b
}

func (b *builder) make(kind ast.Kind, span ast.Span, kids ...*ast.Node) *ast.Node {
	n := &ast.Node{Kind: kind, Type: ast.VoidType, Span: span, Kids: kids}
	b.made[n] = true
	return n
}

// region builds the statements that replace the region's.
func (b *builder) region() []*ast.Node {
	old, span, g := b.Region.Statements, b.Region.Span(), b.guards[nil]
	if len(b.Statements) < len(old) {
		return []*ast.Node{b.fused()}
	}
	b.versioned += int(ast.Truth(g.keepsOriginal))
	var out []*ast.Node
	for i, statement := range b.Statements {
		inBlock := b.Region.InBlock() && (b.Whole.Directive == nil || len(old) > 1)
		out = append(out, b.statement(old[i], statement, inBlock || g.keepsOriginal && b.Whole.Directive == nil))
	}
	if b.Whole.Directive != nil {
		body := out[0]
		if len(out) > 1 {
			body = b.make(ast.Block, span, out...)
		}
		out = []*ast.Node{b.directed(g, body)}
	}
	if b.Declarations != nil {
		out = slices.Concat(b.Declarations.Statements, out)
	}
	if g.keepsOriginal && !b.priced {
		out = []*ast.Node{b.version(g, span, out, old, b.Region.InBlock())}
	} else if b.Declarations != nil {
		out = []*ast.Node{b.make(ast.Block, span, out...)}
	}
	return out
}

func (b *builder) removes(n *ast.Node) bool {
	return b.Replaces && n.Kind == ast.Omp && !n.Directive.Has("atomic")
}

// statement builds a node of the schedule's statements. old is what the original has in its place.
func (b *builder) statement(old, n *ast.Node, inBlock bool) *ast.Node {
	original, removed := old, b.removed
	for b.removes(n) || old.Kind == ast.Omp && old.Directive != n.Directive {
		if old.Directive == n.Directive {
			n = n.Body()
			b.removed++
		}
		old = old.Body() // a lock has left the schedule's tree already
	}
	defer func() { b.removed = removed }()
	change, g := b.At[n], b.guards[n]
	versions := g != nil && g.keepsOriginal
	b.versioned += int(ast.Truth(versions))
	defer func() { b.versioned -= int(ast.Truth(versions)) }()

	var out *ast.Node
	switch {
	case change == nil:
		return b.children(old, n)
	case change.Code != nil:
		out = b.anew(change.Code, n.Span, g)
	case change.Directive == nil:
		out = b.children(old, n)
	case g != nil:
		out = b.directed(g, b.children(old, n))
	default:
		out = b.directive(change.Directive, b.children(old, n))
	}
	if !versions || b.priced {
		return out
	}
	if removed > 0 {
		// Its own directives may rely on one around it that has gone.
		original = b.withoutDirectives(original)
	}
	return b.version(g, original.Span, []*ast.Node{out}, []*ast.Node{original}, inBlock || !b.underIf)
}

func (b *builder) children(old, n *ast.Node) *ast.Node {
	if old == n && n.Kind >= ast.IntLit && !n.Any(func(m *ast.Node) bool { return m.Kind == ast.StmtExpr }) {
		return n
	}
	outer := b.underIf
	defer func() { b.underIf = outer }()
	b.underIf = n.Kind == ast.If || outer && (n.Kind != ast.Block || n.Buried)
	kids := slices.Clone(n.Kids)
	for i, kid := range kids {
		if !n.IsLoop() || i == len(kids)-1 {
			kids[i] = b.statement(old.Kids[i], kid, n.Kind == ast.Block && !n.Buried)
		}
	}
	if slices.Equal(kids, n.Kids) {
		return n
	}
	return n.WithKids(kids...)
}

func (b *builder) withoutDirectives(n *ast.Node) *ast.Node {
	return ast.Rewrite([]*ast.Node{n}, func(_, m *ast.Node) *ast.Node {
		if b.removes(m) && !m.Directive.Has("critical") {
			return m.Body()
		}
		return m
	})[0]
}

func (b *builder) directive(d *ast.Directive, body *ast.Node) *ast.Node {
	n := b.make(ast.Omp, body.Span, body)
	n.Directive = d
	b.added = append(b.added, n.WithKids())
	return n
}

// directed puts a guard's directive before a statement, with an if clause for the tests that nothing else makes.
func (b *builder) directed(g *guard, body *ast.Node) *ast.Node {
	d := *g.change.Directive
	var tests []*ast.Node
	switch {
	case b.priced && d.Name() != "simd":
		tests = g.tests(g.change.WhenRunning, true)
	case g.keepsOriginal || b.versioned > 0 && b.Whole.Directive != nil && b.guards[nil].keepsOriginal:
	default:
		tests = g.tests(g.change.WhenRunning, false)
	}
	if b.priced && d.Offloads() && g.change.Sealed {
		tests = b.guards[nil].tests(tests, true)
	}
	if worth := g.change.Worth; worth != nil && !b.priced {
		tests = slices.Concat(worth.Tests, tests)
	}
	if len(tests) == 0 {
		return b.directive(&d, body)
	}
	clause := ast.Clause{Name: "if", Args: []*ast.Node{allOf(tests)}}
	if d.Offloads() {
		clause.Modifier = "target"
	}
	d.Clauses = append(slices.Clone(d.Clauses), clause)
	// Without that word, a compiler may take the iterations for independent even on one thread.
	if schedule := d.Clause("schedule"); schedule != nil && schedule.Modifier != "static" {
		schedule.Monotonic = true
	}
	return b.directive(&d, body)
}

func allOf(tests []*ast.Node) *ast.Node {
	all := tests[0]
	for _, test := range tests[1:] {
		all = ast.NewBinary("&&", all, test)
	}
	return all
}

// version chooses between the changed statements and the original ones.
func (b *builder) version(g *guard, span ast.Span, changed, original []*ast.Node, bare bool) *ast.Node {
	test := allOf(g.tests(g.change.WhenRunning, false))
	n := b.make(ast.If, span, test, b.make(ast.Block, span, changed...), b.make(ast.Block, span, original...))
	b.added = append(b.added, n.WithKids(test))
	if !bare {
		return b.make(ast.Block, span, n) // so that no else can be mistaken for its own
	}
	return n
}
