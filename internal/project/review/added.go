package review

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// addedLines gives the lines of a file that its diff shows as new. A swap of two lines can be shown
// in two ways, and hosts drop a comment on the wrong one, so this asks the given diff or else git.
func (c *Change) addedLines(ctx context.Context, s *state) (map[int]bool, error) {
	if c.hunks != nil {
		return addedBy(c.hunks[s.name]), nil
	}
	// Copies outside the repository are beyond the reach of its attributes.
	dir, err := os.MkdirTemp("", "loopcast-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	write := func(name string, text []byte) error {
		return os.WriteFile(filepath.Join(dir, name), bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), 0o600)
	}
	if err := cmp.Or(write("before", s.earlierText), write("after", s.source.Text)); err != nil {
		return nil, err
	}
	// With no repository to find, git reads no settings of one. Its status is 1 if the files differ.
	output, err := git(ctx, dir, "--git-dir="+os.DevNull, "diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text",
		"--diff-algorithm=myers", "--src-prefix=a/", "--dst-prefix=b/", "before", "after")
	if len(output) == 0 {
		return nil, err
	}
	patches, _, err := gitdiff.Parse(bytes.NewReader(output))
	if err != nil || len(patches) != 1 {
		return nil, fmt.Errorf("%s: git's diff of it cannot be read", s.name)
	}
	return addedBy(patches[0].TextFragments), nil
}

func addedBy(hunks []*gitdiff.TextFragment) map[int]bool {
	added := map[int]bool{}
	for _, hunk := range hunks {
		number := int(hunk.NewPosition)
		for _, line := range hunk.Lines {
			if line.New() {
				added[number] = line.Op == gitdiff.OpAdd
				number++
			}
		}
	}
	return added
}
