package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Base is the main change that a recipe makes.
type Base uint8

// The bases.
const (
	// Keep leaves the existing directives alone.
	Keep Base = iota
	// Serial removes them.
	Serial
	// CPU and GPU replace them.
	CPU
	GPU
)

// Recipe describes a variant. The zero value leaves the code as written.
type Recipe struct {
	Base Base
	// Collapse shares out as many nested loops as is legal, or Depth of them if that is set.
	Collapse bool
	Depth    int
	// Mapped copies the data to the GPU and back: once if it can stay there, unless Remap is set.
	Mapped, Remap bool
	// Inner passes over the outermost parallel loops for those inside them.
	Inner             bool
	Interchange, Simd bool
	// Fuse makes one loop of neighbours. Sink moves the declarations between a nest's loops inside them.
	Fuse, Sink bool
	// Distribute parts a loop's independent statements from the rest. Hoist makes invariant maths calls before their loop.
	Distribute, Hoist bool
	Block             Block
	// Unlock takes out atomics and critical sections that are not needed. Team starts the threads once, round the loop that repeats the parallel ones.
	Unlock, Team bool
	// Exact leaves alone the loops whose floating-point totals would be reordered.
	Exact bool
	// Schedule is "", "static", "dynamic" or "guided".
	Schedule                        string
	Chunk, Threads, Teams, TeamSize int
	// LeastIterations, unless it is 0, leaves a shorter nest on one thread. It is no part of the name.
	LeastIterations float64
}

// Block gives the sizes of the blocks into which the loops round an innermost one are cut. The zero value has none.
type Block struct {
	// Outer is 0 if only one loop is cut.
	Outer, Inner int
	// Jam asks for blocks of exactly these sizes, which a compiler unrolls.
	Jam bool
	// Pack copies what the outer block reads, for all of the inner loop, side by side into a buffer.
	Pack bool
}

func (b Block) String() string {
	name := map[bool]string{false: "tile", true: "jam"}[b.Jam]
	if b.Outer > 0 {
		name += strconv.Itoa(b.Outer) + "x"
	}
	name += strconv.Itoa(b.Inner)
	if b.Pack {
		name += "+pack"
	}
	return name
}

var blockName = regexp.MustCompile(`^(tile|jam)(?:([1-9]\d{0,3})x)?([1-9]\d{0,3})$`)

// A block of more iterations than these would overflow registers, or a thread's stack.
const largestJam, largestTile = 32, 1024

func parseBlock(name string) (b Block, valid bool) {
	parts := blockName.FindStringSubmatch(name)
	if parts == nil {
		return b, false
	}
	b.Jam = parts[1] == "jam"
	b.Outer, _ = strconv.Atoi(parts[2]) // 0 if it is left out
	b.Inner, _ = strconv.Atoi(parts[3])
	return b, b.Inner > 1 && max(b.Outer, 1)*b.Inner <= 4*largestTile && max(b.Outer, b.Inner) <= map[bool]int{false: largestTile, true: largestJam}[b.Jam]
}

// Restructures reports whether the recipe writes loops anew.
func (r Recipe) Restructures() bool {
	return r.Fuse || r.Sink || r.Distribute || r.Hoist || r.Block != Block{}
}

func (r Recipe) checkCombination() error {
	blocks := r.Block != Block{}
	switch {
	case ast.Truth(r.Fuse)+ast.Truth(r.Sink)+ast.Truth(r.Distribute)+ast.Truth(r.Hoist)+ast.Truth(blocks) > 1:
		return errors.New("only one step may write the loops anew")
	case r.Unlock && (r.Restructures() || r.Interchange):
		return errors.New("taking out locks combines only with other directives")
	case r.Team && (r.Restructures() || r.Interchange || r.Simd || r.Schedule != "" || r.Threads > 0):
		return errors.New("one team for all the loops combines only with a collapse")
	case blocks && (r.Base == GPU || r.Simd):
		return errors.New("blocks combine only with threads, a swap and packing")
	case r.Fuse && (r.Simd || r.Interchange || r.Collapse || r.Inner):
		return errors.New("fusion combines only with threads or offloading")
	case (r.Distribute || r.Hoist) && (r.Base == GPU || r.Interchange):
		return errors.New("distribution and hoisting combine only with threads and vectors")
	case r.Sink && (r.Simd || r.Interchange || r.Inner):
		return errors.New("moving declarations combines only with a collapse")
	}
	return nil
}

