package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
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

// outsideError counts as a missing file. It is the same for a file that is missing and one that
// is out of bounds, so that a pull request cannot ask which files the machine has.
type outsideError string

func (e outsideError) Error() string {
	return fmt.Sprintf("%s: is missing, or outside the repository where a review does not read", string(e))
}

func (outsideError) Is(target error) bool { return target == fs.ErrNotExist }

// Read reads a file of at most limit bytes, if the place that the path leads to is allowed.
func (s *Sandbox) Read(path string, limit int64) ([]byte, error) {
	// Only the resolved path is opened: the system might follow the given one to another place.
	resolved, err := filepath.EvalSymlinks(files.Absolute(path))
	if err != nil || !s.allows(resolved) {
		return nil, outsideError(path)
	}
	return files.Read(resolved, limit)
}

// ReadSource is Read with the limit for C files.
func (s *Sandbox) ReadSource(path string) ([]byte, error) { return s.Read(path, files.MaxSourceBytes) }

// CheckNamed refuses a path from the command line, which need not exist yet, if a link in the repository takes it out of bounds.
func (s *Sandbox) CheckNamed(path string) error {
	existing := files.Absolute(path)
	for _, err := os.Lstat(existing); errors.Is(err, fs.ErrNotExist); _, err = os.Lstat(existing) {
		existing = filepath.Dir(existing)
	}
	if resolved, err := filepath.EvalSymlinks(existing); s.passesThroughRoot(existing) && (err != nil || !s.allows(resolved)) {
		return fmt.Errorf("%s: leads outside the repository's files, so a review does not use it", path)
	}
	return nil
}
