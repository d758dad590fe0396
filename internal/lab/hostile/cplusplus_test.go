package hostile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A C++ kernel hides what its loop does behind references, overloads, lambdas and views. Its subscripts stay in bounds by construction.
const cPlusPlusHeaders = `#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <memory>
#include <numeric>
#include <vector>
`

// sequence is something that can be subscripted. In its templates, # is the subscript, and a first ? marks packed flags.
type sequence struct {
	element, start string
	// whole is set if a loop can range over it.
	whole string
}

type cPlusPlusWriter struct {
	*writer
	sequences []sequence
	// members holds those of the class whose method the kernel is, and is nil otherwise.
	members []string
	index   string
}

func newCPlusPlusKernel(seed uint64, number int) kernel {
	w := &cPlusPlusWriter{writer: &writer{Rand: rand.New(rand.NewPCG(seed, uint64(number)))}}
	w.hostility, w.element = pick(w.writer, 0.15, 0.3, 0.6), pick(w.writer, elements[0], elements[0], elements[3], elements[7])
	w.assumeDistinct = w.chance(0.25)
	w.mayOverlap, w.sizes = !w.assumeDistinct, map[string]float64{"n": pick(w.writer, 3000.0, 3e6), "m": 200, "k": 1}
	w.above = []string{"static unsigned K_state;", "static $E K_next($E x) { K_state = K_state * 5 % 31 + 1; return x + K_state; }"}
	w.before = []string{"K_state = 1;", "const int n = std::max(0L, std::min(w->n, 16L)), m = w->m, k = w->k % 3;", "(void)(¤ ¤ ¤ 0);"}
	w.after = []string{"w->out[7] = K_state;"}
	if w.chance(0.3) {
		w.members = []string{}
	}
	for _, name := range []string{"n", "m", "k"} {
		w.input("int "+name, name)
	}
	for _, name := range []string{"a", "b", "c"} {
		w.before = append(w.before, fmt.Sprintf("$E *%s = ($E *)w->%[1]s; (void)«%[1]s[-8]»; (void)«%[1]s[330]»;", name))
		w.addSequence(name)
	}
	for range w.IntN(3) {
		w.addView(fmt.Sprint("v", len(w.sequences)))
	}
	w.assembleCPlusPlus(w.loopNest())
	return w.kernel
}

func (w *cPlusPlusWriter) define(lines ...string) {
	for _, line := range lines {
		once(&w.above, line)
	}
}

// input is a parameter or, in a method, perhaps a member.
func (w *cPlusPlusWriter) input(declaration, argument string) {
	if slices.ContainsFunc(w.members, func(member string) bool { return strings.HasPrefix(member, declaration+";¶") }) {
		return
	}
	if w.members != nil && w.chance(0.6) && !slices.Contains(w.parameters, declaration) {
		w.members = append(w.members, declaration+";¶"+argument)
	} else {
		w.parameter(declaration, argument)
	}
}

const viewClass = `struct K_View {
  $E *first;
  $E &operator[](int i) const { return first[i]; }
  K_View drop(int k) const { K_View rest = *this; rest.first += k; return rest; }
};`

