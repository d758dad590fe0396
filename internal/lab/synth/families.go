package synth

import (
	"fmt"
	"strings"
)

func (w *writer) mapping() {
	dims, indices := w.shape(pick(w, 1, 1, 2, 2, 3))
	if w.calls == 0 && w.chance(0.25) {
		w.calls = 0.15
	}
	operands := w.operands(dims, indices, pick(w, 1, 2, 2, 3, 4, 7))
	w.nest(dims, indices, 0, func() {
		for range pick(w, 1, 1, 1, 2, 3) {
			value := w.expression(operands, w.operations(40))
			if w.helpers.Len() == 0 && w.chance(0.15) {
				fmt.Fprintf(&w.helpers, "static inline %[1]s blend(%[1]s x, %[1]s y) { return %s; }\n\n", w.real, w.binary("x", "y"))
				value = fmt.Sprintf("blend(%s, %s)", value, operands[0])
			}
			w.line("%s %s %s;", w.at(w.output(dims...), indices...), pick(w, "=", "=", "=", "+="), value)
		}
	})
}

func (w *writer) mathematics() {
	w.calls = 0.3 + 0.6*w.Float64()
	pick(w, w.mapping, w.mapping, w.reduction, w.triangular)()
}

// accumulate folds a value into a total by a sum or an extreme.
func (w *writer) accumulate(total, value string, kind int) {
	switch kind {
	case 0:
		w.line("%s = %s;", total, w.call("fmax", total+", "+value))
	case 1:
		value = w.temporary(value)
		w.line("if (%s > %s) %s = %s;", value, total, total, value)
	default:
		w.line("%s += %s;", total, value)
	}
}

func (w *writer) reduction() {
	dims, indices := w.shape(pick(w, 1, 2, 2, 2, 3))
	operands, totals := w.operands(dims, indices, pick(w, 1, 2, 2, 3)), []string{"s", "u", "v"}[:pick(w, 1, 1, 1, 2, 3)]
	kept := w.IntN(len(dims))
	inner := func() {
		w.line("%s %s = 0;", w.real, strings.Join(totals, " = 0, "))
		w.nest(dims[kept:], indices[kept:], 0, func() {
			for _, total := range totals {
				w.accumulate(total, w.expression(operands, w.operations(12)), w.IntN(9))
			}
		})
	}
	if kept == 0 {
		inner()
		w.result = w.real
		w.line("return %s;", strings.Join(totals, " + "))
		return
	}
	w.nest(dims[:kept], indices[:kept], 0, func() {
		inner()
		w.line("%s = %s;", w.at(w.output(dims[:kept]...), indices[:kept]...), strings.Join(totals, " + "))
	})
}

// sweep writes the weighted mean of each point's neighbours, which stays in range however often it is repeated.
func (w *writer) sweep(to, from array, indices []string, radius int, box bool, extra []string) {
	w.nest(to.dims, indices, radius, func() {
		points := w.neighbours(from, indices, radius, box)
		mean := fmt.Sprintf("%.6f%s * (%s)", 0.9/float64(len(points)), w.suffix, strings.Join(points, " + "))
		if len(extra) == 0 {
			w.line("%s = %s + %s;", w.at(to, indices...), mean, w.number("0.1"))
		} else {
			w.line("%s = %s + %s * %s;", w.at(to, indices...), mean, w.number("0.1"), w.expression(extra, w.operations(8)))
		}
	})
}

func (w *writer) stencil() {
	dims, indices := w.shape(pick(w, 1, 2, 2, 2, 3))
	if len(dims) < 3 && w.chance(0.3) {
		w.convolution(dims, indices)
		return
	}
	radius := pick(w, 1, 1, 1, 2, 4)
	w.sweep(w.output(dims...), w.input(dims...), indices, radius, radius == 1 && w.chance(0.4), w.operands(dims, indices, w.IntN(3)))
}

