package ast

import "fmt"

// A file is read as one build sees it. What follows records where another
// build, or text that could not be read, may make the code mean something else.

// Doubt is a fact about some text that the file does not settle.
type Doubt struct {
	Span Span
	// Text says what must be true for this reading to hold. If Refuses is set, it says why there is no reading at all.
	Text    string
	Refuses bool
	// Within, if it has a source, is the conditional branch inside which there is no doubt.
	Within Span
	// Build, if the doubt is about the conditional at Span, is an #if expression that holds only where this reading does.
	Build string
}

// Doubtf makes a doubt at span.
func Doubtf(span Span, format string, args ...any) *Doubt {
	return &Doubt{Span: span, Text: fmt.Sprintf(format, args...)}
}

// Varying marks an expression that is all of one macro, which another build may give another value.
// Every definition that was seen is arithmetic with no side effects.
type Varying struct {
	Macro string
	// Text spells the expression; it is "" inside another macro's expansion.
	Text string
	// Names lists the variables that any definition may read, besides the arguments that this one uses.
	Names []string
}

// Variance says how another build may change a type.
type Variance uint8

// The variances.
const (
	Invariant Variance = iota
	// VariesInWidth is a floating or signed type that stays so, as far as the file shows.
	VariesInWidth
	VariesInKind
)

// Hidden is text in a function that another build may have, lack or define otherwise.
type Hidden struct {
	Span Span
	// Reads lists the names whose earlier values the text may need, and Writes those that it may change.
	Reads, Writes []string
	// Exposes lists those whose addresses it may take.
	Exposes []string
}
