package review

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
)

// Merge is a checkout in which a host has merged a pull request into its target.
type Merge struct {
	// Base is the commit into which Head was merged.
	Base, Head string
}

// MergeOf returns nil unless HEAD merges a ref into one other commit.
func MergeOf(ctx context.Context, root, ref string) (*Merge, error) {
	head, err := commitOf(ctx, root, ref)
	if err != nil {
		return nil, fmt.Errorf("the head %q is not a commit in this repository: fetch its history (fetch-depth: 0)", ref)
	}
	listed, err := gitLine(ctx, root, "rev-parse", "HEAD^@")
	if parents := strings.Fields(listed); len(parents) == 2 && parents[1] == head {
		return &Merge{Base: parents[0], Head: head}, nil
	}
	return nil, err
}

// lineMap gives the head's line for one of the merge's. same is false if the head lacks that line.
type lineMap func(line int) (headLine int, same bool)

func mapLines(hunks []*gitdiff.TextFragment) lineMap {
	return func(line int) (int, bool) {
		shift := 0
		for _, hunk := range hunks {
			at := int(hunk.NewPosition + 1 - min(hunk.NewLines, 1))
			for _, l := range hunk.Lines {
				switch {
				case at > line:
					return line + shift, true
				case l.Op == gitdiff.OpDelete:
					shift++
				case l.Op == gitdiff.OpAdd && at == line:
					return max(line+shift-1, 1), false
				case l.Op == gitdiff.OpAdd:
					shift--
					at++
				default:
					at++
				}
			}
		}
		return line + shift, true
	}
}

var number = regexp.MustCompile(`\d+`)

// Renumber gives a review the line numbers of the pull request's own files, which are those that its page shows.
func (m *Merge) Renumber(ctx context.Context, s *Sandbox, found *report.Review) {
	known := map[string]lineMap{}
	linesIn := func(name string) lineMap {
		if known[name] == nil {
			known[name] = m.linesIn(ctx, s, name)
		}
		return known[name]
	}
	move := func(name string, lines ...*int) {
		for _, line := range lines {
			*line, _ = linesIn(name)(*line)
		}
	}
	for i := range found.Findings {
		f := &found.Findings[i]
		move(f.File, &f.Line)
		f.Message = renumbered(f.Message, linesIn(f.File))
		for k, text := range f.Assumptions {
			f.Assumptions[k] = renumbered(text, linesIn(f.File))
		}
		if slices.ContainsFunc(f.Suggestions, func(s report.Suggestion) bool { return !whole(s, linesIn(f.File)) }) {
			f.Suggestions = nil
			f.Message += " The base has changed these lines too, so there is no suggestion."
		}
		for k := range f.Suggestions {
			move(f.File, &f.Suggestions[k].Line, &f.Suggestions[k].EndLine)
		}
	}
	for i, l := range found.Loops {
		move(l.File, &found.Loops[i].Line)
	}
	for i, u := range found.Unsized {
		move(u.File, &found.Unsized[i].Line)
	}
	for _, list := range [][]report.Lines{found.Unread, found.Ignores} {
		for i, l := range list {
			move(l.File, &list[i].Line, &list[i].EndLine)
		}
	}
}

// linesIn leaves the numbers as they are if the head has no such file.
func (m *Merge) linesIn(ctx context.Context, s *Sandbox, name string) lineMap {
	var hunks []*gitdiff.TextFragment
	merged, err := s.ReadSource(files.Resolve(s.Root, name))
	if texts := readObjects(ctx, s.Root, []string{m.Head + ":" + name}); err == nil && len(texts) == 1 {
		hunks, _ = hunksBetween(ctx, name, texts[0], merged)
	}
	return mapLines(hunks)
}

func renumbered(message string, lines lineMap) string {
	return lineNumbers.ReplaceAllStringFunc(message, func(mention string) string {
		return number.ReplaceAllStringFunc(mention, func(digits string) string {
			line, _ := strconv.Atoi(digits)
			line, _ = lines(line)
			return strconv.Itoa(line)
		})
	})
}

// whole reports whether the head has just the lines that a suggestion replaces.
func whole(s report.Suggestion, lines lineMap) bool {
	first, _ := lines(s.Line)
	for line := s.Line; line <= s.EndLine; line++ {
		if moved, same := lines(line); !same || moved-first != line-s.Line {
			return false
		}
	}
	return true
}
