package accelerators

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// dimension maps the units that a kind of figure may have to their sizes.
type dimension map[string]float64

var (
	plain     = dimension{"": 1}
	bytes     = dimension{"B": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "TiB": 1 << 40}
	rate      = dimension{"MB/s": 1e6, "GB/s": 1e9, "TB/s": 1e12, "PB/s": 1e15, "GiB/s": 1 << 30}
	flops     = dimension{"GFLOP/s": 1e9, "TFLOP/s": 1e12, "PFLOP/s": 1e15}
	duration  = dimension{"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1}
	frequency = dimension{"MHz": 1e6, "GHz": 1e9}
	power     = dimension{"W": 1, "kW": 1e3}
	bits      = dimension{"bit": 0.125, "bits": 0.125}
)

// figure describes one key of a device file.
type figure struct {
	key       string
	units     dimension
	low, high float64
	// needs holds the initials of the classes that must give it; allows, of those that may.
	needs, allows string
	// otherwise is its value where it is not given.
	otherwise float64
	field     func(m *cost.Machine) *float64
}

var figures = []figure{
	{"cores", plain, 1, 1e7, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.Cores }},
	{"threads_per_core", plain, 1, 1 << 14, "g", "c", 1, func(m *cost.Machine) *float64 { return &m.ThreadsPerCore }},
	{"clock", frequency, 1e7, 2e10, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.Clock }},
	{"vector", bits, 4, 1 << 16, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.VectorBytes }},
	{"fp64", flops, 1e7, 1e19, "cg", "", 0, func(m *cost.Machine) *float64 { return &m.FP64 }},
	{"fp32", flops, 1e7, 1e19, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.FP32 }},
	{"matrix", flops, 1e7, 1e19, "t", "cgd", 0, func(m *cost.Machine) *float64 { return &m.Matrix }},
	{"matrix_tile", plain, 1, 4096, "t", "", 0, func(m *cost.Machine) *float64 { return &m.MatrixTile }},
	{"l1", bytes, 1 << 10, 1 << 30, "cg", "", 0, func(m *cost.Machine) *float64 { return &m.L1 }},
	{"l2", bytes, 1 << 10, 1 << 32, "c", "", 0, func(m *cost.Machine) *float64 { return &m.L2 }},
	{"shared_cache", bytes, 0, 1e13, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.L3 }},
	{"shared_cache_bandwidth", rate, 1e8, 1e18, "gtd", "", 0, func(m *cost.Machine) *float64 { return &m.L3Bandwidth }},
	{"memory", bytes, 1 << 20, 1e16, "cgt", "d", 0, func(m *cost.Machine) *float64 { return &m.Memory }},
	{"bandwidth", rate, 1e7, 1e16, "cgt", "d", 0, func(m *cost.Machine) *float64 { return &m.Bandwidth }},
	{"core_bandwidth", rate, 1e7, 1e13, "c", "", 0, func(m *cost.Machine) *float64 { return &m.CoreBandwidth }},
	{"latency", duration, 1e-9, 1e-4, "cgd", "", 0, func(m *cost.Machine) *float64 { return &m.Latency }},
	{"spill", bytes, 1 << 20, 1e17, "", "d", 0, func(m *cost.Machine) *float64 { return &m.Spill }},
	{"spill_bandwidth", rate, 1e7, 1e15, "", "d", 0, func(m *cost.Machine) *float64 { return &m.SpillBandwidth }},
	{"link", rate, 1e7, 1e14, "gtd", "", 0, func(m *cost.Machine) *float64 { return &m.Link }},
	{"link_pageable", rate, 1e7, 1e14, "gtd", "", 0, func(m *cost.Machine) *float64 { return &m.Pageable }},
	{"link_latency", duration, 1e-8, 1, "", "gtd", 10e-6, func(m *cost.Machine) *float64 { return &m.LinkLatency }},
	{"launch", duration, 1e-8, 1, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.Launch }},
	{"reduction", duration, 1e-8, 1, "g", "", 0, func(m *cost.Machine) *float64 { return &m.Reduction }},
	{"compile", duration, 0, 1e5, "td", "", 0, func(m *cost.Machine) *float64 { return &m.Compile }},
	{"efficiency", plain, 0.01, 1, "", "gtd", 1, func(m *cost.Machine) *float64 { return &m.Efficiency }},
	{"fabric_axes", plain, 0, 3, "", "cgtd", 0, func(m *cost.Machine) *float64 { return &m.Fabric.Axes }},
	{"fabric_bandwidth", rate, 1e7, 1e15, "", "cgtd", 12.5e9, func(m *cost.Machine) *float64 { return &m.Fabric.Bandwidth }},
	{"fabric_latency", duration, 1e-9, 1, "", "cgtd", 5e-6, func(m *cost.Machine) *float64 { return &m.Fabric.Latency }},
	{"fabric_wrap", plain, 2, 1 << 16, "", "cgtd", 4, func(m *cost.Machine) *float64 { return &m.Fabric.Wrap }},
	{"pod", plain, 1, 1 << 20, "", "cgtd", 1, func(m *cost.Machine) *float64 { return &m.Fabric.Pod }},
	{"network", rate, 1e6, 1e14, "", "cgtd", 12.5e9, func(m *cost.Machine) *float64 { return &m.Fabric.Network }},
	{"power", power, 0.1, 1e6, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.Power }},
	{"idle_power", power, 0, 1e6, "cgtd", "", 0, func(m *cost.Machine) *float64 { return &m.Idle }},
}

func figureNamed(key string) *figure {
	if i := slices.IndexFunc(figures, func(f figure) bool { return f.key == key }); i >= 0 {
		return &figures[i]
	}
	return nil
}

func (f *figure) neededBy(class cost.Class) bool { return strings.Contains(f.needs, string(class[:1])) }

func (f *figure) appliesTo(class cost.Class) bool {
	return strings.Contains(f.needs+f.allows, string(class[:1]))
}

// parse reads a number and its unit.
func (f *figure) parse(text string) (float64, error) {
	unit := strings.TrimLeft(text, "0123456789.+-_")
	if len(unit) > 1 && (unit[0] == 'e' || unit[0] == 'E') {
		unit = strings.TrimLeft(unit[1:], "0123456789+-")
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(text[:len(text)-len(unit)], "_", ""), 64)
	scale, known := f.units[strings.TrimSpace(strings.ReplaceAll(unit, "\u00a0", " "))]
	_, bare := f.units[""]
	switch value := number * scale; {
	case bare && (err != nil || !known):
		return 0, fmt.Errorf("%s must be a plain number, not %q", f.key, text)
	case err != nil || !known:
		return 0, fmt.Errorf("%s must be a number with one of the units %s, not %q", f.key, strings.Join(slices.Sorted(maps.Keys(f.units)), ", "), text)
	case value < f.low || value > f.high || bare && f.high > 1 && value != math.Floor(value):
		return 0, fmt.Errorf("%s cannot be %s", f.key, text)
	default:
		return value, nil
	}
}

// impossibilities lists the pairs of figures of which the first cannot exceed the second.
var impossibilities = [][2]string{{"idle_power", "power"}, {"core_bandwidth", "bandwidth"}, {"link_pageable", "link"}, {"fp64", "fp32"}, {"l1", "l2"}}

// companions lists the pairs of figures of which the first needs the second.
var companions = [][2]string{{"memory", "bandwidth"}, {"spill", "spill_bandwidth"}, {"spill", "memory"}}
