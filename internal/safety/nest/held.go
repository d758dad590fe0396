package nest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Hold works out a data region round the code's loop, given its callees as they are once their kernels map their own data.
func (c *Code) Hold(edited map[ast.Symbol]*ast.Function) (*Data, error) {
	for _, callee := range c.outlined.Code.Callees(c.Statements...) {
		if callee.Def.Any(func(n *ast.Node) bool {
			return n.Kind == ast.Omp && (n.Directive.Offloads() || n.Directive.MovesData())
		}) {
			return nil, fmt.Errorf("%s already uses a device", callee.Name)
		}
	}
	n, err := c.admit(c.Loops, edited)
	if err != nil {
		return nil, err
	}
	found, err := n.analysis.Held()
	if err != nil {
		return nil, err
	} else if len(found.Sections) == 0 {
		return nil, errors.New("there is nothing for a data region to hold")
	}
	data := &Data{Sections: found.Sections, WhenRunning: found.WhenRunning, MayTrap: found.MayTrap}
	data.Conditions = slices.Concat(n.resolve(n.analysis.Granted.With(found.Conditions...).With(n.analysis.Steady()...)), n.doubts)
	return data, n.checkStrictly(data.Conditions)
}

// AtLeast is the condition that the permit's loops make about some iterations or more. It is nil if they plainly do.
func (p *Permit) AtLeast(iterations float64) *Condition {
	c := &Condition{Kind: deps.Numeric, Text: "the loop is long enough to gain, since its size is a guess"}
	switch test, holds := p.Nest.analysis.AtLeast(p.Loop, iterations); {
	case test != nil:
		c.State, c.Tests = Guarded, []*ast.Node{test}
	case holds:
		return nil
	default:
		c.Text, c.Remedy = "the loop is known to be long enough to gain", `give its trips with "// loopcast: trips N", or pass --profile`
	}
	return c
}
