package hostile_test

import (
	"fmt"
	"slices"
	"strings"
)

// body is one nest, or neighbours, or some in a loop over time.
func (w *writer) body() []string {
	nests := []string{w.nest()}
	if w.chance(0.25) {
		w.arrays[0], w.arrays[1] = w.arrays[1], w.arrays[0]
		nests = append(nests, w.nest())
	}
	switch {
	case w.chance(0.15):
		if a, b := w.arrays[0].pointer, w.arrays[1].pointer; a != "" && b != "" && w.mayOverlap && w.chance(0.5) {
			nests = append(nests, fmt.Sprintf("$E *old = %s; %[1]s = %s; %[2]s = old;", a, b))
		}
		if w.awkward(0.2) {
			nests = append(nests, w.arrays[0].at("0")+" += 1;")
		}
		return []string{"for (int t = 0; ¤t < steps; t++) {\n" + indented(nests...) + "}"}
	case w.awkward(0.1):
		nests[0] = "if (k != 2)\n" + strings.TrimSuffix(indented(nests[0]), "\n") + pick(w, "", "\nelse\n  out[5] = 1;")
	case w.awkward(0.05):
		nests = slices.Insert(nests, 0, pick(w, "if (n > 7) n = 7;", "n += k;", "if (k < 1) return;", "m = m * 2 - 1;"))
	}
	return nests
}

func (w *writer) nest() string {
	for _, a := range w.arrays {
		a.usual = ""
	}
	return w.loop(pick(w, 1, 1, 1, 1, 2, 2, 2, 2, 3))
}

func (w *writer) loop(depth int) string {
	index := []string{"i", "j", "l"}[len(w.indices)]
	header := w.header(index, []string{"n", "m", "2"}[len(w.indices)])
	w.indices = append(w.indices, index)
	defer func() { w.indices = w.indices[:len(w.indices)-1] }()
	var statements []string
	if depth > 1 && w.chance(0.15) {
		statements = append(statements, w.statement())
	}
	if depth > 1 {
		usual := [...]string{w.arrays[0].usual, w.arrays[1].usual}
		statements = append(statements, w.loop(depth-1))
		w.arrays[0].usual, w.arrays[1].usual = usual[0], usual[1]
	}
	for range pick(w, 1, 1, 1, 2, 2, 3) {
		if depth == 1 || w.chance(0.08) {
			statements = append(statements, w.statement())
		}
	}
	bare := len(statements) == 1 && (depth > 1 || strings.Count(statements[0], ";") == 1)
	if bare && !strings.Contains(statements[0], "#") && w.chance(0.6) {
		return header + "\n" + strings.TrimSuffix(indented(statements...), "\n")
	}
	return header + " {\n" + indented(statements...) + "}"
}

func (w *writer) bound(usual string) string {
	if !w.awkward(0.3) {
		return usual
	}
	switch choice := w.IntN(9); {
	case choice == 0:
		return w.macro("COUNT", "9", "1", "17")
	case choice == 1:
		return w.record() + "n"
	case choice == 2:
		once(&w.before, "int length = w->n, *counted = w->twist == length_in_indices ? w->x : &length;")
		w.parameter("int *length", "counted")
		w.locals = append(w.locals, "(void)"+w.indexAt("0")+";")
		return "*length"
	case choice == 3:
		once(&w.above, "#define K_MIN(x, y) ((x) < (y) ? (x) : (y))")
		return "K_MIN(" + usual + ", " + pick(w, "ld", "4", "k") + ")"
	case choice == 4:
		return w.global("int", "limit", "w->n")
	case choice < 7 && len(w.indices) > 0:
		return strings.ReplaceAll(pick(w, "@", "@ + 1", "n - @", "n / (@ + 1)", "m / n", "@ % 4", w.indexAt(w.indices[0])), "@", w.indices[0])
	}
	return strings.ReplaceAll(pick(w, "@ - 1", "@ - 1", "@ - 2", "@ + k", "@ / 2", "2 * @", "(unsigned)@", "(long)@", "(unsigned char)@", "@ * 0.5", "1", "0"), "@", usual)
}

// header writes a for statement up to its body. In its templates, @ is the index and # its bound.
func (w *writer) header(index, usualBound string) string {
	typ, form := "$S", "@ = 0; ¤@ < #; @++"
	if w.awkward(0.2) {
		typ = pick(w, "int", "int", "long", "size_t", "unsigned", "short", "unsigned char", "signed char", "enum K_side")
	}
	if typ == "enum K_side" {
		once(&w.above, "enum K_side { K_left, K_right };")
	}
	if w.awkward(0.4) {
		form = pick(w, "@ = 1; ¤@ < #; ++@", "@ = 1; ¤@ <= #; @++", "@ = 0; ¤@ != #; @++", "@ = k; ¤@ != #; ++@", "@ = k; ¤@ < #; @++",
			"@ = -2; ¤@ < #; @++", "@ = # - 1; ¤@ >= 0; @--", "@ = #; ¤@ > 0; @--", "@ = #; ¤@ != 0; --@", "@ = #; ¤@ > k; @ -= 2",
			"@ = 0; ¤@ < #; @ += 2", "@ = 0; ¤@ < #; @ += k", "@ = 0; ¤@ < #; @ = @ + 3", "@ = 0; ¤# > @; @ += 1", "@ = 0; ¤@ + 1 < #; @++",
			"@ = 0; ¤(@ < #); @++", "@ = 0; ¤(@) < (#); (@)++", "@ = 0; ¤@ < # && @ < 6; @++", "@ = 250; ¤@ != #; @++", "@ = 1; ¤@ < #; @ *= 2")
	}
	if w.chance(0.25) {
		w.local(typ, index, "77", 0.4*w.hostility)
		typ = ""
	} else {
		typ += " "
	}
	bound := w.bound(usualBound)
	if strings.Contains(bound, " ") && strings.Contains(form, "# - 1") {
		bound = "(" + bound + ")"
	}
	return "for (" + typ + strings.NewReplacer("@", index, "#", bound).Replace(form) + ")"
}
