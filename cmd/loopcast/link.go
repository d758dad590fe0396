package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/predict"
)

func (p *project) registerRun(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&p.run.Entry, "entry", "", "the `function` that the program starts from (default main)")
	f.Var(value{"words", "", func(text string) (err error) {
		p.run.Args, err = files.SplitCommand(text, false)
		p.argsGiven = true
		return err
	}}, "args", "the program's command line, without its name")
	f.StringVar(&p.run.Profile, "profile", "", "counts from a run: the `path` of gcov's JSON files, or of an llvm-cov export")
}

func (p *project) linkOptions() predict.LinkOptions {
	options := predict.LinkOptions{Entry: cmp.Or(p.run.Entry, p.config.Entry), Args: p.config.Args, Profile: cmp.Or(p.run.Profile, p.config.Profile)}
	if p.argsGiven {
		options.Args = p.run.Args
	}
	return options
}

// maxCompanions is the size of the largest compilation database whose other files are read along with the named ones.
const maxCompanions = 300

// link makes one program of some files and the rest of their compilation database, and returns the former.
func (p *project) link(ctx context.Context, predictor *predict.Predictor, sources []predict.Source) ([]predict.Source, error) {
	own, named := len(sources), map[string]bool{}
	if own == 0 {
		return nil, nil
	}
	for _, source := range sources {
		named[files.Real(source.Path)] = true
	}
	if others := p.finder.Sources(sources[0].Path); len(others) <= maxCompanions {
		for _, path := range slices.DeleteFunc(others, func(path string) bool { return named[path] || !files.IsSource(path) }) {
			// One that cannot be read is as good as missing: calls into it stay unknown.
			if source, err := p.source(shortest(path)); err == nil {
				sources = append(sources, source)
			}
		}
	}
	linked, err := predictor.Link(ctx, sources, p.linkOptions())
	if err != nil {
		return nil, err
	}
	return linked[:own], nil
}

// withHeaders adds the project's own C++ headers that have loops. One that is named, and that a source includes, is read as that sees it.
func (p *project) withHeaders(sources []predict.Source, args []string) []predict.Source {
	folders := []string{"."}
	for _, source := range sources {
		folders = append(folders, filepath.Dir(source.Path))
	}
	for _, header := range predict.Headers(sources) {
		path := files.Real(header.Path)
		holds := func(folder string) bool { _, inside := files.Within(files.Real(folder), path); return inside }
		named := slices.IndexFunc(sources, func(s predict.Source) bool { return files.Real(s.Path) == path })
		switch {
		case named >= 0 && files.IsHeader(path):
			sources[named] = header
		case named < 0 && p.config.Covers(header.Path) && (slices.ContainsFunc(folders, holds) || slices.ContainsFunc(args, holds)):
			sources = append(sources, header)
		}
	}
	return sources
}

// shortest names a file from the working directory, if it is under that.
func shortest(path string) string {
	if relative, inside := files.Within(files.Real("."), path); inside {
		return relative
	}
	return path
}
