package parser

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// verb splits a "loopcast:" comment into its first word and the rest.
func verb(note cpp.Note) (string, string) {
	word := at(cpp.Lex(note.Text, note.Span), 0).Text
	return strings.ToLower(word), strings.TrimPrefix(note.Text, word)
}

func hasVerb(words ...string) func(cpp.Note) bool {
	return func(note cpp.Note) bool {
		word, _ := verb(note)
		return slices.Contains(words, word)
	}
}

func isAboutLoops(note cpp.Note) bool { return hasVerb("ignore", "trips")(note) }

func (c *converter) warnUnattached(notes []cpp.Note) {
	for _, note := range notes {
		word, _ := verb(note)
		subject := "function"
		if isAboutLoops(note) {
			subject = "loop"
		}
		c.warn(note.Span, "\"loopcast: %s\" has no effect here: it attaches to no %s", word, subject)
	}
}

// keepOnlyLastingNotes warns of the comments about loops that stand above a declaration.
func (c *converter) keepOnlyLastingNotes() {
	c.fileNotes = slices.DeleteFunc(c.fileNotes, func(note cpp.Note) bool {
		if isAboutLoops(note) {
			c.warnUnattached([]cpp.Note{note})
		}
		return isAboutLoops(note)
	})
}

// attachNotes gives a statement, which may be nil, the comments before it. The rest are the function's.
func (c *converter) attachNotes(notes []cpp.Note, statement *ast.Node, hasLoops bool) {
	isLoop := statement != nil && statement.IsLoop()
	for _, note := range notes {
		switch word, _ := verb(note); {
		case statement != nil && statement.Kind == ast.Unread && isAboutLoops(note):
		case word == "ignore" && !hasLoops, word == "trips" && !isLoop:
			c.warnUnattached([]cpp.Note{note})
		case word == "distinct" && isLoop:
			c.distinctNote(note, statement, statement.Span)
		case !isAboutLoops(note):
			c.functionNotes = append(c.functionNotes, note)
		}
	}
}

func (c *converter) loopInfo(m marks) *ast.LoopInfo {
	c.loopCount++
	info := &ast.LoopInfo{Pinned: m.pinned, Ignore: c.ignoring}
	for _, note := range m.notes {
		if !hasVerb("trips")(note) {
			continue
		}
		info.Trips = c.fragment(note.Tokens[min(1, len(note.Tokens)):])
		if info.Trips == nil {
			c.warn(note.Span, "loopcast: trips needs a count, as in \"trips 30\"")
		} else if isNegative(info.Trips) {
			c.fatal = ast.Errorf(note.Span, "loopcast: trips cannot be negative")
		}
	}
	return info
}

