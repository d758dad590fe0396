package parser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/estimate/inspect"
	"github.com/loopcast/loopcast/parser"
)

// loopOfF is the first loop of the function f, whose n is 10.
func loopOfF(t *testing.T, text string) inspect.Loop {
	const headers = "#include <algorithm>\n#include <complex>\n#include <memory>\n#include <numeric>\n#include <span>\n#include <stdexcept>\n#include <string>\n#include <vector>\n"
	file, err := parser.Parse("a.cpp", []byte(headers+text), parser.Options{ReadFile: inMemory(nil)})
	require.NoError(t, err)
	assert.Empty(t, file.Warnings())
	for _, l := range loopsOf(t, file) {
		if l.Function == "f" {
			return l
		}
	}
	require.FailNow(t, "f has no loop")
	return inspect.Loop{}
}

func TestCPlusPlusAsPeopleWriteIt(t *testing.T) {
	for name, text := range map[string]string{
		"C linkage":          `extern "C" { void f(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; } }`,
		"size of a vector":   `void f(int n) { std::vector<double> v(n); for (auto &x : v) x = 1; }`,
		"resized":            `void f(int n, std::vector<int> &v) { v.resize(n); for (auto i = v.begin(); i != v.end(); ++i) *i = 1; }`,
		"rows":               `void f(int n) { std::vector<std::vector<int>> v(n, std::vector<int>(3)); for (auto &row : v) row[1] = row[0]; }`,
		"complex":            `void f(int n, std::complex<double> *z) { for (int i = 0; i < n; i++) z[i] *= std::conj(z[i]); }`,
		"unique_ptr":         `void f(int n) { auto a = std::make_unique<float[]>(n); for (int i = 0; i < n; i++) a[i] = i; }`,
		"span of a pointer":  `void f(int n, double *a) { std::span<double> s(a + 1, n); for (auto &x : s) x = 0; }`,
		"span of an array":   `void f() { double a[10]; std::span<double> s(a); for (auto &x : s) x = 0; }`,
		"part of a span":     `void f(int n, std::vector<int> &v) { auto s = std::span<int>(v).subspan(2, n); for (auto &x : s) x = 0; }`,
		"swap":               `void f(int n, double *a) { for (int i = 0; i < n; i++) std::swap(a[2 * i], a[2 * i + 1]); }`,
		"lambda in the loop": `void f(int n, int *a) { for (int i = 0; i < n; i++) { auto g = [&] { return i; }; a[i] = g(); } }`,
		"enable_if":          `using namespace std; template <class T> typename enable_if<is_integral<T>::value, T>::type h(T); void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; }`,
		"base class":         `struct B { int *a; int &at(int i) { return a[i]; } }; struct D : B {}; void f(int n, D d) { for (int i = 0; i < n; i++) d.at(i) = 0; }`,
		"bindings":           `struct P { int x, y; }; void f(int n, P *p) { for (int i = 0; i < n; i++) { auto &[x, y] = p[i]; x = y; } }`,
		"pointer to a row":   `void f(int n, int a[][3]) { for (int i = 0; i < n; i++) { int (*row)[3] = a + i; (*row)[0] = 1; } }`,
		"comparisons":        `void f(int n, int *a, int b, int c) { for (int i = 0; i < n; i++) a[i] = i < b && c > (i); }`,
		"if constexpr":       `int g; template <bool B> int h() { if constexpr (B) return g++; else return 0; } void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = h<false>(); }`,
		"a throw before":     `void f(int n, int *a) { if (!a) throw std::runtime_error("no " + std::string("array")); for (int i = 0; i < n; i++) a[i] = 0; }`,
		"unknown, converted": `struct P { P(const P &); P(); }; void h(P); void f(int n, int *a, Lib x) { h(x.p); for (int i = 0; i < n; i++) a[i] = 0; }`,
	} {
		t.Run(name, func(t *testing.T) {
			loop := loopOfF(t, text)
			assert.True(t, loop.Parallel, loop.Reasons)
			assert.Equal(t, 10.0, loop.Trips)
		})
	}
}

