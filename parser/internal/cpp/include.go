package cpp

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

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
		l.onComment = p.comment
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

func (p *preprocessor) include(tokens []Token, span ast.Span) {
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
	h := p.findHeader(name, quoted)
	if quoted && (h == nil || h.err != nil) {
		p.distrustConstants()
	}
	switch {
	case h == nil:
		p.warn(span, "header %s not found: add its folder with -I", name)
	case h.err != nil:
		p.warn(span, "header %s not read: %v", name, h.err)
	case !h.once || !h.read:
		h.read = true
		p.push(h.source, h, p.originOf(h, name, quoted))
	}
}

func (p *preprocessor) originOf(h *header, name string, quoted bool) origin {
	if h.standard {
		return fromStandard
	}
	for _, dirs := range p.options.OtherIncludeDirs {
		if p.findHeaderIn(dirs, name, quoted) != h {
			return fromBuild
		}
	}
	return p.file().origin
}

// findHeader prefers the user's files to the built-in standard headers, and
// reads no system folder that was not named.
func (p *preprocessor) findHeader(name string, quoted bool) *header {
	return p.findHeaderIn(p.options.IncludeDirs, name, quoted)
}

func (p *preprocessor) findHeaderIn(includeDirs []string, name string, quoted bool) *header {
	name = strings.ReplaceAll(name, `\`, "/")
	var dirs []string
	if quoted {
		dirs = append(dirs, filepath.Dir(p.file().source.Name))
	}
	dirs = append(dirs, includeDirs...)
	if filepath.IsAbs(name) {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		if h := p.load(filepath.Join(dir, name)); !errors.Is(h.err, fs.ErrNotExist) {
			return h
		}
	}
	text, standard := standardHeader(name)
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
