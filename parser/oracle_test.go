package parser_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

const oracleDeclarations = `#include <cmath>
#include <complex>
#include <algorithm>
#include <vector>
template <int N> struct Tag { char bytes[N]; };
enum Plain { one = 1 };
enum class Scoped { two };
struct Base { int x; };
struct Heir : Base { int y; };
struct Last : Heir {};
struct From { From(double) {} };
struct Strict { explicit Strict(int) {} };
struct To { operator int() const { return 1; } };
struct Both { operator double() { return 1; } operator double() const { return 1; } };
struct Pair { int a; double b; };
template <class T> struct Box { T held; };
int i; const int ci = 1; long l; long long ll; unsigned u; short s; char c; bool b; float f; double d; const double cd = 1;
double *p; const double *cp; double row[3]; Base base; Heir heir; const Heir cheir{}; Last last; To to; Both both; Box<int> box;
std::vector<double> v; const std::vector<double> cv; std::complex<double> z;
`

var (
	oracleParameters = strings.Split(
		`int;long;long long;unsigned;unsigned long;short;char;bool;float;double;long double;int &;const int &;int &&;double &;const double &;double &&;`+
			`double *;const double *;void *;const void *;const char *;Base;Base &;const Base &;Heir &;const Heir &;Heir &&;Base *;Heir *;const Base *;Plain;Scoped;From;`+
			`const From &;Strict;Pair;std::vector<double> &;const std::vector<double> &;std::vector<double>::iterator;std::complex<double>;double (&)[3];...;`+
			`T;T &;const T &;T &&;T *;const T *;Box<T>;const std::vector<T> &;std::initializer_list<int>`,
		";",
	)
	oracleArguments = strings.Split(
		`i;ci;l;ll;u;s;c;b;f;d;cd;0;1;1U;1L;1LL;1.0f;1.0;1.0L;'a';true;nullptr;"text";one;Scoped::two;p;cp;row;&i;&ci;base;heir;cheir;last;&heir;&last;&cheir;`+
			`Heir();to;both;box;v;cv;v[0];cv[0];v.size();v.begin();v.data();z;z * 2.0;z.real();s + s;c + 1;u + l;u + i;l + ll;f * i;f * d;-s;!d;i < 2;b ? i : ci;b ? i : d;b ? s : s;`+
			`i << l;p - p;p + 1;*cp;heir.x;cheir.y;Heir().x;i = 2;i++;(i, d);one + 1;to + 1;std::sqrt(f);std::sqrt(i);std::abs(d);std::abs(l);std::pow(f, 2);std::max(d, cd);`+
			`std::move(d);static_cast<Base &>(heir);(short)d;sizeof(i);{1, 2};{1};{}`,
		";",
	)
)

// TestCallsChooseWhatACompilerDoes draws sets of overloads, whose results differ in size. Where loopcast decides, it must agree.
func TestCallsChooseWhatACompilerDoes(t *testing.T) {
	compiler, err := exec.LookPath("clang++-19")
	if err != nil {
		require.Empty(t, os.Getenv("LOOPCAST_REQUIRE_TOOLS"), "clang++-19 is required")
		t.Skip("needs clang++-19")
	}
	const sets, callsEach = 500, 8
	random := rand.New(rand.NewPCG(1, 3))
	shared, ours, theirs := oracleDeclarations, "", "#include <cstdio>\n"
	var calls, prints []string
	for set := range sets {
		overloads := ""
		for n, at := range random.Perm(len(oracleParameters))[:2+random.IntN(9)] {
			parameter, header := oracleParameters[at], ""
			if strings.Contains(parameter, "T") {
				header = "template <class T> "
			}
			overloads += fmt.Sprintf(" %sstatic Tag<%d> f(%s);", header, n+1, parameter)
		}
		shared += fmt.Sprintf("struct S%d {%s };\n", set, overloads)
		for range callsEach {
			argument, n := oracleArguments[random.IntN(len(oracleArguments))], len(calls)
			ours += fmt.Sprintf("long call%d() { return sizeof(S%d::f(%s)); }\n", n, set, strings.Replace(argument, "i = 2", "(i = 2)", 1))
			theirs += fmt.Sprintf("template <class S> auto call%d(int) -> Tag<sizeof(S::f(%s)) + 1>;\ntemplate <class S> Tag<1> call%[1]d(...);\n", n, argument)
			calls, prints = append(calls, argument+" among"+overloads), append(prints, fmt.Sprintf("printf(\"%%zu\\n\", sizeof(call%d<S%d>(0)) - 1);", n, set))
		}
	}
	dir := t.TempDir()
	path, program := filepath.Join(dir, "oracle.cpp"), filepath.Join(dir, "oracle")
	require.NoError(t, os.WriteFile(path, []byte(shared+theirs+"int main() {\n"+strings.Join(prints, "\n")+"\n}\n"), 0o600))
	output, err := exec.Command(compiler, "-w", path, "-o", program).CombinedOutput()
	require.NoError(t, err, "%.3000s", output)
	output, err = exec.Command(program).Output()
	require.NoError(t, err)

	file, err := parser.Parse("oracle.cpp", []byte(shared+ours), parser.Options{})
	require.NoError(t, err)
	require.Empty(t, file.Warnings())
	valid, decided := 0, 0
	for n, want := range strings.Fields(string(output)) {
		got, known := ast.Constant(opaque.Open(file).Function(fmt.Sprint("call", n)).Def.Body().Kids[0].Kids[0])
		if want == "0" {
			continue
		}
		valid++
		if known {
			decided++
			assert.Equal(t, want, fmt.Sprint(got), calls[n])
		}
	}
	t.Logf("%d of %d valid calls were decided", decided, valid)
	assert.Greater(t, valid, sets*callsEach/3)
	assert.Greater(t, 100*decided, 90*valid)
}
