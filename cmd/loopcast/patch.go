package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/predict"
)

// patch is the changes to one file.
type patch struct {
	*predict.Advice
	choices []predict.Choice
}

// patches gives each file its changes, and leaves out any file that must not be changed.
func (f *adviseFlags) patches(all *report.Advice) (patches []patch) {
	broken := false
	for _, file := range all.Files {
		choices := file.Own(all.Choices())
		if f.strict && len(choices) > 0 && len(file.Warnings)+len(file.UnreadLoops)+len(f.finder.Warnings()) > 0 {
			say("%s: is not patched, since it has warnings and --strict is given", file.Path())
		} else if err := file.Check(choices); err != nil {
			f.fail(fmt.Errorf("%w, which is a bug in loopcast, so it is not patched", err))
		} else {
			patches = append(patches, patch{file, choices})
			continue
		}
		broken = broken || slices.ContainsFunc(choices, isJoint)
	}
	for i := range patches {
		if broken {
			patches[i].choices = slices.DeleteFunc(patches[i].choices, isJoint)
		}
	}
	return patches
}

func isJoint(c predict.Choice) bool { return c.Joint }

func (p patch) holdsData() bool {
	return slices.ContainsFunc(p.choices, func(c predict.Choice) bool { return c.Option.Variant == predict.DataVariant })
}

// diffOf is one diff for "git apply" or "patch -p1". Its paths start at the working directory if all the files are there.
// Otherwise they start at the top of the repository, or else at the folder that holds both.
func diffOf(patches []patch) (diff []byte) {
	here := files.Real(".")
	top := here
	for _, p := range patches {
		if len(p.choices) > 0 {
			top = files.Enclosing(top, files.Real(p.Path()))
		}
	}
	if top != here {
		top = files.RepositoryTop(top)
		say("The patch applies in %s.", top)
	}
	for _, p := range patches {
		name, _ := files.Within(top, files.Real(p.Path()))
		diff = append(diff, report.Diff(name, p.Text(), p.Apply(p.choices))...)
	}
	return diff
}

// apply says what the changes check and assume, and which faster ones were passed over. Under --write it makes them.
func (f *adviseFlags) apply(all *report.Advice, patches []patch) {
	said, broken, policy := false, false, all.Policy
	passedOver := all.Program().PassedOver(policy)
	// A data region is right only once its kernels are in place.
	slices.SortStableFunc(patches, func(a, b patch) int { return int(ast.Truth(a.holdsData()) - ast.Truth(b.holdsData())) })
	for _, p := range patches {
		if broken && p.holdsData() {
			say("%s: is not patched, since its data region needs the changes that failed", p.Path())
			continue
		}
		if len(p.choices) > 0 && f.rewrite {
			if err := replace(p.Path(), p.Text(), p.Apply(p.choices)); err != nil {
				f.fail(err)
				broken = broken || slices.ContainsFunc(p.choices, isJoint)
				continue
			}
		}
		for _, c := range slices.Concat(p.choices, p.Own(passedOver)) {
			build := ""
			if c.Option.Flags != "" && len(c.Option.Needs) == 0 {
				build = "; build with " + report.Build(c.Option)
			}
			say("%s:%d: %s%s%s", c.Region.File, c.Region.Line, report.Gain(c), build, report.Terms(c))
			said = true
		}
	}
	if !said && !f.failed && f.build == "" {
		say("No safe change is %s to be %s faster in a region of %s or more.", map[bool]string{false: "predicted", true: "found"}[f.verify],
			report.Factor(policy.MinSpeedup), report.Seconds(policy.MinSeconds))
	}
}

func replace(path string, old, patched []byte) error {
	if now, err := files.ReadSource(path); err != nil {
		return err
	} else if !bytes.Equal(now, old) {
		return fmt.Errorf("%s: has changed since it was read, so it is left alone", path)
	}
	return files.Write(path, patched)
}
