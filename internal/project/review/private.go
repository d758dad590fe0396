package review

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/loopcast/loopcast/internal/report"
)

// isPrivate reports whether a file of the working tree may be one that CI left there, such as a credential.
func (c *Change) isPrivate(name string, unignores func() bool) bool {
	return name != "" && !c.tracked[name] && (!c.has(name) || !isC(name) || unignores())
}

// unignores reports whether the change may stop git from ignoring something.
func (c *Change) unignores() bool {
	for name := range c.others {
		if path.Base(name) != ".gitignore" {
			continue
		}
		before, _ := c.readSourceBefore(c.path(name))
		after, _ := c.ReadSource(c.path(name))
		was, now := lineSet(before), lineSet(after)
		for line := range was {
			if !now[line] {
				return true
			}
		}
		for line := range now {
			if !was[line] && strings.HasPrefix(line, "!") {
				return true
			}
		}
	}
	return false
}

// censor keeps the text of private files out of what is published. It is safe
// for concurrent use, and all files must have been read before it hides anything.
type censor struct {
	change    *Change
	unignores func() bool
	secrets   func() *secrets

	mutex sync.Mutex
	// public and private hold the code that has been read, in either state, by its paths.
	public, private map[string][][]byte
	macros          map[string]bool
}

func newCensor(change *Change) *censor {
	c := &censor{change: change, public: map[string][][]byte{}, private: map[string][][]byte{}, macros: map[string]bool{}}
	c.unignores = sync.OnceValue(change.unignores)
	c.secrets = sync.OnceValue(c.findSecrets)
	return c
}

// Publishable words an error from reading settings so that it quotes no private file.
func (c *Change) Publishable(err error) error { return errors.New(newCensor(c).message(err.Error())) }

// watch notes what is read through a function.
func (c *censor) watch(read func(path string) ([]byte, error)) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		text, err := read(path)
		if err != nil {
			return nil, err
		}
		texts := c.public
		if name := c.change.nameOf(path); c.change.isPrivate(name, c.unignores) && !bytes.Equal(c.change.before[name], text) {
			texts = c.private
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if !slices.ContainsFunc(texts[path], func(known []byte) bool { return bytes.Equal(known, text) }) {
			texts[path] = append(texts[path], text)
		}
		return text, nil
	}
}

// watchFlags notes the macros of a build, which may come from a private file.
func (c *censor) watchFlags(flags []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, flag := range flags {
		if definition, defines := strings.CutPrefix(flag, "-D"); defines {
			c.macros[definition] = true
		}
	}
}

// privateSettings lists the private files that have been read as settings.
func (c *censor) privateSettings() (paths []string) {
	for asked := range c.change.asked.Range {
		name := c.change.nameOf(asked.(string))
		base := path.Base(name)
		usersOwn := c.change.has(name) && (strings.HasPrefix(base, ".loopcast.") || strings.HasPrefix(base, "compile_"))
		if _, err := os.Lstat(asked.(string)); err == nil && c.change.isPrivate(name, c.unignores) && !usersOwn {
			paths = append(paths, asked.(string))
		}
	}
	return paths
}

var (
	word = regexp.MustCompile(`\d{1,3}(?:,\d{3})+\b|[\pL\d_]+`)
	// literalOrComment matches literals too, so that a comment is not seen to start inside one.
	literalOrComment = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//.*|(?s:/\*.*?\*/)`)
)

// Shorter words and numbers are too common to hide, and shorter parts of a word too.
const shortestSecret, shortestPart, longestPart = 4, 6, 40

// cWords stand in messages whatever the code has.
const cWords = "define undef include ifdef ifndef elif else endif pragma error void char short long float double unsigned " +
	"signed const static extern struct union enum typedef return while switch case default sizeof parallel reduction private " +
	"shared target teams distribute simd atomic schedule collapse line lines loop"

// secrets is what only private files say.
type secrets struct {
	paths []string
	// words holds the starts of long words too, since a message may cut them short. known holds the public ones.
	words, known map[string]bool
}

