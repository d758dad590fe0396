package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/estimate/model"
	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/project/compdb"
	"github.com/loopcast/loopcast/internal/project/config"
	"github.com/loopcast/loopcast/parser"
	"github.com/loopcast/loopcast/predict"
)

// project is the flags that the commands which read C share, over the defaults of .loopcast.yaml.
type project struct {
	output
	typed                         compilerFlags
	flags                         []string
	database, function            string
	set                           map[string]float64
	devices                       []string
	threads                       int
	model, predictor              string
	strict, strictAlias, strictFP bool
	configPath                    string
	noConfig                      bool
	precision, objective          string
	resident                      bool
	minSpeedup, minSeconds        *float64
	reorderFP, assumeDistinct     bool
	failOn                        []string
	run                           predict.LinkOptions
	argsGiven                     bool

	config *config.Config
	finder *compdb.Finder
	loaded *predict.Predictor
	// failed is set once something has been reported that must end in status 1.
	failed bool
}

func (p *project) register(cmd *cobra.Command, formats ...string) {
	p.output.register(cmd, formats...)
	p.typed.register(cmd)
	f := cmd.Flags()
	for _, flag := range [][4]string{{"define", "D", "NAME[=VALUE]", "define a macro"}, {"undefine", "U", "NAME", "undefine a macro"}, {"include", "I", "DIR", "search this folder for headers"}} {
		f.VarP(value{flag[2], "", func(text string) error {
			p.flags = append(p.flags, "-"+flag[1]+cmp.Or(text, "."))
			return nil
		}}, flag[0], flag[1], flag[3]+" (repeatable)")
	}
	f.StringVarP(&p.database, "compile-commands", "p", "", "the `folder` of compile_commands.json or compile_flags.txt (default: the nearest)")
	f.StringVar(&p.function, "function", "", "look only at the function of this `name`")
	sizesFlag(cmd, &p.set)
	f.StringArrayVar(&p.devices, "device", nil, "a device's `name` or YAML file; NAME:8 for several chips (repeatable)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("device", cobra.FixedCompletions(accelerators.Names(), cobra.ShellCompDirectiveDefault)))
	countFlag(cmd, &p.threads, "threads", 1, "threads in a parallel region (default: all of the device's cores)")
	f.StringVar(&p.model, "model", "", "a model `file` (default: the embedded one)")
	choiceFlag(cmd, &p.predictor, "predictor", "what answers", model.Predictors...)
	f.BoolVar(&p.strict, "strict", false, "end with status 1, and write no patch, if a file draws a warning")
	f.BoolVar(&p.assumeDistinct, "assume-distinct", false, "state that different arrays, and the rows of an array of pointers, never overlap")
	f.BoolVar(&p.strictAlias, "strict-alias", false, "hide the options that rest on pointers being distinct")
	f.BoolVar(&p.strictFP, "strict-fp", false, "hide the options that reorder floating-point sums")
	f.StringVar(&p.configPath, "config", "", "the project's settings `file` (default: the nearest .loopcast.yaml)")
	f.BoolVar(&p.noConfig, "no-config", false, "read no settings file")
}

func (p *project) registerPrecision(cmd *cobra.Command) {
	choiceFlag(cmd, &p.precision, "precision", "ask what a lower precision would give", "fp32", "bf16", "fp16", "int8")
}

func (p *project) registerObjective(cmd *cobra.Command) {
	p.objective = "time"
	choiceFlag(cmd, &p.objective, "objective", "what to minimise", "time", "energy")
}

func (p *project) registerPolicy(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&p.reorderFP, "reorder-fp", false, "let a patch add up floating-point totals in another order")
	f := cmd.Flags()
	f.BoolVar(&p.resident, "resident", false, "the arrays are on the GPU already, so offer variants that copy nothing")
	f.Var(value{"factor", "1.5", func(text string) (err error) {
		p.minSpeedup = new(float64)
		*p.minSpeedup, err = config.ParseSpeedup(text)
		return err
	}}, "min-speedup", "the least gain worth a change")
	f.Var(value{"time", "1ms", func(text string) (err error) {
		p.minSeconds = new(float64)
		*p.minSeconds, err = config.ParseSeconds(text)
		return err
	}}, "min-time", "the shortest region worth a change")
	f.Var(value{"kinds", "", func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			kind, err := oneOf(word, append(slices.Clone(config.FindingKinds), "none"))
			if p.failOn = append(p.failOn, kind); err != nil {
				return err
			}
		}
		return nil
	}}, "fail-on", "end with status 3 on a finding of these kinds: "+strings.Join(config.FindingKinds, ", "))
	complete(cmd, "fail-on", config.FindingKinds)
}

