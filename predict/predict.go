// Package predict says how long C and OpenMP code takes on a CPU, GPU, TPU or
// dataflow chip, and which change and device are best, without compiling or
// running anything.
//
// Load a Predictor once, then call Score, Advise and Place from any number of goroutines.
package predict

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/model"
	"github.com/loopcast/loopcast/internal/estimate/timeline"
	"github.com/loopcast/loopcast/internal/safety/nest"
)

//go:embed shipped.model
var shippedModel []byte

var shipped = sync.OnceValue(func() *model.Model {
	m, _ := model.Parse(shippedModel) // every test that predicts shows that it parses
	return m
})

// ShippedModel returns the embedded model's file, to fine-tune from.
func ShippedModel() []byte { return slices.Clone(shippedModel) }

// Options configures a Predictor. The zero value uses the embedded model.
type Options struct {
	// Model is the path of a model file.
	Model string
	// Predictor is "analytic", "graph" or "hybrid". The default is hybrid if the model has seen timings, and otherwise graph.
	Predictor string
	// AssumeDistinct states that different arrays, and the rows of an array of pointers, never overlap.
	AssumeDistinct bool
	// StrictAlias hides the options that rest on pointers or strides, and StrictFP those that reorder floating-point sums.
	StrictAlias, StrictFP bool
	// Sizes holds a project's sizes. A request's own, and comments in the source, come first.
	Sizes map[string]float64
	// DeviceDirs holds device files named NAME.yaml, which come before the built-in devices.
	DeviceDirs []string
	// ReadFile reads sources, headers, device files and the model. It must report a missing
	// file with an error that matches fs.ErrNotExist. Nil reads regular files from disk.
	ReadFile func(path string) ([]byte, error)
}

// Predictor answers questions about code. It is safe for concurrent use, and keeps a
// bounded cache of parsed sources, keyed by their content. Device files are read once.
type Predictor struct {
	pricing
	options   Options
	model     func() *model.Model
	sources   *sourceCache
	devices   *lru.Cache[string, *accelerators.Device]
	timelines *timelineCache
	// home is the device that the model carries, or nil.
	home *accelerators.Device
}

// pricing lets this module time code that it has analysed itself.
type pricing = opaque.Box[func(sized *kernel.Sized, device string, threads int) (Prediction, *kernel.Case, error)]

const maxCachedDevices = 256

// Load makes a Predictor.
func Load(options Options) (*Predictor, error) {
	if options.Predictor != "" && !slices.Contains(model.Predictors, options.Predictor) {
		return nil, fmt.Errorf("unknown predictor %q: it must be one of %s", options.Predictor, strings.Join(model.Predictors, ", "))
	}
	p := &Predictor{options: options, model: shipped}
	p.pricing = opaque.Seal(p.price)
	var usual toolchain.Toolchain
	if options.Model == "" {
		go shipped() // while the first source is parsed
	} else if m, err := loadModel(options); err != nil {
		return nil, err
	} else {
		p.model = func() *model.Model { return m }
		if m.Home != nil {
			device, err := accelerators.Parse(options.Model+"'s device", []byte(m.Home.Device))
			if err != nil {
				return nil, err
			}
			p.home, usual = device, toolchain.Parse(m.Home.Flags)
		}
	}
	read := options.ReadFile
	if read == nil {
		read = files.ReadSource
	}
	p.sources = newSourceCache(read, nest.Settings{AssumeDistinct: options.AssumeDistinct, StrictAlias: options.StrictAlias, StrictFP: options.StrictFP})
	p.sources.usual = usual
	var devicesErr, timelinesErr error
	p.devices, devicesErr = lru.New[string, *accelerators.Device](maxCachedDevices)
	p.timelines, timelinesErr = lru.New[timelineKey, func() (*timeline.Timeline, error)](maxCachedTimelines)
	return p, cmp.Or(devicesErr, timelinesErr)
}

func loadModel(options Options) (*model.Model, error) {
	if options.ReadFile == nil {
		return model.Load(options.Model)
	}
	data, err := options.ReadFile(options.Model)
	if err != nil {
		return nil, err
	}
	m, err := model.Parse(data)
	return m, files.Describe(options.Model, err)
}

// Name is the predictor that answers: "analytic", "graph" or "hybrid".
func (p *Predictor) Name() string { return cmp.Or(p.options.Predictor, p.model().DefaultPredictor()) }

// Warning is a caveat about the model, such as that the formulas have changed since it was trained, or "".
func (p *Predictor) Warning() string {
	if p.options.Model == "" {
		return "" // a test holds the embedded one to this release's formulas
	}
	return p.model().Warning()
}

// DefaultDevices lists the devices that Advise and Place use if given none: one of each class.
func DefaultDevices() []string { return []string{"xeon-16", "h100-sxm", "tpu-v5p", "sn40l"} }

// DefaultDevices is the package's list, with the model's own device as its CPU if it carries one.
func (p *Predictor) DefaultDevices() []string {
	devices := DefaultDevices()
	if p.home != nil {
		devices[0] = p.home.Name()
	}
	return devices
}

// Device finds a device as a request would: the model's own, a built-in one or a file.
func (p *Predictor) Device(spec string) (d *accelerators.Device, err error) {
	if p.home != nil && spec == p.home.Name() {
		return p.home, nil
	}
	d, found := p.devices.Get(spec)
	if !found {
		if d, err = (accelerators.Loader{Dirs: p.options.DeviceDirs, ReadFile: p.options.ReadFile}).Load(spec); err == nil {
			p.devices.Add(spec, d)
		}
	}
	return d, err
}

func (p *Predictor) device(spec string) (*cost.Machine, error) {
	d, err := p.Device(spec)
	if err != nil {
		return nil, err
	}
	return opaque.Open(d), nil
}

// lineup loads some devices, and finds the baseline: the first CPU, or else the first device's host.
func (p *Predictor) lineup(specs []string) (machines []*cost.Machine, baseline *cost.Machine, err error) {
	if len(specs) == 0 {
		specs = p.DefaultDevices()
	} else if at := slices.Index(specs, "all"); at >= 0 {
		specs = slices.Concat(specs[:at], specs[at+1:], p.DefaultDevices(), accelerators.Names())
	}
	for _, spec := range specs {
		m, err := p.device(spec)
		if err != nil {
			return nil, nil, err
		}
		if !slices.ContainsFunc(machines, func(other *cost.Machine) bool { return other.Name == m.Name }) {
			machines = append(machines, m)
		}
		if baseline == nil && m.Class == cost.CPU {
			baseline = m
		}
	}
	return machines, cmp.Or(baseline, machines[0].Host), nil
}
