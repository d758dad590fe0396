package review

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// FromDiff takes a unified diff that has already been applied to the working tree. label is for messages.
func FromDiff(ctx context.Context, s *Sandbox, label string, text []byte) (*Change, error) {
	// A diff whose own lines end in CRLF was saved so. Lines are compared without their ends anyway.
	text = unixLines(unixLines(text))
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	patches, _, err := gitdiff.Parse(strings.NewReader(withPrefixes(string(text))))
	if err != nil {
		return nil, fmt.Errorf("%s: %s", label, strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	patches = append(patches, remarks(text)...)
	if len(patches) == 0 && len(bytes.TrimSpace(text)) > 0 {
		return nil, fmt.Errorf("%s: is not a unified diff", label)
	}
	t, err := workingTree(ctx, s.Root)
	if err != nil {
		t = walk(s.Root)
	}
	u := newUndoer(newChange(s, t))
	// A series of patches is undone from its end.
	for _, patch := range slices.Backward(patches) {
		if err := u.undo(patch); err != nil {
			return nil, fmt.Errorf("%s: %w", label, err)
		}
	}
	u.undoSubmodules(ctx)
	u.findRenames()
	return u.Change, nil
}

var (
	binaryRemark    = regexp.MustCompile(`(?m)^diff .*\n(?:[a-z].*\n)*Binary files .*|^Binary files .* and (.*) differ$`)
	submoduleRemark = regexp.MustCompile(`(?m)^Submodule (.*) (?:([0-9a-f]+)\.\.\.?[0-9a-f]+\b.*|contains modified content)$`)
)

const submoduleLine = "Subproject commit "

// remarks gives, as patches, the changes that a diff tells only in words.
func remarks(text []byte) (patches []*gitdiff.File) {
	for _, match := range binaryRemark.FindAllSubmatch(text, -1) {
		if match[1] != nil {
			patches = append(patches, &gitdiff.File{NewName: string(match[1]), IsBinary: true})
		}
	}
	for _, match := range submoduleRemark.FindAllSubmatch(text, -1) {
		line := gitdiff.Line{Op: gitdiff.OpDelete, Line: submoduleLine + string(match[2])}
		hunk := &gitdiff.TextFragment{Lines: []gitdiff.Line{line}}
		patches = append(patches, &gitdiff.File{NewName: string(match[1]), TextFragments: []*gitdiff.TextFragment{hunk}})
	}
	return patches
}

// undoer works back from the working tree.
type undoer struct {
	*Change
	// earlier holds the text so far of each file that a patch names, and commits that of each submodule.
	earlier map[string][]byte
	commits map[string]string
	// byBase holds the tree's names by their last part.
	byBase map[string][]string
}

func newUndoer(c *Change) *undoer {
	u := &undoer{Change: c, earlier: map[string][]byte{}, commits: map[string]string{}, byBase: map[string][]string{}}
	for _, name := range slices.Concat(c.present, c.links, slices.Sorted(maps.Keys(c.submodules))) {
		u.byBase[path.Base(name)] = append(u.byBase[path.Base(name)], name)
	}
	return u
}

func (u *undoer) undo(patch *gitdiff.File) error {
	for _, name := range u.locate(patch) {
		switch err := u.undoFile(name, patch); {
		case err != nil && u.isCode(name):
			return err
		case err != nil:
			u.others[name] = func() ([]byte, error) { return nil, err }
		}
	}
	return nil
}

func isLink(mode fs.FileMode) bool { return mode&0o170000 == 0o120000 }

// oldText is what the first hunk of a patch takes away.
func oldText(patch *gitdiff.File) string {
	if len(patch.TextFragments) == 0 || len(patch.TextFragments[0].Lines) == 0 || !patch.TextFragments[0].Lines[0].Old() {
		return ""
	}
	return strings.TrimSpace(patch.TextFragments[0].Lines[0].Line)
}

func (u *undoer) undoFile(name string, patch *gitdiff.File) error {
	oldName := u.oldName(name, patch)
	for _, named := range []string{name, oldName} {
		if !filepath.IsLocal(named) {
			return outsideError(named)
		}
	}
	u.tracked[name] = u.tracked[name] || len(patch.TextFragments) > 0
	switch {
	case u.submodules[name] != "":
		u.commits[name] = strings.TrimSuffix(strings.TrimSpace(strings.TrimPrefix(oldText(patch)+" ", submoduleLine)), "-dirty")
		if patch.IsNew {
			u.commits[name] = "0"
		}
		return nil
	case isLink(patch.NewMode) || isLink(patch.OldMode):
		u.relinked[name] = oldText(patch)
		return nil
	case patch.IsBinary:
		const text = "%s: the diff shows it as binary, so all of it counts as new: make the diff with --text"
		if !u.isCode(name) {
			return fmt.Errorf("%s: the diff shows it as binary", name)
		}
		u.problems = append(u.problems, fmt.Sprintf(text, name))
		u.setEarlier(name, nil)
		return nil
	}
	before, err := u.reversed(name, patch)
	if err != nil {
		return err
	}
	if _, undone := u.earlier[name]; !undone {
		u.hunks[name] = patch.TextFragments
	}
	u.setEarlier(name, before)
	if patch.IsNew || patch.IsCopy || patch.IsRename {
		u.setEarlier(name, nil)
	}
	if patch.IsRename {
		u.origin[name] = oldName
		u.before[oldName] = before
		u.setEarlier(oldName, before)
	}
	return nil
}

func (u *undoer) setEarlier(name string, text []byte) {
	u.earlier[name] = text
	if u.isCode(name) {
		u.before[name] = text
	} else {
		u.others[name] = func() ([]byte, error) { return text, nil }
	}
}

// reversed is a file's text before a patch.
func (u *undoer) reversed(name string, patch *gitdiff.File) ([]byte, error) {
	after, undone := u.earlier[name]
	if !undone && !patch.IsDelete {
		var err error
		if after, err = u.ReadSource(u.path(name)); err != nil {
			return nil, fmt.Errorf("%w; the diff must already be applied to the working tree", err)
		}
	}
	before, err := reverse(after, patch.TextFragments)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return before, nil
}

// undoSubmodules asks git for what a diff leaves out.
func (u *undoer) undoSubmodules(ctx context.Context) {
	for _, name := range slices.Sorted(maps.Keys(u.commits)) {
		commit := cmp.Or(u.commits[name], "HEAD")
		isNew := strings.Trim(commit, "0") == ""
		if !u.checkedOut(name) {
			u.noteAbsentSubmodule(name, commit)
			continue
		}
		resolved, err := commitOf(ctx, u.path(name), commit)
		if err != nil && !isNew {
			u.problems = append(u.problems, missingCommit(name))
		}
		if err := u.compare(ctx, name, resolved); err != nil {
			u.problems = append(u.problems, err.Error())
		}
	}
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