const maxConfigBytes = 1 << 20

// load reads the settings nearest to the first path, or else to the working directory.
func (p *project) load(paths []string) error {
	if len(paths) > 0 && paths[0] != "-" && p.configPath == "" {
		dir := paths[0]
		if !isDir(dir) {
			dir = filepath.Dir(dir)
		}
		p.configPath = config.Find(dir)
	}
	return p.loadWith(files.Read)
}

func (p *project) loadWith(read func(path string, limit int64) ([]byte, error)) (err error) {
	p.config = &config.Config{}
	if path := cmp.Or(p.configPath, config.Find(".")); path != "" && !p.noConfig {
		text, err := read(path, maxConfigBytes)
		if err != nil {
			return err
		}
		if p.config, err = config.Parse(path, text); err != nil {
			return err
		}
	}
	c := p.config
	p.devices = splitLists(p.devices)
	if len(p.devices) == 0 {
		p.devices = c.Devices
	}
	compiler, err := p.typed.over(c, func(path string) ([]byte, error) { return read(path, maxConfigBytes) })
	if err != nil {
		return err
	}
	p.flags, p.threads = slices.Concat(c.Flags, compiler, p.flags), cmp.Or(p.threads, c.Threads)
	p.model, p.predictor = cmp.Or(p.model, c.Model), cmp.Or(p.predictor, c.Predictor)
	p.minSpeedup, p.minSeconds = cmp.Or(p.minSpeedup, c.MinSpeedup), cmp.Or(p.minSeconds, c.MinSeconds)
	p.strictAlias, p.strictFP, p.resident = p.strictAlias || c.StrictAlias, p.strictFP || c.StrictFP, p.resident || c.Resident
	p.assumeDistinct, p.reorderFP = p.assumeDistinct || c.AssumeDistinct, p.reorderFP || c.ReorderFP
	p.finder, err = compdb.New(cmp.Or(p.database, c.CompileCommands), func(path string) ([]byte, error) { return read(path, compdb.MaxBytes) })
	return err
}

