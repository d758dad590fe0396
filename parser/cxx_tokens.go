package parser

import (
	"slices"
	"strings"

	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// stretch is the tokens from first up to end.
type stretch struct{ first, end int }

func (s stretch) empty() bool { return s.end <= s.first }

// inside leaves out the brackets at both ends.
func (s stretch) inside() stretch { return stretch{s.first + 1, s.end - 1} }

func stretchOf(s *syntax) stretch { return stretch{int(s.first()), int(s.last()) + 1} }

var cxxWordClasses = func() map[string]wordClass {
	classes := map[string]wordClass{}
	for word, class := range wordClasses {
		classes[word] = class
	}
	for class, words := range map[wordClass]string{
		plainWord:    "typeof __typeof __typeof__",
		basicType:    "bool auto wchar_t char8_t char16_t char32_t",
		storageClass: "inline __inline __inline__ __forceinline virtual explicit constexpr consteval constinit friend mutable thread_local",
		tagKeyword:   "class",
		otherKeyword: `new delete try catch throw using namespace template typename this true false nullptr static_assert noexcept
			public private protected requires concept co_await co_return co_yield`,
		ignoredCall: "alignas",
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	return classes
}()

func (x *lowering) text(i int) string { return at(x.tokens, i).Text }

func (x *lowering) classAt(i int) wordClass { return cxxWordClasses[x.text(i)] }

func (x *lowering) isName(i int) bool {
	return at(x.tokens, i).Kind == cpp.Ident && x.classAt(i) == plainWord
}

func (x *lowering) isOneOf(i int, texts ...string) bool { return slices.Contains(texts, x.text(i)) }

// bracketed is the brackets that open at a token, with what they hold.
func (x *lowering) bracketed(open int) stretch {
	return stretch{open, min(cpp.Closing(x.tokens, open)+1, len(x.tokens))}
}

func (x *lowering) has(text stretch, words ...string) bool {
	return !text.empty() && slices.ContainsFunc(x.tokens[text.first:text.end], func(t cpp.Token) bool { return slices.Contains(words, t.Text) })
}

func (x *lowering) join(text stretch) string {
	return cpp.Join(x.tokens[text.first:max(text.first, text.end)])
}

// next is the token after the one at i, or after the brackets or the name that start there.
func (x *lowering) next(i int) int {
	switch {
	case cpp.Nesting(at(x.tokens, i)) > 0:
		return x.bracketed(i).end
	case x.startsName(i):
		return max(x.nameAt(i).end, i+1)
	}
	return i + 1
}

// find is the first of some tokens that is outside brackets and names, or the end.
func (x *lowering) find(text stretch, texts ...string) int {
	i := text.first
	for i < text.end && !x.isOneOf(i, texts...) {
		i = x.next(i)
	}
	return min(i, text.end)
}

// split cuts a list at its commas.
func (x *lowering) split(list stretch) (parts []stretch) {
	for !list.empty() {
		comma := x.find(list, ",")
		parts, list.first = append(parts, stretch{list.first, comma}), comma+1
	}
	return parts
}

// qualifiedName is a name such as std::vector<int>::size_type.
type qualifiedName struct {
	stretch
	global bool
	parts  []namePart
}

type namePart struct {
	word string
	// args holds a template's arguments, the operand of decltype or the type of a conversion, if listed is set.
	args   stretch
	listed bool
}

// The words of the parts that are not identifiers. Other operators are named as in "operator+".
const (
	destructorWord = "~"
	conversionWord = "operator of a conversion"
	decltypeWord   = "decltype"
)

func (n qualifiedName) last() namePart { return n.parts[len(n.parts)-1] }

func (n qualifiedName) isPlain() bool { return len(n.parts) == 1 && !n.global }

func (x *lowering) startsName(i int) bool {
	return x.isName(i) || x.text(i) == "::" && x.isName(i+1)
}

func (x *lowering) nameAt(i int) qualifiedName {
	name := qualifiedName{stretch: stretch{i, i}, global: x.text(i) == "::"}
	if name.global {
		i++
	}
	for {
		var part namePart
		part, name.end = x.partAt(i)
		name.parts, i = append(name.parts, part), name.end+1
		if x.text(name.end) != "::" || !x.isName(i) && !x.isOneOf(i, "~", "template") {
			name.end = min(name.end, len(x.tokens))
			return name
		}
	}
}

func (x *lowering) partAt(i int) (part namePart, end int) {
	if x.text(i) == "template" {
		i++
	}
	part.word, end = x.text(i), i+1
	switch part.word {
	case "~":
		end++
	case "operator":
		part, end = x.operatorAt(end)
	case "decltype", "typeof", "__typeof", "__typeof__":
		operand := x.bracketed(end)
		return namePart{decltypeWord, operand.inside(), true}, operand.end
	}
	if closing := x.closingAngle(end); closing > 0 && !part.listed {
		part.args, part.listed, end = stretch{end + 1, closing}, true, closing+1
	}
	return part, end
}

func (x *lowering) operatorAt(i int) (namePart, int) {
	end := i + 1
	switch {
	case x.isOneOf(i, "(", "["), x.text(i) == ">" && x.text(end) == ">":
		end++
	case x.isOneOf(i, "new", "delete"):
		if x.text(end) == "[" {
			end += 2
		}
	case at(x.tokens, i).Kind == cpp.Ident:
		for end < min(len(x.tokens), i+maxArgumentTokens) && x.text(end) != "(" {
			end++
		}
		return namePart{conversionWord, stretch{i, end}, true}, end
	}
	return namePart{word: "operator" + strings.ReplaceAll(x.join(stretch{i, min(end, len(x.tokens))}), " ", "")}, end
}

// maxArgumentTokens bounds the search for the end of a template's arguments.
const maxArgumentTokens = 400

// closingAngle finds the > that ends the template's arguments which open at a token, or returns 0 if that is no such list.
func (x *lowering) closingAngle(open int) int {
	if x.text(open) != "<" {
		return 0
	}
	first, depth := open+1, 0
	certain := x.text(open-1) == "template" || x.isOneOf(open-2, "template", "typename")
	startsWithType := x.classAt(first) == basicType || x.isOneOf(first, "const", "typename", "std", ">") || x.typeNames[x.text(first)]
	likely := certain || x.templateNames[x.text(open-1)] || standardTemplates[x.text(open-1)] || startsWithType || x.text(open-2) == "::"
	for i := open; i < min(len(x.tokens), open+maxArgumentTokens); i++ {
		switch text := x.text(i); {
		case text == "<" && (i == open || x.isName(i-1) || x.text(i-1) == "template"):
			depth++
		case text == ">" && depth == 1:
			return x.unlessComparison(i, certain)
		case text == ">":
			depth--
		case text == "(" || text == "[":
			i = x.bracketed(i).end - 1
		case text == ";" || text == "{" || cpp.Nesting(x.tokens[i]) < 0:
			return 0
		case certain:
		case (text == "&&" || text == "||") && !x.isOneOf(i+1, ">", ",", "..."), text == "?", text == "=", text == "," && !likely:
			return 0
		}
	}
	return 0
}

// unlessComparison gives the closing token, unless what follows shows that it compares or shifts.
func (x *lowering) unlessComparison(closing int, certain bool) int {
	after := closing + 1
	for x.text(after) == ">" {
		after++
	}
	if kind := at(x.tokens, after).Kind; !certain && (kind == cpp.Number || kind == cpp.Char) {
		return 0
	}
	return closing
}

// survey finds what the grammar must be told before any declaration is read: which names are of types, and which of templates.
func (x *lowering) survey() {
	x.typeNames, x.templateNames = map[string]bool{}, map[string]bool{}
	for name := range strings.FieldsSeq("static_cast const_cast reinterpret_cast dynamic_cast __iterator __is_plain __as map unordered_map tuple") {
		x.templateNames[name] = true
	}
	attributes := disguiser{tokens: x.tokens}
	for i := range x.tokens {
		switch {
		case x.text(i) == "typedef":
			typedefNames(x.tokens[i+1:], x.typeNames)
		case x.classAt(i) == tagKeyword, x.text(i) == "typename" && x.text(i+2) != "::", x.text(i) == "using" && x.text(i+2) == "=":
			x.typeNames[x.text(i+1)] = x.isName(i + 1)
		case x.text(i) == "template" && x.closingAngle(i+1) > 0:
			x.templateNames[x.templatedName(x.closingAngle(i+1)+1)] = true
		case x.attributeEnd(i) > i && x.text(i) != "alignas":
			end := x.attributeEnd(i)
			attributes.dropAttributes(i, end-1)
			attributes.show("", min(end, len(x.tokens)-1))
		}
	}
	x.dropped, x.rivalOverloads = attributes.dropped, findRivalOverloads(x.source.Groups)
	for name := range standardTypes {
		x.typeNames[name] = true
	}
}

// templatedName is what the declaration after a template's parameters declares.
func (x *lowering) templatedName(i int) string {
	if x.classAt(i) == tagKeyword || x.text(i) == "using" {
		return x.text(i + 1)
	}
	for end := i + maxArgumentTokens; i < end && !x.isOneOf(i, "(", ";", "=", "{"); {
		i = x.next(i)
	}
	return x.text(i - 1)
}

// attributeEnd is the token after the attribute that starts at i, or i if none does.
func (x *lowering) attributeEnd(i int) int {
	switch {
	case x.text(i) == "[" && x.text(i+1) == "[":
		return x.bracketed(i).end
	case x.classAt(i) == ignoredCall && x.text(i+1) == "(":
		return x.bracketed(i + 1).end
	}
	return i
}

func findRivalOverloads(groups []*cpp.Group) map[string][]*cpp.Group {
	rivals := map[string][]*cpp.Group{}
	for _, group := range groups {
		for _, branch := range group.Branches {
			for i, t := range branch.Skipped {
				before, after := at(branch.Skipped, i-1), at(branch.Skipped, i+1).Text
				afterType := before.Kind == cpp.Ident && cxxWordClasses[before.Text] != otherKeyword ||
					(before.Text == "&" || before.Text == "*" || before.Text == ">") && at(branch.Skipped, i-2).Kind == cpp.Ident
				name := t.Text
				if name == "operator" {
					name += after
				}
				if afterType && (after == "(" || after == "<" || t.Text == "operator") && !slices.Contains(rivals[name], group) {
					rivals[name] = append(rivals[name], group)
				}
			}
		}
	}
	return rivals
}
