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
	"strings"
)

// inert turns off the ways in which a repository could make git run a program or fetch.
var inert = []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.allow=never", "-c", "safe.bareRepository=explicit"}

// git runs a command that only reads objects and lists names. It is never asked to compare
// the working tree's files, since its filters and text conversion can run programs.
func git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return gitWithInput(ctx, dir, "", args...)
}

func gitWithInput(ctx context.Context, dir, input string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", slices.Concat(inert, args)...)
	command.Stdin = strings.NewReader(input)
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

func commitOf(ctx context.Context, root, ref string) (string, error) {
	return gitLine(ctx, root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

func mergeBase(ctx context.Context, root, ref string) (string, error) {
	commit, err := commitOf(ctx, root, ref)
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

const linkMode, submoduleMode = "120000", "160000"

// entry is a file, link or submodule of a commit, in the repository at dir.
type entry struct{ mode, id, dir string }

func entriesOf(ctx context.Context, dir, commit string) (map[string]entry, error) {
	output, err := git(ctx, dir, "ls-tree", "-r", "-z", "--full-tree", commit)
	entries := map[string]entry{}
	for _, line := range strings.FieldsFunc(string(output), isNUL) {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 {
			entries[name] = entry{mode: fields[0], id: fields[2], dir: dir}
		}
	}
	return entries, err
}

func unixLines(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// holds reports whether the entry is some text, or would be once git had made its line ends LF.
func (e entry) holds(text []byte) bool {
	return e.id == e.idOf(text) || bytes.IndexByte(text, '\r') >= 0 && e.id == e.idOf(unixLines(text))
}

func (e entry) idOf(text []byte) string {
	object := append(fmt.Appendf(nil, "blob %d\x00", len(text)), text...)
	if len(e.id) > 2*sha1.Size {
		return fmt.Sprintf("%x", sha256.Sum256(object))
	}
	return fmt.Sprintf("%x", sha1.Sum(object))
}

// readObjects stops short at the first that the repository lacks.
func readObjects(ctx context.Context, dir string, ids []string) (texts [][]byte) {
	output, _ := gitWithInput(ctx, dir, strings.Join(ids, "\n")+"\n", "cat-file", "--batch")
	for range ids {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		var id string
		var size int
		if _, err := fmt.Sscanf(string(header), "%s blob %d", &id, &size); err != nil || size >= len(rest) {
			break
		}
		texts = append(texts, rest[:size:size])
		output = rest[size+1:]
	}
	return texts
}
