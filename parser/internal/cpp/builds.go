package cpp

import (
	"regexp"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Group is an #if with its other branches, where another build may take a different one.
type Group struct {
	// Span runs from the #if to the #endif.
	Span     ast.Span
	Branches []*Branch
	// OnlyOpenMP is set if the group tests nothing but _OPENMP.
	OnlyOpenMP bool
}

var (
	testsOneName   = regexp.MustCompile(`^#[ \t]*(?:if(n?)def[ \t]+(\w+)|if[ \t]+(!?)[ \t]*defined[ \t(]+(\w+)[ \t]*\)?)[ \t]*(?://[^\\\r\n]*)?[\r\n]`)
	startsWithElse = regexp.MustCompile(`^#[ \t]*else\b`)
)

// SameBuild is an #if expression that holds only where the group takes the branch that it takes now.
// It is "" unless the group asks no more than whether one name is defined.
func (g *Group) SameBuild() string {
	test := testsOneName.FindStringSubmatch(g.Span.Text())
	if test == nil || g.Branches[0].Span.Start != g.Span.Start || len(g.Branches) > 1 && !startsWithElse.MatchString(g.Branches[1].Span.Text()) {
		return ""
	}
	if negated := test[1]+test[3] != ""; negated == g.Branches[0].Taken {
		return "!defined(" + test[2] + test[4] + ")"
	}
	return "defined(" + test[2] + test[4] + ")"
}

// Branch is one branch of a Group.
type Branch struct {
	Span  ast.Span
	Taken bool
	// First and End bound the output tokens of a branch that is taken. For any other, both are where it stands.
	First, End int
	// Skipped holds the unexpanded tokens of a branch that is not taken.
	Skipped []Token
	// Includes and Pragmas say whether a branch has such lines, which are not among its tokens.
	Includes, Pragmas bool

	closed bool
}

// Use is one expansion of a macro that another build may define otherwise, or
// a name that only another build defines as a macro.
type Use struct {
	Macro string
	Span  ast.Span
	// At is the index of the output token that was next.
	At int
	// Parent is the use whose expansion holds this one.
	Parent *Use
	Args   [][]Token
	// Undefined is set if this build has no such macro.
	Undefined bool
	// Library is set if the name is that of a maths function.
	Library bool
	Meaning
}

// varyingBranch is the innermost branch being read that another build may not take, or nil.
func (p *preprocessor) varyingBranch() *Branch {
	for _, f := range slices.Backward(p.files) {
		for _, c := range slices.Backward(f.conditionals) {
			if c.group != nil {
				return c.group.Branches[len(c.group.Branches)-1]
			}
		}
	}
	return nil
}

// skippedBranch is the branch being skipped that another build may take, or nil.
func (f *inputFile) skippedBranch() *Branch {
	for _, c := range f.conditionals {
		if c.active {
			continue
		}
		if c.group == nil || c.never {
			return nil
		}
		return c.group.Branches[len(c.group.Branches)-1]
	}
	return nil
}

// varies reports whether another build may define a name otherwise at this point, or not at all.
func (p *preprocessor) varies(name string) bool {
	m := p.macros[name]
	if len(p.alternatives[name]) > 0 {
		return true
	}
	if m == nil {
		return name != "__cplusplus" && !p.undefined[name]
	}
	return m.fromBuild || m.branch != nil && m.branch.closed
}

// noteTest records that a condition depends on a name.
func (p *preprocessor) noteTest(name string) {
	if m := p.macros[name]; m != nil && m.guards == p.file().source || !p.varies(name) {
		return
	}
	p.tested = append(p.tested, name)
}

// openBranch starts a branch of a conditional, making its group once another build may choose otherwise.
func (p *preprocessor) openBranch(c *conditional, span ast.Span) {
	p.closeBranch(c, span)
	if c.group == nil && len(p.tested) > 0 {
		c.group = &Group{Span: c.span, OnlyOpenMP: true}
		p.Groups = append(p.Groups, c.group)
	}
	if c.group == nil {
		return
	}
	if slices.ContainsFunc(p.tested, func(name string) bool { return name != "_OPENMP" }) {
		c.group.OnlyOpenMP = false
	}
	branch := &Branch{Span: span, Taken: c.active, First: len(p.Tokens)}
	c.group.Branches = append(c.group.Branches, branch)
}

func (p *preprocessor) closeBranch(c *conditional, at ast.Span) {
	if c.group == nil {
		return
	}
	last := c.group.Branches[len(c.group.Branches)-1]
	last.End, last.closed = len(p.Tokens), true
	last.Span.End, c.group.Span.End = at.End, at.End
}

// skipDirective keeps what a directive in a skipped branch tells of other builds.
func (p *preprocessor) skipDirective(f *inputFile, name string, rest []Token) {
	branch := f.skippedBranch()
	if branch == nil || len(rest) == 0 {
		return
	}
	switch name {
	case "define":
		if m := readMacro(rest); m != nil {
			p.addAlternative(rest[0].Text, m)
		}
	case "undef":
		if m := p.macros[rest[0].Text]; m != nil {
			m.fromBuild = true
		}
	case "include", "include_next", "import":
		header, _ := headerName(rest)
		_, standard := standardHeader(header, p.options.CPlusPlus)
		branch.Includes = branch.Includes || !standard
	case "pragma":
		branch.Pragmas = true
	}
}

// maxAlternatives bounds the definitions kept for one name. Past it, the macro may mean anything.
const maxAlternatives = 64

func (p *preprocessor) addAlternative(name string, m *macro) {
	p.MacroNames[name] = p.MacroNames[name] || !m.functionLike
	if len(p.alternatives[name]) <= maxAlternatives {
		p.alternatives[name] = append(p.alternatives[name], m)
	}
	clear(p.meanings)
}

// recogniseGuard treats "#ifndef X" and "#define X" at the start of a file as no condition at all.
func (p *preprocessor) recogniseGuard(f *inputFile, name string, m *macro) {
	if f.header == nil && !files.IsHeader(f.source.Name) {
		return
	}
	if f.lines != 2 || len(f.conditionals) != 1 || len(m.body) > 0 && Join(m.body) != "1" {
		return
	}
	c := &f.conditionals[0]
	if c.group == nil || !slices.Equal(p.tested, []string{name}) {
		return
	}
	p.Groups = p.Groups[:len(p.Groups)-1]
	c.group = nil
	m.guards, m.fromBuild = f.source, true
}

// distrustConstants notes that a header which was not read may have defined any constant anew.
func (p *preprocessor) distrustConstants() {
	for _, m := range p.macros {
		if !m.functionLike && !m.standard {
			m.fromBuild = true
		}
	}
}

// noteUse records a use of a name if another build may give it another meaning, and returns the innermost such use.
func (p *preprocessor) noteUse(name Token, span ast.Span, args [][]Token) *Use {
	if !p.varies(name.Text) || p.isMinOrMax(name.Text) {
		return name.Use
	}
	use := &Use{Macro: name.Text, Span: span, At: len(p.Tokens), Parent: name.Use, Args: args}
	use.Undefined = p.macros[name.Text] == nil
	use.Library = libc.IsArithmetic(name.Text)
	use.Meaning = p.meaningOfUse(name.Text, args)
	p.Uses = append(p.Uses, use)
	return use
}

// adopt puts a token of an expansion under a use, keeping the uses that an argument brought with it.
func (u *Use) adopt(t *Token) {
	if u == nil {
		return
	}
	if t.Use == nil {
		t.Use = u
		return
	}
	outermost := t.Use
	for outermost.Parent != nil {
		outermost = outermost.Parent
	}
	if !u.Under(outermost) {
		outermost.Parent = u
	}
}

// Under reports whether u is outer, or is part of its expansion. A nil use is under nothing.
func (u *Use) Under(outer *Use) bool {
	for u != nil && u != outer {
		u = u.Parent
	}
	return u != nil
}
