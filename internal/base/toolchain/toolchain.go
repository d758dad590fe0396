// Package toolchain reads which compiler builds a file, and what its flags let it do to loops.
package toolchain

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// CompilerFlag names the compiler among its own flags, as in "--cc=gcc".
const CompilerFlag = "--cc="

// Level is how hard a compiler optimises.
type Level uint8

// The levels.
const (
	O3 Level = iota
	O2
	// O1 stands for the levels that keep code small, too.
	O1
	O0
)

// Instructions is how much of a processor's instruction set a compiler may use.
type Instructions uint8

// The sets, each with less than the one before. Baseline is that of the first x86-64 processors.
const (
	Native Instructions = iota
	AVX
	SSE4
	Baseline
)

// Toolchain is a compiler with its flags. The zero value is "clang -O3 -march=native -fopenmp".
type Toolchain struct {
	GCC          bool
	Level        Level
	Instructions Instructions
	// Unfused is set if a multiplication and an addition stay two instructions.
	Unfused bool
	// vectoriser is 1 or -1 if a flag turns it on or off.
	vectoriser int8
	// The parts of fast-math.
	Reassociates, Finite, NoErrno, NoTraps, Reciprocals bool
	// VectorMaths is set if a library has vector forms of exp, log and their like.
	VectorMaths bool
	// NoOpenMP is set if the build ignores directives.
	NoOpenMP bool
	// Stated is the compiler and the flags that count, or "" if none were given. Unknown is those whose effect is not modelled.
	Stated, Unknown string
}

// Family is "gcc" or "clang" for the commands of those compilers, and otherwise the command's own name.
func Family(command string) string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(command, `\`, "/"))), ".exe")
	words := strings.Split(name, "-")
	has := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	switch {
	case strings.Contains(name, "clang") && !has("cl"):
		return "clang"
	case has("gcc", "g++", "cc", "c++", "mpicc", "mpicxx"):
		return "gcc"
	}
	return name
}

var launchers = []string{"ccache", "sccache", "distcc", "icecc", "env"}

// Of finds the compiler in a command, past any launcher. It is "" if the command starts with a flag.
func Of(command []string) string {
	for _, word := range command {
		if strings.HasPrefix(word, "-") {
			break
		} else if name := Family(word); !slices.Contains(launchers, name) && !strings.Contains(word, "=") {
			return name
		}
	}
	return ""
}

// Implied lists what a whole command means by leaving flags out. It goes before the command's own.
func Implied(command []string) []string {
	switch compiler := Of(command); compiler {
	case "":
		return nil
	case "gcc", "clang":
		return []string{CompilerFlag + compiler, "-O0", "-fno-openmp"}
	default:
		return []string{CompilerFlag + compiler}
	}
}

// Counts reports whether a flag may change the code that a compiler makes of a loop.
func Counts(flag string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(flag, prefix) }
	if flag = strings.Replace(flag, "-fno-", "-f", 1); slices.ContainsFunc(harmless, hasPrefix) {
		return false
	}
	return slices.ContainsFunc([]string{CompilerFlag, "-O", "-f", "-m", "--param", "--coverage", "/fp:"}, hasPrefix)
}

// harmless holds how those flags start which are about linking, messages, the language or hardening.
var harmless = strings.Fields(`-fpic -fPIC -fpie -fPIE -fplt -fvisibility -fdiagnostics -fcolor -fmessage -fcommon -fdata-sections -ffunction-sections
	-fstack- -fcf-protection -fomit-frame -momit-leaf -mno-omit-leaf -fexceptions -fasynchronous -funwind -frtti -fsigned-char -funsigned-char -fmacro-prefix -ffile-prefix
	-fdebug -flto -ffat-lto -fuse-ld -fuse-linker -fpermissive -fsemantic -fmax-errors -ferror-limit -fansi -fms- -fgnu89 -fident -fmodule -fdeps -fshow -fpch
	-fopenmp-targets -fopenmp-version -foffload -m64 -mtune -mcmodel -mthreads -mtls -mbranch-protection -mmacos -mfpmath=sse -mmmx -mpopcnt -mbmi -mlzcnt -mf16c -maes`)

// Parse reads a build's flags, of which a later one overrides an earlier. Without a level, the build is taken to be fully optimised.
func Parse(flags []string) (t Toolchain) {
	flags = slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !Counts(flag) })
	if len(flags) == 0 {
		return t
	}
	compiler, level := "clang", ""
	flags = slices.DeleteFunc(flags, func(flag string) bool {
		name, isCompiler := strings.CutPrefix(flag, CompilerFlag)
		if isCompiler {
			compiler = Family(name)
		} else if strings.HasPrefix(flag, "-O") {
			level = flag
		}
		return isCompiler || flag == level
	})
	if level == "" && !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-march=") }) {
		flags = slices.Insert(flags, 0, "-march=native")
	}
	level = cmp.Or(level, "-O3")
	r := reader{Toolchain: Toolchain{GCC: compiler == "gcc", Instructions: Baseline}}
	if compiler != "gcc" && compiler != "clang" {
		r.unknown = append(r.unknown, compiler)
	}
	stated := []string{compiler}
	for _, flag := range append([]string{level}, flags...) {
		if !r.readLevel(flag) && !r.readTarget(flag) && !r.readMaths(flag) && !r.readSwitch(flag) {
			r.unknown = append(r.unknown, flag)
		}
		if flag != "-fno-openmp" && !slices.Contains(stated, flag) {
			stated = append(stated, flag)
		}
	}
	t = r.Toolchain
	t.Unfused = !r.hasFMA || r.uncontracted
	// The C library declares its vector forms to GCC under fast-math.
	t.VectorMaths = t.NoErrno && r.library || t.GCC && t.Reassociates && t.Finite && t.NoErrno
	t.Stated, t.Unknown = strings.Join(stated, " "), strings.Join(r.unknown, " ")
	return t
}

// Vectorises reports whether the compiler looks for loops to run on vectors, and whether only for those that need no test and leave no rest.
func (t Toolchain) Vectorises() (any, onlyCheap bool) {
	if t.vectoriser != 0 {
		return t.vectoriser > 0 && t.Level != O0, false
	}
	return t.Level <= O2, t.GCC && t.Level == O2
}

// Assumptions says which toolchain a time is for, if one was given.
func (t Toolchain) Assumptions() (texts []string) {
	if t.Stated != "" {
		texts = append(texts, "built with "+t.Stated)
	}
	if t.Unknown != "" {
		texts = append(texts, "the effect of "+t.Unknown+" is not modelled, so the range is wider")
	}
	return texts
}
