package synth

import (
	"fmt"
	"math"
	"slices"
)

// Inputs lie between 0.5 and 1.5, and every operation keeps its result positive and near 1.

func (w *writer) constant() string { return fmt.Sprintf("%.3f%s", 0.3+0.4*w.Float64(), w.suffix) }

func (w *writer) number(text string) string { return text + w.suffix }

// operations draws how much arithmetic a body has: mostly a little, sometimes a lot.
func (w *writer) operations(most float64) int {
	return int(math.Pow(most, w.Float64()*w.Float64()+0.3*w.Float64()))
}

// expression combines every one of the operands in about some more operations.
func (w *writer) expression(operands []string, extra int) string {
	terms := slices.Clone(operands)
	for range extra / 2 {
		terms = append(terms, pick(w, operands...))
	}
	w.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
	if len(terms) == 1 && extra > 0 {
		terms[0] = w.unary(terms[0])
	}
	chained := w.chance(0.5)
	for len(terms) > 1 {
		combined := w.binary(terms[0], terms[1])
		if w.chance(w.calls) {
			combined = w.unary(combined)
		}
		if len(combined) > 70 {
			combined = w.temporary(combined)
		}
		terms = append(terms[2:], combined)
		if chained {
			terms[0], terms[len(terms)-1] = terms[len(terms)-1], terms[0]
		}
	}
	return terms[0]
}

func (w *writer) temporary(value string) string {
	w.temporaries++
	name := fmt.Sprint("t", w.temporaries)
	w.line("%s %s = %s;", w.real, name, value)
	return name
}

func (w *writer) binary(a, b string) string {
	if w.chance(w.calls / 2) {
		return pick(w, fmt.Sprintf("(%s / (%s + %s))", a, b, w.constant()), w.call("fmax", a+", "+b), w.call("fmin", a+", "+b),
			w.call("hypot", a+", "+b), w.call("atan2", a+", "+b))
	}
	switch w.IntN(7) {
	case 0, 1:
		return fmt.Sprintf("(%s * %s + %s)", w.constant(), a, b)
	case 2:
		return fmt.Sprintf("(%s * %s * %s + %s)", a, b, w.number("0.25"), w.constant())
	case 3:
		return fmt.Sprintf("(%s + %s)", w.call("fabs", a+" - "+b), w.constant())
	case 4:
		return fmt.Sprintf("%s * (%s + %s)", w.number("0.5"), a, b)
	case 5:
		return fmt.Sprintf("(%s * %s)", a, b)
	}
	return fmt.Sprintf("(%s + %s)", a, b)
}

func (w *writer) call(name, args string) string { return name + w.suffix + "(" + args + ")" }

func (w *writer) unary(x string) string {
	if w.calls == 0 {
		return fmt.Sprintf("(%s * %s)", w.constant(), x)
	}
	one := w.number("1.0")
	switch w.IntN(12) {
	case 0, 1, 2:
		return w.call("sqrt", x)
	case 3, 4:
		return fmt.Sprintf("(%s + %s)", w.call("exp", "-"+w.number("0.1")+" * "+x), w.constant())
	case 5:
		return w.call("log", one+" + "+x)
	case 6:
		return fmt.Sprintf("(%s + %s)", w.number("1.5"), w.call(pick(w, "sin", "cos"), x))
	case 7:
		return w.call("pow", x+", "+w.constant())
	case 8:
		return w.call(pick(w, "tanh", "erf", "cbrt", "atan", "log1p"), x)
	case 9:
		return fmt.Sprintf("(%s + %s)", w.call("floor", w.number("2.0")+" * "+x), w.constant())
	}
	return fmt.Sprintf("(%s / (%s + %s))", one, x, w.constant())
}

// operands declares some inputs over a grid, whole, broadcast or transposed, and returns their elements.
func (w *writer) operands(dims, indices []string, count int) (elements []string) {
	for i := range count {
		ownDims, own := dims, indices
		switch {
		case len(dims) > 1 && i > 0 && w.chance(0.25):
			d := w.IntN(len(dims))
			ownDims, own = dims[d:d+1], indices[d:d+1]
		case len(dims) > 1 && w.chance(0.12):
			ownDims, own = slices.Clone(dims), slices.Clone(indices)
			slices.Reverse(ownDims)
			slices.Reverse(own)
		case len(dims) == 1 && w.chance(0.2):
			stride := pick(w, 2, 3, 4, 8, 16)
			a := w.input(fmt.Sprintf("%d * %s", stride, dims[0]))
			for part := range 1 + w.IntN(min(stride, 3)) {
				elements = append(elements, w.at(a, fmt.Sprintf("%d * %s + %d", stride, indices[0], part)))
			}
			continue
		}
		elements = append(elements, w.at(w.input(ownDims...), own...))
	}
	return elements
}

func shifted(index string, by int) string {
	switch {
	case by > 0:
		return fmt.Sprintf("%s + %d", index, by)
	case by < 0:
		return fmt.Sprintf("%s - %d", index, -by)
	}
	return index
}

// neighbours lists the elements of a star or a box around a point.
func (w *writer) neighbours(a array, indices []string, radius int, box bool) (elements []string) {
	offsets := make([]int, len(indices))
	var visit func(d int)
	visit = func(d int) {
		if d < len(indices) {
			for offsets[d] = -radius; offsets[d] <= radius; offsets[d]++ {
				visit(d + 1)
			}
			return
		}
		moved, subscripts := 0, make([]string, len(indices))
		for i, by := range offsets {
			subscripts[i] = shifted(indices[i], by)
			if by != 0 {
				moved++
			}
		}
		if box || moved <= 1 {
			elements = append(elements, w.at(a, subscripts...))
		}
	}
	visit(0)
	return elements
}
