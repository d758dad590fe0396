package review

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
)

// anyHeader stands for an #include of a macro, which could name any file.
const anyHeader = "*"

// includeLine also takes a macro that is a file's name.
var includeLine = regexp.MustCompile(`^(?:(?:include(?:_next)?|import)(?:\s|\\|/\*.*?\*/)*(?:["<]([^">\r\n]+)|[A-Za-z_])|define\s+\w+\s+["<]([^">\s]+)[">])`)

// directiveStart lets comments and line splices stand between "#" and its word.
var directiveStart = regexp.MustCompile(`#(?:\s|\\|/\*.*?\*/)*`)

// includedNames lists the base names of the files that some text may include.
func includedNames(text []byte) (bases []string) {
	const longestLine = 4096
	for _, at := range directiveStart.FindAllIndex(text, -1) {
		match := includeLine.FindSubmatch(text[at[1]:min(at[1]+longestLine, len(text))])
		if match == nil {
			continue
		}
		base := anyHeader
		if name := string(match[1]) + string(match[2]); name != "" {
			base = path.Base(strings.ReplaceAll(name, `\`, "/"))
		}
		bases = append(bases, base)
	}
	return bases
}

// scanIncludes notes what each C file, and each file that one includes, names in an #include. A link includes its target.
func (c *Change) scanIncludes() {
	byBase := map[string][]string{}
	var queue []string
	for _, name := range slices.Concat(c.present, c.links) {
		if isC(name) {
			queue = append(queue, name)
		} else {
			byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
		}
	}
	for i := 0; i < len(queue); i++ {
		name := queue[i]
		if c.has(name) {
			text, _ := c.ReadSource(c.path(name)) // one that cannot be read is reported if it is reviewed
			c.includes[name] = includedNames(text)
		} else {
			c.includes[name] = []string{path.Base(c.nameOf(c.path(name)))}
		}
		for _, base := range c.includes[name] {
			queue = append(queue, byBase[base]...)
			delete(byBase, base)
		}
	}
}

// reached holds the base names of the files that differ, and of those that may include one.
func (c *Change) reached() map[string]bool {
	var queue []string
	for name := range c.before {
		queue = append(queue, name)
	}
	for link := range c.relinked {
		queue = append(queue, link)
		folder := c.nameOf(c.path(link)) + "/"
		for name := range c.includes {
			if strings.HasPrefix(name, folder) || folder == "./" {
				queue = append(queue, name)
			}
		}
	}
	if slices.ContainsFunc(queue, func(name string) bool { return !files.IsSource(name) }) {
		queue = append(queue, anyHeader)
	}
	includers := map[string][]string{}
	for name, bases := range c.includes {
		for _, base := range bases {
			includers[base] = append(includers[base], name)
		}
	}
	reached := map[string]bool{}
	for i := 0; i < len(queue); i++ {
		if base := path.Base(queue[i]); !reached[base] {
			reached[base] = true
			queue = append(queue, includers[base]...)
		}
	}
	return reached
}

// affected lists the C files that the change may alter: those that differ, and those that may include one that does.
// forced reports whether a source's flags include a file that its text does not name.
func (c *Change) affected(reached map[string]bool, forced func(name string) bool) (names []string) {
	for _, name := range slices.Concat(c.present, c.links) {
		if !isC(name) || !c.has(name) && !(files.IsSource(name) && c.has(c.nameOf(c.path(name)))) {
			continue
		}
		_, differs := c.before[name]
		_, relinked := c.relinked[name]
		includes := slices.ContainsFunc(c.includes[name], func(base string) bool { return reached[base] })
		if differs || relinked || includes || reached[anyHeader] && files.IsSource(name) && forced(name) {
			names = append(names, name)
		}
	}
	return names
}
