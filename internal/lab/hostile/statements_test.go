package hostile_test

import (
	"fmt"
	"strings"
)

func (w *writer) index() string { return pick(w, w.indices...) }

// value is an expression without side effects.
func (w *writer) value() string {
	switch {
	case w.chance(0.35):
		return w.read() + pick(w, " + ", " - ", " * ") + w.operand()
	case w.awkward(0.1):
		return fmt.Sprintf("%s ? %s : %s", w.test(), w.read(), w.operand())
	}
	return w.read() + pick(w, " + 1", " * 2", " + "+w.index())
}

func (w *writer) operand() string {
	if !w.awkward(0.4) {
		return w.read()
	}
	switch w.IntN(7) {
	case 0:
		return w.global("$E", "scale", "2")
	case 1:
		return w.record() + "weight"
	case 2:
		once(&w.above, "static $E K_twice($E v) { return v + v; }")
		return "K_twice(" + w.read() + ")"
	case 3:
		once(&w.above, "static const $E K_weights[4] = {1, 2, 3, 5};")
		return "K_weights[" + w.index() + " & 3]"
	case 4:
		return pick(w, "fabs(", "sqrt(3.0 + ", "floor(") + w.read() + ")"
	case 5:
		return w.macro("GAIN", "2", "3", "(k + 1)")
	}
	return pick(w, w.arrays...).at(pick(w, "0", "k", "m"))
}

func (w *writer) test() string {
	i := w.index()
	switch w.IntN(6) {
	case 0:
		return w.read() + " > 4"
	case 1:
		return w.indexAt(i) + " & 1"
	case 2:
		return i + " < m && " + pick(w, w.arrays...).at(i) + " > 1"
	}
	return strings.ReplaceAll(pick(w, "@ < m", "@ > 0", "@ < 3", "@ % 2", "@ != k", "@ + 1 < n", "k > 0", "@ == 0", "@ - k < 4u", "(unsigned char)@ < 9"), "@", i)
}

func (w *writer) store() string {
	return w.written() + pick(w, " = ", " = ", " = ", " += ", " -= ") + w.value() + ";"
}

func (w *writer) statement() string {
	switch {
	case w.awkward(0.45):
		return pick(w, w.guarded, w.guarded, w.temporary, w.temporary, w.total, w.total, w.scatter, w.call, w.scratch, w.counter, w.preprocessed, w.oddity)()
	case w.chance(0.15):
		return pick(w, w.guarded, w.temporary, w.total)()
	}
	return w.store()
}

func (w *writer) guarded() string {
	switch w.IntN(8) {
	case 0:
		return "if (" + w.test() + ") " + pick(w, "continue;", "continue;", "break;") + "\n" + w.store()
	case 1:
		return fmt.Sprintf("switch (%s & 3) {\ncase 0: %s break;\ncase 1: %s\ndefault: break;\n}", w.index(), w.store(), w.store())
	case 2, 3:
		return fmt.Sprintf("if (%s) %s\nelse %s", w.test(), w.store(), w.store())
	}
	return fmt.Sprintf("if (%s) {\n%s}", w.test(), indented(w.statement()))
}

func (w *writer) temporary() string {
	if w.chance(0.4) {
		return fmt.Sprintf("{\n%s}", indented("$E v = "+w.value()+";", w.written()+" = v * v;"))
	}
	name := w.local("$E", "held", "3", 0.4)
	if w.awkward(0.15) {
		name = w.global("$E", "shared", "3")
	}
	set, use := name+" = "+w.value()+";", w.written()+" = "+name+" + 1;"
	switch {
	case w.awkward(0.15):
		return use + "\n" + set
	case w.awkward(0.2):
		return "if (" + w.test() + ") " + set + pick(w, "", "\n"+use)
	}
	return set + "\n" + use
}

// total updates a scalar. In its templates, @ is the scalar and # the term.
func (w *writer) total() string {
	typ := pick(w, "$E", "$E", "double", "long", "unsigned", "int", "unsigned char", "_Bool")
	name := "total_" + strings.NewReplacer("$", "", " ", "_").Replace(typ)
	if w.awkward(0.1) {
		name = w.global(typ, name, "2")
	} else {
		w.local(typ, name, pick(w, "0", "1", "2", "5"), 0.95)
	}
	term, forms := w.read(), []string{"@ += #;", "@ += #;", "@ = @ + #;", "@ -= #;", "if (# > @) @ = #;", "@ = # < @ ? # : @;", "if (# > 4) @++;"}
	if w.awkward(0.6) {
		forms = []string{"@ = @ && # > 1;", "@ = @ || # > 9;", "@ = # - @;", "@ = (unsigned char)(@ + #);", "@ = (short)@ + #;", "@ += # * 0.5;",
			"@ = @ > # ? @ : #;", "if (!(@ >= #)) @ = #;", "@ = fmax(@, #);", "if (fabs(#) > @) @ = fabs(#);", "@ *= # > 4 ? 1 : -1;", "(@) += #;",
			"@ = (long)@ ^ (long)(# > 2);", "if (@ < 50) @ += #;", "if (# > 9) @ = 1;", "@ += #; @ *= -1;", "if (# > 4) @ = @ && k;"}
	}
	if integer := typ != "$E" && typ != "double"; integer && w.chance(0.5) {
		term, forms = w.indexAt(w.index()), append(forms, "@ ^= #;", "@ |= #;", "@ &= # + 1;")
	}
	return strings.NewReplacer("@", name, "#", term).Replace(pick(w, forms...))
}