func (w *writer) convolution(dims, indices []string) {
	taps := pick(w, "3", "5", "7", "taps", "taps")
	if taps == "taps" {
		w.size(taps)
	}
	var padded, window, offsets, subscripts []string
	for d, dim := range dims {
		offset := []string{"u", "v"}[d]
		padded, window = append(padded, dim+" + "+taps), append(window, taps)
		offsets, subscripts = append(offsets, offset), append(subscripts, indices[d]+" + "+offset)
	}
	image, weights := w.input(padded...), w.input(window...)
	w.nest(dims, indices, 0, func() {
		w.line("%s s = 0;", w.real)
		w.nest(window, offsets, 0, func() { w.line("s += %s * %s;", w.at(image, subscripts...), w.at(weights, offsets...)) })
		w.line("%s = s;", w.at(w.output(dims...), indices...))
	})
}

func (w *writer) timeLoop() {
	dims, indices := w.shape(pick(w, 1, 2, 2, 3))
	grid, next, extra := w.output(dims...), w.output(dims...), w.operands(dims, indices, w.IntN(2))
	box := len(dims) < 3 && w.chance(0.2)
	w.loop("t", "0", w.size("steps"), func() {
		w.sweep(next, grid, indices, 1, box, extra)
		if w.chance(0.5) {
			w.sweep(grid, next, indices, 1, box, nil)
		} else {
			w.nest(dims, indices, 1, func() { w.line("%s = %s;", w.at(grid, indices...), w.at(next, indices...)) })
		}
	})
}

func (w *writer) contraction() {
	// factor declares an operand over two indices, in either layout.
	factor := func(batch []string, first, second, firstSize, secondSize string) string {
		if w.chance(0.3) {
			first, second, firstSize, secondSize = second, first, secondSize, firstSize
		}
		if batch != nil {
			return w.at(w.input(batch[1], firstSize, secondSize), batch[0], first, second)
		}
		return w.at(w.input(firstSize, secondSize), first, second)
	}
	n, p := w.size("n"), w.size("p")
	if w.chance(0.25) {
		matrix, vector, out := factor(nil, "i", "k", n, p), w.at(w.input(p), "k"), w.at(w.output(n), "i")
		w.nest([]string{n, p}, []string{"i", "k"}, 0, func() { w.line("%s += %s * %s;", out, matrix, vector) })
		return
	}
	dims, indices := []string{n, w.size("m")}, []string{"i", "j"}
	var batch []string
	if w.chance(0.25) {
		batch = []string{"l", w.size("q")}
		dims, indices = append([]string{"q"}, dims...), append([]string{"l"}, indices...)
	}
	left, right, out := factor(batch, "i", "k", n, p), factor(batch, "k", "j", p, "m"), w.at(w.output(dims...), indices...)
	term := pick(w, left+" * "+right, left+" * "+right, left+" * "+right, fmt.Sprintf("(%[1]s - %[2]s) * (%[1]s - %[2]s)", left, right))
	last := len(dims) - 1
	if w.chance(0.35) {
		w.nest(dims[:last], indices[:last], 0, func() {
			w.loop("k", "0", p, func() { w.loop("j", "0", "m", func() { w.line("%s += %s;", out, term) }) })
		})
		return
	}
	w.nest(dims, indices, 0, func() {
		w.line("%s s = 0;", w.real)
		w.loop("k", "0", p, func() { w.line("s += %s;", term) })
		w.line("%s = s;", out)
	})
}

