package cpp

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

type header struct {
	source   *ast.Source
	err      error
	once     bool
	read     bool
	standard bool
}

func (p *preprocessor) push(source *ast.Source, h *header, from origin) {
	start := ast.Span{Source: source}
	p.totalBytes += len(source.Text)
	switch {
	case len(source.Text) > MaxFileBytes:
		p.fail(start, "the file is larger than %d MiB", MaxFileBytes>>20)
	case p.totalBytes > MaxTotalBytes:
		p.fail(start, "the file and its headers are larger than %d MiB", MaxTotalBytes>>20)
	case bytes.HasPrefix(source.Text, []byte{0xff, 0xfe}), bytes.HasPrefix(source.Text, []byte{0xfe, 0xff}):
		p.fail(start, "the file is UTF-16 or UTF-32, which C compilers do not read: save it as UTF-8")
	case bytes.IndexByte(source.Text, 0) >= 0:
		start.Start = int32(bytes.IndexByte(source.Text, 0))
		p.fail(start, "the file holds a NUL byte, so it is binary or UTF-16: save it as UTF-8 text")
	default:
		l := newLexer(source)
		l.cplusplus, l.onComment = p.options.CPlusPlus, p.comment
		l.onProblem = func(span ast.Span, message string) { p.warn(span, "%s", message) }
		p.files = append(p.files, &inputFile{lexer: l, header: h, lineStart: true, origin: from})
	}
}

// headerName reads "name" or <name> from the start of tokens.
func headerName(tokens []Token) (name string, quoted bool) {
	if len(tokens) > 0 && tokens[0].Kind == String {
		return strings.Trim(tokens[0].Text, `"`), true
	}
	for i, t := range tokens {
		if tokens[0].Text == "<" && t.Text == ">" {
			return Join(tokens[1:i]), false
		}
	}
	return "", false
}

// macrosOnly is the directive that stands for -imacros.
const macrosOnly = "__include_macros"

func (p *preprocessor) include(directive string, tokens []Token, span ast.Span) {
	name, quoted := headerName(tokens)
	if name == "" {
		name, quoted = headerName(p.expandAll(tokens))
	}
	p.includes++
	switch {
	case name == "":
		p.warn(span, `#include needs "file" or <file>`)
		return
	case len(p.files) > MaxIncludeDepth:
		p.fail(span, "includes nest more than %d deep", MaxIncludeDepth)
		return
	case p.includes > MaxIncludes:
		p.fail(span, "more than %d #include lines are followed", MaxIncludes)
		return
	}
	includer, wanted := p.file(), request{name: name, quoted: quoted, next: directive == "include_next"}
	h, resume := p.findHeader(p.options.Search, wanted)
	if quoted && (h == nil || h.err != nil) {
		p.distrustConstants()
	}
	p.Incomplete = p.Incomplete || h == nil || h.err != nil
	if h != nil && h.standard {
		p.Standard[name] = true
	}
	switch {
	case h == nil:
		p.warn(span, "header %s not found: add its folder with -I", name)
	case h.err != nil:
		p.warn(span, "header %s not read: %v", name, h.err)
	case !h.once || !h.read:
		h.read = true
		p.push(h.source, h, p.originOf(h, wanted))
		if f := p.file(); f != includer {
			f.resume, f.macrosOnly = resume, includer.macrosOnly || directive == macrosOnly
			p.noteInclusion()
		}
	}
}

// noteInclusion starts the record of what is read of the file that was just pushed.
func (p *preprocessor) noteInclusion() {
	if p.fatal != nil {
		return
	}
	if f := p.file(); f.origin != fromStandard && !f.macrosOnly {
		f.inclusion = &ast.Inclusion{Source: f.source}
		p.Inclusions = append(p.Inclusions, f.inclusion)
	}
}

func (p *preprocessor) originOf(h *header, wanted request) origin {
	if h.standard {
		return fromStandard
	}
	for _, search := range p.options.OtherSearches {
		if other, _ := p.findHeader(search, wanted); other != h {
			return fromBuild
		}
	}
	return p.file().origin
}

// Search is the folders in which headers are looked for, in order.
type Search struct {
	dirs []string
	// quoteOnly counts the first of them, which serve only for "file".
	quoteOnly int
}

// NewSearch orders the folders that flags name, as compilers do. One that is also a system folder keeps its later place.
func NewSearch(flags []files.Flag) (s Search) {
	for _, name := range []string{"-iquote", "-I", "-isystem", "-idirafter"} {
		if name == "-I" {
			s.quoteOnly = len(s.dirs)
		}
		for _, flag := range flags {
			system := name == "-I" && slices.Contains(flags, files.Flag{Name: "-isystem", Value: flag.Value})
			if flag.Name == name && !system && !slices.Contains(s.dirs[s.quoteOnly:], flag.Value) {
				s.dirs = append(s.dirs, flag.Value)
			}
		}
	}
	return s
}

// request is what an #include line asks for.
type request struct {
	name         string
	quoted, next bool
}

// findHeader prefers the user's files to the built-in standard headers, and reads no system
// folder that was not named. It also returns the place in the search that follows the header's.
func (p *preprocessor) findHeader(search Search, wanted request) (*header, int) {
	name, first := strings.ReplaceAll(wanted.name, `\`, "/"), search.quoteOnly
	exists := func(path string) bool { return !errors.Is(p.load(path).err, fs.ErrNotExist) }
	switch {
	case filepath.IsAbs(name):
		first = len(search.dirs)
		if exists(filepath.Clean(name)) {
			return p.load(filepath.Clean(name)), 0
		}
	case wanted.next:
		first = p.file().resume
	case wanted.quoted:
		first = 0
		if beside := filepath.Join(filepath.Dir(p.file().source.Name), name); exists(beside) {
			return p.load(beside), 0
		}
	}
	for i := first; i < len(search.dirs); i++ {
		if path := filepath.Join(search.dirs[i], name); exists(path) {
			return p.load(path), i + 1
		}
	}
	return p.builtInHeader(name), 0
}

func (p *preprocessor) builtInHeader(name string) *header {
	text, standard := standardHeader(name, p.options.CPlusPlus)
	if !standard {
		return nil
	}
	key := "<" + name + ">"
	if p.headers[key] == nil {
		p.headers[key] = &header{source: ast.NewSource(key, []byte(text)), once: true, standard: true}
	}
	return p.headers[key]
}

func (p *preprocessor) load(path string) *header {
	if h := p.headers[path]; h != nil {
		return h
	}
	h := &header{}
	p.headers[path] = h
	text, err := p.options.ReadFile(path)
	h.err = err
	if err == nil {
		h.source = ast.NewSource(path, text)
		p.Headers = append(p.Headers, h.source)
	}
	return h
}
