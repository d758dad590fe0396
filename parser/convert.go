package parser

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// converter turns tree-sitter's syntax into the typed tree.
type converter struct {
	file      *ast.File
	source    *cpp.Output
	tokens    []cpp.Token // the file's, or a fragment's while one is converted
	typeNames map[string]bool
	grammar   *grammar
	builds    *builds
	// cxx, unless the file is C, has the scopes, and reads declarations and expressions.
	cxx     *lowering
	dropped []dropped
	// inFragment is set while tokens are not the file's.
	inFragment bool

	scopes     []map[string]entity
	undeclared map[string]*ast.Var
	functions  map[string]*ast.Function
	function   *ast.Function

	// nextPragma and nextNote index the first that no statement has taken.
	nextPragma, nextNote int
	fileNotes            []cpp.Note
	functionNotes        []cpp.Note
	fileSizes            map[string]float64
	globalArrays         []*ast.ArrayNote
	globalDistinct       []ast.DistinctNote
	declaringTarget      bool
	// ignoring is set under a "loopcast: ignore" comment that stands above a function or a brace.
	ignoring bool
	// loopCount counts the loops so far.
	loopCount int
	// packs reports whether a pragma may change how records are laid out.
	packs func() bool

	loopKeywords map[*ast.Node][]int32
	unread       []unreadText
	// failure is why the statement being converted cannot be read.
	failure *ast.Diagnostic
	fatal   error
}

// entity is what a name stands for. One field is set.
type entity struct {
	variable *ast.Var
	function *ast.Function
	typ      *ast.Type
	constant *ast.Node
}

type unreadText struct {
	first, last int32
	why         *ast.Diagnostic
}

func convert(file *ast.File, source *cpp.Output) error {
	file.Headers, file.Warnings = source.Headers, source.Warnings
	if err := checkNesting(source.Tokens); err != nil {
		return err
	}
	c := &converter{
		file: file, source: source, tokens: source.Tokens,
		scopes: []map[string]entity{{}}, undeclared: map[string]*ast.Var{}, functions: map[string]*ast.Function{},
		loopKeywords: map[*ast.Node][]int32{}, builds: newBuilds(source),
	}
	file.HiddenNames, file.Macros, file.PreprocessorLines = map[string]bool{}, source.MacroNames, source.Lines
	c.packs = sync.OnceValue(func() bool {
		return slices.ContainsFunc(source.Pragmas, func(p cpp.Pragma) bool { return p.Tokens[0].Text == "pack" })
	})
	anchorNotes(source.Tokens, source.Notes)
	if file.CPlusPlus {
		c.readCPlusPlus()
	} else {
		c.readC()
	}
	if c.fatal != nil {
		return c.fatal
	}
	c.topLevelMarks(int32(len(c.tokens)))
	if len(file.Functions) == 0 && len(c.unread) > 0 {
		return c.unread[0].why
	}
	file.Inclusions = source.Inclusions
	c.listUnreadText()
	c.listUnreadLoops()
	c.warnUnattached(c.fileNotes)
	c.describeFile()
	if c.cxx != nil {
		c.cxx.qualifyHidden()
	}
	return nil
}

func (c *converter) readC() {
	c.typeNames, c.grammar = findTypeNames(c.tokens), newGrammar(cLanguage())
	defer c.grammar.close()
	var pieces []piece
	pieces, c.dropped = disguise(c.tokens, c.typeNames)
	for it := range items(pieces) {
		if c.fatal == nil {
			c.item(it)
		}
	}
}

func checkNesting(tokens []cpp.Token) error {
	depth := 0
	for _, t := range tokens {
		depth = max(depth+cpp.Nesting(t), 0)
		if depth > cpp.MaxNesting {
			return ast.Errorf(t.Span, "brackets nest more than %d deep", cpp.MaxNesting)
		}
	}
	return nil
}

func (c *converter) item(it item) {
	first, last := it.pieces[0].token, it.pieces[len(it.pieces)-1].token
	c.topLevelMarks(first)
	root, err := c.grammar.parse(it.pieces)
	if err != nil {
		c.fatal = ast.Errorf(c.tokens[first].Span, "%v", err)
		return
	}
	c.failure = nil
	switch {
	case len(root.kids) == 1 && root.kids[0].kind == "function_definition" && !root.flawed:
		c.definition(root.kids[0], it)
	case root.damaged:
		c.syntaxError(root)
	default:
		c.keepOnlyLastingNotes()
		for _, s := range root.kids {
			if list := c.declaration(s); list != nil {
				c.file.Globals = append(c.file.Globals, list.Kids...)
			}
		}
	}
	unread := c.failure != nil
	if unread {
		c.giveUp(first, last)
		c.fileNotes = slices.DeleteFunc(c.fileNotes, isAboutLoops) // they were for this item
	}
	if passed := c.dropMarks(last); !unread {
		c.warnUnattached(passed)
	}
}

