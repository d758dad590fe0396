// Package measure is all of loopcast that compiles or runs code: it times kernels
// into a dataset, checks advice, and describes the machine that it runs on.
package measure

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/shlex"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/toolchain"
)

//go:embed c
var programs embed.FS

// DefaultCFlags is what kernels are built with, besides -fopenmp, unless the user says otherwise.
const DefaultCFlags = "-O3 -march=native"

// Bench builds and runs programs in a scratch directory. It is not safe for concurrent use.
type Bench struct {
	cc, cflags []string
	dir        string
	// Compiler is its version and flags, and Family its kind.
	Compiler, Family string
	// Timeout bounds one variant's check and timing.
	Timeout time.Duration
	// AllowLoad keeps timings that were taken while other programs were running.
	AllowLoad   bool
	driverBuilt bool
	// brief makes fewer repeats do.
	brief bool
}

const compileTimeout = 5 * time.Minute

// NewBench makes sure that a compiler runs. Close the result.
func NewBench(ctx context.Context, cc, cflags string) (*Bench, error) {
	b := &Bench{Timeout: 20 * time.Second}
	var ccErr, flagsErr, err error
	b.cc, ccErr = shlex.Split(cmp.Or(strings.TrimSpace(cc), "cc"))
	b.cflags, flagsErr = shlex.Split(cflags)
	if ccErr != nil || flagsErr != nil || len(b.cc) == 0 {
		return nil, fmt.Errorf("the compiler command %q cannot be split into words", cc+" "+cflags)
	}
	if !slices.ContainsFunc(b.cflags, func(flag string) bool { return flag == "-fopenmp" || strings.HasPrefix(flag, "-fopenmp=") }) {
		b.cflags = append(b.cflags, "-fopenmp")
	}
	version, err := exec.CommandContext(ctx, b.cc[0], append(slices.Clone(b.cc[1:]), "--version")...).Output()
	if err != nil {
		return nil, fmt.Errorf("the compiler %s does not run: %w", b.cc[0], err)
	}
	first, _, _ := strings.Cut(string(version), "\n")
	b.Compiler = strings.TrimSpace(first) + " " + strings.Join(b.cflags, " ")
	if b.Family = toolchain.Of(b.cc); strings.Contains(first, "clang") {
		b.Family = "clang"
	}
	b.dir, err = os.MkdirTemp("", "loopcast")
	if err != nil {
		return nil, err
	}
	sources, _ := fs.Sub(programs, "c") // the name is valid
	if err := os.CopyFS(b.dir, sources); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Optimisations lists the flags that bear on speed, with the level that a compiler takes if it is given none.
func (b *Bench) Optimisations() []string {
	flags := slices.DeleteFunc(slices.Clone(b.cflags), func(flag string) bool { return !toolchain.Counts(flag) || flag == "-fopenmp" })
	if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-O") }) {
		flags = append(flags, "-O0")
	}
	return flags
}

// Close removes the scratch directory.
func (b *Bench) Close() error { return os.RemoveAll(b.dir) }

// Path is a place in the scratch directory.
func (b *Bench) Path(name string) string { return filepath.Join(b.dir, name) }

func (b *Bench) compile(ctx context.Context, args ...string) error {
	_, err := b.compileSaying(ctx, args...)
	return err
}

// compileSaying also returns what the compiler prints.
func (b *Bench) compileSaying(ctx context.Context, args ...string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, compileTimeout)
	defer cancel()
	command := exec.CommandContext(limited, b.cc[0], slices.Concat(b.cc[1:], args, b.cflags)...)
	command.WaitDelay = time.Second
	output, err := command.CombinedOutput()
	if err == nil || ctx.Err() != nil {
		return output, ctx.Err()
	}
	for line := range bytes.Lines(output) {
		if bytes.Contains(line, []byte("error")) || bytes.Contains(line, []byte("undefined")) {
			return nil, fmt.Errorf("%s failed: %s", b.cc[0], bytes.TrimSpace(bytes.ReplaceAll(line, []byte(b.dir+"/"), nil)))
		}
	}
	return nil, fmt.Errorf("%s failed: %w: %.200s", b.cc[0], err, bytes.TrimSpace(output))
}

// buildDriver compiles the part of a driver that is the same for every kernel.
func (b *Bench) buildDriver(ctx context.Context) error {
	if b.driverBuilt {
		return nil
	}
	// The user's flags come last, but must not take away the dialect and the NaNs that the checks need.
	plain := *b
	plain.cflags = append(slices.DeleteFunc(slices.Clone(b.cflags), isStandard), "-std=gnu11", "-O2", "-fno-fast-math", "-w")
	err := plain.compile(ctx, "-x", "c", "-c", b.Path("driver.c"), "-o", b.Path("driver.o"))
	b.driverBuilt = err == nil
	return err
}

func isStandard(flag string) bool { return strings.HasPrefix(flag, "-std=") }

// link builds a kernel's driver. Code that the kernel does not reach is dropped, so its own libraries are not needed.
func (b *Bench) link(ctx context.Context, program string, code driverCode, source Source) error {
	name, flags, libraries := program+".c", includeFlags(source), []string{"-lm"}
	if files.IsCPlusPlus(source.Path) {
		name, flags, libraries = program+".cpp", append(flags, "-Wno-narrowing"), append(libraries, "-lstdc++")
	}
	if err := cmp.Or(b.buildDriver(ctx), os.WriteFile(b.Path(name), code.text, 0o600)); err != nil {
		return err
	}
	prune := "-Wl,--gc-sections"
	if runtime.GOOS == "darwin" {
		prune = "-Wl,-dead_strip"
	}
	return b.compile(ctx, slices.Concat(flags, code.flags, []string{"-w", "-pipe", "-ffunction-sections", "-fdata-sections", prune,
		b.Path(name), b.Path("driver.o"), "-o", b.Path(program)}, libraries)...)
}

// command runs a built program with its threads pinned, unless the user has said how to place them.
func (b *Bench) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, b.Path(name), args...)
	command.Dir, command.WaitDelay = b.dir, time.Second
	command.Env = append([]string{"OMP_PROC_BIND=spread", "OMP_PLACES=cores"}, os.Environ()...)
	return command
}

// runProgram builds one of the fixed programs and returns what it prints.
func (b *Bench) runProgram(ctx context.Context, name string, args ...string) (string, error) {
	if err := b.compile(ctx, "-O2", "-ffp-contract=fast", "-w", b.Path(name+".c"), "-o", b.Path(name)); err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, compileTimeout)
	defer cancel()
	output, err := b.command(limited, name, args...).Output()
	if err != nil {
		return "", fmt.Errorf("the %s test failed: %w", name, err)
	}
	return strings.TrimSpace(string(output)), nil
}

// CheckGPU says why target regions would not run on a GPU, if they would not.
func (b *Bench) CheckGPU(ctx context.Context) error {
	switch place, err := b.runProgram(ctx, "offload"); {
	case err != nil:
		return err
	case place == "host":
		return errors.New("target regions fall back to the host: check the GPU, and give its offload flags in --cflags")
	case place != "gpu":
		return errors.New("target regions run on a device that is not a GPU")
	}
	return nil
}