func (w *cPlusPlusWriter) addSequence(name string) {
	own := "own_" + name
	report := func(element string) {
		w.after = append(w.after, fmt.Sprintf("for (int i = 0; i < 320; i++) w->out[5] = w->out[5] * 0.5 + %s;", element))
	}
	vector := fmt.Sprintf("std::vector<$E> %s(%s, %[2]s + 330);", own, name)
	switch w.IntN(9) {
	case 0:
		w.input("$E *"+name, w.pointerFor(name))
		w.sequences = append(w.sequences, sequence{name + "[#]", name, ""})
	case 1, 2, 3:
		argument := own
		if other := slices.IndexFunc(w.before, func(line string) bool { return strings.HasPrefix(line, "std::vector<$E> own_") }); other >= 0 && w.mayOverlap {
			argument = fmt.Sprintf("w->twist ? %s : %s", w.before[other][len("std::vector<$E> "):][:len(own)], own)
		}
		w.before = append(w.before, vector)
		w.input("std::vector<$E> &"+name, argument)
		w.sequences = append(w.sequences, sequence{name + "[#]", name + ".data()", name})
		report(own + "[i]")
	case 4:
		w.define(viewClass)
		w.input(pick(w.writer, "K_View ", "const K_View &")+name, "view_"+name)
		w.before = append(w.before, fmt.Sprintf("K_View view_%s{%s};", name, w.pointerFor(name)))
		w.sequences = append(w.sequences, sequence{name + "[#]", name + ".first", ""})
	case 5:
		subscript := "i"
		if w.awkward(0.5) {
			subscript = pick(w.writer, "i % 8", "i / 2", "i * step", "(unsigned char)(i * 64)")
		}
		w.define(
			fmt.Sprintf(
				"class K_Grid%s {\n  std::vector<$E> cell;\n  int step;\npublic:\n  K_Grid%[1]s($E *from, int step) : cell(from, from + 330), step(step) {}\n"+
					"  $E &operator()(int i) { %sreturn cell[%s]; }\n  $E *start() { return cell.data(); }\n};",
				name,
				pick(w.writer, "", "", "(void)i; "),
				subscript,
			),
		)
		w.before = append(w.before, fmt.Sprintf("K_Grid%s %s(%[1]s, k > 0);", name, own))
		w.input(fmt.Sprintf("K_Grid%s &%[1]s", name), own)
		w.sequences = append(w.sequences, sequence{name + "(#)", name + ".start()", ""})
		report(own + ".start()[i]")
	case 6:
		w.before = append(w.before, fmt.Sprintf("std::vector<std::vector<$E>> rows_%s(330, std::vector<$E>(%[1]s, %[1]s + 3));", name))
		w.input("std::vector<std::vector<$E>> &"+name, "rows_"+name)
		row := name + "[#][1]"
		if w.awkward(0.5) {
			row = pick(w.writer, name+"[# / 2][1]", name+"[0][(#) % 3]", name+"[# / 3][(#) % 3]")
		}
		w.sequences = append(w.sequences, sequence{row, "", ""})
		report("rows_" + name + "[i][i % 3] + rows_" + name + "[i][1]")
	case 7:
		w.before = append(w.before, fmt.Sprintf("std::array<$E, 330> %s; std::copy(%s, %[2]s + 330, %[1]s.begin());", own, name))
		w.input("std::array<$E, 330> &"+name, own)
		w.sequences = append(w.sequences, sequence{name + "[#]", name + ".data()", name})
		report(own + "[i]")
	default:
		if w.awkward(0.6) {
			w.before = append(w.before, fmt.Sprintf("std::vector<bool> %s(330);", own))
			w.input("std::vector<bool> &"+name, own)
			w.sequences = append(w.sequences, sequence{"?" + name + "[#]", "", ""})
		} else {
			w.before = append(w.before, fmt.Sprintf("std::unique_ptr<$E[]> %s(new $E[330]()); std::copy(%s, %[2]s + 330, %[1]s.get());", own, name))
			w.input("std::unique_ptr<$E[]> &"+name, own)
			w.sequences = append(w.sequences, sequence{name + "[#]", name + ".get()", ""})
		}
		report(own + "[i]")
	}
}

// pointerFor may aim into an earlier vector.
func (w *cPlusPlusWriter) pointerFor(name string) string {
	for _, line := range w.before {
		if rest, found := strings.CutPrefix(line, "std::vector<$E> "); found && w.mayOverlap {
			return fmt.Sprintf("w->twist ? %s.data() + w->twist %% 2 : %s", rest[:len("own_a")], name)
		}
	}
	return name
}

// addView declares another name for a sequence, or a copy of it.
func (w *cPlusPlusWriter) addView(name string) {
	of := pick(w.writer, w.sequences...)
	offset := pick(w.writer, "0", "0", "1", "(k + 2)", "n")
	switch choice := w.IntN(6); {
	case of.start == "":
		return
	case choice < 3 && of.whole != "":
		w.local(pick(w.writer, "auto &", "auto", "auto &&", "decltype(("+of.whole+"))"), name, of.whole, 0)
		w.sequences = append(w.sequences, sequence{name + "[#]", name + ".data()", name})
	case choice == 3 && of.whole != "":
		w.locals = append(w.locals, fmt.Sprintf("auto %s = %s.begin() + %s;", name, of.whole, offset))
		w.sequences = append(w.sequences, sequence{pick(w.writer, name+"[#]", "*("+name+" + (#))"), "", ""})
	default:
		w.define(viewClass)
		w.locals = append(w.locals, fmt.Sprintf(pick(w.writer, "const K_View %s{%s + %s};", "K_View %s = K_View{%s}.drop(%s);"), name, of.start, offset))
		w.sequences = append(w.sequences, sequence{name + "[#]", "", ""})
	}
	w.results = append(w.results, fmt.Sprintf("out[4] += %s;", strings.ReplaceAll(w.sequences[len(w.sequences)-1].element, "#", "3")))
}

