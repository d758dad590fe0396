package execution

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// object is a variable or a block. Only the scalars that were touched are held.
type object struct {
	first cell // at offset 0
	cells map[int64]*cell
	// bytes is 0 if the size is not known.
	bytes int64
	// guessed is set if the size rests on one that nothing gave.
	guessed bool
	fills   []fill
	spreads []*spread
	// text is a string literal's, and function the one that a function pointer leads to.
	text     string
	function *ast.Function
	// fresh is how many such blocks the run makes, until something writes all over this one.
	fresh float64
	// toucher is the function that first wrote all over it.
	toucher *record
	born    int32
	under   content
}

// cell is a scalar, with the times that it was last written, read and logged.
type cell struct {
	value
	written, read, logged int32
	// updated is set if the last assignment added to what was there.
	updated bool
}

// content is what memory holds where no single store was seen.
type content uint8

const (
	// data could be anything.
	data content = iota
	zeros
	// input came from outside, so an integer at a fixed place in it is an unknown size.
	input
	literal
)

// fill is a range that a library call wrote.
type fill struct {
	from, to int64
	with     content
	written  int32
}

// spread sums up the stores that a sampled loop made all over an object, to one member of its elements.
type spread struct {
	member      string
	real        bool
	by          *ast.Node
	first, last sample
	total       float64
	count       int
	// ordered is set while values rise with their offsets, as the starts of rows do.
	ordered bool
	written int32
}

type sample struct {
	offset int64
	value
}

func (m *machine) newObject(bytes int64, under content) *object {
	m.clock++
	return &object{bytes: bytes, under: under, born: m.clock, first: cell{logged: m.clock}}
}

func (o *object) find(offset int64) *cell {
	if offset == 0 {
		return &o.first
	}
	return o.cells[offset]
}

func (o *object) cellAt(offset int64) *cell {
	c := o.find(offset)
	if c == nil {
		if o.cells == nil {
			o.cells = map[int64]*cell{}
		}
		c = &cell{logged: o.born}
		o.cells[offset] = c
	}
	return c
}

// place is an address, with the text that names it.
type place struct {
	value
	typ  *ast.Type
	node *ast.Node
}

// member names the field that a place is, or is an element of.
func (p place) member() string {
	n := p.node
	for n.Kind == ast.Index && n.Kids[0].Type.Kind == ast.Array {
		n = n.Kids[0]
	}
	if n.Kind == ast.Member {
		return n.Field.Name
	}
	return ""
}

func (o *object) spreadAt(p place) *spread {
	if len(o.spreads) == 0 {
		return nil
	}
	member := p.member()
	for _, s := range o.spreads {
		if s.member == member && s.real == (p.typ.Kind == ast.Float) {
			return s
		}
	}
	return nil
}

// load reads whichever was written last: the cell, a spread or a fill.
func (m *machine) load(p place) value {
	o := p.object
	if o == nil {
		return nothingKnown
	}
	under, since := o.under, int32(0)
	for _, f := range o.fills {
		if f.from <= p.bits && p.bits < f.to {
			under, since = f.with, f.written
		}
	}
	c, s := o.find(p.bits), o.spreadAt(p)
	if p.trust == unknown {
		c = &o.first // any element is as good as another
	}
	switch {
	case c != nil && c.written > since && (s == nil || c.written >= s.written):
		c.read = m.clock
		return m.elementOf(p, c.value)
	case s != nil && s.written > since:
		return s.at(p)
	case under == zeros:
		return m.elementOf(p, convert(integer(0), p.typ))
	case under == literal && p.bits >= 0 && p.bits < int64(len(o.text)):
		return m.elementOf(p, integer(int64(o.text[p.bits])))
	case under == literal:
		return m.elementOf(p, integer(0))
	case under == input:
		return m.readInput(p)
	}
	return nothingKnown
}

// elementOf makes what is read no surer than its address.
func (m *machine) elementOf(p place, v value) value { return v.atMost(min(p.trust, typical)) }

func (s *spread) at(p place) value {
	v := s.last.value.atMost(typical)
	switch span := s.last.offset - s.first.offset; {
	case v.object != nil || v.trust == unknown:
		return v
	case s.ordered && span != 0 && p.trust < unknown:
		slope := (s.last.number() - s.first.number()) / float64(span)
		return v.withNumber(s.first.number() + slope*float64(p.bits-s.first.offset))
	}
	return v.withNumber(s.total / float64(s.count))
}

// store writes a scalar. by is the assignment, or nil.
func (m *machine) store(p place, v value, by *ast.Node) {
	o := p.object
	if o == nil {
		return
	}
	m.clock++
	if p.trust > exact && (o.bytes == 0 || o.bytes > p.typ.Bytes) {
		m.spreadOver(p, v, by)
	}
	if p.trust < unknown {
		c := o.cellAt(p.bits)
		m.set(c, v)
		c.updated = updates(by)
	}
}