// AsWritten is the name of the zero Recipe.
const AsWritten = "as_written"

var paperNames = map[string]Recipe{
	AsWritten: {}, "serial": {Base: Serial},
	"cpu": {Base: CPU}, "cpu_collapse": {Base: CPU, Collapse: true},
	"gpu": {Base: GPU}, "gpu_collapse": {Base: GPU, Collapse: true},
	"gpu_mem": {Base: GPU, Mapped: true}, "gpu_collapse_mem": {Base: GPU, Collapse: true, Mapped: true},
}

// String is the variant's name: the paper's where it has one, with further changes joined on.
func (r Recipe) String() string {
	var parts []string
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	for name, plain := range paperNames {
		add(plain == Recipe{Base: r.Base, Collapse: r.Collapse, Mapped: r.Mapped} && (r.Base != Keep || r == Recipe{}), "%s", name)
	}
	add(r.Depth > 0, "depth%d", r.Depth)
	add(r.Inner, "inner")
	add(r.Remap, "remap")
	add(r.Unlock, "unlock")
	add(r.Team, "team")
	add(r.Fuse, "fuse")
	add(r.Sink, "sink")
	add(r.Distribute, "distribute")
	add(r.Hoist, "hoist")
	add(r.Interchange, "interchange")
	add(r.Block != Block{}, "%s", r.Block)
	add(r.Simd, "simd")
	add(r.Exact, "exact")
	add(r.Schedule != "" && r.Chunk == 0, "%s", r.Schedule)
	add(r.Chunk > 0, "%s%d", r.Schedule, r.Chunk)
	add(r.Threads > 0, "threads%d", r.Threads)
	add(r.Teams > 0, "teams%dx%d", r.Teams, r.TeamSize)
	return strings.Join(parts, "+")
}

// ParseRecipe reads a variant's name.
func ParseRecipe(name string) (Recipe, error) {
	parts := strings.Split(name, "+")
	r, found := paperNames[parts[0]]
	if found {
		parts = parts[1:]
	}
	for _, part := range parts {
		if !r.modify(part) {
			return r, fmt.Errorf("unknown variant %q: %q is not a change that applies here", name, part)
		}
	}
	return r, nil
}

func (r *Recipe) modify(part string) bool {
	word := strings.TrimRight(part, "0123456789")
	number, err := strconv.Atoi(part[len(word):])
	numbered, bare := err == nil && number > 0 && number <= 1<<24, word == part
	block, isBlock := parseBlock(part)
	switch threaded := r.Base == CPU || r.Base == GPU; {
	case isBlock:
		r.Block = block
	case part == "pack" && r.Block.Jam && r.Block.Outer > 1:
		r.Block.Pack = true
	case part == "sink" && r.Collapse:
		r.Sink = true
	case part == "unlock" && r.Base != Keep:
		r.Unlock = true
	case part == "team" && r.Base == CPU:
		r.Team = true
	case part == "fuse":
		r.Fuse = true
	case part == "distribute":
		r.Distribute = true
	case part == "hoist":
		r.Hoist = true
	case part == "interchange":
		r.Interchange = true
	case part == "simd" && r.Base != GPU:
		r.Simd = true
	case part == "exact":
		r.Exact = true
	case part == "inner" && threaded:
		r.Inner = true
	case part == "remap" && r.Mapped:
		r.Remap = true
	case word == "depth" && number > 1 && r.Collapse:
		r.Depth = number
	case word == "threads" && numbered && r.Base == CPU:
		r.Threads = number
	case (word == "static" || word == "dynamic" || word == "guided") && (numbered || bare) && r.Base == CPU:
		r.Schedule, r.Chunk = word, number
	case strings.HasPrefix(word, "teams") && strings.HasSuffix(word, "x") && numbered && r.Base == GPU:
		r.Teams, err = strconv.Atoi(word[len("teams") : len(word)-1])
		r.TeamSize = number
		return err == nil && r.Teams > 0 && r.Teams <= 1<<24
	default:
		return false
	}
	return true
}
