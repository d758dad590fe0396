package hostile_test

import (
	"errors"
	"regexp"
	"strings"

	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
)

// mends are the variants that are tried on directives as people write them.
var mends = []string{"serial", "cpu", "cpu_collapse", "cpu+unlock", "serial+unlock", "cpu+team", "cpu+dynamic1", "cpu+jam2", "cpu+tile2", "cpu+jam2x2+pack",
	"cpu+interchange", "gpu_mem", "gpu_mem+unlock"}

var sharedLoop = regexp.MustCompile(`#pragma omp parallel for(.*)\n`)

// handWritten respells a patched kernel's directives in other ways that are just as right.
func handWritten(patched string, from, to int) (texts []string) {
	region := patched[from:to]
	at := sharedLoop.FindStringSubmatchIndex(region)
	if at == nil || strings.Contains(region, "else") || strings.Contains(region, " if(") {
		return nil
	}
	respell := func(text string) { texts = append(texts, patched[:from]+text+patched[to:]) }
	respell(sharedLoop.ReplaceAllString(region, "#pragma omp parallel\n#pragma omp for$1 nowait\n"))
	if strings.Contains(region, "omp atomic") {
		respell(region)
		respell(strings.ReplaceAll(region, "omp atomic", "omp critical"))
	}
	if strings.TrimSpace(region[:at[0]]) == "" {
		divided := "#pragma omp for" + region[at[2]:]
		respell("\n#pragma omp parallel\n{\n" + divided + "\n}\n")
		respell("\n#pragma omp parallel\n{\n" + divided + "\n#pragma omp single\n{ }\n}\n")
	}
	return texts
}

// mended lists what each of mends makes of a kernel, once it has hand-written directives.
func mended(name string, text []byte, settings nest.Settings) (variants []variant, err error) {
	regions, err := regionsOf(name, text, settings)
	if err != nil || len(regions) == 0 {
		return nil, err
	}
	v, refusal := emit.Apply(regions[0], schedule.Recipe{Base: schedule.CPU})
	if refusal != nil || len(v.Needs) > 0 || strings.Contains(string(text), "#ifdef") {
		return nil, nil
	}
	patched, span := emit.ApplyEdits(text, v.Edits(false)), regions[0].Span()
	for _, written := range handWritten(string(patched), int(span.Start), int(span.End)+len(patched)-len(text)) {
		more, failure := forced(name, []byte(written), settings, mends)
		variants, err = append(variants, more...), errors.Join(err, failure)
	}
	return variants, err
}
