package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/cost"
	"github.com/loopcast/loopcast/internal/estimate/kernel"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/lab/synth"
	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/parser"
)

// GenerateOptions says what to generate. The zero value gives 200 kernels at 4 sizes on every built-in device.
type GenerateOptions struct {
	Kernels, Sizes int
	Seed           uint64
	Devices        []*accelerators.Device
	// DevicesPerRow, unless it is 0, labels each variant on only that many of the devices that can run it, drawn at random.
	DevicesPerRow int
	// Progress, if set, is told of each finished kernel. Several goroutines may call it.
	Progress func(done, total int)
}

// Generate writes a dataset of random kernels, in all their variants, labelled by the
// analytic models. The same options give the same files. It will not replace measurements.
func Generate(ctx context.Context, dir string, options GenerateOptions) (*Dataset, error) {
	options.Kernels, options.Sizes = cmp.Or(options.Kernels, 200), cmp.Or(options.Sizes, 4)
	if options.Kernels < 0 || options.Sizes < 0 || options.DevicesPerRow < 0 || options.Kernels > maxGenerated/options.Sizes {
		return nil, fmt.Errorf("the counts must be positive, and kernels times sizes at most %d", maxGenerated)
	}
	if old, err := Read(dir); err == nil && (len(old.Problems) > 0 || slices.ContainsFunc(old.Rows, func(r Row) bool { return !r.Analytic })) {
		return nil, fmt.Errorf("%s holds measurements, which generating would replace: name another directory", old.Table)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	g, err := newGenerator(dir, options)
	if err != nil {
		return nil, err
	}
	rows := make([][]Row, options.Kernels)
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range rows {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				rows[i], err = g.kernel(i)
			}
			if options.Progress != nil {
				options.Progress(int(done.Add(1)), len(rows))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	d := &Dataset{Dir: dir, Table: filepath.Join(dir, tableName), Rows: slices.Concat(rows...)}
	return d, Write(dir, d.Rows)
}

const maxGenerated = 1_000_000

type generator struct {
	GenerateOptions
	dir string
	// cpus, gpus and ports hold the devices that run each kind of variant.
	cpus, gpus, ports []*cost.Machine
	yardstick         *cost.Machine
}

func newGenerator(dir string, options GenerateOptions) (*generator, error) {
	g := &generator{GenerateOptions: options, dir: dir}
	if err := os.MkdirAll(filepath.Join(dir, "kernels"), 0o755); err != nil {
		return nil, files.Describe(dir, err)
	}
	for _, name := range accelerators.Names() {
		d, err := accelerators.Load(name)
		if err != nil {
			return nil, err
		}
		if name == "xeon-16" {
			g.yardstick = opaque.Open(d)
		}
		if len(options.Devices) == 0 {
			g.Devices = append(g.Devices, d)
		}
	}
	for _, d := range g.Devices {
		if err := AddDevice(dir, d); err != nil {
			return nil, err
		}
		// The labels are for the device as the dataset describes it, which may be calibrated.
		d, err := (&Dataset{Dir: dir}).Devices().Load(d.Name())
		if err != nil {
			return nil, err
		}
		switch m := opaque.Open(d); m.Class {
		case cost.CPU:
			g.cpus = append(g.cpus, m)
		case cost.GPU:
			g.gpus = append(g.gpus, m)
		default:
			g.ports = append(g.ports, m)
		}
	}
	return g, nil
}

// The serial times over which a kernel's sizes are spread, and the most memory that it may use.
const (
	shortestSeconds = 5e-6
	longestSeconds  = 3
	largestBytes    = 4 << 30
)

func (g *generator) kernel(index int) (rows []Row, err error) {
	made := synth.Kernel(g.Seed, index)
	defer guard.File(made.Name, &err)
	random := rand.New(rand.NewPCG(g.Seed, uint64(index)+1<<40))
	name := filepath.Join("kernels", made.Name+".c")
	read := func(text []byte) (*unit.Unit, error) {
		file, err := parser.Parse(name, text, parser.Options{})
		if err != nil {
			return nil, err
		}
		return unit.New(opaque.Open(file), nest.Settings{Trusting: true}), nil
	}
	plain, err := read([]byte(made.Text))
	if err != nil {
		return nil, err
	}
	serial, err := plain.Named(made.Function)
	if err != nil {
		return nil, err
	}
	text, copies := kernel.WriteCopies(serial, kernel.StandardRecipes(random, true), math.MaxInt)
	// The labels are for the text as written, so that training sees what reading the file gives.
	whole, err := read(text)
	if err != nil {
		return nil, err
	}
	var sets []map[string]float64
	for size := range g.Sizes {
		position := (float64(size) + random.Float64()) / float64(g.Sizes)
		sets = append(sets, kernel.DrawSizes(serial, nil, g.yardstick, random, shortestSeconds*math.Pow(longestSeconds/shortestSeconds, position), largestBytes))
	}
	for _, c := range copies {
		fn, err := whole.Named(c.Name)
		if err != nil {
			return nil, err
		}
		subject := kernel.Whole(fn, nil)
		for size, set := range sets {
			row := Row{File: name, Function: c.Name, Set: set, Group: fmt.Sprintf("%s/%d", made.Name, size+1), Variant: c.Variant(), Family: made.Family,
				Resident: c.Resident(), Analytic: true}
			rows = append(rows, g.label(row, c, subject.At(unit.Given{Set: set}, 0), random)...)
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Group, b.Group) })
	return rows, files.Write(filepath.Join(g.dir, name), text)
}

func (g *generator) label(row Row, c kernel.Copy, sized *kernel.Sized, random *rand.Rand) (rows []Row) {
	draw := func(machines []*cost.Machine, count int) []*cost.Machine {
		if count == 0 || count >= len(machines) {
			return machines
		}
		machines = slices.Clone(machines)
		random.Shuffle(len(machines), func(i, j int) { machines[i], machines[j] = machines[j], machines[i] })
		return machines[:count]
	}
	machines := draw(g.cpus, g.DevicesPerRow)
	if c.Recipe.Base == schedule.GPU {
		machines = draw(g.gpus, g.DevicesPerRow)
	} else if c.Recipe == (schedule.Recipe{}) {
		// Ports ignore directives, so only the plain code is labelled, on more of them.
		machines = slices.Concat(machines, draw(g.ports, 5*g.DevicesPerRow))
	}
	for _, m := range machines {
		row.Device, row.Threads = m.Name, 0
		if m.Class == cost.CPU {
			if row.Threads = 1; c.Recipe.Base == schedule.CPU {
				row.Threads = max(int(m.Cores)>>max(random.IntN(7)-3, 0), min(int(m.Cores), 2))
			}
		}
		row.Seconds = sized.On(m, cost.Run{Threads: row.Threads}).Bill.Seconds()
		rows = append(rows, row)
	}
	return rows
}
