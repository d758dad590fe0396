package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// rowGap is the bytes that malloc leaves between rows.
const rowGap = 16

// addRows provides an array of row pointers, whose rows lie in one block.
func (h *harness) addRows(v *ast.Var, slot string) error {
	note, element := h.fn.Note(v), v.Type.Elem.Elem
	fields, ok := fieldsOf(element, 0, 1)
	if !ok || note == nil || note.Contents != "rows" {
		return fmt.Errorf("%s holds pointers: if they are to rows of numbers, describe it, as in \"// loopcast: array %[1]s[n] rows(m)\"", v.Name)
	}
	size, _ := element.Size()
	fmt.Fprintf(&h.setArrays, "    { long loopcast_rows = %s, loopcast_stride = (%s) + %d;\n      char *loopcast_block, **loopcast_table;\n",
		ast.Format(note.Length), ast.Format(note.Args[0]), rowGap/size)
	h.provide(provided{name: v.Name, size: size, fields: fields, read: true, length: "loopcast_rows * loopcast_stride"}, "loopcast_block = ")
	fmt.Fprintf(&h.setArrays, "      %s = loopcast_table = (char **)__builtin_malloc(loopcast_rows * sizeof(char *) + 1);\n", slot)
	fmt.Fprintf(&h.setArrays, "      for (long r = 0; r < loopcast_rows; r++) loopcast_table[r] = loopcast_block + r * loopcast_stride * %d; }\n", size)
	return nil
}

func holdsPointers(t *ast.Type) bool {
	return t.Kind == ast.Record && t.Layout.Complete && slices.ContainsFunc(t.Layout.Fields, func(f *ast.Field) bool {
		return f.Type.Kind == ast.Pointer || f.Type.Kind == ast.Record && f.Type.Layout.Container
	})
}

// record is the bytes of one structure that the driver fills in.
type record struct {
	*harness
	storage string
	// numbers lists its scalars as the driver's fields, and sizes holds the statements that set them.
	numbers []string
	sizes   strings.Builder
}

// addRecord provides one structure. Its numbers are sizes, named as in "g->n", and each of its pointers and vectors gets an array.
func (h *harness) addRecord(v *ast.Var, slot string) error {
	layout, r := v.Type.Elem.Layout, &record{harness: h, storage: slot + "_record"}
	several := func(a *flow.Access) bool { return a.Address.Root().Var == v && a.Address.Varies != 0 }
	if slices.ContainsFunc(h.fn.Program().Accesses, several) {
		return fmt.Errorf("%s holds pointers, and is used as an array", v.Name)
	} else if layout.Inexact && h.fn.File.CPlusPlus {
		return fmt.Errorf("%s is of a class whose layout only a compiler knows", v.Name)
	}
	fmt.Fprintf(&h.statics, "static char %s[%d] __attribute__((aligned(64)));\n", r.storage, layout.Size)
	var err error
	if layout.Container {
		err = r.addVector(v.Name, layout, 0, h.fn.Note(v))
	} else {
		err = r.addMembers(v.Name+map[bool]string{false: "->", true: "."}[v.Type.Reference], layout)
	}
	h.setArrays.WriteString(r.sizes.String())
	// The kernel may leave results in it.
	h.provide(provided{name: v.Name, size: layout.Size, fields: r.numbers, read: true, length: "1", contents: "kept", global: r.storage}, slot+" = ")
	return err
}

// set ends a block with the statement that copies loopcast_member into the record.
func (r *record) set(offset int64) string {
	return fmt.Sprintf("__builtin_memcpy(%s + %d, &loopcast_member, sizeof loopcast_member); }\n", r.storage, offset)
}

func (r *record) addMembers(prefix string, layout *ast.Layout) (err error) {
	for _, field := range layout.Fields {
		name := prefix + field.Name
		switch {
		case err != nil || !definitions(r.fn).Any(func(n *ast.Node) bool { return n.Field == field }):
		case isScalar(field.Type) && !field.Overlaid:
			fmt.Fprintf(&r.sizes, "    { %s loopcast_member = %s; %s", field.Type, r.addScalar(&ast.Var{Name: name, Type: field.Type}), r.set(field.Offset))
			own, _ := fieldsOf(field.Type, field.Offset, 1)
			r.numbers = append(r.numbers, own...)
		case field.Type.Kind == ast.Pointer && !field.Overlaid && field.Getter == "":
			err = r.addBlock(provided{name: name}, field.Type.Elem, field.Offset)
		case field.Type.Kind == ast.Record && field.Type.Layout.Container:
			err = r.addVector(name, field.Type.Layout, field.Offset, nil)
		default:
			err = cannotMakeUp(name)
		}
	}
	return err
}

func cannotMakeUp(name string) error {
	return fmt.Errorf("%s holds pointers, or values of a type that cannot be made up", name)
}

func (r *record) addBlock(p provided, element *ast.Type, offset int64) error {
	fields, ok := fieldsOf(element.Innermost(), 0, 1)
	if !ok {
		return cannotMakeUp(p.name)
	}
	p.size, _ = element.Innermost().Size()
	p.fields, p.read = fields, true
	r.setArrays.WriteString("    { void *loopcast_member;\n")
	r.provide(p, "loopcast_member = ")
	r.setArrays.WriteString("      " + r.set(offset))
	return nil
}

// addVector puts a vector on the driver's memory. In libstdc++ and libc++ alike, it is the pointers to its start, its end, and the end of its room.
func (r *record) addVector(name string, layout *ast.Layout, offset int64, note *ast.ArrayNote) error {
	block, p := layout.Fields[0], provided{name: name}
	resized := slices.ContainsFunc(r.fn.Program().Accesses, func(a *flow.Access) bool {
		return a.Store && a.Address.Op == flow.Member && slices.Contains(layout.Fields, a.Address.Field) && a.Address.Root().Op == flow.Input
	})
	if block.Getter != "data()" || resized {
		return fmt.Errorf("%s is a container that is resized, or that is no vector of numbers", name)
	}
	p.describe(note)
	if slices.ContainsFunc(r.fn.Program().Values(), func(v *flow.Value) bool { return v.Name == name+".size" }) {
		p.length = "(long)" + r.addScalar(&ast.Var{Name: name + ".size", Type: ast.SizeType})
	}
	if err := r.addBlock(p, block.Type.Elem, offset); err != nil {
		return err
	}
	size, _ := block.Type.Elem.Size()
	for _, end := range [...]int64{offset + 8, offset + 16} {
		fmt.Fprintf(&r.setArrays, "    { char *loopcast_member = *(char **)(%s + %d) + %s * %d; %s", r.storage, offset, cmp.Or(p.length, "0"), size, r.set(end))
	}
	return nil
}
