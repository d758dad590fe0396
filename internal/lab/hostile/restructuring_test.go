package hostile_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/parser"
)

// inviting is a body that asks to be cut into blocks, or fused.
func (w *writer) inviting() []string {
	body := pick(w, w.contraction, w.contraction, w.contraction, w.transposition, w.chain, w.sweep, w.sweep, w.triangle, w.mixture, w.mixture, w.repetition)()
	if w.chance(0.1) {
		return []string{"for (int t = 0; ¤t < steps; t++) {\n" + indented(body...) + "}"}
	}
	return body
}

// within writes a loop round what fill gives, with an awkward statement or a comment now and then.
func (w *writer) within(index, bound string, fill func() []string) string {
	header := w.header(index, bound)
	w.indices = append(w.indices, index)
	first, second := w.arrays[0].usual, w.arrays[1].usual
	defer func() { w.indices, w.arrays[0].usual, w.arrays[1].usual = w.indices[:len(w.indices)-1], first, second }()
	statements := fill()
	if w.awkward(0.15) {
		statements = slices.Insert(statements, w.IntN(len(statements)+1), w.statement())
	}
	if inner := statements[0]; strings.HasPrefix(inner, "for") && w.chance(0.25) {
		row := "row_" + index
		declaration := pick(w, "const $S ", "$S ", "long ") + row + " = " + index + pick(w, "", " + 0", " + k", " + "+w.indexAt(index)+" * 0") + ";"
		statements = append([]string{declaration, strings.ReplaceAll(inner, "("+index+") * ", "("+row+") * ")}, statements[1:]...)
	}
	if last := statements[len(statements)-1]; w.chance(0.2) && !strings.Contains(last, "held") {
		statements = slices.Insert(statements, 0, w.shadow(index, statements))
	}
	if w.chance(0.1) {
		statements[w.IntN(len(statements))] += pick(w, " // why", " /* how */", "\n/* two\n   lines */")
	}
	if text := statements[0]; len(statements) == 1 && (strings.HasPrefix(text, "for") || strings.Count(text, ";") == 1) && w.chance(0.6) {
		return header + "\n" + strings.TrimSuffix(indented(text), "\n")
	}
	return header + " {\n" + indented(statements...) + "}"
}

// shadow declares, for some statements, a variable of their own in place of one of the function's, or a pointer through which they reach an array.
func (w *writer) shadow(index string, statements []string) string {
	text := strings.Join(statements, "\n")
	for _, name := range []string{"sum", "l", "j"} {
		inner := name != index && !slices.Contains(w.indices, name) && w.chance(0.6)
		if inner && strings.Contains(text, "for ("+name+" = ") {
			return "int " + name + ";"
		} else if inner && name == "sum" && index == "i" && strings.Contains(text, "  sum = 0;") && !strings.Contains(text, "$E sum") && strings.HasPrefix(text, "for") {
			return "$E sum = 0;"
		}
	}
	pointer, own := pick(w, w.arrays...).pointer, "from_"+index
	if pointer == "" || !w.mayOverlap {
		return ";"
	}
	for i := range statements {
		statements[i] = strings.ReplaceAll(statements[i], "«"+pointer+"[", "«"+own+"[")
	}
	return "$E *" + own + " = " + pointer + pick(w, ";", " + 0;")
}

// cell is an element of an array that is seen as rows of some width.
func (w *writer) cell(a *array, row, column, width string) string {
	if w.awkward(0.2) {
		row, column = w.shifted(row), w.shifted(column)
	}
	if a.flat == nil {
		return a.grid(row, column)
	}
	if w.awkward(0.15) {
		width = pick(w, "ld", "n", "m", "k", "9")
	}
	return a.flat(fmt.Sprintf("(%s) * %s + (%s)", row, width, column))
}

