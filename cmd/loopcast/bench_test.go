package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/testkit"
)

// benchBinary builds the command as users get it, since a test binary starts more slowly.
func benchBinary(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "loopcast")
	out, err := exec.Command("go", "build", "-o", path, ".").CombinedOutput()
	require.NoError(b, err, string(out))
	return path
}

// usage is what one run of a program took.
type usage struct{ seconds, megabytes float64 }

func timeRun(b *testing.B, in io.Reader, out io.Writer, args ...string) usage {
	cmd, stderr := exec.Command(args[0], args[1:]...), new(bytes.Buffer)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, stderr
	start := time.Now()
	require.NoError(b, cmd.Run(), "%s", stderr)
	return usage{time.Since(start).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func medianOf(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func validationSet(b *testing.B) *dataset.Dataset {
	d, err := dataset.Read(testkit.Path("measured", "validation"))
	require.NoError(b, err)
	return d
}

// serialKernels writes each validation file without its other variants.
func serialKernels(b *testing.B) string {
	d, files := validationSet(b), map[string]string{}
	for _, rows := range d.ByFile() {
		text := testkit.Read(b, d.Path(d.Rows[rows[0]]))
		stem := strings.TrimSuffix(d.Rows[rows[0]].Function, d.Rows[rows[0]].Variant)
		for _, fn := range slices.Backward(testkit.Unit(b, text).Functions) {
			if span := fn.Def.Span; strings.HasPrefix(fn.Name, stem) && !fn.Static && fn.Name != stem+"serial" {
				text = text[:span.Start] + text[span.End:]
			}
		}
		files[stem+"serial.c"] = text
	}
	return testkit.Write(b, b.TempDir(), files)
}

// BenchmarkAdviseAgainstGCC takes the C files under LOOPCAST_BENCH_DIR, with the flags in LOOPCAST_BENCH_FLAGS.
func BenchmarkAdviseAgainstGCC(b *testing.B) {
	loopcast, dir, flags := benchBinary(b), os.Getenv("LOOPCAST_BENCH_DIR"), strings.Fields(os.Getenv("LOOPCAST_BENCH_FLAGS"))
	if dir == "" {
		dir = serialKernels(b)
	}
	object := filepath.Join(b.TempDir(), "out.o")
	for b.Loop() {
		var ours, theirs, ratios []float64
		require.NoError(b, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) != ".c" {
				return err
			}
			var advise, compile []float64
			for range 5 {
				advise = append(advise, timeRun(b, nil, nil, append([]string{loopcast, "advise", path}, flags...)...).seconds)
				compile = append(compile, timeRun(b, nil, nil, append([]string{"gcc", "-O3", "-fopenmp", "-c", path, "-o", object}, flags...)...).seconds)
			}
			ours, theirs, ratios = append(ours, medianOf(advise)), append(theirs, medianOf(compile)), append(ratios, medianOf(advise)/medianOf(compile))
			return nil
		}))
		b.ReportMetric(float64(len(ratios)), "files")
		b.ReportMetric(1e3*medianOf(ours), "advise-ms")
		b.ReportMetric(1e3*medianOf(theirs), "gcc-ms")
		b.ReportMetric(medianOf(ratios), "median-ratio")
		b.ReportMetric(slices.Max(ratios), "worst-ratio")
	}
}

// requestLines asks for the validation rows over and over, each round with a flag that makes every file new.
func requestLines(b *testing.B, count int) io.Reader {
	d := validationSet(b)
	reader, writer := io.Pipe()
	go func() {
		var pending bytes.Buffer
		for i := range count {
			row, round := d.Rows[i%len(d.Rows)], i/len(d.Rows)
			request := map[string]any{"id": i, "file": d.Path(row), "function": row.Function, "set": row.Set, "device": row.Device}
			if row.Threads > 0 {
				request["threads"] = row.Threads
			}
			if round > 0 {
				request["flags"] = []string{"-DROUND=" + strconv.Itoa(round)}
			}
			if _ = json.NewEncoder(&pending).Encode(request); pending.Len() > 1<<16 || i == count-1 {
				_, _ = pending.WriteTo(writer) // a command that stops reading fails the benchmark itself
			}
		}
		writer.Close()
	}()
	return reader
}

func BenchmarkScore(b *testing.B) {
	loopcast, rows := benchBinary(b), len(validationSet(b).Rows)
	for b.Loop() {
		var answers bytes.Buffer
		b.ReportMetric(float64(rows)/timeRun(b, requestLines(b, rows), &answers, loopcast, "score").seconds, "rows/s")
		require.Equal(b, rows, bytes.Count(answers.Bytes(), []byte(`"seconds"`)))
	}
}

func reportGrowth(b *testing.B, small, large usage) {
	b.ReportMetric(small.megabytes, "small-MB")
	b.ReportMetric(large.megabytes, "large-MB")
	b.ReportMetric(large.seconds, "large-s")
	b.ReportMetric(large.seconds/small.seconds, "x-time")
}

