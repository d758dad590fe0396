package cpp

import (
	"path"
	"slices"
	"strings"
)

// predefinedByCompiler holds the macros that differ between compilers, systems and flags.
const predefinedByCompiler = `#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 201710L
#define _OPENMP 201811
#define __LP64__ 1
#define __linux__ 1
#define __unix__ 1
`

const predefinedInCPlusPlus = `#define __cplusplus 201703L
#define NULL nullptr
#define and &&
#define or ||
#define not !
#define not_eq !=
#define xor ^
`

const predefined = `#define __STDC__ 1
#define __CHAR_BIT__ 8
#define __DATE__ ""
#define __TIME__ ""
#define __func__ ""
#define __FUNCTION__ ""
#define __PRETTY_FUNCTION__ ""
`

const (
	nullMacro     = "NULL ((void*)0)"
	integerLimits = "CHAR_BIT 8;SCHAR_MIN (-128);SCHAR_MAX 127;UCHAR_MAX 255;CHAR_MIN (-128);CHAR_MAX 127;" +
		"SHRT_MIN (-32768);SHRT_MAX 32767;USHRT_MAX 65535;INT_MIN (-2147483647-1);INT_MAX 2147483647;UINT_MAX 4294967295U;" +
		"LONG_MIN (-9223372036854775807L-1);LONG_MAX 9223372036854775807L;ULONG_MAX 18446744073709551615UL;" +
		"LLONG_MIN LONG_MIN;LLONG_MAX LONG_MAX;ULLONG_MAX ULONG_MAX"
	sizedLimits = "INT8_MIN (-128);INT8_MAX 127;UINT8_MAX 255;INT16_MIN (-32768);INT16_MAX 32767;UINT16_MAX 65535;" +
		"INT32_MIN (-2147483647-1);INT32_MAX 2147483647;UINT32_MAX 4294967295U;INT64_MIN (-9223372036854775807L-1);" +
		"INT64_MAX 9223372036854775807L;UINT64_MAX 18446744073709551615UL;SIZE_MAX UINT64_MAX;" +
		"INT32_C(x) x;UINT32_C(x) x##U;INT64_C(x) x##L;UINT64_C(x) x##UL"
)

// standardMacros holds what each standard header defines that a kernel may use.
// The parser knows the standard type names itself.
var standardMacros = map[string]string{
	"stddef": nullMacro + ";offsetof(type,member) __builtin_offsetof()",
	"stdlib": nullMacro + ";RAND_MAX 2147483647;EXIT_SUCCESS 0;EXIT_FAILURE 1",
	"stdio":  nullMacro + ";EOF (-1);BUFSIZ 8192;SEEK_SET 0;SEEK_CUR 1;SEEK_END 2",
	"string": nullMacro, "unistd": nullMacro, "time": nullMacro + ";CLOCKS_PER_SEC 1000000L",
	"limits": integerLimits, "stdint": sizedLimits,
	"inttypes": sizedLimits + `;PRId32 "d";PRIu32 "u";PRIx32 "x";PRId64 "ld";PRIi64 "li";PRIu64 "lu";PRIx64 "lx"`,
	"float": "FLT_MAX 3.40282347e38F;FLT_MIN 1.17549435e-38F;FLT_EPSILON 1.19209290e-7F;" +
		"DBL_MAX 1.7976931348623157e308;DBL_MIN 2.2250738585072014e-308;DBL_EPSILON 2.2204460492503131e-16",
	"math": "M_E 2.718281828459045;M_LOG2E 1.4426950408889634;M_LOG10E 0.4342944819032518;M_LN2 0.6931471805599453;" +
		"M_LN10 2.302585092994046;M_PI 3.141592653589793;M_PI_2 1.5707963267948966;M_PI_4 0.7853981633974483;" +
		"M_1_PI 0.3183098861837907;M_2_PI 0.6366197723675814;M_2_SQRTPI 1.1283791670955126;M_SQRT2 1.4142135623730951;" +
		"M_SQRT1_2 0.7071067811865476;HUGE_VAL 1e999;HUGE_VALF 1e999F;INFINITY 1e999F;NAN (0.0F/0.0F)",
	"getopt":      "no_argument 0;required_argument 1;optional_argument 2",
	"stdbool":     "bool _Bool;true 1;false 0",
	"stdarg":      "va_arg(list,type) ((type)__builtin_va_arg(list))",
	"stdalign":    "alignas _Alignas;alignof _Alignof",
	"stdnoreturn": "noreturn _Noreturn",
	"assert":      "static_assert _Static_assert",
	"complex":     "complex _Complex;I 1.0iF",
	"threads":     "thread_local _Thread_local",
	"iso646":      "and &&;or ||;not !;not_eq !=;bitand &;bitor |;xor ^;compl ~",
}

// plainHeaders are system headers that need no definitions here.
var plainHeaders = strings.Fields(`ctype errno fenv locale setjmp signal stdatomic tgmath uchar wchar wctype omp
	alloca dirent dlfcn fcntl getopt libgen malloc memory pthread sched semaphore strings termios values
	aio cpuid err execinfo features fnmatch ftw glob grp iconv ifaddrs langinfo netdb numa poll pwd regex search spawn syslog
	sysexits ucontext utime endian byteswap immintrin x86intrin xmmintrin emmintrin smmintrin arm_neon mpi cblas lapacke fftw3`)

// cPlusPlusHeaders need no definitions either. The parser has its own model of what it reads of them.
var cPlusPlusHeaders = strings.Fields(`algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts
	condition_variable deque exception execution filesystem format forward_list fstream functional future initializer_list iomanip ios iosfwd
	iostream istream iterator latch limits list locale map mdspan memory mutex new numbers numeric optional ostream queue random ranges ratio
	regex set shared_mutex span sstream stack stdexcept streambuf string string_view system_error thread tuple type_traits typeindex typeinfo
	unordered_map unordered_set utility valarray variant vector version`)

// cPlusPlusKeywords are macros only in C.
var cPlusPlusKeywords = strings.Fields("NULL bool true false alignas alignof noreturn static_assert complex thread_local")

var systemFolders = strings.Fields("sys arpa net netinet linux asm")

// standardHeader returns the built-in text of a standard or POSIX header.
func standardHeader(name string, cplusplus bool) (string, bool) {
	stem, isC := strings.CutSuffix(name, ".h")
	if slices.Contains(cPlusPlusHeaders, name) {
		return "", true
	}
	if bare := strings.TrimPrefix(name, "c"); !isC && (standardMacros[bare] != "" || slices.Contains(plainHeaders, bare)) {
		stem = bare
	}
	if standardMacros[stem] == "" {
		return "", slices.Contains(plainHeaders, stem) || slices.Contains(systemFolders, path.Dir(name))
	}
	var text strings.Builder
	for macro := range strings.SplitSeq(standardMacros[stem], ";") {
		if word, _, _ := strings.Cut(macro, " "); !cplusplus || !slices.Contains(cPlusPlusKeywords, word) {
			text.WriteString("#define " + macro + "\n")
		}
	}
	return text.String(), true
}
