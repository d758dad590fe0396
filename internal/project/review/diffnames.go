package review

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/loopcast/loopcast/internal/base/files"
)

var (
	gitHeader  = regexp.MustCompile(`(?m)^diff --git (.*)\n(?:(?:old|new|deleted|similarity|dissimilarity|rename|copy|index|---|\+\+\+) .*\n)*`)
	movedNames = regexp.MustCompile(`(?m)^(?:rename|copy) from (.*)\n(?:rename|copy) to (.*)$`)
	fileLine   = regexp.MustCompile(`(?m)^(?:---|\+\+\+) .*$`)
)

// withPrefixes puts back the "a/" that diff.noprefix leaves out, since the first folder of a name is always dropped.
func withPrefixes(diff string) string {
	prefixed := func(name string) string {
		rest, quoted := strings.CutPrefix(name, `"`)
		if quoted {
			return `"a/` + rest
		}
		return "a/" + name
	}
	return gitHeader.ReplaceAllStringFunc(diff, func(header string) string {
		names, rest, _ := strings.Cut(strings.TrimPrefix(header, "diff --git "), "\n")
		from, to := names[:len(names)/2], names[:len(names)/2]
		if moved := movedNames.FindStringSubmatch(rest); moved != nil {
			from, to = moved[1], moved[2]
		}
		if names != from+" "+to {
			return header
		}
		rest = fileLine.ReplaceAllStringFunc(rest, func(line string) string {
			if mark, name, _ := strings.Cut(line, " "); name != "/dev/null" {
				return mark + " " + prefixed(name)
			}
			return line
		})
		return "diff --git " + prefixed(from) + " " + prefixed(to) + "\n" + rest
	})
}

// locate finds the files that a patch is for. Its name may start at the root, or with a folder too many, as for
// "patch -p1". Under diff.relative it starts at the working directory, or at wherever the diff was made.
func (u *undoer) locate(patch *gitdiff.File) []string {
	name := path.Clean(cmp.Or(patch.NewName, patch.OldName))
	if relative, inside := files.Within(u.Root, name); inside && path.IsAbs(name) {
		return []string{relative}
	} else if !filepath.IsLocal(name) {
		return []string{name}
	}
	namesakes := u.byBase[path.Base(name)]
	first, rest, nested := strings.Cut(name, "/")
	if nested && !slices.Contains(namesakes, name) && (slices.Contains(namesakes, rest) || first == "a" || first == "b") {
		name = rest
	}
	here := path.Join(u.nameOf("."), name)
	if _, undone := u.earlier[name]; undone && here == name || patch.IsDelete {
		return []string{name}
	}
	likely := func(other string) bool { return other == name || other == here }
	possible := func(other string) bool { return strings.HasSuffix(other, "/"+name) }
	for _, matches := range []func(string) bool{likely, possible} {
		found := slices.DeleteFunc(slices.Clone(namesakes), func(other string) bool { return !matches(other) || !u.fits(other, patch) })
		if len(found) > 0 {
			return found
		}
	}
	return []string{name}
}

func (u *undoer) fits(name string, patch *gitdiff.File) bool {
	if !u.has(name) {
		return true
	}
	_, err := u.reversed(name, patch)
	return err == nil
}

// oldName is the path from which a patch moves the file that was found for it.
func (u *undoer) oldName(name string, patch *gitdiff.File) string {
	if !patch.IsRename {
		return name
	}
	folder, found := strings.CutSuffix(name, path.Clean(patch.NewName))
	if !found {
		folder = ""
	}
	return path.Clean(folder + patch.OldName)
}
