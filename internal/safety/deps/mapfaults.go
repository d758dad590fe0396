package deps

import (
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// mapFaults checks the map clauses that cover an offloaded loop against what it touches.
func (a *Analysis) mapFaults(l *flow.Loop) (faults []Fault) {
	if !slices.ContainsFunc(l.Directives(), func(c *flow.Construct) bool { return c.Directive.Offloads() }) || a.Irregular != "" {
		return nil
	}
	s := &speller{ranger: a.newRanger([]*flow.Loop{l}), loops: []*flow.Loop{l}, scope: l.Before}
	checked := map[*flow.Value]bool{}
	for _, access := range l.Accesses {
		root := access.Address.Root()
		if checked[root] {
			continue
		}
		checked[root] = true
		// The outermost clause is the one that copies.
		var owner *flow.Construct
		var mapping flow.Mapping
		for c := l.Construct; c != nil; c = c.Construct {
			if i := slices.IndexFunc(c.Maps, func(m flow.Mapping) bool { return m.Start != nil && m.Start.Root() == root }); i >= 0 {
				owner, mapping = c, c.Maps[i]
			}
		}
		if owner != nil && !owner.Directive.Partial {
			if message := s.wrongMap(root, owner, mapping); message != "" {
				faults = append(faults, Fault{Directive: owner.Directive, Message: message})
			}
		}
	}
	return faults
}

func (s *speller) wrongMap(root *flow.Value, owner *flow.Construct, m flow.Mapping) string {
	l, item := s.loops[0], ast.Format(m.Node)
	uses := slices.DeleteFunc(slices.Clone(l.Accesses), func(access *flow.Access) bool {
		return access.Address.Root() != root || s.guardedByData(access) || !s.unconditional(access)
	})
	if m.Bytes != nil {
		start := s.offset(m.Start, 0)
		end := start.Plus(s.of(m.Bytes, 0))
		for _, access := range uses {
			if !decidable(access.Address, l) || !decidable(access.Guard, l) {
				continue
			}
			low, high, reached, _ := s.bounds(s.offset(access.Address, 0), s.reaching(access))
			if reached && (s.proves(start, low.Shift(1)) || s.proves(high, end)) {
				return fmt.Sprintf("the section %s does not cover %s on line %d", item, describe(access), access.Line())
			}
		}
		if extent, known := s.Extent(root); known && (root.Op == flow.Object || extent.Stated) && s.proves(end, s.of(extent.Bytes, 0).Shift(1)) {
			return fmt.Sprintf("the section %s runs past the end of %s", item, root.Label())
		}
	}
	// Other directives may move the data, here or in a caller; then the direction proves nothing.
	if slices.ContainsFunc(s.Constructs, func(c *flow.Construct) bool { return c.Directive.Standalone() && c.Directive.Has("target") }) {
		return ""
	}
	inside := func(access *flow.Access) bool {
		return access.Construct.Within(func(d *ast.Directive) bool { return d == owner.Directive }) != nil
	}
	for _, access := range uses {
		writtenEarlier := slices.ContainsFunc(s.Accesses, func(store *flow.Access) bool {
			return store.Store && inside(store) && (store.Order < access.Order || store.Address != access.Address) && s.relate(store.Address, root, nil).kind != apart
		})
		switch {
		case !access.Store && !writtenEarlier && access.Loop.Path()[0] == l && (m.Direction == "from" || m.Direction == "alloc"):
			return fmt.Sprintf("%s is read on line %d, but map(%s: %s) does not copy it to the device", describe(access), access.Line(), m.Direction, item)
		case access.Store && (m.Direction == "to" || m.Direction == "alloc") && s.lost(access, inside):
			return fmt.Sprintf("%s is written on line %d, but map(%s: %s) does not copy it back", describe(access), access.Line(), m.Direction, item)
		}
	}
	if m.Direction == "from" && m.Bytes != nil && owner.Directive.Offloads() {
		return s.partlyWritten(root, m)
	}
	return ""
}

// lost reports whether a store is plainly meant for the host: the host reads it later, or nothing on the device does.
func (s *speller) lost(store *flow.Access, onDevice func(*flow.Access) bool) bool {
	usedOnDevice := false
	for _, load := range s.Accesses {
		if load.Store || s.relate(load.Address, store.Address, nil).kind == apart {
			continue
		}
		if !onDevice(load) && load.Order > store.Order && load.Construct.Within((*ast.Directive).Offloads) == nil {
			return true
		}
		usedOnDevice = usedOnDevice || onDevice(load) && (load.Order > store.Order || load.Address != store.Address || store.Loop.Path()[0] != s.loops[0])
	}
	return !usedOnDevice
}

// partlyWritten reports a from section whose ends the loop never writes, so that garbage is copied back.
func (s *speller) partlyWritten(root *flow.Value, m flow.Mapping) string {
	var lows, highs []poly.Poly
	for _, access := range s.loops[0].Accesses {
		if access.Store && access.Address.Root() == root {
			low, high, reached, _ := s.bounds(s.offset(access.Address, 0), s.reaching(access))
			if !reached {
				return ""
			}
			lows, highs = append(lows, low), append(highs, high.Plus(s.of(access.Bytes, 0)))
		}
	}
	start := s.offset(m.Start, 0)
	if len(lows) > 0 && (s.proves(s.extreme(flow.Min, lows), start.Shift(1)) || s.proves(start.Plus(s.of(m.Bytes, 0)), s.extreme(flow.Max, highs).Shift(1))) {
		return fmt.Sprintf("map(from: %s) copies back elements that the loop never writes: use tofrom or a shorter section", ast.Format(m.Node))
	}
	return ""
}
