package accelerators

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/loopcast/loopcast/accelerators/internal/cpu"
	"github.com/loopcast/loopcast/accelerators/internal/dataflow"
	"github.com/loopcast/loopcast/accelerators/internal/gpu"
	"github.com/loopcast/loopcast/accelerators/internal/links"
	"github.com/loopcast/loopcast/accelerators/internal/tpu"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/system"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// formatVersion is the version of the device file that this release writes, and the newest that it reads.
const formatVersion = 1

var models = map[cost.Class]links.Model{cost.CPU: cpu.Model, cost.GPU: gpu.Model, cost.TPU: tpu.Model, cost.Dataflow: dataflow.Model}

// deviceFile is a device file, with the one that it extends folded in.
type deviceFile struct {
	name, description, source, calibration, host, flags string
	class                                               cost.Class
	unified                                             bool
	entries                                             map[string]entry
	unverified                                          []string
	tuning                                              map[string]float64
	// lines gives the line of each key that the file itself has.
	lines map[string]int
}

type entry struct {
	text  string
	value float64
}

func (l Loader) parse(path string, text []byte, open []string) (*Device, error) {
	pairs, err := files.YAMLMapping(path, text)
	if err != nil {
		return nil, err
	}
	file := &deviceFile{entries: map[string]entry{}, tuning: map[string]float64{}}
	// named loads another device, which may be a file beside this one.
	named := func(node *yaml.Node) (*Device, error) {
		beside, name := Loader{append([]string{filepath.Dir(path)}, l.Dirs...), l.ReadFile}, node.Value
		if isFile(name) {
			name = files.Resolve(filepath.Dir(path), name)
		}
		d, err := beside.find(name, open)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, node.Line, err)
		}
		return d, nil
	}
	var host *Device
	if node := pairs.Value("extends"); node != nil {
		base, err := named(node)
		if err != nil {
			return nil, err
		}
		*file, host = *base.file, base.host
		file.entries, file.tuning, file.unverified, file.name = maps.Clone(file.entries), maps.Clone(file.tuning), slices.Clone(file.unverified), ""
	}
	if node := pairs.Value("host"); node != nil {
		if host, err = named(node); err != nil {
			return nil, err
		}
	}
	if err := file.read(path, pairs); err != nil {
		return nil, err
	}
	return l.assemble(path, file, host)
}

func (f *deviceFile) read(path string, pairs files.Mapping) error {
	f.lines = map[string]int{}
	if version := pairs.Value("version"); version == nil {
		return fmt.Errorf("%s:1: the file needs \"version: %d\"", path, formatVersion)
	} else if version.Value != strconv.Itoa(formatVersion) {
		return fmt.Errorf("%s:%d: version %q is not one that this loopcast reads (%d)", path, version.Line, version.Value, formatVersion)
	}
	var marked []string
	for _, pair := range pairs {
		f.lines[pair.Key] = pair.Line
		if err := f.set(pair, &marked); err != nil {
			return fmt.Errorf("%s:%d: %w", path, cmp.Or(f.lines[""], pair.Line), err)
		}
	}
	// A figure that the file gives anew is verified unless it says otherwise.
	f.unverified = append(slices.DeleteFunc(f.unverified, func(key string) bool { return f.lines[key] > 0 }), marked...)
	f.name = cmp.Or(f.name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return nil
}

func (f *deviceFile) set(pair files.Pair, unverified *[]string) error {
	texts := map[string]*string{
		"name":        &f.name,
		"description": &f.description,
		"source":      &f.source,
		"calibration": &f.calibration,
		"host":        &f.host,
		"flags":       &f.flags,
	}
	switch node := pair.Node; {
	case pair.Key == "tuning":
		return f.setTuning(node)
	case pair.Key == "unverified":
		for _, item := range node.Content {
			if figureNamed(item.Value) == nil {
				return fmt.Errorf("unverified lists %q, which is not a figure", item.Value)
			}
			*unverified = append(*unverified, item.Value)
		}
	case node.Kind != yaml.ScalarNode:
		return fmt.Errorf("%s must be a single value", pair.Key)
	case pair.Key == "version" || pair.Key == "extends":
	case texts[pair.Key] != nil:
		*texts[pair.Key] = node.Value
	case pair.Key == "unified":
		if node.Decode(&f.unified) != nil {
			return fmt.Errorf("unified must be true or false, not %q", node.Value)
		}
	case pair.Key == "class":
		class := cost.Class(strings.ToLower(node.Value))
		if models[class] == nil || f.class != "" && f.class != class {
			return fmt.Errorf("class must be cpu, gpu, tpu or dataflow, and that of any device it extends, not %q", node.Value)
		}
		f.class = class
	case figureNamed(pair.Key) == nil:
		return fmt.Errorf("unknown key %q", pair.Key)
	default:
		value, err := figureNamed(pair.Key).parse(node.Value)
		f.entries[pair.Key] = entry{node.Value, value}
		return err
	}
	return nil
}

func (f *deviceFile) setTuning(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("tuning must map names to factors")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		factor, err := strconv.ParseFloat(pair[1].Value, 64)
		if err != nil || !(factor >= 1e-6 && factor <= 1e6) {
			f.lines[""] = pair[1].Line
			return fmt.Errorf("the factor for %s must be a number from 1e-6 to 1e6, not %q", pair[0].Value, pair[1].Value)
		}
		f.tuning[pair[0].Value], f.lines["tuning."+pair[0].Value] = factor, pair[0].Line
	}
	return nil
}

