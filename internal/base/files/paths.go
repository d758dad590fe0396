package files

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Resolve interprets path relative to dir, unless it is absolute.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Absolute makes a path absolute, or cleans it if the working directory is gone.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return filepath.Clean(path)
}

// Real is a path's absolute form, with its links followed if it exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(Absolute(path)); err == nil {
		return resolved
	}
	return Absolute(path)
}

// Within gives a path relative to dir, with slashes, and reports whether it is in there. It follows no link.
func Within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(Absolute(dir), Absolute(path))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Ancestors yields a directory and those above it, as far as the top of a git repository.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := filepath.Clean(dir); yield(dir); dir = filepath.Join(dir, "..") {
			if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || Absolute(dir) == filepath.Dir(Absolute(dir)) {
				return
			}
		}
	}
}

// RepositoryTop is the top of the git repository that holds a directory, or else that directory.
func RepositoryTop(dir string) string {
	for above := range Ancestors(dir) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	return dir
}

// Enclosing is the deepest directory that holds both dir and a path.
func Enclosing(dir, path string) string {
	dir = Absolute(dir)
	for _, inside := Within(dir, path); !inside; _, inside = Within(dir, path) {
		dir = filepath.Dir(dir)
	}
	return dir
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// IsSource reports whether a name is that of a C or C++ file.
func IsSource(path string) bool { return hasExtension(path, ".c", ".cpp", ".cc", ".cxx", ".c++") }

// IsHeader reports whether a name is that of a header, or of other text that is made to be included.
func IsHeader(path string) bool { return hasExtension(path, ".h", ".inc") || isCPlusPlusHeader(path) }

func isCPlusPlusHeader(path string) bool {
	return hasExtension(path, ".hpp", ".hh", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc", ".txx")
}

// IsCPlusPlus reports whether a name is that of a C++ file or header.
func IsCPlusPlus(path string) bool {
	return IsSource(path) && !hasExtension(path, ".c") || isCPlusPlusHeader(path)
}

// Sources lists the C and C++ files under a directory, leaving out hidden folders. It returns what it could read of them.
func Sources(dir string) (paths []string, problems []error) {
	// The trailing separator makes the walk follow dir itself if it is a link.
	root := filepath.Clean(dir) + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			problems = append(problems, Describe(path, err))
		case entry.IsDir() && path != root && (entry.Name()[0] == '.' || entry.Name() == "CMakeFiles"):
			return filepath.SkipDir
		case !entry.IsDir() && IsSource(path) && entry.Name()[0] != '.':
			paths = append(paths, path)
		}
		return nil
	})
	return paths, problems
}