func (w *writer) gather() {
	n := w.size("n")
	index := func(dims ...string) array {
		a := w.declare("int", false, dims...)
		w.describe(a, "index(n)")
		return a
	}
	table := func(written bool) array {
		a := w.declare(w.real, written, n)
		w.describe(a, "")
		return a
	}
	w.flat = true
	switch w.IntN(4) {
	case 0:
		from := w.at(table(false), w.at(index(n), "i"))
		w.loop("i", "0", n, func() {
			w.line("%s = %s;", w.at(w.output(n), "i"), w.expression(append(w.operands([]string{n}, []string{"i"}, w.IntN(2)), from), w.operations(8)))
		})
	case 1:
		w.loop("i", "0", n, func() { w.line("%s += %s;", w.at(table(true), w.at(index(n), "i")), w.at(w.input(n), "i")) })
	case 2:
		w.rowSums(n, func(add func(entry ...string)) { w.loop("j", "0", w.size("m"), func() { add("i", "j") }) }, []string{n, "m"}, index, table)
	default:
		entries := fmt.Sprintf("%d * n", pick(w, 3, 6, 12, 27, 60))
		offsets := w.declare("int", false, "n + 1")
		w.describe(offsets, "offsets("+entries+")")
		w.rowSums(n, func(add func(entry ...string)) {
			w.loop("j", w.at(offsets, "i"), w.at(offsets, "i + 1"), func() { add("j") })
		}, []string{entries}, index, table)
	}
}

// rowSums writes a sparse product, whose rows are walked by eachEntry.
func (w *writer) rowSums(n string, eachEntry func(add func(entry ...string)), dims []string, index func(...string) array, table func(bool) array) {
	values, columns, vector := w.input(dims...), index(dims...), table(false)
	w.describe(values, "")
	w.loop("i", "0", n, func() {
		w.line("%s s = 0;", w.real)
		eachEntry(func(entry ...string) {
			w.line("s += %s * %s;", w.at(values, entry...), w.at(vector, w.at(columns, entry...)))
		})
		w.line("%s = s;", w.at(w.output(n), "i"))
	})
}

func (w *writer) triangular() {
	n := w.size("n")
	bounds := pick(w, [2]string{"0", "i + 1"}, [2]string{"i", n}, [2]string{"0", "i"})
	if w.chance(0.35) {
		rows, p := w.input(n, w.size("p")), "p"
		w.loop("i", "0", n, func() {
			w.loop("j", bounds[0], bounds[1], func() {
				w.line("%s s = 0;", w.real)
				w.loop("k", "0", p, func() { w.line("s += %s * %s;", w.at(rows, "i", "k"), w.at(rows, "j", "k")) })
				w.line("%s = s;", w.at(w.output(n, n), "i", "j"))
			})
		})
		return
	}
	var operands []string
	for range 1 + w.IntN(3) {
		a := w.input(n)
		operands = append(operands, w.at(a, "i"), w.at(a, "j"))
	}
	if w.chance(0.4) {
		operands = append(operands, w.at(w.input(n, n), "i", "j"))
	}
	w.loop("i", "0", n, func() {
		w.line("%s s = 0;", w.real)
		w.loop("j", bounds[0], bounds[1], func() { w.line("s += %s;", w.expression(operands, w.operations(16))) })
		w.line("%s = s;", w.at(w.output(n), "i"))
	})
}

func (w *writer) branching() {
	dims, indices := w.shape(pick(w, 1, 2, 2))
	operands, out := w.operands(dims, indices, 1+w.IntN(3)), w.at(w.output(dims...), indices...)
	w.calls = pick(w, 0, 0, 0.3)
	last := indices[len(indices)-1]
	test := pick(w, fmt.Sprintf("%s > %.2f%s", operands[0], 0.55+0.9*w.Float64(), w.suffix), operands[0]+" > "+w.number("1.0"),
		operands[0]+" < "+operands[len(operands)-1], last+" % 3 == 0", "2 * "+last+" < "+dims[len(dims)-1])
	w.nest(dims, indices, 0, func() {
		if w.chance(0.25) {
			w.line("%s = %s ? %s : %s;", out, test, w.expression(operands, 0), w.expression(operands[:1], 2))
			return
		}
		w.block("if ("+test+")", func() { w.line("%s = %s;", out, w.expression(operands, w.operations(24))) })
		if w.chance(0.6) {
			w.block("else", func() { w.line("%s = %s;", out, w.expression(operands[:1], w.operations(12))) })
		}
	})
}

