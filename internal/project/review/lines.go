package review

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// hunksOf gives the differences of a file of code from its earlier self. A swap of two lines can be shown
// in two ways, and hosts drop a comment on the wrong one, so this asks the given diff or else git.
func (c *Change) hunksOf(ctx context.Context, name string) ([]*gitdiff.TextFragment, error) {
	if hunks, given := c.hunks[name]; given {
		return hunks, nil
	}
	before, _ := c.readSourceBefore(c.path(cmp.Or(c.origin[name], name)))
	after, _ := c.ReadSource(c.path(name)) // one that cannot be read is reported when it is parsed
	return hunksBetween(ctx, name, before, after)
}

func hunksBetween(ctx context.Context, name string, before, after []byte) ([]*gitdiff.TextFragment, error) {
	if bytes.Equal(before, after) {
		return nil, nil
	}
	// Copies outside the repository are beyond the reach of its attributes.
	dir, err := os.MkdirTemp("", "loopcast-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	write := func(name string, text []byte) error {
		return os.WriteFile(filepath.Join(dir, name), unixLines(text), 0o600)
	}
	if err := cmp.Or(write("before", before), write("after", after)); err != nil {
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
		return nil, fmt.Errorf("%s: git's diff of it cannot be read", name)
	}
	return patches[0].TextFragments, nil
}

// changedLines is where a file differs, by its lines as they are now.
type changedLines struct {
	added map[int]bool
	// all lists those too that follow a deletion, in order.
	all []int
}

func linesOf(hunks []*gitdiff.TextFragment) changedLines {
	changed := changedLines{added: map[int]bool{}}
	for _, hunk := range hunks {
		number := int(hunk.NewPosition + 1 - min(hunk.NewLines, 1))
		for _, line := range hunk.Lines {
			if line.Op == gitdiff.OpAdd {
				changed.added[number] = true
			}
			if line.Op != gitdiff.OpContext && strings.TrimSpace(line.Line) != "" {
				changed.all = append(changed.all, number)
			}
			if line.New() {
				number++
			}
		}
	}
	changed.all = slices.Compact(changed.all)
	return changed
}

// within lists the changed lines from first to last.
func (c changedLines) within(first, last int) []int {
	start, _ := slices.BinarySearch(c.all, first)
	end, _ := slices.BinarySearch(c.all, last+1)
	return c.all[start:max(start, end)]
}
