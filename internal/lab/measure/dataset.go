package measure

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/sizes"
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
	// otherCompilers is set if the dataset's first timings are from another compiler, or other flags.
	otherCompilers bool
}

// storageError is a failure to write the dataset, which ends the sitting.
type storageError struct{ error }

func (e storageError) Unwrap() error { return e.error }

// Dataset times the variants of some kernels and appends the rows to a directory, leaving out those that it has.
func (b *Bench) Dataset(ctx context.Context, dir string, sources []Source, options Options) (Summary, error) {
	s := &sitting{Bench: b, Options: options, dir: dir, known: map[string]bool{}, deadline: time.Now().Add(options.Budget)}
	s.Threads = cmp.Or(s.Threads, min(opaque.Open(s.CPU).Threads(), CPUs()))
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
	for i, source := range mine {
		if s.spent() {
			s.Unreached = len(mine) - i
			break
		}
		if err := s.source(ctx, source); err != nil {
			return s.Summary, err
		}
		s.Progress(i+1, len(mine))
	}
	return s.Summary, nil
}

func (s *sitting) spent() bool { return s.Budget > 0 && time.Now().After(s.deadline) }

func (s *sitting) open(ctx context.Context) error {
	yardstick, err := accelerators.Load("xeon-16")
	err = cmp.Or(err, s.buildDriver(ctx))
	if err != nil {
		return err
	}
	s.yardstick = opaque.Open(yardstick)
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

func (s *sitting) source(ctx context.Context, source Source) error {
	functions, err := kernelsOf(source, s.Function)
	if err != nil {
		s.Skipped(err)
		return nil
	}
	for _, fn := range functions {
		name := strings.TrimSuffix(filepath.Base(source.Path), filepath.Ext(source.Path))
		if len(functions) > 1 || s.Function != "" && len(fn.Unit.WithLoops()) > 1 {
			name += "_" + fn.Name
		}
		err := s.kernel(ctx, source, fn, name)
		if _, stored := errors.AsType[storageError](err); stored || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		} else if err != nil {
			s.skip(fn, "", err)
		}
	}
	return nil
}

func (s *sitting) skip(fn *unit.Function, detail string, cause error) {
	s.Skipped(fmt.Errorf("%s:%d: %s%s is skipped: %w", fn.Unit.Source.Name, fn.Def.Line(), fn.Name, detail, cause))
}

func (s *sitting) kernel(ctx context.Context, source Source, fn *unit.Function, name string) (err error) {
	defer unit.Guard(source.Path, &err)
	h, err := newHarness(fn)
	if err != nil {
		return err
	}
	random := seeded(s.Seed, name)
	text, copies := kernel.WriteCopies(fn, kernel.StandardRecipes(random, s.GPU != nil))
	stored, err := newBundle(fn.Unit, source.Flags, name, text)
	if err == nil && stored.clashes(s.dir) {
		digest := sha256.Sum256(fmt.Append(nil, stored.contents))
		name = fmt.Sprintf("%s_%x", name, digest[:4])
		stored, err = newBundle(fn.Unit, source.Flags, name, text)
	}
	if err != nil {
		return err
	}
	variants, built := variantsOf(fn, copies), false
	subject := kernel.Whole(fn, fn.Overridden(fn.Merge(unit.Given{Set: s.Set})))
	for _, drawn := range sizesOf(fn, s.Set, s.Sizes, s.yardstick, random) {
		sized := subject.At(unit.Given{Set: drawn}, s.Threads)
		if err := h.checkSettable(sized.Sizes()); err != nil {
			return err
		}
		values, set := h.values(sized.Binding)
		rows, wanted := s.missing(dataset.Row{File: stored.file, Flags: stored.flags, Set: set, Family: source.Family,
			Group: s.group(name, set, stored)}, copies, variants)
		if len(wanted) == 0 || built && s.spent() {
			continue
		}
		if !built {
			if err := s.link(ctx, h.program(source.Path, text, variants), includeFlags(source)); err != nil {
				return err
			}
			built = true
		}
		timings, err := s.run(ctx, values, s.Threads, variants, wanted)
		if errors.Is(err, errBusy) {
			s.skip(fn, " at "+sizes.Format(set), err)
		} else if err != nil {
			return fmt.Errorf("at %s, %w", cmp.Or(sizes.Format(set), "its own sizes"), err)
		} else if err := s.record(fn, stored, rows, wanted, timings); err != nil {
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
func (s *sitting) missing(row dataset.Row, copies []kernel.Copy, variants []variant) (rows []dataset.Row, wanted []int) {
	row.Run, row.Machine, row.Compiler = s.Run, Machine(), s.Compiler
	for i, c := range copies {
		row.Function, row.Variant, row.Resident, row.Device, row.Threads = c.Name, c.Variant(), c.Resident(), s.CPU.Name(), 1
		if variants[i].offloads && s.GPU != nil {
			row.Device, row.Threads = s.GPU.Name(), 0
		} else if variants[i].threaded {
			row.Threads = s.Threads
		}
		rows = append(rows, row)
		if s.known[row.Key()] {
			s.Known++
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
			s.skip(fn, fmt.Sprintf(" as %s at %s", row.Variant, sizes.Format(row.Set)), t.Err)
			continue
		}
		row.Seconds, row.Fastest, row.Slowest, row.Repeats = t.Seconds, t.Fastest, t.Slowest, t.Repeats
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
