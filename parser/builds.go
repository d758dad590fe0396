package parser

import (
	"cmp"
	"slices"
	"sort"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// builds finds, by token, the conditionals and macros that another build may read otherwise.
type builds struct {
	tokens []cpp.Token
	uses   []*cpp.Use
	// produced lists the tokens that each use gave. explained counts those that a node's Varying accounts for.
	produced  map[*cpp.Use][]int32
	explained map[*cpp.Use]int
	// counted holds what explained has counted, since a template's text is read once for each instance.
	counted map[explanation]bool
	// boundaries holds the places at which branches start and end, in order.
	boundaries []boundary
	// rivals holds, for each name in a skipped branch, the groups that have such a branch.
	// The name "" stands for whatever a skipped #include declares.
	rivals map[string][]*cpp.Group
}

type explanation struct {
	use   *cpp.Use
	first int32
}

type boundary struct {
	token int32
	group *cpp.Group
}

func newBuilds(source *cpp.Output) *builds {
	b := &builds{
		tokens: source.Tokens, uses: source.Uses, counted: map[explanation]bool{},
		produced: map[*cpp.Use][]int32{}, explained: map[*cpp.Use]int{}, rivals: map[string][]*cpp.Group{},
	}
	for i, t := range source.Tokens {
		for use := t.Use; use != nil; use = use.Parent {
			b.produced[use] = append(b.produced[use], int32(i))
		}
	}
	for _, group := range source.Groups {
		for _, branch := range group.Branches {
			b.boundaries = append(b.boundaries, boundary{int32(branch.First), group}, boundary{int32(branch.End), group})
			if branch.Includes {
				b.addRival("", group)
			}
			for _, name := range namesIn(branch.Skipped) {
				b.addRival(name, group)
			}
		}
	}
	slices.SortStableFunc(b.boundaries, func(x, y boundary) int { return cmp.Compare(x.token, y.token) })
	return b
}

func (b *builds) addRival(name string, group *cpp.Group) {
	known := b.rivals[name]
	if len(known) == 0 || known[len(known)-1] != group {
		b.rivals[name] = append(known, group)
	}
}

func namesIn(tokens []cpp.Token) (names []string) {
	for i, t := range tokens {
		before := at(tokens, i-1).Text
		if isName(t) && before != "." && before != "->" {
			names = append(names, t.Text)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// groupsWithin lists the groups that divide the tokens from first to last.
func (b *builds) groupsWithin(first, last int32) (groups []*cpp.Group) {
	start := sort.Search(len(b.boundaries), func(i int) bool { return b.boundaries[i].token > first })
	seen := map[*cpp.Group]bool{}
	for _, edge := range b.boundaries[start:] {
		if edge.token > last {
			break
		}
		if !seen[edge.group] {
			seen[edge.group] = true
			groups = append(groups, edge.group)
		}
	}
	return groups
}

// usesWithin lists the uses that stand among the tokens from first to last.
func (b *builds) usesWithin(first, last int32) []*cpp.Use {
	// An argument is expanded before the tokens that precede it are out.
	span := b.tokens[first].Span
	for first > 0 && b.tokens[first-1].Expanded && b.tokens[first-1].Span == span {
		first--
	}
	start := sort.Search(len(b.uses), func(i int) bool { return b.uses[i].At >= int(first) })
	end := sort.Search(len(b.uses), func(i int) bool { return b.uses[i].At > int(last) })
	return b.uses[start:end]
}

// settled reports whether the tree says all that another definition of a macro could change.
func (b *builds) settled(use *cpp.Use) bool {
	produced := len(b.produced[use])
	switch {
	case use.Undefined:
		return wordClasses[use.Macro] != plainWord || use.Arithmetic && use.Library
	case use.TypeWords:
		return produced > 0 || len(use.Families) == 0
	}
	return use.Arithmetic && b.explained[use] >= produced
}

// markVarying notes on a node the arithmetic macros that expanded to exactly the tokens from first to last.
func (c *converter) markVarying(n *ast.Node, first, last int32, name string) {
	for use := c.tokens[first].Use; use != nil; use = use.Parent {
		under := func(i int32) bool { return at(c.tokens, int(i)).Use.Under(use) }
		if !use.Arithmetic || !under(last) || under(first-1) || under(last+1) {
			continue
		}
		if key := (explanation{use, first}); !c.inFragment && !c.builds.counted[key] {
			c.builds.counted[key] = true
			c.builds.explained[use] += int(last-first) + 1
		}
		varying := &ast.Varying{Macro: use.Macro, Names: use.Names}
		if n.Varying != nil {
			varying.Names = slices.Concat(varying.Names, n.Varying.Names)
		}
		n.Varying = varying
		if span, buried := c.span(first, last); name == "" && !buried {
			varying.Text = span.Text()
		}
	}
	if n.Varying != nil && name != "" {
		n.Varying = &ast.Varying{Macro: name, Text: name, Names: n.Varying.Names}
	}
}

// varianceOf is how other builds may change a type, given the families that they give it.
func varianceOf(t *ast.Type, families []string) ast.Variance {
	own := cpp.Wrapping
	if t.Kind == ast.Float {
		own = cpp.Floating
	} else if t.Kind == ast.Int && !t.Unsigned && t.Bytes >= 4 {
		own = cpp.Signed
	}
	if own == cpp.Wrapping || slices.ContainsFunc(families, func(family string) bool { return family != own }) {
		return ast.VariesInKind
	}
	return ast.VariesInWidth
}

func varied(t *ast.Type, families []string) *ast.Type {
	copied := *t
	copied.Variance = max(t.Variance, varianceOf(t, families))
	return &copied
}

// throughMacros marks a type whose word comes from a macro that varies.
func (c *converter) throughMacros(t *ast.Type, word int32) *ast.Type {
	for use := c.tokens[word].Use; use != nil; use = use.Parent {
		if use.TypeWords && len(use.Families) > 0 {
			t = varied(t, use.Families)
		}
	}
	return t
}

// rivalOf finds a group that declares a name at a token in this build, and may declare it otherwise in another.
func (b *builds) rivalOf(name string, token int32) (*cpp.Group, *cpp.Branch) {
	for _, group := range slices.Concat(b.rivals[name], b.rivals[""]) {
		for _, branch := range group.Branches {
			if branch.First <= int(token) && int(token) < branch.End {
				return group, branch
			}
		}
	}
	return nil, nil
}

// typedefFamilies lists the arithmetic types that a group's skipped branches give a name. It fails on any other.
func typedefFamilies(group *cpp.Group, name string) (families []string, arithmetic bool) {
	for _, branch := range group.Branches {
		for _, declaration := range cpp.Split(branch.Skipped, ";") {
			if !slices.Contains(namesIn(declaration), name) || declaration[0].Text != "typedef" {
				continue
			}
			family := cpp.TypeFamily(declaration)
			if family == "" || slices.ContainsFunc(declaration, func(t cpp.Token) bool { return t.Kind != cpp.Ident }) {
				return nil, false
			}
			families = append(families, family)
		}
	}
	return families, true
}

// typedef gives a type that is being named what other builds may make of it.
func (c *converter) typedef(d declared, first, last int32) *ast.Type {
	t, name := d.typ, d.name
	if group, _ := c.builds.rivalOf(name, first); group != nil && (t.Kind == ast.Int || t.Kind == ast.Float) {
		if families, arithmetic := typedefFamilies(group, name); arithmetic {
			return doubted(varied(t, families), c.doubtInText(name, first, last))
		}
	}
	return doubted(t, c.doubtAbout(name, first, last))
}

func doubted(t *ast.Type, doubt *ast.Doubt) *ast.Type {
	if doubt == nil {
		return t
	}
	copied := *t
	copied.Doubt = doubt
	return &copied
}

// doubtAbout says why the declaration of a name, from first to last, may not be all that there is to know.
func (c *converter) doubtAbout(name string, first, last int32) *ast.Doubt {
	if doubt := c.doubtInText(name, first, last); doubt != nil || c.inFragment {
		return doubt
	}
	group, branch := c.builds.rivalOf(name, first)
	if group == nil {
		return nil
	}
	doubt := ast.Doubtf(group.Span, "%s is declared alike in each branch of the #if on line %d", name, group.Span.Line())
	doubt.Within, doubt.Build = branch.Span, group.SameBuild()
	return doubt
}

func (c *converter) doubtInText(name string, first, last int32) *ast.Doubt {
	if c.inFragment {
		return nil
	}
	span := c.tokens[first].Span
	if dropped := c.droppedWithin(first, last); dropped != nil && dropped.attribute {
		return &ast.Doubt{Span: span, Refuses: true, Text: name + " has the attribute " + dropped.word + ", which is not modelled"}
	} else if dropped != nil {
		return ast.Doubtf(span, "the header that defines %s, in the declaration of %s, is found: add its folder with -I",
			dropped.word, name)
	}
	if groups := c.builds.groupsWithin(first, last); len(groups) > 0 {
		return ast.Doubtf(span, "the #if on line %d leaves the declaration of %s as it is", groups[0].Span.Line(), name)
	}
	for _, use := range c.builds.usesWithin(first, last) {
		produced := c.builds.produced[use]
		elsewhere := len(produced) > 0 && (produced[0] > last || produced[len(produced)-1] < first)
		if !elsewhere && !c.builds.settled(use) {
			return ast.Doubtf(span, "every build defines %s, in the declaration of %s, as this one does", use.Macro, name)
		}
	}
	return nil
}

// varies reports whether another build may read the tokens from first to last otherwise.
func (b *builds) varies(first, last int32) bool {
	return len(b.groupsWithin(first, last))+len(b.usesWithin(first, last)) > 0
}
