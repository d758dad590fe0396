package cpp

import (
	"io/fs"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

var sources = []string{
	"#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)",
	"#define self self + other\n#define other self\nself other",
	"#define cat(a, b) a ## b\n#define xcat(a, b) cat(a, b)\n#define N 4\ncat(x, N) xcat(x, N) cat(, y) cat(+, =) cat(1, e3)",
	"#define str(x) #x\n#define xstr(x) str(x)\n#define V 1.5\nstr(V) xstr(V) str( a  \"b\\n\"  'c' )",
	"#define say(format, ...) print(format, ## __VA_ARGS__)\n#define all(...) [__VA_ARGS__]\nsay(1) say(1, 2, (3, 4)) all() all(a, b)",
	"#define call(f) f(1)\n#define twice(x) x x\n#define empty\ncall(twice) twice empty (2) twice\n(\n3)",
	"#define A 2\n#if A * 3 == 6 && defined A && !defined(B) && 'a' == 97 && -1 < 0 && (0 && 1 / 0) == 0\nyes\n#elif 1\nno\n#endif",
	"#if 0\n#if garbage ' \n#else\nno\n#endif\n#elif UNSET\nno\n#else\nyes\n#endif",
	"#if -1 > 0u\nunsigned\n#endif\n#if 1 ? 0x10 >> 2 == 4 : 0\nshifted\n#endif",
	"#define X 1\n#undef X\n#define X (2) /* a\ncomment */ + 3\nX a\\\nb __LINE__ 1.e+5 a+++b",
}

func run(text string) (*Output, error) {
	return Run(ast.NewSource("a.c", []byte(text)), Options{ReadFile: func(string) ([]byte, error) { return nil, fs.ErrNotExist }})
}

func spellings(tokens []Token) (texts []string) {
	for _, t := range tokens {
		texts = append(texts, t.Text)
	}
	return texts
}

func TestTokensMatchTheCompilers(t *testing.T) {
	for _, text := range sources {
		compiler := exec.Command("cc", "-E", "-P", "-x", "c", "-")
		compiler.Stdin = strings.NewReader(text + "\n")
		expanded, err := compiler.Output()
		require.NoError(t, err, text)
		want, err := run(string(expanded))
		require.NoError(t, err)
		got, err := run(text)
		require.NoError(t, err)
		assert.Equal(t, spellings(want.Tokens), spellings(got.Tokens), text)
	}
}

func FuzzRun(f *testing.F) {
	for _, text := range sources {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		output, err := run(text)
		if err != nil {
			return
		}
		for _, token := range output.Tokens {
			span := token.Span
			require.True(t, span.Source != nil && 0 <= span.Start && span.Start <= span.End && int(span.End) <= len(span.Source.Text), "%q has no place", token.Text)
		}
	})
}
