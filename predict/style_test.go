package predict_test

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

// shifts rewrites the measured training kernels, and gives how far each one that changed moved, sorted.
func shifts(t *testing.T, predictor string, rewrite func(code string, row dataset.Row) (string, map[string]float64)) (moved []float64) {
	d, err := dataset.Read(testkit.Path("measured", "train"))
	require.NoError(t, err)
	p := load(t, predictor)
	for i, rows := range d.ByFile() {
		row := d.Rows[rows[7*i%len(rows)]]
		code := testkit.Read(t, d.Path(row))
		if rewritten, set := rewrite(code, row); rewritten != code {
			r := predict.Request{Source: text(code), Function: row.Function, Set: row.Set, Device: row.Device, Threads: row.Threads}
			before := score(t, p, r).Seconds
			r.Source, r.Set = text(rewritten), set
			moved = append(moved, math.Exp(math.Abs(math.Log(score(t, p, r).Seconds/before)))-1)
		}
	}
	require.Greater(t, len(moved), 20)
	slices.Sort(moved)
	return moved
}

func TestNamesLayoutAndCommentsChangeNothing(t *testing.T) {
	names := regexp.MustCompile(`\b(i|j|k|n|m|a|b|x|y|out|sum|acc)\b`)
	for _, predictor := range []string{"hybrid", "graph"} {
		moved := shifts(t, predictor, func(code string, row dataset.Row) (string, map[string]float64) {
			set := map[string]float64{}
			for name, value := range row.Set {
				set[names.ReplaceAllString(name, "zz_${1}_2")] = value
			}
			lines := strings.Split(names.ReplaceAllString(code, "zz_${1}_2"), "\n")
			for i, line := range lines {
				if !strings.ContainsAny(line, "#/\\") {
					lines[i] = strings.NewReplacer("{", "\n{ // opens\n", ";", " ;\t/* ends */\n\n", "(", " ( ").Replace(line)
				}
			}
			return strings.Join(lines, "\r\n"), set
		})
		assert.Zero(t, slices.Max(moved), predictor)
	}
}

var (
	declaredCounter = regexp.MustCompile(`for \(int (i|j|k) =`)
	functionStart   = regexp.MustCompile(`(?m)^(\w.*\) \{)$`)
	otherUse        = regexp.MustCompile(`(int|long|float|double|unsigned|size_t|,) \*?(i|j|k) ?[=,;)]`)
	exclusiveBound  = regexp.MustCompile(`; (\w+) < (\w+);`)
	realLiteral     = regexp.MustCompile(`\b\d+\.\d+f?\b`)
)

func countersOutside(code string) string {
	rewritten := declaredCounter.ReplaceAllString(code, "for ($1 =")
	if otherUse.MatchString(rewritten) {
		return code
	}
	// Inner counters must now be private.
	rewritten = regexp.MustCompile(`(?m)^(.*#pragma omp .*parallel for.*)$`).ReplaceAllString(rewritten, "$1 private(i, j, k)")
	return functionStart.ReplaceAllString(rewritten, "$1 int i, j, k;")
}

func macrosForConstants(code string) string {
	var macros strings.Builder
	code = realLiteral.ReplaceAllStringFunc(code, func(literal string) string {
		name := fmt.Sprint("CONSTANT_", macros.Len())
		fmt.Fprintf(&macros, "#define %s %s\n", name, literal)
		return name
	})
	return macros.String() + code
}

func TestRewritesThatKeepTheMeaningMoveLittle(t *testing.T) {
	for name, rewrite := range map[string]func(string) string{
		"counters outside": countersOutside,
		"inclusive bounds": func(code string) string { return exclusiveBound.ReplaceAllString(code, "; $1 <= $2 - 1;") },
		"macros":           macrosForConstants,
	} {
		moved := shifts(t, "", func(code string, row dataset.Row) (string, map[string]float64) { return rewrite(code), row.Set })
		t.Logf("%s: %d kernels, median %.1f%%, p90 %.1f%%", name, len(moved), 100*moved[len(moved)/2], 100*moved[len(moved)*9/10])
		assert.Less(t, moved[len(moved)/2], 0.02, name)
		assert.Less(t, moved[len(moved)*9/10], 0.1, name)
	}
}

