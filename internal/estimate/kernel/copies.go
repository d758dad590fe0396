package kernel

import (
	"bytes"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/rewrite/emit"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
)

// Copy is one variant of a function, written out under a name of its own.
type Copy struct {
	Name   string
	Recipe schedule.Recipe
	// Plain is set if the original function has no directives.
	Plain bool
}

// Copier appends edited copies of a function to its file.
type Copier struct {
	fn *unit.Function
	// start and end bound the function's text. outside holds the copies' edits to the rest of the file.
	start, end int
	outside    []emit.Edit
	appended   []byte
}

// NewCopier starts with no copies.
func NewCopier(fn *unit.Function) *Copier {
	source, line := fn.Unit.Source, fn.Def.Line()
	start := int(fn.Def.Span.Start)
	// The comments just above a function go with it, since they may describe its arrays.
	for ; start == source.LineStart(line) && line > 1 && bytes.HasPrefix(bytes.TrimSpace(source.Text[source.LineStart(line-1):start]), []byte("//")); line-- {
		start = source.LineStart(line - 1)
	}
	return &Copier{fn: fn, start: start, end: int(fn.Def.Span.End)}
}

// edited is the function's text under a name, and the edits that fall outside it.
func (c *Copier) edited(name string, edits []emit.Edit) (text []byte, outside []emit.Edit) {
	inside := []emit.Edit{{Start: int(c.fn.NameSpan.Start) - c.start, End: int(c.fn.NameSpan.End) - c.start, Text: name}}
	for _, e := range edits {
		if e.Start < c.start || e.End >= c.end {
			outside = append(outside, e)
		} else {
			inside = append(inside, emit.Edit{Start: e.Start - c.start, End: e.End - c.start, Text: e.Text})
		}
	}
	return emit.ApplyEdits(c.fn.Unit.Source.Text[c.start:c.end], inside), outside
}

// Add appends a copy.
func (c *Copier) Add(name string, edits []emit.Edit) {
	words := strings.Split(name, "::")
	text, outside := c.edited(words[len(words)-1], edits)
	for _, namespace := range slices.Backward(words[:len(words)-1]) {
		text = slices.Concat([]byte("namespace "+namespace+" {\n"), text, []byte("\n}"))
	}
	c.outside, c.appended = append(c.outside, outside...), slices.Concat(c.appended, []byte("\n"), text, []byte("\n"))
}

// Text is the file with its copies.
func (c *Copier) Text() []byte {
	text := emit.ApplyEdits(c.fn.Unit.Source.Text, c.outside)
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return append(text, c.appended...)
}

// WriteCopies returns the function's file with a copy of the function appended
// for each recipe that is legal and gives new text, up to a limit.
func WriteCopies(fn *unit.Function, recipes []schedule.Recipe, most int) ([]byte, []Copy) {
	copier := NewCopier(fn)
	original, _ := copier.edited("", nil)
	copies, seen := []Copy{{Name: fn.Name, Plain: len(fn.Program().Constructs) == 0}}, map[string]bool{string(original): true}
	for _, recipe := range recipes {
		if len(copies) > most {
			break
		}
		applied, err := Apply(fn, recipe, true)
		if err != nil || recipe.Base == schedule.GPU && len(applied.Regions) < len(fn.Regions(true)) && !recipe.Mapped {
			continue
		}
		if text, _ := copier.edited("", applied.Edits()); !seen[string(text)] {
			seen[string(text)] = true
			name := strings.TrimSuffix(fn.Name, "_serial") + "_" + strings.ReplaceAll(recipe.String(), "+", "_")
			for fn.Unit.Function(name) != nil {
				name += "_"
			}
			copier.Add(name, applied.Edits())
			copies = append(copies, Copy{Name: name, Recipe: recipe})
		}
	}
	return copier.Text(), copies
}