func (c *censor) findSecrets() *secrets {
	s := &secrets{paths: c.privateSettings(), words: map[string]bool{}, known: map[string]bool{}}
	var texts []string
	if len(s.paths) > 0 {
		texts = slices.Collect(maps.Keys(c.macros))
	}
	for path, versions := range c.private {
		s.paths = append(s.paths, path)
		texts = append(texts, withoutComments(string(bytes.Join(versions, []byte("\n")))))
	}
	if len(texts) == 0 {
		return s
	}
	for path, versions := range c.public {
		for _, w := range word.FindAllString(path+" "+string(bytes.Join(versions, []byte("\n"))), -1) {
			s.known[w] = true
		}
	}
	for w := range strings.FieldsSeq(cWords) {
		s.known[w] = true
	}
	for _, w := range word.FindAllString(strings.Join(texts, " "), -1) {
		s.add(w)
	}
	return s
}

// withoutComments drops what is never quoted, whose words would be hidden wherever a message has them.
func withoutComments(code string) string {
	return literalOrComment.ReplaceAllStringFunc(code, func(match string) string {
		if match[0] == '/' && !strings.Contains(strings.ToLower(match), "loopcast:") {
			return " "
		}
		return match
	})
}

func (s *secrets) add(w string) {
	w = strings.ReplaceAll(w, ",", "")
	if s.known[w] || len(w) < shortestSecret || len(w) < shortestPart && strings.Trim(w, "0123456789") == "" {
		return
	}
	s.words[w] = true
	for length := shortestPart; length <= min(len(w), longestPart); length++ {
		if start := w[:length]; length == longestPart || strings.ContainsFunc(start, func(r rune) bool { return !unicode.IsLower(r) }) {
			s.words[start] = true
		}
	}
}

// within reports whether a word is a secret, or was pasted together from one.
func (s *secrets) within(w string) bool {
	w = strings.ReplaceAll(w, ",", "")
	if s.known[w] || s.words[w] {
		return !s.known[w]
	}
	for start := range w {
		for end := start + shortestPart; end <= min(len(w), start+longestPart); end++ {
			if s.words[w[start:end]] {
				return true
			}
		}
	}
	return false
}

// hide replaces each word of a text that only private code has.
func (c *censor) hide(text string) string {
	s := c.secrets()
	if len(s.words) == 0 {
		return text
	}
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if s.within(w) {
			return "[hidden]"
		}
		return w
	})
}

var position = regexp.MustCompile(`^(?::\d+)*: `)

// message makes an error or a warning fit to publish. One about a private file keeps only its place.
func (c *censor) message(text string) string {
	remark := ""
	for _, path := range c.secrets().paths {
		before, after, found := strings.Cut(text, path)
		if place := position.FindString(after); found && place != "" {
			text, remark = before+path+place, "has a fault, which is not quoted since git does not track the file"
		}
	}
	return c.hide(strings.ReplaceAll(text, c.change.Root+"/", "")) + remark
}

func (c *censor) hideAll(texts []string) {
	for i, text := range texts {
		texts[i] = c.hide(text)
	}
}

// clean covers all of a review but its patches, which are never made with private words.
func (c *censor) clean(found *report.Review) {
	for i := range found.Findings {
		f := &found.Findings[i]
		f.Function, f.Message = c.hide(f.Function), c.hide(f.Message)
		c.hideAll(f.Assumptions)
	}
	for i := range found.Loops {
		l := &found.Loops[i]
		l.Function, l.Cause = c.hide(l.Function), c.hide(l.Cause)
	}
	for i := range found.Unsized {
		u := &found.Unsized[i]
		u.Function = c.hide(u.Function)
		c.hideAll(u.Sizes)
		c.hideAll(u.BreakEven)
	}
	for i, l := range found.Unread {
		found.Unread[i].Reason = c.hide(l.Reason)
	}
	for _, list := range [][]string{found.Problems, found.Warnings} {
		for i, text := range list {
			list[i] = c.message(text)
		}
	}
}
