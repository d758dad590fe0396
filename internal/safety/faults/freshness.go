package faults

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// twins follows an array that is on the host and on the device at once, through a function's text.
type twins struct {
	*checker
	root *flow.Value
	// holder put it on the device, where references directives now hold it.
	holder     *flow.Construct
	references int
	// newer is a store that the other copy lacks. unset is set while nothing has filled the device's.
	newer *flow.Access
	unset bool
	// dropped let go of the device's copy while it was the newer.
	dropped *flow.Construct
	item    *ast.Node
}

// event is the start or end of a directive, an access or a call.
type event struct {
	order  int
	c      *flow.Construct
	ends   bool
	access *flow.Access
	call   *flow.Call
}

// checkFreshness looks for a read of the older of an array's two copies.
func (k *checker) checkFreshness() {
	var roots []*flow.Value
	var events []event
	for _, c := range k.Constructs {
		for _, m := range c.Maps {
			if c.Directive.Has("data") && m.Start != nil && m.Start.Root().Varies == 0 && !slices.Contains(roots, m.Start.Root()) {
				roots = append(roots, m.Start.Root())
			}
		}
		if d := c.Directive; d.Has("target") && (!understood(d) || d.Clause("if") != nil || d.Clause("device") != nil) {
			return // it may run elsewhere
		}
		events = append(events, event{order: 2 * c.Order, c: c}, event{order: 2*c.EndOrder + 1, c: c, ends: true})
	}
	if len(roots) == 0 || k.around.SharesAddresses {
		return
	}
	for _, access := range k.Accesses {
		events = append(events, event{order: 2 * access.Order, access: access})
	}
	for _, call := range k.Calls {
		events = append(events, event{order: 2 * call.Order, call: call})
	}
	// Of two directives that end together, the inner one does first.
	slices.Reverse(events)
	slices.SortStableFunc(events, func(a, b event) int { return a.order - b.order })
	for _, root := range roots {
		(&twins{checker: k, root: root}).follow(events)
	}
}

func (t *twins) follow(events []event) {
	for _, e := range events {
		switch {
		case e.access != nil && e.access.Address.Root() == t.root:
			if t.use(e.access) {
				return
			}
		case e.access != nil && e.access.Store && t.MayOverlap(e.access.Address, t.root):
			t.newer, t.unset = nil, false
		case e.call != nil && e.call.Hazard != "" && (e.call.Library == nil || slices.Contains(e.call.Args, t.root)):
			t.newer, t.unset = nil, false // it may copy either way
		case e.c != nil:
			for _, m := range e.c.Maps {
				if m.Start != nil && t.MayOverlap(m.Start, t.root) {
					t.pass(e.c, e.ends, m)
				}
			}
		}
	}
	if t.newer != nil && t.dropped != nil && t.outlasts(t.newer) && !t.readOnDevice(t.newer) {
		t.report(Map, t.dropped, t.newer.Point, t.copyingBack(), "%s is written on the device on line %d, but this directive drops it without copying it back",
			deps.Describe(t.newer), t.newer.Line())
	}
}

func (t *twins) readOnDevice(store *flow.Access) bool {
	return slices.ContainsFunc(t.Accesses, func(load *flow.Access) bool {
		again := commonLoop(load.Loop, store.Loop).Depth > 0 && !openmp.OnDevice(commonLoop(load.Loop, store.Loop).Point)
		return !load.Store && load.Address.Root() == t.root && (load.Order > store.Order || again && load.Address != store.Address)
	})
}

func (t *twins) copyingBack() mend { return moving(t.item, "map", "from", nil) }

// pass takes one item of a directive, at its start or end.
func (t *twins) pass(c *flow.Construct, ends bool, m flow.Mapping) {
	d := c.Directive
	in, out := m.Direction == "to" || m.Direction == "tofrom", m.Direction == "from" || m.Direction == "tofrom"
	switch {
	case m.Start.Root() != t.root || d.Has("update") || m.Always:
		if in || out {
			t.newer, t.unset = nil, false
		}
		if m.Start.Root() != t.root || d.Has("update") {
			return
		}
	case d.Standalone() && t.holder != nil && (c.Loop != t.holder.Loop || c.Guard != t.holder.Guard):
		t.newer, t.unset, t.references = nil, false, 0 // it is not known how often it runs
		return
	}
	switch {
	case !ends && !d.Has("exit"):
		if t.references == 0 {
			t.holder, t.newer, t.dropped = c, nil, nil
			t.unset = d.Has("enter") && !in && t.root.Op == flow.Object && (t.root.Var == nil || !t.root.Var.Lasting())
		}
		t.references++
	case ends && !d.Has("enter") && t.references > 0:
		t.references--
		if m.Direction == "delete" {
			t.references = 0
		}
		if t.references > 0 {
			return
		}
		t.dropped, t.item, t.unset = c, m.Node, false
		if out || !d.Has("exit") || t.newer != nil && !openmp.OnDevice(t.newer.Point) {
			t.newer, t.dropped = nil, nil
		}
	}
}

// use takes an access, and reports whether it has shown a fault.
func (t *twins) use(access *flow.Access) bool {
	onDevice := openmp.OnDevice(access.Point)
	if access.Store {
		t.newer, t.unset = nil, t.unset && !onDevice
		if t.references > 0 && t.certain(access) {
			t.newer = access
		}
		return false
	}
	if t.holder == nil || !t.certain(access) || !t.observed()[access.Value] {
		return false
	}
	name, line := deps.Describe(access), access.Line()
	switch stale := t.newer != nil && openmp.OnDevice(t.newer.Point) != onDevice && t.Meet(t.newer, access, nil, nil); {
	case onDevice && t.unset:
		t.report(Map, t.holder, access.Point, nil, "%s is read on the device on line %d, but nothing has copied or set it there", name, line)
	case !stale:
		return false
	case onDevice:
		t.report(Map, t.holder, access.Point, nil, "the device reads its old copy of %s on line %d, after the host wrote it on line %d: add a target update to(...)",
			name, line, t.newer.Line())
	case t.dropped != nil:
		t.report(Map, t.dropped, t.newer.Point, t.copyingBack(), "the host reads %s on line %d, but this directive drops what the device wrote on line %d",
			name, line, t.newer.Line())
	default:
		t.report(
			Map,
			t.holder,
			t.newer.Point,
			nil,
			"the host reads its old copy of %s on line %d, after the device wrote it on line %d: add a target update from(...)",
			name,
			line,
			t.newer.Line(),
		)
	}
	return true
}

// certain reports whether an access is made whenever the data is put on the device.
func (t *twins) certain(access *flow.Access) bool {
	for point := access.Point; ; point = point.Loop.Point {
		if point.Loop.Encloses(t.holder.Loop) {
			return point.Loop == t.holder.Loop && flow.Implies(t.holder.Guard, point.Guard)
		} else if !point.Guard.Is(1) {
			return false
		}
	}
}
