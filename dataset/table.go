package dataset

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/shlex"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/sizes"
)

// columns lists those that loopcast knows, in the order in which it writes them.
var columns = []string{"file", "function", "set", "flags", "device", "threads", "seconds", "group", "resident", "variant", "family",
	"min_seconds", "max_seconds", "repeats", "run", "source", "machine", "compiler", "cc", "pace_seconds", "loop_reports"}

var required = []string{"file", "device", "seconds"}

// maxTitleRows is how far down the header may be.
const maxTitleRows = 20

// table reads rows under a header.
type table struct {
	*Dataset
	reader *csv.Reader
	header []string
	// texts and sets share what many rows repeat.
	texts map[string]string
	sets  map[string]map[string]float64
	// decimalComma is set once a number has shown that commas are decimal marks.
	decimalComma bool
	headerEnd    int
	// cutShort is set if the last row is unfinished.
	cutShort bool
}

// otherSpellings maps the evident ones to the columns' own names.
var otherSpellings = map[string]string{
	"sizes": "set", "sets": "set", "size": "set", "params": "set", "parameters": "set",
	"functions": "function", "func": "function", "thread": "threads", "nthreads": "threads", "num_threads": "threads", "flag": "flags",
}

// columnNames reads a header. Another spelling counts only if the column's own is absent.
func columnNames(record []string) []string {
	names := make([]string, len(record))
	for i, field := range record {
		names[i] = strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(field)))
	}
	for i, name := range names {
		if own := otherSpellings[name]; own != "" && !slices.Contains(names, own) {
			names[i] = own
		}
	}
	return names
}

func (d *Dataset) parse(text []byte) (*table, error) {
	t := &table{Dataset: d, texts: map[string]string{}, sets: map[string]map[string]float64{}}
	if err := t.findHeader(text); err != nil {
		return nil, err
	}
	t.headerEnd = int(t.reader.InputOffset())
	d.IgnoredColumns = slices.DeleteFunc(slices.Clone(t.header), func(name string) bool { return name == "" || slices.Contains(columns, name) })
	t.decimalComma = t.reader.Comma != ',' && decimalCommas().Match(text)
	for {
		record, err := t.reader.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		} else if failed, ok := errors.AsType[*csv.ParseError](err); ok {
			d.Problems = append(d.Problems, Problem{d.Table, failed.StartLine, failed.Err.Error()})
			// An open quote swallows the rest of the file, and would swallow new rows too.
			t.cutShort = int(t.reader.InputOffset()) == len(text) && errors.Is(err, csv.ErrQuote)
			continue
		}
		line, _ := t.reader.FieldPos(0)
		cutShort := int(t.reader.InputOffset()) == len(text) && !bytes.HasSuffix(text, []byte("\n"))
		if row, err := t.row(record, cutShort); err != nil {
			d.Problems, t.cutShort = append(d.Problems, Problem{d.Table, line, err.Error()}), cutShort
		} else if row.File != "" {
			row.Line = line
			d.Rows = append(d.Rows, row)
		}
	}
}

// findHeader looks, with each separator that spreadsheets use, for the row that names the required columns.
func (t *table) findHeader(text []byte) error {
	nearest, missing := 1, required
	for _, separator := range ",;\t|" {
		t.reader = csv.NewReader(bytes.NewReader(text))
		t.reader.Comma, t.reader.FieldsPerRecord, t.reader.ReuseRecord, t.reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
		for range maxTitleRows {
			record, err := t.reader.Read()
			if err != nil {
				continue
			}
			t.header = columnNames(record)
			lacking := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return slices.Contains(t.header, name) })
			if len(lacking) < len(missing) {
				nearest, _ = t.reader.FieldPos(0)
				missing = lacking
			}
			if len(lacking) > 0 {
				continue
			}
			for i, name := range t.header {
				if slices.Contains(columns, name) && slices.Contains(t.header[:i], name) {
					return Problem{t.Table, nearest, "the header names the column " + name + " twice"}
				}
			}
			return nil
		}
	}
	return Problem{t.Table, nearest, "the header lacks the column " + strings.Join(missing, " and the column ")}
}

// row reads one record. An empty one, or the header again, gives a Row without a File.
func (t *table) row(record []string, last bool) (row Row, err error) {
	filled := func(field string) bool { return strings.TrimSpace(field) != "" }
	switch {
	case !slices.ContainsFunc(record, filled), t.isHeader(record):
		return row, nil
	case len(record) > len(t.header) && slices.ContainsFunc(record[len(t.header):], filled), len(record) < len(t.header) && last:
		return row, fmt.Errorf("the row has %d fields, but the header has %d", len(record), len(t.header))
	}
	if err := t.checkSpill(record); err != nil {
		return row, err
	}
	for i, field := range record[:min(len(record), len(t.header))] {
		// A spreadsheet hides a leading apostrophe, which Write adds so that text is not taken for a formula.
		if field = strings.TrimSpace(field); len(field) > 1 && field[0] == '\'' && isFormula(field[1:]) {
			field = field[1:]
		}
		if field != "" {
			if err := t.set(&row, t.header[i], field); err != nil {
				return row, fmt.Errorf("%s: %w", t.header[i], err)
			}
		}
	}
	for i, present := range [...]bool{row.File != "", row.Device != "", row.Seconds > 0} {
		if !present {
			return row, fmt.Errorf("%s is empty", required[i])
		}
	}
	return row, nil
}