func (w *cPlusPlusWriter) cell() string {
	subscript := w.index
	if w.awkward(0.4) {
		subscript = pick(w.writer, "2", w.index+" - 1", w.index+" + 1", w.index+" + k", w.index+" / 2", "20 - i")
	}
	return strings.ReplaceAll(pick(w.writer, w.sequences...).element, "#", subscript)
}

// disguises are the ways to hide a change of K_state, or of a local, in a value. Each has a definition, a local and a use.
// In them, @ is the operand, and § marks the one of two twins that is picked to change something.
var disguises = [][3]string{
	{
		"static $E K_over(float x) { return §(x); }\nstatic $E K_over(double x) { return §(x); }\nstatic $E K_over(unsigned x) { return §(x); }\nstatic $E K_over(int x) { return §(x); }\nstatic $E K_over(long x) { return §(x); }",
		"",
		"K_over(@)|K_over(@ * 1.0)|K_over((short)i)|K_over(i + 1L)|K_over(i < 3)|K_over(1.0f * i)|K_over('a')|K_over(i + 1U)|K_over(std::sqrt(1.0f * i))",
	},
	{"static $E K_bind($E &x) { return §(x); }\nstatic $E K_bind(const $E &x) { return §(x); }\nstatic $E K_bind($E &&x) { return §(x); }",
		"$E spare = 2; const $E fixed = 3;", "K_bind(spare)|K_bind(fixed)|K_bind($E(@))|K_bind(std::move(spare))|K_bind(i ? spare : fixed)"},
	{
		"template <class T> T K_any(T x) { return §(x); }\ntemplate <> inline int K_any<int>(int x) { return §(x); }\ninline $E K_any(long x) { return §(x); }\ntemplate <class T> $E K_any(T *x) { return §(1); }",
		"",
		"K_any($E(@))|K_any(i)|K_any(i + 0L)|K_any<long>(i)|K_any<$E>(i)|K_any(out)",
	},
	{"static $E K_default($E x, $E more = §(1)) { return x + more; }", "", "K_default(@)|K_default(@, 1)"},
	{
		"struct K_Base { virtual $E at($E x) const { return §(x); } $E plain($E x) const { return §(x); } };\nstruct K_Heir : K_Base { $E at($E x) const { return §(x); } $E plain($E x) const { return §(x); } };",
		"K_Heir heir; const K_Base &base = heir; K_Base sliced = heir;",
		"base.at(@)|heir.at(@)|sliced.at(@)|base.plain(@)|heir.plain(@)|heir.K_Base::at(@)",
	},
	{
		"struct K_Call { mutable $E last = 0; $E operator()($E x) { return §(x); } $E operator()($E x) const { return §(x); } $E keep($E x) const { return last += x; } operator $E() const { return §(2); } };",
		"K_Call call; const K_Call &steady = call;",
		"call(@)|steady(@)|steady.keep(@)|($E)call|(1 + steady)",
	},
	{
		"struct K_Made { $E x; K_Made($E x) : x(§(x)) {} K_Made(const K_Made &other) : x(§(other.x)) {} };\nstatic $E K_take(K_Made made) { return made.x; }\nstatic $E K_see(const K_Made &made) { return made.x; }",
		"K_Made made(1);",
		"K_Made(@).x|K_take(made)|K_see(made)|K_see($E(@))|K_take({$E(@)})",
	},
	{"struct K_Ends { $E x; ~K_Ends() { (void)§(x); } };\nstruct K_Holds { K_Ends inner{1}; $E y = §(1); };", "", "K_Ends{$E(@)}.x|K_Holds().y"},
	{
		"namespace K_in { struct Tag {}; inline $E K_found(Tag, $E x) { return §(x); } inline $E K_name($E x) { return §(x); } }\ninline $E K_name($E x) { return §(x); }\n" +
			"namespace K_out { using K_in::K_name; inline $E K_via($E x) { return K_name(x); } }",
		"",
		"K_found(K_in::Tag(), @)|K_name(@)|K_in::K_name(@)|K_out::K_via(@)",
	},
	{"inline $E K_seen($E x) { return §(x); }\ntemplate <class T> struct K_Under { $E K_seen($E x) { return §(x); } };\n" +
		"template <class T> struct K_Over : K_Under<T> { $E outer($E x) { return K_seen(x); } $E inner($E x) { return this->K_seen(x); } };",
		"K_Over<int> over;", "over.outer(@)|over.inner(@)"},
	{
		"template <int N> struct K_Pick { static $E at($E x) { return §(x); } };\ntemplate <> struct K_Pick<2> { static $E at($E x) { return §(x); } };\nconstexpr int K_half(int x) { return x / 2; }",
		"",
		"K_Pick<1>::at(@)|K_Pick<K_half(4)>::at(@)|K_Pick<(3 > 2) + 1>::at(@)",
	},
	{
		"struct K_Pair { $E x, y; K_Pair &operator+=(const K_Pair &o) { x += o.x; y += o.y; return *this; } };\ninline K_Pair operator+(K_Pair p, const K_Pair &q) { return p += q; }",
		"K_Pair pair{1, 2};",
		"(pair + K_Pair{$E(@), 1}).x|(K_Pair{$E(@), 1} += pair).y|(pair += K_Pair{1, 1}).x",
	},
	{
		"",
		"$E level = 1; auto copy = [level]($E x) { return x + level; }; auto lend = [&]($E x) { return x + level; }; level = 2;",
		"copy(@)|lend(@)|lend(level = @)|copy(level = @)",
	},
	{
		"",
		"$E peak = 1; auto raise = [&]($E x) { peak = std::max(peak, x); return peak; }; auto drift = [peak]($E x) mutable { return peak += x; };",
		"raise(@)|drift(@)",
	},
	{
		"",
		"auto generic = [](auto x) { return §(x); }; auto outer = [&]($E x) { return generic(x) + k; };",
		"generic($E(@))|outer(@)|[&] { return @; }()|[=]($E x) { return §(x) + i; }(@)",
	},
	{
		"static $E K_lent(const int &i) { $E x = i; return x; }\nstatic void K_give($E x, $E &to) { to = x; }\nstatic $E &K_either($E &p, $E &q, bool first) { return first ? p : q; }",
		"$E slot = 0, other = 0;",
		"K_lent(i)|(K_give(@, slot), slot)|(K_either(slot, other, i % 2) = @)|(K_either(slot, other, i % 2) += 1)",
	},
	{
		"static $E K_kept;\nstruct K_Reads { $E get() const { return K_kept; } $E x = K_kept; };\nstatic $E K_fallback($E x = K_kept) { return x; }",
		"K_Reads reads;",
		"(K_kept = @, reads.get())|(K_kept = @, K_fallback())|(K_kept = @, K_Reads().x)|(K_kept = @, K_fallback(K_kept))",
	},
	{
		"",
		"$E held = 0, row[2] = {}; auto peek = [&] { return held; }; auto front = [&] { return row[0]; };",
		"(held = @, peek())|(row[0] = @, front())|(held = @, [&] { return held; }())|(peek() + @)",
	},
	{"", "", "std::max<$E>(@, 1)|std::min($E(@), K_next(0))|std::norm(std::complex<double>(@, 1) * 2.0)"},
	{
		"",
		"std::vector<$E> scratch(4);",
		"(scratch[0] = @, scratch[0])|std::vector<$E>(3, @)[1]|(scratch.assign(2, @), scratch[1])|std::accumulate(scratch.begin(), scratch.end(), $E(@))",
	},
}

