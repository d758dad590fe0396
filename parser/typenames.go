package parser

import (
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

type wordClass uint8

const (
	plainWord wordClass = iota
	basicType
	qualifier
	storageClass
	tagKeyword
	otherKeyword
	// Ignored words say nothing about cost or safety. Some take an argument list.
	ignoredWord
	ignoredCall
)

var wordClasses = func() map[string]wordClass {
	classes := map[string]wordClass{}
	for class, words := range map[wordClass]string{
		basicType: "void char short int long float double signed unsigned __signed__ _Bool _Complex __complex__ __int128 " +
			"_Float16 __fp16 __bf16 __float128 typeof __typeof __typeof__",
		qualifier: "const __const __const__ volatile __volatile__ restrict __restrict __restrict__ _Atomic " +
			"_Thread_local __thread",
		storageClass: "typedef static extern register auto",
		tagKeyword:   "struct union enum",
		otherKeyword: "if else for while do switch case default break continue return goto sizeof asm __asm __asm__",
		ignoredWord:  "inline __inline __inline__ __forceinline __extension__ _Noreturn __cdecl",
		ignoredCall:  "__attribute__ __attribute __declspec _Alignas _Static_assert",
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	return classes
}()

// standardTypes holds the standard headers' type names, which a file may declare anew.
var standardTypes = func() map[string]*ast.Type {
	types := map[string]*ast.Type{
		"bool": ast.BoolType, "float_t": ast.FloatType, "double_t": ast.DoubleType,
		"FILE": ast.UnknownType, "va_list": ast.PointerTo(ast.CharType),
	}
	for bits, bytes := range map[string]int64{"8": 1, "16": 2, "32": 4, "64": 8, "ptr": 8, "max": 8} {
		for _, stem := range []string{"int", "int_least", "int_fast"} {
			if stem == "int_fast" && bytes > 1 {
				bytes = 8 // as glibc has them
			}
			types[stem+bits+"_t"] = &ast.Type{Kind: ast.Int, Bytes: bytes}
			types["u"+stem+bits+"_t"] = &ast.Type{Kind: ast.Int, Bytes: bytes, Unsigned: true}
		}
	}
	for _, name := range []string{"ptrdiff_t", "ssize_t", "off_t", "time_t", "clock_t"} {
		types[name] = ast.LongType
	}
	types["size_t"], types["wchar_t"] = ast.SizeType, ast.IntType
	return types
}()

func isName(t cpp.Token) bool { return t.Kind == cpp.Ident && wordClasses[t.Text] == plainWord }

// at returns tokens[i], or the zero token outside the slice.
func at(tokens []cpp.Token, i int) cpp.Token {
	if i < 0 || i >= len(tokens) {
		return cpp.Token{}
	}
	return tokens[i]
}

// findTypeNames collects the names that a typedef declares, and those used as only a type can be.
func findTypeNames(tokens []cpp.Token) map[string]bool {
	names := map[string]bool{}
	for i := 0; i < len(tokens); i++ {
		t, before, after := tokens[i], at(tokens, i-1), at(tokens, i+1)
		switch {
		case t.Text == "typedef":
			typedefNames(tokens[i+1:], names)
		case !isName(t) || wordClasses[before.Text] == tagKeyword || before.Text == "*":
		case isName(after) && !isName(at(tokens, i+2)),
			before.Text == "(" && after.Text == "*" && (at(tokens, i+2).Text == ")" || at(tokens, i+2).Text == "*" && at(tokens, i+3).Text == ")"):
			names[t.Text] = true
		}
	}
	return names
}

func typedefNames(tokens []cpp.Token, names map[string]bool) {
	for i := 0; i < len(tokens) && tokens[i].Text != ";" && tokens[i].Text != "typedef"; i++ {
		switch t, after := tokens[i], at(tokens, i+1).Text; {
		case t.Text == "{" || t.Text == "[" || t.Text == "(" && after != "*":
			i = cpp.Closing(tokens, i)
		case isName(t) && (after == ";" || after == "," || after == "[" || after == ")" ||
			after == "(" && at(tokens, i+2).Text != "*" || wordClasses[after] == ignoredCall):
			names[t.Text] = true
		}
	}
}
