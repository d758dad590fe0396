package dataset

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/sizes"
)

// Write replaces a directory's table with rows, atomically. It makes the directory if need be.
func Write(dir string, rows []Row) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return files.Describe(dir, err)
	}
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	if err := w.Write(columns); err != nil {
		return err
	}
	for _, row := range rows {
		if err := w.Write(row.record()); err != nil {
			return err
		}
	}
	w.Flush()
	if _, err := os.Stat(filepath.Join(dir, manifestName)); err != nil {
		if err := files.Write(filepath.Join(dir, manifestName), fmt.Appendf(nil, "version: %d\n", formatVersion)); err != nil {
			return err
		}
	}
	return files.Write(filepath.Join(dir, tableName), text.Bytes())
}

// isFormula looks past apostrophes, so that one which belongs to the text, as in a quoted flag, survives reading.
func isFormula(field string) bool {
	return strings.IndexAny(strings.TrimLeft(field, "'"), "=+-@\t\r") == 0
}

func (r Row) record() []string {
	count := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	seconds := func(x float64) string {
		if x == 0 {
			return ""
		}
		return strconv.FormatFloat(x, 'e', 4, 64)
	}
	flags := make([]string, len(r.Flags))
	for i, flag := range r.Flags {
		if flags[i] = flag; strings.ContainsAny(flag, " \t\"'\\()<>|&;`$#\n") {
			flags[i] = "'" + strings.ReplaceAll(flag, "'", `'\''`) + "'"
		}
	}
	resident, source := "0", "measured"
	if r.Resident {
		resident = "1"
	}
	if r.Analytic {
		source = "analytic"
	}
	record := []string{filepath.ToSlash(r.File), r.Function, sizes.Format(r.Set), strings.Join(flags, " "), r.Device, count(r.Threads), seconds(r.Seconds),
		r.Group, resident, r.Variant, r.Family, seconds(r.Fastest), seconds(r.Slowest), count(r.Repeats), r.Run, source, r.Machine, r.Compiler, r.CC,
		seconds(r.Pace), formatReports(r.Loops)}
	for i, field := range record {
		if isFormula(field) {
			record[i] = "'" + field
		}
	}
	return record
}
