package execution

import (
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

var textType = ast.PointerTo(ast.CharType)

// arguments makes main's argc and argv. Those past the last are unknown, for a program that cannot do without them.
func (m *machine) arguments() []value {
	vector := value{object: m.newObject(0, input)}
	words := append([]string{"program"}, m.Args...)
	for i, word := range words {
		m.store(place{vector.plus(8 * int64(i)), textType, ast.Nothing}, m.newText(word), nil)
	}
	m.store(m.libraryVariable("optind", ast.IntType), integer(1), nil)
	return []value{integer(int64(len(words))), vector}
}

func (m *machine) libraryVariable(name string, t *ast.Type) place {
	return place{value{object: m.external(name)}, t, ast.Nothing}
}

func (c libraryCall) commandLine(name string) (value, bool) {
	if name != "getopt" && name != "getopt_long" && name != "getopt_long_only" {
		return nothingKnown, false
	}
	g := &getopt{libraryCall: c, index: c.load(c.libraryVariable("optind", ast.IntType)).bits}
	g.index = max(g.index, 1)
	result := g.next(name == "getopt_long_only")
	c.store(c.libraryVariable("optind", ast.IntType), integer(g.index), nil)
	return result, true
}

// getopt is one call of getopt or getopt_long. It stops at the first operand, as POSIX has it.
type getopt struct {
	libraryCall
	index int64
}

func (g *getopt) word() (string, bool) {
	if g.index >= g.arg(0).bits {
		return "", false
	}
	return g.text(g.load(place{g.arg(1).plus(8 * g.index), textType, ast.Nothing}))
}

func (g *getopt) next(longOnly bool) value {
	word, known := g.word()
	if !known || len(word) < 2 || word[0] != '-' {
		return integer(-1)
	}
	if word == "--" {
		g.index++
		return integer(-1)
	}
	if long := strings.TrimLeft(word, "-"); word[1] == '-' || longOnly && len(long) > 1 {
		g.index++
		return g.longOption(long)
	}
	at := min(g.lettersTaken+1, len(word)-1)
	letters, _ := g.text(g.arg(2))
	_, after, listed := strings.Cut(letters, word[at:at+1])
	rest, takesValue := word[at+1:], strings.HasPrefix(after, ":")
	g.lettersTaken = at
	if takesValue || rest == "" {
		g.lettersTaken = 0
		g.index++
	}
	if takesValue {
		g.takeValue(rest, !strings.HasPrefix(after, "::"))
	}
	if !listed {
		return integer('?')
	}
	return integer(int64(word[at]))
}

func (g *getopt) takeValue(attached string, required bool) {
	v := integer(0)
	if following, known := g.word(); attached == "" && required && known {
		attached = following
		g.index++
	}
	if attached != "" {
		v = g.newText(attached)
	}
	g.store(g.libraryVariable("optarg", textType), v, nil)
}

// The layout of struct option.
const hasArgAt, flagAt, valueAt, optionBytes = 8, 16, 24, 32

func (g *getopt) longOption(word string) value {
	name, attached, _ := strings.Cut(word, "=")
	for i := int64(0); ; i++ {
		field := func(offset int64, t *ast.Type) value {
			return g.load(place{g.arg(3).plus(i*optionBytes + offset), t, ast.Nothing})
		}
		listed, known := g.text(field(0, textType))
		if !known {
			return integer('?')
		} else if listed != name {
			continue
		}
		if kind := field(hasArgAt, ast.IntType).bits; kind != 0 {
			g.takeValue(attached, kind == 1)
		}
		g.store(g.target(4), integer(i), nil)
		if flag := field(flagAt, textType); flag.object != nil {
			g.store(place{flag, ast.IntType, ast.Nothing}, field(valueAt, ast.IntType), nil)
			return integer(0)
		}
		return field(valueAt, ast.IntType)
	}
}
