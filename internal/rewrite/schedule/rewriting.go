package schedule

import (
	"errors"

	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/nest"
)

// rewriting is a whole region written anew, which every recipe that has that step can share. A run of loops is fused, and a single nest sunk.
type rewriting struct {
	text       *restructure.Code
	code       *nest.Code
	conditions []nest.Condition
	err        error
}

func (s Schedule) rewrite(write func(*rewriting) error) (Schedule, error) {
	for _, l := range s.loops() {
		if err := s.untouchable(l); err != nil {
			return s, err
		}
	}
	r := s.region
	if r.rewritten == nil {
		r.rewritten = &rewriting{}
		// The text is admitted as it stands too, since not all of it is in the new tree.
		if _, r.rewritten.err = s.code.Admit(s.code.Loops...); r.rewritten.err == nil {
			r.rewritten.err = write(r.rewritten)
		}
	}
	s.code, s.rewriting = r.rewritten.code, r.rewritten
	return s, r.rewritten.err
}

// Sinkable reports whether only declarations keep some of the region's loops from being collapsed.
func (r *Region) Sinkable() bool {
	return len(r.Statements) == 1 && r.Statements[0] == r.Loops[0].Node && !r.HasDirectives() && restructure.DeclaresBetween(r.Statements[0])
}

// sink moves those declarations inside the loops. They only do arithmetic, so it takes no permit.
func sink(s Schedule) (Schedule, error) {
	if !s.region.Sinkable() {
		return s, errors.New("no declarations stand between the nest's loops")
	}
	return s.rewrite(func(w *rewriting) (err error) {
		if w.text, err = restructure.Perfected(s.region.Function, s.region.Statements[0]); err == nil {
			w.code = s.code.Rewritten(w.text.Statements)
		}
		return err
	})
}
