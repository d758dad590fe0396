package measure

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// variant is a function in a driver.
type variant struct {
	function                     string
	threaded, offloads, resident bool
}

// harness writes the C that feeds one function's variants.
type harness struct {
	fn *unit.Function
	// driver, unless it is nil, is the user's function that builds some of the inputs.
	driver *unit.Function
	// scalars holds the parameters and globals whose values the driver is given, in order.
	scalars []*ast.Var
	// read marks the arrays that the function loads from.
	read map[*ast.Var]bool
	// The driver's text: its arguments' variables, and the statements that set globals, sizes and arrays.
	statics, setGlobals, setSizes, setArrays strings.Builder
	args                                     []string
}

func newHarness(fn *unit.Function) (*harness, error) {
	switch {
	case fn.Template || len(fn.Params) > 0 && fn.Params[0].Name == "this" || strings.HasSuffix(fn.Name, "lambda"):
		return nil, errors.New("a driver cannot call a method, a template or a lambda: time a plain function that calls it")
	case fn.Def.Span.Source != fn.Unit.Source:
		return nil, errors.New("it is in a header")
	}
	driver, err := ownDriver(fn)
	if err != nil {
		return nil, err
	}
	h := &harness{fn: fn, driver: driver, read: map[*ast.Var]bool{}}
	for _, access := range fn.Program().Accesses {
		for _, origin := range access.Address.Origins() {
			h.read[origin.Var] = h.read[origin.Var] || !access.Store
		}
	}
	if v := undescribedIndex(fn); v != nil && driver == nil {
		return nil, fmt.Errorf("%s holds subscripts or bounds: describe it, as in \"// loopcast: array %[1]s[n] index(m)\"", v.Name)
	}
	for i, param := range fn.Params {
		if err := h.addParameter(param, fmt.Sprint("loopcast_arg", i)); err != nil {
			return nil, err
		}
	}
	for _, global := range globalsOf(fn) {
		if err := h.addGlobal(global); err != nil {
			return nil, err
		}
	}
	if driver != nil {
		return h, h.callDriver()
	}
	return h, nil
}

// undescribedIndex finds an input array whose values, as they are, decide addresses or trips.
func undescribedIndex(fn *unit.Function) (found *ast.Var) {
	program, seen, stored := fn.Program(), map[*flow.Value]bool{}, map[*ast.Var]bool{}
	for _, access := range program.Accesses {
		stored[access.Address.Root().Var] = stored[access.Address.Root().Var] || access.Store
	}
	var visit func(v *flow.Value)
	visit = func(v *flow.Value) {
		if v == nil || seen[v] {
			return
		}
		seen[v] = true
		switch v.Op {
		case flow.Load:
			root := v.Args[0].Root()
			array := root.Var
			if owner := root.Owner(); owner != nil && owner.Args[0].Var != nil {
				array = owner.Args[0].Var
			} else if root.Op == flow.Load && v.Type.Class == flow.Integer && v.Type.Bytes > 1 {
				found = cmp.Or(found, &ast.Var{Name: root.Label()})
			} else if v.Varies == 0 && array != nil && array.Type.Indexable() && (holdsPointers(array.Type.Elem) || array.Type.Reference) {
				return // a size
			}
			if array != nil && array.Storage != ast.Local && array.Init == nil && !stored[array] && v.Type.Class == flow.Integer && v.Type.Bytes > 1 &&
				(fn.Note(array) == nil || fn.Note(array).Contents == "") {
				found = cmp.Or(found, array)
			}
		case flow.Phi:
			visit(v.Args[0])
		case flow.Offset, flow.Member, flow.Convert, flow.Add, flow.Sub, flow.Mul, flow.Named, flow.Unsure:
			for _, arg := range v.Args {
				visit(arg)
			}
		}
	}
	for _, access := range program.Accesses {
		visit(access.Address)
	}
	for _, l := range program.Loops {
		for _, limit := range l.Limits {
			visit(limit.Gap)
		}
	}
	return found
}

func definitions(fn *unit.Function) *ast.Node {
	all := &ast.Node{Kids: []*ast.Node{fn.Def}}
	for _, callee := range fn.Unit.Code().Callees(fn.Def) {
		all.Kids = append(all.Kids, callee.Def)
	}
	return all
}

func globalsOf(fn *unit.Function) (globals []*ast.Var) {
	for n := range definitions(fn).All() {
		if v := n.Var; v != nil && v.FileScope && v.Storage == ast.Global && !v.Type.Innermost().Const && !slices.Contains(globals, v) {
			globals = append(globals, v)
		}
	}
	return globals
}

func isScalar(t *ast.Type) bool { return t.Integer() || t.Kind == ast.Float }

// addScalar returns the expression for a scalar's value.
func (h *harness) addScalar(v *ast.Var) string {
	h.scalars = append(h.scalars, v)
	return fmt.Sprintf("loopcast_sizes[%d]", len(h.scalars)-1)
}

