package parser

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

func (c *converter) block(s *syntax, statements []*syntax) *ast.Node {
	n := c.node(ast.Block, s, ast.VoidType)
	for _, kid := range statements {
		n.Kids = append(n.Kids, c.statements(kid)...)
	}
	trailing := c.takeMarks(s.last())
	c.attachNotes(trailing.notes, nil, false)
	n.Kids = append(n.Kids, c.govern(trailing, nil)...)
	return n
}

// statement converts the body of a loop or the arm of an if.
func (c *converter) statement(s *syntax) *ast.Node {
	if s == nil {
		return ast.Nothing
	}
	list := c.statements(s)
	if len(list) == 1 {
		return list[0]
	}
	n := c.node(ast.Block, s, ast.VoidType, list...)
	n.Buried = true // it has no braces in the source
	return n
}

// statements converts one statement, with the labels and directives before it.
func (c *converter) statements(s *syntax) []*ast.Node {
	marks := c.takeMarks(s.first())
	outer := c.failure
	c.failure = nil
	defer func() { c.failure = outer }()

	loopsBefore, wasIgnoring := c.loopCount, c.ignoring
	c.ignoring = c.ignoring || slices.ContainsFunc(marks.notes, hasVerb("ignore"))
	var list []*ast.Node
	if headerDamaged(s) {
		c.syntaxError(s)
	} else if s.kind == "case_statement" || s.kind == "labeled_statement" {
		list = c.labelled(s)
	} else if n := c.plainStatement(s, marks); n != nil {
		list = []*ast.Node{n}
	}
	if c.failure != nil {
		list = []*ast.Node{c.unreadStatement(s)}
	}
	c.ignoring = wasIgnoring
	var statement *ast.Node
	if len(list) > 0 {
		statement = list[0]
	}
	c.attachNotes(marks.notes, statement, c.loopCount > loopsBefore)
	return c.govern(marks, list)
}

// headerDamaged reports whether an error spoils the statement itself, and not just one inside it.
func headerDamaged(s *syntax) bool {
	switch s.kind {
	case "compound_statement":
		return s.missing == "}"
	case "for_statement", "while_statement", "do_statement", "if_statement", "switch_statement", "case_statement", "labeled_statement",
		"for_range_loop", "try_statement":
		for _, kid := range s.kids {
			if kid.damaged && (kid.kind == "ERROR" || isHeaderField(kid.field) || kid.missing != "" && len(kid.kids) == 0) {
				return true
			}
		}
		return s.flawed
	}
	return s.damaged
}

func isHeaderField(field string) bool {
	return field == "initializer" || field == "condition" || field == "update" || field == "value" || field == "declarator" || field == "right"
}

func (c *converter) plainStatement(s *syntax, marks marks) *ast.Node {
	if c.cxx != nil {
		if n, own := c.cxx.ownStatement(s, marks); own {
			return n
		}
	}
	return c.sharedStatement(s, marks)
}

// sharedStatement converts the statements that C and C++ have alike.
func (c *converter) sharedStatement(s *syntax, marks marks) *ast.Node {
	switch s.kind {
	case "compound_statement":
		c.pushScope()
		defer c.popScope()
		return c.block(s, s.kids)
	case "expression_statement":
		return c.expressionStatement(s)
	case "for_statement", "while_statement", "do_statement":
		return c.loop(s, marks)
	case "if_statement":
		test, then, otherwise := c.expression(s.child("condition")), c.statement(s.child("consequence")), ast.Nothing
		if clause := s.child("alternative"); clause != nil && clause.flawed {
			c.syntaxError(clause)
		} else if clause != nil {
			otherwise = c.statement(clause.kids[0])
		}
		return c.node(ast.If, s, ast.VoidType, test, then, otherwise)
	case "switch_statement":
		return c.switchStatement(s)
	case "return_statement":
		value := ast.Nothing
		if len(s.kids) > 0 {
			value = c.expression(s.kids[0])
		}
		return c.node(ast.Return, s, ast.VoidType, value)
	case "break_statement":
		return c.node(ast.Break, s, ast.VoidType)
	case "continue_statement":
		return c.node(ast.Continue, s, ast.VoidType)
	case "goto_statement":
		n := c.node(ast.Goto, s, ast.VoidType)
		n.Text = s.pieces[1].word
		return n
	}
	return c.declaration(s)
}