// recurrence carries a state along each row, or iterates on each element.
func (w *writer) recurrence() {
	dims, indices := w.shape(2)
	w.calls = pick(w, 0, 0, 0.3)
	iterating, states := w.chance(0.4), pick(w, 1, 1, 2, 4, 8)
	operands := w.operands(dims, indices, 1+w.IntN(2))
	w.loop("i", "0", dims[0], func() {
		if iterating {
			operands = []string{w.temporary(w.at(w.input(dims[0]), "i"))}
		}
		w.line("%s state[%d] = {0};", w.real, states)
		w.loop("j", "0", dims[1], func() {
			drive := w.temporary(w.expression(operands, w.operations(6)))
			w.loop("k", "0", fmt.Sprint(states), func() {
				w.line("state[k] = %s;", pick(w, w.constant()+" * state[k] + "+drive, w.call("sqrt", "state[k] + "+drive), drive+" / (state[k] + "+w.constant()+")",
					w.constant()+" * state[k] + "+drive))
			})
			if !iterating {
				w.line("%s = state[0] + state[%d];", w.at(w.output(dims...), indices...), states-1)
			}
		})
		if iterating {
			w.line("%s = state[0] + state[%d];", w.at(w.output(dims[0]), "i"), states-1)
		}
	})
}

func (w *writer) integers() {
	dims, indices := w.shape(pick(w, 1, 2, 2))
	element := pick(w, "unsigned char", "unsigned short", "unsigned", "unsigned", "unsigned long")
	first, second := w.at(w.declare(element, false, dims...), indices...), w.at(w.declare(element, false, dims...), indices...)
	kind := w.IntN(4)
	if kind == 0 {
		w.result = "unsigned long"
		w.line("unsigned long total = 0;")
	}
	w.nest(dims, indices, 0, func() {
		w.line("unsigned x = %s, y = %s;", first, second)
		for range 1 + w.operations(12) {
			w.line("%s;", pick(w, "x = x * 2654435761u + y", "x ^= x >> 15", "y += x & 255", "x = (x + y + 1) >> 1", "x = x > y ? x - y : y - x",
				"y = y * 3 + 1", "x = x < 200 ? x : 200", "x += y / 7", pick(w, "x ^= y << 3", "x += x % (y | 1)")))
		}
		switch kind {
		case 0:
			w.line("total += x + y;")
		case 1:
			bins := 16 << w.IntN(12)
			counts := w.declare("unsigned", true, fmt.Sprint(bins))
			w.describe(counts, "")
			w.line("%s += 1;", w.at(counts, fmt.Sprintf("(x + y) * 2246822519u >> 9 & %d", bins-1)))
		default:
			w.line("%s = x + y;", w.at(w.declare(element, true, dims...), indices...))
		}
	})
	if kind == 0 {
		w.line("return total;")
	}
}

// rowPasses goes over each row twice, as a softmax or a normalisation does.
func (w *writer) rowPasses() {
	dims, indices := w.shape(2)
	w.calls = pick(w, 0, 0.4)
	operands := w.operands(dims, indices, 1+w.IntN(2))
	w.loop("i", "0", dims[0], func() {
		totals := []string{"s", "u"}[:1+w.IntN(2)]
		for _, total := range totals {
			w.line("%s %s = %s;", w.real, total, w.constant())
			w.loop("j", "0", dims[1], func() { w.accumulate(total, w.expression(operands, w.operations(6)), w.IntN(6)) })
		}
		w.loop("j", "0", dims[1], func() {
			w.line("%s = %s / (%s);", w.at(w.output(dims...), indices...), w.expression(operands, w.operations(8)), strings.Join(totals, " + "))
		})
	})
}