// BenchmarkTenTimes compares each job with one ten times its size.
func BenchmarkTenTimes(b *testing.B) {
	loopcast := benchBinary(b)
	for _, job := range []struct {
		name string
		run  func(b *testing.B, scale int) usage
	}{
		{"score_lines", func(b *testing.B, scale int) usage {
			return timeRun(b, requestLines(b, 100_000*scale), nil, loopcast, "score")
		}},
		{"files", func(b *testing.B, scale int) usage {
			files := map[string]string{}
			for i := range 100 * scale {
				files[fmt.Sprintf("k%d.c", i)] = testkit.Read(b, testkit.Path("examples", "heat.c"))
			}
			return timeRun(b, nil, nil, loopcast, "advise", testkit.Write(b, b.TempDir(), files))
		}},
		{"linked_files", func(b *testing.B, scale int) usage {
			files, declared, calls := map[string]string{}, "", ""
			for i := range 50 * scale {
				head := fmt.Sprintf("void step%d(int n, double *a, const double *b)", i)
				files[fmt.Sprintf("k%d.c", i)] = fmt.Sprintf("%s {\n  for (int i = 1; i < n; i++) a[i] += %d * b[i - 1];\n}\n", head, i)
				declared, calls = declared+head+";\n", calls+fmt.Sprintf("    step%d(1000000, a, b);\n", i)
			}
			files["main.c"] = declared + "double a[1000000], b[1000000];\nint main(void) {\n  for (int t = 0; t < 100; t++) {\n" + calls + "  }\n}\n"
			return timeRun(b, nil, nil, loopcast, "advise", testkit.Write(b, b.TempDir(), files))
		}},
		{"functions", func(b *testing.B, scale int) usage {
			var text strings.Builder
			for i := range 200 * scale {
				fmt.Fprintf(&text, "void f%d(int n, double *a, double *b) {\n  for (int i = 0; i < n; i++)\n    for (int j = 0; j < n; j++) a[i] += %d * b[i*n + j];\n}\n", i, i)
			}
			return timeRun(b, strings.NewReader(text.String()), nil, loopcast, "advise", "-")
		}},
		{"loops_in_one_function", func(b *testing.B, scale int) usage {
			text := "void f(int n, double *a, double *b) {\n" + strings.Repeat("  for (int i = 0; i < n; i++) a[i] += b[i];\n", 100*scale) + "}\n"
			return timeRun(b, strings.NewReader(text), nil, loopcast, "advise", "-")
		}},
		{"statements", func(b *testing.B, scale int) usage {
			body := strings.Repeat("    t = t * a[i] + 1;\n", 200*scale)
			text := "void f(int n, double *a) {\n  for (int i = 0; i < n; i++) {\n    double t = 1;\n" + body + "    a[i] = t;\n  }\n}\n"
			return timeRun(b, strings.NewReader(text), nil, loopcast, "advise", "-")
		}},
		{"arrays", func(b *testing.B, scale int) usage {
			var parameters, body string
			for i := range 30 * scale {
				parameters += fmt.Sprintf(", double *a%d", i)
				body += fmt.Sprintf("    a%d[i] = 2 * a%d[i];\n", i, (i+1)%(30*scale))
			}
			text := "void f(int n" + parameters + ") {\n  for (int i = 0; i < n; i++) {\n" + body + "  }\n}\n"
			return timeRun(b, strings.NewReader(text), nil, loopcast, "advise", "-")
		}},
		{"changed_loops", func(b *testing.B, scale int) usage {
			state := func(operator string) map[string]string {
				var text strings.Builder
				for i := range 100 * scale {
					fmt.Fprintf(&text, "void f%d(int n, double *a) { for (int i = 0; i < n; i++) a[i] %s= %d; }\n", i, operator, i)
				}
				return map[string]string{"k.c": text.String()}
			}
			repository := gittest.New(b, state("+"))
			repository.Write(state("*"))
			b.Chdir(repository.Dir)
			return timeRun(b, nil, nil, loopcast, "review", "--base", "HEAD")
		}},
		// This comes last, since a child's peak memory starts from its parent's.
		{"training_rows", func(b *testing.B, scale int) usage {
			dir := filepath.Join(b.TempDir(), "rows")
			timeRun(b, nil, nil, loopcast, "dataset", "generate", "-o", dir, "--kernels", strconv.Itoa(432*scale), "--sizes", "8", "--devices-per-variant", "1")
			used := timeRun(b, nil, nil, loopcast, "train", dir, "--epochs", "1", "-o", filepath.Join(b.TempDir(), "model"))
			d, err := dataset.Read(dir)
			require.NoError(b, err)
			b.ReportMetric(float64(len(d.Rows)), "rows")
			return used
		}},
	} {
		b.Run(job.name, func(b *testing.B) {
			for b.Loop() {
				reportGrowth(b, job.run(b, 1), job.run(b, 10))
			}
		})
	}
}
