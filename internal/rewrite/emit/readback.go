package emit

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Applied is a variant of a region, among those of one patch.
type Applied struct {
	Region  *schedule.Region
	Variant *Variant
}

// ReadBack checks that a patched file, parsed anew, is the tree from which its edits were made.
func ReadBack(original, patched *ast.File, applied []Applied) error {
	if len(patched.Warnings) > len(original.Warnings) || len(patched.Functions) != len(original.Functions) {
		return fmt.Errorf("%s: the patched file would not read as cleanly as the original", original.Source.Name)
	}
	byFunction := map[ast.Symbol][]Applied{}
	for _, one := range applied {
		name := one.Region.Function.Symbol()
		byFunction[name] = append(byFunction[name], one)
	}
	for i, fn := range original.Functions {
		own := byFunction[fn.Symbol()]
		if len(own) == 0 {
			continue
		}
		var regions []*schedule.Region
		for _, one := range own {
			regions = append(regions, one.Region)
		}
		wanted := replace(fn, regions, func(i int) []*ast.Node { return own[i].Variant.written })
		if !slices.Equal(skeleton(wanted.Def), skeleton(patched.Functions[i].Def)) {
			return ast.Errorf(fn.NameSpan, "the patched %s would not read as it is meant to", fn.Name)
		}
	}
	return nil
}

// skeleton lists what a tree does, and leaves out braces and whatever else printing may spell otherwise.
func skeleton(root *ast.Node) (parts []string) {
	var visit func(n *ast.Node)
	visit = func(n *ast.Node) {
		switch {
		case n.Kind == ast.Name:
			parts = append(parts, fmt.Sprint(n.Var.Name, " ", n.Var.Storage))
		case n.Kind == ast.Omp && n.Directive.Has("declare"):
			return
		case n.Kind == ast.Omp:
			parts = append(parts, n.Directive.Words...)
			for _, clause := range n.Directive.Clauses {
				parts = append(parts, clause.Name, clause.Modifier)
				for _, item := range clause.Args {
					visit(item)
				}
			}
		case n.Kind != ast.Block && n.Kind < ast.IntLit && n.Kind != ast.Empty || n.Target() != nil:
			parts = append(parts, fmt.Sprint("(", n.Kind))
			defer func() { parts = append(parts, ")") }()
		}
		for _, kid := range n.Kids {
			visit(kid)
		}
	}
	visit(root)
	return parts
}
