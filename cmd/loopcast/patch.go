package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
)

// patch is the changes to one file.
type patch struct {
	*predict.Advice
	choices []predict.Choice
}

// patches chooses each file's changes, and leaves out any file that must not be changed.
func (f *adviseFlags) patches(all *report.Advice) (patches []patch) {
	for _, file := range all.Files {
		choices := file.Choose(all.Policy)
		if f.strict && len(choices) > 0 && len(file.Warnings)+len(file.UnreadLoops) > 0 {
			say("%s: is not patched, since it has warnings and --strict is given", file.Path())
		} else if err := file.Check(choices); err != nil {
			f.fail(fmt.Errorf("%w, which is a bug in loopcast, so it is not patched", err))
		} else {
			patches = append(patches, patch{file, choices})
		}
	}
	return patches
}

// apply says what the changes check and assume, and which faster ones were passed over. Under --write it makes them.
func (f *adviseFlags) apply(patches []patch, policy predict.Policy) {
	said := false
	for _, p := range patches {
		if len(p.choices) > 0 && f.rewrite {
			if err := replace(p.Path(), p.Text(), p.Apply(p.choices)); err != nil {
				f.fail(err)
				continue
			}
		}
		for _, c := range slices.Concat(p.choices, p.PassedOver(policy)) {
			build := ""
			if c.Option.Flags != "" && len(c.Option.Needs) == 0 {
				build = "; build with " + c.Option.Flags
			}
			say("%s:%d: %s%s%s", c.Region.File, c.Region.Line, report.Gain(c), build, report.Terms(c))
			said = true
		}
	}
	if !said && !f.failed {
		say("No safe change is predicted to be %s faster in a region of %s or more.",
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
