package cpp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

type macro struct {
	params                 []string
	body                   []Token
	functionLike, variadic bool
	expanding              bool

	// fromBuild marks a macro that a flag, the compiler or an unread header may define otherwise.
	fromBuild bool
	// branch is the conditional one in which it was defined, if any.
	branch *Branch
	// standard marks a macro of a standard header.
	standard bool
	// guards is the header whose include guard this is, if any.
	guards *ast.Source
}

// readMacro reads the tokens after #define. It returns nil if the parameters cannot be read.
func readMacro(tokens []Token) *macro {
	m := &macro{body: tokens[1:]}
	if len(m.body) == 0 || m.body[0].Text != "(" || m.body[0].spaced {
		return m
	}
	closing := slices.IndexFunc(m.body, func(t Token) bool { return t.Text == ")" })
	if closing < 0 || closing > 2*MaxNesting {
		return nil
	}
	for i, t := range m.body[:closing] {
		m.variadic = m.variadic || t.Text == "..."
		if t.Kind == Ident {
			m.params = append(m.params, t.Text)
		} else if t.Text == "..." && m.body[i-1].Kind != Ident {
			m.params = append(m.params, "__VA_ARGS__")
		}
	}
	m.functionLike, m.body = true, m.body[closing+1:]
	return m
}

func (p *preprocessor) define(f *inputFile, tokens []Token, span ast.Span) {
	if len(tokens) == 0 || tokens[0].Kind != Ident {
		p.warn(span, "#define needs a name")
		return
	}
	name, m := tokens[0].Text, readMacro(tokens)
	if m == nil {
		p.warn(span, "the parameters of macro %s cannot be read", name)
		return
	}
	m.standard = f.origin == fromStandard
	if !m.standard {
		p.recogniseGuard(f, name, m)
		m.branch = p.varyingBranch()
		m.fromBuild = m.fromBuild || f.origin == fromBuild
	}
	if old := p.macros[name]; old == nil {
		p.DefinedAt[name] = len(p.Tokens)
	} else if Join(old.body) != Join(m.body) {
		p.Unstable[name] = true
	}
	p.replaceMacro(name, m)
}

// replaceMacro defines a name anew, or undefines it. A build that skips the line keeps the old definition.
func (p *preprocessor) replaceMacro(name string, m *macro) {
	conditional := p.varyingBranch() != nil
	if old := p.macros[name]; old != nil && conditional && !old.standard && old.branch != p.varyingBranch() {
		p.addAlternative(name, old)
	}
	if m != nil {
		p.macros[name] = m
		p.MacroNames[name] = p.MacroNames[name] || !m.functionLike
	} else {
		delete(p.macros, name)
	}
	if m == nil && !conditional {
		delete(p.alternatives, name)
	}
	p.undefined[name] = m == nil && !conditional
	clear(p.meanings)
}

// expander yields fully expanded tokens from a stack of macro bodies over its input.
type expander struct {
	p         *preprocessor
	stack     []pending
	fromFiles bool
	// inCondition leaves the operands of defined and __has_include alone.
	inCondition bool
}

type pending struct {
	tokens []Token
	macro  *macro // disabled until the tokens run out
}

func (p *preprocessor) expandAll(tokens []Token) []Token {
	return (&expander{p: p}).drain(tokens)
}

func (e *expander) drain(tokens []Token) []Token {
	if len(tokens) == 0 {
		return nil
	}
	e.p.expansionDepth++
	defer func() { e.p.expansionDepth-- }()
	if e.p.expansionDepth > MaxNesting {
		e.p.fail(tokens[0].Span, "macro arguments nest more than %d deep", MaxNesting)
	}
	e.stack = []pending{{tokens: tokens}}
	var out []Token
	for t := e.next(); t.Kind != End; t = e.next() {
		out = append(out, t)
	}
	return out
}

func (e *expander) raw() Token {
	for len(e.stack) > 0 && e.p.fatal == nil {
		top := &e.stack[len(e.stack)-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			if t.Kind == Ident && e.p.macros[t.Text] != nil && e.p.macros[t.Text].expanding {
				t.painted = true
			}
			return t
		}
		if top.macro != nil {
			top.macro.expanding = false
		}
		e.stack = e.stack[:len(e.stack)-1]
	}
	if e.fromFiles {
		return e.p.read()
	}
	return Token{}
}