func (w *writer) transposition() []string {
	return []string{w.within("i", "n", func() []string {
		return []string{w.within("j", "m", func() []string {
			to, from := w.cell(w.arrays[0], "j", "i", "n"), w.cell(pick(w, w.arrays[1], w.arrays[2], w.arrays[2]), "i", "j", "m")
			w.arrays[0].usual = to
			if w.chance(0.3) {
				held := w.local("$E", "held", "3", 0.3*w.hostility)
				return []string{held + " = " + from + ";", to + " += " + held + " * 2;"}
			}
			return []string{to + pick(w, " = ", " += ") + from + ";"}
		})}
	})}
}

// contraction sums over the innermost loop or the middle one, into a vector or a matrix.
func (w *writer) contraction() []string {
	a, b, c := w.arrays[0], w.arrays[1], w.arrays[2]
	product := func() string {
		return w.cell(b, "i", "l", "ld") + pick(w, " * ", " - ") + pick(w, w.cell(c, "l", "j", "m"), w.cell(c, "j", "l", "ld"))
	}
	return []string{w.within("i", "n", func() []string {
		switch w.IntN(5) {
		case 0, 1:
			return w.summed(a.at("i"), "j", "m", func() string { return pick(w, w.cell(c, "j", "i", "n"), w.cell(c, "i", "j", "m")+" * "+b.at("j")) })
		case 2:
			return []string{w.within("l", "ld", func() []string {
				return []string{w.within("j", "m", func() []string { return []string{w.cell(a, "i", "j", "m") + " += " + product() + ";"} })}
			})}
		}
		return []string{w.within("j", "m", func() []string { return w.summed(w.cell(a, "i", "j", "m"), "l", "ld", product) })}
	})}
}

// summed writes the statements that leave a total over a new loop in an element. In its templates, @ is the total and # the term.
func (w *writer) summed(element, index, bound string, term func() string) []string {
	total, start, finish := element, pick(w, "@ = 0;", "@ *= 2;", ""), pick(w, "", "", "@ += 1;")
	if w.chance(0.6) {
		total, finish = "sum", element+pick(w, " = @;", " += @ * 2;", " = @ > 3 ? @ : 1;")
		start = pick(w, "$E @ = 0;", "$E @ = "+element+";", "register $E @ = 1, other = "+w.indices[0]+";", "$E @;\n@ = 0;", "double @ = 0.5;")
		if w.chance(0.35) {
			start = w.local("$E", "sum", "3", 0.3*w.hostility) + pick(w, " = 0;", " = 1;", " = 0;", " += 1;")
		}
	}
	if w.chance(0.25) {
		start = pick(w, "const int first = ", "int first = ", "const $E first = ") + w.indices[0] + " * 2;\n" + start
		finish += "\n" + element + " += first;"
	}
	if strings.Contains(start, "other") {
		finish += "\n" + element + " -= other;"
	}
	if w.chance(0.2) && !w.assumeDistinct {
		w.parameter("$E *bias", "w->k & 1 ? w->c : 0")
		finish += "\n" + pick(w, "if (bias) # += $;", "# += bias != 0 ? $ : 1;", "if (!bias) # += 2; else if (k > 0) # += $;", "# += !bias;")
		finish = strings.NewReplacer("#", element, "$", through("bias")(pick(w, w.index(), w.index()+" + 1"))).Replace(finish)
	}
	w.arrays[0].usual = element
	loop := w.within(index, bound, func() []string {
		forms := []string{"@ += #;", "@ += #;", "@ += #;", "@ = @ * 0.5 + #;", "$E term = #;\n@ += term + term;", "if (# > 3) @ += 1;", "@ -= #; @ += 1;"}
		if w.awkward(0.3) {
			forms = []string{"if (# > 9) break;\n@ += 1;", "if (# > 4) continue;\n@ += 2;", "(@) += #;", "@ += #; if (@ > 9) @ = 0;", "$E first = #;\n@ += first;"}
		}
		return strings.Split(strings.NewReplacer("@", total, "#", term()).Replace(pick(w, forms...)), "\n")
	})
	named := strings.NewReplacer("@", total).Replace
	return slices.DeleteFunc([]string{named(start), loop, named(finish)}, func(text string) bool { return text == "" })
}