func TestFlatIndexingScoresAsRowsDo(t *testing.T) {
	p, element := load(t, ""), regexp.MustCompile(`\[([^\]]+)\]\[([^\]]+)\]`)
	var moved []float64
	for _, body := range []string{
		"c[i][j] = a[i][j] + b[i][j];", "c[i][j] = a[j][i];", "c[j][i] = sqrt(a[j][i]) * b[0][j];",
		"c[i][j] = a[i-1][j] + a[i+1][j] + a[i][j-1] + a[i][j+1];", "for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];",
	} {
		const nest = "void f(int n, %s) {\nfor (int i = 1; i < n - 1; i++) for (int j = 1; j < n - 1; j++) %s\n}"
		rows := fmt.Sprintf(nest, "double a[n][n], double b[n][n], double c[n][n]", body)
		flat := fmt.Sprintf(nest, "double *a, double *b, double *c", element.ReplaceAllString(body, "[($1) * n + $2]"))
		for variant, device := range map[string]string{"": "zen3-2", "cpu": "xeon-16", "gpu_collapse": "h100-sxm"} {
			for _, n := range []float64{100, 1500} {
				r := predict.Request{Source: text(rows), Device: device, Variant: variant, Set: map[string]float64{"n": n}}
				before := score(t, p, r).Seconds
				r.Source = text(flat)
				moved = append(moved, math.Exp(math.Abs(math.Log(score(t, p, r).Seconds/before)))-1)
			}
		}
	}
	slices.Sort(moved)
	t.Logf("median %.1f%%, most %.1f%%", 100*moved[len(moved)/2], 100*slices.Max(moved))
	assert.Less(t, moved[len(moved)/2], 0.1)
}

// rewrittenKernel matches a function of the rewritten kernels, with the comment that maps its sizes.
var rewrittenKernel = regexp.MustCompile(`(?m)(?:^// ((?:\S+=\w+ ?)+)\n)?^(?:void|float|double) (\w+)\((.*)`)

func TestKernelsInCPlusPlusScoreAsTheirCFormsDo(t *testing.T) {
	d, err := dataset.Read(testkit.Path("measured", "train"))
	require.NoError(t, err)
	p, path := load(t, ""), testkit.Path("rewritten", "kernels.cpp")
	var moved []float64
	for _, kernel := range rewrittenKernel.FindAllStringSubmatch(testkit.Read(t, path), -1) {
		sizes, name, parameters := kernel[1], kernel[2], kernel[3]
		var ofRows []float64
		for _, row := range d.Rows {
			if row.Function != name+"_serial" {
				continue
			}
			set := maps.Clone(row.Set)
			maps.DeleteFunc(set, func(size string, _ float64) bool { return !strings.Contains(parameters, " "+size+",") })
			for pair := range strings.FieldsSeq(sizes) {
				size, inC, _ := strings.Cut(pair, "=")
				set[size] = row.Set[inC]
			}
			inC := score(t, p, predict.Request{Source: predict.Source{Path: d.Path(row)}, Function: row.Function, Set: row.Set, Device: row.Device})
			rewritten := score(t, p, predict.Request{Source: predict.Source{Path: path}, Function: name, Set: set, Device: row.Device})
			ofRows = append(ofRows, math.Exp(math.Abs(math.Log(rewritten.Seconds/inC.Seconds)))-1)
		}
		require.NotEmpty(t, ofRows, name)
		slices.Sort(ofRows)
		t.Logf("%s: %.1f%%", name, 100*ofRows[len(ofRows)/2])
		moved = append(moved, ofRows[len(ofRows)/2])
	}
	require.Len(t, moved, 20)
	slices.Sort(moved)
	t.Logf("median %.1f%%, most %.1f%%", 100*moved[len(moved)/2], 100*slices.Max(moved))
	assert.Less(t, moved[len(moved)/2], 0.1)
}
