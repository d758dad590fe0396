package parser

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// anchorNotes moves each comment that speaks of a loop to the loop, or the brace, that its writer meant.
func anchorNotes(tokens []cpp.Token, notes []cpp.Note) {
	for i := range notes {
		if word, _ := verb(notes[i]); word == "ignore" || word == "trips" || word == "distinct" {
			notes[i].Before = anchorOf(tokens, notes[i], word)
		}
	}
	slices.SortStableFunc(notes, func(a, b cpp.Note) int { return cmp.Compare(a.Before, b.Before) })
}

func anchorOf(tokens []cpp.Token, note cpp.Note, word string) int {
	next := note.Before
	onItsLine := func(i int) bool {
		span := at(tokens, i).Span
		return span.Source == note.Span.Source && span.EndLine() == note.Span.Line()
	}
	if onItsLine(next) && startsLoop(tokens, next) {
		return next
	}
	// At the end of a line, trips is about the innermost loop, and the others about the outermost.
	anchor := -1
	for i := next - 1; onItsLine(i) && (anchor < 0 || word != "trips"); i-- {
		if startsLoop(tokens, i) {
			anchor = i
		}
	}
	if anchor >= 0 {
		return anchor
	}
	endsOpening := onItsLine(next-1) && tokens[next-1].Text == "{"
	body := next
	if endsOpening {
		body--
	}
	if loop := loopBefore(tokens, body); loop >= 0 && (onItsLine(next-1) || at(tokens, body).Text == "{") {
		return loop
	}
	if word != "trips" {
		return body
	}
	// A guard may have come between the comment and its loop.
	for at(tokens, next).Text == "{" || at(tokens, next).Text == "if" {
		if tokens[next].Text == "if" {
			next = cpp.Closing(tokens, next+1)
		}
		next++
	}
	return min(next, len(tokens))
}

// loopBefore finds the loop whose body starts at a token, or returns -1.
func loopBefore(tokens []cpp.Token, body int) int {
	keyword := body - 1
	if at(tokens, keyword).Text == ")" {
		for depth := -1; depth < 0 && keyword > 0; depth += cpp.Nesting(tokens[keyword]) {
			keyword--
		}
		keyword--
	}
	if keyword >= 0 && startsLoop(tokens, keyword) {
		return keyword
	}
	return -1
}