func (w *cPlusPlusWriter) value() string {
	operand := strings.TrimPrefix(w.cell(), "?")
	switch w.IntN(8) {
	case 0:
		return operand
	case 1:
		w.input("const $E &gain", map[bool]string{false: "a[-8]", true: pick(w.writer, "a[2]", "a[3]", "a[-8]")}[w.mayOverlap])
		return "gain"
	case 2:
		third := strings.ReplaceAll(strings.TrimPrefix(w.sequences[0].element, "?"), "#", "3")
		return w.local(pick(w.writer, "const $E &", "const $E", "const auto &"), "third", third, 0)
	}
	d := pick(w.writer, disguises...)
	twins := func(text string) string {
		for strings.Contains(text, "§") {
			text = strings.Replace(text, "§", map[bool]string{false: "$E", true: "K_next"}[w.awkward(0.7)], 1)
		}
		return text
	}
	for i, list := range []*[]string{&w.above, &w.locals} {
		stem, _, _ := strings.Cut(d[i], "§")
		if d[i] != "" && !slices.ContainsFunc(*list, func(line string) bool { return strings.HasPrefix(line, stem) }) {
			*list = append(*list, twins(d[i]))
		}
	}
	return strings.ReplaceAll(twins(pick(w.writer, strings.Split(d[2], "|")...)), "@", "$E("+operand+")")
}

