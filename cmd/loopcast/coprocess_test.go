package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/testkit"
)

type scoreAnswer struct {
	ID                 int
	Seconds, Low, High float64
	Error              string
}

const twoLoops = `void f(int n, double *a) {
  for (int i = 0; i < n * TIMES; i++) a[i] = a[i] / 3 + 1;
  for (int i = 0; i < 8; i++) a[i] = 0;
}`

func TestScoreAnswersEachLineBeforeTheNextIsSent(t *testing.T) {
	dir := testkit.Write(t, t.TempDir(), map[string]string{"k.c": twoLoops})
	cmd := process(t, dir, "loopcast", "score", "--no-config", "--set", "n=100000", "-DTIMES=1")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	require.NoError(t, errors.Join(inErr, outErr, cmd.Start()))
	answers, id := bufio.NewScanner(out), 0
	ask := func(fields string) (a scoreAnswer) {
		id++
		_, err := fmt.Fprintf(in, "{\"id\": %d, %s}\n", id, fields)
		require.NoError(t, err)
		require.True(t, answers.Scan())
		require.NoError(t, json.Unmarshal(answers.Bytes(), &a))
		require.Equal(t, id, a.ID)
		return a
	}
	plain := ask(`"file": "k.c"`)
	assert.True(t, 0 < plain.Low && plain.Low <= plain.Seconds && plain.Seconds <= plain.High, plain)
	assert.Contains(t, ask(`"file": "gone.c"`).Error, "no such file")
	assert.Equal(t, plain.Seconds, ask(fmt.Sprintf(`"source": %q`, twoLoops)).Seconds)
	assert.Greater(t, ask(`"file": "k.c", "flags": ["-DTIMES=1000"]`).Seconds, 50*plain.Seconds)
	assert.Less(t, ask(`"file": "k.c", "line": 3`).Seconds, plain.Seconds/50)

	// A variant scores as the edited file does, and the edit is noticed.
	variant := ask(`"file": "k.c", "line": 2, "variant": "cpu"`)
	testkit.Write(t, dir, map[string]string{"k.c": strings.Replace(twoLoops, "\n", "\n#pragma omp parallel for\n", 1)})
	assert.InEpsilon(t, variant.Seconds, ask(`"file": "k.c", "line": 3`).Seconds, 1e-6)

	require.NoError(t, in.Close())
	assert.False(t, answers.Scan())
	assert.NoError(t, cmd.Wait())
}

func TestScoreKeepsQueuedLinesInOrder(t *testing.T) {
	const lines = 300
	var requests strings.Builder
	for id := range lines {
		// Every third fails at once, and so is ready before those ahead of it.
		fmt.Fprintf(&requests, `{"id": %d, "source": %q, "flags": ["-DTIMES=%d"], "threads": %d}`+"\n", id, twoLoops, id%40, id%3-1)
	}
	cmd := process(t, t.TempDir(), "loopcast", "score", "--no-config")
	cmd.Stdin = strings.NewReader(requests.String())
	out, _ := finishes(t, 0, cmd)
	require.Equal(t, lines, strings.Count(out, "\n"))
	for id, line := range slices.Collect(strings.Lines(out)) {
		var a scoreAnswer
		require.NoError(t, json.Unmarshal([]byte(line), &a))
		require.Equal(t, id, a.ID)
		require.Equal(t, id%3 == 0, a.Error != "", line)
	}
}
