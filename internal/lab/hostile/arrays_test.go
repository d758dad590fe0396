package hostile_test

import (
	"fmt"
	"strings"
)

// array is one of the world's, as the kernel reaches it.
type array struct {
	// flat spells an element from its subscript, and grid from its row and column. One of them is nil.
	flat func(subscript string) string
	grid func(row, column string) string
	// pointer names it, if it is a plain pointer that the kernel may change.
	pointer string
	// usual is the element that the current nest mostly uses, so that some nests have no dependences.
	usual string
}

func through(pointer string) func(string) string {
	return func(subscript string) string { return "«" + pointer + "[" + subscript + "]»" }
}

func (w *writer) declareArrays() {
	qualifier := ""
	if w.chance(0.1) {
		qualifier, w.mayOverlap = "restrict ", false
	}
	for _, name := range []string{"a", "b", "c"} {
		if qualifier == "" && w.awkward(0.4) {
			w.arrays = append(w.arrays, pick(w, w.member, w.member, w.globalArray, w.globalPointer, w.derived, w.derived, w.rows, w.records)(name))
			continue
		}
		w.parameter("$E *"+qualifier+name, w.argument(name))
		w.arrays = append(w.arrays, &array{flat: through(name), pointer: name})
	}
}

// argument is the world's array or, under a twist, a global in its place.
func (w *writer) argument(name string) string {
	if name != "a" || !w.mayOverlap || !w.awkward(0.5) {
		return "w->" + name
	}
	if w.chance(0.5) {
		once(&w.before, "if (w->twist == array_is_scalar) w->own(w->a = &"+w.global("$E", "scale", "2")+", sizeof K_scale);")
	} else {
		w.declareTable()
		once(&w.before, "if (w->twist == array_is_global) w->own(K_table, sizeof K_table), w->a = K_table + 1;")
	}
	return "w->a"
}

func (w *writer) declareTable() {
	once(&w.above, "$E K_table[320];")
	once(&w.before, "for (int i = 0; i < 320; i++) K_table[i] = i * 7 % 11;")
	once(&w.after, "for (int i = 0; i < 320; i++) w->out[7] += K_table[i] * (i % 13 + 1.0);")
}

func (w *writer) globalArray(string) *array {
	w.declareTable()
	return &array{flat: func(subscript string) string { return "K_table[‹" + subscript + "¦320›]" }}
}

func (w *writer) globalPointer(name string) *array {
	pointer := "K_" + name
	w.above = append(w.above, "$E *"+pointer+";")
	w.before = append(w.before, pointer+" = "+w.argument(name)+";")
	if name != "a" && w.mayOverlap && w.awkward(0.4) {
		w.elsewhere("void K_move_"+name+"(void *to)", pointer+" = to;")
		w.locals = append(w.locals, "K_move_"+name+"(&"+w.arrays[0].at("1")+");")
	}
	return &array{flat: through(pointer)}
}

// at is an element that only fixed subscripts pick.
func (a *array) at(subscript string) string {
	if a.flat == nil {
		return a.grid("0", subscript)
	}
	return a.flat(subscript)
}

// record declares the kernel's struct, and returns how its members are reached.
func (w *writer) record() string {
	once(&w.above, "struct K_grid { $S n; $E *a, *b, *c; $E weight; };")
	once(&w.before, "struct K_grid grid = {w->n, w->a, w->b, w->c, 3};")
	once(&w.after, "w->out[6] += grid.weight;")
	if w.sizes["m"] == 20 {
		w.parameter("struct K_grid g", "grid")
		return "g."
	}
	w.parameter("struct K_grid *g", "&grid")
	return "g->"
}

func (w *writer) member(name string) *array { return &array{flat: through(w.record() + name)} }

func (w *writer) records(name string) *array {
	once(&w.above, "struct K_pair { $E x, y; };")
	w.parameter("struct K_pair *"+name, "w->"+name)
	return &array{flat: func(subscript string) string { return through(name)(subscript) + pick(w, ".x", ".x", ".y") }}
}

// derived is a local pointer, which may be made from an earlier array.
func (w *writer) derived(name string) *array {
	w.parameter("$E *"+name+"0", w.argument(name))
	own, other := name+"0", name+"0"
	if len(w.arrays) > 0 && w.mayOverlap {
		other = "&" + pick(w, w.arrays...).at(pick(w, "0", "1", "k", "n"))
	}
	declare := func(format string, args ...any) {
		w.locals = append(w.locals, strings.ReplaceAll(fmt.Sprintf(format, args...), "@", name))
	}
	switch w.IntN(8) {
	case 0:
		declare("$E *@ = &%s;", through(own)(pick(w, "1", "k", "m")))
	case 1:
		declare("$E *@ = %s;", other)
	case 2:
		declare("$E *@ = k > 0 ? %s : %s;", own, other)
	case 3:
		declare("$E *@s[2] = {%s, %s}, *@ = @s[k & 1];", own, other)
	case 4:
		declare("struct { $E *p; } @h = {%s};\nif (k == 1) @h.p = %s;", own, other)
		return &array{flat: through(name + "h.p")}
	case 5:
		w.elsewhere("void K_aim($E **p, $E *to)", "*p = to;")
		declare("$E *@ = %s;\nK_aim(&@, %s);", own, other)
	case 6:
		once(&w.above, "static $E *K_same($E *p) { return p; }\n$E *(*K_choose)($E *) = K_same;")
		declare("$E *@ = K_choose(%s);", other)
	default:
		declare("$E *@ = ($E *)(void *)%s;", own)
	}
	return &array{flat: through(name), pointer: name}
}

