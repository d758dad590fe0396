package review

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
)

// Change is the difference between the working tree and an earlier state. Its paths are relative to the root, with slashes.
type Change struct {
	*Sandbox
	*tree
	// includes holds the base names that each file of code includes. It has a key for every such file.
	includes map[string][]string
	// before holds the earlier text of each file of code that differs: nil if it is new.
	before map[string][]byte
	// others recovers the earlier text of any other file that may differ: nil if it is new.
	others map[string]func() ([]byte, error)
	// relinked holds the earlier target of each link that differs: "" if it was none.
	relinked map[string]string
	// origin gives a renamed file's earlier path.
	origin map[string]string
	// hunks holds a file's last changes, if a diff gave them.
	hunks map[string][]*gitdiff.TextFragment
	// problems and unread list the parts of the change that could not be recovered.
	problems []string
	unread   []report.Lines

	// asked holds the paths that have been read as settings.
	asked *sync.Map
	// earlierSettings is set if those are read as they were.
	earlierSettings bool
}

func newChange(s *Sandbox, t *tree) *Change {
	c := &Change{
		Sandbox:  s,
		tree:     t,
		includes: map[string][]string{},
		before:   map[string][]byte{},
		others:   map[string]func() ([]byte, error){},
		relinked: map[string]string{},
		origin:   map[string]string{},
		hunks:    map[string][]*gitdiff.TextFragment{},
		asked:    new(sync.Map),
	}
	c.scanIncludes()
	return c
}

// path is a file's name as the parser and the user see it.
func (c *Change) path(name string) string { return filepath.Join(c.Root, filepath.FromSlash(name)) }

// nameOf is the name of the file to which a path leads. It is "" if that is outside the repository.
func (c *Change) nameOf(path string) string {
	if name, inside := files.Within(c.Root, files.Real(path)); inside {
		return name
	}
	return ""
}

func isC(name string) bool { return files.IsSource(name) || files.IsHeader(name) }

// isCode reports whether a file is C, or is included by C.
func (c *Change) isCode(name string) bool {
	_, scanned := c.includes[name]
	return scanned || isC(name)
}

const maxLinkHops = 40

// resolveBefore follows the links in a path as they were.
func (c *Change) resolveBefore(path string) string {
	const top = string(filepath.Separator)
	resolved, rest := top, strings.Split(files.Absolute(path), top)
	for hops := 0; len(rest) > 0; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		name, _ := files.Within(c.Root, next)
		target, relinked := c.relinked[name]
		if !relinked {
			target, _ = os.Readlink(next)
		}
		if target == "" || hops == maxLinkHops {
			resolved = next
			continue
		}
		if filepath.IsAbs(target) {
			resolved = top
		}
		rest = append(strings.Split(target, top), rest...)
		hops++
	}
	return resolved
}

// readBefore reads a file as it was. Like the parser, it takes a whole path.
func (c *Change) readBefore(path string, limit int64) ([]byte, error) {
	resolved := c.resolveBefore(path)
	name, _ := files.Within(c.Root, resolved)
	text, differs := c.before[name]
	if recoverText := c.others[name]; !differs && recoverText != nil {
		var err error
		if text, err = recoverText(); err != nil {
			return nil, err
		}
	} else if !differs {
		return c.Sandbox.Read(resolved, limit)
	}
	if text == nil {
		return nil, files.Describe(path, fs.ErrNotExist)
	}
	return text, nil
}

func (c *Change) readSourceBefore(path string) ([]byte, error) {
	return c.readBefore(path, files.MaxSourceBytes)
}

// ReadSetting reads what says how to review: settings, build flags, a model or a device.
func (c *Change) ReadSetting(path string, limit int64) ([]byte, error) {
	c.asked.Store(path, limit)
	if c.earlierSettings {
		return c.readBefore(path, limit)
	}
	return c.Read(path, limit)
}

// ReadSmallSetting is ReadSetting with the limit for C files.
func (c *Change) ReadSmallSetting(path string) ([]byte, error) {
	return c.ReadSetting(path, files.MaxSourceBytes)
}

// HasSetting reports whether there is something at a path for ReadSetting, if only a link out of bounds.
func (c *Change) HasSetting(path string) bool {
	_, err := c.ReadSmallSetting(path)
	if c.earlierSettings {
		return err == nil
	}
	_, err = os.Lstat(path)
	return err == nil
}

// UnderEarlierSettings gives the same change with the settings of the base, or nil if none that has been read differs.
func (c *Change) UnderEarlierSettings() *Change {
	for path, limit := range c.asked.Range {
		now, _ := c.Read(path.(string), limit.(int64))
		was, err := c.readBefore(path.(string), limit.(int64))
		if !slices.Equal(unixLines(now), unixLines(was)) || now == nil && err == nil {
			earlier := *c
			earlier.earlierSettings = true
			return &earlier
		}
	}
	return nil
}
