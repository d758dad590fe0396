package measure

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/base/system"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
)

// Options says what to measure, and under which names to record it.
type Options struct {
	// CPU describes this machine. GPU, unless it is nil, must have passed CheckGPU.
	CPU, GPU *accelerators.Device
	Threads  int
	Function string
	Set      map[string]float64
	// Sizes is how many to time each kernel at; 0 for all of its examples, or else three.
	Sizes int
	Seed  uint64
	// Brief times short calls, and a few drawn variants of each kernel, so that there is time for many kernels.
	Brief bool
	// Reports records what the compiler makes of each loop of the code as written.
	Reports bool
	// Budget, unless it is 0, is the time after which no more is started.
	Budget time.Duration
	// Shard counts from 0, of Shards.
	Shard, Shards int
	Run           string
	// Progress is told of each finished file, and Skipped of whatever could not be timed.
	Progress func(done, total int)
	Skipped  func(error)
}

// Summary counts what one sitting did.
type Summary struct {
	// Added and Known count rows: those timed now, and those that the dataset had already.
	Added, Known int
	// Unreached counts the files left when the budget ran out.
	Unreached int
}

// sitting is one call of Dataset.
type sitting struct {
	*Bench
	Options
	Summary
	dir       string
	yardstick *cost.Machine
	deadline  time.Time
	known     map[string]bool
	// claims holds the digest of the kernel that has each name.
	claims sync.Map
	// otherCompilers is set if the dataset's first timings are from another compiler, or other flags.
	otherCompilers bool
}

// storageError is a failure to write the dataset, which ends the sitting.
type storageError struct{ error }

func (e storageError) Unwrap() error { return e.error }

// Dataset times the variants of some kernels and appends the rows to a directory, leaving out those that it has.
func (b *Bench) Dataset(ctx context.Context, dir string, sources []Source, options Options) (Summary, error) {
	s := &sitting{Bench: b, Options: options, dir: dir, known: map[string]bool{}, deadline: time.Now().Add(options.Budget)}
	s.Threads = cmp.Or(s.Threads, min(opaque.Open(s.CPU).Threads(), system.CPUs()))
	if err := s.open(ctx); err != nil {
		return s.Summary, err
	}
	// Hashing mixes the families, so that any budget or shard gets some of each.
	rank := func(source Source) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(filepath.Base(source.Path))))
	}
	var mine []Source
	for i, source := range slices.SortedStableFunc(slices.Values(sources), func(a, b Source) int { return cmp.Compare(rank(a), rank(b)) }) {
		if i%max(s.Shards, 1) == s.Shard {
			mine = append(mine, source)
		}
	}
	done := 0
	for batch := range slices.Chunk(mine, builtAhead*system.CPUs()) {
		if s.spent() {
			break
		}
		for _, jobs := range s.build(ctx, batch) {
			if s.spent() && done > 0 {
				break
			}
			if err := s.timeAll(ctx, jobs); err != nil {
				return s.Summary, err
			}
			done++
			s.Progress(done, len(mine))
		}
	}
	s.Unreached = len(mine) - done
	return s.Summary, nil
}

func (s *sitting) spent() bool { return s.Budget > 0 && time.Now().After(s.deadline) }

func (s *sitting) open(ctx context.Context) error {
	yardstick, err := accelerators.Load("xeon-16")
	err = cmp.Or(err, s.buildDriver(ctx))
	if err != nil {
		return err
	}
	s.yardstick, s.Bench.brief = opaque.Open(yardstick), s.Brief
	if d, err := dataset.Read(s.dir); err == nil {
		for _, row := range d.Rows {
			s.known[row.Key()] = true
		}
		first := slices.IndexFunc(d.Rows, func(row dataset.Row) bool { return !row.Analytic })
		s.otherCompilers = first >= 0 && d.Rows[first].Compiler != s.Compiler
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, device := range []*accelerators.Device{s.GPU, s.CPU} {
		if err := dataset.AddDevice(s.dir, device); err != nil {
			return err
		}
	}
	return nil
}

func skipped(fn *unit.Function, detail string, cause error) error {
	return fmt.Errorf("%s:%d: %s%s is skipped: %w", fn.Unit.Source.Name, fn.Def.Line(), fn.Name, detail, cause)
}

// candidate is a kernel with its variants, and the timings of it that the dataset lacks.
type candidate struct {
	fn       *unit.Function
	stored   bundle
	driver   driverCode
	variants []variant
	trials   []trial
	known    int
}

// trial is one set of sizes. rows has one for each variant.
type trial struct {
	values []float64
	rows   []dataset.Row
	wanted []int
}

// briefVariants is how many a brief sitting times besides the code as written.
const briefVariants = 2

func (s *sitting) prepare(source Source, fn *unit.Function, oneOfSeveral bool) (c *candidate, err error) {
	defer guard.File(source.Path, &err)
	name := strings.TrimSuffix(filepath.Base(source.Path), filepath.Ext(source.Path))
	if oneOfSeveral || s.Function != "" && len(fn.Unit.WithLoops()) > 1 {
		name += "_" + strings.ReplaceAll(fn.Name, "::", "_")
	}
	h, err := newHarness(fn)
	if err != nil {
		return nil, err
	}
	random := seeded(s.Seed, name)
	recipes, most, span := kernel.StandardRecipes(random, s.GPU != nil), math.MaxInt, fullSpan
	if s.Brief {
		recipes, most, span = kernel.DrawnRecipes(random), briefVariants, briefSpan
	}
	text, copies := kernel.WriteCopies(fn, recipes, most)
	c = &candidate{fn: fn, variants: variantsOf(fn, copies)}
	c.driver = h.program(source.Path, text, c.variants)
	if name, c.stored, err = s.place(fn, source, name, text); err != nil {
		return nil, err
	}
	subject := kernel.Whole(fn, fn.Overridden(fn.Merge(unit.Given{Set: s.Set})))
	for _, drawn := range sizesOf(fn, s.Set, s.Sizes, span, s.yardstick, random) {
		sized := subject.At(unit.Given{Set: drawn}, s.Threads)
		if err := h.checkSettable(sized.Sizes()); err != nil {
			return nil, err
		}
		values, set := h.values(sized.Binding)
		row := dataset.Row{File: c.stored.file, Flags: c.stored.flags, Set: set, Family: source.Family, Group: s.group(name, set, c.stored)}
		if rows, wanted := s.missing(c, row, copies); len(wanted) > 0 {
			c.trials = append(c.trials, trial{values, rows, wanted})
		}
	}
	return c, nil
}

// place finds a kernel a name under which no other text is stored, or about to be.
func (s *sitting) place(fn *unit.Function, source Source, name string, text []byte) (string, bundle, error) {
	stored, err := newBundle(fn.Unit, source.Flags, name, text)
	digest := sha256.Sum256(fmt.Append(nil, stored.contents))
	if err != nil {
		return name, stored, err
	} else if !stored.clashes(s.dir) {
		if claim, _ := s.claims.LoadOrStore(name, digest); claim == digest {
			return name, stored, nil
		}
	}
	name = fmt.Sprintf("%s_%x", name, digest[:4])
	stored, err = newBundle(fn.Unit, source.Flags, name, text)
	return name, stored, err
}

// timeAll fails only if the dataset cannot be written, or the sitting is called off.
func (s *sitting) timeAll(ctx context.Context, jobs []job) error {
	for _, j := range jobs {
		if j.err == nil {
			s.Known += j.known
			j.err = s.time(ctx, j)
		}
		if _, stored := errors.AsType[storageError](j.err); stored || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), j.err)
		} else if j.err != nil {
			s.Skipped(j.err)
		}
	}
	return nil
}

