package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// word is one that a patch writes. A macro that takes arguments captures it only if it is called.
type word struct {
	text   string
	called bool
}

// checkNames makes sure that no macro of any build would capture a word of the new directives and tests.
func checkNames(file *ast.File, added []*ast.Node) error {
	for _, n := range added {
		if err := checkWritable(n); err != nil {
			return err
		}
		for _, w := range wordsOf(n) {
			if objectLike, defined := file.Macros[w.text]; defined && (objectLike || w.called) {
				return fmt.Errorf("the macro %s would change the meaning of what must be written before line %d", w.text, n.Line())
			}
		}
	}
	return nil
}

// checkWritable makes sure that the source has a way to say all that a new directive or test does.
func checkWritable(n *ast.Node) error {
	expressions := slices.Clone(n.Kids)
	for i := 0; n.Directive != nil && i < len(n.Directive.Clauses); i++ {
		clause := n.Directive.Clauses[i]
		expressions = append(expressions, clause.Args...)
		for _, item := range clause.Args {
			for item.Kind == ast.Section {
				if length, _ := ast.Constant(item.Kids[2]); item.Kids[0].IsReference() && length != 1 {
					return fmt.Errorf("more than %s refers to is used under line %d", ast.Format(item), n.Line())
				}
				item = item.Kids[0]
			}
			if (clause.Name == "map" || clause.Name == "reduction") && item.Any(isCalled) {
				return fmt.Errorf("%s cannot be named in a clause before line %d", ast.Format(item), n.Line())
			}
		}
	}
	var unwritable *ast.Node
	for _, expression := range expressions {
		expression.Walk(func(part *ast.Node) bool {
			if part.Spelt == "" && (part.Private || part.Kind == ast.Name && part.Var.Unnamed) {
				unwritable = part
			}
			return part.Spelt == ""
		})
	}
	if unwritable != nil {
		return fmt.Errorf("%s cannot be named before line %d", ast.Format(unwritable), n.Line())
	}
	return nil
}

func isCalled(n *ast.Node) bool { return n.Spelt != "" || n.Kind == ast.Member && n.Field.Getter != "" }

func wordsOf(n *ast.Node) (words []word) {
	add := func(called bool, texts ...string) {
		for _, text := range texts {
			words = append(words, word{text, called})
		}
	}
	expressions := slices.Clone(n.Kids)
	if n.Kind == ast.If {
		add(true, "if", "else")
	} else {
		add(false, "omp")
		add(false, n.Directive.Words...)
		for _, clause := range n.Directive.Clauses {
			add(true, clause.Name)
			add(false, clause.Modifier)
			if clause.Monotonic {
				add(false, "monotonic")
			}
			expressions = append(expressions, clause.Args...)
			if clause.Step != nil {
				expressions = append(expressions, clause.Step)
			}
		}
	}
	for _, expression := range expressions {
		expression.Walk(func(part *ast.Node) bool {
			switch {
			case part.Symbol != "" || part.Varying != nil && part.Varying.Text != "":
				return false // a macro that is meant
			case part.Kind == ast.Name && part.Var.Storage != ast.Undeclared:
				add(false, part.Var.Name)
			case part.Kind == ast.Member:
				add(false, part.Field.Name)
			case part.Kind == ast.Cast:
				add(false, strings.Fields(part.Type.String())...)
			}
			return true
		})
	}
	return words
}
