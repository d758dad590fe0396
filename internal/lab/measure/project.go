package measure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/loopcast/loopcast/internal/base/files"
)

// Project is a copy of the user's tree, with their own commands to build and run it.
type Project struct {
	Build, Run string
	// top is the original's root, and dir the working directory's place in the copy.
	top, copy, dir string
}

// maxProjectBytes keeps a command that is run in a home directory from copying all of it.
const maxProjectBytes = 2 << 30

// CopyProject copies the tree under top, which holds the working directory, but for version control's own files.
func CopyProject(top, build, run string) (*Project, error) {
	copied, err := os.MkdirTemp("", "loopcast-project-")
	if err != nil {
		return nil, err
	}
	p := &Project{Build: build, Run: run, top: top, copy: files.Real(copied)}
	p.dir = p.place(files.Real("."))
	total := int64(0)
	// The size is checked first, so that a refusal is quick.
	for _, visit := range []func(string, fs.FileInfo) error{
		func(_ string, info fs.FileInfo) error {
			if total += info.Size(); total > maxProjectBytes {
				return fmt.Errorf("%s: holds over 2 GiB, which is too much to copy for --build", top)
			}
			return nil
		},
		p.copyEntry,
	} {
		if err := p.walk(visit); err != nil {
			return nil, errors.Join(err, p.Close())
		}
	}
	return p, nil
}

func (p *Project) walk(visit func(string, fs.FileInfo) error) error {
	return filepath.Walk(p.top, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case info.IsDir() && (info.Name() == ".git" || path == p.copy):
			return filepath.SkipDir
		case info.Name() == ".git":
			return nil // it would lead git to the original
		}
		return visit(path, info)
	})
}

func (p *Project) place(path string) string {
	within, _ := files.Within(p.top, path)
	return filepath.Join(p.copy, within)
}

// copyEntry keeps times, which builds go by. A link into the tree leads into the copy.
func (p *Project) copyEntry(path string, info fs.FileInfo) error {
	to := p.place(path)
	switch {
	case info.IsDir():
		return os.MkdirAll(to, 0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		target := files.Real(path)
		if _, inside := files.Within(p.top, target); inside {
			target = p.place(target)
		}
		return os.Symlink(target, to)
	case !info.Mode().IsRegular():
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, info.Mode().Perm()|0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// Close removes the copy.
func (p *Project) Close() error { return os.RemoveAll(p.copy) }

// Put gives a file of the tree another text in the copy.
func (p *Project) Put(path string, text []byte) error {
	return os.WriteFile(p.place(files.Real(path)), text, 0o600)
}

// CheckBuilds makes sure that the build compiles the copy of a file, and leaves that with its text.
func (p *Project) CheckBuilds(ctx context.Context, path string, text []byte) error {
	if err := p.Put(path, []byte("#error loopcast checks that this file is built\n")); err != nil {
		return err
	}
	if _, _, err := p.shell(ctx, p.Build); err == nil {
		return fmt.Errorf("%s: --build does not compile its copy: use relative paths, and configure the build afresh", path)
	}
	return errors.Join(ctx.Err(), p.Put(path, text))
}

func (p *Project) shell(ctx context.Context, line string) (output string, seconds float64, err error) {
	command := exec.CommandContext(ctx, "sh", "-c", line)
	var stdout, stderr bytes.Buffer
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = p.dir, &stdout, &stderr, time.Second
	start := time.Now()
	if err := command.Run(); err != nil {
		said := strings.TrimSpace(stderr.String())
		return "", 0, fmt.Errorf("%q failed: %w\n%s", line, err, said[max(len(said)-1000, 0):])
	}
	return stdout.String(), time.Since(start).Seconds(), nil
}

// Outcome is what some runs of one build gave.
type Outcome struct {
	Fastest, Slowest float64
	lines            []string
	// unsteady marks the lines that differ from run to run, as times do.
	unsteady map[int]bool
}

const projectRuns = 3

// Try builds the copy and runs it a few times.
func (p *Project) Try(ctx context.Context) (*Outcome, error) {
	if _, _, err := p.shell(ctx, p.Build); err != nil {
		return nil, err
	}
	var o *Outcome
	for range projectRuns {
		output, seconds, err := p.shell(ctx, p.Run)
		if err != nil {
			return nil, err
		}
		lines := strings.Split(output, "\n")
		if o == nil {
			o = &Outcome{seconds, seconds, lines, map[int]bool{}}
		} else if len(lines) != len(o.lines) {
			return nil, fmt.Errorf("%q prints another number of lines each time, so its output cannot be compared", p.Run)
		}
		o.Fastest, o.Slowest = min(o.Fastest, seconds), max(o.Slowest, seconds)
		for i, line := range lines {
			if line != o.lines[i] {
				o.unsteady[i] = true
			}
		}
	}
	return o, nil
}

// Steady counts the lines with text that every run printed alike, and those that changed.
func (o *Outcome) Steady() (steady, unsteady int) {
	for i, line := range o.lines {
		if !o.unsteady[i] && strings.TrimSpace(line) != "" {
			steady++
		}
	}
	return steady, len(o.unsteady)
}

// Matches says how the output differs from an original's steady lines, or returns nil.
func (o *Outcome) Matches(original *Outcome) error {
	if len(o.lines) != len(original.lines) {
		return errors.New("the output has another number of lines")
	}
	for i, line := range o.lines {
		if !original.unsteady[i] && (o.unsteady[i] || line != original.lines[i]) {
			return fmt.Errorf("line %d of the output is no longer always %.80q", i+1, original.lines[i])
		}
	}
	return nil
}

// leastGain is the part of a run's time that a change must save, whatever the noise.
const leastGain = 0.02

// Beats reports whether every run was faster than any of another's.
func (o *Outcome) Beats(other *Outcome) bool {
	return o.Slowest < other.Fastest && o.Fastest < (1-leastGain)*other.Fastest
}