func (c *converter) definition(s *syntax, it item) {
	body := s.child("body")
	if s.flawed || body.missing == "}" || slices.ContainsFunc(s.kids, func(k *syntax) bool { return k != body && k.damaged }) {
		c.syntaxError(s)
		return
	}
	spec := c.specifiers(s)
	c.pushScope()
	defer c.popScope()
	d := c.declarator(s.child("declarator"), spec.typ, true)
	if d.typ.Kind != ast.Func || d.name == "" {
		c.fail(s, "this is not a C function")
	} else if known := c.functions[d.name]; known != nil && known.Def != nil {
		c.fail(s, "function %s is defined twice", d.name)
	}
	if c.failure != nil {
		return
	}
	fn := c.declareFunction(d, spec, s.first(), body.first())
	fn.Params, fn.DeclareTarget = d.params, fn.DeclareTarget || c.declaringTarget
	c.topLevelMarks(body.first())
	statements := body.kids
	fn.NameSpan, fn.GlobalsBefore = d.span, len(c.file.Globals)
	c.define(fn, s.first(), body, func() *ast.Node {
		if it.oldParams != nil {
			count := min(it.oldDeclarations, len(statements))
			fn.Params, statements = c.oldParams(it.oldParams, statements[:count]), statements[count:]
		}
		return c.block(body, statements)
	})
	c.file.Functions = append(c.file.Functions, fn)
}

// define gives a function, whose text starts at first, the block that read makes of its body, and what its comments and other builds say.
func (c *converter) define(fn *ast.Function, first int32, body *syntax, read func() *ast.Node) {
	definedAt, unstable := c.source.DefinedAt, c.source.Unstable
	fn.Sees = func(symbol string) bool {
		place, defined := definedAt[symbol]
		return defined && place <= int(first) && !unstable[symbol]
	}
	c.function, c.functionNotes = fn, nil
	loopsBefore := c.loopCount
	c.ignoring = slices.ContainsFunc(c.fileNotes, hasVerb("ignore"))
	block := read()
	def := &ast.Node{Kind: ast.FuncDef, Type: fn.Result, Func: fn}
	def.Span, def.Buried = c.span(first, body.last())
	for _, param := range fn.Params {
		def.Kids = append(def.Kids, &ast.Node{Kind: ast.Decl, Var: param, Type: param.Type, Span: param.Span, Kids: []*ast.Node{ast.Nothing}})
	}
	def.Kids = append(def.Kids, block)
	fn.Def, fn.File = def, c.file
	c.ignoring = false
	c.applyNotes(fn, c.loopCount > loopsBefore)
	c.findHidden(fn, first, body.first(), body.last())
	markIntegers(def)
	c.function = nil
}

func (c *converter) oldParams(names []piece, declarations []*syntax) []*ast.Var {
	for _, s := range declarations {
		spec := c.specifiers(s)
		for _, kid := range s.kids {
			if kid.field == "declarator" && !s.damaged {
				c.parameter(c.declarator(kid, spec.typ, false))
			}
		}
	}
	params := make([]*ast.Var, len(names))
	for i, name := range names {
		params[i] = c.scopes[len(c.scopes)-1][name.word].variable
		if params[i] == nil {
			params[i] = c.parameter(declared{name: name.word, typ: ast.IntType, span: c.tokens[name.token].Span})
		}
	}
	return params
}

func (c *converter) pushScope() {
	c.scopes = append(c.scopes, nil)
	if c.cxx != nil {
		c.cxx.scope = &scope{parent: c.cxx.scope}
	}
}

func (c *converter) popScope() {
	c.scopes = c.scopes[:len(c.scopes)-1]
	if c.cxx != nil {
		c.cxx.scope = c.cxx.scope.parent
	}
}

func (c *converter) bind(name string, e entity) {
	top := len(c.scopes) - 1
	if c.scopes[top] == nil {
		c.scopes[top] = map[string]entity{}
	}
	c.scopes[top][name] = e
}

func (c *converter) lookup(name string) entity {
	if c.cxx != nil {
		return c.cxx.entity(name)
	}
	for i := len(c.scopes) - 1; i >= 0; i-- {
		if e, found := c.scopes[i][name]; found {
			return e
		}
	}
	return entity{}
}

