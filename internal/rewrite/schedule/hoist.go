package schedule

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/safety/deps"
)

func repeatsCalls(l *flow.Loop) bool {
	return len(l.Children) == 0 && len(deps.InvariantCalls(l.Node)) > 0
}

// Hoistable reports whether an innermost loop repeats a maths call with the same operands.
func (r *Region) Hoistable() bool { return slices.ContainsFunc(r.ownLoops(), repeatsCalls) }

// hoistCalls makes such calls once, before their loop.
func hoistCalls(s Schedule) (Schedule, error) {
	var why reasons
	for _, l := range s.loops() {
		if !repeatsCalls(l) {
			continue
		}
		if hoisted, err := s.hoistFrom(l); err != nil {
			why.add(err)
		} else {
			s.replacements = append(s.replacements, hoisted)
		}
	}
	if len(s.replacements) == 0 {
		return s, why.or("no innermost loop repeats a maths call with the same operands")
	}
	return s, nil
}

func (s Schedule) hoistFrom(l *flow.Loop) (replacement, error) {
	under, err := s.place(l)
	if err != nil {
		return replacement{}, err
	}
	permit, err := s.code.Hoist(l, under)
	if err != nil {
		return replacement{}, err
	}
	code, err := restructure.Hoisted(s.region.Function, l.Node, deps.InvariantCalls(l.Node))
	return replacement{node: l.Node, under: under.Node, code: code, conditions: permit.Conditions}, err
}
