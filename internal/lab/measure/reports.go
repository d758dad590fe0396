package measure

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/estimate/unit"
)

var (
	vectorisedRemark = regexp.MustCompile(`:(\d+):\d+: \w+: (?:loop vectorized|vectorized loop)`)
	// assemblyLine matches the line of source that what follows comes from, or an instruction.
	assemblyLine = regexp.MustCompile(`(?m)^\t(?:\.loc\s+\d+\s+(\d+)|[a-z])`)
)

// report compiles a function as it is written, and says what the compiler made of each of its innermost loops.
// The lines are those of stored, which is the function's file with its variants and whatever they need above it.
func (b *Bench) report(ctx context.Context, fn *unit.Function, source Source, stored []byte, program string) (reports []dataset.LoopReport, err error) {
	above, _, _ := bytes.Cut(stored, []byte(fn.Def.Span.Text()))
	shift := 1 + bytes.Count(above, []byte("\n")) - fn.Def.Line()
	input, assembly := b.Path(program+"-plain"+filepath.Ext(source.Path)), b.Path(program+".s")
	if err := os.WriteFile(input, fn.Unit.Source.Text, 0o600); err != nil {
		return nil, err
	}
	asking := map[bool]string{false: "-fopt-info-vec-optimized", true: "-Rpass=loop-vectorize"}[b.Family == "clang"]
	remarks, err := b.compileSaying(ctx, append(includeFlags(source), asking, "-g1", "-S", input, "-o", assembly)...)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(assembly)
	instructions, vectorised := instructionsByLine(text), vectorisedLines(remarks)
	for _, l := range fn.Program().Loops[1:] {
		if len(l.Children) > 0 || l.Via != nil {
			continue
		}
		first, last := l.Node.Line(), l.Node.Span.EndLine()
		// GCC names a shared loop by a line of its body, and Clang by that of its directive.
		inLoop := func(line int) bool { return first-len(l.Directives()) <= line && line <= last }
		r := dataset.LoopReport{Line: first + shift, Vectorised: slices.ContainsFunc(vectorised, inLoop)}
		for line := first; line <= last; line++ {
			r.Instructions += instructions[line]
		}
		reports = append(reports, r)
	}
	return reports, err
}

func vectorisedLines(remarks []byte) (lines []int) {
	for _, match := range vectorisedRemark.FindAllSubmatch(remarks, -1) {
		line, _ := strconv.Atoi(string(match[1])) // it is digits
		lines = append(lines, line)
	}
	return lines
}

func instructionsByLine(assembly []byte) map[int]int {
	counts, line := map[int]int{}, 0
	for _, match := range assemblyLine.FindAllSubmatch(assembly, -1) {
		if match[1] == nil {
			counts[line]++
		} else if named, _ := strconv.Atoi(string(match[1])); named > 0 {
			line = named
		}
	}
	return counts
}
