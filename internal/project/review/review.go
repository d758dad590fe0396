// Package review finds what a change does to the loop nests that it touches:
// advice worth taking, slowdowns, and faults in directives. It treats the change as untrusted.
package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

// Options says how to review.
type Options struct {
	Predict predict.Options
	Advise  predict.AdviseOptions
	Policy  predict.Policy
	// WithFlags gives a file its compiler flags, and Covers says whether to look at it. Both take whole paths.
	WithFlags func(predict.Source) (predict.Source, error)
	Covers    func(path string) bool
}

// reviewer is one call of Review.
type reviewer struct {
	*Change
	Options
	current, earlier *predict.Predictor
	// cpu and gpu are where code as written runs. ports lists the TPUs and dataflow chips that the user names.
	cpu, gpu string
	ports    []string
	out      report.Review
}

// state is a file's regions after the change and before it.
type state struct {
	name          string
	source        predict.Source
	earlierText   []byte
	after, before []*region
}

// Review looks at each loop nest that the change touches. A file that cannot be read is listed in the result's Problems.
func (c *Change) Review(ctx context.Context, options Options) (*report.Review, error) {
	r := &reviewer{Change: c, Options: options}
	if err := r.load(); err != nil {
		return nil, err
	}
	var states []*state
	var earlier []*region
	for _, name := range slices.Concat(c.affected(r.forcesInclude), r.deleted()) {
		if !r.Covers(c.path(name)) {
			continue
		} else if s, err := r.read(name); err != nil {
			r.problem(err)
		} else {
			states, earlier = append(states, s), append(earlier, s.before...)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	for _, s := range states {
		pair(s.after, s.before, nil)
	}
	for _, s := range states {
		pair(s.after, nil, earlier)
		if err := r.file(ctx, s); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			r.problem(err)
		}
	}
	r.out.Sort()
	return &r.out, nil
}

// relative takes the repository's place out of a message, which may be published.
func (r *reviewer) relative(text string) string { return strings.ReplaceAll(text, r.Root+"/", "") }

func (r *reviewer) problem(err error) {
	r.out.Problems = append(r.out.Problems, r.relative(err.Error()))
}

func (r *reviewer) load() (err error) {
	r.Policy.Sure, r.gpu = true, "h100-sxm"
	for _, spec := range slices.Backward(r.Advise.Devices) {
		if spec == "all" {
			continue
		}
		d, err := accelerators.Loader{ReadFile: r.ReadSource}.Load(spec)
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
		r.Advise.Devices = predict.DefaultDevices()[:1] // no other could be advised
	}
	if r.cpu == "" && r.Policy.Offload {
		r.cpu = r.gpu // code outside target regions runs on its host
	}
	options := r.Predict
	options.ReadFile = r.ReadSource
	r.current, err = predict.Load(options)
	if err != nil {
		return err
	}
	options.ReadFile = r.readBefore
	r.earlier, err = predict.Load(options)
	return err
}

func (r *reviewer) forcesInclude(name string) bool {
	source, _ := r.WithFlags(predict.Source{Path: r.path(name)}) // an error is reported if the file is reviewed
	parsed, _ := files.PreprocessorFlags(source.Flags)
	return slices.ContainsFunc(parsed, files.Flag.IsForced)
}

// deleted lists the C files that are gone and were not renamed. Their loops may have moved.
func (r *reviewer) deleted() []string {
	renamed := slices.Collect(maps.Values(r.origin))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.before)), func(name string) bool {
		_, exists := slices.BinarySearch(r.present, name)
		return exists || !isC(name) || slices.Contains(renamed, name)
	})
}

func (r *reviewer) read(name string) (*state, error) {
	s := &state{name: name, source: predict.Source{Path: r.path(name)}}
	var err error
	s.source, err = r.WithFlags(s.source)
	if err != nil {
		return nil, err
	}
	old := predict.Source{Path: r.path(cmp.Or(r.origin[name], name)), Flags: s.source.Flags}
	old.Text, err = r.readBefore(old.Path)
	if err == nil {
		// If the earlier state cannot be parsed, every loop counts as new.
		s.before, _, _ = r.nestsOf(old, r.readBefore)
		s.earlierText = old.Text
	}
	if _, exists := slices.BinarySearch(r.present, name); !exists {
		return s, nil
	}
	s.source.Text, err = r.ReadSource(s.source.Path)
	if err != nil {
		return nil, err
	}
	after, file, err := r.nestsOf(s.source, r.ReadSource)
	s.after = after
	if err != nil && files.IsHeader(name) {
		return s, nil // a header need not stand alone
	} else if err != nil {
		return nil, err
	}
	for _, w := range slices.Concat(file.Warnings(), file.UnreadLoops()) {
		r.out.Warnings = append(r.out.Warnings, r.relative(w.String()))
	}
	return s, nil
}

func (r *reviewer) file(ctx context.Context, s *state) error {
	touched := slices.DeleteFunc(slices.Clone(s.after), func(n *region) bool { return n.Ignored() || !n.touched() && len(n.newFaults()) == 0 })
	if len(touched) == 0 {
		return nil
	}
	r.out.Regions += len(touched)
	f, err := r.newFinder(ctx, s)
	if err != nil {
		return err
	}
	options := r.Advise
	for _, n := range touched {
		options.Lines = append(options.Lines, n.Line())
		r.out.Findings = append(r.out.Findings, f.faults(n)...)
		if err := r.slowdown(ctx, f, n); err != nil {
			r.problem(err)
		}
	}
	advice, err := r.current.Advise(ctx, s.source, options)
	if err == nil {
		r.advise(f, advice, touched)
	}
	return err
}

func (r *reviewer) advise(f *finder, advice *predict.Advice, touched []*region) {
	var taken []predict.Choice
	choices := advice.Choose(r.Policy)
	if err := advice.Check(choices); err != nil {
		r.problem(err)
		choices = nil
	}
	for _, c := range choices {
		if n := covering(touched, c.Region.Line, c.Region.EndLine); len(c.Region.DefaultSizes) == 0 && n != nil {
			taken, r.out.Findings = append(taken, c), append(r.out.Findings, f.change(n, c, advice.Apply([]predict.Choice{c})))
		}
	}
	r.out.Patch += report.Diff(f.name, advice.Text(), advice.Apply(taken))
	for _, region := range advice.Regions {
		n := covering(touched, region.Line, region.EndLine)
		port := slices.IndexFunc(region.Options, func(o predict.Option) bool { return o.Port && slices.Contains(r.ports, o.Device) })
		switch {
		case n == nil || n.Offloaded() && !r.Policy.Offload:
		case len(region.DefaultSizes) > 0:
			r.unsized(f.name, region)
		case port >= 0 && r.Policy.Worth(region.Best().Prediction, region.Options[port].Prediction):
			r.out.Findings = append(r.out.Findings, f.port(n, &region, region.Options[port]))
		}
	}
}

// unsized lists a region whose sizes are unknown, if it has anything to gain.
func (r *reviewer) unsized(name string, region predict.Region) {
	if len(report.Patchable(region).Edits) == 0 && len(region.BreakEven) == 0 {
		return
	}
	entry := report.Unsized{File: name, Line: region.Line, Function: region.Function, Sizes: region.DefaultSizes, BreakEven: []string{}}
	for _, b := range region.BreakEven {
		entry.BreakEven = append(entry.BreakEven, report.BreakEven(b))
	}
	r.out.Unsized = append(r.out.Unsized, entry)
}
