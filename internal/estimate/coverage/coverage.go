// Package coverage reads the counts of a real run, as gcov or llvm-cov wrote them, and finds what they say of each loop.
package coverage

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Profile is the counts of one run.
type Profile struct {
	// Path is where it was read from.
	Path    string
	sources map[string]*source
}

// source is the counts of one file, summed over the translation units that include it.
type source struct {
	name      string
	functions map[string]*function
	// placed holds the functions by their first and last lines, since C++ has many of one name.
	placed map[[2]int]*function
	lines  map[int]*line
	// regions is llvm-cov's, in place of lines.
	regions []region
}

type function struct {
	first, last int // lines
	calls       float64
	// fromBrace is set if first is the line of the body's brace, and not of the name.
	fromBrace bool
}

type line struct {
	count    float64
	branches []branch
}

type branch struct {
	Count       float64 `json:"count"`
	Fallthrough bool    `json:"fallthrough"`
}

type position struct{ line, column int }

func (p position) before(other position) bool {
	return p.line < other.line || p.line == other.line && p.column < other.column
}

type region struct {
	from, to position
	count    float64
}

// MaxBytes limits one file of a profile, once it is uncompressed.
const MaxBytes = 512 << 20

// Load reads a file, or all the JSON files under a folder.
func Load(path string) (*Profile, error) {
	p := &Profile{Path: path, sources: map[string]*source{}}
	err := filepath.WalkDir(path, func(name string, entry os.DirEntry, err error) error {
		if err != nil {
			return files.Describe(name, err)
		}
		if lower := strings.ToLower(name); entry.IsDir() || name != path && !strings.HasSuffix(lower, ".gcov.json.gz") && !strings.HasSuffix(lower, ".gcov.json") {
			return nil
		}
		text, err := files.Read(name, MaxBytes)
		if err != nil {
			return err
		}
		return files.Describe(name, p.add(name, text))
	})
	if err == nil && len(p.sources) == 0 {
		err = fmt.Errorf("%s: has no counts: write them with \"gcov --json-format -b\" or \"llvm-cov export\"", path)
	}
	return p, err
}

// add reads the documents in one file: gcov --stdout writes one after another.
func (p *Profile) add(name string, text []byte) error {
	var r io.Reader = bytes.NewReader(text)
	if strings.EqualFold(filepath.Ext(name), ".gz") {
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return err
		}
		r = io.LimitReader(unpacked, MaxBytes)
	}
	for decoder := json.NewDecoder(bufio.NewReader(files.Text(r))); ; {
		var document struct {
			gcovReport
			llvmReport
		}
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("is not the JSON of gcov or llvm-cov: %w", err)
		}
		p.addGcov(document.gcovReport)
		p.addLLVM(document.llvmReport)
	}
}

func (p *Profile) sourceNamed(name string) *source {
	name = filepath.ToSlash(filepath.Clean(name))
	if p.sources[name] == nil {
		p.sources[name] = &source{name: name, functions: map[string]*function{}, placed: map[[2]int]*function{}, lines: map[int]*line{}}
	}
	return p.sources[name]
}

func (s *source) addCalls(name string, f function) {
	lines, placed := [2]int{f.first, f.last}, f
	if earlier := s.placed[lines]; earlier != nil {
		placed.calls += earlier.calls
	}
	if earlier := s.functions[name]; earlier != nil {
		f.calls += earlier.calls
	}
	s.functions[name], s.placed[lines] = &f, &placed
}

// countsOf finds a function's counts, or returns nil. A C++ function has those of all instances of its text.
func (s *source) countsOf(fn *ast.Function) *function {
	if s == nil {
		return nil
	} else if !fn.File.CPlusPlus {
		return s.functions[fn.Name]
	}
	for first := fn.Def.Line(); first <= fn.Def.Body().Line(); first++ {
		if f := s.placed[[2]int{first, fn.Def.Span.EndLine()}]; f != nil {
			return f
		}
	}
	return nil
}

func (f *function) ran() bool { return f != nil && f.calls > 0 }

// find is the profile's file whose path ends most like a source's, or nil.
func (p *Profile) find(of *ast.Source) (best *source) {
	parts, longest := strings.Split(filepath.ToSlash(files.Absolute(of.Name)), "/"), 0
	for _, name := range slices.Sorted(maps.Keys(p.sources)) {
		theirs, common := strings.Split(name, "/"), 0
		for common < min(len(parts), len(theirs)) && parts[len(parts)-1-common] == theirs[len(theirs)-1-common] {
			common++
		}
		if common > longest {
			best, longest = p.sources[name], common
		}
	}
	return best
}

// Ran reports whether the profile has calls of a function.
func (p *Profile) Ran(fn *ast.Function) bool {
	return p.find(fn.Def.Span.Source).countsOf(fn).ran()
}

// Check refuses a profile that is of other files, or of these as they once were.
func (p *Profile) Check(linked []*ast.File) error {
	ran := false
	for _, file := range linked {
		s := p.find(file.Source)
		for _, fn := range file.Functions {
			if s == nil || fn.Def.Span.Source != file.Source {
				continue
			}
			if err := s.check(fn); err != nil {
				return fmt.Errorf("%s: is stale, so profile the program again: %w", p.Path, err)
			}
			ran = ran || s.countsOf(fn).ran()
		}
	}
	if !ran {
		names := slices.Sorted(maps.Keys(p.sources))
		return fmt.Errorf("%s: has no run of these files: it is of %s", p.Path, strings.Join(names[:min(len(names), 3)], ", "))
	}
	return nil
}

func (s *source) check(fn *ast.Function) error {
	f := s.functions[fn.Name]
	if fn.File.CPlusPlus {
		return s.checkPlaced(fn)
	} else if f == nil {
		// The compiler drops an inline function that nothing calls. Any other is new, or lies where another was.
		for name, other := range s.functions {
			if fn.NameSpan.Line() <= other.last && other.first <= fn.Def.Span.EndLine() && fn.File.Function(name) == nil {
				return fmt.Errorf("it has %s where %s:%d has %s", name, fn.NameSpan.File(), fn.NameSpan.Line(), fn.Name)
			}
		}
		return nil
	}
	first, last := fn.NameSpan.Line(), fn.Def.Span.EndLine()
	if f.fromBrace {
		first = fn.Def.Body().Line()
	}
	if f.first != first || f.last != last {
		return fmt.Errorf("it has %s on lines %d to %d, and %s on lines %d to %d", fn.Name, f.first, f.last, fn.NameSpan.File(), first, last)
	}
	return nil
}

// checkPlaced refuses a function that the profile lacks, if it has one that lies partly among its lines.
func (s *source) checkPlaced(fn *ast.Function) error {
	first, last := fn.Def.Line(), fn.Def.Span.EndLine()
	if s.countsOf(fn) != nil {
		return nil
	}
	for lines := range s.placed {
		if startsWithin, endsWithin := first < lines[0] && lines[0] < last, first < lines[1] && lines[1] < last; startsWithin != endsWithin {
			return fmt.Errorf("it has a function on lines %d to %d, and %s has %s on lines %d to %d", lines[0], lines[1], fn.NameSpan.File(), fn.Name, first, last)
		}
	}
	return nil
}
