package dataset

import (
	"bytes"
	"compress/gzip"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/loopcast/loopcast/internal/testkit"
)

const clean = `file,device,set,threads,seconds,resident
k/a.c,xeon-16,n=512 m=64,16,0.00125,0
k/b.c,h100-sxm,n=9,,1.234,1
`

var cleanRows = []Row{
	{File: "k/a.c", Device: "xeon-16", Set: map[string]float64{"n": 512, "m": 64}, Threads: 16, Seconds: 0.00125},
	{File: "k/b.c", Device: "h100-sxm", Set: map[string]float64{"n": 9}, Seconds: 1.234, Resident: true},
}

// resavings is the clean table as spreadsheets and editors save it.
func resavings(t testing.TB) map[string]string {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t", "\n", "\r\n"))
	require.NoError(t, err)
	return map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "UTF-16 with tabs": utf16,
		"no final newline": strings.TrimSpace(clean), "semicolons": replace(",", ";"), "decimal commas": replace(",", ";", "0.", "0,", "1.", "1,"),
		"spaces": replace(",", " , "), "header case": replace("file", "File", "seconds", "SECONDS "), "backslashes": replace("/", `\`),
		"title": "Timings, March\n\n" + clean, "sep line": "sep=;\n" + replace(",", ";"), "empty rows": replace("\n", "\n,,,,,\n \n\n"),
		"trailing separator": replace("\n", ",\n"), "words and points": replace(",0\n", ",FALSE\n", ",1\n", ",TRUE\n", ",16,", ",16.0,", "0.00125", "1.25E-03"),
		"joined files": replace("k/b.c", "file,device,set,threads,seconds,resident\nk/b.c"),
		"other order and columns": "resident,Notes,seconds,threads,set,device,file\n" +
			"0,\"two\nlines\",0.00125,16,\"n=512, m=64\",xeon-16,k/a.c\n1,caf\xe9,1.234,,n = 9,h100-sxm,./k/b.c\n",
	}
}

func withTable(t testing.TB, text string) string {
	return testkit.Write(t, t.TempDir(), map[string]string{tableName: text})
}

// goodRows reads a directory that must have no problem, and forgets the rows' lines.
func goodRows(t *testing.T, dir string) []Row {
	t.Helper()
	d, err := Read(dir)
	require.NoError(t, err)
	require.Empty(t, d.Problems)
	for i := range d.Rows {
		d.Rows[i].Line = 0
	}
	return d.Rows
}

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

func TestResavedTablesGiveTheSameRows(t *testing.T) {
	for name, text := range resavings(t) {
		t.Run(name, func(t *testing.T) { assert.Equal(t, cleanRows, goodRows(t, withTable(t, text))) })
	}
}

func TestBadRowsAreNamedAndTheRestAreRead(t *testing.T) {
	for row, message := range map[string]string{
		"a.c,l4,fast":            `seconds: "fast" is not a positive number`,
		"a.c,l4,NaN":             `seconds: "NaN" is not a positive number`,
		"a.c,l4,-1":              `seconds: "-1" is not a positive number`,
		`a.c,l4,"1,234"`:         `seconds: "1,234" is ambiguous`,
		"a.c,l4,":                "seconds is empty",
		"Total,,3":               "device is empty",
		"a.c,l4,1,2.5":           `threads: "2.5" is not a whole number`,
		`a.c,l4,1,,"n=1,024"`:    `set: "024" is not NAME=NUMBER`,
		"a.c,l4,1,,,-D":          "flags: the flag -D needs a value",
		"a.c,l4,1,,,,guessed":    `source: "guessed" is neither measured nor analytic`,
		"a.c,l4,1,5,,,,measured": "the row has 8 fields, but the header has 7",
		`a"c,l4,1`:               `bare "`,
	} {
		d, err := Read(withTable(t, "file,device,seconds,threads,set,flags,source\n"+row+"\nb.c,l4,1\n"))
		require.NoError(t, err)
		require.Len(t, d.Problems, 1, row)
		assert.ErrorContains(t, d.Problems[0], "measurements.csv:2: "+message)
		assert.Equal(t, []Row{{File: "b.c", Device: "l4", Seconds: 1, Line: 3}}, d.Rows)
	}
}

func TestPaceAndReportsAreKept(t *testing.T) {
	dir, rows := t.TempDir(), []Row{{File: "a.c", Device: "l4", Seconds: 1, Pace: 1.1e-5, Loops: []LoopReport{{3, true, 40}, {9, false, 0}}}}
	require.NoError(t, Write(dir, rows))
	assert.Equal(t, rows, goodRows(t, dir))
	for _, report := range []string{"3:vector", "3:wide:4", "0:scalar:4", "3:vector:4:5", "3:vector:-4"} {
		d, err := Read(withTable(t, "file,device,seconds,loop_reports\na.c,l4,1,"+report+"\n"))
		require.NoError(t, err)
		require.Len(t, d.Problems, 1, report)
		assert.ErrorContains(t, d.Problems[0], `:2: loop_reports: "`+report+`" is not a line`)
	}
}

func TestAPointAmongDecimalCommasIsNotGuessed(t *testing.T) {
	d, err := Read(withTable(t, "file;device;seconds\na.c;l4;0,5\nb.c;l4;1.234\n"))
	require.NoError(t, err)
	require.Len(t, d.Problems, 1)
	assert.ErrorContains(t, d.Problems[0], `:3: seconds: "1.234" is ambiguous`)
}

func TestFlagsAreSplitAndNeverCutShort(t *testing.T) {
	rows := goodRows(t, withTable(t, "file,device,seconds,flags\na.c,l4,1,-DN=1<<4 -DM=(2|8) -I 'my dir'\n"))
	assert.Equal(t, []string{"-DN=1<<4", "-DM=(2|8)", "-I", "my dir"}, rows[0].Flags)
}

func TestUnreadableDirectoriesAreErrors(t *testing.T) {
	for cause, tree := range map[string]map[string]string{
		"has no measurements.csv":             {},
		":1: the header lacks the column dev": {tableName: "file,seconds\na.c,1\n"},
		"names the column seconds twice":      {tableName: "file,device,seconds,Seconds\n"},
		"csv.gz: unexpected EOF":              {tableName + ".gz": gzipped(t, clean)[:40]},
	} {
		_, err := Read(testkit.Write(t, t.TempDir(), tree))
		assert.ErrorContains(t, err, cause)
	}
}

func FuzzTable(f *testing.F) {
	for _, text := range resavings(f) {
		f.Add([]byte(text))
	}
	f.Add([]byte("file,device,seconds,flags\na.c,l4,1,'-DN=2\n\"open"))
	f.Fuzz(func(t *testing.T, text []byte) {
		d := &Dataset{Table: tableName}
		_, err := d.parse(text)
		if err != nil {
			require.ErrorAs(t, err, &Problem{})
			return
		}
		for _, row := range d.Rows {
			require.True(t, row.File != "" && row.Device != "" && row.Seconds > 0 && !math.IsInf(row.Seconds, 0) && row.Threads >= 0 && row.Line > 1, "%+v", row)
		}
		if len(d.Problems) > 0 {
			return
		}
		// Whatever the layout, a row can be added without harm to the others.
		dir, added := withTable(t, string(text)), cleanRows[0]
		added.Function = "a function that no row has"
		if _, stored, _, _ := readText(dir); !bytes.Equal(stored, text) {
			return // reading decodes it to another text
		}
		_, err = Append(dir, []Row{added})
		require.NoError(t, err)
		longer, err := Read(dir)
		require.NoError(t, err)
		require.Len(t, longer.Rows, len(d.Rows)+1)
		for i, row := range append(d.Rows, added) {
			require.Equal(t, row.Key(), longer.Rows[i].Key())
			require.Equal(t, row.Seconds, longer.Rows[i].Seconds)
		}
	})
}
