package synth

import (
	"fmt"
	"strings"
)

// These families are the loops of real programs that are not dense arithmetic.

// records works on an array of structures, of which it uses only some members.
func (w *writer) records() {
	members := []string{"x", "y", "z", "u", "v", "w", "mass", "charge"}[:pick(w, 2, 3, 4, 6, 8)]
	fmt.Fprintf(&w.helpers, "struct item { %s %s;%s };\n\n", w.real, strings.Join(members, ", "), pick(w, "", "", " int kind;", " char tag[24];"))
	n := w.size("n")
	w.calls = pick(w, 0, 0, 0.2)
	some := func(a array, index string) (elements []string) {
		for _, k := range w.Perm(len(members))[:1+w.IntN(min(len(members), 4))] {
			elements = append(elements, w.at(a, index)+"."+members[k])
		}
		return elements
	}
	items := w.declare("struct item", false, n)
	w.loop("i", "0", n, func() {
		own := some(items, "i")
		switch w.IntN(3) {
		case 0:
			w.line("%s = %s;", w.at(w.output(n), "i"), w.expression(own, w.operations(16)))
		case 1:
			for _, target := range some(w.declare("struct item", true, n), "i") {
				w.line("%s %s %s;", target, pick(w, "=", "+="), w.expression(own[:1+w.IntN(len(own))], w.operations(6)))
			}
		default:
			others := w.declare("struct item", false, w.size("m"))
			w.line("%s s = 0;", w.real)
			w.loop("j", "0", "m", func() {
				w.accumulate("s", w.expression(append(some(others, "j"), own...), w.operations(12)), w.IntN(6))
			})
			w.line("%s = s;", w.at(w.output(n), "i"))
		}
	})
}

// searching has inner loops that end when the data says so.
func (w *writer) searching() {
	n := w.size("n")
	start, out := w.at(w.input(n), "i"), w.at(w.declare("int", true, n), "i")
	w.loop("i", "0", n, func() {
		w.line("%s x = %s;", w.real, start)
		w.line("int k = 0;")
		switch w.IntN(4) {
		case 0:
			table := w.input(w.size("m"))
			w.block(
				fmt.Sprintf("while (k < m && %s > %s)", w.call("fabs", w.at(table, "k")+" - x"), w.number(pick(w, "0.1", "0.02", "0.001"))),
				func() { w.line("k++;") },
			)
		case 1:
			w.line("int high = %s;", w.size("m"))
			w.block("while (k < high)", func() {
				w.line("int middle = k + (high - k) / 2;")
				w.line("if (%s < x) k = middle + 1;", w.at(w.input("m"), "middle"))
				w.line("else high = middle;")
			})
		case 2:
			w.line("%s y = x;", w.real)
			w.block(fmt.Sprintf("for (; k < %d; k++)", pick(w, 8, 20, 100)), func() {
				w.line("%s next = %s * (y + x / y);", w.real, w.number("0.5"))
				w.line("if (%s < %s) break;", w.call("fabs", "next - y"), w.number(pick(w, "1e-2", "1e-5")))
				w.line("y = next;")
			})
		default:
			w.block(fmt.Sprintf("for (; k < %d && x < %s; k++)", pick(w, 16, 64, 256), w.number("1e3")), func() {
				w.line("x = x * %s + %s;", w.number(pick(w, "1.001", "1.05", "1.4")), w.constant())
			})
		}
		w.line("%s = k;", out)
	})
}

// short applies a small matrix to each element, in loops of a few trips.
func (w *writer) short() {
	n, side := w.size("n"), fmt.Sprint(pick(w, 2, 3, 3, 4, 5, 8, 12))
	w.calls = pick(w, 0, 0, 0, 0.2)
	matrix := w.at(w.input(side, side), "j", "k")
	if w.chance(0.5) {
		w.arrays = nil
		matrix = w.at(w.input(n, side, side), "i", "j", "k")
	}
	vector, out, buffered := w.at(w.input(n, side), "i", "k"), w.output(n, side), w.chance(0.4)
	w.loop("i", "0", n, func() {
		if buffered {
			w.line("%s own[%s];", w.real, side)
			w.loop("k", "0", side, func() { w.line("own[k] = %s;", w.expression([]string{vector}, w.operations(6))) })
			vector = "own[k]"
		}
		w.loop("j", "0", side, func() {
			w.line("%s s = 0;", w.real)
			w.loop("k", "0", side, func() { w.line("s += %s * %s;", matrix, vector) })
			w.line("%s = s;", w.at(out, "i", "j"))
		})
	})
}

// pixels widens narrow integers, works on them, and narrows them again.
func (w *writer) pixels() {
	dims, indices := w.shape(pick(w, 1, 2))
	element := pick(w, "unsigned char", "unsigned char", "short", "int")
	source, other := w.declare(element, false, dims...), w.at(w.declare(element, false, dims...), indices...)
	here, counting := w.at(source, indices...), w.chance(0.25)
	if counting {
		w.result = "long"
		w.line("long count = 0;")
	}
	w.nest(dims, indices, 1, func() {
		w.line("int x = %s;", pick(
			w,
			here+" + "+other,
			here+" - "+other,
			fmt.Sprintf("(77 * %s + 179 * %s) >> 8", here, other),
			"("+strings.Join(
				w.neighbours(source, indices, 1, w.chance(0.4)),
				" + ",
			)+") / 5",
			fmt.Sprintf("(int)(%s * %s + %s)", w.constant(), here, w.number("0.5")),
		))
		for range w.IntN(3) {
			w.line("%s", pick(w, "x = x < 0 ? 0 : x > 127 ? 127 : x;", "if (x < 0) x = -x;", "x = x * 3 / 4;", "x ^= 0x5c;", "x = x > 50 ? 100 : 0;", "x %= 37;"))
		}
		switch kind := w.IntN(4); {
		case counting:
			w.line("%s", pick(w, "count += x;", "count += x > 40;", "if (x == 7) count++;", "if (x > count) count = x;"))
		case kind == 0:
			table := w.declare(element, false, "256")
			w.describe(table, "")
			w.line("%s = %s;", w.at(w.declare(element, true, dims...), indices...), w.at(table, "x & 255"))
		case kind == 1:
			w.line("if (%s > %d) %s = x;", here, pick(w, 5, 50, 95), w.at(w.declare(element, true, dims...), indices...))
		default:
			w.line("%s = x;", w.at(w.declare(pick(w, element, element, w.real), true, dims...), indices...))
		}
	})
	if counting {
		w.line("return count;")
	}
}

