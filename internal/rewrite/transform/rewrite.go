package transform

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// rewriteAll builds the statements that reading the edited text gives. Unchanged subtrees are shared.
func (p *plan) rewriteAll() []*ast.Node {
	var out []*ast.Node
	for _, statement := range p.Statements {
		out = append(out, p.rewrite(statement)...)
	}
	if p.around == nil {
		return out
	}
	body := out[0]
	if len(p.Statements) > 1 {
		body = &ast.Node{Kind: ast.Block, Type: ast.VoidType, Span: p.Span(), Kids: out}
	}
	return []*ast.Node{directed(p.around, body)}
}

func directed(d *ast.Directive, body *ast.Node) *ast.Node {
	return &ast.Node{Kind: ast.Omp, Directive: d, Type: ast.VoidType, Span: body.Span, Kids: []*ast.Node{body}}
}

func (p *plan) rewrite(n *ast.Node) []*ast.Node {
	if n.Kind == ast.Omp && p.recipe.Base != Keep && !n.Directive.Has("atomic") {
		return p.rewrite(n.Body())
	}
	out := n
	if n.Kind < ast.IntLit {
		var kids []*ast.Node
		for _, kid := range n.Kids {
			kids = append(kids, p.rewrite(kid)...)
		}
		if !slices.Equal(kids, n.Kids) {
			out = withKids(n, kids)
		}
	}
	for l := range p.swapped {
		if l.Node == n {
			out = swapHeaders(out)
		}
	}
	for _, d := range slices.Backward(p.before[n]) {
		out = directed(d, out)
	}
	if p.presets[n] {
		return []*ast.Node{n.Init(), out}
	}
	return []*ast.Node{out}
}

func withKids(n *ast.Node, kids []*ast.Node) *ast.Node {
	copied := *n
	copied.Kids = kids
	return &copied
}

// swapHeaders exchanges the headers of a loop and the one inside it, through any braces and directives between.
func swapHeaders(outer *ast.Node) *ast.Node {
	var header []*ast.Node
	var descend func(n *ast.Node) *ast.Node
	descend = func(n *ast.Node) *ast.Node {
		if n.IsLoop() {
			header = n.Kids[:3]
			return withKids(n, append(slices.Clone(outer.Kids[:3]), n.Body()))
		}
		return withKids(n, []*ast.Node{descend(n.Body())})
	}
	body := descend(outer.Body())
	return withKids(outer, append(slices.Clone(header), body))
}

// Replace returns a copy of a function in which each site's statements are its variant's.
func Replace(fn *ast.Function, sites []*Site, variants []*Variant) *ast.Function {
	var replace func(n *ast.Node) []*ast.Node
	replace = func(n *ast.Node) []*ast.Node {
		for i, s := range sites {
			if at := slices.Index(s.Statements, n); at == 0 {
				return variants[i].Statements
			} else if at > 0 {
				return nil
			}
		}
		if n.Kind >= ast.IntLit || n.IsLoop() {
			return []*ast.Node{n}
		}
		var kids []*ast.Node
		for _, kid := range n.Kids {
			kids = append(kids, replace(kid)...)
		}
		return []*ast.Node{withKids(n, kids)}
	}
	copied := *fn
	copied.Def = replace(fn.Def)[0]
	return &copied
}
