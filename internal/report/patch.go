package report

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/loopcast/loopcast/internal/base/files"
)

// Diff is a unified diff of one file, for "git apply" or "patch -p1" in the working
// directory, or in the root if the file is outside it. It is "" if nothing changes.
func Diff(path string, before, after []byte) string {
	name, inside := files.Within(".", path)
	if !inside {
		name = strings.TrimPrefix(filepath.ToSlash(files.Absolute(path)), "/")
	}
	return DiffNamed(name, before, after)
}

// DiffNamed is Diff for a path that is already as it should appear.
func DiffNamed(name string, before, after []byte) string {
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
