package parser

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// ownStatement lowers a statement, unless it means no more than it does in C.
func (x *lowering) ownStatement(s *syntax, m marks) (n *ast.Node, own bool) {
	switch s.kind {
	case "expression_statement":
		return x.expressionStatement(s), true
	case "return_statement":
		return x.returnStatement(s), true
	case "throw_statement":
		n := retyped(x.unknownCall(call{args: x.operands(s)}, "throw", "a throw leaves the loop").Node, ast.VoidType)
		n.Span, n.Buried = x.span(s.first(), s.last())
		return n, true
	case "try_statement":
		return x.tryStatement(s), true
	case "if_statement":
		return x.ifStatement(s, m), true
	case "compound_statement":
		return x.ended(func() *ast.Node { return x.sharedStatement(s, m) }), true
	case "break_statement", "continue_statement", "goto_statement":
		return x.afterEnding(x.sharedStatement(s, m)), true
	case "for_range_loop", "for_statement", "while_statement", "do_statement":
		return x.loopStatement(s, m), true
	}
	return nil, false
}

func (x *lowering) expressionStatement(s *syntax) *ast.Node {
	switch first := int(s.first()); {
	case x.text(first) == "using":
		x.using(stretch{first, int(s.last())})
	case x.text(first) == "namespace":
		x.aliasNamespace(first)
	case x.text(first) == "static_assert":
	case len(s.kids) == 0:
		return x.node(ast.Block, s, ast.VoidType)
	default:
		n := discarded(x.operand(s.kids[0]).Node)
		if n.Kind == ast.Name && n.Var.Storage == ast.Undeclared {
			n = x.opaque(n.Span, n.Var.Name, "") // a macro from a missing header
		}
		n.Span, n.Buried = x.span(s.first(), s.last())
		return n
	}
	return nil
}

func (x *lowering) returnStatement(s *syntax) *ast.Node {
	n, f := x.node(ast.Return, s, ast.VoidType, ast.Nothing), x.body.function
	if len(s.kids) == 0 {
		return n
	}
	o := x.operand(s.kids[0])
	if x.isDependent(f.result) {
		f.result = x.deduced(f.result, o)
		f.tree.Result = f.result
	}
	isLocal := o.Kind == ast.Name && !o.Var.Lasting() && o.Type.Kind == ast.Record && !f.result.Reference
	switch {
	case f.result.Kind == ast.Void:
		return made(ast.Block, n.Span, ast.VoidType, discarded(o.Node), n)
	case isLocal && x.alike(o.Type, f.result) && !x.copiesByOwnCode(o.Type):
		n.Kids[0] = o.Node
	case isLocal:
		o.category = xvalue
		fallthrough
	default:
		n.Kids[0] = x.convert(o, f.result)
	}
	return n
}

// copiesByOwnCode is copiesByCode, but for the library's classes, which lose nothing by being moved.
func (x *lowering) copiesByOwnCode(t *ast.Type) bool {
	c := x.classOf(t.Innermost())
	if c == nil || !x.copiesByCode(t) || x.inLibrary(c.tag.first) {
		return c == nil && t.Innermost().Kind == ast.Unknown
	}
	copies := func(f *function) bool { return isWritten(f) && x.copies(f, c) }
	return c.opaque || c.oddlyBuilt || slices.ContainsFunc(c.functions(constructorWord), copies) || slices.ContainsFunc(c.parts(), x.copiesByOwnCode)
}

// ended adds to a block the destructors of the objects that it declares.
func (x *lowering) ended(read func() *ast.Node) *ast.Node {
	live := len(x.body.ending)
	n := read()
	if len(x.body.ending) > live && n.Kind == ast.Block {
		end := n.Span
		end.Start = end.End - 1
		n.Kids = append(n.Kids, x.destruction(x.body.ending[live], end))
	}
	x.body.ending = x.body.ending[:live]
	return n
}

// afterEnding puts before a jump the destructors that it may run.
func (x *lowering) afterEnding(jump *ast.Node) *ast.Node {
	if len(x.body.ending) <= x.body.outsideLoop {
		return jump
	}
	return made(ast.Block, jump.Span, ast.VoidType, x.destruction(x.body.ending[len(x.body.ending)-1], jump.Span), jump)
}