// distinctNote reads names such as a and grid->u, which some code must use. It reports whether they are all globals.
func (c *converter) distinctNote(note cpp.Note, code *ast.Node, scope ast.Span) (global bool) {
	_, rest := verb(note)
	names := strings.FieldsFunc(rest, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if len(names) == 0 {
		c.warn(note.Span, "loopcast: distinct needs the names of arrays, as in \"distinct a b\"")
	}
	global = true
	for _, name := range names {
		base := at(cpp.Lex(name, note.Span), 0).Text
		v := c.lookup(base).variable
		global = global && v != nil && v.FileScope
		if v == nil && !code.Any(func(n *ast.Node) bool { return n.Var != nil && n.Var.Name == base }) {
			c.warn(note.Span, "loopcast: distinct names %s, which %s does not have", name, c.function.Name)
			return false
		}
	}
	c.function.Distinct = append(c.function.Distinct, ast.DistinctNote{Names: names, Scope: scope})
	return global && len(names) > 0
}

// applyNotes gives a function the file's comments so far, then its own. It runs
// while the function's parameters and outermost locals are in scope.
func (c *converter) applyNotes(fn *ast.Function, hasLoops bool) {
	fn.Distinct = append(fn.Distinct, c.globalDistinct...)
	for _, note := range c.fileNotes {
		if word, rest := verb(note); word == "set" {
			c.fileSizes = c.withSizes(c.fileSizes, note, rest)
		}
	}
	fn.Sizes = c.fileSizes
	for _, note := range c.functionNotes {
		if word, rest := verb(note); word == "set" {
			fn.Sizes = c.withSizes(fn.Sizes, note, rest)
		}
	}
	for _, note := range slices.Concat(c.fileNotes, c.functionNotes) {
		switch word, rest := verb(note); word {
		case "sizes":
			fn.Examples = append(fn.Examples, c.withSizes(nil, note, rest))
		case "driver":
			fn.Driver = strings.TrimSpace(rest)
		case "array":
			for _, item := range cpp.Split(note.Tokens[min(1, len(note.Tokens)):], ",") {
				c.arrayNote(fn, note, item)
			}
		case "distinct":
			if c.distinctNote(note, fn.Def, ast.Span{}) {
				c.globalDistinct = append(c.globalDistinct, fn.Distinct[len(fn.Distinct)-1])
			}
		case "trips", "ignore":
			if word == "trips" || !hasLoops {
				c.warnUnattached([]cpp.Note{note})
			}
		case "set":
		default:
			c.warn(note.Span, "unknown comment \"loopcast: %s\": expected set, sizes, array, driver, distinct, trips or ignore", word)
		}
	}
	// A global's description holds for the rest of the file.
	fn.Arrays = append(slices.Clip(c.globalArrays), fn.Arrays...)
	c.globalArrays = slices.DeleteFunc(slices.Clone(fn.Arrays), func(a *ast.ArrayNote) bool { return !a.Var.FileScope })
	c.fileNotes = nil
}

func (c *converter) withSizes(base map[string]float64, note cpp.Note, text string) map[string]float64 {
	parsed, err := sizes.Parse(text)
	if err != nil {
		c.warn(note.Span, "%v", err)
	}
	merged := map[string]float64{}
	maps.Copy(merged, base)
	maps.Copy(merged, parsed)
	return merged
}

var arrayContents = map[string]int{"index": 1, "permutation": 0, "offsets": 1, "rows": 1, "range": 2}

// arrayNote reads "x[n]", which may be followed by the array's contents, such as "index(m)".
func (c *converter) arrayNote(fn *ast.Function, note cpp.Note, tokens []cpp.Token) {
	end := cpp.Closing(tokens, 1)
	if at(tokens, 1).Text != "[" || end >= len(tokens) {
		c.warn(note.Span, "loopcast: array needs a name and a length, as in \"array x[n]\"")
		return
	}
	array := &ast.ArrayNote{Var: c.lookup(tokens[0].Text).variable, Length: c.fragment(tokens[2:end]), Contents: at(tokens, end+1).Text}
	if rest := tokens[end+1:]; len(rest) > 3 && rest[1].Text == "(" && cpp.Closing(rest, 1) == len(rest)-1 {
		for _, arg := range cpp.Split(rest[2:len(rest)-1], ",") {
			array.Args = append(array.Args, c.fragment(arg))
		}
	}
	switch arity, known := arrayContents[array.Contents]; {
	case array.Var == nil:
		c.warn(note.Span, "loopcast: array names %s, which %s does not have", tokens[0].Text, fn.Name)
	case array.Length == nil:
		c.warn(note.Span, "the length of %s is not an expression", tokens[0].Text)
	case array.Contents != "" && (!known || len(array.Args) != arity || slices.Contains(array.Args, nil)):
		c.warn(note.Span, "the contents of %s must be index(n), offsets(n), range(low, high), permutation or rows(m)", tokens[0].Text)
	default:
		fn.Arrays = append(fn.Arrays, array)
	}
}

func isNegative(n *ast.Node) bool {
	x, constant := ast.Constant(n)
	return constant && x < 0 || n.Kind == ast.Unary && n.Op == "-" && n.Kids[0].Kind == ast.FloatLit
}
