package parser

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// unknownResult is the type of whatever code that is not modelled gives.
var unknownResult = unknownType("std::a value that is not modelled")

const someClass = "an unknown class"

func (x *lowering) describe(t *ast.Type) string {
	if c := x.classes[t.Layout]; c != nil {
		return c.name
	}
	name, _, _ := strings.Cut(t.Name, "<")
	if t == unknownResult || name == "" {
		return someClass
	}
	return name
}

// unknownCall may do anything, and take any argument by reference.
func (x *lowering) unknownCall(c call, name, why string) operand {
	n := x.opaque(c.span, name, why)
	x.file.HiddenNames[c.word] = x.file.HiddenNames[c.word] || len(c.candidates) > 0
	args := c.args
	if c.object != nil {
		args = append([]operand{*c.object}, args...)
	}
	n.Kids = x.exposed(args, c.span)
	return operand{Node: n}
}

// brief matches what takes no time worth listing: text, streams, clocks, and the making and ending of objects.
var brief = regexp.MustCompile(
	`std::(string|c(out|err|log|in)|\w*stream|set[wpf]|to_string)|chrono::|^(an unknown class|throw|catch|the (de|con)structor|the conversion|the copy)`,
)

func (x *lowering) opaque(span ast.Span, name, why string) *ast.Node {
	n := made(ast.Call, span, unknownResult)
	name = strings.Replace(name, someClass+"::", someClass+"'s ", 1)
	doubt := &ast.Doubt{Span: span, Refuses: true, Text: cmp.Or(why, name+" is not modelled, so it may do anything")}
	n.Text, n.Func = name, &ast.Function{Name: name, Signature: "(?)", Doubt: doubt, Library: brief.MatchString(name)}
	return n
}

// exposed passes objects by their addresses. A scalar variable keeps its place, and is noted as one that hidden text may change.
func (x *lowering) exposed(args []operand, span ast.Span) []*ast.Node {
	nodes := flattened(args)
	var names []string
	for _, n := range nodes {
		n.Walk(func(m *ast.Node) bool {
			if m.Kind == ast.Name && !m.Type.Const && m.Var.Storage != ast.Undeclared && !m.IsReference() && m.Var.Name != "this" {
				names = append(names, m.Var.Name)
			}
			return m.Kind == ast.Ternary || m.Kind == ast.Comma || m.Kind == ast.Assign || m.Kind == ast.PreInc
		})
	}
	if len(names) > 0 && x.function != nil {
		x.addHidden(x.function, ast.Hidden{Span: span, Reads: names, Writes: names, Exposes: names})
	}
	for _, name := range names {
		x.file.HiddenNames[name] = true
	}
	return nodes
}

func flattened(args []operand) (nodes []*ast.Node) {
	for _, arg := range args {
		switch {
		case arg.braced:
			nodes = append(nodes, flattened(arg.elements)...)
		case arg.Type.Kind == ast.Record && arg.category != prvalue:
			nodes = append(nodes, address(arg.Node))
		default:
			nodes = append(nodes, arg.Node)
		}
	}
	return nodes
}

func isOpaque(n *ast.Node) bool { return n.Kind == ast.Call && n.Type == unknownResult }

// unknownValue is what an object that is not modelled converts to.
func (x *lowering) unknownValue(o operand, t *ast.Type) *ast.Node {
	if !isOpaque(o.Node) {
		o.Node = x.unknownOperation("", o).Node
	}
	return retyped(o.Node, t)
}

func (x *lowering) unknownOperation(op string, object operand) operand {
	if isOpaque(object.Node) {
		return object
	}
	name := x.describe(object.Type) + "::operator" + op
	if member, selects := strings.CutPrefix(op, "."); selects {
		name = x.describe(object.Type) + "::" + member
	} else if op == "" {
		name = "the conversion of " + x.describe(object.Type)
	}
	n := x.opaque(object.Span, name, "")
	n.Kids = flattened([]operand{object})
	return operand{Node: n}
}

// unknownOperator is one that has an operand of a class that is not modelled.
func (x *lowering) unknownOperator(op string, c call) (operand, bool) {
	all := append([]operand{*c.object}, c.args...)
	culprit := all[slices.IndexFunc(all, func(o operand) bool { return isUnknownClass(o.Type) })]
	left := c.object.Type
	assigns := strings.HasSuffix(op, "=") && !ast.IsComparison(op)
	arithmetic := len(all) == 2 && ast.Precedence(op) > 0 && op != "<<" && op != ">>" && isOpaque(culprit.Node)
	if left.Kind != ast.Record && !isUnknownClass(left) && assigns || arithmetic || op == "," || op == "&" && len(all) == 1 {
		return operand{}, false
	}
	name := x.describe(culprit.Type) + "::" + c.word
	if isOpaque(culprit.Node) {
		name = culprit.Text
	}
	n := x.opaque(c.span, name, "")
	switch last := all[len(all)-1]; {
	case op == ">>" && last.category == lvalue && !last.Type.Aggregate():
		n.Kids = append(flattened(all[:1]), address(last.Node))
	case op == "()" || op == "&":
		n.Kids = x.exposed(all, c.span)
	default:
		n.Kids = flattened(all)
	}
	return operand{Node: n}, true
}