// sweep is a nest whose outer iterations depend on each other, in an order that blocks may or may not keep.
func (w *writer) sweep() []string {
	a, b, c := w.arrays[0], w.arrays[1], w.arrays[2]
	near := func(index string) string { return index + pick(w, "", "", "", "", " + 1", " + 2") }
	inner := func() string {
		return w.within("j", "m", func() (statements []string) {
			for range pick(w, 1, 2) {
				statements = append(statements, pick(w,
					b.at(near("j"))+" = "+b.at(near("j"))+" * 0.5 + "+w.cell(c, "i", "j", "m")+";",
					b.at("j")+" += "+w.cell(c, "j", "i", "n")+" - "+a.at(near("i"))+";",
					a.at(near("i"))+" += "+w.cell(c, "i", "j", "m")+";",
					w.cell(c, "i + 1", near("j"), "ld")+" = "+w.cell(c, "i", near("j"), "ld")+" + 1;"))
			}
			return statements
		})
	}
	return []string{w.within("i", "n", func() (statements []string) {
		statements = []string{inner()}
		for range pick(w, 0, 1, 2) {
			other := pick(w, a.at(near("i"))+" = "+pick(w, "1", a.at(near("i"))+" - 1", b.at(near("0")))+";", inner())
			statements = slices.Insert(statements, w.IntN(len(statements)+1), other)
		}
		return statements
	})}
}

// triangle is a nest whose inner loop has an end that follows the outer index, and strides through memory.
func (w *writer) triangle() []string {
	a, c := w.arrays[0], w.arrays[2]
	w.indices = []string{"i", "j"}
	defer func() { w.indices = nil }()
	declaration := func(index string) string {
		if w.chance(0.25) {
			return w.local("int", index, "77", 0.4*w.hostility)
		}
		return "int " + index
	}
	end := func() string { return pick(w, "< n", "< n", "< n", "<= n", "< m", "< n - 1") }
	start := func() string { return pick(w, "0", "0", "0", "1", "2", "k") }
	inner := pick(w, start()+"; ¤j "+pick(w, "< i", "<= i", "< i + 1", "<= i + 1"), pick(w, "i", "i + 1", "i + 2")+"; ¤j "+end())
	statements := []string{pick(w, a.at("i")+" = "+a.at(pick(w, "i", "i", "j"))+" * 0.5 + "+w.cell(c, "j", "i", "ld")+";",
		w.cell(c, pick(w, "j", "j + 1"), pick(w, "i", "i + 1"), "ld")+" += "+w.cell(c, pick(w, "j", "j + 1"), pick(w, "i", "i + 1"), "ld")+" + 1;")}
	if w.chance(0.2) {
		statements = append(statements, w.statement())
	}
	loop := fmt.Sprintf("for (%s = %s; j++) {\n%s}", declaration("j"), inner, indented(statements...))
	return []string{fmt.Sprintf("for (%s = %s; ¤i %s; i++) {%s\n%s}", declaration("i"), start(), end(), pick(w, "", " // why"), indented(loop))}
}

// mixture is a loop with a recurrence or a total among other statements.
func (w *writer) mixture() []string {
	return []string{w.within("i", "n", func() []string {
		a, b, c := w.arrays[0], w.arrays[1], w.arrays[2]
		near := func() string { return pick(w, "i", "i", "i + 1", "i + 2") }
		statements := []string{pick(w, a.at("i + 1")+" = "+a.at("i")+" * 0.5 + "+b.at(near())+";", w.total())}
		for range pick(w, 1, 1, 2, 3) {
			other := b.at(near()) + " = " + pick(w, c, c, a).at(near()) + " + 1;"
			if w.chance(0.2) {
				other = pick(w, w.statement, func() string { return w.loop(1) })()
				a.usual, b.usual = "", ""
			}
			statements = slices.Insert(statements, w.IntN(len(statements)+1), other)
		}
		return statements
	})}
}

