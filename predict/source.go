package predict

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

// Source is a C or C++ file.
type Source struct {
	// Path names the file, and locates the headers that it includes with quotes. It is read unless Text is given.
	Path string
	Text []byte
	// Flags holds compiler flags. Those that define macros, find headers or change what code means or costs count.
	// "--cc=gcc" names the compiler. With neither that nor a level, times are for "clang -O3 -march=native".
	Flags []string
	// OtherFlags holds those of the file's other builds, in which a patch must be right too.
	OtherFlags [][]string

	// These are set by Link.
	linked *parsed
	analysed
}

type analysed = opaque.Box[func() (*unit.Unit, *parser.File, error)]

// parsed is a source with its analyses.
type parsed struct {
	once sync.Once
	file *parser.File
	unit *unit.Unit
	err  error
	// headers holds each file that parsing asked for, or nil if it could not be read.
	headers map[string][]byte
	// reread parses the source again, with other text for itself or for the header at a path.
	reread func(path string, text []byte) (*parser.File, error)
	// includers holds, for a header, the sources that its functions were read in.
	includers map[*ast.File]*parsed
	// weight stands for the memory that the entry holds.
	weight int

	mutex    sync.Mutex
	subjects map[subjectKey]*cachedSubject
}

type sourceCache struct {
	read   func(string) ([]byte, error)
	safety nest.Settings
	// usual is the toolchain of a source whose flags give none. It bears on cost alone.
	usual toolchain.Toolchain

	mutex   sync.Mutex
	entries *simplelru.LRU[[sha256.Size]byte, *parsed]
	weight  int
}

// The cache holds at most this many sources, and unless it holds just one, this much text.
const (
	maxCachedSources = 128
	maxCachedText    = 1 << 20
)

func newSourceCache(read func(string) ([]byte, error), safety nest.Settings) *sourceCache {
	c := &sourceCache{read: read, safety: safety}
	// The size is positive, so this cannot fail.
	c.entries, _ = simplelru.NewLRU(maxCachedSources, func(_ [sha256.Size]byte, gone *parsed) { c.weight -= gone.weight })
	return c
}

func (c *sourceCache) withText(s Source) (_ Source, err error) {
	switch {
	case s.Text != nil:
		s.Path = cmp.Or(s.Path, "<source>")
	case s.Path == "":
		err = errors.New("no file or source is given")
	default:
		s.Text, err = c.read(s.Path)
	}
	return s, err
}

// parseAnew gives a tree that nothing else has, since linking changes it.
func (c *sourceCache) parseAnew(s Source) *parsed {
	entry := &parsed{subjects: map[subjectKey]*cachedSubject{}}
	if s, entry.err = c.withText(s); entry.err == nil {
		c.parse(entry, s)
	}
	return entry
}

func (c *sourceCache) get(s Source) (*parsed, error) {
	if s.linked != nil {
		return s.linked, s.linked.err
	}
	s, err := c.withText(s)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	fmt.Fprintf(digest, "%q%q%q", s.Path, s.Flags, s.OtherFlags)
	digest.Write(s.Text)
	key := [sha256.Size]byte(digest.Sum(nil))
	entry, hit := c.entry(key, len(s.Text), nil)
	entry.once.Do(func() { c.parse(entry, s) })
	if hit && !c.current(entry) {
		entry, _ = c.entry(key, len(s.Text), entry)
		entry.once.Do(func() { c.parse(entry, s) })
	}
	return entry, entry.err
}

// entry finds or makes the entry for a key, replacing stale if that is still there.
func (c *sourceCache) entry(key [sha256.Size]byte, size int, stale *parsed) (*parsed, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if known, found := c.entries.Get(key); found && known != stale {
		return known, true
	}
	c.entries.Remove(key)
	fresh := &parsed{weight: size, subjects: map[subjectKey]*cachedSubject{}}
	c.entries.Add(key, fresh)
	for c.weight += size; c.weight > maxCachedText && c.entries.Len() > 1; {
		c.entries.RemoveOldest()
	}
	return fresh, false
}

func (c *sourceCache) parse(entry *parsed, s Source) {
	defer guard.File(s.Path, &entry.err)
	entry.headers = map[string][]byte{}
	// The caller may reuse its buffer, and the tree points into the text.
	entry.file, entry.err = parser.Parse(
		s.Path,
		bytes.Clone(s.Text),
		parser.Options{Flags: s.Flags, OtherFlags: s.OtherFlags, ReadFile: func(path string) ([]byte, error) {
			text, err := c.read(path)
			entry.headers[path] = text
			return text, err
		}},
	)
	entry.reread = func(path string, text []byte) (*parser.File, error) {
		options := parser.Options{Flags: s.Flags, OtherFlags: s.OtherFlags, ReadFile: c.read}
		if path == s.Path {
			return parser.Parse(s.Path, text, options)
		}
		options.ReadFile = func(header string) ([]byte, error) {
			if files.Real(header) == files.Real(path) {
				return text, nil
			}
			return c.read(header)
		}
		return parser.Parse(s.Path, opaque.Open(entry.file).Source.Text, options)
	}
	if entry.err == nil {
		opaque.Open(entry.file).Toolchain = cmp.Or(opaque.Open(entry.file).Toolchain, c.usual)
		entry.unit = unit.New(opaque.Open(entry.file), c.safety)
	}
}

// current reports whether the headers are still as they were, those that were missing included.
func (c *sourceCache) current(entry *parsed) bool {
	for path, old := range entry.headers {
		if text, _ := c.read(path); !bytes.Equal(text, old) || (text == nil) != (old == nil) {
			return false
		}
	}
	return true
}