// standardFunctions are templates of the standard library that the model lacks, or has only some forms of.
var standardFunctions = setOf(`abs accumulate advance begin clamp copy count count_if distance end equal exchange fill find find_if for_each
	gcd generate get inner_product iota lcm lerp max max_element merge midpoint min min_element move next norm partial_sum partition prev reduce
	remove replace reverse rotate sample search shuffle size sort swap transform unique`)

// rivalInLibrary says why a header of the library, which is not read, may have a better overload than the one chosen, or returns "".
func (x *lowering) rivalInLibrary(c call, chosen choice, standard bool, in *scope) string {
	if in != nil && in.kind == classScope || chosen.cLinkage {
		return ""
	}
	own := func(f *function) bool { return !x.inLibrary(f.position) }
	if !own(chosen.function) {
		// The program may not include the header of this one.
		others := c
		others.candidates = slices.DeleteFunc(slices.Clone(c.candidates), func(f *function) bool { return !own(f) })
		if rival := x.choose(others); rival.function == nil && rival.why == "" {
			return ""
		}
	} else {
		numbers := !slices.ContainsFunc(c.args, func(o operand) bool { return o.Type.Kind == ast.Record })
		visible := standard && standardFunctions[c.word] || libc.Named(c.word) != nil && numbers && (in == x.global || standard)
		if !visible || chosen.isExact() {
			return ""
		}
	}
	return "it cannot be told whether the library's " + c.word + " or the program's is called"
}

// libraryResults holds what functions of the C library return, where no analysis needs that.
var libraryResults = map[string]*ast.Type{
	"atof": ast.DoubleType, "strtod": ast.DoubleType, "drand48": ast.DoubleType, "omp_get_wtime": ast.DoubleType, "MPI_Wtime": ast.DoubleType,
	"strtol": ast.LongType, "clock": ast.LongType, "time": ast.LongType, "strtoul": ast.SizeType, "realloc": ast.PointerTo(ast.VoidType),
	"getenv": ast.PointerTo(ast.CharType),
}

// callLibrary calls a name that no function of the file fits: one of the C library, or of a missing header.
func (x *lowering) callLibrary(callee *syntax, c call, standard bool) operand {
	library, isC := libc.Named(c.word), libraryResults[c.word] != nil
	switch {
	case library == nil && !isC && (len(c.candidates) > 0 || c.part.listed || c.direct):
		return x.unknownCall(c, x.join(stretchOf(callee)), "")
	case library == nil && !isC:
		o := x.unknownCall(c, c.word, "")
		o.Func, o.Type = x.functionNamed(c.word), ast.UnknownType
		return o
	}
	var args []*ast.Node
	for _, arg := range c.args {
		if f, _ := x.conversionOperator(arg, nil, false); f == nil && arg.Type.Kind == ast.Record {
			return x.unknownCall(c, x.join(stretchOf(callee)), "")
		}
		args = append(args, x.scalar(arg, nil))
	}
	n := libraryCall(x.overloadFor(c, args, standard), c.span, args...)
	n.Func = x.functionNamed(n.Text)
	if libc.IsArithmetic(c.word) {
		// A macro may choose between functions such as sqrt and sqrtf.
		if x.markVarying(n, callee.first(), callee.last(), ""); n.Varying != nil {
			n.Varying.Text = ""
		}
	}
	return operand{Node: n}
}

func libraryCall(name string, span ast.Span, args ...*ast.Node) *ast.Node {
	n := made(ast.Call, span, libraryResults[name], args...)
	n.Text, n.Func = name, &ast.Function{Name: name}
	if n.Type == nil {
		n.Type = libc.Named(name).Result
	}
	return n
}

// overloadFor names the C function that does what the library's overload for some arguments does.
func (x *lowering) overloadFor(c call, args []*ast.Node, standard bool) string {
	name := c.word
	if len(args) == 0 {
		return name
	}
	overloaded := standard || x.source.Standard["math.h"] || name == "abs" && x.source.Standard["stdlib.h"]
	if first := args[0].Type; name == "abs" && (first.Kind == ast.Float || first.Bytes == 8) {
		if !overloaded && x.function != nil {
			x.function.Doubts = append(x.function.Doubts, ast.Doubtf(c.span, "abs on line %d is the overload for its argument: write std::abs", c.span.Line()))
		}
		name = map[bool]string{false: "labs", true: "fabs"}[first.Kind != ast.Int]
	}
	library := libc.Named(name)
	if !overloaded || library == nil || library.Operand == nil || library.Stem != name {
		return name
	}
	widest := int64(0)
	for _, arg := range args {
		if arg.Type.Kind == ast.Float {
			widest = max(widest, arg.Type.Bytes)
		} else if !arg.Type.Indexable() && name != "ldexp" && name != "scalbn" {
			widest = max(widest, ast.DoubleType.Bytes)
		}
	}
	return name + map[int64]string{4: "f", 16: "l"}[widest]
}
