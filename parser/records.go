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
		if c.file.CPlusPlus && c.lookup(name.pieces[0].word) == (entity{}) {
			c.bind(name.pieces[0].word, entity{typ: t})
		}
	}
	if body != nil {
		*t.Layout = c.layout(body, s.kind == "union_specifier")
		t.Layout.Inexact = t.Layout.Inexact || c.inFragment || c.mayBePacked(s) || c.builds.varies(body.first(), body.last())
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

func (c *converter) mayBePacked(record *syntax) bool {
	text := c.tokens[record.first():min(int(record.last())+2, len(c.tokens))]
	return slices.ContainsFunc(text, func(t cpp.Token) bool { return wordClasses[t.Text] == ignoredCall }) || c.packs()
}

func (c *converter) layout(body *syntax, union bool) ast.Layout {
	layout := ast.Layout{Complete: true, Align: 1}
	var bitsAt int64 = -1
	place := func(name string, t *ast.Type, bitField bool) {
		if t.Innermost().Kind == ast.Record && !t.Innermost().Layout.Complete {
			t = ast.UnknownType
		}
		size, known := t.Size()
		inner := t.Innermost()
		layout.Inexact = layout.Inexact || bitField || !known || inner.Variance != ast.Invariant ||
			inner.Kind == ast.Record && inner.Layout.Inexact
		offset := (layout.Size + t.Align() - 1) / t.Align() * t.Align()
		switch {
		case union:
			offset = 0
		case bitField && bitsAt >= 0:
			// Neighbouring bit-fields are one memory location.
			offset = bitsAt
		}
		bitsAt = -1
		if bitField {
			bitsAt = offset
		}
		layout.Size, layout.Align = max(layout.Size, offset+size), max(layout.Align, t.Align())
		if name != "" {
			layout.Fields = append(layout.Fields, &ast.Field{Name: name, Type: t, Offset: offset, Overlaid: union || bitField})
		} else if t.Kind == ast.Record {
			for _, inner := range t.Layout.Fields {
				layout.Fields = append(layout.Fields, &ast.Field{Name: inner.Name, Type: inner.Type, Offset: offset + inner.Offset, Overlaid: union || inner.Overlaid})
			}
		}
	}
	for _, member := range body.kids {
		spec := c.specifiers(member)
		base := spec.typ
		if member.child("declarator") == nil {
			place("", base, false)
		}
		for i, kid := range member.kids {
			if kid.field == "declarator" {
				d := c.declarator(kid, base, false)
				d.typ = doubted(d.typ, c.doubtAbout(d.name, spec.first, member.last()))
				place(d.name, d.typ, i+1 < len(member.kids) && member.kids[i+1].kind == "bitfield_clause")
			}
		}
	}
	layout.Size = (layout.Size + layout.Align - 1) / layout.Align * layout.Align
	return layout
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
