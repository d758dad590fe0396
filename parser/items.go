package parser

import (
	"iter"
	"slices"
)

// item is one top-level declaration or function. Each is parsed alone, so that
// an error in one cannot spread to the next.
type item struct {
	pieces []piece
	// oldParams names the parameters of a K&R definition, whose first
	// oldDeclarations statements declare them.
	oldParams       []piece
	oldDeclarations int
}

func items(pieces []piece) iter.Seq[item] {
	return func(yield func(item) bool) {
		for len(pieces) > 0 {
			next, length := nextItem(pieces)
			pieces = pieces[length:]
			if length > 1 || next.pieces[0].shown != ";" {
				if !yield(next) {
					return
				}
			}
		}
	}
}

func nextItem(pieces []piece) (item, int) {
	initialised := false
	for i := 0; i < len(pieces); i++ {
		switch pieces[i].shown {
		case ";", "}":
			return item{pieces: pieces[:i+1]}, i + 1
		case "=":
			initialised = true
		case "(":
			if old, length := oldStyle(pieces, i); length > 0 && !initialised {
				return old, length
			}
		case "{":
			isBody := !initialised && i > 0 && pieces[i-1].shown == ")"
			i = closingBrace(pieces, i)
			if isBody {
				return item{pieces: pieces[:i+1]}, i + 1
			}
		}
	}
	return item{pieces: pieces}, len(pieces)
}

func closingBrace(pieces []piece, open int) int {
	depth := 0
	for i := open; i < len(pieces); i++ {
		switch pieces[i].shown {
		case "{":
			depth++
		case "}":
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(pieces) - 1
}

// oldStyle rewrites "f(a, b) int a, b; { ... }" as "f() { int a, b; ... }".
func oldStyle(pieces []piece, open int) (item, int) {
	var it item
	closing := open + 1
	for ; closing+1 < len(pieces) && pieces[closing].shown == "x"; closing += 2 {
		it.oldParams = append(it.oldParams, pieces[closing])
		if pieces[closing+1].shown != "," {
			closing++
			break
		}
	}
	if len(it.oldParams) == 0 || closing+1 >= len(pieces) || pieces[closing].shown != ")" || pieces[closing+1].shown == ";" {
		return item{}, 0
	}
	body := closing + 1
	for ; body < len(pieces) && pieces[body].shown != "{" && it.oldDeclarations <= len(it.oldParams); body++ {
		if pieces[body].shown == ";" {
			it.oldDeclarations++
		}
	}
	if body == len(pieces) || pieces[body].shown != "{" || body > closing+1 && pieces[body-1].shown != ";" {
		return item{}, 0
	}
	end := closingBrace(pieces, body) + 1
	it.pieces = slices.Concat(pieces[:open+1], pieces[closing:closing+1], pieces[body:body+1], pieces[closing+1:body], pieces[body+1:end])
	return it, end
}
