package hostile_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/predict"
)

var (
	kernelCount = flag.Int("kernels", defaultKernels, "how many random kernels to try")
	firstKernel = flag.Int("first", 0, "the number of the first")
	seed        = flag.Uint64("seed", 1, "their seed")
	inviting    = flag.Bool("inviting", false, "make every kernel, and not each fourth, one that invites restructuring, and try only that")
	quick       = flag.Bool("quick", false, "use only the build whose threads take turns")
)

const batchSize, defaultKernels = 50, 200

var devices = []string{"xeon-16", "h100-sxm"}

// offers lists the text that each option of a file gives, then that of its whole patch.
func offers(advice *predict.Advice, policy predict.Policy, keep func(function string) bool) (variants []variant, err error) {
	add := func(name string, choices []predict.Choice) {
		text := string(advice.Apply(choices))
		if len(choices) > 0 && !slices.ContainsFunc(variants, func(v variant) bool { return v.text == text }) {
			variants, err = append(variants, variant{name, text}), errors.Join(err, advice.Check(choices))
		}
	}
	for regions := slices.Clone(advice.Regions); len(regions) > 0; regions = append(regions[1:], regions[0].Parts...) {
		region := regions[0].Under(policy)
		for _, o := range region.Options {
			if len(o.Edits) > 0 && keep(region.Function) {
				add(fmt.Sprintf("%s on line %d", o.Variant, region.Line), []predict.Choice{{Region: &region, Option: o}})
			}
		}
	}
	policy.Offload = true
	add("the whole patch", slices.DeleteFunc(advice.Choose(policy), func(c predict.Choice) bool { return !keep(c.Region.Function) }))
	return variants, err
}

func newTrial(ctx context.Context, number int, cPlusPlus bool) (t *trial, err error) {
	t = &trial{name: fmt.Sprint("k", number)}
	source, top := predict.Source{Path: t.name + ".c"}, strings.NewReplacer("#ifndef K_BATCH\n", "", "#endif\n", "").Replace(worldType)
	if cPlusPlus {
		t.kernel, source.Path, top = newCPlusPlusKernel(*seed, number), t.name+".cpp", cPlusPlusHeaders
	} else {
		t.kernel = newKernel(*seed, number, *inviting || number%4 == 3)
	}
	source.Text = []byte(top + "// kernel\n" + unmarked(t.text))
	settings := nest.Settings{AssumeDistinct: t.assumeDistinct}
	t.variants, err = forced(source.Path, source.Text, settings, smallBlocks)
	t.restructured = len(t.variants) > 0
	respelt, failure := mended(source.Path, source.Text, settings)
	t.variants, err = append(t.variants, respelt...), errors.Join(err, failure)
	if err == nil && !*inviting {
		err = t.addOffers(ctx, source)
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, source.Text)
	}
	for i, v := range t.variants {
		_, t.variants[i].text, _ = strings.Cut(v.text, "// kernel\n")
	}
	return t, nil
}

func (t *trial) addOffers(ctx context.Context, source predict.Source) error {
	p, err := predict.Load(predict.Options{Predictor: "analytic", AssumeDistinct: t.assumeDistinct})
	if err != nil {
		return err
	}
	advice, err := p.Advise(ctx, source, predict.AdviseOptions{Set: t.sizes, Devices: devices})
	if err != nil {
		return err
	}
	// Sums of small integers are exact in any order.
	policy := predict.Policy{MinSpeedup: 1, ReorderFP: !t.element.real && t.element.bytes <= 2}
	offered, err := offers(advice, policy, func(function string) bool { return function != "K_enter" })
	t.variants = append(t.variants, offered...)
	return err
}

func builds(t *testing.T) []build {
	if _, err := exec.LookPath("gcc"); err != nil || runtime.GOOS != "linux" {
		require.Empty(t, os.Getenv("LOOPCAST_REQUIRE_TOOLS"), "gcc is required")
		t.Skip("needs gcc on Linux")
	}
	all := []build{takingTurns, withGCC}
	if *quick {
		return all[:1]
	}
	if clang := os.Getenv("LOOPCAST_OFFLOAD_CC"); clang != "" {
		offloading, err := withOffloading(clang)
		require.NoError(t, err)
		all = append(all, offloading)
	}
	return all
}

// tally counts kernels: those offered a change, those of them whose loops ran in some valid call or were restructured too, and their variants.
type tally struct {
	offered, ran, restructured, variants atomic.Int64
	// steps holds the names of the variants that were tried.
	steps sync.Map
}

func tryBatch(t *testing.T, first, end int, builds []build, counts *tally, cPlusPlus bool) error {
	var trials []*trial
	for number := first; number < end; number++ {
		trial, err := newTrial(t.Context(), number, cPlusPlus)
		if assert.NoError(t, err) && len(trial.variants) > 0 {
			trials = append(trials, trial)
		}
	}
	w := workshop{t.Context(), t.TempDir(), cPlusPlus}
	defer os.RemoveAll(w.dir)
	if err := os.CopyFS(w.dir, os.DirFS("testdata")); err != nil || len(trials) == 0 {
		return err
	}
	if _, err := w.run(nil, "gcc", "-O2", "-c", "driver.c", "threads.c"); err != nil {
		return err
	}
	if err := w.compileProbes(trials); err != nil {
		return err
	}
	for _, b := range builds {
		faults, err := w.try(b, trials)
		for _, fault := range faults {
			t.Error(fault)
		}
		if err != nil {
			return err
		}
	}
	for _, trial := range trials {
		counts.offered.Add(1)
		counts.ran.Add(int64(min(trial.ran, 1)))
		if trial.restructured && trial.ran > 0 {
			counts.restructured.Add(1)
		}
		counts.variants.Add(int64(len(trial.variants)))
		for _, v := range trial.variants {
			step, _, _ := strings.Cut(v.name, " ")
			counts.steps.Store(step, true)
		}
	}
	return nil
}

func tryKernels(t *testing.T, count int, cPlusPlus bool) *tally {
	builds, end, counts := builds(t), *firstKernel+count, &tally{}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for first := *firstKernel; first < end; first += batchSize {
		group.Go(func() error { return tryBatch(t, first, min(first+batchSize, end), builds, counts, cPlusPlus) })
	}
	require.NoError(t, group.Wait())
	t.Logf("%d of %d kernels were offered a change, in %d variants; %d of them ran, %d also restructured",
		counts.offered.Load(), count, counts.variants.Load(), counts.ran.Load(), counts.restructured.Load())
	return counts
}

func TestEveryOfferKeepsACPlusPlusKernelsResults(t *testing.T) {
	count := *kernelCount
	if count == defaultKernels {
		count /= 2 // they compile slowly
	}
	ran := tryKernels(t, count, true).ran.Load()
	assert.True(t, count < 100 || 3*int(ran) >= count, "at least a third must be offered a change, and run")
}

func TestEveryOfferKeepsARandomKernelsResults(t *testing.T) {
	counts := tryKernels(t, *kernelCount, false)
	for _, step := range smallBlocks {
		_, tried := counts.steps.Load(step)
		assert.True(t, tried || *kernelCount < 5000 || !*inviting, "no kernel took %s", step)
	}
	if *kernelCount >= 100 {
		assert.GreaterOrEqual(t, 2*int(counts.ran.Load()), *kernelCount, "at least half must be offered a change, and run")
		assert.GreaterOrEqual(t, 10*int(counts.restructured.Load()), *kernelCount, "at least a tenth must be cut into blocks or fused")
	}
}