// rows is an array of two dimensions.
func (w *writer) rows(name string) *array {
	width := pick(w, "m", "ld", "12", w.macro("WIDTH", "12", "9", "5"))
	switch w.IntN(3) {
	case 0:
		w.parameter(fmt.Sprintf("$E %s[%s][%s]", name, pick(w, "", "4", "100"), width), "w->"+name)
	case 1:
		w.parameter(fmt.Sprintf("$E (*%s)[%s]", name, width), "w->"+name)
	default:
		w.before = append(w.before, strings.ReplaceAll("$E *@[310];\nfor (int i = 0; i < 310; i++) "+
			"@[i] = ($E *)w->@ + 12 * (w->twist == rows_repeat ? i / 2 : i);", "@", name))
		w.parameter("$E **"+name, name)
		return &array{grid: func(row, column string) string {
			return through(name + "[‹" + row + "¦310›]")("‹" + column + "¦12›")
		}}
	}
	return &array{grid: func(row, column string) string {
		// The variable that gave the width may have changed since.
		return through(name)(row) + fmt.Sprintf("[‹%s¦sizeof *%s / sizeof **%[2]s›]", column, name)
	}}
}

func (w *writer) indexAt(subscript string) string {
	w.parameter("int *x", "w->x")
	return through("x")(subscript)
}

// shifted is a subscript made of one index.
func (w *writer) shifted(i string) string {
	if !w.awkward(0.3) {
		return i
	}
	switch w.IntN(8) {
	case 0:
		return w.indexAt(i)
	case 1:
		return i + " + " + w.macro("LAG", "0", "1", "2")
	case 2:
		return strings.ReplaceAll(pick(w, "(unsigned char)@", "(unsigned char)(@ * 64)", "(signed char)(@ + 120)", "(unsigned short)(@ * 16384)",
			"(int)(@ * 2147483648L)", "(int)(@ * 4294967296L + 1)", "(unsigned)@ * 1073741824u", "@ + 4294967295u", "(unsigned)(@ + k)",
			"(unsigned char)(@ + k)", "(size_t)@ + (size_t)k", "(size_t)@ * (size_t)k + 600", "(_Bool)@", "(int)(@ * 0.5)"), "@", i)
	case 3:
		return strings.ReplaceAll(pick(w, "@ / 2", "@ % 3", "@ & 7", "@ ^ 1", "@ >> 1", "@ << 1", "@ * @", "(@ + 1) % n", "@ < m ? @ : m", "0", "k"), "@", i)
	}
	return strings.ReplaceAll(pick(w, "@ + 1", "@ - 1", "@ + k", "@ - k", "n - 1 - @", "2 * @", "2 * @ + 1", "@ * k", "@ * ld", "@ + n", "-@"), "@", i)
}

// anyElement picks a new element of an array.
func (w *writer) anyElement(a *array) string {
	i, j := w.indices[0], w.indices[len(w.indices)-1]
	if len(w.indices) > 2 && w.chance(0.5) {
		i = "(" + i + " * 2 + " + w.indices[1] + ")"
	}
	if w.chance(0.15) {
		i, j = j, i
	}
	switch {
	case a.flat == nil && i == j:
		return a.grid(w.shifted(i), pick(w, "0", "1", "k"))
	case a.flat == nil:
		return a.grid(w.shifted(i), w.shifted(j))
	case i == j || w.chance(0.2):
		return a.flat(w.shifted(pick(w, i, i, j)))
	}
	stride := "m"
	if w.awkward(0.5) {
		stride = pick(w, "ld", "ld", "n", "k", "1", "9", "(m - 1)", "(m + 1)", w.macro("WIDTH", "12", "9", "5"))
	}
	return a.flat(fmt.Sprintf("(%s) * %s + (%s)", w.shifted(i), stride, w.shifted(j)))
}

// written is an element to store to. The last array is mostly only read.
func (w *writer) written() string {
	a := pick(w, w.arrays[0], w.arrays[0], w.arrays[0], w.arrays[1])
	if a.usual == "" || w.awkward(0.1) {
		a.usual = w.anyElement(a)
	}
	return a.usual
}

func (w *writer) read() string {
	a := pick(w, w.arrays[0], w.arrays[1], w.arrays[2], w.arrays[2])
	if a == w.arrays[2] || w.awkward(0.15) {
		return w.anyElement(a)
	}
	if a.usual == "" {
		a.usual = w.anyElement(a)
	}
	return a.usual
}
