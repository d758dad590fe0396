package dataset

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/sizes"
)

// Key is the same for two rows that time the same thing, in whichever runs.
func (r Row) Key() string {
	return fmt.Sprintf("%s\x00%s\x00%s\x00%q\x00%s\x00%d\x00%t", filepath.ToSlash(filepath.Clean(r.File)), r.Function, sizes.Format(r.Set), r.Flags, r.Device, r.Threads, r.Analytic)
}

// Append adds to a directory's table, atomically, the rows whose Key it lacks, and counts them.
// The table keeps its own layout and columns. Several processes may append at once.
func Append(dir string, rows []Row) (added int, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return 0, files.Describe(dir, err)
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return 0, files.Describe(lock.Path(), err)
	}
	defer func() { err = cmp.Or(err, lock.Close()) }()
	d, text, err := readText(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err := Write(dir, nil); err != nil {
			return 0, err
		}
		d, text, err = readText(dir)
	}
	if err != nil {
		return 0, err
	}
	t, err := d.parse(text)
	if err != nil {
		return 0, err
	} else if t.cutShort {
		return 0, fmt.Errorf("%w: mend or remove it before adding more", d.Problems[len(d.Problems)-1])
	}
	known, wanted := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		wanted[filepath.Clean(row.File)] = true
	}
	for _, row := range d.Rows {
		if wanted[row.File] {
			known[row.Key()] = true
		}
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) (had bool) {
		had, known[row.Key()] = known[row.Key()], true
		return had
	})
	if len(rows) == 0 {
		return 0, nil
	}
	if text = t.extended(text, rows); filepath.Ext(d.Table) == ".gz" {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		if _, err := w.Write(text); cmp.Or(err, w.Close()) != nil {
			return 0, files.Describe(d.Table, err)
		}
		text = packed.Bytes()
	}
	if err := files.Write(d.Table, text); err != nil {
		return 0, err
	}
	return len(rows), nil
}

// extended is the table's text with more rows, and with any columns that its header lacks.
func (t *table) extended(text []byte, rows []Row) []byte {
	headerEnd, header := len(bytes.TrimRight(text[:t.headerEnd], "\r\n")), t.header
	out := bytes.NewBuffer(slices.Clone(text[:headerEnd]))
	for _, name := range columns {
		if !slices.Contains(header, name) {
			header = append(header, name)
			out.WriteString(string(t.reader.Comma) + name)
		}
	}
	if out.Write(text[headerEnd:]); !bytes.HasSuffix(text, []byte("\n")) {
		out.WriteString("\n")
	}
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = t.reader.Comma, bytes.HasPrefix(text[headerEnd:], []byte("\r\n"))
	for _, row := range rows {
		record := make([]string, len(header))
		for i, field := range row.record() {
			if t.decimalComma && strings.HasSuffix(columns[i], "seconds") {
				field = strings.Replace(field, ".", ",", 1)
			}
			record[slices.Index(header, columns[i])] = field
		}
		_ = w.Write(record) // to memory
	}
	w.Flush()
	return out.Bytes()
}
