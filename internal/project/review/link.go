package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// linked is one state of the repository's C files as one program, by path.
type linked map[string]predict.Source

// maxLinked is the most files that are read as one program. In a larger repository each stands alone.
const maxLinked = 200

// link reads both states. A profile is of the current one, and so serves only the advice.
func (r *reviewer) link(ctx context.Context) (err error) {
	names := slices.DeleteFunc(slices.Concat(r.present, r.deleted()), func(name string) bool {
		return !files.IsSource(name) || !r.Covers(r.path(name)) || r.isPrivate(name, r.censor.unignores)
	})
	if len(names) > maxLinked || len(r.before) == 0 {
		return nil
	}
	unprofiled := r.Link
	unprofiled.Profile = ""
	if r.now, err = r.linkState(ctx, r.current, names, unprofiled, func(name string) string { return name }); err != nil {
		return err
	}
	// The base may lack the entry, and then its files stand alone.
	r.then, _ = r.linkState(ctx, r.earlier, names, unprofiled, func(name string) string { return cmp.Or(r.origin[name], name) })
	r.advised = r.now
	if r.Link.Profile != "" {
		r.advised, err = r.linkState(ctx, r.current, names, r.Link, func(name string) string { return name })
	}
	return err
}

func (r *reviewer) linkState(ctx context.Context, p *predict.Predictor, names []string, options predict.LinkOptions, nameIn func(string) string) (linked, error) {
	var sources []predict.Source
	seen := map[string]bool{}
	for _, name := range names {
		// An error is reported if the file is reviewed.
		if source, err := r.WithFlags(predict.Source{Path: r.path(name)}); err == nil && !seen[nameIn(name)] {
			r.censor.watchFlags(slices.Concat(append(slices.Clone(source.OtherFlags), source.Flags)...))
			source.Path, seen[nameIn(name)] = r.path(nameIn(name)), true
			sources = append(sources, source)
		}
	}
	sources, err := p.Link(ctx, sources, options)
	state := linked{}
	for _, source := range sources {
		state[source.Path] = source
	}
	return state, err
}

// find gives a file's linked self, if that was read under the same flags.
func (state linked) find(source predict.Source) (predict.Source, bool) {
	if known, found := state[source.Path]; found && slices.Equal(known.Flags, source.Flags) {
		return known, true
	}
	return source, false
}

func (state linked) unitOf(path string) *unit.Unit {
	if source, found := state[path]; found {
		u, _, _ := opaque.Open(source)() // nil if it could not be read
		return u
	}
	return nil
}

// callers lists the other files with a function that leads to one which differs in some files.
func (r *reviewer) callers(changed []string) (names []string) {
	for _, name := range changed {
		now, then := r.now.unitOf(r.path(name)), r.then.unitOf(r.path(cmp.Or(r.origin[name], name)))
		if now == nil || then == nil {
			continue
		}
		for _, fn := range now.Functions {
			if twin := then.Twin(fn); twin == nil || len(now.Whole.Units) == 1 || ast.ShapeOf(twin.Def) == ast.ShapeOf(fn.Def) {
				continue
			}
			for _, call := range now.Whole.Calls().CallsLeadingTo(fn) {
				if caller := r.nameOf(call.Caller.File.Source.Name); !slices.Contains(changed, caller) && !slices.Contains(names, caller) {
					names = append(names, caller)
				}
			}
		}
	}
	return names
}
