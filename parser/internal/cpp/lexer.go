package cpp

import (
	"bytes"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Kind is the lexical class of a token.
type Kind uint8

// The classes of token. The zero Token is the end of input.
const (
	End Kind = iota
	Ident
	Number
	Char
	String
	Punct
	lineEnd
	placemarker
)

// Token is a preprocessing token.
type Token struct {
	Text string
	Span ast.Span
	// Origin is the innermost object-like macro that produced the token.
	Origin *Expansion
	// Use is the innermost macro that produced the token and that another build may define otherwise.
	Use  *Use
	Kind Kind
	// Expanded marks a token from any macro. Its Span is then the outermost use.
	Expanded bool
	spaced   bool
	painted  bool // a macro's name that must never expand
}

// Expansion is one use of an object-like macro.
type Expansion struct {
	Macro  string
	Parent *Expansion
}

// lexer splits one file into tokens, joining continued lines as it goes.
type lexer struct {
	source    *ast.Source
	text      string
	at        int
	cplusplus bool
	onComment func(text string, span ast.Span)
	onProblem func(span ast.Span, message string)
}

func newLexer(source *ast.Source) *lexer {
	l := &lexer{source: source, text: string(source.Text)}
	if bytes.HasPrefix(source.Text, []byte("\xef\xbb\xbf")) {
		l.at = 3
	}
	return l
}

// Lex splits text into tokens that all have the given span.
func Lex(text string, span ast.Span) []Token {
	l := &lexer{text: text}
	var tokens []Token
	for t := l.next(); t.Kind != End; t = l.next() {
		if t.Kind != lineEnd {
			t.Span = span
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// skipSplices returns the first offset at or after i that starts no backslash-newline.
func (l *lexer) skipSplices(i int) int {
	for i < len(l.text) && l.text[i] == '\\' {
		j := i + 1
		for j < len(l.text) && (l.text[j] == ' ' || l.text[j] == '\t') {
			j++
		}
		switch {
		case strings.HasPrefix(l.text[j:], "\r\n"):
			i = j + 2
		case j < len(l.text) && isLineEnd(l.text[j]):
			i = j + 1
		default:
			return i
		}
	}
	return i
}

// peek returns the byte that is next from offset i, and the offset after it; 0 at the end.
func (l *lexer) peek(i int) (byte, int) {
	i = l.skipSplices(i)
	if i >= len(l.text) {
		return 0, len(l.text)
	}
	return l.text[i], i + 1
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }
func isDigit(b byte) bool   { return '0' <= b && b <= '9' }
func isWordByte(b byte) bool {
	return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_' || b == '$' || b >= 0x80
}

func (l *lexer) span(start, end int) ast.Span {
	return ast.Span{Source: l.source, Start: int32(start), End: int32(end)}
}

func (l *lexer) next() Token {
	spaced := l.skipBlanks()
	start := l.skipSplices(l.at)
	b, end := l.peek(start)
	kind := Punct
	switch second, _ := l.peek(end); {
	case start >= len(l.text):
		l.at = start
		return Token{Span: l.span(start, start)}
	case isLineEnd(b):
		kind = lineEnd
	case isDigit(b) || b == '.' && isDigit(second):
		kind, end = Number, l.numberEnd(start)
	case isWordByte(b):
		kind, end = l.wordEnd(start)
	case b == '"' || b == '\'':
		kind, end = l.quotedEnd(start)
	default:
		end = l.punctEnd(start)
	}
	l.at = end
	text := l.spliced(start, end)
	if kind == Punct && len(text) == 2 && digraphs[text] != "" {
		text = digraphs[text]
	}
	if kind == Number && l.cplusplus {
		text = strings.ReplaceAll(text, "'", "")
	}
	return Token{Kind: kind, Text: text, Span: l.span(start, end), spaced: spaced}
}

func (l *lexer) spliced(start, end int) string {
	if strings.IndexByte(l.text[start:end], '\\') < 0 {
		return l.text[start:end]
	}
	var text []byte
	for b, i := l.peek(start); i <= end && b != 0; b, i = l.peek(i) {
		text = append(text, b)
	}
	return string(text)
}

// skipBlanks passes spaces and comments, and reports whether there were any.
func (l *lexer) skipBlanks() bool {
	for start := l.at; ; {
		b, after := l.peek(l.at)
		if b == ' ' || b == '\t' || b == '\f' || b == '\v' || b == 0x1a {
			l.at = after
			continue
		}
		second, body := l.peek(after)
		if b != '/' || second != '/' && second != '*' {
			return l.at > start
		}
		bodyEnd, end := l.commentEnd(body, second == '*')
		if l.onComment != nil {
			l.onComment(l.text[body:bodyEnd], l.span(after-1, end))
		}
		l.at = end
	}
}

func (l *lexer) commentEnd(body int, block bool) (bodyEnd, end int) {
	for i := body; i < len(l.text); {
		b, after := l.peek(i)
		if !block && isLineEnd(b) {
			return i, i
		}
		if block && b == '*' {
			if second, end := l.peek(after); second == '/' {
				return i, end
			}
		}
		i = after
	}
	if block && l.onProblem != nil {
		l.onProblem(l.span(body-2, body), "this comment is never closed")
	}
	return len(l.text), len(l.text)
}

func (l *lexer) numberEnd(i int) int {
	for previous := byte(0); ; {
		b, after := l.peek(i)
		sign := (b == '+' || b == '-') && (previous|0x20 == 'e' || previous|0x20 == 'p')
		next, _ := l.peek(after)
		separator := l.cplusplus && b == '\'' && isWordByte(next)
		if !sign && !separator && !isWordByte(b) && b != '.' {
			return i
		}
		previous, i = b, after
	}
}

func (l *lexer) wordEnd(start int) (Kind, int) {
	for i := start; ; {
		b, after := l.peek(i)
		if isWordByte(b) {
			i = after
			continue
		}
		if prefix, raw := strings.CutSuffix(l.text[start:i], "R"); raw && l.cplusplus && b == '"' && len(prefix) <= len("u8") {
			return String, l.rawEnd(after)
		}
		if word := l.text[start:i]; (b == '"' || b == '\'') && (word == "L" || word == "u" || word == "U" || word == "u8") {
			return l.quotedEnd(i)
		}
		return Ident, i
	}
}

// rawEnd finds the end of a raw string, given the offset after its quote.
func (l *lexer) rawEnd(opened int) int {
	delimiter, body, _ := strings.Cut(l.text[opened:], "(")
	_, rest, _ := strings.Cut(body, ")"+delimiter+`"`)
	return len(l.text) - len(rest)
}

// quotedEnd treats a quote that its line never closes as punctuation, as in "#error don't".
func (l *lexer) quotedEnd(start int) (Kind, int) {
	quote, opened := l.peek(start)
	for b, i := l.peek(opened); b != 0 && !isLineEnd(b); b, i = l.peek(i) {
		switch {
		case b == '\\':
			_, i = l.peek(i)
		case b == quote && quote == '"':
			return String, i
		case b == quote:
			return Char, i
		}
	}
	return Punct, opened
}

var digraphs = map[string]string{"<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#"}

func (l *lexer) punctEnd(start int) int {
	a, one := l.peek(start)
	b, two := l.peek(one)
	c, three := l.peek(two)
	switch {
	case a == '.' && b == '.' && c == '.', (a == '<' || a == '>') && b == a && c == '=':
		return three
	case b == '=' && strings.IndexByte("+-*/%&|^<>=!", a) >= 0,
		b == a && (strings.IndexByte("+-&|<>#", a) >= 0 || a == ':' && l.cplusplus),
		b == '>' && (a == '-' || a == ':' || a == '%'),
		a == '<' && (b == ':' && c != ':' || b == '%'), a == '%' && b == ':':
		return two
	}
	return one
}
