package predict_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/graph"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

var record = flag.Bool("record", false, "rewrite testdata/recorded.txt, as a new feature version or model needs")

// recording is what the models see of one kernel file, and what they answer.
type recording struct {
	file string
	// inputs digests the graphs and features of every function.
	inputs string
	// logSeconds sums the logarithms of the predictions: the shipped model's, then the version-1 model's.
	logSeconds [2]float64
}

type recorder struct {
	predictors [2]*predict.Predictor
	encoder    *kernel.Encoder
	machines   map[string]*cost.Machine
}

func newRecorder(t *testing.T) *recorder {
	r := &recorder{machines: map[string]*cost.Machine{}}
	var err error
	for i, model := range []string{"", testkit.Path("formats", "v1", "tiny.model")} {
		r.predictors[i], err = predict.Load(predict.Options{Model: model})
		require.NoError(t, err)
	}
	r.encoder, err = kernel.NewEncoder(kernel.NewSchema(kernel.Full))
	require.NoError(t, err)
	for _, name := range predict.DefaultDevices() {
		device, err := accelerators.Load(name)
		require.NoError(t, err)
		r.machines[name] = opaque.Open(device)
	}
	return r
}

// devicesFor picks where a variant is recorded. Ports are priced from serial code.
func devicesFor(row dataset.Row) []string {
	switch {
	case strings.HasPrefix(row.Variant, "gpu"):
		return []string{"h100-sxm"}
	case row.Variant == "serial":
		return []string{"xeon-16", "tpu-v5p", "sn40l"}
	}
	return []string{"xeon-16"}
}

func (r *recorder) record(t *testing.T, path string, rows []dataset.Row) (out recording, err error) {
	file, err := parser.ParseFile(path, parser.Options{})
	if err != nil {
		return out, err
	}
	digest := sha256.New()
	analyses := unit.New(opaque.Open(file), nest.Settings{})
	for _, row := range rows {
		fn, err := analyses.Named(row.Function)
		if err != nil {
			return out, err
		}
		weighted, err := graph.Build(file, graph.Options{Function: row.Function, Set: row.Set, Threads: 4})
		if err != nil {
			return out, err
		}
		for _, edge := range weighted.Edges {
			fmt.Fprintf(digest, "%v %v %v %.4g\n", weighted.Nodes[edge.From].Kind, edge.To, edge.Type, edge.Weight)
		}
		given := unit.Given{Set: row.Set}
		sized := kernel.Whole(fn, fn.Overridden(fn.Merge(given))).At(given, 4)
		for _, device := range devicesFor(row) {
			encoded, err := r.encoder.Encode(sized.On(r.machines[device], cost.Run{Threads: 4}))
			if err != nil {
				return out, err
			}
			fmt.Fprintln(digest, encoded.Features)
			request := predict.Request{Source: predict.Source{Path: path}, Function: row.Function, Set: row.Set, Device: device}
			for i, predictor := range r.predictors {
				score, err := predictor.Score(t.Context(), request)
				if err != nil {
					return out, err
				}
				out.logSeconds[i] += math.Log(score.Seconds)
			}
		}
	}
	out.file = filepath.Base(path)
	out.inputs = fmt.Sprintf("%x", digest.Sum(nil)[:8])
	return out, nil
}

// firstRows lists the measured kernel files, with the first row of each of their functions.
func firstRows(t *testing.T) (paths []string, rows map[string][]dataset.Row) {
	rows = map[string][]dataset.Row{}
	for _, name := range []string{"train", "validation", "extra"} {
		measured, err := dataset.Read(testkit.Path("measured", name))
		require.NoError(t, err)
		seen := map[string]bool{}
		for _, row := range measured.Rows {
			path := filepath.Join(measured.Dir, row.File)
			if rows[path] == nil {
				paths = append(paths, path)
			}
			if !seen[path+row.Function] {
				seen[path+row.Function] = true
				rows[path] = append(rows[path], row)
			}
		}
	}
	return paths, rows
}

// A stored model is only as good as the features that it was trained on, so they must not drift.
func TestFeaturesAndPredictionsAreAsRecorded(t *testing.T) {
	r := newRecorder(t)
	paths, rows := firstRows(t)
	got := make([]recording, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() (err error) {
			got[i], err = r.record(t, path, rows[path])
			return err
		})
	}
	require.NoError(t, group.Wait())

	recorded := testkit.Path("recorded.txt")
	if *record {
		var text []byte
		for _, one := range got {
			text = fmt.Appendf(text, "%s %s %.5f %.5f\n", one.file, one.inputs, one.logSeconds[0], one.logSeconds[1])
		}
		require.NoError(t, os.WriteFile(recorded, text, 0o644))
	}
	lines := strings.Split(strings.TrimSpace(testkit.Read(t, recorded)), "\n")
	require.Len(t, got, len(lines))
	for i, line := range lines {
		var want recording
		_, err := fmt.Sscan(line, &want.file, &want.inputs, &want.logSeconds[0], &want.logSeconds[1])
		require.NoError(t, err)
		require.Equal(t, want.file, got[i].file)
		assert.InDeltaSlice(t, want.logSeconds[:], got[i].logSeconds[:], 1e-3, want.file)
		// Other processors fuse multiplications and additions, which moves the last digit of a feature.
		if runtime.GOARCH == "amd64" {
			assert.Equal(t, want.inputs, got[i].inputs, want.file)
		}
	}
}