func (h *harness) addParameter(v *ast.Var, slot string) error {
	if v.Type.Reference && v.Type.Elem.Const && isScalar(v.Type.Elem) {
		v = &ast.Var{Name: v.Name, Type: v.Type.Elem}
	}
	switch {
	case isScalar(v.Type):
		fmt.Fprintf(&h.statics, "static %s %s;\n", v.Type, slot)
		// A local of the same name lets the arrays' descriptions use it.
		fmt.Fprintf(&h.setSizes, "    %s %s = %s = %s;\n", v.Type, cmp.Or(v.Name, slot+"_unnamed"), slot, h.addScalar(v))
	case v.Type.Indexable() && !h.fn.Def.Body().Mentions(v) && !v.Type.Reference && !h.isBuilt(v):
		slot = "0"
	case v.Type.Indexable():
		fmt.Fprintf(&h.statics, "static void *%s;\n", slot)
		if err := h.addPointer(v, slot); err != nil {
			return err
		}
		slot = fmt.Sprintf(map[bool]string{false: "loopcast_typed(%s)", true: "loopcast_object{%s}"}[v.Type.Reference], slot)
	default:
		return fmt.Errorf("the parameter %s is neither a number nor an array", v.Name)
	}
	h.args = append(h.args, slot)
	return nil
}

func (h *harness) addPointer(v *ast.Var, slot string) error {
	switch target := v.Type.Elem; {
	case h.isBuilt(v):
		return nil
	case target.Kind == ast.Pointer:
		return h.addRows(v, slot)
	case holdsPointers(target) || v.Type.Reference && target.Kind == ast.Record && target.Layout.Memberwise:
		return h.addRecord(v, slot)
	default:
		return h.addArray(v, target, slot+" = ", "")
	}
}

func (h *harness) addGlobal(v *ast.Var) error {
	if v.Type.Kind == ast.Pointer && v.Init == nil {
		return h.addArray(v, v.Type.Elem, v.Name+" = ", "")
	} else if isScalar(v.Type) && !v.Fixed() && !definitions(h.fn).Any(func(n *ast.Node) bool { return n.Target().Is(v) }) {
		fmt.Fprintf(&h.setGlobals, "  %s = %s;\n", v.Name, h.addScalar(v))
		return nil
	} else if v.Type.Kind == ast.Pointer || v.Fixed() {
		return nil
	}
	h.read[v] = true
	return h.addArray(v, v.Type, "", "&"+v.Name)
}

// fieldsOf lists the scalars in a type as the driver's initialisers, or returns false if it holds anything else.
func fieldsOf(t *ast.Type, offset, count int64) (fields []string, ok bool) {
	switch t.Kind {
	case ast.Float, ast.Int, ast.Bool:
		kind := map[ast.TypeKind]rune{ast.Float: 'f', ast.Int: 'i', ast.Bool: 'b'}[t.Kind]
		return []string{fmt.Sprintf("{%d, %d, %d, '%c'}", offset, t.Bytes, count, kind)}, t.Kind == ast.Float && t.Bytes >= 4 || t.Integer() && t.Bytes <= 8
	case ast.Complex:
		return fieldsOf(&ast.Type{Kind: ast.Float, Bytes: t.Bytes / 2}, offset, 2*count)
	case ast.Array:
		length, known := ast.Constant(t.Len)
		fields, ok = fieldsOf(t.Elem, offset, count*length)
		return fields, ok && known
	case ast.Record:
		for i := range min(count, maxFields) {
			for _, field := range t.Layout.Fields {
				more, ok := fieldsOf(field.Type, offset+i*t.Layout.Size+field.Offset, 1)
				fields = append(fields, more...)
				if !ok || field.Overlaid || len(fields) >= maxFields {
					return nil, false
				}
			}
		}
		return fields, t.Layout.Complete && len(fields) > 0
	}
	return nil, false
}

const maxFields = 256

// addArray provides an array of a target type, and assigns it. global is the address of a variable that holds it, or "".
func (h *harness) addArray(v *ast.Var, target *ast.Type, assign, global string) error {
	element := target.Innermost()
	fields, ok := fieldsOf(element, 0, 1)
	if !ok {
		return fmt.Errorf("%s holds pointers, or values of a type that cannot be made up", v.Name)
	}
	size, _ := element.Size()
	p := provided{name: v.Name, size: size, fields: fields, read: h.read[v], global: global}
	p.describe(h.fn.Note(v))
	if global != "" {
		p.length = fmt.Sprintf("sizeof %s / %d", v.Name, size)
		if v.Init != nil || isScalar(v.Type) {
			p.contents = "kept"
		}
	}
	h.provide(p, assign)
	return nil
}

// provided is an array as the driver is told of it. What is left empty is 0, or any contents.
type provided struct {
	name                     string
	size                     int64
	fields                   []string
	read                     bool
	length, contents, global string
	args                     [2]string
}

