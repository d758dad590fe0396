// Package libc says what the functions of the C library do.
package libc

import (
	"strings"
	"sync"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Effect is what a call does besides returning a value.
type Effect uint8

// The effects.
const (
	Pure      Effect = iota
	WritesOut        // sets the scalars that its pointer arguments point to
	Copies           // memcpy and memmove
	Fills            // memset
	Scans            // reads strings or blocks of any length
	Allocates
	Frees
	Checks   // assert
	Stateful // keeps hidden state or does I/O, and changes none of the caller's data
	Inputs   // as Stateful, and writes through its pointer arguments
	Exits
	ThreadCount
	ThreadNumber
)

// Function is a library function.
type Function struct {
	Name string
	// Stem is the name without its precision suffix.
	Stem   string
	Effect Effect
	Result *ast.Type
	// Operand is the type to which arguments are converted, for maths functions.
	Operand *ast.Type
	// Builtin marks a function that the library has only under the prefix __builtin_.
	Builtin bool
}

const (
	mathNames = `fabs copysign fmin fmax fdim floor ceil round trunc rint nearbyint fma sqrt cbrt hypot exp exp2 exp10 expm1
		log log2 log10 log1p logb pow sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc tgamma
		fmod remainder ldexp scalbn nextafter j0 j1 y0 y1 creal cimag cabs carg`
	statefulNames = `printf fprintf puts putchar fputs fputc putc fflush perror fwrite fopen fclose fseek ftell rewind getchar getc fgetc
		feof ferror rand srand random srandom drand48 lrand48 srand48 lgamma lgammaf clock omp_get_wtime omp_set_num_threads omp_set_dynamic
		sleep usleep getenv`
	inputNames = `scanf fscanf sscanf fread fgets read sprintf snprintf strcpy strncpy strcat gettimeofday clock_gettime time
		posix_memalign omp_init_lock omp_destroy_lock omp_set_lock omp_unset_lock`
	builtinNames = `popcount popcountl popcountll clz clzl clzll ctz ctzl ctzll parity parityll expect offsetof bswap32 bswap64
		prefetch`
)

var table = sync.OnceValue(func() map[string]*Function {
	functions := map[string]*Function{}
	add := func(names string, effect Effect, result *ast.Type) {
		for name := range strings.FieldsSeq(names) {
			functions[name] = &Function{Name: name, Stem: name, Effect: effect, Result: result}
		}
	}
	addMaths := func(stems string, effect Effect, result *ast.Type) {
		for suffix, operand := range map[string]*ast.Type{"": ast.DoubleType, "f": ast.FloatType, "l": {Kind: ast.Float, Bytes: 16}} {
			for stem := range strings.FieldsSeq(stems) {
				f := &Function{Name: stem + suffix, Stem: stem, Effect: effect, Result: result, Operand: operand}
				if result == nil {
					f.Result = operand
				}
				functions[f.Name] = f
			}
		}
	}
	addMaths(mathNames, Pure, nil)
	addMaths("lround llround lrint llrint", Pure, ast.LongType)
	addMaths("sincos modf frexp", WritesOut, nil)
	add("abs popcount popcountl popcountll clz clzl clzll ctz ctzl ctzll parity parityll ffs isnan isinf isfinite signbit "+
		"isdigit isalpha isalnum isspace isupper islower toupper tolower", Pure, ast.IntType)
	add("labs llabs expect offsetof", Pure, ast.LongType)
	add("bswap32 bswap64", Pure, ast.SizeType)
	add("rand_r nrand48 jrand48", WritesOut, ast.IntType)
	add("erand48", WritesOut, ast.DoubleType)
	add("memcpy memmove", Copies, ast.VoidType)
	add("memset", Fills, ast.VoidType)
	add("strlen strnlen", Scans, ast.SizeType)
	add("strcmp strncmp memcmp", Scans, ast.IntType)
	add("malloc calloc aligned_alloc alloca", Allocates, ast.PointerTo(ast.VoidType))
	add("free", Frees, ast.VoidType)
	add("assert prefetch", Checks, ast.VoidType)
	add(statefulNames+" atoi atol atof", Stateful, ast.UnknownType)
	add(inputNames, Inputs, ast.UnknownType)
	add("exit abort _Exit", Exits, ast.VoidType)
	add("omp_get_num_threads omp_get_max_threads omp_get_num_procs", ThreadCount, ast.IntType)
	add("omp_get_thread_num", ThreadNumber, ast.IntType)
	for name := range strings.FieldsSeq("rand random lrand48 atoi atol") {
		functions[name].Result = ast.IntType
	}
	functions["nrand48"].Result, functions["jrand48"].Result = ast.LongType, ast.LongType
	for name := range strings.FieldsSeq(builtinNames) {
		functions[name].Builtin = true
	}
	return functions
})

// Callee returns the library function that a Call node calls, or nil.
func Callee(call *ast.Node) *Function {
	if call.Func == nil || call.Func.Definition() != nil || call.Func.Static || call.Func.Signature != "" {
		return nil
	}
	return Named(call.Text)
}

// Named finds a library function, or returns nil.
func Named(name string) *Function {
	bare, prefixed := strings.CutPrefix(name, "__builtin_")
	if f := table()[bare]; f != nil && (prefixed || !f.Builtin) {
		return f
	}
	return nil
}

// IsArithmetic reports whether a name is that of a library function which only computes its result.
func IsArithmetic(name string) bool {
	f := Named(name)
	return f != nil && f.Effect == Pure
}

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

var (
	// silentStems never set errno. They and roundedStems give the same bits in every library.
	silentStems  = setOf("fabs copysign fmin fmax floor ceil round trunc rint nearbyint creal cimag modf frexp")
	roundedStems = setOf("sqrt fma fmod remainder ldexp scalbn fdim lround llround lrint llrint")
	// environmentNames read or set the floating-point environment, of which each thread has its own.
	environmentNames = setOf(`fesetround fesetenv feupdateenv feholdexcept feenableexcept fetestexcept fegetexceptflag
		fesetmode _mm_setcsr _mm_getcsr _MM_SET_FLUSH_ZERO_MODE _MM_SET_DENORMALS_ZERO_MODE _MM_SET_ROUNDING_MODE _controlfp
		_FPU_SETCW FENV_ACCESS FENV_ROUND`)
)

// SetsErrno reports whether a maths function may report an error through errno.
func (f *Function) SetsErrno() bool { return f.Operand != nil && !silentStems[f.Stem] }

// Approximate reports whether libraries may round a maths function's result differently.
func (f *Function) Approximate() bool {
	return f.SetsErrno() && !roundedStems[f.Stem]
}

// UsesEnvironment reports whether a name reads or sets the floating-point environment.
func UsesEnvironment(name string) bool { return environmentNames[name] }

var (
	lockingNames  = setOf("rand random printf fprintf puts putchar fputs fputc putc fwrite fread getc fgetc getchar fgets omp_set_lock")
	unlockedNames = setOf("drand48 lrand48")
	stateBytes    = map[string]int64{"rand_r": 4, "erand48": 6, "nrand48": 6, "jrand48": 6}
)

// Locks reports whether every call takes a lock that all threads share.
func (f *Function) Locks() bool { return lockingNames[f.Name] }

// SharesState reports whether every call changes one hidden state, with no lock.
func (f *Function) SharesState() bool { return unlockedNames[f.Name] }

// StateBytes is the size of the state that a generator of random numbers is given, and steps. It is 0 for any other function.
func (f *Function) StateBytes() int64 { return stateBytes[f.Name] }

// Draws reports whether a function returns the next random number.
func (f *Function) Draws() bool {
	return f.StateBytes() > 0 || f.SharesState() || f.Name == "rand" || f.Name == "random"
}
