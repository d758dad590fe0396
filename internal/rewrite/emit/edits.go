package emit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Edit replaces a range of the original file's bytes.
type Edit struct {
	Start, End int
	Text       string
}

// ApplyEdits returns text with edits made. Repeats of one edit count once; the rest must not overlap.
func ApplyEdits(text []byte, edits []Edit) []byte {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, byPosition)
	var out []byte
	done := 0
	for _, e := range slices.Compact(edits) {
		out = append(append(out, text[done:e.Start]...), e.Text...)
		done = e.End
	}
	return append(out, text[done:]...)
}

func byPosition(a, b Edit) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

// editsOf prints a variant's tree, and keeps the lines that differ from the original's.
func editsOf(changes *schedule.Changes, b *builder, tree []*ast.Node, builds string) (edits []Edit) {
	region := changes.Region
	span := region.Span()
	source := span.Source
	lineStart, _, newline := lineAround(source, span.Start)
	// The blanks before the region are its own. What is before those only tells the printer where it stands.
	start := max(int32(len(bytes.TrimRight(source.Text[:span.Start], " \t"))), lineStart)
	before, _, _ := lineAround(source, max(lineStart-1, 0))
	p := &printer{
		source:       source,
		made:         b.made,
		restructured: b.restructured,
		builds:       builds,
		newline:      newline,
		unit:         indentUnit(region.Loops[0].Node, region.Function),
	}
	if changes.Declarations != nil {
		p.declarations = changes.Declarations.Text
	}
	p.out = slices.Clone(source.Text[before:span.Start])
	p.before = int(start - before)
	p.region(region.Statements, tree)

	old, printed := source.Text[start:max(span.End, p.copied)], p.out[start-before:]
	for _, e := range udiff.Lines(string(old), string(printed)) {
		edits = append(edits, trimmed(source.Text, Edit{int(start) + e.Start, int(start) + e.End, e.New}))
	}
	if bytes.Contains(printed, []byte(schedule.InParallel)) {
		brace := region.Function.Def.Body().Span
		brace.End = brace.Start + 1
		edits = append(edits, lineAfter(brace, strings.ReplaceAll(inParallelDeclared, "\n", newline)))
	}
	for _, fn := range changes.Declared {
		edits = append(edits, lineAfter(fn.Def.Span, "#pragma omp declare target("+fn.Name+")"))
	}
	slices.SortStableFunc(edits, byPosition)
	return edits
}

// inParallelDeclared keeps a file building without OpenMP, and without its header.
const inParallelDeclared = "#ifdef _OPENMP\nextern int omp_in_parallel(void);\n#else\n#define omp_in_parallel() 0\n#endif"

// trimmed leaves out of an edit the text that it ends with both before and after, as when a line is only broken.
func trimmed(text []byte, e Edit) Edit {
	old := bytes.TrimLeft(text[e.Start:e.End], " \t")
	if kept, same := bytes.CutSuffix([]byte(e.Text), old); same && len(old) > 0 {
		return Edit{e.Start, e.End - len(old), string(kept)}
	}
	return e
}

// lineAfter puts a line of its own after a span.
func lineAfter(span ast.Span, line string) Edit {
	_, end, newline := lineAround(span.Source, span.End-1)
	if len(bytes.TrimSpace(span.Source.Text[commentEnd(span.Source, span.End):end])) == 0 {
		return Edit{int(end), int(end), newline + line}
	}
	return Edit{int(span.End), int(span.End), newline + line + newline}
}
