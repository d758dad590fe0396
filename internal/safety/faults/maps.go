package faults

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/safety/openmp"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// mapped is one array of an offloaded loop, with the clause that maps it.
type mapped struct {
	*checker
	openmp.Presence
	loop      *flow.Loop
	footprint deps.Footprint
	root      *flow.Value
	// certain holds the accesses that are sure to be made.
	certain []*flow.Access
}

// checkMaps checks the map clauses that cover the loops of a target region against what they touch.
func (k *checker) checkMaps(target *flow.Construct) {
	for _, l := range target.Loop.Children {
		if l.Construct.Within((*ast.Directive).Offloads) == target {
			k.checkMapsOf(l, target)
		}
	}
}

func (k *checker) checkMapsOf(l *flow.Loop, target *flow.Construct) {
	footprint := k.Footprint(l)
	checked := map[*flow.Value]bool{}
	for _, access := range l.Accesses {
		root := access.Address.Root()
		m := mapped{checker: k, Presence: openmp.PresenceOf(root, l.Construct), loop: l, footprint: footprint, root: root}
		if checked[root] || m.Owner == nil || !understood(m.Owner.Directive) || m.Mapping.Start.Root() != root {
			continue
		}
		checked[root] = true
		m.certain = slices.DeleteFunc(slices.Clone(l.Accesses), func(other *flow.Access) bool {
			return other.Address.Root() != root || !footprint.Certain(other) || len(guardsWithin(l.Point, target)) > 0
		})
		if message := m.wrongSection(); message != "" {
			k.report(Map, m.Owner, flow.Point{Loop: l}, nil, "%s", message)
		} else if message := m.wrongDirection(); message != "" && !m.mayBePresent() {
			k.report(Map, m.Owner, flow.Point{Loop: l}, moving(m.Mapping.Node, "map", "tofrom", nil), "%s", message)
		}
	}
}

func (m mapped) item() string { return ast.Format(m.Mapping.Node) }

// mayBePresent reports whether other directives may move the data, so that the clause's direction proves nothing.
func (m mapped) mayBePresent() bool {
	// With alloc, a function says that its caller has put the data there.
	fromCaller := m.Mapping.Direction == "alloc" && m.root.Op != flow.Object && !m.Code.AllCallsKnown(m.Function)
	return m.around.DataOnDevice || fromCaller || openmp.CopiesByHand(m.Program)
}

func (m mapped) wrongSection() string {
	ofRoot := func(other flow.Mapping) bool {
		return other.Node != m.Mapping.Node && other.Start != nil && other.Start.Root() == m.root
	}
	if m.Mapping.Bytes == nil || m.Mapping.Node.Kind == ast.Member || slices.ContainsFunc(m.Owner.Maps, ofRoot) {
		return ""
	}
	for _, access := range m.certain {
		// A short section finds the whole of an array that is on the device already.
		if !m.around.DataOnDevice && !m.Mapping.Bytes.Is(0) && m.footprint.Leaves(access, m.Mapping) {
			return fmt.Sprintf("the section %s does not cover %s on line %d", m.item(), deps.Describe(access), access.Line())
		}
	}
	if m.footprint.Overruns(m.Mapping) {
		return fmt.Sprintf("the section %s runs past the end of %s", m.item(), m.root.Label())
	}
	return ""
}

// inRegion reports whether an access is made while the clause holds the data on the device.
func (m mapped) inRegion(access *flow.Access) bool {
	return access.Construct.Within(func(d *ast.Directive) bool { return d == m.Owner.Directive }) != nil
}

func (m mapped) wrongDirection() string {
	clause := fmt.Sprintf("map(%s: %s)", m.Mapping.Direction, m.item())
	for _, access := range m.certain {
		switch {
		case !access.Store && !m.CopiedIn && access.Loop.Path()[0] == m.loop && !m.writtenEarlier(access):
			return fmt.Sprintf("%s is read on line %d, but %s does not copy it to the device", deps.Describe(access), access.Line(), clause)
		case access.Store && !m.CopiedOut && m.lost(access):
			return fmt.Sprintf("%s is written on line %d, but %s does not copy it back", deps.Describe(access), access.Line(), clause)
		}
	}
	if m.CopiedOut && !m.CopiedIn && m.Mapping.Bytes != nil && m.loop.Node == soleLoopOf(m.Owner) && m.footprint.LeavesUnwritten(m.Mapping) {
		return clause + " copies back elements that the loop never writes: use tofrom or a shorter section"
	}
	return ""
}

func (m mapped) writtenEarlier(load *flow.Access) bool {
	return slices.ContainsFunc(m.Accesses, func(store *flow.Access) bool {
		mayPrecede := store.Order < load.Order || store.Address != load.Address
		return store.Store && m.inRegion(store) && mayPrecede && !m.Apart(store.Address, m.root)
	})
}

// lost reports whether a store is plainly meant for the host: the host reads it later, or nothing on the device does.
func (m mapped) lost(store *flow.Access) bool {
	usedOnDevice := false
	for _, load := range m.Accesses {
		if load.Store || m.Apart(load.Address, store.Address) {
			continue
		}
		if !m.inRegion(load) && load.Order > store.Order && !openmp.OnDevice(load.Point) {
			return m.observed()[load.Value]
		}
		mayFollow := load.Order > store.Order || load.Address != store.Address || store.Loop.Path()[0] != m.loop
		usedOnDevice = usedOnDevice || m.inRegion(load) && mayFollow
	}
	return !usedOnDevice
}

// soleLoopOf is the statement that a target directive governs, less any braces and other directives.
func soleLoopOf(c *flow.Construct) *ast.Node {
	n := c.Node
	for c.Directive.Offloads() && n.Kind == ast.Omp {
		n = n.Body().Sole()
	}
	return n
}
