package cpp

import (
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// inputFile is a file being read, with its open conditionals.
type inputFile struct {
	*lexer
	header       *header
	conditionals []conditional
	lineStart    bool
	origin       origin
	// lines counts those with a token, so far.
	lines int
	// resume is the place in the search from which #include_next goes on.
	resume int
	// macrosOnly is set if the file's other text is dropped.
	macrosOnly bool
	inclusion  *ast.Inclusion
}

// origin says what decides a file's text.
type origin uint8

const (
	fromProject origin = iota
	// fromBuild is the command line, or a header that another build finds elsewhere.
	fromBuild
	fromStandard
)

type conditional struct {
	span           ast.Span
	active, closed bool // closed: no later branch may be taken
	// group is set if another build may take another branch, and never if none takes this one.
	group *Group
	never bool
	tests []branchTest
	// nested is set inside skipped text. Otherwise skips says whether this branch is the file's last Skipped.
	nested, skips bool
}

func (f *inputFile) skipping() bool {
	return len(f.conditionals) > 0 && !f.conditionals[len(f.conditionals)-1].active
}

func (p *preprocessor) file() *inputFile { return p.files[len(p.files)-1] }

// read returns the next token of live text, obeying the directives on the way.
func (p *preprocessor) read() Token {
	for len(p.files) > 0 && p.fatal == nil {
		f := p.file()
		t := f.next()
		lineStart := f.lineStart
		f.lineStart = t.Kind == lineEnd
		if lineStart && !f.lineStart {
			f.lines++
		}
		switch {
		case t.Kind == End:
			for _, open := range f.conditionals {
				p.closeBranch(&open, t.Span)
				p.warn(open.span, "this conditional has no #endif")
			}
			p.files = p.files[:len(p.files)-1]
		case t.Kind == lineEnd:
		case lineStart && t.Text == "#":
			p.directive(f, t)
		case f.macrosOnly:
		case !f.skipping():
			return t
		default:
			if branch := f.skippedBranch(); branch != nil {
				branch.Skipped = append(branch.Skipped, t)
			}
		}
	}
	return Token{}
}

func (p *preprocessor) directive(f *inputFile, hash Token) {
	var line []Token
	span := hash.Span
	for t := f.next(); t.Kind != End && t.Kind != lineEnd; t = f.next() {
		if len(line) == MaxTokens {
			p.fail(span, "this directive has more than %d tokens", MaxTokens)
			return
		}
		line, span.End = append(line, t), t.Span.End
	}
	f.lineStart = true
	if len(line) == 0 {
		return
	}
	name, rest := line[0].Text, line[1:]
	if lines := p.Lines[f.source]; name != "pragma" && f.origin != fromStandard && (len(lines) == 0 || lines[len(lines)-1].Start < span.Start) {
		p.Lines[f.source] = append(lines, span)
	}
	if p.conditional(f, name, rest, span) {
		return
	}
	if f.skipping() {
		p.skipDirective(f, name, rest)
		if name == "pragma" && len(rest) > 0 && (rest[0].Text == "omp" || f.skippedBranch() != nil) {
			p.addPragma(Pragma{Tokens: rest, Span: span, Skipped: true})
		}
		return
	}
	switch name {
	case "define":
		p.define(f, rest, span)
	case "undef":
		if len(rest) > 0 {
			name := rest[0].Text
			p.Unstable[name] = p.Unstable[name] || p.macros[name] != nil
			p.replaceMacro(name, nil)
		}
	case "include", "include_next", "import", macrosOnly:
		p.include(name, rest, span)
	case "pragma":
		if len(rest) == 1 && rest[0].Text == "once" && f.header != nil {
			f.header.once = true
			return
		}
		if branch := p.varyingBranch(); branch != nil {
			branch.Pragmas = true
		}
		p.addPragma(Pragma{Tokens: rest, Span: span})
	case "error":
		p.warn(span, "#error %s", Join(rest))
	case "warning", "line", "ident", "sccs":
	default:
		if line[0].Kind != Number {
			p.warn(span, "unknown directive #%s", name)
		}
	}
}

// conditional handles #if and its kin, and reports whether name was one of them.
func (p *preprocessor) conditional(f *inputFile, name string, rest []Token, span ast.Span) bool {
	switch name {
	case "if", "ifdef", "ifndef":
		if len(f.conditionals) == MaxNesting {
			p.fail(span, "conditionals nest more than %d deep", MaxNesting)
		}
		f.conditionals = append(f.conditionals, conditional{span: span, closed: f.skipping(), nested: f.skipping()})
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(f.conditionals) == 0 {
			p.warn(span, "#%s without #if", name)
			return true
		}
	default:
		return false
	}
	last := len(f.conditionals) - 1
	c := &f.conditionals[last]
	if name == "endif" {
		p.closeBranch(c, span)
		p.noteSkipping(f, c, span, false)
		f.conditionals = f.conditionals[:last]
		return true
	}
	p.tested = nil
	tested := !c.closed
	c.active = tested && p.holds(name, rest, span)
	c.never = tested && !c.active && len(p.tested) == 0
	c.closed = c.closed || c.active
	p.openBranch(c, span)
	if len(c.tests) < MaxNesting {
		c.tests = append(c.tests, branchTest{name, rest})
	}
	p.noteSkipping(f, c, span, !c.active)
	return true
}

func (p *preprocessor) holds(directive string, rest []Token, span ast.Span) bool {
	if len(rest) > 0 && strings.HasSuffix(directive, "def") {
		p.noteTest(rest[0].Text)
	}
	switch directive {
	case "else":
		return true
	case "ifdef", "elifdef":
		return len(rest) > 0 && p.isDefined(rest[0].Text)
	case "ifndef", "elifndef":
		return len(rest) > 0 && !p.isDefined(rest[0].Text)
	}
	return p.evaluate(rest, span)
}

func (p *preprocessor) isDefined(name string) bool {
	return p.macros[name] != nil || name == "__has_include" || name == "__LINE__" || name == "__FILE__"
}