func (c *converter) expressionStatement(s *syntax) *ast.Node {
	if len(s.kids) == 0 {
		return c.node(ast.Block, s, ast.VoidType)
	}
	n := c.expression(s.kids[0])
	if n.Kind == ast.Name && n.Var.Storage == ast.Undeclared {
		// A macro from a missing header, which may do anything.
		n = &ast.Node{Kind: ast.Call, Type: ast.VoidType, Text: n.Var.Name, Func: c.functionNamed(n.Var.Name)}
	}
	n.Span, n.Buried = c.span(s.first(), s.last())
	return n
}

func (c *converter) loop(s *syntax, marks marks) *ast.Node {
	c.pushScope()
	defer c.popScope()
	n := c.newLoop(s, marks)
	for i, field := range [...]string{"initializer", "condition", "update"} {
		switch part := s.child(field); {
		case part == nil:
		case part.kind != "declaration":
			n.Kids[i] = c.expression(part)
		default:
			if list := c.declaration(part); list != nil {
				n.Kids[i] = list
			}
		}
	}
	n.Kids[3] = c.statement(s.child("body"))
	return n
}

// newLoop makes a loop that has its header, and no children yet.
func (c *converter) newLoop(s *syntax, marks marks) *ast.Node {
	n := c.node(ast.For, s, ast.VoidType, ast.Nothing, ast.Nothing, ast.Nothing, ast.Nothing)
	n.Loop = c.loopInfo(marks)
	c.loopKeywords[n] = []int32{s.first()}
	headerEnd := s.first()
	switch s.kind {
	case "do_statement":
		n.Kind = ast.DoWhile
		c.loopKeywords[n] = append(c.loopKeywords[n], s.child("condition").first()-1)
	case "while_statement":
		n.Kind = ast.While
		fallthrough
	default:
		headerEnd = int32(min(cpp.Closing(c.tokens, int(s.first())+1), len(c.tokens)-1))
	}
	n.Loop.Header, n.Loop.HeaderBuried = c.span(s.first(), headerEnd)
	return n
}

func (c *converter) switchStatement(s *syntax) *ast.Node {
	value, body := c.expression(s.child("condition")), c.statement(s.child("body"))
	for _, kid := range body.Kids {
		kid.Walk(func(n *ast.Node) bool {
			if n.Kind == ast.Case && n != kid {
				c.fail(s, "a case label stands inside another statement")
			}
			return n.Kind != ast.Switch
		})
	}
	return c.node(ast.Switch, s, ast.VoidType, value, body)
}

func (c *converter) labelled(s *syntax) []*ast.Node {
	label := &ast.Node{Kind: ast.Case, Type: ast.VoidType, Span: c.tokens[s.first()].Span, Kids: []*ast.Node{ast.Nothing}}
	list := []*ast.Node{label}
	for _, kid := range s.kids {
		switch kid.field {
		case "value":
			label.Kids[0] = c.expression(kid)
		case "label":
			label.Kind, label.Text, label.Kids = ast.Label, kid.pieces[0].word, nil
		default:
			list = append(list, c.statements(kid)...)
		}
	}
	return list
}

// unreadStatement stands for text that may read, write or alias whatever it names.
func (c *converter) unreadStatement(s *syntax) *ast.Node {
	n := c.node(ast.Unread, s, ast.VoidType)
	n.Text = c.failure.Message
	c.giveUp(s.first(), s.last())
	seen := map[string]bool{}
	for i := s.first(); i <= s.last(); i++ {
		t := c.tokens[i]
		if t.Text == "goto" || s.kind == "ERROR" && (wordClasses[t.Text] == otherKeyword || t.Text == "{" || t.Text == "}") {
			c.function.Damaged = true
		}
		if e := c.lookup(t.Text); isName(t) && !seen[t.Text] && (e.variable != nil || e == entity{}) {
			seen[t.Text] = true
			use := ast.NewName(c.variableNamed(t))
			use.Span = t.Span
			use.Var.Writes++
			// The text may declare a name that is new, or take the address of one after &.
			use.Var.Suspect = use.Var.Suspect || e.variable == nil || at(c.tokens, int(i)-1).Text == "&"
			n.Kids = append(n.Kids, use)
		}
	}
	if c.cxx != nil {
		c.cxx.distrust(n, s)
	}
	return n
}
