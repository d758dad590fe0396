package ast

// Constant folds an integer constant expression. A nil node is not constant.
func Constant(n *Node) (int64, bool) {
	if n == nil {
		return 0, false
	}
	switch n.Kind {
	case IntLit:
		return n.Int, true
	case SizeOf:
		return n.Of.Size()
	case Cast:
		if value, ok := Constant(n.Kids[0]); ok && n.Type.Kind == Int {
			return Wrap(value, n.Type.Bytes, n.Type.Unsigned), true
		}
	case Unary:
		value, ok := Constant(n.Kids[0])
		return FoldUnary(n.Op, value), ok
	case Ternary:
		if test, ok := Constant(n.Kids[0]); ok {
			return Constant(n.Kids[2-Truth(test != 0)])
		}
	case Binary:
		if right, ok := Constant(n.Kids[1]); ok {
			if left, ok := Constant(n.Kids[0]); ok {
				return Fold(n.Op, left, right)
			}
		}
	}
	return 0, false
}

// Wrap reduces a value to an integer type's range.
func Wrap(value, bytes int64, unsigned bool) int64 {
	if bytes >= 8 {
		return value
	}
	spare := uint(64 - 8*bytes)
	if unsigned {
		return int64(uint64(value) << spare >> spare)
	}
	return value << spare >> spare
}

// Truth is C's value of a test.
func Truth(test bool) int64 {
	if test {
		return 1
	}
	return 0
}

// FoldUnary applies one of C's prefix operators.
func FoldUnary(op string, value int64) int64 {
	switch op {
	case "-":
		return -value
	case "~":
		return ^value
	case "!":
		return Truth(value == 0)
	}
	return value
}

// Fold applies one of C's binary operators. It fails where C leaves the result undefined.
func Fold(op string, a, b int64) (int64, bool) {
	switch op {
	case "+":
		return a + b, true
	case "-":
		return a - b, true
	case "*":
		return a * b, true
	case "/", "%":
		if b == 0 {
			return 0, false
		} else if op == "/" {
			return a / b, true
		}
		return a % b, true
	case "<<":
		return a << (b & 63), b >= 0 && b < 64
	case ">>":
		return a >> (b & 63), b >= 0 && b < 64
	case "&":
		return a & b, true
	case "|":
		return a | b, true
	case "^":
		return a ^ b, true
	case "&&":
		return Truth(a != 0 && b != 0), true
	case "||":
		return Truth(a != 0 || b != 0), true
	case "<":
		return Truth(a < b), true
	case "<=":
		return Truth(a <= b), true
	case ">":
		return Truth(a > b), true
	case ">=":
		return Truth(a >= b), true
	case "==":
		return Truth(a == b), true
	case "!=":
		return Truth(a != b), true
	}
	return 0, false
}
