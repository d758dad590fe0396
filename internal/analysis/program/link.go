package program

import (
	"cmp"
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Link makes one program of files that have just been parsed, and changes their trees to that end.
// A name that one other file defines now means that definition. One that several do stays unknown.
func Link(files []*ast.File) *Graph {
	var all []*ast.Function
	for _, file := range files {
		all = append(all, file.Functions...)
	}
	if len(files) < 2 {
		return newGraph(all, Callee)
	}
	l := newLinker(files)
	for _, l.file = range files {
		eachNode(l.file, l.resolve)
	}
	whole := newGraph(all, Callee)
	for _, file := range files {
		eachNode(file, func(n *ast.Node) {
			if callee := Callee(n); callee != nil && callee != n.Func && whole.Small(callee) && agrees(n, callee) {
				n.Func, n.Type = callee, callee.Result
			}
		})
	}
	shareDialect(files)
	return whole
}

// linker holds the definitions of each external name.
type linker struct {
	functions map[string][]*ast.Function
	variables map[string][]*ast.Var
	merged    map[*ast.Var]*ast.Var
	// withMain holds the files that are each a program, and owners the file of each variable.
	withMain map[*ast.File]bool
	owners   map[*ast.Var]*ast.File
	file     *ast.File
}

func isExternal(v *ast.Var) bool { return v.Storage == ast.Global && !v.Internal }

func newLinker(files []*ast.File) *linker {
	l := &linker{map[string][]*ast.Function{}, map[string][]*ast.Var{}, map[*ast.Var]*ast.Var{}, map[*ast.File]bool{}, map[*ast.Var]*ast.File{}, nil}
	for _, file := range files {
		l.withMain[file] = file.Function("main") != nil
		for _, fn := range file.Functions {
			if !fn.Static {
				l.functions[linkName(fn)] = append(l.functions[linkName(fn)], fn)
			}
		}
		for _, decl := range file.Globals {
			if v := decl.Var; isExternal(v) && v.Defined && !slices.Contains(l.variables[v.Name], v) {
				l.variables[v.Name], l.owners[v] = append(l.variables[v.Name], v), file
			}
		}
	}
	return l
}

// eachNode visits a file's code, with the expressions in its directives, comments and array lengths.
func eachNode(file *ast.File, visit func(*ast.Node)) {
	seen := map[*ast.Node]bool{nil: true}
	var walk func(roots ...*ast.Node)
	aside := func(roots ...*ast.Node) {
		for _, root := range roots {
			if !seen[root] {
				seen[root] = true
				walk(root)
			}
		}
	}
	walk = func(roots ...*ast.Node) {
		for n := range ast.Within(roots...) {
			visit(n)
			for t := cmp.Or(n.Of, n.Type); t != nil && t.Indexable(); t = t.Elem {
				aside(t.Len)
			}
			switch {
			case n.Directive != nil:
				for _, clause := range n.Directive.Clauses {
					aside(append(slices.Clip(clause.Args), clause.Step)...)
				}
			case n.Loop != nil:
				aside(n.Loop.Trips)
			case n.Kind == ast.Decl:
				aside(n.Var.Bound)
			}
		}
	}
	walk(file.Globals...)
	for _, fn := range file.Functions {
		walk(fn.Def)
		for _, note := range fn.Arrays {
			aside(append(slices.Clip(note.Args), note.Length)...)
			name := ast.NewName(note.Var)
			visit(name)
			note.Var = name.Var
		}
	}
}

// sees reports whether two files can be in one program.
func (l *linker) sees(other *ast.File) bool { return !l.withMain[l.file] || !l.withMain[other] }

func linkName(fn *ast.Function) string { return fn.Name + fn.Signature }

// sameText reports whether two spans, perhaps of different readings of a header, are one.
func sameText(a, b ast.Span) bool { return a.File() == b.File() && a.Start == b.Start }

// definition finds the one that an external variable stands for, or returns nil. An inline variable is defined wherever its header is read.
func (l *linker) definition(v *ast.Var) *ast.Var {
	all := l.variables[v.Name]
	inline := l.file.CPlusPlus && !slices.ContainsFunc(all, func(other *ast.Var) bool { return !sameText(other.Span, v.Span) })
	if len(all) == 0 || all[0] == v || !l.sees(l.owners[all[0]]) || !inline && (v.Defined || len(all) > 1) {
		return nil
	}
	return all[0]
}

func (l *linker) resolve(n *ast.Node) {
	if fn := n.Func; fn != nil && fn.Def == nil && !fn.Static {
		if all := l.functions[linkName(fn)]; len(all) == 1 && l.sees(all[0].File) {
			fn.Elsewhere = all[0]
			all[0].AddressTaken = all[0].AddressTaken || fn.AddressTaken
		}
	}
	if v := n.Var; v != nil && isExternal(v) && l.definition(v) != nil {
		if l.merged[v] == nil {
			l.merged[v] = merge(v, l.definition(v))
		}
		n.Var = l.merged[v]
	}
}

// merge gives a definition all that another file's declaration says, if the two can be one variable.
func merge(declared, defined *ast.Var) *ast.Var {
	if !alike(declared.Type, defined.Type) {
		return declared
	}
	defined.AddressTaken = defined.AddressTaken || declared.AddressTaken
	defined.Suspect = defined.Suspect || declared.Suspect
	defined.ThreadPrivate = defined.ThreadPrivate || declared.ThreadPrivate
	defined.DeclareTarget = defined.DeclareTarget || declared.DeclareTarget
	defined.Doubt = cmp.Or(defined.Doubt, declared.Doubt)
	defined.Writes += declared.Writes
	return defined
}

// alike compares types from different files.
func alike(x, y *ast.Type) bool {
	switch {
	case x.Kind != y.Kind || x.Bytes != y.Bytes || x.Unsigned != y.Unsigned || x.Volatile != y.Volatile:
		return false
	case x.Kind == ast.Record:
		return x.Layout.Size == y.Layout.Size || !x.Layout.Complete || !y.Layout.Complete
	}
	return x.Elem == nil || alike(x.Elem, y.Elem)
}

// agrees reports whether a call was compiled for the definition that it is linked to.
func agrees(call *ast.Node, defined *ast.Function) bool {
	declared := call.Func
	return declared.Doubt == nil && declared.Result != nil && alike(declared.Result, defined.Result)
}

// shareDialect lets what any file's build makes uncertain hold for all, since a loop may now run the code of any.
func shareDialect(files []*ast.File) {
	var some ast.File
	for _, file := range files {
		some.Environment = cmp.Or(some.Environment, file.Environment)
		some.Dialect.SetsRounding = some.Dialect.SetsRounding || file.Dialect.SetsRounding
		some.Dialect.PunsTypes = some.Dialect.PunsTypes || file.Dialect.PunsTypes
		some.Dialect.WrapsSigned = some.Dialect.WrapsSigned || file.Dialect.WrapsSigned
	}
	for _, file := range files {
		d := &file.Dialect
		file.Environment = some.Environment
		d.SetsRounding, d.PunsTypes, d.WrapsSigned = some.Dialect.SetsRounding, some.Dialect.PunsTypes, some.Dialect.WrapsSigned
	}
}
