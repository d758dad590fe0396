package review

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
)

// inert turns off the ways in which a repository could make git run a program or fetch.
var inert = []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.allow=never", "-c", "safe.bareRepository=explicit"}

// git runs a command that only reads objects and lists names. It is never asked to compare
// the working tree's files, since its filters and text conversion can run programs.
func git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", slices.Concat(inert, args)...)
	command.Dir, command.Env = dir, append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0")
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		said, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = fmt.Errorf("git %s: %s", args[0], said)
	}
	return output, err
}

func gitLine(ctx context.Context, dir string, args ...string) (string, error) {
	output, err := git(ctx, dir, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// Root finds the top of the repository that holds the working directory.
func Root(ctx context.Context) (string, error) {
	return gitLine(ctx, ".", "rev-parse", "--show-toplevel")
}

func mergeBase(ctx context.Context, root, ref string) (string, error) {
	commit, err := gitLine(ctx, root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	problem := fmt.Sprintf("the base %q is not a commit in this repository", ref)
	if err == nil {
		commit, err = gitLine(ctx, root, "merge-base", commit, "HEAD")
		if err == nil {
			return commit, nil
		}
		problem = fmt.Sprintf("the base %q and HEAD have no commit in common", ref)
	}
	if shallow, _ := gitLine(ctx, root, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		problem += ": the clone is shallow, so fetch the base and its history (git fetch --unshallow, or fetch-depth: 0)"
	}
	return "", cmp.Or(ctx.Err(), errors.New(problem))
}

// workingFiles lists those that are tracked, or new and not ignored.
func workingFiles(ctx context.Context, s *Sandbox) ([]string, error) {
	output, err := git(ctx, s.Root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.DeleteFunc(strings.Split(string(output), "\x00"), func(name string) bool {
		info, err := os.Lstat(files.Resolve(s.Root, name))
		return err != nil || !info.Mode().IsRegular()
	}), err
}

// blob is the id of a file's contents.
type blob string

func blobsOf(ctx context.Context, root, commit string) (map[string]blob, error) {
	output, err := git(ctx, root, "ls-tree", "-r", "-z", "--full-tree", commit)
	blobs := map[string]blob{}
	for entry := range strings.SplitSeq(string(output), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && strings.HasPrefix(fields[0], "100") {
			blobs[name] = blob(fields[2])
		}
	}
	return blobs, err
}

// holds reports whether the blob is text, or would be once git had made its line ends LF.
func (b blob) holds(text []byte) bool {
	return slices.ContainsFunc([][]byte{text, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))}, func(text []byte) bool {
		object := append(fmt.Appendf(nil, "blob %d\x00", len(text)), text...)
		return string(b) == fmt.Sprintf("%x", sha1.Sum(object)) || len(b) > 2*sha1.Size && string(b) == fmt.Sprintf("%x", sha256.Sum256(object))
	})
}

// read gives nil for a blob that is too large to be parsed.
func (b blob) read(ctx context.Context, root string) ([]byte, error) {
	answer, err := gitLine(ctx, root, "cat-file", "-s", string(b))
	if size, _ := strconv.ParseInt(answer, 10, 64); err != nil || size > files.MaxSourceBytes {
		return nil, err
	}
	text, err := git(ctx, root, "cat-file", "blob", string(b))
	return append([]byte{}, text...), err
}

// Since compares the working tree with the merge base of ref and HEAD.
func Since(ctx context.Context, s *Sandbox, ref string) (*Change, error) {
	commit, err := mergeBase(ctx, s.Root, ref)
	if err != nil {
		return nil, err
	}
	blobs, treeErr := blobsOf(ctx, s.Root, commit)
	present, err := workingFiles(ctx, s)
	err = cmp.Or(treeErr, err)
	if err != nil {
		return nil, err
	}
	c := newChange(s, present)
	c.scanIncludes()
	for name := range c.includes {
		if _, existed := blobs[name]; !existed {
			c.before[name] = nil
		}
	}
	for name, b := range blobs {
		if _, scanned := c.includes[name]; !scanned && !isC(name) {
			continue
		} else if text, err := s.ReadSource(c.path(name)); err == nil && b.holds(text) {
			continue
		}
		c.before[name], err = b.read(ctx, s.Root)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s: its earlier version is not in this clone, and a review fetches nothing: clone without --filter", name))
		}
	}
	c.findRenames()
	return c, nil
}
