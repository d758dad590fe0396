package alias

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Set is a set of places. It is never changed in place.
type Set []Place

// fewPlaces is as many as are quicker to search than to index.
const fewPlaces = 24

// Gatherer builds a set from many others, in time linear in their sizes. The zero value is empty.
type Gatherer struct {
	Set Set
	has map[Place]bool
}

// Add adds the places that the set lacks.
func (g *Gatherer) Add(places ...Place) {
	for _, p := range places {
		if g.has == nil && len(g.Set) > fewPlaces && len(places) > 1 || g.has == nil && len(g.Set) > 8*fewPlaces {
			g.index()
		}
		if g.has[p] || g.has == nil && slices.Contains(g.Set, p) {
			continue
		}
		g.Set = append(g.Set, p)
		if g.has != nil {
			g.has[p] = true
		}
	}
}

func (g *Gatherer) index() {
	g.has = make(map[Place]bool, 2*len(g.Set))
	for _, p := range g.Set {
		g.has[p] = true
	}
}

// Union adds the places of t to s.
func (s Set) Union(t Set) Set {
	switch {
	case len(s) == 0:
		return t
	case len(t) == 0 || len(t) <= len(s) && &s[0] == &t[0]:
		return s
	case len(t) <= fewPlaces:
		s = slices.Clip(s)
		for _, p := range t {
			if !slices.Contains(s, p) {
				s = append(s, p)
			}
		}
		return s
	}
	g := Gatherer{Set: slices.Clip(s)}
	g.Add(t...)
	return g.Set
}

// Overlaps reports whether two sets may share a byte.
func (s Set) Overlaps(t Set) bool {
	if min(len(s), len(t)) > fewPlaces {
		return IndexOf(t).Overlaps(s)
	}
	return slices.ContainsFunc(s, func(p Place) bool { return slices.ContainsFunc(t, p.Overlaps) })
}

// Index is a set that many others are tested against.
type Index map[*Object][]Place

// IndexOf indexes a set.
func IndexOf(s Set) Index {
	index := make(Index, len(s))
	for _, p := range s {
		index[p.Object] = append(index[p.Object], p)
	}
	return index
}

// Overlaps reports whether a set may share a byte with the indexed one.
func (index Index) Overlaps(s Set) bool {
	return slices.ContainsFunc(s, func(p Place) bool { return slices.ContainsFunc(index[p.Object], p.Overlaps) })
}

// Member narrows a set of records to one of their members.
func (s Set) Member(field *ast.Field) Set {
	name := field.Name
	if field.Overlaid && !field.Guessed || field.Type.Innermost().Kind == ast.Record {
		name = ""
	}
	switch t := field.Type.Innermost(); {
	case field.Owns:
		name = ownedBlock
	case t.Kind == ast.Record && t.Layout.Container && !field.Base:
		return s.withMember(name, field.Name)
	}
	return s.withMember(name, "")
}

// ownedBlock stands for the name of a member that owns a block.
const ownedBlock = "its block"

func (s Set) withMember(name, container string) Set {
	var members Gatherer
	for _, p := range s {
		members.Add(Place{p.Object, name, cmp.Or(container, p.Container)})
	}
	return members.Set
}