func (x *lowering) tryStatement(s *syntax) *ast.Node {
	n := x.node(ast.Block, s, ast.VoidType, x.statement(s.child("body")))
	n.Buried = true
	// A handler, and what follows it, may see a variable as any call left it.
	for m := range n.All() {
		if target := m.Target(); target != nil && target.Kind == ast.Name && !n.Span.Contains(target.Var.Span) {
			target.Var.AddressTaken = true
		}
	}
	for _, handler := range s.kids[1:] {
		x.pushScope()
		var caught []*ast.Node
		x.parameters(handler.child("parameters"))
		for _, param := range x.scope.names[""] {
			param.variable.Storage = ast.Local
			caught = append(caught, declaration(param.variable, ast.Nothing))
		}
		block := x.statement(handler.child("body"))
		x.popScope()
		test := retyped(x.opaque(block.Span, "catch", "an exception may be caught"), ast.BoolType)
		n.Kids = append(n.Kids, made(ast.If, block.Span, ast.VoidType, test, made(ast.Block, block.Span, ast.VoidType, append(caught, block)...), ast.Nothing))
	}
	return n
}

func (x *lowering) ifStatement(s *syntax, m marks) *ast.Node {
	clause := s.child("condition")
	if x.text(int(s.first())+1) != "constexpr" && len(clause.kids) == 1 && clause.kids[0].kind != "declaration" {
		return x.sharedStatement(s, m)
	}
	x.pushScope()
	defer x.popScope()
	return x.ended(func() *ast.Node {
		n := x.node(ast.Block, s, ast.VoidType)
		n.Buried = true
		var test *ast.Node
		n.Kids, test = x.condition(clause)
		arms := []*syntax{s.child("consequence"), nil}
		if otherwise := s.child("alternative"); otherwise != nil && len(otherwise.kids) > 0 {
			arms[1] = otherwise.kids[0]
		}
		if x.text(int(s.first())+1) == "constexpr" {
			n.Kids = append(n.Kids, x.chosenArm(s, test, arms))
		} else {
			n.Kids = append(n.Kids, made(ast.If, n.Span, ast.VoidType, test, x.statement(arms[0]), x.statement(arms[1])))
		}
		return n
	})
}

// condition reads one that declares something, before it or as it.
func (x *lowering) condition(clause *syntax) (before []*ast.Node, test *ast.Node) {
	for _, kid := range clause.kids {
		switch {
		case kid.kind == "init_statement" && len(kid.kids) == 1:
			before = append(before, x.statements(kid.kids[0])...)
		case kid.kind == "declaration":
			if declared := x.parse(stretchOf(kid), asDeclaration); declared != nil {
				if list := x.localDeclaration(declared); list != nil {
					before, test = append(before, list), x.scalar(named(madeName(list.Kids[0].Var, list.Span)), ast.BoolType)
				}
			}
		default:
			test = x.test(kid)
		}
	}
	return before, cmp.Or(test, madeInt(0, x.tokens[clause.first()].Span))
}

func (x *lowering) chosenArm(s *syntax, test *ast.Node, arms []*syntax) *ast.Node {
	constant := x.folded(test)
	if constant == nil {
		return x.fail(s, "the condition of this if constexpr is not a known constant")
	}
	if constant.Varying != nil {
		x.function.Doubts = append(x.function.Doubts, ast.Doubtf(x.node(ast.If, s, nil).Span, "every build takes the same arm on line %d", test.Line()))
	}
	taken := ast.Nothing
	for i, arm := range arms {
		if arm != nil && (i == 0) == (constant.Int != 0) {
			taken = x.statement(arm)
		} else if arm != nil {
			x.discarded = append(x.discarded, stretchOf(arm))
			x.dropMarks(arm.last())
		}
	}
	return taken
}

