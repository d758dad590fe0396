package toolchain

import (
	"slices"
	"strings"
)

// reader takes flags one at a time. Each of its methods reports whether it knows the flag.
type reader struct {
	Toolchain
	hasFMA, uncontracted, library bool
	unknown                       []string
}

var levels = map[string]Level{"-O0": O0, "-O": O1, "-O1": O1, "-Og": O1, "-Os": O1, "-Oz": O1, "-O2": O2, "-O3": O3, "-O4": O3, "-Ofast": O3}

func (r *reader) readLevel(flag string) bool {
	level, known := levels[flag]
	if known {
		r.Level = level
		r.setFast(flag == "-Ofast")
	}
	return known
}

// architectures holds how the names of -march start, the most particular first.
var architectures = []struct {
	Instructions
	names string
}{
	{Native, "native x86-64-v3 x86-64-v4 haswell broadwell skylake cascadelake cooperlake icelake tigerlake rocketlake sapphirerapids emeraldrapids " +
		"graniterapids alderlake raptorlake meteorlake core-avx2 knl znver armv8 armv9"},
	{AVX, "sandybridge ivybridge corei7-avx core-avx-i bdver"},
	{SSE4, "x86-64-v2 nehalem westmere corei7 silvermont goldmont tremont"},
	{Baseline, "x86-64 core2 nocona k8 opteron"},
}

func (r *reader) readTarget(flag string) bool {
	if name, named := strings.CutPrefix(flag, "-march="); named {
		r.Instructions, r.hasFMA = Native, true
		for _, a := range architectures {
			if slices.ContainsFunc(strings.Fields(a.names), func(start string) bool { return strings.HasPrefix(name, start) }) {
				r.Instructions, r.hasFMA = a.Instructions, a.Instructions == Native
				return true
			}
		}
		return false
	}
	switch {
	case flag == "-mfma" || flag == "-mno-fma":
		if r.hasFMA = flag == "-mfma"; r.hasFMA {
			r.Instructions = min(r.Instructions, AVX)
		}
	case flag == "-mavx2":
		r.Instructions = Native
	case strings.HasPrefix(flag, "-mavx512") || strings.HasPrefix(flag, "-mcpu="):
		r.Instructions, r.hasFMA = Native, true
	case flag == "-mavx":
		r.Instructions = min(r.Instructions, AVX)
	case strings.HasPrefix(flag, "-msse4"):
		r.Instructions = min(r.Instructions, SSE4)
	case flag == "-mno-avx" || flag == "-mprefer-vector-width=128":
		r.Instructions = max(r.Instructions, SSE4)
	default:
		return slices.Contains([]string{"-msse", "-msse2", "-msse3", "-mssse3", "-mprefer-vector-width=256"}, flag)
	}
	return true
}

func (r *reader) setFast(on bool) {
	r.Reassociates, r.Finite, r.NoErrno, r.NoTraps, r.Reciprocals = on, on, on, on, on
}

// positive gives a flag's form without "no-", and whether it was that already.
func positive(flag string) (name string, on bool) {
	name = strings.Replace(flag, "-fno-", "-f", 1)
	return name, name == flag
}

func (r *reader) readMaths(flag string) bool {
	switch name, on := positive(flag); name {
	case "-ffast-math", "-ffp-model=fast", "/fp:fast":
		r.setFast(on)
	case "-ffp-model=precise", "/fp:precise", "-ffp-model=strict", "/fp:strict":
		r.setFast(false)
	case "-funsafe-math-optimizations":
		r.Reassociates, r.NoTraps, r.Reciprocals = on, on, on
	case "-fassociative-math":
		r.Reassociates = on
	case "-freciprocal-math":
		r.Reciprocals = on
	case "-ffinite-math-only":
		r.Finite = on
	case "-fmath-errno":
		r.NoErrno = !on
	case "-ftrapping-math":
		r.NoTraps = !on
	case "-ffp-contract=off", "-ffp-contract=on", "-ffp-contract=fast":
		r.uncontracted = name == "-ffp-contract=off"
	default:
		r.library = r.library || strings.HasPrefix(flag, "-fveclib=") && flag != "-fveclib=none"
		return strings.HasPrefix(flag, "-fveclib=")
	}
	return true
}

// slight holds flags that a prediction can do without. Some change what code means, which the parser reads.
var slight = strings.Fields(`-frounding-math -fstrict-aliasing -fwrapv -fstrict-overflow -fsigned-zeros -funroll-loops -fopenmp-simd -finline-functions`)

func (r *reader) readSwitch(flag string) bool {
	switch name, on := positive(flag); {
	case name == "-fopenmp" || strings.HasPrefix(name, "-fopenmp="):
		r.NoOpenMP = !on
	case name == "-ftree-vectorize" || name == "-ftree-loop-vectorize" || name == "-fvectorize":
		r.vectoriser = map[bool]int8{false: -1, true: 1}[on]
	default:
		return slices.Contains(slight, name)
	}
	return true
}
