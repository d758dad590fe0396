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
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/sizes"
)

// Key is the same for two rows that time the same thing with the same compiler and flags, in whichever runs.
func (r Row) Key() string {
	return fmt.Sprintf("%s\x00%s\x00%s\x00%q\x00%s\x00%d\x00%t\x00%s\x00%s",
		filepath.ToSlash(filepath.Clean(r.File)), r.Function, sizes.Format(r.Set), r.Flags, r.Device, r.Threads, r.Analytic, r.Compiler, r.CC)
}

// ledger is what it takes to add to a table without reading it again.
type ledger struct {
	path string
	// stamp is the file as it was when all this was so.
	stamp fs.FileInfo
	keys  map[string]bool

	header             []string
	separator          rune
	crlf, decimalComma bool
	// rewritten is the table's new text, if its columns, last line end or encoding must change before rows can follow.
	rewritten []byte
}

// lastLedger is that of the latest Append. A caller takes it out while using it.
var lastLedger atomic.Pointer[ledger]

// Append adds to a directory's table the rows whose Key it lacks, all of them or none, and counts them.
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
	l := lastLedger.Swap(nil)
	if l == nil || !l.describes(dir) {
		if l, err = openLedger(dir); err != nil {
			return 0, err
		}
	}
	var fresh []Row
	for _, row := range rows {
		if key := row.Key(); !l.keys[key] {
			l.keys[key], fresh = true, append(fresh, row)
		}
	}
	if len(fresh) > 0 {
		if err := l.add(fresh); err != nil {
			return 0, err
		}
	}
	l.stamp, _ = os.Stat(l.path) // without one, the table is read again
	lastLedger.Store(l)
	return len(fresh), nil
}

func (l *ledger) describes(dir string) bool {
	now, err := os.Stat(filepath.Join(dir, tableName))
	if err != nil {
		now, err = os.Stat(filepath.Join(dir, tableName+".gz"))
	}
	unchanged := err == nil && l.stamp != nil && os.SameFile(now, l.stamp) && now.Size() == l.stamp.Size() && now.ModTime().Equal(l.stamp.ModTime())
	return unchanged && filepath.Dir(l.path) == files.Absolute(dir)
}

func openLedger(dir string) (*ledger, error) {
	d, text, plain, err := readText(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err := Write(dir, nil); err != nil {
			return nil, err
		}
		d, text, plain, err = readText(dir)
	}
	if err != nil {
		return nil, err
	}
	t, err := d.parse(text)
	if err != nil {
		return nil, err
	} else if t.cutShort {
		return nil, fmt.Errorf("%w: mend or remove it before adding more", d.Problems[len(d.Problems)-1])
	}
	l := &ledger{path: files.Absolute(d.Table), keys: map[string]bool{}, header: t.header, separator: t.reader.Comma, decimalComma: t.decimalComma}
	for _, row := range d.Rows {
		l.keys[row.Key()] = true
	}
	headerEnd := len(bytes.TrimRight(text[:t.headerEnd], "\r\n"))
	l.crlf = bytes.HasPrefix(text[headerEnd:], []byte("\r\n"))
	var more []byte
	for _, name := range columns {
		if !slices.Contains(l.header, name) {
			l.header, more = append(l.header, name), fmt.Appendf(more, "%c%s", l.separator, name)
		}
	}
	if ended := bytes.HasSuffix(text, []byte("\n")); more != nil || !ended || !plain {
		l.rewritten = slices.Concat(text[:headerEnd], more, text[headerEnd:])
		if !ended {
			l.rewritten = append(l.rewritten, '\n')
		}
	}
	return l, nil
}

func (l *ledger) add(rows []Row) error {
	text := bytes.NewBuffer(l.rewritten)
	w := csv.NewWriter(text)
	w.Comma, w.UseCRLF = l.separator, l.crlf
	for _, row := range rows {
		record := make([]string, len(l.header))
		for i, field := range row.record() {
			if l.decimalComma && strings.HasSuffix(columns[i], "seconds") {
				field = strings.Replace(field, ".", ",", 1)
			}
			record[slices.Index(l.header, columns[i])] = field
		}
		_ = w.Write(record) // to memory
	}
	w.Flush()
	if filepath.Ext(l.path) == ".gz" {
		// A gzip file may be several members, one after another.
		packed := new(bytes.Buffer)
		packer := gzip.NewWriter(packed)
		if _, err := text.WriteTo(packer); cmp.Or(err, packer.Close()) != nil {
			return files.Describe(l.path, err)
		}
		text = packed
	}
	if l.rewritten == nil {
		return files.Append(l.path, text.Bytes())
	}
	l.rewritten = nil
	return files.Write(l.path, text.Bytes())
}
