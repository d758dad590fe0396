package schedule

import (
	"fmt"
	"strconv"
	"strings"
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
	// Exact leaves alone the loops whose floating-point totals would be reordered.
	Exact bool
	// Schedule is "", "static", "dynamic" or "guided".
	Schedule                        string
	Chunk, Threads, Teams, TeamSize int
	// LeastIterations, unless it is 0, leaves a shorter nest on one thread. It is no part of the name.
	LeastIterations float64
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
	add(r.Interchange, "interchange")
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
	switch threaded := r.Base == CPU || r.Base == GPU; {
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