// assemble checks a file as a whole, and makes its device.
func (l Loader) assemble(path string, f *deviceFile, host *Device) (*Device, error) {
	fail := func(key, format string, args ...any) (*Device, error) {
		return nil, fmt.Errorf("%s:%d: %s", path, max(f.lines[key], 1), fmt.Sprintf(format, args...))
	}
	switch {
	case f.class == "":
		return fail("class", "the file needs a class, or a device to extend")
	case strings.ContainsAny(f.name, ":/\\ \t\r\n"):
		return fail("name", "the name %q cannot hold a colon, slash or space", f.name)
	case f.class == cost.CPU && host != nil, f.class != cost.CPU && (host == nil || host.Class() != string(cost.CPU)):
		return fail("host", "an accelerator needs a host that is a CPU, and a CPU has none")
	}
	m := &cost.Machine{Name: f.name, Class: f.class, Flags: f.flags, Unified: f.unified, Tuning: cost.DefaultTuning(), Model: links.Across(models[f.class])}
	for _, figure := range figures {
		given, found := f.entries[figure.key]
		switch *figure.field(m) = given.value; {
		case found && !figure.appliesTo(f.class):
			return fail(figure.key, "%s does not apply to a %s", figure.key, f.class)
		case !found && figure.neededBy(f.class):
			return fail("class", "a %s needs %s", f.class, figure.key)
		case !found:
			*figure.field(m) = figure.otherwise
		}
	}
	m.Timed = f.class == cost.CPU && strings.HasPrefix(f.source, system.DetectedSource)
	m.Reported = f.class == cost.CPU && f.name == hostName
	if f.class == cost.CPU {
		cpu.Crowd(m)
	}
	if m.Timed || m.Reported {
		cpu.Lean(m)
	}
	for _, pair := range impossibilities {
		if limit, found := f.entries[pair[1]]; found && f.entries[pair[0]].value > limit.value {
			return fail(pair[ifZero(f.lines[pair[0]])], "%s cannot exceed %s", pair[0], pair[1])
		}
	}
	for _, pair := range companions {
		if f.entries[pair[0]].text != "" && f.entries[pair[1]].text == "" {
			return fail(pair[0], "%s needs %s", pair[0], pair[1])
		}
	}
	items := map[string]cost.Item{}
	for _, item := range cost.Items(f.class) {
		items[item.Name()] = item
	}
	for _, name := range slices.Sorted(maps.Keys(f.tuning)) {
		item, known := items[name]
		if !known {
			return fail("tuning."+name, "a %s has no cost named %q to tune", f.class, name)
		}
		m.Tuning[item] = f.tuning[name]
	}
	if host != nil {
		m.Host = opaque.Open(host)
	}
	return &Device{opaque.Seal(m), f, host}, nil
}

// ifZero picks the second of a pair when the file itself does not hold the first.
func ifZero(line int) int {
	if line == 0 {
		return 1
	}
	return 0
}

func (f *deviceFile) format() []byte {
	var out strings.Builder
	fmt.Fprintf(&out, "version: %d\n", formatVersion)
	for _, pair := range [][2]string{{"name", f.name}, {"class", string(f.class)}, {"description", f.description}, {"host", f.host}, {"flags", f.flags}, {"source", f.source}} {
		if pair[1] != "" {
			out.WriteString(files.YAMLLine(pair[0], pair[1]))
		}
	}
	var unverified []string
	for _, figure := range figures {
		if given, found := f.entries[figure.key]; found {
			fmt.Fprintf(&out, "%s: %s\n", figure.key, given.text)
			if slices.Contains(f.unverified, figure.key) {
				unverified = append(unverified, figure.key)
			}
		}
	}
	if f.unified {
		out.WriteString("unified: true\n")
	}
	if len(unverified) > 0 {
		fmt.Fprintf(&out, "unverified: [%s]\n", strings.Join(unverified, ", "))
	}
	if f.calibration != "" {
		out.WriteString(files.YAMLLine("calibration", f.calibration))
	}
	if len(f.tuning) > 0 {
		out.WriteString("tuning:\n")
	}
	for _, name := range slices.Sorted(maps.Keys(f.tuning)) {
		fmt.Fprintf(&out, "  %s: %s\n", name, strconv.FormatFloat(f.tuning[name], 'g', -1, 64))
	}
	return []byte(out.String())
}
