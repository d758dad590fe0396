package measure

import (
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
	fmt.Fprintf(&h.setArrays, "      %s = loopcast_table = __builtin_malloc(loopcast_rows * sizeof(char *) + 1);\n", slot)
	fmt.Fprintf(&h.setArrays, "      for (long r = 0; r < loopcast_rows; r++) loopcast_table[r] = loopcast_block + r * loopcast_stride * %d; }\n", size)
	return nil
}

func holdsPointers(t *ast.Type) bool {
	return t.Kind == ast.Record && t.Layout.Complete && slices.ContainsFunc(t.Layout.Fields, func(f *ast.Field) bool { return f.Type.Kind == ast.Pointer })
}

// addRecord provides one structure. Its numbers are sizes, named as in "g->n", and each of its pointers gets an array.
func (h *harness) addRecord(v *ast.Var, slot string) error {
	layout, record := v.Type.Elem.Layout, slot+"_record"
	several := func(a *flow.Access) bool { return a.Address.Root().Var == v && a.Address.Varies != 0 }
	if slices.ContainsFunc(h.fn.Program().Accesses, several) {
		return fmt.Errorf("%s holds pointers, and is used as an array", v.Name)
	}
	fmt.Fprintf(&h.statics, "static char %s[%d] __attribute__((aligned(64)));\n", record, layout.Size)
	var numbers []string
	var members strings.Builder
	for _, field := range layout.Fields {
		name := v.Name + "->" + field.Name
		set := fmt.Sprintf("__builtin_memcpy(%s + %d, &loopcast_member, sizeof loopcast_member); }\n", record, field.Offset)
		switch {
		case !definitions(h.fn).Any(func(n *ast.Node) bool { return n.Field == field }):
		case isScalar(field.Type) && !field.Overlaid:
			fmt.Fprintf(&members, "    { %s loopcast_member = %s; %s", field.Type, h.addScalar(&ast.Var{Name: name, Type: field.Type}), set)
			own, _ := fieldsOf(field.Type, field.Offset, 1)
			numbers = append(numbers, own...)
		case field.Type.Kind == ast.Pointer && !field.Overlaid:
			element := field.Type.Elem.Innermost()
			fields, ok := fieldsOf(element, 0, 1)
			if size, _ := element.Size(); ok {
				h.setArrays.WriteString("    { void *loopcast_member;\n")
				h.provide(provided{name: name, size: size, fields: fields, read: true}, "loopcast_member = ")
				h.setArrays.WriteString("      " + set)
				break
			}
			fallthrough
		default:
			return fmt.Errorf("%s holds pointers, or values of a type that cannot be made up", name)
		}
	}
	h.setArrays.WriteString(members.String())
	// The kernel may leave results in it.
	h.provide(provided{name: v.Name, size: layout.Size, fields: numbers, read: true, length: "1", contents: "kept", global: record}, slot+" = ")
	return nil
}
