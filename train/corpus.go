package train

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/gnn"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/model"
)

// item is a row, ready for the network.
type item struct {
	sample     *gnn.Sample
	logSeconds float32
	// file is a hash of the file's name, from which its fold follows.
	file int32
	// measured is nil for an analytic row.
	measured *measurement
}

type measurement struct {
	machine *cost.Machine
	// group and run number the rows' groups, from 1, and the sittings on each device.
	group, run      int
	analytic, floor float64
	// borrowed is the analytic time under the tuning of the other measured CPUs, or 0.
	borrowed         float64
	signals          model.Signals
	resident, serial bool
	labels           []gnn.Label
}

// sitting is one run on one device.
type sitting struct{ device, run string }

// corpus is all of the rows of some datasets.
type corpus struct {
	items    []item
	sittings []sitting
	about    []model.Dataset
	problems []dataset.Problem
	// strangers holds each measured CPU with the tuning of the others.
	strangers map[string]*cost.Machine
}

// foldModulus is a multiple of every count of folds up to 10, and the hash of a file is kept modulo it.
const foldModulus = 2520

func (it item) fold(folds int) int { return int(it.file) % folds }

// measuredDevices adds to known the devices of which the datasets have timings.
func measuredDevices(known []model.MeasuredDevice, datasets []*dataset.Dataset) []model.MeasuredDevice {
	known = slices.Clone(known)
	for _, d := range datasets {
		timed := map[string]bool{}
		for _, row := range d.Rows {
			timed[row.Device] = timed[row.Device] || !row.Analytic
		}
		devices := devicesOf(d)
		for _, name := range slices.Sorted(maps.Keys(timed)) {
			if !timed[name] || devices[name].err != nil {
				continue
			}
			m := opaque.Open(devices[name].device)
			if !slices.ContainsFunc(known, func(d model.MeasuredDevice) bool { return d.Name == m.Chip() && d.Class == m.Class }) {
				known = append(known, model.MeasuredDevice{Name: m.Chip(), Class: m.Class})
			}
		}
	}
	return known
}

func (c *corpus) load(ctx context.Context, d *dataset.Dataset, m *model.Model) error {
	items := make([]item, len(d.Rows))
	// Rows on one device share its figures and its tags.
	var shared sync.Map
	type deviceRole struct {
		machine  *cost.Machine
		measured bool
	}
	problems, err := eachCase(ctx, d, devicesOf(d), func(i int, k *kernel.Case) error {
		row, basic := d.Rows[i], k.Basic()
		in, err := m.Encoder.Encode(basic)
		if err != nil {
			return err
		}
		in.Tags = m.Tags(k.Machine, !row.Analytic)
		first, _ := shared.LoadOrStore(deviceRole{k.Machine, !row.Analytic}, &gnn.Sample{Context: in.Context, Tags: in.Tags})
		in.Context, in.Tags = first.(*gnn.Sample).Context, first.(*gnn.Sample).Tags
		if err := m.Network.Check(in.Sample); err != nil {
			return err
		}
		// The network learns one chip; the formulas carry that to several.
		seconds := row.Seconds * basic.Bill.Seconds() / k.Bill.Seconds()
		items[i] = item{sample: in.Sample, logSeconds: float32(math.Log(seconds)), file: int32(dataset.Fold(row.File, foldModulus))}
		if row.Analytic {
			in.Reference = nil
		} else {
			items[i].measured = &measurement{machine: k.Machine, analytic: basic.Bill.Seconds(), floor: basic.Bill.Floor, signals: model.SignalsOf(basic),
				resident: row.Resident, serial: row.Variant == "serial", labels: labelsOf(row.Loops, basic.Work, in.PartOf)}
			if stranger := c.strangers[k.Machine.Name]; stranger != nil {
				items[i].measured.borrowed = stranger.Bill(basic.Work, basic.Run).Seconds()
			}
		}
		return nil
	})
	c.problems = append(c.problems, problems...)
	if err == nil {
		c.add(d, items)
	}
	return err
}

// add numbers a dataset's groups and sittings, and records what it holds.
func (c *corpus) add(d *dataset.Dataset, items []item) {
	about, digest := model.Dataset{Name: filepath.Base(filepath.Clean(d.Dir))}, sha256.New()
	groups, files := map[string]int{}, map[string]bool{}
	var buffer []byte
	for i, it := range items {
		if it.sample == nil {
			continue
		}
		row := d.Rows[i]
		if files[row.File] = true; it.measured == nil {
			about.AnalyticRows++
		} else {
			about.MeasuredRows++
			if groups[row.Group] == 0 && row.Group != "" {
				groups[row.Group] = len(c.items) + 1
			}
			s := sitting{it.measured.machine.Chip(), row.Run}
			if it.measured.group, it.measured.run = groups[row.Group], slices.Index(c.sittings, s); it.measured.run < 0 {
				it.measured.run, c.sittings = len(c.sittings), append(c.sittings, s)
			}
		}
		// The digest covers what the network sees, so an edited kernel changes it.
		buffer = fmt.Append(buffer[:0], row.Device, row.Group, row.Run, it.file, it.logSeconds, row.Loops)
		buffer, _ = binary.Append(buffer, binary.LittleEndian, it.sample.Features)
		digest.Write(buffer)
		c.items = append(c.items, it)
	}
	about.Files, about.Digest = len(files), hex.EncodeToString(digest.Sum(nil)[:8])
	c.about = append(c.about, about)
}

// pick lists the indices of the items that satisfy test.
func (c *corpus) pick(test func(item) bool) (indices []int) {
	for i, it := range c.items {
		if test(it) {
			indices = append(indices, i)
		}
	}
	return indices
}
