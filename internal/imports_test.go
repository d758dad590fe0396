package internal_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/loopcast/loopcast/"

// stages lists the folders in the one direction that imports go: each may import itself and those before it.
var stages = []string{
	"internal/base", "internal/syntax", "parser", "internal/analysis", "internal/safety", "internal/rewrite", "gnn", "internal/estimate",
	"accelerators", "graph", "internal/lab/synth", "dataset", "predict", "internal/lab", "internal/report", "internal/testkit",
	"internal/project", "train", "cmd",
}

func stageOf(path string) int {
	return slices.IndexFunc(stages, func(stage string) bool { return strings.HasPrefix(path+"/", stage+"/") })
}

func TestImportsGoOneWay(t *testing.T) {
	checked := 0
	require.NoError(t, filepath.WalkDir("..", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" {
			return filepath.SkipDir
		}
		found, _ := build.ImportDir(dir, 0) // a folder without Go code imports nothing
		path := strings.TrimPrefix(filepath.ToSlash(dir), "../")
		for _, imported := range found.Imports {
			if own, ours := strings.CutPrefix(imported, module); ours {
				assert.GreaterOrEqual(t, stageOf(path), stageOf(own), "%s imports %s", path, own)
				assert.NotEqual(t, -1, stageOf(own), "%s is in no stage", own)
				checked++
			}
		}
		return nil
	}))
	assert.Greater(t, checked, 100)
}
