package faults

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Fix replaces a directive's text.
type Fix struct {
	Span ast.Span
	Text string
}

// mend gives a directive's clauses without a fault.
type mend func(clauses []ast.Clause) []ast.Clause

func adding(name, modifier string, item, step *ast.Node) mend {
	return func(clauses []ast.Clause) []ast.Clause {
		at := slices.IndexFunc(clauses, func(c ast.Clause) bool { return c.Name == name && c.Modifier == modifier && c.Step == nil && !c.Always })
		if at < 0 || step != nil {
			return append(clauses, ast.Clause{Name: name, Modifier: modifier, Args: []*ast.Node{item}, Step: step})
		}
		clauses[at].Args = append(slices.Clip(clauses[at].Args), item)
		return clauses
	}
}

// moving takes an item out of the clauses that say how it is shared or mapped, and lists it in another.
func moving(item *ast.Node, name, modifier string, step *ast.Node) mend {
	family := []string{"shared", "private"}
	if name == "map" {
		family = []string{"map"}
	}
	return func(clauses []ast.Clause) (kept []ast.Clause) {
		for _, c := range clauses {
			listed := len(c.Args)
			if slices.Contains(family, c.Name) {
				c.Args = slices.DeleteFunc(slices.Clone(c.Args), func(n *ast.Node) bool { return ast.Format(n) == ast.Format(item) })
			}
			if len(c.Args) > 0 || listed == 0 {
				kept = append(kept, c)
			}
		}
		return adding(name, modifier, item, step)(kept)
	}
}

func dropping(name string) mend {
	return func(clauses []ast.Clause) []ast.Clause {
		return slices.DeleteFunc(clauses, func(c ast.Clause) bool { return c.Name == name })
	}
}

// writeFixes gives the curable faults of each directive one fix, so that no two suggestions clash.
func writeFixes(found []Fault) {
	for i, f := range found {
		if f.mend == nil || f.Fix != nil {
			continue
		}
		mended := *f.Directive
		mended.Clauses = slices.Clone(mended.Clauses)
		var cured []*Fault
		for j := range found[i:] {
			if other := &found[i+j]; other.Directive == f.Directive && other.mend != nil {
				mended.Clauses, cured = other.mend(mended.Clauses), append(cured, other)
			}
		}
		fix := rewritten(f.Directive, &mended)
		for _, other := range cured {
			other.Fix, other.mend = fix, nil
		}
	}
}

var spacing = strings.NewReplacer(" ", "", "\t", "", "\\", "", "\r", "", "\n", "", ",", "")

// rewritten keeps the author's text if clauses are only added. It is nil if printing the directive would lose a macro or a comment.
func rewritten(old, mended *ast.Directive) *Fix {
	text := old.Span.Text()
	before, _, found := strings.Cut(text, "omp")
	added, extends := strings.CutPrefix(mended.String(), old.String()+" ")
	switch {
	case old.FromMacro || !found:
	case extends && !strings.Contains(text, "//"):
		return &Fix{old.Span, text + " " + added}
	case spacing.Replace(text) == spacing.Replace(before+"omp"+old.String()):
		return &Fix{old.Span, before + "omp " + mended.String()}
	}
	return nil
}