// repetition is a loop that makes a maths call whose operands may not change.
func (w *writer) repetition() []string {
	inner := func(outer string) string {
		return w.within("j", "m", func() []string {
			operand := pick(w, w.arrays[2].at(outer), w.arrays[2].at(outer), w.arrays[0].at(outer), "k", w.record()+"weight", w.operand(), "100 / m")
			call := pick(w, "sqrt", "sqrt", "sqrtf") + "(" + pick(w, "", "3.0 + ") + "fabs(" + operand + "))"
			store := w.cell(w.arrays[0], outer, "j", "m") + " += " + pick(w, call, call, call+" * "+call, "j ? "+call+" : 1", "sqrt((float)k * k) / 7") + ";"
			return []string{pick(w, "", "", "", "if ("+w.test()+") ") + store}
		})
	}
	if w.chance(0.3) {
		return []string{inner("1")}
	}
	return []string{w.within("i", "n", func() []string { return []string{inner("i")} })}
}

// chain is neighbouring loops, most of them with one header.
func (w *writer) chain() (loops []string) {
	header := w.header("i", "n")
	w.indices = []string{"i"}
	defer func() { w.indices = nil }()
	for range pick(w, 2, 2, 3, 4) {
		statement := w.statement()
		if w.chance(0.2) {
			statement = w.loop(1)
			w.arrays[0].usual, w.arrays[1].usual = "", ""
		}
		if w.awkward(0.1) {
			header = w.header("i", "n")
		}
		loops = append(loops, pick(w, "", "", "// next\n")+header+" {\n"+indented(statement)+"}")
		w.arrays[0], w.arrays[1] = w.arrays[1], w.arrays[0]
	}
	return loops
}

// smallBlocks are sizes of which the driver's short loops have several, whatever the search would have picked.
var smallBlocks = []string{"tile2", "cpu+tile3", "tile2x3", "cpu+tile3x2", "jam2", "cpu+jam3", "jam2x3", "cpu+jam2x2", "interchange+jam2", "cpu+interchange+jam2x2",
	"jam2x2+pack", "interchange+jam2x2+pack", "cpu+jam3x2+pack", "cpu_collapse+jam2", "cpu_collapse+sink", "gpu_collapse_mem+sink", "fuse", "cpu+fuse",
	"gpu_mem+fuse", "interchange", "cpu+interchange", "interchange+simd", "distribute", "cpu+distribute+exact", "distribute+simd", "hoist", "cpu+hoist+simd", "cpu+hoist", "cpu+team",
	"cpu+dynamic2"}

var comments = regexp.MustCompile(`// why|// next|/\* how \*/|/\* two`)

func regionsOf(name string, text []byte, settings nest.Settings) ([]*schedule.Region, error) {
	file, err := parser.Parse(name, text, parser.Options{})
	if err != nil {
		return nil, err
	}
	return unit.New(opaque.Open(file), settings).Called("K_f")[0].Regions(false), nil
}

// forced lists the text that each of some variants gives a kernel's regions.
func forced(name string, text []byte, settings nest.Settings, steps []string) (variants []variant, err error) {
	regions, err := regionsOf(name, text, settings)
	for _, region := range slices.Concat(regions, schedule.Fusable(regions)) {
		for _, step := range steps {
			recipe, _ := schedule.ParseRecipe(step)
			v, refusal := emit.Apply(region, recipe)
			if refusal != nil || len(v.Needs) > 0 || v.Same {
				continue
			}
			patched := emit.ApplyEdits(text, v.Edits(false))
			reread, failure := parser.Parse(name, patched, parser.Options{})
			if failure == nil {
				failure = emit.ReadBack(region.Code.File, opaque.Open(reread), []emit.Applied{{Region: region, Variant: v}})
			}
			if len(comments.FindAll(patched, -1)) < len(comments.FindAll(text, -1)) {
				failure = errors.New("a comment is lost")
			}
			if failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w\n%s", step, failure, patched))
			}
			variants = append(variants, variant{fmt.Sprintf("%s on line %d", step, region.Line()), string(patched)})
		}
	}
	return variants, err
}
