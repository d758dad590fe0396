package parser

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// C++ is lowered to the tree that C gives. A reference becomes a pointer, a method a function that is given this, and
// a template one function for each instance. Declarations are read first, and then the bodies, each when it is needed.

//go:embed standard.hpp
var standardText []byte

var standardLibrary = sync.OnceValue(func() *ast.Source { return ast.NewSource("<standard library>", standardText) })

// lowering reads what C++ has and C lacks. The converter reads the statements, directives and comments.
type lowering struct {
	*converter
	place
	global, std *scope
	// templateNames holds the names after which < may open a list of arguments.
	templateNames map[string]bool
	// rivalOverloads holds the names of the functions that a skipped branch seems to declare.
	rivalOverloads map[string][]*cpp.Group
	parsed         map[parseKey]*syntax

	classes map[*ast.Layout]*class
	// allClasses, declared and templates list them in the order in which they were met.
	allClasses []*class
	declared   []*function
	templates  []*template
	// ownTemplates names those that are not the library's.
	ownTemplates []string
	// wanted lists the functions whose bodies are to be lowered, and lowered those that are.
	wanted, lowered []*function
	// closures gives the lambda that a variable was initialised with.
	closures map[*ast.Var]*closure
	// bindings holds the names of structured bindings.
	bindings map[*ast.Var]bool
	// constructed holds the statement expressions that build their first variable, and could as well build another.
	constructed map[*ast.Node]bool
	// discarded lists the arms that "if constexpr" has passed over.
	discarded []stretch
	public    map[*ast.Field]bool
	byTree    map[*ast.Function]*function
	// enumerators holds each enumeration's, by its type's name.
	enumerators map[string]*scope
	// usedStandard holds the names that a using declaration takes from the standard library.
	usedStandard map[string]bool
	// inner holds the names that anything but the global scope declares.
	inner map[string]bool

	depth, constructing, steps int
}

// place is where some text stands, which decides what its names mean.
type place struct {
	scope *scope
	// position is the token after which a namespace's names are not yet declared.
	position int
	// body is nil outside a function.
	body *body
	// cLinkage is set under extern "C".
	cLinkage bool
	// outOfTurn is set if the text is not where the reading of the file has got to.
	outOfTurn bool
}

// These bound the work that templates can multiply.
const (
	maxInstanceDepth = 48
	maxLoweringSteps = 3_000_000
	stepsOfInstance  = 200
)

func (c *converter) readCPlusPlus() {
	c.grammar = newGrammar(cxxLanguage())
	defer c.grammar.close()
	x := &lowering{
		converter: c, global: &scope{kind: namespaceScope}, parsed: map[parseKey]*syntax{}, classes: map[*ast.Layout]*class{},
		closures: map[*ast.Var]*closure{}, constructed: map[*ast.Node]bool{}, inner: map[string]bool{}, bindings: map[*ast.Var]bool{},
		enumerators: map[string]*scope{}, usedStandard: map[string]bool{}, public: map[*ast.Field]bool{}, byTree: map[*ast.Function]*function{},
	}
	c.cxx, x.scope = x, x.global
	x.std = x.namespace("std")
	x.survey()
	x.readItems(stretch{0, len(c.tokens)})
	c.topLevelMarks(int32(len(c.tokens)))
	x.lowerWanted()
	x.lowerUnused()
	if c.fatal == nil {
		x.finish()
	}
}

func (x *lowering) lowerWanted() {
	for completed := 0; x.fatal == nil && (len(x.wanted) > 0 || completed < len(x.allClasses)); {
		if len(x.wanted) == 0 {
			// A class that is only pointed to has a size too.
			x.complete(x.allClasses[completed])
			completed++
			continue
		}
		f := x.wanted[0]
		x.wanted = x.wanted[1:]
		x.lower(f)
	}
}

func (x *lowering) finish() {
	x.tidy()
	for name := range x.inner {
		x.source.Unstable[name] = x.source.Unstable[name] || !x.source.MacroNames[name]
	}
	for _, f := range x.lowered {
		if f.called || !f.isLibrary() && !x.isAccessor(f) {
			x.file.Functions = append(x.file.Functions, f.tree)
		}
	}
	first := map[*ast.Function]int{}
	for _, f := range x.lowered {
		first[f.tree] = f.definition.first
	}
	slices.SortStableFunc(x.file.Functions, func(a, b *ast.Function) int { return cmp.Compare(first[a], first[b]) })
	// Each instance of a template has the same to say of its text.
	said := map[ast.Diagnostic]bool{}
	x.file.Warnings = slices.DeleteFunc(x.file.Warnings, func(d *ast.Diagnostic) bool {
		repeat := said[*d] || d.Span.Source == standardLibrary()
		said[*d] = true
		return repeat
	})
	x.unread = slices.DeleteFunc(x.unread, func(text unreadText) bool { return x.inLibrary(int(text.first)) })
}

func (x *lowering) inLibrary(token int) bool {
	return at(x.source.Tokens, token).Span.Source == standardLibrary()
}

// within reads text of the file that stands elsewhere than that being read.
func (x *lowering) within(p place, read func()) {
	outer, tokens, inFragment := x.place, x.tokens, x.inFragment
	x.place, x.tokens, x.inFragment = p, x.source.Tokens, false
	x.depth++
	defer func() { x.place, x.tokens, x.inFragment, x.depth = outer, tokens, inFragment, x.depth-1 }()
	if x.depth > maxInstanceDepth {
		x.failAt(p.position, "templates or declarations nest more than %d deep", maxInstanceDepth)
	} else if x.spend(1) {
		read()
	}
}

// attempt reads what may fail without spoiling the statement, and returns why it did, or nil.
func (x *lowering) attempt(read func()) *ast.Diagnostic {
	outer := x.failure
	x.failure = nil
	read()
	failure := x.failure
	x.failure = outer
	return failure
}

// spend counts work, and reports whether there may be more.
func (x *lowering) spend(steps int) bool {
	x.steps += steps
	if x.steps > maxLoweringSteps && x.fatal == nil {
		span := at(x.source.Tokens, min(x.position, len(x.source.Tokens)-1)).Span
		x.fatal = ast.Errorf(span, "templates and overloads take more than %d steps to resolve", maxLoweringSteps)
	}
	return x.fatal == nil
}

func (x *lowering) failAt(token int, format string, args ...any) {
	span := at(x.tokens, min(token, len(x.tokens)-1)).Span
	x.failure = cmp.Or(x.failure, &ast.Diagnostic{Span: span, Message: fmt.Sprintf(format, args...)})
}
