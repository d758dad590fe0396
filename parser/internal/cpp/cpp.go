// Package cpp is a C preprocessor that keeps every token's original position,
// needs no compiler, and carries on when a header is missing.
package cpp

import (
	"fmt"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// The limits on input. They are far above real code, and bound time and memory.
const (
	MaxFileBytes    = files.MaxSourceBytes
	MaxTotalBytes   = 64 << 20 // every inclusion counts
	MaxIncludeDepth = 200
	MaxIncludes     = 20_000
	MaxTokens       = 1_500_000
	MaxMacroTokens  = 2_000_000 // handled during expansion, kept or not
	MaxUseTokens    = 300_000   // the same, for one use of a macro in the text
	MaxNesting      = 256
)

// Options is the part of a compiler's command line that matters here.
type Options struct {
	// Macros holds "-DNAME[=VALUE]" and "-UNAME" in command-line order.
	Macros []string
	// Forced lists the -imacros and -include flags.
	Forced []files.Flag
	// Search is where this build looks for headers, and OtherSearches where the file's other builds do.
	Search        Search
	OtherSearches []Search
	CPlusPlus     bool
	// Prelude, unless it is nil, is read first, before any macro is defined.
	Prelude  *ast.Source
	ReadFile func(path string) ([]byte, error)
}

// Pragma is a #pragma line or _Pragma operator, taken out of the token stream.
type Pragma struct {
	Tokens    []Token
	Span      ast.Span
	Before    int // index of the token that follows
	FromMacro bool
	// Skipped marks an OpenMP pragma that a conditional left out.
	Skipped bool
}

// Note is a comment that starts with "loopcast:".
type Note struct {
	Text string
	// Tokens is the macro-expanded text.
	Tokens []Token
	Span   ast.Span
	Before int
}

// Output is a preprocessed translation unit.
type Output struct {
	Tokens   []Token
	Pragmas  []Pragma
	Notes    []Note
	Headers  []*ast.Source
	Warnings []*ast.Diagnostic
	// Unstable holds macros that were undefined or redefined, so that a patch cannot rely on their names.
	Unstable map[string]bool
	// DefinedAt gives the index of the token before which each macro was defined.
	DefinedAt map[string]int
	// MacroNames holds every name that any build defines as a macro: true if any definition takes no arguments.
	MacroNames map[string]bool
	// Groups and Uses hold the conditionals and macros that another build may read otherwise, in order.
	Groups []*Group
	Uses   []*Use
	// Lines holds the directives of each file, other than pragmas.
	Lines      map[*ast.Source][]ast.Span
	Inclusions []*ast.Inclusion
	// Standard holds the standard headers that were included. Incomplete is set if any other could not be read.
	Standard   map[string]bool
	Incomplete bool
}

type preprocessor struct {
	Output
	options Options
	macros  map[string]*macro
	files   []*inputFile
	headers map[string]*header

	// alternatives holds the definitions that other builds may have, and undefined the names that none has.
	alternatives map[string][]*macro
	undefined    map[string]bool
	meanings     map[string]Meaning
	// tested lists the varying names in the latest condition. testing is positive while one is read.
	tested  []string
	testing int

	// useStart is what macroTokens was when the outermost open use began.
	useStart                                                   int
	expansionDepth, macroTokens, totalBytes, includes, counter int
	fatal                                                      *ast.Diagnostic
}

func newPreprocessor(options Options) *preprocessor {
	return &preprocessor{
		Output: Output{
			Unstable:   map[string]bool{},
			DefinedAt:  map[string]int{},
			MacroNames: map[string]bool{},
			Standard:   map[string]bool{},
			Lines:      map[*ast.Source][]ast.Span{},
		},
		options:      options,
		macros:       map[string]*macro{},
		headers:      map[string]*header{},
		alternatives: map[string][]*macro{},
		undefined:    map[string]bool{},
		meanings:     map[string]Meaning{},
	}
}

// Run preprocesses source. It fails only on input that is not text or is past a limit.
func Run(source *ast.Source, options Options) (*Output, error) {
	p := newPreprocessor(options)
	p.Tokens = make([]Token, 0, min(len(source.Text)/3, 1<<16))
	p.push(source, nil, fromProject)
	p.noteInclusion()
	p.push(ast.NewSource("<command line>", commandLine(options)), nil, fromBuild)
	p.push(ast.NewSource("<built in>", builtIn(options)), nil, fromStandard)
	if options.Prelude != nil {
		p.push(options.Prelude, nil, fromStandard)
	}

	in := &expander{p: p, fromFiles: true}
	for t := in.next(); t.Kind != End && p.fatal == nil; t = in.next() {
		switch {
		case t.Text == "_Pragma":
			p.pragmaOperator(in, t)
		case len(p.Tokens) >= MaxTokens:
			p.fail(t.Span, "the file and its headers hold more than %d tokens", MaxTokens)
		case t.Text == ">>" && options.CPlusPlus:
			p.Tokens = append(p.Tokens, halves(t)...)
		default:
			p.Tokens = append(p.Tokens, t)
		}
	}
	if p.fatal != nil {
		return nil, p.fatal
	}
	return &p.Output, nil
}

// halves splits >>, which may close two lists of a template's arguments.
func halves(shift Token) []Token {
	shift.Text = ">"
	second := shift
	second.spaced = false
	return []Token{shift, second}
}

func builtIn(options Options) []byte {
	if options.CPlusPlus {
		return []byte(predefined + predefinedInCPlusPlus)
	}
	return []byte(predefined)
}

var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

// macroLines writes -D and -U flags as directives.
func macroLines(flags []string) (text []byte) {
	for _, flag := range flags {
		name, value, valued := strings.Cut(oneLine.Replace(flag[2:]), "=")
		switch {
		case strings.HasPrefix(flag, "-U"):
			text = fmt.Appendf(text, "#undef %s\n", name)
		case valued:
			text = fmt.Appendf(text, "#define %s %s\n", name, value)
		default:
			text = fmt.Appendf(text, "#define %s 1\n", name)
		}
	}
	return text
}

func commandLine(options Options) []byte {
	text := append([]byte(predefinedByCompiler), macroLines(options.Macros)...)
	for _, kind := range [][2]string{{"-imacros", macrosOnly}, {"-include", "include"}} {
		for _, flag := range options.Forced {
			if flag.Name == kind[0] {
				text = fmt.Appendf(text, "#%s \"%s\"\n", kind[1], oneLine.Replace(flag.Value))
			}
		}
	}
	return text
}

const maxWarnings = 200

func (p *preprocessor) warn(span ast.Span, format string, args ...any) {
	if len(p.Warnings) < maxWarnings {
		p.Warnings = append(p.Warnings, ast.Errorf(span, format, args...))
	}
}

func (p *preprocessor) fail(span ast.Span, format string, args ...any) {
	if p.fatal == nil {
		p.fatal = ast.Errorf(span, format, args...)
	}
}

func (p *preprocessor) pragmaOperator(in *expander, keyword Token) {
	open, text, closing := in.next(), in.next(), in.next()
	if open.Text != "(" || text.Kind != String || closing.Text != ")" {
		p.warn(keyword.Span, "_Pragma needs one string in parentheses")
		return
	}
	span := keyword.Span
	if closing.Span.Source == span.Source {
		span.End = max(span.End, closing.Span.End)
	}
	quoted := text.Text[strings.IndexByte(text.Text, '"')+1 : len(text.Text)-1]
	plain := strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted)
	p.addPragma(Pragma{Tokens: Lex(plain, span), Span: span, FromMacro: true})
}

func (p *preprocessor) addPragma(pragma Pragma) {
	if len(pragma.Tokens) == 0 {
		return
	}
	if pragma.Tokens[0].Text == "omp" && !pragma.Skipped {
		pragma.Tokens = append(pragma.Tokens[:1:1], p.expandAll(pragma.Tokens[1:])...)
	}
	pragma.Before = len(p.Tokens)
	p.Pragmas = append(p.Pragmas, pragma)
}

// comment takes a note from each line of a comment that starts with "loopcast:".
func (p *preprocessor) comment(text string, span ast.Span) {
	const prefix = "loopcast:"
	if p.file().skipping() {
		return
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimLeft(line, " \t*/!")
		if len(line) < len(prefix) || !strings.EqualFold(line[:len(prefix)], prefix) {
			continue
		}
		line = strings.Trim(line[len(prefix):], " \t*")
		p.Notes = append(p.Notes, Note{Text: line, Tokens: p.expandAll(Lex(line, span)), Span: span, Before: len(p.Tokens)})
	}
}

// Join spells tokens as text, with a space where the source had one.
func Join(tokens []Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}
