// Package review finds what a change does to the loop nests that it touches:
// advice worth taking, slowdowns, and faults in directives. It treats the change as untrusted.
package review

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/guard"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

// Options says how to review.
type Options struct {
	Predict predict.Options
	Advise  predict.AdviseOptions
	Link    predict.LinkOptions
	Policy  predict.Policy
	// WithFlags gives a file its compiler flags, and Covers says whether to look at it. Both take whole paths.
	WithFlags func(predict.Source) (predict.Source, error)
	Covers    func(path string) bool
	// Working, unless it is nil, is told of each file that is started on, and of how many there are. Its result is called at the end.
	Working func(name string, total int) (done func())
}

// reviewer is one call of Review.
type reviewer struct {
	*Change
	Options
	current, earlier   *predict.Predictor
	now, then, advised linked
	// cpu and gpu are where code as written runs. ports lists the TPUs and dataflow chips that the user names.
	cpu, gpu string
	ports    []string
	// threads is the size of a team there. slowed holds the functions that have a slowdown of their own.
	threads int
	slowed  map[string]bool

	censor *censor
	// readNow and readThen read code in the two states.
	readNow, readThen func(path string) ([]byte, error)
	reach             map[string]bool
	changed           map[string]func() (changedLines, error)
}

// subject is a C file that the change may alter.
type subject struct {
	name string
	// readings starts with the build's own.
	readings []*reading
	// out is what has been found through the file, in it or in those that it includes.
	out      report.Review
	touched  []place
	outcomes []*outcome
	edits    map[string]*patch
}

// place is a line of a file of the repository.
type place struct {
	file string
	line int
}

// Review looks at each loop nest that the change touches. A file that cannot be read is listed in the result's Problems.
func (c *Change) Review(ctx context.Context, options Options) (*report.Review, error) {
	r := newReviewer(ctx, c, options)
	if err := r.load(); err != nil {
		return nil, err
	}
	if err := r.link(ctx); err != nil {
		return nil, err
	}
	var subjects []*subject
	affected := c.affected(r.reach, r.forcesInclude)
	for _, name := range slices.Concat(affected, r.callers(affected), c.deleted()) {
		if r.Covers(c.path(name)) || r.includesCovered(name) {
			subjects = append(subjects, &subject{name: name, edits: map[string]*patch{}})
		}
	}
	if err := r.each(ctx, subjects, r.read); err != nil {
		return nil, err
	}
	r.pairAll(subjects)
	if err := r.each(ctx, subjects, r.examine); err != nil {
		return nil, err
	}
	if err := r.each(ctx, subjects, r.examineCallers(subjects)); err != nil {
		return nil, err
	}
	keepHeaviest(subjects)
	if err := r.each(ctx, subjects, func(s *subject) error { return r.conclude(ctx, s) }); err != nil {
		return nil, err
	}
	return r.gather(subjects), nil
}

func newReviewer(ctx context.Context, c *Change, options Options) *reviewer {
	r := &reviewer{Change: c, Options: options, censor: newCensor(c), reach: c.reached()}
	r.readNow, r.readThen = r.censor.watch(c.ReadSource), r.censor.watch(c.readSourceBefore)
	r.changed = map[string]func() (changedLines, error){}
	for name := range c.before {
		r.changed[name] = sync.OnceValues(func() (changedLines, error) {
			hunks, err := c.hunksOf(ctx, name)
			return linesOf(hunks), err
		})
	}
	return r
}

func (r *reviewer) changesIn(name string) (changedLines, error) {
	if changed := r.changed[name]; changed != nil && r.has(name) {
		return changed()
	}
	return changedLines{}, nil
}

// reportable reports whether findings may be placed in a file.
func (r *reviewer) reportable(name string) bool { return r.has(name) && r.Covers(r.path(name)) }