// StandardRecipes lists the variants that datasets hold: the paper's, and some with drawn schedules and launches.
func StandardRecipes(random *rand.Rand, gpu bool) []schedule.Recipe {
	type recipe = schedule.Recipe
	const onCPU, onGPU = schedule.CPU, schedule.GPU
	recipes := []recipe{
		{Base: schedule.Serial}, {Base: onCPU}, {Base: onCPU, Collapse: true}, {Base: onCPU, Interchange: true}, {Base: onCPU, Simd: true},
		{Base: onCPU, Schedule: "dynamic", Chunk: 1 << (3 * random.IntN(3))},
		[]recipe{{Interchange: true}, {Simd: true}, {Base: onCPU, Schedule: "guided"}, {Base: onCPU, Inner: true}}[random.IntN(4)],
	}
	launch := recipe{Base: onGPU, Collapse: random.IntN(2) == 0, Teams: 8 << random.IntN(12), TeamSize: 32 << random.IntN(6)}
	if gpu {
		recipes = append(recipes, recipe{Base: onGPU}, recipe{Base: onGPU, Collapse: true}, recipe{Base: onGPU, Collapse: true, Interchange: true}, launch,
			recipe{Base: onGPU, Mapped: true}, recipe{Base: onGPU, Collapse: true, Mapped: true}, recipe{Base: onGPU, Mapped: true, Remap: true})
	}
	return recipes
}

// DrawnRecipes lists CPU variants of every kind, restructured ones too, in a random order that favours the common ones.
func DrawnRecipes(random *rand.Rand) []schedule.Recipe {
	blocks := []schedule.Block{{Inner: 1024}, {Inner: 128}, {Inner: 16}, {Inner: 4, Jam: true}, {Inner: 8, Jam: true},
		{Outer: 4, Inner: 8, Jam: true}, {Outer: 4, Inner: 16, Jam: true}, {Outer: 32, Inner: 2, Jam: true, Pack: true}}
	restructured := schedule.Recipe{Block: blocks[random.IntN(len(blocks))]}
	if random.IntN(3) == 0 {
		restructured.Base = schedule.CPU
	}
	recipes := append(StandardRecipes(random, false), restructured, schedule.Recipe{Base: schedule.CPU}, schedule.Recipe{Base: schedule.CPU})
	random.Shuffle(len(recipes), func(i, j int) { recipes[i], recipes[j] = recipes[j], recipes[i] })
	return recipes
}

// DrawSizes picks values for the sizes that neither fixed nor the code gives, in a random shape, at which
// it takes about some seconds on a machine without exceeding some bytes.
func DrawSizes(fn *unit.Function, fixed map[string]float64, m *cost.Machine, random *rand.Rand, seconds, bytes float64) map[string]float64 {
	subject := Whole(fn, nil)
	var names []string
	var exponents []float64
	for _, size := range subject.At(unit.Given{Set: fixed}, 1).Sizes() {
		if size.Source == unit.FromDefault {
			names, exponents = append(names, size.Name), append(exponents, 0.25+0.75*random.Float64())
		}
	}
	at := func(scale float64) map[string]float64 {
		set := map[string]float64{}
		maps.Copy(set, fn.Merge(unit.Given{Set: fixed}))
		for i, name := range names {
			set[name] = math.Round(2 + math.Exp(scale*exponents[i]))
		}
		return set
	}
	low, high := 0.5, math.Log(2e8)/slices.Max(append(exponents, 0.25))
	for range 12 {
		middle := (low + high) / 2
		c := subject.At(unit.Given{Set: at(middle)}, 1).On(m, cost.Run{Threads: 1})
		if c.Bill.Seconds() > seconds || c.Work.Footprint() > bytes {
			high = middle
		} else {
			low = middle
		}
	}
	return at(low)
}

// Variant is the copy's name in a dataset, where plain code is called serial.
func (c Copy) Variant() string {
	if c.Recipe == (schedule.Recipe{}) && c.Plain {
		return "serial"
	}
	return c.Recipe.String()
}

// Resident reports whether the copy expects its data on the device.
func (c Copy) Resident() bool { return c.Recipe.Base == schedule.GPU && !c.Recipe.Mapped }
