package review

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/loopcast/loopcast/internal/base/files"
)

// Change is the difference between the working tree and an earlier state. Its paths are relative to the root, with slashes.
type Change struct {
	*Sandbox
	// present lists the working tree's files.
	present []string
	// before holds the earlier text of each file that differs: nil if it is new.
	before map[string][]byte
	// origin gives a renamed file's earlier path.
	origin map[string]string
	// includes holds the base names that each C file includes.
	includes map[string][]string
	// hunks holds each file's last changes, if a diff was given.
	hunks map[string][]*gitdiff.TextFragment
}

func newChange(s *Sandbox, present []string) *Change {
	slices.Sort(present)
	return &Change{Sandbox: s, present: slices.Compact(present), before: map[string][]byte{}, origin: map[string]string{}, includes: map[string][]string{}}
}

// path is a file's name as the parser and the user see it.
func (c *Change) path(name string) string { return filepath.Join(c.Root, filepath.FromSlash(name)) }

// readBefore reads a file as it was. Like the parser, it takes a whole path.
func (c *Change) readBefore(path string) ([]byte, error) {
	name, _ := files.Within(c.Root, files.Real(path))
	if text, changed := c.before[name]; !changed {
		return c.ReadSource(path)
	} else if text != nil {
		return text, nil
	}
	return nil, files.Describe(path, fs.ErrNotExist)
}

func isC(name string) bool { return files.IsSource(name) || files.IsHeader(name) }

// anyHeader stands for an #include of a macro, which could name any file.
const anyHeader = "*"

var includeLine = regexp.MustCompile(`#\s*include(?:_next)?\s*(?:["<]([^">\r\n]+)|[A-Za-z_])`)

// scanIncludes notes what each C file, and each file that one includes, names in an #include.
func (c *Change) scanIncludes() {
	included := map[string]bool{}
	for more := true; more; {
		more = false
		for _, name := range c.present {
			if _, scanned := c.includes[name]; scanned || !isC(name) && !included[path.Base(name)] {
				continue
			}
			text, _ := c.ReadSource(c.path(name)) // one that cannot be read is reported if it is reviewed
			c.includes[name], more = nil, true
			for _, match := range includeLine.FindAllSubmatch(text, -1) {
				base := anyHeader
				if match[1] != nil {
					base = path.Base(strings.ReplaceAll(string(match[1]), `\`, "/"))
				}
				c.includes[name], included[base] = append(c.includes[name], base), true
			}
		}
	}
}

// affected lists the C files that the change may alter: those that differ, and the sources that may include one that does.
// forced reports whether a source's flags include a file that its text does not name.
func (c *Change) affected(forced func(name string) bool) (names []string) {
	reached, headers := map[string]bool{}, false
	for name := range c.before {
		reached[path.Base(name)], headers = true, headers || !files.IsSource(name)
	}
	reached[anyHeader] = headers
	touched := func(name string) bool {
		return slices.ContainsFunc(c.includes[name], func(base string) bool { return reached[base] })
	}
	for more := true; more; {
		more = false
		for name := range c.includes {
			if touched(name) && !reached[path.Base(name)] {
				reached[path.Base(name)], more = true, true
			}
		}
	}
	for _, name := range c.present {
		if _, differs := c.before[name]; isC(name) && (differs || touched(name) || headers && files.IsSource(name) && forced(name)) {
			names = append(names, name)
		}
	}
	return names
}

// findRenames pairs each new file with the deleted one that shares most of its lines, if that is half or more.
func (c *Change) findRenames() {
	var deleted []string
	for _, name := range slices.Sorted(maps.Keys(c.before)) {
		if _, exists := slices.BinarySearch(c.present, name); !exists && c.before[name] != nil {
			deleted = append(deleted, name)
		}
	}
	for _, name := range c.present {
		if text, differs := c.before[name]; !differs || text != nil || len(deleted) == 0 {
			continue
		}
		text, _ := c.ReadSource(c.path(name))
		lines, best := lineSet(text), 0.5
		for _, old := range deleted[:min(len(deleted), maxRenameCandidates)] {
			if share := overlap(lines, lineSet(c.before[old])); share >= best {
				c.origin[name], best = old, share
			}
		}
	}
}

const maxRenameCandidates = 1000

func lineSet(text []byte) map[string]bool {
	set := map[string]bool{}
	for line := range bytes.Lines(text) {
		set[string(bytes.TrimSpace(line))] = true
	}
	return set
}

// overlap is the share of the larger set that the other has too.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for item := range a {
		if b[item] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}
