package dataset

import (
	"fmt"
	"strings"
)

// LoopReport is what a compiler made of an innermost loop.
type LoopReport struct {
	Line       int
	Vectorised bool
	// Instructions counts those of all the loop's versions, in the assembly.
	Instructions int
}

var loopForms = map[bool]string{false: "scalar", true: "vector"}

func formatReports(reports []LoopReport) string {
	words := make([]string, len(reports))
	for i, r := range reports {
		words[i] = fmt.Sprintf("%d:%s:%d", r.Line, loopForms[r.Vectorised], r.Instructions)
	}
	return strings.Join(words, " ")
}

func parseReports(field string) (reports []LoopReport, err error) {
	for word := range strings.FieldsSeq(strings.ToLower(field)) {
		var r LoopReport
		var form string
		_, err := fmt.Sscan(strings.ReplaceAll(word, ":", " "), &r.Line, &form, &r.Instructions)
		r.Vectorised = form == loopForms[true]
		if err != nil || r.Line < 1 || r.Instructions < 0 || formatReports([]LoopReport{r}) != word {
			return nil, fmt.Errorf("%q is not a line, a form and a count of instructions, as in 12:vector:40 or 12:scalar:9", word)
		}
		reports = append(reports, r)
	}
	return reports, nil
}
