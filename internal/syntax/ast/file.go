package ast

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/toolchain"
)

// File is a translation unit.
type File struct {
	Source    *Source
	Headers   []*Source
	Functions []*Function // the definitions, in order, those of headers included
	Globals   []*Node     // Decl nodes
	Warnings  []*Diagnostic
	// UnreadLoops holds every loop keyword of the file that is in no Function's tree.
	UnreadLoops []*Diagnostic
	// UnreadText holds the statements and declarations that could not be parsed.
	UnreadText []Span
	// Inclusions holds the file itself, and each time that a header of the user's was read.
	Inclusions []*Inclusion
	CPlusPlus  bool

	// HiddenNames holds the names in text that this build skips, or that could not be read.
	HiddenNames map[string]bool
	// HiddenTemplate is a template among those, or "".
	HiddenTemplate string
	// Macros holds the names that any build defines as macros: true for one that takes no arguments.
	Macros map[string]bool
	// PreprocessorLines holds the directives, other than pragmas, of the file and of each header, in order.
	PreprocessorLines map[*Source][]Span
	// Environment is a name with which the file uses the floating-point environment, or "".
	Environment string
	Dialect     Dialect
	// Toolchain is that of the file's first build.
	Toolchain toolchain.Toolchain
}

// Inclusion is one pass of the preprocessor over a file.
type Inclusion struct {
	Source  *Source
	Skipped []Skipped
}

// Skipped is a branch of a conditional that was not taken.
type Skipped struct {
	Span Span
	// Enable finds flags under which it may be, or returns nil. It is not safe for concurrent use.
	Enable func() []string
}

// Dialect is what the flags of a file's builds say about the meaning of its code.
type Dialect struct {
	// ReordersFP and IgnoresErrno are set if every build says so.
	ReordersFP, IgnoresErrno bool
	// These are set if any build says so.
	SetsRounding, PunsTypes, WrapsSigned bool
}

// Storage says where a variable lives.
type Storage uint8

// The storage classes. Undeclared is a name whose declaration is not available.
const (
	Local Storage = iota
	Param
	Global // static locals too
	Undeclared
)

// Var is a variable.
type Var struct {
	Name    string
	Type    *Type
	Storage Storage
	Span    Span
	Init    *Node
	// Bound is the first dimension with which an array parameter was declared.
	Bound *Node
	// FileScope is set when every later function can name the variable.
	FileScope bool

	Internal      bool // declared static
	Defined       bool // and not just declared extern
	AddressTaken  bool
	Writes        int  // assignments other than the initialiser
	Integral      bool // of Unknown type, and used as only an integer can be
	ThreadPrivate bool
	// Suspect marks a name that unparsed code may have declared or aliased.
	Suspect  bool
	Register bool
	// Unnamed marks a variable that a patch cannot name, such as a temporary.
	Unnamed bool
	// DeclareTarget marks a variable of which a device has its own lasting copy.
	DeclareTarget bool
	Doubt         *Doubt
}

// InMemory reports whether the variable is reached through addresses.
func (v *Var) InMemory() bool { return v.Type.Aggregate() || v.AddressTaken }

// Lasting reports whether the variable outlives a call of the function that uses it.
func (v *Var) Lasting() bool { return v.Storage == Global || v.Storage == Undeclared }

// Fixed reports whether a lasting variable provably keeps its initial value.
func (v *Var) Fixed() bool {
	return v.Init != nil && !v.Type.Volatile &&
		(v.Type.Innermost().Const || v.Internal && v.Writes == 0 && !v.InMemory() && !v.Suspect)
}

// Function is a declared function. Def is nil if the file does not define it.
type Function struct {
	Name string
	// Signature tells apart the overloads and instances of one Name. It is "" for a function that C can call.
	Signature string
	Result    *Type
	Params    []*Var
	Def       *Node
	// File holds the definition, after the first GlobalsBefore of its Globals.
	File          *File
	GlobalsBefore int
	// Elsewhere is the definition in a linked file, for a function that this one only declares.
	Elsewhere *Function
	// NameSpan is the name in the definition.
	NameSpan Span

	// Template marks an instance of one, and Supposed one that nothing asks for.
	Template, Supposed bool
	// Library marks the model of a function of the standard library.
	Library bool
	// Enclosed marks a lambda whose text is in a loop of another function.
	Enclosed bool

	Static        bool
	AddressTaken  bool
	DeclareTarget bool
	// Damaged is set when unparsed text may hide the function's control flow.
	Damaged bool
	// Sees reports whether a macro or enumerator can be named anywhere in the function.
	Sees func(symbol string) bool
	// Hides, unless it is nil, reports whether the name of a lasting variable means something else in the function.
	Hides func(v *Var) bool
	// Doubt is about the function as a callee, and Doubts about parts of its body.
	Doubt  *Doubt
	Doubts []*Doubt
	Hidden []Hidden

	Sizes    map[string]float64   // from "loopcast: set" comments
	Examples []map[string]float64 // from "loopcast: sizes" comments
	Driver   string               // from a "loopcast: driver" comment
	Arrays   []*ArrayNote
	Distinct []DistinctNote
}

// Symbol identifies a defined function among linked files. An edited copy has that of its original.
type Symbol struct {
	File            *File
	Name, Signature string
}

// Symbol is the function's.
func (f *Function) Symbol() Symbol { return Symbol{f.File, f.Name, f.Signature} }

// IsCalled reports whether a user may mean the function by a name: its own, with or without its first qualifiers and its Signature.
func (f *Function) IsCalled(name string) bool {
	name = strings.ReplaceAll(name, " ", "")
	return slices.ContainsFunc([]string{f.Name, f.Name + f.Signature}, func(own string) bool {
		own = strings.ReplaceAll(own, " ", "")
		return own == name || strings.HasSuffix(own, "::"+name)
	})
}

// Definition is the function with its body, in whichever linked file that is, or nil.
func (f *Function) Definition() *Function {
	if f == nil || f.Def != nil {
		return f
	}
	return f.Elsewhere
}

// Holds reports whether a span is in the file or in one of its headers, and not in a linked file.
func (f *File) Holds(span Span) bool {
	return span.Source == nil || span.Source == f.Source || slices.Contains(f.Headers, span.Source)
}

// DistinctNote is a "loopcast: distinct" comment: the arrays that it names do not overlap, nor do their rows.
type DistinctNote struct {
	Names []string
	// Scope is the loop that it speaks of. It has no source if that is the whole function.
	Scope Span
}

// ArrayNote is a "loopcast: array" comment.
type ArrayNote struct {
	Var    *Var
	Length *Node
	// Contents is "", "index", "permutation", "offsets", "range" or "rows"; Args are its arguments.
	Contents string
	Args     []*Node
}

// Note finds the comment that describes an array, or nil.
func (f *Function) Note(v *Var) *ArrayNote {
	for i := len(f.Arrays) - 1; i >= 0; i-- {
		if f.Arrays[i].Var == v {
			return f.Arrays[i]
		}
	}
	return nil
}

// Function finds a definition by name, or nil.
func (f *File) Function(name string) *Function {
	for _, fn := range f.Functions {
		if fn.Name == name {
			return fn
		}
	}
	return nil
}

// Covers reports whether the comment names an array, or the array of pointers that holds it as a row.
func (d DistinctNote) Covers(name string) bool {
	table, _, _ := strings.Cut(name, "[")
	return slices.Contains(d.Names, name) || slices.Contains(d.Names, table)
}
