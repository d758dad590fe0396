package report

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff is a unified diff of one file, whose name is relative to where it is to be applied. It is "" if nothing changes.
func Diff(name string, before, after []byte) string {
	return udiff.Unified(diffLabel("a/"+name), diffLabel("b/"+name), string(before), string(after))
}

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
