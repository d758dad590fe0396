package parser

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

func (c *converter) expression(s *syntax) *ast.Node {
	if c.cxx != nil {
		return c.cxx.value(s)
	}
	return c.marked(s, c.plainExpression(s))
}

// marked notes on an expression the macros that it is all of.
func (c *converter) marked(s *syntax, n *ast.Node) *ast.Node {
	name := c.macroCovering(s)
	if name != "" {
		if _, constant := ast.Constant(n); constant {
			n.Symbol = name
		}
	}
	c.markVarying(n, s.first(), s.last(), name)
	return n
}

// macroCovering names the outermost object-like macro that expanded to exactly s.
func (c *converter) macroCovering(s *syntax) string {
	within := func(i int32, use *cpp.Expansion) bool {
		origin := at(c.tokens, int(i)).Origin
		for origin != nil && origin != use {
			origin = origin.Parent
		}
		return origin != nil
	}
	name := ""
	for use := c.tokens[s.first()].Origin; use != nil; use = use.Parent {
		if within(s.last(), use) && !within(s.first()-1, use) && !within(s.last()+1, use) {
			name = use.Macro
		}
	}
	return name
}

func (c *converter) plainExpression(s *syntax) *ast.Node {
	switch s.kind {
	case "identifier", "number_literal":
		return c.leaf(s)
	case "string_literal":
		n := c.node(ast.StringLit, s, ast.PointerTo(ast.CharType))
		n.Text = cpp.StringValue(c.tokens[s.first():])
		return n
	case "parenthesized_expression":
		n := c.expression(s.kids[0])
		n.Parenthesised = true
		return n
	case "binary_expression":
		n := ast.NewBinary(s.after(s.kids[0]).shown, c.expression(s.kids[0]), c.expression(s.kids[1]))
		n.Span, n.Buried = c.span(s.first(), s.last())
		return n
	case "assignment_expression", "update_expression":
		return c.assignment(s)
	case "unary_expression":
		operand := c.expression(s.kids[0])
		n := c.node(ast.Unary, s, ast.Common(operand.Type, ast.IntType), operand)
		n.Op = s.pieces[0].shown
		if n.Op == "!" {
			n.Type = ast.IntType
		}
		return n
	case "pointer_expression":
		return c.pointerExpression(s)
	case "subscript_expression":
		array, subscript := c.expression(s.kids[0]), c.expression(s.kids[1])
		if subscript.Type.Indexable() {
			array, subscript = subscript, array
		}
		return c.node(ast.Index, s, array.Type.Target(), array, subscript)
	case "field_expression":
		record := c.expression(s.kids[0])
		n, of := c.node(ast.Member, s, nil, record), record.Type
		n.Op = s.after(s.kids[0]).shown
		if n.Op == "->" {
			of = of.Target()
		} else if record.Kind == ast.Name {
			record.Var.AddressTaken = record.Var.AddressTaken || of.Kind == ast.Unknown
		}
		n.Field = c.field(of, s.kids[1].pieces[0].word)
		n.Type = n.Field.Type
		return n
	case "call_expression":
		return c.call(s)
	case "conditional_expression":
		return c.ternary(s)
	case "cast_expression", "compound_literal_expression":
		return c.node(ast.Cast, s, c.typeName(s.child("type")), c.expression(s.child("value")))
	case "sizeof_expression":
		n := c.node(ast.SizeOf, s, ast.SizeType)
		if named := s.child("type"); named != nil {
			n.Of = c.typeName(named)
		} else {
			operand := c.expression(s.child("value"))
			n.Of = operand.Type
			n.Unsettled = operand.Kind == ast.StringLit || operand.Any(func(m *ast.Node) bool { return m.Varying != nil })
		}
		return n
	case "comma_expression":
		left, right := c.expression(s.kids[0]), c.expression(s.kids[1])
		return c.node(ast.Comma, s, right.Type, left, right)
	case "initializer_list":
		return c.initialisers(s)
	}
	return c.fail(s, "%s is not supported", strings.ReplaceAll(s.kind, "_", " "))
}

func (c *converter) typeName(s *syntax) *ast.Type {
	return c.declarator(s.child("declarator"), c.specifiers(s).typ, false).typ
}