func (w *writer) scatter() string {
	slot := pick(w, w.indexAt(w.index()), w.index()+" % 4", "0", "k")
	forms := []string{"@ += 1;", "@++;", "@ += #;", "(@) += #;", "@ = @ + #;", "@ -= #;", "@ = #;", "@ += 0.5;", "if (# > @) @ = #;", "@ += 1; @ *= 2;"}
	element := w.arrays[1].at(slot)
	if w.chance(0.3) {
		once(&w.locals, "$E bins[8] = {1};")
		once(&w.results, "out[5] += bins[0] + 2 * bins[1] + 3 * bins[3];")
		element = "bins[(" + slot + ") & 7]"
	}
	return strings.NewReplacer("@", element, "#", w.anyElement(w.arrays[2])).Replace(pick(w, forms...))
}

func (w *writer) call() string {
	switch w.IntN(7) {
	case 0:
		once(&w.above, "static void K_put($E *to, $E v) { «to[0]» = v; }")
		return fmt.Sprintf("K_put(&%s, %s);", w.written(), w.value())
	case 1:
		once(&w.above, "static void K_smear($E *to, int count) { for (int q = 0; ¤q < count; q++) «to[q]» += q; }")
		return fmt.Sprintf("K_smear(&%s, %s);", w.written(), pick(w, "1", "2", "k", "m"))
	case 2:
		calls := w.global("int", "calls", "0")
		once(&w.above, "static int K_next(void) { return "+calls+"++ & 7; }")
		return w.written() + " = K_next();"
	case 3:
		calls := w.global("int", "calls", "0")
		once(&w.above, "static $E K_count($E v) { return v + ("+calls+"++ & 3); }\n$E (*K_apply)($E) = K_count;")
		return fmt.Sprintf("%s = %s(%s);", w.written(), pick(w, "K_apply", "(*K_apply)", "(k ? K_count : K_apply)"), w.read())
	case 4:
		w.elsewhere("$E K_outside($E v)", "return v + ("+w.global("int", "calls", "0")+"++ & 3);")
		return w.written() + " = K_outside(" + w.read() + ");"
	case 5:
		once(&w.locals, "errno = 0;")
		once(&w.results, "out[5] += errno;")
		return fmt.Sprintf("%s = log(%s - 1.0) > 1;", w.written(), w.read())
	}
	once(&w.above, "static void K_split($E v, $E *low, $E *high) { *low = v - 1; if (v > 2) *high = v; }")
	low, high := w.local("$E", "low", "0", 0.3), w.local("$E", "high", "0", 0.3)
	return fmt.Sprintf("K_split(%s, &%s, &%s);\n%s = %s;", w.read(), low, high, w.written(), pick(w, low, low, high))
}

func (w *writer) scratch() string {
	declaration, filled := "$E work[4] = {0};", pick(w, "4", "4", "4", "3", "(m < 4 ? m : 4)")
	lines := []string{
		fmt.Sprintf("for (int q = 0; ¤q < %s; q++) work[q] %s %s + q;", filled, pick(w, "=", "=", "=", "+="), w.read()),
		fmt.Sprintf("%s = work[%s] + work[0];", w.written(), pick(w, "3", w.index()+" & 3")),
	}
	if w.chance(0.3) {
		return "{\n" + indented(declaration, lines[0], lines[1]) + "}"
	}
	once(&w.locals, declaration)
	if w.chance(0.3) {
		once(&w.results, "out[4] += work[2];")
	}
	return strings.Join(lines, "\n")
}

// counter uses a second index.
func (w *writer) counter() string {
	name := w.local(pick(w, "int", "int", "long", "unsigned", "unsigned char"), "next", pick(w, "0", "1", "250"), 0.5)
	store, step := w.arrays[1].at(name)+" = "+w.anyElement(w.arrays[2])+";", name+pick(w, "++;", "++;", " += 2;", " += k;", " += m;", "--;")
	if w.awkward(0.2) {
		return "if (" + w.test() + ") { " + store + " " + step + " }"
	}
	return pick(w, store+"\n"+step, step+"\n"+store)
}

func (w *writer) preprocessed() string {
	if w.chance(0.3) {
		w.above = append(w.above, "#undef K_SET\n#define K_SET(to, v) do { to = (v); } while (0)")
		return fmt.Sprintf("K_SET(%s, %s);", w.written(), w.value())
	}
	if w.chance(0.7) && !strings.Contains(w.otherBuild, "K_EXTRA") {
		w.otherBuild += "#define K_EXTRA\n"
	}
	extra := w.arrays[0].at("0") + " += " + w.index() + ";"
	if w.chance(0.4) {
		hook := fmt.Sprintf("K_HOOK%d", len(w.above))
		w.above = append(w.above, fmt.Sprintf("#ifdef K_EXTRA\n#define %s() out[5] = out[5] * 0.5 + 1\n#else\n#define %[1]s()\n#endif", hook))
		return hook + "();\n" + w.store()
	}
	return w.store() + "\n#ifdef K_EXTRA\n" + extra + pick(w, "", "\n#else\n"+w.store()) + "\n#endif"
}

func (w *writer) oddity() string {
	switch w.IntN(6) {
	case 0:
		return fmt.Sprintf("{ $E *p = &%s; «p[%s]» += 1; }", w.written(), pick(w, "0", "0", "1", "k"))
	case 1:
		return fmt.Sprintf("memmove(&%s, &%s, sizeof($E));", w.written(), w.read())
	case 2:
		return w.indexAt(pick(w, w.index(), "0")) + " = " + pick(w, "1", w.index()+" & 3") + ";"
	case 3:
		return w.record() + "weight = " + pick(w, "2", w.read()) + ";"
	case 4:
		return fmt.Sprintf("if (%s) %s;", w.test(), pick(w, "m = 2", w.index()+"++", "k = 1"))
	}
	return fmt.Sprintf("{ int q = 0; while (¤q < 3 && %s > q) q++; %s = q; }", w.read(), w.written())
}
