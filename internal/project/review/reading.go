package review

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/safety/nest"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

// text is one state of a file, parsed under some flags.
type text struct {
	source predict.Source
	file   *parser.File
	*unit.Unit
	// names gives the repository's name for each file that it includes, and for itself.
	names map[*ast.Source]string
}

// reading is both states of a file under one set of flags.
type reading struct {
	// enabling holds the flags, beyond the build's own, that take some branches which it skips.
	enabling      []string
	after, before []*region
	// passes holds what was read of each changed file, and plain the changed loops that need no analysis.
	passes []pass
	plain  []place
	// twins lists the functions whose own text differs, and strays their new faults that are in no loop.
	twins  []twins
	strays []stray
}

// twins is both states of a function.
type twins struct {
	before, after *unit.Function
	file          string
}

type stray struct {
	faults.Fault
	fn   *unit.Function
	file string
}

// renamedFrom finds the one function that is gone and had the same parameters as a new one, or nil.
func renamedFrom(fn *unit.Function, before, after *text) *unit.Function {
	found := slices.DeleteFunc(before.Own(""), func(old *unit.Function) bool {
		return after.Twin(old.Function) != nil || len(old.Params) == 0 ||
			!slices.EqualFunc(old.Params, fn.Params, func(a, b *ast.Var) bool { return a.Name == b.Name })
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// findTwins looks at every function, with or without loops.
func (r *reviewer) findTwins(in *reading, before, after *text) {
	for _, def := range after.Functions {
		fn, file := after.Of(def), after.names[def.Def.Span.Source]
		if r.changed[file] == nil || !r.reportable(file) || r.Advise.Function != "" && fn.Name != r.Advise.Function {
			continue
		}
		var old *unit.Function
		var known []faults.Fault
		if before != nil {
			old = cmp.Or(before.Twin(fn.Function), renamedFrom(fn, before, after))
		}
		if old != nil && ast.ShapeOf(old.Def) == ast.ShapeOf(fn.Def) {
			continue
		} else if old != nil {
			known = old.FaultsIn()
		}
		for _, fault := range without(fn.FaultsIn(), known) {
			in.strays = append(in.strays, stray{fault, fn, file})
		}
		if old != nil && ast.OwnShapeOf(old.Def) != ast.OwnShapeOf(fn.Def) {
			in.twins = append(in.twins, twins{old, fn, file})
		}
	}
}

func parseAlone(source predict.Source, read func(string) ([]byte, error)) (t *text, err error) {
	if source.Text, err = read(source.Path); err != nil {
		return nil, err
	}
	file, err := parser.Parse(source.Path, source.Text, parser.Options{Flags: source.Flags, OtherFlags: source.OtherFlags, ReadFile: read})
	if err != nil {
		return nil, err
	}
	return &text{source: source, file: file, Unit: unit.New(opaque.Open(file), nest.Settings{})}, nil
}

// parse takes a file from its state's program, or else reads it alone.
func (r *reviewer) parse(source predict.Source, state linked, read func(string) ([]byte, error)) (t *text, err error) {
	if known, found := state.find(source); found {
		t = &text{source: known}
		t.Unit, t.file, err = opaque.Open(known)()
	} else {
		t, err = parseAlone(source, read)
	}
	if err != nil {
		return nil, err
	}
	t.names = map[*ast.Source]string{}
	for _, in := range t.Inclusions {
		if _, named := t.names[in.Source]; !named {
			t.names[in.Source] = r.nameOf(in.Source.Name)
		}
	}
	return t, nil
}

// maxReadings bounds the builds under which one file is read. Changed lines that none reaches are listed.
const maxReadings = 16

// read parses a file as the build does, and then under flags that enable what may matter of the rest.
func (r *reviewer) read(s *subject) error {
	source, err := r.WithFlags(predict.Source{Path: r.path(s.name)})
	if err != nil {
		return err
	}
	r.censor.watchFlags(slices.Concat(append(slices.Clone(source.OtherFlags), source.Flags)...))
	builds := [][]string{nil}
	var branches []branch
	for i := 0; i < len(builds); i++ {
		in := &reading{enabling: builds[i]}
		s.readings = append(s.readings, in)
		after, err := r.readUnder(s, in, source)
		if err != nil && i == 0 && !files.IsHeader(s.name) {
			return err
		}
		if after == nil {
			continue
		}
		if i == 0 {
			for _, w := range slices.Concat(after.file.Warnings(), after.file.UnreadLoops()) {
				s.out.Warnings = append(s.out.Warnings, w.String())
			}
		}
		for _, b := range r.wantedBranches(after) {
			if slices.ContainsFunc(branches, b.same) {
				continue
			}
			branches = append(branches, b)
			flags := slices.Concat(in.enabling, b.Enable())
			if !slices.ContainsFunc(builds, func(known []string) bool { return slices.Equal(known, flags) }) {
				builds = append(builds, flags)
			}
			if len(builds) > maxReadings {
				builds = builds[:maxReadings]
				s.out.Unread = append(s.out.Unread, b.lines("the file has too many builds to read them all"))
			}
		}
	}
	return nil
}

// readUnder returns nil for a file that is gone.
func (r *reviewer) readUnder(s *subject, in *reading, source predict.Source) (after *text, err error) {
	source.Flags = slices.Concat(source.Flags, in.enabling)
	old := predict.Source{Path: r.path(cmp.Or(r.origin[s.name], s.name)), Flags: source.Flags}
	before, _ := r.parse(old, r.then, r.readThen) // if it cannot be parsed, every loop counts as new
	if r.has(r.nameOf(source.Path)) {
		after, err = r.parse(source, r.now, r.readNow)
	}
	for _, fn := range r.functionsOf(before) {
		if r.worthAnalysing(in, before, fn, after) {
			in.before = append(in.before, r.regionsOf(fn, before)...)
		}
	}
	for _, fn := range r.functionsOf(after) {
		if r.worthAnalysing(in, after, fn, before) {
			in.after = append(in.after, r.regionsOf(fn, after)...)
		} else if before == nil || before.Twin(fn.Function) == nil {
			in.plain = append(in.plain, r.changedLoops(after, fn)...)
		}
	}
	in.after = slices.DeleteFunc(in.after, func(n *region) bool { return !r.reportable(n.file) })
	in.passes = slices.DeleteFunc(passesOf(after), func(p pass) bool { return r.changed[p.file] == nil && !r.reach[path.Base(p.file)] })
	in.pair()
	if after != nil {
		r.findTwins(in, before, after)
	}
	return after, err
}

func (r *reviewer) functionsOf(t *text) (list []*unit.Function) {
	if t == nil {
		return nil
	}
	for _, fn := range t.Functions {
		if (r.Advise.Function == "" || fn.IsCalled(r.Advise.Function)) && fn.Def.Any((*ast.Node).IsLoop) {
			list = append(list, t.Of(fn))
		}
	}
	return list
}

// worthAnalysing reports whether anything could be found in a function. Advice is
// only for a file's own text in its own build, so any other needs a directive or an earlier self that differs.
func (r *reviewer) worthAnalysing(in *reading, t *text, fn *unit.Function, other *text) bool {
	if fn.Def.Span.Source == t.Source && len(in.enabling) == 0 || fn.Def.Any(isDirective) {
		return true
	}
	if other == nil || other.Twin(fn.Function) == nil {
		return false
	}
	twin := other.Twin(fn.Function)
	return twin.Def.Any(isDirective) || ast.ShapeOf(twin.Def) != ast.ShapeOf(fn.Def)
}

// changedLoops lists a function's outermost loops in the files that differ.
func (r *reviewer) changedLoops(t *text, fn *unit.Function) (places []place) {
	fn.Def.Walk(func(n *ast.Node) bool {
		if name := t.names[n.Span.Source]; n.IsLoop() && r.reportable(name) {
			if changed, _ := r.changesIn(name); len(changed.within(n.Line(), n.Span.EndLine())) > 0 {
				places = append(places, place{name, n.Line()})
			}
		}
		return !n.IsLoop()
	})
	return places
}

// branch is a skipped one in a file of the repository.
type branch struct {
	ast.Skipped
	file string
}

func (b branch) same(other branch) bool {
	return b.file == other.file && b.Span.Start == other.Span.Start
}

var mentionsOpenMP = regexp.MustCompile(`\bomp\b`)

// wantedBranches lists those that hold changed lines, and then those that hold a directive or may include a changed file.
func (r *reviewer) wantedBranches(t *text) []branch {
	var first, then []branch
	for _, p := range passesOf(t) {
		if !r.has(p.file) {
			continue
		}
		for _, b := range p.skipped {
			changed, _ := r.changesIn(b.file)
			code := b.Span.Source.Text[b.Span.Start:b.Span.End]
			switch {
			case len(b.changed(changed)) > 0:
				first = append(first, b)
			case mentionsOpenMP.Match(code), slices.ContainsFunc(includedNames(code), func(base string) bool { return r.reach[base] }):
				then = append(then, b)
			}
		}
	}
	return append(first, then...)
}

func isDirective(n *ast.Node) bool { return n.Kind == ast.Omp }
