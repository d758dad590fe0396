package main

import (
	"encoding/binary"
	"hash/crc32"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/loopcast/loopcast/internal/testkit"
)

// savedAs gives the ways in which editors save a text.
func savedAs(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return map[string]string{"plain": text, "CRLF": crlf, "BOM": "\ufeff" + text, "BOM and CRLF": "\ufeff" + crlf, "no final newline": strings.TrimSuffix(text, "\n")}
}

func asUTF16(t *testing.T, text string) string {
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

const wavesSource = `#include <math.h>
// Schrödinger's waves.
// loopcast: set n=10000000
void waves(int n, double *a) {
	for (int i = 0; i < n; i++) a[i] = sin(a[i]) * exp(a[i]);
}
`

func TestWriteAndPatchesKeepAFilesBytes(t *testing.T) {
	sources := savedAs(wavesSource)
	sources["Latin-1"] = strings.Replace(wavesSource, "ö", "\xf6", 1)
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Write(t, t.TempDir(), map[string]string{"written.c": source, "patched.c": source})
			advise := func(args ...string) (string, string) {
				return finishes(t, 0, process(t, dir, append([]string{"loopcast", "advise", "--no-config", "--strict", "--predictor", "analytic"}, args...)...))
			}
			advise("written.c", "--write")
			written, end := testkit.Read(t, filepath.Join(dir, "written.c")), regexp.MustCompile(`\r?\n`).FindString(source)
			directive := regexp.MustCompile(`\t#pragma omp parallel for[^\r\n]*` + end).FindString(written)
			require.NotEmpty(t, directive, written)
			assert.Equal(t, strings.Replace(source, "\tfor", directive+"\tfor", 1), written)

			_, said := advise("written.c", "--write")
			assert.Contains(t, said, "No safe change")
			assert.Equal(t, written, testkit.Read(t, filepath.Join(dir, "written.c")))

			needTool(t, "git")
			advise("patched.c", "--format", "patch", "-o", "advice.patch")
			finishes(t, 0, process(t, dir, "git", "-c", "core.autocrlf=false", "apply", "advice.patch"))
			assert.Equal(t, written, testkit.Read(t, filepath.Join(dir, "patched.c")))
		})
	}
}

func TestResavedInputsGiveTheSameAnswer(t *testing.T) {
	clean := map[string]string{
		"k.c":            wavesSource,
		"node.yaml":      "version: 1\nextends: grace\ncores: 12\nbandwidth: 100 GB/s\ntuning:\n  add: 1.5\n",
		".loopcast.yaml": "devices: [node.yaml]\nthreads: 6\n",
		"requests.jsonl": `{"id": 1, "file": "k.c", "variant": "cpu"}` + "\n" + `{"id": 2, "file": "k.c", "set": {"n": 1200}, "threads": 4}` + "\n",
	}
	score := func(status int, name, text string) string {
		dir := testkit.Write(t, testkit.Write(t, t.TempDir(), clean), map[string]string{name: text})
		out, _ := finishes(t, status, process(t, dir, "loopcast", "score", "requests.jsonl", "--strict", "--predictor", "analytic"))
		return out
	}
	want := score(0, "k.c", wavesSource)
	for name, text := range clean {
		texts := savedAs(text)
		if name != "k.c" {
			texts["UTF-16"] = asUTF16(t, texts["CRLF"])
		}
		for way, text := range texts {
			assert.Equal(t, want, score(0, name, text), "%s with %s", name, way)
		}
	}
	retyped := strings.NewReplacer(`"file"`, `"File"`, "1200", "1.2e3", ": 4}", `: "4"}`, "\n", " \n\n").Replace(clean["requests.jsonl"])
	assert.Equal(t, want, score(0, "requests.jsonl", retyped))
	assert.Contains(t, score(1, "k.c", asUTF16(t, wavesSource)), "save it as UTF-8")
}

func TestAModelOfALaterVersionOrWithAFlippedBitIsRefused(t *testing.T) {
	stored := testkit.Read(t, testkit.Path("formats", "v1", "tiny.model"))
	later, flipped := []byte(stored[:len(stored)-4]), []byte(stored)
	later[len("LOOPCAST")] = 2
	later = binary.LittleEndian.AppendUint32(later, crc32.ChecksumIEEE(later))
	flipped[len(flipped)/2] ^= 1
	for cause, data := range map[string][]byte{"has format version 2, and this loopcast reads up to 1": later, "is damaged": flipped} {
		dir := testkit.Write(t, t.TempDir(), map[string]string{"my.model": string(data), "k.c": wavesSource})
		_, said := finishes(t, 1, process(t, dir, "loopcast", "predict", "k.c", "--model", "my.model"))
		assert.Contains(t, said, "my.model: the model "+cause)
	}
}
