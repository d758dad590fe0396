package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Held works out a data region round the program's loop, for kernels in its callees that map their own data.
// Those then find it present. Their tests are made here too, since a kernel that fell back on the host would see stale data.
func (a *Analysis) Held() (*Data, error) {
	s, data := a.newSpeller(a.Tops()), &Data{}
	s.requireAllRun(s.loops)
	var uses []*use
	for _, c := range a.Constructs {
		if !c.Directive.Offloads() && !c.Directive.MovesData() {
			continue
		}
		if err := s.requireOnDevice(c); err != nil {
			return nil, err
		}
		apart, err := a.mappedApart(c)
		if err != nil {
			return nil, err
		}
		data.Conditions = data.Conditions.With(apart...)
		for _, m := range c.Maps {
			if uses, err = a.addMapping(uses, c, m); err != nil {
				return nil, err
			}
		}
	}
	var roots []DeviceRoot
	for _, u := range uses {
		section, conditions := s.sectionOf(u)
		data.Conditions, roots = data.Conditions.With(conditions...), append(roots, DeviceRoot{u.root, u.written()})
		if section.Item == nil || followsRecordPointer(section.Item) {
			return nil, fmt.Errorf("no map clause before line %d can name all of %s that the kernels use", s.loops[0].Line(), u.root.Label())
		}
		data.Sections = append(data.Sections, section)
	}
	why, apart := a.HostUses(slices.DeleteFunc(slices.Clone(a.Loops), staysOnHost), roots)
	if why != "" {
		return nil, fmt.Errorf("the data cannot stay on the device: %s", why)
	}
	s.writeGuard(data)
	data.Conditions = data.Conditions.With(apart...).With(s.separation(data.Sections)...)
	return data, nil
}

func staysOnHost(l *flow.Loop) bool {
	return !slices.ContainsFunc(l.Directives(), func(c *flow.Construct) bool { return c.Directive.Offloads() })
}

// requireOnDevice asks, before the loop, for what a directive's if clause tests.
func (s *speller) requireOnDevice(c *flow.Construct) error {
	test := c.Clauses["if"]
	if test == nil || test.Is(1) {
		return nil
	}
	for _, part := range flow.Conjuncts(test) {
		if part.Op != flow.Less && part.Op != flow.LessEq || part.Args[0].Type.Class != flow.Integer || part.VariesIn(s.loops[0]) {
			return fmt.Errorf("the test that keeps %s on the device cannot be made before line %d", c.Function.Name, s.loops[0].Line())
		}
		s.require(s.of(part.Args[1], 0).Minus(s.of(part.Args[0], 0)).Shift(-ast.Truth(part.Op == flow.Less)))
	}
	return nil
}

// mappedApart gives what it takes for a directive's sections to be of different arrays.
func (a *Analysis) mappedApart(c *flow.Construct) (conditions Conditions, err error) {
	for i, m := range c.Maps {
		for _, other := range c.Maps[:i] {
			if m.Start == nil || other.Start == nil {
				continue
			}
			r := a.relate(m.Start, other.Start, nil)
			if r.kind != apart {
				return nil, fmt.Errorf("%s may be given %s twice (line %d)", c.Function.Name, m.Start.Label(), c.Line())
			}
			conditions = conditions.With(r.conditions...)
		}
	}
	return conditions, nil
}

// addMapping counts a section as a read or write of all its bytes, as it is for the host.
func (a *Analysis) addMapping(uses []*use, c *flow.Construct, m flow.Mapping) ([]*use, error) {
	if m.Node.Kind == ast.Name && !m.Node.Var.InMemory() && m.Node.Type.Kind != ast.Pointer {
		return uses, nil // a scalar goes back and forth with each kernel
	}
	top := a.Tops()[0]
	if m.Start == nil || m.Bytes == nil {
		return nil, fmt.Errorf("the size of what %s maps is not known (line %d)", c.Function.Name, c.Line())
	}
	root := m.Start.Root()
	if fresh(root, top) {
		return uses, nil
	}
	origins := []*flow.Value{root}
	if isChoice(root) {
		origins = root.Origins()
	}
	moves := func(origin *flow.Value) bool {
		return origin.VariesIn(top) || fresh(origin, top) || origin.Op == flow.Load
	}
	if slices.ContainsFunc(origins, moves) || !startsAtOrigins(root, map[*flow.Value]bool{}) {
		return nil, fmt.Errorf("%s is not a plain pointer or array before line %d", root.Label(), top.Line())
	}
	for _, origin := range origins {
		at := slices.IndexFunc(uses, func(u *use) bool { return u.root == origin })
		if at < 0 {
			at, uses = len(uses), append(uses, &use{root: origin})
		}
		u := uses[at]
		u.swapped = u.swapped || origin != root
		if m.Direction != "from" {
			u.accesses = append(u.accesses, &flow.Access{Point: c.Point, Address: m.Start, Bytes: m.Bytes, Value: m.Bytes})
		}
		if m.Direction != "to" {
			u.accesses = append(u.accesses, &flow.Access{Point: c.Point, Address: m.Start, Bytes: m.Bytes, Value: m.Bytes, Store: true})
		}
	}
	return uses, nil
}
