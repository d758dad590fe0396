package cpp

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Meaning is what holds of a macro under every one of its definitions that the file shows.
type Meaning struct {
	// Arithmetic is set if each is an expression with no side effects, which reads no memory but through its arguments.
	Arithmetic bool
	// TypeWords is set if each has only the words of an arithmetic type and harmless qualifiers.
	// Families then lists those types' families.
	TypeWords bool
	Families  []string
	// Names lists the other names that they use.
	Names []string
	// Jumps is set if one may jump, or is not a whole number of statements.
	Jumps bool
}

func (m *Meaning) include(other Meaning) {
	m.Jumps = m.Jumps || other.Jumps
	m.Names = appendNew(m.Names, other.Names...)
	m.Families = appendNew(m.Families, other.Families...)
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (p *preprocessor) definitions(name string) []*macro {
	if m := p.macros[name]; m != nil {
		return append([]*macro{m}, p.alternatives[name]...)
	}
	return p.alternatives[name]
}

// meaningOf reads every definition of a macro, and of the macros in those.
func (p *preprocessor) meaningOf(name string) Meaning {
	if known, found := p.meanings[name]; found {
		return known
	}
	p.meanings[name] = Meaning{Names: []string{name}} // what it means inside itself
	definitions := p.definitions(name)
	few := len(definitions) <= maxAlternatives
	meaning := Meaning{Arithmetic: few, TypeWords: few}
	for _, m := range definitions {
		one := p.meaningOfTokens(m.body, m.params)
		meaning.include(one)
		meaning.Arithmetic = meaning.Arithmetic && one.Arithmetic && m.functionLike == definitions[0].functionLike
		meaning.TypeWords = meaning.TypeWords && one.TypeWords && !m.functionLike
		// A definition that chooses may skip an argument that another evaluates.
		if m.functionLike && len(definitions) > 1 && slices.ContainsFunc(m.body, chooses) {
			meaning.Arithmetic = meaning.Arithmetic && !slices.ContainsFunc(definitions, func(other *macro) bool {
				return Join(other.body) != Join(m.body)
			})
		}
	}
	p.meanings[name] = meaning
	return meaning
}

func chooses(t Token) bool { return t.Text == "?" || t.Text == "&&" || t.Text == "||" }

// meaningOfUse adds what the arguments of one use do. Another build may evaluate one more or less often.
func (p *preprocessor) meaningOfUse(name string, args [][]Token) Meaning {
	meaning := p.meaningOf(name)
	meaning.Names = slices.Clip(meaning.Names)
	current := p.macros[name]
	for i, arg := range args[:min(len(args), len(current.parameters()))] {
		if slices.ContainsFunc(arg, changesSomething) {
			meaning.Arithmetic = false
		}
		if !slices.ContainsFunc(current.body, func(t Token) bool { return t.Text == current.params[i] }) {
			dropped := p.meaningOfTokens(arg, nil)
			meaning.Arithmetic = meaning.Arithmetic && dropped.Arithmetic
			meaning.Names = appendNew(meaning.Names, dropped.Names...)
		}
	}
	return meaning
}

func (m *macro) parameters() []string {
	if m == nil {
		return nil
	}
	return m.params
}

func changesSomething(t Token) bool {
	assigns := strings.HasSuffix(t.Text, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, t.Text)
	return t.Kind == Punct && (assigns || t.Text == "++" || t.Text == "--")
}

var arithmeticPunctuation = strings.Fields("( ) , + - * / % << >> < > <= >= == != & | ^ ~ ! ? : && || ##")

var harmlessQualifiers = strings.Fields("const restrict __restrict __restrict__ inline __inline __inline__")

func (p *preprocessor) meaningOfTokens(tokens []Token, params []string) Meaning {
	meaning := Meaning{Arithmetic: len(tokens) > 0, TypeWords: true, Jumps: MayJump(tokens)}
	if family := TypeFamily(tokens); family != "" {
		meaning.Families = []string{family}
	}
	for i, t := range tokens {
		called := i+1 < len(tokens) && tokens[i+1].Text == "("
		pasted := i > 0 && tokens[i-1].Text == "##"
		var arithmetic, typeWord bool
		switch {
		case t.Kind == Number || t.Kind == Char || pasted && t.Kind == Ident:
			arithmetic = true
		case t.Kind != Ident:
			prefix := i == 0 || tokens[i-1].Kind == Punct && tokens[i-1].Text != ")"
			pointerOperator := prefix && (t.Text == "*" || t.Text == "&")
			arithmetic = slices.Contains(arithmeticPunctuation, t.Text) && !pointerOperator
		case slices.Contains(params, t.Text):
			arithmetic = !called
		case len(p.definitions(t.Text)) > 0:
			inner := p.meaningOf(t.Text)
			meaning.include(inner)
			typeWord = inner.TypeWords
			arithmetic = inner.Arithmetic || typeWord && len(tokens) > 1
		case TypeFamily(tokens[i:i+1]) != "" || slices.Contains(harmlessQualifiers, t.Text):
			arithmetic, typeWord = len(tokens) > 1, true
		case libc.IsArithmetic(t.Text) || t.Text == "sizeof":
			arithmetic = true
		default:
			arithmetic = !called
			meaning.Names = appendNew(meaning.Names, t.Text)
		}
		meaning.Arithmetic = meaning.Arithmetic && arithmetic
		meaning.TypeWords = meaning.TypeWords && typeWord
	}
	meaning.Arithmetic = meaning.Arithmetic && !meaning.TypeWords
	return meaning
}

// The families of arithmetic types. Arithmetic in the last may wrap.
const (
	Floating = "floating"
	Signed   = "signed"
	Wrapping = "unsigned or narrow"
)

// TypeFamily names the family of the type that some words spell, or returns "".
func TypeFamily(tokens []Token) string {
	has := func(words string) bool {
		return slices.ContainsFunc(tokens, func(t Token) bool { return strings.Contains(words, " "+t.Text+" ") })
	}
	switch {
	case has(" float double "):
		return Floating
	case has(" unsigned char short _Bool size_t int8_t int16_t uint8_t uint16_t uint32_t uint64_t uintptr_t "):
		return Wrapping
	case has(" int long signed int32_t int64_t intptr_t ptrdiff_t ssize_t "):
		return Signed
	}
	return ""
}

// MayJump reports whether some text may send control elsewhere in its function, or leaves a bracket open.
func MayJump(tokens []Token) bool {
	depth, ownLoops := 0, false
	for _, t := range tokens {
		depth += Nesting(t)
		switch t.Text {
		case "for", "while", "do", "switch":
			ownLoops = true
		case "goto":
			return true
		case "break", "continue", "case":
			if depth == 0 || !ownLoops {
				return true
			}
		}
		if depth < 0 {
			return true
		}
	}
	return depth != 0
}

// isMinOrMax reports whether every definition of a macro picks the lesser of its two arguments, or every one the greater.
// Such a macro is put under #ifndef because system headers have the same one.
func (p *preprocessor) isMinOrMax(name string) bool {
	kinds := map[string]bool{}
	for _, m := range p.definitions(name) {
		if len(m.params) != 2 {
			return false
		}
		rename := strings.NewReplacer(" "+m.params[0]+" ", "a", " "+m.params[1]+" ", "b", " ( ", "", " ) ", "", " ", "", "=", "")
		shape := ""
		for _, t := range m.body {
			shape += rename.Replace(" " + t.Text + " ")
		}
		kinds[choices[shape]] = true
	}
	return len(kinds) == 1 && !kinds[""]
}

var choices = map[string]string{"a<b?a:b": "min", "a>b?b:a": "min", "a>b?a:b": "max", "a<b?b:a": "max"}