// includesCovered reports whether a file that is left out may be the only way into a changed one that is not.
func (r *reviewer) includesCovered(name string) bool {
	for changed := range r.before {
		if !files.IsSource(changed) && slices.Contains(r.includes[name], path.Base(changed)) && r.reportable(changed) {
			return true
		}
	}
	return false
}

// passes is how often each file is worked on.
const passes = 4

// each does a job for each file, on every core. One that fails costs only its own findings.
func (r *reviewer) each(ctx context.Context, subjects []*subject, job func(*subject) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range subjects {
		group.Go(func() error {
			if r.Working != nil {
				defer r.Working(s.name, passes*len(subjects))()
			}
			if ctx.Err() == nil {
				s.problem(r.guarded(s, job))
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (r *reviewer) guarded(s *subject, job func(*subject) error) (err error) {
	defer guard.File(r.path(s.name), &err)
	return job(s)
}

func (s *subject) problem(err error) {
	if err != nil {
		s.out.Problems = append(s.out.Problems, err.Error())
	}
}

// gather joins what was found through each file. A header's findings come through every file that includes it.
func (r *reviewer) gather(subjects []*subject) *report.Review {
	found := &report.Review{Problems: slices.Clone(r.problems), Unread: slices.Clone(r.unread)}
	touched := map[place]bool{}
	coverage := r.newCoverage(subjects)
	var parts []*report.Review
	for _, s := range subjects {
		if files.IsHeader(s.name) && coverage.included[s.name] {
			s.out.Warnings = nil // a header need not stand alone
		}
		parts = append(parts, &s.out)
		for _, at := range s.touched {
			touched[at] = true
		}
	}
	found.Add(parts...)
	found.Regions = len(touched)
	coverage.list(found)
	r.censor.clean(found)
	found.Sort()
	return found
}

func (r *reviewer) load() (err error) {
	r.Policy.Sure, r.gpu = true, "h100-sxm"
	if r.current, err = r.predictor(r.readNow); err != nil {
		return err
	}
	if r.earlier, err = r.predictor(r.readThen); err != nil {
		return err
	}
	for _, spec := range slices.Backward(r.Advise.Devices) {
		if spec == "all" {
			continue
		}
		d, err := r.current.Device(spec)
		if err != nil {
			return err
		}
		switch d.Class() {
		case "cpu":
			r.cpu = spec
		case "gpu":
			r.gpu = spec
		default:
			r.ports = append(r.ports, d.Name())
		}
	}
	if len(r.Advise.Devices) == 0 {
		r.Advise.Devices = r.current.DefaultDevices()[:1] // no other could be advised
	}
	if r.cpu == "" && r.Policy.Offload {
		r.cpu = r.gpu // code outside target regions runs on its host
	}
	r.cpu = cmp.Or(r.cpu, r.current.DefaultDevices()[0])
	cpu, err := r.current.Device(r.cpu)
	if err == nil {
		r.threads = cmp.Or(r.Advise.Threads, opaque.Open(cpu).Threads())
	}
	return err
}

// predictor reads code from one state, and its model and devices as settings.
func (r *reviewer) predictor(readCode func(string) ([]byte, error)) (*predict.Predictor, error) {
	options := r.Predict
	options.ReadFile = func(path string) ([]byte, error) {
		// Code can include any file, so all but the model pass the censor.
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case path == options.Model:
			return r.ReadSmallSetting(path)
		case (extension == ".yaml" || extension == ".yml") && !r.isCode(r.nameOf(path)):
			return r.censor.watch(r.ReadSmallSetting)(path)
		}
		return readCode(path)
	}
	return predict.Load(options)
}

func (r *reviewer) forcesInclude(name string) bool {
	source, _ := r.WithFlags(predict.Source{Path: r.path(name)}) // an error is reported if the file is reviewed
	parsed, _ := files.PreprocessorFlags(source.Flags)
	return slices.ContainsFunc(parsed, files.Flag.IsForced)
}