func (s *sitting) time(ctx context.Context, j job) error {
	for i, t := range j.trials {
		if i > 0 && s.spent() {
			break
		}
		timings, err := s.run(ctx, j.program, t.values, s.Threads, j.variants, t.wanted)
		if errors.Is(err, errBusy) {
			s.Skipped(skipped(j.fn, atSizes(t.rows[0].Set), err))
		} else if err != nil {
			return skipped(j.fn, "", fmt.Errorf("%s, %w", strings.TrimSpace(atSizes(t.rows[0].Set)), err))
		} else if err := s.record(j.fn, j.stored, t.rows, t.wanted, timings); err != nil {
			return storageError{err}
		}
	}
	return nil
}

// group names the rows that can be ranked against each other, which those of other compiler flags cannot.
func (s *sitting) group(kernel string, set map[string]float64, stored bundle) string {
	words := append([]string{kernel + "/" + sizes.Format(set)}, stored.flags...)
	if s.otherCompilers {
		words = append(words, s.Compiler)
	}
	return strings.Join(words, " ")
}

// includeFlags lets a copy of a source, built elsewhere, find the same headers.
func includeFlags(source Source) []string {
	flags := []string{"-iquote", filepath.Dir(source.Path)}
	parsed, _ := files.PreprocessorFlags(source.Flags) // the source has been read with them
	for _, flag := range parsed {
		flags = append(flags, flag.String())
	}
	return flags
}

// missing completes a row for each variant, and lists those that can run here and that the dataset lacks.
func (s *sitting) missing(of *candidate, row dataset.Row, copies []kernel.Copy) (rows []dataset.Row, wanted []int) {
	row.Run, row.Machine, row.Compiler = s.Run, system.Machine(), s.Compiler
	// A row that was stored without its toolchain is still the same timing.
	plainFlags, variants := row.Flags, of.variants
	row.CC, row.Flags = s.Family, slices.Concat(row.Flags, s.Optimisations())
	for i, c := range copies {
		row.Function, row.Variant, row.Resident, row.Device, row.Threads = c.Name, c.Variant(), c.Resident(), s.CPU.Name(), 1
		if variants[i].offloads && s.GPU != nil {
			row.Device, row.Threads = s.GPU.Name(), 0
		} else if variants[i].threaded {
			row.Threads = s.Threads
		}
		rows = append(rows, row)
		plain := row
		plain.CC, plain.Flags = "", plainFlags
		if s.known[row.Key()] || s.known[plain.Key()] {
			of.known++
		} else if !variants[i].offloads || s.GPU != nil {
			wanted = append(wanted, i)
		}
	}
	return rows, wanted
}

func (s *sitting) record(fn *unit.Function, stored bundle, rows []dataset.Row, wanted []int, timings map[int]Timing) error {
	var timed []dataset.Row
	for _, i := range wanted {
		row, t := rows[i], timings[i]
		if t.Err != nil {
			s.Skipped(skipped(fn, " as "+row.Variant+atSizes(row.Set), t.Err))
			continue
		}
		row.Seconds, row.Fastest, row.Slowest, row.Repeats = t.Seconds, t.Fastest, t.Slowest, t.Repeats
		if row.Device == s.CPU.Name() {
			row.Pace = t.Pace
		}
		timed, s.known[row.Key()] = append(timed, row), true
	}
	if len(timed) == 0 {
		return nil
	}
	// The files go first, so that no row ever names one that is missing.
	for name, text := range stored.contents {
		path := filepath.Join(s.dir, name)
		if _, err := os.Stat(path); err == nil {
			continue
		} else if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), files.Write(path, text)); err != nil {
			return err
		}
	}
	added, err := dataset.Append(s.dir, timed)
	s.Added += added
	return err
}