func (x *lowering) loopStatement(s *syntax, m marks) *ast.Node {
	b := x.body
	outside, live := b.outsideLoop, len(b.ending)
	b.loops, b.outsideLoop = b.loops+1, live
	defer func() { b.loops, b.outsideLoop, b.ending = b.loops-1, outside, b.ending[:live] }()
	lower := x.sharedStatement
	if s.kind == "for_range_loop" {
		lower = x.rangeLoop
	}
	n := lower(s, m)
	if n.Kind != ast.For {
		return n
	}
	if h, why := ast.Canonical(n); why == "" && h.Index.Type.Name == ast.Iterator {
		n.Loop.Iterates = true
	}
	n.Loop.NoDirective = x.whyNoDirective(s, n)
	return n
}

// whyNoDirective names what GCC 12 or Clang 19 rejects under a directive on a loop, or returns "".
func (x *lowering) whyNoDirective(s *syntax, loop *ast.Node) string {
	span, _ := x.span(s.first(), s.last())
	isOuterBinding := func(n *ast.Node) bool { return n.Kind == ast.Name && x.bindings[n.Var] && !span.Contains(n.Var.Span) }
	switch init := s.child("initializer"); {
	case x.mayRunInCompiler():
		return "it may be run as a constant expression"
	case loop.Any(isOuterBinding):
		return "it uses a structured binding from outside it"
	case init != nil && loop.Init().Kind == ast.DeclList:
		if text := stretchOf(init); x.find(text, "=") == text.end || x.text(x.find(text, "=")+1) == "{" {
			return "its index is not initialised with ="
		}
	}
	return ""
}

var constantWords = []string{"constexpr", "consteval", "constinit", "static_assert"}

// mayRunInCompiler reports whether the function being lowered is constexpr, or is a lambda in a statement or function that is.
func (x *lowering) mayRunInCompiler() bool {
	if x.body == nil || x.body.definition == nil {
		return false
	}
	text := x.body.definition.entry
	first := text.first
	for x.body.closure != nil && first > 0 && !x.isOneOf(first-1, ";", "{", "}") {
		first--
	}
	return x.body.closure != nil && x.body.closure.inConstant || x.has(stretch{first, text.body.first}, constantWords...)
}

// rangeLoop counts through elements that lie side by side. Any other range has its iterators stepped, as the standard has it.
func (x *lowering) rangeLoop(s *syntax, m marks) *ast.Node {
	x.pushScope()
	defer x.popScope()
	n := x.newLoop(s, m)
	n.Loop.Iterates = true
	if s.child("initializer") != nil {
		return x.fail(s, "a loop over a range with a first clause is not supported")
	}
	whole := x.operand(s.child("right"))
	if whole.braced {
		whole = operand{Node: x.fromList(&ast.Type{Kind: ast.Array, Elem: decayed(cmp.Or(first(whole.elements).Node, whole.Node).Type)}, whole)}
	}
	whole, before := pinned(whole)
	span := whole.Span
	init := made(ast.DeclList, span, ast.VoidType)
	hold := func(name string, t *ast.Type, value *ast.Node) operand {
		v := &ast.Var{Name: name, Type: t, Span: span, Unnamed: true}
		init.Kids = append(init.Kids, x.declarations(v, listed(value))...)
		return named(madeName(v, span))
	}
	for _, list := range before {
		list.Kids[0].Var.Name, init.Kids = ast.Range, append(init.Kids, list.Kids...)
	}
	var element operand
	if begin := x.limit(whole, "begin"); begin.Type.Indexable() {
		start := hold(ast.Range, decayed(begin.Type), begin.Node)
		length := x.count(whole, start)
		count := hold(ast.Range, promotedType(length.Type), length)
		index := hold("the position", count.Type, madeInt(0, span))
		n.Kids[1], n.Kids[2] = x.binary("<", index, count).Node, x.step(ast.PreInc, "++", index.again()).Node
		element = operand{Node: made(ast.Index, span, start.Type.Elem, clone(start.Node), clone(index.Node)), category: lvalue}
	} else {
		at := hold("the iterator", begin.Type, x.convert(begin, begin.Type))
		last := x.limit(whole, "end")
		end := hold("the end", last.Type, x.convert(last, last.Type))
		n.Kids[1], n.Kids[2] = x.scalar(x.binary("!=", at, end), ast.BoolType), discarded(x.step(ast.PreInc, "++", at.again()).Node)
		element = x.unary("*", at.again())
	}
	n.Kids[0], n.Kids[3] = init, x.rangeBody(s, element)
	return n
}

