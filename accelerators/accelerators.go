// Package accelerators describes devices: CPUs, GPUs, TPUs and dataflow chips.
//
// A Device is a handle: its figures come from a versioned YAML file, and its
// class selects the analytic model that turns a kernel's work into seconds and joules.
package accelerators

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

//go:embed devices/*.yaml
var builtinFiles embed.FS

type machine = opaque.Box[*cost.Machine]

// Device is a device, or several chips of one kind. It is never changed, and so is safe for concurrent use.
type Device struct {
	machine
	file *deviceFile
	host *Device
}

// Names lists the built-in devices.
func Names() []string {
	entries, _ := builtinFiles.ReadDir("devices")
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
}

// Loader finds devices. The zero value knows the built-in ones, and reads files from disk.
type Loader struct {
	// Dirs holds files named NAME.yaml, which come before the built-in device of that name.
	Dirs []string
	// ReadFile reads device files. Nil reads regular files from disk.
	ReadFile func(path string) ([]byte, error)
}

// Load is Loader.Load with the zero Loader.
func Load(spec string) (*Device, error) { return Loader{}.Load(spec) }

// Load finds a device by name, or reads a .yaml file. "host" is this machine's CPU. A suffix asks for
// several chips: "h100-sxm:8", "tpu-v4:4x4x8", "tpu-v4:4x4x8:twisted".
func (l Loader) Load(spec string) (*Device, error) {
	name, chips := spec, ""
	if colon := strings.Index(filepath.Base(spec), ":"); colon >= 0 && !isFile(spec) {
		cut := len(spec) - len(filepath.Base(spec)) + colon
		name, chips = spec[:cut], spec[cut+1:]
	}
	d, err := l.find(name, nil)
	if err != nil || name == spec {
		return d, err
	}
	return d.several(chips)
}

func isFile(spec string) bool {
	extension := strings.ToLower(filepath.Ext(spec))
	return extension == ".yaml" || extension == ".yml"
}

const maxFileBytes = 1 << 20

func (l Loader) read(path string) ([]byte, error) {
	if l.ReadFile != nil {
		return l.ReadFile(path)
	}
	return files.Read(path, maxFileBytes)
}

// find loads one chip. open lists the files that are being read, so that none can rest on itself.
func (l Loader) find(name string, open []string) (*Device, error) {
	var paths []string
	if isFile(name) {
		paths = []string{name}
	} else if filepath.IsLocal(name) {
		for _, dir := range l.Dirs {
			paths = append(paths, filepath.Join(dir, name+".yaml"), filepath.Join(dir, name+".yml"))
		}
	}
	for _, path := range paths {
		if slices.Contains(open, path) && isFile(name) {
			return nil, fmt.Errorf("%s extends itself", path)
		} else if slices.Contains(open, path) {
			continue
		}
		text, err := l.read(path)
		if err == nil {
			return l.parse(path, text, append(open, path))
		} else if isFile(name) || !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return builtin(strings.ToLower(name))
}

var builtins sync.Map // of name to *Device

func builtin(name string) (*Device, error) {
	if known, found := builtins.Load(name); found {
		return known.(*Device), nil
	}
	text, err := builtinFiles.ReadFile("devices/" + name + ".yaml")
	if name == hostName {
		text = hostFile()
	} else if err != nil {
		return nil, fmt.Errorf("unknown device %q: name a .yaml file, host, or one of %s", name, strings.Join(Names(), ", "))
	}
	d, err := Loader{ReadFile: func(string) ([]byte, error) { return nil, fs.ErrNotExist }}.parse(name+".yaml", text, nil)
	if err != nil {
		return nil, err
	}
	known, _ := builtins.LoadOrStore(name, d)
	return known.(*Device), nil
}

// Parse reads the text of a device file. path is for messages, and locates the files that it names.
func Parse(path string, text []byte) (*Device, error) {
	return Loader{}.parse(path, text, []string{path})
}

const maxChips = 1 << 16

func (d *Device) several(chips string) (*Device, error) {
	m := *opaque.Open(d)
	shape, twisted := strings.CutSuffix(chips, ":twisted")
	m.Name, m.Twisted = m.Name+":"+chips, twisted
	for length := range strings.SplitSeq(shape, "x") {
		count, err := strconv.Atoi(length)
		if m.Shape = append(m.Shape, count); err != nil || count < 1 || count > maxChips || m.Chips() > maxChips {
			return nil, fmt.Errorf("device %s: %q is not a count or shape of up to %d chips, such as 8 or 4x4x8", m.Name, shape, maxChips)
		}
	}
	switch {
	case len(m.Shape) > 1 && len(m.Shape) != int(m.Fabric.Axes):
		return nil, fmt.Errorf("device %s: its fabric has %g axes; give a count or a shape with that many", m.Name, m.Fabric.Axes)
	case twisted && !twistable(m.Shape, int(m.Fabric.Wrap)):
		return nil, fmt.Errorf("device %s: only a 3-D torus of k x k x 2k or k x 2k x 2k chips, with wraparound, can be twisted", m.Name)
	}
	return &Device{opaque.Seal(&m), d.file, d.host}, nil
}

func twistable(shape []int, wrap int) bool {
	s := slices.Sorted(slices.Values(shape))
	return len(s) == 3 && s[0]%wrap == 0 && s[2] == 2*s[0] && (s[1] == s[0] || s[1] == s[2])
}

// Name is the device's name, with its number of chips if there are several.
func (d *Device) Name() string { return opaque.Open(d).Name }

// Class is "cpu", "gpu", "tpu" or "dataflow".
func (d *Device) Class() string { return string(opaque.Open(d).Class) }

// Description says in a line what the device is.
func (d *Device) Description() string { return d.file.description }

// Source says where the figures come from.
func (d *Device) Source() string { return d.file.source }

// Host is the CPU that drives an accelerator; nil for a CPU.
func (d *Device) Host() *Device { return d.host }

// Figure is one entry of a device file.
type Figure struct {
	Key string `json:"key"`
	// Text is as the file has it, with its unit; Value is in bytes, seconds, hertz or watts.
	Text  string  `json:"text"`
	Value float64 `json:"value"`
	// Unverified marks a figure that no source confirms.
	Unverified bool `json:"unverified"`
}

// Figures lists the device's figures.
func (d *Device) Figures() []Figure {
	var list []Figure
	for _, f := range figures {
		if entry, found := d.file.entries[f.key]; found {
			list = append(list, Figure{f.key, entry.text, entry.value, slices.Contains(d.file.unverified, f.key)})
		}
	}
	return list
}

// Tuning gives the factors by which the file scales its model's costs.
func (d *Device) Tuning() map[string]float64 { return maps.Clone(d.file.tuning) }

// Tuned returns the device with other tuning factors. note says how they were found.
func (d *Device) Tuned(tuning map[string]float64, note string) (*Device, error) {
	file := *d.file
	file.tuning, file.calibration = tuning, cmp.Or(note, file.calibration)
	return Loader{}.assemble(d.Name(), &file, d.host)
}

// YAML is a complete device file for one chip, which extends no other.
func (d *Device) YAML() []byte { return d.file.format() }