func (c *converter) leaf(s *syntax) *ast.Node {
	t, n := c.tokens[s.first()], ast.NewInt(0)
	switch e := c.lookup(t.Text); {
	case t.Kind == cpp.Char:
		n.Int = cpp.CharValue(t.Text)
		// Such a constant's value is the compiler's to choose.
		n.Unsettled = n.Int > unicode.MaxASCII || len(t.Text) > len("'a'") && !strings.HasPrefix(t.Text, `'\`)
	case t.Kind == cpp.Number:
		n = number(t.Text)
		if n == nil {
			n = c.fail(s, "%.40q is not a number", t.Text)
		}
	case e.constant != nil:
		*n = *e.constant
	case e.function != nil:
		e.function.AddressTaken = true
		n = &ast.Node{Kind: ast.StringLit, Type: ast.PointerTo(ast.VoidType), Func: e.function} // a constant address
	default:
		n = ast.NewName(c.variableNamed(t))
	}
	n.Span = t.Span
	return n
}

func (c *converter) variableNamed(t cpp.Token) *ast.Var {
	if v := c.lookup(t.Text).variable; v != nil {
		return v
	}
	if c.undeclared[t.Text] == nil {
		c.undeclared[t.Text] = &ast.Var{Name: t.Text, Type: ast.UnknownType, Storage: ast.Undeclared, Span: t.Span, FileScope: true}
	}
	return c.undeclared[t.Text]
}

// number reads a numeric literal, or returns nil.
func number(text string) *ast.Node {
	if value, suffix, ok := cpp.ParseInt(text); ok {
		n, unsigned := ast.NewInt(value), strings.Contains(suffix, "u")
		switch decimal := text[0] != '0'; {
		case strings.Contains(suffix, "l") || uint64(value) > math.MaxUint32 || value > math.MaxInt32 && decimal && !unsigned:
			n.Type = &ast.Type{Kind: ast.Int, Bytes: 8, Unsigned: unsigned || value < 0}
		case unsigned || value > math.MaxInt32:
			n.Type = &ast.Type{Kind: ast.Int, Bytes: 4, Unsigned: true}
		}
		return n
	}
	digits := strings.TrimRight(text, "fFlLi")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil && !math.IsInf(value, 0) {
		return nil
	}
	n := &ast.Node{Kind: ast.FloatLit, Type: ast.DoubleType, Float: value}
	if strings.ContainsAny(text[len(digits):], "fF") {
		n.Type = ast.FloatType
	}
	return n
}

func (c *converter) assignment(s *syntax) *ast.Node {
	target := c.expression(s.kids[0])
	switch target.Kind {
	case ast.Name:
		target.Var.Writes++
	case ast.Index, ast.Member, ast.Deref:
	default:
		return c.fail(s, "this cannot be assigned to")
	}
	n := c.node(ast.PostInc, s, target.Type, target)
	switch {
	case s.kind == "assignment_expression":
		n.Kind, n.Op = ast.Assign, strings.TrimSuffix(s.after(s.kids[0]).shown, "=")
		n.Kids = append(n.Kids, c.expression(s.kids[1]))
	case cap(s.pieces) != cap(s.kids[0].pieces):
		n.Kind, n.Op = ast.PreInc, s.pieces[0].shown[:1]
	default:
		n.Op = s.after(s.kids[0]).shown[:1]
	}
	return n
}

func (c *converter) pointerExpression(s *syntax) *ast.Node {
	operand := c.expression(s.kids[0])
	if s.pieces[0].shown == "*" {
		return c.node(ast.Deref, s, operand.Type.Target(), operand)
	}
	if operand.Kind == ast.Name {
		operand.Var.AddressTaken = true
	}
	return c.node(ast.AddrOf, s, ast.PointerTo(operand.Type), operand)
}

func (c *converter) ternary(s *syntax) *ast.Node {
	if s.child("consequence") == nil {
		return c.fail(s, "?: without a middle operand is not supported")
	}
	test, yes, no := c.expression(s.kids[0]), c.expression(s.kids[1]), c.expression(s.kids[2])
	t := yes.Type
	switch {
	case yes.Type.Indexable():
		t = ast.PointerTo(yes.Type.Elem)
	case no.Type.Indexable():
		t = ast.PointerTo(no.Type.Elem)
	case t.Kind != ast.Record && t.Kind != ast.Void:
		t = ast.Common(yes.Type, no.Type)
	}
	return c.node(ast.Ternary, s, t, test, yes, no)
}

func (c *converter) call(s *syntax) *ast.Node {
	callee, arguments := s.child("function"), s.child("arguments").kids
	if callee.pieces[0].word == "" && len(arguments) == 1 && c.function != nil {
		return c.statementExpression(s, arguments[0])
	}
	n := c.node(ast.Call, s, ast.UnknownType)
	var pointer *ast.Node
	if name := c.tokens[callee.first()]; len(callee.pieces) == 1 && isName(name) && c.lookup(name.Text).variable == nil {
		n.Func, n.Text = c.functionNamed(name.Text), name.Text
		if n.Func.Result != nil {
			n.Type = n.Func.Result
		}
		// A macro may choose between functions such as sqrt and sqrtf.
		if libc.IsArithmetic(name.Text) {
			c.markVarying(n, callee.first(), callee.last(), "")
			if n.Varying != nil {
				n.Varying.Text = ""
			}
		}
	} else {
		pointer = c.expression(callee)
		n.Text = ast.Format(pointer)
	}
	for _, argument := range arguments {
		n.Kids = append(n.Kids, c.expression(argument))
	}
	if pointer != nil {
		// Finding the function is evaluated like anything else, and may have effects.
		return c.node(ast.Comma, s, n.Type, pointer, n)
	}
	return n
}

func (c *converter) statementExpression(s, body *syntax) *ast.Node {
	block := c.statement(body)
	n := c.node(ast.StmtExpr, s, ast.VoidType, block)
	if block.Kind != ast.Block {
		return c.fail(s, "this statement expression cannot be read")
	}
	if len(block.Kids) > 0 {
		n.Type = block.Body().Type
	}
	return n
}

// initialisers sets Int to the number of elements, unless designators make that unclear.
func (c *converter) initialisers(s *syntax) *ast.Node {
	n := c.node(ast.InitList, s, ast.VoidType)
	n.Int = int64(len(s.kids))
	for _, kid := range s.kids {
		if kid.kind != "initializer_pair" {
			n.Kids = append(n.Kids, c.expression(kid))
			continue
		}
		value := c.expression(kid.child("value"))
		pair := c.node(ast.Designated, kid, value.Type, value)
		if len(kid.kids) == 2 && kid.kids[0].kind == "field_designator" {
			pair.Text = kid.pieces[1].word
		}
		n.Kids, n.Int = append(n.Kids, pair), 0
	}
	return n
}

// fragment parses an expression from a directive or comment in the current scope, or returns nil.
func (c *converter) fragment(tokens []cpp.Token) *ast.Node {
	if len(tokens) == 0 || checkNesting(tokens) != nil || slices.ContainsFunc(tokens, func(t cpp.Token) bool { return t.Text == "{" }) {
		return nil
	}
	outerTokens, outerFailure := c.tokens, c.failure
	wasInFragment := c.inFragment
	c.tokens, c.failure, c.inFragment = tokens, nil, true
	defer func() { c.tokens, c.failure, c.inFragment = outerTokens, outerFailure, wasInFragment }()

	if c.cxx != nil {
		return c.cxx.clauseItem()
	}
	s := &syntax{kind: "identifier", pieces: []piece{{}}}
	if len(tokens) > 1 || !isName(tokens[0]) && tokens[0].Kind != cpp.Number {
		wrapped := []piece{{shown: "int"}, {shown: "x"}, {shown: "="}}
		wrapped = append(disguiseExpression(wrapped, tokens, c.typeNames), piece{shown: ";"})
		root, err := c.grammar.parse(wrapped)
		if err != nil || root.damaged || len(root.kids) != 1 || len(root.kids[0].kids) != 2 {
			return nil
		}
		s = root.kids[0].kids[1].child("value")
	}
	if n := c.expression(s); c.failure == nil {
		return n
	}
	return nil
}
