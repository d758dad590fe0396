package predict

import (
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/diagnosis"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Diagnosis is one thing that holds back a hot loop of a region, as it is written, on the baseline.
type Diagnosis struct {
	// Kind is "stride", "scalar" or "blas", or for what directives cost, "contention", "overhead" or "idle".
	Kind    string `json:"kind"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Seconds, for "blas", is what a tuned library would take, going by the device's peak rates.
	Seconds float64 `json:"seconds,omitempty"`
	// Cure names the option that does most about it, if any does.
	Cure string `json:"cure,omitempty"`
}

// diagnose needs the options in their order.
func (s *search) diagnose() {
	written := s.unchanged()
	var findings []diagnosis.Finding
	onGPU := slices.IndexFunc(s.chosen, func(p placed) bool { return p.recipe == recipe{} && isGPU(p.machine) })
	switch {
	case s.out.Ignored || s.out.offloaded && onGPU < 0:
		return
	case s.out.offloaded:
		written = s.chosen[onGPU]
	default:
		findings = diagnosis.Of(s.site, written.priced)
	}
	if s.fn.Unit.Toolchain.NoOpenMP && s.site.HasDirectives() {
		const message = "the build lacks -fopenmp, so this loop's directives do nothing; these times are with that flag"
		s.out.Diagnoses = append(s.out.Diagnoses, Diagnosis{Kind: diagnosis.Idle, Line: s.site.Line(), Message: message})
	}
	for _, found := range diagnosis.OfDirectives(written.priced) {
		s.out.Diagnoses = append(s.out.Diagnoses, Diagnosis{found.Kind, found.Line, found.Message, 0, s.mendFor(found, written)})
	}
	for _, found := range findings {
		s.out.Diagnoses = append(s.out.Diagnoses, Diagnosis{found.Kind, found.Line, found.Message, found.Seconds, s.cureFor(found)})
	}
}

// mendFor names the best option, on the same device, that is rid of what a directive costs.
func (s *search) mendFor(found diagnosis.Finding, written placed) string {
	for _, p := range s.chosen {
		remains := func(other diagnosis.Finding) bool { return other.Message == found.Message }
		if p.machine == written.machine && p.Seconds*longerGain < written.Seconds && !slices.ContainsFunc(diagnosis.OfDirectives(p.priced), remains) {
			return p.recipe.String()
		}
	}
	return ""
}

// cureFor prefers an option that can be written, and then one that owes nothing to threads.
func (s *search) cureFor(found diagnosis.Finding) string {
	var cures []placed
	for _, p := range s.chosen {
		reorders := p.recipe.Interchange || p.recipe.Block != schedule.Block{}
		treats := found.Kind == diagnosis.Stride && reorders ||
			found.Kind == diagnosis.Scalar && (reorders || p.recipe.Simd || p.recipe.Hoist || p.recipe.Distribute)
		if treats && p.machine == s.baseline && p.Seconds*longerGain < s.unchanged().Seconds && !diagnosis.Remains(found, p.priced) {
			cures = append(cures, p)
		}
	}
	if len(cures) == 0 {
		return ""
	}
	drawbacks := func(p placed) int {
		return int(2*ast.Truth(len(p.Needs) > 0) + ast.Truth(p.recipe.Base == schedule.CPU))
	}
	return slices.MinFunc(cures, func(a, b placed) int { return drawbacks(a) - drawbacks(b) }).recipe.String()
}