func (w *cPlusPlusWriter) assignment() string {
	target := w.cell()
	if flag, packed := strings.CutPrefix(target, "?"); packed {
		return flag + " = " + w.value() + " > 1;"
	}
	switch w.IntN(10) {
	case 0:
		return fmt.Sprintf("{ %s cell = %s; cell += %s; }", pick(w.writer, "$E &", "auto &", "auto"), target, w.value())
	case 1:
		w.local("unsigned", "total", "0", 1)
		return fmt.Sprintf(pick(w.writer, "total += %s > 1;", "total = std::max(total, unsigned(%s > 1) + i);"), w.value())
	case 2:
		if other := w.cell(); !strings.HasPrefix(other, "?") {
			return fmt.Sprintf("std::swap(%s, %s);", target, other)
		}
	}
	return target + pick(w.writer, " = ", " += ") + w.value() + ";"
}

func (w *cPlusPlusWriter) loopNest() []string {
	w.index = "i"
	header := "for (int i = 2; i < n + 2; ++i)"
	ranged := pick(w.writer, w.sequences...)
	var body []string
	switch form := w.IntN(8); {
	case form == 0:
		w.index = pick(w.writer, "i * m + j", "j * (n + 2) + i", "i + j") + " + 2"
		header += " for (int j = 0; j < m; ++j)"
	case form == 1 && ranged.whole != "":
		header = fmt.Sprintf("for (%s e : %s)", pick(w.writer, "auto &", "auto &", "$E"), ranged.whole)
		body = []string{"const int i = 3;", "e += " + w.value() + ";"}
	case form == 2 && ranged.whole != "":
		header = fmt.Sprintf("for (auto it = %s.begin() + 2; it != %[1]s.begin() + 2 + n; ++it)", ranged.whole)
		body = []string{fmt.Sprintf("const int i = it - %s.begin();", ranged.whole), "*it += " + w.value() + ";"}
	case form == 3 && ranged.whole != "":
		header = fmt.Sprintf("for (int i = 2; i < (int)%s.size() / 20; ++i)", ranged.whole)
	}
	for range pick(w.writer, 1, 1, 2) - min(len(body), 1) {
		body = append(body, w.assignment())
	}
	if strings.HasSuffix(header, "n + 2; ++i)") && w.chance(0.15) {
		w.define("template <class F> void K_each(int n, F f) {\n  for (int i = 2; i < n + 2; ++i) f(i);\n}")
		calls := []string{"K_each(n, [&](int i) {\n" + indented(body...) + "});"}
		if w.awkward(1) {
			calls = append(calls, "K_each(n, [&](int i) { out[3] += K_next(i) * i; });")
		}
		return calls
	}
	loop := header + " {\n" + indented(body...) + "}"
	if w.chance(0.15) && ranged.whole != "" && strings.HasPrefix(ranged.element, "a[") && slices.Contains(w.parameters, "std::vector<$E> &a") {
		w.locals = append(w.locals, "std::vector<$E> next = a;")
		loop = "for (int t = 0; t < 2; ++t) {\n" + indented(loop, pick(w.writer, "std::copy(a.begin(), a.end(), next.begin());", "a.swap(next);", "", loop)) + "}"
	}
	return []string{loop}
}

func (w *cPlusPlusWriter) assembleCPlusPlus(body []string) {
	w.parameter("double *out", "w->out")
	function := fmt.Sprintf("void K_f(%s) {\n%s}\n", strings.Join(w.parameters, ", "), indented(slices.Concat(w.locals, body, w.results)...))
	call := fmt.Sprintf("K_f(%s);", strings.Join(w.arguments, ", "))
	if w.members != nil {
		var declarations, values []string
		for _, member := range w.members {
			declaration, value, _ := strings.Cut(member, "¶")
			declarations, values = append(declarations, declaration), append(values, value)
		}
		function = "struct K_Solver {\n" + indented(append(declarations, function)...) + "};\n"
		call = fmt.Sprintf("K_Solver{%s}.%s", strings.Join(values, ", "), call)
	}
	w.text = strings.Join(w.above, "\n") + "\n" + function
	w.hidden = "void K_enter(struct world *w) {\n" + indented(slices.Concat(w.before, []string{call}, w.after)...) + "}\n"
	types := strings.NewReplacer("$E", w.element.name)
	w.text, w.hidden = types.Replace(w.text), types.Replace(w.hidden)
}
