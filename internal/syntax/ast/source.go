// Package ast is the typed tree of a C file, or of a C++ file lowered to C. Every node keeps its place in the
// original bytes. A tree is never changed once parsed, so goroutines share it.
package ast

import (
	"fmt"
	"sort"
)

// Source is one file as it was read.
type Source struct {
	Name       string
	Text       []byte
	lineStarts []int32
}

// NewSource indexes the lines of text. LF, CRLF and a lone CR all end a line.
func NewSource(name string, text []byte) *Source {
	s := &Source{Name: name, Text: text, lineStarts: []int32{0}}
	for i, b := range text {
		if b == '\n' || b == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			s.lineStarts = append(s.lineStarts, int32(i+1))
		}
	}
	return s
}

// LineOf is the 1-based line that holds a byte offset.
func (s *Source) LineOf(offset int) int {
	return sort.Search(len(s.lineStarts), func(i int) bool { return int(s.lineStarts[i]) > offset })
}

// LineStart is the offset of a 1-based line, or the file's length past the end.
func (s *Source) LineStart(line int) int {
	if line > len(s.lineStarts) {
		return len(s.Text)
	}
	return int(s.lineStarts[line-1])
}

// Span is a range of bytes. What a macro produced has the span of the macro's use.
type Span struct {
	Source     *Source
	Start, End int32
}

// File is the name of the span's file.
func (s Span) File() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Name
}

// Line is the 1-based line on which the span starts.
func (s Span) Line() int {
	if s.Source == nil {
		return 0
	}
	return s.Source.LineOf(int(s.Start))
}

// EndLine is the line of the span's last byte.
func (s Span) EndLine() int {
	if s.Source == nil {
		return 0
	}
	return s.Source.LineOf(int(max(s.Start, s.End-1)))
}

// Column is the 1-based column, in bytes, at which the span starts.
func (s Span) Column() int {
	if s.Source == nil {
		return 0
	}
	return int(s.Start) - s.Source.LineStart(s.Line()) + 1
}

// Text is the original text of the span.
func (s Span) Text() string { return string(s.Source.Text[s.Start:s.End]) }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.Source == inner.Source && s.Start <= inner.Start && inner.End <= s.End
}

// Diagnostic is a problem at a place in a file.
type Diagnostic struct {
	Span    Span
	Message string
}

// Errorf makes a diagnostic at span.
func Errorf(span Span, format string, args ...any) *Diagnostic {
	return &Diagnostic{Span: span, Message: fmt.Sprintf(format, args...)}
}

func (d *Diagnostic) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", d.Span.File(), d.Span.Line(), d.Span.Column(), d.Message)
}

// Overlaps reports whether two spans share a byte.
func (s Span) Overlaps(other Span) bool {
	return s.Source == other.Source && s.Start < other.End && other.Start < s.End
}
