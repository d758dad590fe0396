package predict

import (
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/faults"
)

// Fault is a provable error in an existing directive.
type Fault struct {
	// Kind is "race", "map" or "clause".
	Kind     string `json:"kind"`
	File     string `json:"file"`
	Function string `json:"function"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
	// Fix rewrites the directive, where the cure is certain. It changes what the code computes, so no patch of advice has it.
	Fix *Edit `json:"fix,omitempty"`
}

func faultsOf(fn *unit.Function, found []faults.Fault) (list []Fault) {
	for _, f := range found {
		fault := Fault{Kind: f.Kind, File: fn.Def.Span.File(), Function: fn.Name, Line: f.Line, Message: f.Message}
		if f.Fix != nil {
			fault.Fix = &Edit{fault.File, int(f.Fix.Span.Start), int(f.Fix.Span.End), f.Fix.Text}
		}
		list = append(list, fault)
	}
	return list
}