var (
	endsInShortNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|=)\d{1,3}$`) })
	restOfNumber      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+(\.\d+)?([eE][-+]?\d+)?($| )`) })
)

// checkSpill finds a number whose comma has been taken for the end of its field.
func (t *table) checkSpill(record []string) error {
	for i, column := range t.header[:min(len(t.header), len(record)-1)] {
		first, second := record[i], record[i+1]
		if t.reader.Comma != ',' || column != "set" && !strings.HasSuffix(column, "seconds") ||
			!endsInShortNumber().MatchString(first) || !restOfNumber().MatchString(second) {
			continue
		}
		// In a row of the right length, the next column may really hold a number, if it is of a kind that does.
		next := append(t.header, "")[i+1]
		holdsNumbers := strings.HasSuffix(next, "seconds") || slices.Contains([]string{"threads", "repeats", "resident"}, next)
		if len(record) > len(t.header) || !holdsNumbers && (len(record) < len(t.header) || len(second) == len("000")) {
			return fmt.Errorf("%s: %s,%s is one number that spills into the next column, or looks like one: write it without a comma", column, first, second)
		}
	}
	return nil
}

// isHeader recognises the header again, where tables were joined. The first may have gained columns since.
func (t *table) isHeader(record []string) bool {
	return !slices.ContainsFunc(required, func(name string) bool {
		at := slices.Index(t.header, name)
		return at >= len(record) || !strings.EqualFold(strings.TrimSpace(record[at]), name)
	})
}

func (t *table) set(row *Row, column, field string) (err error) {
	switch column {
	case "file":
		row.File = t.share(filepath.Clean(strings.ReplaceAll(field, `\`, "/")))
	case "function", "device", "group", "variant", "family", "run", "machine", "compiler", "cc":
		*row.text(column) = t.share(field)
	case "set":
		if t.sets[field] == nil {
			t.sets[t.share(field)], err = sizes.Parse(field)
		}
		if row.Set = t.sets[field]; err != nil {
			delete(t.sets, field)
		}
	case "flags":
		if row.Flags, err = shlex.Split(field); err == nil {
			_, err = files.ResolveFlags(row.Flags, t.Dir, files.ReadSource)
		}
	case "threads":
		row.Threads, err = t.count(field)
	case "repeats":
		row.Repeats, err = t.count(field)
	case "seconds":
		row.Seconds, err = t.number(field)
	case "min_seconds":
		row.Fastest, err = t.number(field)
	case "max_seconds":
		row.Slowest, err = t.number(field)
	case "pace_seconds":
		row.Pace, err = t.number(field)
	case "loop_reports":
		row.Loops, err = parseReports(field)
	case "resident":
		word := strings.ToLower(field)
		if row.Resident = slices.Contains([]string{"1", "1.0", "true", "yes"}, word); !row.Resident && !slices.Contains([]string{"0", "0.0", "false", "no"}, word) {
			err = fmt.Errorf("%q is neither 0 nor 1", field)
		}
	case "source":
		if row.Analytic = strings.EqualFold(field, "analytic"); !row.Analytic && !strings.EqualFold(field, "measured") {
			err = fmt.Errorf("%q is neither measured nor analytic", field)
		}
	}
	return err
}

func (r *Row) text(column string) *string {
	switch column {
	case "function":
		return &r.Function
	case "device":
		return &r.Device
	case "group":
		return &r.Group
	case "variant":
		return &r.Variant
	case "family":
		return &r.Family
	case "run":
		return &r.Run
	case "cc":
		return &r.CC
	case "machine":
		return &r.Machine
	}
	return &r.Compiler
}

func (t *table) share(text string) string {
	if _, found := t.texts[text]; !found {
		text = strings.Clone(text)
		t.texts[text] = text
	}
	return t.texts[text]
}

var (
	decimalCommas = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[;\t|] *"?(0,\d|\d,\d+[eE])`) })
	thousands     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`) })
)

// number reads a positive real, with either decimal mark, unless the mark could as well separate thousands.
func (t *table) number(field string) (float64, error) {
	foreign := ","
	if t.decimalComma {
		foreign = "."
	}
	if strings.Contains(field, foreign) && thousands().MatchString(field) {
		return 0, fmt.Errorf("%q is ambiguous: write it without a thousands separator, and with the file's decimal mark", field)
	}
	x, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	if err != nil || !(x > 0) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%q is not a positive number", field)
	}
	return x, nil
}

func (t *table) count(field string) (int, error) {
	if field == "0" {
		return 0, nil
	}
	x, err := t.number(field)
	if err == nil && (x != math.Floor(x) || x > 1<<24) {
		err = fmt.Errorf("%q is not a whole number", field)
	}
	return int(x), err
}
