package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// Diff is a unified diff of one file, whose name is relative to where it is to be applied. It is "" if nothing changes.
func Diff(name string, before, after []byte) string {
	return udiff.Unified(diffLabel("a/"+name), diffLabel("b/"+name), string(before), string(after))
}

// DiffOf is Diff for some edits, which are in order. It reads only the lines round them.
func DiffOf(name string, source *ast.Source, edits []predict.Edit) string {
	first := max(source.LineOf(edits[0].Start)-udiff.DefaultContextLines, 1)
	start, end := source.LineStart(first), source.LineStart(source.LineOf(edits[len(edits)-1].End)+udiff.DefaultContextLines+1)
	var moved []emit.Edit
	for _, e := range edits {
		moved = append(moved, emit.Edit{Start: e.Start - start, End: e.End - start, Text: e.Text})
	}
	return hunkStart.ReplaceAllStringFunc(Diff(name, source.Text[start:end], emit.ApplyEdits(source.Text[start:end], moved)), func(header string) string {
		parts := hunkStart.FindStringSubmatch(header)
		from, _ := strconv.Atoi(parts[1])
		to, _ := strconv.Atoi(parts[3])
		return fmt.Sprintf("@@ -%d%s +%d", from+first-1, parts[2], to+first-1)
	})
}

var hunkStart = regexp.MustCompile(`(?m)^@@ -(\d+)(,\d+)? \+(\d+)`)

// diffLabel spells a name as git does, so that patch does not cut it at a space or take part of it for a line.
// Markup is spelled out too, since a comment may show the patch.
func diffLabel(name string) string {
	const special = "\"\\<`"
	if Plain(name) == name && !strings.ContainsAny(name, special) {
		if strings.Contains(name, " ") {
			return name + "\t"
		}
		return name
	}
	quoted := []byte{'"'}
	for _, b := range []byte(name) {
		if b < ' ' || b >= 0x7f || strings.IndexByte(special, b) >= 0 {
			quoted = append(quoted, `\`+strconv.FormatInt(0o1000+int64(b), 8)[1:]...)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
