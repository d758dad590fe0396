package review

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/files"
)

// Sandbox reads only what a review may see: the repository, less git's own files, and what the command line names.
type Sandbox struct {
	// Root is the repository's real path.
	Root    string
	trusted []string
}

// NewSandbox confines reads to root, and to some trusted files and folders.
func NewSandbox(root string, trusted []string) *Sandbox {
	s := &Sandbox{Root: files.Real(root)}
	for _, path := range trusted {
		// A link that the repository holds is the pull request's to redirect, whoever names it.
		if !s.passesThroughRoot(files.Absolute(path)) {
			s.trusted = append(s.trusted, files.Real(path))
		}
	}
	return s
}

func (s *Sandbox) passesThroughRoot(path string) bool {
	_, inside := files.Within(s.Root, files.Real(path))
	return inside || path != filepath.Dir(path) && s.passesThroughRoot(filepath.Dir(path))
}

func (s *Sandbox) allows(path string) bool {
	if relative, inside := files.Within(s.Root, path); inside {
		return !slices.ContainsFunc(strings.Split(relative, "/"), func(name string) bool { return strings.EqualFold(name, ".git") })
	}
	return slices.ContainsFunc(s.trusted, func(dir string) bool {
		_, inside := files.Within(dir, path)
		return inside
	})
}

// outsideError counts as a missing file, and is the same whether or not there is one.
type outsideError string

func (e outsideError) Error() string {
	return fmt.Sprintf("%s: is outside the repository, so a review does not read it", string(e))
}

func (outsideError) Is(target error) bool { return target == fs.ErrNotExist }

// Read reads a file of at most limit bytes, if the place that the path leads to is allowed.
func (s *Sandbox) Read(path string, limit int64) ([]byte, error) {
	if !s.allows(files.Real(path)) {
		return nil, outsideError(path)
	}
	return files.Read(path, limit)
}

// ReadSource is Read with the limit for C files.
func (s *Sandbox) ReadSource(path string) ([]byte, error) { return s.Read(path, files.MaxSourceBytes) }