func TestWhatIsNotCertainBlocksItsLoopAndIsNamed(t *testing.T) {
	for cause, text := range map[string]string{
		"which h":         `int h(long); int h(short); void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = h(i); }`,
		"virtual":         `struct B { virtual int h() { return 1; } }; void f(int n, int *a, B &b) { for (int i = 0; i < n; i++) a[i] = b.h(); }`,
		"destructor of G": `struct G { ~G(); }; void f(int n, int *a) { for (int i = 0; i < n; i++) { G g; a[i] = 0; } }`,
		"throw":           `void f(int n, int *a) { for (int i = 0; i < n; i++) if (a[i]) throw 1; }`,
		"std::sort":       `void f(int n, int *a) { for (int i = 0; i < n; i++) std::sort(a + 2 * i, a + 2 * i + 2); }`,
		"push_back":       `void f(int n, std::vector<int> &v) { for (int i = 0; i < n; i++) v.push_back(i); }`,
		"bits":            `void f(int n, std::vector<bool> &bits) { for (int i = 0; i < n; i++) bits[i] = true; }`,
		"calls":           `int h() { static int calls; return calls++; } void k(int &x, int y = h()) { x = y; } void f(int n, int *a) { for (int i = 0; i < n; i++) k(a[i]); }`,
		"operators":       `void f(int n, Lib *a) { for (int i = 0; i < n; i++) a[i] = a[i] + 1; }`,
		"shared_cell":     `void f(int n, int *a) { int &shared_cell = a[0]; for (int i = 0; i < n; i++) a[i] = shared_cell + 1; }`,
	} {
		t.Run(cause, func(t *testing.T) {
			loop := loopOfF(t, text)
			assert.False(t, loop.Parallel)
			assert.Contains(t, fmt.Sprint(loop.Reasons), cause)
		})
	}
}

// A clause gives a thread its own copy of a variable only in the loop's own text.
func TestNoClauseIsGivenForWhatOtherTextNames(t *testing.T) {
	for name, text := range map[string]string{
		"member's value":   `int g; struct D { int id = g++; }; void f(int n, int *a) { for (int i = 0; i < n; i++) { D d; a[i] = d.id; } }`,
		"default argument": `int g; int h(int x = g) { return x; } void f(int n, long *a) { for (int i = 0; i < n; i++) { g = i; a[i] = h(); } }`,
		"accessor":         `int g; struct S { int h() { return g; } }; void f(int n, long *a, S s) { for (int i = 0; i < n; i++) { g = i; a[i] = s.h(); } }`,
		"captured scalar":  `void f(int n, int *a) { int t; auto g = [&] { return t; }; for (int i = 0; i < n; i++) { t = a[i]; a[i] = g(); } }`,
		"captured index":   `void f(int n, int *a) { int i; auto g = [&] { return i; }; for (i = 0; i < n; i++) a[g()] = 0; }`,
		"captured array":   `void f(int n, int *a) { int t[2]; auto g = [&] { return t[0]; }; for (int i = 0; i < n; i++) { t[0] = a[i]; a[i] = g(); } }`,
		"static":           `void f(int n, long *a) { static int t; auto g = [] { return t; }; for (int i = 0; i < n; i++) { t = i; a[i] = g(); } }`,
	} {
		assert.False(t, loopOfF(t, text).Parallel, name)
	}
	total := loopOfF(t, `int f(int n, int *a) { int h[8] = {}; auto g = [&](int k) -> int & { return h[k]; }; for (int i = 0; i < n; i++) g(a[i])++; return h[1]; }`)
	assert.NotContains(t, total.Clauses, "reduction")
}

func TestAViewOfAnArrayOverlapsIt(t *testing.T) {
	assert.False(t, loopOfF(t, `void f(int n, std::vector<int> &v) { std::span<int> s(v.data() + 1, n); for (int i = 0; i < n; i++) s[i] = v[i]; }`).Parallel)
}

func pastTheLimitsOfCPlusPlus() map[string]string {
	texts := pastTheLimits()
	texts["instances"] = "template <int N> struct S { static const int v = S<N + 1>::v; }; int a[S<0>::v];"
	texts["branching"] = "template <class T> struct W {}; template <class T> void g(T) { g(W<T>()); g((T *)0); } void f() { g(1); }"
	texts["nested heirs"] = "template <class D> struct C { struct A : C<A> {}; struct B : C<B> {}; }; C<int> c;"
	texts["namespaces"] = strings.Repeat("namespace a {", 100_000) + strings.Repeat("}", 100_000)
	texts["lambdas"] = "void f() { " + strings.Repeat("[] {", 200) + strings.Repeat("}();", 200) + " }"
	return texts
}

func TestCPlusPlusPastTheLimitsIsRefused(t *testing.T) {
	assertRefused(t, "a.cpp", pastTheLimitsOfCPlusPlus())
}

func BenchmarkRefusalOfCPlusPlus(b *testing.B) {
	benchmarkRefusal(b, "a.cpp", pastTheLimitsOfCPlusPlus())
}

func FuzzCPlusPlus(f *testing.F) {
	f.Add("~X() {}")
	f.Add("struct S { operator int(int k); }; int f(S s) { return s; }")
	f.Add("int g(int a = 1, int b); int f() { return g(); }")
	f.Add("static double g() { return 1 / 2 . 0; } static double h(double o = g()) { return o; } void f(double *x, int n) { for (int i = 0; i < n; i) x[i] = h(); }")
	fuzz(f, "cases-cpp", ".cpp")
}
