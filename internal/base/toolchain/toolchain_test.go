package toolchain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFlagsAreReadAsACompilerReadsThem(t *testing.T) {
	fast := Toolchain{Reassociates: true, Finite: true, NoErrno: true, NoTraps: true, Reciprocals: true}
	fastGCC := fast
	fastGCC.GCC, fastGCC.VectorMaths = true, true
	for flags, want := range map[string]Toolchain{
		"-DN=4 -Wall -g -fPIC -std=c11":                    {},
		"--cc=gcc":                                         {GCC: true},
		"--cc=x86_64-linux-gnu-gcc-12 -O2":                 {GCC: true, Level: O2, Instructions: Baseline, Unfused: true},
		"--cc=gcc -O0 -fno-openmp -O3 -mavx2":              {GCC: true, Unfused: true, NoOpenMP: true},
		"-fno-openmp -Os -march=x86-64-v2 -fopenmp=libomp": {Level: O1, Instructions: SSE4, Unfused: true},
		"-ffast-math":                                      fast,
		"--cc=cc -march=znver3 -Ofast":                     fastGCC,
		"-Ofast -march=native -O3":                         {},
		"-Ofast -march=native -fno-fast-math":              {},
		"-O3 -march=haswell -ffp-contract=off":             {Unfused: true},
		"--cc=icx -O3 -march=native -fsanitize=address":    {Unknown: "icx -fsanitize=address"},
	} {
		got := Parse(strings.Fields(flags))
		got.Stated = ""
		assert.Equal(t, want, got, flags)
	}
}

func TestTheToolchainIsNamedByWhatCounts(t *testing.T) {
	command := strings.Fields("ccache /opt/bin/clang-19 -Wall -O2 -c a.c -o a.o -mfma")
	assert.Equal(t, []string{"built with clang -O2 -mfma"}, Parse(append(Implied(command), command...)).Assumptions())
	assert.Equal(t, "gcc -O0", Parse(Implied([]string{"cc", "-c", "a.c"})).Stated)
	assert.Empty(t, Implied([]string{"-Iinclude"}))
	assert.Empty(t, Parse(nil).Assumptions())
}

func FuzzParse(f *testing.F) {
	f.Add("--cc=gcc -O3 -march=native -fno-math-errno")
	f.Fuzz(func(t *testing.T, flags string) {
		words := strings.Fields(flags)
		assert.Equal(t, O0, Parse(append(words, "-O0")).Level)
	})
}
