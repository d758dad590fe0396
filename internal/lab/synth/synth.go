// Package synth writes seeded random C kernels. Each is correct, free of
// overflow and safe to run again and again on the same data, so that it can be
// measured as well as labelled.
package synth

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Made is one kernel.
type Made struct {
	Name, Function, Family, Text string
}

var families = []struct {
	name  string
	write func(*writer)
}{
	{"map", (*writer).mapping}, {"reduction", (*writer).reduction}, {"stencil", (*writer).stencil}, {"contraction", (*writer).contraction},
	{"gather", (*writer).gather}, {"triangular", (*writer).triangular}, {"branch", (*writer).branching}, {"math", (*writer).mathematics},
	{"time", (*writer).timeLoop}, {"recurrence", (*writer).recurrence}, {"integer", (*writer).integers}, {"rows", (*writer).rowPasses},
	{"records", (*writer).records}, {"search", (*writer).searching}, {"short", (*writer).short}, {"pixels", (*writer).pixels},
	{"idioms", (*writer).idioms}, {"carried", (*writer).carried}, {"openmp", (*writer).handWritten}, {"phases", (*writer).phases},
	{"zones", (*writer).zones}, {"elements", (*writer).elements}, {"pairs", (*writer).pairs}, {"events", (*writer).events},
}

// Kernel writes the kernel with some index under a seed.
func Kernel(seed uint64, index int) Made {
	family := families[index%len(families)]
	w := &writer{Rand: rand.New(rand.NewPCG(seed, uint64(index))), depth: 1, real: "double", counter: "int", result: "void"}
	if w.chance(0.45) {
		w.real, w.suffix = "float", "f"
	}
	if w.chance(0.2) {
		w.counter = "long"
	}
	w.flat, w.restrict, w.inclusive = w.chance(0.5), w.chance(0.2), w.chance(0.1)
	family.write(w)
	name := fmt.Sprintf("%s_%d_%05d", family.name, seed, index)
	return Made{name, name + "_serial", family.name, w.text(name + "_serial")}
}

// writer builds one kernel's text.
type writer struct {
	*rand.Rand
	real, suffix, counter, result string
	flat, restrict, inclusive     bool

	sizes, params, notes []string
	arrays               []array
	helpers, body        strings.Builder
	depth, temporaries   int
	// calls is the chance that an operation is a call or a division.
	calls float64
}

type array struct {
	name, element string
	dims          []string
	written       bool
}

func (w *writer) chance(p float64) bool { return w.Float64() < p }

func pick[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *writer) line(format string, args ...any) {
	w.body.WriteString(strings.Repeat("  ", w.depth) + fmt.Sprintf(format, args...) + "\n")
}

func (w *writer) block(header string, inside func()) {
	w.line("%s {", header)
	w.depth++
	inside()
	w.depth--
	w.line("}")
}

// size declares a size parameter.
func (w *writer) size(name string) string {
	if !slices.Contains(w.sizes, name) {
		w.sizes = append(w.sizes, name)
	}
	return name
}

func (w *writer) loop(index, from, to string, inside func()) {
	test := fmt.Sprintf("%s < %s", index, to)
	if w.inclusive {
		test = fmt.Sprintf("%s <= %s - 1", index, to)
	}
	w.block(fmt.Sprintf("for (%s %s = %s; %s; %s++)", w.counter, index, from, test, index), inside)
}

var indexNames, sizeNames = []string{"i", "j", "k", "l"}, []string{"n", "m", "p", "q"}

// shape declares the sizes of a grid, and returns them with its indices.
func (w *writer) shape(rank int) (dims, indices []string) {
	for _, name := range sizeNames[:rank] {
		dims = append(dims, w.size(name))
	}
	return dims, indexNames[:rank]
}

// nest loops over a grid, less a margin, sometimes in the wrong order for its layout.
func (w *writer) nest(dims, indices []string, margin int, inside func()) {
	if len(dims) > 1 && w.chance(0.15) {
		dims, indices = slices.Clone(dims), slices.Clone(indices)
		slices.Reverse(dims)
		slices.Reverse(indices)
	}
	var level func(d int)
	level = func(d int) {
		switch {
		case d == len(dims):
			inside()
		case margin == 0:
			w.loop(indices[d], "0", dims[d], func() { level(d + 1) })
		default:
			w.loop(indices[d], fmt.Sprint(margin), fmt.Sprintf("%s - %d", dims[d], margin), func() { level(d + 1) })
		}
	}
	level(0)
}

func (w *writer) declare(element string, written bool, dims ...string) array {
	a := array{string(rune('a'+len(w.arrays)%8)) + strings.Repeat("x", len(w.arrays)/8), element, dims, written}
	w.arrays = append(w.arrays, a)
	return a
}

func (w *writer) input(dims ...string) array  { return w.declare(w.real, false, dims...) }
func (w *writer) output(dims ...string) array { return w.declare(w.real, true, dims...) }

// describe tells the measuring driver what an integer array holds.
func (w *writer) describe(a array, contents string) {
	w.notes = append(w.notes, strings.TrimSpace(fmt.Sprintf("array %s[%s] %s", a.name, product(a.dims), contents)))
}

func parenthesised(term string) string {
	if strings.ContainsAny(term, "+-") {
		return "(" + term + ")"
	}
	return term
}

func product(dims []string) string {
	terms := make([]string, len(dims))
	for i, dim := range dims {
		terms[i] = parenthesised(dim)
	}
	return strings.Join(terms, " * ")
}

// at is an element of an array.
func (w *writer) at(a array, subscripts ...string) string {
	if !w.flat {
		return a.name + "[" + strings.Join(subscripts, "][") + "]"
	}
	offset := subscripts[0]
	for d := 1; d < len(subscripts); d++ {
		offset = fmt.Sprintf("%s * %s + %s", parenthesised(offset), parenthesised(a.dims[d]), subscripts[d])
	}
	return a.name + "[" + offset + "]"
}

func (w *writer) text(function string) string {
	var params []string
	for _, size := range w.sizes {
		params = append(params, w.counter+" "+size)
	}
	for _, a := range w.arrays {
		element, restrict := a.element, ""
		if !a.written {
			element = "const " + element
		}
		if w.restrict {
			restrict = "restrict "
		}
		if w.flat || len(a.dims) == 1 {
			params = append(params, element+" *"+restrict+a.name)
		} else {
			params = append(params, fmt.Sprintf("%s %s[%s%s]", element, a.name, restrict, strings.Join(a.dims, "][")))
		}
	}
	var out strings.Builder
	out.WriteString("#include <math.h>\n\n" + w.helpers.String())
	for _, note := range w.notes {
		out.WriteString("// loopcast: " + note + "\n")
	}
	fmt.Fprintf(&out, "%s %s(%s) {\n%s}\n", w.result, function, strings.Join(append(params, w.params...), ", "), w.body.String())
	return out.String()
}