// idioms has the operations that compilers and their flags treat most differently.
func (w *writer) idioms() {
	dims, indices := w.shape(pick(w, 1, 1, 2))
	operands := w.operands(dims, indices, 1+w.IntN(3))
	w.params = append(w.params, w.real+" scale")
	w.nest(dims, indices, 0, func() {
		x := w.temporary(w.expression(operands, w.operations(6)))
		for range pick(w, 1, 1, 2) {
			y := pick(w, operands...)
			x = w.temporary(pick(w, w.call("fmin", w.call("fmax", x+", "+w.constant())+", "+y), w.call("pow", x+", 2"), x+" / scale", x+" / "+w.number("3.0"),
				w.call(pick(w, "floor", "ceil", "round", "rint"), "8 * "+x), w.call("sqrt", x), y+" / "+w.call("sqrt", x+" + 1"), w.call("exp", "-"+x),
				fmt.Sprintf("%s > %s ? %[1]s : %[2]s", x, y), fmt.Sprintf("%s > 1 ? %s * scale : %s + 1", y, x, x), fmt.Sprintf("(int)(100 * %s) %% 7", x),
				x+" * 0.3 + "+y, w.call("fmod", "9 * "+x+", "+y), w.call("log", x+" + 1"), w.call("sin", x)+" + 1"))
		}
		w.line("%s = %s;", w.at(w.output(dims...), indices...), x)
	})
}

// carried has dependences through memory, or a position that the data moves.
func (w *writer) carried() {
	dims, indices := w.shape(2)
	if w.chance(0.4) {
		w.real, w.suffix = "int", ""
	}
	cost, table := w.at(w.input(dims...), indices...), w.output(dims...)
	up, left, here := w.at(table, "i - 1", "j"), w.at(table, "i", "j - 1"), w.at(table, "i", "j")
	kind := w.IntN(6)
	w.loop("i", "1", "n", func() {
		if kind >= 4 {
			w.line("int k = 0;")
		}
		w.loop("j", "1", "m", func() {
			switch kind {
			case 0:
				w.line("%s = %s + %s;", here, left, cost)
			case 1:
				w.line("%s = (%s + %s) / 2;", here, up, cost)
			case 2, 3:
				side := w.temporary(map[int]string{2: left, 3: w.at(table, "i - 1", "j - 1")}[kind])
				w.line("%s = %s + (%s < %s ? %[3]s : %[4]s);", here, cost, up, side)
			case 4:
				w.line("if (%s > %s) %s = %[1]s;", cost, map[bool]string{false: "1", true: "50"}[w.real == "int"], w.at(table, "i", "k++"))
			default:
				w.line("if (%s > %s) k = j;", cost, w.at(w.arrays[0], "i", "k"))
			}
		})
		if kind >= 4 {
			w.line("%s = k;", w.at(table, "i", "m - 1"))
		}
	})
}

// handWritten has the directives that people write, the costly ones among them.
func (w *writer) handWritten() {
	n := w.size("n")
	w.calls = pick(w, 0, 0.3)
	operands, out := w.operands([]string{n}, []string{"i"}, 1+w.IntN(2)), w.at(w.output(n), "i")
	update := func() {
		w.line("%s = %s * %[1]s + %[3]s;", out, w.number("0.5"), w.expression(operands, w.operations(12)))
	}
	shared := func(directive string, inside func()) {
		w.line("#pragma omp %s", directive)
		w.loop("i", "0", n, inside)
	}
	switch kind := w.IntN(6); kind {
	case 0:
		w.loop("t", "0", w.size("steps"), func() { shared("parallel for"+pick(w, "", " schedule(dynamic, 16)", " schedule(guided)"), update) })
	case 1:
		w.line("#pragma omp parallel")
		w.loop("t", "0", w.size("steps"), func() { shared("for"+pick(w, "", " schedule(static) nowait"), update) })
	case 2:
		shared(pick(w, "simd", "parallel for simd", "parallel for schedule(static, 1)", "parallel for schedule(dynamic)"), update)
	default:
		w.result = "double"
		w.line("double s = 0;")
		shared("parallel for"+map[int]string{3: " reduction(+:s)"}[kind], func() {
			update()
			if kind > 3 {
				w.line("#pragma omp %s", []string{"atomic", "critical"}[kind-4])
			}
			w.line("s += %s;", out)
		})
		w.line("return s;")
	}
}

// phases is several nests in a row, as in a step of a simulation.
func (w *writer) phases() {
	for range pick(w, 2, 2, 3) {
		w.calls = 0
		pick(w, w.mapping, w.mapping, w.stencil, w.rowPasses, w.branching)()
	}
}
