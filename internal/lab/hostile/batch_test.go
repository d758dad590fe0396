package hostile_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// trial is a kernel with each distinct text that loopcast offers in its place.
type trial struct {
	kernel
	name     string
	variants []variant
	// ran counts the valid calls in which its loops ran.
	ran          int
	restructured bool
}

type variant struct{ name, text string }

// build is one way to compile and run the variants.
type build struct {
	name string
	// compile is the command for the variants, and link what it adds to make a program.
	compile, link []string
	environment   []string
	// adapt gives the text to compile for a variant, or "" to leave it out.
	adapt func(text string) string
}

var tuningClauses = regexp.MustCompile(` (schedule|num_threads|num_teams|thread_limit)\([^)]*\)`)

var threadSettings = []string{"OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive", "KMP_BLOCKTIME=0", "KMP_AFFINITY=disabled", "KMP_WARNINGS=0"}

// takingTurns finds races whatever the timing: see testdata/threads.c. It gives threads the loops that have only simd, too.
var takingTurns = build{
	name: "gcc, taking turns", compile: []string{"gcc", "-fopenmp", "-fsanitize=thread"}, link: []string{"gcc", "-fopenmp", "threads.o"},
	adapt: func(text string) string {
		// Under "for simd", GCC has every thread write the index back if there are no iterations.
		text = strings.ReplaceAll(tuningClauses.ReplaceAllString(text, ""), "for simd", "for")
		if !strings.Contains(text, "omp parallel") {
			return strings.ReplaceAll(text, "omp simd", "omp parallel for")
		}
		return text
	},
}

// withGCC turns strict aliasing off, since the driver lets records overlap by a member.
var withGCC = build{
	name:        "gcc",
	compile:     []string{"gcc", "-O2", "-fopenmp", "-fno-strict-aliasing"},
	link:        []string{"gcc", "-fopenmp"},
	environment: threadSettings,
	adapt:       func(text string) string { return text },
}

// withOffloading uses a Clang whose x86 target has memory of its own, so that a wrong map clause shows.
func withOffloading(clang string) (build, error) {
	library, err := exec.Command(clang, "-print-resource-dir").Output()
	folder := filepath.Join(strings.TrimSpace(string(library)), "..", "..")
	command := []string{clang, "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"}
	return build{
		name: clang, compile: command, link: append(slices.Clone(command), "-L"+folder, "-Wl,-rpath,"+folder),
		environment: append([]string{"OMP_TARGET_OFFLOAD=mandatory", "LIBRARY_PATH=" + folder}, threadSettings...),
		adapt:       func(text string) string { return text },
	}, err
}

// workshop is a folder in which programs are built.
type workshop struct {
	ctx       context.Context
	dir       string
	cPlusPlus bool
}

func (w workshop) run(environment []string, command ...string) (string, error) {
	process := exec.CommandContext(w.ctx, command[0], command[1:]...)
	process.Dir, process.Env = w.dir, append(os.Environ(), environment...)
	output, err := process.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.2000s", strings.Join(command, " "), err, output)
	}
	return string(output), err
}

// compile makes NAME.o of some text.
func (w workshop) compile(name, text string, environment []string, command ...string) error {
	name += ".c"
	if w.cPlusPlus {
		name, text = name+"pp", cPlusPlusBatch+text
	}
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o644); err != nil {
		return err
	}
	_, err := w.run(environment, slices.Concat(command, []string{"-w", "-ffp-contract=off", "-c", name})...)
	return err
}

const batchHeader = "#define K_BATCH\n" + worldType + "#include \"world.h\"\n"

// cPlusPlusBatch keeps what a thread frees from the next, which would seem to race with it.
const cPlusPlusBatch = cPlusPlusHeaders + `#include <omp.h>
extern "C" {
#include "world.h"
}
#undef AT
#define AT(x) touch(&(x), sizeof(x))
__attribute__((weak)) void operator delete(void *block) noexcept { if (omp_get_num_threads() == 1) free(block); }
__attribute__((weak)) void operator delete(void *block, size_t) noexcept { operator delete(block); }
`

