// Package hostile_test builds and runs every change that loopcast offers for programs
// that invite a wrong one: random kernels, and the traps in testdata.
package hostile_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// kernel is a random C function, with an entry function that calls it on a world.
//
// Its text is marked up for the probe: «x» is an access through a pointer, ‹j¦m› a subscript that
// must be within a row, and ¤ a loop's test. Each name of file scope starts with K_, so that copies can be told apart.
type kernel struct {
	// text is what loopcast reads, and hidden what another file would hold.
	text, hidden string
	// otherBuild defines macros that loopcast is not told of.
	otherBuild string
	element    element
	// mayOverlap is set unless the user has said that the arrays are distinct, in the text or by assumeDistinct.
	mayOverlap, assumeDistinct bool
	sizes                      map[string]float64
}

type element struct {
	name  string
	bytes int
	real  bool
}

var elements = []element{
	{"double", 8, true}, {"double", 8, true}, {"double", 8, true}, {"float", 4, true}, {"float", 4, true},
	{"int", 4, false}, {"int", 4, false}, {"unsigned", 4, false}, {"long", 8, false}, {"short", 2, false}, {"unsigned char", 1, false},
}

var (
	markup      = regexp.MustCompile(`[«»‹¤]|¦[^›]*›`)
	probeMarkup = strings.NewReplacer("«", "AT(", "»", ")", "‹", "within(", "¦", ", ", "›", ")", "¤", "tick(), ")
)

func unmarked(text string) string { return markup.ReplaceAllString(text, "") }

// writer makes one kernel. In its templates, $E is the element type and $S that of the sizes.
type writer struct {
	*rand.Rand
	kernel
	// hostility scales the odds of every awkward choice.
	hostility float64
	size      string
	arrays    []*array
	// indices names those of the loops around the code that is being written.
	indices []string

	// above holds definitions for the top of the file, and locals and results the start and end of the function.
	above, locals, results []string
	// parameters and arguments go together. before and after are the entry function's statements round the call.
	parameters, arguments, before, after []string
}

func newKernel(seed uint64, number int, inviting bool) kernel {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, uint64(number)))}
	w.hostility = pick(w, 0.25, 0.5, 0.5, 1, 1, 1.5)
	if inviting {
		w.hostility /= 2 // or few would be restructured
	}
	w.element, w.size = pick(w, elements...), "int"
	if w.awkward(0.5) {
		w.size = pick(w, "long", "size_t", "size_t", "unsigned", "unsigned", "short", "unsigned char")
	}
	w.assumeDistinct = w.chance(0.2)
	w.mayOverlap = !w.assumeDistinct
	w.sizes = map[string]float64{"n": pick(w, 100.0, 2000, 30000), "m": pick(w, 20.0, 120, 3000), "ld": 3000, "k": 1, "steps": 20}
	for _, name := range []string{"n", "m", "ld", "steps"} {
		w.parameter("$S "+name, "w->"+name)
	}
	w.parameter("int k", "w->k")
	w.declareArrays()
	if inviting {
		w.assemble(w.inviting())
	} else {
		w.assemble(w.body())
	}
	return w.kernel
}

func pick[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *writer) chance(odds float64) bool { return w.Float64() < odds }

func (w *writer) awkward(odds float64) bool { return w.chance(odds * w.hostility) }

func (w *writer) parameter(declaration, argument string) {
	if !slices.Contains(w.parameters, declaration) {
		w.parameters, w.arguments = append(w.parameters, declaration), append(w.arguments, argument)
	}
}

func once(list *[]string, line string) {
	if !slices.Contains(*list, line) {
		*list = append(*list, line)
	}
}

// macro defines one that another build may set otherwise, and returns its name.
func (w *writer) macro(name string, values ...string) string {
	name = "K_" + name
	if !slices.ContainsFunc(w.above, func(line string) bool { return strings.Contains(line, "#define "+name+" ") }) {
		definition := fmt.Sprintf("#define %s %s", name, values[0])
		if w.chance(0.7) {
			definition = fmt.Sprintf("#ifndef %s\n%s\n#endif", name, definition)
			w.otherBuild += fmt.Sprintf("#define %s %s\n", name, pick(w, values...))
		}
		w.above = append([]string{definition}, w.above...)
	}
	return name
}

// local declares a variable at the top of the function. With some odds, its last value is part of the result.
func (w *writer) local(typ, name, initial string, readAfter float64) string {
	if !slices.ContainsFunc(w.locals, func(line string) bool { return strings.Contains(line, " "+name+" = ") }) {
		w.locals = append(w.locals, fmt.Sprintf("%s %s = %s;", typ, name, initial))
		if w.chance(readAfter) {
			w.results = append(w.results, fmt.Sprintf("out[%d] += %s;", len(w.results)%6, name))
		}
	}
	return name
}

// global declares a scalar, which the entry function sets and then reports.
func (w *writer) global(typ, name, initial string) string {
	name = "K_" + name
	once(&w.above, fmt.Sprintf("%s %s;", typ, name))
	if line := fmt.Sprintf("%s = %s;", name, initial); !slices.Contains(w.before, line) {
		w.before = append([]string{line}, w.before...)
	}
	once(&w.after, fmt.Sprintf("w->out[6] = w->out[6] * 3 + %s;", name))
	return name
}

// elsewhere declares a function whose definition loopcast does not see.
func (w *writer) elsewhere(head, body string) {
	if declaration := head + ";"; !slices.Contains(w.above, declaration) {
		w.above = append(w.above, declaration)
		w.hidden += head + " { " + body + " }\n"
	}
}

func indented(lines ...string) string {
	text := strings.Join(lines, "\n")
	return strings.ReplaceAll("  "+strings.ReplaceAll(text, "\n", "\n  "), "  #", "#") + "\n"
}

// worldType is all that loopcast needs of world.h.
const worldType = `#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <string.h>
#ifndef K_BATCH
struct world { void *a, *b, *c; int *x; long n, m, ld, k, steps; int twist; void (*own)(void *, unsigned long); double out[8]; };
enum twist { plain, array_is_global, array_is_scalar, rows_repeat, length_in_indices };
#endif
`

func (w *writer) assemble(body []string) {
	w.parameter("double *out", "w->out")
	call := fmt.Sprintf("K_f(%s);", strings.Join(w.arguments, ", "))
	entry := "void K_enter(struct world *w) {\n" + indented(slices.Concat(w.before, []string{call}, w.after)...) + "}\n"
	storage := ""
	if w.chance(0.25) {
		storage = "static "
	}
	w.text = strings.Join(w.above, "\n") + "\n"
	w.text += fmt.Sprintf("%svoid K_f(%s) {\n", storage, strings.Join(w.parameters, ", "))
	w.text += indented(slices.Concat(w.locals, body, w.results)...) + "}\n"
	if storage != "" {
		w.text += entry
	} else {
		w.hidden += entry
	}
	types := strings.NewReplacer("$E", w.element.name, "$S", w.size)
	w.text, w.hidden = types.Replace(w.text), types.Replace(w.hidden)
	maps.DeleteFunc(w.sizes, func(_ string, size float64) bool { return size > 255 && w.size == "unsigned char" })
}