// splitLists lets "a,b" name two devices, unless it is a file's name.
func splitLists(specs []string) (split []string) {
	for _, spec := range specs {
		if _, err := os.Stat(spec); err == nil {
			split = append(split, spec)
		} else {
			split = append(split, strings.Split(spec, ",")...)
		}
	}
	return split
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (p *project) predictOptions() predict.Options {
	return predict.Options{
		Model:          p.model,
		Predictor:      p.predictor,
		AssumeDistinct: p.assumeDistinct,
		StrictAlias:    p.strictAlias,
		StrictFP:       p.strictFP,
		Sizes:          p.config.Sizes,
	}
}

func (p *project) adviseOptions() predict.AdviseOptions {
	return predict.AdviseOptions{
		Function:  p.function,
		Set:       p.set,
		Devices:   p.devices,
		Threads:   p.threads,
		Precision: p.precision,
		Objective: p.objective,
		Resident:  p.resident,
	}
}

func (p *project) given() unit.Given { return unit.Given{Set: p.set, Config: p.config.Sizes} }

func (p *project) loadPredictor() (_ *predict.Predictor, err error) {
	if p.loaded != nil {
		return p.loaded, nil
	}
	collectLess()
	if p.loaded, err = predict.Load(p.predictOptions()); err == nil && p.loaded.Warning() != "" {
		say("warning: %s", p.loaded.Warning())
	}
	return p.loaded, err
}

// policy says which changes to make. It checks the named devices, and offloads only if one is a GPU.
func (p *project) policy(load func() (*predict.Predictor, error)) (predict.Policy, error) {
	policy := predict.DefaultPolicy()
	policy.ReorderFP = p.reorderFP
	policy.MinSpeedup, policy.MinSeconds = *cmp.Or(p.minSpeedup, &policy.MinSpeedup), *cmp.Or(p.minSeconds, &policy.MinSeconds)
	for _, spec := range p.devices {
		if spec == "all" {
			continue
		}
		predictor, err := load()
		if err != nil {
			return policy, err
		}
		d, err := predictor.Device(spec)
		if err != nil {
			return policy, err
		}
		policy.Offload = policy.Offload || d.Class() == "gpu" && !slices.Contains(p.devices, "all")
	}
	return policy, nil
}

// withFlags gives a source its flags for each of its builds: those of its compilation database, then the project's, which win.
func (p *project) withFlags(source predict.Source) (predict.Source, error) {
	builds, err := p.finder.Builds(source.Path)
	own := slices.Concat(p.flags, source.Flags)
	source.Flags = own
	for i, flags := range builds {
		if i == 0 {
			source.Flags = slices.Concat(flags, own)
		} else {
			source.OtherFlags = append(source.OtherFlags, slices.Concat(flags, own))
		}
	}
	return source, err
}

func shownName(path string) string {
	if path == "-" {
		return files.StdinName
	}
	return path
}

func (p *project) source(path string) (source predict.Source, err error) {
	source.Path = shownName(path)
	if path == "-" {
		source.Text, err = readStream(path, files.MaxSourceBytes)
	} else {
		source.Text, err = files.ReadSource(path)
	}
	if err != nil {
		return source, err
	}
	return p.withFlags(source)
}

// sources reads the files that args name. One that fails is reported and left out.
func (p *project) sources(args []string) (sources []predict.Source) {
	for _, path := range p.expand(args) {
		if source, err := p.source(path); err != nil {
			p.fail(err)
		} else {
			sources = append(sources, source)
		}
	}
	return sources
}

// readStream reads a file, a pipe, or standard input for "-".
func readStream(path string, limit int64) ([]byte, error) {
	input, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	return files.ReadAll(shownName(path), input, limit)
}

// expand replaces each directory by the sources in it that the settings cover, and drops repeats.
func (p *project) expand(args []string) (paths []string) {
	for _, arg := range args {
		if !isDir(arg) {
			paths = append(paths, arg)
			continue
		}
		found, problems := files.Sources(arg)
		for _, err := range problems {
			p.fail(err)
		}
		if found = slices.DeleteFunc(found, func(path string) bool { return !p.config.Covers(path) }); len(found) == 0 {
			say("%s: warning: has no C or C++ file to read", arg)
			p.failed = p.failed || p.strict
		}
		paths = append(paths, found...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) (repeated bool) {
		repeated, seen[files.Real(path)] = seen[files.Real(path)], true
		return repeated
	})
}

func (p *project) fail(err error) {
	say("loopcast: %v", err)
	p.failed = true
}

// warn reports what could not be read of a file.
func (p *project) warn(warnings, unread []parser.Warning) {
	for _, w := range slices.Concat(warnings, unread) {
		say("%s:%d:%d: warning: %s", w.File, w.Line, w.Column, w.Message)
		p.failed = p.failed || p.strict
	}
}

// finish is the command's result, given that of writing its output.
func (p *project) finish(err error) error {
	for _, warning := range p.finder.Warnings() {
		say("warning: %s", warning)
		p.failed = p.failed || p.strict
	}
	if err == nil && p.failed {
		return badInput
	}
	return err
}
