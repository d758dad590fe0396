package program

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Pointer names an address by where some code gets it.
type Pointer struct {
	// Var holds it or, if Object is set, is at it. If it is nil, memory held it.
	Var    *ast.Var
	Object bool
	// Row is set if the address is an element of the array of pointers that Var gives.
	Row bool
	// Member is the member of a record that held it, if one did.
	Member *ast.Field
}

func (s *search) ofPointer(p Pointer) []origin {
	if p.Var == nil {
		return unknownOrigin
	}
	name := ast.NewName(p.Var)
	var origins []origin
	if p.Object {
		origins = s.holding(name)
	} else {
		origins = s.of(name)
	}
	if p.Row {
		return rowsOf(origins)
	}
	return origins
}

// Apart reports whether two pointers of one function point into different objects, whoever calls it.
func (p *Program) Apart(x, y Pointer) bool {
	s := p.pointers().newSearch()
	return s.allDistinct(s.ofPointer(x), s.ofPointer(y)) && !s.spent()
}

// OwnRows reports whether each element of an array of pointers was allocated for that element alone.
func (p *Program) OwnRows(row Pointer) bool {
	s := p.pointers().newSearch()
	return s.allOwnRows(s.ofPointer(row)) && !s.spent()
}

// Restricted reports whether a restrict qualifier promises that what is changed through one pointer is not used through the other.
func (p *Program) Restricted(x, y Pointer) bool {
	s := p.pointers().newSearch()
	return (s.promises(x, y) || s.promises(y, x)) && !s.spent()
}

// promises reports whether x is restrict, and y cannot be based on it.
func (s *search) promises(x, y Pointer) bool {
	others := s.ofPointer(y)
	fromMemory := slices.ContainsFunc(others, func(o origin) bool { return o.kind == foreign || o.row })
	promised, otherPromised := s.restrictBase(x), s.restrictBase(y)
	if x.Member != nil && x.Member.Type.Restrict {
		return !fromMemory || otherPromised != nil || y.Member != nil && y.Member.Type.Restrict && y.Member.Name != x.Member.Name
	}
	if promised == nil || otherPromised == promised {
		return false
	}
	based := origin{kind: restricted, variable: promised}
	if otherPromised != nil && !slices.Contains(others, based) {
		return true
	}
	return !slices.Contains(others, based) && !(fromMemory && (s.isEscaped(based) || !s.tracked(promised)))
}

// restrictBase finds the restrict variable that a pointer is, or is always computed from.
func (s *search) restrictBase(p Pointer) *ast.Var {
	for v := p.Var; v != nil && !p.Row && !p.Object && v.Type.Kind == ast.Pointer && !v.InMemory() && !s.spent(); s.steps++ {
		if v.Type.Restrict {
			return v
		}
		values := s.assigned[v]
		if len(values) != 1 || v.Storage != ast.Local || !s.tracked(v) || values[0].Any(loadsPointer) {
			return nil
		}
		v = values[0].Base()
	}
	return nil
}

func loadsPointer(n *ast.Node) bool {
	return n.Type.Kind == ast.Pointer && (n.Kind == ast.Index || n.Kind == ast.Deref || n.Kind == ast.Member)
}

func (s *search) allDistinct(xs, ys []origin) bool {
	for _, x := range xs {
		for _, y := range ys {
			s.steps++
			if s.spent() || !s.distinct(x, y) {
				return false
			}
		}
	}
	return true
}

func (s *search) distinct(x, y origin) bool {
	if y.kind == parameter || y.kind == foreign && x.kind != parameter {
		x, y = y, x
	}
	madeSinceEntry := (y.kind == declared || y.kind == allocated) && !y.lasting && !y.row
	switch {
	case x.kind == restricted || y.kind == restricted:
		return true
	case x.kind == parameter && madeSinceEntry && !x.row:
		return true
	case x.kind == parameter:
		return s.distinctAtEveryCall(x, y)
	case x.kind == foreign:
		return y.kind != foreign && !y.row && !s.isEscaped(y)
	case x.row && !s.ownsRows(x) || y.row && !s.ownsRows(y):
		return s.distinct(s.orForeign(x), s.orForeign(y))
	case x.row != y.row:
		return true
	}
	return x.object() != y.object() || x.via != nil && y.via != nil && x.via != y.via
}

func (s *search) orForeign(o origin) origin {
	if o.row {
		return origin{kind: foreign}
	}
	return o
}

func (s *search) distinctAtEveryCall(x, y origin) bool {
	fn := s.owner[x.variable]
	if fn == nil || !s.AllCallsKnown(fn) || len(s.CallsOf(fn)) == 0 {
		return false
	}
	if y.kind != parameter {
		// Seen from the caller, it is no longer known to be newer than the caller's own parameters.
		y.lasting, y.via = true, nil
	}
	for _, call := range s.CallsOf(fn) {
		others := []origin{y}
		if y.kind == parameter {
			others = s.passed(y, call.Node)
		}
		if !s.allDistinct(s.passed(x, call.Node), others) {
			return false
		}
	}
	return true
}

func (s *search) isEscaped(o origin) bool {
	if v := o.variable; v != nil && (v.Lasting() || s.HiddenNames[v.Name] || v.Suspect) {
		return true
	}
	return s.lostTrack || s.escaped[o.object()]
}

func (s *search) ownsRows(o origin) bool { return !s.isEscaped(o) && !s.mixed[o.object()] }

func (s *search) allOwnRows(rows []origin) bool {
	for _, o := range rows {
		s.steps++
		switch fn := s.owner[o.variable]; {
		case s.spent() || o.kind == foreign:
			return false
		case o.kind != parameter:
			if !s.ownsRows(o) {
				return false
			}
		case fn == nil || !s.AllCallsKnown(fn) || len(s.CallsOf(fn)) == 0:
			return false
		default:
			if slices.ContainsFunc(s.CallsOf(fn), func(call Call) bool { return !s.allOwnRows(s.passed(o, call.Node)) }) {
				return false
			}
		}
	}
	return true
}
