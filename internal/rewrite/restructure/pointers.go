package restructure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Pointers is some loops that reach their containers through pointers, which a map clause can take.
type Pointers struct {
	// Declarations copies each container's data and size to a variable.
	Declarations *Code
	// Loops holds each loop as it is with those variables.
	Loops map[*ast.Node]*Code
	// variables holds the one for each getter of each container, by the getter's text.
	variables map[string]phrase
	// scope is the statements before which they are declared.
	scope []*ast.Node
}

var getterUse = regexp.MustCompile(`^(\w+(?:(?:\.|->)\w+)*)\s*(?:\[|\.\s*(?:size|data)\s*\(\s*\)$)`)

// ThroughPointers rewrites some loops within a scope.
func ThroughPointers(fn *ast.Function, scope, loops []*ast.Node) (*Pointers, error) {
	w := newWriter(fn, loops)
	w.Words = append(w.Words, "auto")
	p := &Pointers{w.Code, map[*ast.Node]*Code{}, map[string]phrase{}, scope}
	var replace substitution
	replace = func(n *ast.Node) (phrase, bool) {
		switch {
		case n.Kind == ast.Index && n.Kids[0].ReadsContainer() && n.Kids[0].Buried:
			return w.subscripted(p.variableFor(w, n.Kids[0], n), w.copied(n.Kids[1], replace)), true
		case n.ReadsContainer():
			return p.variableFor(w, n, n), true
		}
		return phrase{}, false
	}
	for _, loop := range loops {
		main := w.statement(w.copied(loop, replace))
		code := *w.Code
		code.Main, code.Statements = main, []*ast.Node{main}
		p.Loops[loop] = &code
	}
	return p, w.err
}

// Declaring is a loop with the declarations just before it.
func (p *Pointers) Declaring(loop *ast.Node) *Code {
	code := *p.Loops[loop]
	code.Statements = slices.Concat(p.Declarations.Statements, code.Statements)
	return &code
}

func (p *Pointers) variableFor(w *writer, getter, use *ast.Node) phrase {
	key := ast.Format(getter)
	written := getterUse.FindStringSubmatch(use.Span.Text())
	moves := getter.Any(func(n *ast.Node) bool {
		isSet := n.Kind == ast.Name && slices.ContainsFunc(p.scope, func(statement *ast.Node) bool { return statement.Sets(n.Var) })
		return isSet || n.Kind != ast.Name && n.Kind != ast.Member && n.Kind != ast.Deref || n.Private
	})
	switch {
	case written == nil || moves || use.Buried || use.Spelt != "":
		w.refuse(use, "uses a container that cannot be reached through one pointer")
		return phrase{getter, ""}
	case p.variables[key].Node == nil:
		words := strings.FieldsFunc(written[1], func(r rune) bool { return r == '.' || r == '-' || r == '>' })
		t := *getter.Type
		t.Const = true
		v := w.variable(strings.TrimSuffix(words[len(words)-1], "_")+"_"+getter.Field.Name, &t)
		p.variables[key] = name(v)
		w.Statements = append(w.Statements, w.statement(w.declaration("const auto", v, v.Name, phrase{getter, written[1] + "." + getter.Field.Getter})))
	}
	return p.variables[key]
}

// Rename puts the variables in a directive's clauses, in place of what they hold.
func (p *Pointers) Rename(d *ast.Directive) {
	for i, clause := range d.Clauses {
		d.Clauses[i].Args = ast.Rewrite(clause.Args, func(old, n *ast.Node) *ast.Node {
			if old.ReadsContainer() && p.variables[ast.Format(old)].Node != nil {
				return p.variables[ast.Format(old)].Node
			}
			return n
		})
	}
}
