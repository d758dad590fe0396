package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopcast/loopcast/internal/testkit"
)

func examplePath(elements ...string) string {
	return testkit.Path(append([]string{"..", "examples"}, elements...)...)
}

func TestTheCMakeExampleAdvisesWithItsBuildsFlags(t *testing.T) {
	t.Parallel()
	needTool(t, "cmake")
	build := t.TempDir()
	finishes(t, 0, process(t, build, "cmake", "-S", examplePath("cmake"), "-B", build, "-DGRID_SIDE=3002"))
	finishes(t, 0, process(t, build, "cmake", "--build", build))
	out, _ := finishes(t, 0, process(t, build, "cmake", "--build", build, "--target", "advise"))
	assert.Regexp(t, `(?m)^\S*relax.c:5:3: note: threading on xeon-16`, out)

	out, _ = finishes(t, 0, process(t, build, "loopcast", "inspect", examplePath("cmake", "src"), "-p", ".", "--strict"))
	assert.Contains(t, out, "line 5: 3,000 trips")
}

func TestTheTunerFindsWhereThreadsPay(t *testing.T) {
	t.Parallel()
	needTool(t, "python3")
	tune := []string{"python3", examplePath("tuner", "tune.py"), testkit.Path("examples", "matmul.c")}
	out, _ := finishes(t, 0, process(t, t.TempDir(), append(tune, "n", "2", "1024")...))
	assert.Regexp(t, `\An=2: (as_written|simd), threads=1, .*\nn=1024: cpu\S*, threads=(8|16), .*\n\z`, out)

	_, said := finishes(t, 1, process(t, t.TempDir(), append(tune, "n", "2", "--device", "abacus")...))
	assert.Contains(t, said, `unknown device "abacus"`)
}

func TestTheJobArrayScriptMeasuresOneShardInEachTask(t *testing.T) {
	t.Parallel()
	dir, _ := measuring(t, 2)
	var rows []string
	for _, task := range []string{"1", "2"} {
		cmd := process(t, dir, "sh", examplePath("slurm", "measure.sbatch"), "out", "zen3-2", "src", "--threads", "1", "--cflags", "-O1", "--allow-load")
		cmd.Env = append(cmd.Env, "SLURM_ARRAY_JOB_ID=7", "SLURM_ARRAY_TASK_COUNT=2", "SLURM_ARRAY_TASK_ID="+task)
		finishes(t, 0, cmd)
		shard := filepath.Join(dir, "out", "shard-"+task)
		assert.Contains(t, testkit.Read(t, filepath.Join(shard, "measurements.csv")), ",slurm-7-"+task+",")
		assert.Len(t, leftovers(t, shard, "kernels/*.c"), 1)
		for _, row := range wholeRows(t, shard) {
			assert.NotContains(t, rows, row)
			rows = append(rows, row)
		}
	}
}
