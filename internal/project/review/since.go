package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
)

// Since compares the working tree with the merge base of ref and HEAD.
func Since(ctx context.Context, s *Sandbox, ref string) (*Change, error) {
	commit, err := mergeBase(ctx, s.Root, ref)
	if err != nil {
		return nil, err
	}
	t, err := workingTree(ctx, s.Root)
	if err != nil {
		return nil, err
	}
	c := newChange(s, t)
	if err := c.compare(ctx, "", commit); err != nil {
		return nil, err
	}
	c.findRenames()
	return c, nil
}

// compare notes how a folder that is a repository differs from one of its commits, or from nothing.
func (c *Change) compare(ctx context.Context, folder, commit string) error {
	entries := map[string]entry{}
	if commit != "" {
		if err := c.listCommit(ctx, folder, commit, entries); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(c.present, c.links) {
		old, existed := entries[name]
		switch {
		case folder != "" && !strings.HasPrefix(name, folder+"/"):
		case !c.has(name) && old.mode != linkMode:
			c.relinked[name] = ""
		case !existed && c.isCode(name):
			c.before[name] = nil
		case !existed:
			c.others[name] = func() ([]byte, error) { return nil, nil }
		}
	}
	wanted := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name]
		if e.mode != linkMode && !c.isCode(name) {
			c.others[name] = sync.OnceValues(func() ([]byte, error) { return c.recoverText(ctx, name, e) })
		} else if !c.unchanged(name, e) {
			wanted[e.dir] = append(wanted[e.dir], name)
		}
	}
	for dir, names := range wanted {
		if err := c.fetch(ctx, dir, names, entries); err != nil {
			return err
		}
	}
	return nil
}

// listCommit adds the files and links of a commit, and of its submodules.
func (c *Change) listCommit(ctx context.Context, folder, commit string, entries map[string]entry) error {
	own, err := entriesOf(ctx, c.path(folder), commit)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		e := own[name]
		name = path.Join(folder, name)
		switch {
		case e.mode != submoduleMode:
			entries[name] = e
		case !c.checkedOut(name):
			c.noteAbsentSubmodule(name, e.id)
		case c.listCommit(ctx, name, e.id, entries) != nil:
			c.problems = append(c.problems, missingCommit(name))
		}
	}
	return err
}

func (c *Change) checkedOut(submodule string) bool {
	return c.submodules[submodule] != "" && c.nameOf(c.path(submodule)) == submodule && isCheckout(c.path(submodule))
}

func (c *Change) noteAbsentSubmodule(name, commit string) {
	if now := c.submodules[name]; now != "" && !strings.HasPrefix(now, commit) {
		c.unread = append(c.unread, report.Lines{File: name, Reason: "the submodule is not checked out"})
	}
}

func missingCommit(submodule string) string {
	return submodule + ": the submodule's earlier commit is not in this clone, so all of it counts as new: fetch its history"
}

func (c *Change) unchanged(name string, e entry) bool {
	if e.mode == linkMode {
		target, _ := os.Readlink(c.path(name))
		return e.holds([]byte(target))
	}
	text, err := c.ReadSource(c.path(name))
	return err == nil && e.holds(text)
}

// fetch reads the earlier state of some files and links of one repository.
func (c *Change) fetch(ctx context.Context, dir string, names []string, entries map[string]entry) error {
	var ids []string
	for _, name := range names {
		ids = append(ids, entries[name].id)
	}
	texts := readObjects(ctx, dir, ids)
	if len(texts) < len(ids) {
		return cmp.Or(ctx.Err(), notInClone(names[len(texts)]))
	}
	for i, name := range names {
		switch {
		case entries[name].mode == linkMode:
			c.relinked[name] = string(texts[i])
		case len(texts[i]) > files.MaxSourceBytes:
			c.before[name] = nil
		default:
			c.before[name] = texts[i]
		}
	}
	return nil
}

func notInClone(name string) error {
	return fmt.Errorf("%s: its earlier version is not in this clone, and a review fetches nothing: clone without --filter", name)
}

// recoverText reads a file that is no code as it was.
func (c *Change) recoverText(ctx context.Context, name string, e entry) ([]byte, error) {
	if text, err := c.ReadSource(c.path(name)); err == nil && e.holds(text) {
		return text, nil
	}
	if texts := readObjects(ctx, e.dir, []string{e.id}); len(texts) == 1 {
		return texts[0], nil
	}
	return nil, notInClone(name)
}
