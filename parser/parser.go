// Package parser reads C, C++ and OpenMP source, with no compiler, into a typed
// tree that keeps every original position.
//
// A File is a handle: pass it to graph.Build. Missing headers and text that
// cannot be parsed give warnings, and the rest of the file is still read.
package parser

import (
	"fmt"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// Options says how to preprocess a file. The zero value is ready to use.
type Options struct {
	// Flags are compiler flags. Those that define macros, find headers or change
	// what code means or costs, such as -ffast-math and -O2, count. "--cc=gcc" names the compiler.
	Flags []string
	// OtherFlags holds the flags of the file's other builds, in which a patch must be right too.
	OtherFlags [][]string
	// ReadFile supplies headers. It must report a missing one with an error that
	// matches fs.ErrNotExist. Nil reads regular files from disk.
	ReadFile func(path string) ([]byte, error)
}

type tree = opaque.Box[*ast.File]

// File is a parsed translation unit. It is safe for concurrent use.
type File struct{ tree }

// Warning is a problem that did not stop the file from being read.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (w Warning) String() string {
	return fmt.Sprintf("%s:%d:%d: %s", w.File, w.Line, w.Column, w.Message)
}

// ParseFile reads and parses the file at path.
func ParseFile(path string, options Options) (*File, error) {
	text, err := options.reader()(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, options)
}

// Parse parses source. name appears in messages, and locates headers included with quotes.
// It fails if the source is not text, is past a limit, or has errors and no readable function.
func Parse(name string, source []byte, options Options) (_ *File, err error) {
	defer guard.File(name, &err)
	settings, resolved, err := options.build(options.Flags)
	if err != nil {
		return nil, err
	}
	settings.CPlusPlus = files.IsCPlusPlus(name)
	if settings.CPlusPlus {
		settings.Prelude = standardLibrary()
	}
	file := &ast.File{Source: ast.NewSource(name, source), CPlusPlus: settings.CPlusPlus, Dialect: dialectOf(resolved), Toolchain: toolchain.Parse(resolved)}
	for _, flags := range options.OtherFlags {
		other, resolved, err := options.build(flags)
		if err != nil {
			return nil, err
		}
		settings.OtherSearches = append(settings.OtherSearches, other.Search)
		file.Dialect = commonDialect(file.Dialect, dialectOf(resolved))
	}
	output, err := cpp.Run(file.Source, settings)
	if err != nil {
		return nil, err
	}
	if err := convert(file, output); err != nil {
		return nil, err
	}
	return &File{opaque.Seal(file)}, nil
}

// Functions names the functions that the file itself defines, in order.
func (f *File) Functions() []string {
	file := opaque.Open(f)
	var names []string
	for _, fn := range file.Functions {
		if fn.Def.Span.Source == file.Source {
			names = append(names, fn.Name)
		}
	}
	return names
}

// Warnings lists missing headers, #error lines and text that could not be parsed.
func (f *File) Warnings() []Warning { return warnings(opaque.Open(f).Warnings) }

// UnreadLoops lists the loops that are not analysed, each with the reason.
func (f *File) UnreadLoops() []Warning { return warnings(opaque.Open(f).UnreadLoops) }

func warnings(diagnostics []*ast.Diagnostic) []Warning {
	list := make([]Warning, len(diagnostics))
	for i, d := range diagnostics {
		list[i] = Warning{d.Span.File(), d.Span.Line(), d.Span.Column(), d.Message}
	}
	return list
}

func (o Options) reader() func(string) ([]byte, error) {
	if o.ReadFile != nil {
		return o.ReadFile
	}
	return files.ReadSource
}

// build reads the flags of one build, and returns those that count.
func (o Options) build(args []string) (cpp.Options, []string, error) {
	settings := cpp.Options{ReadFile: o.reader()}
	args, err := files.ResolveFlags(args, ".", o.reader())
	flags, _ := files.PreprocessorFlags(args) // resolved flags have their values
	for _, flag := range flags {
		switch {
		case flag.IsMacro():
			settings.Macros = append(settings.Macros, flag.String())
		case flag.IsForced():
			settings.Forced = append(settings.Forced, flag)
		}
	}
	settings.Search = cpp.NewSearch(flags)
	return settings, args, err
}