// limit is where a range begins or ends.
func (x *lowering) limit(whole operand, word string) operand {
	whole = whole.again()
	whole.category = lvalue
	if whole.Type.Kind == ast.Array {
		return whole
	}
	c := call{word: word, object: &whole, span: whole.Span}
	if class := x.classOf(whole.Type); class != nil {
		f := x.member(class, word, true)
		c.candidates, c.uncertain = f.functions(), f.uncertain
	}
	chosen := x.choose(c)
	if chosen.function == nil {
		return x.unknownCall(c, x.describe(whole.Type)+"::"+word, chosen.why)
	}
	return x.invoke(c, chosen)
}

func (x *lowering) count(whole, start operand) *ast.Node {
	if whole.Type.Kind == ast.Array {
		return clone(cmp.Or(whole.Type.Len, madeInt(0, whole.Span)))
	}
	if x.inLibrary(x.classOf(whole.Type).tag.first) {
		return x.limit(whole, "size").Node
	}
	return x.binary("-", x.limit(whole, "end"), start.again()).Node
}

func (x *lowering) rangeBody(s *syntax, element operand) *ast.Node {
	d := x.declarator(s.child("declarator"), x.wordsOf(s).typ)
	if x.isDependent(d.typ) {
		d.typ = x.deduced(d.typ, element)
	}
	v := &ast.Var{Name: d.word(), Type: d.typ, Span: d.span}
	list := made(ast.DeclList, d.span, ast.VoidType, x.declarations(v, listed(x.convert(element, d.typ)))...)
	list.Kids = append(list.Kids, x.bindParts(d, v)...)
	x.declare(x.scope, v.Name, &symbol{variable: v, typ: v.Type})
	body := x.statement(s.child("body"))
	return made(ast.Block, body.Span, ast.VoidType, list, body)
}

// distrust notes that a statement which was not read may declare a name anew, or take a reference to whatever it names.
func (x *lowering) distrust(n *ast.Node, s *syntax) {
	var names []string
	for _, use := range n.Kids {
		names = append(names, use.Var.Name)
	}
	x.addHidden(x.function, ast.Hidden{Span: n.Span, Reads: names, Writes: names, Exposes: names})
	if this := x.this(n.Span); this.Node != nil {
		n.Kids = append(n.Kids, address(this.Node))
	}
	for i := int(s.first()) + 1; i <= int(s.last()) && !x.isOneOf(i, "=", "(", "{"); i++ {
		if x.isName(i) && s.kind != "expression_statement" && x.lookUp(x.text(i)).first() != nil && x.lookUp(x.text(i)).first().typ == nil ||
			x.isName(i) && s.kind != "expression_statement" && x.entity(x.text(i)).variable != nil {
			x.scope.markUnread(x.text(i))
		}
	}
}

// settleClauses puts a reference in a clause as C would have its pointer, and marks what C cannot say as not understood.
func (x *lowering) settleClauses(d *ast.Directive) {
	for _, clause := range d.Clauses {
		copies := slices.Contains([]string{"private", "firstprivate", "lastprivate", "linear", "copyin", "copyprivate", "reduction"}, clause.Name)
		for i, item := range clause.Args {
			refers := item.Kind == ast.Deref && item.Kids[0].Kind == ast.Name && item.Kids[0].IsReference()
			switch {
			case refers && clause.Name == "shared":
				clause.Args[i] = item.Kids[0]
			case refers && clause.Name == "reduction" && isArithmetic(item.Type):
				clause.Args[i] = made(ast.Section, item.Span, item.Type, item.Kids[0], ast.Nothing, ast.NewInt(1))
			case copies && (item.Kind != ast.Name && item.Kind != ast.Section || x.copiesByCode(item.Type) || x.constructs(item.Type)):
				d.Partial = true
			}
		}
	}
}
