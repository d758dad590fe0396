package measure

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/lab/synth"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/parser"
)

// Source is a C file of kernels.
type Source struct {
	Path   string
	Text   []byte
	Flags  []string
	Family string
}

//go:embed suite
var suite embed.FS

// Suite returns the built-in kernels. They are model-written, and in a folder for each family.
func Suite() (sources []Source) {
	names, _ := fs.Glob(suite, "suite/*/*.c") // the pattern is valid
	for _, name := range names {
		text, _ := suite.ReadFile(name)
		sources = append(sources, Source{Path: name, Text: text, Family: path.Base(path.Dir(name))})
	}
	return sources
}

// Generated returns the kernels that "dataset generate" makes from a seed.
func Generated(seed uint64, count int) (sources []Source) {
	for index := range count {
		made := synth.Kernel(seed, index)
		sources = append(sources, Source{Path: made.Name + ".c", Text: []byte(made.Text), Family: made.Family})
	}
	return sources
}

func (s Source) parse() (*unit.Unit, error) {
	file, err := parser.Parse(s.Path, s.Text, parser.Options{Flags: s.Flags})
	if err != nil {
		return nil, err
	}
	return unit.New(opaque.Open(file), nest.Settings{Trusting: true}), nil
}

// kernelsOf reads a file and picks the functions to time. In a file from a
// dataset, which holds NAME_serial and its variants, the variants are made anew.
func kernelsOf(s Source, function string) ([]*unit.Function, error) {
	u, err := s.parse()
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(u.WithLoops(), isDriver)
	if at := slices.IndexFunc(all, func(fn *unit.Function) bool { return strings.HasSuffix(fn.Name, "_serial") }); at >= 0 && function == "" {
		isVariant := func(fn *unit.Function) bool {
			return strings.HasPrefix(fn.Name, strings.TrimSuffix(all[at].Name, "serial"))
		}
		if last := all[at].Def.Span.Source.Text[:all[at].Def.Span.End]; !slices.ContainsFunc(all[at+1:], func(fn *unit.Function) bool { return !isVariant(fn) }) {
			s.Text, function = append(bytes.Clone(last), '\n'), all[at].Name
			u, err = s.parse()
			if err != nil {
				return nil, err
			}
		}
	}
	if function != "" {
		fn, err := u.Named(function)
		return []*unit.Function{fn}, err
	}
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(fn *unit.Function) bool { return fn.Name == "main" })
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s: has no function with a loop", s.Path)
	}
	return all, nil
}

// seeded gives a kernel its own random numbers, so that every shard and sitting draws alike.
func seeded(seed uint64, name string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, seed, name))))
}

// span is the serial times over which drawn sizes are spread, and the most memory that they may need.
type span struct{ shortest, longest, bytes float64 }

var fullSpan, briefSpan = span{1e-5, 0.03, 256 << 20}, span{1e-5, 0.004, 24 << 20}

// sizesOf gives the sizes at which to time a kernel: its own examples, or else count drawn ones.
func sizesOf(fn *unit.Function, set map[string]float64, count int, over span, yardstick *cost.Machine, random *rand.Rand) (sets []map[string]float64) {
	for _, example := range fn.Examples[:min(len(fn.Examples), cmp.Or(count, len(fn.Examples)))] {
		sets = append(sets, overlaid(example, set))
	}
	count = cmp.Or(count, defaultSizes)
	if len(sets) > 0 {
		return sets
	}
	for size := range count {
		position := (float64(size) + random.Float64()) / float64(count)
		sets = append(sets, kernel.DrawSizes(fn, set, yardstick, random, over.shortest*math.Pow(over.longest/over.shortest, position), over.bytes))
	}
	return slices.CompactFunc(sets, maps.Equal)
}

const defaultSizes = 3

func overlaid(under, over map[string]float64) map[string]float64 {
	both := map[string]float64{}
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}

func variantsOf(fn *unit.Function, copies []kernel.Copy) (variants []variant) {
	offloaded := slices.ContainsFunc(fn.Regions(true), (*schedule.Region).Offloaded)
	for _, c := range copies {
		kept := c.Recipe.Base == schedule.Keep
		variants = append(
			variants,
			variant{c.Name, c.Recipe.Base >= schedule.CPU || kept && !copies[0].Plain, c.Recipe.Base == schedule.GPU || kept && offloaded, c.Resident()},
		)
	}
	return variants
}

// bundle is a kernel as a dataset holds it: with its variants, and with copies of its headers.
type bundle struct {
	// file and the keys of contents are relative to the dataset, as are the paths in flags.
	file     string
	contents map[string][]byte
	flags    []string
}

// newBundle lays out a kernel under a name. One with headers gets a folder, in which they keep their places.
func newBundle(u *unit.Unit, flags []string, name string, text []byte) (bundle, error) {
	parsed, err := files.PreprocessorFlags(flags)
	top := filepath.Dir(files.Absolute(u.Source.Name))
	for _, header := range u.Headers {
		top = files.Enclosing(top, header.Name)
	}
	place := func(path string) string {
		relative, _ := files.Within(top, path)
		return filepath.Join("kernels", name, relative)
	}
	file := name + map[bool]string{false: ".c", true: ".cpp"}[u.CPlusPlus]
	b := bundle{file: filepath.Join("kernels", file)}
	if len(u.Headers) > 0 {
		b.file = place(filepath.Join(filepath.Dir(u.Source.Name), file))
	}
	b.contents = map[string][]byte{b.file: text}
	for _, header := range u.Headers {
		b.contents[place(header.Name)] = header.Text
	}
	for _, flag := range parsed {
		_, inside := files.Within(top, flag.Value)
		_, missing := os.Stat(flag.Value)
		if flag.IsMacro() || flag.IsForced() && missing != nil {
			b.flags = append(b.flags, flag.String())
		} else if inside && len(u.Headers) > 0 {
			b.flags = append(b.flags, flag.Name+place(flag.Value))
		}
	}
	return b, err
}

// clashes reports whether a dataset already has other text under one of the bundle's names.
func (b bundle) clashes(dir string) bool {
	for name, text := range b.contents {
		if old, err := files.ReadSource(filepath.Join(dir, name)); err == nil && !bytes.Equal(old, text) {
			return true
		}
	}
	return false
}
