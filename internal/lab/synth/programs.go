package synth

import (
	"fmt"
	"strings"
)

// These families are shaped as the loops of simulation codes are: flat, long, over many arrays, and calling helpers.

// helper defines a small function of three reals, and returns its name.
func (w *writer) helper() string {
	name, params := fmt.Sprint("helper", strings.Count(w.helpers.String(), "static ")), []string{"x", "y", "z"}
	inner := &writer{Rand: w.Rand, real: w.real, suffix: w.suffix, depth: 1, calls: w.calls}
	if w.chance(0.3) {
		inner.line("if (x < %s) return %s;", w.number(pick(w, "0.1", "0.6", "1.0")), w.constant())
	}
	result := inner.expression(params, w.operations(12))
	fmt.Fprintf(&w.helpers, "static %s %s(%[1]s %[3]s) {\n%s  return %s;\n}\n\n", w.real, name, strings.Join(params, ", "+w.real+" "), &inner.body, result)
	return name
}

// derive writes some statements, each of which computes a value from a few earlier ones, and returns all the values.
func (w *writer) derive(values []string, statements int) []string {
	unused := append([]string(nil), values...)
	// Each value is used before any is used again, so that a compiler finds little to drop.
	next := func() (value string) {
		if len(unused) == 0 {
			return pick(w, values...)
		}
		value, unused = unused[0], unused[1:]
		return value
	}
	for done := 0; done < statements || len(unused) > 3; done++ {
		operands, value := []string{next(), next(), next()}, ""
		switch w.IntN(10) {
		case 0:
			value = w.temporary(fmt.Sprintf("%s(%s)", w.helper(), strings.Join(operands, ", ")))
		case 1:
			value = w.temporary(w.expression(operands, 0))
			w.line("if (%s > %s) %[1]s = %[2]s;", value, w.number(pick(w, "1.0", "2.0", "100.0")))
		case 2:
			value = w.temporary(operands[0])
			w.block(fmt.Sprintf("if (%s > %s)", operands[1], w.number(pick(w, "0.01", "0.6", "1.0", "1.4"))), func() {
				w.line("%s = %s;", value, w.expression(operands, w.operations(6)))
			})
		default:
			value = w.temporary(w.number("0.4") + " * " + w.expression(operands, w.IntN(3)))
		}
		values, unused = append(values, value), append(unused, value)
	}
	return values
}

// results stores the last few values, which between them use all the rest.
func (w *writer) results(values []string, n string) {
	for k := range min(3+w.IntN(2), len(values)) {
		w.line("%s %s %s;", w.at(w.output(n), "i"), pick(w, "=", "=", "+="), values[len(values)-1-k])
	}
}

// zones updates each zone of a mesh from many of its fields.
func (w *writer) zones() {
	n := w.size("n")
	w.calls = pick(w, 0, 0, 0.05, 0.15)
	w.loop("i", "0", n, func() {
		var fields []string
		for range 3 + w.IntN(9) {
			fields = append(fields, w.temporary(w.at(w.input(n), "i")))
		}
		w.results(w.derive(fields, 2+w.operations(30)), n)
	})
}

// elements gathers each element's corners through a table, and may add its results back to them.
func (w *writer) elements() {
	n, corners := w.size("n"), pick(w, 2, 3, 4, 8)
	w.calls = pick(w, 0, 0, 0.1)
	table := w.declare("int", false, fmt.Sprintf("%d * n", corners))
	w.describe(table, fmt.Sprintf("index(%s)", w.size("m")))
	corner := func(k any) string { return w.at(table, fmt.Sprintf("%d * i + %v", corners, k)) }
	w.loop("i", "0", n, func() {
		var values []string
		for axis := range 1 + w.IntN(3) {
			field := w.input("m")
			w.describe(field, "")
			w.line("%s own%d[%d];", w.real, axis, corners)
			w.loop("k", "0", fmt.Sprint(corners), func() { w.line("own%d[k] = %s;", axis, w.at(field, corner("k"))) })
			for k := range corners {
				values = append(values, fmt.Sprintf("own%d[%d]", axis, k))
			}
		}
		if values = w.derive(values, w.operations(20)); w.chance(0.7) {
			w.results(values, n)
			return
		}
		totals := w.output("m")
		w.describe(totals, "")
		for k := range corners {
			w.line("%s += %s;", w.at(totals, corner(k)), values[len(values)-1-k%3])
		}
	})
}

// pairs sums forces over each particle's list of neighbours, within a cut-off.
func (w *writer) pairs() {
	n, width := w.size("n"), fmt.Sprint(pick(w, 6, 14, 27, 60))
	w.calls = pick(w, 0, 0.1, 0.3)
	list, axes := w.declare("int", false, "n * "+width), []string{"x", "y", "z"}[:pick(w, 2, 3, 3)]
	w.describe(list, "index(n)")
	var positions []array
	for range axes {
		positions = append(positions, w.input(n))
	}
	w.loop("i", "0", n, func() {
		w.line("%s f%s = 0;", w.real, strings.Join(axes, " = 0, f"))
		w.loop("k", "0", width, func() {
			w.line("int j = %s;", w.at(list, "i * "+width+" + k"))
			var squares []string
			for d, axis := range axes {
				w.line("%s d%s = %s - %s;", w.real, axis, w.at(positions[d], "i"), w.at(positions[d], "j"))
				squares = append(squares, fmt.Sprintf("d%s * d%[1]s", axis))
			}
			distance := w.temporary(strings.Join(squares, " + "))
			if w.chance(0.7) {
				w.line("if (%s > %s) continue;", distance, w.number(pick(w, "0.1", "0.4", "2.0")))
			}
			inverse := w.temporary(fmt.Sprintf("1 / (%s + %s)", distance, w.constant()))
			force := w.temporary(w.expression([]string{inverse, inverse}, w.operations(10)))
			for _, axis := range axes {
				w.line("f%s += %s * d%[1]s;", axis, force)
			}
		})
		for _, axis := range axes {
			w.line("%s = f%s;", w.at(w.output(n), "i"), axis)
		}
	})
}

// events draws pseudo-random numbers for each item, and takes one of several paths by them.
func (w *writer) events() {
	n, paths := w.size("n"), pick(w, 2, 3, 4, 6)
	w.calls = pick(w, 0, 0.2)
	w.helpers.WriteString("static unsigned draw(unsigned *state) {\n  *state = *state * 1664525u + 1013904223u;\n  return *state >> 8;\n}\n\n")
	weight, table := w.at(w.input(n), "i"), w.input(w.size("m"))
	w.describe(table, "")
	w.loop("i", "0", n, func() {
		w.line("unsigned state = (unsigned)i * 2654435761u;")
		w.line("%s total = 0;", w.real)
		w.loop("t", "0", fmt.Sprint(pick(w, 2, 5, 20)), func() {
			found := w.temporary(w.at(table, "draw(&state) % (unsigned)m"))
			w.block(fmt.Sprintf("switch (draw(&state) %% %d)", paths), func() {
				for path := range paths {
					w.block(fmt.Sprintf("case %d:", path), func() {
						w.line("total += %s;", w.expression([]string{found, weight}, w.operations(8)))
						w.line("break;")
					})
				}
			})
		})
		w.line("%s = total;", w.at(w.output(n), "i"))
	})
}
