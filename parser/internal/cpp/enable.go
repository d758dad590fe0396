package cpp

import (
	"maps"
	"slices"
	"strconv"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// branchTest is the line that opens a branch.
type branchTest struct {
	directive string
	tokens    []Token
}

// noteSkipping ends the conditional's last skipped text at a directive, and starts more if the next branch is not taken.
func (p *preprocessor) noteSkipping(f *inputFile, c *conditional, span ast.Span, skips bool) {
	if f.inclusion == nil || c.nested {
		return
	}
	list := &f.inclusion.Skipped
	if c.skips {
		(*list)[len(*list)-1].Span.End = span.Start
	}
	c.skips = skips
	if skips {
		rest := ast.Span{Source: f.source, Start: span.End, End: int32(len(f.source.Text))}
		*list = append(*list, ast.Skipped{Span: rest, Enable: p.newChoice(c.tests).flags})
	}
}

// choice is the tests of a conditional, as far as a skipped branch's own, with the macros that they use.
type choice struct {
	options Options
	tests   []branchTest
	macros  map[string]*macro
	// free lists the names that a flag could define otherwise, and numbers the literals that they may be compared with.
	free    []string
	numbers []int64
}

// These bound the search for the flags that take a branch.
const maxChoiceNames, maxChoiceTrials = 64, 4000

func (p *preprocessor) newChoice(tests []branchTest) *choice {
	c := &choice{options: p.options, tests: tests, macros: map[string]*macro{}}
	for _, test := range tests {
		c.gather(p, test.tokens)
	}
	return c
}

func (c *choice) gather(p *preprocessor, tokens []Token) {
	for _, t := range tokens {
		if t.Kind == Number {
			number, _, _ := ParseInt(t.Text)
			c.numbers = append(c.numbers, number)
		}
		_, seen := c.macros[t.Text]
		if t.Kind != Ident || seen || t.Text == "defined" || t.Text == "__has_include" || len(c.macros) == maxChoiceNames {
			continue
		}
		m := p.macros[t.Text]
		c.macros[t.Text] = m
		if p.varies(t.Text) {
			c.free = append(c.free, t.Text)
		}
		if m != nil {
			c.gather(p, m.body)
		}
	}
}

// flags finds the fewest -D and -U flags under which the last test is the first to pass, or returns nil.
func (c *choice) flags() []string {
	values := []string{"1", ""}
	for _, number := range c.numbers {
		for _, near := range []int64{number, number + 1, number - 1} {
			values = appendNew(values, strconv.FormatInt(near, 10))
		}
	}
	values = appendNew(values, "0")
	trials := 0
	var search func(chosen []string, free []string, more int) []string
	search = func(chosen []string, free []string, more int) []string {
		if more == 0 {
			trials++
			if c.takenUnder(chosen) {
				return chosen
			}
			return nil
		}
		for i := 0; i+more <= len(free); i++ {
			for _, value := range values {
				found := search(append(slices.Clip(chosen), flagFor(free[i], value)), free[i+1:], more-1)
				if found != nil || trials >= maxChoiceTrials {
					return found
				}
			}
		}
		return nil
	}
	for count := 1; count <= len(c.free) && trials < maxChoiceTrials; count++ {
		if found := search(nil, c.free, count); found != nil {
			return found
		}
	}
	return nil
}

// flagFor takes "" for undefined.
func flagFor(name, value string) string {
	switch value {
	case "":
		return "-U" + name
	case "1":
		return "-D" + name
	}
	return "-D" + name + "=" + value
}

func (c *choice) takenUnder(flags []string) bool {
	p := newPreprocessor(c.options)
	maps.Copy(p.macros, c.macros)
	p.push(ast.NewSource("", macroLines(flags)), nil, fromBuild)
	p.read()
	p.push(ast.NewSource("", nil), nil, fromBuild)
	passes := func(test branchTest) bool { return p.holds(test.directive, test.tokens, ast.Span{}) }
	return slices.IndexFunc(c.tests, passes) == len(c.tests)-1
}
