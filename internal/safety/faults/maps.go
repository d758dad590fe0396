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
	*deps.Analysis
	openmp.Presence
	loop      *flow.Loop
	footprint deps.Footprint
	root      *flow.Value
	// certain holds the accesses that are sure to be made.
	certain []*flow.Access
}

// wrongMaps checks the map clauses that cover an offloaded loop against what it touches.
func wrongMaps(a *deps.Analysis, around openmp.Surroundings, l *flow.Loop) (faults []Fault) {
	if !slices.ContainsFunc(l.Directives(), func(c *flow.Construct) bool { return c.Directive.Offloads() }) {
		return nil
	}
	footprint := a.Footprint(l)
	checked := map[*flow.Value]bool{}
	for _, access := range l.Accesses {
		root := access.Address.Root()
		m := mapped{Analysis: a, Presence: openmp.PresenceOf(root, l.Construct), loop: l, footprint: footprint, root: root}
		if checked[root] || m.Owner == nil || m.Owner.Directive.Partial || m.Mapping.Start.Root() != root {
			continue
		}
		checked[root] = true
		m.certain = slices.DeleteFunc(slices.Clone(l.Accesses), func(other *flow.Access) bool {
			return other.Address.Root() != root || !footprint.Certain(other)
		})
		message := m.wrongSection(around)
		if message == "" && !m.mayBePresent(around) {
			message = m.wrongDirection()
		}
		if message != "" {
			faults = append(faults, Fault{Directive: m.Owner.Directive, Message: message})
		}
	}
	return faults
}

func (m mapped) item() string { return ast.Format(m.Mapping.Node) }

// mayBePresent reports whether other directives may move the data, so that the clause's direction proves nothing.
func (m mapped) mayBePresent(around openmp.Surroundings) bool {
	// With alloc, a function says that its caller has put the data there.
	fromCaller := m.Mapping.Direction == "alloc" && m.root.Op != flow.Object && !m.Code.AllCallsKnown(m.Function)
	return around.DataOnDevice || fromCaller || openmp.CopiesByHand(m.Program)
}

func (m mapped) wrongSection(around openmp.Surroundings) string {
	if m.Mapping.Bytes == nil {
		return ""
	}
	for _, access := range m.certain {
		// A short section finds the whole of an array that is on the device already.
		if !around.DataOnDevice && !m.Mapping.Bytes.Is(0) && m.footprint.Leaves(access, m.Mapping) {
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
	if m.CopiedOut && !m.CopiedIn && m.Mapping.Bytes != nil && m.Owner.Directive.Offloads() && m.footprint.LeavesUnwritten(m.Mapping) {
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
			return true
		}
		mayFollow := load.Order > store.Order || load.Address != store.Address || store.Loop.Path()[0] != m.loop
		usedOnDevice = usedOnDevice || m.inRegion(load) && mayFollow
	}
	return !usedOnDevice
}