func (e *expander) next() Token {
	for {
		t := e.raw()
		if t.Kind != Ident || t.painted {
			return t
		}
		if e.inCondition && (t.Text == "defined" || t.Text == "__has_include") {
			return e.test(t)
		}
		m := e.p.macros[t.Text]
		if e.p.testing > 0 {
			e.p.noteTest(t.Text)
		}
		if m == nil {
			if e.fromFiles && len(e.p.alternatives[t.Text]) > 0 {
				e.p.noteUse(t, t.Span, nil)
			}
			return e.p.builtin(t)
		}
		if !e.invoke(m, t) {
			return t
		}
	}
}

func (p *preprocessor) builtin(t Token) Token {
	switch t.Text {
	case "__LINE__":
		t.Kind, t.Text = Number, strconv.Itoa(t.Span.Line())
	case "__COUNTER__":
		t.Kind, t.Text = Number, strconv.Itoa(p.counter)
		p.counter++
	case "__FILE__":
		t.Kind, t.Text = String, strconv.Quote(t.Span.File())
	}
	return t
}

// invoke pushes a macro's replacement, unless its name lacks the arguments that it needs.
func (e *expander) invoke(m *macro, name Token) bool {
	span, origin := name.Span, name.Origin
	var args [][]Token
	if m.functionLike {
		if open := e.raw(); open.Text != "(" {
			if open.Kind != End {
				e.stack = append(e.stack, pending{tokens: []Token{open}})
			}
			return false
		}
		var closing Token
		args, closing = e.arguments(m, name)
		if closing.Span.Source == span.Source {
			span.End = max(span.End, closing.Span.End)
		}
	} else {
		origin = &Expansion{Macro: name.Text, Parent: origin}
	}
	if !name.Expanded && e.p.expansionDepth == 0 {
		e.p.useStart = e.p.macroTokens
	}
	s := substitution{p: e.p, macro: m, name: name, args: args, expanded: make([][]Token, len(args))}
	tokens := s.replace(m.body)
	e.p.spend(1, name)
	use := name.Use
	if e.p.testing == 0 {
		use = e.p.noteUse(name, span, args)
	}
	for i := range tokens {
		t := &tokens[i]
		use.adopt(t)
		t.Span, t.Expanded = span, true
		if t.Origin == nil {
			t.Origin = origin
		}
		if i == 0 {
			t.spaced = name.spaced
		}
	}
	m.expanding = true
	e.stack = append(e.stack, pending{tokens, m})
	return true
}

func (p *preprocessor) spend(tokens int, name Token) {
	p.macroTokens += tokens
	if p.macroTokens > MaxMacroTokens {
		p.fail(name.Span, "macros expand to more than %d tokens", MaxMacroTokens)
	} else if p.macroTokens-p.useStart > MaxUseTokens {
		p.fail(name.Span, "this use of a macro expands to more than %d tokens", MaxUseTokens)
	}
}

func (e *expander) arguments(m *macro, name Token) ([][]Token, Token) {
	args := [][]Token{nil}
	for depth := 0; ; {
		t := e.raw()
		e.p.spend(1, name)
		switch {
		case t.Kind == End:
			e.p.warn(name.Span, "the arguments of macro %s are never closed", name.Text)
			return make([][]Token, len(m.params)), t
		case t.Text == ")" && depth == 0:
			given := len(args)
			if given > max(len(m.params), 1) || given < len(m.params)-int(ast.Truth(m.variadic)) {
				e.p.warn(name.Span, "macro %s takes %d arguments, not %d", name.Text, len(m.params), given)
			}
			return append(args, make([][]Token, max(len(m.params)-given, 0))...), t
		case t.Text == "," && depth == 0 && !(m.variadic && len(args) == len(m.params)):
			args = append(args, nil)
			continue
		case t.Text == "(":
			depth++
		case t.Text == ")":
			depth--
		}
		args[len(args)-1] = append(args[len(args)-1], t)
	}
}

