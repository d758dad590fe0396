package openmp

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Surroundings is what the rest of the program may have done when a function runs.
type Surroundings struct {
	// InParallel is set if a parallel or target region may call it.
	InParallel bool
	// DataOnDevice is set if a caller's data region, or "target enter data", may have put its arrays on a device.
	DataOnDevice bool
	// OnlyCallers is set if every call that leads to it can be seen. OtherThreads is set if the file starts threads by other means.
	OnlyCallers, OtherThreads bool
	// SharesAddresses is set if the file may have pointers that are good on the device as they are.
	SharesAddresses bool
	// HasVariants is set if a call there may run another function than it names.
	HasVariants bool
}

// Setting finds the surroundings of each function of a program. It is safe for concurrent use.
type Setting struct {
	code *program.Graph
	// anywhere holds what applies to every function, and indirect to those that are called through pointers.
	anywhere, indirect Surroundings
	// comparing applies to the functions that qsort and bsearch may call.
	comparing Surroundings
	mentioned sync.Map // of a file and a pattern to bool
}

// NewSetting reads a program's directives.
func NewSetting(code *program.Graph) *Setting {
	s := &Setting{code: code}
	for _, fn := range code.All {
		for n := range fn.Def.All() {
			if n.Kind != ast.Omp {
				continue
			}
			s.anywhere.DataOnDevice = s.anywhere.DataOnDevice || n.Directive.Has("enter")
			if runs(code, n, isUnseen) {
				s.indirect.include(n.Directive)
			} else if runs(code, n, sorts) {
				s.comparing.include(n.Directive)
			}
		}
	}
	return s
}

func runs(code *program.Graph, n *ast.Node, test func(*ast.Node) bool) bool {
	return n.Any(test) || slices.ContainsFunc(code.Callees(n), func(fn *ast.Function) bool { return fn.Def.Any(test) })
}

func isUnseen(n *ast.Node) bool {
	return n.Kind == ast.Unread || n.Kind == ast.Call && program.Callee(n) == nil && libc.Callee(n) == nil && !sorts(n)
}

// sorts reports whether a node has the library call a function of the program that it names.
func sorts(n *ast.Node) bool {
	if n.Kind != ast.Call || n.Func == nil || program.Callee(n) != nil || n.Text != "qsort" && n.Text != "bsearch" || len(n.Kids) == 0 {
		return false
	}
	compare := n.Body().Func.Definition()
	return n.Body().Kind == ast.StringLit && compare != nil && mayCompare(compare) &&
		!compare.Def.Any(func(m *ast.Node) bool { return m.Kind == ast.Call && libc.Callee(m) == nil })
}

func mayCompare(fn *ast.Function) bool { return fn.AddressTaken && len(fn.Params) == 2 }

func (s *Surroundings) include(d *ast.Directive) {
	s.DataOnDevice = s.DataOnDevice || d.MovesData()
	s.InParallel = s.InParallel || !d.MovesData()
}

// Of gives a function's surroundings.
func (s *Setting) Of(fn *ast.Function) Surroundings {
	around := s.anywhere
	around.InParallel = fn.DeclareTarget
	around.SharesAddresses, around.HasVariants = s.mentions(fn.File, deviceAddresses), s.mentions(fn.File, variants)
	byPointer := fn.AddressTaken
	around.OnlyCallers, around.OtherThreads = isClosed(fn), s.mentions(fn.File, otherThreads)
	for _, call := range s.code.CallsLeadingTo(fn) {
		around.OnlyCallers = around.OnlyCallers && isClosed(call.Caller)
		byPointer = byPointer || call.Caller.AddressTaken
		for _, d := range call.Around {
			around.include(d)
		}
	}
	if mayCompare(fn) {
		around.InParallel = around.InParallel || s.comparing.InParallel
		around.DataOnDevice = around.DataOnDevice || s.comparing.DataOnDevice
	}
	if byPointer {
		around.InParallel = around.InParallel || s.indirect.InParallel
		around.DataOnDevice = around.DataOnDevice || s.indirect.DataOnDevice
	}
	return around
}

// isClosed reports whether only code that has been read can call a function.
func isClosed(fn *ast.Function) bool {
	return fn.Name == "main" || fn.Static && !fn.AddressTaken && fn.Doubt == nil && !fn.File.HiddenNames[fn.Name] && fn.Def.Span.Source == fn.File.Source
}

var (
	otherThreads    = regexp.MustCompile(`pthread|thrd_create|std::thread`)
	deviceAddresses = regexp.MustCompile(
		`unified_(shared_memory|address)|self_maps|declare\s+mapper|use_device_|_device_(ptr|addr)|omp_target_|omp_get_mapped|(cuda|hip)Malloc`,
	)
	variants = regexp.MustCompile(`declare\s+variant`)
)

// mentions searches the text, since the tree has no directives from outside functions.
func (s *Setting) mentions(file *ast.File, words *regexp.Regexp) bool {
	key := [2]any{file, words}
	known, found := s.mentioned.Load(key)
	if !found {
		matches := func(source *ast.Source) bool {
			return bytes.Contains(source.Text, []byte("omp ")) && words.Match(source.Text)
		}
		known = matches(file.Source) || slices.ContainsFunc(file.Headers, matches)
		s.mentioned.Store(key, known)
	}
	return known.(bool)
}

// Presence says how some memory gets to the device and back, for the code under some directives.
type Presence struct {
	// Owner is the outermost directive that maps it, and so allocates it. It is nil if none does.
	Owner   *flow.Construct
	Mapping flow.Mapping
	// CopiedIn and CopiedOut count the owner's clause, and any inside it that says "always".
	CopiedIn, CopiedOut bool
}

// PresenceOf looks for a root in the map clauses from c outwards.
func PresenceOf(root *flow.Value, c *flow.Construct) (p Presence) {
	var alwaysIn, alwaysOut bool
	for ; c != nil; c = c.Construct {
		for _, m := range c.Maps {
			if m.Start == nil || m.Start.Root() != root && (root.Op != flow.Load || m.Start.Label() != root.Label()) {
				continue
			}
			in, out := m.Direction == "to" || m.Direction == "tofrom", m.Direction == "from" || m.Direction == "tofrom"
			if p.Owner == c {
				// Two clauses of one directive add up.
				in, out = in || p.CopiedIn, out || p.CopiedOut
			}
			alwaysIn, alwaysOut = alwaysIn || in && m.Always, alwaysOut || out && m.Always
			p = Presence{Owner: c, Mapping: m, CopiedIn: in || alwaysIn, CopiedOut: out || alwaysOut}
		}
	}
	return p
}

// CopiesByHand reports whether a program has directives that copy data apart from any region.
func CopiesByHand(p *flow.Program) bool {
	return slices.ContainsFunc(p.Constructs, func(c *flow.Construct) bool { return c.Directive.Standalone() && c.Directive.Has("target") })
}

// OnDevice reports whether a point runs in a target region.
func OnDevice(p flow.Point) bool { return p.Construct.Within((*ast.Directive).Offloads) != nil }