// updates reports whether an assignment, which may be nil, computes its target from itself.
func updates(by *ast.Node) bool {
	if by == nil || by.Kind != ast.Assign || by.Op != "" {
		return by != nil
	}
	target, source := by.Kids[0], by.Kids[1]
	return source.Kind == ast.Binary && slices.ContainsFunc(source.Kids, func(n *ast.Node) bool {
		return n.Kind == target.Kind && n.Var == target.Var && n.Field == target.Field && n.Base() == target.Base()
	})
}

func (m *machine) spreadOver(p place, v value, by *ast.Node) {
	o := p.object
	m.touch(o)
	if updates(by) {
		v = nothingKnown // most of the updates were never run
	}
	s := o.spreadAt(p)
	if s == nil {
		s = &spread{}
		o.spreads = append(o.spreads, s)
	}
	now := sample{p.bits, v}
	if s.by != by || s.count == 0 {
		*s = spread{member: p.member(), real: p.typ.Kind == ast.Float, by: by, first: now, last: now, ordered: true}
	}
	s.ordered = s.ordered && p.bits >= s.last.offset && v.number() >= s.last.number() && v.trust < typical
	s.last, s.written = sample{p.bits, v.restingOn(s.last.value)}, m.clock
	s.total += v.number()
	s.count++
}

const maxFills = 8

// fill overwrites some bytes.
func (m *machine) fill(to, bytes value, with content) {
	o := to.object
	if o == nil {
		return
	}
	m.clock++
	f := fill{to.bits, to.bits + bytes.bits, with, m.clock}
	switch {
	case to.trust > exact:
		m.touch(o)
		if with != zeros {
			o.under = data
		}
	case bytes.trust == unknown:
		f.to = math.MaxInt64
	case 2*bytes.bits >= o.bytes:
		m.touch(o)
	}
	o.fills = slices.DeleteFunc(o.fills, func(old fill) bool { return f.from <= old.from && old.to <= f.to })
	o.fills = append(o.fills[max(len(o.fills)+1-maxFills, 0):], f)
}

// Arrays of up to this many elements are copied one by one.
const maxCopied = 64

// copyValue copies a value of any type from one address to another.
func (m *machine) copyValue(to, from place, by *ast.Node) {
	m.steps++
	switch t := to.typ; {
	case t.Kind == ast.Record:
		for _, field := range t.Layout.Fields {
			m.copyValue(m.memberOf(to.value, field), m.memberOf(from.value, field), by)
		}
	case t.Kind == ast.Array:
		m.copyBytes(to.value, from.value, m.sizeOf(t), t.Elem)
	default:
		m.store(to, m.load(from), by)
	}
}

func (m *machine) memberOf(record value, field *ast.Field) place {
	if m.members[field] == nil {
		m.members[field] = &ast.Node{Kind: ast.Member, Field: field}
	}
	return place{record.plus(field.Offset), field.Type, m.members[field]}
}

// copyBytes copies an array of some type of element.
func (m *machine) copyBytes(to, from, bytes value, element *ast.Type) {
	size := max(m.sizeOf(element).bits, 1)
	if text, known := m.text(from); size == 1 && known && int64(len(text)) < bytes.bits && text != "" {
		m.putText(to, text)
		return
	}
	if bytes.trust < typical && bytes.bits/size <= maxCopied && element.Kind != ast.Void {
		for at := int64(0); at < bytes.bits; at += size {
			m.copyValue(place{to.plus(at), element, ast.Nothing}, place{from.plus(at), element, ast.Nothing}, nil)
		}
		return
	}
	m.fill(to, bytes, data)
	if to.object == nil || from.object == nil || to.object == from.object {
		return
	}
	m.clock++
	to.object.spreads = nil
	for _, s := range from.object.spreads {
		copied := *s
		copied.written = m.clock
		to.object.spreads = append(to.object.spreads, &copied)
	}
}

// sizeOf evaluates the lengths in a type.
func (m *machine) sizeOf(t *ast.Type) value {
	switch {
	case t.Kind == ast.Record:
		return integer(cmp.Or(t.Layout.Size, 8))
	case t.Kind != ast.Array:
		return integer(t.Bytes)
	case t.Len == nil:
		return nothingKnown
	}
	return arithmetic("*", m.evaluate(t.Len), m.sizeOf(t.Elem), ast.LongType)
}

const maxText = 1024

// text reads a string, if all of it is known.
func (m *machine) text(at value) (string, bool) {
	var text []byte
	for at.object != nil && len(text) < maxText {
		c := m.load(place{at.plus(int64(len(text))), ast.CharType, ast.Nothing})
		if c.trust >= typical || c.guesses != 0 {
			break
		} else if c.bits == 0 {
			return string(text), true
		}
		text = append(text, byte(c.bits))
	}
	return "", false
}

func (m *machine) putText(at value, text string) {
	for i, c := range []byte(text + "\x00") {
		m.store(place{at.plus(int64(i)), ast.CharType, ast.Nothing}, integer(int64(c)), nil)
	}
}

func (m *machine) newText(text string) value {
	o := m.newObject(int64(len(text))+1, literal)
	o.text = text
	return value{object: o}
}