// substitution puts one invocation's arguments into a macro's body.
type substitution struct {
	p              *preprocessor
	macro          *macro
	name           Token
	args, expanded [][]Token
}

func (s *substitution) param(t Token) int {
	if t.Kind != Ident {
		return -1
	}
	return slices.Index(s.macro.params, t.Text)
}

func (s *substitution) replace(body []Token) []Token {
	out := make([]Token, 0, len(body))
	for i := 0; i < len(body) && s.p.fatal == nil; i++ {
		pasting := body[i].Text == "##" && len(out) > 0 && i+1 < len(body)
		if pasting {
			i++
		}
		first := body[i]
		var piece []Token
		piece, i = s.piece(body, i, pasting)
		s.p.spend(len(piece), s.name)
		start := len(out)
		switch {
		case !pasting:
		case s.macro.variadic && s.param(first) == len(s.macro.params)-1 && out[start-1].Text == ",":
			// GNU C drops the comma of ", ## __VA_ARGS__" when there are no arguments.
			if piece[0].Kind == placemarker {
				out = out[:start-1]
				continue
			}
		default:
			out, piece = append(out[:start-1], s.paste(out[start-1], piece[0])...), piece[1:]
		}
		out = append(out, piece...)
		if !pasting {
			out[start].spaced = first.spaced
		}
	}
	return slices.DeleteFunc(out, func(t Token) bool { return t.Kind == placemarker })
}

// piece returns what body[i] stands for, which is never empty, and the last index that it used.
func (s *substitution) piece(body []Token, i int, pasting bool) ([]Token, int) {
	var tokens []Token
	switch param, more := s.param(body[i]), i+1 < len(body); {
	case body[i].Text == "#" && more && s.param(body[i+1]) >= 0:
		i++
		text := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(Join(s.args[s.param(body[i])]))
		s.p.spend(len(text)/16, s.name)
		tokens = []Token{{Kind: String, Text: `"` + text + `"`}}
	case body[i].Text == "__VA_OPT__" && s.macro.variadic && more && body[i+1].Text == "(":
		end := Closing(body, i+1)
		if len(s.args[len(s.macro.params)-1]) > 0 && !slices.ContainsFunc(body[i+2:end], func(t Token) bool { return t.Text == "__VA_OPT__" }) {
			tokens = s.replace(body[i+2 : end])
		}
		i = end
	case param < 0:
		tokens = body[i : i+1]
	case pasting || more && body[i+1].Text == "##":
		tokens = s.args[param]
	default:
		if s.expanded[param] == nil {
			s.expanded[param] = s.p.expandAll(s.args[param])
		}
		tokens = s.expanded[param]
	}
	if len(tokens) == 0 {
		tokens = []Token{{Kind: placemarker}}
	}
	return tokens, i
}

func (s *substitution) paste(left, right Token) []Token {
	s.p.spend((len(left.Text)+len(right.Text))/16, s.name)
	joined := Lex(left.Text+right.Text, left.Span)
	if len(joined) == 0 {
		return []Token{{Kind: placemarker}}
	}
	joined[0].spaced = left.spaced
	joined[0].Use = cmp.Or(left.Use, right.Use)
	if joined[0].Use != nil && joined[0].Kind == Ident {
		joined[0].Use.Arithmetic, joined[0].Use.TypeWords = false, false // it spells part of a name
	}
	return joined
}

// Closing returns the index of the bracket that closes tokens[open], or len(tokens).
func Closing(tokens []Token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		depth += Nesting(tokens[i])
		if depth <= 0 {
			return i
		}
	}
	return len(tokens)
}

// Nesting is 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func Nesting(t Token) int {
	if t.Kind == Punct {
		switch t.Text {
		case "(", "[", "{":
			return 1
		case ")", "]", "}":
			return -1
		}
	}
	return 0
}

// Split cuts tokens at each separator that is outside brackets and outside a ?: pair.
func Split(tokens []Token, separator string) [][]Token {
	var parts [][]Token
	depth, questions, start := 0, 0, 0
	for i, t := range tokens {
		depth += Nesting(t)
		switch {
		case depth != 0:
		case t.Text == "?":
			questions++
		case t.Text == ":" && questions > 0:
			questions--
		case t.Text == separator:
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}
