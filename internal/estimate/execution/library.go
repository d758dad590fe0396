package execution

import (
	"math"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// libraryCall is a call of a function that the program does not define.
type libraryCall struct {
	*machine
	node *ast.Node
	args []value
}

func (c libraryCall) arg(i int) value {
	if i < len(c.args) {
		return c.args[i]
	}
	return nothingKnown
}

func (c libraryCall) product(i, j int) value {
	return arithmetic("*", c.arg(i), c.arg(j), ast.LongType)
}

// target is what a pointer argument leads to.
func (c libraryCall) target(i int) place {
	if i >= len(c.node.Kids) {
		return place{nothingKnown, ast.IntType, ast.Nothing}
	}
	n := c.node.Kids[i]
	p := place{c.arg(i), n.Type.Target(), ast.Nothing}
	for n.Kind == ast.Cast {
		n = n.Kids[0]
	}
	if n.Kind == ast.AddrOf {
		p.node = n.Kids[0]
	}
	return p
}

func (m *machine) callLibrary(n *ast.Node, name string, args []value) value {
	c := libraryCall{m, n, args}
	name = strings.TrimPrefix(name, "__builtin_")
	for _, family := range [...]func(string) (value, bool){c.memory, c.strings, c.commandLine, c.system} {
		if result, known := family(name); known {
			return result
		}
	}
	switch f := libc.Callee(n); {
	case libc.PlanDimensions(name) > 0:
		// The size of a plan is that of its transform.
		points := integer(1)
		for i := range libc.PlanDimensions(name) {
			points = arithmetic("*", points, c.arg(i), ast.LongType)
		}
		return value{object: m.newObject(points.bits, data)}
	case libc.Priced(name):
	case f == nil:
		return m.callUnknown(n, args)
	case f.Effect == libc.Pure:
		return c.mathematics(f)
	case f.Effect == libc.Exits:
		// A failure that is reached all the same is taken for a misreading.
		m.ended = c.arg(0).certain() && c.arg(0).bits == 0
	case f.Effect == libc.ThreadCount:
		return integer(1) // one thread does the work of all
	case f.Effect == libc.ThreadNumber:
		return integer(0)
	case f.Effect == libc.Inputs || f.Effect == libc.WritesOut:
		for i := range args {
			if target := c.target(i); target.object != nil && target.object.under != literal && !target.typ.Const {
				m.fill(target.value, c.bytesAt(target), data)
			}
		}
	}
	return nothingKnown
}

// bytesAt is the size of a variable or member whose address is passed, or else unknown.
func (c libraryCall) bytesAt(target place) value {
	if target.node.Kind == ast.Empty {
		return nothingKnown
	}
	return c.sizeOf(target.node.Type)
}

// briefNames are functions of the C library and POSIX that take no time worth listing.
var briefNames = strings.Fields(`access stat fstat glob globfree ctime localtime gmtime asctime strftime mktime difftime times getrusage
	isprint ispunct isxdigit iscntrl isgraph strerror strrchr strtok strncat strspn strcspn vprintf vfprintf vsnprintf vsprintf
	setvbuf setbuf fileno isatty ungetc lseek sysconf getpid gethostname uname setlocale atexit signal __builtin_va_start __builtin_va_arg
	va_start va_end va_copy omp_get_wtick omp_set_nested omp_in_parallel`)

// callUnknown lists a call as not counted. What it returns, or writes through "&x", comes from outside.
func (m *machine) callUnknown(n *ast.Node, args []value) value {
	if !slices.Contains(briefNames, n.Text) && (n.Func == nil || !n.Func.Library) {
		m.frame.Site(n, nil).Count += m.weight
	}
	c := libraryCall{m, n, args}
	for i, arg := range args {
		m.lostCall = m.lostCall || arg.object != nil && arg.object.function != nil
		if target := c.target(i); target.node.Kind != ast.Empty && !target.typ.Aggregate() && m.peek(target).trust == unknown {
			m.fill(target.value, c.bytesAt(target), input)
		}
	}
	switch {
	case n.Type.Kind == ast.Pointer || n.Type.Kind == ast.Record:
		return value{object: m.newObject(0, input)}
	case n.Type.Integer() && m.frame.loop == nil:
		return m.unknownSize(origin{node: n})
	}
	return nothingKnown
}

func (c libraryCall) mathematics(f *libc.Function) value {
	x, y := c.arg(0), c.arg(min(1, len(c.args)-1)&1)
	switch {
	case f.Stem == "expect":
		return x
	case strings.HasSuffix(f.Stem, "abs"):
		return x.withNumber(math.Abs(x.number()))
	}
	result, known := loops.Mathematics(f.Stem, x.number(), y.number())
	if !known {
		return nothingKnown
	}
	return convert(real(result), f.Result).restingOn(x).restingOn(y)
}

func (c libraryCall) allocate(bytes value, under content) value {
	if bytes.trust == unknown {
		bytes = integer(0)
	}
	o := c.newObject(max(bytes.bits, 0), under)
	o.fresh, c.heap.freed = c.weight, nil
	o.guessed = bytes.guesses&^counts.OnData != 0
	return value{object: o}
}

func (c libraryCall) memory(name string) (value, bool) {
	switch name {
	case "malloc", "alloca", "valloc", "_mm_malloc", "fftw_malloc", "fftwf_malloc", "mkl_malloc":
		return c.allocate(c.arg(0), data), true
	case "aligned_alloc", "memalign":
		return c.allocate(c.arg(1), data), true
	case "calloc":
		return c.allocate(c.product(0, 1), zeros), true
	case "mmap":
		block := c.allocate(c.arg(1), input)
		block.object.fresh = 0
		return block, true
	case "posix_memalign":
		c.store(c.target(0), c.allocate(c.arg(2), data), nil)
		return integer(0), true
	case "realloc":
		if block := c.arg(0); block.object != nil {
			block.object.bytes = max(block.object.bytes, c.arg(1).bits)
			return block, true
		}
		return c.allocate(c.arg(1), data), true
	case "memset":
		if with := c.arg(1); with.certain() && with.bits == 0 {
			c.fill(c.arg(0), c.arg(2), zeros)
		} else {
			c.fill(c.arg(0), c.arg(2), data)
		}
		return c.arg(0), true
	case "memcpy", "memmove":
		c.copyBytes(c.arg(0), c.arg(1), c.arg(2), c.target(0).typ.Innermost())
		return c.arg(0), true
	case "free":
		c.release(c.arg(0).object)
		return integer(0), true
	case "munmap", "_mm_free", "fftw_free", "fftwf_free", "mkl_free":
		return integer(0), true
	}
	return nothingKnown, false
}

func (c libraryCall) system(name string) (value, bool) {
	switch name {
	case "fopen", "fdopen", "tmpfile":
		return value{object: c.newObject(0, data)}, true
	case "getenv", "close", "MPI_Init", "MPI_Finalize", "MPI_Barrier", "pthread_join", "pthread_mutex_lock", "pthread_mutex_unlock":
		return integer(0), true
	case "open":
		return integer(3), true
	case "ftell":
		return c.unknownSize(origin{node: c.node}), true
	case "fread":
		c.fill(c.arg(0), c.product(1, 2), input)
		return c.arg(2).atMost(typical), true
	case "read":
		c.fill(c.arg(1), c.arg(2), input)
		return c.arg(2).atMost(typical), true
	case "scanf":
		return c.scanUnknown(1), true
	case "fscanf":
		return c.scanUnknown(2), true
	case "MPI_Comm_size", "MPI_Comm_rank":
		c.store(c.target(1), integer(ast.Truth(name == "MPI_Comm_size")), nil)
		return integer(0), true
	case "pthread_create":
		c.callBack(2, 1, c.arg(3))
		return integer(0), true
	case "qsort":
		elements := c.arg(1)
		if elements.trust == unknown {
			elements = integer(loops.DefaultTrips)
		}
		anyElement := c.arg(0).atMost(unknown)
		c.callBack(3, libc.Comparisons(elements.number()), anyElement, anyElement)
		return nothingKnown, true
	case "bsearch":
		c.callBack(4, math.Log2(max(c.arg(2).number(), 2)), c.arg(0), c.arg(1).atMost(unknown))
		return c.arg(1).atMost(typical), true
	}
	return nothingKnown, false
}

// callBack runs the function that is some argument, for some calls.
func (c libraryCall) callBack(function int, calls float64, args ...value) {
	if o := c.arg(function).object; o != nil && o.function.Definition() != nil && calls > 0 {
		weight := c.weight
		c.weight *= calls
		c.invoke(c.node, o.function.Definition(), args)
		// A sort compares elements that it has just moved, so they are in the cache.
		c.weight, c.recordOf(o.function.Definition()).Varied = weight, false
	}
}

// scanUnknown reads from outside into the arguments from some place on.
func (c libraryCall) scanUnknown(first int) value {
	for i := first; i < len(c.args); i++ {
		target := c.target(i)
		if target.typ.Integer() && target.typ.Bytes > 1 && target.trust == exact && c.frame.loop == nil {
			c.store(target, c.named(target, c.unknownSize(origin{node: c.node.Kids[i]}), c.node), nil)
		} else if target.typ.Bytes == 1 {
			c.fill(target.value, nothingKnown, data)
		} else {
			c.store(target, nothingKnown, nil)
		}
	}
	return nothingKnown
}