// copyOf is a whole program for a kernel's text, with names of its own.
func (t *trial) copyOf(text, suffix string) string {
	whole := fmt.Sprintf("%s#line 1 \"K_\"\n%s%s", t.otherBuild, text, t.hidden)
	return strings.ReplaceAll(whole, "K_", t.name+suffix+"_")
}

// compileProbes stops the originals at whatever C leaves undefined, so that only valid calls are compared.
func (w workshop) compileProbes(trials []*trial) error {
	text := batchHeader
	for _, t := range trials {
		text += probeMarkup.Replace(t.copyOf(t.text, "probe"))
	}
	return w.compile("probes", text, nil, "gcc", "-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error")
}

// compileVariants returns the variants of each trial that the build takes, in the order of the driver's table.
func (w workshop) compileVariants(b build, trials []*trial) (taken [][]variant, err error) {
	var text, table strings.Builder
	for _, t := range trials {
		var own []variant
		entries := ""
		for _, v := range t.variants {
			v.text = b.adapt(v.text)
			if slices.ContainsFunc(own, func(other variant) bool { return other.text == v.text }) {
				continue
			}
			suffix := fmt.Sprint("v", len(own))
			text.WriteString(unmarked(t.copyOf(v.text, suffix)))
			own, entries = append(own, v), entries+t.name+suffix+"_enter, "
		}
		taken = append(taken, own)
		fmt.Fprintf(&text, "void %sprobe_enter(struct world *);\nvoid (*const %[1]s[])(struct world *) = {%s0};\n", t.name, entries)
		fmt.Fprintf(&table, "{%q, %d, %t, %t, %[1]sprobe_enter, %[1]s},\n", t.name, t.element.bytes, t.element.real, t.mayOverlap)
	}
	whole := fmt.Sprintf("#include <stdbool.h>\n%s%sconst struct kernel kernels[] = {\n%s{0}};\n", batchHeader, &text, &table)
	return taken, w.compile("variants", whole, b.environment, b.compile...)
}

// describeFailure finds the first variant that does not compile.
func (w workshop) describeFailure(b build, t trial, err error) string {
	for _, v := range t.variants {
		t.variants = []variant{v}
		if _, err := w.compileVariants(b, []*trial{&t}); err != nil {
			return fmt.Sprintf("%s, %s, does not compile: %v\n%s", t.name, v.name, err, v.text)
		}
	}
	return fmt.Sprintf("%s does not compile: %v\n%s", t.name, err, unmarked(t.text))
}

// try builds and runs the variants of some trials, and describes each fault.
func (w workshop) try(b build, trials []*trial) (faults []string, err error) {
	taken, err := w.compileVariants(b, trials)
	if err != nil && len(trials) == 1 {
		return []string{w.describeFailure(b, *trials[0], err)}, nil
	} else if err != nil {
		first, firstErr := w.try(b, trials[:len(trials)/2])
		second, secondErr := w.try(b, trials[len(trials)/2:])
		return append(first, second...), errors.Join(firstErr, secondErr)
	}
	objects := []string{"variants.o", "probes.o", "driver.o", "-lm", "-latomic", "-lstdc++", "-fopenmp", "-o", "program"}
	if _, err := w.run(b.environment, slices.Concat(b.link, objects)...); err != nil {
		return nil, err
	}
	for next := 0; next < len(trials); {
		start := next
		output, err := w.run(b.environment, "./program", fmt.Sprint(start))
		for line := range strings.Lines(output) {
			var at, number int
			if _, err := fmt.Sscanf(line, "ran %d %d", &at, &number); err == nil {
				trials[at].ran, next = number, at+1
			} else if _, err := fmt.Sscanf(line, "fault %d %d", &at, &number); err == nil {
				t, v := trials[at], taken[at][number]
				what := strings.SplitN(line, " ", 4)[3]
				faults = append(faults, fmt.Sprintf("%s, %s, under %s: %s%s%s%s", t.name, v.name, b.name, what, t.otherBuild, v.text, unmarked(t.hidden)))
				next = at + 1
			}
		}
		if err != nil && len(faults) > 0 {
			faults[len(faults)-1] += "The run ended with:\n" + output[max(len(output)-1000, 0):]
		}
		if next == start {
			return faults, fmt.Errorf("%s: %w", trials[start].name, err)
		}
	}
	return faults, nil
}
