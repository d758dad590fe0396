package review

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/loopcast/loopcast/internal/base/files"
)

// FromDiff takes a unified diff that has already been applied to the working tree. label is for messages.
func FromDiff(ctx context.Context, s *Sandbox, label string, text []byte) (*Change, error) {
	// A diff whose own lines end in CRLF was saved so. Lines are compared without their ends anyway.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\r\n"), []byte("\n")), []byte("\r\n"), []byte("\n"))
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	patches, _, err := gitdiff.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %s", label, strings.TrimPrefix(err.Error(), "gitdiff: "))
	} else if len(patches) == 0 && len(bytes.TrimSpace(text)) > 0 {
		return nil, fmt.Errorf("%s: is not a unified diff", label)
	}
	present, err := workingFiles(ctx, s)
	if err != nil {
		present = walk(s.Root)
	}
	c := newChange(s, present)
	c.hunks = map[string][]*gitdiff.TextFragment{}
	c.scanIncludes()
	// A series of patches is undone from its end.
	for _, patch := range slices.Backward(patches) {
		if err := c.undo(patch); err != nil {
			return nil, fmt.Errorf("%s: %w", label, err)
		}
	}
	c.findRenames()
	return c, nil
}

// walk lists the files of a folder that is no repository.
func walk(root string) (names []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		} else if err == nil && entry.IsDir() && name != "." && entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		return nil
	})
	return names
}

// locate drops the first folder of a name, as "patch -p1" does, if only that finds the file.
func (c *Change) locate(name string) string {
	name = path.Clean(name)
	if relative, inside := files.Within(c.Root, name); inside && path.IsAbs(name) {
		return relative
	}
	_, rest, nested := strings.Cut(name, "/")
	_, found := slices.BinarySearch(c.present, name)
	if _, foundRest := slices.BinarySearch(c.present, rest); !found && nested && filepath.IsLocal(name) && (foundRest || name[:2] == "a/" || name[:2] == "b/") {
		return rest
	}
	return name
}

func (c *Change) undo(patch *gitdiff.File) error {
	name := c.locate(cmp.Or(patch.NewName, patch.OldName))
	if _, scanned := c.includes[name]; !scanned && !isC(name) || patch.IsBinary {
		return nil
	} else if !filepath.IsLocal(name) {
		return outsideError(name)
	} else if patch.IsRename && !filepath.IsLocal(patch.OldName) {
		return outsideError(patch.OldName)
	} else if patch.NewMode&0o170000 == 0o120000 || patch.OldMode&0o170000 == 0o120000 {
		return nil // a link has no code of its own
	}
	after, undone := c.before[name]
	if !undone && !patch.IsDelete {
		var err error
		c.hunks[name] = patch.TextFragments
		after, err = c.ReadSource(c.path(name))
		if err != nil {
			return fmt.Errorf("%w; the diff must already be applied to the working tree", err)
		}
	}
	before, err := reverse(after, patch.TextFragments)
	if err != nil {
		return fmt.Errorf("%s:%w", name, err)
	}
	c.before[name] = before
	if patch.IsNew || patch.IsCopy || patch.IsRename {
		c.before[name] = nil
	}
	if patch.IsRename {
		c.origin[name], c.before[path.Clean(patch.OldName)] = path.Clean(patch.OldName), before
	}
	return nil
}

// reverse recovers the text to which some hunks were applied.
func reverse(after []byte, hunks []*gitdiff.TextFragment) ([]byte, error) {
	lines, before, done := slices.Collect(bytes.Lines(after)), []byte{}, 0
	for _, hunk := range hunks {
		start := int(hunk.NewPosition - min(hunk.NewLines, 1))
		if start < done || start > len(lines) {
			return nil, mismatch(start + 1)
		}
		before, done = append(before, bytes.Join(lines[done:start], nil)...), start
		for _, line := range hunk.Lines {
			if line.New() {
				done++
				if done > len(lines) || string(bytes.TrimRight(lines[done-1], "\r\n")) != strings.TrimRight(line.Line, "\r\n") {
					return nil, mismatch(done)
				}
			}
			if line.Old() {
				before = append(before, line.Line...)
			}
		}
	}
	return append(before, bytes.Join(lines[done:], nil)...), nil
}

func mismatch(line int) error {
	return fmt.Errorf("%d: the file does not match the diff, which must already be applied to the working tree", line)
}
