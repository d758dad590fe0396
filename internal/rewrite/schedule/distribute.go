package schedule

import (
	"errors"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/rewrite/restructure"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Distributable reports whether a loop has statements with independent iterations beside others.
func (r *Region) Distributable() bool {
	return !r.HasDirectives() && slices.ContainsFunc(r.ownLoops(), func(l *flow.Loop) bool { return len(r.Cuts(l)) > 0 })
}

// distribute gives such statements loops of their own, in the outermost loops that have any.
func distribute(s Schedule) (Schedule, error) {
	if s.region.HasDirectives() {
		return s, errors.New("the region has directives")
	}
	var why reasons
	var taken []*flow.Loop
	pieces := map[*ast.Node]*ast.Node{}
	for _, l := range s.loops() {
		if slices.ContainsFunc(taken, func(outer *flow.Loop) bool { return outer.Encloses(l) }) {
			continue
		}
		cuts := s.code.Estimate().Cuts(s.code.Estimated(l))
		if len(cuts) == 0 {
			continue
		}
		split, err := s.split(l, cuts)
		if err != nil {
			why.add(err)
			continue
		}
		taken, pieces[l.Node], s.replacements = append(taken, l), split.node, append(s.replacements, split)
	}
	if len(taken) == 0 {
		return s, why.or("no loop has statements with independent iterations that can be parted from the rest")
	}
	s.code = s.code.Distributed(ast.Rewrite(s.code.Statements, func(old, n *ast.Node) *ast.Node {
		if pieces[old] != nil {
			return pieces[old]
		}
		return n
	}))
	return s, nil
}

func (s Schedule) split(l *flow.Loop, cuts []int) (replacement, error) {
	if err := s.copyable(l); err != nil {
		return replacement{}, err
	}
	permit, err := s.code.Distribute(l, cuts)
	if err != nil {
		return replacement{}, err
	}
	code, err := restructure.Distributed(s.region.Function, l.Node, cuts)
	if err != nil {
		return replacement{}, err
	}
	loops := &ast.Node{Kind: ast.Block, Type: ast.VoidType, Span: l.Node.Span, Kids: code.Statements}
	return replacement{node: loops, under: loops, code: code, conditions: permit.Conditions}, nil
}
