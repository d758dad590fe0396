package review

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// tree lists what the working tree holds, in its submodules too, less what git ignores.
type tree struct {
	// present lists its files, and links its symbolic links. Both are sorted.
	present, links []string
	tracked        map[string]bool
	// submodules gives the commit that each should be at.
	submodules map[string]string
}

func (t *tree) has(name string) bool {
	_, found := slices.BinarySearch(t.present, name)
	return found
}

func (t *tree) add(name string, mode fs.FileMode) {
	if mode.IsRegular() {
		t.present = append(t.present, name)
	} else if mode&fs.ModeSymlink != 0 {
		t.links = append(t.links, name)
	}
}

func (t *tree) sort() {
	slices.Sort(t.present)
	slices.Sort(t.links)
	t.present, t.links = slices.Compact(t.present), slices.Compact(t.links)
}

// workingTree asks git for the files that are tracked, or new and not ignored.
func workingTree(ctx context.Context, root string) (*tree, error) {
	t := &tree{tracked: map[string]bool{}, submodules: map[string]string{}}
	defer t.sort()
	return t, t.list(ctx, root, "")
}

func (t *tree) list(ctx context.Context, root, folder string) error {
	dir := filepath.Join(root, folder)
	staged, err := git(ctx, dir, "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	others, err := git(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	names := strings.FieldsFunc(string(others), isNUL)
	for _, line := range strings.FieldsFunc(string(staged), isNUL) {
		about, name, _ := strings.Cut(line, "\t")
		names = append(names, name)
		t.tracked[path.Join(folder, name)] = true
		if fields := strings.Fields(about); len(fields) == 3 && fields[0] == submoduleMode {
			t.submodules[path.Join(folder, name)] = fields[1]
		}
	}
	for _, name := range names {
		name = path.Join(folder, name)
		info, err := os.Lstat(filepath.Join(root, name))
		if err != nil {
			continue
		}
		t.add(name, info.Mode())
		if t.submodules[name] != "" && info.IsDir() && isCheckout(filepath.Join(root, name)) {
			if err := t.list(ctx, root, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func isNUL(r rune) bool { return r == 0 }

func isCheckout(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// walk lists a folder that is no repository. Its C files count as tracked.
func walk(root string) *tree {
	t := &tree{tracked: map[string]bool{}}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && entry.Name()[0] == '.' {
			return fs.SkipDir
		} else if err == nil {
			t.add(name, entry.Type())
			t.tracked[name] = isC(name)
		}
		return nil
	})
	t.sort()
	return t
}
