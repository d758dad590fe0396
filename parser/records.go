package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

func (c *converter) record(s *syntax) *ast.Type {
	body := s.child("body")
	t := &ast.Type{Kind: ast.Record, Layout: &ast.Layout{}}
	if name := s.child("name"); name != nil {
		tag := "struct " + name.pieces[0].word
		if known := c.lookup(tag).typ; known != nil && (body == nil || !known.Layout.Complete) {
			t = known
		}
		if tag == "struct option" && body == nil && !t.Layout.Complete && c.usesLongOptions() {
			*t.Layout = longOption
		}
		c.bind(tag, entity{typ: t})
	}
	if body != nil {
		*t.Layout = c.layout(body, s.kind == "union_specifier")
		t.Layout.Inexact = t.Layout.Inexact || c.inFragment || c.mayBePacked(s.first(), s.last()) || c.builds.varies(body.first(), body.last())
	}
	return t
}

// longOption is the struct option of getopt.h.
var longOption = ast.Layout{Size: 32, Align: 8, Complete: true, Inexact: true, Fields: []*ast.Field{
	{Name: "name", Type: ast.PointerTo(ast.CharType)},
	{Name: "has_arg", Type: ast.IntType, Offset: 8},
	{Name: "flag", Type: ast.PointerTo(ast.IntType), Offset: 16},
	{Name: "val", Type: ast.IntType, Offset: 24},
}}

func (c *converter) usesLongOptions() bool {
	return slices.ContainsFunc(c.tokens, func(t cpp.Token) bool { return strings.HasPrefix(t.Text, "getopt_long") })
}

func (c *converter) mayBePacked(first, last int32) bool {
	text := c.tokens[first:min(int(last)+2, len(c.tokens))]
	return slices.ContainsFunc(text, func(t cpp.Token) bool { return wordClasses[t.Text] == ignoredCall }) || c.packs()
}

// placer lays out a record's members in turn.
type placer struct {
	ast.Layout
	union bool
	// bitsAt is the offset of the last member if that is a bit-field, or else -1.
	bitsAt int64
}

func newPlacer(union bool) *placer {
	return &placer{Layout: ast.Layout{Complete: true, Align: 1}, union: union, bitsAt: -1}
}

// place adds a member, or the members of a record that has no name.
func (p *placer) place(name string, t *ast.Type, bitField bool) {
	if t.Innermost().Kind == ast.Record && !t.Innermost().Layout.Complete {
		t = ast.UnknownType
	}
	size, known := t.Size()
	inner := t.Innermost()
	p.Inexact = p.Inexact || bitField || !known || inner.Variance != ast.Invariant || inner.Kind == ast.Record && inner.Layout.Inexact
	offset := (p.Size + t.Align() - 1) / t.Align() * t.Align()
	switch {
	case p.union:
		offset = 0
	case bitField && p.bitsAt >= 0:
		// Neighbouring bit-fields are one memory location.
		offset = p.bitsAt
	}
	p.bitsAt = -1
	if bitField {
		p.bitsAt = offset
	}
	p.Size, p.Align = max(p.Size, offset+size), max(p.Align, t.Align())
	if name != "" {
		p.Fields = append(p.Fields, &ast.Field{Name: name, Type: t, Offset: offset, Overlaid: p.union || bitField})
	} else if t.Kind == ast.Record {
		for _, inner := range t.Layout.Fields {
			p.Fields = append(p.Fields, &ast.Field{Name: inner.Name, Type: inner.Type, Offset: offset + inner.Offset, Overlaid: p.union || inner.Overlaid})
		}
	}
}

func (p *placer) finish() ast.Layout {
	p.Size = (p.Size + p.Align - 1) / p.Align * p.Align
	return p.Layout
}

func (c *converter) layout(body *syntax, union bool) ast.Layout {
	p := newPlacer(union)
	for _, member := range body.kids {
		spec := c.specifiers(member)
		base := spec.typ
		if member.child("declarator") == nil {
			p.place("", base, false)
		}
		for i, kid := range member.kids {
			if kid.field == "declarator" {
				d := c.declarator(kid, base, false)
				d.typ = doubted(d.typ, c.doubtAbout(d.name, spec.first, member.last()))
				p.place(d.name, d.typ, i+1 < len(member.kids) && member.kids[i+1].kind == "bitfield_clause")
			}
		}
	}
	return p.finish()
}

func (c *converter) enumeration(s *syntax) *ast.Type {
	t, tag := &ast.Type{Kind: ast.Int, Bytes: 4, Enum: true}, ""
	if name := s.child("name"); name != nil {
		tag = "enum " + name.pieces[0].word
	}
	body := s.child("body")
	if body == nil {
		return cmp.Or(c.lookup(tag).typ, t)
	}
	varies := !c.inFragment && c.builds.varies(body.first(), body.last())
	next, known := int64(0), true
	for _, enumerator := range body.kids {
		name := enumerator.pieces[0].word
		if value := enumerator.child("value"); value != nil {
			given := c.expression(value)
			next, known = ast.Constant(given)
			varies = varies || given.Any(func(n *ast.Node) bool { return n.Varying != nil || n.Kind == ast.SizeOf })
		}
		if !known {
			continue
		}
		constant := &ast.Node{Kind: ast.IntLit, Type: ast.IntType, Int: next, Symbol: name}
		if rival, _ := c.builds.rivalOf(name, enumerator.first()); varies || rival != nil {
			constant.Varying = &ast.Varying{Macro: name, Text: name}
		}
		constant.Unsettled = next != int64(int32(next))
		t.Negative = t.Negative || next < 0
		c.bind(name, entity{constant: constant})
		if len(c.scopes) == 1 {
			c.source.DefinedAt[name] = int(s.last())
		} else {
			c.source.Unstable[name] = true
		}
		next++
	}
	if tag != "" {
		c.bind(tag, entity{typ: t})
	}
	return t
}

// field finds a member. Those of a type that no header defines are made up as they are met.
func (c *converter) field(record *ast.Type, name string) *ast.Field {
	if record.Kind == ast.Record {
		for _, field := range record.Layout.Fields {
			if field.Name == name {
				return field
			}
		}
	}
	return &ast.Field{Name: name, Type: ast.UnknownType, Guessed: true, Overlaid: true}
}