// describe takes what a comment, which may be nil, says of the array.
func (p *provided) describe(note *ast.ArrayNote) {
	if note == nil || note.Contents == "rows" {
		return
	}
	p.length, p.contents = "("+ast.Format(note.Length)+")", note.Contents
	for i, arg := range note.Args {
		p.args[i] = ast.Format(arg)
	}
}

func (h *harness) provide(p provided, assign string) {
	fields := strings.Join(append(p.fields, "{0, 0, 0, 0}"), ", ")
	fmt.Fprintf(&h.setArrays, "    { static const struct loopcast_field loopcast_fields[] = {%s};\n", fields)
	fmt.Fprintf(
		&h.setArrays,
		"      %sloopcast_typed(loopcast_provide((struct loopcast_array){%q, %d, loopcast_fields, %d, %s, loopcast_%s, %s, %s}, (void *)%s)); }\n",
		assign,
		p.name,
		p.size,
		ast.Truth(p.read),
		cmp.Or(p.length, "0"),
		cmp.Or(p.contents, "any"),
		cmp.Or(p.args[0], "0"),
		cmp.Or(p.args[1], "0"),
		cmp.Or(p.global, "0"),
	)
}

// driverCode is the text of a whole driver, and the flags that linking it needs.
type driverCode struct {
	text  []byte
	flags []string
}

// program is the driver for source, which defines the variants. The first is the reference.
func (h *harness) program(name string, source []byte, variants []variant) (code driverCode) {
	// Sums that are reordered in single precision drift much further.
	tolerance := 1e-7
	if definitions(h.fn).Any(func(n *ast.Node) bool { return n.Type != nil && n.Type.Kind == ast.Float && n.Type.Bytes < 8 }) {
		tolerance = 5e-3
	}
	header, _ := programs.ReadFile("c/driver.h") // it is embedded
	if slices.ContainsFunc(variants, func(v variant) bool { return v.resident }) {
		header = append([]byte("#define LOOPCAST_RESIDENT\n"), header...)
	}
	if h.driver != nil {
		inputs, _ := programs.ReadFile("c/inputs.h")
		header, code.flags = append(header, inputs...), []string{wrapAllocation}
	}
	out := fmt.Appendf(
		header,
		"#define main loopcast_users_main\n#line 1 %q\n%s\n\n#undef main\n#line 1 \"driver\"\n%s",
		name,
		strings.TrimPrefix(string(source), "\ufeff"),
		&h.statics,
	)
	out = fmt.Appendf(
		out,
		"const double loopcast_tolerance = %g;\nvoid loopcast_prepare(const double *loopcast_sizes) {\n%s  {\n%s%s  }\n}\n",
		tolerance,
		&h.setGlobals,
		&h.setSizes,
		&h.setArrays,
	)
	result, table := "return %s;", ""
	if !isScalar(h.fn.Result) {
		result = "%s; return 0;"
	}
	for i, v := range variants {
		// A call through a volatile pointer keeps the compiler from tailoring the kernel to its driver.
		out = fmt.Appendf(out, "static double loopcast_call%d(void) { __typeof__(&%s) volatile loopcast_f = %[2]s; %s }\n",
			i, v.function, fmt.Sprintf(result, "loopcast_f("+strings.Join(h.args, ", ")+")"))
		table += fmt.Sprintf("{loopcast_call%d, %d, %s}, ", i, ast.Truth(v.threaded), map[bool]string{true: "loopcast_mover", false: "0"}[v.resident])
	}
	code.text = fmt.Appendf(out, "const struct loopcast_variant loopcast_variants[] = {%s};\n", table)
	return code
}

// defaultReal is passed for a real that no size names. It is not 1, so that no product is trivial.
const defaultReal = 0.75

// values gives each scalar the value that a prediction with the same binding assumes, and lists the integers among them.
func (h *harness) values(b *loops.Binding) (values []float64, set map[string]float64) {
	set = map[string]float64{}
	if h.driver != nil {
		maps.Copy(set, b.Given)
	}
	for _, v := range h.scalars {
		x, given := b.Given[v.Name]
		if derived, found := b.Derived[v.Name]; !given && found {
			x = derived
		} else if !given && v.Type.Integer() {
			x = b.Default
		} else if !given {
			x = defaultReal
		}
		values = append(values, x)
		if (given || v.Type.Integer()) && v.Name != "" {
			set[v.Name] = x
		}
	}
	return values, set
}

// checkSettable refuses sizes that the built program would not have.
func (h *harness) checkSettable(sizes []unit.Size) error {
	for _, size := range sizes {
		built := h.driver != nil && size.Source != unit.FromDefault
		if size.Source != unit.FromCode && !built && !slices.ContainsFunc(h.scalars, func(v *ast.Var) bool { return v.Name == size.Name }) {
			return fmt.Errorf("%s is not a parameter or a global variable, so a driver cannot set it; for a macro, use -D", size)
		}
	}
	return nil
}
