package ast

import (
	"cmp"
	"strconv"
	"strings"
)

var precedence = map[string]int{
	"||": 3, "&&": 4, "|": 5, "^": 6, "&": 7, "==": 8, "!=": 8, "<": 9, "<=": 9, ">": 9, ">=": 9,
	"<<": 10, ">>": 10, "+": 11, "-": 11, "*": 12, "/": 12, "%": 12,
}

const (
	assignLevel  = 1
	ternaryLevel = 2
	prefixLevel  = 13
	postfixLevel = 14
)

// Precedence is how tightly a binary operator binds; 0 for anything else.
func Precedence(op string) int { return precedence[op] }

// Format prints an expression as C, with named constants by their names.
func Format(n *Node) string { return format(n, 0) }

func format(n *Node, context int) string {
	text, level := spell(n)
	if level < context {
		return "(" + text + ")"
	}
	return text
}

func spell(n *Node) (string, int) {
	if n.Varying != nil && n.Varying.Text != "" {
		// Another build may define a constant as 1<<20, with no parentheses.
		if _, constant := Constant(n); constant {
			return n.Varying.Text, precedence["<<"]
		}
		return n.Varying.Text, postfixLevel
	}
	if n.Spelt != "" {
		return n.Spelt, postfixLevel
	}
	if n.IsReference() {
		return "&" + referent(n), prefixLevel
	}
	if n.Symbol != "" {
		// A macro's body need not be in parentheses, so its name binds as its body does.
		bare := *n
		bare.Symbol = ""
		_, level := spell(&bare)
		return n.Symbol, level
	}
	switch n.Kind {
	case Empty:
		return "", postfixLevel
	case IntLit:
		if n.Int < 0 {
			return strconv.FormatInt(n.Int, 10), prefixLevel
		}
		return strconv.FormatInt(n.Int, 10), postfixLevel
	case FloatLit:
		text := strconv.FormatFloat(n.Float, 'g', -1, 64)
		if !strings.ContainsAny(text, ".eI") {
			text += ".0"
		}
		return text, postfixLevel
	case Name:
		return n.Var.Name, postfixLevel
	case Unary:
		return n.Op + format(n.Kids[0], postfixLevel), prefixLevel
	case Deref:
		if n.Kids[0].IsReference() {
			return referent(n.Kids[0]), postfixLevel
		}
		return "*" + format(n.Kids[0], prefixLevel), prefixLevel
	case AddrOf:
		// A checked build of the library stops at &v[v.size()].
		if place := n.Kids[0]; place.Kind == Index && place.Spelt == "" && isNoArray(place.Kids[0]) {
			return spell(NewBinary("+", place.Kids[0], place.Kids[1]))
		}
		return "&" + format(n.Kids[0], prefixLevel), prefixLevel
	case PreInc:
		return n.Op + n.Op + format(n.Kids[0], prefixLevel), prefixLevel
	case PostInc:
		return format(n.Kids[0], postfixLevel) + n.Op + n.Op, postfixLevel
	case Cast:
		return "(" + n.Type.String() + ")" + format(n.Kids[0], prefixLevel), prefixLevel
	case SizeOf:
		return "sizeof(" + n.Of.String() + ")", postfixLevel
	case Binary:
		level, op := precedence[n.Op], n.Op
		right := format(n.Kids[1], level+1)
		if level < precedence["+"] || strings.IndexAny(right, "+-*&") == 0 {
			op = " " + op + " "
		}
		return format(n.Kids[0], level) + op + right, level
	case Assign:
		return format(n.Kids[0], prefixLevel) + " " + n.Op + "= " + format(n.Kids[1], assignLevel), assignLevel
	case Ternary:
		return format(n.Kids[0], ternaryLevel+1) + " ? " + format(n.Kids[1], ternaryLevel+1) + " : " + format(n.Kids[2], ternaryLevel+1), ternaryLevel
	case Index:
		array := n.Kids[0]
		if array.Kind == Member && array.Field.Getter == "data()" {
			array = recordOf(array)
		}
		return format(array, postfixLevel) + "[" + Format(n.Kids[1]) + "]", postfixLevel
	case Section:
		if n.Kids[0].IsReference() {
			return referent(n.Kids[0]), postfixLevel
		}
		return format(n.Kids[0], postfixLevel) + "[" + format(n.Kids[1], ternaryLevel+1) + ":" + format(n.Kids[2], ternaryLevel+1) + "]", postfixLevel
	case Member:
		if n.Field.Base {
			return spell(recordOf(n))
		}
		return member(n), postfixLevel
	case Call:
		args := make([]string, len(n.Kids))
		for i, kid := range n.Kids {
			args[i] = format(kid, assignLevel)
		}
		return n.Text + "(" + strings.Join(args, ", ") + ")", postfixLevel
	}
	return "...", postfixLevel
}

func isNoArray(n *Node) bool {
	return n.IsReference() || n.Kind == Name && n.Var.Name == "this" || n.Kind == Member && n.Field.Getter != ""
}

// referent spells what a reference stands for.
func referent(reference *Node) string {
	if reference.Kind == Name {
		return reference.Var.Name
	}
	return member(reference)
}

// recordOf is the record that holds a member.
func recordOf(member *Node) *Node {
	if member.Op == "." {
		return member.Kids[0]
	}
	return &Node{Kind: Deref, Type: member.Kids[0].Type.Target(), Kids: member.Kids}
}

func member(n *Node) string {
	name := cmp.Or(n.Field.Getter, n.Field.Name)
	for n.Kids[0].Kind == Member && n.Kids[0].Field.Base {
		n = n.Kids[0]
	}
	if n.Kids[0].IsReference() {
		return referent(n.Kids[0]) + "." + name
	}
	return format(n.Kids[0], postfixLevel) + n.Op + name
}

var integerNames = map[int64]string{1: "char", 2: "short", 4: "int", 8: "long", 16: "__int128"}

// String spells a scalar or pointer type as C does. Other types get a description.
func (t *Type) String() string {
	switch t.Kind {
	case Void:
		if t.Const {
			return "const void"
		}
		return "void"
	case Bool:
		return "_Bool"
	case Int:
		if t.Unsigned {
			return "unsigned " + integerNames[t.Bytes]
		}
		return integerNames[t.Bytes]
	case Float:
		return map[int64]string{2: "_Float16", 4: "float", 8: "double", 16: "long double"}[t.Bytes]
	case Complex:
		return (&Type{Kind: Float, Bytes: t.Bytes / 2}).String() + " _Complex"
	case Pointer:
		return t.Elem.String() + " *"
	case Array:
		return t.Elem.String() + "[]"
	case Record:
		return "struct"
	case Func:
		return "function"
	}
	return "unknown"
}