// node makes a node that covers s.
func (c *converter) node(kind ast.Kind, s *syntax, typ *ast.Type, kids ...*ast.Node) *ast.Node {
	n := &ast.Node{Kind: kind, Type: typ, Kids: kids}
	n.Span, n.Buried = c.span(s.first(), s.last())
	return n
}

// span covers a run of tokens, and reports whether either end is inside a macro expansion.
func (c *converter) span(first, last int32) (ast.Span, bool) {
	span, end := c.tokens[first].Span, c.tokens[last].Span
	if end.Source != span.Source {
		return span, true
	}
	span.End = max(span.End, end.End)
	return span, c.sameExpansion(first, first-1) || c.sameExpansion(last, last+1)
}

func (c *converter) sameExpansion(i, j int32) bool {
	a, b := c.tokens[i], at(c.tokens, int(j))
	return a.Expanded && b.Expanded && a.Span.Source == b.Span.Source && a.Span.Start == b.Span.Start
}

func (c *converter) fail(s *syntax, format string, args ...any) *ast.Node {
	if c.failure == nil {
		c.failure = ast.Errorf(c.tokens[s.first()].Span, format, args...)
	}
	return &ast.Node{Kind: ast.IntLit, Type: ast.IntType}
}

func (c *converter) syntaxError(s *syntax) {
	place := c.tokens[s.firstError]
	message := fmt.Sprintf("syntax error near %.40q", place.Text)
	if s.missing != "" {
		message = fmt.Sprintf("syntax error: expected %q after %.40q", s.missing, place.Text)
	}
	c.failure = cmp.Or(c.failure, &ast.Diagnostic{Span: place.Span, Message: message})
}

const maxSyntaxWarnings = 100

// giveUp records the current failure against a run of tokens.
func (c *converter) giveUp(first, last int32) {
	if len(c.unread) < maxSyntaxWarnings {
		c.file.Warnings = append(c.file.Warnings, c.failure)
	}
	c.unread = append(c.unread, unreadText{first, last, c.failure})
	c.failure = nil
}

func (c *converter) warn(span ast.Span, format string, args ...any) {
	c.file.Warnings = append(c.file.Warnings, ast.Errorf(span, format, args...))
}

// listUnreadText gives a span for each run of unread tokens that is in one file.
func (c *converter) listUnreadText() {
	list := &c.file.UnreadText
	for _, text := range c.unread {
		for i, t := range c.tokens[text.first : text.last+1] {
			if i == 0 || t.Span.Source != (*list)[len(*list)-1].Source {
				*list = append(*list, t.Span)
			}
			last := &(*list)[len(*list)-1]
			last.End = max(last.End, t.Span.End)
		}
	}
}

func (c *converter) listUnreadLoops() {
	listed := map[int32]bool{}
	for _, fn := range c.file.Functions {
		for n := range fn.Def.All() {
			for _, keyword := range c.loopKeywords[n] {
				listed[keyword] = true
			}
		}
	}
	for _, text := range c.unread {
		for i := text.first; i <= text.last; i++ {
			if t := c.tokens[i]; !listed[i] && t.Span.Source == c.file.Source && startsLoop(c.tokens, int(i)) {
				listed[i] = true
				c.file.UnreadLoops = append(c.file.UnreadLoops, ast.Errorf(t.Span, "%s (line %d)", text.why.Message, text.why.Span.Line()))
			}
		}
	}
	slices.SortStableFunc(c.file.UnreadLoops, func(a, b *ast.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
}

// startsLoop tells a loop's keyword from the "while" that ends a do loop.
func startsLoop(tokens []cpp.Token, i int) bool {
	switch tokens[i].Text {
	case "for", "do":
		return true
	case "while":
		return at(tokens, i-1).Text != "}" || at(tokens, cpp.Closing(tokens, i+1)+1).Text != ";"
	}
	return false
}

// markIntegers finds the variables of unknown type that are used as integers.
func markIntegers(def *ast.Node) {
	mark := func(under *ast.Node) {
		under.Walk(func(n *ast.Node) bool {
			if n.Kind == ast.Name && n.Var.Type.Kind == ast.Unknown {
				n.Var.Integral = true
			}
			return n.Kind == ast.Binary || n.Kind == ast.Unary || n.Kind == ast.Ternary
		})
	}
	for n := range def.All() {
		switch {
		case n.Kind == ast.Index:
			mark(n.Kids[1])
		case n.Kind == ast.For && n.Step().Kind != ast.Empty && (n.Step().Kind == ast.PreInc || n.Step().Kind == ast.PostInc):
			mark(n.Step().Kids[0])
			mark(n.Cond())
		}
	}
}
