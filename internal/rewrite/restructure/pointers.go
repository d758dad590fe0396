package restructure

import (
	"regexp"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Pointers is a loop that reaches its containers through pointers, which a map clause can take.
type Pointers struct {
	*Code
	// variables holds the one for each getter of each container, by the getter's text.
	variables map[string]phrase
}

var getterUse = regexp.MustCompile(`^(\w+(?:(?:\.|->)\w+)*)\s*(?:\[|\.\s*(?:size|data)\s*\(\s*\)$)`)

// ThroughPointers copies each container's data and size to a variable before a loop, and uses that instead.
func ThroughPointers(fn *ast.Function, loop *ast.Node) (*Pointers, error) {
	w := newWriter(fn, []*ast.Node{loop})
	p := &Pointers{w.Code, map[string]phrase{}}
	var replace substitution
	replace = func(n *ast.Node) (phrase, bool) {
		switch {
		case n.Kind == ast.Index && n.Kids[0].ReadsContainer() && n.Kids[0].Buried:
			return w.subscripted(p.variableFor(w, loop, n.Kids[0], n), w.copied(n.Kids[1], replace)), true
		case n.ReadsContainer():
			return p.variableFor(w, loop, n, n), true
		}
		return phrase{}, false
	}
	w.Main = w.statement(w.copied(loop, replace))
	w.Statements, w.Words = append(w.Statements, w.Main), append(w.Words, "auto")
	return p, w.err
}

func (p *Pointers) variableFor(w *writer, loop, getter, use *ast.Node) phrase {
	key := ast.Format(getter)
	written := getterUse.FindStringSubmatch(use.Span.Text())
	moves := getter.Any(func(n *ast.Node) bool {
		return n.Kind == ast.Name && loop.Sets(n.Var) || n.Kind != ast.Name && n.Kind != ast.Member && n.Kind != ast.Deref || n.Private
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

// Renamed gives some expressions with the variables in place of what they hold.
func (p *Pointers) Renamed(expressions []*ast.Node) []*ast.Node {
	return ast.Rewrite(expressions, func(old, n *ast.Node) *ast.Node {
		if old.ReadsContainer() && p.variables[ast.Format(old)].Node != nil {
			return p.variables[ast.Format(old)].Node
		}
		return n
	})
}
