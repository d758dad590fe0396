package parser

import (
	"slices"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// findHidden notes the text of a function, from first to last, that another build may have, lack or define otherwise.
func (c *converter) findHidden(fn *ast.Function, first, body, last int32) {
	for _, group := range c.builds.groupsWithin(first, last) {
		c.hideGroup(fn, group)
	}
	unsettled := map[ast.Span]bool{}
	for _, use := range c.builds.usesWithin(body, last) {
		if !c.builds.settled(use) {
			c.hideUse(fn, use)
			unsettled[use.Span] = true
		}
	}
	if len(unsettled) == 0 {
		return
	}
	for n := range fn.Def.All() {
		if len(n.Kids) == 0 && n.Kind >= ast.IntLit && unsettled[n.Span] {
			n.Unsettled = true
		}
	}
}

func (c *converter) hideGroup(fn *ast.Function, group *cpp.Group) {
	line := group.Span.Line()
	matters := false
	for _, branch := range group.Branches {
		tokens := branch.Skipped
		if branch.Taken {
			tokens = c.tokens[branch.First:branch.End]
		}
		matters = matters || len(tokens) > 0 || branch.Includes || branch.Pragmas && !group.OnlyOpenMP
		if len(tokens) == 0 {
			continue
		}
		c.hide(fn, branch.Span, tokens, nil)
		if !wholeStatements(at(c.tokens, branch.First-1), tokens, at(c.tokens, branch.End)) {
			fn.Doubts = append(fn.Doubts, ast.Doubtf(fn.Def.Span, "every build takes the same branch of the #if on line %d", line))
		}
	}
	if !matters {
		return
	}
	doubt := ast.Doubtf(group.Span, "every build takes the same branch of the #if on line %d", line)
	if taken := slices.IndexFunc(group.Branches, func(b *cpp.Branch) bool { return b.Taken }); taken >= 0 {
		doubt.Within = group.Branches[taken].Span
	}
	doubt.Build = group.SameBuild()
	fn.Doubts = append(fn.Doubts, doubt)
}

// wholeStatements reports whether some tokens can be there or not without changing the control flow around them.
func wholeStatements(before cpp.Token, tokens []cpp.Token, after cpp.Token) bool {
	ends := func(t cpp.Token) bool { return t.Text == ";" || t.Text == "}" }
	starts := ends(before) || before.Text == "{" || before.Text == ":"
	return starts && ends(tokens[len(tokens)-1]) && tokens[0].Text != "else" && after.Text != "else" && !cpp.MayJump(tokens)
}

func (c *converter) hideUse(fn *ast.Function, use *cpp.Use) {
	var tokens []cpp.Token
	for _, i := range c.builds.produced[use] {
		tokens = append(tokens, c.tokens[i])
	}
	for _, arg := range use.Args {
		tokens = append(append(tokens, cpp.Token{Kind: cpp.Punct, Text: ","}), arg...)
	}
	c.hide(fn, use.Span, tokens, use.Names)
	span := use.Span
	if use.Jumps {
		span = fn.Def.Span
	}
	fn.Doubts = append(fn.Doubts, ast.Doubtf(span, "every build defines %s, used on line %d, as this one does", use.Macro, use.Span.Line()))
}

// hide notes that some tokens, and some more names, may be used in any way.
func (c *converter) hide(fn *ast.Function, span ast.Span, tokens []cpp.Token, more []string) {
	hidden := ast.Hidden{Span: span, Reads: slices.Concat(readNames(tokens), more), Writes: slices.Concat(namesIn(tokens), more)}
	for i, t := range tokens {
		after := at(tokens, i+1).Text
		if isName(t) && at(tokens, i-1).Text == "&" && after != "[" && after != "->" {
			hidden.Exposes = append(hidden.Exposes, t.Text)
		}
	}
	c.addHidden(fn, hidden)
}

func (c *converter) addHidden(fn *ast.Function, hidden ast.Hidden) {
	fn.Hidden = append(fn.Hidden, hidden)
	for _, name := range hidden.Writes {
		c.file.HiddenNames[name] = true
	}
}

// readNames lists the names in some tokens, but for each that only loops which start by setting it use.
func readNames(tokens []cpp.Token) []string {
	var reads []cpp.Token
	setUntil := map[string]int{}
	for i, t := range tokens {
		if t.Text == "for" && at(tokens, i+3).Text == "=" {
			index := tokens[i+2].Text
			first := cpp.Split(tokens[i+4:max(cpp.Closing(tokens, i+1), i+4)], ";")[0]
			if !slices.Contains(namesIn(first), index) {
				setUntil[index] = max(setUntil[index], statementEnd(tokens, i))
			}
		}
		if i >= setUntil[t.Text] {
			reads = append(reads, t)
		}
	}
	return namesIn(reads)
}

// statementEnd is an index no later than the end of the statement that starts at i.
func statementEnd(tokens []cpp.Token, i int) int {
	for ; i < len(tokens) && tokens[i].Text != ";"; i++ {
		if tokens[i].Text == "{" {
			return cpp.Closing(tokens, i)
		}
		if cpp.Nesting(tokens[i]) > 0 {
			i = cpp.Closing(tokens, i)
		}
	}
	return i
}

// describeFile notes what the whole file, read or not, says about its names and its threads' state.
func (c *converter) describeFile() {
	file := c.file
	for name := range c.builds.rivals {
		file.HiddenNames[name] = true
	}
	for _, text := range c.unread {
		for _, name := range namesIn(c.tokens[text.first : text.last+1]) {
			file.HiddenNames[name] = true
		}
	}
	texts := [][]cpp.Token{c.tokens}
	for _, pragma := range c.source.Pragmas {
		texts = append(texts, pragma.Tokens)
	}
	for _, group := range c.source.Groups {
		for _, branch := range group.Branches {
			texts = append(texts, branch.Skipped)
		}
	}
	for _, tokens := range texts {
		if i := slices.IndexFunc(tokens, func(t cpp.Token) bool { return libc.UsesEnvironment(t.Text) }); i >= 0 {
			file.Environment = tokens[i].Text
		}
	}
}
