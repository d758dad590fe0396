// Package dataset reads, checks, splits, writes and generates dataset
// directories: C files, measurements.csv, and optionally devices/*.yaml.
package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/toolchain"
)

// Row is one timing, or one label from an analytic model.
type Row struct {
	// File is relative to the dataset's directory.
	File     string
	Function string
	// Set holds the sizes. Rows with the same sizes share one map, which must not be changed.
	Set map[string]float64
	// CC is the compiler, gcc or clang. Without it, Flags says nothing of optimisation, and the row is taken to be of "clang -O3 -march=native".
	CC      string
	Flags   []string
	Device  string
	Threads int
	Seconds float64
	// Fastest and Slowest are the extremes of the repeats, or 0.
	Fastest, Slowest float64
	Repeats          int
	// Pace is the time that a fixed kernel took beside the row, or 0. It shows when the machine ran slower than usual.
	Pace float64
	// Loops is what the compiler reported of the function's loops, if it was asked.
	Loops []LoopReport
	// Group names the rows that compute the same thing, and can be ranked against each other.
	Group           string
	Resident        bool
	Variant, Family string
	// Run names the sitting in which the row was timed; Machine and Compiler describe it.
	Run, Machine, Compiler string
	// Analytic is set if Seconds is a model's label, and not a measurement.
	Analytic bool
	// Line is the row's line in the table that it was read from.
	Line int
}

// Problem is something wrong at a place in a dataset.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (p Problem) Error() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

// Dataset is a directory that has been read.
type Dataset struct {
	Dir string
	// Table is the path of measurements.csv or measurements.csv.gz.
	Table string
	Rows  []Row
	// Problems lists the rows that could not be read, and are not in Rows.
	Problems []Problem
	// IgnoredColumns names those of the table that mean nothing to loopcast.
	IgnoredColumns []string
}

const (
	tableName     = "measurements.csv"
	manifestName  = "dataset.yaml"
	formatVersion = 1
	maxTableBytes = 1 << 30
)

// Read reads a dataset directory. A bad row is a Problem, not an error.
func Read(dir string) (*Dataset, error) {
	d, text, _, err := readText(dir)
	if err == nil {
		_, err = d.parse(text)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// readText finds a directory's table and decodes it. plain is set if more text can simply follow what is stored.
func readText(dir string) (d *Dataset, text []byte, plain bool, err error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, nil, false, files.Describe(dir, err)
	} else if !info.IsDir() {
		return nil, nil, false, fmt.Errorf("%s: is not a directory: name the one that holds %s", dir, tableName)
	}
	if err := checkVersion(filepath.Join(dir, manifestName)); err != nil {
		return nil, nil, false, err
	}
	d = &Dataset{Dir: dir, Table: filepath.Join(dir, tableName)}
	stored, err := files.Read(d.Table, maxTableBytes)
	if errors.Is(err, fs.ErrNotExist) {
		d.Table += ".gz"
		stored, err = readPacked(d.Table)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s: has no %s or %s.gz: %w", dir, tableName, tableName, fs.ErrNotExist)
	}
	if err != nil {
		return nil, nil, false, err
	}
	text, err = files.ReadAll(d.Table, files.Text(bytes.NewReader(stored)), maxTableBytes)
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return d, text, bytes.HasSuffix(stored, text), err
}

// readPacked unpacks a table twice, so that one past the limit is refused before it takes any memory.
func readPacked(path string) ([]byte, error) {
	packed, err := files.Read(path, maxTableBytes)
	if err != nil {
		return nil, err
	}
	unpack := func(to io.Writer) (int64, error) {
		stream, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return 0, files.Describe(path, err)
		}
		size, err := io.Copy(to, io.LimitReader(stream, maxTableBytes+1))
		return size, files.Describe(path, err)
	}
	size, err := unpack(io.Discard)
	if size > maxTableBytes {
		return nil, fmt.Errorf("%s: the table is larger than %d MiB unpacked", path, maxTableBytes>>20)
	} else if err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = unpack(text)
	return text.Bytes(), err
}

// checkVersion reads the optional manifest. A directory without one is of version 1.
func checkVersion(path string) error {
	text, err := files.Read(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	pairs, err := files.YAMLMapping(path, text)
	if version := pairs.Value("version"); version != nil && version.Value != strconv.Itoa(formatVersion) {
		return Problem{path, version.Line, fmt.Sprintf("version %q is not one that this loopcast reads (%d)", version.Value, formatVersion)}
	}
	return err
}

// Path is the path of a row's C file.
func (d *Dataset) Path(row Row) string { return files.Resolve(d.Dir, row.File) }

// Flags is a row's compiler flags, with their paths resolved against the directory.
func (d *Dataset) Flags(row Row) []string {
	flags, _ := files.ResolveFlags(row.Flags, d.Dir, files.ReadSource) // Read has checked them
	if row.CC == "" {
		return slices.DeleteFunc(flags, toolchain.Counts)
	}
	return append(flags, toolchain.CompilerFlag+row.CC)
}

// Fold assigns a file to one of some folds, by its base name alone, so that a
// kernel falls in the same fold in every dataset and shard that holds it.
func Fold(file string, folds int) int {
	h := fnv.New64a()
	h.Write([]byte(filepath.Base(file)))
	return int(h.Sum64() * 0x9e3779b97f4a7c15 >> 33 % uint64(max(folds, 1)))
}

// Split divides the rows by file: those of one fold, and the rest.
func (d *Dataset) Split(fold, folds int) (held, rest *Dataset) {
	held = &Dataset{Dir: d.Dir, Table: d.Table, IgnoredColumns: d.IgnoredColumns}
	rest = &Dataset{Dir: d.Dir, Table: d.Table, IgnoredColumns: d.IgnoredColumns, Problems: d.Problems}
	for _, row := range d.Rows {
		if Fold(row.File, folds) == fold {
			held.Rows = append(held.Rows, row)
		} else {
			rest.Rows = append(rest.Rows, row)
		}
	}
	return held, rest
}
